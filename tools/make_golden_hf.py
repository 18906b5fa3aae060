#!/usr/bin/env python3
"""Writes what the PIL backend of Hugging Face's image processors makes of noise.

HuggingFaceGoldenTest holds recipes to these values. No Tensorfeed code runs here,
and nothing is downloaded: each processor is loaded from the settings below.

    micromamba create -n golden-hf -c conda-forge transformers pillow pytorch-cpu
    micromamba run -n golden-hf python tools/make_golden_hf.py
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

os.environ.update(HF_HUB_OFFLINE="1")

import numpy as np
import transformers
from PIL import Image

Settings = dict[str, Any]
Size = tuple[int, int]

RESOURCES = Path(__file__).resolve().parents[1] / "job/src/test/resources"
OUTPUT = RESOURCES / "io/tensorfeed/job/config/huggingface.jsonl"
LIBRARIES = ("numpy", "PIL", "transformers")

CAMERAS = [(640, 360), (333, 517)]
# Widths and heights that meet the ties and special cases of the small sizes below.
SMALL = [(49, 49), (128, 37), (128, 39), (33, 47), (68, 10), (41, 161), (90, 60)]

PLAIN = "CLIP ChineseCLIP Bit MobileNetV1 MobileNetV2 VideoMAE ViT Blip Siglip".split()
OTHERS = "ConvNext Detr RTDetr DPT Sam".split()

IMAGENET = {"image_mean": [0.485, 0.456, 0.406], "image_std": [0.229, 0.224, 0.225]}
EDGES = {"shortest_edge": 40, "longest_edge": 67}
WITHIN = {"max_height": 48, "max_width": 64}


def box(width: int, height: int) -> Settings:
    return {"height": height, "width": width}


def padded(size: Settings, width: int, height: int) -> Settings:
    return {"size": size, "do_pad": True, "pad_size": box(width, height)}


# The settings of well-known models: ResNet-50, DETR, Depth Anything and DPT on DINOv2.
MODELS: list[tuple[str, Settings]] = [
    ("ConvNext", {"size": 224, "crop_pct": 0.875, **IMAGENET}),
    ("Detr", {"size": 800, "max_size": 1333, "format": "coco_detection"}),
    ("DPT", {"size": 518, "keep_aspect_ratio": True, "ensure_multiple_of": 14}),
    ("DPT", {"do_resize": False, "do_pad": True, "size_divisor": 14}),
]
VARIANTS: list[tuple[str, Settings]] = [
    ("CLIP", {"size": EDGES, "do_center_crop": False}),
    ("ViT", {"size": WITHIN}),
    ("ConvNext", {"size": 50, "crop_pct": 0.9}),
    ("ConvNext", {"size": 383}),
    ("Detr", {"size": EDGES, "do_convert_annotations": True}),
    ("Detr", {"size": 40, "max_size": 50}),
    ("Detr", {"size": 40}),
    ("Detr", {"size": WITHIN}),
    ("Detr", {"size": box(31, 20), "pad_size": 40}),
    ("Detr", {"size": EDGES, "pad_size": 70, "pad_and_return_pixel_mask": False}),
    ("Detr", padded(EDGES, 70, 80)),
    ("Detr", padded(WITHIN, 64, 50)),
    ("RTDetr", {"size": box(31, 20), "pad_size": 40, **IMAGENET}),
    ("RTDetr", {**padded(WITHIN, 64, 64), "do_normalize": True}),
    ("DPT", {"size": box(50, 30), "ensure_multiple_of": 8, "do_reduce_labels": True}),
    ("DPT", {"size": box(64, 48), "keep_aspect_ratio": True}),
    ("DPT", {"size": 60, "keep_aspect_ratio": True, "ensure_multiple_of": 8}),
    ("DPT", {"size": 30, "do_pad": True, "size_divisor": 7}),
    ("DPT", {"size": 30, "size_divisor": 7}),
    ("Sam", padded({"longest_edge": 64}, 64, 64)),
    ("Sam", padded({"longest_edge": 64}, 70, 65)),
    ("Sam", {"size": {"longest_edge": 64}, "do_pad": False, "mask_size": box(8, 8)}),
]


def cases() -> Iterator[tuple[str, Settings, list[Size]]]:
    for family in PLAIN + OTHERS:
        yield family, {}, CAMERAS
    for family, settings in MODELS:
        yield family, settings, CAMERAS
    for family in PLAIN:
        yield family, {"size": 40, "do_center_crop": False}, SMALL[2:4]
    for family, settings in VARIANTS:
        yield family, settings, SMALL


def noise(width: int, height: int) -> Image.Image:
    """The same bytes as HuggingFaceGoldenTest makes."""
    index: Any = np.arange(width * height * 3, dtype=np.uint64)
    mixed = (index * index * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(56)
    return Image.fromarray(mixed.astype(np.uint8).reshape(height, width, 3))


def evaluate(family: str, settings: Settings, sizes: list[Size]) -> Settings:
    """Returns the processor's file, and the tensor's shape and hash for each size."""
    file = {"image_processor_type": f"{family}ImageProcessor", **settings}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "preprocessor_config.json").write_text(json.dumps(file), "utf-8")
        backend = getattr(transformers, f"{family}ImageProcessorPil")
        processor = backend.from_pretrained(folder)
    tensors = {}
    for width, height in sizes:
        batch = np.asarray(processor([noise(width, height)])["pixel_values"])
        digest = hashlib.sha256(batch.tobytes()).hexdigest()[:16]
        tensors[f"{width}x{height}"] = f"{list(batch.shape[-3:])} {digest}"
    return {"file": file, "tensors": tensors}


def main() -> None:
    versions = {name: import_module(name).__version__ for name in LIBRARIES}
    lines = [{"madeBy": "tools/make_golden_hf.py", "versions": versions}]
    lines += [evaluate(*case) for case in cases()]
    OUTPUT.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
    print(f"wrote {len(lines) - 1} cases to {OUTPUT}")


if __name__ == "__main__":
    main()
