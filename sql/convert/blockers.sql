-- What stands in the way of both kinds of conversion. Each function returns a row
-- for each cause, so that one error can name them all.

CREATE FUNCTION idgen_convert_not_owned(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '42501', format('must be owner of table %s', relation),
		format('Column %I of %s has to become a bigint.', column_name, relation),
		format('Convert as a role that is also a member of %s.', relowner::regrole)
	FROM unnest(columns) JOIN pg_class ON oid = relation
	WHERE is_narrow AND NOT (pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'USAGE'))
$$;
COMMENT ON FUNCTION idgen_convert_not_owned(idgen_convert_column[]) IS
	'internal: blocker: a table to widen has another owner';

CREATE FUNCTION idgen_convert_odd_types(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL,
		format('Column %I of %s is of type %s, whose rules a plain bigint would lose.', column_name, relation, type),
		'Change it to bigint, or to a domain over bigint.'
	FROM unnest(columns)
	WHERE is_narrow AND NOT is_inherited AND type NOT IN ('smallint'::regtype, 'integer'::regtype)
$$;
COMMENT ON FUNCTION idgen_convert_odd_types(idgen_convert_column[]) IS
	'internal: blocker: a column to widen is not a plain integer';

-- A column of a partition key, or of an expression in it, is recorded as internal to its table.
CREATE FUNCTION idgen_convert_partition_keys(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL,
		format('Column %I of %s is part of the partition key, whose type PostgreSQL cannot change.', column_name, relation),
		'Copy the rows to a table in which that column is a bigint.'
	FROM unnest(columns)
	WHERE is_narrow AND EXISTS (
		SELECT FROM pg_depend
		WHERE (classid, objid, objsubid) = ('pg_class'::regclass, relation, attnum)
			AND (refclassid, refobjid, deptype) = (classid, objid, 'i'))
$$;
COMMENT ON FUNCTION idgen_convert_partition_keys(idgen_convert_column[]) IS
	'internal: blocker: a column to widen is part of a partition key';

CREATE FUNCTION idgen_convert_odd_tables(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Table %s takes its columns from type %s.', oid::regclass, reloftype::regtype),
		format('Run ALTER TABLE %s NOT OF.', oid::regclass)
	FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND reloftype <> 0
	UNION ALL
	SELECT '0A000', NULL, format('Table %s is a temporary table of another connection.', oid::regclass), 'End that connection.'
	FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND pg_is_other_temp_schema(relnamespace)
$$;
COMMENT ON FUNCTION idgen_convert_odd_tables(idgen_convert_column[]) IS
	'internal: blocker: a table to widen is typed, or out of reach';

CREATE FUNCTION idgen_convert_two_parents(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (root, member, column_name) AS (
		SELECT relation, relation, column_name FROM unnest(columns) WHERE is_narrow AND NOT is_inherited
		UNION
		SELECT root, inhrelid::regclass, column_name FROM family JOIN pg_inherits ON inhparent = member
	)
	SELECT '0A000', NULL,
		format('Table %s inherits column %I from both %s.', member, column_name, string_agg(root::text, ' and ' ORDER BY root::text)),
		'Remove one parent with ALTER TABLE ... NO INHERIT, and add it again once its column is a bigint too.'
	FROM family GROUP BY member, column_name HAVING count(*) > 1
$$;
COMMENT ON FUNCTION idgen_convert_two_parents(idgen_convert_column[]) IS
	'internal: blocker: a column to widen is inherited from unrelated tables';

-- From PostgreSQL 18, a NOT NULL constraint has a name, and ALTER COLUMN TYPE gives the parent's to its children.
CREATE FUNCTION idgen_convert_own_not_null(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL,
		format('The NOT NULL constraint on column %I has one name in %s and another in its parent.', column_name, relation),
		format('Run: ALTER TABLE %s NO INHERIT %s; ALTER TABLE %1$s RENAME CONSTRAINT %3$I TO %4$I; ALTER TABLE %1$s INHERIT %2$s;',
			relation, inhparent::regclass, own.conname, inherited.conname)
	FROM unnest(columns) AS child JOIN pg_inherits ON inhrelid = relation
		JOIN pg_attribute AS parent ON (attrelid, attname) = (inhparent, column_name)
		JOIN pg_constraint AS own ON (own.conrelid, own.contype, own.conkey) = (relation, 'n', ARRAY[child.attnum])
		JOIN pg_constraint AS inherited ON (inherited.conrelid, inherited.contype, inherited.conkey) = (inhparent, 'n', ARRAY[parent.attnum])
	WHERE is_narrow AND own.conislocal AND own.coninhcount > 0 AND own.conname <> inherited.conname
$$;
COMMENT ON FUNCTION idgen_convert_own_not_null(idgen_convert_column[]) IS
	'internal: blocker: a child has a NOT NULL constraint of its own, which ALTER COLUMN TYPE cannot rebuild';

CREATE FUNCTION idgen_convert_stored_rows(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE holders (source, type, relation, attnum) AS (
		SELECT oid::regclass, reltype, 0::oid, 0 FROM pg_class WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns))
		UNION
		-- An array, domain or range over the type, or a relation with a column of it.
		SELECT source, coalesce(reltype, objid), CASE WHEN relkind IN ('r', 'p', 'm', 'i', 'I') THEN objid ELSE 0 END, objsubid
		FROM holders JOIN pg_depend ON (refclassid, refobjid) = ('pg_type'::regclass, type)
			LEFT JOIN pg_class ON (classid, objid) = ('pg_class'::regclass, pg_class.oid)
		WHERE classid = 'pg_type'::regclass OR objsubid > 0
	)
	SELECT DISTINCT '0A000', NULL,
		format('Whole rows of %s are stored in %s.', source, pg_describe_object('pg_class'::regclass, relation, attnum)),
		'Change that column to another type, such as jsonb.'
	FROM holders WHERE relation <> 0
$$;
COMMENT ON FUNCTION idgen_convert_stored_rows(idgen_convert_column[]) IS
	'internal: blocker: the row type of a table to widen is the type of a column elsewhere';

CREATE FUNCTION idgen_convert_not_carried(columns idgen_convert_column[], online boolean) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH stuck AS (
		-- A generated column depends through its expression or, on PostgreSQL 14, by itself.
		SELECT coalesce((SELECT pg_describe_object('pg_class'::regclass, adrelid, adnum) FROM pg_attrdef WHERE (tableoid, oid) = (catalog, object)),
			pg_describe_object(catalog, object, part)) AS description
		FROM @extschema@.idgen_convert_dependents(columns)
		WHERE CASE catalog
			WHEN 'pg_class'::regclass THEN (
				SELECT relkind NOT IN ('v', 'i', 'I', 'S') OR pg_is_other_temp_schema(relnamespace) FROM pg_class WHERE oid = object)
			WHEN 'pg_attrdef'::regclass THEN (
				SELECT attgenerated <> '' FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum) WHERE oid = object)
			ELSE catalog <> ALL ('{pg_constraint, pg_trigger, pg_policy, pg_statistic_ext, pg_publication_rel}'::regclass[]) END
		UNION ALL
		SELECT pg_describe_object('pg_class'::regclass, view, 0)
		FROM @extschema@.idgen_convert_views(columns)
		WHERE EXISTS (SELECT FROM pg_depend WHERE (classid, objid, deptype) = ('pg_class'::regclass, view, 'e'))
			OR EXISTS (SELECT FROM pg_seclabel WHERE (classoid, objoid) = ('pg_class'::regclass, view))
		UNION ALL
		-- ALTER COLUMN TYPE cannot rebuild a foreign key straight to a partition, or one whose index merely includes the column.
		SELECT pg_describe_object('pg_constraint'::regclass, oid, 0)
		FROM @extschema@.idgen_convert_foreign_keys(columns)
		WHERE NOT online AND conindid IN (SELECT indexrelid FROM @extschema@.idgen_convert_indexes(columns))
			AND (pg_partition_root(confrelid) <> confrelid
				OR NOT confkey && ARRAY(SELECT attnum FROM unnest(columns) WHERE relation = confrelid AND is_narrow))
	)
	SELECT '2BP01', NULL,
		format('These depend on a column that has to become a bigint, and cannot be carried across: %s.',
			string_agg(DISTINCT description COLLATE "C", ', ' ORDER BY description COLLATE "C")),
		'Save their definitions and grants with pg_dump --schema-only, drop them, convert, and restore them.'
	FROM stuck HAVING count(*) > 0
$$;
COMMENT ON FUNCTION idgen_convert_not_carried(idgen_convert_column[], boolean) IS
	'internal: blocker: objects that depend on a column to widen, and that a conversion cannot create again as they were';

CREATE FUNCTION idgen_convert_no_right_to_carry(columns idgen_convert_column[], online boolean)
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '42501', NULL, format('You lack the right to drop %s and create it again.', description),
		'Convert as a superuser, or as a role that could create it for its owner and repeat its grants.'
	FROM @extschema@.idgen_convert_carried(columns, online) JOIN pg_class ON oid = relation
	WHERE NOT (pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'USAGE') AND CASE catalog
		WHEN 'pg_class'::regclass THEN @extschema@.idgen_convert_may_create(relnamespace, relowner) AND NOT EXISTS (
			SELECT FROM pg_attribute, aclexplode(relacl || attacl)
			WHERE attrelid = relation AND NOT @extschema@.idgen_convert_may_become(grantor))
		WHEN 'pg_trigger'::regclass THEN (SELECT has_function_privilege(tgfoid, 'EXECUTE') FROM pg_trigger WHERE oid = object)
		WHEN 'pg_statistic_ext'::regclass THEN (
			SELECT @extschema@.idgen_convert_may_create(stxnamespace, stxowner) FROM pg_statistic_ext WHERE oid = object)
		WHEN 'pg_publication_rel'::regclass THEN (
			SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication
			WHERE oid = (SELECT prpubid FROM pg_publication_rel WHERE oid = object))
		ELSE true END)
	ORDER BY n
$$;
COMMENT ON FUNCTION idgen_convert_no_right_to_carry(idgen_convert_column[], boolean) IS
	'internal: blocker: the caller may not replace an object that has to be carried across';

CREATE FUNCTION idgen_convert_identity_in_use(key pg_catalog.pg_attribute) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH sequence AS (
		SELECT * FROM pg_class WHERE oid = @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attname) AND key.attidentity <> ''
	)
	SELECT '2BP01', NULL,
		format('These use sequence %s, which belongs to the identity: %s.', oid::regclass,
			string_agg(pg_describe_object(classid, objid, objsubid), ', ' ORDER BY objid)),
		'Convert or drop those first.'
	FROM sequence JOIN pg_depend ON (refclassid, refobjid, deptype) = ('pg_class'::regclass, oid, 'n')
	GROUP BY oid
	UNION ALL
	SELECT '42501', NULL, format('You lack the right to replace sequence %s.', oid::regclass),
		format('Grant CREATE on schema %s to %s.', relnamespace::regnamespace, relowner::regrole)
	FROM sequence WHERE NOT @extschema@.idgen_convert_may_create(relnamespace, relowner)
$$;
COMMENT ON FUNCTION idgen_convert_identity_in_use(pg_catalog.pg_attribute) IS
	'internal: blocker: the sequence of an identity cannot be replaced';

CREATE FUNCTION idgen_convert_unfit_layout(layout snowflake_layout) RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	detail text;
BEGIN
	PERFORM @extschema@.snowflake_make(clock_timestamp(), coalesce((@extschema@.idgen_worker(layout)).worker, 0),
		0, current_setting('idgen.datacenter_id')::integer, layout);
EXCEPTION WHEN numeric_value_out_of_range THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN NEXT (SQLSTATE, SQLERRM, detail, 'Use another layout, or change idgen.worker_id or idgen.datacenter_id.'::text);
END
$$;
COMMENT ON FUNCTION idgen_convert_unfit_layout(snowflake_layout) IS
	'internal: blocker: this server cannot make IDs of the layout';

CREATE FUNCTION idgen_convert_collisions(key pg_catalog.pg_attribute, layout snowflake_layout) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '55000', format('existing keys of %s could collide with new IDs', key.attrelid::regclass),
		format('Column %I holds %s, which layout "%s" has yet to reach.', key.attname, largest, layout),
		'Use a layout with an earlier epoch, or the one that made these keys; idgen_inspect() may tell which.'
	FROM @extschema@.snowflake_min(clock_timestamp(), layout) AS first_id,
		coalesce(CASE WHEN @extschema@.idgen_type_holds(key.atttypid, key.atttypmod, first_id) THEN @extschema@.idgen_convert_largest_key(
			key.attrelid::regclass, key.attname, first_id, @extschema@.snowflake_max('infinity'::timestamptz, layout)) END) AS largest
	WHERE largest IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_collisions(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: blocker: the column holds a key that the layout could make again';

CREATE FUNCTION idgen_convert_other_conversions(key pg_catalog.pg_attribute, columns idgen_convert_column[], online boolean)
	RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT '55000', NULL, format('Table %s is in an unfinished online conversion of %s.', relation, conversion),
		'Finish it with snowflake_convert_online(), or remove it with snowflake_convert_cancel(), under those names.'
	FROM @extschema@.idgen_convert_twins()
	WHERE CASE WHEN conversion = @extschema@.idgen_convert_label(key) THEN NOT online AND @extschema@.idgen_convert_may_take_part(relation, columns)
		ELSE relation = ANY (@extschema@.idgen_convert_narrow_tables(columns)) END
$$;
COMMENT ON FUNCTION idgen_convert_other_conversions(pg_catalog.pg_attribute, idgen_convert_column[], boolean) IS
	'internal: blocker: another conversion is under way in one of the tables';

CREATE FUNCTION idgen_convert_catalog_blockers(key pg_catalog.pg_attribute, columns idgen_convert_column[], online boolean)
	RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT @extschema@.idgen_convert_not_owned(columns)
		UNION ALL SELECT @extschema@.idgen_convert_odd_types(columns)
		UNION ALL SELECT @extschema@.idgen_convert_partition_keys(columns)
		UNION ALL SELECT @extschema@.idgen_convert_not_carried(columns, online)
		UNION ALL SELECT @extschema@.idgen_convert_identity_in_use(key)
		UNION ALL SELECT @extschema@.idgen_convert_odd_tables(columns)
		UNION ALL SELECT @extschema@.idgen_convert_two_parents(columns)
		UNION ALL SELECT @extschema@.idgen_convert_own_not_null(columns) WHERE NOT online
		UNION ALL SELECT @extschema@.idgen_convert_stored_rows(columns)
		UNION ALL SELECT @extschema@.idgen_convert_no_right_to_carry(columns, online)
		UNION ALL SELECT @extschema@.idgen_convert_other_conversions(key, columns, online)
		UNION ALL SELECT @extschema@.idgen_convert_citus_limits(key, columns, online)
		UNION ALL SELECT unnest(@extschema@.idgen_convert_online_blockers(key, columns)) WHERE online)
$$;
COMMENT ON FUNCTION idgen_convert_catalog_blockers(pg_catalog.pg_attribute, idgen_convert_column[], boolean) IS
	'internal: the blockers that the catalogs show, which are quick enough to look for under a lock';

CREATE FUNCTION idgen_convert_blockers(key pg_catalog.pg_attribute, columns idgen_convert_column[], layout snowflake_layout, online boolean)
	RETURNS idgen_convert_blocker[]
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_catalog_blockers(key, columns, online) || ARRAY(
		SELECT @extschema@.idgen_convert_unfit_layout(layout)
		UNION ALL SELECT @extschema@.idgen_convert_collisions(key, layout)
		UNION ALL SELECT @extschema@.idgen_convert_failing_expressions(columns, layout, online)
		UNION ALL SELECT @extschema@.idgen_convert_failing_definitions(columns))
$$;
COMMENT ON FUNCTION idgen_convert_blockers(pg_catalog.pg_attribute, idgen_convert_column[], snowflake_layout, boolean) IS
	'internal: all that stands in the way of a conversion';

-- Causes with the same remedy stand together, and the first gives the error its code.
CREATE FUNCTION idgen_convert_refuse(key pg_catalog.pg_attribute, blockers idgen_convert_blocker[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	blockers := ARRAY(
		SELECT (code, message, cause, remedy)::@extschema@.idgen_convert_blocker
		FROM unnest(blockers) WITH ORDINALITY
		ORDER BY min(ordinality) OVER (PARTITION BY code, remedy), cause COLLATE "C");
	IF cardinality(blockers) > 0 THEN
		RAISE USING
			ERRCODE = (blockers[1]).code,
			MESSAGE = coalesce((blockers[1]).message, format('cannot convert column %I of %s', key.attname, key.attrelid::regclass)),
			DETAIL = (
				SELECT string_agg(concat(CASE WHEN cardinality(blockers) > 1 THEN ordinality || '. ' END,
					CASE WHEN ordinality > 1 THEN upper(left(message, 1)) || substr(message, 2) || '. ' END, cause), E'\n' ORDER BY ordinality)
				FROM unnest(blockers) WITH ORDINALITY),
			HINT = (
				SELECT string_agg(concat(CASE WHEN cardinality(blockers) > 1 THEN numbers || '. ' END, remedy), E'\n' ORDER BY first)
				FROM (
					SELECT remedy, min(ordinality) AS first, string_agg(ordinality::text, ', ' ORDER BY ordinality) AS numbers
					FROM unnest(blockers) WITH ORDINALITY GROUP BY remedy) AS remedies);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_refuse(pg_catalog.pg_attribute, idgen_convert_blocker[]) IS
	'internal: one error that names every blocker and its remedy, if there are any';
