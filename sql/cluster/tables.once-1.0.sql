-- The coordinator's tables: claims of worker IDs, sequencers, and their ranges.
SET LOCAL search_path = pg_catalog, pg_temp;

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

-- Whoever dumps the database reads the tables, and its owner restores them.
SELECT pg_extension_config_dump('@extschema@.idgen_sequencers', '');
SELECT pg_extension_config_dump('@extschema@.sequencer_ranges', '');
SELECT pg_extension_config_dump('@extschema@.idgen_worker_claims', '');
