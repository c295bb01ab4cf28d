-- The view idgen_columns, and idgen_worker_from_ip().
SET client_min_messages = warning;
CREATE SCHEMA listed;
SET search_path = listed, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';

CREATE DOMAIN key AS bigint DEFAULT snowflake_generate('tsid');
CREATE FUNCTION uuid_v4() RETURNS int RETURN 4;
CREATE TABLE found (
	plain bigint DEFAULT snowflake_nextval(),
	named bigint DEFAULT snowflake_generate(worker => 3, layout => 'instagram'),
	custom numeric DEFAULT snowflake_generate('time=32,sequence=4,tick=1s,epoch=1970-01-01'),
	wrapped text DEFAULT 'u_' || snowflake_to_text(snowflake_nextval('js53'), 'base62'),
	computed bigint DEFAULT snowflake_nextval(current_setting('app.layout')::snowflake_layout),
	no_layout bigint DEFAULT snowflake_nextval(NULL),
	cast_text bigint DEFAULT snowflake_nextval('js53'::text::snowflake_layout),
	cast_varchar bigint DEFAULT snowflake_nextval(worker => 3, layout => 'tsid'::varchar::snowflake_layout),
	cast_typo bigint DEFAULT snowflake_nextval('js35'::text::snowflake_layout),
	by_domain key,
	flake uuid DEFAULT flake_generate(),
	v1 uuid DEFAULT uuid_v1(), v4 uuid DEFAULT public.uuid_v4(), v6 uuid DEFAULT uuid_v6(), v7 uuid DEFAULT uuid_v7(),
	dense bigint DEFAULT sequencer_nextval('orders'),
	dropped bigint DEFAULT snowflake_nextval());
ALTER TABLE found DROP dropped;
CREATE INDEX ON found (by_domain);
CREATE VIEW found_view AS SELECT by_domain FROM found;
CREATE TABLE not_found (
	serial serial,
	namesake int DEFAULT listed.uuid_v4(),
	quoted text DEFAULT 'snowflake_nextval()',
	overridden key DEFAULT 0,
	last bigint DEFAULT snowflake_lastval(),
	decoded timestamptz GENERATED ALWAYS AS (snowflake_time(last)) STORED);
CREATE TABLE parent (id bigint DEFAULT snowflake_nextval('discord')) PARTITION BY RANGE (id);
CREATE TABLE created PARTITION OF parent DEFAULT;
CREATE TABLE attached (id bigint);
ALTER TABLE parent ATTACH PARTITION attached FOR VALUES FROM (0) TO (1);

SELECT * FROM idgen_columns ORDER BY relation::text, column_name;
DROP SCHEMA listed CASCADE;

-- Sonyflake takes the low 16 bits of its private address: 1 * 256 + 23.
SELECT address, layout, idgen_worker_from_ip(address, layout) FROM (VALUES
	('192.168.1.23'::inet, 'sonyflake'::snowflake_layout), ('192.168.1.23/16', 'sonyflake'), ('::ffff:192.168.1.23', 'sonyflake'),
	('2001:db8::ffff:abcd', 'sonyflake'), ('10.0.7.255', 'default'), ('10.0.0.33', 'twitter'), ('10.0.0.33', 'mastodon'),
	('255.255.255.255', 'time=30,worker=31,sequence=1')) AS asked (address, layout);
SELECT count(DISTINCT worker), min(worker), max(worker)
FROM generate_series(0, 1023) AS host, idgen_worker_from_ip(inet '172.16.4.0' + host) AS worker;
