-- The columns that hold a key, or seem to by their names.

-- Without its last letters, a word is the same in both numbers: "categories" and "category" give "categor".
CREATE FUNCTION idgen_convert_stem(name pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	name := lower(regexp_replace(name COLLATE "C", '([a-z0-9])([A-Z])', '\1_\2', 'g') COLLATE "default");
	RETURN regexp_replace(replace(replace(name, 'people', 'person'), 'children', 'child'), '(?<=[^_])[eisy]+$', '');
END
$$;
COMMENT ON FUNCTION idgen_convert_stem(pg_catalog.text) IS
	'internal: a name in snake case, without the ending that tells singular from plural';

CREATE FUNCTION idgen_convert_is_users(relation pg_catalog.regclass) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT relkind IN ('r', 'p') AND oid >= 16384 AND NOT pg_is_other_temp_schema(relnamespace)
		AND NOT EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, relation, 'e'))
	FROM pg_class WHERE oid = relation
$$;
COMMENT ON FUNCTION idgen_convert_is_users(pg_catalog.regclass) IS
	'internal: whether a relation is a table of the application, and not of PostgreSQL or an extension';

-- A column that has a foreign key or a sequence has said what it holds.
CREATE FUNCTION idgen_convert_unexplained(other_names pg_catalog.name[])
	RETURNS TABLE (relation pg_catalog.regclass, schema pg_catalog.oid, column_name pg_catalog.name, type pg_catalog.regtype,
		is_narrow boolean, stem pg_catalog.text, is_polymorphic boolean)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH named AS MATERIALIZED (
		SELECT attrelid, attnum, attname, atttypid, atttypmod, regexp_replace(attname, '_?ids?$', '', 'i') AS start
		FROM pg_attribute
		WHERE attrelid >= 16384 AND attnum > 0 AND attinhcount = 0 AND (attname ~* '.ids?$' OR attname ~ '._(by|from|to)$' OR attname = ANY (other_names))
	), typed AS MATERIALIZED (
		SELECT named.*, element
		FROM named, LATERAL (SELECT coalesce(nullif(typelem, 0), oid) FROM pg_type WHERE oid = atttypid OFFSET 0) AS found (element)
		WHERE (SELECT typcategory = 'N' FROM pg_type WHERE oid = element) AND @extschema@.idgen_convert_is_users(attrelid::regclass)
	)
	SELECT attrelid::regclass, (SELECT relnamespace FROM pg_class WHERE oid = attrelid), attname, atttypid::regtype,
		NOT @extschema@.idgen_type_holds(element, atttypmod, 9223372036854775807), @extschema@.idgen_convert_stem(start COLLATE "default"),
		-- Rails puts owner_type beside owner_id, and Django content_type_id beside object_id.
		EXISTS (
			SELECT FROM pg_attribute AS other
			WHERE other.attrelid = typed.attrelid AND other.attname = ANY (
				ARRAY[start || '_type', start || 'Type', CASE start WHEN 'object' THEN 'content_type_id' END]::name[]) OFFSET 0)
	FROM typed
	WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, contype) = (attrelid, 'f') AND attnum = ANY (conkey) OFFSET 0)
		AND (@extschema@.idgen_convert_sequence(attrelid::regclass, attnum)).sequence IS NULL
$$;
COMMENT ON FUNCTION idgen_convert_unexplained(pg_catalog.name[]) IS
	'internal: the columns of numbers that are named like references or have one of those names, and have no foreign key';

-- One name may be the end of the other: author_user_id is named after "users", and status_id after "issue_statuses".
-- An alias is the name of a column that does have a foreign key.
CREATE FUNCTION idgen_convert_look_alikes(keys pg_catalog.pg_attribute[])
	RETURNS TABLE (relation pg_catalog.regclass, column_name pg_catalog.name, type pg_catalog.regtype, is_narrow boolean, reason pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH owners AS MATERIALIZED (
		SELECT attrelid, attname, relname, relnamespace, stem, substring(stem FROM '[^_]*$') AS last_word,
			ARRAY(
				SELECT (SELECT attname FROM pg_attribute WHERE (attrelid, attnum) = (referring.relation, referring.attnum))
				FROM @extschema@.idgen_referring_columns(key.attrelid::regclass, key.attnum) AS referring
				EXCEPT VALUES ('id'::name)) AS aliases
		FROM unnest(keys) AS key, LATERAL (SELECT relname, relnamespace FROM pg_class WHERE oid = attrelid OFFSET 0) AS found,
			@extschema@.idgen_convert_stem(relname::text COLLATE "default") AS stem
	), candidates AS MATERIALIZED (
		SELECT *, substring(stem FROM '[^_]*$') AS last_word
		FROM @extschema@.idgen_convert_unexplained(ARRAY(SELECT DISTINCT unnest(aliases) FROM owners))
		WHERE (relation::oid, column_name) NOT IN (SELECT attrelid, attname FROM unnest(keys))
	), matches AS (
		SELECT candidates.*, relname, relnamespace FROM candidates JOIN owners USING (last_word)
		WHERE NOT is_polymorphic AND (
			starts_with(reverse('_' || candidates.stem), reverse('_' || owners.stem))
			OR starts_with(reverse('_' || owners.stem), reverse('_' || candidates.stem)))
		UNION ALL
		SELECT candidates.*, relname, relnamespace FROM candidates JOIN (SELECT *, unnest(aliases || attname) AS alias FROM owners) AS names ON column_name = alias
		UNION ALL
		SELECT candidates.*, relname, relnamespace FROM candidates JOIN owners ON relation::oid = attrelid WHERE candidates.stem = 'parent'
		UNION ALL
		SELECT candidates.*, relname, relnamespace
		FROM candidates, (SELECT DISTINCT ON (relnamespace) * FROM owners ORDER BY relnamespace, relname) AS any_table
		WHERE is_polymorphic
	)
	SELECT DISTINCT relation, column_name, type, is_narrow, CASE WHEN is_polymorphic THEN 'polymorphic' ELSE 'name' END
	FROM matches
	-- With a schema for each tenant, a column means the table of its own schema.
	WHERE schema = relnamespace
		OR NOT EXISTS (SELECT FROM pg_class AS own WHERE (own.relname, own.relnamespace) = (matches.relname, schema) AND relkind IN ('r', 'p') OFFSET 0)
$$;
COMMENT ON FUNCTION idgen_convert_look_alikes(pg_catalog.pg_attribute[]) IS
	'internal: the columns that seem to hold one of those keys, and have no foreign key';

CREATE FUNCTION idgen_references(relation pg_catalog.regclass, column_name pg_catalog.name)
	RETURNS TABLE (relation pg_catalog.regclass, column_name pg_catalog.name, type pg_catalog.regtype, reason pg_catalog.text)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
	SET jit = off SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
	SELECT found.*
	FROM @extschema@.idgen_convert_key($1, $2) AS key, LATERAL (
		SELECT relation, column_name, type, 'foreign key' FROM unnest(@extschema@.idgen_convert_linked(key))
		WHERE NOT is_inherited AND (relation, attnum) <> (key.attrelid, key.attnum)
		UNION ALL
		SELECT relation, column_name, type, reason FROM @extschema@.idgen_convert_look_alikes(ARRAY[key])) AS found (relation, column_name, type, reason)
	ORDER BY reason, found.relation::text COLLATE "C", found.column_name
$$;
COMMENT ON FUNCTION idgen_references(pg_catalog.regclass, pg_catalog.name) IS
	'the columns that hold a key, by a foreign key, or that seem to by their names';
