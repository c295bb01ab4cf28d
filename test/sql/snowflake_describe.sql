-- What the text of a layout means. idgen_portable.sql must print the same.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';

SELECT name, fields FROM snowflake_layouts;
SELECT name, starts_at, ends_at, workers, ids_per_second, js_safe FROM snowflake_layouts;

-- A layout may outlast timestamptz.
SELECT ends_at FROM snowflake_describe('time=62,sequence=1,tick=1s');

-- However an epoch is spelled, no setting has a say in it.
CREATE FUNCTION pg_temp.epochs(style text, zone text) RETURNS SETOF text LANGUAGE sql AS $$
	SELECT set_config('DateStyle', style, true), set_config('TimeZone', zone, true);
	SELECT DISTINCT (snowflake_describe(('tsid,epoch=' || epoch)::snowflake_layout)).fields FROM unnest(ARRAY[
		'1738368000000', '2025-02-01', '2025-2-1', '2025/02/01', '2025.02.01', '2025-02-01 00:00',
		'2025-02-01T00:00:00', '2025-02-01t00:00:00.000z', '2025-02-01 00:00:00 UTC',
		'20250201T000000Z', '2025-02-01T08:00:00+08:00', '2025-02-01 05:30+0530',
		'2025-01-31 19:00:00-05', '1 Feb 2025', 'February 1 2025', '01-feb-2025 12:00 am'
	]) AS epoch
$$;
SELECT DISTINCT pg_temp.epochs(style, zone)
FROM unnest(ARRAY['SQL, DMY', 'German, MDY', 'Postgres, YMD']) AS style,
	unnest(ARRAY['Pacific/Kiritimati', 'America/New_York']) AS zone;

-- Malformed layouts.
CREATE FUNCTION pg_temp.refusal(typed text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	detail text;
BEGIN
	RETURN 'ACCEPTED as ' || (snowflake_describe(typed::snowflake_layout)).fields;
EXCEPTION WHEN invalid_text_representation THEN
	GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL;
	RETURN detail;
END
$$;
\pset format unaligned
\pset fieldsep '  =>  '
SELECT typed, pg_temp.refusal(typed) FROM unnest(ARRAY[
	'', 'default,', 'default,twitter', 'default,tick=1s', 'default,worker=5',
	'time=41,node=10,sequence=12', 'time=41,worker=5,worker=5,sequence=12',
	'time=42,worker=10,sequence=12', 'time=30,sequence=21', 'time=20,worker=32,sequence=1',
	'worker=10,time=41,sequence=12', 'sequence=12', 'time=41', 'epoch=0',
	'time=41,worker=0,sequence=12', 'time=-1,sequence=12', 'time=4x,sequence=12',
	'time=99999999999999999999,sequence=12', 'time=,sequence=12',
	'time=41,sequence=12,tick=1', 'time=41,sequence=12,tick=5ms', 'time=41,sequence=12,tick=1.4ms',
	'time=41,sequence=12,tick=1s,tick=1s', 'default,epoch=0,epoch=0',
	'js53,epoch=2025-01-01T00:00:00.5', 'default,epoch=2025-01-01T00:00:00.0001',
	'default,epoch=', 'default,epoch=today', 'default,epoch=infinity', 'default,epoch=epoch',
	'default,epoch=2025-02-30', 'default,epoch=01/02/2025', 'default,epoch=1 Feb 25',
	'default,epoch=2025-01-01 00:00 CST', 'default,epoch=2025-01-01 Europe/Paris',
	'default,epoch=2025-01-01 00:00 UTC+8',
	'default,epoch=2025', 'default,epoch=20250101', 'default,epoch=1735689600',
	'default,epoch=10000-01-01', 'default,epoch=99999999999999999999'
]) AS typed;
