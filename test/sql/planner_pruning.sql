-- PostgreSQL can prune a range partition that holds matching rows. The rewrite must not lead a query into that.
SET timezone = 'UTC';
SET max_parallel_workers_per_gather = 0;
SET jit = off;
CREATE SCHEMA planner_pruning;
SET search_path = planner_pruning, public;
\pset tuples_only on

CREATE FUNCTION day(n int) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN snowflake_min(timestamptz '2025-01-01Z' + n * interval '24 h', 'default');
CREATE TABLE week AS SELECT tenant, day(n) AS id FROM generate_series(1, 3) AS tenant, generate_series(0, 7) AS n;

CREATE TABLE by_id (tenant int, id bigint) PARTITION BY RANGE (id);
CREATE TABLE by_id_days PARTITION OF by_id FOR VALUES FROM (day(2)) TO (day(5));
CREATE TABLE by_id_rest PARTITION OF by_id DEFAULT;

-- The default is one level down, where the columns are in another order.
CREATE TABLE by_list (tenant int, id bigint) PARTITION BY LIST (tenant);
CREATE TABLE by_list_all (id bigint, tenant int) PARTITION BY RANGE (id);
ALTER TABLE by_list ATTACH PARTITION by_list_all FOR VALUES IN (1, 2, 3);
CREATE TABLE by_list_days PARTITION OF by_list_all FOR VALUES FROM (day(2)) TO (day(5));
CREATE TABLE by_list_rest PARTITION OF by_list_all DEFAULT;

CREATE TABLE by_both (tenant int, id bigint) PARTITION BY RANGE (tenant, id);
CREATE TABLE by_both_one PARTITION OF by_both FOR VALUES FROM (1, MINVALUE) TO (1, MAXVALUE);
CREATE TABLE by_both_rest PARTITION OF by_both DEFAULT;

-- The constraint of by_steps_one says "id IS NOT NULL", and compares id with nothing.
CREATE TABLE by_steps (tenant int, id bigint) PARTITION BY RANGE (tenant, id);
CREATE TABLE by_steps_one PARTITION OF by_steps FOR VALUES FROM (1, MINVALUE) TO (1, MAXVALUE) PARTITION BY RANGE (id);
CREATE TABLE by_steps_days PARTITION OF by_steps_one FOR VALUES FROM (day(2)) TO (day(5));
CREATE TABLE by_steps_rest PARTITION OF by_steps_one DEFAULT;
CREATE TABLE by_steps_others PARTITION OF by_steps FOR VALUES FROM (2, MINVALUE) TO (4, MINVALUE);

-- So does that of a partition with no bounds.
CREATE TABLE by_whole (tenant int, id bigint) PARTITION BY RANGE (id);
CREATE TABLE by_whole_all PARTITION OF by_whole FOR VALUES FROM (MINVALUE) TO (MAXVALUE) PARTITION BY RANGE (id);
CREATE TABLE by_whole_days PARTITION OF by_whole_all FOR VALUES FROM (day(2)) TO (day(5));
CREATE TABLE by_whole_rest PARTITION OF by_whole_all DEFAULT;

-- These two are at less risk: one has no default, and the other's key leaves out the ID.
CREATE TABLE no_default (tenant int, id bigint) PARTITION BY RANGE (tenant, id);
CREATE TABLE no_default_all PARTITION OF no_default FOR VALUES FROM (1, MINVALUE) TO (3, MAXVALUE);
CREATE TABLE other_key (tenant int, id bigint) PARTITION BY RANGE (tenant, (-tenant));
CREATE TABLE other_key_rest PARTITION OF other_key DEFAULT;

CREATE TABLE sources (name) AS VALUES ('by_id'), ('by_list'), ('by_both'), ('by_steps'), ('by_whole'), ('no_default'), ('other_key');
SELECT format('CREATE INDEX ON %1$s (id); INSERT INTO %1$s TABLE week; ANALYZE %1$s', name) FROM sources \gexec
CREATE VIEW in_union AS TABLE by_id UNION ALL TABLE by_list;
INSERT INTO sources VALUES ('in_union'), ('by_steps_one');

CREATE FUNCTION plan_of(query text, OUT plan text) LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'EXPLAIN (FORMAT yaml) ' || query INTO plan; END $$;

