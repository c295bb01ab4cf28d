-- Rates with next to no lead allowed, which is where a long burst ends up.

SET idgen.max_lead = '10ms';
SET idgen.max_wait = '20s';

-- The share is that of the IDs between the first and the last that were issued.
CREATE FUNCTION sustain(layout snowflake_layout, cap bigint, OUT measured bigint, OUT share numeric) LANGUAGE plpgsql AS $$
DECLARE
	ids CONSTANT bigint := cap * 3;
	first_id CONSTANT bigint := snowflake_generate(layout);
	last_id bigint;
BEGIN
	measured := ids / seconds_for(format('SELECT count(snowflake_generate(%L)) FROM (SELECT generate_series(1, %s)) AS numbers', layout, ids));
	last_id := snowflake_lastval(layout);
	share := round(ids / (extract(epoch FROM snowflake_time(last_id, layout) - snowflake_time(first_id, layout)) * cap
		+ snowflake_sequence(last_id, layout) - snowflake_sequence(first_id, layout)), 3);
END
$$;

\pset title 'Sustained: IDs a second from one connection, over about 3 s'
SELECT name AS generator, measured, ids_per_second AS cap, share AS share_of_ticks_used
FROM snowflake_layouts, sustain(name::snowflake_layout, ids_per_second)
WHERE name IN ('default', 'js53', 'instagram', 'hazelcast', 'sonyflake')
UNION ALL
SELECT 'flake', (4e7 / seconds_for('SELECT count(flake_generate()) FROM (SELECT generate_series(1, 40000000)) AS numbers'))::bigint, 65536000, NULL;
