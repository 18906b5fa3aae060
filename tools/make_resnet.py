#!/usr/bin/env python3
"""Build a model for the benchmark's workload H. Needs the `onnx` package.

It has ResNet-18's layers in float16, with batch normalisation folded away, as an export
has it. Its weights are seeded noise, so it costs what the real one does and knows
nothing.
"""

import argparse
import math
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

CLASSES = 1000


class Graph:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self.random = np.random.default_rng(18)

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], **attributes))
        return name

    def weight(self, *shape: int) -> str:
        """Scaled so that values stay near 1 from layer to layer."""
        name = f"weight{len(self.weights)}"
        scale = math.prod(shape[1:] or shape) ** -0.5
        values = self.random.normal(0, scale, shape).astype(np.float16)
        self.weights.append(numpy_helper.from_array(values, name))
        return name

    def convolve(self, x: str, before: int, after: int, side: int, stride: int) -> str:
        return self.node(
            "Conv",
            x,
            self.weight(after, before, side, side),
            self.weight(after),
            strides=[stride] * 2,
            pads=[side // 2] * 4,
        )

    def block(self, x: str, before: int, after: int) -> str:
        stride = after // before
        y = self.node("Relu", self.convolve(x, before, after, 3, stride))
        y = self.convolve(y, after, after, 3, 1)
        if stride > 1:
            x = self.convolve(x, before, after, 1, stride)
        return self.node("Relu", self.node("Add", x, y))


def resnet18() -> Any:
    graph = Graph()
    x = graph.node("Relu", graph.convolve("images", 3, 64, 7, 2))
    x = graph.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    channels = 64
    for wider in (64, 64, 128, 128, 256, 256, 512, 512):
        x = graph.block(x, channels, wider)
        channels = wider
    x = graph.node("Flatten", graph.node("GlobalAveragePool", x))
    weights = graph.weight(CLASSES, channels)
    scores = graph.node("Gemm", x, weights, graph.weight(CLASSES), transB=1)
    half = onnx.TensorProto.FLOAT16
    return helper.make_model(
        helper.make_graph(
            graph.nodes,
            "resnet18",
            [helper.make_tensor_value_info("images", half, ["n", 3, 224, 224])],
            [helper.make_tensor_value_info(scores, half, ["n", CLASSES])],
            graph.weights,
        ),
        ir_version=8,
        opset_imports=[helper.make_opsetid("", 17)],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", help="the ONNX file to write")
    file = parser.parse_args().file
    model = resnet18()
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, file)


if __name__ == "__main__":
    main()
