-- Random and time-based UUIDs.
SET DateStyle = 'ISO';
SET TimeZone = 'UTC';

CREATE TEMP TABLE made AS
	SELECT n, clock_timestamp() AS before, uuid_v1() AS v1, uuid_v1('10:9a:dd:43:46:dd') AS v1_node,
		uuid_v4() AS v4, uuid_v6() AS v6, uuid_v7() AS v7, uuid_v7('2022-02-22 19:22:22') AS v7_at,
		clock_timestamp() AS after
	FROM generate_series(1, 10000) AS n;

-- Each bit as 0, 1, or "?" if it is set in 46 to 54 percent of the sample. That
-- is eight standard deviations, so chance does not fail the test.
CREATE FUNCTION pg_temp.pattern(ids uuid[], first_bit int) RETURNS text LANGUAGE sql
	RETURN (SELECT string_agg(CASE WHEN share IN (0, 1) THEN share::int::text
			WHEN share BETWEEN 0.46 AND 0.54 THEN '?' ELSE '!' END, '' ORDER BY bit)
		FROM generate_series(first_bit, 127) AS bit,
			LATERAL (SELECT avg(get_bit(uuid_send(id), bit # 7)) FROM unnest(ids) AS id) AS shares (share));
SELECT pg_temp.pattern(array_agg(v4), 0) AS v4, pg_temp.pattern(array_agg(v7), 70) AS v7_from_bit_70,
	pg_temp.pattern(array_agg(v7_at), 64) AS v7_at_low, pg_temp.pattern(array_agg(v6), 64) AS v6_low,
	pg_temp.pattern(array_agg(v1), 64) AS v1_low, pg_temp.pattern(array_agg(v1_node), 64) AS v1_node_low
FROM made \gx

-- No random word is used twice.
SELECT count(DISTINCT word) FROM made,
	unnest(ARRAY[uuid_msb(v4), uuid_lsb(v4), uuid_lsb(v7), uuid_lsb(v7_at)]) AS raw,
	LATERAL (SELECT raw & (1::bigint << 58) - 1) AS words (word);

SELECT generator, version, variant, count(*),
	bool_and(generated_at BETWEEN date_trunc('milliseconds', before) AND after + '1 ms') AS timely
FROM made,
	LATERAL (VALUES ('v1', v1), ('v1_node', v1_node), ('v4', v4), ('v6', v6), ('v7', v7)) AS ids (generator, id),
	uuid_decode(id)
GROUP BY 1, 2, 3 ORDER BY 1;
SELECT DISTINCT (uuid_decode(v1_node)).node FROM made;

SELECT count(*) FILTER (WHERE b.v7 > a.v7) AS v7_rises, count(*) FILTER (WHERE b.v6 > a.v6) AS v6_rises,
	count(*) FILTER (WHERE (uuid_decode(b.v1)).gregorian_ticks > (uuid_decode(a.v1)).gregorian_ticks) AS v1_rises
FROM made AS a JOIN made AS b ON b.n = a.n + 1;

SELECT uuid_v1(NULL);
