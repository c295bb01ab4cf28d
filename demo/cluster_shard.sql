-- What each shard of demo/cluster runs.
CREATE EXTENSION idgen;

CREATE EXTENSION postgres_fdw;
CREATE SERVER coordinator FOREIGN DATA WRAPPER postgres_fdw
	OPTIONS (host :'coordinator_host', port :'coordinator_port', dbname 'postgres');
CREATE USER MAPPING FOR CURRENT_USER SERVER coordinator OPTIONS (user 'postgres');

CREATE TABLE orders (
	shard text NOT NULL DEFAULT :'shard',
	server text DEFAULT current_setting('cluster_name'),
	id bigint PRIMARY KEY DEFAULT snowflake_generate(),
	number bigint UNIQUE DEFAULT sequencer_nextval('orders')
);
