-- What stands in the way of a conversion.

CREATE FUNCTION idgen_convert_check_table(relation pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	target pg_class;
BEGIN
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
END
$$;
COMMENT ON FUNCTION idgen_convert_check_table(pg_catalog.regclass) IS
	'internal: an error unless the relation is a table that the caller owns';

CREATE FUNCTION idgen_convert_check_columns(key_table pg_catalog.regclass, key_column pg_catalog.name) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	narrow record;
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
END
$$;
COMMENT ON FUNCTION idgen_convert_check_columns(pg_catalog.regclass, pg_catalog.name) IS
	'internal: an error if a column cannot be widened';

CREATE FUNCTION idgen_convert_check_dependents(key_table pg_catalog.regclass, key_column pg_catalog.name) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	blockers text;
BEGIN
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
END
$$;
COMMENT ON FUNCTION idgen_convert_check_dependents(pg_catalog.regclass, pg_catalog.name) IS
	'internal: an error if other objects depend on the type of a column to widen';

CREATE FUNCTION idgen_convert_check_sequence(key pg_catalog.pg_attribute, sequence pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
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
END
$$;
COMMENT ON FUNCTION idgen_convert_check_sequence(pg_catalog.pg_attribute, pg_catalog.regclass) IS
	'internal: an error if something else uses the sequence of an identity';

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
	IF EXISTS (SELECT FROM @extschema@.idgen_range_key(relation) WHERE attnum = key.attnum)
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
