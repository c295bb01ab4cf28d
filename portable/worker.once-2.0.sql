-- What a drawn worker must remember; draw.sql explains it.

CREATE FUNCTION @schema@.idgen_portable_resets() RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE RETURN 0;
COMMENT ON FUNCTION @schema@.idgen_portable_resets IS 'internal: how often idgen_reset() has replaced this function';

CREATE SEQUENCE @schema@.idgen_portable_timeline MINVALUE 0;
COMMENT ON SEQUENCE @schema@.idgen_portable_timeline IS 'internal: the last timeline that made IDs, and its turn';
