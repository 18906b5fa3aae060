package io.tensorfeed.cli.images;

import java.util.List;
import java.util.Locale;

/** A line of capitals, five dots high. AWT's text would need fonts and native libraries, which servers often lack. */
final class Lettering {
    static final int HEIGHT = 5;

    /** The last stands for any other character. */
    private static final String CHARACTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 .-_?";

    /** For each character, its columns from the left: digits in base 32, whose lowest bit is the top dot. */
    private static final List<String> COLUMNS = List.of(("u55u vlla ehhh vhhe vllh v551 ehlt v44v hvh 8ggf v4ah vggg"
                    + " v242v v248v ehhe v552 eh9m v5di ill9 11v11 fggf 3cgc3 v848v ha4ah 12s21 pllj"
                    + " vhv ivg tln llv 74v nlt vlt 11v vlv nlv 00 g 444 ggg 1l52")
            .split(" "));

    private final String columns;

    Lettering(String text) {
        StringBuilder all = new StringBuilder();
        text.toUpperCase(Locale.ROOT).codePoints().forEach(character -> {
            int known = CHARACTERS.indexOf(character);
            all.append(COLUMNS.get(known < 0 ? CHARACTERS.length() - 1 : known)).append('0');
        });
        columns = all.toString();
    }

    /** In dots, with an empty column after the last character. */
    int width() {
        return columns.length();
    }

    boolean hasDot(int x, int y) {
        return (Character.digit(columns.charAt(x), 32) >> y & 1) == 1;
    }
}
