package io.tensorfeed.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tensorfeed.engine.Surface;
import io.tensorfeed.layout.RejectedFrameException;
import io.tensorfeed.layout.View;
import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.Fit;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Tiles;
import io.tensorfeed.schemas.Finding;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.schemas.Rect;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.settings.Limits;
import io.tensorfeed.testing.Works;
import java.util.List;
import org.junit.jupiter.api.Test;

class SelectionTest {
    private static final Frame FRAME = Frame.builder("cam", 0, "gray8", 200, 100)
            .data(new byte[200 * 100])
            .regions(List.of(new Region(0, 0, 5, 5, null)))
            .build();
    private static final View PICTURE =
            ((Surface.OnHost) Works.of(FRAME).surface()).frame().picture();

    private static Selection tiles(int width, int height, double overlap) {
        Recipe recipe = Recipe.builder("tiles")
                .fit(Fit.NONE)
                .each(Each.TILE)
                .tiles(new Tiles(width, height, overlap))
                .build();
        return Selection.of(List.of(recipe), FRAME, PICTURE);
    }

    private static Recipe.Builder crops() {
        return Recipe.builder("crops").fit(Fit.NONE).each(Each.REGION);
    }

    private static Selection select(Recipe.Builder recipe, Region... regions) {
        return Selection.ofRegions(recipe.build(), List.of(regions), PICTURE);
    }

    @Test
    void tilesGoRowByRowAndTheLastEndsAtTheEdge() {
        List<Target> targets = tiles(99, 60, 0.2).targets();
        assertThat(targets)
                .extracting(Target::window)
                .containsExactly(
                        new Rect(0, 0, 99, 60),
                        new Rect(80, 0, 99, 60),
                        new Rect(101, 0, 99, 60),
                        new Rect(0, 40, 99, 60),
                        new Rect(80, 40, 99, 60),
                        new Rect(101, 40, 99, 60));
        assertThat(targets).extracting(Target::region).containsExactly(0, 1, 2, 3, 4, 5);
    }

    @Test
    void noTileIsLargerThanThePictureOrThereTwice() {
        assertThat(tiles(100, 640, 0).targets())
                .extracting(Target::window)
                .containsExactly(new Rect(0, 0, 100, 100), new Rect(100, 0, 100, 100));
    }

    @Test
    void moreTilesThanTheLimitOfRegionsRejectTheFrame() throws RejectedFrameException {
        tiles(10, 10, 0).requireAffordable(withMaxRegions(200));
        assertThatThrownBy(() -> tiles(10, 10, 0).requireAffordable(withMaxRegions(199)))
                .hasMessageContaining("more than 199 tiles");
        assertThatThrownBy(() -> tiles(1, 1, 0).requireAffordable(withMaxRegions(Limits.MOST_REGIONS)))
                .hasMessageContaining("limits.maxRegions");
    }

    @Test
    void aSliverThatWouldBeResizedPastTheLongestSideRejectsTheFrame() {
        Selection sliver = select(crops().fit(Fit.SHORT_SIDE).shortSide(328), new Region(0, 0, 200, 1, null));
        assertThatThrownBy(() -> sliver.requireAffordable(Limits.DEFAULT)).hasMessageContainingAll("65600", "longSide");
    }

    private static Limits withMaxRegions(int maxRegions) {
        return new Limits(1000, 1 << 20, maxRegions, 100, 100, 1 << 20);
    }

    @Test
    void aMarginGrowsEachSideAndIsCutWithoutAWarning() {
        Selection selection = select(
                crops().margin(0.1),
                new Region(50, 40, 30, 16, null),
                new Region(1, 80, 40, 20, null),
                new Region(190, 10, 20, 10, null),
                new Region(200, 10, 50, 10, null));
        assertThat(selection.targets())
                .extracting(Target::window)
                .containsExactly(new Rect(47, 38, 36, 20), new Rect(0, 78, 45, 22), new Rect(188, 9, 12, 12));
        assertThat(selection.warnings()).extracting(Finding::region).containsExactly(2, 3);
    }

    @Test
    void aRegionBelowMinSizeGivesNothingAndTheOthersKeepTheirIndex() {
        Selection selection = select(
                crops().minSize(10).margin(1),
                new Region(20, 20, 9, 50, null),
                new Region(-5, 20, 50, 9, null),
                new Region(20, 20, 10, 10, null));
        assertThat(selection.targets()).extracting(Target::region).containsExactly(2);
        assertThat(selection.warnings()).isEmpty();
    }

    @Test
    void aRecipeThatWaitsForDetectionsIgnoresTheFramesOwnRegions() {
        assertThat(Selection.of(List.of(crops().build()), FRAME, PICTURE).targets())
                .hasSize(1);
        assertThat(Selection.of(List.of(crops().regionsFrom("people").build()), FRAME, PICTURE))
                .isEqualTo(new Selection(List.of(), List.of()));
    }
}
