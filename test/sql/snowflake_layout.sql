-- The type snowflake_layout: text, binary form and comparison.
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';

SELECT bool_and(fields::snowflake_layout::text = name) AS fields_read_back FROM snowflake_layouts;

-- A preset prints as its name, anything else in one canonical form.
SELECT typed, typed::snowflake_layout FROM unnest(ARRAY[
	E' Discord\n',
	'time=41,worker=10,sequence=12',
	'twitter, EPOCH = 2015-01-01',
	'twitter,epoch=2020-01-01T00:00:00.5Z',
	'epoch=2025-01-01, tick=0.1 s, Time=41, sequence=12, worker=7, datacenter=3',
	'time=40,sequence=20,tick=1000MS,epoch=-1000',
	'time=1,sequence=1,epoch=0001-01-01'
]) AS typed;

-- Malformed layouts.
SELECT 'snowfake'::snowflake_layout;
SELECT 'default,epoch=now'::snowflake_layout;
SELECT repeat(' ', 1018) || 'default' AS too_long \gset
SELECT (:'too_long' || '')::snowflake_layout;
SELECT substr(:'too_long', 2)::snowflake_layout AS longest;

-- The binary form: epoch, tick, then field and width from high to low.
SELECT snowflake_layout_send('twitter'), snowflake_layout_send('js53');
CREATE TEMP TABLE sent AS SELECT name::snowflake_layout AS layout FROM snowflake_layouts
	UNION ALL SELECT 'time=41,sequence=12,worker=7,datacenter=3';
SELECT current_setting('data_directory') || '/layouts.tmp' AS file \gset
COPY sent TO :'file' (FORMAT binary);
COPY sent FROM :'file' (FORMAT binary);
SELECT count(*), count(DISTINCT layout) AS layouts FROM sent;

-- Equality, sorting and hashing.
SELECT 'discord'::snowflake_layout = 'twitter,epoch=2015-01-01' AS equal,
	'discord'::snowflake_layout <> 'twitter' AS different,
	'time=41,worker=10,sequence=12'::snowflake_layout = 'time=41,sequence=12,worker=10' AS reordered;
SELECT array_agg(name::snowflake_layout ORDER BY name::snowflake_layout) FROM snowflake_layouts;
SET enable_sort = off;
SELECT count(*) FROM (
	SELECT name::snowflake_layout FROM snowflake_layouts
	UNION SELECT fields::snowflake_layout FROM snowflake_layouts) AS hashed;
SELECT bool_and(amvalidate(oid)) AS valid FROM pg_opclass WHERE opcname = 'snowflake_layout_ops';
