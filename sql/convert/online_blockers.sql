-- What stands in the way of an online conversion only.

CREATE FUNCTION idgen_convert_offline_tables(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Table %s %s.', oid::regclass, cause), 'Use snowflake_convert().'
	FROM pg_class, LATERAL (VALUES
		(relkind = 'f', 'is a foreign table'),
		(relpersistence = 't', 'is temporary'),
		(NOT relispartition AND EXISTS (SELECT FROM pg_inherits WHERE inhrelid = pg_class.oid), 'inherits without being a partition'))
		AS kinds (applies, cause)
	WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND applies
$$;
COMMENT ON FUNCTION idgen_convert_offline_tables(idgen_convert_column[]) IS
	'internal: blocker: a kind of table that cannot be converted online';

CREATE FUNCTION idgen_convert_offline_columns(key pg_catalog.pg_attribute, columns idgen_convert_column[])
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Column %I of %s %s.', column_name, relation, cause), 'Use snowflake_convert().'
	FROM unnest(columns) JOIN pg_attribute USING (attnum), LATERAL (VALUES
		((relation, attnum) <> (key.attrelid, key.attnum) AND EXISTS (
			SELECT FROM pg_depend
			WHERE (refclassid, refobjid, refobjsubid, classid, deptype) = ('pg_class'::regclass, relation, attnum, refclassid, 'i')
				AND objid <> relation), 'is an identity of its own'),
		(EXISTS (SELECT FROM pg_seclabel WHERE (objoid, classoid, objsubid) = (relation, 'pg_class'::regclass, attnum)),
			'has a security label')) AS kinds (applies, cause)
	WHERE attrelid = relation AND is_narrow AND applies
$$;
COMMENT ON FUNCTION idgen_convert_offline_columns(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: blocker: a column has a property that its twin cannot get';

CREATE FUNCTION idgen_convert_offline_indexes(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Index %s %s.', indexrelid::regclass, cause), remedy
	FROM @extschema@.idgen_convert_indexes(columns), LATERAL (VALUES
		(indisexclusion, 'is that of an exclusion constraint, which cannot be built concurrently', 'Use snowflake_convert().'),
		(NOT indimmediate, 'is that of a deferrable constraint, and its copy could not be deferred', 'Use snowflake_convert().'),
		(NOT indisvalid, 'is not valid', 'Drop it, or complete it with REINDEX or ALTER INDEX ... ATTACH PARTITION.'))
		AS kinds (applies, cause, remedy)
	WHERE applies
$$;
COMMENT ON FUNCTION idgen_convert_offline_indexes(idgen_convert_column[]) IS
	'internal: blocker: an index cannot be copied while the table is in use';

CREATE FUNCTION idgen_convert_unfillable(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '55000', NULL,
		format('Constraint %I of %s is NOT VALID, so filling a row that breaks it would fail.', conname, conrelid::regclass),
		'Validate it, or drop it for the time of the conversion.'
	FROM pg_constraint
	WHERE conrelid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND contype IN ('c', 'n') AND NOT convalidated
		AND coninhcount = 0 AND NOT starts_with(conname, '~idgen_convert_')
	UNION ALL
	SELECT '42501', NULL, format('Filling runs as %s, the owner of %s, who may not read and update it.', relowner::regrole, oid::regclass),
		format('Grant USAGE on schema %s, and SELECT and UPDATE on %s, to %s for the time of the conversion.',
			relnamespace::regnamespace, oid::regclass, relowner::regrole)
	FROM pg_class
	WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND relkind = 'r' AND NOT (
		has_schema_privilege(relowner, relnamespace, 'USAGE')
		AND has_table_privilege(relowner, oid, 'SELECT') AND has_table_privilege(relowner, oid, 'UPDATE'))
$$;
COMMENT ON FUNCTION idgen_convert_unfillable(idgen_convert_column[]) IS
	'internal: blocker: not every row could be filled';

-- Bit 16 of tgtype says UPDATE. A trigger on UPDATE OF some columns fires only if one is generated.
CREATE FUNCTION idgen_convert_update_hooks(tables pg_catalog.regclass[]) RETURNS TABLE (description pg_catalog.text, enabled "char")
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_describe_object(tableoid, oid, 0), tgenabled
	FROM pg_trigger
	WHERE tgrelid = ANY (tables) AND tgtype & 16 <> 0 AND tgfoid <> '@extschema@."idgen_convert_copy"()'::regprocedure
		AND (NOT tgisinternal OR tgparentid <> 0 AND tgconstrindid = 0)
		AND (cardinality(tgattr) = 0 OR EXISTS (
			SELECT FROM pg_attribute WHERE attrelid = tgrelid AND attnum = ANY (tgattr) AND attgenerated <> ''))
	UNION ALL
	SELECT pg_describe_object(tableoid, oid, 0), ev_enabled FROM pg_rewrite WHERE ev_class = ANY (tables) AND ev_type = '2'
$$;
COMMENT ON FUNCTION idgen_convert_update_hooks(pg_catalog.regclass[]) IS
	'internal: the user''s triggers and rules that an UPDATE of a twin could fire';

CREATE FUNCTION idgen_convert_may_silence() RETURNS boolean
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	-- Before PostgreSQL 15, a setting cannot be granted.
	IF current_setting('server_version_num')::integer < 150000 THEN
		RETURN (SELECT rolsuper FROM pg_roles WHERE rolname = current_user);
	END IF;
	RETURN has_parameter_privilege('session_replication_role', 'SET');
END
$$;
COMMENT ON FUNCTION idgen_convert_may_silence() IS
	'internal: whether the caller may set session_replication_role';

CREATE FUNCTION idgen_convert_firing_triggers(tables pg_catalog.regclass[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH hooks AS (
		SELECT hook.*, bool_or(enabled = 'O') OVER (PARTITION BY leaf) AS is_silenced
		FROM unnest(tables) AS leaf JOIN pg_class ON oid = leaf, @extschema@.idgen_convert_update_hooks(ARRAY[leaf]) AS hook
		WHERE relkind = 'r'
	)
	SELECT '42501', NULL, format('Filling must not fire %s, and you may not set session_replication_role.', string_agg(description, ', ')),
		'Convert as a superuser or, from PostgreSQL 15, after GRANT SET ON PARAMETER session_replication_role.'
	FROM hooks WHERE enabled = 'O' HAVING count(*) > 0 AND NOT @extschema@.idgen_convert_may_silence()
	UNION ALL
	SELECT '55000', NULL, format('Filling would fire %s, which session_replication_role does not turn off.', description),
		'Enable it without ALWAYS or REPLICA for the time of the conversion.'
	FROM hooks WHERE enabled = 'A' OR enabled = 'R' AND is_silenced
$$;
COMMENT ON FUNCTION idgen_convert_firing_triggers(pg_catalog.regclass[]) IS
	'internal: blocker: filling the twins would fire a trigger or rule';

-- The twin is one more column, and ends up as the last.
CREATE FUNCTION idgen_convert_by_position(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH tables AS MATERIALIZED (
		SELECT oid, oid::regclass::text AS name, reltype FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns))
	), row_functions AS MATERIALIZED (
		SELECT format('%s.%I(', pronamespace::regnamespace, proname) AS call FROM pg_proc WHERE prorettype IN (SELECT reltype FROM tables)
	), positional (description) AS (
		-- As in INSERT INTO history SELECT now(), NEW.*
		SELECT 'function ' || tgfoid::regprocedure
		FROM tables JOIN pg_trigger ON tgrelid = tables.oid
		WHERE tgenabled <> 'D' AND (SELECT prosrc FROM pg_proc WHERE oid = tgfoid)
			~* '\minsert\s+into\M[^;]*(\mselect|\mvalues\s*\(|,)\s*\(?(new|old|\$1)\)?\.\*'
		UNION
		-- An INSERT without a list of columns, into a table whose columns change places
		SELECT 'function ' || function.oid::regprocedure
		FROM @extschema@.idgen_convert_functions(columns) AS function, pg_class
		WHERE pg_class.oid = ANY (ARRAY(
				SELECT relation FROM unnest(columns) AS moved JOIN pg_attribute ON attrelid = relation
				WHERE is_narrow AND pg_attribute.attnum > moved.attnum AND NOT attisdropped AND attname !~ '^idgen_(new|convert)_'
					AND (relation, attname) NOT IN (SELECT relation, column_name FROM unnest(columns) WHERE is_narrow)))
			AND prosrc ~* format('\minsert\s+into\s+("?%s"?\.)?"?%s"?\s+(values|select|table|with)\M',
				@extschema@.idgen_convert_pattern((SELECT nspname FROM pg_namespace WHERE oid = relnamespace)), @extschema@.idgen_convert_pattern(relname))
		UNION
		-- A list of aliases, after a table, a join, or a function that returns a table's rows
		SELECT description
		FROM @extschema@.idgen_convert_carried(columns, true)
		WHERE catalog IN ('pg_class'::regclass, 'pg_policy'::regclass) AND (
			EXISTS (
				SELECT FROM (SELECT token, lead(token, 2) OVER (ORDER BY n) AS alias FROM @extschema@.idgen_convert_tokens(to_create)) AS pairs
				WHERE token IN (SELECT name FROM tables) AND alias LIKE '%_(')
			OR to_create ~ '(?n)JOIN .* (ON|USING) \(.*\)\) ("[^"]+"|[a-z_]\w*)\('
			OR EXISTS (SELECT FROM row_functions WHERE strpos(to_create, call) > 0))
		UNION
		SELECT pg_describe_object('pg_class'::regclass, indexrelid, 0)
		FROM tables JOIN pg_index ON indrelid = oid WHERE concat(indexprs, indpred) LIKE '%:varattno 0 %'
		UNION
		SELECT pg_describe_object(pg_constraint.tableoid, pg_constraint.oid, 0)
		FROM tables JOIN pg_constraint ON conrelid = tables.oid WHERE contype = 'c' AND 0 = ANY (conkey)
	)
	SELECT '0A000', NULL, format('The number or order of the columns matters to %s.', description),
		'Make it name each column, or use snowflake_convert().'
	FROM positional ORDER BY description COLLATE "C"
$$;
COMMENT ON FUNCTION idgen_convert_by_position(idgen_convert_column[]) IS
	'internal: blocker: something takes the columns of a table by their position';

CREATE FUNCTION idgen_convert_no_right_to_refer(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '42501', NULL, format('You lack the right to drop foreign key %I of %s and add it again.', conname, conrelid::regclass),
		'Convert as a role that has the rights of the owners of both its tables.'
	FROM @extschema@.idgen_convert_foreign_keys(columns) JOIN pg_class ON pg_class.oid = conrelid
	WHERE NOT (pg_has_role(relowner, 'USAGE') AND has_table_privilege(confrelid, 'REFERENCES')
		AND @extschema@.idgen_convert_may_lock(conrelid::regclass) AND @extschema@.idgen_convert_may_lock(confrelid::regclass))
	UNION ALL
	SELECT '42501', NULL, format('Row-level security may hide rows of %s when foreign key %I of %s is validated.', confrelid::regclass, conname, conrelid::regclass),
		'Convert as a role that has BYPASSRLS, or give both tables the same owner.'
	FROM @extschema@.idgen_convert_foreign_keys(columns)
	WHERE @extschema@.idgen_convert_hides_keys(confrelid) AND EXISTS (
		SELECT FROM pg_class AS referring, pg_class AS referenced
		WHERE referring.oid = ANY (@extschema@.idgen_convert_family(conrelid::regclass)) AND referenced.oid = confrelid
			AND referring.relowner <> referenced.relowner)
$$;
COMMENT ON FUNCTION idgen_convert_no_right_to_refer(idgen_convert_column[]) IS
	'internal: blocker: the caller may not replace a foreign key, or could not validate it';

CREATE FUNCTION idgen_convert_stray_twins(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH twins AS MATERIALIZED (SELECT * FROM @extschema@.idgen_convert_twins()), narrow AS (
		SELECT relation, column_name, is_inherited, attrelid, pg_attribute.attnum, attname
		FROM unnest(columns) LEFT JOIN pg_attribute ON (attrelid, attname) = (relation, @extschema@.idgen_convert_twin(column_name))
		WHERE is_narrow
	)
	SELECT '55000', NULL, format('Column %I of %s has a twin, but no longer needs one.', column_name, relation),
		'Run the steps of snowflake_convert_cancel(), and start again.'
	FROM twins
	WHERE conversion = @extschema@.idgen_convert_label(key) AND (relation, column_name) NOT IN (SELECT relation, column_name FROM narrow)
		AND @extschema@.idgen_convert_may_take_part(relation, columns)
	UNION ALL
	SELECT '42701', NULL, format('Table %s already has a column %I, which no trigger keeps in step.', relation, attname),
		'Drop or rename that column.'
	FROM narrow
	WHERE attname IS NOT NULL AND NOT is_inherited AND (relation, column_name) NOT IN (SELECT relation, column_name FROM twins)
	UNION ALL
	SELECT DISTINCT '2BP01', NULL, format('The twin %I is used by %s.', attname, pg_describe_object(classid, objid, 0)),
		'Create it again without the twin, which SELECT * includes.'
	FROM narrow JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, attrelid, attnum)
	WHERE classid = ANY ('{pg_rewrite, pg_policy, pg_proc, pg_publication_rel}'::regclass[])
	UNION ALL
	SELECT '55000', NULL, format('No name of a trigger would sort after %I on %s.', last_trigger, relation), 'Give it a shorter name.'
	FROM narrow, @extschema@.idgen_convert_last_trigger(relation) AS last_trigger
	WHERE NOT is_inherited AND last_trigger COLLATE "C" > '~' AND octet_length(last_trigger) > 44
$$;
COMMENT ON FUNCTION idgen_convert_stray_twins(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: blocker: a twin or its trigger is not as the conversion would make it';

CREATE FUNCTION idgen_convert_online_blockers(key pg_catalog.pg_attribute, columns idgen_convert_column[])
	RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT @extschema@.idgen_convert_offline_tables(columns)
		UNION ALL SELECT @extschema@.idgen_convert_offline_columns(key, columns)
		UNION ALL SELECT @extschema@.idgen_convert_offline_indexes(columns)
		UNION ALL SELECT @extschema@.idgen_convert_by_position(columns)
		UNION ALL SELECT @extschema@.idgen_convert_no_right_to_refer(columns)
		UNION ALL SELECT @extschema@.idgen_convert_stray_twins(key, columns))
$$;
COMMENT ON FUNCTION idgen_convert_online_blockers(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the blockers of an online conversion that the catalogs show';

-- A subscriber stops at the first row with a column that it lacks. The setting is not
-- one of idgen's own, which would be an error to misspell: it is read only here.
CREATE FUNCTION idgen_convert_subscribers(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH published AS MATERIALIZED (
		SELECT member, pubupdate
		FROM pg_publication_tables JOIN pg_publication USING (pubname)
			JOIN pg_namespace ON nspname = schemaname
			JOIN pg_class ON (relnamespace, relname) = (pg_namespace.oid, tablename),
			unnest(@extschema@.idgen_convert_family(pg_class.oid::regclass)) AS member
		WHERE pg_class.oid = ANY (@extschema@.idgen_convert_narrow_tables(columns))
	), new AS (
		SELECT *, @extschema@.idgen_convert_twin(column_name) AS twin
		FROM unnest(columns)
		WHERE is_narrow AND relation IN (SELECT @extschema@.idgen_convert_root(member) FROM published)
			AND (relation, column_name) NOT IN (SELECT relation, column_name FROM @extschema@.idgen_convert_twins())
	)
	SELECT DISTINCT '55000', NULL, format('The updates of %s are published, but no index identifies its rows to a subscriber.', member),
		'Give it a primary key, or REPLICA IDENTITY USING INDEX.'
	FROM published JOIN pg_class ON oid = member
	WHERE pubupdate AND relkind = 'r' AND pg_get_replica_identity_index(member) IS NULL
	UNION ALL
	SELECT '55000', NULL, format('Subscribers would stop at the twins in %s.', string_agg(DISTINCT relation::text, ', ')),
		format('On each subscriber, run: %s Then run SET idgen_convert.subscribers_ready = on here. Afterwards, drop the added columns there.',
			string_agg(format('ALTER TABLE %s ALTER COLUMN %I TYPE bigint, ADD COLUMN %I bigint;', relation, column_name, twin), ' '))
	FROM new
	HAVING count(*) > 0 AND NOT coalesce(nullif(current_setting('idgen_convert.subscribers_ready', true), '')::boolean, false)
$$;
COMMENT ON FUNCTION idgen_convert_subscribers(idgen_convert_column[]) IS
	'internal: blocker: logical replication of a table would stop';

CREATE FUNCTION idgen_convert_fill_blockers(columns idgen_convert_column[]) RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT @extschema@.idgen_convert_unfillable(columns)
		UNION ALL SELECT @extschema@.idgen_convert_firing_triggers(ARRAY(SELECT DISTINCT relation FROM @extschema@.idgen_convert_unchecked(columns))))
$$;
COMMENT ON FUNCTION idgen_convert_fill_blockers(idgen_convert_column[]) IS
	'internal: what stands in the way of filling the twins';
