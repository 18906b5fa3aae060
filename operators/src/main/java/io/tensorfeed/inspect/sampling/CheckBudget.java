package io.tensorfeed.inspect.sampling;

/** Bounds the cost of a dear look, whatever the frames are: each earns a part of one. */
public final class CheckBudget {
    public static final int SAVED_LOOKS = 1024;
    public static final int FRAMES_FOR_A_LOOK = 256;

    private static final int MOST_FRAMES = SAVED_LOOKS * FRAMES_FOR_A_LOOK;

    private int frames = MOST_FRAMES;

    public void earn() {
        frames = Math.min(MOST_FRAMES, frames + 1);
    }

    public boolean take() {
        if (frames < FRAMES_FOR_A_LOOK) {
            return false;
        }
        frames -= FRAMES_FOR_A_LOOK;
        return true;
    }
}
