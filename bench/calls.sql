-- Each of our functions beside a peer: whole queries of 200,000 calls, in pairs
-- whose order alternates.

CREATE SEQUENCE plain;
CREATE SEQUENCE cached CACHE 1000;
\ir instagram_style.sql

-- "n" is an ID of the default layout.
CREATE TABLE comparisons (position serial, ours text, theirs text, label text, needs text);
INSERT INTO comparisons (ours, theirs, label, needs) VALUES
	('snowflake_nextval()', $$nextval('plain')$$, 'nextval', NULL),
	('snowflake_nextval()', $$nextval('cached')$$, 'nextval with CACHE 1000', NULL),
	('snowflake_nextval()', 'clock_timestamp()', 'clock_timestamp', NULL),
	('snowflake_nextval()', 'instagram_style()', 'Instagram-style PL/pgSQL', NULL),
	('snowflake_nextval()', $$snowflake.nextval('per_shard')$$, 'pgEdge snowflake', 'snowflake.nextval(regclass)'),
	('flake_generate()', $$nextval('plain')$$, 'nextval', NULL),
	($$sequencer_nextval('bench')$$, $$nextval('plain')$$, 'nextval', NULL),
	('uuid_v4()', 'gen_random_uuid()', 'gen_random_uuid', NULL),
	('uuid_v4()', 'uuid_generate_v4()', 'uuid-ossp', 'uuid_generate_v4()'),
	('uuid_v7()', 'gen_random_uuid()', 'gen_random_uuid', NULL),
	('uuid_v7()', 'uuidv7()', 'uuidv7 of PostgreSQL 18', 'uuidv7()'),
	('uuid_v7()', 'uuid_generate_v7()', 'pg_uuidv7', 'uuid_generate_v7()'),
	($$uuid_v3(uuid_ns_dns(), n::text)$$, 'uuid_generate_v3(uuid_ns_dns(), n::text)', 'uuid-ossp', 'uuid_ns_dns()'),
	($$uuid_v5(uuid_ns_dns(), n::text)$$, 'uuid_generate_v5(uuid_ns_dns(), n::text)', 'uuid-ossp', 'uuid_ns_dns()'),
	('snowflake_worker(n)', '(n >> 12) & 1023', 'shift and mask', NULL),
	('snowflake_sequence(n)', 'n & 4095', 'mask', NULL),
	('snowflake_time(n)', 'to_timestamp(((n >> 22) + 1727712000000)::float8 / 1000)', 'shift and to_timestamp', NULL);
DELETE FROM comparisons WHERE needs IS NOT NULL AND to_regprocedure(needs) IS NULL;

CREATE FUNCTION ns_per_row(expression text) RETURNS float8 LANGUAGE sql
	RETURN seconds_for(format(
		'SELECT count(%s) FROM (SELECT generate_series(7778251575992320, 7778251576192319) AS n) AS numbers',
		expression)) * 1e9 / 200000;

CREATE TABLE call_runs (position int, ours_ns float8, theirs_ns float8);
DO $$
DECLARE
	pair comparisons;
	ours_ns float8;
	theirs_ns float8;
BEGIN
	FOR pair IN SELECT * FROM comparisons ORDER BY position LOOP
		-- Round 0 warms up.
		FOR round IN 0..21 LOOP
			IF round % 2 = 0 THEN
				ours_ns := ns_per_row(pair.ours);
				theirs_ns := ns_per_row(pair.theirs);
			ELSE
				theirs_ns := ns_per_row(pair.theirs);
				ours_ns := ns_per_row(pair.ours);
			END IF;
			INSERT INTO call_runs SELECT pair.position, ours_ns, theirs_ns WHERE round > 0;
		END LOOP;
		COMMIT;
		PERFORM pg_sleep_for(clock_lead) FROM idgen_status;
	END LOOP;
END
$$;

CREATE VIEW call_ratios AS
	SELECT split_part(ours, '(', 1) AS function, label AS against,
		round(median(ratios), 2) AS times_as_fast,
		round(percentile(ratios, 0.25), 2) AS lower_quartile,
		round(percentile(ratios, 0.75), 2) AS upper_quartile,
		round(median(ours_ns)) AS ours_ns, round(median(theirs_ns)) AS theirs_ns
	FROM comparisons JOIN (
		SELECT position, array_agg(theirs_ns / ours_ns) AS ratios,
			array_agg(ours_ns) AS ours_ns, array_agg(theirs_ns) AS theirs_ns
		FROM call_runs GROUP BY position) AS runs USING (position)
	ORDER BY position;

\pset title 'Calls: median of 21 paired runs'
TABLE call_ratios;
\echo 'These are bursts. The default layout sustains 4,096,000 IDs a second (244 ns each) and borrows time above that.'
\echo
