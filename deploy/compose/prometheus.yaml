global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files:
  - ../monitoring/alerts.yaml
  - ../monitoring/ingest-alerts.yaml
scrape_configs:
  - job_name: tensorfeed
    static_configs:
      - targets: ["jobmanager:9249", "taskmanager:9249"]
  - job_name: tensorfeed-ingest
    static_configs:
      - targets: ["ingest:9250"]
