package io.tensorfeed.convert;

import io.tensorfeed.convert.FaultyCamera.Condition;
import io.tensorfeed.image.HostJpegEncoder;
import io.tensorfeed.schemas.ByteSlice;
import io.tensorfeed.schemas.Frame;
import io.tensorfeed.settings.Backend;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Counts found faults and false alarms on clips that FFmpeg reads. {@code tools/measure-health} runs it. */
public final class HealthRates {
    private static final int FPS = 2;
    private static final int MOST_PICTURES = 61;

    /** Raw frames and JPEGs are judged one by one, so few need to be sent. */
    private static final int IMAGE_EVERY = 5;

    private static final Pattern DELIMITER = Pattern.compile("(?=\\x00\\x00\\x00\\x01\\x09)");
    private static final Map<String, int[]> SCORES = new TreeMap<>();

    private HealthRates() {}

    public static void main(String[] clips) throws IOException, InterruptedException {
        List<Condition> script = new ArrayList<>(Collections.nCopies(120 * FPS, Condition.HEALTHY));
        for (Condition condition : EnumSet.complementOf(EnumSet.of(Condition.HEALTHY))) {
            script.addAll(Collections.nCopies(40 * FPS, condition));
            script.addAll(Collections.nCopies(20 * FPS, Condition.HEALTHY));
        }
        for (String clip : clips) {
            measure(clip, script);
        }
        System.out.println("encoding, condition: trials, found, ended, false alarms");
        SCORES.forEach((name, score) -> System.out.println(name + ": " + Arrays.toString(score)));
    }

    private static void measure(String clip, List<Condition> script) throws IOException, InterruptedException {
        FaultyCamera camera = read(clip);
        List<byte[]> pictures = IntStream.range(0, script.size())
                .mapToObj(index -> camera.next(script.get(index), index / FPS))
                .toList();
        score(
                clip,
                "raw",
                script,
                IMAGE_EVERY,
                index -> Frame.builder("cam", index / IMAGE_EVERY, "gray8", camera.width, camera.height)
                        .data(pictures.get(index)));
        score(
                clip,
                "jpeg",
                script,
                IMAGE_EVERY,
                index -> Frame.builder("cam", index / IMAGE_EVERY, "jpeg", 0, 0)
                        .data(HostJpegEncoder.encode(
                                ByteSlice.of(pictures.get(index)), List.of(camera.height, camera.width, 1), 75)));
        Path raw = Files.createTempFile("health", ".gray");
        try (OutputStream out = Files.newOutputStream(raw)) {
            for (byte[] picture : pictures) {
                out.write(picture);
            }
            String rate = String.valueOf(camera.width * camera.height * FPS / 5);
            Map<String, String> controls = Map.of(
                    "h264 by quality",
                    "-crf 23",
                    "h264 by bit rate",
                    "-b:v " + rate + " -maxrate " + rate + " -bufsize " + rate);
            for (Map.Entry<String, String> control : controls.entrySet()) {
                byte[] video = ffmpeg(
                        "-f rawvideo -pix_fmt gray -r " + FPS + " -s " + camera.width + "x" + camera.height,
                        raw.toString(),
                        "-pix_fmt yuv420p -c:v libx264 -threads 1 -preset veryfast -bf 0 -g 8 -aud 1 "
                                + control.getValue() + " -f h264");
                String[] units = DELIMITER.split(new String(video, StandardCharsets.ISO_8859_1));
                score(
                        clip,
                        control.getKey(),
                        script,
                        1,
                        index -> Frame.builder("cam", index, "h264", 0, 0)
                                .data(units[index].getBytes(StandardCharsets.ISO_8859_1)));
            }
        } finally {
            Files.delete(raw);
        }
    }

    /** News counts for the last condition that was not healthy. */
    private static void score(
            String clip, String encoding, List<Condition> script, int every, IntFunction<Frame.Builder> frames) {
        WatchedRig watched = new WatchedRig(ConverterSettings.of(Rig.BOXED).withBackend(Backend.CPU));
        Condition trial = null;
        try (Converter converter = watched.rig.converter) {
            for (int index = 0; index < script.size(); index += every) {
                Condition now = script.get(index);
                boolean begins = trial == null || (now != trial && now != Condition.HEALTHY);
                trial = begins ? now : trial;
                int[] score = SCORES.computeIfAbsent(encoding + ", " + trial, absent -> new int[4]);
                score[0] += begins ? 1 : 0;
                watched.rig.nowMillis += 1000L * every / FPS;
                converter.submit(new FrameInput.Parsed(frames.apply(index).build(), watched.rig.envelope("cam")));
                converter.settle();
                for (String news : watched.news()) {
                    if (news.equals("-" + trial.fault)) {
                        score[2] += now == Condition.HEALTHY ? 1 : 0;
                    } else if (news.equals(String.valueOf(trial.fault))) {
                        score[1]++;
                    } else if (!news.startsWith("-")) {
                        score[3]++;
                        System.out.println("false " + news + ": " + clip + ", " + encoding + ", " + now);
                    }
                }
                watched.rig.results.clear();
            }
        }
    }

    /** Pictures from all of the clip, cut to an even size. */
    private static FaultyCamera read(String clip) throws IOException, InterruptedException {
        byte[] all = ffmpeg(
                "-threads 1",
                clip,
                "-vf crop=trunc(iw/2)*2:trunc(ih/2)*2 -fps_mode passthrough -pix_fmt gray -c:v pgm -f image2pipe");
        String[] header = new String(all, 0, 20, StandardCharsets.ISO_8859_1).split("\\s", 4);
        int width = Integer.parseInt(header[1]);
        int height = Integer.parseInt(header[2]);
        int bytes = ("P5 " + width + " " + height + " 255 ").length() + width * height;
        int count = all.length / bytes;
        int kept = Math.min(count, MOST_PICTURES);
        // Looks are ten pictures apart, and must not keep meeting the same few.
        kept -= kept % 2 == 0 ? 1 : 0;
        kept -= kept % 5 == 0 ? 2 : 0;
        List<byte[]> footage = new ArrayList<>();
        for (int index = 0; index < kept; index++) {
            int end = (index * count / kept + 1) * bytes;
            footage.add(Arrays.copyOfRange(all, end - width * height, end));
        }
        return new FaultyCamera(width, height, footage);
    }

    private static byte[] ffmpeg(String before, String input, String after) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(("ffmpeg -nostdin -v fatal " + before).split(" ")));
        command.addAll(List.of("-i", input));
        command.addAll(List.of((after + " -").split(" ")));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        byte[] output = process.getInputStream().readAllBytes();
        if (process.waitFor() != 0) {
            throw new IOException("ffmpeg failed on " + input);
        }
        return output;
    }
}
