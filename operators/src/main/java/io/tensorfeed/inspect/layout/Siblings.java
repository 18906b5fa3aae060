package io.tensorfeed.inspect.layout;

import io.tensorfeed.layout.Formats;
import io.tensorfeed.layout.PixelFormat;
import io.tensorfeed.layout.Sampling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The formats that are mistaken for each other, because they fill the same bytes. */
final class Siblings {
    /** Each line is one kin. Formats joined by "or" differ only in which colour is which, and the bytes cannot tell that. */
    private static final List<String> KINS = List.of(
            "yuyv or yvyu, uyvy or vyuy",
            "nv12 or nv21, i420 or yv12",
            "nv16, i422",
            "nv24 or nv42, i444",
            "p010, i010",
            "rgb24 or bgr24, rgb-planar or bgr-planar",
            "rgba or bgra, argb or abgr",
            "rgb565le, rgb565be",
            "gray10, gray12, gray14, gray16, gray16be",
            "mono10p, mipi10",
            "mono12p, mono12packed, mipi12",
            "bayer_*10, bayer_*12, bayer_*16",
            "bayer_*10p, bayer_*10mipi",
            "bayer_*12p, bayer_*12packed, bayer_*12mipi");

    /** @param names of the format and of its twin, for a message */
    record Sibling(PixelFormat.Raw format, String names) {}

    private static final Map<Sampling, List<Sibling>> BY_SAMPLING = index();

    private Siblings() {}

    static List<Sibling> of(Sampling sampling) {
        return BY_SAMPLING.getOrDefault(sampling, List.of());
    }

    private static Map<Sampling, List<Sibling>> index() {
        Map<Sampling, List<Sibling>> index = new HashMap<>();
        Stream.of("rggb", "bggr", "grbg", "gbrg")
                .flatMap(pattern -> KINS.stream().map(kin -> kin.replace("*", pattern)))
                .distinct()
                .forEach(kin -> add(List.of(kin.split(", ", -1)), index));
        return index;
    }

    private static void add(List<String> kin, Map<Sampling, List<Sibling>> index) {
        for (String own : kin) {
            for (int twin = 0; twin < twins(own).size(); twin++) {
                List<Sibling> others = new ArrayList<>();
                for (String other : kin) {
                    if (!other.equals(own)) {
                        others.add(
                                new Sibling(twins(other).get(twin % twins(other).size()), other));
                    }
                }
                index.put(twins(own).get(twin).sampling(), others);
            }
        }
    }

    private static List<PixelFormat.Raw> twins(String names) {
        return Stream.of(names.split(" or ", -1))
                .map(name -> (PixelFormat.Raw) Formats.find(name).orElseThrow())
                .toList();
    }
}
