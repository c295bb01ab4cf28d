-- What a partition does not inherit from its table: row security, the limits of its grants, and
-- its replica identity. A new partition gets them, and idgen_check() names one that lacks them.

-- Copies of the table's policies would go stale, so a partition has one policy: it shows a row
-- to whoever can see that row in the table. Citus allows no subquery in a policy, so there it
-- shows none.
--
-- A plan that was made while pg_policy was empty would read all of it for each partition.
CREATE FUNCTION idgen_partition_policy(key idgen_partition_key, partition pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp SET enable_seqscan = off
AS $$
BEGIN
	IF @extschema@.idgen_has_citus() OR EXISTS (SELECT FROM pg_policy WHERE (polrelid, polname) = (partition, 'idgen_like_parent')) THEN
		RETURN NULL;
	END IF;
	-- OFFSET 0 keeps it one lookup for each row.
	RETURN format(
		'CREATE POLICY idgen_like_parent ON %1$s FOR SELECT USING (EXISTS ('
		'SELECT FROM %2$s AS idgen_parent WHERE %3$s AND tableoid = %1$s.tableoid AND ctid = %1$s.ctid OFFSET 0));',
		partition, key.relation, @extschema@.idgen_key_comparison(key, '='::text, format('%s.%I', partition, key.column_name)));
END
$$;
COMMENT ON FUNCTION idgen_partition_policy(idgen_partition_key, pg_catalog.regclass) IS
	'internal: the statement that makes a partition follow its table''s policies, or NULL';

CREATE FUNCTION idgen_protection_gaps(key idgen_partition_key, partition pg_catalog.regclass)
	RETURNS TABLE (problem pg_catalog.text, remedy pg_catalog.text)
	LANGUAGE plpgsql STABLE ROWS 1 SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	parent record;
	child record;
	cannot_follow boolean;
BEGIN
	SELECT relrowsecurity, relforcerowsecurity, relreplident INTO parent FROM pg_class WHERE oid = key.relation;
	SELECT relrowsecurity, relforcerowsecurity, relreplident, relkind, relowner, relacl INTO child FROM pg_class WHERE oid = partition;

	-- A foreign table can have no row security, so any grant on it is too much.
	cannot_follow := parent.relrowsecurity AND child.relkind = 'f';
	IF child.relacl IS NOT NULL THEN
		RETURN QUERY
		SELECT format('It grants more to %s than %s does.', string_agg(grantee, ', ' ORDER BY grantee), key.relation),
			string_agg(format('REVOKE %s ON %s FROM %s CASCADE;', privileges, partition, grantee), ' ' ORDER BY grantee)
		FROM (
			SELECT CASE acl.grantee WHEN 0 THEN 'PUBLIC' ELSE acl.grantee::regrole::text END,
				string_agg(DISTINCT privilege_type, ', ')
			FROM aclexplode(child.relacl) AS acl
			WHERE acl.grantee <> child.relowner
				AND (cannot_follow OR NOT has_table_privilege(
					CASE acl.grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(acl.grantee) END, key.relation, privilege_type))
			GROUP BY acl.grantee) AS excess (grantee, privileges)
		HAVING count(*) > 0;
	END IF;
	IF child.relkind = 'f' THEN
		RETURN;
	END IF;

	IF parent.relrowsecurity AND (NOT child.relrowsecurity OR parent.relforcerowsecurity > child.relforcerowsecurity) THEN
		problem := format('It lacks the row security of %s, so a query that names it can see every row.', key.relation);
		remedy := concat_ws(' ',
			format('ALTER TABLE ONLY %s ENABLE ROW LEVEL SECURITY%s;', partition,
				CASE WHEN parent.relforcerowsecurity THEN ', FORCE ROW LEVEL SECURITY' END),
			@extschema@.idgen_partition_policy(key, partition));
		RETURN NEXT;
	END IF;

	IF child.relkind = 'r' AND parent.relreplident <> 'd' AND child.relreplident NOT IN ('f', parent.relreplident) THEN
		RETURN QUERY
		SELECT format('It lacks the replica identity of %s, by which subscribers find the rows to update or delete.', key.relation),
			format('ALTER TABLE ONLY %s REPLICA IDENTITY %s;', partition,
				CASE parent.relreplident WHEN 'n' THEN 'NOTHING' ELSE coalesce((
					SELECT format('USING INDEX %I', (SELECT relname FROM pg_class WHERE oid = own.indexrelid))
					FROM pg_index AS own, pg_partition_ancestors(own.indexrelid) AS above
					WHERE own.indrelid = partition
						AND (SELECT indisreplident AND indrelid = key.relation FROM pg_index WHERE indexrelid = above)), 'FULL')
				END);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_protection_gaps(idgen_partition_key, pg_catalog.regclass) IS
	'internal: each way in which a partition is less protected or replicable than its table, with the statements that mend it';

-- A subscription first copies the partition itself. Its role can read all data in any case.
CREATE FUNCTION idgen_protect_partition(key idgen_partition_key, partition pg_catalog.regclass) RETURNS void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	statement text;
BEGIN
	FOR statement IN
		SELECT remedy FROM @extschema@.idgen_protection_gaps(key, partition)
		UNION ALL
		SELECT format('GRANT SELECT ON %s TO %I', partition, rolname) FROM pg_roles
		WHERE rolreplication AND NOT rolsuper AND has_table_privilege(oid, key.relation, 'SELECT')
	LOOP
		EXECUTE statement;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_protect_partition(idgen_partition_key, pg_catalog.regclass) IS
	'internal: makes a new partition as protected and as replicable as its table';
