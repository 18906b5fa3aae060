package io.tensorfeed.cli.demo;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** For {@code tools/make-demo-clips}: writes what the named kind of camera sees to standard output, as PPM images. */
final class SceneFilm {
    private SceneFilm() {}

    public static void main(String[] arguments) throws IOException {
        CameraKind kind = CameraKind.valueOf(arguments[0]);
        OutputStream out = new BufferedOutputStream(System.out);
        for (int sequence = 0; sequence < Clip.PICTURES; sequence++) {
            Scene scene = kind.scene(0, sequence);
            out.write(("P6 " + scene.width() + " " + scene.height() + " 255\n").getBytes(StandardCharsets.US_ASCII));
            for (int y = 0; y < scene.height(); y++) {
                for (int x = 0; x < scene.width(); x++) {
                    int rgb = scene.rgb(x, y);
                    out.write(Scene.red(rgb));
                    out.write(Scene.green(rgb));
                    out.write(Scene.blue(rgb));
                }
            }
        }
        out.flush();
    }
}
