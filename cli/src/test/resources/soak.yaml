# The recipes of the hour's soak in docs/evidence.md.
recipes:
  small: {fit: letterbox, width: 48, height: 48, dtype: uint8, every: 10}
  boxes: {preset: yolo, width: 64, height: 64, fps: 5, model: {file: ../../../../operators/src/test/resources/io/tensorfeed/model/colours.onnx, detections: yolo}}
  looks: {width: 16, height: 16, each: region, regions: boxes, model: {file: ../../../../operators/src/test/resources/io/tensorfeed/model/embedder.onnx, outputs: embedding}}
