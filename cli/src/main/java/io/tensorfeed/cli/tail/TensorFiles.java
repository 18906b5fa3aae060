package io.tensorfeed.cli.tail;

import io.tensorfeed.cli.convert.Npy;
import io.tensorfeed.cli.images.Images;
import io.tensorfeed.cli.images.TensorPixels;
import io.tensorfeed.schemas.Tensor;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Locale;

/** Saves each tensor in a new file, and replaces none. */
final class TensorFiles {
    private final Path directory;
    private final boolean png;

    TensorFiles(Path directory, boolean png) throws IOException {
        this.directory = Files.isDirectory(directory) ? directory : Files.createDirectories(directory);
        this.png = png;
    }

    /** @throws IllegalArgumentException if the tensor contradicts itself */
    Path save(Tensor tensor) throws IOException {
        // A JPEG is a picture already, so it is saved as it is.
        TensorPixels pixels = tensor.encoding().equals("jpeg") ? null : new TensorPixels(tensor);
        String suffix = pixels == null ? ".jpg" : png ? ".png" : ".npy";
        String stem = String.format(
                Locale.ROOT,
                "%s-%d-%06d-%d-%s",
                Npy.label(tensor.streamId()),
                tensor.generation(),
                tensor.sequence(),
                tensor.index(),
                Npy.label(tensor.recipe()));
        // The name may be taken: two stream ids may shorten to the same text, and a sequence may repeat.
        int copy = 1;
        while (true) {
            Path file = directory.resolve(stem + (copy == 1 ? "" : "." + copy) + suffix);
            try (OutputStream out =
                    new BufferedOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW))) {
                if (pixels == null) {
                    out.write(tensor.data().toArray());
                } else if (png) {
                    out.write(Images.encode(pixels.image(), "png"));
                } else {
                    Npy.write(out, tensor.dtype(), tensor.shape(), tensor.data());
                }
                return file;
            } catch (FileAlreadyExistsException taken) {
                copy++;
            }
        }
    }
}