-- A FILTER is never rewritten. To find max(), the planner adds "id IS NOT NULL" to the condition.
CREATE FUNCTION try(source text, aggregate text, condition text, OUT same boolean, OUT rewritten boolean) LANGUAGE plpgsql AS $$
DECLARE
	query text := format('SELECT %s FROM %s WHERE %s', aggregate, source, condition);
	plan text := plan_of(query);
BEGIN
	EXECUTE format('SELECT (%s) IS NOT DISTINCT FROM %s FILTER (WHERE %s) FROM %s', query, aggregate, condition, source) INTO same;
	rewritten := plan !~ '_time[(]|::uuid [<=>]' OR plan ~ '_bound[(]';
END
$$;
SET enable_seqscan = off;

\set late 'snowflake_time(id) > ''2025-01-07'''
\set either '(snowflake_time(id) = ''2025-01-04'' OR snowflake_time(id) > ''2025-01-07'')'
SELECT label, string_agg(name || '/' || aggregate, ' ') FILTER (WHERE same IS NOT TRUE) AS wrong,
	string_agg(name, ' ' ORDER BY name COLLATE "C") FILTER (WHERE NOT rewritten AND aggregate = 'count(*)') AS left_as_written
FROM (VALUES
		(1, 'late', :'late'),
		(2, 'late, of a tenant', 'tenant = 2 AND ' || :'late'),
		(3, 'late, and not null', 'id IS NOT NULL AND ' || :'late'),
		(4, 'late, and not null in an OR', '(id IS NOT NULL OR id = 0) AND ' || :'late'),
		(5, 'either', :'either'),
		(6, 'either, and not null', 'id IS NOT NULL AND ' || :'either'),
		(7, 'either, and another not null', 'tenant IS NOT NULL AND ' || :'either'),
		(8, 'either, and equal to itself', 'id = id AND ' || :'either'),
		(9, 'known only at run time', 'snowflake_time(id) < now()')) AS conditions (n, label, condition),
	sources, unnest('{count(*), max(id)}'::text[]) AS aggregate, try(name, aggregate, condition)
GROUP BY n, label ORDER BY n;

-- The ID is not the key's last column, and the range ends at the first bound.
CREATE TABLE id_first (id bigint, tenant int) PARTITION BY RANGE (id, tenant);
CREATE TABLE id_first_start PARTITION OF id_first FOR VALUES FROM (day(1) - 1, 1) TO (day(1) - 1, 2);
CREATE TABLE id_first_days PARTITION OF id_first FOR VALUES FROM (day(1) - 1, 2) TO (day(7), 0);
CREATE TABLE id_first_late PARTITION OF id_first FOR VALUES FROM (day(7), 0) TO (day(8), 0);
CREATE TABLE id_first_last PARTITION OF id_first FOR VALUES FROM (day(8), 0) TO (day(9), 0);
INSERT INTO id_first VALUES (day(1) - 1, 1), (day(1) - 1, 2);
SELECT * FROM try('id_first', 'count(*)', $$snowflake_time(id) < '2025-01-02'$$);

-- A partition's bounds would refute the range, and leave an OR on another key.
CREATE TABLE id_above (id bigint, tenant int) PARTITION BY RANGE (id);
CREATE TABLE id_above_old PARTITION OF id_above FOR VALUES FROM (day(0)) TO (day(1)) PARTITION BY RANGE (tenant);
CREATE TABLE id_above_one PARTITION OF id_above_old FOR VALUES FROM (1) TO (2);
CREATE TABLE id_above_rest PARTITION OF id_above_old DEFAULT;
INSERT INTO id_above VALUES (day(0), 3);
SELECT * FROM try('id_above', 'count(*)', 'tenant IS NOT NULL AND (tenant = 3 OR ' || :'late' || ')');

-- So would the loss of a comparison that no ID passes.
CREATE TABLE list_above (id bigint, tenant int, region int) PARTITION BY LIST (region);
CREATE TABLE list_above_all PARTITION OF list_above DEFAULT PARTITION BY RANGE (tenant);
CREATE TABLE list_above_one PARTITION OF list_above_all FOR VALUES FROM (1) TO (2);
CREATE TABLE list_above_rest PARTITION OF list_above_all DEFAULT;
INSERT INTO list_above VALUES (day(0), 3, 1);
SELECT * FROM try('list_above', 'count(*)', $$tenant IS NOT NULL AND (tenant = 1 OR tenant = 3 OR snowflake_time(id) < '2020-01-01')$$);

