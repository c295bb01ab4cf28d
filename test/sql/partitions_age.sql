-- Retention drops no row whose age it does not know.
SET client_min_messages = warning;
CREATE SCHEMA aged;
SET search_path = aged, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on

CREATE FUNCTION expire(relation regclass, older_than timestamptz, layout snowflake_layout DEFAULT NULL) RETURNS SETOF text
	LANGUAGE sql AS 'SELECT partition FROM idgen_drop_partitions(relation, older_than, layout, dry_run => false)';

-- Old serial keys have no age, however large, and a partition without an end is never old.
CREATE TABLE converted (id bigint PRIMARY KEY DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE converted_negative PARTITION OF converted FOR VALUES FROM (MINVALUE) TO (0);
CREATE TABLE converted_open PARTITION OF converted FOR VALUES FROM (snowflake_min('2025-06-01', 'default')) TO (MAXVALUE);
SELECT count(*) FROM idgen_create_partitions('converted', '-infinity', '2024-12-01', '1 month');
INSERT INTO converted VALUES (-1), (1::bigint << 40), ((1::bigint << 52) - 1), (snowflake_min('2024-11-01', 'default'));
SELECT expire('converted', 'infinity');
SELECT id FROM converted ORDER BY id;
UPDATE converted SET id = 1::bigint << 52 WHERE id = (1::bigint << 52) - 1;
DELETE FROM converted WHERE id < 1::bigint << 52;
SELECT * FROM idgen_drop_partitions('converted', 'infinity', dry_run => false);

-- That holds in layouts that read such keys as times, too. Citus starts a node's keys at 2^48.
\set VERBOSITY terse
CREATE TABLE tweets (id bigint DEFAULT snowflake_generate('twitter')) PARTITION BY RANGE (id);
CREATE TABLE short (id bigint DEFAULT snowflake_generate('js53')) PARTITION BY RANGE (id);
SELECT count(*) FROM idgen_create_partitions('tweets', '2010-01-01', '2012-01-01', '1 year');
SELECT count(*) FROM idgen_create_partitions('short', '2004-01-01', '2005-01-01', '1 year');
INSERT INTO tweets VALUES (15::bigint << 48), (snowflake_min('2011-06-01', 'twitter'));
INSERT INTO short VALUES (1::bigint << 48);
SELECT expire('tweets', '2020-01-01');
SELECT expire('short', '2020-01-01');
\set VERBOSITY default

-- A name tells which layout a partition was made for, whatever layout the call is given.
CREATE TABLE given (id bigint) PARTITION BY RANGE (id);
SELECT idgen_create_partitions('given', '2025-06-01', '2025-07-01', '1 month', 'default');
INSERT INTO given VALUES (snowflake_min('2025-06-15', 'default'));
SELECT expire('given', '2025-06-20', 'tsid');
SELECT * FROM idgen_partitions('given', 'tsid');
SET client_min_messages = error;
SELECT count(*) FROM snowflake_layouts, expire('given', '2025-06-20', name::text::snowflake_layout);
SELECT count(*) FROM expire('given', '2025-06-30 23:00', 'time=41,worker=10,sequence=12,epoch=2024-09-30');
SET client_min_messages = warning;
SELECT expire('given', '2025-07-01', 'default');

-- Without a date, only an empty partition goes. The hint gives the date.
CREATE TABLE given_may PARTITION OF given FOR VALUES FROM (snowflake_min('2025-05-01', 'default')) TO (snowflake_min('2025-06-01', 'default'));
CREATE TABLE given_june PARTITION OF given FOR VALUES FROM (snowflake_min('2025-06-01', 'default')) TO (snowflake_min('2025-07-01', 'default'));
INSERT INTO given VALUES (snowflake_min('2025-06-15', 'default'));
SELECT expire('given', '2025-07-01', 'default');
ALTER TABLE given_june RENAME TO given_p2025_06_01;
SELECT expire('given', '2025-07-01', 'default');

-- A name may be in local time.
CREATE TABLE given_2025_06 PARTITION OF given
	FOR VALUES FROM (snowflake_min('2025-06-01 00:00+02', 'default')) TO (snowflake_min('2025-07-01 00:00+02', 'default'));
INSERT INTO given VALUES (snowflake_min('2025-06-15', 'default'));
SELECT expire('given', '2025-07-01', 'default');

-- The same goes for a default that has changed, even from a layout of one's own.
CREATE TABLE changed (id bigint DEFAULT snowflake_generate('time=41,worker=10,sequence=12,epoch=2021-01-01')) PARTITION BY RANGE (id);
SELECT count(*) FROM idgen_create_partitions('changed', '2025-06-01', '2025-07-01', '1 month');
ALTER TABLE changed ALTER id SET DEFAULT snowflake_generate('twitter');
SELECT expire('changed', '2025-01-01');

-- Where no partition has a date, nothing shows such a change. These keys read as 2014.
\set own 'time=41,worker=10,sequence=12,epoch=2021-06-01'
CREATE TABLE by_hand (id bigint DEFAULT snowflake_generate(:'own')) PARTITION BY RANGE (id);
CREATE TABLE by_hand_june PARTITION OF by_hand FOR VALUES FROM (snowflake_min('2025-06-01', :'own')) TO (snowflake_min('2025-07-01', :'own'));
INSERT INTO by_hand VALUES (snowflake_min('2025-06-15', :'own'));
ALTER TABLE by_hand ALTER id SET DEFAULT snowflake_generate('twitter');
\set VERBOSITY terse
SELECT expire('by_hand', '2025-01-01');
SELECT expire('by_hand', '2025-01-01', 'twitter');
SELECT count(*) FROM by_hand;
\set VERBOSITY default

-- ULIDs expire, although some of them look like UUIDs of any version.
CREATE FUNCTION ulid(made timestamptz, seed int) RETURNS uuid
	RETURN (left(uuid_v7_min(made)::text, 14) || left(md5(seed::text), 20))::uuid;
CREATE TABLE ulids (id uuid PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE ulids_rest PARTITION OF ulids DEFAULT;
SELECT count(*) FROM idgen_create_partitions('ulids', '2025-01-01', '2025-05-01', '1 month');
INSERT INTO ulids SELECT ulid(made, seed) FROM unnest('{2025-01-15, 2025-03-15}'::timestamptz[]) AS made, generate_series(1, 500) AS seed;
INSERT INTO ulids VALUES ('0194bece-a000-1234-a000-000000000001'), (uuid_v7('2025-04-15'));
SELECT expire('ulids', '2025-03-01');

-- In a table that has random keys, they cannot be told from ULIDs.
INSERT INTO ulids VALUES (md5('random')::uuid);
SELECT expire('ulids', '2025-05-01');

-- Nor does a UUID of version 4 or 1 expire that happens to sort among old ones.
CREATE TABLE uuids (id uuid DEFAULT uuid_v7()) PARTITION BY RANGE (id);
SELECT count(*) FROM idgen_create_partitions('uuids', '2022-01-01', '2022-04-01', '1 month');
INSERT INTO uuids SELECT uuid_v7(made) FROM generate_series(timestamptz '2022-01-01', '2022-03-31', '1 day') AS made;
INSERT INTO uuids VALUES ('017f22e2-79b0-4cc3-98c4-dc0c0c07398f'), ('017f8000-9414-11ec-b3c8-9f6bdeced846');
\set VERBOSITY terse
SELECT expire('uuids', now());

-- A partition that ends at a version 7 UUID can hold ULIDs of the next millisecond.
CREATE TABLE uuids_january PARTITION OF uuids FOR VALUES FROM (uuid_v7_min('2025-01-01')) TO (uuid_v7_min('2025-02-01'));
DROP TABLE uuids_p2022_02, uuids_p2022_03;
INSERT INTO uuids VALUES ('0194bece-a000-1234-a000-000000000001');
SELECT expire('uuids', '2025-02-01');
SELECT expire('uuids', '2025-02-01 00:00:00.001');

DROP SCHEMA aged CASCADE;
