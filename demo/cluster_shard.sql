-- What each shard of demo/cluster runs. It claims its worker ID next, so the
-- warning that it has none is turned off.
SET client_min_messages = error;
CREATE EXTENSION idgen;

CREATE EXTENSION dblink;
CREATE SERVER coordinator FOREIGN DATA WRAPPER dblink_fdw
	OPTIONS (host :'coordinator_host', port :'coordinator_port', dbname 'postgres');
CREATE USER MAPPING FOR CURRENT_USER SERVER coordinator OPTIONS (user 'postgres');

CREATE TABLE orders (
	shard text NOT NULL DEFAULT :'shard',
	id bigint PRIMARY KEY DEFAULT snowflake_nextval(),
	number bigint UNIQUE DEFAULT sequencer_nextval('orders')
);
