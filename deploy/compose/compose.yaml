# Kafka, ingest, the job and their monitoring on one host with a GPU. Nothing has a login, so every port is on loopback.
name: tensorfeed

x-flink: &flink
  image: tensorfeed:0.1.0
  platform: linux/amd64
  pull_policy: never
  restart: unless-stopped
  environment:
    # The image takes every line as a setting, so no comment may stand in here. docs/deploy.md explains the sizes.
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      jobmanager.memory.process.size: 2g
      parallelism.default: 4
      taskmanager.numberOfTaskSlots: 4
      taskmanager.memory.process.size: 14g
      taskmanager.memory.jvm-overhead.min: 10g
      taskmanager.memory.jvm-overhead.max: 10g
      taskmanager.memory.task.off-heap.size: 512m
      taskmanager.memory.managed.size: 0m
      taskmanager.memory.network.max: 64m
      external-resources: gpu
      external-resource.gpu.amount: 1
      external-resource.gpu.driver-factory.class: org.apache.flink.externalresource.gpu.GPUDriverFactory
      metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
      metrics.reporter.prom.port: 9249
      execution.shutdown-on-application-finish: false
      execution.submit-failed-job-on-application-error: true

services:
  kafka:
    image: apache/kafka:4.2.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: HOST://:9092,INSIDE://:19092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: HOST://localhost:9092,INSIDE://kafka:19092,CONTROLLER://localhost:9093
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: HOST:PLAINTEXT,INSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      # Tensors can come at a gigabyte a second, and Kafka applies retention only every five minutes by default.
      KAFKA_LOG_RETENTION_CHECK_INTERVAL_MS: "5000"
      KAFKA_LOG_SEGMENT_DELETE_DELAY_MS: "5000"
      KAFKA_SOCKET_RECEIVE_BUFFER_BYTES: "-1"
      KAFKA_SOCKET_SEND_BUFFER_BYTES: "-1"

  topics:
    image: apache/kafka:4.2.1
    depends_on: [kafka]
    entrypoint: [bash, -ec]
    command:
      - |
        create() {
          /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --create --if-not-exists --partitions 4 "$$@"
        }
        large=(--config max.message.bytes=16777216 --config retention.bytes=4294967296 --config segment.bytes=268435456)
        create --topic frames "$${large[@]}" --config message.timestamp.type=LogAppendTime
        create --topic tensors "$${large[@]}"
        create --topic predictions "$${large[@]}"
        create --topic frame-events --config retention.bytes=1073741824 --config segment.bytes=268435456
        create --topic stream-status --config retention.ms=3600000 --config segment.ms=600000
        create --topic recipe-control --config cleanup.policy=compact

  jobmanager:
    <<: *flink
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    depends_on:
      topics: {condition: service_completed_successfully}
    ports: ["127.0.0.1:8081:8081"]
    volumes: ["./tensorfeed.yaml:/etc/tensorfeed/config/tensorfeed.yaml:ro"]
    # After a reboot Docker ignores depends_on, and the job gives up on a broker that does not answer.
    entrypoint:
      - bash
      - -c
      - until (</dev/tcp/kafka/19092) 2>/dev/null; do sleep 1; done; exec /docker-entrypoint.sh "$$@"
      - bash
    command:
      - standalone-job
      # With a fixed id, Flink shows a wrong configuration as a failed job, instead of exiting to be restarted.
      - --job-id=00000000000000000000000000000001
      - --job-classname=io.tensorfeed.job.JobMain
      # Or Flink would take --config for its own --configDir.
      - --
      - --config=/etc/tensorfeed/config/tensorfeed.yaml

  taskmanager:
    <<: *flink
    depends_on: [jobmanager]
    command: [taskmanager]
    deploy:
      resources:
        limits: {memory: 14g}
        reservations:
          devices:
            - driver: nvidia
              device_ids: ["${TENSORFEED_GPU:-0}"]
              capabilities: [gpu, compute, utility, video]

  ingest:
    image: tensorfeed-ingest:0.1.0
    pull_policy: never
    build: {context: ../.., dockerfile: deploy/ingest.Dockerfile}
    restart: unless-stopped
    depends_on:
      topics: {condition: service_completed_successfully}
    ports: ["127.0.0.1:9250:9250"]
    # A folder, since a mounted file stays as it was when an editor replaces it.
    volumes: ["./ingest:/etc/tensorfeed/config:ro"]
    environment: [CAMERA_PASSWORD]
    command: [--config=/etc/tensorfeed/config/cameras.yaml]
    stop_grace_period: 20s
    deploy:
      resources:
        limits: {memory: 1g}

  console:
    image: tensorfeed-ingest:0.1.0
    pull_policy: never
    restart: unless-stopped
    depends_on: [ingest]
    ports: ["127.0.0.1:9280:9280"]
    volumes: ["./ingest:/etc/tensorfeed/config:ro"]
    entrypoint: [java, -Xmx512m, -XX:+ExitOnOutOfMemoryError, -cp, /opt/tensorfeed/lib/*, io.tensorfeed.cli.Main, console]
    command: [--config=/etc/tensorfeed/config/cameras.yaml, --host=0.0.0.0]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring:/etc/monitoring:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:12.3.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/tensorfeed.yaml:ro
      - ./grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/tensorfeed.yaml:ro
      - ../monitoring/dashboard.json:/etc/dashboards/tensorfeed.json:ro
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/tensorfeed.json

volumes:
  kafka:
  prometheus:
