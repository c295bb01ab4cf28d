-- Findings about serial and identity keys that are running out.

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

-- "distance" is how far it has gone past zero, which decides whether a type holds its values.
-- A sequence that cycles never runs out itself, and never goes further than "reach".
CREATE FUNCTION idgen_sequence_progress(sequence pg_catalog.regclass)
	RETURNS TABLE (last_value numeric, end_value bigint, used numeric, distance numeric, stride numeric, reach numeric)
	LANGUAGE plpgsql STABLE STRICT ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT reached, last, CASE WHEN NOT seqcycle THEN (reached - first + seqincrement) / (last::numeric - first) END,
		greatest(reached * sign(seqincrement::numeric), 0), abs(seqincrement::numeric),
		least(CASE WHEN seqcycle THEN abs(last::numeric) END, 9223372036854775807)
	FROM pg_sequence, @extschema@.idgen_largest_number(sequence, 1::smallint) AS reached,
		LATERAL (VALUES (true, seqmin, seqmax), (false, seqmax, seqmin)) AS direction (rising, first, last)
	WHERE seqrelid = sequence AND rising = (seqincrement > 0) AND reached IS NOT NULL;
END
$$;
COMMENT ON FUNCTION idgen_sequence_progress(pg_catalog.regclass) IS
	'internal: where a sequence is, and the share of its range that is used once it takes its next step; no row if it cannot be read';

CREATE FUNCTION idgen_convert_hint(relation pg_catalog.regclass, column_name pg_catalog.name) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format(E'SELECT statement FROM %s.snowflake_convert_online(%L::regclass, %L::name, ''default''::%1$s.snowflake_layout, 10000) ORDER BY step \\gexec',
		'@extschema@', relation, column_name)
$$;
COMMENT ON FUNCTION idgen_convert_hint(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the line of psql that converts a serial key to Snowflake IDs';

-- A column that refers to a key must hold all that the key may come to hold.
CREATE FUNCTION idgen_check_serials() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (relation, number, key_table, key_column, sequence, is_key) AS (
		SELECT relation, attnum, relation, column_name, sequence, true FROM @extschema@.idgen_serial_columns()
		UNION
		SELECT referring.relation, referring.attnum, key_table, key_column, sequence, false
		FROM holders, @extschema@.idgen_referring_columns(holders.relation, number) AS referring
	), limits AS (
		SELECT coalesce(pg_partition_root(relation), relation) AS owner, attname, key_table, key_column, sequence, last_value, verdict.*
		FROM holders, @extschema@.idgen_sequence_progress(sequence),
			LATERAL (SELECT attname, atttypid, atttypmod FROM pg_attribute WHERE (attrelid, attnum) = (relation, number) OFFSET 0) AS typed,
			LATERAL (
				SELECT format('type %s', format_type(atttypid, atttypmod)) AS range,
					NOT @extschema@.idgen_type_holds(atttypid, atttypmod, least(distance + stride, reach)::bigint) AS used_up
				WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, least(distance * 4 / 3, reach)::bigint)
				UNION ALL
				SELECT format('the sequence, which ends at %s', end_value), used > 1
				WHERE is_key AND used >= 0.75) AS verdict
	)
	SELECT DISTINCT ON (owner, attname) CASE WHEN used_up THEN 'error' ELSE 'warning' END, @extschema@.idgen_subject(owner, attname),
		format('It takes its values from %s, which has reached %s. That is %s the range of %s.',
			sequence, last_value, CASE WHEN used_up THEN 'all of' ELSE 'three quarters or more of' END, range),
		@extschema@.idgen_convert_hint(key_table, key_column)
	FROM limits
	ORDER BY owner, attname, used_up DESC, range DESC, key_table
$$;
COMMENT ON FUNCTION idgen_check_serials() IS
	'internal: the rows of idgen_check() on serial keys, and columns that refer to them, that are three quarters used';
