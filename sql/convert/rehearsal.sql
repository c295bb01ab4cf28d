-- Whether views, policies, triggers and indexes are still valid once a column is a
-- bigint. Only PostgreSQL can tell, so they are created on empty temporary copies of
-- the tables, in a subtransaction that is then rolled back. The caller does that, so
-- the constants that could run another role's function are left out (see access.sql).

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
		-- PostgreSQL runs the functions in an index as the table's owner, which must not be the caller here.
		SELECT format('ALTER TABLE %s OWNER TO %s', copy, relowner::regrole)
		FROM pg_class WHERE oid = original AND pg_get_userbyid(relowner) <> current_user
	LOOP
		EXECUTE statement;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_copy_table(pg_catalog.regclass, idgen_convert_column[]) IS
	'internal: makes an empty temporary table of the same name, in which those columns are bigints';

-- A B-tree on plain columns, with their default operator classes, is sure to be valid.
CREATE FUNCTION idgen_convert_definitions(columns idgen_convert_column[])
	RETURNS TABLE (n bigint, description pg_catalog.text, relation pg_catalog.regclass, statement pg_catalog.text)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp SET quote_all_identifiers = off SET standard_conforming_strings = on
AS $$
	SELECT 0, pg_describe_object('pg_class'::regclass, indexrelid, 0), indrelid::regclass,
		format('CREATE INDEX ON %s %s', @extschema@.idgen_convert_name(indrelid::regclass), body)
	FROM @extschema@.idgen_convert_narrow_indexes(columns), @extschema@.idgen_convert_index_body(indexrelid::regclass) AS body
	WHERE NOT (SELECT relispartition FROM pg_class WHERE oid = indexrelid) AND body !~ '^USING btree \(\w+(, \w+)*\)$'
	UNION ALL
	SELECT n, description, relation, to_create
	FROM @extschema@.idgen_convert_carried(columns)
	WHERE catalog = ANY ('{pg_class, pg_policy, pg_trigger}'::regclass[])
$$;
COMMENT ON FUNCTION idgen_convert_definitions(idgen_convert_column[]) IS
	'internal: the definitions that PostgreSQL will read again with the new type';

CREATE FUNCTION idgen_convert_rehearse(columns idgen_convert_column[], widen boolean)
	RETURNS TABLE (description pg_catalog.text, code pg_catalog.text, failure pg_catalog.text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp SET client_min_messages = error SET default_tablespace = ''
AS $$
DECLARE
	copies jsonb;
	uncopied regclass[] := '{}';
	item record;
BEGIN
	FOR item IN
		WITH definitions AS MATERIALIZED (
			SELECT * FROM @extschema@.idgen_convert_definitions(columns)
		), copied AS MATERIALIZED (
			-- Only one relation of each name can have a copy.
			SELECT DISTINCT ON (relname) relation, relname, relkind
			FROM (
				SELECT relation FROM definitions
				UNION ALL
				SELECT relation FROM unnest(columns) WHERE is_narrow AND relation::text IN (
					SELECT token FROM definitions, @extschema@.idgen_convert_tokens(statement))) AS used,
				LATERAL (SELECT relname, relkind FROM pg_class WHERE oid = relation OFFSET 0) AS found
			ORDER BY relname, relation
		)
		SELECT -2 AS n, NULL AS description, NULL::regclass AS relation, NULL AS statement,
			jsonb_object_agg(@extschema@.idgen_convert_name(relation), format('pg_temp.%I', relname)) AS copies
		FROM copied
		UNION ALL
		SELECT -1, NULL, relation, NULL, NULL FROM copied WHERE relkind <> 'v'
		UNION ALL
		SELECT n, definitions.description COLLATE "C", relation, statement, NULL FROM definitions WHERE relation IN (SELECT relation FROM copied)
		ORDER BY 1, 2
	LOOP
		copies := coalesce(item.copies, copies);
		-- If the copy could not be made, the statement might reach another table of that name.
		CONTINUE WHEN item.relation IS NULL OR item.relation = ANY (uncopied);
		BEGIN
			IF item.statement IS NULL THEN
				PERFORM @extschema@.idgen_convert_copy_table(item.relation, CASE WHEN widen THEN columns END);
			ELSE
				EXECUTE @extschema@.idgen_convert_harmless(@extschema@.idgen_convert_rename(item.statement, copies));
			END IF;
		EXCEPTION WHEN OTHERS THEN
			IF item.statement IS NULL THEN
				uncopied := uncopied || item.relation;
			ELSE
				RETURN QUERY SELECT item.description, SQLSTATE, SQLERRM;
			END IF;
		END;
	END LOOP;
	RAISE SQLSTATE 'IDRBK';
EXCEPTION WHEN SQLSTATE 'IDRBK' THEN
	RETURN;
END
$$;
COMMENT ON FUNCTION idgen_convert_rehearse(idgen_convert_column[], boolean) IS
	'internal: the definitions that fail on copies of the tables, with or without the change of type';

CREATE FUNCTION idgen_convert_failing_definitions(wanted idgen_convert_column[]) RETURNS SETOF idgen_convert_blocker
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	together @extschema@.idgen_convert_column[];
BEGIN
	IF NOT EXISTS (SELECT FROM @extschema@.idgen_convert_definitions(wanted)) THEN
		RETURN;
	ELSIF current_setting('transaction_read_only')::boolean OR NOT has_database_privilege(current_database(), 'TEMPORARY') THEN
		RAISE WARNING 'views, policies, triggers and indexes could not be tried with a bigint'
			USING HINT = 'That takes a transaction that may create temporary tables.';
		RETURN;
	END IF;

	-- A group at a time, or the copies of a whole schema would take too many locks.
	FOR together IN SELECT columns FROM @extschema@.idgen_convert_groups(wanted) LOOP
		-- What fails with the old type too is a fault of the copies, unless a privilege is missing.
		RETURN QUERY
		SELECT code, NULL, format('With a bigint, %s cannot be created again: %s.', description, failure),
			'Change it so that it can, or drop it for the time of the conversion.'
		FROM @extschema@.idgen_convert_rehearse(together, true)
		WHERE code = '42501' OR description NOT IN (SELECT description FROM @extschema@.idgen_convert_rehearse(together, false));
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_failing_definitions(idgen_convert_column[]) IS
	'internal: blocker: a view, policy, trigger or index is not valid with a bigint';
