-- A sequence that the caller may not look at is left out, and none stays locked.
SET client_min_messages = warning;
CREATE SCHEMA numbered;
SET search_path = numbered, public;
\pset format unaligned
CREATE SEQUENCE shared START 2000000000;
CREATE TABLE sharing (id int DEFAULT nextval('shared'));
CREATE TABLE hidden (id smallint GENERATED ALWAYS AS IDENTITY (START 30000));

CREATE ROLE regress_idgen_watcher;
GRANT USAGE ON SCHEMA numbered TO regress_idgen_watcher;
GRANT USAGE ON SEQUENCE shared TO regress_idgen_watcher;
BEGIN;
SET LOCAL ROLE regress_idgen_watcher;
SELECT subject FROM idgen_check() WHERE subject LIKE 'numbered.%';
SELECT count(*) FROM pg_locks WHERE relation = 'shared'::regclass;
COMMIT;

DROP SCHEMA numbered CASCADE;
DROP ROLE regress_idgen_watcher;
