-- The columns that idgen or a sequence fills. Nothing here locks a table.

-- Right after a migration the catalogs' statistics are far off, and a join could
-- take quadratic time. OFFSET 0, here and in idgen_check(), keeps a subquery as one
-- lookup for each row.
CREATE FUNCTION idgen_defaults() RETURNS SETOF idgen_default
	LANGUAGE sql STABLE PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
	WITH RECURSIVE calls AS MATERIALIZED (
		SELECT adrelid AS relation, adnum AS number, @extschema@.idgen_read_default(adbin) AS call, false AS by_domain
		FROM pg_attrdef
		UNION ALL
		SELECT attrelid, attnum, @extschema@.idgen_read_default(typdefaultbin), true
		FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
		WHERE NOT atthasdef AND typdefaultbin IS NOT NULL
	), filled AS (
		SELECT relation, number, attname, call, relkind, true AS is_own
		FROM calls, LATERAL (
			SELECT attname, relkind, relnamespace
			FROM pg_class, pg_attribute
			WHERE pg_class.oid = relation AND (attrelid, attnum) = (relation, number) OFFSET 0) AS found
		WHERE (call).generator IS NOT NULL AND (relkind IN ('r', 'p', 'f') OR NOT by_domain)
			AND NOT pg_is_other_temp_schema(relnamespace)
		UNION ALL
		-- An attached partition may have no default, and still gets its rows through its parent.
		SELECT inhrelid, attnum, filled.attname, call, (SELECT relkind FROM pg_class WHERE oid = inhrelid), false
		FROM filled,
			LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = relation OFFSET 0) AS child,
			LATERAL (
				SELECT attnum FROM pg_attribute
				WHERE (attrelid, attname) = (inhrelid, filled.attname) AND NOT atthasdef
					AND (SELECT typdefaultbin IS NULL FROM pg_type WHERE oid = atttypid) OFFSET 0) AS without_default
		WHERE relkind = 'p'
	)
	SELECT relation, number, attname, (call).*, is_own FROM filled
$$;
COMMENT ON FUNCTION idgen_defaults() IS 'internal: the columns behind idgen_columns, and partitions filled through them';

-- idgen_defaults() for one column, whatever its default calls.
CREATE FUNCTION idgen_default_expression(relation pg_catalog.regclass, column_number smallint)
	RETURNS pg_catalog.pg_node_tree
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	column_name CONSTANT name := (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (relation, column_number));
	holder regclass;
	expression pg_node_tree;
BEGIN
	FOREACH holder IN ARRAY relation || (ARRAY(SELECT pg_partition_ancestors(relation)))[2:] LOOP
		SELECT coalesce(
			(SELECT adbin FROM pg_attrdef WHERE (adrelid, adnum) = (attrelid, attnum)),
			(SELECT typdefaultbin FROM pg_type WHERE oid = atttypid))
		INTO expression
		FROM pg_attribute WHERE (attrelid, attname) = (holder, column_name) AND attgenerated = '';
		EXIT WHEN expression IS NOT NULL;
	END LOOP;
	RETURN expression;
END
$$;
COMMENT ON FUNCTION idgen_default_expression(pg_catalog.regclass, smallint) IS
	'internal: the default of a column, else of its domain, else of the partitioned table above it';

CREATE VIEW idgen_columns AS
	SELECT relation, column_name, generator, layout, (snowflake_describe(layout)).ends_at
	FROM idgen_defaults()
	WHERE is_own;
COMMENT ON VIEW idgen_columns IS 'each column whose default calls an idgen generator';

-- A child table's column is converted through its parent.
CREATE FUNCTION idgen_serial_columns()
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name, sequence pg_catalog.regclass)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH numbered (relation, number, sequence) AS MATERIALIZED (
		SELECT adrelid, adnum, @extschema@.idgen_read_sequence(adbin) FROM pg_attrdef
		UNION ALL
		SELECT refobjid, refobjsubid::smallint, seqrelid
		FROM pg_sequence, LATERAL (
			SELECT refobjid, refobjsubid FROM pg_depend
			WHERE (classid, objid) = ('pg_class'::regclass, seqrelid) AND deptype = 'i' OFFSET 0) AS identity
	)
	SELECT relation, number, attname, sequence
	FROM numbered, LATERAL (
		SELECT attname FROM pg_attribute
		WHERE (attrelid, attnum) = (relation, number) AND attinhcount = 0
			AND (SELECT typcategory = 'N' FROM pg_type WHERE oid = atttypid)
			AND (SELECT relkind IN ('r', 'p') FROM pg_class WHERE oid = attrelid) OFFSET 0) AS found
	WHERE sequence IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_serial_columns() IS 'internal: the columns that a sequence fills';
