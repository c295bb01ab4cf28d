-- The steps that switch a key from its sequence to Snowflake IDs, each with the statement that undoes it.
--
-- Programs that ask for the key they have just made must get it, or an error. The new default keeps
-- lastval() right, and the rest of this file sees to it that currval() fails.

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
	SELECT format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT %s.snowflake_serial(%L::%3$s.snowflake_layout);',
			key.attrelid::regclass, key.attname, '@extschema@', layout),
		string_agg(
			@extschema@.idgen_convert_parse_as((SELECT relowner FROM pg_class WHERE oid = member),
				format('ALTER TABLE %s%s ALTER COLUMN %I %s;', CASE WHEN depth > 0 THEN 'ONLY ' END, member, key.attname, restore)),
			' ' ORDER BY depth, member::text)
	FROM defaults
	WHERE depth = 0 OR restore <> (SELECT restore FROM defaults WHERE depth = 0)
$$;
COMMENT ON FUNCTION idgen_convert_default(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: the step that sets the default';

CREATE FUNCTION idgen_convert_sequence_users(key pg_catalog.pg_attribute, sequence pg_catalog.regclass) RETURNS SETOF pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_describe_object(classid, objid, objsubid)
	FROM pg_depend
	WHERE (refclassid, refobjid, deptype) = ('pg_class'::regclass, sequence, 'n') AND (classid, objid) NOT IN (
		SELECT own.*
		FROM unnest(@extschema@.idgen_family(key.attrelid::regclass)) AS member, LATERAL (
			SELECT pg_attrdef.tableoid, oid FROM pg_attribute JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
			WHERE (attrelid, attname) = (member, key.attname) OFFSET 0) AS own)
	UNION ALL
	-- It belongs to another column, or to an extension.
	SELECT pg_describe_object(refclassid, refobjid, refobjsubid)
	FROM pg_depend
	WHERE (classid, objid) = ('pg_class'::regclass, sequence) AND deptype <> 'n' AND (refobjid, refobjsubid) <> (key.attrelid, key.attnum)
$$;
COMMENT ON FUNCTION idgen_convert_sequence_users(pg_catalog.pg_attribute, pg_catalog.regclass) IS
	'internal: what else uses a key''s sequence';

CREATE FUNCTION idgen_convert_create_sequence(name pg_catalog.text, options pg_catalog.text, model pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT concat_ws(' ',
		format('CREATE %sSEQUENCE %s %s;', CASE WHEN (relkind, relpersistence) = ('S', 'u') THEN 'UNLOGGED ' END, name, options),
		CASE WHEN pg_get_userbyid(relowner) <> current_user THEN format('ALTER SEQUENCE %s OWNER TO %s;', name, relowner::regrole) END)
	FROM pg_class WHERE oid = model
$$;
COMMENT ON FUNCTION idgen_convert_create_sequence(pg_catalog.text, pg_catalog.text, pg_catalog.regclass) IS
	'internal: the statements that create a sequence for the owner of another relation';

-- The old sequence gives way to a copy that no column owns. DROP IDENTITY would take it along, tools
-- reset an owned sequence to the largest key, and open connections remember its last currval().
-- The position is copied when the step runs, so the step may be saved for later.
CREATE FUNCTION idgen_convert_release(key pg_catalog.pg_attribute, OUT statement pg_catalog.text, OUT undo pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	alter_key CONSTANT text := format('ALTER TABLE %s ALTER COLUMN %I', key.attrelid::regclass, key.attname);
	old record;
	name text;
	spare text;
	options text;
	set_aside text;
	take_over text;
BEGIN
	SELECT * INTO old
	FROM @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attnum) JOIN pg_class ON oid = sequence JOIN pg_sequence ON seqrelid = oid,
		@extschema@.idgen_free_name(sequence, '_old'::text) AS spare_name;
	IF NOT FOUND THEN
		RETURN;
	END IF;
	name := @extschema@.idgen_convert_name(old.sequence);
	undo := CASE WHEN old.is_owned THEN format('ALTER SEQUENCE %s OWNED BY %s.%I;', name, key.attrelid::regclass, key.attname) ELSE '' END;

	IF EXISTS (SELECT FROM @extschema@.idgen_convert_sequence_users(key, old.sequence))
		OR NOT @extschema@.idgen_convert_may_create(old.relnamespace, old.relowner)
	THEN
		statement := CASE WHEN old.is_owned THEN format('ALTER SEQUENCE %s OWNED BY NONE;', name) END;
		RETURN;
	END IF;

	-- A limit that only comes from the type is left to the type.
	options := concat_ws(' ', 'START', old.seqstart, 'INCREMENT', old.seqincrement,
		'MINVALUE ' || nullif(old.seqmin, (SELECT -(2::numeric ^ (8 * typlen - 1)) FROM pg_type WHERE oid = old.seqtypid))::bigint,
		'MAXVALUE ' || nullif(old.seqmax, (SELECT 2::numeric ^ (8 * typlen - 1) - 1 FROM pg_type WHERE oid = old.seqtypid))::bigint,
		'CACHE', old.seqcache, CASE WHEN old.seqcycle THEN 'CYCLE' END);
	spare := format('%s.%I', old.relnamespace::regnamespace, old.spare_name);
	set_aside := format('ALTER SEQUENCE %s RENAME TO %I;', name, old.spare_name);
	take_over := concat_ws(' ', format('SELECT pg_catalog.setval(%L, last_value, is_called) FROM %s;', name, spare),
		@extschema@.idgen_convert_privileges(old.sequence, 'SEQUENCE ' || name),
		@extschema@.idgen_convert_comment('SEQUENCE ' || name, obj_description(old.sequence, 'pg_class')));

	statement := concat_ws(' ', set_aside, @extschema@.idgen_convert_create_sequence(name, options, old.sequence), take_over,
		CASE key.attidentity WHEN '' THEN format('DROP SEQUENCE %s;', spare) ELSE alter_key || ' DROP IDENTITY;' END);
	IF key.attidentity <> '' THEN
		undo := format('%s %s ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s); %s DROP SEQUENCE %s;', set_aside,
			alter_key, CASE key.attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, name, options, take_over, spare);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_release(pg_catalog.pg_attribute) IS
	'internal: the step that parts a key from its sequence, which keeps its name and position; NULL if there is none';

-- For a column that owns no sequence, currval(pg_get_serial_sequence(...)) is NULL. So it gets
-- one that is used up: currval() and nextval() fail, and a tool's setval() does no harm.
-- DISCARD makes this connection forget the values that it has just set.
CREATE FUNCTION idgen_convert_stand_in(key pg_catalog.pg_attribute, OUT statement pg_catalog.text, OUT undo pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT concat_ws(' ',
			@extschema@.idgen_convert_create_sequence(name, 'INCREMENT 9223372036854775807'::text, oid::regclass),
			format('ALTER SEQUENCE %s OWNED BY %s.%I; SELECT pg_catalog.setval(%1$L, 1); DISCARD SEQUENCES;', name, oid::regclass, key.attname),
			CASE WHEN is_owned THEN @extschema@.idgen_convert_privileges(sequence, 'SEQUENCE ' || name) END),
		format('DROP SEQUENCE %s;', name)
	FROM pg_class, @extschema@.idgen_convert_sequence(oid::regclass, key.attnum),
		format('%s.%I', relnamespace::regnamespace,
			@extschema@.idgen_free_name(oid::regclass, '_' || substring(key.attname FROM '^[A-Za-z0-9_]{0,20}') || '_is_snowflake')) AS name
	WHERE oid = key.attrelid
$$;
COMMENT ON FUNCTION idgen_convert_stand_in(pg_catalog.pg_attribute) IS
	'internal: the step that gives a converted key a sequence for pg_get_serial_sequence() to find';

-- Citus does not let a column's sequence go.
CREATE FUNCTION idgen_convert_switching(key pg_catalog.pg_attribute, layout snowflake_layout)
	RETURNS TABLE (step integer, statement pg_catalog.text, rewrites boolean, undo pg_catalog.text)
	LANGUAGE sql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT row_number() OVER (ORDER BY phase), statement, false, undo
	FROM (
		SELECT CASE key.attidentity WHEN '' THEN 3 ELSE 1 END, * FROM @extschema@.idgen_convert_release(key)
		UNION ALL
		SELECT 2, * FROM @extschema@.idgen_convert_default(key, layout)
		UNION ALL
		SELECT 4, * FROM @extschema@.idgen_convert_stand_in(key)) AS steps (phase, statement, undo)
	WHERE statement IS NOT NULL AND (phase = 2 OR NOT (
		SELECT @extschema@.idgen_convert_is_in_citus(key.attrelid::regclass, sequence)
		FROM @extschema@.idgen_convert_sequence(key.attrelid::regclass, key.attnum)))
	ORDER BY 1
$$;
COMMENT ON FUNCTION idgen_convert_switching(pg_catalog.pg_attribute, snowflake_layout) IS
	'internal: the steps that switch a key to Snowflake IDs, once it is locked';

CREATE FUNCTION idgen_convert_require_wide(key pg_catalog.pg_attribute, columns idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	narrow CONSTANT text := (SELECT format('Column %I of %s is not a bigint yet.', column_name, relation) FROM unnest(columns) WHERE is_narrow LIMIT 1);
BEGIN
	IF narrow IS NOT NULL THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = format('cannot switch %s to Snowflake IDs yet', @extschema@.idgen_convert_subject(key)),
			DETAIL = narrow,
			HINT = 'Mend the cause of any earlier error, and run the conversion again.';
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_convert_require_wide(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: an error unless all those columns are wide';

-- psql goes on after a step that has failed, so this relies on none before it.
CREATE FUNCTION idgen_convert_switch_now(relation pg_catalog.regclass, column_name pg_catalog.name, layout snowflake_layout, online boolean)
	RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
	SET jit = off SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
DECLARE
	key pg_attribute;
	next text;
BEGIN
	PERFORM @extschema@.idgen_convert_check_table(relation);
	key := @extschema@.idgen_convert_key(relation, column_name);
	IF NOT @extschema@.idgen_convert_is_done(key, layout) THEN
		PERFORM @extschema@.idgen_convert_lock(@extschema@.idgen_convert_to_lock(key, '{}'::@extschema@.idgen_convert_column[]), online);
		key := @extschema@.idgen_convert_key(relation, column_name);
	END IF;
	-- Another connection may have got ahead while we waited.
	IF @extschema@.idgen_convert_is_done(key, layout) THEN
		RETURN;
	END IF;

	PERFORM @extschema@.idgen_convert_require_wide(key, @extschema@.idgen_convert_linked(key));
	PERFORM @extschema@.idgen_convert_refuse(@extschema@.idgen_convert_subject(key),
		ARRAY(SELECT @extschema@.idgen_convert_key_blockers(key, layout)));
	FOREACH next IN ARRAY ARRAY(SELECT statement FROM @extschema@.idgen_convert_switching(key, layout) ORDER BY step) LOOP
		EXECUTE next;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_switch_now(pg_catalog.regclass, pg_catalog.name, snowflake_layout, boolean) IS
	'internal: a step that locks a key''s table and switches it to Snowflake IDs, if all that refers to it is wide';
