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
		RETURN (
			SELECT string_agg(lpad(to_hex((div(id, 2::numeric ^ shift) % (1::bigint << 32))::bigint), 8, '0'), '' ORDER BY shift DESC)::uuid
			FROM generate_series(0, 96, 32) AS shift);
	ELSIF type = @extschema@.idgen_flake_type() THEN
		RETURN @extschema@.idgen_flake_text(id);
	END IF;
	RETURN trim_scale(id);
END
$$;
COMMENT ON FUNCTION idgen_id_text(numeric, pg_catalog.regtype) IS 'internal: an ID as a column of that type prints it';

CREATE FUNCTION idgen_id_number(id pg_catalog.text, type pg_catalog.regtype) RETURNS numeric
	LANGUAGE plpgsql STABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	IF type = 'uuid'::regtype THEN
		RETURN (
			SELECT trunc(sum(('x' || substr(replace(id, '-', ''), 25 - shift / 4, 8))::bit(32)::bigint * 2::numeric ^ shift))
			FROM generate_series(0, 96, 32) AS shift);
	ELSIF type = @extschema@.idgen_flake_type() THEN
		RETURN @extschema@.idgen_flake_number(id);
	END IF;
	RETURN id::numeric;
END
$$;
COMMENT ON FUNCTION idgen_id_number(pg_catalog.text, pg_catalog.regtype) IS 'internal: the inverse of idgen_id_text';

CREATE FUNCTION idgen_ids_per_ms(kind pg_catalog.text) RETURNS numeric
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
BEGIN
	RETURN trunc(2::numeric ^ CASE kind WHEN 'flake' THEN 64 ELSE 80 END);
END
$$;
COMMENT ON FUNCTION idgen_ids_per_ms(pg_catalog.text) IS 'internal: how many numbers a millisecond spans in IDs of kind flake or uuid_v7';

-- The smallest numbers of some layouts are no IDs, but a partition's bound may lie among them.
-- Their time is that of an ID a quarter of the layout later, less that quarter.
CREATE FUNCTION idgen_snowflake_place(id bigint, layout snowflake_layout) RETURNS pg_catalog.timestamptz
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp SET TimeZone = 'UTC'
AS $$
DECLARE
	quarter CONSTANT bigint := @extschema@.snowflake_max('infinity'::timestamptz, layout) / 4 + 1;
BEGIN
	IF id >= quarter THEN
		RETURN NULL;
	END IF;
	RETURN @extschema@.snowflake_time(id + quarter, layout)
		- (@extschema@.snowflake_time(2 * quarter, layout) - @extschema@.snowflake_time(quarter, layout));
END
$$;
COMMENT ON FUNCTION idgen_snowflake_place(bigint, snowflake_layout) IS
	'internal: the time at which a number below a layout''s first ID sorts';

CREATE FUNCTION idgen_id_time(id numeric, kind pg_catalog.text, layout snowflake_layout) RETURNS pg_catalog.timestamptz
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	timestamps_end_ms CONSTANT bigint := 9224318016000000;
	day_ms CONSTANT integer := 86400000;
	unix_ms numeric;
BEGIN
	IF id < 0 OR id >= 2::numeric ^ (CASE kind WHEN 'snowflake' THEN 63 ELSE 128 END) THEN
		RETURN NULL;
	ELSIF kind = 'snowflake' THEN
		RETURN coalesce(@extschema@.snowflake_time(trunc(id)::bigint, layout), @extschema@.idgen_snowflake_place(trunc(id)::bigint, layout));
	END IF;

	unix_ms := div(id, @extschema@.idgen_ids_per_ms(kind));
	IF unix_ms >= timestamps_end_ms THEN
		RETURN NULL;
	END IF;
	RETURN (timestamp 'epoch' + div(unix_ms, day_ms) * interval '1 day' + unix_ms % day_ms * interval '1 ms') AT TIME ZONE 'UTC';
END
$$;
COMMENT ON FUNCTION idgen_id_time(numeric, pg_catalog.text, snowflake_layout) IS
	'internal: the time at which a number sorts among IDs of kind snowflake, flake or uuid_v7; NULL if before or after them all';
