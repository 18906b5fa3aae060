package io.tensorfeed.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.convert.FrameInput;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.FrameCodec;
import io.tensorfeed.schemas.Region;
import java.util.Collections;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class FrameReaderTest {
    private static String codeOf(byte[] value) {
        FrameInput input = FrameReader.read(new ConsumerRecord<>("frames", 0, 0, null, value));
        return ((FrameInput.Refused) input).error().code();
    }

    @Test
    void aRecordThatIsRefusedKeepsTheCodecsReason() {
        Frame crowded = Frame.builder("camera", 0, "gray8", 1, 1)
                .regions(Collections.nCopies(200_000, new Region(0, 0, 1, 1, null)))
                .build();
        assertThat(codeOf(FrameCodec.encode(crowded))).isEqualTo("TOO_LARGE");
        assertThat(codeOf(null)).isEqualTo("UNREADABLE_RECORD");
    }
}
