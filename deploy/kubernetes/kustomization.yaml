apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - flink-deployment.yaml
  - kafka-topics.yaml
  - kafka-user.yaml
  - pod-monitor.yaml
# The map's name ends in a hash of the file, so an edit changes the FlinkDeployment, and the operator upgrades the job.
configMapGenerator:
  - name: tensorfeed-config
    files: [tensorfeed.yaml]
configurations:
  - name-references.yaml
