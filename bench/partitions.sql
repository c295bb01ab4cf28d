-- The jobs of bench/parts/partitions.sh.

CREATE TABLE runs (round integer, shape text, size integer, step integer, job text, ms numeric);

CREATE PROCEDURE measure(round integer, shape text, size integer) LANGUAGE plpgsql AS $$
DECLARE
	is_uuid CONSTANT boolean := shape ~ 'UUID';
	is_referenced CONSTANT boolean := shape ~ 'referenced';
	since CONSTANT timestamptz := '2025-01-01Z';
	until CONSTANT timestamptz := since + size * interval '1 hour';
	bound CONSTANT text := CASE WHEN is_uuid THEN 'idgen_ulid_min(%L)' ELSE 'snowflake_min(%L, ''default'')' END;
	create_all CONSTANT text := format('SELECT count(*) FROM idgen_create_partitions(''events'', %L, %L, ''1 hour'')', since, until);
	drop_all CONSTANT text := format('SELECT count(*) FROM idgen_drop_partitions(''events'', %L, dry_run => %%s)', until);
	plain_create text;
	plain_drop text;
	task record;
	started timestamptz;
BEGIN
	SET synchronous_commit = off;
	EXECUTE format('CREATE TABLE events (id %s PRIMARY KEY) PARTITION BY RANGE (id)',
		CASE WHEN is_uuid THEN 'uuid DEFAULT uuid_v7()' ELSE 'bigint DEFAULT snowflake_generate()' END);
	IF is_uuid THEN
		ALTER TABLE events ENABLE ROW LEVEL SECURITY;
	ELSIF is_referenced THEN
		CREATE TABLE notes (id bigint REFERENCES events);
	END IF;

	SELECT string_agg(format('CREATE TABLE plain_%s PARTITION OF events FOR VALUES FROM (%s) TO (%s);', n,
			format(bound, since + (n - 1) * interval '1 hour'), format(bound, since + n * interval '1 hour')), ''),
		concat(string_agg(format('ALTER TABLE events DETACH PARTITION plain_%s;', n), '') FILTER (WHERE is_referenced),
			'DROP TABLE ', string_agg('plain_' || n, ', '))
	INTO plain_create, plain_drop FROM generate_series(1, size) AS n;

	FOR task IN VALUES
		(1, 'create', create_all),
		(2, 'create, none missing', create_all),
		(3, 'list', 'SELECT count(*) FROM idgen_partitions(''events'')'),
		(4, 'idgen_check()', 'SELECT count(*) FROM idgen_check()'),
		(5, 'drop, dry run', format(drop_all, 'true')),
		(6, 'drop', format(drop_all, 'false')),
		(7, 'create in plain DDL', plain_create),
		(8, 'drop in plain DDL', plain_drop)
	LOOP
		started := clock_timestamp();
		EXECUTE task.column3;
		COMMIT;
		INSERT INTO runs VALUES (round, shape, size, task.column1, task.column2, 1000 * extract(epoch FROM clock_timestamp() - started));
	END LOOP;
	SET client_min_messages = warning;
	DROP TABLE IF EXISTS notes, events;
END
$$;

CREATE VIEW results AS
	SELECT shape, job,
		round(percentile_disc(0.5) WITHIN GROUP (ORDER BY small.ms)) AS small,
		round(percentile_disc(0.5) WITHIN GROUP (ORDER BY large.ms)) AS large,
		round(percentile_disc(0.5) WITHIN GROUP (ORDER BY large.ms / small.ms), 1) AS ratio
	FROM runs AS small JOIN runs AS large USING (round, shape, step, job)
	WHERE small.size < large.size
	GROUP BY shape, step, job ORDER BY shape, step;
