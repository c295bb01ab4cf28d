-- Sequencers, with this database as its own coordinator.
\set SHOW_CONTEXT never

-- Each missing part has its own message.
SELECT sequencer_nextval('tickets');
SET idgen.coordinator = 'hq';
SELECT sequencer_nextval('tickets');
CREATE FOREIGN DATA WRAPPER other;
CREATE SERVER hq FOREIGN DATA WRAPPER other;
SELECT sequencer_nextval('tickets');
DROP FOREIGN DATA WRAPPER other CASCADE;
CREATE EXTENSION postgres_fdw;
CREATE SERVER hq FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host :'HOST', port :'PORT', dbname 'template1');
\set VERBOSITY terse
SELECT sequencer_nextval('tickets');
\set VERBOSITY default
CREATE USER MAPPING FOR CURRENT_USER SERVER hq OPTIONS (user :'USER');
SELECT sequencer_nextval('tickets');
ALTER SERVER hq OPTIONS (SET dbname :'DBNAME');
SELECT sequencer_nextval('tickets');
SET idgen.coordinator = 'dbname=x password=secret';
SELECT sequencer_nextval('tickets');
SET idgen.coordinator = 'hq';

-- The next range is fetched when half of this one is gone.
SELECT sequencer_create('Tickets', start => 101, range_size => 10);
SELECT array_agg(sequencer_nextval('tickets')) FROM generate_series(1, 5);
SELECT name, next_id, remaining, prefetched FROM sequencer_status;
SELECT sequencer_nextval('  TICKETS ');
SELECT name, next_id, remaining, prefetched FROM sequencer_status;

-- A rollback takes back neither IDs nor grants.
BEGIN;
SELECT max(sequencer_nextval('tickets')) FROM generate_series(1, 12);
ROLLBACK;
SELECT sequencer_nextval('tickets');
SELECT name, first_id, last_id FROM sequencer_ranges ORDER BY first_id;
SELECT id, sequencer_owner('Tickets', id) IS NOT NULL AS granted FROM unnest('{100,101,130,131}'::int[]) AS id;

-- Advancing affects later grants, and never goes back.
SELECT sequencer_advance('tickets', 1000), sequencer_advance('tickets', 5);
SELECT array_agg(sequencer_nextval('tickets')) FROM generate_series(1, 13);

-- One call site, several names, one of which needs quoting.
SELECT sequencer_create(E'o''clock\\', start => 0, range_size => 1);
SELECT sequencer_create('ticket', start => 50, range_size => 10);
SELECT sequencer_nextval(name)
FROM unnest(ARRAY['ticket', 'tickets', E'o''clock\\', E'o''clock\\', repeat(' ', 70) || 'ticket', repeat(' ', 69) || 'tickets']) AS name;

-- The end is an error, and the last range is cut to fit.
SELECT sequencer_create('few', range_size => 4, max_value => 6);
SELECT array_agg(sequencer_nextval('few')) FROM generate_series(1, 6);
SELECT sequencer_nextval('few');
\echo :SQLSTATE
SELECT sequencer_create('top', start => 9223372036854775806);
SELECT sequencer_nextval('top'), sequencer_nextval('top');
SELECT sequencer_nextval('top');
SELECT name, next_id, remaining, prefetched FROM sequencer_status WHERE name IN ('few', 'top') ORDER BY name;

-- A dropped sequencer serves what nodes hold, and keeps its name.
SELECT sequencer_drop('ticket');
SELECT array_agg(sequencer_nextval('ticket')) FROM generate_series(1, 8);
SELECT sequencer_nextval('ticket');
SELECT sequencer_create('ticket');
SELECT sequencer_advance('ticket', 100);

-- Bad arguments.
SELECT sequencer_create(NULL);
SELECT sequencer_create(' ');
SELECT sequencer_create('x', start => -1);
SELECT sequencer_create('x', start => NULL);
SELECT sequencer_create('x', range_size => 0);
SELECT sequencer_create('x', start => 10, max_value => 9);
SELECT sequencer_advance('few', 7);
SELECT sequencer_advance('few', NULL);
SELECT sequencer_drop('x');
SELECT sequencer_owner('x', 1);
SELECT sequencer_nextval(NULL);
SELECT sequencer_nextval(repeat('x', 64));

-- A name may be stored compressed. A huge one is refused by its size alone.
CREATE TEMP TABLE names (name text, filler text);
ALTER TABLE names ALTER filler SET STORAGE PLAIN;
INSERT INTO names VALUES (repeat(' ', 1000) || 'tickets', repeat('x', 3000)), (repeat(' ', 1000000) || 'tickets', '');
SELECT pg_column_size(name) < 100 AS compressed, sequencer_nextval(name) FROM names WHERE filler <> '';
SELECT sequencer_nextval(name) FROM names WHERE filler = '';
SELECT sequencer_create(name) FROM names WHERE filler = '';

BEGIN READ ONLY;
SELECT sequencer_nextval('tickets');
ROLLBACK;

-- A grant that waits for our own transaction gives up.
SELECT sequencer_create('locked');
BEGIN;
SELECT sequencer_advance('locked', 10);
SELECT sequencer_nextval('locked');
ROLLBACK;
SELECT sequencer_nextval('locked');

SET client_min_messages = warning;
DROP EXTENSION postgres_fdw CASCADE;
