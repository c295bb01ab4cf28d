-- The coordinator's sequencers.
SET LOCAL search_path = pg_catalog, pg_temp;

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
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
	BEGIN ATOMIC
		SELECT @extschema@.sequencer_lock(name);

		UPDATE @extschema@.idgen_sequencers AS sequencer SET dropped_at = clock_timestamp()
		WHERE sequencer.name = @extschema@.idgen_registry_name(sequencer_drop.name);
	END;
COMMENT ON FUNCTION @extschema@.sequencer_drop(text) IS
	'on the coordinator, ends a sequencer''s grants; nodes still use up what they hold';

CREATE FUNCTION @extschema@.sequencer_advance(name text, past bigint) RETURNS bigint
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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

-- "held" is the end of the asker's last range, or -1. src/cluster/range_fetch.c says
-- why a node may ask for up to 32 ranges.
CREATE FUNCTION @extschema@.sequencer_grant(
	sequencer text, ranges integer, asker text, held bigint, OUT first_id bigint, OUT last_id bigint)
	LANGUAGE sql SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET session_replication_role = replica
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
