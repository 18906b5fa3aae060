# docs/runbook.md says what to do about each.
groups:
  - name: tensorfeed-ingest
    rules:
      - alert: TensorfeedIngestDown
        expr: |
          up{job="tensorfeed-ingest"} == 0 or absent(up{job="tensorfeed-ingest"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A replica of ingest is not running, so its cameras are not read."
      - alert: TensorfeedIngestDropping
        expr: |
          sum by (instance) (
            rate(tensorfeed_ingest_frames_dropped_total{job="tensorfeed-ingest"}[5m])
            + rate(tensorfeed_ingest_frames_failed_total{job="tensorfeed-ingest"}[5m])
          ) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Kafka does not take all frames from {{ $labels.instance }}."
      - alert: TensorfeedIngestConfigInvalid
        expr: |
          tensorfeed_ingest_config_valid{job="tensorfeed-ingest"} == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot read its configuration, and would not start again."
      - alert: TensorfeedCameraDown
        expr: |
          max by (camera) (tensorfeed_ingest_camera_up{job="tensorfeed-ingest"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The camera {{ $labels.camera }} is down."
      - alert: TensorfeedCameraUnsteady
        expr: |
          sum by (camera) (increase(tensorfeed_ingest_outages_total{job="tensorfeed-ingest"}[15m])) > 5
          or sum by (camera) (increase(tensorfeed_ingest_gaps_total{job="tensorfeed-ingest"}[15m])) > 30
        labels: {severity: warning}
        annotations:
          summary: "The camera {{ $labels.camera }} keeps losing packets or its connection."
