package io.tensorfeed.cli.demo;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One record that the demo sends. Its pixels are drawn again when they are needed, so that none are kept. */
record DemoRecord(
        DemoCamera camera, long sequence, @Nullable ProducerFault fault) {

    /**
     * Every camera's frames, interleaved. The first camera of each kind sends its middle frame with a fault; for video
     * its last, since the pictures after a broken one are dropped until a keyframe.
     */
    static List<DemoRecord> script(List<DemoCamera> cameras, int frames) {
        List<DemoRecord> shots = new ArrayList<>();
        Set<CameraKind> spoiltKinds = EnumSet.noneOf(CameraKind.class);
        for (int sequence = 0; sequence < frames; sequence++) {
            for (DemoCamera camera : cameras) {
                int broken = camera.sensor().isVideo() ? frames - 1 : frames / 2;
                boolean spoilt = sequence == broken && spoiltKinds.add(camera.sensor());
                shots.add(new DemoRecord(camera, sequence, spoilt ? camera.sensor().fault : null));
            }
        }
        return shots;
    }

    Scene scene() {
        return camera.sensor().scene(camera.index(), sequence);
    }

    /** The frame as it was captured, before any fault. */
    Frame.Builder frame() {
        return camera.sensor().capture(camera.streamId(), sequence, scene());
    }

    byte[] encoded() {
        return fault == null ? FrameCodec.encode(frame().build()) : fault.spoil(frame());
    }

    String name() {
        return camera.streamId() + " #" + sequence;
    }
}
