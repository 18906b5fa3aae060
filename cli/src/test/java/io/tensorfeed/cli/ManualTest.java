package io.tensorfeed.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The manual's relative links lead somewhere, both in a checkout and in the release archive. */
class ManualTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Path README = ROOT.resolve("README.md");
    private static final Path ARCHIVE_README = ROOT.resolve("bench/src/assembly/README.md");

    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```");
    private static final Pattern RELATIVE_LINK = Pattern.compile("(?:]\\(|src=\")(?!https?:)([^)\"]+)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");
    private static final Pattern ARCHIVED_PATH = Pattern.compile("<include>(.+?)(?:/\\*\\*)?</include>");

    /** The anchor is empty where the link is to a whole file. */
    private record Link(Path file, String anchor) {}

    static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(README, ARCHIVE_README));
        pages.addAll(markdownIn("docs"));
        pages.addAll(markdownIn("examples"));
        return pages;
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        for (Link link : links(page)) {
            assertThat(link.file()).exists();
            if (!link.anchor().isEmpty()) {
                assertThat(anchors(link.file())).as("%s", link.file()).contains(link.anchor());
            }
        }
    }

    @Test
    void theArchiveHoldsAllThatItsPagesLinkTo() throws IOException {
        String descriptor = Files.readString(ARCHIVE_README.resolveSibling("distribution.xml"));
        List<Path> archived =
                matches(ARCHIVED_PATH, descriptor).map(ROOT::resolve).toList();

        for (Path page : pages()) {
            if (!page.equals(README)) {
                assertThat(links(page))
                        .as("%s", page)
                        .allMatch(link -> archived.stream().anyMatch(link.file()::startsWith));
            }
        }
    }

    @Test
    void theReadmeLinksToEveryPage() throws IOException {
        assertThat(links(README)).extracting(Link::file).containsAll(markdownIn("docs"));
    }

    private static List<Path> markdownIn(String folder) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve(folder), 2)) {
            return files.filter(file -> file.toString().endsWith(".md")).toList();
        }
    }

    private static List<Link> links(Path page) throws IOException {
        // The archive's README is packed at the top of the archive.
        Path folder = page.equals(ARCHIVE_README) ? ROOT : page.getParent();
        return matches(RELATIVE_LINK, prose(page))
                .map(target -> target.split("#", 2))
                .map(parts -> new Link(
                        parts[0].isEmpty() ? page : folder.resolve(parts[0]).normalize(),
                        parts.length > 1 ? parts[1] : ""))
                .toList();
    }

    /** The anchors that GitHub gives a page's headings. */
    private static List<String> anchors(Path page) throws IOException {
        return matches(HEADING, prose(page))
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String prose(Path page) throws IOException {
        return CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    }

    private static Stream<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }
}
