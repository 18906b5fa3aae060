"""What a recipe's model made of a tensor."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._frame import Rect
from ._result import PictureMapping, Source, shared_fields, to_array


class Detection(NamedTuple):
    """A box in the picture's pixels."""

    x: float
    y: float
    width: float
    height: float
    score: float
    class_id: int
    label: str | None


@dataclass(frozen=True, eq=False)
class Prediction(PictureMapping):
    """The fields of Prediction.avsc, with `outputs` as read-only arrays by name."""

    detections: list[Detection]
    outputs: dict[str, NDArray[Any]] = field(repr=False)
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

    def detections_in_frame(self) -> NDArray[np.float64]:
        """Each detection's left, top, right and bottom, in the frame as it was sent."""
        boxes = [(d.x, d.y, d.x + d.width, d.y + d.height) for d in self.detections]
        return self._picture_to_frame(np.array(boxes, np.float64).reshape(-1, 4))


def from_record(record: dict[str, Any]) -> Prediction:
    keys = ("x", "y", "width", "height", "score", "classId", "label")
    return Prediction(
        [Detection(*(box[key] for key in keys)) for box in record["detections"]],
        {output["name"]: to_array(output) for output in record["outputs"]},
        **shared_fields(record),
    )
