#!/usr/bin/env python3
"""Writes the video tests' clips, and what FFmpeg's own program decodes them to.

Each clip is in Annex B. Beside it, a .txt file has a line for each record, in decoding
order: its length, its picture's place in display order, and the MD5 of that picture's
planes ("- -" for a record with no picture). No Tensorfeed code runs here.

    apt-get install ffmpeg
    python3 tools/make_clips.py
"""

import json
import re
import subprocess
from pathlib import Path

FOLDER = (
    Path(__file__).parent.parent / "operators/src/test/resources/io/tensorfeed/video"
)
START = b"\0\0\0\1"
NO_B = "keyint=8:bframes=0"
B = "keyint=12:bframes=3:b-adapt=0"

# name: encoder's parameters, frames, pixel format, and further arguments.
CLIPS: dict[str, tuple[str, int, str, str]] = {
    "plain.h264": (NO_B, 20, "yuv420p", ""),
    "b-frames.h264": (B, 30, "yuv420p", ""),
    "no-hints.h264": (B, 30, "yuv420p", ""),
    "open-gop.h264": (B + ":open-gop=1", 38, "yuv420p", ""),
    "intra-refresh.h264": (NO_B + ":intra-refresh=1:ref=1", 36, "yuv420p", ""),
    "interlaced.h264": (B + ":interlaced=1:slices=2:aud=1:cqm=jvt", 8, "yuv420p", ""),
    "window.h264": (NO_B + ":crop-rect=6,4,10,2:cabac=0", 4, "yuv420p", ""),
    "hd.h264": (NO_B + ":qp=51", 2, "yuv420p", "-s 192x720"),
    "bt709-full.h264": (
        NO_B + ":colormatrix=bt709:fullrange=on",
        2,
        "yuv420p",
        "-s 192x720",
    ),
    "422-10.h264": (NO_B, 3, "yuv422p10le", ""),
    "444.h264": (NO_B, 3, "yuv444p", ""),
    "plain.hevc": (NO_B + ":open-gop=0", 20, "yuv420p", ""),
    "open-gop.hevc": (B + ":open-gop=1", 38, "yuv420p", ""),
    "closed-leading.hevc": (
        B + ":open-gop=0:radl=2:temporal-layers=1",
        28,
        "yuv420p",
        "",
    ),
    "main10.hevc": (
        NO_B + ":colormatrix=bt2020nc:scaling-list=default",
        4,
        "yuv420p10le",
        "-s 198x166",
    ),
    "gray12.hevc": (NO_B, 3, "gray12le", ""),
    "rgb.hevc": (NO_B, 2, "gbrp", "-colorspace rgb"),
}


def run(command: str, *more: str | Path) -> bytes:
    return subprocess.run(
        [*command.split(), *more], check=True, stdout=subprocess.PIPE
    ).stdout


def encode(name: str) -> bytes:
    parameters, frames, pixels, more = CLIPS[name]
    codec = name.rpartition(".")[2]
    keyint = parameters.split(":")[0]
    common = f"scenecut=0:min-{keyint}:{parameters}"
    encoder = (
        f"libx264 -threads 1 -x264-params {common}"
        if codec == "h264"
        else f"libx265 -x265-params {common}:repeat-headers=1:info=0:log-level=error"
    )
    return run(
        f"ffmpeg -v error -f lavfi -i testsrc2=size=192x160:rate=25 -frames:v {frames}"
        f" {more} -pix_fmt {pixels} -crf 34 -c:v {encoder} -f {codec} -"
    )


def number(value: int) -> str:
    """An Exp-Golomb code."""
    code = f"{value + 1:b}"
    return "0" * (len(code) - 1) + code


