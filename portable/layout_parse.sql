-- Reading a layout from text, and its canonical text.
--
--	layout = preset [ "," "epoch=" epoch ]
--	       | item { "," item }
--	item   = field "=" bits | "tick=" duration | "epoch=" epoch
--
-- Letter case and spaces around any part do not matter.

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_trim(typed text) RETURNS text
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN btrim(typed, E' \t\n\r\f\013');
COMMENT ON FUNCTION @schema@.idgen_portable_trim IS 'internal: text without the spaces around it';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_fields(layout @schema@.idgen_portable_layout) RETURNS text
	LANGUAGE sql IMMUTABLE STRICT PARALLEL SAFE
	RETURN format('time=%s,%s,tick=%s,epoch=%sZ',
		layout.time_bits,
		(SELECT string_agg(field || '=' || bits, ',' ORDER BY shift DESC)
		FROM (VALUES
			('datacenter', layout.datacenter_bits, layout.datacenter_shift),
			('worker', layout.worker_bits, layout.worker_shift),
			('sequence', layout.sequence_bits, layout.sequence_shift)) AS fields (field, bits, shift)
		WHERE bits > 0),
		CASE layout.tick_ms WHEN 1000 THEN '1s' ELSE layout.tick_ms || 'ms' END,
		to_jsonb(@schema@.idgen_portable_time(layout.epoch_ms) AT TIME ZONE 'UTC') #>> '{}');
COMMENT ON FUNCTION @schema@.idgen_portable_fields IS 'internal: the canonical field list, even of a preset';

CREATE OR REPLACE FUNCTION @schema@.idgen_portable_parse_tick(typed text) RETURNS numeric
	LANGUAGE sql IMMUTABLE PARALLEL SAFE
	RETURN substring(typed FROM '^([+]?([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]{1,2})?)[[:space:]]*[mu]?s$')::numeric
		* CASE right(typed, 2) WHEN 'us' THEN 0.001 WHEN 'ms' THEN 1 ELSE 1000 END;
COMMENT ON FUNCTION @schema@.idgen_portable_parse_tick IS 'internal: a duration in milliseconds, or NULL';

-- Takes the fields from high to low, none of them twice.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_place_fields(
	fields text[], widths integer[], INOUT layout @schema@.idgen_portable_layout, OUT problem text)
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	total integer := 0;
	max_bits integer;
BEGIN
	FOR i IN REVERSE cardinality(fields)..1 LOOP
		CASE fields[i]
			WHEN 'time' THEN
				max_bits := 62;
				layout.time_bits := widths[i];
			WHEN 'datacenter' THEN
				max_bits := 31;
				layout.datacenter_bits := widths[i];
				layout.datacenter_shift := total;
			WHEN 'worker' THEN
				max_bits := 31;
				layout.worker_bits := widths[i];
				layout.worker_shift := total;
			WHEN 'sequence' THEN
				max_bits := 20;
				layout.sequence_bits := widths[i];
				layout.sequence_shift := total;
		END CASE;
		IF widths[i] > max_bits THEN
			problem := format('Field "%s" has %s bits, and can have at most %s.', fields[i], widths[i], max_bits);
			RETURN;
		END IF;
		total := total + widths[i];
	END LOOP;

	problem := CASE
		WHEN fields[1] IS DISTINCT FROM 'time' THEN 'The first field must be "time".'
		WHEN layout.sequence_bits = 0 THEN 'Field "sequence" is missing.'
		WHEN total > 63 THEN format('The fields have %s bits in all, and a positive bigint has 63.', total) END;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_place_fields IS
	'internal: a layout with these fields, or a sentence that says which rule they break';

-- The result has a name only if it started from a preset.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_parse_items(
	items text[], OUT layout @schema@.idgen_portable_layout, OUT problem text, OUT is_of_epoch boolean)
	LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	item text;
	name text;
	value text;
	seen text[] := '{}';
	fields text[] := '{}';
	widths integer[] := '{}';
	tick_ms numeric;
	epoch_ms numeric := (@schema@.idgen_portable_preset('default'::text)).epoch_ms;
	placed record;
BEGIN
	layout := ROW(NULL::text, 0::bigint, 1, 0, 0, 0, 0, 0, 0, 0);
	FOREACH item IN ARRAY items LOOP
		item := @schema@.idgen_portable_trim(item);
		name := @schema@.idgen_portable_trim(split_part(item, '=', 1));
		value := @schema@.idgen_portable_trim(substr(item, strpos(item, '=') + 1));

		IF item = '' THEN
			problem := 'The layout, or an item between its commas, is empty.';
		ELSIF item NOT LIKE '%=%' AND seen <> '{}' THEN
			problem := format('Item "%s" is not of the form name=value.', item);
		ELSIF item NOT LIKE '%=%' THEN
			layout := @schema@.idgen_portable_preset(item);
			epoch_ms := layout.epoch_ms;
			problem := CASE WHEN layout IS NULL THEN format('There is no preset "%s".', item) END;
		ELSIF layout.name IS NOT NULL AND name <> 'epoch' THEN
			problem := format('Only an epoch can follow a preset, not "%s".', name);
		ELSIF name = ANY (seen) THEN
			problem := format(CASE WHEN name = ANY (fields) THEN 'Field "%s"' ELSE 'The %s' END || ' is given twice.', name);
		ELSIF name = 'epoch' THEN
			SELECT * INTO epoch_ms, problem FROM @schema@.idgen_portable_parse_epoch(value);
			is_of_epoch := problem IS NOT NULL;
		ELSIF name = 'tick' THEN
			tick_ms := @schema@.idgen_portable_parse_tick(value);
			IF tick_ms IN (1, 10, 100, 1000) THEN
				layout.tick_ms := tick_ms;
			ELSE
				problem := format('The tick must be 1ms, 10ms, 100ms or 1s, not "%s".', value);
			END IF;
		ELSIF name NOT IN ('time', 'datacenter', 'worker', 'sequence') THEN
			problem := format('There is no field "%s"; the fields are time, datacenter, worker and sequence.', name);
		ELSIF value !~ '^[+]?0*([1-9]|[1-5][0-9]|6[0-3])$' THEN
			problem := format('Field "%s" needs a width of 1 to 63 bits, not "%s".', name, value);
		ELSE
			fields := fields || name;
			widths := widths || value::integer;
		END IF;

		IF problem IS NOT NULL THEN
			RETURN;
		END IF;
		seen := seen || name;
	END LOOP;

	IF layout.name IS NULL THEN
		placed := @schema@.idgen_portable_place_fields(fields, widths, layout);
		layout := placed.layout;
		problem := placed.problem;
	END IF;
	problem := coalesce(problem, CASE
		WHEN epoch_ms NOT BETWEEN -62135596800000 AND 253402300799999 THEN 'The epoch must lie in the years 1 to 9999.'
		WHEN epoch_ms % layout.tick_ms <> 0 THEN format('The epoch is not on a whole tick of %s ms.', layout.tick_ms) END);
	IF problem IS NULL THEN
		layout.epoch_ms := epoch_ms;
	END IF;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_parse_items IS
	'internal: the layout of some lower-case items, or a sentence that says what is wrong with them';

-- SECURITY DEFINER lets a role use a column's default without USAGE on our schema.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_parse(typed @schema@.snowflake_layout)
	RETURNS @schema@.idgen_portable_layout
	LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	fields_hint CONSTANT text := 'Name a preset from snowflake_layouts, or list fields from high to low, '
		'as in ''time=41,worker=10,sequence=12,tick=1ms,epoch=2025-01-01''.';
	preset @schema@.idgen_portable_layout := @schema@.idgen_portable_preset(typed::text);
	layout @schema@.idgen_portable_layout;
	parsed record;
BEGIN
	IF preset.name IS NOT NULL THEN
		RETURN preset;
	END IF;

	IF octet_length(typed) > 1024 THEN
		RAISE invalid_text_representation USING
			MESSAGE = 'snowflake layout is too long', DETAIL = 'A layout has at most 1024 bytes.', HINT = fields_hint;
	END IF;
	parsed := @schema@.idgen_portable_parse_items(regexp_split_to_array(lower(typed COLLATE "C"), ','));
	IF parsed.problem IS NOT NULL THEN
		RAISE invalid_text_representation USING
			MESSAGE = format('invalid snowflake layout "%s"', typed),
			DETAIL = parsed.problem,
			HINT = CASE WHEN parsed.is_of_epoch
				THEN 'Write the epoch as 2025-01-01, as 2025-01-01T00:00:00+08:00, or in Unix milliseconds.'
				ELSE fields_hint END;
	END IF;

	layout := parsed.layout;
	FOREACH preset IN ARRAY @schema@.idgen_portable_presets() LOOP
		layout.name := preset.name;
		IF layout = preset THEN
			RETURN preset;
		END IF;
	END LOOP;
	layout.name := @schema@.idgen_portable_fields(layout);
	RETURN layout;
END
$$;
COMMENT ON FUNCTION @schema@.idgen_portable_parse IS 'internal: reads a layout, and names it as the extension prints it';
