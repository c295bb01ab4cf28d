-- The coordinator: sequencers and the worker registry.
--
-- Functions that write to its tables run as the extension's superuser. They have
-- SQL bodies, which are bound to OIDs right here. PL/pgSQL would look its tables
-- up by name on each call, and whoever owns the schema can rename that and put
-- objects of their own in its place.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE FUNCTION @extschema@.idgen_refuse(condition text, message text, detail text, hint text) RETURNS void
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
	RAISE USING ERRCODE = condition, MESSAGE = message, DETAIL = detail, HINT = hint;
END
$$;
COMMENT ON FUNCTION @extschema@.idgen_refuse(text, text, text, text) IS 'internal: RAISE, for SQL functions';

CREATE FUNCTION @extschema@.idgen_registry_name(name text) RETURNS text
	AS 'MODULE_PATHNAME', 'idgen_registry_name' LANGUAGE c IMMUTABLE PARALLEL SAFE;
COMMENT ON FUNCTION @extschema@.idgen_registry_name(text) IS
	'internal: the name of a sequencer or node as it is stored';

-- Workers

CREATE TABLE @extschema@.idgen_worker_claims (
	worker integer PRIMARY KEY,
	node_name text COLLATE "C" NOT NULL,
	server text NOT NULL,
	claimed_at timestamptz NOT NULL,
	released_at timestamptz
);
CREATE UNIQUE INDEX idgen_worker_claims_node_name ON @extschema@.idgen_worker_claims (node_name)
	WHERE released_at IS NULL;
COMMENT ON TABLE @extschema@.idgen_worker_claims IS 'the latest claim of each worker ID, even if released; kept by idgen';
COMMENT ON INDEX @extschema@.idgen_worker_claims_node_name IS 'a name holds one worker ID';

CREATE VIEW @extschema@.idgen_workers AS
	SELECT node_name, worker, server, claimed_at FROM @extschema@.idgen_worker_claims WHERE released_at IS NULL;
COMMENT ON VIEW @extschema@.idgen_workers IS 'on the coordinator, the node names and their worker IDs';

-- A worker ID never used comes first, then the one released longest ago.
CREATE FUNCTION @extschema@.idgen_free_worker(largest integer) RETURNS integer
	LANGUAGE sql STABLE
	RETURN (
		SELECT free.worker::integer
		FROM (
			(SELECT 1::bigint AS worker, NULL::timestamptz AS released_at
			 UNION SELECT worker + 1::bigint AS worker, NULL AS released_at FROM @extschema@.idgen_worker_claims
			 EXCEPT SELECT worker, NULL AS released_at FROM @extschema@.idgen_worker_claims)
			UNION ALL
			SELECT worker, released_at FROM @extschema@.idgen_worker_claims WHERE released_at IS NOT NULL
		) AS free
		WHERE free.worker BETWEEN 1 AND largest
		ORDER BY free.released_at NULLS FIRST, free.worker
		LIMIT 1);
COMMENT ON FUNCTION @extschema@.idgen_free_worker(integer) IS 'internal: the worker ID that the next claim gets';

CREATE FUNCTION @extschema@.idgen_lock_workers() RETURNS void
	LANGUAGE sql
	BEGIN ATOMIC
		SELECT pg_advisory_xact_lock('@extschema@.idgen_worker_claims'::regclass::integer, 0);
	END;
COMMENT ON FUNCTION @extschema@.idgen_lock_workers() IS 'internal: makes claims and releases take turns';

-- Answers with the worker ID and, if the name has moved, a space and its last server.
CREATE FUNCTION @extschema@.idgen_register_worker(node text, claimant text, largest integer, wanted integer) RETURNS text
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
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
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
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
		SELECT json_build_object('clock', clock_timestamp(), 'holder', node_name, 'server', server, 'same', server = asker)
		FROM (SELECT) AS one_row LEFT JOIN @extschema@.idgen_workers ON worker = its_worker);
COMMENT ON FUNCTION @extschema@.idgen_answer_poll(text, integer) IS
	'internal: the coordinator''s clock, and who holds a worker ID';

-- Sequencers

CREATE TABLE @extschema@.idgen_sequencers (
	name text COLLATE "C" PRIMARY KEY,
	granted_through bigint NOT NULL,
	range_size bigint NOT NULL,
	max_value bigint NOT NULL,
	dropped_at timestamptz
);
COMMENT ON TABLE @extschema@.idgen_sequencers IS 'each sequencer, even if dropped, and how far it has got; kept by idgen';

