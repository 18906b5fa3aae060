package io.tensorfeed.bench;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("io.tensorfeed");

    private static final String SCHEMAS = "io.tensorfeed.schemas..";
    private static final String JOB = "io.tensorfeed.job..";
    private static final String CLI = "io.tensorfeed.cli..";
    private static final String BENCH = "io.tensorfeed.bench..";

    private static void onlyTheseMaySee(String[] allowed, String... guarded) {
        noClasses()
                .that()
                .resideOutsideOfPackages(allowed)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(guarded)
                .check(PRODUCT);
    }

    private static String[] packages(String... names) {
        return names;
    }

    @Test
    void eachNativeBindingIsSeenByOnePackage() {
        String cuda = "io.tensorfeed.cuda..";
        String libav = "io.tensorfeed.video.libav..";
        String onnx = "io.tensorfeed.model.onnx..";
        String media = "io.tensorfeed.cli.media..";
        String nvdec = "io.tensorfeed.bench.nvdec..";
        onlyTheseMaySee(packages(cuda), "jcuda..");
        onlyTheseMaySee(packages(cuda, nvdec), "org.bytedeco.cuda..");
        onlyTheseMaySee(packages(nvdec), "org.bytedeco.nvcodec..");
        onlyTheseMaySee(packages(libav, media), "org.bytedeco.ffmpeg..");
        onlyTheseMaySee(packages(cuda, onnx), "com.sun.jna..");
        onlyTheseMaySee(packages(cuda, libav, media, onnx, nvdec), "org.bytedeco..");
    }

    @Test
    void belowTheJobOnlyTheFlinkPackageSeesFlink() {
        onlyTheseMaySee(
                packages("io.tensorfeed.flink..", JOB, CLI, BENCH), "org.apache.flink..", "io.tensorfeed.flink..");
    }

    @Test
    void belowTheJobOnlyTheClientPackageSeesKafka() {
        onlyTheseMaySee(packages("io.tensorfeed.schemas.client..", JOB, CLI, BENCH), "org.apache.kafka..");
    }

    @Test
    void onlyTheEmbeddedServersSeeTheBroker() {
        onlyTheseMaySee(
                packages("io.tensorfeed.cli.embedded.."),
                "kafka..",
                "scala..",
                "org.apache.kafka.server..",
                "org.apache.kafka.metadata..",
                "org.apache.flink.runtime.minicluster..");
    }

    @Test
    void eachModuleSeesOnlyThoseBelowIt() {
        onlyTheseMaySee(packages(BENCH), BENCH);
        onlyTheseMaySee(packages(BENCH, CLI), CLI, "picocli..");
        onlyTheseMaySee(packages(BENCH, CLI, JOB), JOB);
        noClasses()
                .that()
                .resideInAPackage(SCHEMAS)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("io\\.tensorfeed\\.(?!schemas\\.).*")
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.tensorfeed.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noTwoSourceClassesShareAName() throws IOException {
        assertThat(SourceFiles.byName().values())
                .extracting(file -> file.getFileName().toString())
                .filteredOn(name -> !name.equals("package-info.java"))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    /** Flink and Kafka both bring lz4-java, which is published under two group ids with the same classes. */
    @Test
    void theClassPathHasExactlyOneLz4() throws IOException {
        assertThat(Collections.list(getClass().getClassLoader().getResources("net/jpountz/lz4/LZ4Factory.class")))
                .hasSize(1);
    }
}
