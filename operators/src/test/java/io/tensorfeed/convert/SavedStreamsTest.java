package io.tensorfeed.convert;

import static io.tensorfeed.convert.Rig.gray;
import static io.tensorfeed.convert.Rig.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Checks;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedStreamsTest {
    private static final Checks CHECKS = Checks.DEFAULT.withSilence(Duration.ofSeconds(10));
    private static final int PARTITIONS = 6;

    @Test
    void rescalingAtRandomRaisesNoFalseGapAndKeepsAtMostTwoCopies() throws IOException {
        Random random = new Random(1);
        long[] next = new long[PARTITIONS];
        List<Rig> rigs = List.of(new Rig(CHECKS));
        for (int partition = 0; partition < PARTITIONS; partition++) {
            send(rigs.get(0), partition, next[partition]++);
        }
        int oneCopy = bytes(save(rigs));
        for (int round = 0; round < 100; round++) {
            List<byte[]> saved = save(rigs);
            assertThat(bytes(saved)).isBetween(oneCopy, 2 * oneCopy);
            Collections.shuffle(saved, random);
            rigs = restore(saved, 1 + random.nextInt(8));
            for (int partition = 0; partition < PARTITIONS; partition++) {
                Rig reader = rigs.get(random.nextInt(rigs.size()));
                // Some partitions stay idle through several rescales.
                for (int frames = random.nextInt(3); frames > 0; frames--) {
                    assertThat(send(reader, partition, next[partition]++)).isEmpty();
                }
            }
        }
        Rig last = restore(save(rigs), 1).get(0);
        for (int partition = 0; partition < PARTITIONS; partition++) {
            assertThat(send(last, partition, next[partition] + 1)).containsExactly("SEQUENCE_GAP");
        }
    }

    /** Flink restarts only the task that failed, unless it rescales, and gives it what all have saved. */
    @ParameterizedTest
    @ValueSource(ints = {0, 10})
    void restartingSomeTasksAloneMissesNoGapAndRaisesNoFalseOne(int rescalesInAHundred) throws IOException {
        Random random = new Random(1);
        long[] last = new long[PARTITIONS];
        List<Rig> rigs = restore(List.of(), 3);
        int[] readers = random.ints(PARTITIONS, 0, rigs.size()).toArray();
        for (int partition = 0; partition < PARTITIONS; partition++) {
            send(rigs.get(readers[partition]), partition, 0);
        }
        int oneCopy = bytes(save(rigs));
        for (int round = 0; round < 300; round++) {
            List<byte[]> saved = save(rigs);
            Collections.shuffle(saved, random);
            if (random.nextInt(100) < rescalesInAHundred) {
                rigs = restore(saved, 2 + random.nextInt(3));
                readers = random.ints(PARTITIONS, 0, rigs.size()).toArray();
            } else {
                rigs.set(random.nextInt(rigs.size()), restore(saved, 1).get(0));
            }
            int partition = random.nextInt(PARTITIONS);
            boolean gap = random.nextBoolean();
            last[partition] += gap ? 2 : 1;

            assertThat(send(rigs.get(readers[partition]), partition, last[partition]))
                    .as("round %d", round)
                    .isEqualTo(gap ? List.of("SEQUENCE_GAP") : List.of());
            assertThat(bytes(saved)).isLessThanOrEqualTo(2 * oneCopy);
        }
    }

    @Test
    void theLaterCopyWinsThoughItsLastFrameBeganAtAnEarlierOffset() throws IOException {
        Rig first = new Rig(CHECKS);
        first.offset = 50;
        first.send(gray("a", 0));
        List<byte[]> saved = save(List.of(first));
        Rig second = restore(saved, 1).get(0);
        second.offset = 40;
        second.send(gray("a", 1));
        saved.addAll(save(List.of(second)));

        assertThat(restore(saved, 1).get(0).codes(gray("a", 2))).isEmpty();
    }

    @Test
    void allThatIsRememberedOfAStreamSurvives() throws IOException {
        Rig rig = new Rig(CHECKS);
        rig.send(hd(0));
        rig.refuse(rig.envelope("é"), null);
        List<byte[]> saved = save(List.of(rig));

        assertThat(restore(saved, 1).get(0).codes(hd(2))).containsExactly("FROZEN");
        assertThat(restore(saved, 1).get(0).codes(gray("é", 1).generation(3))).containsExactly("LAYOUT_CHANGED");
        assertThat(restore(saved, 1).get(0).codes(gray("é", 1))).containsExactly("STALE_GENERATION");
    }

    @Test
    void aRestartIsNoSilenceAndRepeatsNone() throws IOException {
        Rig first = new Rig(CHECKS);
        first.nowMillis = 0;
        first.send(gray("a", 0));
        for (int reader = 0; reader < 2; reader++) {
            List<Rig> rigs = restore(save(List.of(first)), 2);
            assertThat(rigs.get(reader).caughtUp(0)).isEmpty();
            rigs.get(reader).nowMillis += 10_000;
            assertThat(rigs.get(reader).caughtUp(0)).containsExactly("a");

            Rig third = restore(save(rigs), 1).get(0);
            third.nowMillis += 60_000;
            assertThat(third.caughtUp(0)).isEmpty();
        }
    }

    @Test
    void streamIdsThatNeverRepeatPushOutOnlyEachOtherAndStayForgotten() throws IOException {
        Rig first = new Rig(CHECKS);
        first.send(gray("gone", 0));
        List<Rig> rigs = restore(save(List.of(first)), 2);
        Rig reader = rigs.get(rigs.get(0).converter.saveStreams(0, 2).isEmpty() ? 0 : 1);
        reader.offset = 1;
        List<Integer> sizes = new ArrayList<>();
        for (int block = 0; block < 13; block++) {
            assertThat(reader.codes(gray("steady", block))).isEmpty();
            for (int id = 0; id < 1000; id++) {
                reader.send(gray("once-" + (100_000 + 1000 * block + id), 0).rotation(45));
            }
            reader.results.clear();
            sizes.add(bytes(save(rigs)));
        }

        assertThat(sizes.subList(9, 13)).containsOnly(sizes.get(9));
        assertThat(sizes.get(9)).isLessThan(2 << 20);
        Rig last = restore(save(rigs), 1).get(0);
        assertThat(last.codes(gray("gone", 9))).isEmpty();
        assertThat(last.codes(gray("steady", 14))).containsExactly("SEQUENCE_GAP");
    }

    @Test
    void framesWithNoSourceStartAfresh() throws IOException {
        Rig rig = new Rig(CHECKS);
        rig.submit(FrameInput.of(gray("a", 0).build()));

        assertThat(save(List.of(rig))).isEmpty();
    }

    /** The version, and from the second on the saver's index and count. */
    @ParameterizedTest
    @ValueSource(strings = {"01", "02" + "00000001" + "00000003"})
    void eachVersionsBytesStayReadableAndALaterOneIsRefused(String header) throws IOException {
        // Then the partition, and one stream: id, offset, revision, generation, sequence, unread, three flags, layout.
        byte[] released = HexFormat.of()
                .parseHex(header + "000000066672616d6573" + "00000000" + "00000001" + "0000000161"
                        + "0000000000000009" + "0000000000000001" + "0000000000000000" + "0000000000000007"
                        + "0000000000000000" + "000000" + "01" + "000000056772617938" + "00000008" + "00000004"
                        + "01" + "0000000000000000" + "00000008" + "01");

        assertThat(restore(List.of(released), 1).get(0).codes(gray("a", 9))).containsExactly("SEQUENCE_GAP");
        assertThat(restore(save(restore(List.of(released), 3)), 1).get(0).codes(gray("a", 9)))
                .as("saved again while idle")
                .containsExactly("SEQUENCE_GAP");
        assertThatThrownBy(() -> restore(List.of(new byte[] {4}), 1)).hasMessageContaining("version 4");
    }

    private static Frame.Builder hd(long sequence) {
        return Frame.builder("é", sequence, "nv12", 8, 720).generation(3).data(noise(0, 12 * 720));
    }

    private static List<String> send(Rig rig, int partition, long sequence) {
        rig.partition = partition;
        rig.offset = sequence;
        return rig.codes(gray("cam-" + partition, sequence));
    }

    private static List<byte[]> save(List<Rig> rigs) throws IOException {
        List<byte[]> saved = new ArrayList<>();
        for (int index = 0; index < rigs.size(); index++) {
            saved.addAll(rigs.get(index).converter.saveStreams(index, rigs.size()));
        }
        return saved;
    }

    private static List<Rig> restore(List<byte[]> saved, int count) throws IOException {
        List<Rig> rigs = new ArrayList<>();
        while (rigs.size() < count) {
            Rig rig = new Rig(CHECKS);
            rig.converter.restoreStreams(saved);
            rigs.add(rig);
        }
        return rigs;
    }

    private static int bytes(List<byte[]> saved) {
        return saved.stream().mapToInt(bytes -> bytes.length).sum();
    }
}
