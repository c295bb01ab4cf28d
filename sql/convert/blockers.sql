-- What the catalogs show to be in the way of widening columns. Each function returns
-- a row for each cause, so that one error can name them all.

-- ALTER TABLE runs as the table's owner, and takes the children along.
CREATE FUNCTION idgen_convert_not_owned(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH tables AS MATERIALIZED (
		SELECT relation, column_name, relowner, relnamespace
		FROM unnest(columns), LATERAL (SELECT relowner, relnamespace FROM pg_class WHERE oid = relation OFFSET 0) AS found
		WHERE is_narrow
	)
	SELECT '42501', format('must be owner of table %s', relation),
		format('Column %I of %s has to become a bigint.', column_name, relation),
		format('Convert as a role that is also a member of %s.', relowner::regrole)
	FROM tables WHERE NOT @extschema@.idgen_may_act_as(relowner)
	UNION ALL
	SELECT DISTINCT '42501', NULL, format('Table %s is widened with the rights of its owner, who cannot reach it.', relation),
		format('Run: GRANT USAGE ON SCHEMA %s TO %s;', relnamespace::regnamespace, relowner::regrole)
	FROM tables WHERE NOT has_schema_privilege(relowner, relnamespace, 'USAGE')
	UNION ALL
	SELECT DISTINCT '42501', NULL, format('Table %s has another owner than its parent.', relation),
		format('Run: ALTER TABLE %s OWNER TO %s;', relation, parent_owner::regrole)
	FROM tables, LATERAL (
		SELECT (SELECT relowner FROM pg_class WHERE oid = inhparent) FROM pg_inherits WHERE inhrelid = relation OFFSET 0) AS parents (parent_owner)
	WHERE parent_owner <> relowner
$$;
COMMENT ON FUNCTION idgen_convert_not_owned(idgen_convert_column[]) IS
	'internal: blocker: a table cannot be widened with the rights of its owner';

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
	SELECT '0A000', NULL, format('Table %s %s.', oid::regclass, cause), format(remedy, oid::regclass)
	FROM pg_class, LATERAL (VALUES
		(reloftype <> 0, format('takes its columns from type %s', reloftype::regtype), 'Run ALTER TABLE %s NOT OF.'),
		(pg_is_other_temp_schema(relnamespace), 'is a temporary table of another connection', 'End that connection.'),
		((SELECT option_value::boolean FROM pg_options_to_table(reloptions) WHERE option_name = 'user_catalog_table'),
			'is a catalog for logical decoding, which PostgreSQL does not rewrite', 'Run ALTER TABLE %s RESET (user_catalog_table).')
	) AS kinds (applies, cause, remedy)
	WHERE oid = ANY (@extschema@.idgen_convert_narrow_tables(columns)) AND applies
$$;
COMMENT ON FUNCTION idgen_convert_odd_tables(idgen_convert_column[]) IS
	'internal: blocker: a table to widen is typed, out of reach, or a catalog';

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

CREATE FUNCTION idgen_convert_not_carried(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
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
	)
	SELECT '2BP01', NULL,
		format('These depend on a column that has to become a bigint, and cannot be carried across: %s.',
			string_agg(DISTINCT description COLLATE "C", ', ' ORDER BY description COLLATE "C")),
		'Save their definitions and grants with pg_dump --schema-only, drop them, convert, and restore them.'
	FROM stuck HAVING count(*) > 0
$$;
COMMENT ON FUNCTION idgen_convert_not_carried(idgen_convert_column[]) IS
	'internal: blocker: objects that depend on a column to widen, and that a conversion cannot create again as they were';

CREATE FUNCTION idgen_convert_no_right_to_carry(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH carried AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_convert_carried(columns),
			LATERAL (SELECT relnamespace, relacl FROM pg_class WHERE oid = relation OFFSET 0) AS found
	)
	SELECT '42501', NULL, format('You lack the right to drop %s and create it again.', description),
		'Convert as a superuser, or as a role that could create it for its owner and repeat its grants.'
	FROM carried
	WHERE NOT (@extschema@.idgen_may_act_as(owner) AND has_schema_privilege(relnamespace, 'USAGE') AND CASE catalog
		WHEN 'pg_class'::regclass THEN @extschema@.idgen_convert_may_create(relnamespace, owner) AND NOT EXISTS (
			SELECT FROM pg_attribute, aclexplode(relacl || attacl)
			WHERE attrelid = relation AND grantor <> owner AND NOT @extschema@.idgen_may_act_as(grantor) OFFSET 0)
		WHEN 'pg_trigger'::regclass THEN (SELECT has_function_privilege(tgfoid, 'EXECUTE') FROM pg_trigger WHERE oid = object)
		WHEN 'pg_publication_rel'::regclass THEN (
			SELECT pg_has_role(pubowner, 'USAGE') FROM pg_publication
			WHERE oid = (SELECT prpubid FROM pg_publication_rel WHERE oid = object))
		ELSE true END)
	UNION ALL
	SELECT DISTINCT '42501', NULL, format('Its constants could run functions, so %s has to be created again by %s.', description, owner::regrole),
		format('Run: GRANT %s ON %s TO %s;', privilege, target, owner::regrole)
	FROM (
		SELECT * FROM carried
		WHERE catalog = ANY ('{pg_class, pg_policy, pg_trigger}'::regclass[]) AND @extschema@.idgen_convert_parse_as(owner, to_create) <> to_create
		OFFSET 0) AS parsed_by_owner,
		LATERAL (
			SELECT 'CREATE', 'SCHEMA ' || relnamespace::regnamespace
			WHERE catalog = 'pg_class'::regclass AND NOT has_schema_privilege(owner, relnamespace, 'CREATE')
			UNION ALL
			SELECT 'EXECUTE', 'FUNCTION ' || tgfoid::regprocedure FROM pg_trigger
			WHERE (tableoid, oid) = (catalog, object) AND NOT has_function_privilege(owner, tgfoid, 'EXECUTE')
			UNION ALL
			SELECT 'USAGE', 'SCHEMA ' || schema
			FROM pg_depend, pg_identify_object(refclassid, refobjid, 0)
			WHERE (classid, objid) = (
					CASE catalog WHEN 'pg_class'::regclass THEN 'pg_rewrite' ELSE catalog END,
					coalesce((SELECT oid FROM pg_rewrite WHERE (ev_class, rulename) = (object, '_RETURN') AND catalog = 'pg_class'::regclass), object))
				AND NOT has_schema_privilege(owner, (SELECT oid FROM pg_namespace WHERE quote_ident(nspname) = schema), 'USAGE')
		) AS missing (privilege, target)
$$;
COMMENT ON FUNCTION idgen_convert_no_right_to_carry(idgen_convert_column[]) IS
	'internal: blocker: the caller, or its owner, may not replace an object that has to be carried across';

CREATE FUNCTION idgen_convert_catalog_blockers(columns idgen_convert_column[]) RETURNS idgen_convert_blocker[]
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT ARRAY(
		SELECT @extschema@.idgen_convert_not_owned(columns)
		UNION ALL SELECT @extschema@.idgen_convert_odd_types(columns)
		UNION ALL SELECT @extschema@.idgen_convert_partition_keys(columns)
		UNION ALL SELECT @extschema@.idgen_convert_not_carried(columns)
		UNION ALL SELECT @extschema@.idgen_convert_odd_tables(columns)
		UNION ALL SELECT @extschema@.idgen_convert_two_parents(columns)
		UNION ALL SELECT @extschema@.idgen_convert_own_not_null(columns)
		UNION ALL SELECT @extschema@.idgen_convert_stored_rows(columns)
		UNION ALL SELECT @extschema@.idgen_convert_no_right_to_carry(columns)
		UNION ALL SELECT @extschema@.idgen_convert_temporal_foreign_keys(columns)
		UNION ALL SELECT @extschema@.idgen_convert_unsafe_foreign_keys(columns)
		UNION ALL SELECT @extschema@.idgen_convert_unsafe_partition_keys(columns)
		UNION ALL SELECT @extschema@.idgen_convert_citus_limits(ARRAY(SELECT c FROM unnest(columns) AS c WHERE is_narrow)))
$$;
COMMENT ON FUNCTION idgen_convert_catalog_blockers(idgen_convert_column[]) IS
	'internal: all blockers that the catalogs show, which are quick enough to look for under a lock';
