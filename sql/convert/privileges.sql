-- Giving a new object exactly the privileges of the one that it replaces.

CREATE FUNCTION idgen_convert_grants(acl pg_catalog.aclitem[], owner pg_catalog.oid, object pg_catalog.text, column_name pg_catalog.name)
	RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (
		WITH grants AS (
			SELECT n, grantor, is_grantable, format('GRANT %s ON %s TO %s%s;',
				string_agg(privilege_type || coalesce(' (' || quote_ident(column_name) || ')', ''), ', ' ORDER BY privilege_type),
				object, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
				CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END) AS statement
			FROM unnest(acl) WITH ORDINALITY AS items (item, n), aclexplode(ARRAY[item])
			GROUP BY n, grantor, grantee, is_grantable
		)
		-- Only its grantor can make a grant that a REVOKE of the grant option will take along.
		SELECT string_agg(
			CASE grantor WHEN owner THEN statement
				ELSE format('SET LOCAL ROLE %s; %s SET LOCAL ROLE %L;', grantor::regrole, statement, current_setting('role')) END,
			' ' ORDER BY grantor <> owner, n, is_grantable)
		FROM grants);
END
$$;
COMMENT ON FUNCTION idgen_convert_grants(pg_catalog.aclitem[], pg_catalog.oid, pg_catalog.text, pg_catalog.name) IS
	'internal: the statements that repeat the grants on an object or, given a name, on a column of it';

-- ALTER DEFAULT PRIVILEGES may have given the new object grants that the old one lacks.
CREATE FUNCTION idgen_convert_privileges(original pg_catalog.regclass, object pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN (
		WITH old_relation AS (
			SELECT relowner, coalesce(relacl, usual) AS acl, usual, ARRAY(
				SELECT grantee FROM pg_default_acl, aclexplode(defaclacl)
				WHERE defaclobjtype::text = CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END AND defaclnamespace IN (0, relnamespace)) AS others
			FROM pg_class, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner) AS usual
			WHERE oid = original
		)
		SELECT CASE WHEN others = '{}' AND acl @> usual
			THEN @extschema@.idgen_convert_grants(array_remove(acl, usual[1]), relowner, object, NULL::name)
			ELSE concat_ws(' ',
				(SELECT format('REVOKE ALL ON %s FROM %s;', object,
						string_agg(DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END, ', '))
					FROM unnest(others || relowner) AS grantee),
				@extschema@.idgen_convert_grants(acl, relowner, object, NULL::name)) END
		FROM old_relation);
END
$$;
COMMENT ON FUNCTION idgen_convert_privileges(pg_catalog.regclass, pg_catalog.text) IS
	'internal: the statements that give a new view or sequence the privileges of an old one, or NULL if it has them';

CREATE FUNCTION idgen_convert_may_create(schema pg_catalog.oid, owner pg_catalog.oid) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_may_act_as(owner)
		AND has_schema_privilege(schema, 'USAGE') AND has_schema_privilege(schema, 'CREATE')
		AND (has_schema_privilege(owner, schema, 'CREATE') OR (SELECT rolsuper FROM pg_roles WHERE rolname = current_user))
$$;
COMMENT ON FUNCTION idgen_convert_may_create(pg_catalog.oid, pg_catalog.oid) IS
	'internal: whether the caller may replace an object of that owner in that schema';
