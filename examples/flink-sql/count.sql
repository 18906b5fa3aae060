CREATE TEMPORARY FUNCTION read_prediction AS 'com.example.counting.ReadPrediction';

CREATE TABLE predictions (
  payload BYTES,
  prediction AS read_prediction(payload),
  captured AS read_prediction(payload).captured,
  WATERMARK FOR captured AS captured - INTERVAL '10' SECOND
) WITH (
  'connector' = 'kafka',
  'topic' = 'predictions',
  'format' = 'raw',
  'properties.bootstrap.servers' = 'localhost:9092',
  'properties.isolation.level' = 'read_committed',
  'scan.startup.mode' = 'earliest-offset',
  'scan.watermark.idle-timeout' = '30s'
);

CREATE TEMPORARY VIEW boxes AS
SELECT p.prediction.camera, p.captured, box.label, box.score
FROM predictions AS p CROSS JOIN UNNEST(p.prediction.boxes) AS box (label, score);

SELECT camera, window_start AS `minute`, label, COUNT(*) AS boxes
FROM TUMBLE(TABLE boxes, DESCRIPTOR(captured), INTERVAL '1' MINUTE)
GROUP BY camera, window_start, window_end, label;
