-- Findings about serial and identity keys that are running out.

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
	SELECT format(E'SELECT statement FROM %s.snowflake_convert_online(%L::regclass, %L::name, ''default''::%1$s.snowflake_layout, 10000, ''{}''::text[]) ORDER BY step \\gexec',
		'@extschema@', relation, column_name)
$$;
COMMENT ON FUNCTION idgen_convert_hint(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the line of psql that converts a serial key to Snowflake IDs';

-- Rows above the position of a sequence that cycles are from its last round.
CREATE FUNCTION idgen_check_wrapped_serials() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'warning', @extschema@.idgen_subject(relation, column_name),
		format('It takes its values from %s, which has started again and reached %s. Older rows hold values up to %s, which will come again.',
			sequence, last_value, largest),
		@extschema@.idgen_convert_hint(relation, column_name)
	FROM (
		SELECT *, (SELECT max(@extschema@.idgen_largest_number(member, own.attnum))
			FROM unnest(@extschema@.idgen_family(relation)) AS member JOIN pg_attribute AS own ON (attrelid, attname) = (member, column_name))
		FROM @extschema@.idgen_serial_columns()
		WHERE (SELECT seqcycle AND seqincrement > 0 FROM pg_sequence WHERE seqrelid = sequence)
			AND EXISTS (SELECT FROM pg_index WHERE indrelid = relation AND indisunique AND indnkeyatts = 1 AND indkey[0] = attnum OFFSET 0)
		OFFSET 0) AS cycling (relation, attnum, column_name, sequence, largest),
		@extschema@.idgen_sequence_progress(sequence)
	WHERE largest > last_value
$$;
COMMENT ON FUNCTION idgen_check_wrapped_serials() IS
	'internal: the rows of idgen_check() on unique columns whose sequence has wrapped around, and will meet their rows';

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
	(SELECT DISTINCT ON (owner, attname) CASE WHEN used_up THEN 'error' ELSE 'warning' END, @extschema@.idgen_subject(owner, attname),
		format('It takes its values from %s, which has reached %s. That is %s the range of %s.',
			sequence, last_value, CASE WHEN used_up THEN 'all of' ELSE 'three quarters or more of' END, range),
		@extschema@.idgen_convert_hint(key_table, key_column)
	FROM limits
	ORDER BY owner, attname, used_up DESC, range DESC, key_table)
	UNION ALL
	SELECT * FROM @extschema@.idgen_check_wrapped_serials()
$$;
COMMENT ON FUNCTION idgen_check_serials() IS
	'internal: the rows of idgen_check() on serial keys, and columns that refer to them, that are three quarters used';
