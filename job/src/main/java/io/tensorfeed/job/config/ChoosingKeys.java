package io.tensorfeed.job.config;

import io.tensorfeed.recipe.Each;
import io.tensorfeed.recipe.MotionSettings;
import io.tensorfeed.recipe.Recipe;
import io.tensorfeed.recipe.Tiles;
import io.tensorfeed.schemas.Region;
import io.tensorfeed.schemas.Text;
import io.tensorfeed.settings.InvalidSettingException;
import io.tensorfeed.text.BadValueException;
import io.tensorfeed.text.Scalars;
import java.util.List;

/** Reads the keys of a recipe that choose its streams, their pictures and the parts of each. */
final class ChoosingKeys {
    private static final List<String> MOTION_KEYS = List.of("threshold", "area", "atLeastEvery");
    private static final List<String> TILE_KEYS = List.of("width", "height", "overlap");
    private static final List<String> ZONE_KEYS = List.of("x", "y", "width", "height", "id");

    private ChoosingKeys() {}

    static void apply(Section section, Recipe.Builder recipe) throws ConfigException {
        section.ifPresent("streams", ChoosingKeys::streams, recipe::streams);
        section.ifPresent("keyframes", Setting::flag, recipe::keyframes);
        section.ifPresent("every", Setting::integer, recipe::every);
        section.ifPresent("fps", ChoosingKeys::fps, recipe::fps);
        Setting motion = section.find("motion");
        if (motion != null && motion.isMapping()) {
            recipe.motion(motion(motion));
        } else if (motion != null && motion.flag()) {
            recipe.motion(MotionSettings.DEFAULT);
        }
        section.ifPresent("each", s -> s.choice(Each.class), recipe::each);
        section.ifPresent("tiles", ChoosingKeys::tiles, recipe::tiles);
        Setting regions = section.find("regions");
        if (regions != null && (regions.isList() || regions.isMapping())) {
            recipe.regions(zones(regions));
        } else if (regions != null) {
            recipe.regionsFrom(regions.text());
        }
        section.ifPresent("margin", Setting::number, recipe::margin);
        section.ifPresent("minSize", Setting::integer, recipe::minSize);
    }

    /** A number, or a ratio such as {@code 1/60}. */
    private static double fps(Setting setting) throws ConfigException {
        String[] terms = setting.text().split("/", 2);
        double fps;
        try {
            fps = Scalars.number(terms[0].strip()) / (terms.length == 1 ? 1 : Scalars.number(terms[1].strip()));
        } catch (BadValueException e) {
            throw setting.error(String.valueOf(e.getMessage()));
        }
        if (!(fps > 0)) {
            throw setting.error("must be above 0, not " + Text.quote(setting.text()) + "; leave it out for no limit");
        }
        return fps;
    }

    private static MotionSettings motion(Setting setting) throws ConfigException {
        Section section = Section.of(setting, MOTION_KEYS);
        MotionSettings usual = MotionSettings.DEFAULT;
        try {
            return new MotionSettings(
                    section.get("threshold", Setting::integer, usual.threshold()),
                    section.get("area", Setting::number, usual.area()),
                    section.get("atLeastEvery", Setting::duration, usual.atLeastEvery()));
        } catch (InvalidSettingException invalid) {
            throw section.error(invalid);
        }
    }

    private static Tiles tiles(Setting setting) throws ConfigException {
        if (!setting.isMapping()) {
            throw setting.error("give a tile's size in pixels, as in {width: 640, height: 640}");
        }
        Section section = Section.of(setting, TILE_KEYS);
        try {
            return new Tiles(
                    section.require("width").integer(),
                    section.require("height").integer(),
                    section.get("overlap", Setting::number, Tiles.DEFAULT_OVERLAP));
        } catch (InvalidSettingException invalid) {
            throw section.error(invalid);
        }
    }

    private static List<String> streams(Setting setting) throws ConfigException {
        if (!setting.isList() && setting.text().contains(",")) {
            throw setting.error("write several globs as a list, as in [\"dock-*\", \"gate-*\"];"
                    + " one that holds a comma goes in a list too");
        }
        return Setting.readAll(setting.items(), ChoosingKeys::glob);
    }

    private static String glob(Setting setting) throws ConfigException {
        String glob = setting.text();
        if (glob.startsWith("“") || glob.startsWith("‘")) {
            throw setting.error("these curly quotes would be a part of the glob; use straight quotes");
        }
        if (glob.contains("${")) {
            throw setting.error("variables are filled in only under kafka; write the glob itself");
        }
        return glob;
    }

    private static List<Region> zones(Setting setting) throws ConfigException {
        if (setting.items().isEmpty()) {
            throw setting.error("the list is empty; leave it out to use each frame's own regions");
        }
        return Setting.readAll(setting.items(), item -> {
            Section zone = Section.of(item, ZONE_KEYS);
            Setting id = zone.find("id");
            return new Region(
                    zone.require("x").integer(),
                    zone.require("y").integer(),
                    zone.require("width").integer(),
                    zone.require("height").integer(),
                    id == null || Setting.isEmpty(id.node()) ? null : id.verbatim());
        });
    }
}
