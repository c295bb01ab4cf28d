-- Only a fresh install warns: whoever updates has seen this before.

DO $$
BEGIN
	IF pg_catalog.current_setting('idgen.worker_id') OPERATOR(pg_catalog.=) '-1' THEN
		RAISE WARNING 'idgen.worker_id is not set, so this server acts as worker 0'
			USING DETAIL = 'That is safe for one server. Two servers with the same worker ID can make the same IDs.',
				HINT = 'Give each server its own idgen.worker_id in postgresql.conf, and reload.';
	END IF;
END
$$;
