-- What ids.sql and the partition functions need from the type flake. The portable script,
-- which has no such type, has its own version of this file.

CREATE FUNCTION idgen_flake_type() RETURNS pg_catalog.regtype
	LANGUAGE sql STABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT pg_typeof(NULL::@extschema@.flake)
$$;
COMMENT ON FUNCTION idgen_flake_type() IS 'internal: the type flake';

CREATE FUNCTION idgen_flake_text(id numeric) RETURNS pg_catalog.text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT id::@extschema@.flake::text
$$;
COMMENT ON FUNCTION idgen_flake_text(numeric) IS 'internal: a number as a flake prints it';

CREATE FUNCTION idgen_flake_number(id pg_catalog.text) RETURNS numeric
	LANGUAGE sql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT id::@extschema@.flake::numeric
$$;
COMMENT ON FUNCTION idgen_flake_number(pg_catalog.text) IS 'internal: the inverse of idgen_flake_text';
