import itertools

import numpy as np
import pytest
from samples import tensor_record

from tensorfeed import Frame, TensorConsumer, UnreadableRecordError
from tensorfeed._tensor import from_record


def bounds(mask):
    rows, columns = np.nonzero(mask)
    return [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]


@pytest.mark.parametrize(
    ("rotation", "mirror"), list(itertools.product([0, 90, 180, 270], [False, True]))
)
def test_a_box_found_in_the_tensor_is_where_it_was_drawn(rotation, mirror):
    frame = np.zeros((30, 50), bool)
    frame[7:12, 13:29] = True
    picture = np.rot90(frame[3:25, 5:45], -rotation // 90)
    picture = picture[:, ::-1] if mirror else picture
    enlarged = np.pad(picture.repeat(3, 0).repeat(2, 1), ((4, 1), (9, 2)))
    tensor = from_record(
        tensor_record(
            crop={"x": 5, "y": 3, "width": 40, "height": 22},
            rotation=rotation,
            mirror=mirror,
            pictureWidth=picture.shape[1],
            pictureHeight=picture.shape[0],
            scaleX=2.0,
            scaleY=3.0,
            offsetX=9.0,
            offsetY=4.0,
        )
    )

    assert tensor.boxes_to_picture(bounds(enlarged)).tolist() == bounds(picture)
    assert tensor.boxes_to_frame([bounds(enlarged)]).tolist() == [bounds(frame)]
    assert tensor.boxes_to_frame([0, 0, 999, 999]).tolist() == [5, 3, 45, 25]
    assert tensor.boxes_to_frame([]).shape == (0, 4)


def test_bfloat16_comes_as_float32():
    record = tensor_record(dtype="bfloat16", data=bytes([0x80, 0x3F, 0x20, 0xC0]))
    assert from_record(record).array.tolist() == [[[1.0, -2.5]]]


@pytest.mark.parametrize(
    "fault", [{"data": b"abc"}, {"dtype": "int4"}, {"encoding": "zstd"}]
)
def test_a_tensor_that_cannot_be_an_array_is_unreadable(fault):
    with pytest.raises(UnreadableRecordError):
        from_record(tensor_record(**fault))


def test_an_array_gives_a_frame_its_size_and_packed_little_endian_bytes():
    stacked = Frame.from_array("a", " NV12", np.zeros((6, 8), np.uint8))
    deep = Frame.from_array("a", "gray16", np.array([[1, 2, 3]], ">u2")[:, ::2])

    assert (stacked.width, stacked.height) == (8, 4)
    assert (deep.width, deep.height, deep.data) == (2, 1, b"\1\0\3\0")
    with pytest.raises(ValueError, match="float64"):
        Frame.from_array("a", "gray8", np.zeros((2, 2)))


def test_an_array_is_stored_in_the_order_that_its_format_names():
    planar = Frame.from_array("a", "RGB888p", np.zeros((3, 4, 5), np.uint8))
    big = Frame.from_array("a", "GRAY16_BE", np.array([[1]], "<u2"))

    assert (planar.width, planar.height, big.data) == (5, 4, b"\0\1")
    with pytest.raises(ValueError, match="shape"):
        Frame.from_array("a", "rgb-planar", np.zeros((4, 5, 3), np.uint8))


@pytest.mark.parametrize("name", ["IYUV", "yuv420p", "YU12", "p010le"])
def test_stacked_planes_are_known_by_their_other_names(name):
    assert Frame.from_array("a", name, np.zeros((6, 8), np.uint16)).height == 4


def test_a_misspelt_start_is_refused_instead_of_read_as_earliest():
    with pytest.raises(ValueError, match="'earliest' or 'latest'"):
        TensorConsumer({}, start="end")
