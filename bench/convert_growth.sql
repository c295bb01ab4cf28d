-- Converts a key that has :n referring tables, partitions or views, and prints the seconds.
SET client_min_messages = warning;
CREATE SCHEMA app;
SET search_path = app, public;
CREATE TABLE users (id serial PRIMARY KEY, n integer);
CREATE TABLE events (user_id integer REFERENCES users, n integer) PARTITION BY LIST (n);

SELECT format(CASE :'shape'
	WHEN 'partitions' THEN 'CREATE TABLE events_%s PARTITION OF events FOR VALUES IN (%1$s)'
	WHEN 'views' THEN 'CREATE VIEW users_%s AS SELECT id FROM users WHERE n = %1$s'
	ELSE 'CREATE TABLE things_%s (id serial PRIMARY KEY, user_id integer REFERENCES users)' END, i)
FROM generate_series(1, :n) AS i \gexec

SELECT clock_timestamp() AS started, :'shape' = 'schema' AS whole_schema \gset
\o /dev/null
\if :whole_schema
SELECT statement FROM snowflake_convert_schema('app', online => false) ORDER BY step \gexec
\else
SELECT FROM snowflake_convert('users', 'id', dry_run => false);
\endif
\o
SELECT extract(epoch FROM clock_timestamp() - :'started');
