-- What columns.sql needs from C to read a default. The portable script has its own version of this file.

CREATE FUNCTION idgen_read_default(
	expression pg_catalog.pg_node_tree,
	OUT generator pg_catalog.text, OUT layout snowflake_layout, OUT worker integer,
	OUT names_worker boolean, OUT is_bare boolean)
	AS 'MODULE_PATHNAME', 'idgen_read_default' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_read_default(pg_catalog.pg_node_tree) IS
	'internal: the generator that a default calls, its constant arguments, and whether only casts surround it';

CREATE FUNCTION idgen_read_sequencer(expression pg_catalog.pg_node_tree) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_read_sequencer' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_read_sequencer(pg_catalog.pg_node_tree) IS
	'internal: the constant name that a default passes to sequencer_nextval, or NULL';

CREATE FUNCTION idgen_read_sequence(expression pg_catalog.pg_node_tree) RETURNS pg_catalog.regclass
	AS 'MODULE_PATHNAME', 'idgen_read_sequence' LANGUAGE c STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_read_sequence(pg_catalog.pg_node_tree) IS
	'internal: the sequence of a default that is a call of nextval, cast or not, or NULL';

CREATE FUNCTION idgen_generator_kind(generator pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_generator_kind' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_generator_kind(pg_catalog.text) IS
	'internal: what a generator makes: snowflake, flake, sequencer, uuid_v7, or uuid for any other version';
