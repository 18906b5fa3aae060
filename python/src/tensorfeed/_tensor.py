"""A tensor, and the way from its coordinates back to the camera's."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._frame import Rect
from ._wire import UnreadableRecordError

_DTYPES = {"float32": "<f4", "float16": "<f2", "bfloat16": "<u2", "uint8": "u1"}


class Source(NamedTuple):
    """The Kafka record that the frame came in."""

    topic: str
    partition: int
    offset: int


@dataclass(frozen=True, eq=False)
class Tensor:
    """The fields of Tensor.avsc, with `array` in place of `shape` and `data`.

    The array is read-only. NumPy has no bfloat16, so that comes as float32 with the
    same values.
    """

    array: NDArray[Any] = field(repr=False)
    stream_id: str
    sequence: int
    generation: int
    capture_time_micros: int | None
    attributes: dict[str, str]
    source: Source | None
    index: int
    count: int
    recipe: str
    recipe_hash: str
    region: int | None
    region_id: str | None
    dtype: str
    layout: str
    channels: str
    divisor: float
    mean: list[float]
    std: list[float]
    picture_width: int
    picture_height: int
    crop: Rect | None
    rotation: int
    mirror: bool
    scale_x: float
    scale_y: float
    offset_x: float
    offset_y: float
    warnings: list[str]

    def boxes_to_picture(self, boxes: ArrayLike) -> NDArray[np.float64]:
        """Maps (left, top, right, bottom) from the tensor to the upright picture.

        `boxes` is one box or an array of them, in pixels, where (0, 0) is the first
        pixel's outer corner. What lies outside the picture is cut off.
        """
        corners = np.asarray(boxes, dtype=np.float64)
        if corners.size == 0:
            return corners.reshape(0, 4)
        if corners.shape[-1:] != (4,):
            raise ValueError(f"a box has four numbers; the shape is {corners.shape}")
        offset = [self.offset_x, self.offset_y] * 2
        scale = [self.scale_x, self.scale_y] * 2
        size = [self.picture_width, self.picture_height] * 2
        mapped: NDArray[np.float64] = np.clip((corners - offset) / scale, 0, size)
        return mapped

    def boxes_to_frame(self, boxes: ArrayLike) -> NDArray[np.float64]:
        """As `boxes_to_picture`, and on to the frame as it was stored."""
        left, top, right, bottom = np.moveaxis(self.boxes_to_picture(boxes), -1, 0)
        width, height = self.picture_width, self.picture_height
        if self.mirror:
            left, right = width - right, width - left
        for _ in range(self.rotation // 90):
            left, top, right, bottom = top, width - right, bottom, width - left
            width, height = height, width
        x, y = (0, 0) if self.crop is None else (self.crop.x, self.crop.y)
        return np.stack([left + x, top + y, right + x, bottom + y], axis=-1)


def from_record(record: dict[str, Any]) -> Tensor:
    return Tensor(
        array=_array(record),
        stream_id=record["streamId"],
        sequence=record["sequence"],
        generation=record["generation"],
        capture_time_micros=record["captureTimeMicros"],
        attributes=record["attributes"],
        source=record["source"] and Source(**record["source"]),
        index=record["index"],
        count=record["count"],
        recipe=record["recipe"],
        recipe_hash=record["recipeHash"],
        region=record["region"],
        region_id=record["regionId"],
        dtype=record["dtype"],
        layout=record["layout"],
        channels=record["channels"],
        divisor=record["divisor"],
        mean=record["mean"],
        std=record["std"],
        picture_width=record["pictureWidth"],
        picture_height=record["pictureHeight"],
        crop=record["crop"] and Rect(**record["crop"]),
        rotation=record["rotation"],
        mirror=record["mirror"],
        scale_x=record["scaleX"],
        scale_y=record["scaleY"],
        offset_x=record["offsetX"],
        offset_y=record["offsetY"],
        warnings=record["warnings"],
    )


def _array(record: dict[str, Any]) -> NDArray[Any]:
    dtype, encoding = record["dtype"], record["encoding"]
    if encoding != "raw" or dtype not in _DTYPES:
        raise UnreadableRecordError(f"{encoding!r} {dtype!r} needs a newer client")
    try:
        array = np.frombuffer(record["data"], _DTYPES[dtype]).reshape(record["shape"])
    except ValueError as error:
        raise UnreadableRecordError(f"the data has another shape: {error}") from error
    if dtype == "bfloat16":
        array = (array.astype(np.uint32) << 16).view(np.float32)
        array.flags.writeable = False
    return array
