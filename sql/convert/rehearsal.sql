-- Whether views, policies, triggers and indexes are still valid once a column is a
-- bigint. Only PostgreSQL can tell, so they are created on empty temporary copies of
-- the tables, in a subtransaction that is then rolled back.

CREATE FUNCTION idgen_convert_copy_table(original pg_catalog.regclass, widened idgen_convert_column[]) RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	copy CONSTANT text := (SELECT format('pg_temp.%I', relname) FROM pg_class WHERE oid = original);
	statement text;
BEGIN
	EXECUTE format('CREATE TABLE %s (LIKE %s)', copy, original);
	FOR statement IN
		SELECT format('ALTER TABLE %s ALTER COLUMN %I TYPE bigint', copy, column_name)
		FROM unnest(widened) WHERE relation = original AND is_narrow
		UNION ALL
		-- A view may group by the primary key alone.
		SELECT format('ALTER TABLE %s ADD %s', copy, pg_get_constraintdef(oid))
		FROM pg_constraint WHERE conrelid = original AND contype = 'p'
		UNION ALL
		-- The functions in an index run as the table's owner, who must not become a superuser here.
		SELECT format('ALTER TABLE %s OWNER TO %s', copy, relowner::regrole)
		FROM pg_class WHERE oid = original AND (SELECT rolsuper FROM pg_roles WHERE rolname = current_user)
	LOOP
		EXECUTE statement;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_copy_table(pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: makes an empty temporary table of the same name, in which those columns are bigints';

CREATE FUNCTION idgen_convert_definitions(columns idgen_convert_column[])
	RETURNS TABLE (n bigint, description pg_catalog.text, relation pg_catalog.regclass, is_view boolean, statement pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 0, pg_describe_object('pg_class'::regclass, indexrelid, 0), indrelid::regclass, false,
		format('CREATE INDEX ON %s %s', @extschema@.idgen_convert_name(indrelid::regclass), @extschema@.idgen_convert_index_body(indexrelid::regclass))
	FROM @extschema@.idgen_convert_indexes(columns) JOIN pg_class ON oid = indexrelid
	WHERE NOT relispartition AND NOT indisprimary
	UNION ALL
	SELECT n, description, relation, catalog = 'pg_class'::regclass, to_create
	FROM @extschema@.idgen_convert_carried(columns, false)
	WHERE catalog <> 'pg_publication_rel'::regclass
$$;
COMMENT ON FUNCTION idgen_convert_definitions(idgen_convert_column[]) IS
	'internal: the definitions that PostgreSQL will read again with the new type';

CREATE FUNCTION idgen_convert_rehearse(columns idgen_convert_column[], widen boolean)
	RETURNS TABLE (description pg_catalog.text, code pg_catalog.text, failure pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET client_min_messages = error SET default_tablespace = ''
AS $$
DECLARE
	originals text[] := '{}';
	copies text[] := '{}';
	item record;
BEGIN
	FOR item IN
		WITH definitions AS MATERIALIZED (SELECT * FROM @extschema@.idgen_convert_definitions(columns)), items AS (
			SELECT -1 AS n, NULL AS description, relation, true AS makes_copy, NULL AS statement
			FROM (
				SELECT relation FROM definitions WHERE NOT is_view
				UNION
				SELECT narrow FROM unnest(@extschema@.idgen_convert_narrow_tables(columns)) AS narrow
				WHERE EXISTS (SELECT FROM definitions WHERE strpos(statement, narrow::text) > 0)) AS used
			WHERE relation NOT IN (SELECT relation FROM definitions WHERE is_view)
			UNION ALL
			TABLE definitions
		)
		SELECT items.*, @extschema@.idgen_convert_name(relation) AS original, format('pg_temp.%I', relname) AS copy
		FROM items JOIN pg_class ON oid = relation
		ORDER BY n, items.description COLLATE "C"
	LOOP
		-- If the copy could not be made, the statement would reach the real table.
		CONTINUE WHEN NOT item.makes_copy AND item.original <> ALL (originals);
		BEGIN
			IF item.statement IS NULL THEN
				PERFORM @extschema@.idgen_convert_copy_table(item.relation, CASE WHEN widen THEN columns END);
			ELSE
				EXECUTE @extschema@.idgen_convert_rename(item.statement, originals || item.original, copies || item.copy);
			END IF;
			originals := originals || item.original;
			copies := copies || item.copy;
		EXCEPTION WHEN OTHERS THEN
			RETURN QUERY SELECT item.description, SQLSTATE, SQLERRM WHERE item.statement IS NOT NULL;
		END;
	END LOOP;
	RAISE 'the rehearsal is over';
EXCEPTION WHEN raise_exception THEN
	RETURN;
END
$$;
COMMENT ON FUNCTION idgen_convert_rehearse(idgen_convert_column[], boolean) IS
	'internal: the definitions that fail on copies of the tables, with or without the change of type';

CREATE FUNCTION idgen_convert_failing_definitions(columns idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT EXISTS (SELECT FROM @extschema@.idgen_convert_definitions(columns)) THEN
		RETURN;
	ELSIF current_setting('transaction_read_only')::boolean OR NOT has_database_privilege(current_database(), 'TEMPORARY') THEN
		RAISE WARNING 'views, policies, triggers and indexes could not be tried with a bigint'
			USING HINT = 'That takes a transaction that may create temporary tables.';
		RETURN;
	END IF;

	-- What fails with the old type too is a fault of the copies, unless a privilege is missing.
	RETURN QUERY
	SELECT code, NULL, format('With a bigint, %s cannot be created again: %s.', description, failure),
		'Change it so that it can, or drop it for the time of the conversion.'
	FROM @extschema@.idgen_convert_rehearse(columns, true)
	WHERE code = '42501' OR description NOT IN (SELECT description FROM @extschema@.idgen_convert_rehearse(columns, false));
END
$$;
COMMENT ON FUNCTION idgen_convert_failing_definitions(idgen_convert_column[]) IS
	'internal: blocker: a view, policy, trigger or index is not valid with a bigint';
