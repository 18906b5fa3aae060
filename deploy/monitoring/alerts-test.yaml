# For `promtool test rules`: half an hour of health with one restart, one bad frame and one camera that joins, then every fault.
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_framesAccepted{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0+600x30 stale
      - series: 'flink_jobmanager_job_numberOfCompletedCheckpoints{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0+6x30 180+0x29
      - series: 'flink_jobmanager_job_numRestarts{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0x9 1+0x20 2+1x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_code_rejections{job="tensorfeed", job_name="docks", host="gpu1", code="AUDIT_MISMATCH"}'
        values: 0x30 1 0x28
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_code_rejections{job="tensorfeed", job_name="docks", host="gpu1", code="CORRUPT_IMAGE"}'
        values: 0x9 1+0x20 2+1x29
      - series: 'flink_taskmanager_job_task_operator_pendingRecords{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 20+0x30 5000+0x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_framesDropped{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0x9 40+0x20 42+2x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_framesAwaitingKeyframe{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0x9 40+0x20 41+1x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_decoder_videoDecoders{job="tensorfeed", job_name="docks", host="gpu1", decoder="software"}'
        values: 0x30 1+0x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_videoFallbacks{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0x30 1+0x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_code_warnings{job="tensorfeed", job_name="docks", host="gpu1", code="PITCH_SUSPECT"}'
        values: 0x30 1+1x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_code_warnings{job="tensorfeed", job_name="docks", host="gpu1", code="BLANK"}'
        values: 0+1x60
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_code_warnings{job="tensorfeed", job_name="docks", host="gpu1", code="STREAM_SILENT"}'
        values: 0x49 1+0x10
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_decoderFallbacks{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0x30 1+1x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_recipesRefused{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0x30 1+0x29
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_waitingForRegistry{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0x30 1+0x29
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 55m
        exp_samples:
          - {labels: '{alertname="TensorfeedDown"}', value: 1}
          - {labels: '{alertname="TensorfeedNotCheckpointing"}', value: 1}
          - {labels: '{alertname="TensorfeedRestarting"}', value: 1}
          - {labels: '{alertname="TensorfeedAuditMismatch"}', value: 1}
          - {labels: '{alertname="TensorfeedBacklog"}', value: 1}
          - {labels: '{alertname="TensorfeedDropping"}', value: 1}
          - {labels: '{alertname="TensorfeedRejecting"}', value: 1}
          - {labels: '{alertname="TensorfeedLayoutSuspect"}', value: 1}
          - {labels: '{alertname="TensorfeedCameraSilent"}', value: 1}
          - {labels: '{alertname="TensorfeedDecoderFallback"}', value: 1}
          - {labels: '{alertname="TensorfeedRecipesRefused"}', value: 1}
          - {labels: '{alertname="TensorfeedRegistryDown"}', value: 1}
          - {labels: '{alertname="TensorfeedVideoInSoftware"}', value: 1}
          - {labels: '{alertname="TensorfeedAwaitingKeyframes"}', value: 1}
  - name: waiting for keyframes is not dropping, and neither the CPU backend nor a past fallback is an alarm
    interval: 1m
    input_series:
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_framesDropped{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0+7x30
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_framesAwaitingKeyframe{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 0+7x30
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_decoder_videoDecoders{job="tensorfeed", job_name="docks", host="cpu1", decoder="software"}'
        values: 8+0x30
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_videoFallbacks{job="tensorfeed", job_name="docks", host="cpu1"}'
        values: 0x30
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_decoder_videoDecoders{job="tensorfeed", job_name="docks", host="gpu1", decoder="software"}'
        values: 1+0x4 0x25
      - series: 'flink_taskmanager_job_task_operator_tensorfeed_videoFallbacks{job="tensorfeed", job_name="docks", host="gpu1"}'
        values: 1+0x30
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing", job_name="docks"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TensorfeedAwaitingKeyframes"}', value: 1}
