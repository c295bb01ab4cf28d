-- The twins of an online conversion: a bigint beside each column to widen, with
-- copies of the column's CHECK constraints and indexes.
--
-- A trigger keeps the twin equal to its column, and a CHECK constraint refuses any
-- row in which it is not. Once that constraint is validated, PostgreSQL itself vouches
-- for every row, whatever else has written to the table. Only then is a column dropped.
--
-- The catalogs are the only state. The name of a copy is made from the original's
-- definition, so a copy is never taken for that of a definition that has changed.

CREATE FUNCTION idgen_convert_label(key pg_catalog.pg_attribute) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off
AS $$
	SELECT format('%s.%I', key.attrelid::regclass, key.attname)
$$;
COMMENT ON FUNCTION idgen_convert_label(pg_catalog.pg_attribute) IS
	'internal: the name by which an online conversion marks its triggers';

CREATE FUNCTION idgen_convert_digest(definition pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'idgen_convert_' || left(encode(sha256(convert_to(definition, 'UTF8')), 'hex'), 16)
$$;
COMMENT ON FUNCTION idgen_convert_digest(pg_catalog.text) IS
	'internal: a name for the copy of that definition';

CREATE FUNCTION idgen_convert_twin(column_name pg_catalog.name) RETURNS pg_catalog.name
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE WHEN twin::name::text = twin THEN twin ELSE @extschema@.idgen_convert_digest(column_name::text) END::name
	FROM concat('idgen_new_', column_name) AS twin
$$;
COMMENT ON FUNCTION idgen_convert_twin(pg_catalog.name) IS
	'internal: the name of a column''s twin';

CREATE FUNCTION idgen_convert_copy() RETURNS pg_catalog.trigger
	AS 'MODULE_PATHNAME', 'idgen_convert_copy' LANGUAGE c;
COMMENT ON FUNCTION idgen_convert_copy() IS
	'internal: the trigger that copies a column to its twin; its arguments name the column, the twin and the conversion';

CREATE FUNCTION idgen_convert_twins()
	RETURNS TABLE (relation pg_catalog.regclass, column_name pg_catalog.name, conversion pg_catalog.text, trigger_name pg_catalog.name)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT tgrelid::regclass, arguments[1]::name, arguments[3], tgname
	FROM pg_trigger, LATERAL (
		-- Each argument ends in a zero byte.
		SELECT array_agg(convert_from(decode(hex[1], 'hex'), getdatabaseencoding()))
		FROM regexp_matches(encode(tgargs, 'hex'), '((?:[^0].|0[^0])*)00', 'g') AS hex) AS parsed (arguments)
	WHERE tgfoid = '@extschema@."idgen_convert_copy"()'::regprocedure AND tgparentid = 0
$$;
COMMENT ON FUNCTION idgen_convert_twins() IS
	'internal: the columns that have a twin, apart from those of partitions';

-- Anyone can put a conversion's label on a trigger of their own. So it counts only on a table
-- that refers to the key, or whose owner could make it do so, as after a foreign key was dropped.
CREATE FUNCTION idgen_convert_may_take_part(labelled pg_catalog.regclass, columns idgen_convert_column[]) RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT EXISTS (
		SELECT FROM pg_class, unnest(columns)
		WHERE oid = labelled AND (relation = labelled OR has_column_privilege(relowner, relation::oid, attnum, 'REFERENCES')))
$$;
COMMENT ON FUNCTION idgen_convert_may_take_part(pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: whether a table can have a twin that belongs to the conversion of those columns';

CREATE FUNCTION idgen_convert_for_twins(definition pg_catalog.text, table_oid pg_catalog.regclass, columns idgen_convert_column[])
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_convert_rename(definition,
		array_agg(quote_ident(column_name)) COLLATE "default", array_agg(quote_ident(@extschema@.idgen_convert_twin(column_name))) COLLATE "default")
	FROM unnest(columns) WHERE relation = table_oid AND is_narrow
$$;
COMMENT ON FUNCTION idgen_convert_for_twins(pg_catalog.text, pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: a definition with the twins in place of a table''s columns to widen';

CREATE FUNCTION idgen_convert_root(relation pg_catalog.regclass) RETURNS pg_catalog.regclass
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(pg_partition_root(relation), relation)
$$;
COMMENT ON FUNCTION idgen_convert_root(pg_catalog.regclass) IS
	'internal: the topmost table of which this is a partition, or the table itself';

CREATE FUNCTION idgen_convert_family(relation pg_catalog.regclass) RETURNS pg_catalog.regclass[]
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	WITH RECURSIVE family (member) AS (
		VALUES (relation)
		UNION
		SELECT inhrelid::regclass FROM family JOIN pg_inherits ON inhparent = member
	)
	SELECT ARRAY(TABLE family)
$$;
COMMENT ON FUNCTION idgen_convert_family(pg_catalog.regclass) IS
	'internal: a table and all its partitions or children, parents first; unlike pg_partition_tree(), it locks none';

-- A row is checked in the order of the names, so with the "~" an error names the user's own constraint.
CREATE FUNCTION idgen_convert_checks(columns idgen_convert_column[])
	RETURNS TABLE (relation pg_catalog.regclass, name pg_catalog.name, definition pg_catalog.text, original pg_catalog.oid)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	WITH narrow AS MATERIALIZED (
		SELECT relation, attnum, column_name, is_inherited, attnotnull, @extschema@.idgen_convert_twin(column_name) AS twin
		FROM unnest(columns) JOIN pg_attribute USING (attnum)
		WHERE attrelid = relation AND is_narrow
	), checks (relation, definition, original, original_name) AS (
		SELECT relation, format('CHECK (%I IS NOT DISTINCT FROM %I)', twin, column_name), NULL::oid, NULL::name
		FROM narrow WHERE NOT is_inherited
		UNION ALL
		-- This one spares SET NOT NULL its scan.
		SELECT relation, format('CHECK (%I IS NOT NULL)', twin), NULL, NULL
		FROM narrow
		WHERE attnotnull AND NOT EXISTS (
			SELECT FROM pg_inherits JOIN pg_attribute AS parent ON parent.attrelid = inhparent
			WHERE inhrelid = relation AND parent.attname = column_name AND parent.attnotnull)
		UNION
		SELECT relation, @extschema@.idgen_convert_for_twins(pg_get_constraintdef(oid), relation, columns), oid, conname
		FROM narrow JOIN pg_constraint ON conrelid = relation AND attnum = ANY (conkey)
		WHERE contype = 'c' AND coninhcount = 0 AND convalidated AND NOT starts_with(conname, '~idgen_convert_')
	)
	SELECT relation, ('~' || @extschema@.idgen_convert_digest(concat(relation, original_name, definition)))::name, definition, original
	FROM checks
$$;
COMMENT ON FUNCTION idgen_convert_checks(idgen_convert_column[]) IS
	'internal: the CHECK constraints that the twins need, and the user''s constraints that they copy';

CREATE FUNCTION idgen_convert_unchecked(columns idgen_convert_column[]) RETURNS TABLE (relation pg_catalog.regclass, name pg_catalog.name)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT member, name
	FROM @extschema@.idgen_convert_checks(columns), unnest(@extschema@.idgen_convert_family(relation)) AS member
	WHERE (member = relation OR definition NOT LIKE '%) NO INHERIT')
		AND NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, conname) = (member, name) AND convalidated)
$$;
COMMENT ON FUNCTION idgen_convert_unchecked(idgen_convert_column[]) IS
	'internal: those constraints, on each table and partition where they are missing or not yet validated';

CREATE FUNCTION idgen_convert_indexes(columns idgen_convert_column[]) RETURNS SETOF pg_catalog.pg_index
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT *
	FROM pg_index
	WHERE indexrelid = ANY (ARRAY(
		SELECT indexrelid
		FROM unnest(columns), LATERAL (SELECT * FROM pg_index WHERE indrelid = relation OFFSET 0) AS of_table
		WHERE is_narrow AND (attnum = ANY (indkey) OR EXISTS (
			SELECT FROM pg_depend
			WHERE (classid, objid) = ('pg_class'::regclass, indexrelid)
				AND (refclassid, refobjid, refobjsubid) = (classid, relation, attnum)))))
$$;
COMMENT ON FUNCTION idgen_convert_indexes(idgen_convert_column[]) IS
	'internal: the indexes that use a column to widen';

-- A partitioned index has no copy: the swap puts it together from those of the partitions.
CREATE FUNCTION idgen_convert_twin_indexes(columns idgen_convert_column[])
	RETURNS TABLE (original pg_catalog.regclass, name pg_catalog.text, is_valid boolean, statement pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
	SET datestyle = iso SET intervalstyle = postgres SET timezone = 'UTC' SET extra_float_digits = 3
	SET quote_all_identifiers = off
AS $$
	SELECT indexrelid::regclass, format('%s.%I', relnamespace::regnamespace, twin),
		(SELECT copy.indisvalid FROM pg_index AS copy JOIN pg_class AS named ON named.oid = copy.indexrelid
			WHERE copy.indrelid = original.indrelid AND named.relname = twin::name),
		format('CREATE %sINDEX CONCURRENTLY %I ON %s %s%s%s;', CASE WHEN indisunique THEN 'UNIQUE ' END, twin, indrelid::regclass,
			@extschema@.idgen_convert_for_twins(left(body, length(body) - length(predicate)), indrelid::regclass, columns),
			(SELECT format(' TABLESPACE %I', spcname) FROM pg_tablespace
				WHERE oid = reltablespace OR reltablespace = 0 AND current_setting('default_tablespace') <> ''
					AND oid = (SELECT dattablespace FROM pg_database WHERE datname = current_database())),
			@extschema@.idgen_convert_for_twins(predicate, indrelid::regclass, columns))
	FROM @extschema@.idgen_convert_indexes(columns) AS original JOIN pg_class ON pg_class.oid = indexrelid,
		@extschema@.idgen_convert_digest(pg_get_indexdef(indexrelid)) AS twin,
		@extschema@.idgen_convert_index_body(indexrelid::regclass) AS body,
		coalesce(' WHERE ' || pg_get_expr(indpred, indrelid), '') AS predicate
	WHERE relkind = 'i'
$$;
COMMENT ON FUNCTION idgen_convert_twin_indexes(idgen_convert_column[]) IS
	'internal: the copy of each of those indexes; is_valid is NULL while there is none';

CREATE FUNCTION idgen_convert_last_trigger(relation pg_catalog.regclass) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT SET search_path = pg_catalog, pg_temp
AS $$
	-- The two lowest bits of tgtype say BEFORE and FOR EACH ROW.
	SELECT max(tgname::text)
	FROM pg_trigger
	WHERE tgrelid = ANY (@extschema@.idgen_convert_family(relation)) AND tgtype & 3 = 3 AND tgfoid <> '@extschema@."idgen_convert_copy"()'::regprocedure
$$;
COMMENT ON FUNCTION idgen_convert_last_trigger(pg_catalog.regclass) IS
	'internal: the last by name of the user''s BEFORE row triggers on a table and its partitions';

-- Triggers fire in the order of their names, and ours must see what the user's have
-- made of the key. ENABLE ALWAYS makes it fire under logical replication too.
CREATE FUNCTION idgen_convert_preparation(key pg_catalog.pg_attribute, columns idgen_convert_column[])
	RETURNS TABLE (root pg_catalog.regclass, n integer, statement pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	WITH roots AS MATERIALIZED (
		SELECT relation, attnum, column_name, trigger_name, @extschema@.idgen_convert_twin(column_name) AS twin,
			coalesce(@extschema@.idgen_convert_last_trigger(relation), '') COLLATE "C" AS last_trigger
		FROM unnest(columns) LEFT JOIN @extschema@.idgen_convert_twins() USING (relation, column_name)
		WHERE is_narrow AND NOT is_inherited
	)
	SELECT relation, attnum, format('ALTER TABLE %s ADD COLUMN %I bigint; COMMENT ON COLUMN %1$s.%2$I IS %L;',
		relation, twin, format('takes the place of %I when snowflake_convert_online() has finished', column_name))
	FROM roots WHERE trigger_name IS NULL
	UNION ALL
	SELECT relation, 10000, concat(
		'DROP TRIGGER ' || quote_ident(trigger_name) || format(' ON %s; ', relation),
		format('CREATE TRIGGER %I BEFORE INSERT OR UPDATE ON %s FOR EACH ROW WHEN (NEW.%I IS DISTINCT FROM NEW.%I) '
			'EXECUTE FUNCTION %s.idgen_convert_copy(%4$L, %3$L, %6$L); ALTER TABLE %2$s ENABLE ALWAYS TRIGGER %1$I;',
			greatest('~', last_trigger) || 'idgen_convert_' || attnum, relation, twin, column_name,
			'@extschema@', @extschema@.idgen_convert_label(key)))
	FROM roots
	WHERE trigger_name IS NULL OR trigger_name < last_trigger OR EXISTS (
		SELECT FROM pg_trigger WHERE tgrelid = ANY (@extschema@.idgen_convert_family(relation)) AND tgname = trigger_name AND tgenabled <> 'A')
	UNION ALL
	SELECT @extschema@.idgen_convert_root(relation), 10001, format('ALTER TABLE %s ADD CONSTRAINT %I %s NOT VALID;', relation, name, definition)
	FROM @extschema@.idgen_convert_checks(columns)
	WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE (conrelid, conname) = (relation, name))
$$;
COMMENT ON FUNCTION idgen_convert_preparation(pg_catalog.pg_attribute, idgen_convert_column[]) IS
	'internal: the statements that add the twins, triggers and constraints that are still missing';

-- A twin's constraints and indexes go with it.
CREATE FUNCTION idgen_convert_removal(key pg_catalog.pg_attribute) RETURNS TABLE (root pg_catalog.regclass, n integer, statement pg_catalog.text)
	LANGUAGE sql STABLE ROWS 5 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT relation, 0, format('DROP TRIGGER %I ON %s; ALTER TABLE %2$s DROP COLUMN %I;',
		trigger_name, relation, @extschema@.idgen_convert_twin(column_name))
	FROM @extschema@.idgen_convert_twins()
	WHERE conversion = @extschema@.idgen_convert_label(key) AND pg_has_role((SELECT relowner FROM pg_class WHERE oid = relation), 'USAGE')
		AND @extschema@.idgen_convert_may_take_part(relation, @extschema@.idgen_convert_linked(key))
$$;
COMMENT ON FUNCTION idgen_convert_removal(pg_catalog.pg_attribute) IS
	'internal: the statements that remove the twins of a conversion';
