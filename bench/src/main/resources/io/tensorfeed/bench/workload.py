"""What the peers share: the inputs, and what a peer must offer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import numpy.typing as npt

Bytes = npt.NDArray[np.uint8]
# Called once for each frame, in order. The array may be written again afterwards.
Done = Callable[[npt.NDArray[Any]], None]

CLIP_MEAN = (0.48145466, 0.4578275, 0.40821073)
CLIP_STD = (0.26862954, 0.26130258, 0.27577711)
# Limited-range BT.601: a row for each of R, G and B, from Y - 16, U - 128 and V - 128.
BT601 = ((1.164, 0.0, 1.596), (1.164, -0.391, -0.813), (1.164, 2.018, 0.0))
YUV_ZERO = (16.0, 128.0, 128.0)
BATCH_BYTES = 25 << 20


class Peer(Protocol):
    """One thread's way from frames in ordinary memory to tensors in ordinary memory."""

    batch: int
    # Over the bus, for each frame.
    bytes_up: int
    bytes_down: int

    def submit(self, frames: Sequence[Bytes]) -> None: ...

    def drain(self) -> None: ...


@dataclass(frozen=True)
class Workload:
    folder: Path
    format: str
    width: int
    height: int
    recipe: str
    # The pictures that differ, and then as many copies of them as the ring has needed.
    frames: list[Bytes]
    expected: list[npt.NDArray[np.float16]]

    @staticmethod
    def load(request: dict[str, Any]) -> "Workload":
        folder, count = Path(request["folder"]), request["distinct"]
        side = 640 if request["recipe"] == "yolo" else 224
        frames = [np.fromfile(folder / f"{i}.frame", np.uint8) for i in range(count)]
        tensors = [np.fromfile(folder / f"{i}.tensor", "<f2") for i in range(count)]
        return Workload(
            folder,
            request["format"],
            request["width"],
            request["height"],
            request["recipe"],
            frames,
            [tensor.reshape(3, side, side) for tensor in tensors],
        )

    def ring(self, size: int) -> list[Bytes]:
        """So many frames, each in memory of its own. The peers share them."""
        while len(self.frames) < size:
            self.frames.append(self.frames[-len(self.expected)].copy())
        return self.frames[:size]

    @property
    def side(self) -> int:
        return int(self.expected[0].shape[1])

    @property
    def resized(self) -> tuple[int, int]:
        """Width and height before padding or cropping. Frames are wider than high."""
        if self.recipe == "yolo":
            return self.side, round(self.height * self.side / self.width)
        return self.width * self.side // self.height, self.side

    @property
    def left(self) -> int:
        """The first resized column that is kept."""
        return (self.resized[0] - self.side) // 2

    @property
    def rows(self) -> slice:
        """The rows of the tensor that are not padding."""
        top = (self.side - self.resized[1]) // 2
        return slice(top, top + self.resized[1])

    @property
    def mean(self) -> tuple[float, ...]:
        return CLIP_MEAN if self.recipe == "clip" else (0.0,) * 3

    @property
    def std(self) -> tuple[float, ...]:
        return CLIP_STD if self.recipe == "clip" else (1.0,) * 3

    @property
    def batch(self) -> int:
        return 16 if self.format == "jpeg" else BATCH_BYTES // self.frames[0].size

    def padded_tensor(self) -> npt.NDArray[np.float16]:
        return np.full((3, self.side, self.side), 114 / 255, np.float16)

    def value_table(self) -> npt.NDArray[np.float16]:
        """For each channel, the value of each level."""
        levels = np.arange(256, dtype=np.float32) / np.float32(255)
        mean = np.array(self.mean, np.float32)[:, None]
        std = np.array(self.std, np.float32)[:, None]
        return ((levels - mean) / std).astype(np.float16)

    def levels_off(self, index: int, result: npt.NDArray[Any]) -> float:
        """The mean distance from our tensor, in levels of 255 for each real pixel."""
        if result.dtype == np.uint8:
            # A resized BGR picture, from a peer that stops there.
            kept = result[:, self.left : self.left + self.side]
            table = self.value_table()
            result = np.stack([table[c][kept[:, :, 2 - c]] for c in range(3)])
        apart = np.abs(result.astype(np.float32) - self.expected[index])
        levels = apart * np.array(self.std)[:, None, None] * 255
        return float(levels.sum() / levels[:, self.rows].size)
