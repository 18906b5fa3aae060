package io.tensorfeed.inspect;

import io.tensorfeed.inspect.content.Flatness;
import io.tensorfeed.inspect.layout.LayoutChecks;
import io.tensorfeed.inspect.layout.LayoutVerdicts;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import java.util.List;
import java.util.stream.Stream;

/** The warnings that need a look at the pixels. For one thread; it keeps no pixels. */
public final class PixelInspector {
    private static final Finding BLANK = Finding.of(
            FindingCode.BLANK,
            "the frame is one flat colour; check the lens, the light and the signal, and that the buffer is filled"
                    + " before it is sent");

    private final LayoutVerdicts verdicts = new LayoutVerdicts(LayoutChecks::run);

    /** The frame's warnings: those of its stream's latest layout check, which may run now, and {@code BLANK}. */
    public List<Finding> inspect(Frame frame, ValidFrame valid) {
        boolean blank = Flatness.isFlat(valid);
        List<Finding> layout =
                valid instanceof RawFrame raw && LayoutChecks.applyTo(raw) ? verdicts.on(frame, raw, blank) : List.of();
        return blank ? Stream.concat(layout.stream(), Stream.of(BLANK)).toList() : layout;
    }
}
