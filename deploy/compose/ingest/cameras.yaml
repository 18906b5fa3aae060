kafka:
  bootstrap: kafka:19092
# ingest follows changes to this list. docs/ingest.md has a camera's keys.
cameras:
#  dock-1:
#    url: rtsp://192.0.2.11/stream
#    username: viewer
#    password: ${CAMERA_PASSWORD}
