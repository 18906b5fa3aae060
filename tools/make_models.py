#!/usr/bin/env python3
"""Build the demo's detector and the tests' tiny models. Needs the `onnx` package.

None is trained. The detectors take RGB values from 0 to 1, channels first. Each class
is a colour, and has one box: the one around the pixels of that colour.
"""

from pathlib import Path

import onnx
import onnx.parser

ROOT = Path(__file__).resolve().parents[1]
TESTS = ROOT / "operators/src/test/resources/io/tensorfeed/model"
BENCH = ROOT / "bench/src/test/resources/io/tensorfeed/bench"
DEMO = ROOT / "cli/src/main/resources/io/tensorfeed/cli/demo"

COLOURS = "{0: 'red', 1: 'green', 2: 'blue'}"

CONSTANTS = """
    one = Constant <value = float {1}> ()
    half = Constant <value = float {0.5}> ()
    last = Constant <value = int64 {2}> ()
    second = Constant <value = int64[1] {1}> ()
    third = Constant <value = int64[1] {2}> ()
"""

# A pixel is red, green or blue where that channel is above three quarters. The scores
# are 0.9, 0.8 and 0.7.
PRIMARIES = """
    level = Constant <value = float {0.75}> ()
    bright = Greater (images, level)
    mask = Cast <to = 1> (bright)
    rim = Constant <value = float {0}> ()
    confidence = Constant <value = float[3, 3] {0.9, 0, 0, 0, 0.8, 0, 0, 0, 0.7}> ()
"""

# The ball is told by its brightness, which a grey camera sees too. Averaging over 5 by
# 5 pixels wears away the edges of other things that pass through that brightness, and
# takes a rim off the ball that its box gets back.
BALL = """
    weights = Constant <value = float[1, 3, 1, 1] {0.299, 0.587, 0.114}> ()
    luma = Conv (images, weights)
    ball = Constant <value = float {0.833}> ()
    slack = Constant <value = float {0.03}> ()
    offset = Sub (luma, ball)
    distance = Abs (offset)
    near = Less (distance, slack)
    alike = Cast <to = 1> (near)
    share = AveragePool <kernel_shape = [5, 5], pads = [2, 2, 2, 2]> (alike)
    most = Constant <value = float {0.9}> ()
    inside = Greater (share, most)
    mask = Cast <to = 1> (inside)
    rim = Constant <value = float {4}> ()
    confidence = Constant <value = float[1, 1] {0.9}> ()
"""

# Cyan anywhere makes a picture's boxes NaN. Magenta anywhere in a batch asks for a
# shape that cannot be.
FAULTS = """
    cyan_weights = Constant <value = float[1, 3, 1, 1] {-1, 1, 1}> ()
    cyan_sum = Conv (mask, cyan_weights)
    cyan_most = ReduceMax <axes = [2, 3], keepdims = 0> (cyan_sum)
    cyan = Unsqueeze (cyan_most, second)
    headroom = Sub (one, cyan)
    root = Sqrt (headroom)
    nothing = Mul (root, rim)
    spoilt = Add (found, nothing)
    magenta_weights = Constant <value = float[1, 3, 1, 1] {1, -1, 1}> ()
    magenta_sum = Conv (mask, magenta_weights)
    magenta_most = ReduceMax <keepdims = 0> (magenta_sum)
    magenta = Greater (magenta_most, one)
    extra = Cast <to = 7> (magenta)
    right = Shape (found)
    wanted = Add (right, extra)
    boxes = Reshape (spoilt, wanted)
"""

# The mean of each channel, and the brightest value as a whole number from 0 to 255.
EMBEDDER = """
    embedding = ReduceMean <axes = [2, 3], keepdims = 0> (images)
    top = ReduceMax <axes = [1, 2, 3], keepdims = 0> (images)
    full = Constant <value = float {255}> ()
    scaled = Mul (top, full)
    rounded = Round (scaled)
    peak = Cast <to = 7> (rounded)
"""


def extent(name: str, other_axis: int) -> str:
    """Each class's centre and size along one axis, as `[batch, 1, classes]`."""
    return f"""
    {name}_any = ReduceMax <axes = [{other_axis}], keepdims = 0> (mask)
    {name}_seen = CumSum ({name}_any, last)
    {name}_unseen = Sub (one, {name}_seen)
    {name}_before = Relu ({name}_unseen)
    {name}_start = ReduceSum <keepdims = 0> ({name}_before, third)
    {name}_count = ReduceSum <keepdims = 0> ({name}_any, third)
    {name}_half = Mul ({name}_count, half)
    {name}_middle = Add ({name}_start, {name}_half)
    {name}_whole = Add ({name}_count, rim)
    {name}_centre = Unsqueeze ({name}_middle, second)
    {name}_size = Unsqueeze ({name}_whole, second)
    """


def detector(masks: str, ending: str = "boxes = Identity (found)") -> str:
    """Boxes in the `yolo` layout, from a mask for each class."""
    return f"""{CONSTANTS} {masks} {extent("x", 2)} {extent("y", 3)}
    any = ReduceMax <axes = [2], keepdims = 0> (x_any)
    present = Unsqueeze (any, second)
    scores = Mul (present, confidence)
    found = Concat <axis = 1> (x_centre, y_centre, x_size, y_size, scores)
    {ending}
    """


def save(file: Path, signature: str, body: str, names: str | None = None) -> None:
    model = onnx.parser.parse_model(
        f'<ir_version: 8, opset_import: ["" : 17]> main {signature} {{ {body} }}'
    )
    if names:
        onnx.helper.set_model_props(model, {"names": names})
    onnx.checker.check_model(model, full_check=True)
    file.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(model, file)


def main() -> None:
    any_size = "(float[n, 3, h, w] images)"
    boxes = f"{any_size} => (float[n, 7, 3] boxes)"
    save(
        DEMO / "ball.onnx",
        f"{any_size} => (float[n, 5, 1] boxes)",
        detector(BALL),
        "{0: 'ball'}",
    )
    save(TESTS / "colours.onnx", boxes, detector(PRIMARIES), COLOURS)
    save(TESTS / "faulty.onnx", boxes, detector(PRIMARIES, FAULTS), COLOURS)
    fixed = "(float[4, 3, 64, 64] images) => (float[4, 7, 3] boxes)"
    save(TESTS / "colours-batch-of-4.onnx", fixed, detector(PRIMARIES), COLOURS)
    save(
        TESTS / "embedder.onnx",
        f"{any_size} => (float[n, 3] embedding, int64[n] peak)",
        EMBEDDER,
    )
    save(
        BENCH / "half.onnx",
        "(float16[n, 3, h, w] images) => (float16[n, 3] means)",
        "means = ReduceMean <axes = [2, 3], keepdims = 0> (images)",
    )
    save(
        TESTS / "unbatched.onnx",
        f"{any_size} => (float mean)",
        "mean = ReduceMean <keepdims = 0> (images)",
    )
    save(
        TESTS / "two-inputs.onnx",
        "(float[1] left, float[1] right) => (float[1] sum)",
        "sum = Add (left, right)",
    )


if __name__ == "__main__":
    main()
