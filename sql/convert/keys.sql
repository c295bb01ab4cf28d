-- The key that a conversion was asked for.

CREATE FUNCTION idgen_convert_check_table(relation pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT EXISTS (SELECT FROM pg_class WHERE oid = relation AND relkind IN ('r', 'p')) THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not a table', relation),
			HINT = 'Pass the table that has the column.';
	END IF;
	PERFORM @extschema@.idgen_acting_owner(relation);
END
$$;
COMMENT ON FUNCTION idgen_convert_check_table(pg_catalog.regclass) IS
	'internal: an error unless the relation is a table that the caller owns';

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
			HINT = 'Pass one of those names.';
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

CREATE FUNCTION idgen_convert_subject(key pg_catalog.pg_attribute) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('column %I of %s', key.attname, key.attrelid::regclass)
$$;
COMMENT ON FUNCTION idgen_convert_subject(pg_catalog.pg_attribute) IS 'internal: how a message names a key';

CREATE FUNCTION idgen_convert_is_done(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS boolean
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	relation CONSTANT regclass := key.attrelid;
	old record;
BEGIN
	SELECT pg_get_expr(adbin, adrelid) AS expression, call.layout INTO old
	FROM pg_attrdef, @extschema@.idgen_read_default(adbin) AS call
	WHERE (adrelid, adnum) = (key.attrelid, key.attnum);

	-- The portable script keeps a layout as it was spelled.
	IF (@extschema@.snowflake_describe(old.layout)).fields = (@extschema@.snowflake_describe(layout)).fields THEN
		RETURN true;
	ELSIF old.layout IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s already has Snowflake IDs of layout "%s"', key.attname, relation, old.layout),
			DETAIL = format('Under layout "%s" its keys would read as other times, and could come again.', layout),
			HINT = 'Keep the layout that the column has.';
	ELSIF key.attidentity = '' AND coalesce(old.expression, '') !~ '\mnextval\('
		OR (SELECT typcategory FROM pg_type WHERE oid = key.atttypid) <> 'N'
	THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('column %I of %s is neither serial nor an identity', key.attname, relation),
			DETAIL = format('It is of type %s, with %s.', key.atttypid::regtype, coalesce('default ' || old.expression, 'no default')),
			HINT = 'Any other bigint column takes snowflake_generate() through ALTER TABLE ... SET DEFAULT.';
	END IF;
	RETURN false;
END
$$;
COMMENT ON FUNCTION idgen_convert_is_done(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: true if the key has IDs of that layout, false if it is serial or an identity, else an error';
