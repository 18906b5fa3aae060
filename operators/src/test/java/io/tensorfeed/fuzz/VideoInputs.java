package io.tensorfeed.fuzz;

import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.testing.TestClip;
import io.tensorfeed.testing.TestImages;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.H264Primer;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An input is an access unit. It is read alone, and again with the parameter sets that it brought. */
final class VideoInputs {
    /** The readers stop after a slice's header. */
    private static final int KEPT_OF_A_UNIT = 48;

    private VideoInputs() {}

    static void read(VideoCodec codec, byte[] input) {
        ByteSlice data = ByteSlice.of(input);
        try {
            ParameterSets sets =
                    AccessUnit.read(codec, data, ParameterSets.NONE).sets();
            AccessUnit.read(codec, data, sets);
            if (codec == VideoCodec.H264) {
                H264Primer.before(sets.bytes(), data);
            }
        } catch (MalformedVideoException refused) {
            FuzzTarget.require(!refused.reason().isEmpty(), "a refusal with no reason");
        }
    }

    /** Each clip's first pictures, after its parameter sets. */
    static List<byte[]> seeds(String format) {
        List<byte[]> seeds = new ArrayList<>();
        for (String name :
                TestClip.names().stream().filter(each -> each.endsWith(format)).toList()) {
            TestClip clip = TestClip.named(name);
            byte[] sets = parameterSets(clip);
            for (int index = 0; index < 3; index++) {
                String unit = new String(clip.unit(index).data().toArray(), StandardCharsets.ISO_8859_1);
                String starts = Stream.of(unit.split("(?=\0\0\1)", -1))
                        .map(nal -> nal.substring(0, Math.min(nal.length(), KEPT_OF_A_UNIT)))
                        .collect(Collectors.joining());
                seeds.add(TestImages.splice(starts.getBytes(StandardCharsets.ISO_8859_1), 0, 0, sets));
            }
        }
        return seeds;
    }

    private static byte[] parameterSets(TestClip clip) {
        try {
            VideoCodec codec = VideoCodec.valueOf(clip.format().toUpperCase(Locale.ROOT));
            return AccessUnit.read(codec, clip.unit(0).data(), ParameterSets.NONE)
                    .sets()
                    .bytes()
                    .toArray();
        } catch (MalformedVideoException e) {
            throw new IllegalStateException(e);
        }
    }
}
