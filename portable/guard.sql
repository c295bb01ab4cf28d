-- Keeping the tools from a role that has them only through a blanket grant.
--
-- The tools run SQL and show the catalogs, and a host may offer to the web every function
-- that a role can execute. Taking EXECUTE away is not enough: GRANT ALL ON ALL ROUTINES
-- gives it back, and so does a restore under default privileges or without grants. None
-- of those gives a grant option. So assemble makes every tool call this first.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_guard() RETURNS void
	LANGUAGE plpgsql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF NOT has_function_privilege('@schema@.idgen_portable_guard()'::regprocedure, 'EXECUTE WITH GRANT OPTION') THEN
		RAISE insufficient_privilege USING
			MESSAGE = 'permission denied for the tools of the portable idgen',
			HINT = format('The script''s owner can CALL @schema@.idgen_portable_grant_tools(%L).', quote_ident(current_user));
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_guard IS 'internal: refuses a caller who was not given the tools';
