# For `promtool test rules`: half an hour of health with one short outage, one gap and one drop, then every fault.
rule_files: [ingest-alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="tensorfeed-ingest", instance="a"}'
        values: 1+0x30 0x29
      - series: 'tensorfeed_ingest_config_valid{job="tensorfeed-ingest", instance="b"}'
        values: 1+0x30 0x29
      - series: 'tensorfeed_ingest_frames_dropped_total{job="tensorfeed-ingest", instance="b", camera="dock"}'
        values: 0x9 50+0x20 100+50x29
      - series: 'tensorfeed_ingest_frames_failed_total{job="tensorfeed-ingest", instance="b", camera="dock"}'
        values: 0x60
      - series: 'tensorfeed_ingest_camera_up{job="tensorfeed-ingest", instance="b", camera="gate"}'
        values: 1+0x9 0 1+0x19 0x29
      - series: 'tensorfeed_ingest_outages_total{job="tensorfeed-ingest", instance="b", camera="yard"}'
        values: 0x9 1+0x20 2+1x29
      - series: 'tensorfeed_ingest_gaps_total{job="tensorfeed-ingest", instance="b", camera="dock"}'
        values: 0x9 1+0x20 2+5x29
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="TensorfeedIngestDown"}', value: 1}
          - {labels: '{alertname="TensorfeedIngestDropping"}', value: 1}
          - {labels: '{alertname="TensorfeedIngestConfigInvalid"}', value: 1}
          - {labels: '{alertname="TensorfeedCameraDown"}', value: 1}
          - {labels: '{alertname="TensorfeedCameraUnsteady"}', value: 2}
