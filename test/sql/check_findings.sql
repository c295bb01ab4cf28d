-- idgen_check(): each finding, and that its hint makes it go away.
SET idgen.worker_id = 1;
SET client_min_messages = warning;
CREATE SCHEMA checked;
SET search_path = checked, public;
\pset format unaligned
\pset tuples_only on

-- Dates and long numbers follow the clock.
CREATE VIEW findings AS
	SELECT regexp_replace(concat_ws(E'\n  ', severity || ': ' || subject, problem, hint),
		'20[2-9]\d-\d\d-\d\d([ T][-+:.\dZ]*\d)?|(?<=largest ID, )[^,]*', '...', 'g')
	FROM idgen_check();
CREATE PROCEDURE follow_hints() LANGUAGE plpgsql AS $$
DECLARE
	statement text;
BEGIN
	FOREACH statement IN ARRAY ARRAY(SELECT hint FROM idgen_check()) LOOP
		EXECUTE statement;
	END LOOP;
END $$;

-- All is well, and asking makes no ID.
CREATE TABLE fine (id bigint PRIMARY KEY DEFAULT snowflake_generate(), parent bigint REFERENCES fine,
	flake flake UNIQUE DEFAULT flake_generate(), digits varchar(19) DEFAULT snowflake_generate(),
	short char(11) DEFAULT snowflake_to_text(snowflake_generate(), 'base62'),
	scaled bigint DEFAULT snowflake_generate() | (1::bigint << 62), js double precision DEFAULT snowflake_generate('js53'));
INSERT INTO fine SELECT FROM generate_series(1, 100);
SELECT snowflake_lastval() AS last_id \gset
TABLE findings;
SELECT snowflake_lastval() = :last_id;

-- Workers and datacenters
CREATE TABLE shard (id bigint DEFAULT snowflake_generate('instagram', 9000), other bigint DEFAULT snowflake_generate('mastodon', 0));
SET idgen.worker_id = 40;
SET idgen.datacenter_id = 1;
TABLE findings;
CALL follow_hints();
TABLE findings;
ALTER TABLE shard ALTER id SET DEFAULT snowflake_generate('js53', 32) * 10;
TABLE findings;
ALTER TABLE shard DROP id;
SET idgen.worker_id = -1;
TABLE findings;
DROP TABLE fine, shard;

-- Narrow keys and foreign keys, however far down the chain
CREATE DOMAIN small AS int;
CREATE TABLE narrow (a int DEFAULT snowflake_generate(), b numeric(20, 2) DEFAULT snowflake_generate(),
	c float8 DEFAULT snowflake_generate(), d small DEFAULT snowflake_generate(), e varchar(18) DEFAULT snowflake_generate()::text);
CREATE TABLE users (id bigint PRIMARY KEY DEFAULT snowflake_generate());
CREATE TABLE profiles (user_id bigint REFERENCES users, n int, PRIMARY KEY (n, user_id));
CREATE TABLE "Photos %s" (n int, "user" int, FOREIGN KEY (n, "user") REFERENCES profiles) PARTITION BY LIST (n);
CREATE TABLE photos_1 PARTITION OF "Photos %s" DEFAULT;
CREATE TABLE narrow_child () INHERITS (narrow);
TABLE findings;
CALL follow_hints();
TABLE findings;
DROP TABLE narrow, narrow_child, users, profiles, "Photos %s";

-- Lifetimes. 2^41 ms are 69.7 years, and 2^28 s are 8.5.
CREATE PROCEDURE make(name text, fields text, age interval) LANGUAGE plpgsql AS $$
BEGIN
	EXECUTE format('CREATE TABLE %I (id bigint DEFAULT snowflake_generate(%L))',
		name, fields || ',epoch=' || to_char(now() - age, 'YYYY-MM-DD'));
END $$;
CALL make('ends_in_4_years', 'time=28,worker=5,sequence=8,tick=1s', '4.4 years');
CALL make('ends_in_6_years', 'time=28,worker=5,sequence=8,tick=1s', '2.4 years');
CALL make('ended', 'time=41,worker=10,sequence=12', '71 years');
CALL make('not_begun', 'time=41,worker=10,sequence=12', '-1 year');
SELECT severity, subject, regexp_replace(problem, '".*"|[-\d]+ [\d:.+]+', '...', 'g'), regexp_replace(hint, 'epoch=[^'']*', '...')
FROM idgen_check();
CALL follow_hints();
TABLE findings;
INSERT INTO ended DEFAULT VALUES RETURNING id > 9223372036854775807;
DROP TABLE ends_in_4_years, ends_in_6_years, ended, not_begun;

