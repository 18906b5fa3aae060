apiVersion: 1
providers:
  - name: tensorfeed
    type: file
    options:
      path: /etc/dashboards
