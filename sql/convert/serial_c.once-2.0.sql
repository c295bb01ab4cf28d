-- With this step, nextval() always wraps around to 1, and never gives the ID after the last.
CREATE SEQUENCE idgen_lastval INCREMENT 9223372036854775807 CYCLE;
COMMENT ON SEQUENCE idgen_lastval IS 'internal: how snowflake_serial() hands its ID to lastval()';

-- lastval() asks for this right.
GRANT SELECT ON SEQUENCE idgen_lastval TO PUBLIC;

-- Its value matters only to the connection that set it.
DO $$
BEGIN
	IF pg_catalog.current_setting('server_version_num')::integer OPERATOR(pg_catalog.>=) 150000 THEN
		ALTER SEQUENCE idgen_lastval SET UNLOGGED;
	END IF;
END
$$;
