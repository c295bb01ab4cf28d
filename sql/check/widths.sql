-- Findings about columns that are too narrow for their IDs.

CREATE FUNCTION idgen_snowflake_holders(defaults idgen_default[])
	RETURNS TABLE (relation pg_catalog.regclass, number smallint, last_id bigint)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (relation, attnum, last_id) AS (
		SELECT relation, attnum, coalesce(@extschema@.snowflake_max('infinity'::timestamptz, layout), 9223372036854775807)
		FROM unnest(defaults)
		WHERE @extschema@.idgen_generator_kind(generator) = 'snowflake' AND is_bare
		UNION
		SELECT referring.relation, referring.attnum, last_id
		FROM holders, @extschema@.idgen_referring_columns(holders.relation, holders.attnum) AS referring
	)
	TABLE holders
$$;
COMMENT ON FUNCTION idgen_snowflake_holders(idgen_default[]) IS
	'internal: the columns that take Snowflake IDs, by default or through foreign keys, and the largest ID to come';

CREATE FUNCTION idgen_check_widths(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH narrow AS MATERIALIZED (
		SELECT relation, attname, attinhcount, format_type(atttypid, atttypmod) AS type, last_id,
			(SELECT CASE typcategory WHEN 'S' THEN 'text' ELSE 'bigint' END FROM pg_type WHERE oid = atttypid) AS wider_type
		FROM @extschema@.idgen_snowflake_holders(defaults), LATERAL (
			SELECT attrelid, attname, attinhcount, atttypid, atttypmod FROM pg_attribute
			WHERE (attrelid, attnum) = (relation, number) AND atttypid <> 'bigint'::regtype OFFSET 0) AS not_bigint
		WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, last_id)
			AND (SELECT relkind <> 'v' FROM pg_class WHERE oid = attrelid)
	)
	-- A type is changed on the parent, so its children are not reported.
	SELECT 'error', @extschema@.idgen_subject(owner, attname),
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
