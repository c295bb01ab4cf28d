-- Findings about a worker ID that another server may have too.

-- A physical standby's sender belongs to no database. Any role may see that much.
CREATE FUNCTION idgen_has_standbys() RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_is_in_recovery()
		OR EXISTS (SELECT FROM pg_replication_slots WHERE slot_type = 'physical' AND NOT temporary)
		OR EXISTS (
			SELECT FROM pg_stat_replication AS sender JOIN pg_stat_activity USING (pid)
			WHERE datid IS NULL AND sender.application_name <> 'pg_basebackup')
$$;
COMMENT ON FUNCTION idgen_has_standbys() IS 'internal: whether this server is a standby, or has one';

-- This is all that src/worker/derived_worker.c goes by.
CREATE FUNCTION idgen_has_citus_group() RETURNS boolean
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT to_regclass('pg_catalog.pg_dist_local_group') IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_has_citus_group() IS 'internal: whether a worker ID can be derived from a Citus group';

-- A publisher is known by a slot that a subscriber reads. Citus moves shards with both.
CREATE FUNCTION idgen_check_logical_replication() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH peers AS (
		SELECT 'publisher' AS peer, subname AS name, datname FROM pg_subscription JOIN pg_database ON pg_database.oid = subdbid
		UNION ALL
		SELECT 'subscriber', slot_name, database FROM pg_replication_slots WHERE plugin IN ('pgoutput', 'pglogical_output')
	)
	SELECT 'warning', 'idgen.worker_id',
		format('It is not set, so the worker IDs of this database and its %s differ only by chance.', min(peer)),
		format('SELECT * FROM %s.idgen_worker(); -- if both make Snowflake IDs, set idgen.coordinator on both, '
			'or a different idgen.worker_id in each postgresql.conf', '@extschema@')
	FROM peers
	WHERE datname = current_database() AND name NOT LIKE 'citus\_%'
		AND (@extschema@.idgen_worker('default'::@extschema@.snowflake_layout)).source = 'derived'
	HAVING count(*) > 0
$$;
COMMENT ON FUNCTION idgen_check_logical_replication() IS
	'internal: the row of idgen_check() on a publisher or subscriber with a derived worker ID';

CREATE FUNCTION idgen_check_copied_worker() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH stored AS (
		SELECT CASE
				WHEN setrole = 0 AND setdatabase <> 0 THEN format('ALTER DATABASE %I', current_database())
				ELSE concat_ws(' ', 'ALTER ROLE', CASE setrole WHEN 0 THEN 'ALL' ELSE setrole::regrole::text END,
					CASE WHEN setdatabase <> 0 THEN format('IN DATABASE %I', current_database()) END)
			END AS command
		FROM pg_db_role_setting, unnest(setconfig) AS entry
		WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
			AND lower(entry) LIKE 'idgen.worker\_id=%' AND entry NOT LIKE '%=-1'
	)
	SELECT CASE WHEN on_citus THEN 'error' ELSE 'warning' END, 'idgen.worker_id',
		format('It was set by %s, which %s.', command,
			CASE WHEN on_citus THEN 'Citus sends to every node' ELSE 'reaches every standby' END),
		format('%s RESET idgen.worker_id; -- and let idgen choose', command)
	FROM stored, @extschema@.idgen_has_citus_group() AS on_citus
	WHERE on_citus OR @extschema@.idgen_has_standbys()
	UNION ALL
	SELECT 'warning', 'idgen.worker_id', 'It was set by ALTER SYSTEM, whose file base backups and pg_rewind copy to other servers.',
		'LOAD ''idgen''; ALTER SYSTEM RESET idgen.worker_id; SELECT pg_reload_conf(); -- on every server'
	FROM @extschema@.idgen_file_settings(), unnest(by_alter_system) AS name
	WHERE lower(name) = 'idgen.worker_id' AND current_setting('idgen.worker_id') <> '-1' AND @extschema@.idgen_has_standbys()
$$;
COMMENT ON FUNCTION idgen_check_copied_worker() IS 'internal: the rows of idgen_check() on a worker ID set where it gets copied';

CREATE FUNCTION idgen_check_derived_worker() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', 'idgen.auto_worker',
		format('This node''s Citus group is too large for a worker ID of layout "%s", so its IDs fail.', layout),
		'SELECT * FROM pg_dist_local_group; -- use a layout with more worker bits, or set idgen.worker_id in each node''s postgresql.conf'
	FROM (SELECT DISTINCT layout FROM @extschema@.idgen_defaults() WHERE NOT names_worker) AS used,
		@extschema@.idgen_worker(layout)
	WHERE @extschema@.idgen_has_citus_group() AND NOT pg_is_in_recovery() AND @extschema@.idgen_rejected_setting() IS NULL
		AND source = 'derived' AND worker IS NULL
$$;
COMMENT ON FUNCTION idgen_check_derived_worker() IS 'internal: the rows of idgen_check() on layouts that a Citus group does not fit';

CREATE FUNCTION idgen_check_citus_metadata() RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF @extschema@.idgen_has_citus() AND (@extschema@.idgen_worker('default'::@extschema@.snowflake_layout)).source = 'derived' THEN
		RETURN QUERY
		SELECT 'error', 'idgen.auto_worker',
			format('Citus does not sync metadata to %s, so IDs cannot be made there.', string_agg(nodename || ':' || nodeport, ', ' ORDER BY nodeid)),
			'SELECT start_metadata_sync_to_all_nodes(); -- on the coordinator'
		FROM pg_dist_node
		WHERE NOT hasmetadata AND isactive AND noderole::text = 'primary' AND groupid <> 0
		HAVING count(*) > 0;
	END IF;
END
$$;
COMMENT ON FUNCTION idgen_check_citus_metadata() IS 'internal: the row of idgen_check() on Citus nodes that do not know their group';

CREATE FUNCTION idgen_lease_failure() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL RESTRICTED;
COMMENT ON FUNCTION idgen_lease_failure() IS 'internal: why this server''s last request for a lease failed, or NULL';

CREATE FUNCTION idgen_check_lease() RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	WITH leasing AS MATERIALIZED (
		SELECT * FROM @extschema@.idgen_worker('default'::@extschema@.snowflake_layout) WHERE source = 'leased'
	)
	SELECT 'error', 'idgen.auto_worker', 'It is "leased" but idgen.coordinator is not set, so Snowflake generators fail.',
		'SELECT srvname FROM pg_foreign_server; -- set idgen.coordinator to the one that leads to the coordinator'
	FROM leasing
	WHERE current_setting('idgen.coordinator') = ''
	UNION ALL
	SELECT CASE WHEN lease_until IS NULL THEN 'error' ELSE 'warning' END, 'idgen.lease',
		CASE WHEN lease_until IS NULL THEN format('This server has no lease, and its last request failed: %s.', failure)
			ELSE format('The lease of worker ID %s ends at %s, and could not be extended: %s.', worker, lease_until, failure)
		END,
		format('SELECT %s.snowflake_generate(); -- once the coordinator answers, making IDs extends the lease', '@extschema@')
	FROM leasing, @extschema@.idgen_lease_failure() AS failure
	WHERE failure IS NOT NULL
$$;
COMMENT ON FUNCTION idgen_check_lease() IS 'internal: the rows of idgen_check() on a lease that cannot be had or extended';
