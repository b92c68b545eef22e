# Alert rules for Prometheus. They expect one scrape job for each log, whose name begins with
# "partylog", with all its nodes as targets.
groups:
  - name: partylog
    rules:
      - alert: PartylogNodeDown
        expr: up{job=~"partylog.*"} == 0
        for: 2m
        labels: {severity: warning}
        annotations: {summary: A node does not answer.}
      - alert: PartylogNoWriter
        expr: max by (job) (up{job=~"partylog.*"}) unless max by (job) (partylog_owner) == 1
        for: 1m
        labels: {severity: critical}
        annotations: {summary: 'No node writes the log, so every command fails.'}
      - alert: PartylogSlowCommands
        expr: histogram_quantile(0.99, sum by (job, le) (rate(partylog_command_seconds_bucket[5m]))) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations: {summary: One command in a hundred takes over half a second.}
      - alert: PartylogSlowSync
        expr: histogram_quantile(0.99, sum by (job, le) (rate(partylog_sync_seconds_bucket[5m]))) > 0.1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: The disk or the database is slow.}
      - alert: PartylogPolicyFailing
        expr: sum by (job) (rate(partylog_policy_failures_total[5m])) > 0.05 * sum by (job) (rate(partylog_policy_seconds_count[5m]))
        for: 2m
        labels: {severity: critical}
        annotations: {summary: 'The policy service fails, so invites and joins are refused.'}
      - alert: PartylogKeySetFailing
        expr: increase(partylog_jwks_failures_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: The keys of an identity provider cannot be read.}
      - alert: PartylogLongQueueWaits
        expr: histogram_quantile(0.9, sum by (job, queue, le) (rate(partylog_queue_wait_seconds_bucket[15m]))) > 300
        for: 15m
        labels: {severity: warning}
        annotations: {summary: One entry in ten waits over five minutes for its match.}
      - alert: PartylogSeatsLost
        expr: sum by (job) (increase(partylog_events_total{type="Left",cause=~"expired|timed_out"}[5m])) > 0.2 * sum by (job) (max_over_time(partylog_players[10m])) + 20
        labels: {severity: critical}
        annotations: {summary: Many players have lost their seats by being offline.}
      - alert: PartylogIndexBehind
        expr: partylog_unindexed_commits > 250000
        for: 15m
        labels: {severity: warning}
        annotations: {summary: 'The index has fallen behind, so questions are slow.'}
      - alert: PartylogErasureStuck
        expr: partylog_erasures > 0
        for: 2h
        labels: {severity: warning}
        annotations: {summary: An erasure has not finished.}
      - alert: PartylogDiskFilling
        expr: partylog_disk_free_bytes < 1e9 or predict_linear(partylog_disk_free_bytes[6h], 86400) < 0
        for: 30m
        labels: {severity: critical}
        annotations: {summary: 'The disk is nearly full, or will be within a day.'}
