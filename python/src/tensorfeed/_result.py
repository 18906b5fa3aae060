"""What tensors and predictions share: their frame, their mapping and their arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._frame import Rect
from ._wire import UnreadableRecordError

_DTYPES = {
    name: np.dtype(name).newbyteorder("<")
    for name in (
        *("bool", "float16", "float32", "float64"),
        *(f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)),
    )
} | {"bfloat16": np.dtype("<u2")}


class Source(NamedTuple):
    """The Kafka record that the frame came in."""

    topic: str
    partition: int
    offset: int


class PictureMapping:
    """The way from a model's input back to the picture, and to the camera's frame."""

    picture_width: int
    picture_height: int
    crop: Rect | None
    rotation: int
    mirror: bool
    scale_x: float
    scale_y: float
    offset_x: float
    offset_y: float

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
        return self._picture_to_frame(self.boxes_to_picture(boxes))

    def _picture_to_frame(self, boxes: NDArray[np.float64]) -> NDArray[np.float64]:
        left, top, right, bottom = np.moveaxis(boxes, -1, 0)
        width, height = self.picture_width, self.picture_height
        if self.mirror:
            left, right = width - right, width - left
        for _ in range(self.rotation // 90):
            left, top, right, bottom = top, width - right, bottom, width - left
            width, height = height, width
        x, y = (0, 0) if self.crop is None else (self.crop.x, self.crop.y)
        return np.stack([left + x, top + y, right + x, bottom + y], axis=-1)


def shared_fields(record: dict[str, Any]) -> dict[str, Any]:
    return {
        "stream_id": record["streamId"],
        "sequence": record["sequence"],
        "generation": record["generation"],
        "capture_time_micros": record["captureTimeMicros"],
        "attributes": record["attributes"],
        "source": record["source"] and Source(**record["source"]),
        "index": record["index"],
        "count": record["count"],
        "recipe": record["recipe"],
        "recipe_hash": record["recipeHash"],
        "region": record["region"],
        "region_id": record["regionId"],
        "picture_width": record["pictureWidth"],
        "picture_height": record["pictureHeight"],
        "crop": record["crop"] and Rect(**record["crop"]),
        "rotation": record["rotation"],
        "mirror": record["mirror"],
        "scale_x": record["scaleX"],
        "scale_y": record["scaleY"],
        "offset_x": record["offsetX"],
        "offset_y": record["offsetY"],
        "warnings": record["warnings"],
    }


def to_array(record: dict[str, Any]) -> NDArray[Any]:
    """A read-only array of a record's `data`, `dtype` and `shape`."""
    dtype = record["dtype"]
    if dtype not in _DTYPES:
        raise UnreadableRecordError(f"the dtype {dtype!r} needs a newer client")
    try:
        array = np.frombuffer(record["data"], _DTYPES[dtype]).reshape(record["shape"])
    except ValueError as error:
        raise UnreadableRecordError(f"the data has another shape: {error}") from error
    if dtype == "bfloat16":
        array = (array.astype(np.uint32) << 16).view(np.float32)
        array.flags.writeable = False
    return array
