-- The worker registry, with this database as its own coordinator.
\set SHOW_CONTEXT never

CREATE EXTENSION dblink;
CREATE SERVER hq FOREIGN DATA WRAPPER dblink_fdw OPTIONS (host :'HOST', port :'PORT', dbname :'DBNAME');
CREATE USER MAPPING FOR PUBLIC SERVER hq OPTIONS (user :'USER');
SET idgen.coordinator = 'hq';
\set two_bits 'time=41,worker=2,sequence=12'

-- The lowest free ID but 0, and the same one again.
SELECT idgen_claim_worker('two', worker => 2);
SELECT name, idgen_claim_worker(name) FROM unnest(ARRAY['one', 'o''three', ' One ', 'two']) AS name;

-- A full layout still has 0 for whoever asks.
SELECT idgen_claim_worker('zero', :'two_bits');
\echo :SQLSTATE
SELECT idgen_claim_worker('zero', :'two_bits', 0);
SELECT idgen_claim_worker('zero', :'two_bits');
SELECT idgen_claim_worker('other', 'mastodon');

-- Conflicts.
SELECT idgen_claim_worker('other', worker => 2);
SELECT idgen_claim_worker('two', worker => 9);
SELECT idgen_claim_worker('two', 'time=41,worker=1,sequence=12');
SELECT idgen_claim_worker('other', :'two_bits', 4);
SELECT idgen_claim_worker(NULL);
SELECT idgen_claim_worker('other', NULL);
SELECT idgen_release_worker('other');

-- Released IDs come last, the longest released first.
SELECT idgen_release_worker('TWO');
SELECT idgen_release_worker('one');
SELECT idgen_claim_worker('four');
SELECT idgen_claim_worker('five', :'two_bits');
SELECT idgen_claim_worker('two', :'two_bits');
SELECT node_name, worker FROM idgen_workers ORDER BY worker;

-- A name stays text.
SELECT idgen_release_worker(name) = worker AS same
FROM (VALUES (E'$1''); \\ %s --')) AS names (name), idgen_claim_worker(name) AS worker;

-- Ranges are recorded under the server's name.
SELECT count(idgen_release_worker(node_name)) FROM idgen_workers WHERE node_name <> 'four';
SELECT sequencer_create('named');
SELECT sequencer_nextval('named');
SELECT sequencer_owner('named', 1);

SET client_min_messages = warning;
DROP EXTENSION dblink CASCADE;
