-- What the coordinator of demo/cluster runs at the end.
CREATE EXTENSION postgres_fdw;
CREATE TABLE orders (shard text, server text, id bigint, number bigint) PARTITION BY LIST (shard);

SELECT format('CREATE SERVER %I FOREIGN DATA WRAPPER postgres_fdw OPTIONS (host %L, port %L, fetch_size %L)',
		shard, :'coordinator_host', port, 10000),
	format('CREATE USER MAPPING FOR CURRENT_USER SERVER %I', shard),
	format('CREATE FOREIGN TABLE %1$I PARTITION OF orders FOR VALUES IN (%1$L) SERVER %1$I OPTIONS (table_name %2$L)',
		shard, 'orders')
FROM (VALUES ('shard1', :port1), ('shard2', :port2), ('shard3', :port3)) AS shards (shard, port)
\gexec

SELECT shard, server, array_agg(DISTINCT snowflake_worker(id)) AS workers, count(*) AS rows,
	min(number) AS first_number, max(number) AS last_number
FROM orders
GROUP BY shard, server
ORDER BY shard, server;

SELECT count(*) AS rows, count(*) - count(DISTINCT id) AS ids, count(*) - count(DISTINCT number) AS numbers
FROM orders
\gset
\echo :rows rows, :ids duplicate Snowflake IDs, :numbers duplicate sequencer numbers

DO $$
BEGIN
	ASSERT (SELECT count(DISTINCT id) = count(*) AND count(DISTINCT number) = count(*) FROM orders), 'IDs repeat';
END
$$;
