-- Decoding and building Snowflake IDs, and bounds. idgen_portable.sql must print the same.
SET DateStyle = 'ISO';

-- IDs that the original systems, or other implementations of them, made.
CREATE TEMP TABLE known (layout snowflake_layout, id bigint, unix_ms bigint, datacenter int, worker int, sequence int);
INSERT INTO known VALUES
	('default', 7778251575992320, 1729566479688, 0, 658, 0),
	('twitter', 1888944671579078978, 1739194479256, 11, 8, 322),
	('twitter', 9223372036854775807, 3487858230208, 31, 31, 4095),
	('discord', 175928847299117063, 1462015105796, 1, 0, 7),
	('instagram', 11637205501278089, 1315607284721, 0, 1341, 905),
	('sonyflake', 133591991597858827, 1489156632040, 0, 11, 7),
	('sonyflake,epoch=2025-01-01', 8133680773856336513, 6583741132420, 0, 39553, 33),
	('hazelcast', 5300086112322770, 1516028439000, 0, 1234, 1),
	('mastodon', 103270115826048975, 1575776913849, 0, 0, 40911),
	('js53', 969955749132672, 1409195742000, 0, 0, 65484),
	('time=41,sequence=12,worker=10,epoch=1672531200000', 5374965388146508447, 2954022810561, 0, 671, 3968),
	('time=28,worker=22,sequence=13,tick=1s,epoch=2016-05-20T00:00:00+08:00',
		6261982282809573545, 1645921270000, 0, 2860348, 169);

CREATE TEMP VIEW agreement AS
	SELECT count(*) AS known,
		count(*) FILTER (WHERE snowflake_decode(id, layout) = (made_at, worker, sequence, datacenter)) AS decoded,
		count(*) FILTER (WHERE (snowflake_time(id, layout), snowflake_worker(id, layout),
			snowflake_sequence(id, layout), snowflake_datacenter(id, layout))
			= (made_at, worker, sequence, datacenter)) AS by_field,
		count(*) FILTER (WHERE snowflake_make(made_at, worker, sequence, datacenter, layout) = id) AS rebuilt,
		count(*) FILTER (WHERE id BETWEEN snowflake_min(made_at, layout) AND snowflake_max(made_at, layout)) AS bounded
	FROM known, LATERAL (SELECT to_timestamp(unix_ms / 1000) + unix_ms % 1000 * interval '1 ms') AS t (made_at);
SET TimeZone = 'Asia/Kathmandu';
TABLE agreement;
SET TimeZone = 'UTC';
TABLE agreement;

SELECT * FROM snowflake_decode(7778251575992320);

-- Numbers outside the layout, and a time outside timestamptz.
SELECT id, decoded.*, snowflake_time(id, 'js53'), snowflake_worker(id, 'js53')
FROM unnest(ARRAY[-1, 0, 2 ^ 53 - 1, 2 ^ 53]::bigint[]) AS id, snowflake_decode(id, 'js53') AS decoded;

-- "default" begins at 2^52 and "js53" at 2^40, however they are spelt. Other layouts begin at 0.
SELECT layout, id, decoded.*, snowflake_time(id, layout::snowflake_layout) IS NOT NULL AS has_time,
	num_nonnulls(snowflake_worker(id, layout::snowflake_layout), snowflake_sequence(id, layout::snowflake_layout),
		snowflake_datacenter(id, layout::snowflake_layout)) AS fields,
	snowflake_in_range(id, '-infinity', 'infinity', layout::snowflake_layout) AS in_range
FROM (VALUES ('default', 1::bigint << 52), ('time=41,worker=10,sequence=12', 1::bigint << 52), ('js53', 1::bigint << 40),
		('twitter', 0), ('js53,epoch=2020-01-01', 0)) AS layouts (layout, first_id),
	unnest(ARRAY[first_id - 1, first_id]) AS id, snowflake_decode(id, layout::snowflake_layout) AS decoded;
SELECT snowflake_time(2147483647) AS serial, snowflake_time(snowflake_max('2068-01-01', 'js53')) AS js53,
	snowflake_in_range(1::bigint << 52, NULL, 'infinity', 'default') AS since_null;

SELECT * FROM snowflake_decode(9223372036854775807, 'time=62,sequence=1,tick=1s');

-- Times round down to their tick, before 1970 and 2000 too.
SELECT snowflake_make('1960-01-01 00:00:01.999999', 0, 1, 0, 'time=40,sequence=4,tick=1s,epoch=1960-01-01') AS id_17,
	snowflake_min('1999-12-31 23:59:59.9999', 'mastodon') >> 16 AS ms_946684799999;

-- Bounds stop at the first and last tick.
SELECT time, snowflake_min(time, 'js53'), snowflake_max(time, 'js53')
FROM unnest(ARRAY['-infinity', '1999-01-01', '2000-01-01 00:00:01.5', '3000-01-01', 'infinity']::timestamptz[]) AS time;
SELECT snowflake_max('infinity', 'default'), snowflake_max('infinity', 'time=62,sequence=1,tick=1s');

-- Nothing is masked or wrapped.
SELECT snowflake_make('2025-01-01', 1024, 0);
SELECT snowflake_make('2025-01-01', -1, 0);
SELECT snowflake_make('2025-01-01', 0, 4096);
SELECT snowflake_make('2025-01-01', 0, 0, 1);
SELECT snowflake_make('2024-10-13 02:15:41.8239', 0, 0);
SELECT snowflake_make('2024-10-13 02:15:41.824', 0, 0) = 1::bigint << 52 AS first_id;
SELECT snowflake_make('2000-01-07 01:38:07', 0, 0, 0, 'js53');
SELECT snowflake_make('2094-06-07 07:47:35.552', 0, 0);
SELECT snowflake_make('2094-06-07 07:47:35.551', 1023, 4095);
SELECT snowflake_make('infinity', 0, 0, 0, 'time=62,sequence=1');
\echo :LAST_ERROR_SQLSTATE