-- IDs from the future are found through any index that begins with them, or in a small table.
CREATE TABLE by_key (id bigint PRIMARY KEY DEFAULT snowflake_generate(), filler char(1000) DEFAULT '');
CREATE TABLE by_descending (LIKE by_key INCLUDING DEFAULTS);
CREATE TABLE by_nulls (LIKE by_key INCLUDING DEFAULTS);
CREATE TABLE unindexed_large (LIKE by_key INCLUDING DEFAULTS);
CREATE TABLE unindexed_small (LIKE by_key INCLUDING DEFAULTS);
CREATE TABLE parted (LIKE by_key INCLUDING ALL) PARTITION BY HASH (id);
CREATE TABLE attached (LIKE by_key);
ALTER TABLE parted ATTACH PARTITION attached FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE INDEX ON by_descending (id) WHERE id < 5;
CREATE INDEX ON by_descending USING hash (id);
CREATE INDEX ON by_descending (id DESC, filler);
CREATE INDEX ON by_nulls (id);
CREATE INDEX ON unindexed_large (filler, id);
ALTER TABLE by_nulls ALTER id DROP NOT NULL;
INSERT INTO by_key SELECT generate_series(1, 200);
INSERT INTO by_key VALUES (snowflake_min(now() + '1 year', 'default'));
INSERT INTO by_descending TABLE by_key;
INSERT INTO by_nulls TABLE by_key UNION ALL VALUES (NULL::bigint, NULL);
INSERT INTO unindexed_large TABLE by_key;
INSERT INTO unindexed_small SELECT * FROM by_key ORDER BY id DESC LIMIT 3;
INSERT INTO parted TABLE by_key;
CREATE TABLE flakes (a flake DEFAULT flake_generate(), b uuid DEFAULT flake_generate(), c numeric DEFAULT flake_generate());
INSERT INTO flakes SELECT id, id, id FROM flake_min(now() + '1 year') AS id;
SELECT subject FROM idgen_check();
DELETE FROM by_key WHERE id > 200;
DROP TABLE by_descending, by_nulls, unindexed_large, parted, flakes;
TABLE findings;
CALL follow_hints();

-- After a switch to a narrower layout, new IDs sort below the old.
CREATE TABLE switched (id bigint PRIMARY KEY DEFAULT snowflake_generate());
INSERT INTO switched DEFAULT VALUES;
ALTER TABLE switched ALTER id SET DEFAULT snowflake_generate('js53');
INSERT INTO switched DEFAULT VALUES;
SELECT * FROM findings AS found (finding) WHERE finding ~ 'switched';
SELECT 'DELETE FROM switched WHERE id IN (' || split_part(hint, ';', 1) || ')' FROM idgen_check() WHERE subject ~ 'switched' \gexec
SELECT snowflake_time(id, 'js53') IS NOT NULL FROM switched;
DROP TABLE switched;

-- What the caller may not read is left out.
CREATE ROLE regress_idgen_monitor;
CREATE FUNCTION monitor_sees() RETURNS bigint SECURITY DEFINER RETURN (SELECT count(*) FROM idgen_check());
ALTER FUNCTION monitor_sees OWNER TO regress_idgen_monitor;
GRANT SELECT (id) ON unindexed_small TO regress_idgen_monitor;
SELECT 'without the schema', monitor_sees();
GRANT USAGE ON SCHEMA checked TO regress_idgen_monitor;
SELECT 'with the column', monitor_sees();
ALTER TABLE unindexed_small ENABLE ROW LEVEL SECURITY;
SELECT 'under row security', monitor_sees();
ALTER TABLE unindexed_small DISABLE ROW LEVEL SECURITY;
REVOKE ALL ON unindexed_small FROM regress_idgen_monitor;
SELECT 'without the column', monitor_sees();
DROP OWNED BY regress_idgen_monitor;
DROP ROLE regress_idgen_monitor;
DROP TABLE by_key, unindexed_small;

