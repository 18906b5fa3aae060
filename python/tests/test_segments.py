import pytest

from tensorfeed import UnreadableRecordError
from tensorfeed._segments import Joiner, split


def test_a_record_that_fits_is_plain_and_one_that_does_not_is_sliced():
    assert list(split(b"abcd", 4)) == [(b"abcd", {})]
    (first, headers), (second, later) = split(b"abcde", 4)

    assert (first, second) == (b"abcd", b"e")
    assert later == {
        "tensorfeed.segment.id": headers["tensorfeed.segment.id"],
        "tensorfeed.segment.index": b"1",
        "tensorfeed.segment.count": b"2",
        "tensorfeed.segment.length": b"5",
    }


def test_interleaved_and_repeated_segments_give_each_record_once():
    a, b = list(split(b"abcdef", 2)), list(split(b"wxyz", 2))
    joiner = Joiner()
    log = [a[0], b[0], a[1], a[0], (b"plain", {}), a[2], a[2], b[1]]

    seen = [
        (joiner.add(*record, offset, 0), joiner.oldest_offset)
        for offset, record in enumerate(log)
    ]

    assert seen == [
        *[(None, 0)] * 4,
        (b"plain", 0),
        (b"abcdef", 1),
        (None, 1),
        (b"wxyz", None),
    ]


def test_a_record_is_given_up_when_the_log_moves_on_or_memory_is_full():
    joiner = Joiner(max_bytes=10_000)
    for offset in range(100):
        joiner.add(*next(split(bytes(5_000), 4_000)), offset, 0)
    assert joiner.oldest_offset == 97

    joiner.add(b"plain", {}, 100, 300_001)
    assert joiner.oldest_offset is None


@pytest.mark.parametrize(
    ("header", "text"),
    [("count", b"many"), ("count", b"0"), ("length", b"9" * 12), ("count", b"1")],
)
def test_headers_that_lie_make_the_record_unreadable(header, text):
    value, headers = next(split(b"abcd", 2))
    joiner = Joiner()
    with pytest.raises(UnreadableRecordError):
        joiner.add(value, headers | {f"tensorfeed.segment.{header}": text}, 0, 0)
    assert joiner.oldest_offset is None
