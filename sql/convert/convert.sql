-- snowflake_convert(): from a serial or identity key to Snowflake IDs.
--
-- It checks, plans, and only then runs what it planned, so a dry run shows just
-- what the real one would do. All of it is DDL with the caller's rights.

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
			FROM pg_constraint, unnest(conkey, confkey) AS pair (referencing, referenced), pg_attribute
			WHERE contype = 'f' AND (confrelid, referenced) = (linked.attrelid, linked.attnum)
				AND (attrelid, attnum) = (conrelid, referencing)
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

CREATE FUNCTION idgen_convert_widen(key_table pg_catalog.regclass, key_column pg_catalog.name)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	narrow record;
	blockers text;
BEGIN
	FOR narrow IN
		SELECT c.*, relowner::regrole AS owner
		FROM @extschema@.idgen_convert_columns(key_table, key_column) AS c JOIN pg_class ON oid = relation
		ORDER BY is_inherited, relation::text, attnum
	LOOP
		IF NOT pg_has_role(narrow.owner::oid, 'USAGE') THEN
			RAISE insufficient_privilege USING
				MESSAGE = format('must be owner of table %s', narrow.relation),
				DETAIL = format('Its column %I has to become a bigint.', narrow.column_name),
				HINT = format('Convert as a role that is also a member of %s.', narrow.owner);
		ELSIF narrow.type NOT IN ('smallint'::regtype, 'integer'::regtype) THEN
			RAISE feature_not_supported USING
				MESSAGE = format('cannot widen column %I of %s', narrow.column_name, narrow.relation),
				DETAIL = format('It is of type %s, whose rules a plain bigint would lose.', narrow.type),
				HINT = 'Change it to bigint, or to a domain over bigint, and convert again.';
		-- That is how a column of a partition key, or of an expression in it, is recorded.
		ELSIF EXISTS (
			SELECT FROM pg_depend
			WHERE (classid, objid, objsubid) = ('pg_class'::regclass, narrow.relation, narrow.attnum)
				AND (refclassid, refobjid, deptype) = (classid, objid, 'i'))
		THEN
			RAISE feature_not_supported USING
				MESSAGE = format('cannot widen column %I of %s', narrow.column_name, narrow.relation),
				DETAIL = 'It is part of the partition key, whose type PostgreSQL cannot change.',
				HINT = 'Copy the rows to a table in which that column is a bigint, and convert again.';
		END IF;
	END LOOP;

	-- What ALTER COLUMN TYPE does not rebuild. That includes a foreign key straight to a
	-- partition, and a generated column: its expression or, on PostgreSQL 14, itself.
	SELECT string_agg(DISTINCT blocker, ', ' ORDER BY blocker) INTO blockers
	FROM @extschema@.idgen_convert_columns(key_table, key_column)
		JOIN pg_depend ON (refclassid, refobjid, refobjsubid) = ('pg_class'::regclass, relation, attnum)
		LEFT JOIN pg_rewrite AS view ON (classid, objid, '_RETURN') = (view.tableoid, view.oid, rulename)
		LEFT JOIN pg_attrdef AS generated ON (classid, objid) = (generated.tableoid, generated.oid)
		LEFT JOIN pg_constraint AS foreign_key ON (classid, objid) = (foreign_key.tableoid, foreign_key.oid),
		coalesce(
			pg_describe_object(refclassid, ev_class, 0),
			pg_describe_object(refclassid, adrelid, adnum),
			pg_describe_object(classid, objid, objsubid)) AS blocker
	WHERE classid = ANY ('{pg_rewrite, pg_trigger, pg_policy, pg_proc, pg_publication_rel}'::regclass[])
		OR (confrelid = relation AND conparentid = 0 AND pg_partition_root(relation) <> relation)
		OR adnum <> attnum
		OR (classid = refclassid AND objsubid > 0);
	IF blockers IS NOT NULL THEN
		RAISE dependent_objects_still_exist USING
			MESSAGE = format('cannot convert column %I of %s because other objects depend on its type', key_column, key_table),
			DETAIL = format('These use a column that has to become a bigint: %s.', blockers),
			HINT = 'Drop them, convert, and create them again, all in one transaction.';
	END IF;

	-- One statement, and so one rewrite, for each table.
	RETURN QUERY
	SELECT format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE bigint', column_name), ', ' ORDER BY attnum)),
		format('ALTER TABLE %s %s;', relation,
			string_agg(format('ALTER COLUMN %I TYPE %s', column_name, type), ', ' ORDER BY attnum))
	FROM @extschema@.idgen_convert_columns(key_table, key_column)
	WHERE NOT is_inherited
	GROUP BY relation
	ORDER BY relation = key_table, relation::text;
