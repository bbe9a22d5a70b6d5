# Alerting rules for Prometheus. A job's series come from one instance at a time, so the rules drop
# the instance's labels, and an alert goes on when its job moves.
groups:
  - name: rankgrove-jobs
    rules:
      - alert: RankgroveStraggler
        expr: max by (rankgrove_job) (rankgrove_job_slow_rank{kind="straggler"})
        labels: {severity: warning}
        annotations:
          summary: "Rank {{ $value }} slows job {{ $labels.rankgrove_job }} down"
      - alert: RankgroveJobHeldUp
        expr: max by (rankgrove_job) (rankgrove_job_slow_rank{kind="held-up"})
        labels: {severity: warning}
        annotations:
          summary: "Rank {{ $value }} holds job {{ $labels.rankgrove_job }} up"
      - alert: RankgroveJobHung
        expr: max by (rankgrove_job) (rankgrove_job_alert{kind="hung"})
        labels: {severity: critical}
        annotations:
          summary: "Job {{ $labels.rankgrove_job }} is hung"
      - alert: RankgroveJobFailed
        expr: max by (rankgrove_job) (rankgrove_job_alert{kind="failed"})
        labels: {severity: critical}
        annotations:
          summary: "Job {{ $labels.rankgrove_job }} has failed"
      - alert: RankgroveRanksSilent
        expr: max by (rankgrove_job) (rankgrove_job_alert{kind="silent"})
        labels: {severity: critical}
        annotations:
          summary: "Ranks of job {{ $labels.rankgrove_job }} have stopped sending"
  - name: rankgrove-server
    rules:
      - alert: RankgroveMergerBehind
        expr: max(rankgrove_lag_records) > 50000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} records wait to be merged, so answers and alerts are late"
      - alert: RankgroveDiskNearlyFull
        expr: increase(rankgrove_http_refusals_total{cause="disk"}[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses data for lack of disk space"
      - alert: RankgroveRecordsRejected
        expr: sum by (reason) (increase(rankgrove_fragments_rejected_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Records are rejected as {{ $labels.reason }}; see 'rankgrove rejected'"
      - alert: RankgroveWebhookFailing
        expr: sum(increase(rankgrove_webhook_posts_total{outcome!="delivered"}[15m])) > 0
          unless sum(increase(rankgrove_webhook_posts_total{outcome="delivered"}[15m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The webhook takes no alerts"
