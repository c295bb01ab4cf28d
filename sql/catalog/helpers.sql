-- Questions about the catalogs that the check, the conversion and the partition functions share.

CREATE FUNCTION idgen_has_citus() RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')
$$;
COMMENT ON FUNCTION idgen_has_citus() IS 'internal: whether this database has Citus and its catalogs';

CREATE FUNCTION idgen_type_holds(type pg_catalog.oid, typmod integer, id bigint) RETURNS boolean
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE
		WHEN typtype = 'd' THEN @extschema@.idgen_type_holds(typbasetype, typtypmod, id)
		WHEN type = 'smallint'::regtype THEN id < 2::numeric ^ 15
		WHEN type = 'integer'::regtype THEN id < 2::numeric ^ 31
		WHEN type = 'real'::regtype THEN id <= 2::numeric ^ 24
		WHEN type = 'double precision'::regtype THEN id <= 2::numeric ^ 53
		WHEN type IN ('numeric'::regtype, 'varchar'::regtype, 'bpchar'::regtype) AND typmod >= 0
			THEN length(id::text) <= size[1]::integer - coalesce(size[2]::integer, 0)
		ELSE true
	END
	FROM pg_type, regexp_match(format_type(type, typmod), '[(]([0-9]+)(?:,(-?[0-9]+))?[)]') AS size
	WHERE oid = type
$$;
COMMENT ON FUNCTION idgen_type_holds(pg_catalog.oid, integer, bigint) IS
	'internal: whether a column of that type keeps every number up to that ID';

CREATE FUNCTION idgen_free_name(relation pg_catalog.regclass, suffix pg_catalog.text) RETURNS pg_catalog.name
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	stem text;
	schema oid;
	ending text := suffix;
	attempt integer := 0;
BEGIN
	SELECT relname, relnamespace INTO STRICT stem, schema FROM pg_class WHERE oid = relation;
	LOOP
		-- The server would cut off the ending, which is the part that differs.
		WHILE stem <> '' AND (stem || ending)::name::text <> stem || ending LOOP
			stem := left(stem, -1);
		END LOOP;
		EXIT WHEN NOT EXISTS (SELECT FROM pg_class WHERE relname = (stem || ending)::name AND relnamespace = schema)
			AND NOT EXISTS (SELECT FROM pg_type WHERE typname = (stem || ending)::name AND typnamespace = schema);
		attempt := attempt + 1;
		ending := left(suffix, 40) || '_' || attempt;
	END LOOP;
	RETURN stem || ending;
END
$$;
COMMENT ON FUNCTION idgen_free_name(pg_catalog.regclass, pg_catalog.text) IS
	'internal: a name that is free in a relation''s schema, made of its name and a suffix';

-- pg_depend has the index on the referenced column that pg_constraint lacks.
CREATE FUNCTION idgen_referring_columns(key_table pg_catalog.regclass, key_attnum smallint)
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint)
	LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT conrelid::regclass, referring
	FROM pg_depend,
		LATERAL (SELECT * FROM pg_constraint WHERE oid = objid OFFSET 0) AS foreign_key,
		unnest(conkey, confkey) AS pair (referring, referenced)
	WHERE (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, key_table, key_attnum)
		AND classid = 'pg_constraint'::regclass AND deptype = 'n'
		AND (confrelid, referenced) = (key_table, key_attnum)
$$;
COMMENT ON FUNCTION idgen_referring_columns(pg_catalog.regclass, smallint) IS
	'internal: the columns that refer straight to a column through a foreign key';

-- A foreign key to a table is repeated for each of its partitions, so this works for those too.
CREATE FUNCTION idgen_referring_tables(key_table pg_catalog.regclass) RETURNS SETOF pg_catalog.regclass
	LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT referring.relation
	FROM pg_attribute, @extschema@.idgen_referring_columns(key_table, pg_attribute.attnum) AS referring
	WHERE attrelid = key_table AND pg_attribute.attnum > 0
$$;
COMMENT ON FUNCTION idgen_referring_tables(pg_catalog.regclass) IS 'internal: the tables that have a foreign key to a table';

CREATE FUNCTION idgen_range_key(relation pg_catalog.regclass)
	RETURNS TABLE (attnum smallint, column_name pg_catalog.name)
	LANGUAGE sql STABLE STRICT PARALLEL SAFE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT attnum, attname
	FROM pg_partitioned_table JOIN pg_attribute ON (attrelid, attnum) = (partrelid, partattrs[0])
	WHERE partrelid = relation AND partstrat = 'r' AND partnatts = 1
$$;
COMMENT ON FUNCTION idgen_range_key(pg_catalog.regclass) IS
	'internal: the partition key of a table that is partitioned by range of one column, else no row';

CREATE FUNCTION idgen_family(relation pg_catalog.regclass) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (member) AS (
		VALUES (relation)
		UNION
		SELECT inhrelid::regclass FROM family, LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = member OFFSET 0) AS child
	)
	SELECT ARRAY(TABLE family)
$$;
COMMENT ON FUNCTION idgen_family(pg_catalog.regclass) IS
	'internal: a table and all its partitions or children, parents first; unlike pg_partition_tree(), it locks none';
