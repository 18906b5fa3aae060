"""Send camera frames to Tensorfeed, and read its tensors and predictions with NumPy."""

from ._consumer import EventConsumer, FrameConsumer, PredictionConsumer, TensorConsumer
from ._frame import Frame, Plane, Rect, Region
from ._prediction import Detection, Prediction
from ._producer import FrameProducer
from ._registry import Registry, RegistryError
from ._result import Source
from ._tensor import Tensor
from ._wire import UnreadableRecordError

__all__ = [
    "Detection",
    "EventConsumer",
    "Frame",
    "FrameConsumer",
    "FrameProducer",
    "Plane",
    "Prediction",
    "PredictionConsumer",
    "Rect",
    "Region",
    "Registry",
    "RegistryError",
    "Source",
    "Tensor",
    "TensorConsumer",
    "UnreadableRecordError",
]
