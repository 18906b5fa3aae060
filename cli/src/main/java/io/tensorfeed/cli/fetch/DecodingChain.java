package io.tensorfeed.cli.fetch;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.video.bitstream.AccessUnit;
import io.tensorfeed.video.bitstream.CodedPicture;
import io.tensorfeed.video.bitstream.CodedPicture.Numbering;
import io.tensorfeed.video.bitstream.MalformedVideoException;
import io.tensorfeed.video.bitstream.ParameterSets;
import io.tensorfeed.video.bitstream.VideoCodec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows one video stream, and keeps the frames that its latest picture may depend on. */
final class DecodingChain {
    /** An entry point, with the parameter sets that came before it, and the frames up to the next. */
    private static final class Gop {
        final CodedPicture entry;
        final ParameterSets earlierSets;
        final List<Frame> frames = new ArrayList<>();
        int referencesSince;
        boolean lacksSets;

        Gop(CodedPicture entry, ParameterSets earlierSets) {
            this.entry = entry;
            this.earlierSets = earlierSets;
        }
    }

    private final VideoCodec codec;
    private final List<Gop> gops = new ArrayList<>();

    /** Each entry point's sequence and the hash of its data, to tell one that a producer sent twice. */
    private final Set<List<Long>> entryPoints = new HashSet<>();

    private ParameterSets known = ParameterSets.NONE;
    private @Nullable Numbering firstField;

    DecodingChain(VideoCodec codec) {
        this.codec = codec;
    }

    void add(Frame frame) {
        try {
            AccessUnit unit = AccessUnit.read(codec, frame.data(), known);
            if (unit.picture() != null) {
                follow(frame, unit.picture());
            }
            known = unit.sets();
        } catch (MalformedVideoException e) {
            // It stays in the chain, so that convert finds what the job did.
        }
        if (!gops.isEmpty()) {
            gops.get(gops.size() - 1).frames.add(frame);
        }
    }

    private void follow(Frame frame, CodedPicture picture) {
        Numbering numbering = picture.numbering();
        if (numbering != null && firstField != null && numbering.completes(firstField)) {
            firstField = null;
            return;
        }
        firstField = numbering == null || numbering.fields() == CodedPicture.Fields.BOTH ? null : numbering;
        if (picture.kind().isEntryPoint()
                && entryPoints.add(List.of(frame.sequence(), (long) frame.data().hashCode()))) {
            gops.add(new Gop(picture, known));
            while (gops.size() > 1 && isEnough(1)) {
                gops.remove(0);
            }
        }
        for (Gop gop : gops) {
            gop.referencesSince += numbering != null && numbering.reference() ? 1 : 0;
            gop.lacksSets |= picture.setup() == null;
        }
    }

    /**
     * Whether decoding from this GOP gives the latest picture. Pictures that follow an entry point other than an IDR may
     * still need earlier ones, until its recovery is over and the next entry point has come.
     */
    private boolean isEnough(int index) {
        Gop gop = gops.get(index);
        return gop.entry.kind() == CodedPicture.Kind.IDR
                || (index < gops.size() - 1 && gop.referencesSince > gop.entry.recoveryFrames());
    }

    /** Whether nothing earlier in the stream can be needed. */
    boolean isWhole() {
        return !gops.isEmpty() && isEnough(0) && !gops.get(0).lacksSets;
    }

    /** Whether the latest frame is half of a picture, whose other half is the next frame. */
    boolean awaitsSecondField() {
        return firstField != null;
    }

    /** In decoding order, after a frame of the earlier parameter sets if there are any. Empty with no entry point. */
    List<Frame> frames() {
        List<Frame> frames = new ArrayList<>();
        gops.forEach(gop -> frames.addAll(gop.frames));
        if (!frames.isEmpty() && gops.get(0).earlierSets.bytes().length() > 0) {
            Frame first = frames.get(0);
            frames.add(
                    0,
                    Frame.video(
                                    first.streamId(),
                                    Math.max(0, first.sequence() - 1),
                                    first.format(),
                                    gops.get(0).earlierSets.bytes().toArray())
                            .generation(first.generation())
                            .build());
        }
        return frames;
    }
}