END
$$;
COMMENT ON FUNCTION idgen_convert_widen(pg_catalog.regclass, pg_catalog.name) IS
	'internal: the steps of snowflake_convert that widen columns, or an error if something blocks them';

-- DROP IDENTITY takes its sequence along, so a copy takes over the name first.
-- The position is copied when the steps run, so they may be saved for later.
CREATE FUNCTION idgen_convert_identity(key pg_catalog.pg_attribute, sequence pg_catalog.regclass)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	alter_key CONSTANT text := format('ALTER TABLE %s ALTER COLUMN %I', key.attrelid::regclass, key.attname);
	spare_name CONSTANT name := @extschema@.idgen_free_name(sequence, '_identity');
	copy_position CONSTANT text := 'SELECT pg_catalog.setval(%L, last_value, is_called) FROM %s;';
	old record;
	spare text;
	options text;
	users text;
BEGIN
	SELECT string_agg(pg_describe_object(classid, objid, objsubid), ', ' ORDER BY objid) INTO users
	FROM pg_depend WHERE (refclassid, refobjid, deptype) = ('pg_class'::regclass, sequence, 'n');
	IF users IS NOT NULL THEN
		RAISE dependent_objects_still_exist USING
			MESSAGE = format('cannot convert column %I of %s because other objects depend on its identity',
				key.attname, key.attrelid::regclass),
			DETAIL = format('These use sequence %s: %s.', sequence, users),
			HINT = 'Convert or drop those first.';
	END IF;

	SELECT * INTO STRICT old FROM pg_class JOIN pg_sequence ON seqrelid = oid WHERE oid = sequence;
	spare := format('%s.%I', old.relnamespace::regnamespace, spare_name);
	-- A maximum that only comes from the type is left to the type.
	options := concat_ws(' ', 'START', old.seqstart, 'INCREMENT', old.seqincrement, 'MINVALUE', old.seqmin,
		'MAXVALUE ' || nullif(old.seqmax, 2::numeric ^ (8 * key.attlen - 1) - 1)::bigint,
		'CACHE', old.seqcache, CASE WHEN old.seqcycle THEN 'CYCLE' END);

	RETURN QUERY VALUES
		(format('ALTER SEQUENCE %s RENAME TO %I;', sequence, spare_name),
			format('ALTER SEQUENCE %s RENAME TO %I;', spare, old.relname)),
		(format('CREATE SEQUENCE %s AS %s %s;', sequence, old.seqtypid::regtype, options)
				|| CASE WHEN pg_get_userbyid(old.relowner) = current_user THEN ''
					ELSE format(' ALTER SEQUENCE %s OWNER TO %s;', sequence, old.relowner::regrole) END,
			format('DROP SEQUENCE %s;', sequence)),
		(format(copy_position, sequence, spare), format(copy_position, spare, sequence));

	RETURN QUERY
	SELECT format(granting, privileges, sequence, role), format(granting, privileges, spare, role)
	FROM (
		SELECT string_agg(privilege_type, ', ' ORDER BY privilege_type) AS privileges,
			CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role,
			'GRANT %s ON SEQUENCE %s TO %s' || CASE WHEN is_grantable THEN ' WITH GRANT OPTION;' ELSE ';' END AS granting
		FROM aclexplode(old.relacl)
		WHERE grantee <> old.relowner
		GROUP BY grantee, is_grantable) AS grants
	ORDER BY 1;

	RETURN QUERY VALUES (alter_key || ' DROP IDENTITY;',
		format('%s ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s);',
			alter_key, CASE key.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, spare, options));
