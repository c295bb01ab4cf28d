-- KSUID: a time in seconds and 128 random bits, as text.

CREATE FUNCTION idgen_ksuid() RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_ksuid' LANGUAGE c VOLATILE PARALLEL SAFE
	SUPPORT idgen_copy_support;
COMMENT ON FUNCTION idgen_ksuid() IS 'a new KSUID';

CREATE FUNCTION idgen_ksuid_time(id pg_catalog.text) RETURNS pg_catalog.timestamptz
	AS 'MODULE_PATHNAME', 'idgen_ksuid_time' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_ksuid_time(pg_catalog.text) IS 'when a KSUID was made, to the second';

CREATE FUNCTION idgen_ksuid_payload(id pg_catalog.text) RETURNS pg_catalog.text
	AS 'MODULE_PATHNAME', 'idgen_ksuid_payload' LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION idgen_ksuid_payload(pg_catalog.text) IS 'internal: the random part of a KSUID in hex, for idgen_inspect';
