apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - flink-deployment.yaml
  - ingest.yaml
  - kafka-topics.yaml
  - kafka-user.yaml
  - pod-monitor.yaml
# The map's name ends in a hash of the file, so an edit changes the FlinkDeployment, and the operator upgrades the job.
configMapGenerator:
  - name: tensorfeed-config
    files: [tensorfeed.yaml]
  # This one keeps its name, so an edit reaches the running replicas of ingest, and restarts nothing.
  - name: tensorfeed-cameras
    files: [cameras.yaml]
    options: {disableNameSuffixHash: true}
configurations:
  - name-references.yaml
