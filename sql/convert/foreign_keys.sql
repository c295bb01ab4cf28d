-- The foreign keys on the columns to widen. ALTER COLUMN TYPE rebuilds most of them by itself.

CREATE FUNCTION idgen_convert_foreign_keys(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_constraint
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT foreign_key.*
	FROM (
		SELECT DISTINCT objid
		FROM (
			SELECT relation::oid, attnum FROM unnest(columns) WHERE is_narrow
			UNION ALL
			SELECT indexrelid, 0 FROM @extschema@.idgen_convert_narrow_indexes(columns)) AS replaced (object, part),
			LATERAL (
				SELECT objid FROM pg_depend
				WHERE (refclassid, refobjid, refobjsubid, classid) = ('pg_class'::regclass, object, part, 'pg_constraint'::regclass)
				OFFSET 0) AS dependency) AS constraints,
		LATERAL (SELECT * FROM pg_constraint WHERE oid = objid AND contype = 'f' AND conparentid = 0 OFFSET 0) AS foreign_key
$$;
COMMENT ON FUNCTION idgen_convert_foreign_keys(idgen_convert_column[]) IS
	'internal: the foreign keys that use a column to widen or one of its indexes, apart from inherited ones';

-- PostgreSQL validates a foreign key with a plain query if the caller owns the referenced
-- table, so a policy that is forced on the owner makes keys seem to be missing.
CREATE FUNCTION idgen_convert_hides_keys(referenced pg_catalog.oid) RETURNS boolean
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_has_role(relowner, 'USAGE') AND row_security_active(oid) FROM pg_class WHERE oid = referenced
$$;
COMMENT ON FUNCTION idgen_convert_hides_keys(pg_catalog.oid) IS
	'internal: whether row-level security could fail the caller''s validation of a foreign key to that table';

-- ALTER COLUMN TYPE would validate a foreign key between two owners with the rights of either. And it
-- cannot rebuild one straight to a partition, or one whose index merely includes the column.
CREATE FUNCTION idgen_convert_odd_foreign_keys(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_constraint
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT *
	FROM @extschema@.idgen_convert_foreign_keys(columns)
	WHERE (SELECT relowner FROM pg_class WHERE oid = conrelid) <> (SELECT relowner FROM pg_class WHERE oid = confrelid)
		OR conindid IN (SELECT indexrelid FROM @extschema@.idgen_convert_narrow_indexes(columns)) AND (
			pg_partition_root(confrelid) <> confrelid OR NOT EXISTS (
				SELECT FROM unnest(confkey) AS referenced
				WHERE (confrelid, referenced) IN (SELECT relation::oid, attnum FROM unnest(columns) WHERE is_narrow)))
$$;
COMMENT ON FUNCTION idgen_convert_odd_foreign_keys(idgen_convert_column[]) IS
	'internal: the foreign keys that a conversion drops and adds again';

CREATE FUNCTION idgen_convert_may_refer(role pg_catalog.oid, foreign_key pg_catalog.pg_constraint) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT bool_and(has_schema_privilege(role, relnamespace, 'USAGE') AND has_column_privilege(role, oid, referenced, 'REFERENCES'))
	FROM pg_class, unnest(foreign_key.confkey) AS referenced
	WHERE oid = foreign_key.confrelid
$$;
COMMENT ON FUNCTION idgen_convert_may_refer(pg_catalog.oid, pg_catalog.pg_constraint) IS
	'internal: whether a role may refer to the columns that a foreign key refers to';

-- Validating reads the table, so its owner does that, even if only the caller may add the key.
CREATE FUNCTION idgen_convert_carry_foreign_key(foreign_key pg_catalog.pg_constraint,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT oid::regclass, format('ALTER TABLE %s DROP %s;', oid::regclass, name),
		CASE WHEN NOT foreign_key.convalidated THEN addition || ';'
			WHEN @extschema@.idgen_convert_may_refer(relowner, foreign_key) THEN @extschema@.idgen_convert_as(relowner, addition || ';')
			ELSE addition || ' NOT VALID; ' || @extschema@.idgen_convert_as(relowner, format('ALTER TABLE %s VALIDATE %s;', oid::regclass, name)) END,
		@extschema@.idgen_convert_comment(format('%s ON %s', name, oid::regclass), obj_description(foreign_key.oid, 'pg_constraint'))
	FROM pg_class, format('CONSTRAINT %I', foreign_key.conname) AS name,
		format('ALTER TABLE %s ADD %s %s', oid::regclass, name, pg_get_constraintdef(foreign_key.oid)) AS addition
	WHERE oid = foreign_key.conrelid
$$;
COMMENT ON FUNCTION idgen_convert_carry_foreign_key(pg_catalog.pg_constraint) IS
	'internal: the statements that carry a foreign key across';

-- PostgreSQL 18 has these, and only between columns of one type.
CREATE FUNCTION idgen_convert_temporal_foreign_keys(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT '0A000', NULL, format('Foreign key %I of %s has a PERIOD, and so cannot join an integer to a bigint.', conname, conrelid::regclass),
		'Drop it, convert, widen its columns, and add it again.'
	FROM @extschema@.idgen_convert_foreign_keys(columns) AS foreign_key
	WHERE to_jsonb(foreign_key) @> '{"conperiod": true}'
$$;
COMMENT ON FUNCTION idgen_convert_temporal_foreign_keys(idgen_convert_column[]) IS
	'internal: blocker: the two sides of a foreign key cannot be widened one after the other';

-- Validating also plans a query on the referenced table, which evaluates parts of its expressions.
CREATE FUNCTION idgen_convert_unsafe_foreign_keys(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_check_children(validated)
	FROM (SELECT DISTINCT unnest(ARRAY[conrelid, confrelid])::regclass FROM @extschema@.idgen_convert_foreign_keys(columns)) AS tables (validated);

	WITH foreign_keys AS MATERIALIZED (
		SELECT foreign_key.*, relowner, relkind, @extschema@.idgen_convert_may_refer(relowner, foreign_key) AS owner_may,
			@extschema@.idgen_convert_may_refer(quote_ident(current_user)::regrole::oid, foreign_key) AS caller_may
		FROM @extschema@.idgen_convert_odd_foreign_keys(columns) AS foreign_key JOIN pg_class ON pg_class.oid = conrelid
	)
	SELECT '42501', NULL, format('Foreign key %I of %s cannot be added again by the table''s owner.', conname, conrelid::regclass),
		format('Grant %s REFERENCES on %s, and USAGE on its schema.', relowner::regrole, confrelid::regclass)
	FROM foreign_keys WHERE NOT owner_may AND (relkind = 'p' OR NOT caller_may)
	UNION ALL
	SELECT '42501', NULL,
		format('Validating foreign key %I of %s could run functions of %s with the rights of %s.', conname, conrelid::regclass,
			confrelid::regclass, relowner::regrole),
		'Give both tables one owner, or drop the foreign key for the time of the conversion.'
	FROM foreign_keys
	WHERE convalidated AND EXISTS (
		SELECT
		FROM unnest(@extschema@.idgen_family(confrelid::regclass)) AS referenced,
			LATERAL (
				SELECT 'pg_class'::regclass, referenced::oid
				UNION
				SELECT classid, objid FROM pg_depend
				WHERE (refclassid, refobjid) = ('pg_class'::regclass, referenced) AND deptype IN ('a', 'i')
					AND classid = ANY ('{pg_class, pg_constraint, pg_statistic_ext}'::regclass[])) AS parts (catalog, part)
		WHERE @extschema@.idgen_convert_endangers(catalog, part, pg_get_userbyid(relowner))
			AND (SELECT owner.relowner FROM pg_class AS owner WHERE owner.oid = referenced) <> relowner)
$$;
COMMENT ON FUNCTION idgen_convert_unsafe_foreign_keys(idgen_convert_column[]) IS
	'internal: blocker: a foreign key between two owners cannot be added again, or not safely';
