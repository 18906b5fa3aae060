"""Sends frames."""

import threading
import time
from dataclasses import dataclass, replace
from typing import Self

import google_crc32c
from confluent_kafka import KafkaError, KafkaException, Message, Producer
from confluent_kafka.admin import (  # type: ignore[attr-defined]  # It has no __all__.
    AdminClient,
    ConfigResource,
    ResourceType,
)

from . import _kafka, _segments
from ._frame import Frame, to_record, video_codec
from ._registry import Registry
from ._wire import Codec

_DEFAULT_LIMIT = 1_000_000
_LARGEST_RECORD = 32 << 20
_HEADER_ROOM = 512


@dataclass
class _Stream:
    layout: object
    generation: int
    sequence: int = 0


class FrameProducer:
    """Sends frames to one topic, each stream in order. Threads may share it.

    A frame that is larger than the topic takes goes in segments. The limit is asked of
    the brokers, unless `max_record_bytes` gives it.
    """

    def __init__(
        self,
        kafka: _kafka.Settings = "localhost:9092",
        topic: str = "frames",
        *,
        registry: Registry | None = None,
        max_record_bytes: int | None = None,
    ) -> None:
        self._topic = topic
        self._codec = Codec("Frame", registry)
        self._limit = max_record_bytes or _topic_limit(kafka, topic)
        self._streams: dict[str, _Stream] = {}
        self._failure: KafkaError | None = None
        self._lock = threading.Lock()
        defaults = {
            # librdkafka's own default is CRC-32, which Java's clients do not share.
            "partitioner": "murmur2_random",
            "enable.idempotence": True,
            "allow.auto.create.topics": False,
            "message.max.bytes": self._limit,
            "queue.buffering.max.kbytes": 256 << 10,
        }
        self._producer = Producer(defaults | _kafka.properties(kafka))
        _kafka.partitions(self._producer, topic)

    def send(self, frame: Frame) -> None:
        """Queues a frame, and waits while the queue is full, so that none is dropped.

        Raises KafkaException, without taking this frame, if an earlier one has failed.
        """
        key = frame.stream_id.encode()
        room = self._limit - len(key) - _HEADER_ROOM
        if room < 1:
            raise ValueError(f"records of {self._limit} bytes leave no room for data")
        with self._lock:
            self._producer.poll(0)
            self._raise_failure()
            value = self._codec.encode(self._topic, to_record(self._stamped(frame)))
            for part, headers in _segments.split(value, room):
                self._produce(key, part, headers)

    def flush(self) -> None:
        """Waits for every frame so far, and raises KafkaException if one failed."""
        while self._producer.flush(1):
            pass
        self._raise_failure()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.flush()

    def _stamped(self, frame: Frame) -> Frame:
        micros = time.time_ns() // 1000
        codec = video_codec(frame)
        # Video says its own size, and a new generation would wait for a keyframe.
        layout = codec or (frame.format, frame.width, frame.height, tuple(frame.planes))
        stream = self._streams.setdefault(frame.stream_id, _Stream(None, 0))
        if stream.layout != layout:
            stream.layout = layout
            stream.generation = max(stream.generation + 1, micros // 1000)
        sequence = _given(frame.sequence, stream.sequence)
        stream.sequence = sequence + 1
        checksum = frame.crc32c
        if codec is not None and checksum is None:
            # A hardware decoder does not report damage.
            checksum = google_crc32c.value(bytes(frame.data))
        return replace(
            frame,
            sequence=sequence,
            crc32c=checksum,
            generation=_given(frame.generation, stream.generation),
            capture_time_micros=_given(frame.capture_time_micros, micros),
        )

    def _produce(self, key: bytes, value: bytes, headers: dict[str, bytes]) -> None:
        while True:
            try:
                self._producer.produce(
                    self._topic,
                    value,
                    key,
                    headers=[*headers.items()],
                    on_delivery=self._delivered,
                )
                return
            except BufferError:
                if len(self._producer) == 0:
                    raise
                self._producer.poll(0.1)

    def _delivered(self, error: KafkaError | None, message: Message) -> None:
        if self._failure is None:
            self._failure = error

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure is not None:
            raise KafkaException(failure)


def _given(value: int | None, otherwise: int) -> int:
    return otherwise if value is None else value


def _topic_limit(kafka: _kafka.Settings, topic: str) -> int:
    """Kafka's default, where the brokers will not say."""
    admin = AdminClient(_kafka.properties(kafka))
    resource = ConfigResource(ResourceType.TOPIC, topic)
    asked = admin.describe_configs([resource], request_timeout=_kafka.TIMEOUT_SECONDS)
    try:
        limit = int(asked[resource].result()["max.message.bytes"].value)
    except (KafkaException, KeyError):
        return _DEFAULT_LIMIT
    return min(limit, _LARGEST_RECORD)
