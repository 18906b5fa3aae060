package io.tensorfeed.cli.demo;

import io.tensorfeed.settings.Spelling;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.utils.Utils;

/** One of the demo's streams. */
record DemoCamera(int index, String streamId, CameraKind sensor) {
    /** A camera of each kind, and more if that leaves a partition without one. */
    static List<DemoCamera> covering(int partitions, List<CameraKind> sensors) {
        List<DemoCamera> cameras = new ArrayList<>();
        int number = 0;
        for (int index = 0; index < Math.max(sensors.size(), partitions); index++) {
            CameraKind sensor = sensors.get(index % sensors.size());
            // A stream id decides the partition, and with it the slot. Try numbers until the id hashes to the next
            // partition.
            String streamId;
            do {
                streamId = Spelling.of(sensor) + "-" + ++number;
            } while (BuiltInPartitioner.partitionForKey(Utils.utf8(streamId), partitions) != index % partitions);
            cameras.add(new DemoCamera(index, streamId, sensor));
        }
        return cameras;
    }
}
