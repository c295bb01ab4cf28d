-- The coordinator's side of leases; src/worker/lease.c is the node's.
--
-- A worker ID is leased for a span of ID time, and its next span never starts before the last
-- one ends. Nodes name times in Unix seconds, so that a span holds whole ticks of any layout.
--
-- A failover of the coordinator can lose its latest grants, and the old primary may even go on
-- granting. So each timeline leases only the worker IDs that equal it, modulo 4.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_timeline() RETURNS bigint
	AS 'MODULE_PATHNAME' LANGUAGE c STABLE;
COMMENT ON FUNCTION @extschema@.idgen_timeline() IS 'internal: the timeline of a primary';

-- A server that has stopped may have left IDs that lead the clock by the default idgen.max_lead.
CREATE FUNCTION @extschema@.idgen_reusable_at(released_at timestamptz) RETURNS timestamptz
	LANGUAGE sql IMMUTABLE STRICT
	RETURN to_timestamp(ceil(extract(epoch FROM released_at)) + 15);
COMMENT ON FUNCTION @extschema@.idgen_reusable_at(timestamptz) IS
	'internal: the first ID time for which a released worker ID may be leased';

-- The lowest worker ID that is free at "earliest", else the first to come free. What is left of a
-- released span comes last, since a holder with a wrong clock may have made IDs in it.
CREATE FUNCTION @extschema@.idgen_leasable_worker(largest integer, earliest timestamptz, latest timestamptz)
	RETURNS TABLE (worker integer, since timestamptz)
	LANGUAGE sql STABLE
	BEGIN ATOMIC
		WITH used AS (
			SELECT worker, max(free_at) AS free_at, max(leased_until) AS leased_until
			FROM (
				SELECT worker, least(until, @extschema@.idgen_reusable_at(released_at)) AS free_at, until AS leased_until
				FROM @extschema@.idgen_worker_leases
				UNION ALL
				SELECT worker, coalesce(@extschema@.idgen_reusable_at(released_at), 'infinity') AS free_at, NULL AS leased_until
				FROM @extschema@.idgen_worker_claims) AS holders
			GROUP BY worker
		), candidates AS (
			SELECT generate_series(1::bigint, 4::bigint) AS worker
			UNION SELECT worker FROM used
			UNION SELECT worker + 4::bigint AS worker FROM used
		)
		SELECT candidates.worker::integer, greatest(free_at, earliest, CASE WHEN leased_until <= latest THEN leased_until END)
		FROM candidates LEFT JOIN used ON used.worker = candidates.worker
		WHERE candidates.worker BETWEEN 1 AND largest AND candidates.worker % 4 = @extschema@.idgen_timeline() % 4
			AND greatest(free_at, earliest) <= latest
		ORDER BY (leased_until > latest) IS TRUE, 2, 1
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
			AND worker % 4 = @extschema@.idgen_timeline() % 4
		ORDER BY worker
		LIMIT 1;
	END;
COMMENT ON FUNCTION @extschema@.idgen_extensible_lease(bigint, integer, timestamptz, integer, timestamptz, timestamptz) IS
	'internal: the lease that a request may extend, if any';

-- The node wants the span from wanted_since until wanted_until, and can do with one that starts
-- by latest_since. The answer is the worker ID, its span and our timeline, between spaces.
CREATE FUNCTION @extschema@.idgen_lease_worker(
	claimant text, request_number bigint, largest integer,
	wanted_since bigint, wanted_until bigint, latest_since bigint,
	held_worker integer, held_since bigint, held_until bigint, held_timeline bigint) RETURNS text
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.idgen_lock_workers();

		SELECT @extschema@.idgen_refuse('data_corrupted'::text,
			format('the coordinator has lost its lease of worker ID %s', held_worker),
			'It was restored or copied without starting a new timeline, so it may have lost other leases too.'::text,
			'Move the coordinator to a new timeline, or wait for idgen.lease after the end of this lease.'::text)
		WHERE held_timeline >= @extschema@.idgen_timeline() AND NOT EXISTS (
			SELECT FROM @extschema@.idgen_worker_leases
			WHERE worker = held_worker AND (since, until) >= (to_timestamp(held_since), to_timestamp(held_until)));

		WITH extended AS (
			SELECT worker, since, greatest(until, to_timestamp(wanted_until)) AS until
			FROM @extschema@.idgen_extensible_lease(request_number, largest, to_timestamp(latest_since),
				held_worker, to_timestamp(held_since), to_timestamp(held_until))
		), granted AS (
			INSERT INTO @extschema@.idgen_worker_leases (worker, server, since, until, request)
			SELECT worker, claimant, since, until, request_number FROM extended
			UNION ALL
			SELECT worker, claimant, since, since + (wanted_until - wanted_since) * interval '1 second', request_number
			FROM @extschema@.idgen_leasable_worker(largest, to_timestamp(wanted_since), to_timestamp(latest_since))
			WHERE NOT EXISTS (SELECT FROM extended)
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
	'internal: the coordinator''s side of idgen.auto_worker = leased; grant it to the role that nodes connect as';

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
