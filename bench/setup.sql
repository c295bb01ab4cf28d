-- What the parts of the benchmark share.

SET client_min_messages = warning;
CREATE EXTENSION idgen;

-- Peers take part where they are installed.
SELECT format('CREATE EXTENSION %I', name) FROM pg_available_extensions
WHERE name IN ('uuid-ossp', 'snowflake', 'pg_uuidv7') \gexec

-- The sequencer's coordinator is this database.
CREATE EXTENSION dblink;
CREATE SERVER itself FOREIGN DATA WRAPPER dblink_fdw OPTIONS (host :'HOST', port :'PORT', dbname :'DBNAME');
CREATE USER MAPPING FOR PUBLIC SERVER itself OPTIONS (user :'USER');
DO $$ BEGIN PERFORM sequencer_create('bench'); END $$;

CREATE TABLE keys (position int, name text, definition text);
INSERT INTO keys VALUES
	(1, 'bigserial', 'bigserial'),
	(2, 'snowflake', 'bigint DEFAULT snowflake_nextval()'),
	(3, 'sequencer', 'bigint DEFAULT sequencer_nextval(''bench'')'),
	(4, 'flake', 'flake DEFAULT flake_generate()'),
	(5, 'uuid_v7', 'uuid DEFAULT uuid_v7()'),
	(6, 'uuid_v4', 'uuid DEFAULT uuid_v4()');

CREATE PROCEDURE recreate_target(key text) LANGUAGE plpgsql SET client_min_messages = warning AS $$
BEGIN
	DROP TABLE IF EXISTS target;
	EXECUTE format('CREATE TABLE target (id %s PRIMARY KEY, n int)', (SELECT definition FROM keys WHERE name = key));
END
$$;

CREATE FUNCTION seconds_for(statement text) RETURNS float8 LANGUAGE plpgsql AS $$
DECLARE
	started timestamptz := clock_timestamp();
BEGIN
	EXECUTE statement;
	RETURN extract(epoch FROM clock_timestamp() - started);
END
$$;

CREATE FUNCTION percentile(sample float8[], fraction float8) RETURNS numeric LANGUAGE sql
	RETURN (SELECT percentile_cont(fraction) WITHIN GROUP (ORDER BY value) FROM unnest(sample) AS value);

CREATE FUNCTION median(sample float8[]) RETURNS numeric LANGUAGE sql
	RETURN percentile(sample, 0.5);

CREATE FUNCTION median_and_range(sample float8[]) RETURNS text LANGUAGE sql
	RETURN format('%s (%s to %s)',
		round(median(sample), 2), round(percentile(sample, 0), 2), round(percentile(sample, 1), 2));
