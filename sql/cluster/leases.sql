-- The coordinator's side of leases; src/worker/lease.c is the node's.
--
-- A worker ID is leased for a span of ID time, and its next span never starts before the last
-- one ends. Nodes name times in Unix seconds, so that a span holds whole ticks of any layout.
--
-- A failover of the coordinator can lose its latest grants, and the old primary may even go on
-- granting. So each timeline leases a quarter of the worker IDs, and never its parent's quarter.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_timeline() RETURNS bigint
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE;
COMMENT ON FUNCTION @extschema@.idgen_timeline() IS 'internal: the timeline of a primary';

CREATE FUNCTION @extschema@.idgen_timeline_turn() RETURNS integer
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE;
COMMENT ON FUNCTION @extschema@.idgen_timeline_turn() IS 'internal: from 0 to 3, and never the same as on the parent timeline';

CREATE FUNCTION @extschema@.idgen_in_quarter(worker integer) RETURNS boolean
	LANGUAGE sql STABLE
	RETURN (worker - 1) % 4 = @extschema@.idgen_timeline_turn();
COMMENT ON FUNCTION @extschema@.idgen_in_quarter(integer) IS 'internal: whether this timeline leases a worker ID';

-- The lowest worker ID that is free at "earliest", else the first to come free. Those up to 31 are
-- spared for layouts with 5 worker bits, which have no others. What is left of a released span
-- comes last, since a holder with a wrong clock may have made IDs in it.
CREATE FUNCTION @extschema@.idgen_leasable_worker(largest integer, earliest timestamptz, latest timestamptz)
	RETURNS TABLE (worker integer, since timestamptz)
	LANGUAGE sql STABLE
	BEGIN ATOMIC
		SELECT worker, greatest(free_at, earliest, CASE WHEN leased_until <= latest THEN leased_until END)
		FROM @extschema@.idgen_worker_pool(largest)
		WHERE @extschema@.idgen_in_quarter(worker) AND greatest(free_at, earliest) <= latest
		ORDER BY (leased_until > latest) IS TRUE, 2, worker <= 31, worker
		LIMIT 1;
	END;
COMMENT ON FUNCTION @extschema@.idgen_leasable_worker(integer, timestamptz, timestamptz) IS
	'internal: the worker ID that a new lease gets, and when its span can start';

-- A node may go on with the lease that it holds if nobody has changed that since: a compare-and-swap
-- on its end. If the answer to a request got lost, the request's number finds what it was granted.
CREATE FUNCTION @extschema@.idgen_extensible_lease(
	request_number bigint, largest integer, latest timestamptz,
	held_worker integer, held_since timestamptz, held_until timestamptz)
	RETURNS TABLE (worker integer, since timestamptz, until timestamptz)
	LANGUAGE sql STABLE
	BEGIN ATOMIC
		SELECT worker, since, until
		FROM @extschema@.idgen_worker_leases
		WHERE ((worker, since, until) = (held_worker, held_since, held_until) OR request = request_number)
			AND released_at IS NULL AND worker <= largest AND since <= latest
			AND @extschema@.idgen_in_quarter(worker)
		ORDER BY worker
		LIMIT 1;
	END;
COMMENT ON FUNCTION @extschema@.idgen_extensible_lease(bigint, integer, timestamptz, integer, timestamptz, timestamptz) IS
	'internal: the lease that a request may extend, if any';

-- A server that restarts abandons its lease, and nothing can tell it from a clone whose original
-- goes on. So spans may be long only while every holder could be given a second worker ID. After a
-- failover the holders have yet to move to our quarter, so we count those of the fullest.
CREATE FUNCTION @extschema@.idgen_is_crowded(largest integer, granted integer, since timestamptz) RETURNS boolean
	LANGUAGE sql STABLE
	RETURN (
		SELECT 2 * max(leased) > (largest::bigint + 3 - @extschema@.idgen_timeline_turn()) / 4 - sum(claimed)
		FROM (
			SELECT count(*) FILTER (WHERE worker = granted OR (free_at > since AND free_at < 'infinity')) AS leased,
				count(*) FILTER (WHERE free_at = 'infinity' AND @extschema@.idgen_in_quarter(worker)) AS claimed
			FROM @extschema@.idgen_worker_pool(largest) GROUP BY worker % 4) AS quarters);
COMMENT ON FUNCTION @extschema@.idgen_is_crowded(integer, integer, timestamptz) IS
	'internal: with one more granted, whether over half of the worker IDs that can be leased have been since a time';

