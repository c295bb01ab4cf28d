-- Partitions where only the extension can serve: flakes, and what takes a superuser.
SET client_min_messages = warning;
CREATE ROLE regress_idgen_tenant;
CREATE SCHEMA native;
SET search_path = native, public;
SET TimeZone = 'UTC';
SET DateStyle = 'ISO';
\set SHOW_CONTEXT never
\pset format unaligned
\pset tuples_only on

CREATE FUNCTION bounds(regclass) RETURNS text RETURN (SELECT pg_get_expr(relpartbound, oid) FROM pg_class WHERE oid = $1);

-- A flake has its milliseconds above 64 bits, whichever type holds it. Boundary's example is from 2014-08-17.
CREATE DOMAIN flake_key AS flake DEFAULT flake_generate();
CREATE TABLE flakes (id flake) PARTITION BY RANGE (id);
CREATE TABLE flakes_as_domain (id flake_key) PARTITION BY RANGE (id);
CREATE TABLE flakes_as_uuid (id uuid DEFAULT flake_generate()) PARTITION BY RANGE (id);
CREATE TABLE flakes_as_number (id numeric DEFAULT flake_generate()) PARTITION BY RANGE (id);
SELECT format('INSERT INTO %s VALUES (''8mwFA958SJ2CZVu9nk''::flake) RETURNING tableoid::regclass', relation)
FROM unnest('{flakes, flakes_as_domain, flakes_as_uuid, flakes_as_number}'::regclass[]) AS relation,
	idgen_create_partitions(relation, '2014-08-17', '2014-08-18', '1 day') \gexec
SELECT bounds('flakes_as_number_p2014_08_17') = format('FOR VALUES FROM (%L) TO (%L)',
	1408233600000 * 18446744073709551616, 1408320000000 * 18446744073709551616);
CREATE TABLE flakes_later PARTITION OF flakes FOR VALUES FROM (flake_max('2020-01-01')) TO (MAXVALUE);
CREATE TABLE flakes_odd PARTITION OF flakes FOR VALUES FROM ('MINVALUE') TO (flake_max('2000-01-01'));
SELECT * FROM idgen_partitions('flakes');

-- Flakes leave the default partition, follow row security, and expire. Numbers from before flakes do not.
CREATE TABLE flakes_rest PARTITION OF flakes_as_domain DEFAULT;
INSERT INTO flakes_as_domain VALUES (flake_max('2025-01-01 23:59:59.999')), (flake_min('2025-01-02'));
ALTER TABLE flakes_as_domain ENABLE ROW LEVEL SECURITY;
SELECT idgen_create_partitions('flakes_as_domain', '2025-01-01', '2025-01-02', '1 day');
SELECT tableoid::regclass FROM flakes_as_domain ORDER BY id;
SELECT partition FROM idgen_drop_partitions('flakes_as_domain', now(), dry_run => false);
CREATE TABLE flakes_old PARTITION OF flakes_as_number FOR VALUES FROM (MINVALUE) TO (flake_min('2014-08-17'));
INSERT INTO flakes_as_number VALUES (9223372036854775807);
SELECT * FROM idgen_drop_partitions('flakes_as_number', now(), dry_run => false);

-- In a uuid column that does not say so, today's flakes read as 1970.
CREATE TABLE unmarked (id uuid) PARTITION BY RANGE (id);
CREATE TABLE unmarked_now PARTITION OF unmarked FOR VALUES FROM (flake_min(now() - interval '1 day')) TO (flake_min(now() + interval '1 day'));
INSERT INTO unmarked VALUES (flake_generate());
SELECT * FROM idgen_drop_partitions('unmarked', now() - interval '1 year', dry_run => false);
CREATE TABLE version_6 (id uuid DEFAULT uuid_v6()) PARTITION BY RANGE (id);
SELECT idgen_partitions('version_6');

-- A superuser's job runs the table's functions as its owner, who need not be able to create tables.
CREATE FUNCTION only_owner() RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
	IF current_user <> 'regress_idgen_tenant' THEN
		RAISE 'ran as another role';
	END IF;
	RETURN 1;