END
$$;
COMMENT ON FUNCTION idgen_convert_identity(pg_catalog.pg_attribute, pg_catalog.regclass) IS
	'internal: the steps of snowflake_convert that drop an identity and keep its sequence';

CREATE FUNCTION idgen_convert_default(key pg_catalog.pg_attribute, layout snowflake_layout)
	RETURNS TABLE (statement pg_catalog.text, undo pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (member, depth) AS (
		VALUES (key.attrelid, 0)
		UNION
		SELECT inhrelid, depth + 1 FROM family JOIN pg_inherits ON inhparent = member
	), defaults AS (
		SELECT member::regclass, depth, coalesce('SET DEFAULT ' || pg_get_expr(adbin, 0), 'DROP DEFAULT') AS restore
		FROM family JOIN pg_attribute ON (attrelid, attname) = (member, key.attname)
			LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
	)
	-- SET DEFAULT reaches every child, so one that had another default gets it back by itself.
	SELECT format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.snowflake_generate(%L::%3$s.snowflake_layout);',
			key.attrelid::regclass, key.attname, '@extschema@', layout),
		string_agg(
			format('ALTER TABLE %s%s ALTER COLUMN %I %s;', CASE WHEN depth > 0 THEN 'ONLY ' END, member, key.attname, restore),
			' ' ORDER BY depth, member::text)
	FROM defaults
	WHERE depth = 0 OR restore <> (SELECT restore FROM defaults WHERE depth = 0)
