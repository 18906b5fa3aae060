package io.tensorfeed.video;

import io.tensorfeed.schemas.Finding;
import java.util.List;

/** Hears exactly once of each ticket, on the thread that is calling the stream. It must not call that stream itself. */
public interface VideoListener<T> {
    /** The record's picture, in display order. The listener has to close it. */
    void picture(T ticket, VideoPicture picture, List<Finding> warnings);

    /** The record is accepted, and has no picture of its own. */
    void noPicture(T ticket);

    void dropped(T ticket, Finding cause);

    void rejected(T ticket, Finding cause);
}
