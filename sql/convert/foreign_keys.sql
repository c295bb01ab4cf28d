-- The foreign keys of an online conversion.
--
-- The swap adds each one again as NOT VALID, so that it holds for every change from
-- that moment on, and a later step validates it without holding up writers. Until
-- then its comment marks it, which tells it from one that the user left NOT VALID.
--
-- Before PostgreSQL 18, a partitioned table cannot have a foreign key that is NOT VALID.
-- So each partition gets its own, and the parent's adopts them once they are validated.

CREATE FUNCTION idgen_convert_foreign_keys(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_constraint
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT *
	FROM pg_constraint
	WHERE contype = 'f' AND conparentid = 0 AND oid = ANY (ARRAY(
		SELECT objid
		FROM (
			SELECT relation::oid, attnum FROM unnest(columns) WHERE is_narrow
			UNION ALL
			SELECT indexrelid, 0 FROM @extschema@.idgen_convert_indexes(columns)) AS replaced (object, part),
			LATERAL (
				SELECT objid FROM pg_depend
				WHERE (refclassid, refobjid, refobjsubid, classid) = ('pg_class'::regclass, object, part, 'pg_constraint'::regclass)
				OFFSET 0) AS dependency))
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

CREATE FUNCTION idgen_convert_add_foreign_key(foreign_key pg_catalog.oid) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE top AS (
		SELECT *, pg_get_constraintdef(oid) AS definition, obj_description(oid, 'pg_constraint') AS comment
		FROM pg_constraint WHERE oid = foreign_key
	), family AS (
		SELECT oid, conrelid, conname, 0 AS depth FROM top
		UNION ALL
		SELECT child.oid, child.conrelid, child.conname, depth + 1
		FROM family JOIN pg_inherits ON inhparent = conrelid
			JOIN pg_constraint AS child ON (child.conrelid, conparentid) = (inhrelid, family.oid)
	)
	SELECT coalesce(
		(SELECT string_agg(
				format('ALTER TABLE %s ADD CONSTRAINT %I %s NOT VALID; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L;',
					family.conrelid::regclass, family.conname, definition,
					'idgen has yet to finish this: ' || jsonb_strip_nulls(jsonb_build_object(
						'comment', obj_description(family.oid, 'pg_constraint'), 'levels_up', depth,
						'name', top.conname, 'parent_comment', CASE WHEN depth > 0 THEN comment END))::text),
				' ' ORDER BY family.oid)
			FROM family WHERE top.convalidated AND (SELECT relkind = 'r' FROM pg_class WHERE oid = family.conrelid)),
		concat_ws(' ', format('ALTER TABLE %s ADD CONSTRAINT %I %s;', conrelid::regclass, conname, definition),
			@extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, conrelid::regclass), comment)))
	FROM top
$$;
COMMENT ON FUNCTION idgen_convert_add_foreign_key(pg_catalog.oid) IS
	'internal: the statements that add a foreign key again without reading a row';

-- "parent" is the partitioned table that the foreign key belongs to, if any.
CREATE FUNCTION idgen_convert_unfinished_keys(columns idgen_convert_column[])
	RETURNS TABLE (foreign_key pg_catalog.oid, relation pg_catalog.regclass, name pg_catalog.name, referenced pg_catalog.regclass, is_validated boolean,
		parent pg_catalog.regclass, mark pg_catalog.jsonb)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH marked AS MATERIALIZED (
		SELECT pg_constraint.*, description
		FROM pg_constraint JOIN pg_description ON (classoid, objoid) = (pg_constraint.tableoid, oid)
		WHERE contype = 'f' AND starts_with(description, 'idgen has yet to finish this: {')
			AND ARRAY[conrelid, confrelid] && ARRAY(SELECT relation::oid FROM unnest(columns))
			AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = conrelid), 'USAGE')
	)
	SELECT oid, conrelid::regclass, conname, confrelid::regclass, convalidated,
		(SELECT relid FROM pg_partition_ancestors(conrelid) WITH ORDINALITY
			WHERE ordinality = (mark ->> 'levels_up')::integer + 1 AND ordinality > 1 AND conparentid = 0),
		mark
	FROM marked, CAST(substring(description FROM '\{.*') AS jsonb) AS mark
$$;
COMMENT ON FUNCTION idgen_convert_unfinished_keys(idgen_convert_column[]) IS
	'internal: the foreign keys that a swap has marked';

-- For a role that cannot read all of the referenced table, PostgreSQL checks row by row, and
-- locks each key until the end. So between two owners, this is left to the caller.
CREATE FUNCTION idgen_convert_validate_key(relation pg_catalog.regclass, name pg_catalog.name, referenced pg_catalog.regclass) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	statement CONSTANT text := format('ALTER TABLE %s VALIDATE CONSTRAINT %I', relation, name);
BEGIN
	IF (SELECT count(DISTINCT relowner) = 1 AND bool_and(has_schema_privilege(relowner, relnamespace, 'USAGE'))
		FROM pg_class WHERE oid IN (relation, referenced))
	THEN
		PERFORM @extschema@.idgen_convert_run_as_owner(relation, statement);
	ELSE
		EXECUTE statement;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_validate_key(pg_catalog.regclass, pg_catalog.name, pg_catalog.regclass) IS
	'internal: validates a foreign key, as the owner of its tables if they have the same';

CREATE FUNCTION idgen_convert_finish_key(columns idgen_convert_column[]) RETURNS boolean
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next record;
	unmark text;
BEGIN
	SELECT * INTO next FROM @extschema@.idgen_convert_unfinished_keys(columns) ORDER BY is_validated, foreign_key LIMIT 1;
	IF NOT FOUND THEN
		RETURN false;
	ELSIF NOT next.is_validated THEN
		PERFORM @extschema@.idgen_convert_validate_key(next.relation, next.name, next.referenced);
		RETURN true;
	END IF;

	SELECT string_agg(format('COMMENT ON CONSTRAINT %I ON %s IS %L;', name, relation, mark ->> 'comment'), ' ') INTO unmark
	FROM @extschema@.idgen_convert_unfinished_keys(columns)
	WHERE foreign_key = next.foreign_key OR (parent, mark -> 'name') = (next.parent, next.mark -> 'name');

	IF next.parent IS NOT NULL THEN
		PERFORM @extschema@.idgen_convert_lock(ARRAY(
			SELECT member FROM unnest(@extschema@.idgen_convert_family(next.referenced) || @extschema@.idgen_convert_family(next.parent)) AS member
			WHERE @extschema@.idgen_convert_may_lock(member)), true);
		EXECUTE format('ALTER TABLE %s ADD CONSTRAINT %I %s; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
			next.parent, next.mark ->> 'name', pg_get_constraintdef(next.foreign_key), next.mark ->> 'parent_comment');
	END IF;
	EXECUTE unmark;
	RETURN true;
END
$$;
COMMENT ON FUNCTION idgen_convert_finish_key(idgen_convert_column[]) IS
	'internal: validates one marked foreign key or, once all are validated, finishes one; false if none is left';
