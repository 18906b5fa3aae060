package io.tensorfeed.stream;

import io.tensorfeed.image.Exif;
import io.tensorfeed.inspect.content.Fingerprint;
import io.tensorfeed.layout.Family;
import io.tensorfeed.layout.ImageFrame;
import io.tensorfeed.layout.RawFrame;
import io.tensorfeed.layout.ValidFrame;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Source;
import io.tensorfeed.settings.Checks;
import io.tensorfeed.settings.WarningAction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Warns of a layout that changes, a picture that freezes, an assumed colour standard and an ignored turn. */
public final class FrameComparison {
    /** From here up, cameras mostly use BT.709. */
    private static final int HD_ROWS = 720;

    private final StreamTable table;
    private final Checks checks;
    private final Freezes freezes = new Freezes(Fingerprint::ofAll);

    public FrameComparison(StreamTable table, Checks checks) {
        this.table = table;
        this.checks = checks;
    }

    /** Compares a valid frame, which has just been counted, with its stream's last valid one. */
    public List<Finding> compare(Frame frame, ValidFrame valid, @Nullable Source source) {
        List<Finding> warnings = new ArrayList<>();
        boolean assumed = assumesColor(frame, valid);
        StreamState state = table.streams(Partition.of(source)).get(frame.streamId());
        // Said once, a rejection would let all of the generation's other frames through.
        boolean sayColor =
                assumed && checks.action(FindingCode.COLOR_ASSUMED, frame.streamId()) == WarningAction.REJECT;
        Exif turn = ignoredTurn(frame, valid);
        boolean sayTurn = checks.action(FindingCode.ORIENTATION_IGNORED, frame.streamId()) == WarningAction.REJECT;
        if (state != null && frame.generation() == state.generation) {
            StreamLayout layout = StreamLayout.of(frame, valid);
            boolean watched = checks.action(FindingCode.FROZEN, frame.streamId()) != WarningAction.OFF;
            if (!watched) {
                state.fingerprint = null;
            }
            boolean frozen = watched && freezes.repeats(state, valid);
            if (state.layout != null && !state.layout.equals(layout)) {
                warnings.add(layoutChanged(frame, state.layout, layout));
            } else if (frozen) {
                warnings.add(Finding.of(
                        FindingCode.FROZEN,
                        "frame " + frame.sequence() + " has the same pixels as the stream's last frame; check that"
                                + " the camera still captures, and that the producer does not send an old buffer"));
            }
            sayColor |= assumed && !state.colorAssumed;
            state.colorAssumed |= assumed;
            sayTurn |= !state.orientationIgnored;
            state.orientationIgnored |= turn != null;
            state.layout = layout;
        }
        if (sayColor) {
            warnings.add(Finding.of(
                    FindingCode.COLOR_ASSUMED,
                    "the frame is YUV of " + frame.height() + " rows with no colorMatrix, which means bt601, but"
                            + " cameras of this size mostly use bt709; set colorMatrix"));
        }
        if (turn != null && sayTurn) {
            warnings.add(Finding.of(
                            FindingCode.ORIENTATION_IGNORED,
                            "the image's EXIF asks for a turn that the frame does not; to have it, set rotation to "
                                    + turn.rotation()
                                    + (turn.mirror() || frame.mirror() ? " and mirror to " + turn.mirror() : ""))
                    .withNumbers((long) turn.rotation(), (long) frame.rotation()));
        }
        return warnings;
    }

    private static @Nullable Exif ignoredTurn(Frame frame, ValidFrame valid) {
        Exif asked = valid instanceof ImageFrame image ? image.file().exif() : Exif.UPRIGHT;
        return asked.equals(Exif.UPRIGHT) || asked.equals(new Exif(frame.rotation(), frame.mirror())) ? null : asked;
    }

    private static Finding layoutChanged(Frame frame, StreamLayout before, StreamLayout now) {
        return Finding.of(
                FindingCode.LAYOUT_CHANGED,
                "the layout changed from " + before.describe() + " to " + now.describe() + " within generation "
                        + frame.generation() + "; raise generation with each change, and give each camera its own"
                        + " stream id");
    }

    private static boolean assumesColor(Frame frame, ValidFrame valid) {
        return frame.colorMatrix() == null
                && frame.height() >= HD_ROWS
                && valid instanceof RawFrame raw
                && raw.raster().sampling().family() == Family.YUV;
    }
}
