package io.tensorfeed.convert;

import io.tensorfeed.engine.Engine;
import io.tensorfeed.finish.Finishers;
import io.tensorfeed.stream.StreamTable;

/** The stages that depend on the recipes. They keep plans and hashes by name, so other recipes get new ones. */
record RecipeStages(Admission admission, PictureRun.Stages pictures, ResultWriter results) {
    static RecipeStages of(
            ConverterSettings common,
            Finishers finishers,
            Engine engine,
            Policy policy,
            StreamTable streams,
            Publisher publisher,
            Monitor monitor) {
        ConverterSettings settings = common.withRecipes(finishers.recipes());
        ResultWriter results = new ResultWriter(settings, policy, engine, finishers);
        Planning planning = new Planning(settings, policy, results, publisher, finishers);
        Choosers choosers = new Choosers(settings.recipes(), streams);
        return new RecipeStages(
                new Admission(settings, policy, streams, monitor),
                new PictureRun.Stages(engine, choosers, planning, finishers, new Audit(settings), monitor),
                results);
    }

    Finishers finishers() {
        return pictures.finishers();
    }

    boolean matches(String streamId) {
        return finishers().recipes().stream().anyMatch(recipe -> recipe.matches(streamId));
    }
}
