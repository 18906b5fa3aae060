"""Splits a record that is too large for its topic, and joins one that was split."""

import logging
import uuid
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ._wire import UnreadableRecordError

_ID, _INDEX, _COUNT, _LENGTH = (
    f"tensorfeed.segment.{name}" for name in ("id", "index", "count", "length")
)
_PATIENCE_MILLIS = 300_000
_COST_OF_A_SEGMENT = 512

_log = logging.getLogger("tensorfeed")


def split(value: bytes, room: int) -> Iterator[tuple[bytes, dict[str, bytes]]]:
    """Each Kafka record's value, of at most `room` bytes, and its headers."""
    if len(value) <= room:
        yield value, {}
        return
    starts = range(0, len(value), room)
    whole = {_ID: uuid.uuid4().hex, _COUNT: len(starts), _LENGTH: len(value)}
    for index, start in enumerate(starts):
        headers = {**whole, _INDEX: index}
        yield (
            value[start : start + room],
            {name: str(text).encode() for name, text in headers.items()},
        )


@dataclass
class _Partial:
    offset: int
    millis: int
    count: int
    length: int
    parts: dict[int, bytes] = field(default_factory=dict)
    cost: int = 0


class Joiner:
    """Joins one partition's segments, and holds at most `max_bytes` meanwhile."""

    def __init__(self, max_bytes: int = 512 << 20) -> None:
        self._max_bytes = max_bytes
        self._partials: dict[bytes, _Partial] = {}
        self._held = 0

    @property
    def oldest_offset(self) -> int | None:
        """Where a reader must start again so as to lose no unfinished record."""
        return next((partial.offset for partial in self._partials.values()), None)

    def add(
        self, value: bytes, headers: Mapping[str, bytes], offset: int, millis: int
    ) -> bytes | None:
        """The whole record, if this is one or completes one."""
        self.expire(millis)
        if _ID not in headers:
            return value
        try:
            index, count, length = (int(headers[n]) for n in (_INDEX, _COUNT, _LENGTH))
        except (KeyError, ValueError):
            raise UnreadableRecordError("a segment's headers are damaged") from None
        name = headers[_ID]
        if index == 0 and name not in self._partials:
            self._partials[name] = _Partial(offset, millis, count, length)
        partial = self._partials.get(name)
        # Unknown where reading began in the middle of the record, or it has expired.
        if partial is None or index in partial.parts:
            return None
        if not 0 <= index < partial.count or partial.length > self._max_bytes:
            self._remove(name)
            raise UnreadableRecordError(f"segment {index} of {count}, {length} bytes")
        partial.parts[index] = value
        partial.cost += len(value) + _COST_OF_A_SEGMENT
        self._held += len(value) + _COST_OF_A_SEGMENT
        if len(partial.parts) < partial.count:
            return None
        self._remove(name)
        whole = b"".join(partial.parts[i] for i in range(partial.count))
        if len(whole) != partial.length:
            raise UnreadableRecordError(f"{len(whole)} bytes came, of {partial.length}")
        return whole

    def expire(self, millis: int) -> None:
        """Gives up old records by the log's time, so a slow reader loses none."""
        while self._partials:
            name, oldest = next(iter(self._partials.items()))
            if (
                self._held <= self._max_bytes
                and millis - oldest.millis <= _PATIENCE_MILLIS
            ):
                return
            _log.warning("the record at offset %d never became whole", oldest.offset)
            self._remove(name)

    def _remove(self, name: bytes) -> None:
        self._held -= self._partials.pop(name).cost
