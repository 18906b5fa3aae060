recipes:
  things:
    preset: yolo
    fps: 1
    model: {file: yolo11n.onnx, detections: yolo, minScore: 0.5}
