"""A tensor, as an array."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._frame import Rect
from ._result import PictureMapping, Source, shared_fields, to_array
from ._wire import UnreadableRecordError


@dataclass(frozen=True, eq=False)
class Tensor(PictureMapping):
    """The fields of Tensor.avsc, with `array` in place of `shape` and `data`.

    The array is read-only. NumPy has no bfloat16, so that comes as float32 with the
    same values. Where `encoding` is "jpeg", the array holds the bytes of the file.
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
    encoding: str = "raw"


def from_record(record: dict[str, Any]) -> Tensor:
    own = ("dtype", "layout", "channels", "divisor", "mean", "std", "encoding")
    return Tensor(
        _array(record), **shared_fields(record), **{name: record[name] for name in own}
    )


def _array(record: dict[str, Any]) -> NDArray[Any]:
    encoding = record["encoding"]
    if encoding == "jpeg":
        return np.frombuffer(record["data"], np.uint8)
    if encoding != "raw":
        raise UnreadableRecordError(f"the encoding {encoding!r} needs a newer client")
    return to_array(record)
