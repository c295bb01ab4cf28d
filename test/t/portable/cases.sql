-- Prints "call => outcome" for seeded cases. same_results.pl runs this against
-- idgen_portable.sql and the extension.
SET TimeZone = 'Asia/Kathmandu';
SELECT setseed(0.16) \gset unused_

CREATE FUNCTION pg_temp.outcome(call text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
	result text;
BEGIN
	EXECUTE format('SELECT ROW(%s)::text', call) INTO result;
	RETURN call || ' => ' || result;
EXCEPTION WHEN data_exception THEN
	RETURN call || ' => ' || SQLSTATE;
END
$$;
CREATE FUNCTION pg_temp.pick(low bigint, high bigint) RETURNS bigint RETURN low + floor(random() * (high - low + 1));

-- Fields in any order and of any width. Some break the rules.
CREATE TEMP TABLE layouts AS
	SELECT name AS typed FROM snowflake_layouts
	UNION ALL VALUES ('time=62,sequence=1,tick=1s'), ('time=1,sequence=1,epoch=0001-01-01'),
		('time=31,worker=31,sequence=1,epoch=9999-12-31T23:59:59.999'), ('Twitter , EPOCH = 29 Feb 2024 1:00 pm')
	UNION ALL
	SELECT concat_ws(',', 'time=' || pg_temp.pick(1, 48),
		(SELECT string_agg(field || '=' || pg_temp.pick(1, 14), ',' ORDER BY random())
		FROM unnest('{datacenter, worker, sequence}'::text[]) AS field WHERE random() < 0.7 OR field = 'sequence' OR n = 1),
		'tick=' || ('{1ms, 10 ms, 0.1s, 1s, 1000us}'::text[])[pg_temp.pick(1, 5)],
		'epoch=' || pg_temp.pick(-62135596800, 4000000000) * 1000 + 100 * (n % 5 = 0)::integer)
	FROM generate_series(1, 30) AS n;
SELECT pg_temp.outcome(format('snowflake_describe(%L)', typed)) FROM layouts;
DELETE FROM layouts WHERE pg_temp.outcome(format('snowflake_describe(%L)', typed)) LIKE '%=> 22P02';

SELECT pg_temp.outcome(format('snowflake_describe(%L)', 'tsid,epoch=' || day || time))
FROM unnest('{2024-02-29, 2025-02-29, 2025-04-31, 2025-1-2, 2025/13/01, 1 sept 2025, 20250102, 0000-01-01, jan 2025}'::text[]) AS day,
	unnest(ARRAY['', 't23:59:59.5z', ' 24:00', ' 10:00-03:30', ' 10:00 gmt', ' 10:00+16', 'z', ' bc', ' 12:61']) AS time;
SELECT pg_temp.outcome(format('snowflake_describe(%L)', 'time=+041,sequence=12,tick=' || tick))
FROM unnest('{1e1ms, .01s, 1.s, +1 s, -1s, s, 1min, 1sec, 0ms, 100000us}'::text[]) AS tick;

-- The ends of each layout's numbers, and some between them.
SELECT pg_temp.outcome(format('snowflake_decode(%1$L::bigint, %2$L), snowflake_time(%1$L::bigint, %2$L)', id, typed))
FROM layouts, snowflake_max('infinity', typed::snowflake_layout) AS last,
	unnest(ARRAY[NULL, -1, 0, last, least(last, 9223372036854775806) + 1, last & hashtextextended(typed, 1)]) AS id;
SELECT pg_temp.outcome(format('snowflake_worker(%1$s, %2$L), snowflake_sequence(%1$s, %2$L), snowflake_datacenter(%1$s, %2$L)',
	snowflake_max('infinity', typed::snowflake_layout) & hashtextextended(typed, 2), typed))
FROM layouts;

-- The ends of each layout's time, and of its fields.
SELECT pg_temp.outcome(format(call, moment, typed))
FROM layouts, snowflake_describe(typed::snowflake_layout),
	unnest(ARRAY[NULL, '-infinity', starts_at - '1 us'::interval, starts_at + '1.999999 s', '2025-06-07 08:09:10.111213',
		ends_at - '1 us'::interval, ends_at, '294246-12-31 23:59:59.999999+00']) AS moment,
	unnest(ARRAY['snowflake_max(%L, %L)', 'snowflake_make(%L, 0, 1, 0, %L)']) AS call;
SELECT pg_temp.outcome(format('snowflake_make(%L, %s, %L)', starts_at, arguments, typed))
FROM layouts, snowflake_describe(typed::snowflake_layout),
	unnest(ARRAY[workers - 1 || ', 0, 0', least(workers, 2147483647) || ', 0, 0', '0, -1, 0', '0, 64, 0', '0, 0, 1']) AS arguments;
SELECT pg_temp.outcome(format('snowflake_min(%2$L, ''js53''), snowflake_in_range(969955749132672, %1$L, %2$L, ''js53'')',
	since, since + span))
FROM unnest('{2014-08-28 03:15:42.5+00, 2014-08-28 03:15:43+00}'::timestamptz[]) AS since,
	unnest('{0, 0.4 s, 0.5 s, NULL}'::interval[]) AS span;
SELECT pg_temp.outcome(call) FROM unnest(ARRAY[
	'snowflake_nextval(NULL)', 'snowflake_generate(''default'', NULL)', 'snowflake_nextval(''default'', 1024)',
	'snowflake_nextval(''mastodon'', 1)', 'snowflake_nextval(''default,epoch=2200-01-01'')', 'snowflake_lastval(NULL)',
	'snowflake_nextval(''time=30,worker=1,sequence=1'')', 'snowflake_time(1, NULL)', 'snowflake_min(now(), NULL)',
	'snowflake_to_text(1, ''hex'')', 'idgen_advance(''infinity'')', 'idgen_advance(''-infinity'')', 'idgen_reset()']) AS call;

-- Text forms, whole and damaged.
SELECT pg_temp.outcome(format('snowflake_from_text(%L, %L)', input, form))
FROM unnest('{base62, base32, base64url, decimal}'::text[]) AS form, generate_series(0, 63, 2) AS shift,
	snowflake_to_text(hashint4extended(shift, 1) >> shift, form) AS written,
	unnest(ARRAY[written, ' ' || lower(written), substr(written, 2), written || '=', written || '0',
		overlay(written PLACING chr(pg_temp.pick(45, 122)::integer) FROM pg_temp.pick(1, 11)::integer)]) AS input;

-- UUIDs of every version and variant, and times on both sides of version 7's.
SELECT pg_temp.outcome(format('uuid_time(%1$L::uuid), uuid_v7_time(%1$L::uuid)',
	overlay(encode(substr(sha256(int4send(n)), 1, 16), 'hex') PLACING to_hex(n % 16) FROM 13)))
FROM generate_series(1, 500) AS n;
SELECT pg_temp.outcome(format(call, moment))
FROM generate_series(1, 100) AS n,
	to_timestamp(hashint4extended(n, 1) % 200000000000 + 150000000000 + n / 101.0) AS moment,
	unnest(ARRAY['uuid_v7_min(%1$L), uuid_v7_max(%1$L)', 'left(uuid_v7(%L)::text, 18)']) AS call;

-- Tokens and masks, with keys of every length.
SELECT pg_temp.outcome(format(call, id, left('ab_cd', n % 6), substr(sha512(int4send(n)), 1, n), substr(sha256(int4send(n)), 1, 16)))
FROM generate_series(15, 65) AS n, hashint4extended(n, 3) AS id,
	unnest(ARRAY['snowflake_to_token(%L, %L, %L)', 'snowflake_mask(%1$L, %4$L), snowflake_unmask(%1$L, %4$L)',
		'snowflake_from_token(snowflake_to_token(%L, %L, %L), %2$L, %4$L, %3$L)']) AS call;

-- Defaults, as the tools read them.
CREATE SCHEMA cases;
CREATE TABLE cases.defaults (
	plain bigint DEFAULT snowflake_generate(),
	spelled bigint DEFAULT snowflake_nextval(' JS53 '),
	named bigint DEFAULT snowflake_generate(worker => 3, layout => 'twitter,epoch=1 Feb 2025'),
	negative bigint DEFAULT snowflake_generate('tsid', -1),
	computed_worker bigint DEFAULT snowflake_generate('tsid', least(1, pg_backend_pid())),
	computed_layout bigint DEFAULT snowflake_generate(concat('js', '53')::snowflake_layout, 2),
	mistyped bigint DEFAULT snowflake_generate('js35'::text::snowflake_layout),
	narrow integer DEFAULT snowflake_serial('js53')::numeric(30, 2),
	sum bigint DEFAULT (snowflake_generate()::numeric + 1)::bigint,
	inside text DEFAULT 'it''s (' || snowflake_generate('js53'),
	quoted text DEFAULT 'public.snowflake_generate()',
	uuid uuid DEFAULT uuid_v7(),
	generated timestamptz GENERATED ALWAYS AS (snowflake_time(plain)) STORED);
SELECT column_name, generator, layout::text, worker, names_worker, is_bare FROM idgen_defaults() WHERE relation = 'cases.defaults'::regclass ORDER BY attnum;
SELECT severity, subject, problem FROM idgen_check() WHERE subject LIKE 'cases.%';
