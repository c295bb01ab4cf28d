-- This database's worker and datacenter, until idgen_portable_configure()
-- replaces these functions. A worker of NULL is drawn.
--
-- Only a superuser can store a setting that no library defines, and reading a
-- table would take longer than making the ID. These become constants in a plan.

CREATE FUNCTION @schema@.idgen_portable_worker_id() RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE RETURN NULL::integer;
COMMENT ON FUNCTION @schema@.idgen_portable_worker_id IS 'internal: this database''s worker';

CREATE FUNCTION @schema@.idgen_portable_datacenter_id() RETURNS integer LANGUAGE sql STABLE PARALLEL SAFE RETURN 0;
COMMENT ON FUNCTION @schema@.idgen_portable_datacenter_id IS 'internal: this database''s datacenter';
