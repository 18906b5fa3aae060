package io.tensorfeed.cli.ingest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShardTest {
    private static final List<String> CAMERAS =
            IntStream.range(0, 300).mapToObj(number -> "dock-" + number).toList();

    private static List<String> share(int index, int count) {
        return CAMERAS.stream().filter(new Shard(index, count)::owns).toList();
    }

    @Test
    void eachCameraHasOneReplicaAndANewReplicaOnlyTakesCamerasOver() {
        List<String> all = new ArrayList<>();
        for (int index = 0; index < 3; index++) {
            assertThat(share(index, 3)).hasSizeBetween(80, 120).containsAll(share(index, 4));
            all.addAll(share(index, 3));
        }
        assertThat(all).containsExactlyInAnyOrderElementsOf(CAMERAS);
    }

    /** During an upgrade, replicas of two releases run side by side. */
    @Test
    void theLotsNeverChange() {
        assertThat(share(0, 3)).startsWith("dock-2", "dock-3", "dock-6", "dock-7", "dock-10");
    }

    @ParameterizedTest
    @ValueSource(strings = {"3/3", "0/0", "-1/2", "1", "a/b"})
    void aShardThatDoesNotExistIsRefused(String typed) {
        assertThatThrownBy(() -> new Shard.Parser().convert(typed)).hasMessageContaining("counted from 0");
    }
}
