-- The coordinator's registry of worker IDs.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE VIEW @extschema@.idgen_workers AS
	SELECT node_name, worker, server, claimed_at FROM @extschema@.idgen_worker_claims WHERE released_at IS NULL;
COMMENT ON VIEW @extschema@.idgen_workers IS 'on the coordinator, the node names and their worker IDs';

CREATE VIEW @extschema@.idgen_leases AS
	SELECT worker, server, since, until FROM @extschema@.idgen_worker_leases WHERE released_at IS NULL;
COMMENT ON VIEW @extschema@.idgen_leases IS 'on the coordinator, the latest lease of each worker ID';

-- A server that has stopped may have left IDs that lead the clock by the default idgen.max_lead.
CREATE FUNCTION @extschema@.idgen_reusable_at(released_at timestamptz) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE STRICT
	RETURN to_timestamp(ceil(extract(epoch FROM released_at)) + 15);
COMMENT ON FUNCTION @extschema@.idgen_reusable_at(timestamptz) IS
	'internal: the first ID time for which a released worker ID may be leased';

-- What claims and leases choose from: the worker IDs from 1 to "largest" that were ever held, and
-- enough of the others that each timeline finds one above 31. The times are NULL for those, and
-- infinity for a holder that has yet to be released. free_at is the ID time from which a new lease
-- may run.
CREATE FUNCTION @extschema@.idgen_worker_pool(largest integer)
	RETURNS TABLE (worker integer, released_at timestamptz, free_at timestamptz, leased_until timestamptz)
	LANGUAGE sql STABLE
	BEGIN ATOMIC
		WITH holders (worker, released_at, until, leased_until) AS (
			SELECT worker, released_at, until, until FROM @extschema@.idgen_worker_leases
			UNION ALL
			SELECT worker, released_at, 'infinity', NULL FROM @extschema@.idgen_worker_claims
		), held AS (
			SELECT worker, max(coalesce(released_at, 'infinity')) AS released_at,
				max(least(until, @extschema@.idgen_reusable_at(released_at))) AS free_at, max(leased_until) AS leased_until
			FROM holders GROUP BY worker
		)
		SELECT worker, released_at, free_at, leased_until
		FROM held FULL JOIN generate_series(1, 35 + 4 * (SELECT count(*) FROM held)::integer) AS worker USING (worker)
		WHERE worker BETWEEN 1 AND largest;
	END;
COMMENT ON FUNCTION @extschema@.idgen_worker_pool(integer) IS 'internal: worker IDs that fit a layout, and when each came or comes free';

-- A worker ID never used comes first, then the one released longest ago. A lease counts even
-- after its end, since the claimant's clock may be behind.
CREATE FUNCTION @extschema@.idgen_free_worker(largest integer) RETURNS integer
	LANGUAGE sql STABLE
	RETURN (
		SELECT worker FROM @extschema@.idgen_worker_pool(largest)
		WHERE released_at IS DISTINCT FROM 'infinity'
		ORDER BY released_at NULLS FIRST, worker
		LIMIT 1);
COMMENT ON FUNCTION @extschema@.idgen_free_worker(integer) IS 'internal: the worker ID that the next claim gets';

CREATE FUNCTION @extschema@.idgen_lock_workers() RETURNS void
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE;
COMMENT ON FUNCTION @extschema@.idgen_lock_workers() IS 'internal: makes claims, leases and releases take turns';

-- Answers with the worker ID and, if the name has moved, a space and its last server.
CREATE FUNCTION @extschema@.idgen_register_worker(node text, claimant text, largest integer, wanted integer) RETURNS text
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('node "%s" already holds worker ID %s', node_name, worker),
			CASE WHEN worker > largest THEN format('The largest worker ID of the layout is %s.', largest)
				ELSE format('Worker ID %s was asked for.', wanted) END,
			'Run idgen_release_worker() on the coordinator first, or claim under another name.'::text)
		FROM @extschema@.idgen_workers
		WHERE node_name = node AND (worker <> wanted OR worker > largest);

		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('worker ID %s is taken', worker),
			format('Node "%s" holds it.', node_name),
			'Ask for another, or leave the choice to the coordinator.'::text)
		FROM @extschema@.idgen_workers
		WHERE worker = wanted AND node_name <> node;

		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('worker ID %s is taken', worker),
			format('It was leased to %s.', server),
			'Ask for another. If that server has stopped, run idgen_release_lease() on the coordinator.'::text)
		FROM @extschema@.idgen_leases
		WHERE worker = wanted;

		SELECT @extschema@.idgen_refuse('configuration_limit_exceeded'::text,
			'no worker ID is free'::text,
			format('The largest worker ID of the layout is %s, and 0 is given only when asked for.', largest),
			'Run idgen_release_worker() for a node that is gone, or use a layout with more worker bits.'::text)
		WHERE coalesce(
			(SELECT worker FROM @extschema@.idgen_workers WHERE node_name = node),
			wanted, @extschema@.idgen_free_worker(largest)) IS NULL;

		WITH held AS (SELECT * FROM @extschema@.idgen_workers WHERE node_name = node)
		INSERT INTO @extschema@.idgen_worker_claims (worker, node_name, server, claimed_at)
		VALUES (
			coalesce((SELECT worker FROM held), wanted, @extschema@.idgen_free_worker(largest)),
			@extschema@.idgen_registry_name(node), claimant, clock_timestamp())
		ON CONFLICT (worker) DO UPDATE
		SET node_name = excluded.node_name, server = excluded.server,
			claimed_at = excluded.claimed_at, released_at = NULL
		RETURNING concat_ws(' ', worker, (SELECT held.server FROM held WHERE held.server <> claimant));
	END;
COMMENT ON FUNCTION @extschema@.idgen_register_worker(text, text, integer, integer) IS
	'internal: the coordinator''s side of idgen_claim_worker; grant it to the role that nodes connect as';

CREATE FUNCTION @extschema@.idgen_release_worker(node_name text) RETURNS integer
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('node "%s" holds no worker ID', given),
			'It has not claimed one from this database, or it was released already.'::text,
			'On the coordinator, idgen_workers lists the names.'::text)
		FROM @extschema@.idgen_registry_name(node_name) AS given
		WHERE given NOT IN (SELECT held.node_name FROM @extschema@.idgen_workers AS held);

		UPDATE @extschema@.idgen_worker_claims AS claim SET released_at = clock_timestamp()
		WHERE claim.node_name = @extschema@.idgen_registry_name(idgen_release_worker.node_name)
			AND claim.released_at IS NULL
		RETURNING claim.worker;
	END;
COMMENT ON FUNCTION @extschema@.idgen_release_worker(text) IS
	'on the coordinator, frees the worker ID of a node that is gone, and returns it';

CREATE FUNCTION @extschema@.idgen_answer_poll(asker text, its_worker integer) RETURNS json
	LANGUAGE sql
	RETURN (
		SELECT json_build_object('clock', clock_timestamp(), 'holder', node_name, 'server', server, 'same', server = asker,
			'may_lease', (
				SELECT has_function_privilege(oid, 'EXECUTE') FROM pg_proc
				WHERE proname = 'idgen_lease_worker' AND (SELECT rolsuper FROM pg_roles WHERE oid = proowner) LIMIT 1))
		FROM (SELECT) AS one_row LEFT JOIN @extschema@.idgen_workers ON worker = its_worker);
COMMENT ON FUNCTION @extschema@.idgen_answer_poll(text, integer) IS
	'internal: the coordinator''s clock, who holds a worker ID, and whether the caller may lease one';
