-- What depends on the columns to widen, and how it is carried across: dropped
-- before the change of type, and created again after it.

CREATE FUNCTION idgen_convert_views(columns idgen_convert_column[]) RETURNS TABLE (view pg_catalog.regclass, depth integer)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE used (relation, attnum, depth) AS (
		SELECT relation::oid, attnum, 0 FROM unnest(columns) WHERE is_narrow
		UNION
		SELECT ev_class, NULL, depth + 1
		FROM used, LATERAL (
			SELECT (SELECT ev_class FROM pg_rewrite WHERE oid = objid AND rulename = '_RETURN')
			FROM (
				SELECT classid, objid FROM pg_depend
				WHERE (refclassid, refobjid) = ('pg_class'::regclass, relation) AND refobjsubid = coalesce(attnum, refobjsubid)
				UNION ALL
				-- A view may name just the type of the rows, as in jsonb_populate_record(NULL::users, ...).
				SELECT classid, objid FROM pg_depend
				WHERE refclassid = 'pg_type'::regclass AND refobjid = ANY (ARRAY(
					SELECT unnest(ARRAY[oid, typarray]) FROM pg_type WHERE oid = (SELECT reltype FROM pg_class WHERE oid = relation)))) AS users
			WHERE classid = 'pg_rewrite'::regclass OFFSET 0) AS above
		-- CREATE OR REPLACE can make views that use each other in a circle.
		WHERE ev_class <> relation AND depth < 200
	)
	SELECT relation::regclass, max(depth) FROM used WHERE depth > 0 GROUP BY relation
$$;
COMMENT ON FUNCTION idgen_convert_views(idgen_convert_column[]) IS
	'internal: the views that use a column to widen, and the views on those; each is deeper than all it uses';

-- A view is a row of its own. Its columns, defaults and query belong to it, and are left out.
CREATE FUNCTION idgen_convert_dependents(columns idgen_convert_column[])
	RETURNS TABLE (catalog pg_catalog.regclass, object pg_catalog.oid, part integer)
	LANGUAGE sql STABLE ROWS 20 SET search_path = pg_catalog, pg_temp
AS $$
	WITH views AS MATERIALIZED (
		SELECT pg_class.oid, reltype FROM @extschema@.idgen_convert_views(columns) JOIN pg_class ON pg_class.oid = view
	), replaced (catalog, object, part) AS (
		SELECT 'pg_class'::regclass, relation::oid, attnum FROM unnest(columns) WHERE is_narrow
		UNION ALL
		SELECT 'pg_class', oid, NULL FROM views
		UNION ALL
		SELECT 'pg_type', unnest(ARRAY[pg_type.oid, typarray]), NULL FROM views JOIN pg_type ON pg_type.oid = reltype
	)
	SELECT 'pg_class'::regclass, oid, 0 FROM views
	UNION
	SELECT classid, objid, objsubid
	FROM replaced, LATERAL (
		SELECT * FROM pg_depend
		WHERE (refclassid, refobjid) = (catalog, object) AND refobjsubid = coalesce(part, refobjsubid)
			AND deptype IN ('n', 'a') OFFSET 0) AS dependency
	WHERE coalesce(CASE classid
		WHEN 'pg_class'::regclass THEN objid
		WHEN 'pg_attrdef'::regclass THEN (SELECT adrelid FROM pg_attrdef WHERE oid = objid)
		WHEN 'pg_rewrite'::regclass THEN (SELECT ev_class FROM pg_rewrite WHERE oid = objid AND rulename = '_RETURN')
		END, 0) NOT IN (SELECT oid FROM views)
$$;
COMMENT ON FUNCTION idgen_convert_dependents(idgen_convert_column[]) IS
	'internal: all objects that depend on a column to widen, or on a view that does';

