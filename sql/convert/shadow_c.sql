-- A shadow's functions in C. Those that lock or change one need the rights of the table's owner.
-- src/convert/README has the design.

CREATE FUNCTION idgen_shadow_state(relation pg_catalog.regclass, OUT has_trigger boolean, OUT is_current boolean,
	OUT pages bigint, OUT pages_copied bigint, OUT log_pages bigint, OUT is_live boolean, OUT is_verified boolean)
	AS 'MODULE_PATHNAME', 'idgen_shadow_state' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_state(pg_catalog.regclass) IS
	'internal: what a table''s shadow has come to; the last five are NULL unless it is current';

CREATE FUNCTION idgen_shadow_hold(relation pg_catalog.regclass) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_shadow_hold' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_hold(pg_catalog.regclass) IS
	'internal: keeps vacuums and other conversions off a table and its shadow, but no query';

CREATE FUNCTION idgen_shadow_create(relation pg_catalog.regclass, attnums smallint[]) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_shadow_create' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_create(pg_catalog.regclass, smallint[]) IS
	'internal: makes an empty shadow in which those columns are bigints, and has writers keep a log';

CREATE FUNCTION idgen_shadow_copy(relation pg_catalog.regclass, batch_size integer) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_shadow_copy' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_copy(pg_catalog.regclass, integer) IS
	'internal: copies the next pages of a table to its shadow';

CREATE FUNCTION idgen_shadow_create_index(relation pg_catalog.regclass, digest bigint, definition pg_catalog.text, original pg_catalog.oid)
	RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_shadow_create_index' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_create_index(pg_catalog.regclass, bigint, pg_catalog.text, pg_catalog.oid) IS
	'internal: builds an index on a shadow, in the tablespace of the original if there is one';

CREATE FUNCTION idgen_shadow_drop_index(relation pg_catalog.regclass, index pg_catalog.oid) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_shadow_drop_index' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_drop_index(pg_catalog.regclass, pg_catalog.oid) IS
	'internal: drops an index of a shadow';

CREATE FUNCTION idgen_shadow_drain(relation pg_catalog.regclass, first_page bigint) RETURNS bigint
	AS 'MODULE_PATHNAME', 'idgen_shadow_drain' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_drain(pg_catalog.regclass, bigint) IS
	'internal: applies some of a shadow''s log, and returns the page to go on from, or NULL at its end';

CREATE FUNCTION idgen_shadow_set_live(relation pg_catalog.regclass, is_live boolean) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_shadow_set_live' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_set_live(pg_catalog.regclass, boolean) IS
	'internal: has writers keep the shadow, or only its log; false if the log is still too long';

CREATE FUNCTION idgen_shadow_verify(relation pg_catalog.regclass) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_shadow_verify' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_verify(pg_catalog.regclass) IS
	'internal: compares the checksums of a table and its shadow, and marks the shadow as verified or spoiled';

CREATE FUNCTION idgen_shadow_horizon(relation pg_catalog.regclass) RETURNS pg_catalog.xid
	AS 'MODULE_PATHNAME', 'idgen_shadow_horizon' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_horizon(pg_catalog.regclass) IS
	'internal: the oldest transaction that some snapshot of a table cannot see';

CREATE FUNCTION idgen_shadow_is_old(relation pg_catalog.regclass) RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_shadow_is_old' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_is_old(pg_catalog.regclass) IS
	'internal: whether every snapshot is younger than the moment when the shadow went live';

CREATE FUNCTION idgen_shadow_swap(tables pg_catalog.regclass[], foreign_keys pg_catalog.oid[], columns idgen_convert_column[])
	RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_shadow_swap' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_swap(pg_catalog.regclass[], pg_catalog.oid[], idgen_convert_column[]) IS
	'internal: widens the columns, and gives the tables the files of their shadows';

CREATE FUNCTION idgen_shadow_drop(relation pg_catalog.regclass) RETURNS pg_catalog.void
	AS 'MODULE_PATHNAME', 'idgen_shadow_drop' LANGUAGE c VOLATILE STRICT SET search_path = pg_catalog, pg_temp;
COMMENT ON FUNCTION idgen_shadow_drop(pg_catalog.regclass) IS
	'internal: drops a shadow''s trigger or, if that is gone, its relations';

CREATE FUNCTION idgen_shadow_trigger() RETURNS pg_catalog.trigger
	AS 'MODULE_PATHNAME', 'idgen_shadow_trigger' LANGUAGE c;
COMMENT ON FUNCTION idgen_shadow_trigger() IS 'internal: notes a write in the shadow''s log, or repeats it in the shadow';

CREATE FUNCTION idgen_widen_may_commit() RETURNS boolean
	AS 'MODULE_PATHNAME', 'idgen_widen_may_commit' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION idgen_widen_may_commit() IS 'internal: whether the procedure that calls it may commit';
