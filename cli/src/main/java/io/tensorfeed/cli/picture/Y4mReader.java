package io.tensorfeed.cli.picture;

import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** YUV4MPEG2: a header line, then a line and the planes for each frame. A new header may follow any frame. */
public final class Y4mReader implements PictureReader {
    public static final String SIGNATURE = "YUV4MPEG2";

    private static final int MAX_LINE = 4096;
    private static final Pattern WIDTH = Pattern.compile(" W(\\d{1,9})(?: |$)");
    private static final Pattern HEIGHT = Pattern.compile(" H(\\d{1,9})(?: |$)");
    private static final Pattern RATE = Pattern.compile(" F([1-9]\\d{0,8}):(\\d{1,9})(?: |$)");
    private static final Pattern CHROMA = Pattern.compile(" C(\\S+)");

    private final InputStream in;
    private final Limits limits;
    private @Nullable RawReader planes;
    private long periodNanos;

    public Y4mReader(InputStream in, Limits limits) {
        this.in = in;
        this.limits = limits;
    }

    @Override
    public @Nullable Picture next() throws IOException {
        String line = line();
        for (; line != null && line.startsWith(SIGNATURE); line = line()) {
            readHeader(line);
        }
        if (line == null) {
            return null;
        } else if (planes == null || !line.startsWith("FRAME")) {
            throw new IOException("the Y4M stream is damaged: a frame does not begin with FRAME");
        }
        Picture picture = planes.next();
        if (picture == null) {
            throw new IOException("the Y4M stream ended after a frame's first line");
        }
        return new Picture(picture.layout(), Orientation.UPRIGHT, periodNanos, null, null, picture.data());
    }

    private void readHeader(String header) throws IOException {
        Matcher width = WIDTH.matcher(header);
        Matcher height = HEIGHT.matcher(header);
        if (!width.find() || !height.find()) {
            throw new IOException("the Y4M header " + Text.quote(header) + " has no width or no height");
        }
        Matcher chroma = CHROMA.matcher(header);
        String range = header.contains("XCOLORRANGE=FULL")
                ? "full"
                : header.contains("XCOLORRANGE=LIMITED") ? "limited" : null;
        PictureLayout layout = PictureLayout.raw(
                format(chroma.find() ? chroma.group(1) : "420"),
                Integer.parseInt(width.group(1)),
                Integer.parseInt(height.group(1)));
        planes = new RawReader(in, layout.withColor(null, range), limits);
        Matcher rate = RATE.matcher(header);
        periodNanos = rate.find() ? 1_000_000_000 * Long.parseLong(rate.group(2)) / Long.parseLong(rate.group(1)) : 0;
    }

    private static String format(String chroma) throws IOException {
        return switch (chroma) {
            // These differ only in where chroma samples lie, which the job ignores: it repeats each sample.
            case "420", "420jpeg", "420mpeg2", "420paldv" -> "i420";
            case "422" -> "i422";
            case "444" -> "i444";
            case "420p10" -> "i010";
            case "mono" -> "gray8";
            case "mono10", "mono12", "mono16" -> chroma;
            default ->
                throw new IOException("Y4M's colour space " + Text.quote(chroma)
                        + " has no format here; write 420, 422, 444, 420p10 or mono, as with -pix_fmt yuv420p");
        };
    }

    private @Nullable String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0 && line.isEmpty()) {
                return null;
            } else if (c < 0 || line.length() == MAX_LINE) {
                throw new IOException("the Y4M stream is damaged: a header line has no end");
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
