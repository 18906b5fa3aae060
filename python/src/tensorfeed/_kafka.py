"""What the producer and the consumers ask of Kafka alike."""

from collections.abc import Mapping
from typing import Any

from confluent_kafka import Consumer, KafkaException, Producer

TIMEOUT_SECONDS = 10

Settings = str | Mapping[str, Any]
"""The brokers' address, or librdkafka's properties, such as those of a login."""


def properties(kafka: Settings) -> dict[str, Any]:
    return {"bootstrap.servers": kafka} if isinstance(kafka, str) else dict(kafka)


def partitions(
    client: Producer | Consumer, topic: str, timeout: float = TIMEOUT_SECONDS
) -> list[int]:
    """Raises at once for a topic that is missing, where a client would wait."""
    found = client.list_topics(topic, timeout).topics[topic]
    if found.error is not None:
        raise KafkaException(found.error, f"the topic is {topic!r}")
    return sorted(found.partitions)
