"""Reads tensors and events."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

from confluent_kafka import Consumer, KafkaException, Message, TopicPartition

from . import _kafka
from ._registry import Registry
from ._segments import Joiner
from ._tensor import Tensor, from_record
from ._wire import Codec, UnreadableRecordError

T = TypeVar("T")


class _Reader(Generic[T]):
    _RECORD: ClassVar[str]
    _TOPIC: ClassVar[str]

    def __init__(
        self,
        kafka: _kafka.Settings = "localhost:9092",
        topics: str | Sequence[str] | None = None,
        *,
        group: str | None = None,
        start: Literal["earliest", "latest"] = "earliest",
        registry: Registry | None = None,
    ) -> None:
        """With a `group`, it shares the partitions and goes on where the group stopped.

        A record counts as done when the next is asked for, or on a clean close. Without
        a group it reads every partition from `start`, and commits nothing.
        """
        if start not in ("earliest", "latest"):
            raise ValueError(f"start is {start!r}; use 'earliest' or 'latest'")
        names = [topics] if isinstance(topics, str) else list(topics or [self._TOPIC])
        given = _kafka.properties(kafka)
        self._group = group or given.get("group.id")
        defaults = {
            "isolation.level": "read_committed",
            "auto.offset.reset": start,
            "max.partition.fetch.bytes": 16 << 20,
            "receive.message.max.bytes": 512 << 20,
            "fetch.queue.backoff.ms": 10,
        }
        fixed = {
            # librdkafka wants a group's name even where it joins none.
            "group.id": self._group or "tensorfeed-reader",
            "enable.auto.commit": self._group is not None,
            "enable.auto.offset.store": False,
        }
        self._codec = Codec(self._RECORD, registry)
        self._joiners: dict[tuple[str, int], Joiner] = defaultdict(Joiner)
        self._undecoded: bytes | None = None
        self._last: tuple[str, int, int] | None = None
        self._consumer = Consumer(defaults | given | fixed)
        try:
            self._start(names, start)
        except KafkaException:
            self._consumer.close()
            raise

    def poll(self, timeout: float = 1.0) -> T | None:
        """The next record, or None once `timeout` seconds have passed.

        After UnreadableRecordError, the next call goes on behind that record. After
        RegistryError, it tries the same record again.
        """
        deadline = time.monotonic() + timeout
        try:
            while self._undecoded is None:
                self._mark_done()
                message = self._consumer.poll(max(0.0, deadline - time.monotonic()))
                if message is None:
                    return None
                self._undecoded = self._join(message)
            value = self._convert(self._codec.decode(self._undecoded))
        except UnreadableRecordError as error:
            self._undecoded = None
            raise UnreadableRecordError(
                f"the record at {self._last}: {error}"
            ) from error
        self._undecoded = None
        return value

    def __iter__(self) -> Iterator[T]:
        """Every record, without end."""
        while True:
            if (value := self.poll()) is not None:
                yield value

    def close(self) -> None:
        if self._undecoded is None:
            self._mark_done()
        self._consumer.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure is not None:
            # The record in hand may be what failed, so the group gets it again.
            self._last = None
        self.close()

    def _convert(self, record: dict[str, Any]) -> T:
        raise NotImplementedError

    def _start(self, topics: list[str], start: str) -> None:
        places = [(t, p) for t in topics for p in _kafka.partitions(self._consumer, t)]
        if self._group is not None:
            self._consumer.subscribe(topics, on_revoke=self._forget)
            return
        # Found now, so that "latest" misses nothing that is sent after this returns.
        assigned = []
        for place in places:
            first, end = self._consumer.get_watermark_offsets(
                TopicPartition(*place), _kafka.TIMEOUT_SECONDS
            )
            assigned.append(TopicPartition(*place, end if start == "latest" else first))
        self._consumer.assign(assigned)

    def _join(self, message: Message) -> bytes | None:
        if message.error() is not None:
            raise KafkaException(message.error())
        topic, partition = str(message.topic()), message.partition() or 0
        offset = message.offset() or 0
        self._last = (topic, partition, offset)
        headers = {
            name: text
            for name, text in dict(message.headers() or ()).items()
            if isinstance(text, bytes)
        }
        joiner = self._joiners[topic, partition]
        return joiner.add(
            message.value() or b"", headers, offset, message.timestamp()[1]
        )

    def _mark_done(self) -> None:
        last, self._last = self._last, None
        if last is not None and self._group is not None:
            topic, partition, offset = last
            unfinished = self._joiners[topic, partition].oldest_offset
            resume = offset + 1 if unfinished is None else unfinished
            self._consumer.store_offsets(
                offsets=[TopicPartition(topic, partition, resume)]
            )

    def _forget(self, consumer: Consumer, partitions: list[TopicPartition]) -> None:
        for gone in partitions:
            self._joiners.pop((gone.topic, gone.partition), None)


class TensorConsumer(_Reader[Tensor]):
    """Reads committed tensors, on one thread."""

    _RECORD = "Tensor"
    _TOPIC = "tensors"

    def _convert(self, record: dict[str, Any]) -> Tensor:
        return from_record(record)


class EventConsumer(_Reader[dict[str, Any]]):
    """Reads committed events, on one thread, with the keys of FrameEvent.avsc."""

    _RECORD = "FrameEvent"
    _TOPIC = "frame-events"

    def _convert(self, record: dict[str, Any]) -> dict[str, Any]:
        return record
