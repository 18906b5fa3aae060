#!/usr/bin/env python3
"""Writes what OpenCV, Pillow, Ultralytics and torchvision make of seeded noise.

GoldenTest holds the CPU backend to these values. No Tensorfeed code runs here.

    micromamba create -n golden -c conda-forge py-opencv pillow ultralytics torchvision
    micromamba run -n golden python tools/make_golden.py
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import Any

# Or Ultralytics probes the network and installs packages as it is imported.
os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false")

import cv2
import numpy as np
import torch
from PIL import Image
from torchvision import transforms
from ultralytics.data import augment

Array = Any
Size = tuple[int, int]

RESOURCES = Path(__file__).resolve().parents[1] / "operators/src/test/resources"
OUTPUT = RESOURCES / "io/tensorfeed/convert/golden.jsonl"
LIBRARIES = ("numpy", "cv2", "PIL", "torch", "torchvision", "ultralytics")

# For each format: OpenCV's code, its rows for one row of pixels, its channels.
FORMATS = {
    "rgb24": (None, 1, 3),
    "bgr24": (cv2.COLOR_BGR2RGB, 1, 3),
    "bgra": (cv2.COLOR_BGRA2RGB, 1, 4),
    "gray8": (cv2.COLOR_GRAY2RGB, 1, 1),
    "nv12": (cv2.COLOR_YUV2RGB_NV12, 1.5, 1),
    "nv21": (cv2.COLOR_YUV2RGB_NV21, 1.5, 1),
    "i420": (cv2.COLOR_YUV2RGB_I420, 1.5, 1),
    "yv12": (cv2.COLOR_YUV2RGB_YV12, 1.5, 1),
    "yuyv": (cv2.COLOR_YUV2RGB_YUY2, 1, 2),
    "uyvy": (cv2.COLOR_YUV2RGB_UYVY, 1, 2),
    "bayer_rggb8": (cv2.COLOR_BayerRGGB2RGB, 1, 1),
    "bayer_bggr8": (cv2.COLOR_BayerBGGR2RGB, 1, 1),
    "bayer_grbg8": (cv2.COLOR_BayerGRBG2RGB, 1, 1),
    "bayer_gbrg8": (cv2.COLOR_BayerGBRG2RGB, 1, 1),
}
FILTERS = {
    "opencv-nearest": cv2.INTER_NEAREST,
    "opencv-linear": cv2.INTER_LINEAR,
    "opencv-area": cv2.INTER_AREA,
    "pillow-bilinear": Image.Resampling.BILINEAR,
    "pillow-bicubic": Image.Resampling.BICUBIC,
    "pillow-lanczos": Image.Resampling.LANCZOS,
}
RESIZES: list[tuple[Size, Size]] = [
    ((53, 37), (11, 7)),
    ((23, 17), (64, 45)),
    ((41, 9), (13, 20)),
    ((20, 12), (10, 6)),
    ((31, 19), (31, 7)),
    ((7680, 9), (32, 2)),
    ((96, 4320), (3, 18)),
    ((1, 1), (640, 640)),
    ((2, 1), (640, 3)),
]
BYTES = {"dtype": "uint8", "layout": "hwc"}


@dataclass(frozen=True)
class Case:
    """A frame of noise, a recipe, and the library calls that the recipe stands for."""

    format: str
    size: Size
    recipe: dict[str, Any]
    from_rgb: Callable[[Array], Array]
    orientation: dict[str, Any] = field(default_factory=dict)
    exact: bool = True


def noise(seed: int, count: int) -> Array:
    """The low bytes of SplitMix64, which GoldenTest also has."""
    steps = np.arange(1, count + 1, dtype=np.uint64)
    z = steps * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (z ^ (z >> np.uint64(31))).astype(np.uint8)


def colour(name: str, size: Size) -> Case:
    return Case(name, size, {"fit": "none", **BYTES}, lambda rgb: rgb)


def resize(name: str, size: Size, to: Size) -> Case:
    def run(rgb: Array) -> Array:
        if name.startswith("opencv"):
            return cv2.resize(rgb, to, interpolation=FILTERS[name])
        return np.asarray(Image.fromarray(rgb).resize(to, FILTERS[name]))

    recipe = {"width": to[0], "height": to[1], "interpolation": name, **BYTES}
    averages = name == "opencv-area" and to[0] <= size[0] and to[1] <= size[1]
    return Case("rgb24", size, recipe, run, exact=not averages)


def yolo(name: str, size: Size, recipe: dict[str, Any], **options: Any) -> Case:
    def run(rgb: Array) -> Array:
        boxed = augment.LetterBox((640, 640), **options)(image=rgb)
        return torch.from_numpy(boxed.transpose(2, 0, 1).copy()).float() / 255

    return Case(name, size, {"preset": "yolo", **recipe}, run)


def imagenet(name: str, size: Size) -> Case:
    steps = transforms.Compose(
        [
            Image.fromarray,
            transforms.Resize(256),
            transforms.CenterCrop(224),
            transforms.ToTensor(),
            transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
        ]
    )
    return Case(name, size, {"preset": "imagenet"}, steps)


def narrowed(case: Case, dtype: str) -> Case:
    def run(rgb: Array) -> Array:
        return case.from_rgb(rgb).to(getattr(torch, dtype)).view(torch.int16)

    return replace(case, recipe={**case.recipe, "dtype": dtype}, from_rgb=run)


def gray(case: Case) -> Case:
    def run(rgb: Array) -> Array:
        return case.from_rgb(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY))[:, :, None]

    return replace(case, recipe={**case.recipe, "channels": "gray"}, from_rgb=run)


def turned(case: Case, rotation: int, mirror: bool) -> Case:
    codes = {
        90: cv2.ROTATE_90_CLOCKWISE,
        180: cv2.ROTATE_180,
        270: cv2.ROTATE_90_COUNTERCLOCKWISE,
    }

    def run(rgb: Array) -> Array:
        upright = cv2.rotate(rgb, codes[rotation]) if rotation else rgb
        return case.from_rgb(cv2.flip(upright, 1) if mirror else upright)

    orientation = {"rotation": rotation, "mirror": mirror}
    return replace(case, orientation=orientation, from_rgb=run)


def cases() -> Iterator[Case]:
    for name in FORMATS:
        yield colour(name, (70, 46))
        if name.startswith("bayer"):
            yield colour(name, (37, 21))
    for name in FILTERS:
        for size, to in RESIZES:
            yield resize(name, size, to)
    yield yolo("nv12", (2688, 1520), {})
    yield yolo("bgr24", (333, 517), {})
    yield yolo("yuyv", (1280, 722), {"stride": 32}, auto=True, stride=32)
    yield yolo("rgb24", (301, 200), {"upscale": False}, scaleup=False)
    yield yolo("i420", (700, 394), {"align": "top-left"}, center=False)
    yield imagenet("rgb24", (500, 375))
    yield imagenet("nv12", (360, 642))
    yield imagenet("bayer_rggb8", (101, 77))
    for dtype in ("float16", "bfloat16"):
        yield narrowed(yolo("nv12", (1000, 562), {}), dtype)
        yield narrowed(imagenet("rgb24", (300, 259)), dtype)
    yield gray(colour("rgb24", (70, 46)))
    for name in ("opencv-linear", "pillow-bicubic"):
        small = replace(resize(name, (70, 46), (29, 31)), format="nv12")
        yield gray(small)
        for rotation in (0, 90, 180, 270):
            for mirror in (False, True):
                yield turned(small, rotation, mirror)


def evaluate(case: Case, seed: int) -> tuple[dict[str, Any], Array]:
    """Returns the case as GoldenTest reads it, and the libraries' tensor."""
    width, height = case.size
    code, rows, channels = FORMATS[case.format]
    data = noise(seed, int(height * rows) * width * channels)
    stored = data.reshape(-1, width, channels)
    rgb = stored if code is None else cv2.cvtColor(stored, code)
    tensor = np.asarray(case.from_rgb(rgb))
    frame = {"format": case.format, "width": width, "height": height}
    line = {
        "frame": {**frame, **case.orientation, "seed": seed, "bytes": data.size},
        "recipe": case.recipe,
        "shape": tensor.shape,
    }
    if case.exact:
        line["sha256"] = hashlib.sha256(tensor.tobytes()).hexdigest()[:16]
    else:
        line["withinOneOf"] = tensor.tobytes().hex()
    return line, tensor


def main() -> None:
    versions = {name: import_module(name).__version__ for name in LIBRARIES}
    lines = [{"madeBy": "tools/make_golden.py", "versions": versions}]
    lines += [evaluate(case, seed)[0] for seed, case in enumerate(cases())]
    OUTPUT.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    print(f"wrote {len(lines) - 1} cases to {OUTPUT}")


if __name__ == "__main__":
    main()
