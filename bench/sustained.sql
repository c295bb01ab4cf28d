-- Rates with next to no lead allowed, which is where a long burst ends up.

SET idgen.max_lead = '10ms';
SET idgen.max_wait = '20s';

CREATE FUNCTION ids_per_second(expression text, ids bigint) RETURNS bigint LANGUAGE sql
	RETURN ids / seconds_for(format('SELECT count(%s) FROM (SELECT generate_series(1, %s)) AS numbers', expression, ids));

\pset title 'Sustained: IDs a second from one connection, over about 3 s'
SELECT name AS generator, ids_per_second(format('snowflake_nextval(%L)', name), ids_per_second * 3) AS measured,
	ids_per_second AS cap
FROM snowflake_layouts WHERE name IN ('default', 'hazelcast')
UNION ALL SELECT 'flake', ids_per_second('flake_generate()', 40000000), 65536000;
