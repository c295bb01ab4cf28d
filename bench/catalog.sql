-- Prints the seconds that idgen_columns and idgen_check() take in a database of
-- 10,000 tables with Snowflake keys. Run it with psql, in a scratch database
-- that has the extension; the tables stay behind, in schema bench_catalog.

\set ON_ERROR_STOP on
\set QUIET on
\pset format unaligned
\pset tuples_only on
\pset fieldsep ' '

-- One transaction for all would overflow the lock table.
CREATE SCHEMA bench_catalog;
SET synchronous_commit = off;
DO $$
BEGIN
	FOR n IN 1..10000 LOOP
		EXECUTE format('CREATE TABLE bench_catalog.t%s (id bigint PRIMARY KEY DEFAULT snowflake_generate(), n integer)', n);
		EXECUTE format('INSERT INTO bench_catalog.t%s DEFAULT VALUES', n);
		IF n % 100 = 0 THEN
			COMMIT;
		END IF;
	END LOOP;
END
$$;

-- Each in a new connection, whose caches are as empty as a monitor's would be.
\connect
SELECT clock_timestamp() AS started \gset
SELECT count(listed) AS found FROM idgen_columns AS listed \gset
SELECT 'Seconds over 10,000 tables: idgen_columns', round(extract(epoch FROM clock_timestamp() - :'started'), 3);

\connect
SELECT clock_timestamp() AS started \gset
SELECT count(*) AS found FROM idgen_check() \gset
SELECT 'Seconds over 10,000 tables: idgen_check()', round(extract(epoch FROM clock_timestamp() - :'started'), 3);
