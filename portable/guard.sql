-- Keeping the tools and counters from a role that has them only through a blanket grant.
--
-- The tools run SQL and show the catalogs, and a host may offer to the web every function
-- that a role can execute. Taking EXECUTE away is not enough: GRANT ALL ON ALL ROUTINES
-- gives it back, and so does a restore under default privileges or without grants. None
-- of those gives a grant option, so we ask for one. assemble adds the call to each tool.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_refuse_caller() RETURNS boolean
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RAISE insufficient_privilege USING
		MESSAGE = 'permission denied for the tools of the portable idgen',
		HINT = format('The script''s owner can CALL @schema@.idgen_portable_grant_tools(%L).', quote_ident(current_user));
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_refuse_caller IS 'internal: reports a caller without the grant option on this function';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_guard() RETURNS boolean
	LANGUAGE sql STABLE PARALLEL SAFE
	RETURN CASE WHEN has_function_privilege('@schema@.idgen_portable_refuse_caller()'::regprocedure, 'EXECUTE WITH GRANT OPTION')
		THEN true ELSE @schema@.idgen_portable_refuse_caller() END;
COMMENT ON FUNCTION @schema@.idgen_portable_guard IS 'internal: true for the owner and those who were given the tools; else an error';
