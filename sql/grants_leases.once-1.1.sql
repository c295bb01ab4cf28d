-- Leases have the same rules as claims.

GRANT SELECT ON idgen_worker_leases, idgen_leases TO PUBLIC;
GRANT INSERT ON idgen_worker_leases TO pg_database_owner;

REVOKE ALL ON FUNCTION
	idgen_lease_worker(pg_catalog.text, bigint, integer, bigint, bigint, bigint, integer, bigint, bigint, bigint),
	idgen_release_lease(integer)
	FROM PUBLIC;
GRANT EXECUTE ON FUNCTION
	idgen_lease_worker(pg_catalog.text, bigint, integer, bigint, bigint, bigint, integer, bigint, bigint, bigint),
	idgen_release_lease(integer)
	TO pg_database_owner WITH GRANT OPTION;