-- The test for NULL is a column of a union.
SELECT * FROM try('(SELECT id, id IS NOT NULL AS has FROM by_id UNION ALL SELECT id, false FROM week) AS u', 'count(*)', 'has AND ' || :'either');

-- The test for NULL is in a policy.
CREATE ROLE regress_pruning_reader;
GRANT USAGE ON SCHEMA planner_pruning TO regress_pruning_reader;
GRANT SELECT ON by_id TO regress_pruning_reader;
ALTER TABLE by_id ENABLE ROW LEVEL SECURITY;
CREATE POLICY has_id ON by_id USING (id IS NOT NULL);
SET ROLE regress_pruning_reader;
SELECT * FROM try('by_id', 'count(*)', :'either');
RESET ROLE;

-- An array of uuids is an OR too.
CREATE TABLE flakes (id flake PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE flakes_low PARTITION OF flakes FOR VALUES FROM (0::numeric::flake) TO (5::numeric::flake);
CREATE TABLE flakes_rest PARTITION OF flakes DEFAULT;
INSERT INTO flakes VALUES (1::numeric::flake), (9::numeric::flake);
SELECT try.* FROM unnest(ARRAY['true', 'id IS NOT NULL']) AS test,
	try('flakes', 'count(*)', format('%s AND id = ANY (%L::uuid[])', test, ARRAY(SELECT id::uuid FROM flakes)));

-- A rewritten comparison of a version 7 UUID has its own test for NULL, and here that would be a test of the key.
CREATE FUNCTION made(id uuid) RETURNS timestamptz LANGUAGE sql IMMUTABLE AS 'SELECT public.uuid_v7_time(id)';
CREATE TABLE uuids (tenant int, id uuid) PARTITION BY LIST (tenant);
CREATE TABLE uuids_one PARTITION OF uuids FOR VALUES IN (1) PARTITION BY RANGE (made(id));
CREATE TABLE uuids_old PARTITION OF uuids_one FOR VALUES FROM (MINVALUE) TO ('2025-01-05');
CREATE TABLE uuids_rest PARTITION OF uuids_one DEFAULT;
INSERT INTO uuids VALUES (1, '01941f29-7c00-7000-8000-000000000000'), (1, '01944333-0000-7000-8000-000000000000');
SELECT tableoid::regclass FROM uuids WHERE made(id) < '2025-01-02' OR made(id) > '2025-01-06' ORDER BY id;

-- An index on the ID would make it worth while to prune by the query's own OR, once for each row of the other table.
CREATE TABLE by_time (id bigint) PARTITION BY RANGE (snowflake_time(id));
CREATE TABLE by_time_days PARTITION OF by_time FOR VALUES FROM ('2025-01-03') TO ('2025-01-06');
CREATE TABLE by_time_rest PARTITION OF by_time DEFAULT;
CREATE INDEX ON by_time (id);
INSERT INTO by_time SELECT id + n FROM week, generate_series(0, 99) AS n;
CREATE TABLE two_days AS SELECT timestamptz '2025-01-04' AS a, timestamptz '2025-01-07' AS b;
ANALYZE by_time, two_days;
SELECT * FROM try('by_time, two_days', 'count(*)', 'snowflake_time(id) IS NOT NULL AND (snowflake_time(id) = a OR snowflake_time(id) = b)');

-- So would a join on the time, whatever the key is, and even if only another arm of an OR makes it a join.
CREATE TABLE hours AS SELECT day(0) + (n::bigint * 3600000 << 22) AS id, 1 + n % 4 AS tenant, 1 AS kind FROM generate_series(0, 9999) AS n;
CREATE TABLE by_prefix (LIKE hours) PARTITION BY RANGE (tenant, kind);
SELECT format('CREATE TABLE by_prefix_%s PARTITION OF by_prefix FOR VALUES FROM (%s) TO (%s)', n, since, until)
FROM (VALUES (1, '1, 0', '1, 1'), (2, '1, 1', '3, 0'), (3, '3, 0', '4, 0'), (4, '4, 0', '5, 0')) AS bounds (n, since, until) \gexec
CREATE TABLE by_maxvalue (LIKE hours) PARTITION BY RANGE (tenant, kind);
CREATE TABLE by_maxvalue_one PARTITION OF by_maxvalue FOR VALUES FROM (1, MINVALUE) TO (1, MAXVALUE);
CREATE TABLE by_maxvalue_rest PARTITION OF by_maxvalue DEFAULT;
CREATE TABLE by_tenant (LIKE hours) PARTITION BY RANGE (tenant);
CREATE TABLE by_tenant_one PARTITION OF by_tenant FOR VALUES FROM (1) TO (2);
CREATE TABLE by_tenant_rest PARTITION OF by_tenant DEFAULT;
CREATE TABLE by_hour (LIKE hours) PARTITION BY RANGE (id);
CREATE TABLE by_hour_first PARTITION OF by_hour FOR VALUES FROM (day(0)) TO (day(5));
CREATE TABLE by_hour_rest PARTITION OF by_hour DEFAULT;
SELECT format('CREATE INDEX ON %1$s (id); INSERT INTO %1$s TABLE hours; ANALYZE %1$s', name)
FROM unnest('{by_prefix, by_maxvalue, by_tenant, by_hour}'::text[]) AS name \gexec
CREATE TABLE wanted AS SELECT timestamptz '2025-01-04' AS at, 1 AS one, 3 AS three, day(3) AS early, day(6) AS late;
ANALYZE wanted;
SELECT name, label, try.*
FROM (VALUES
		('by_prefix', 'tenant <= one'),
		('by_maxvalue', 'tenant = three AND kind >= one'),
		('by_tenant', 'tenant IN (one, three) AND tenant IS NOT NULL'),
		('by_hour', 'tenant IN (one, three) AND tenant IS NOT NULL')) AS cases (name, own),
	(VALUES
		('join', $$snowflake_time(id) BETWEEN at AND at + '1 week'$$),
		('arm', $$(snowflake_time(id) < '2025-01-02' OR id = late)$$)) AS forms (label, time),
	try('wanted, ' || name, 'count(*)', own || ' AND ' || time);

-- A join's range on the key itself would be one more reason to prune by the query's own OR.
SELECT rewritten FROM try('wanted, by_hour', 'count(*)', 'id IN (early, late) AND id IS NOT NULL AND snowflake_time(id) > at');

-- An OR's other arm would prune by a prefix alone.
CREATE TABLE id_last (LIKE hours) PARTITION BY RANGE (tenant, id);
SELECT format('CREATE TABLE id_last_%s PARTITION OF id_last FOR VALUES FROM (%s) TO (%s)', n, since, until)
FROM (VALUES (1, '1, 0', '1, day(1)'), (2, '1, day(1)', '3, 0'), (3, '3, 0', '4, 0'), (4, '4, 0', '5, 0')) AS bounds (n, since, until) \gexec
INSERT INTO id_last TABLE hours;
SELECT * FROM try('id_last', 'count(*)', $$tenant <= 1 OR (tenant = 1 AND snowflake_time(id) < '2025-01-01 12:00')$$);

-- An equality of flakes would spread to the table that they are joined to, in a subquery too.
CREATE TABLE orders (id flake PRIMARY KEY, customer int UNIQUE);
CREATE TABLE lines (id flake, line int) PARTITION BY RANGE (id, line);
CREATE TABLE lines_low PARTITION OF lines FOR VALUES FROM (MINVALUE, MINVALUE) TO (5::numeric::flake, MAXVALUE);
CREATE TABLE lines_rest PARTITION OF lines DEFAULT;
INSERT INTO orders SELECT n::numeric::flake, n FROM generate_series(1, 2000) AS n;
CREATE TABLE customers AS SELECT 9 AS customer;
INSERT INTO lines SELECT id, 1 FROM orders;
ANALYZE orders, lines, customers;
\set ninth 'orders.id = ''00000000-0000-0000-0000-000000000009''::uuid'
CREATE FUNCTION all_lines() RETURNS SETOF lines LANGUAGE sql STABLE AS 'TABLE lines';
SELECT try.* FROM unnest(ARRAY['JOIN lines', 'LEFT JOIN lines', 'JOIN (SELECT DISTINCT * FROM lines WHERE line >= 1) AS lines',
		'JOIN (SELECT DISTINCT * FROM all_lines() WHERE line >= 1) AS lines']) AS other,
	try('orders ' || other || ' ON lines.id = orders.id AND line >= 1', 'count(line)', :'ninth');
SELECT count(line) FROM customers
	LEFT JOIN orders ON orders.customer = customers.customer AND :ninth
	LEFT JOIN lines ON lines.id = orders.id AND line >= 1;

-- It still spreads where no key is at risk, and a key that ends in the ID can still be searched.
CREATE TABLE parcels (id flake PRIMARY KEY) PARTITION BY RANGE (id);
CREATE TABLE parcels_low PARTITION OF parcels FOR VALUES FROM (MINVALUE) TO (5::numeric::flake);
CREATE TABLE parcels_high PARTITION OF parcels FOR VALUES FROM (5::numeric::flake) TO (MAXVALUE);
SELECT plan ~ 'parcels_high' AND plan !~ 'parcels_low' AS pruned
FROM plan_of('SELECT FROM orders JOIN parcels USING (id), flake_decode(id) WHERE ' || :'ninth') AS plan;
CREATE TABLE tenants (tenant int, id flake, PRIMARY KEY (tenant, id)) PARTITION BY RANGE (tenant, id);
CREATE TABLE tenants_all PARTITION OF tenants FOR VALUES FROM (1, MINVALUE) TO (9, MAXVALUE);
INSERT INTO tenants SELECT 1, id FROM orders;
ANALYZE tenants;
SELECT plan ~ 'Index Cond: .*tenant = 1.* AND .id = ANY' AS searched
FROM plan_of('SELECT FROM tenants AS orders JOIN parcels USING (id) WHERE tenant = 1 AND ' || :'ninth') AS plan;
SELECT * FROM try('flakes AS orders', 'count(*)', 'id IS NOT NULL AND ' || :'ninth');

GRANT SELECT ON orders, lines TO regress_pruning_reader;
ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
CREATE POLICY ninth ON orders USING (:ninth);
SET ROLE regress_pruning_reader;
SELECT count(*) FROM orders JOIN lines USING (id) WHERE line >= 1;
RESET ROLE;

-- The key one level up has the ID inside an expression.
CREATE TABLE old_or_new (id bigint, tenant int) PARTITION BY LIST ((id >= day(5)));
CREATE TABLE old PARTITION OF old_or_new FOR VALUES IN (false) PARTITION BY RANGE (tenant);
CREATE TABLE old_one PARTITION OF old FOR VALUES FROM (1) TO (2);
CREATE TABLE old_rest PARTITION OF old DEFAULT;
INSERT INTO old_or_new VALUES (day(0), 3);
SELECT * FROM try('old_or_new', 'count(*)', 'tenant IS NOT NULL AND (tenant = 3 OR ' || :'late' || ')');

-- The constraint of a list's default partition has "id IS NOT NULL" in an AND of its own.
CREATE TABLE listed (id bigint) PARTITION BY LIST (id);
CREATE TABLE listed_none PARTITION OF listed FOR VALUES IN (NULL, 0);
CREATE TABLE unlisted PARTITION OF listed DEFAULT PARTITION BY RANGE (id);
CREATE TABLE unlisted_days PARTITION OF unlisted FOR VALUES FROM (day(2)) TO (day(7));
CREATE TABLE unlisted_rest PARTITION OF unlisted DEFAULT;
INSERT INTO listed VALUES (day(9));
SELECT try.* FROM unnest('{listed, unlisted}'::text[]) AS name, try(name, 'count(*)', :'late');

-- A key takes the ID from the whole row.
CREATE FUNCTION row_made(whole anyelement) RETURNS timestamptz LANGUAGE sql IMMUTABLE AS 'SELECT public.uuid_v7_time(whole.id)';
CREATE TABLE uuids_two PARTITION OF uuids FOR VALUES IN (2) PARTITION BY RANGE (row_made(uuids_two));
CREATE TABLE uuids_two_old PARTITION OF uuids_two FOR VALUES FROM (MINVALUE) TO ('2025-01-05');
CREATE TABLE uuids_two_rest PARTITION OF uuids_two DEFAULT;
INSERT INTO uuids SELECT 2, id FROM uuids;
DROP TABLE uuids_one;
SELECT * FROM try('uuids', 'count(*)', $$uuid_v7_time(id) < '2025-01-02' OR uuid_v7_time(id) > '2025-01-06'$$);

SET client_min_messages = warning;
DROP SCHEMA planner_pruning CASCADE;
DROP ROLE regress_pruning_reader;
