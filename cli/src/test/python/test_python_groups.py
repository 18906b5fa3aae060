"""What a group of Python consumers gets after a failure, from a real broker."""

import uuid

import pytest
import stack
from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewPartitions, NewTopic

from tensorfeed import (
    Frame,
    FrameConsumer,
    FrameProducer,
    TensorConsumer,
    UnreadableRecordError,
)


def test_tensors_polled_for_a_batch_that_fails_all_come_again(job):
    with FrameProducer(job.bootstrap) as producer:
        for level in range(9):
            producer.send(Frame("same-batch", "gray8", bytes([level]), 1, 1))

    def sequences(consumer, count):
        found = stack.take(consumer, count, lambda t: t.stream_id == "same-batch")
        return [tensor.sequence for tensor in found]

    with (
        pytest.raises(ZeroDivisionError),
        TensorConsumer(job.bootstrap, group="batcher") as consumer,
    ):
        assert sequences(consumer, 8) == list(range(8))
        raise ZeroDivisionError
    with TensorConsumer(job.bootstrap, group="batcher") as consumer:
        assert sequences(consumer, 1) == [0]


@pytest.fixture
def topic(job):
    """A new topic of one partition."""
    name = uuid.uuid4().hex
    admin = AdminClient({"bootstrap.servers": job.bootstrap})
    admin.create_topics([NewTopic(name, 1)])[name].result()
    stack.until(lambda: admin.list_topics(name, 10).topics[name].error is None)
    return name


def test_a_consumer_with_no_group_finds_an_added_partition(job, topic, monkeypatch):
    monkeypatch.setattr("tensorfeed._source._NEW_PARTITIONS_SECONDS", 1)
    admin = AdminClient({"bootstrap.servers": job.bootstrap})
    streams = [f"cam-{index}" for index in range(8)]
    with FrameConsumer(job.bootstrap, topic) as consumer:
        admin.create_partitions([NewPartitions(topic, 2)])[topic].result()
        stack.until(
            lambda: admin.list_topics(topic, 10).topics[topic].partitions.get(1)
        )
        send(job, topic, streams)

        assert sorted(frame.stream_id for frame in stack.take(consumer, 8)) == streams


def send(job, topic, streams):
    """Each frame takes three segments, and its sequence is its place."""
    with FrameProducer(job.bootstrap, topic, max_record_bytes=2_000) as producer:
        for place, stream in enumerate(streams):
            producer.send(Frame(stream, "gray8", bytes(4_000), 4_000, 1, place))


def send_junk(job, topic, key, headers=None):
    producer = Producer({"bootstrap.servers": job.bootstrap})
    producer.produce(topic, b"junk", key, headers=headers)
    assert producer.flush(stack.PATIENCE) == 0


def reader(job, topic, **options):
    return FrameConsumer(job.bootstrap, topic, group=topic, **options)


def places(frames):
    return [frame.sequence for frame in frames]


def test_a_batch_is_acknowledged_when_the_loop_asks_for_the_next(job, topic):
    send(job, topic, "a" * 8)
    with reader(job, topic) as consumer:
        batches = consumer.batches(3, stack.PATIENCE)
        assert places(next(batches)) == [0, 1, 2]
        assert places(next(batches)) == [3, 4, 5]
        assert places(next(consumer.batches(2))) == [3, 4]

    with reader(job, topic) as consumer:
        batches = consumer.batches(4, 2)
        assert places(next(batches)) == [3, 4, 5, 6]
        assert places(next(batches)) == [7]
        consumer.acknowledge()
    send(job, topic, "a")
    with reader(job, topic) as consumer:
        assert places(stack.take(consumer, 1)) == [0]


def test_a_failure_repeats_just_what_was_not_acknowledged(job, topic):
    send(job, topic, "abababab")
    consumer = reader(job, topic, streams="a")
    with pytest.raises(ZeroDivisionError):
        try:
            assert places(stack.take(consumer, 1)) == [0]
            consumer.acknowledge()
            assert places(stack.take(consumer, 3)) == [2, 4, 6]
            assert consumer.poll(0.2) is None
            raise ZeroDivisionError
        finally:
            consumer.close()

    with pytest.raises(ZeroDivisionError), reader(job, topic, streams="a") as consumer:
        seen = []
        for frame in consumer:
            seen.append(frame.sequence)
            if frame.sequence == 4:
                raise ZeroDivisionError
    assert seen == [2, 4]
    with reader(job, topic, streams="a") as consumer:
        assert places(stack.take(consumer, 1)) == [4]


def test_a_new_group_that_began_at_the_end_does_not_skip_what_failed(job, topic):
    with pytest.raises(ZeroDivisionError), reader(job, topic, start="latest") as first:
        with FrameProducer(job.bootstrap, topic) as producer:
            lost = stack.until(
                lambda: producer.send(Frame("a", "gray8", b"a", 1, 1)) or first.poll()
            )
        raise ZeroDivisionError

    with reader(job, topic, start="latest") as consumer:
        assert stack.take(consumer, 1) == [lost]


def test_an_unreadable_record_costs_no_batch_its_others(job, topic):
    send(job, topic, "aa")
    send_junk(job, topic, b"a")
    send(job, topic, "a")
    with FrameConsumer(job.bootstrap, topic) as consumer:
        with pytest.raises(UnreadableRecordError):
            next(consumer.batches(3, stack.PATIENCE))
        assert places(next(consumer.batches(3, stack.PATIENCE))) == [0, 1, 0]


def test_what_is_not_wanted_is_not_decoded(job, topic):
    send_junk(job, topic, b"gate", {"tensorfeed.recipe": "same"})
    send_junk(job, topic, b"same-[1]", {"tensorfeed.recipe": "other"})
    send_junk(job, topic, b"same-1", {"tensorfeed.recipe": "same"})
    with FrameProducer(job.bootstrap) as producer:
        producer.send(Frame("same-[1]", "gray8", b"a", 1, 1))

    wanted = {"streams": ["x", "s?me-[1]*"], "recipes": "same"}
    with TensorConsumer(job.bootstrap, [topic, "tensors"], **wanted) as consumer:
        assert stack.take(consumer, 1)[0].stream_id == "same-[1]"
        assert consumer.poll() is None


def test_video_gets_a_checksum_and_keeps_its_generation(job, topic):
    with FrameProducer(job.bootstrap, topic) as producer:
        producer.send(Frame("a", "H264", b"123456789", 64, 64))
        producer.send(Frame("a", "avc", b"123456789", crc32c=7))
        producer.send(Frame("a", "h264", b""))
        producer.send(Frame("a", "gray8", b"a", 1, 1))

    with FrameConsumer(job.bootstrap, topic) as consumer:
        frames = stack.take(consumer, 4)
    assert [frame.crc32c for frame in frames] == [0xE3069283, 7, 0, None]
    assert frames[0].generation == frames[2].generation < frames[3].generation