$$;
COMMENT ON FUNCTION idgen_convert_default(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: the step of snowflake_convert that sets the default';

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

CREATE FUNCTION idgen_convert_check_ids(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET row_security = off
AS $$
DECLARE
	relation CONSTANT regclass := key.attrelid;
	first_id CONSTANT bigint := @extschema@.snowflake_min(clock_timestamp(), layout);
	largest bigint;
	message text;
	detail text;
BEGIN
	-- Better to fail now than at the first INSERT.
	BEGIN
		PERFORM @extschema@.snowflake_make(clock_timestamp(), greatest(current_setting('idgen.worker_id')::integer, 0),
			0, current_setting('idgen.datacenter_id')::integer, layout);
	EXCEPTION WHEN numeric_value_out_of_range THEN
		GET STACKED DIAGNOSTICS message = MESSAGE_TEXT, detail = PG_EXCEPTION_DETAIL;
		RAISE numeric_value_out_of_range USING MESSAGE = message, DETAIL = detail,
			HINT = 'Use another layout, or change idgen.worker_id or idgen.datacenter_id.';
	END;

	EXECUTE format('SELECT max(%I) FROM %s WHERE %1$I BETWEEN $1 AND $2', key.attname, relation) INTO largest
		USING first_id, @extschema@.snowflake_max('infinity'::timestamptz, layout);
	IF largest IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('existing keys of %s could collide with new IDs', relation),
			DETAIL = format('Column %I holds %s, which layout "%s" has yet to reach.', key.attname, largest, layout),
			HINT = 'Use a layout with an earlier epoch, or the one that made these keys; idgen_inspect() may tell which.';
	END IF;

	-- Not an error: snowflake_create_partitions() needs the new default.
	IF EXISTS (
			SELECT FROM pg_partitioned_table
			WHERE partrelid = relation AND partstrat = 'r' AND partnatts = 1 AND partattrs[0] = key.attnum)
		AND NOT EXISTS (SELECT FROM @extschema@.idgen_partition_ids(relation) WHERE ids IS NULL OR ids @> first_id)
	THEN
		RAISE WARNING USING
			MESSAGE = format('%s has no partition for the new IDs', relation),
			HINT = 'Call snowflake_create_partitions() in the transaction that converts it.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_check_ids(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: an error unless new IDs of that layout can be made, and differ from all keys in the column';

CREATE FUNCTION snowflake_convert(
	relation pg_catalog.regclass, column_name pg_catalog.name,
	layout snowflake_layout DEFAULT 'default', dry_run boolean DEFAULT true)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET jit = off
AS $$
DECLARE
	target pg_class;
	key pg_attribute;
	old record;
	sequence regclass;
	statements text[];
	undos text[];
	rewriting integer;
BEGIN
	IF num_nulls(relation, column_name, layout, dry_run) > 0 THEN
		RAISE null_value_not_allowed USING
			MESSAGE = 'arguments of snowflake_convert() must not be null',
			HINT = 'Leave out "layout" or "dry_run" to get its default.';
	END IF;
	SELECT * INTO target FROM pg_class WHERE oid = relation AND relkind IN ('r', 'p');
	IF NOT FOUND THEN
		RAISE wrong_object_type USING
			MESSAGE = format('%s is not a table', relation),
			HINT = 'Pass the table that has the serial or identity column.';
	ELSIF NOT pg_has_role(target.relowner, 'USAGE') THEN
		RAISE insufficient_privilege USING
			MESSAGE = format('must be owner of table %s', relation),
			HINT = format('Convert as a member of %s.', target.relowner::regrole);
	END IF;

	-- No key may arrive between the check and the new default.
	EXECUTE format('LOCK TABLE %s IN ACCESS %s MODE', relation, CASE WHEN dry_run THEN 'SHARE' ELSE 'EXCLUSIVE' END);
	key := @extschema@.idgen_convert_key(relation, column_name);

	SELECT pg_get_expr(adbin, adrelid) AS expression, call.layout INTO old
	FROM pg_attrdef, @extschema@.idgen_read_default(adbin) AS call
	WHERE (adrelid, adnum) = (key.attrelid, key.attnum);
	IF old.layout OPERATOR(@extschema@.=) layout THEN
		RAISE NOTICE 'column % of % already has Snowflake IDs of that layout, skipping', quote_ident(key.attname), relation;
		RETURN;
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

	-- Columns widen first, so that the steps are also safe to run one by one.
	sequence := pg_get_serial_sequence(relation::text, key.attname);
	SELECT array_agg(plan.statement ORDER BY phase, n), array_agg(plan.undo ORDER BY phase, n), count(*) FILTER (WHERE phase = 1)
	INTO statements, undos, rewriting
	FROM (
		SELECT 1, * FROM @extschema@.idgen_convert_widen(relation, key.attname) WITH ORDINALITY
		UNION ALL
		SELECT 2, * FROM @extschema@.idgen_convert_identity(key, sequence) WITH ORDINALITY WHERE key.attidentity <> ''
		UNION ALL
		SELECT 3, * FROM @extschema@.idgen_convert_default(key, layout) WITH ORDINALITY
		UNION ALL
		-- Tools that find an owned sequence reset it to the largest key.
		SELECT 4, format('ALTER SEQUENCE %s OWNED BY NONE;', sequence),
			format('ALTER SEQUENCE %s OWNED BY %s.%I;', sequence, relation, key.attname), 1
		WHERE key.attidentity = '' AND sequence IS NOT NULL
	) AS plan (phase, statement, undo, n);
	PERFORM @extschema@.idgen_convert_check_ids(key, layout);

	FOR n IN 1..cardinality(statements) LOOP
		step := n;
		statement := statements[n];
		rewrites := n <= rewriting;
		undo := undos[n];
		IF NOT dry_run THEN
			EXECUTE statement;
		END IF;
		RETURN NEXT;
	END LOOP;
	IF dry_run THEN
		RAISE NOTICE 'this was a dry run, and nothing has changed' USING HINT = 'Pass dry_run => false to run these steps.';
	END IF;
END
$$;
COMMENT ON FUNCTION snowflake_convert(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean) IS
	'moves a serial or identity key to Snowflake IDs, widening it and its foreign keys; only shows the steps unless dry_run is false';
