-- Who may use what.
--
-- ALTER DEFAULT PRIVILEGES may have given other roles all rights on whatever is created
-- here. The tools start as the owner's alone, for the reason in guard.sql. So do the
-- sequences, since setval() could make IDs repeat. A later run keeps what was granted since.

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_grant_tools(grantee regrole)
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	grants CONSTANT text := (
		SELECT string_agg(format('GRANT %s %s TO %s', CASE type WHEN 'VIEW' THEN 'SELECT ON' ELSE 'EXECUTE ON ROUTINE' END, name, grantee), ';')
		FROM @schema@.idgen_portable_members() WHERE is_tool AND type IN ('VIEW', 'FUNCTION', 'PROCEDURE'));
BEGIN
	IF grantee IS NULL THEN
		RAISE null_value_not_allowed USING MESSAGE = 'argument "grantee" must not be null', HINT = 'Pass the name of a role.';
	END IF;
	EXECUTE format('GRANT EXECUTE ON FUNCTION %s TO %s WITH GRANT OPTION', '@schema@.idgen_portable_refuse_caller()', grantee);
	SET LOCAL search_path = @schema@, pg_temp;
	EXECUTE grants;
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_grant_tools IS 'lets a role use the check, and the other tools on its own tables';

DO $$
DECLARE
	existing CONSTANT oid[] := current_setting('idgen_portable.existing');
	member record;
	object oid;
	grantee text;
BEGIN
	FOR member IN
		SELECT *, type IN ('VIEW', 'SEQUENCE') AS is_relation, name LIKE '%(%' AS has_arguments FROM @schema@.idgen_portable_members()
		WHERE type IN ('VIEW', 'SEQUENCE', 'PROCEDURE') OR type = 'FUNCTION' AND (is_tool OR name ~ '[.]idgen_(advance|reset|portable_(set|defaults))([(]|$)')
	LOOP
		SET LOCAL search_path = @schema@, pg_temp;
		IF member.is_relation THEN
			object := member.name::regclass;
		ELSIF member.has_arguments THEN
			object := member.name::regprocedure;
		ELSE
			object := member.name::regproc;
		END IF;
		SET LOCAL search_path = pg_catalog, pg_temp;
		CONTINUE WHEN object = ANY (existing);

		FOR grantee IN
			SELECT DISTINCT CASE acl.grantee WHEN 0 THEN 'PUBLIC' ELSE acl.grantee::regrole::text END
			FROM (
				SELECT relowner, relacl FROM pg_class WHERE oid = object AND member.is_relation
				UNION ALL
				SELECT proowner, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc WHERE oid = object AND NOT member.is_relation
			) AS guarded (owner, privileges), aclexplode(privileges) AS acl
			WHERE acl.grantee <> owner
		LOOP
			EXECUTE format('REVOKE ALL ON %s FROM %s',
				CASE WHEN member.is_relation THEN object::regclass::text ELSE 'ROUTINE ' || object::regprocedure END, grantee);
		END LOOP;

		-- Whoever dumps the database reads the sequences, and so does lastval().
		IF member.type = 'SEQUENCE' OR member.name ~ '[.](idgen_status|snowflake_layouts)$' THEN
			EXECUTE format('GRANT SELECT ON %s TO PUBLIC', object::regclass);
		END IF;
	END LOOP;
END
$$;
