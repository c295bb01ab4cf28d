# Queries for the Prometheus postgres exporter: --extend.query-path=idgen_queries.yaml
# For sql_exporter, which succeeds that option, see docs/monitoring.md.
#
# Its role must be a member of pg_monitor, with idgen's schema in its search_path.

idgen:
  query: |
    SELECT current_database() AS datname,
      max(value) FILTER (WHERE name = 'worker_id') AS worker_id,
      max(value) FILTER (WHERE name = 'datacenter_id') AS datacenter_id,
      max(value) FILTER (WHERE name = 'reserved_until_seconds') AS reserved_until_seconds,
      max(value) FILTER (WHERE name = 'clock_lead_seconds') AS clock_lead_seconds,
      max(value) FILTER (WHERE name = 'max_lead_seconds') AS max_lead_seconds,
      max(value) FILTER (WHERE name = 'lease_left_seconds') AS lease_left_seconds,
      max(value) FILTER (WHERE name = 'lease_failing') AS lease_failing,
      max(value) FILTER (WHERE name = 'last_clock_error_at_seconds') AS last_clock_error_at_seconds
    FROM idgen_metrics
  metrics:
    - datname: {usage: LABEL, description: The database}
    - worker_id: {usage: GAUGE, description: The worker ID in the default layout}
    - datacenter_id: {usage: GAUGE, description: The setting idgen.datacenter_id}
    - reserved_until_seconds: {usage: GAUGE, description: The database's reservation as Unix time}
    - clock_lead_seconds: {usage: GAUGE, description: How far the newest ID is ahead of the clock}
    - max_lead_seconds: {usage: GAUGE, description: The setting idgen.max_lead}
    - lease_left_seconds: {usage: GAUGE, description: What is left of the worker ID's lease}
    - lease_failing: {usage: GAUGE, description: Whether the last request for a lease failed}
    - last_clock_error_at_seconds: {usage: GAUGE, description: The last error ID001 as Unix time}

idgen_waits:
  query: |
    SELECT current_database() AS datname, kind, value AS total
    FROM idgen_metrics, substring(name FROM '(.*)_waits$') AS kind
    WHERE kind IS NOT NULL
  metrics:
    - datname: {usage: LABEL, description: The database that was asked}
    - kind: {usage: LABEL, description: What the calls waited for}
    - total: {usage: COUNTER, description: Calls on this server that had to wait}

idgen_errors:
  query: |
    SELECT current_database() AS datname, kind, value AS total
    FROM idgen_metrics, substring(name FROM '(.*)_errors$') AS kind
    WHERE kind IS NOT NULL
  metrics:
    - datname: {usage: LABEL, description: The database that was asked}
    - kind: {usage: LABEL, description: What went wrong}
    - total: {usage: COUNTER, description: Failures on this server}

# The check reads the catalogs and asks the coordinator, so it runs less often.
idgen_check:
  cache_seconds: 300
  query: |
    SELECT current_database() AS datname, severity, count(problem) AS findings
    FROM unnest(ARRAY['error', 'warning']) AS severity LEFT JOIN idgen_check() USING (severity)
    GROUP BY severity
  metrics:
    - datname: {usage: LABEL, description: The database}
    - severity: {usage: LABEL, description: Either error or warning}
    - findings: {usage: GAUGE, description: Rows that idgen_check() returns}