-- This runs for each view while writers wait. PL/pgSQL keeps its plan, where obj_description() would plan anew.
CREATE FUNCTION idgen_convert_carry_view(view pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	SELECT format('DROP VIEW %s;', name),
		format('CREATE VIEW %s%s AS%s', name, ' WITH (' || (
			SELECT string_agg(format('%I = %I', option_name, option_value), ', ') FROM pg_options_to_table(reloptions)) || ')',
			pg_get_viewdef(view)),
		concat_ws(' ',
			format('ALTER VIEW %s OWNER TO %s;', name, relowner::regrole),
			CASE WHEN relacl IS NOT NULL OR EXISTS (SELECT FROM pg_default_acl) THEN @extschema@.idgen_convert_privileges(view, 'TABLE ' || name) END,
			(SELECT @extschema@.idgen_convert_comment('VIEW ' || name, description) FROM pg_description
				WHERE (objoid, classoid, objsubid) = (view, 'pg_class'::regclass, 0)),
			(SELECT string_agg(nullif(concat_ws(' ',
					@extschema@.idgen_convert_parse_as(relowner,
						format('ALTER VIEW %s ALTER COLUMN %I SET DEFAULT ', name, attname) || pg_get_expr(adbin, adrelid) || ';'),
					CASE WHEN attacl IS NOT NULL THEN @extschema@.idgen_convert_grants(attacl, relowner, 'TABLE ' || name, attname) END,
					(SELECT @extschema@.idgen_convert_comment(format('COLUMN %s.%I', name, attname), description) FROM pg_description
						WHERE (objoid, classoid, objsubid) = (view, 'pg_class'::regclass, attnum))), ''),
					' ' ORDER BY attnum)
				FROM pg_attribute LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
				WHERE attrelid = view))
	INTO to_drop, to_create, to_restore
	FROM pg_class, @extschema@.idgen_convert_name(view) AS name
	WHERE oid = view AND relkind = 'v';
END
$$;
COMMENT ON FUNCTION idgen_convert_carry_view(pg_catalog.regclass) IS
	'internal: the statements that carry a view across';

CREATE FUNCTION idgen_convert_carry_policy(policy pg_catalog.oid,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT polrelid::regclass, format('DROP %s;', name),
		concat_ws(' ', 'CREATE', name, CASE WHEN NOT polpermissive THEN 'AS RESTRICTIVE' END,
			'FOR', CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
			'TO', (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ') FROM unnest(polroles) AS role),
			'USING (' || pg_get_expr(polqual, polrelid) || ')',
			'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')') || ';',
		@extschema@.idgen_convert_comment(name, obj_description(policy, 'pg_policy'))
	FROM pg_policy, format('POLICY %I ON %s', polname, @extschema@.idgen_convert_name(polrelid::regclass)) AS name
	WHERE oid = policy
$$;
COMMENT ON FUNCTION idgen_convert_carry_policy(pg_catalog.oid) IS
	'internal: the statements that carry a policy across';

-- A partitioned table's trigger has a clone on each partition, which may be enabled differently.
CREATE FUNCTION idgen_convert_carry_trigger(trigger_oid pg_catalog.oid,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family AS (
		SELECT oid, tgrelid, tgname, tgenabled, tgconstraint, 0 AS depth FROM pg_trigger WHERE oid = trigger_oid
		UNION ALL
		SELECT clone.oid, clone.tgrelid, clone.tgname, clone.tgenabled, clone.tgconstraint, depth + 1
		FROM family JOIN pg_inherits ON inhparent = tgrelid
			JOIN pg_trigger AS clone ON (clone.tgrelid, tgparentid) = (inhrelid, family.oid)
	)
	SELECT tgrelid::regclass, format('DROP TRIGGER %I ON %s;', tgname, tgrelid::regclass), pg_get_triggerdef(oid) || ';',
		(SELECT string_agg(nullif(concat_ws(' ',
				format('ALTER TABLE ONLY %s ', tgrelid::regclass)
					|| CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' END
					|| format(' TRIGGER %I;', tgname),
				@extschema@.idgen_convert_comment('TRIGGER ' || name, obj_description(oid, 'pg_trigger')),
				@extschema@.idgen_convert_comment('CONSTRAINT ' || name, obj_description(tgconstraint, 'pg_constraint'))), ''),
				' ' ORDER BY depth, oid)
			FROM family, format('%I ON %s', tgname, tgrelid::regclass) AS name)
	FROM pg_trigger
	WHERE oid = trigger_oid AND tgparentid = 0
$$;
COMMENT ON FUNCTION idgen_convert_carry_trigger(pg_catalog.oid) IS
	'internal: the statements that carry a user''s trigger across';

-- PostgreSQL 14 has neither column lists nor row filters, so it never gets here. In
-- PL/pgSQL, it does not mind the catalog columns that it lacks.
CREATE FUNCTION idgen_convert_carry_publication(membership pg_catalog.oid,
	OUT relation pg_catalog.regclass, OUT to_drop pg_catalog.text, OUT to_create pg_catalog.text, OUT to_restore pg_catalog.text)
	LANGUAGE plpgsql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	SELECT prrelid, format('ALTER PUBLICATION %I DROP TABLE ONLY %s;', pubname, prrelid::regclass),
		format('ALTER PUBLICATION %I ADD TABLE ONLY %s%s%s;', pubname, prrelid::regclass,
			' (' || (SELECT string_agg(quote_ident(attname), ', ' ORDER BY attnum) FROM pg_attribute
				WHERE attrelid = prrelid AND attnum = ANY (prattrs)) || ')',
			' WHERE (' || pg_get_expr(prqual, prrelid) || ')')
	INTO relation, to_drop, to_create
	FROM pg_publication_rel JOIN pg_publication ON pg_publication.oid = prpubid
	WHERE pg_publication_rel.oid = membership;
END
$$;
COMMENT ON FUNCTION idgen_convert_carry_publication(pg_catalog.oid) IS
	'internal: the statements that carry a table''s column list and row filter in a publication across';

CREATE FUNCTION idgen_convert_carried(columns idgen_convert_column[])
	RETURNS TABLE (n bigint, catalog pg_catalog.regclass, object pg_catalog.oid, description pg_catalog.text, relation pg_catalog.regclass,
		owner pg_catalog.oid, to_drop pg_catalog.text, to_create pg_catalog.text, to_restore pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
	WITH dependents AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_convert_dependents(columns)
	), carried (depth, catalog, object, relation, to_drop, to_create, to_restore) AS (
		SELECT 0, 'pg_constraint'::regclass, oid, carry.*
		FROM @extschema@.idgen_convert_odd_foreign_keys(columns) AS foreign_key, @extschema@.idgen_convert_carry_foreign_key(foreign_key) AS carry
		UNION ALL
		SELECT depth, 'pg_class', view::oid, view, carry.*
		FROM @extschema@.idgen_convert_views(columns), @extschema@.idgen_convert_carry_view(view) AS carry
		UNION ALL
		SELECT NULL, catalog, object, carry.* FROM dependents, @extschema@.idgen_convert_carry_policy(object) AS carry
		WHERE catalog = 'pg_policy'::regclass
		UNION ALL
		SELECT NULL, catalog, object, carry.* FROM dependents, @extschema@.idgen_convert_carry_trigger(object) AS carry
		WHERE catalog = 'pg_trigger'::regclass
		UNION ALL
		SELECT NULL, catalog, object, carry.* FROM dependents, @extschema@.idgen_convert_carry_publication(object) AS carry
		WHERE catalog = 'pg_publication_rel'::regclass
	)
	SELECT row_number() OVER (ORDER BY depth, description COLLATE "C"), catalog, object, description,
		relation, (SELECT relowner FROM pg_class WHERE oid = relation), to_drop, to_create, to_restore
	FROM carried, pg_describe_object(catalog, object, 0) AS description
	WHERE to_drop IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_convert_carried(idgen_convert_column[]) IS
	'internal: the objects that a conversion drops and creates again, numbered in the order of creation';
