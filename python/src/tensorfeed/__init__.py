"""Send camera frames to Tensorfeed, and read its tensors as NumPy arrays."""

from ._consumer import EventConsumer, TensorConsumer
from ._frame import Frame, Plane, Rect, Region
from ._producer import FrameProducer
from ._registry import Registry, RegistryError
from ._tensor import Source, Tensor
from ._wire import UnreadableRecordError

__all__ = [
    "EventConsumer",
    "Frame",
    "FrameProducer",
    "Plane",
    "Rect",
    "Region",
    "Registry",
    "RegistryError",
    "Source",
    "Tensor",
    "TensorConsumer",
    "UnreadableRecordError",
]
