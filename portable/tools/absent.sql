-- What the shared tools ask about parts of the extension that the script lacks.

CREATE OR REPLACE FUNCTION @schema@.idgen_flake_type() RETURNS regtype
	LANGUAGE sql STABLE PARALLEL SAFE
	RETURN NULL::regtype;
COMMENT ON FUNCTION @schema@.idgen_flake_type() IS 'internal: NULL, since there is no type flake';

CREATE OR REPLACE FUNCTION @schema@.idgen_flake_text(id numeric) RETURNS text
	LANGUAGE sql STABLE STRICT PARALLEL SAFE
	RETURN NULL::text;
COMMENT ON FUNCTION @schema@.idgen_flake_text(numeric) IS 'internal: NULL, since there is no type flake';

CREATE OR REPLACE FUNCTION @schema@.idgen_flake_number(id text) RETURNS numeric
	LANGUAGE sql STABLE STRICT PARALLEL SAFE
	RETURN NULL::numeric;
COMMENT ON FUNCTION @schema@.idgen_flake_number(text) IS 'internal: NULL, since there is no type flake';

CREATE OR REPLACE FUNCTION @schema@.idgen_largest_id(relation regclass, attnum smallint) RETURNS numeric
	LANGUAGE sql STABLE STRICT PARALLEL SAFE
	RETURN NULL::numeric;
COMMENT ON FUNCTION @schema@.idgen_largest_id(regclass, smallint) IS
	'internal: NULL, since a query could read the whole table';

CREATE OR REPLACE FUNCTION @schema@.idgen_convert_widen_online(subject text, wanted @schema@.idgen_convert_column[])
	RETURNS TABLE (phase text, statement text)
	LANGUAGE plpgsql VOLATILE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RAISE feature_not_supported USING
		MESSAGE = format('the portable idgen cannot widen %s online', subject),
		HINT = 'Pass online => false. Each step then locks a table and its neighbours while it rewrites them.';
END
$$;
COMMENT ON FUNCTION @schema@.idgen_convert_widen_online(text, @schema@.idgen_convert_column[]) IS
	'internal: refuses, since only the extension converts online';
