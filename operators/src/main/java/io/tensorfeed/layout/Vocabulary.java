package io.tensorfeed.layout;

import static io.tensorfeed.schemas.FindingCode.BAD_METADATA;

import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Spelling;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A frame's names and codes, once they are known to be ones that exist. */
record Vocabulary(PixelFormat format, YuvMatrix.Standard standard, YuvMatrix.Range range) {
    static Vocabulary of(Frame frame) throws RejectedFrameException {
        PixelFormat format = Formats.find(frame.format())
                .orElseThrow(() -> new RejectedFrameException(
                        FindingCode.UNKNOWN_FORMAT,
                        "format " + Text.quote(frame.format()) + " "
                                + Formats.ambiguity(frame.format())
                                        .orElse("is not known; `tensorfeed formats` lists the names")));
        YuvMatrix.Standard standard = constant("colorMatrix", frame.colorMatrix(), YuvMatrix.Standard.BT601);
        YuvMatrix.Range range = constant("colorRange", frame.colorRange(), YuvMatrix.Range.LIMITED);
        if (frame.rotation() < 0 || frame.rotation() > 270 || frame.rotation() % 90 != 0) {
            throw new RejectedFrameException(
                    BAD_METADATA, "rotation is " + frame.rotation() + "; use 0, 90, 180 or 270, clockwise");
        }
        if (frame.batchStride() < 0 || (frame.batchSize() > 1 && frame.batchStride() == 0)) {
            throw new RejectedFrameException(
                    BAD_METADATA,
                    "batchStride is " + frame.batchStride() + " in a batch of " + frame.batchSize()
                            + "; give the bytes from one entry to the next");
        }
        for (int plane = 0; plane < frame.planes().size(); plane++) {
            int stride = frame.planes().get(plane).pixelStride();
            int most = plane > 0 && format.name().equals("i420") ? 2 : 1;
            if (stride < 0 || stride > most) {
                throw new RejectedFrameException(Finding.of(
                                BAD_METADATA,
                                "plane " + plane + " of " + format.name() + " has a pixelStride of " + stride
                                        + "; use 0 or 1, or 2 for the chroma planes of i420")
                        .withPlane(plane));
            }
        }
        return new Vocabulary(format, standard, range);
    }

    static <E extends Enum<E>> E constant(String field, @Nullable String name, E absent) throws RejectedFrameException {
        if (name == null) {
            return absent;
        }
        StringJoiner known = new StringJoiner(", ");
        for (E constant : absent.getDeclaringClass().getEnumConstants()) {
            if (Spelling.of(constant).equals(Formats.normalise(name))) {
                return constant;
            }
            known.add(Spelling.of(constant));
        }
        throw new RejectedFrameException(BAD_METADATA, field + " is " + Text.quote(name) + "; use one of " + known);
    }
}
