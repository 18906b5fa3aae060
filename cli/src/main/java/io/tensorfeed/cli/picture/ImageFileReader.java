package io.tensorfeed.cli.picture;

import io.tensorfeed.image.ImageCodec;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JPEG and PNG files, each sent as it is. */
public final class ImageFileReader implements PictureReader {
    private static final Pattern IMAGE_NAME = Pattern.compile("(?is)[^.].*\\.(jpe?g|jfif|png)");
    private static final Pattern OTHER_IMAGE_NAME = Pattern.compile("(?is)[^.].*\\.(bmp|tiff?|webp|gif|hei[cf]|avif)");
    private static final Pattern NUMBER = Pattern.compile("\\d+");
    private static final int NUMBER_DIGITS = 32;

    private final Iterator<Path> files;
    private final Limits limits;

    public ImageFileReader(List<Path> files, Limits limits) {
        this.files = files.iterator();
        this.limits = limits;
    }

    /** Hidden files are not images: macOS leaves a {@code ._name.jpg} beside each one. */
    public static boolean isImage(Path file) {
        return isNamed(file, IMAGE_NAME);
    }

    private static boolean isNamed(Path file, Pattern name) {
        return name.matcher(String.valueOf(file.getFileName())).matches() && !Files.isDirectory(file);
    }

    /** A folder's images by name, with 2 before 10. Those of other kinds are among them, so that they are named. */
    public static List<Path> in(Path folder) throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.filter(file -> isImage(file) || isNamed(file, OTHER_IMAGE_NAME))
                    .map(file -> Map.entry(sortKey(file), file))
                    .sorted(Map.Entry.<String, Path>comparingByKey().thenComparing(Map.Entry.comparingByValue()))
                    .map(Map.Entry::getValue)
                    .toList();
        }
    }

    private static String sortKey(Path file) {
        return NUMBER.matcher(String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT))
                .replaceAll(number ->
                        "0".repeat(Math.max(0, NUMBER_DIGITS - number.group().length())) + number.group());
    }

    @Override
    public @Nullable Picture next() throws BadPictureException {
        if (!files.hasNext()) {
            return null;
        }
        Path file = files.next();
        String name = String.valueOf(file.getFileName());
        try {
            if (!isImage(file)) {
                throw new IOException("only JPEG and PNG are sent from a folder");
            } else if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
                throw new IOException("it is not a regular file");
            } else if (Files.size(file) > limits.maxDataBytes()) {
                throw new IOException("it is longer than limits.maxDataBytes, " + limits.maxDataBytes());
            }
            byte[] data = Files.readAllBytes(file);
            // Downloads often have the wrong extension, so the first byte decides.
            ImageCodec codec = data.length > 0 && data[0] == (byte) 0x89 ? ImageCodec.PNG : ImageCodec.JPEG;
            return new Picture(PictureLayout.of(codec, data), Orientation.of(codec, data), 0, null, name, data);
        } catch (IOException e) {
            throw new BadPictureException("cannot read " + Text.quote(name) + ": " + TextFiles.reason(e));
        }
    }

    @Override
    public void close() {}
}
