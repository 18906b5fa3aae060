package io.tensorfeed.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.tensorfeed.schemas.Internal;
import java.lang.reflect.AnnotatedElement;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The API is all that is public and not {@link Internal}. No line of {@code config/released-api.txt} may go from it. At
 * a release, run this class with {@code -Dtensorfeed.test.writeApi=true} to add what is new.
 */
class PublicApiTest {
    private static final Path RELEASED = Path.of("../config/released-api.txt");
    private static final String INFO = ".package-info";
    private static final Pattern INTERNAL = Pattern.compile("(?m)^@(io\\.tensorfeed\\.schemas\\.)?Internal$");
    private static final List<String> API = new ArrayList<>();

    private static Map<String, Path> sources;

    @BeforeAll
    static void listTheApi() throws Exception {
        sources = SourceFiles.byName();
        for (String name : sources.keySet()) {
            if (!name.endsWith(INFO)) {
                API.addAll(Signatures.of(load(name), PublicApiTest::isInternal));
            }
        }
    }

    @Test
    void everyPackageIsMarkedAsEitherApiOrInternal() throws Exception {
        List<String> unmarked = new ArrayList<>();
        for (String name : new TreeSet<>(sources.keySet().stream()
                .map(source -> source.substring(0, source.lastIndexOf('.')))
                .toList())) {
            Path file = sources.get(name + INFO);
            String text = file == null ? "" : Files.readString(file);
            if (text.contains("* Public API: ") == INTERNAL.matcher(text).find()) {
                unmarked.add(name);
            }
        }
        assertThat(unmarked)
                .as("each package-info.java needs either @Internal or a Javadoc that begins with \"Public API: \"")
                .isEmpty();
    }

    @Test
    void allThatWasReleasedIsStillThere() throws Exception {
        List<String> released = Files.readAllLines(RELEASED);
        assertThat(released).isNotEmpty();
        assertThat(released.stream().filter(line -> !API.contains(line)))
                .as("released API that is gone, changed or marked internal")
                .isEmpty();
        if (Boolean.getBoolean("tensorfeed.test.writeApi")) {
            Files.write(RELEASED, API);
        }
    }

    @Test
    void noSignatureNamesAnInternalType() {
        Pattern ourType = Pattern.compile("io\\.tensorfeed\\.[a-z.]+[A-Z][\\w$]*");
        assertThat(API.stream()
                        .filter(line -> ourType.matcher(line)
                                .results()
                                .map(MatchResult::group)
                                .anyMatch(name -> isInternal(load(name)))))
                .isEmpty();
    }

    private static boolean isInternal(AnnotatedElement element) {
        return element.isAnnotationPresent(Internal.class)
                || (element instanceof Class<?> type
                        && isInternal(type.isMemberClass() ? type.getDeclaringClass() : type.getPackage()));
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, PublicApiTest.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw new AssertionError(e);
        }
    }
}