CREATE TABLE @extschema@.sequencer_ranges (
	name text COLLATE "C" NOT NULL,
	first_id bigint NOT NULL,
	last_id bigint NOT NULL,
	node text NOT NULL,
	granted_at timestamptz NOT NULL,
	PRIMARY KEY (name, first_id)
);
COMMENT ON TABLE @extschema@.sequencer_ranges IS
	'on the coordinator, which node was granted which range; only a record, so old rows may be deleted';

CREATE FUNCTION @extschema@.sequencer_known(given text) RETURNS text
	LANGUAGE sql
	BEGIN ATOMIC
		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('sequencer "%s" does not exist', stored),
			format('Database "%s" has none of that name.', current_database()),
			'Run sequencer_create() on the coordinator, and commit.'::text)
		FROM @extschema@.idgen_registry_name(given) AS stored
		WHERE NOT EXISTS (SELECT FROM @extschema@.idgen_sequencers WHERE name = stored);

		SELECT @extschema@.idgen_registry_name(given);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_known(text) IS 'internal: the stored name of a sequencer, which must exist';

CREATE FUNCTION @extschema@.sequencer_lock(given text) RETURNS @extschema@.idgen_sequencers
	LANGUAGE sql
	BEGIN ATOMIC
		SELECT @extschema@.sequencer_known(given);
		SELECT FROM @extschema@.idgen_sequencers WHERE name = @extschema@.idgen_registry_name(given) FOR UPDATE;

		SELECT @extschema@.idgen_refuse('undefined_object'::text,
			format('sequencer "%s" was dropped', name),
			format('It had granted IDs up to %s.', granted_through),
			'Create a sequencer of another name that starts above that.'::text)
		FROM @extschema@.idgen_sequencers
		WHERE name = @extschema@.idgen_registry_name(given) AND dropped_at IS NOT NULL;

		SELECT found FROM @extschema@.idgen_sequencers AS found WHERE name = @extschema@.idgen_registry_name(given);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_lock(text) IS 'internal: locks and returns a sequencer, which must be in use';

CREATE FUNCTION @extschema@.sequencer_create(
	name text, start bigint DEFAULT 1, range_size bigint DEFAULT 100000, max_value bigint DEFAULT NULL) RETURNS void
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.idgen_refuse('invalid_parameter_value'::text,
			format('invalid %s for sequencer "%s"', argument, @extschema@.idgen_registry_name(name)),
			format('It is %s.', coalesce(value::text, 'null')),
			format('Use a value from %s to %s.', low, high))
		FROM (VALUES
			('start', start, 0, 9223372036854775807),
			('range_size', range_size, 1, 1000000000),
			('max_value', coalesce(max_value, start), start, 9223372036854775807)) AS limits (argument, value, low, high)
		WHERE value BETWEEN low AND high IS NOT TRUE;

		WITH created AS (
			INSERT INTO @extschema@.idgen_sequencers (name, granted_through, range_size, max_value)
			VALUES (@extschema@.idgen_registry_name(name), start - 1, range_size, coalesce(max_value, 9223372036854775807))
			ON CONFLICT DO NOTHING
			RETURNING true)
		SELECT @extschema@.idgen_refuse('duplicate_object'::text,
			format('the name "%s" is taken', @extschema@.idgen_registry_name(name)),
			'A sequencer keeps its name even when dropped, since nodes may still hold its ranges.'::text,
			'Choose another name.'::text)
		WHERE NOT EXISTS (SELECT FROM created);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_create(text, bigint, bigint, bigint) IS
	'on the coordinator, makes a named source of small, dense IDs';

CREATE FUNCTION @extschema@.sequencer_drop(name text) RETURNS void
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.sequencer_lock(name);

		UPDATE @extschema@.idgen_sequencers AS sequencer SET dropped_at = clock_timestamp()
		WHERE sequencer.name = @extschema@.idgen_registry_name(sequencer_drop.name);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_drop(text) IS
	'on the coordinator, ends a sequencer''s grants; nodes still use up what they hold';

CREATE FUNCTION @extschema@.sequencer_advance(name text, past bigint) RETURNS bigint
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT @extschema@.idgen_refuse('invalid_parameter_value'::text,
			format('cannot advance sequencer "%s" past %s', sequencer.name, coalesce(past::text, 'null')),
			format('Its max_value is %s.', max_value),
			'Pass the largest ID that may be in use.'::text)
		FROM @extschema@.sequencer_lock(name) AS sequencer
		WHERE past <= max_value IS NOT TRUE;

		UPDATE @extschema@.idgen_sequencers AS sequencer SET granted_through = greatest(granted_through, past)
		WHERE sequencer.name = @extschema@.idgen_registry_name(sequencer_advance.name)
		RETURNING granted_through;
	END;
