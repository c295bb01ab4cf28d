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

-- Times "SELECT count(expression) FROM source" for two expressions, 21 times in
-- alternating order, and returns a row's nanoseconds in each round.
CREATE FUNCTION paired_runs(ours text, theirs text, source text, rows int, OUT ours_ns float8, OUT theirs_ns float8)
	RETURNS SETOF record LANGUAGE plpgsql AS $$
DECLARE
	query CONSTANT text := 'SELECT count(%s) FROM ' || source;
BEGIN
	-- Round 0 warms up.
	FOR round IN 0..21 LOOP
		IF round % 2 = 0 THEN
			ours_ns := seconds_for(format(query, ours)) * 1e9 / rows;
			theirs_ns := seconds_for(format(query, theirs)) * 1e9 / rows;
		ELSE
			theirs_ns := seconds_for(format(query, theirs)) * 1e9 / rows;
			ours_ns := seconds_for(format(query, ours)) * 1e9 / rows;
		END IF;
		CONTINUE WHEN round = 0;
		RETURN NEXT;
	END LOOP;
	PERFORM pg_sleep_for(clock_lead) FROM idgen_status;
END
$$;

CREATE FUNCTION compare_calls(ours text, theirs text, source text, rows int, OUT times_as_fast numeric,
	OUT lower_quartile numeric, OUT upper_quartile numeric, OUT ours_ns numeric, OUT theirs_ns numeric)
	LANGUAGE sql VOLATILE
BEGIN ATOMIC
	SELECT round(median(ratios), 2), round(percentile(ratios, 0.25), 2), round(percentile(ratios, 0.75), 2),
		round(median(ours_ns)), round(median(theirs_ns))
	FROM (
		SELECT array_agg(theirs_ns / ours_ns) AS ratios, array_agg(ours_ns) AS ours_ns, array_agg(theirs_ns) AS theirs_ns
		FROM paired_runs(ours, theirs, source, rows)) AS runs;
END;
