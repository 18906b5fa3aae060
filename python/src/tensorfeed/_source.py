"""The whole records of a consumer's partitions, and the offsets of its group."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Literal

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    KafkaError,
    KafkaException,
    Message,
    TopicPartition,
)

from . import _kafka
from ._segments import Joiner
from ._selection import Selection

_NEW_PARTITIONS_SECONDS = 10
_LOOK_SECONDS = 1

Place = tuple[str, int]
"""A topic and a partition."""


class RecordSource:
    """Joins segments, and commits only the offsets that it is given."""

    def __init__(
        self,
        kafka: _kafka.Settings,
        topics: list[str],
        group: str | None,
        start: Literal["earliest", "latest"],
        on_revoke: Callable[[set[Place]], None],
    ) -> None:
        given = _kafka.properties(kafka)
        self.group = group or given.get("group.id")
        defaults = {
            "isolation.level": "read_committed",
            "auto.offset.reset": start,
            "max.partition.fetch.bytes": 16 << 20,
            "receive.message.max.bytes": 512 << 20,
            "fetch.queue.backoff.ms": 10,
            "topic.metadata.refresh.interval.ms": _NEW_PARTITIONS_SECONDS * 1000,
        }
        fixed = {
            # librdkafka wants a group's name even where it joins none.
            "group.id": self.group or "tensorfeed-reader",
            "enable.auto.commit": self.group is not None,
            "enable.auto.offset.store": False,
        }
        self._on_revoke = on_revoke
        self._topics = topics
        self._looked_at = time.monotonic()
        self._joiners: dict[Place, Joiner] = {}
        self._consumer = Consumer(defaults | given | fixed)
        try:
            self._start(topics, start)
        except KafkaException:
            self._consumer.close()
            raise

    def poll(self, timeout: float) -> Message | None:
        if self.group is None:
            self._assign_added()
        message = self._consumer.poll(timeout)
        if message is not None and message.error() is not None:
            raise KafkaException(message.error())
        return message

    def join(self, message: Message, selection: Selection) -> bytes | None:
        """The whole record, if this message is a wanted one or completes one."""
        place, offset = position(message)
        if place not in self._joiners:
            self._joiners[place] = Joiner()
            # A group with no offset yet would otherwise begin at "latest" again.
            self.store({place: offset})
        headers = {
            name: text
            for name, text in dict(message.headers() or ()).items()
            if isinstance(text, bytes)
        }
        joiner, millis = self._joiners[place], message.timestamp()[1]
        if selection.rules_out(message.key(), headers):
            joiner.expire(millis)
            return None
        return joiner.add(message.value() or b"", headers, offset, millis)

    def behind(self, message: Message) -> dict[Place, int]:
        """Where to go on after the message last joined, losing no unfinished record."""
        place, offset = position(message)
        unfinished = self._joiners[place].oldest_offset
        return {place: offset + 1 if unfinished is None else unfinished}

    def store(self, offsets: Mapping[Place, int]) -> None:
        """They are committed every few seconds, at a rebalance, and on closing."""
        if self.group is None or not offsets:
            return
        try:
            self._consumer.store_offsets(
                offsets=[TopicPartition(*place, at) for place, at in offsets.items()]
            )
        except KafkaException as error:
            # The partitions have gone to another consumer, which reads these again.
            if error.args[0].code() != KafkaError._STATE:
                raise

    def close(self) -> None:
        self._consumer.close()

    def _start(self, topics: list[str], start: str) -> None:
        places = [(t, p) for t in topics for p in _kafka.partitions(self._consumer, t)]
        if self.group is not None:
            self._consumer.subscribe(topics, on_revoke=self._revoked)
            return
        # Found now, so that "latest" misses nothing that is sent after this returns.
        assigned = []
        for place in places:
            first, end = self._consumer.get_watermark_offsets(
                TopicPartition(*place), _kafka.TIMEOUT_SECONDS
            )
            assigned.append(TopicPartition(*place, end if start == "latest" else first))
        self._consumer.assign(assigned)

    def _assign_added(self) -> None:
        """Takes on the partitions that were added, from their start."""
        if time.monotonic() - self._looked_at < _NEW_PARTITIONS_SECONDS:
            return
        self._looked_at = time.monotonic()
        known = {(own.topic, own.partition) for own in self._consumer.assignment()}
        for topic in self._topics:
            # Brokers that are away are asked again later.
            with suppress(KafkaException):
                found = _kafka.partitions(self._consumer, topic, _LOOK_SECONDS)
                added = [index for index in found if (topic, index) not in known]
                self._consumer.incremental_assign(
                    [TopicPartition(topic, index, OFFSET_BEGINNING) for index in added]
                )

    def _revoked(self, consumer: Consumer, partitions: list[TopicPartition]) -> None:
        gone = {(partition.topic, partition.partition) for partition in partitions}
        for place in gone:
            self._joiners.pop(place, None)
        self._on_revoke(gone)


def position(message: Message) -> tuple[Place, int]:
    return (str(message.topic()), message.partition() or 0), message.offset() or 0
