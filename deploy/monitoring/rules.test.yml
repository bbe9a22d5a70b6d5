# promtool test rules rules.test.yml
rule_files: [rules.yml]
tests:
  - name: a straggler's alert goes on when its job moves, and ends with its episode
    interval: 1m
    input_series:
      - {series: 'rankgrove_job_slow_rank{rankgrove_job="a",kind="straggler",instance="one"}', values: _ 0 stale}
      - {series: 'rankgrove_job_slow_rank{rankgrove_job="a",kind="straggler",instance="two"}', values: _ _ 0 stale}
    alert_rule_test:
      - eval_time: 0m
        alertname: RankgroveStraggler
        exp_alerts: []
      - eval_time: 1m
        alertname: RankgroveStraggler
        exp_alerts:
          - exp_labels: {rankgrove_job: a, severity: warning}
            exp_annotations: {summary: "Rank 0 slows job a down"}
      - eval_time: 2m
        alertname: RankgroveStraggler
        exp_alerts:
          - exp_labels: {rankgrove_job: a, severity: warning}
            exp_annotations: {summary: "Rank 0 slows job a down"}
      - eval_time: 2m
        alertname: RankgroveJobHeldUp
        exp_alerts: []
      - eval_time: 3m
        alertname: RankgroveStraggler
        exp_alerts: []
  - name: each other kind fires its own rule
    interval: 1m
    input_series:
      - {series: 'rankgrove_job_slow_rank{rankgrove_job="b",kind="held-up"}', values: 2 2}
      - {series: 'rankgrove_job_slow_rank{rankgrove_job="b",kind="straggler"}', values: 5 5}
      - {series: 'rankgrove_job_alert{rankgrove_job="c",kind="hung"}', values: 1 1}
      - {series: 'rankgrove_job_alert{rankgrove_job="d",kind="failed"}', values: 1 1}
      - {series: 'rankgrove_job_alert{rankgrove_job="e",kind="silent"}', values: 1 1}
    alert_rule_test:
      - eval_time: 1m
        alertname: RankgroveJobHeldUp
        exp_alerts:
          - exp_labels: {rankgrove_job: b, severity: warning}
            exp_annotations: {summary: "Rank 2 holds job b up"}
      - eval_time: 1m
        alertname: RankgroveJobHung
        exp_alerts:
          - exp_labels: {rankgrove_job: c, severity: critical}
            exp_annotations: {summary: "Job c is hung"}
      - eval_time: 1m
        alertname: RankgroveJobFailed
        exp_alerts:
          - exp_labels: {rankgrove_job: d, severity: critical}
            exp_annotations: {summary: "Job d has failed"}
      - eval_time: 1m
        alertname: RankgroveRanksSilent
        exp_alerts:
          - exp_labels: {rankgrove_job: e, severity: critical}
            exp_annotations: {summary: "Ranks of job e have stopped sending"}
  - name: the server
    interval: 1m
    input_series:
      - {series: 'rankgrove_lag_records{instance="one"}', values: 60000+0x10}
      - {series: 'rankgrove_lag_records{instance="two"}', values: 60000+0x10}
      - {series: 'rankgrove_http_refusals_total{cause="backlog",instance="one"}', values: 0+9x10}
      - {series: 'rankgrove_http_refusals_total{cause="disk",instance="one"}', values: 0+0x5 1+1x4}
      - {series: 'rankgrove_fragments_rejected_total{reason="BAD_SHAPE"}', values: 3+0x5 4+0x4}
      - {series: 'rankgrove_webhook_posts_total{outcome="retried"}', values: 0+2x10}
      - {series: 'rankgrove_webhook_posts_total{outcome="delivered"}', values: 0+0x8 1 1}
    alert_rule_test:
      - eval_time: 4m
        alertname: RankgroveMergerBehind
        exp_alerts: []
      - eval_time: 6m
        alertname: RankgroveMergerBehind
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "60000 records wait to be merged, so answers and alerts are late"}
      - eval_time: 4m
        alertname: RankgroveDiskNearlyFull
        exp_alerts: []
      - eval_time: 7m
        alertname: RankgroveDiskNearlyFull
        exp_alerts:
          - exp_labels: {cause: disk, instance: one, severity: critical}
            exp_annotations: {summary: "one refuses data for lack of disk space"}
      - eval_time: 4m
        alertname: RankgroveRecordsRejected
        exp_alerts: []
      - eval_time: 7m
        alertname: RankgroveRecordsRejected
        exp_alerts:
          - exp_labels: {reason: BAD_SHAPE, severity: warning}
            exp_annotations: {summary: "Records are rejected as BAD_SHAPE; see 'rankgrove rejected'"}
      - eval_time: 7m
        alertname: RankgroveWebhookFailing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The webhook takes no alerts"}
      - eval_time: 10m
        alertname: RankgroveWebhookFailing
        exp_alerts: []
