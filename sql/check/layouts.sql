-- Findings about layouts that do not fit the server or the date.

-- Pasted as it is, a new default would drop what the old one computes. Then the whole hint
-- is a comment, and has no real names, since a line break in one would end the comment.
CREATE FUNCTION idgen_default_hint(
	key idgen_default, new_type pg_catalog.text, new_call pg_catalog.text, remark pg_catalog.text) RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT format('%sALTER TABLE %s %sALTER COLUMN %s SET DEFAULT %s.%s; -- %s', preface, table_name,
		'ALTER COLUMN ' || column_name || ' TYPE ' || new_type || ', ', column_name, '@extschema@', new_call, remark)
	FROM (VALUES
		(false, '', key.relation::text, quote_ident(key.column_name)),
		(true, '-- Work this into the present default: ', '...', 'id')) AS form (computed, preface, table_name, column_name)
	WHERE computed = (NOT key.is_bare OR (key.names_worker AND key.worker IS NULL))
$$;
COMMENT ON FUNCTION idgen_default_hint(idgen_default, pg_catalog.text, pg_catalog.text, pg_catalog.text) IS
	'internal: the statement that gives a column another generator, and another type unless that is NULL';

CREATE FUNCTION idgen_layout_hint(key idgen_default, layout snowflake_layout, worker integer, remark pg_catalog.text)
	RETURNS pg_catalog.text
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT @extschema@.idgen_default_hint(key, NULL::text,
		format('snowflake_generate(%L::%s%s)', layout, pg_typeof(layout), ', ' || worker), remark)
$$;
COMMENT ON FUNCTION idgen_layout_hint(idgen_default, snowflake_layout, integer, pg_catalog.text) IS
	'internal: the statement that gives a column another layout or worker';

CREATE FUNCTION idgen_layout_bits(
	layout snowflake_layout,
	OUT time_bits integer, OUT datacenter_bits integer, OUT worker_bits integer, OUT sequence_bits integer, OUT spare_bits integer)
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT bits[1], bits[2], bits[3], bits[4], 63 - bits[1] - bits[2] - bits[3] - bits[4]
	FROM (
		SELECT array_agg(coalesce(substring(fields FROM field || '=([0-9]+)')::integer, 0) ORDER BY n)
		FROM @extschema@.snowflake_describe(layout),
			unnest('{time, datacenter, worker, sequence}'::text[]) WITH ORDINALITY AS listed (field, n)) AS widths (bits)
$$;
COMMENT ON FUNCTION idgen_layout_bits(snowflake_layout) IS
	'internal: the width of each field of a layout, and how many bits of a positive bigint it leaves unused';

CREATE FUNCTION idgen_layout_with(layout snowflake_layout, item pg_catalog.text, value pg_catalog.text) RETURNS snowflake_layout
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT regexp_replace(fields, item || '=[^,]*', item || '=' || value)::@extschema@.snowflake_layout
	FROM @extschema@.snowflake_describe(layout)
$$;
COMMENT ON FUNCTION idgen_layout_with(snowflake_layout, pg_catalog.text, pg_catalog.text) IS
	'internal: a layout with another value for one of its items';

