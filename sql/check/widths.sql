-- Findings about columns that are too narrow for their IDs.

CREATE FUNCTION idgen_check_widths(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (relation, number, last_id) AS (
		SELECT relation, attnum, coalesce(@extschema@.snowflake_max('infinity'::timestamptz, layout), 9223372036854775807)
		FROM unnest(defaults)
		WHERE generator LIKE 'snowflake%' AND is_bare
		UNION
		-- pg_depend has the index on the referenced column that pg_constraint lacks.
		SELECT conrelid::regclass, conkey[array_position(confkey, number)], last_id
		FROM holders,
			LATERAL (
				SELECT objid FROM pg_depend
				WHERE (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, number)
					AND classid = 'pg_constraint'::regclass AND deptype = 'n' OFFSET 0) AS dependent,
			LATERAL (SELECT * FROM pg_constraint WHERE oid = objid OFFSET 0) AS foreign_key
		WHERE confrelid = relation AND number = ANY (confkey)
	), narrow AS MATERIALIZED (
		SELECT relation, attname, attinhcount, format_type(atttypid, atttypmod) AS type, last_id,
			(SELECT CASE typcategory WHEN 'S' THEN 'text' ELSE 'bigint' END FROM pg_type WHERE oid = atttypid) AS wider_type
		FROM holders, LATERAL (
			SELECT attrelid, attname, attinhcount, atttypid, atttypmod FROM pg_attribute
			WHERE (attrelid, attnum) = (relation, number) AND atttypid <> 'bigint'::regtype OFFSET 0) AS not_bigint
		WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, last_id)
			AND (SELECT relkind <> 'v' FROM pg_class WHERE oid = attrelid)
	)
	-- A type is changed on the parent, so its children are not reported.
	SELECT 'error', format('%s.%I', owner, attname),
		format('It is of type %s, and takes Snowflake IDs, which reach %s.', type, max(last_id)),
		format('ALTER TABLE %s ALTER COLUMN %I TYPE %s; -- may rewrite the table', owner, attname, wider_type)
	FROM narrow, coalesce(pg_partition_root(relation), relation) AS owner
	WHERE owner <> relation OR attinhcount = 0 OR NOT EXISTS (
		SELECT FROM pg_inherits JOIN narrow AS parent ON parent.relation = inhparent
		WHERE inhrelid = narrow.relation AND parent.attname = narrow.attname)
	GROUP BY owner, attname, type, wider_type
$$;
COMMENT ON FUNCTION idgen_check_widths(idgen_default[]) IS
	'internal: the rows of idgen_check() on keys and foreign keys too narrow for their IDs';
