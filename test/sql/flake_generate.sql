-- flake_generate() and idgen.flake_worker.
SET idgen.worker_id = 1;

-- The default works on four types, for a role that may only insert.
CREATE TABLE keys (
	as_flake flake DEFAULT flake_generate(), as_uuid uuid DEFAULT flake_generate(),
	as_numeric numeric DEFAULT flake_generate(), as_text text DEFAULT flake_generate());
CREATE ROLE regress_flake_writer;
GRANT INSERT ON keys TO regress_flake_writer;
SET ROLE regress_flake_writer;
INSERT INTO keys DEFAULT VALUES;
SET idgen.flake_worker = 'random';
RESET ROLE;
SELECT flake_worker(as_flake), as_flake < as_uuid AND as_uuid < as_numeric::flake
	AND as_numeric::flake < as_text::flake AS rising
FROM keys;
DROP TABLE keys;
DROP ROLE regress_flake_writer;

-- Flakes rise, and count on within a millisecond.
SELECT count(*) FILTER (WHERE id > previous) AS rising,
	count(*) FILTER (WHERE flake_time(id) > flake_time(previous) OR flake_sequence(id) = flake_sequence(previous) + 1) AS counted,
	bool_and(id >= flake_min(now()) AND id <= flake_max(clock_timestamp() + '15 s')) AS timely
FROM (SELECT id, lag(id) OVER () AS previous
	FROM (SELECT flake_generate() AS id FROM generate_series(0, 50000)) AS ids) AS pairs;

SELECT flake_worker(flake_generate('10:9a:dd:43:46:dd'));
SELECT flake_generate(NULL);

BEGIN READ ONLY;
SELECT flake_generate();
ROLLBACK;
BEGIN READ ONLY;
SELECT flake_generate('10:9a:dd:43:46:dd');
ROLLBACK;

-- auto
CREATE TEMP VIEW worker AS SELECT flake_worker(flake_generate());
SET idgen.datacenter_id = 258;
SET idgen.worker_id = 197637;
TABLE worker;
SET idgen.datacenter_id = 65535;
SET idgen.worker_id = 16777215;
TABLE worker;
SET idgen.worker_id = 16777216;
TABLE worker;
SET idgen.worker_id = 0;
SET idgen.datacenter_id = 65536;
TABLE worker;
\echo :LAST_ERROR_SQLSTATE

-- An address, however it is written.
SET idgen.flake_worker = '10:9a:dd:43:46:dd';
TABLE worker;
SET idgen.flake_worker = ' 0800.2B01.0203 ';
TABLE worker;
BEGIN;
SET idgen.flake_worker = '08-00-2b-01-02-04';
TABLE worker;
ROLLBACK;
SET idgen.flake_worker = '08:00:2b:01:02';
SET idgen.flake_worker = '08:00:2b:01:02:03:04';
SET idgen.flake_worker = 'eth0';
SET idgen.flake_worker = '';
TABLE worker;

-- random, which is also what auto means without a worker ID.
SET idgen.flake_worker = ' Random ';
SELECT flake_worker AS drawn FROM worker \gset
SELECT :'drawn'::macaddr & '81:00:00:00:00:00' AS fixed_bits;
RESET idgen.flake_worker;
SET idgen.worker_id = -1;
SELECT flake_worker = :'drawn' AS same FROM worker;
SET idgen.coordinator = 'elsewhere';
SELECT flake_worker = :'drawn' AS same FROM worker;
