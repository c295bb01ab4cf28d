# Alert rules on the metrics of idgen_queries.yaml. List this file under rule_files.
#
# Counts and the clock's lead belong to a server, and each of its databases
# reports the same, so these rules fold the label datname away.

groups:
  - name: idgen
    rules:
      - alert: IdgenCallsFailing
        expr: >
          max without (datname) (increase(idgen_errors_total{kind!~"lease_extension|range_prefetch"}[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} is refusing to make IDs ({{ $labels.kind }} errors)"
          description: The server log has the error and its remedy. Run idgen_check() too.

      # An idle server lets its lease run out, so what is left of one is no sign of trouble.
      - alert: IdgenLeaseNotExtended
        expr: idgen_lease_left_seconds and idgen_lease_failing == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot renew its worker ID; {{ $value | humanizeDuration }} are left"
          description: Snowflake generators fail when the lease ends. Bring the coordinator back.

      - alert: IdgenRangeNotPrefetched
        expr: max without (datname) (increase(idgen_errors_total{kind="range_prefetch"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} could not fetch a sequencer's next range"
          description: sequencer_nextval() fails if the coordinator is still away when the current range ends.

      - alert: IdgenClockSteppedBack
        expr: max without (datname) (increase(idgen_waits_total{kind="clock_step"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "The clock of {{ $labels.instance }} stepped back by more than idgen.max_lead"
          description: Calls had to wait, and a slightly larger step would fail them. Check the time service.

      # A restart alone leaves a lead of a second or two.
      - alert: IdgenLeadUsedUp
        expr: max without (datname) (idgen_clock_lead_seconds > 0.8 * idgen_max_lead_seconds) > 3
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "IDs on {{ $labels.instance }} are {{ $value | humanizeDuration }} ahead of the clock"
          description: The load exceeds a layout's rate, or the clock is behind.

      - alert: IdgenCheckErrors
        expr: idgen_check_findings{severity="error"} > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "idgen_check() finds {{ $value }} errors in {{ $labels.datname }} on {{ $labels.instance }}"
          description: Run SELECT * FROM idgen_check() there. Each row has a remedy.

      - alert: IdgenCheckWarnings
        expr: idgen_check_findings{severity="warning"} > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "idgen_check() has {{ $value }} warnings for {{ $labels.datname }} on {{ $labels.instance }}"
          description: Run SELECT * FROM idgen_check() there. Each row has a remedy.