def unit(header: int, bits: str) -> bytes:
    bits += "1" + "0" * (-(len(bits) + 1) % 8)
    payload = int(bits, 2).to_bytes(len(bits) // 8, "big")
    return START + bytes([header]) + re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", payload)


def without_hints(clip: bytes, path: Path) -> bytes:
    """Cuts the video usability information, which x264 always writes, off each SPS."""
    path.write_bytes(clip)
    command = [
        "ffmpeg",
        "-i",
        str(path),
        *"-c copy -bsf:v trace_headers -f null -".split(),
    ]
    trace = subprocess.run(
        command, check=True, stderr=subprocess.PIPE, text=True
    ).stderr
    flag = int(re.findall(r"(\d+) +vui_parameters_present_flag", trace)[0])
    sps = clip.split(START)[1]
    bits = "".join(f"{byte:08b}" for byte in sps.replace(b"\0\0\3", b"\0\0"))
    return clip.replace(START + sps, unit(sps[0], bits[8:flag] + "0"))


def field(index: int) -> bytes:
    """A field of 12x5 macroblocks: one of raw samples, the rest predicted."""
    frame, bottom = divmod(index % 8, 2)
    idr, intra = index % 8 == 0, frame == 0
    bits = number(0) + number(7 if intra else 5) + number(0) + f"{frame:04b}1{bottom}"
    bits += number(index // 8) + "00" if idr else "0" if intra else "000"
    bits += number(0)
    bits += number(25) if intra else number(index) + number(30)
    bits += "0" * (-len(bits) % 8)
    bits += "".join(f"{16 + (sample * (index + 3)) % 200:08b}" for sample in range(384))
    if intra:
        # Beside raw samples, the code for "no coefficients" is longer.
        for block in range(1, 60):
            bits += (
                number(3)
                + number(0)
                + number(0)
                + ("000011" if block in (1, 12) else "1")
            )
    else:
        bits += number(59 - index)
    return unit(0x65 if idr else 0x61, bits)


def field_pairs() -> list[bytes]:
    """A record for each field, which no encoder at hand writes."""
    sps = f"{77:08b}{0:08b}{30:08b}" + number(0) * 2 + number(2) + number(2) + "0"
    sps += number(11) + number(4) + "00100"
    pps = number(0) * 2 + "00" + number(0) * 3 + "000" + number(0) * 3 + "000"
    sets = unit(0x67, sps) + unit(0x68, pps)
    return [(sets if index % 8 == 0 else b"") + field(index) for index in range(16)]


def describe(path: Path, starts: list[int] | None = None) -> None:
    probe = json.loads(
        run(
            "ffprobe -v error -strict 1 -of json -show_entries",
            "packet=pos:frame=pkt_pos",
            path,
        )
    )["packets_and_frames"]
    shown = [int(item["pkt_pos"]) for item in probe if item["type"] == "frame"]
    starts = starts or [int(item["pos"]) for item in probe if item["type"] == "packet"]
    sums = run(
        "ffmpeg -v error -xerror -strict 1 -flags unaligned -i",
        path,
        *"-fps_mode passthrough -f framemd5 -".split(),
    )
    hashes = re.findall(r", ([0-9a-f]{32})$", sums.decode(), re.MULTILINE)
    pictures = {
        start: f"{place} {md5}"
        for place, (start, md5) in enumerate(zip(shown, hashes, strict=True))
    }
    ends = [*starts[1:], path.stat().st_size]
    lines = [
        f"{end - start} {pictures.get(start, '- -')}\n"
        for start, end in zip(starts, ends, strict=True)
    ]
    path.with_name(path.name + ".txt").write_text("".join(lines))


def main() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in CLIPS:
        path = FOLDER / name
        clip = encode(name)
        path.write_bytes(without_hints(clip, path) if name == "no-hints.h264" else clip)
        describe(path)
    fields = field_pairs()
    path = FOLDER / "field-pairs.h264"
    path.write_bytes(b"".join(fields))
    describe(path, [sum(map(len, fields[:index])) for index in range(len(fields))])


if __name__ == "__main__":
    main()
