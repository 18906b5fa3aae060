# docs/runbook.md says what to do about each.
groups:
  - name: tensorfeed
    rules:
      - alert: TensorfeedDown
        expr: |
          absent(flink_taskmanager_job_task_operator_tensorfeed_framesAccepted{job="tensorfeed"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No TaskManager is running the job."
      - alert: TensorfeedNotCheckpointing
        expr: |
          sum by (job_name) (increase(flink_jobmanager_job_numberOfCompletedCheckpoints{job="tensorfeed"}[5m])) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} completes no checkpoints."
      - alert: TensorfeedRestarting
        expr: |
          sum by (job_name) (increase(flink_jobmanager_job_numRestarts{job="tensorfeed"}[15m])) > 2.5
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} keeps restarting."
      - alert: TensorfeedAuditMismatch
        expr: |
          sum by (job_name, host) (
            max_over_time(flink_taskmanager_job_task_operator_tensorfeed_code_rejections{job="tensorfeed", code="AUDIT_MISMATCH"}[1h])
          ) > 0
        labels: {severity: critical}
        annotations:
          summary: "The GPU of {{ $labels.host }} made a wrong tensor."
      - alert: TensorfeedBacklog
        expr: |
          sum by (job_name) (flink_taskmanager_job_task_operator_pendingRecords{job="tensorfeed"}) > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} is {{ $value }} records behind."
      - alert: TensorfeedDropping
        expr: |
          sum by (job_name) (
            increase(flink_taskmanager_job_task_operator_tensorfeed_framesDropped{job="tensorfeed"}[5m])
            - increase(flink_taskmanager_job_task_operator_tensorfeed_framesAwaitingKeyframe{job="tensorfeed"}[5m])
          ) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} keeps dropping frames that are past maxAge, or repeated."
      - alert: TensorfeedRejecting
        expr: |
          sum by (job_name, code) (rate(flink_taskmanager_job_task_operator_tensorfeed_code_rejections{job="tensorfeed"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} keeps rejecting frames as {{ $labels.code }}."
      - alert: TensorfeedLayoutSuspect
        expr: |
          sum by (job_name, code) (
            rate(flink_taskmanager_job_task_operator_tensorfeed_code_warnings{job="tensorfeed", code=~".+_SUSPECT"}[5m])
          ) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job_name }} keeps converting frames that are {{ $labels.code }}."
      - alert: TensorfeedCameraSilent
        expr: |
          sum by (job_name) (
            increase(flink_taskmanager_job_task_operator_tensorfeed_code_warnings{job="tensorfeed", code="STREAM_SILENT"}[15m])
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: "A camera of {{ $labels.job_name }} has stopped sending."
      - alert: TensorfeedDecoderFallback
        expr: |
          sum by (job_name, host) (rate(flink_taskmanager_job_task_operator_tensorfeed_decoderFallbacks{job="tensorfeed"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.host }} decodes JPEG with a slower decoder than its best."
      # A stream counts as a fallback only once, and the CPU backend has software decoders without any fallback.
      - alert: TensorfeedVideoInSoftware
        expr: |
          sum by (job_name, host) (flink_taskmanager_job_task_operator_tensorfeed_decoder_videoDecoders{job="tensorfeed", decoder="software"}) > 0
          and sum by (job_name, host) (flink_taskmanager_job_task_operator_tensorfeed_videoFallbacks{job="tensorfeed"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.host }} has {{ $value }} video decoders in software, although it has a GPU."
      - alert: TensorfeedAwaitingKeyframes
        expr: |
          sum by (job_name) (rate(flink_taskmanager_job_task_operator_tensorfeed_framesAwaitingKeyframe{job="tensorfeed"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Video streams of {{ $labels.job_name }} keep waiting for keyframes."
      - alert: TensorfeedRecipesRefused
        expr: |
          max by (job_name) (flink_taskmanager_job_task_operator_tensorfeed_recipesRefused{job="tensorfeed"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A slot of {{ $labels.job_name }} does not run the newest recipes."
      - alert: TensorfeedRegistryDown
        expr: |
          max by (job_name) (flink_taskmanager_job_task_operator_tensorfeed_waitingForRegistry{job="tensorfeed"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job_name }} is waiting for the schema registry."
