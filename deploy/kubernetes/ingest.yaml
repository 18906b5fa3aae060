# A StatefulSet, since each replica's share of the cameras follows from its index. It needs Kubernetes 1.28.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: tensorfeed-ingest
spec:
  # The count in --shard below must be the same.
  replicas: 3
  serviceName: tensorfeed-ingest
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: tensorfeed-ingest
  template:
    metadata:
      labels:
        app.kubernetes.io/name: tensorfeed-ingest
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
      containers:
        - name: ingest
          image: registry.example.com/tensorfeed-ingest:0.1.0
          args: ["--config=/etc/tensorfeed/config/cameras.yaml", "--shard=$(INDEX)/3"]
          env:
            - name: INDEX
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['apps.kubernetes.io/pod-index']"}
          ports:
            - {name: metrics, containerPort: 9250}
          startupProbe:
            httpGet: {path: /health, port: metrics}
            failureThreshold: 12
          livenessProbe:
            httpGet: {path: /health, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: config, mountPath: /etc/tensorfeed/config, readOnly: true}
            - {name: passwords, mountPath: /etc/tensorfeed/passwords, readOnly: true}
            - {name: login, mountPath: /etc/tensorfeed/login, readOnly: true}
            - {name: ca, mountPath: /etc/tensorfeed/ca, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: config
          configMap: {name: tensorfeed-cameras}
        # Yours to make, with a key for each passwordFile.
        - name: passwords
          secret: {secretName: tensorfeed-camera-passwords, optional: true}
        - name: login
          secret: {secretName: tensorfeed-ingest}
        - name: ca
          secret: {secretName: my-cluster-cluster-ca-cert}
        - name: tmp
          emptyDir: {}
---
apiVersion: kafka.strimzi.io/v1
kind: KafkaUser
metadata:
  name: tensorfeed-ingest
  labels:
    strimzi.io/cluster: my-cluster
spec:
  authentication:
    type: scram-sha-512
  authorization:
    type: simple
    acls:
      - resource: {type: topic, name: frames}
        operations: [Write, DescribeConfigs]
      - resource: {type: topic, name: frame-events}
        operations: [Write, DescribeConfigs]
      - resource: {type: topic, name: stream-status}
        operations: [Write, DescribeConfigs]
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: tensorfeed-ingest
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: tensorfeed-ingest
  # The alerts select job="tensorfeed-ingest".
  jobLabel: app.kubernetes.io/name
  podMetricsEndpoints:
    - port: metrics
      interval: 15s
