package io.tensorfeed.cli.doctor;

import io.tensorfeed.inspect.PixelInspector;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.Validator;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the job would say of a frame's layout and pixels.
 *
 * @param pixels null where it would reject the frame
 */
record Examination(@Nullable RawFrame pixels, List<Finding> findings) {
    /** The frame's format must be a raw one. */
    static Examination of(Frame.Builder builder) {
        Frame frame = builder.build();
        try {
            RawFrame valid = (RawFrame) new Validator(Limits.DEFAULT).validate(frame, picture -> {});
            return new Examination(valid, new PixelInspector().inspect(frame, valid));
        } catch (RejectedFrameException e) {
            return new Examination(null, List.of(e.finding()));
        }
    }

    boolean isRejected() {
        return pixels == null;
    }
}
