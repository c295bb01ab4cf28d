-- Queries that use nothing of idgen's, and a way to time their planning.

CREATE SCHEMA planning;
SET search_path = planning;

CREATE TABLE items (id bigint PRIMARY KEY, parent bigint, token uuid, created_at timestamptz);
INSERT INTO items SELECT n, n / 10, gen_random_uuid(), now() FROM generate_series(1, 1000) AS n;
CREATE TABLE parts (LIKE items INCLUDING ALL) PARTITION BY HASH (id);
SELECT format('CREATE TABLE parts_%s PARTITION OF parts FOR VALUES WITH (MODULUS 20, REMAINDER %1$s)', n)
FROM generate_series(0, 19) AS n \gexec
ANALYZE items, parts;

CREATE TABLE queries (position int, name text, query text);
INSERT INTO queries VALUES
	(1, 'lookup by key', 'SELECT * FROM items WHERE id = 1'),
	(2, 'three conditions', 'SELECT * FROM items WHERE created_at > now() AND (parent = 1 OR token IS NULL)'),
	(3, 'join of four', 'SELECT * FROM items a JOIN items b ON b.id = a.parent JOIN items c ON c.id = b.parent
		LEFT JOIN items d ON d.id = c.parent WHERE a.id = 1'),
	(4, 'UNION ALL', 'SELECT * FROM (TABLE items UNION ALL TABLE items) AS twice WHERE id = 1'),
	(5, '20 partitions', 'SELECT * FROM parts WHERE created_at > now()');
CREATE TABLE runs (round int, loaded boolean, position int, before_ms float8, after_ms float8);

-- A mean, since each time is in whole microseconds, of the runs that were not interrupted.
CREATE FUNCTION planning_ms(query text) RETURNS float8 LANGUAGE plpgsql SET search_path = planning AS $$
DECLARE
	plan json;
	times float8[];
BEGIN
	FOR run IN 1..400 LOOP
		EXECUTE 'EXPLAIN (SUMMARY, FORMAT json) ' || query INTO plan;
		times[run] := plan->0->>'Planning Time';
	END LOOP;
	RETURN (SELECT avg(time) FROM unnest(times) AS time WHERE time < 2 * (SELECT public.median(times)));
END
$$;

CREATE PROCEDURE measure(round int, loaded boolean) LANGUAGE plpgsql SET search_path = planning AS $$
DECLARE
	before_ms float8[];
BEGIN
	PERFORM planning_ms(query) FROM queries;
	before_ms := ARRAY(SELECT planning_ms(query) FROM queries ORDER BY position);
	ASSERT NOT EXISTS (SELECT FROM pg_settings WHERE name = 'idgen.check_layouts'), 'the library was loaded too early';
	IF loaded THEN
		LOAD 'idgen';
	END IF;
	INSERT INTO runs SELECT round, loaded, position, before_ms[position], planning_ms(query) FROM queries ORDER BY position;
END
$$;
