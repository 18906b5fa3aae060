package io.tensorfeed.settings;

/** A setting has a value that cannot work. The message says why, and {@link #key} which setting. */
public final class InvalidSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String key;

    public InvalidSettingException(String key, String message) {
        super(message);
        this.key = key;
    }

    /** The setting's name in its section of the configuration file. */
    public String key() {
        return key;
    }

    /** Returns {@code value} if it is from {@code least} to {@code most}, and otherwise throws this exception. */
    public static long requireRange(String key, long value, long least, long most) {
        if (value < least || value > most) {
            throw new InvalidSettingException(key, key + " must be from " + least + " to " + most + ", not " + value);
        }
        return value;
    }
}
