"""A frame, as the producer declares it. The job checks it, and answers in an event."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from numpy.typing import NDArray

# OpenCV keeps these as one plane of one and a half times the height.
_STACKED = (
    *("i420", "yuv420p", "yu12", "iyuv", "yuv420"),
    *("yv12", "yvu420", "nv12", "nv21"),
    *("i010", "yuv420p10le", "i420_10le", "p010", "p010le", "p010_10le"),
)

_PLANAR_RGB = (
    *("rgb-planar", "rgb888p", "rgb8planar", "rgb8_planar"),
    *("bgr-planar", "bgr888p", "bgrp"),
)
_BIG_ENDIAN = ("gray16be", "gray16_be", "y16_be", "rgb565be", "rgbr", "rgb565x")

_CODECS = {"h264": "h264", "avc": "h264", "hevc": "hevc", "h265": "hevc"}
_PLANE_KEYS = ("offset", "pitch", "pixelStride", "extent")


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int


class Region(NamedTuple):
    """A part of the picture, for recipes with `each: region`."""

    x: int
    y: int
    width: int
    height: int
    id: str | None = None


class Plane(NamedTuple):
    offset: int
    pitch: int
    pixel_stride: int = 0
    extent: int | None = None


@dataclass(frozen=True)
class Frame:
    """The fields of Frame.avsc.

    Where `sequence`, `generation` or `capture_time_micros` is None, the producer
    fills it in, as it does `crc32c` for video. A video frame needs no size:
    `Frame("dock-1", "h264", access_unit)`.
    """

    stream_id: str
    format: str
    data: bytes = field(repr=False)
    width: int = 0
    height: int = 0
    sequence: int | None = None
    generation: int | None = None
    capture_time_micros: int | None = None
    planes: Sequence[Plane] = ()
    batch_index: int = 0
    batch_size: int = 1
    batch_stride: int = 0
    color_matrix: str | None = None
    color_range: str | None = None
    crop: Rect | None = None
    rotation: int = 0
    mirror: bool = False
    regions: Sequence[Region] = ()
    crc32c: int | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_array(
        cls, stream_id: str, format: str, pixels: NDArray[Any], **fields: Any
    ) -> Self:
        """Copies an image that is shaped as OpenCV shapes it; planar RGB is CHW."""
        if pixels.ndim not in (2, 3) or pixels.dtype.str[1:] not in ("u1", "u2"):
            raise ValueError(
                "pixels must be uint8 or uint16, with two or three axes, "
                f"not {pixels.dtype} {pixels.shape}"
            )
        height, width = pixels.shape[:2]
        name = format.strip().lower()
        if name in _STACKED:
            height = height * 2 // 3
        elif name in _PLANAR_RGB:
            if pixels.ndim != 3 or len(pixels) != 3:
                raise ValueError(
                    f"{format} needs the shape (3, height, width), not {pixels.shape}"
                )
            height, width = pixels.shape[1:]
        order: Literal[">", "<"] = ">" if name in _BIG_ENDIAN else "<"
        data = pixels.astype(pixels.dtype.newbyteorder(order), copy=False).tobytes()
        return cls(stream_id, format, data, width, height, **fields)


def video_codec(frame: Frame) -> str | None:
    """None for a frame that is not video."""
    return _CODECS.get(frame.format.strip().lower())


def from_record(record: dict[str, Any]) -> Frame:
    return Frame(
        stream_id=record["streamId"],
        format=record["format"],
        data=record["data"],
        width=record["width"],
        height=record["height"],
        sequence=record["sequence"],
        generation=record["generation"],
        capture_time_micros=record["captureTimeMicros"],
        planes=tuple(Plane(*(p[key] for key in _PLANE_KEYS)) for p in record["planes"]),
        batch_index=record["batchIndex"],
        batch_size=record["batchSize"],
        batch_stride=record["batchStride"],
        color_matrix=record["colorMatrix"],
        color_range=record["colorRange"],
        crop=record["crop"] and Rect(**record["crop"]),
        rotation=record["rotation"],
        mirror=record["mirror"],
        regions=tuple(Region(**region) for region in record["regions"]),
        crc32c=record["crc32c"],
        attributes=record["attributes"],
    )


def to_record(frame: Frame) -> dict[str, Any]:
    return {
        "streamId": frame.stream_id,
        "sequence": frame.sequence,
        "generation": frame.generation,
        "captureTimeMicros": frame.capture_time_micros,
        "format": frame.format,
        "width": frame.width,
        "height": frame.height,
        "planes": [
            dict(zip(_PLANE_KEYS, plane, strict=False)) for plane in frame.planes
        ],
        "batchIndex": frame.batch_index,
        "batchSize": frame.batch_size,
        "batchStride": frame.batch_stride,
        "colorMatrix": frame.color_matrix,
        "colorRange": frame.color_range,
        "crop": None if frame.crop is None else Rect(*frame.crop)._asdict(),
        "rotation": frame.rotation,
        "mirror": frame.mirror,
        "regions": [Region(*region)._asdict() for region in frame.regions],
        "crc32c": frame.crc32c,
        "attributes": dict(frame.attributes),
        "data": frame.data,
    }
