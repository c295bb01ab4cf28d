-- Who may use what. Functions not named here are open to every role.
--
-- ALTER DEFAULT PRIVILEGES may have given other roles all rights on whatever is
-- created here, and with setval() they could make IDs repeat. So those go first.

DO $$
DECLARE
	privilege record;
BEGIN
	FOR privilege IN
		SELECT DISTINCT object, grantee
		FROM (
			SELECT 'TABLE ' || oid::regclass, relowner, relacl FROM pg_class
			WHERE oid = ANY (ARRAY(SELECT @schema@.idgen_portable_counter(tick_ms) FROM @schema@.idgen_portable_ticks)
				|| ARRAY['@schema@.idgen_portable_lock', '@schema@.idgen_portable_ticks']::regclass[])
			UNION ALL
			SELECT 'ROUTINE ' || oid::regprocedure, proowner, coalesce(proacl, acldefault('f', proowner)) FROM pg_proc
			WHERE oid = ANY (ARRAY['@schema@.idgen_advance', '@schema@.idgen_reset', '@schema@.idgen_portable_move',
				'@schema@.idgen_portable_configure', '@schema@.idgen_portable_remove',
				'@schema@.idgen_portable_hand_over']::regproc[])
		) AS guarded (object, owner, acl), aclexplode(acl)
		WHERE grantee <> owner
	LOOP
		EXECUTE format('REVOKE ALL ON %s FROM %s', privilege.object,
			CASE privilege.grantee WHEN 0 THEN 'PUBLIC' ELSE privilege.grantee::regrole::text END);
	END LOOP;
END
$$;

GRANT SELECT ON @schema@.snowflake_layouts, @schema@.idgen_status TO PUBLIC;

-- Whoever dumps the database reads the counters.
GRANT SELECT ON SEQUENCE @schema@.idgen_portable_counter_1ms, @schema@.idgen_portable_counter_10ms,
	@schema@.idgen_portable_counter_100ms, @schema@.idgen_portable_counter_1000ms TO PUBLIC;
