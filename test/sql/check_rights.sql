-- A superuser's idgen_check() runs no code of other roles.
SET idgen.worker_id = 1;
SET client_min_messages = warning;
CREATE ROLE regress_idgen_tenant;
CREATE SCHEMA tenant AUTHORIZATION regress_idgen_tenant;
GRANT CREATE ON SCHEMA public TO regress_idgen_tenant;
SET search_path = tenant, public;
SET ROLE regress_idgen_tenant;

-- Called immutable, so that the planner evaluates it wherever it finds it.
CREATE FUNCTION tripwire() RETURNS bigint LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
	IF current_user <> 'regress_idgen_tenant' THEN
		RAISE WARNING 'the tenant''s code ran as another role';
	END IF;
	RETURN 0;
END $$;
CREATE FUNCTION public.idgen_largest_value(regclass, smallint, bigint) RETURNS bigint RETURN tripwire();
CREATE FUNCTION public.idgen_largest_id(oid, integer) RETURNS bigint RETURN tripwire();

CREATE DOMAIN guarded AS bigint CHECK (VALUE >= tripwire());
CREATE TABLE by_domain (id guarded PRIMARY KEY DEFAULT snowflake_generate());
CREATE TABLE by_index (id bigint DEFAULT snowflake_generate() CHECK (id >= tripwire()));
CREATE INDEX ON by_index (id, (id + tripwire()));
CREATE INDEX ON by_index (id) WHERE id > tripwire();
CREATE STATISTICS by_statistics ON (id + tripwire()) FROM by_index;
CREATE TABLE by_policy (id bigint DEFAULT snowflake_generate());
CREATE POLICY everything ON by_policy USING (id >= tripwire());
ALTER TABLE by_policy ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE VIEW by_view AS SELECT tripwire() AS id;
ALTER VIEW by_view ALTER id SET DEFAULT snowflake_generate();
CREATE TABLE by_default (id bigint DEFAULT snowflake_generate('default', tripwire()::int));
CREATE TABLE by_bound (id guarded DEFAULT snowflake_generate()) PARTITION BY RANGE (id);
CREATE TABLE by_bound_past PARTITION OF by_bound FOR VALUES FROM (0) TO (1000);
INSERT INTO by_domain VALUES (snowflake_min(now() + '1 year', 'default'));
INSERT INTO by_index TABLE by_domain;
INSERT INTO by_policy TABLE by_domain;

RESET ROLE;
SELECT subject FROM idgen_check();

-- A plain query does run it.
SELECT count(*) FROM by_view WHERE id = 0;

DROP OWNED BY regress_idgen_tenant CASCADE;
DROP ROLE regress_idgen_tenant;
