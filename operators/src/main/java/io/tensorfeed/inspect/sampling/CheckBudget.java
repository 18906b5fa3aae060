package io.tensorfeed.inspect.sampling;

/**
 * Limits how often an expensive check runs. Every frame earns 1/256 of a check, and at most 1,024 checks can be
 * saved up, so a burst of new streams is checked at once but the average cost stays small.
 */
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