COMMENT ON FUNCTION @extschema@.sequencer_advance(text, bigint) IS
	'on the coordinator, makes later grants start above a number; returns what they now start above';

-- "held" is the end of the asker's last range, or -1. src/restock.c says why a
-- node may ask for up to 32 ranges.
CREATE FUNCTION @extschema@.sequencer_grant(
	sequencer text, ranges integer, asker text, held bigint, OUT first_id bigint, OUT last_id bigint)
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp
	BEGIN ATOMIC
		SELECT CASE
			WHEN held > granted_through THEN @extschema@.idgen_refuse('data_corrupted'::text,
				format('the coordinator has lost grants of sequencer "%s"', name),
				format('It remembers IDs up to %s, but this node was granted IDs up to %s.', granted_through, held),
				'Run sequencer_advance() on the coordinator, past every ID that any node has used or holds.'::text)
			WHEN granted_through >= max_value THEN @extschema@.idgen_refuse('sequence_generator_limit_exceeded'::text,
				format('sequencer "%s" has reached its max_value', name),
				format('All IDs up to %s have been granted.', max_value),
				'Create a sequencer of another name that starts above that.'::text)
			END
		FROM @extschema@.sequencer_lock(sequencer);

		WITH granted AS (
			INSERT INTO @extschema@.sequencer_ranges (name, first_id, last_id, node, granted_at)
			SELECT name, granted_through + 1,
				granted_through + least(range_size * least(greatest(ranges, 1), 32), max_value::numeric - granted_through),
				coalesce((SELECT min(node_name) FROM @extschema@.idgen_workers WHERE server = asker), asker),
				clock_timestamp()
			FROM @extschema@.idgen_sequencers WHERE name = @extschema@.idgen_registry_name(sequencer)
			RETURNING name, first_id, last_id)
		UPDATE @extschema@.idgen_sequencers AS source SET granted_through = granted.last_id
		FROM granted WHERE source.name = granted.name
		RETURNING granted.first_id, granted.last_id;
	END;
COMMENT ON FUNCTION @extschema@.sequencer_grant(text, integer, text, bigint) IS
	'internal: the coordinator''s side of sequencer_nextval; grant it to the role that nodes connect as';

CREATE FUNCTION @extschema@.sequencer_owner(name text, id bigint) RETURNS text
	LANGUAGE sql STABLE STRICT
	RETURN (
		SELECT nearest.node
		FROM @extschema@.sequencer_known(name) AS stored,
			LATERAL (
				SELECT node, last_id FROM @extschema@.sequencer_ranges AS granted
				WHERE granted.name = stored AND first_id <= id ORDER BY first_id DESC LIMIT 1) AS nearest
		WHERE id <= nearest.last_id);
COMMENT ON FUNCTION @extschema@.sequencer_owner(text, bigint) IS
	'on the coordinator, the node that was granted an ID, or NULL';

-- Whoever dumps the database reads the tables, and its owner restores them.
SELECT pg_extension_config_dump('@extschema@.idgen_worker_claims', '');
SELECT pg_extension_config_dump('@extschema@.idgen_sequencers', '');
SELECT pg_extension_config_dump('@extschema@.sequencer_ranges', '');

SET LOCAL search_path = @extschema@, pg_temp;

GRANT SELECT ON idgen_worker_claims, idgen_workers, idgen_sequencers, sequencer_ranges TO PUBLIC;
GRANT INSERT ON idgen_worker_claims, idgen_sequencers, sequencer_ranges TO pg_database_owner;
GRANT DELETE ON sequencer_ranges TO pg_database_owner;

REVOKE ALL ON FUNCTION
	idgen_lock_workers(), sequencer_lock(pg_catalog.text),
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text),
	sequencer_create(pg_catalog.text, bigint, bigint, bigint), sequencer_drop(pg_catalog.text),
	sequencer_advance(pg_catalog.text, bigint), sequencer_grant(pg_catalog.text, integer, pg_catalog.text, bigint)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	idgen_register_worker(pg_catalog.text, pg_catalog.text, integer, integer), idgen_release_worker(pg_catalog.text),
	sequencer_create(pg_catalog.text, bigint, bigint, bigint), sequencer_drop(pg_catalog.text),
	sequencer_advance(pg_catalog.text, bigint), sequencer_grant(pg_catalog.text, integer, pg_catalog.text, bigint)
	TO pg_database_owner WITH GRANT OPTION;

