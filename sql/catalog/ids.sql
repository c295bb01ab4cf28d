-- IDs of every kind as numbers, so that one piece of code can compare them all.
-- A flake or UUID counts as an unsigned number of 128 bits.

CREATE FUNCTION idgen_column_type(relation pg_catalog.regclass, column_number smallint) RETURNS pg_catalog.regtype
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	type oid := (SELECT atttypid FROM pg_attribute WHERE (attrelid, attnum) = (relation, column_number));
	base oid;
BEGIN
	LOOP
		SELECT typbasetype INTO base FROM pg_type WHERE oid = type AND typtype = 'd';
		EXIT WHEN NOT FOUND;
		type := base;
	END LOOP;
	RETURN type;
END
$$;
COMMENT ON FUNCTION idgen_column_type(pg_catalog.regclass, smallint) IS
	'internal: the type of a column, or the type under its domains';

CREATE FUNCTION idgen_id_text(id numeric, type pg_catalog.regtype) RETURNS pg_catalog.text
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF type = 'uuid'::regtype THEN
		RETURN id::@extschema@.flake::uuid::text;
	ELSIF type = pg_typeof(NULL::@extschema@.flake) THEN
		RETURN id::@extschema@.flake::text;
	END IF;
	RETURN id::text;
END
$$;
COMMENT ON FUNCTION idgen_id_text(numeric, pg_catalog.regtype) IS 'internal: an ID as a column of that type prints it';

CREATE FUNCTION idgen_id_number(id pg_catalog.text, type pg_catalog.regtype) RETURNS numeric
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF type = 'uuid'::regtype THEN
		RETURN id::uuid::@extschema@.flake::numeric;
	ELSIF type = pg_typeof(NULL::@extschema@.flake) THEN
		RETURN id::@extschema@.flake::numeric;
	END IF;
	RETURN id::numeric;
END
$$;
COMMENT ON FUNCTION idgen_id_number(pg_catalog.text, pg_catalog.regtype) IS 'internal: the inverse of idgen_id_text';

CREATE FUNCTION idgen_id_time(id numeric, kind pg_catalog.text, layout snowflake_layout) RETURNS pg_catalog.timestamptz
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF id < 0 OR id >= 2::numeric ^ (CASE kind WHEN 'snowflake' THEN 63 ELSE 128 END) THEN
		RETURN NULL;
	ELSIF kind = 'snowflake' THEN
		RETURN @extschema@.snowflake_time(trunc(id)::bigint, layout);
	ELSIF kind = 'flake' THEN
		RETURN @extschema@.flake_time(trunc(id)::@extschema@.flake);
	END IF;
	-- A version 7 UUID has its milliseconds 16 bits higher than a flake has.
	RETURN @extschema@.flake_time(div(id, 65536)::@extschema@.flake);
END
$$;
COMMENT ON FUNCTION idgen_id_time(numeric, pg_catalog.text, snowflake_layout) IS
	'internal: the time at which a number sorts among IDs of kind snowflake, flake or uuid_v7; NULL if before or after them all';
