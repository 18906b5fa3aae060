package io.tensorfeed.cli.tail;

import io.tensorfeed.cli.options.StreamFilter;
import io.tensorfeed.job.config.ConfigException;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.FindingCode;
import io.tensorfeed.schemas.FrameEvent;
import io.tensorfeed.schemas.Prediction;
import io.tensorfeed.schemas.Tensor;
import io.tensorfeed.schemas.TensorSummary;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which records to show. A record must pass every filter that is given, by any one of its values. */
final class RecordFilters {
    @Mixin
    StreamFilter streams = new StreamFilter();

    @Option(names = "--status", paramLabel = "STATUS", split = ",", description = "accepted, rejected or dropped.")
    List<String> statuses = new ArrayList<>();

    @Option(names = "--code", paramLabel = "CODE", split = ",", description = "Only with this error or warning.")
    List<String> codes = new ArrayList<>();

    @Option(names = "--findings", description = "Only with some error or warning.")
    boolean findings;

    @Option(names = "--recipe", paramLabel = "NAME", description = "Only with a tensor or prediction of this recipe.")
    List<String> recipes = new ArrayList<>();

    private Predicate<String> wantedStream = streamId -> true;

    /** Refuses a name that nothing could have, and puts the others in their one spelling. */
    void check(boolean forResults) throws ConfigException {
        statuses = spelt("--status", statuses, List.of(FrameEvent.ACCEPTED, FrameEvent.REJECTED, FrameEvent.DROPPED));
        codes = spelt(
                "--code", codes, Stream.of(FindingCode.values()).map(Enum::name).toList());
        recipes = recipes.stream().map(String::strip).toList();
        if (forResults && !allows(statuses, Stream.of(FrameEvent.ACCEPTED))) {
            throw new ConfigException("only accepted frames have tensors or predictions; leave out --status");
        }
        wantedStream = streams.matcher();
    }

    boolean pass(FrameEvent event) {
        return allows(statuses, Stream.of(event.status()))
                && pass(
                        event.streamId(),
                        event.findings().stream().map(Finding::code).toList(),
                        event.tensors().stream().map(TensorSummary::recipe));
    }

    boolean pass(Tensor tensor) {
        return pass(tensor.streamId(), tensor.warnings(), Stream.of(tensor.recipe()));
    }

    boolean pass(Prediction prediction) {
        return pass(prediction.streamId(), prediction.warnings(), Stream.of(prediction.recipe()));
    }

    private boolean pass(@Nullable String streamId, List<String> found, Stream<String> made) {
        return (streamId == null ? !streams.isGiven() : wantedStream.test(streamId))
                && !(findings && found.isEmpty())
                && allows(codes, found.stream())
                && allows(recipes, made);
    }

    private static boolean allows(List<String> wanted, Stream<String> present) {
        return wanted.isEmpty() || present.anyMatch(wanted::contains);
    }

    private static List<String> spelt(String option, List<String> typed, List<String> valid) throws ConfigException {
        List<String> names = new ArrayList<>();
        for (String name : typed) {
            names.add(Words.key(name.replace('-', '_'), valid)
                    .orElseThrow(() -> new ConfigException(
                            option + " is " + Text.quote(name) + "; " + Words.advice(name, valid))));
        }
        return names;
    }
}
