-- Figures for a monitoring system. Like idgen_status, they can be read while generators fail.

CREATE FUNCTION idgen_event_totals(OUT names pg_catalog.text[], OUT totals bigint[])
	AS 'MODULE_PATHNAME' LANGUAGE c VOLATILE PARALLEL SAFE;
COMMENT ON FUNCTION idgen_event_totals() IS 'internal: each kind of wait and failure, and how often it has occurred';

CREATE FUNCTION idgen_metric_rows() RETURNS TABLE (name pg_catalog.text, value double precision)
	LANGUAGE sql VOLATILE PARALLEL RESTRICTED ROWS 30 SET search_path = pg_catalog, pg_temp
AS $$
	SELECT figure.*
	FROM @extschema@.idgen_status_row() AS status,
		@extschema@.idgen_worker('default'::@extschema@.snowflake_layout) AS current,
		LATERAL (VALUES
			('worker_id', current.worker::float8),
			('datacenter_id', status.datacenter_id),
			('reserved_until_seconds', extract(epoch FROM status.reserved_until)),
			('clock_lead_seconds', extract(epoch FROM status.clock_lead)),
			('max_lead_seconds', (SELECT setting::float8 / 1000 FROM pg_settings WHERE name = 'idgen.max_lead')),
			('lease_left_seconds', CASE current.source
				WHEN 'leased' THEN greatest(extract(epoch FROM current.lease_until - clock_timestamp()), 0) END),
			('lease_failing', CASE current.source
				WHEN 'leased' THEN (@extschema@.idgen_lease_failure() IS NOT NULL)::integer END),
			('waits', status.waits),
			('clock_errors', status.clock_errors),
			('last_clock_error_at_seconds', extract(epoch FROM status.last_clock_error_at))) AS figure
	UNION ALL
	SELECT event.* FROM @extschema@.idgen_event_totals(), unnest(names, totals) AS event
$$;
COMMENT ON FUNCTION idgen_metric_rows() IS 'internal: the rows of the view idgen_metrics';

CREATE VIEW idgen_metrics AS SELECT * FROM idgen_metric_rows();
COMMENT ON VIEW idgen_metrics IS 'figures to monitor: the worker, the clock, the lease, and counts of waits and failures';
