"""The peers on the CPU. Each uses one core."""

import io
from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt
from PIL import Image
from workload import Bytes, Done, Workload

cv2.setNumThreads(1)


class OnCpu:
    batch = 1
    bytes_up = 0
    bytes_down = 0

    def __init__(self, work: Workload, done: Done) -> None:
        self.work, self.done = work, done
        self.tensor = work.padded_tensor()
        self.table = work.value_table().view(np.uint16)

    def submit(self, frames: Sequence[Bytes]) -> None:
        self.done(self.convert(frames[0]))

    def drain(self) -> None:
        """Nothing is ever in flight."""

    def convert(self, frame: Bytes) -> npt.NDArray[Any]:
        raise NotImplementedError

    def normalise(self, planes: Sequence[npt.NDArray[Any]]) -> npt.NDArray[np.float16]:
        bits = self.tensor.view(np.uint16)
        for channel, plane in enumerate(planes):
            cv2.LUT(plane, self.table[channel], bits[channel, self.work.rows])
        return self.tensor


class OpenCv(OnCpu):
    """NV12 to yolo, into arrays that are used again."""

    def __init__(self, work: Workload, done: Done) -> None:
        super().__init__(work, done)
        self.rgb = np.empty((work.height, work.width, 3), np.uint8)
        self.small = np.empty((*reversed(work.resized), 3), np.uint8)

    def convert(self, frame: Bytes) -> npt.NDArray[Any]:
        planes = frame.reshape(-1, self.work.width)
        cv2.cvtColor(planes, cv2.COLOR_YUV2RGB_NV12, self.rgb)
        cv2.resize(self.rgb, self.work.resized, self.small)
        return self.normalise(cv2.split(self.small))


class SoftwareVideo(OnCpu):
    """H.264 or HEVC to yolo. OpenCV's libavcodec takes the packets from a file."""

    def __init__(self, work: Workload, done: Done) -> None:
        super().__init__(work, done)
        self.capture = self.open()
        self.bgr = np.empty((work.height, work.width, 3), np.uint8)
        self.small = np.empty((*reversed(work.resized), 3), np.uint8)

    def open(self) -> Any:
        clip = self.work.folder / f"clip.{self.work.format}"
        return cv2.VideoCapture(str(clip), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])

    def convert(self, frame: Bytes) -> npt.NDArray[Any]:
        if not self.capture.read(self.bgr)[0]:
            self.capture = self.open()
            if not self.capture.read(self.bgr)[0]:
                raise ImportError(f"this OpenCV cannot decode {self.work.format}")
        cv2.resize(self.bgr, self.work.resized, self.small)
        return self.normalise(cv2.split(self.small)[::-1])


class Pillow(OnCpu):
    """BGR or JPEG to clip. It resizes only the columns that the crop keeps."""

    def convert(self, frame: Bytes) -> npt.NDArray[Any]:
        work = self.work
        image: Image.Image
        if work.format == "jpeg":
            image = Image.open(io.BytesIO(frame.data))
        else:
            image = Image.frombytes(
                "RGB", (work.width, work.height), frame, "raw", "BGR"
            )
        scale = work.width / work.resized[0]
        box = (work.left * scale, 0, (work.left + work.side) * scale, work.height)
        small = image.resize((work.side, work.side), Image.Resampling.BICUBIC, box)
        return self.normalise(cv2.split(np.asarray(small)))


class DecodeAndResize(OnCpu):
    """JPEG to a small picture and no further, and without clip's antialiasing."""

    def convert(self, frame: Bytes) -> npt.NDArray[Any]:
        return np.asarray(
            cv2.resize(cv2.imdecode(frame, cv2.IMREAD_COLOR), self.work.resized)
        )
