package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.engine.Surface;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.settings.WarningAction;
import io.tensorfeed.video.VideoDecoderKind;
import io.tensorfeed.video.VideoListener;
import io.tensorfeed.video.VideoPicture;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each video record on its way, once its decoder has had its say. */
final class DecodedVideo implements VideoListener<Passage> {
    private final Engine engine;
    private final Policy policy;

    private final ConversionQueue queue;

    DecodedVideo(Engine engine, Policy policy, ConversionQueue queue) {
        this.engine = engine;
        this.policy = policy;

        this.queue = queue;
    }

    @Override
    public void picture(Passage passage, VideoPicture picture, List<Finding> warnings) {
        passage.decoder = picture.decoder();
        passage.warnings.addAll(warnings);
        // Said once, a rejection would let all of the generation's other pictures through.
        picture.colorWarning()
                .filter(color -> !warnings.contains(color) && policy.action(passage, color) == WarningAction.REJECT)
                .ifPresent(passage.warnings::add);
        passage.entryPoint = picture.isEntryPoint();
        passage.picture = picture;
        if (passage.isAccepted()) {
            queue.convert(passage, picture.view(), () -> surfaceOf(passage, picture));
        } else {
            queue.add(passage);
        }
    }

    @Override
    public void noPicture(Passage passage) {
        if (passage.isAccepted() && policy.rejects(passage)) {
            passage.reject(null);
        }
        queue.add(passage);
    }

    @Override
    public void dropped(Passage passage, Finding cause) {
        decline(passage, FrameEvent.DROPPED, cause);
    }

    @Override
    public void rejected(Passage passage, Finding cause) {
        decline(passage, FrameEvent.REJECTED, cause);
    }

    private static @Nullable Surface surfaceOf(Passage passage, VideoPicture picture) {
        if (picture.decoder() == VideoDecoderKind.NVDEC) {
            return new Surface.OnDevice(picture);
        }
        try {
            return new Surface.OnHost(picture.copy());
        } catch (RejectedFrameException e) {
            passage.reject(e.finding());
            return null;
        } finally {
            passage.closePicture();
        }
    }

    private void decline(Passage passage, String status, Finding cause) {
        // A decoder cannot tell a lost GPU from a fault of its own. The record must then be read again, not declined.
        engine.requireAlive();
        passage.warnings.removeIf(warning -> warning.code().equals(cause.code()));
        if (passage.isAccepted() || status.equals(FrameEvent.REJECTED)) {
            passage.decline(status, cause);
        }
        queue.add(passage);
    }
}
