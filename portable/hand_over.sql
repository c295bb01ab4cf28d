-- Replacing the portable idgen with the extension, in one transaction.

-- Its search_path makes the expressions name our schema.
--
-- Reading a constant such as '{1}'::some_domain[] runs the domain's CHECK, which
-- may be another role's code. So a default is left out if it uses a type that is
-- neither built in nor a domain, whose constants are those of its base type.
CREATE OR REPLACE FUNCTION @schema@.idgen_portable_defaults(OUT alter_command text, OUT expression text) RETURNS SETOF record
	LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp
BEGIN ATOMIC
	SELECT @schema@.idgen_portable_guard();
	WITH users AS (
		SELECT classid, objid
		FROM pg_depend JOIN pg_proc ON (refclassid, refobjid) = (pg_proc.tableoid, pg_proc.oid)
		WHERE pronamespace = (SELECT relnamespace FROM pg_class WHERE oid = @schema@.idgen_portable_counter(1))
			AND proname ~ '^(snowflake_|uuid_v7|uuid_time)'
		EXCEPT
		SELECT classid, objid
		FROM pg_depend JOIN pg_type ON (refclassid, refobjid) = (pg_type.tableoid, pg_type.oid)
		WHERE typtype <> 'd'
	)
	SELECT format('ALTER TABLE ONLY %s ALTER %I', adrelid::regclass, attname), pg_get_expr(adbin, adrelid)
	FROM pg_attrdef JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
	WHERE (pg_attrdef.tableoid, pg_attrdef.oid) IN (TABLE users) AND attgenerated = ''
	UNION ALL
	SELECT format('ALTER DOMAIN %s', oid::regtype), pg_get_expr(typdefaultbin, 0)
	FROM pg_type
	WHERE (tableoid, oid) IN (TABLE users) AND typdefaultbin IS NOT NULL;
END;
COMMENT ON FUNCTION @schema@.idgen_portable_defaults IS 'internal: the defaults of columns and domains that call the portable idgen';

CREATE OR REPLACE PROCEDURE @schema@.idgen_portable_hand_over()
	LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp
AS $$
DECLARE
	worker CONSTANT integer := @schema@.idgen_portable_worker_id();
	datacenter CONSTANT integer := @schema@.idgen_portable_datacenter_id();
	drops text;
	restores text;
	tick_length integer;
	newest timestamptz;
BEGIN
	IF NOT EXISTS (SELECT FROM pg_available_extensions WHERE name = 'idgen') THEN
		RAISE feature_not_supported USING
			MESSAGE = 'the extension idgen is not available on this server', HINT = 'Install its package first.';
	END IF;

	-- An INSERT locks its table and then a counter, so we keep to that order.
	SELECT string_agg(alter_command || ' DROP DEFAULT', ';'), string_agg(alter_command || ' SET DEFAULT ' || expression, ';')
	INTO drops, restores FROM @schema@.idgen_portable_defaults();
	EXECUTE coalesce(drops, '');

	-- ALTER SEQUENCE waits for every transaction that has taken a value, and keeps out the rest.
	FOREACH tick_length IN ARRAY ARRAY(SELECT tick_ms FROM @schema@.idgen_portable_ticks) LOOP
		EXECUTE format('ALTER SEQUENCE %s NO CYCLE', @schema@.idgen_portable_counter(tick_length));
	END LOOP;
	-- This repairs any counter that a tool has set.
	PERFORM @schema@.idgen_advance('-infinity'::timestamptz);
	newest := (SELECT @schema@.idgen_portable_time(max(tick * tick_ms)) FROM @schema@.idgen_portable_ticks);

	CALL @schema@.idgen_portable_remove();
	CREATE EXTENSION idgen SCHEMA @schema@;

	-- Any worker can follow a drawn one.
	IF (SELECT worker IS NOT NULL AND worker IS DISTINCT FROM worker_id OR datacenter <> datacenter_id FROM @schema@.idgen_status) THEN
		RAISE object_not_in_prerequisite_state USING
			MESSAGE = concat('the extension is not set to be ', 'worker ' || worker || ' of ', 'datacenter ', datacenter),
			DETAIL = 'It could make the same IDs as another database.',
			HINT = 'Set idgen.worker_id and idgen.datacenter_id to these numbers. '
				'If no other database uses the extension''s numbers, you can pass those to idgen_portable_configure() instead.';
	END IF;

	PERFORM @schema@.idgen_advance(newest);
	EXECUTE coalesce(restores, '');
END
$$;
COMMENT ON PROCEDURE @schema@.idgen_portable_hand_over IS
	'replaces the portable idgen with the extension, which goes on from its newest ID';
