package io.tensorfeed.cli;

import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.PlaneShape;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the table that validation and both backends use. */
@Command(
        name = "formats",
        description = "List the pixel formats, with their planes and other names.",
        footerHeading = "%nExamples:%n",
        footer = {"  tensorfeed formats", "  tensorfeed formats | grep -i yuy2"})
final class FormatsCommand implements Callable<Integer> {
    private static final String ROW = "%-20s%-6s%-48s%s";

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    public Integer call() {
        PrintWriter out = spec.commandLine().getOut();
        out.println(String.format(ROW, "name", "bits", "planes: bytes in a row x rows", "also called"));
        for (PixelFormat format : Formats.all()) {
            String bits = "";
            String planes = format instanceof PixelFormat.Video
                    ? "none: one access unit of video, in Annex B"
                    : "none: a compressed image";
            if (format instanceof PixelFormat.Raw raw) {
                bits = Integer.toString(raw.sampling().bits());
                planes = raw.sampling().planes().stream()
                        .map(FormatsCommand::describe)
                        .collect(Collectors.joining("; "));
            }
            out.println(String.format(ROW, format.name(), bits, planes, String.join(", ", format.aliases()))
                    .stripTrailing());
        }
        out.println();
        out.println("For a frame of w x h pixels; [n] is n rounded up. Names ignore case.");
        return ExitStatus.DONE;
    }

    private static String describe(PlaneShape plane) {
        String factor = plane.bytes() == 1 ? "" : Integer.toString(plane.bytes());
        String row;
        if (plane.ending() == PlaneShape.Ending.LAST_BIT) {
            row = "[" + factor + "w/" + plane.pixels() + "]";
        } else {
            row = factor + (plane.pixels() == 1 ? "w" : "[w/" + plane.pixels() + "]");
        }
        return row + (plane.shiftY() == 0 ? " x h" : " x [h/2]");
    }
}