-- The node wants the span from wanted_since until wanted_until, and can do with one that starts
-- by latest_since. The answer is the worker ID, its span and our timeline, between spaces.
--
-- In a crowded layout the span ends at latest_since, where a successor can start by borrowing time,
-- or after the 4 seconds that a node first asks for. To count servers that are idle now, we look
-- back as far as the request looks ahead.
CREATE FUNCTION @extschema@.idgen_lease_worker(
	claimant text, request_number bigint, largest integer,
	wanted_since bigint, wanted_until bigint, latest_since bigint,
	held_worker integer, held_since bigint, held_until bigint, held_timeline bigint) RETURNS text
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		-- Waits out a TRUNCATE here, since a snapshot from before its commit finds a table empty.
		SELECT FROM @extschema@.idgen_worker_claims, @extschema@.idgen_worker_leases LIMIT 0;

		SELECT @extschema@.idgen_refuse('data_corrupted'::text,
			format('the coordinator has lost its lease of worker ID %s', held_worker),
			'It was restored or copied, and may have lost other leases of the worker IDs that it grants.'::text,
			'Move the coordinator to a new timeline, or wait for idgen.lease after the end of this lease.'::text)
		WHERE (held_timeline >= @extschema@.idgen_timeline() OR @extschema@.idgen_in_quarter(held_worker)) AND NOT EXISTS (
			SELECT FROM @extschema@.idgen_worker_leases
			WHERE worker = held_worker AND (since, until) >= (to_timestamp(held_since), to_timestamp(held_until)));

		WITH extended AS (
			SELECT worker, since, until
			FROM @extschema@.idgen_extensible_lease(request_number, largest, to_timestamp(latest_since),
				held_worker, to_timestamp(held_since), to_timestamp(held_until))
		), chosen (worker, since, held_until, wanted_until) AS (
			SELECT worker, since, until, to_timestamp(wanted_until) FROM extended
			UNION ALL
			SELECT worker, since, NULL, since + (wanted_until - wanted_since) * interval '1 second'
			FROM @extschema@.idgen_leasable_worker(largest, to_timestamp(wanted_since), to_timestamp(latest_since))
			WHERE NOT EXISTS (SELECT FROM extended)
		), granted AS (
			INSERT INTO @extschema@.idgen_worker_leases (worker, server, since, until, request)
			SELECT worker, claimant, since, greatest(chosen.held_until, least(chosen.wanted_until, crowded.until)), request_number
			FROM chosen LEFT JOIN LATERAL (
				SELECT greatest(to_timestamp(latest_since), greatest(since, to_timestamp(wanted_since)) + interval '4 seconds')
				WHERE @extschema@.idgen_is_crowded(largest, worker, to_timestamp(wanted_since - (idgen_lease_worker.wanted_until - wanted_since)))
			) AS crowded (until) ON true
			ON CONFLICT (worker) DO UPDATE
			SET server = excluded.server, since = excluded.since, until = excluded.until,
				request = excluded.request, released_at = NULL
			RETURNING worker, extract(epoch FROM since)::bigint AS since, extract(epoch FROM until)::bigint AS until
		)
		SELECT coalesce(
			(SELECT concat_ws(' ', worker, since, until, @extschema@.idgen_timeline()) FROM granted),
			@extschema@.idgen_refuse('configuration_limit_exceeded'::text,
				'no worker ID is free to lease'::text,
				format('The largest worker ID of the layout is %s, and this timeline leases every fourth.', largest),
				'Wait for a lease in idgen_leases to end, run idgen_release_lease() or idgen_release_worker() for a server that is gone, or use a layout with more worker bits.'::text)::text);
	END;
COMMENT ON FUNCTION @extschema@.idgen_lease_worker(text, bigint, integer, bigint, bigint, bigint, integer, bigint, bigint, bigint) IS
	'internal: the coordinator''s side of a lease; grant it to the role that nodes connect as';

CREATE FUNCTION @extschema@.idgen_release_lease(worker integer) RETURNS void
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		WITH released AS (
			UPDATE @extschema@.idgen_worker_leases AS lease
			SET released_at = clock_timestamp()
			WHERE lease.worker = idgen_release_lease.worker AND released_at IS NULL
			RETURNING true)
		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('worker ID %s is not leased', coalesce(idgen_release_lease.worker::text, 'null')),
			'This database has not leased it, or it was released already.'::text,
			'On the coordinator, idgen_leases lists the leases.'::text)
		WHERE NOT EXISTS (SELECT FROM released);
	END;
COMMENT ON FUNCTION @extschema@.idgen_release_lease(integer) IS
	'on the coordinator, frees a leased worker ID whose holder has stopped';
