-- The largest ID in a column, if it can be had at once. src/catalog/column_max.c says how.

-- The portable script leaves this one out, since its idgen_largest_number() may read a whole table.
CREATE FUNCTION idgen_largest_id(relation pg_catalog.regclass, attnum smallint) RETURNS numeric
	LANGUAGE plpgsql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN @extschema@.idgen_largest_number(relation, attnum);
END
$$;
COMMENT ON FUNCTION idgen_largest_id(pg_catalog.regclass, smallint) IS
	'internal: the largest ID in a column; NULL if that takes a wait, a long scan or rights that the caller lacks';

CREATE FUNCTION idgen_largest_in_local_shards(shards pg_catalog.json) RETURNS pg_catalog.json
	LANGUAGE sql STABLE STRICT PARALLEL RESTRICTED SET search_path = pg_catalog, pg_temp
AS $$
	SELECT coalesce(json_agg(largest), '[]')
	FROM (
		SELECT wanted.relation, wanted.attnum, max(@extschema@.idgen_largest_id(found.attrelid::regclass, found.attnum)) AS id
		FROM json_to_recordset(shards) AS wanted (relation oid, attnum smallint, schema name, shard name, column_name name),
			LATERAL (
				SELECT attrelid, attnum FROM pg_attribute
				WHERE attname = column_name AND attrelid = (
					SELECT oid FROM pg_class
					WHERE relname = shard AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = schema))
				OFFSET 0) AS found
		GROUP BY 1, 2) AS largest
$$;
COMMENT ON FUNCTION idgen_largest_in_local_shards(pg_catalog.json) IS
	'internal: on a Citus node, the largest ID of each column in those of the given shards that are here';

-- The rows of a Citus table are in its shards. SELECT max() would reach them, with all the
-- drawbacks that idgen_largest_id() avoids, so each node is asked to call that instead.
CREATE FUNCTION idgen_largest_in_shards(columns idgen_default[])
	RETURNS TABLE (relation pg_catalog.regclass, attnum smallint, id numeric)
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	shards json;
BEGIN
	IF NOT @extschema@.idgen_has_citus() THEN
		RETURN;
	END IF;

	SELECT json_agg(json_build_object('relation', wanted.relation::oid, 'attnum', wanted.attnum, 'column_name', column_name,
		'schema', (parse_ident(wanted.relation::text))[1], 'shard', shard[cardinality(shard)]))
	INTO shards
	FROM unnest(columns) AS wanted,
		LATERAL (SELECT shardid FROM pg_dist_shard WHERE logicalrelid = wanted.relation OFFSET 0) AS of_table,
		parse_ident(shard_name(wanted.relation, shardid)) AS shard;

	IF shards IS NOT NULL THEN
		RETURN QUERY
		SELECT answer.relation::regclass, answer.attnum, answer.id
		FROM run_command_on_all_nodes(format('SELECT %s.idgen_largest_in_local_shards(%L::pg_catalog.json)', '@extschema@', shards),
				give_warning_for_connection_errors => true),
			json_to_recordset(CASE WHEN success THEN result::json END) AS answer (relation oid, attnum smallint, id numeric);
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_largest_in_shards(idgen_default[]) IS
	'internal: the largest ID that each Citus node has in each of these columns';

CREATE FUNCTION idgen_largest_ids(columns idgen_default[]) RETURNS SETOF idgen_stored_id
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT (array_agg(key) FILTER (WHERE is_local))[1], max(id)
	FROM (
		SELECT relation, attnum, @extschema@.idgen_largest_id(relation, attnum) AS id, key, true AS is_local FROM unnest(columns) AS key
		UNION ALL
		SELECT relation, attnum, id, NULL, false FROM @extschema@.idgen_largest_in_shards(columns)) AS found
	GROUP BY relation, attnum
	HAVING max(id) IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_largest_ids(idgen_default[]) IS 'internal: the largest ID of each of these columns that has one to show';
