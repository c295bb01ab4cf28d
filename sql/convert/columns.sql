-- The key to convert, and the columns that have to widen with it.

CREATE FUNCTION idgen_convert_key(relation pg_catalog.regclass, column_name pg_catalog.name)
	RETURNS pg_catalog.pg_attribute
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	trimmed CONSTANT text := btrim(column_name, E' \t\r\n');
	key pg_attribute;
BEGIN
	-- The name as it is stored, else as SQL would read it, else in any case if only one fits.
	WITH alike AS (
		SELECT a, attname, count(*) OVER () AS choices
		FROM pg_attribute AS a
		WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
			AND (attname = column_name OR lower(trimmed) IN (lower(attname), lower(quote_ident(attname)), '"' || lower(attname) || '"'))
	)
	SELECT (a).* INTO key FROM alike
	WHERE attname IN (column_name, trimmed) OR '"' || attname || '"' = trimmed OR choices = 1
	ORDER BY attname <> column_name LIMIT 1;

	IF NOT FOUND THEN
		RAISE undefined_column USING
			MESSAGE = format('column "%s" of %s does not exist', column_name, relation),
			DETAIL = (SELECT format('Its columns are %s.', string_agg(quote_ident(attname), ', ' ORDER BY attnum))
				FROM pg_attribute WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped),
			HINT = 'Pass the name of the serial or identity column.';
	ELSIF key.attinhcount > 0 THEN
		RAISE wrong_object_type USING
			MESSAGE = format('cannot convert inherited column %I of %s', key.attname, relation),
			DETAIL = 'A parent table is converted together with its partitions and children.',
			HINT = format('Convert %s.', coalesce(pg_partition_root(relation),
				(SELECT inhparent FROM pg_inherits WHERE inhrelid = relation AND inhseqno = 1)::regclass));
	END IF;
	RETURN key;
END
$$;
COMMENT ON FUNCTION idgen_convert_key(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the column that snowflake_convert was asked for, else an error';

CREATE FUNCTION idgen_convert_columns(key_table pg_catalog.regclass, key_column pg_catalog.name)
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint, column_name pg_catalog.name, type pg_catalog.regtype,
		is_inherited boolean)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE linked AS (
		SELECT attrelid, attnum, attname FROM pg_attribute WHERE attrelid = key_table AND attname = key_column
		UNION
		SELECT next.*
		FROM linked, LATERAL (
			SELECT attrelid, attnum, attname
			FROM @extschema@.idgen_referring_columns(linked.attrelid::regclass, linked.attnum) AS referring
				JOIN pg_attribute USING (attnum)
			WHERE attrelid = referring.relation
			UNION ALL
			-- Parents and children share a column's type.
			SELECT attrelid, attnum, attname
			FROM pg_attribute
			WHERE attname = linked.attname AND attrelid = ANY (ARRAY(
				SELECT inhrelid FROM pg_inherits WHERE inhparent = linked.attrelid
				UNION ALL
				SELECT inhparent FROM pg_inherits WHERE inhrelid = linked.attrelid))
		) AS next
	)
	SELECT attrelid, attnum, linked.attname, atttypid, attinhcount > 0
	FROM linked JOIN pg_attribute USING (attrelid, attnum)
	WHERE NOT @extschema@.idgen_type_holds(atttypid, atttypmod, 9223372036854775807)
$$;
COMMENT ON FUNCTION idgen_convert_columns(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the columns narrower than bigint among a key and all that refer to it';
