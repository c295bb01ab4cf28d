-- Reading and writing the definitions that PostgreSQL prints.

-- Unlike the text of a regclass, this names the schema of a temporary relation too.
CREATE FUNCTION idgen_convert_name(relation pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (SELECT format('%s.%I', relnamespace::regnamespace, relname) FROM pg_class WHERE oid = relation);
END
$$;
COMMENT ON FUNCTION idgen_convert_name(pg_catalog.regclass) IS
	'internal: the qualified name of a relation';

-- A token is a string, a type of several words, a dotted name, or other text. A name takes
-- along the keyword or punctuation that shows it to be a type, field, collation, index
-- method, label, function or option, so that it never equals the name of a column or a table.
CREATE FUNCTION idgen_convert_tokens(definition pg_catalog.text) RETURNS TABLE (n bigint, token pg_catalog.text)
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN QUERY
	SELECT place, match[1]
	FROM regexp_matches(definition COLLATE "C", $re$(?x)
		'(?:[^']|'')*'
		| (?: :: | (?: AS | RETURNING )\  ) [a-z]+ (?: \(\d+\) )? (?: \ [a-z]+ )+
		| (?: :: | \. | (?: AS | COLLATE | RETURNING | USING )\  | EXTRACT\( | XML(?: ELEMENT | PI )\(NAME\  )?
			(?: "(?:[^"]|"")*" | \w+ ) (?: \. (?: "(?:[^"]|"")*" | \w+ ) )* (?: \( | = | \ => )?
		| \s+ | .$re$, 'g') WITH ORDINALITY AS matches (match, place);
END
$$;
COMMENT ON FUNCTION idgen_convert_tokens(pg_catalog.text) IS
	'internal: splits a definition that PostgreSQL printed into tokens';

CREATE FUNCTION idgen_convert_rename(definition pg_catalog.text, new_names pg_catalog.jsonb) RETURNS pg_catalog.text
	LANGUAGE plpgsql IMMUTABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (SELECT string_agg(coalesce(new_names ->> token, token), '' ORDER BY n) FROM @extschema@.idgen_convert_tokens(definition));
END
$$;
COMMENT ON FUNCTION idgen_convert_rename(pg_catalog.text, pg_catalog.jsonb) IS
	'internal: replaces names of tables, quoted as SQL needs, in a definition that PostgreSQL printed';

CREATE FUNCTION idgen_convert_index_body(index pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT substr(pg_get_indexdef(index), 1 + length(format('CREATE %sINDEX %I ON %s',
			CASE WHEN indisunique THEN 'UNIQUE ' END, relname, CASE relkind WHEN 'I' THEN 'ONLY ' END))
		+ length(format('%s.%I ', regexp_replace(relnamespace::regnamespace::text, '^pg_temp_\d+$', 'pg_temp'),
			(SELECT relname FROM pg_class WHERE oid = indrelid))))
	FROM pg_index JOIN pg_class ON oid = indexrelid
	WHERE indexrelid = index
$$;
COMMENT ON FUNCTION idgen_convert_index_body(pg_catalog.regclass) IS
	'internal: the definition of an index from USING on';

CREATE FUNCTION idgen_convert_comment(object pg_catalog.text, comment pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN format('COMMENT ON %s IS %L;', object, comment);
END
$$;
COMMENT ON FUNCTION idgen_convert_comment(pg_catalog.text, pg_catalog.text) IS
	'internal: the statement that restores a comment, or NULL if there is none';
