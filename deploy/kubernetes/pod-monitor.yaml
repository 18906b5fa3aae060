apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tensorfeed
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tensorfeed
  # The alerts and the dashboard select job="tensorfeed".
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
