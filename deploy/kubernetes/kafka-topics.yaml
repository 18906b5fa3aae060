# Replicas are the brokers' default.replication.factor. Each needs partitions x retention.bytes of disk, and room for
# what comes between two of the brokers' retention checks.
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: frames
  labels:
    strimzi.io/cluster: my-cluster
spec:
  partitions: 8
  config:
    max.message.bytes: 16777216
    retention.ms: 3600000
    retention.bytes: 17179869184
    # So that maxAge goes by the broker's clock, not by each camera's.
    message.timestamp.type: LogAppendTime
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: tensors
  labels:
    strimzi.io/cluster: my-cluster
spec:
  partitions: 8
  config:
    max.message.bytes: 16777216
    retention.ms: 600000
    retention.bytes: 17179869184
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: predictions
  labels:
    strimzi.io/cluster: my-cluster
spec:
  partitions: 8
  config:
    max.message.bytes: 16777216
    retention.ms: 604800000
    retention.bytes: 4294967296
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: frame-events
  labels:
    strimzi.io/cluster: my-cluster
spec:
  partitions: 8
  config:
    retention.ms: 604800000
    retention.bytes: 4294967296
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: stream-status
  labels:
    strimzi.io/cluster: my-cluster
spec:
  partitions: 4
  config:
    retention.ms: 3600000
    segment.ms: 600000
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaTopic
metadata:
  name: recipe-control
  labels:
    strimzi.io/cluster: my-cluster
spec:
  partitions: 1
  config:
    cleanup.policy: compact
