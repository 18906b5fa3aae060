"""The peers on the GPU: batches through pinned memory, on streams that take turns."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import torch
import torchvision
from torch.nn.functional import interpolate
from workload import BT601, YUV_ZERO, Bytes, Done, Workload

torch.set_num_threads(1)
LANES = 2

# A batch of frames on the GPU, to their tensors without padding.
Convert = Callable[[torch.Tensor], torch.Tensor]


class Lane:
    def __init__(self, work: Workload, convert: Convert) -> None:
        self.convert = convert
        self.stream = torch.cuda.Stream()
        self.finished = torch.cuda.Event(blocking=True)
        size = 0 if work.format == "jpeg" else work.frames[0].size
        shape = (work.batch, 3, work.resized[1], work.side)
        self.frames = torch.empty(
            (work.batch, size), dtype=torch.uint8, pin_memory=True
        )
        self.tensors = torch.empty(shape, dtype=torch.float16, pin_memory=True)


class OnGpu:
    """Like Tensorfeed, it downloads no padding and uses the tensor's array again."""

    def __init__(self, work: Workload, done: Done, make: Callable[[], Convert]) -> None:
        self.work, self.done = work, done
        self.idle = deque(Lane(work, make()) for _ in range(LANES))
        self.busy: deque[Lane] = deque()
        self.tensor = work.padded_tensor()
        self.batch = work.batch
        self.bytes_up = int(work.frames[0].size)
        self.bytes_down = int(self.tensor[:, work.rows].nbytes)
        torch.cuda.synchronize()

    def submit(self, frames: Sequence[Bytes]) -> None:
        if not self.idle:
            self.finish_oldest()
        lane = self.idle.popleft()
        with torch.cuda.stream(lane.stream):
            if self.work.format == "jpeg":
                files = [torch.from_numpy(frame) for frame in frames]
                batch = torch.stack(torchvision.io.decode_jpeg(files, device="cuda"))
            else:
                for pinned, frame in zip(lane.frames.numpy(), frames, strict=True):
                    np.copyto(pinned, frame)
                batch = lane.frames.to("cuda", non_blocking=True)
            lane.tensors.copy_(lane.convert(batch), non_blocking=True)
            lane.finished.record()
        self.busy.append(lane)

    def drain(self) -> None:
        while self.busy:
            self.finish_oldest()

    def finish_oldest(self) -> None:
        lane = self.busy.popleft()
        lane.finished.synchronize()
        for result in lane.tensors.numpy():
            np.copyto(self.tensor[:, self.work.rows], result)
            self.done(self.tensor)
        self.idle.append(lane)


def pytorch(work: Workload, done: Done, compiled: bool) -> OnGpu:
    shape = (work.format, work.width, work.height, work.resized)
    convert = converter(*shape, work.mean, work.std, compiled)
    return OnGpu(work, done, lambda: convert)


@cache
def converter(
    form: str,
    width: int,
    height: int,
    resized: tuple[int, int],
    mean: tuple[float, ...],
    std: tuple[float, ...],
    compiled: bool,
) -> Convert:
    size = (resized[1], resized[0])
    left = (resized[0] - resized[1]) // 2
    matrix = torch.tensor(BT601, device="cuda").view(3, 3, 1, 1) / 255
    zero = torch.tensor(YUV_ZERO, device="cuda").view(3, 1, 1)
    shift = torch.tensor(mean, device="cuda").view(3, 1, 1) * 255
    scale = torch.tensor(std, device="cuda").view(3, 1, 1) * 255

    def nv12_to_yolo(batch: torch.Tensor) -> torch.Tensor:
        # Resizing before the colour conversion is less work, and nearly the same.
        luma = batch[:, : width * height].view(-1, 1, height, width)
        chroma = batch[:, width * height :].view(-1, height // 2, width // 2, 2)
        planes = (luma, chroma.permute(0, 3, 1, 2))
        yuv = torch.cat(
            [interpolate(p.half(), size, mode="bilinear") for p in planes], 1
        )
        return ((yuv - zero).unsqueeze(1) * matrix).sum(2).clamp(0, 1).half()

    def to_clip(batch: torch.Tensor) -> torch.Tensor:
        if form == "bgr24":
            batch = batch.view(-1, height, width, 3).permute(0, 3, 1, 2)
        small = interpolate(batch.half(), size, mode="bicubic", antialias=True)
        small = small[..., left : left + size[0]].clamp(0, 255)
        return (((small.flip(1) if form == "bgr24" else small) - shift) / scale).half()

    convert = nv12_to_yolo if form == "nv12" else to_clip
    result: Convert = torch.compile(convert, dynamic=False) if compiled else convert
    return result
