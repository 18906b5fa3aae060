# The live demo's configuration. Change a recipe, and give this file to `tensorfeed apply`.
recipes:
  balls:
    preset: yolo
    width: 320
    height: 320
    fps: 1
    model: {file: ball.onnx, detections: yolo}
  classifier:
    fit: center-crop
    shortSide: 224  # Try 400, to zoom in.
    width: 224
    height: 224
    channels: rgb   # Try gray.
    dtype: uint8
    fps: 1

name: demo
silence: 5s
kafka: {bootstrap: "127.0.0.1:PORT"}
topics: {control: recipe-control}