-- Partitions for the coming week
CREATE TABLE no_partitions (id bigint DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE running_out (LIKE no_partitions INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE with_a_gap (LIKE no_partitions INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE with_default (LIKE no_partitions INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE with_default_rest PARTITION OF with_default DEFAULT;
CREATE TABLE nested (LIKE no_partitions INCLUDING ALL) PARTITION BY RANGE (id);
CREATE TABLE nested_past PARTITION OF nested FOR VALUES FROM (0) TO (1000) PARTITION BY RANGE (id);
CREATE TABLE nested_rest PARTITION OF nested FOR VALUES FROM (1000) TO (MAXVALUE);
SELECT count(*) > 0 FROM snowflake_create_partitions('running_out', now(), now() + '3 days', '1 day');
SELECT count(*) > 0 FROM snowflake_create_partitions('with_a_gap', now(), now() + '1 day', '1 day');
SELECT count(*) > 0 FROM snowflake_create_partitions('with_a_gap', now() + '4 days', now() + '9 days', '1 day');
TABLE findings;
CALL follow_hints();
TABLE findings;

-- Every kind of key, and a child table. The hint moves rows out of the default partition.
CREATE TABLE by_uuid (id uuid PRIMARY KEY DEFAULT uuid_v7()) PARTITION BY RANGE (id);
CREATE TABLE by_client_uuid (id uuid) PARTITION BY RANGE (id);
CREATE TABLE by_flake (id flake DEFAULT flake_generate()) PARTITION BY RANGE (id);
CREATE TABLE by_flake_rest PARTITION OF by_flake DEFAULT;
INSERT INTO by_flake DEFAULT VALUES;
CREATE TABLE orders (id bigint PRIMARY KEY DEFAULT snowflake_generate('js53'));
CREATE TABLE order_lines (order_id bigint REFERENCES orders) PARTITION BY RANGE (order_id);
CREATE TABLE by_random (id uuid DEFAULT gen_random_uuid()) PARTITION BY RANGE (id);
CREATE TABLE by_tenant (id uuid) PARTITION BY RANGE (id);
CREATE TABLE by_tenant_upper PARTITION OF by_tenant FOR VALUES FROM ('80000000-0000-0000-0000-000000000000') TO (MAXVALUE);
CREATE TABLE by_number (id bigint) PARTITION BY RANGE (id);
CREATE TABLE by_date (day date) PARTITION BY RANGE (day);
CREATE TABLE by_date_past PARTITION OF by_date FOR VALUES FROM (MINVALUE) TO ('2020-01-01');
SELECT severity, subject, problem FROM idgen_check();
CALL follow_hints();
TABLE findings;
INSERT INTO by_uuid DEFAULT VALUES;
WITH placed AS (INSERT INTO orders DEFAULT VALUES RETURNING id) INSERT INTO order_lines TABLE placed;
SELECT count(*), (SELECT count(*) FROM by_flake_rest) FROM by_flake;

-- Rows that a foreign key refers to cannot move, so the hint begins after them.
CREATE TABLE held (id bigint PRIMARY KEY DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE held_rest PARTITION OF held DEFAULT;
CREATE TABLE held_notes (held_id bigint REFERENCES held);
INSERT INTO held VALUES (snowflake_min(now(), 'default'));
TABLE findings;
CALL follow_hints();
INSERT INTO held VALUES (snowflake_min(date_trunc('month', now(), 'UTC') + '35 days', 'default')) RETURNING tableoid <> 'held_rest'::regclass;
DROP TABLE held, held_notes;

-- The same holds if they are further down, or if no index finds them.
CREATE TABLE deep (id bigint PRIMARY KEY DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE deep_rest PARTITION OF deep DEFAULT PARTITION BY HASH (id);
CREATE TABLE deep_rest_all PARTITION OF deep_rest FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE TABLE wide (tenant int, id bigint DEFAULT snowflake_generate(), filler char(1000), UNIQUE (tenant, id)) PARTITION BY RANGE (id);
CREATE TABLE wide_rest PARTITION OF wide DEFAULT;
CREATE TABLE notes (tenant int, id bigint REFERENCES deep, FOREIGN KEY (tenant, id) REFERENCES wide (tenant, id));
INSERT INTO deep VALUES (snowflake_min(now(), 'default'));
INSERT INTO wide SELECT tenant, id, '' FROM generate_series(1, 200) AS tenant, deep;
ANALYZE wide_rest;
CALL follow_hints();
SELECT relation, (SELECT count(*) > 0 FROM idgen_partitions(relation) WHERE since > now()) FROM unnest('{deep, wide}'::regclass[]) AS relation;
DROP TABLE deep, wide, notes;

-- A default partition answers only for the IDs that no other takes.
CREATE TABLE split (id bigint DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE split_new PARTITION OF split FOR VALUES FROM (1000) TO (MAXVALUE);
CREATE TABLE split_rest PARTITION OF split DEFAULT PARTITION BY RANGE (id);
TABLE findings;
DROP TABLE split_new;
TABLE findings;

DROP SCHEMA checked CASCADE;