-- Of the layouts that a setting does not fit, the narrowest is named.
CREATE FUNCTION idgen_check_settings_fit(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT DISTINCT ON (setting) 'error', setting,
		format('It is %s, and layout "%s" takes at most %s, so its IDs fail.', value, layout, room - 1),
		@extschema@.idgen_setting_hint(setting, value % room) || ' -- or another number, such that no two servers are alike'
	FROM (SELECT DISTINCT layout, names_worker FROM unnest(keys)) AS used,
		@extschema@.idgen_layout_bits(layout), @extschema@.idgen_status,
		LATERAL (VALUES
			('idgen.worker_id', CASE WHEN NOT names_worker THEN worker_id END, 1::bigint << worker_bits),
			('idgen.datacenter_id', datacenter_id, 1::bigint << datacenter_bits)) AS field (setting, value, room)
	WHERE value >= room
	ORDER BY setting, room, layout::text
$$;
COMMENT ON FUNCTION idgen_check_settings_fit(idgen_default[]) IS
	'internal: the rows of idgen_check() on a worker or datacenter setting too large for a layout in use';

CREATE FUNCTION idgen_check_named_workers(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', @extschema@.idgen_subject(relation, column_name),
		format('Its default names worker %s, and layout "%s" takes 0 to %s.', worker, layout, workers - 1),
		@extschema@.idgen_layout_hint(key, layout, (worker & (workers - 1))::integer, 'or another free worker'::text)
	FROM unnest(keys) AS key, @extschema@.snowflake_describe(layout)
	WHERE worker IS NOT NULL AND worker NOT BETWEEN 0 AND workers - 1
$$;
COMMENT ON FUNCTION idgen_check_named_workers(idgen_default[]) IS
	'internal: the rows of idgen_check() on defaults that name a worker outside their layout';

CREATE FUNCTION idgen_check_layout_starts(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT 'error', @extschema@.idgen_subject(relation, column_name),
		format('Layout "%s" does not begin until %s.', layout, starts_at),
		@extschema@.idgen_layout_hint(key, @extschema@.idgen_layout_with(layout, 'epoch'::text, yesterday), worker,
			'unless the clock is wrong'::text)
	FROM unnest(keys) AS key, @extschema@.snowflake_describe(layout),
		to_char(now() AT TIME ZONE 'UTC' - interval '1 day', 'YYYY-MM-DD"T00:00:00Z"') AS yesterday
	WHERE starts_at > now()
$$;
COMMENT ON FUNCTION idgen_check_layout_starts(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that have not begun';

-- More time bits continue the same IDs. With none to spare, only a wider number sorts after them.
CREATE FUNCTION idgen_check_layout_ends(keys idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
AS $$
	SELECT CASE WHEN ends_at <= now() THEN 'error' ELSE 'warning' END, @extschema@.idgen_subject(relation, column_name),
		format('Layout "%s" %s at %s.', layout, CASE WHEN ends_at <= now() THEN 'ended' ELSE 'ends' END, ends_at),
		CASE WHEN spare_bits > 0
			THEN @extschema@.idgen_layout_hint(key, @extschema@.idgen_layout_with(layout, 'time'::text, (time_bits + spare_bits)::text), worker,
				format('the same IDs, which grow past %s bits', 63 - spare_bits))
			ELSE @extschema@.idgen_default_hint(key, 'numeric'::text, 'flake_generate()'::text,
				'rewrites the table; change its foreign keys too'::text)
		END
	FROM unnest(keys) AS key, @extschema@.snowflake_describe(layout), @extschema@.idgen_layout_bits(layout)
	WHERE ends_at < now() + interval '5 years'
$$;
COMMENT ON FUNCTION idgen_check_layout_ends(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that end within five years';

CREATE FUNCTION idgen_check_layouts(defaults idgen_default[]) RETURNS SETOF idgen_finding
	LANGUAGE plpgsql STABLE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	-- A partition that only repeats its table's default is not reported again.
	keys CONSTANT @extschema@.idgen_default[] := ARRAY(
		SELECT DISTINCT ON (root, column_name, layout, worker) key
		FROM unnest(defaults) AS key, coalesce(pg_partition_root(relation), relation) AS root
		WHERE layout IS NOT NULL AND is_own
		ORDER BY root, column_name, layout, worker, relation <> root, relation);
BEGIN
	RETURN QUERY
	SELECT * FROM @extschema@.idgen_check_settings_fit(keys)
	UNION ALL SELECT * FROM @extschema@.idgen_check_named_workers(keys)
	UNION ALL SELECT * FROM @extschema@.idgen_check_layout_starts(keys)
	UNION ALL SELECT * FROM @extschema@.idgen_check_layout_ends(keys);
END
$$;
COMMENT ON FUNCTION idgen_check_layouts(idgen_default[]) IS
	'internal: the rows of idgen_check() on layouts that do not fit the server or the date';