END $$;
CREATE DOMAIN owned_key AS uuid CHECK (only_owner() = 1);
GRANT USAGE, CREATE ON SCHEMA native TO regress_idgen_tenant;
SET ROLE regress_idgen_tenant;
CREATE TABLE owned (id owned_key PRIMARY KEY, n int CHECK (n > only_owner())) PARTITION BY RANGE (id);
CREATE INDEX ON owned ((n + only_owner()));
CREATE TABLE owned_rest PARTITION OF owned DEFAULT;
CREATE TABLE owned_notes (id uuid, n int);
CREATE INDEX ON owned_notes ((n + only_owner()));
INSERT INTO owned VALUES (uuid_v7('2025-01-15'), 2);
RESET ROLE;
-- The move fires no trigger that the partitions have from the table. On 14, that takes a superuser.
CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''fired''; END';
CREATE TRIGGER on_row BEFORE INSERT OR DELETE ON owned FOR EACH ROW EXECUTE FUNCTION refuse();
CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR DELETE ON owned INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION refuse();
SELECT idgen_create_partitions('owned', '2025-01-01', '2025-02-01', '1 month');
SELECT tgname, tgenabled FROM pg_trigger WHERE tgrelid = 'owned_p2025_01'::regclass ORDER BY 1;
REVOKE CREATE ON SCHEMA native FROM regress_idgen_tenant;
SELECT idgen_create_partitions('owned', '2025-02-01', '2025-03-01', '1 month');
SELECT DISTINCT relowner::regrole, relnamespace::regnamespace FROM pg_class WHERE relname ~ '^owned_p2025';
SELECT count(*) FROM pg_namespace WHERE nspowner = 'regress_idgen_tenant'::regrole;
SET ROLE regress_idgen_tenant;
ALTER TABLE owned_notes ADD FOREIGN KEY (id) REFERENCES owned;
RESET ROLE;
SELECT partition FROM idgen_drop_partitions('owned', now(), dry_run => false);

-- A foreign table can be a partition.
CREATE FOREIGN DATA WRAPPER regress_idgen_nowhere;
CREATE SERVER regress_idgen_archive FOREIGN DATA WRAPPER regress_idgen_nowhere;
CREATE TABLE archived (id flake) PARTITION BY RANGE (id);
CREATE FOREIGN TABLE archived_2020 PARTITION OF archived FOR VALUES FROM (flake_min('2020-01-01')) TO (flake_min('2021-01-01'))
	SERVER regress_idgen_archive;
SELECT count(*) FROM idgen_create_partitions('archived', '2020-01-01', '2022-01-01', '1 year');
SELECT partition FROM idgen_drop_partitions('archived', now(), dry_run => false);
DROP SERVER regress_idgen_archive;
DROP FOREIGN DATA WRAPPER regress_idgen_nowhere;

-- A role that default privileges let in gets no more from a partition than from the table.
ALTER DEFAULT PRIVILEGES IN SCHEMA native GRANT SELECT ON TABLES TO regress_idgen_tenant;
CREATE TABLE shared (id flake, tenant name) PARTITION BY RANGE (id);
ALTER TABLE shared ENABLE ROW LEVEL SECURITY;
CREATE POLICY own_rows ON shared USING (tenant = current_user);
CREATE TABLE private (id flake) PARTITION BY RANGE (id);
REVOKE ALL ON private FROM regress_idgen_tenant;
SELECT count(*) FROM unnest('{shared, private}'::regclass[]) AS relation, idgen_create_partitions(relation, '2025-01-01', '2025-02-01', '1 month');
INSERT INTO shared SELECT flake_min('2025-01-15'), unnest('{regress_idgen_tenant, other}'::name[]);
SET ROLE regress_idgen_tenant;
SELECT tenant FROM shared_p2025_01;
TABLE private_p2025_01;
RESET ROLE;

-- Protecting a partition does not read the policies of all the others.
CREATE VIEW policies_read AS SELECT seq_tup_read + idx_tup_fetch AS tally FROM pg_stat_xact_sys_tables WHERE relname = 'pg_policy';
BEGIN;
SELECT tally AS before FROM policies_read \gset
SELECT count(*) FROM idgen_create_partitions('shared', '2025-02-01', '2025-03-01', '1 day');
SELECT tally - :before < 28 * 5 FROM policies_read;
ROLLBACK;

DROP SCHEMA native CASCADE;
DROP ROLE regress_idgen_tenant;
