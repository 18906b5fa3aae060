kafka:
  bootstrap: my-cluster-kafka-bootstrap:9093
  properties:
    security.protocol: SASL_SSL
    ssl.truststore.type: PEM
    ssl.truststore.location: /etc/tensorfeed/ca/ca.crt
    sasl.mechanism: SCRAM-SHA-512
    config.providers: dir
    config.providers.dir.class: org.apache.kafka.common.config.provider.DirectoryConfigProvider
    sasl.jaas.config: ${dir:/etc/tensorfeed/login:sasl.jaas.config}
# ingest follows changes to this list. docs/ingest.md has a camera's keys.
cameras:
#  dock-1:
#    url: rtsp://192.0.2.11/stream
#    username: viewer
#    passwordFile: /etc/tensorfeed/passwords/dock-1
