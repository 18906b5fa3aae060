package io.tensorfeed.cli.doctor;

import io.tensorfeed.schemas.Finding;
import java.io.PrintWriter;
import java.nio.file.Path;

/** What the doctor prints. */
record DoctorReport(PrintWriter out, int fileBytes) {
    private static final String ROW = "  %5s %10s %6s %10s %8s %13s %10s%n";

    void declared(Descriptor declared, Examination examination) {
        planes("Declared", declared);
        out.println();
        out.println(examination.findings().isEmpty() ? "Findings: none" : "Findings:");
        for (Finding finding : examination.findings()) {
            out.println("  " + finding.severity() + " " + finding.code() + ": " + finding.message());
        }
        out.println();
    }

    void suggested(Descriptor suggested, boolean unchanged) {
        if (unchanged) {
            out.println("Suggested: no change; nothing fits better.");
        } else {
            planes("Suggested", suggested);
        }
        spareBytes(suggested);
        out.println("  " + suggested.json());
    }

    void imageFile(String json) {
        out.println("Suggested: the file is compressed, not raw pixels.");
        out.println("  " + json);
    }

    void nothingFits(Descriptor declared) {
        long missing = declared.leastBytes() - fileBytes;
        out.println("Suggested: nothing; no layout that was tried fits."
                + (missing > 0 ? " The file may be cut short: it lacks " + missing + " bytes." : ""));
    }

    void picture(Path file, boolean hasSuggestion) {
        out.println();
        out.println("Wrote " + file + ": as declared on the left"
                + (hasSuggestion ? ", as suggested on the right. Check the colours by eye." : "."));
    }

    private void planes(String title, Descriptor descriptor) {
        out.println(title + ": " + descriptor.format().name() + " " + descriptor.width() + "x" + descriptor.height()
                + ", which needs " + descriptor.leastBytes() + " bytes of the file's " + fileBytes);
        out.printf(ROW, "plane", "offset", "rows", "row bytes", "pitch", "minimum span", "extent");
        for (int plane = 0; plane < descriptor.planes().size(); plane++) {
            out.printf(
                    ROW,
                    plane,
                    descriptor.planes().get(plane).offset(),
                    descriptor.rows(plane),
                    descriptor.rowBytes(plane),
                    descriptor.planes().get(plane).pitch(),
                    descriptor.span(plane),
                    Math.max(0, fileBytes - descriptor.lowest(plane)));
        }
    }

    private void spareBytes(Descriptor descriptor) {
        long frame = descriptor.bytes();
        if (fileBytes > frame) {
            out.println(
                    fileBytes % frame == 0
                            ? "  The file has room for exactly " + fileBytes / frame
                                    + " such frames; this is the first."
                            : "  The last " + (fileBytes - frame) + " bytes are not used.");
        }
    }
}
