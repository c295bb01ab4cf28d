-- The coordinator's leases of worker IDs.
SET LOCAL search_path = pg_catalog, pg_temp;

CREATE TABLE @extschema@.idgen_worker_leases (
	worker integer PRIMARY KEY,
	server text NOT NULL,
	since timestamptz NOT NULL,
	until timestamptz NOT NULL,
	request bigint NOT NULL,
	released_at timestamptz
);
COMMENT ON TABLE @extschema@.idgen_worker_leases IS 'the latest lease of each worker ID, even if released; kept by idgen';

SELECT pg_extension_config_dump('@extschema@.idgen_worker_leases', '');
