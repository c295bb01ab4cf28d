-- What the locked conversion still uses of the twins.

CREATE FUNCTION idgen_convert_family(relation pg_catalog.regclass) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (member) AS (
		VALUES (relation)
		UNION
		SELECT inhrelid::regclass FROM family JOIN pg_inherits ON inhparent = member
	)
	SELECT ARRAY(TABLE family)
$$;
COMMENT ON FUNCTION idgen_convert_family(pg_catalog.regclass) IS
	'internal: a table and all its partitions or children, parents first; unlike pg_partition_tree(), it locks none';

CREATE FUNCTION idgen_convert_indexes(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_index
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT *
	FROM pg_index
	WHERE indexrelid = ANY (ARRAY(
		SELECT indexrelid
		FROM unnest(columns), LATERAL (SELECT * FROM pg_index WHERE indrelid = relation OFFSET 0) AS of_table
		WHERE is_narrow AND (attnum = ANY (indkey) OR EXISTS (
			SELECT FROM pg_depend
			WHERE (classid, objid) = ('pg_class'::regclass, indexrelid)
				AND (refclassid, refobjid, refobjsubid) = (classid, relation, attnum)))))
$$;
COMMENT ON FUNCTION idgen_convert_indexes(idgen_convert_column[]) IS
	'internal: the indexes that use a column to widen';

CREATE FUNCTION idgen_convert_root(relation pg_catalog.regclass) RETURNS pg_catalog.regclass
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(pg_partition_root(relation), relation)
$$;
COMMENT ON FUNCTION idgen_convert_root(pg_catalog.regclass) IS
	'internal: the topmost table of which this is a partition, or the table itself';

CREATE FUNCTION idgen_convert_label(key pg_catalog.pg_attribute) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
AS $$
	SELECT format('%s.%I', key.attrelid::regclass, key.attname)
$$;
COMMENT ON FUNCTION idgen_convert_label(pg_catalog.pg_attribute) IS
	'internal: the name by which an online conversion marks its triggers';

CREATE FUNCTION idgen_convert_digest(definition pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'idgen_convert_' || left(encode(sha256(convert_to(definition, 'UTF8')), 'hex'), 16)
$$;
COMMENT ON FUNCTION idgen_convert_digest(pg_catalog.text) IS
	'internal: a name for the copy of that definition';

CREATE FUNCTION idgen_convert_twin(column_name pg_catalog.name) RETURNS pg_catalog.name
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE WHEN twin::name::text = twin THEN twin ELSE @extschema@.idgen_convert_digest(column_name::text) END::name
	FROM concat('idgen_new_', column_name) AS twin
$$;
COMMENT ON FUNCTION idgen_convert_twin(pg_catalog.name) IS
	'internal: the name of a column''s twin';

CREATE FUNCTION idgen_convert_copy() RETURNS pg_catalog.trigger
	AS 'MODULE_PATHNAME', 'idgen_convert_copy' LANGUAGE c;
COMMENT ON FUNCTION idgen_convert_copy() IS
	'internal: the trigger that copies a column to its twin; its arguments name the column, the twin and the conversion';

CREATE FUNCTION idgen_convert_twins()
	RETURNS TABLE (relation pg_catalog.regclass, column_name pg_catalog.name, conversion pg_catalog.text, trigger_name pg_catalog.name)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT tgrelid::regclass, arguments[1]::name, arguments[3], tgname
	FROM pg_trigger, LATERAL (
		-- Each argument ends in a zero byte.
		SELECT array_agg(convert_from(decode(hex[1], 'hex'), getdatabaseencoding()))
		FROM regexp_matches(encode(tgargs, 'hex'), '((?:[^0].|0[^0])*)00', 'g') AS hex) AS parsed (arguments)
	WHERE tgfoid = '@extschema@."idgen_convert_copy"()'::regprocedure AND tgparentid = 0
$$;
COMMENT ON FUNCTION idgen_convert_twins() IS
	'internal: the columns that have a twin, apart from those of partitions';

CREATE FUNCTION idgen_convert_may_take_part(labelled pg_catalog.regclass, columns idgen_convert_column[]) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM pg_class, unnest(columns)
		WHERE oid = labelled AND (relation = labelled OR has_column_privilege(relowner, relation::oid, attnum, 'REFERENCES')))
$$;
COMMENT ON FUNCTION idgen_convert_may_take_part(pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: whether a table can have a twin that belongs to the conversion of those columns';

CREATE FUNCTION idgen_convert_subscribers(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH published AS MATERIALIZED (
		SELECT member, pubupdate
		FROM pg_publication_tables JOIN pg_publication USING (pubname)
			JOIN pg_namespace ON nspname = schemaname
			JOIN pg_class ON (relnamespace, relname) = (pg_namespace.oid, tablename),
			unnest(@extschema@.idgen_convert_family(pg_class.oid::regclass)) AS member
		WHERE pg_class.oid = ANY (@extschema@.idgen_convert_narrow_tables(columns))
	), new AS (
		SELECT *, @extschema@.idgen_convert_twin(column_name) AS twin
		FROM unnest(columns)
		WHERE is_narrow AND relation IN (SELECT @extschema@.idgen_convert_root(member) FROM published)
			AND (relation, column_name) NOT IN (SELECT relation, column_name FROM @extschema@.idgen_convert_twins())
	)
	SELECT DISTINCT '55000', NULL, format('The updates of %s are published, but no index identifies its rows to a subscriber.', member),
		'Give it a primary key, or REPLICA IDENTITY USING INDEX.'
	FROM published JOIN pg_class ON oid = member
	WHERE pubupdate AND relkind = 'r' AND pg_get_replica_identity_index(member) IS NULL
	UNION ALL
	SELECT '55000', NULL, format('Subscribers would stop at the twins in %s.', string_agg(DISTINCT relation::text, ', ')),
		format('On each subscriber, run: %s Then run SET idgen_convert.subscribers_ready = on here. Afterwards, drop the added columns there.',
			string_agg(format('ALTER TABLE %s ALTER COLUMN %I TYPE bigint, ADD COLUMN %I bigint;', relation, column_name, twin), ' '))
	FROM new
	HAVING count(*) > 0 AND NOT coalesce(nullif(current_setting('idgen_convert.subscribers_ready', true), '')::boolean, false)
$$;
COMMENT ON FUNCTION idgen_convert_subscribers(idgen_convert_column[]) IS
	'internal: blocker: logical replication of a table would stop';

CREATE FUNCTION idgen_convert_online_blockers(key pg_catalog.pg_attribute, columns idgen_convert_column[])
	RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT NULL::@extschema@.idgen_convert_blocker[]
$$;
COMMENT ON FUNCTION idgen_convert_online_blockers(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: none';
