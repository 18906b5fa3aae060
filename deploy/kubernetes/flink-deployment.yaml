apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: tensorfeed
spec:
  image: registry.example.com/tensorfeed:0.1.0
  flinkVersion: v2_2
  serviceAccount: flink
  job:
    jarURI: local:///opt/flink/usrlib/tensorfeed-flink-job.jar
    entryClass: io.tensorfeed.job.JobMain
    args: [--config=/etc/tensorfeed/config/tensorfeed.yaml]
    parallelism: 4
    upgradeMode: savepoint
  flinkConfiguration:
    execution.checkpointing.dir: s3://my-bucket/tensorfeed/checkpoints
    execution.checkpointing.savepoint-dir: s3://my-bucket/tensorfeed/savepoints
    execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
    high-availability.type: kubernetes
    high-availability.storageDir: s3://my-bucket/tensorfeed/ha
    # The job checks the brokers and its topics as it starts. Without this, one failed check would end it for good.
    kubernetes.operator.job.restart.failed: "true"

    # Flink needs these on Java 17, and the operator replaces the image's config.yaml, which has them.
    env.java.opts.all: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED

    # docs/deploy.md explains the sizes. The overhead holds pinned buffers, decoders and models, which the JVM does not count.
    taskmanager.numberOfTaskSlots: "4"
    taskmanager.memory.jvm-overhead.min: 10g
    taskmanager.memory.jvm-overhead.max: 10g
    taskmanager.memory.task.off-heap.size: 512m
    taskmanager.memory.managed.size: 0m
    taskmanager.memory.network.max: 64m

    # Flink asks Kubernetes for one GPU for each TaskManager, and tells the job its index.
    external-resources: gpu
    external-resource.gpu.amount: "1"
    external-resource.gpu.kubernetes.config-key: nvidia.com/gpu
    external-resource.gpu.driver-factory.class: org.apache.flink.externalresource.gpu.GPUDriverFactory

    metrics.reporter.prom.factory.class: org.apache.flink.metrics.prometheus.PrometheusReporterFactory
    metrics.reporter.prom.port: "9249"
  jobManager:
    replicas: 2
    resource: {cpu: 1, memory: 2g}
  taskManager:
    # A node of 8 cores keeps some for itself.
    resource: {cpu: 6, memory: 14g}
    podTemplate:
      spec:
        tolerations:
          - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  podTemplate:
    metadata:
      labels:
        app.kubernetes.io/name: tensorfeed
    spec:
      nodeSelector:
        kubernetes.io/arch: amd64
      securityContext:
        runAsNonRoot: true
        runAsUser: 9999
        runAsGroup: 9999
      containers:
        - name: flink-main-container
          ports:
            - {name: metrics, containerPort: 9249}
          envFrom:
            # AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, unless the pods get a role in another way.
            - secretRef: {name: tensorfeed-s3, optional: true}
          volumeMounts:
            - {name: config, mountPath: /etc/tensorfeed/config, readOnly: true}
            - {name: login, mountPath: /etc/tensorfeed/login, readOnly: true}
            - {name: ca, mountPath: /etc/tensorfeed/ca, readOnly: true}
      volumes:
        - name: config
          configMap: {name: tensorfeed-config}
        # Strimzi makes these two, for the KafkaUser and for the cluster.
        - name: login
          secret: {secretName: tensorfeed}
        - name: ca
          secret: {secretName: my-cluster-cluster-ca-cert}
