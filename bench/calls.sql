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

CREATE TABLE call_ratios AS
	SELECT split_part(ours, '(', 1) AS function, label AS against, result.*
	FROM comparisons, compare_calls(ours, theirs,
		'(SELECT generate_series(7778251575992320, 7778251576192319) AS n) AS numbers', 200000) AS result
	ORDER BY position;

\pset title 'Calls: median of 21 paired runs'
TABLE call_ratios;
\echo 'These are bursts. The default layout sustains 4,096,000 IDs a second (244 ns each) and borrows time above that.'
\echo
