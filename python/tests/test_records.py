import io
import json

import fastavro
import numpy as np
import pytest
from samples import tensor_record

from tensorfeed import (
    Detection,
    EventConsumer,
    Frame,
    Plane,
    Rect,
    Region,
    Registry,
    RegistryError,
    UnreadableRecordError,
    _frame,
    _prediction,
    _tensor,
    _wire,
)
from tensorfeed._wire import Codec

# The bytes that the Java codec is held to.
PREDICTION = bytes.fromhex(
    "c3016d2e8876dd48b1fc0c646f636b2d31520e02010408736974650e4b72616bc3b377027a000002"
    "0c6672616d65730680c8afa02502040c70656f706c65203031323334353637383961626364656602"
    "0a0208646f6f72f010801e0202040608b40101000000000000d03f000000000000e03f0000000000"
    "00f8bf0000000000806140021c524547494f4e5f434c495050454400040000c03f00000040000040"
    "40000080400000403f0c020c706572736f6e0000a0400000c0400000e040000000410000003f1200"
    "00040c656d626564730e666c6f617431360402040008003c00c00c6d6f76696e6708626f6f6c0002"
    "0100"
)


def test_a_prediction_has_its_boxes_and_its_outputs_as_arrays():
    prediction = _prediction.from_record(Codec("Prediction").decode(PREDICTION))

    assert (prediction.recipe, prediction.region_id) == ("people", "door")
    assert prediction.detections == [
        Detection(1.5, 2, 3, 4, 0.75, 6, "person"),
        Detection(5, 6, 7, 8, 0.5, 9, None),
    ]
    embeds, moving = prediction.outputs["embeds"], prediction.outputs["moving"]
    assert (embeds.dtype, embeds.tolist()) == (np.float16, [[1, -2]])
    assert (moving.shape, moving.item()) == ((), True)
    # A turn by 90 degrees and a mirror swap the axes, and the crop begins at (1, 2).
    assert prediction.detections_in_frame().tolist()[1] == [7, 7, 15, 14]


def test_a_jpeg_comes_as_the_bytes_of_its_file():
    tensor = _tensor.from_record(tensor_record(encoding="jpeg", data=b"\xff\xd8\xff"))
    assert (tensor.encoding, tensor.array.tobytes()) == ("jpeg", b"\xff\xd8\xff")


def test_a_frame_reads_back_with_every_field():
    planes, regions = (Plane(1, 2, 3, 4),), (Region(5, 6, 7, 8, "door"),)
    layout = (9, 10, 11, 12, 13, planes, 14, 15, 16, "bt709", "full", Rect(1, 2, 3, 4))
    frame = Frame("a", "nv12", b"data", *layout, 90, True, regions, 17, {"b": "c"})
    codec = Codec("Frame")

    value = codec.encode("frames", _frame.to_record(frame))

    assert _frame.from_record(codec.decode(value)) == frame


@pytest.mark.parametrize("wanted", [{"recipes": "people"}, {"streams": []}])
def test_a_filter_that_nothing_could_pass_is_refused(wanted):
    with pytest.raises(ValueError, match="leave"):
        EventConsumer({}, **wanted)


class Answers(Registry):
    def __init__(self, by_path):
        super().__init__("http://localhost")
        self.by_path = by_path

    def _call(self, path, wanted, body=None):
        if path not in self.by_path:
            raise RegistryError(path, 40401)
        schema, *names = self.by_path[path]
        references = [{"name": n, "subject": f"a/{n}", "version": 2} for n in names]
        return {"schema": json.dumps(schema), "references": references}


def test_a_writers_schema_may_refer_to_others():
    schema = json.loads((_wire._SCHEMAS / "Tensor.avsc").read_text())
    source = schema["fields"][5]["type"][1]
    note = {"type": "enum", "name": "other.Note", "symbols": ["A"]}
    source["fields"].append({"name": "note", "type": note})
    schema["fields"].append({"name": "note", "type": "other.Note"})
    record = tensor_record(note="A")
    record["source"]["note"] = "A"
    body = io.BytesIO()
    fastavro.schemaless_writer(body, schema, record)
    value = b"\0\0\0\0\7" + body.getvalue()
    schema["fields"][5]["type"][1] = "Source"
    source["fields"][-1]["type"] = "other.Note"
    answers = {
        "/schemas/ids/7": (schema, "io.tensorfeed.Source", "other.Note"),
        "/subjects/a%2Fio.tensorfeed.Source/versions/2": (source, "other.Note"),
        "/subjects/a%2Fother.Note/versions/2": (note,),
    }

    assert Codec("Tensor", Answers(answers)).decode(value) == tensor_record()
    for fault in ((schema,), (schema, "other.Note"), (schema, "gone")):
        with pytest.raises(UnreadableRecordError, match="schema 7"):
            Codec("Tensor", Answers(answers | {"/schemas/ids/7": fault})).decode(value)
