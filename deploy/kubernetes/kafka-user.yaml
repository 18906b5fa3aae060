# The job's own login, with what either kind of delivery needs. Cameras and models need users of their own.
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: tensorfeed
  labels:
    strimzi.io/cluster: my-cluster
spec:
  authentication:
    type: scram-sha-512
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: frames}
        operations: [Read, DescribeConfigs]
      - resource: {type: topic, name: tensors}
        operations: [Read, Write, DescribeConfigs]
      - resource: {type: topic, name: predictions}
        operations: [Read, Write, DescribeConfigs]
      - resource: {type: topic, name: frame-events}
        operations: [Read, Write, DescribeConfigs]
      - resource: {type: topic, name: stream-status}
        operations: [Read, Write, DescribeConfigs]
      - resource: {type: topic, name: recipe-control}
        operations: [Read, Write]
      - resource: {type: group, name: tensorfeed}
        operations: [Read]
      - resource: {type: transactionalId, name: tensorfeed-, patternType: prefix}
        operations: [Write, Describe]
      - resource: {type: cluster}
        operations: [DescribeConfigs]
