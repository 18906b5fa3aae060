"""Reads tensors, predictions, events and frames."""

import logging
import sys
import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar

from confluent_kafka import Message

from . import _frame, _kafka, _prediction, _tensor
from ._registry import Registry
from ._selection import Names, Selection, names
from ._source import Place, RecordSource, position
from ._wire import Codec, UnreadableRecordError

T = TypeVar("T")

_POLLS_BEFORE_WARNING = 10_000

_log = logging.getLogger("tensorfeed")


class _Ready(NamedTuple, Generic[T]):
    """A decoded record, and where the group goes on once it is acknowledged."""

    value: T
    place: Place
    offsets: dict[Place, int]


class _Reader(Generic[T]):
    _RECORD: ClassVar[str]
    _TOPIC: ClassVar[str]
    _HAS_RECIPE: ClassVar[bool] = False

    def __init__(
        self,
        kafka: _kafka.Settings = "localhost:9092",
        topics: Names = None,
        *,
        group: str | None = None,
        start: Literal["earliest", "latest"] = "earliest",
        registry: Registry | None = None,
        streams: Names = None,
        recipes: Names = None,
    ) -> None:
        """With a `group`, it goes on behind the records that the group acknowledged.

        Without one it reads every partition from `start`, and commits nothing. Given
        `streams` (globs) or `recipes`, it skips the other records undecoded.
        """
        if start not in ("earliest", "latest"):
            raise ValueError(f"start is {start!r}; use 'earliest' or 'latest'")
        if recipes is not None and not self._HAS_RECIPE:
            raise ValueError(f"a {self._RECORD} has no recipe; leave out recipes")
        self._selection = Selection(streams, recipes)
        self._codec = Codec(self._RECORD, registry)
        # A record moves down these fields, and only then may its offset be committed.
        self._message: Message | None = None
        self._joined: bytes | None = None
        self._skipped: dict[Place, int] = {}
        self._ready: deque[_Ready[T]] = deque()
        self._returned: dict[Place, int] = {}
        # A batch stays among the ready records until it is acknowledged.
        self._in_batch = 0
        self._polled = 0
        self._closed = False
        self._source = RecordSource(
            kafka, names(topics) or [self._TOPIC], group, start, self._forget
        )

    def batches(self, size: int, max_wait: float = 1.0) -> Iterator[list[T]]:
        """Lists of up to `size` records, without end, and never an empty one.

        A batch is cut short `max_wait` seconds after its first record came. It is
        acknowledged when the loop asks for the next. One that the loop left comes
        again, unless `acknowledge` was called.
        """
        if size < 1 or max_wait < 0:
            raise ValueError("size must be at least 1, and max_wait not negative")
        while True:
            while not self._ready:
                self._read(time.monotonic() + 1)
            deadline = time.monotonic() + max_wait
            while len(self._ready) < size and self._read(deadline):
                pass
            # A rebalance may have taken them all.
            if batch := [ready.value for ready in islice(self._ready, size)]:
                self._in_batch = len(batch)
                yield batch
                self.acknowledge()

    def __iter__(self) -> Iterator[T]:
        """Every record, without end. Each is acknowledged when the loop goes on."""
        while True:
            if (value := self.poll()) is not None:
                yield value
                self.acknowledge()

    def poll(self, timeout: float = 1.0) -> T | None:
        """The next record, or None once `timeout` seconds have passed.

        It acknowledges nothing. After UnreadableRecordError, the next call goes on
        behind that record. After RegistryError, it tries the same record again.
        """
        self._in_batch = 0
        if not self._ready and not self._read(time.monotonic() + timeout):
            return None
        self._polled += 1
        if self._polled == _POLLS_BEFORE_WARNING and self._source.group is not None:
            _log.warning("call acknowledge(), or a restart repeats all that was polled")
        return self._take()

    def acknowledge(self) -> None:
        """Says that every record returned so far is done, so the group moves on."""
        for _ in range(self._in_batch):
            self._take()
        self._source.store(self._returned)
        self._returned = {}
        self._in_batch = self._polled = 0

    def close(self) -> None:
        """Acknowledges the single records, unless an exception is being handled."""
        self._close(cleanly=sys.exception() is None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        self._close(cleanly=failure is None)

    def _convert(self, record: dict[str, Any]) -> T:
        raise NotImplementedError

    def _close(self, cleanly: bool) -> None:
        self._in_batch = 0
        try:
            if cleanly and not self._closed:
                self.acknowledge()
                self._pass_skipped()
        finally:
            self._closed = True
            self._source.close()

    def _take(self) -> T:
        ready = self._ready.popleft()
        self._returned |= ready.offsets
        return ready.value

    def _read(self, deadline: float) -> bool:
        """Makes one more record ready, if one comes in time."""
        self._in_batch = 0
        while True:
            self._pass_skipped()
            if self._message is None:
                self._message = self._source.poll(max(0, deadline - time.monotonic()))
                if self._message is None:
                    return False
            if self._accept(self._message):
                return True
            if time.monotonic() > deadline:
                return False

    def _accept(self, message: Message) -> bool:
        """After any exception but UnreadableRecordError, the message is still next."""
        place, offset = position(message)
        value = None
        try:
            if self._joined is None:
                self._joined = self._source.join(message, self._selection)
            if self._joined is not None:
                record = self._codec.decode(self._joined, place[0])
                value = self._convert(record) if self._selection.wants(record) else None
        except UnreadableRecordError as error:
            self._finish(message, None)
            where = (*place, offset)
            raise UnreadableRecordError(f"the record at {where}: {error}") from error
        self._finish(message, value)
        return value is not None

    def _finish(self, message: Message, value: T | None) -> None:
        offsets = self._skipped | self._source.behind(message)
        if value is None:
            self._skipped = offsets
        else:
            self._ready.append(_Ready(value, position(message)[0], offsets))
            self._skipped = {}
        self._message = self._joined = None

    def _pass_skipped(self) -> None:
        """Skipped records need no acknowledgement, but must not pass one that does."""
        if not self._ready and not self._returned:
            self._source.store(self._skipped)
            self._skipped = {}

    def _forget(self, gone: set[Place]) -> None:
        self._ready = deque(ready for ready in self._ready if ready.place not in gone)
        for offsets in (
            self._skipped,
            self._returned,
            *(r.offsets for r in self._ready),
        ):
            for place in gone:
                offsets.pop(place, None)


class TensorConsumer(_Reader[_tensor.Tensor]):
    """Reads committed tensors, on one thread."""

    _RECORD = "Tensor"
    _TOPIC = "tensors"
    _HAS_RECIPE = True

    def _convert(self, record: dict[str, Any]) -> _tensor.Tensor:
        return _tensor.from_record(record)


class PredictionConsumer(_Reader[_prediction.Prediction]):
    """Reads committed predictions, on one thread."""

    _RECORD = "Prediction"
    _TOPIC = "predictions"
    _HAS_RECIPE = True

    def _convert(self, record: dict[str, Any]) -> _prediction.Prediction:
        return _prediction.from_record(record)


class EventConsumer(_Reader[dict[str, Any]]):
    """Reads committed events, on one thread, with the keys of FrameEvent.avsc."""

    _RECORD = "FrameEvent"
    _TOPIC = "frame-events"

    def _convert(self, record: dict[str, Any]) -> dict[str, Any]:
        return record


class FrameConsumer(_Reader[_frame.Frame]):
    """Reads frames as they were sent, on one thread."""

    _RECORD = "Frame"
    _TOPIC = "frames"

    def _convert(self, record: dict[str, Any]) -> _frame.Frame:
        return _frame.from_record(record)
