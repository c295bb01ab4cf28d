-- Whose rights a conversion works with. Nothing that another role wrote may run with the caller's.
--
-- A query on a table, or a change of type, runs the functions in its indexes and constraints, so
-- those are done as the table's owner. Creating a view, policy or trigger runs nothing, with one
-- exception: the parser reads each constant, and so checks the domains in an array or a row.
-- What would still run with the wrong rights is refused.

CREATE FUNCTION idgen_convert_as(role pg_catalog.oid, statement pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN CASE WHEN pg_get_userbyid(role) = current_user THEN statement
		ELSE format('SELECT %s.idgen_run_as(%L::pg_catalog.regrole, %L::pg_catalog.text);', '@extschema@', role::regrole, statement) END;
END
$$;
COMMENT ON FUNCTION idgen_convert_as(pg_catalog.oid, pg_catalog.text) IS
	'internal: a statement that runs another with only the rights of that role';

-- With only pg_catalog in search_path, PostgreSQL prints any other type with its schema.
CREATE FUNCTION idgen_convert_harmless(definition pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql IMMUTABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF strpos(definition, '''') = 0 THEN
		RETURN definition;
	END IF;
	RETURN (
		SELECT string_agg(CASE WHEN starts_with(token, '''') AND next !~ '^::[a-z0-9 ()]+$' THEN 'NULL' ELSE token END, '' ORDER BY n)
		FROM (SELECT *, lead(token, 1, '') OVER (ORDER BY n) AS next FROM @extschema@.idgen_convert_tokens(definition)) AS pairs);
END
$$;
COMMENT ON FUNCTION idgen_convert_harmless(pg_catalog.text) IS
	'internal: a definition that PostgreSQL printed, with NULL for each string that is not of a built-in type';

-- An owner may have been given an object that it could not create, so the caller does it where that is safe.
CREATE FUNCTION idgen_convert_parse_as(owner pg_catalog.oid, definition pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF pg_get_userbyid(owner) = current_user OR @extschema@.idgen_convert_harmless(definition) = definition THEN
		RETURN definition;
	END IF;
	RETURN @extschema@.idgen_convert_as(owner, definition);
END
$$;
COMMENT ON FUNCTION idgen_convert_parse_as(pg_catalog.oid, pg_catalog.text) IS
	'internal: a statement that creates an object, as its owner if its constants could run a function';

-- A query on a parent is planned for its children too, with the rights of the parent's owner.
CREATE FUNCTION idgen_convert_check_children(relation pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	owner CONSTANT oid := (SELECT relowner FROM pg_class WHERE oid = relation AND relhassubclass);
	stranger regclass;
BEGIN
	SELECT member INTO stranger FROM unnest(@extschema@.idgen_family(relation)) AS member
	WHERE owner IS NOT NULL AND NOT pg_has_role((SELECT relowner FROM pg_class WHERE oid = member), owner, 'USAGE');
	IF FOUND THEN
		RAISE insufficient_privilege USING
			MESSAGE = format('table %s has another owner than its parent', stranger),
			DETAIL = format('Reading %s could run that owner''s functions with the rights of %s.', relation, owner::regrole),
			HINT = format('Run: ALTER TABLE %s OWNER TO %s;', stranger, owner::regrole);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_check_children(pg_catalog.regclass) IS
	'internal: an error if a partition or child has an owner who lacks the rights of the table''s';

-- Planning evaluates the constant parts of an expression, and those of the checks of a domain in it.
CREATE FUNCTION idgen_convert_endangers(catalog pg_catalog.regclass, object pg_catalog.oid, role pg_catalog.name) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM pg_depend
		WHERE (classid, objid, objsubid) = (catalog, object, 0) AND NOT pg_has_role(CASE refclassid
			WHEN 'pg_proc'::regclass THEN (SELECT proowner FROM pg_proc WHERE oid = refobjid)
			WHEN 'pg_operator'::regclass THEN (SELECT oprowner FROM pg_operator WHERE oid = refobjid)
			WHEN 'pg_type'::regclass THEN (SELECT typowner FROM pg_type WHERE oid = refobjid AND typtype = 'd') END, role, 'USAGE'))
$$;
COMMENT ON FUNCTION idgen_convert_endangers(pg_catalog.regclass, pg_catalog.oid, pg_catalog.name) IS
	'internal: whether an object''s expressions use code whose owner lacks the rights of that role';

-- PostgreSQL evaluates a partition key for whoever asks for the table's partitions, as much DDL does.
CREATE FUNCTION idgen_convert_unsafe_partition_keys(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '42501', NULL, format('The partition key of %s could run another role''s functions with your rights.', member),
		format('Convert as %s, or become the owner of those functions.', relowner::regrole)
	FROM (
			SELECT unnest(@extschema@.idgen_convert_narrow_tables(columns))
			UNION
			SELECT unnest(@extschema@.idgen_family(referring))
			FROM (SELECT DISTINCT conrelid::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)) AS others (referring)
		) AS touched (member),
		LATERAL (SELECT relowner FROM pg_class WHERE oid = member AND relkind = 'p' OFFSET 0) AS partitioned
	WHERE NOT pg_has_role(relowner, current_user, 'USAGE') AND @extschema@.idgen_convert_endangers('pg_class'::regclass, member::oid, current_user)
$$;
COMMENT ON FUNCTION idgen_convert_unsafe_partition_keys(idgen_convert_column[]) IS
	'internal: blocker: a table of another role is partitioned by an expression that the caller cannot trust';

-- Rolling back undoes whatever the query did, and gives up its locks, of which a schema could need too many.
CREATE FUNCTION idgen_convert_peek(relation pg_catalog.regclass, query pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	answer text;
BEGIN
	PERFORM @extschema@.idgen_convert_check_children(relation);
	BEGIN
		answer := @extschema@.idgen_query_as_owner(relation, query);
		RAISE SQLSTATE 'IDRBK';
	EXCEPTION
		WHEN SQLSTATE 'IDRBK' THEN
			RETURN answer;
		WHEN insufficient_privilege THEN
			RAISE insufficient_privilege USING
				MESSAGE = SQLERRM,
				DETAIL = format('The rows of %s are read with the rights of its owner.', relation),
				HINT = 'Grant that role USAGE on the schema and SELECT on the table.';
	END;
END
$$;
COMMENT ON FUNCTION idgen_convert_peek(pg_catalog.regclass, pg_catalog.text) IS
	'internal: the first value of a query on all committed rows of a table, run as its owner and then rolled back';
