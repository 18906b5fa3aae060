"""NPP's unfused chain from NV12 to yolo. It lacks clip's antialiased bicubic resize."""

import ctypes
import os
from ctypes import c_double, c_float, c_int, c_size_t, c_uint, c_void_p
from functools import cache
from typing import Any

import torch
from workload import BT601, YUV_ZERO, Workload

LINEAR = 2
ROUND_NEAREST = 0
LIBRARIES = ("nppc", "nppicc", "nppig", "nppidei", "nppial")


class Size(ctypes.Structure):
    _fields_ = (("width", c_int), ("height", c_int))


class Rect(ctypes.Structure):
    _fields_ = (("x", c_int), ("y", c_int), ("width", c_int), ("height", c_int))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("multiprocessors", c_int),
        ("threads_per_multiprocessor", c_int),
        ("threads_per_block", c_int),
        ("shared_memory_per_block", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("reserved", c_int),
    )


@cache
def function(name: str) -> Any:
    folder = os.path.join(os.environ.get("CUDA_HOME", "/usr/local/cuda"), "lib64")
    for library in LIBRARIES:
        path = os.path.join(folder, f"lib{library}.so")
        if not os.path.exists(path):
            raise ImportError(f"NPP is not at {path}; set CUDA_HOME")
        # PyDLL keeps Python's lock: handing it over would cost more than these calls.
        loaded = ctypes.PyDLL(path, ctypes.RTLD_GLOBAL)
        if hasattr(loaded, name):
            return getattr(loaded, name)
    raise ImportError(f"this NPP has no {name}")


def address(tensor: torch.Tensor, offset: int = 0) -> c_void_p:
    return c_void_p(tensor.data_ptr() + offset)


class Chain:
    """For one lane, since it owns what lies between the steps."""

    def __init__(self, work: Workload) -> None:
        self.work = work
        width, height = work.resized
        self.rgb = torch.empty(
            (work.height, work.width, 3), dtype=torch.uint8, device="cuda"
        )
        self.small = torch.empty((height, width, 3), dtype=torch.uint8, device="cuda")
        shape = (work.batch, 3, height, width)
        self.planes = torch.empty(shape, dtype=torch.uint8, device="cuda")
        self.floats = torch.empty(shape, dtype=torch.float32, device="cuda")
        self.halves = torch.empty(shape, dtype=torch.float16, device="cuda")
        # For this direction NPP adds the last column to the components first.
        rows = zip(BT601, YUV_ZERO, strict=True)
        self.twist = (c_float * 12)(*(x for row, zero in rows for x in (*row, -zero)))
        card = torch.cuda.get_device_properties(0)
        self.context = StreamContext(
            multiprocessors=card.multi_processor_count,
            threads_per_multiprocessor=card.max_threads_per_multi_processor,
            threads_per_block=1024,
            shared_memory_per_block=48 << 10,
            major=card.major,
            minor=card.minor,
            stream_flags=1,
        )

    def __call__(self, batch: torch.Tensor) -> torch.Tensor:
        self.context.stream = torch.cuda.current_stream().cuda_stream
        for index in range(len(batch)):
            self.to_planes(batch, index)
        width = self.work.resized[0]
        everything = Size(width, self.planes.numel() // width)
        planes, floats = (
            (address(self.planes), width),
            (address(self.floats), 4 * width),
        )
        halves = (address(self.halves), 2 * width)
        self.call("nppiConvert_8u32f_C1R", *planes, *floats, everything)
        self.call("nppiDivC_32f_C1IR", c_float(255), *floats, everything)
        self.call("nppiConvert_32f16f_C1R", *floats, *halves, everything, ROUND_NEAREST)
        return self.halves

    def to_planes(self, batch: torch.Tensor, index: int) -> None:
        wide, high = self.work.width, self.work.height
        width, height = self.work.resized
        start = index * batch.shape[1]
        source = (c_void_p * 2)(
            address(batch, start), address(batch, start + wide * high)
        )
        rgb, small = address(self.rgb), (address(self.small), 3 * width)
        self.call(
            "nppiNV12ToRGB_8u_ColorTwist32f_P2C3R",
            *(source, (c_int * 2)(wide, wide)),
            *(rgb, 3 * wide, Size(wide, high), self.twist),
        )
        self.call(
            "nppiResizeSqrPixel_8u_C3R",
            *(rgb, Size(wide, high), 3 * wide, Rect(0, 0, wide, high)),
            *(*small, Rect(0, 0, width, height)),
            *(
                c_double(width / wide),
                c_double(height / high),
                c_double(0),
                c_double(0),
                LINEAR,
            ),
        )
        starts = ((3 * index + channel) * width * height for channel in range(3))
        planes = (c_void_p * 3)(*(address(self.planes, at) for at in starts))
        self.call("nppiCopy_8u_C3P3R", *small, planes, width, Size(width, height))

    def call(self, name: str, *arguments: object) -> None:
        status = function(name + "_Ctx")(*arguments, self.context)
        if status < 0:
            raise RuntimeError(f"{name} failed with status {status}")
