package io.tensorfeed.cli.demo;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Utils;

/** One of the demo's streams. */
record Camera(int index, String streamId, Sensor sensor) {

    /** A camera of each kind, and more if that leaves a partition without one. */
    static List<Camera> covering(int partitions) {
        Sensor[] sensors = Sensor.values();
        List<Camera> cameras = new ArrayList<>();
        int number = 0;
        for (int index = 0; index < Math.max(sensors.length, partitions); index++) {
            Sensor sensor = sensors[index % sensors.length];
            // The key decides the partition, and with it the slot, so count up to a name that lands on the next one.
            String streamId;
            do {
                streamId = sensor.place() + "-" + ++number;
            } while (partitionOf(streamId, partitions) != index % partitions);
            cameras.add(new Camera(index, streamId, sensor));
        }
        return cameras;
    }

    static int partitionOf(String streamId, int partitions) {
        return Utils.toPositive(Utils.murmur2(streamId.getBytes(StandardCharsets.UTF_8))) % partitions;
    }
}
