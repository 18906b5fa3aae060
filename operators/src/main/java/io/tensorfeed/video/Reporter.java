package io.tensorfeed.video;

import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.settings.OnLoss;
import io.tensorfeed.video.bitstream.StreamFormat;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words a stream's outcomes, and gives them to its listener. */
final class Reporter<T> {
    private final VideoListener<T> listener;
    private final OnLoss onLoss;

    /** Whether this generation has had its {@code COLOR_ASSUMED}. */
    boolean colorAssumed;

    @Nullable
    String hint;

    Reporter(VideoListener<T> listener, OnLoss onLoss) {
        this.listener = listener;
        this.onLoss = onLoss;
    }

    /** Whether a picture of this lineage is converted. */
    boolean lets(Lineage lineage) {
        return lineage.isSound() || (onLoss == OnLoss.CONCEAL && lineage.hasAnchor());
    }

    /** Settles a picture that has come out of the decoder, or that never will. */
    void settle(HeldPicture<T> held, StreamFormat format) {
        DecodedPlanes planes = held.planes;
        if (!lets(held.lineage) || (planes == null && !held.lineage.isSound())) {
            held.closePlanes();
            awaiting(held.ticket, held.lineage.doubt());
        } else if (planes == null) {
            rejected(held.ticket, corrupt("the decoder took the frame, but gave no picture for it"));
        } else if (held.damaged) {
            held.closePlanes();
            rejected(held.ticket, corrupt("the decoder reports that the picture is damaged or cut short"));
        } else {
            show(held, planes, format);
        }
    }

    void noPicture(T ticket) {
        listener.noPicture(ticket);
    }

    void awaiting(T ticket, String cause) {
        String message = "the picture may depend on something that was not decoded: " + cause;
        listener.dropped(
                ticket, Finding.of(FindingCode.AWAITING_KEYFRAME, hint == null ? message : message + "; " + hint));
    }

    void repeated(T ticket, long sequence, long latest, boolean sameRecord) {
        String advice = sameRecord
                ? "it was sent twice, and is not decoded again"
                : "if the counter has started again, decoding resumes at the next entry point; raise generation then";
        listener.dropped(
                ticket,
                Finding.of(FindingCode.SEQUENCE_REPEAT, "sequence " + sequence + " follows " + latest + "; " + advice)
                        .withNumbers(latest == Long.MAX_VALUE ? null : latest + 1, sequence)
                        .asError());
    }

    void rejected(T ticket, Finding cause) {
        listener.rejected(ticket, cause);
    }

    static Finding corrupt(String reason) {
        return Finding.of(FindingCode.CORRUPT_VIDEO, reason);
    }

    /** The cause for the pictures that follow a rejected frame. */
    static String lostAs(long sequence, String code) {
        return "a frame was lost since the last entry point: sequence " + sequence + " was rejected as " + code;
    }

    private void show(HeldPicture<T> held, DecodedPlanes planes, StreamFormat format) {
        VideoPicture picture;
        try {
            picture = new VideoPicture(planes, format, held.presentation, held.entryPoint);
        } catch (RejectedFrameException e) {
            held.closePlanes();
            rejected(held.ticket, e.finding());
            return;
        }
        List<Finding> warnings = new ArrayList<>();
        if (!held.lineage.isSound()) {
            warnings.add(Finding.of(FindingCode.PICTURE_DAMAGED, "the picture may be wrong: " + held.lineage.doubt()));
        }
        if (!colorAssumed && picture.colorWarning().isPresent()) {
            colorAssumed = true;
            warnings.add(picture.colorWarning().get());
        }
        listener.picture(held.ticket, picture, warnings);
    }
}
