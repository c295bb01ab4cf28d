-- What ALTER COLUMN TYPE loses. It rebuilds extended statistics and indexes without their statistics
-- targets, and an exclusion constraint without its tablespace. It makes the index of each partition
-- anew from the parent's, under a name of its own choice.

-- "roots" are the indexes of the topmost tables, which keep their names.
CREATE FUNCTION idgen_convert_name_indexes(partitions pg_catalog.regclass[], roots pg_catalog.text[], names pg_catalog.name[])
	RETURNS pg_catalog.void
	LANGUAGE plpgsql VOLATILE STRICT SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	next text;
BEGIN
	-- All step aside first, since one may have got the name of another.
	FOREACH next IN ARRAY ARRAY(
		SELECT statement
		FROM unnest(partitions, roots, names) AS wanted (partition, root, name),
			LATERAL (
				SELECT indexrelid, relnamespace, 'idgen_renaming_' || indexrelid
				FROM pg_index JOIN pg_class ON oid = indexrelid
				WHERE indrelid = partition AND pg_partition_root(indexrelid) = root::regclass AND relname <> name
				OFFSET 0) AS misnamed (index, schema, spare),
			LATERAL (VALUES
				(1, format('ALTER INDEX %s RENAME TO %I', index::regclass, spare)),
				(2, format('ALTER INDEX %s.%I RENAME TO %I', schema::regnamespace, spare, name))) AS passes (pass, statement)
		ORDER BY pass)
	LOOP
		EXECUTE next;
	END LOOP;
END
$$;
COMMENT ON FUNCTION idgen_convert_name_indexes(pg_catalog.regclass[], pg_catalog.text[], pg_catalog.name[]) IS
	'internal: a step of a conversion that gives the indexes of partitions their names back';

CREATE FUNCTION idgen_convert_partition_index(index pg_catalog.pg_index) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT concat_ws(' ',
		CASE WHEN own.relkind = 'i' AND own.reloptions IS DISTINCT FROM root.reloptions THEN concat_ws(' ',
			alter_index || 'RESET (' || (SELECT string_agg(quote_ident(option_name), ', ') FROM pg_options_to_table(root.reloptions)) || ');',
			alter_index || 'SET (' || (
				SELECT string_agg(format('%I = %L', option_name, option_value), ', ') FROM pg_options_to_table(own.reloptions)) || ');') END,
		CASE WHEN own.reltablespace <> root.reltablespace THEN alter_index || format('SET TABLESPACE %I;', (
			SELECT spcname FROM pg_tablespace
			WHERE oid = coalesce(nullif(own.reltablespace, 0), (SELECT dattablespace FROM pg_database WHERE datname = current_database())))) END,
		CASE WHEN index.indisreplident THEN alter_table || format('REPLICA IDENTITY USING INDEX %I;', own.relname) END,
		CASE WHEN index.indisclustered THEN alter_table || format('CLUSTER ON %I;', own.relname) END,
		@extschema@.idgen_convert_comment('INDEX ' || own.oid::regclass,
			(SELECT description FROM pg_description WHERE (objoid, classoid, objsubid) = (own.oid, own.tableoid, 0))),
		(SELECT @extschema@.idgen_convert_comment(format('CONSTRAINT %I ON %s', conname, conrelid::regclass), description)
			FROM pg_constraint JOIN pg_description ON (objoid, classoid) = (pg_constraint.oid, pg_constraint.tableoid)
			WHERE (conrelid, conname, conindid) = (index.indrelid, own.relname, own.oid)))
	FROM pg_class AS own, pg_class AS root,
		format('ALTER INDEX %s ', index.indexrelid::regclass) AS alter_index, format('ALTER TABLE ONLY %s ', index.indrelid::regclass) AS alter_table
	WHERE own.oid = index.indexrelid AND root.oid = pg_partition_root(index.indexrelid)::oid
$$;
COMMENT ON FUNCTION idgen_convert_partition_index(pg_catalog.pg_index) IS
	'internal: the statements that restore what the index of a partition does not get from its parent';

CREATE FUNCTION idgen_convert_forgotten(columns idgen_convert_column[]) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH indexes AS MATERIALIZED (
		SELECT index, indexrelid, indrelid, relname, relispartition, reltablespace
		FROM @extschema@.idgen_convert_narrow_indexes(columns) AS index,
			LATERAL (SELECT relname, relispartition, reltablespace FROM pg_class WHERE oid = indexrelid OFFSET 0) AS found
	), statements (phase, statement) AS (
		SELECT 1, format('SELECT %s.idgen_convert_name_indexes(%L::pg_catalog.regclass[], %L::pg_catalog.text[], %L::pg_catalog.name[]);',
			'@extschema@', array_agg(indrelid::regclass), array_agg(pg_partition_root(indexrelid)::text), array_agg(relname))
		FROM (SELECT * FROM indexes WHERE relispartition ORDER BY indexrelid::regclass::text COLLATE "C") AS of_partitions
		HAVING count(*) > 0
		UNION ALL
		SELECT 2, @extschema@.idgen_convert_partition_index(index) FROM indexes WHERE relispartition
		UNION ALL
		SELECT 2, format('ALTER INDEX %s SET TABLESPACE %I;', indexrelid::regclass, spcname)
		FROM indexes JOIN pg_tablespace ON oid = reltablespace WHERE (index).indisexclusion
		UNION ALL
		SELECT 2, format('ALTER INDEX %s ALTER COLUMN %s SET STATISTICS %s;', indexrelid::regclass, attnum, attstattarget)
		FROM indexes, LATERAL (SELECT attnum, attstattarget FROM pg_attribute WHERE attrelid = indexrelid AND attstattarget >= 0 OFFSET 0) AS targets
		UNION ALL
		SELECT 2, concat_ws(' ', format('ALTER %s SET STATISTICS ', name) || nullif(stxstattarget, -1) || ';',
			format('ALTER %s OWNER TO %s;', name, stxowner::regrole))
		FROM @extschema@.idgen_convert_dependents(columns) JOIN pg_statistic_ext ON (tableoid, oid) = (catalog, object),
			format('STATISTICS %s.%I', stxnamespace::regnamespace, stxname) AS name
	)
	SELECT string_agg(statement, ' ' ORDER BY phase, statement COLLATE "C") FROM statements WHERE statement <> ''
$$;
COMMENT ON FUNCTION idgen_convert_forgotten(idgen_convert_column[]) IS
	'internal: the statements that restore what a change of type loses, or NULL';
