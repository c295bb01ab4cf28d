-- What the script is made of. assemble fills in the list from the comments.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_version() RETURNS text
	LANGUAGE sql STABLE PARALLEL SAFE
	RETURN '@version@';
COMMENT ON FUNCTION @schema@.idgen_portable_version IS 'the version of the portable idgen';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_members() RETURNS TABLE (type text, name text, is_tool boolean)
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	VALUES
@members@
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_members IS 'internal: the script''s objects, named as with its schema in search_path';
