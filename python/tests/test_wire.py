import io
import json
from importlib import resources

import fastavro
import pytest
from samples import tensor_record

from tensorfeed import Registry, UnreadableRecordError, _wire
from tensorfeed._wire import Codec

# As the first release wrote them. They are in users' topics, and never change.
RELEASED_TENSOR = bytes.fromhex(
    "c30115109fab5111312b0c646f636b2d31520e02010408736974650e4b72616bc3b377027a000002"
    "0c6672616d65730680c8afa0250204106465746563746f7220303132333435363738396162636465"
    "66020a0208646f6f720e666c6f617431360663687706060402000662677200007f4306cdcccc3dcd"
    "cc4c3e9a99993e0006cdcccc3e0000003f9a99193f00f010801e0202040608b40101000000000000"
    "d03f000000000000e03f000000000000f8bf0000000000806140021c524547494f4e5f434c495050"
    "4544000672617706040506"
)
RELEASED_EVENT = bytes.fromhex(
    "c301af422ffc6185a28d0a6672616d65020c646f636b2d310252020e02010408736974650e4b7261"
    "6bc3b377027a0000020c6672616d65730680c8afa0251061636365707465640402410e7761726e69"
    "6e67087465787402106465746563746f72020a020202801e02d81d124e4f5f5245434950450e7761"
    "726e696e67086e6f6e6500000000000002106465746563746f72020a0e666c6f6174313606636877"
    "0606040200000000000000d03f000000000000e03f000000000000f8bf0000000000806140000208"
    "63756461020a4750552030020c6e766a706567020a746f74616ca41300"
)


class OneSchema(Registry):
    def __init__(self, schema):
        self.text = json.dumps(schema)

    def schema(self, schema_id, topic=None):
        return self.text if schema_id == 258 else None


def test_a_record_begins_with_its_schemas_fingerprint_and_reads_back():
    value = Codec("Tensor").encode("tensors", tensor_record())

    assert value[:10].hex() == "c30115109fab5111312b"
    assert Codec("Tensor").decode(value) == tensor_record()


def test_the_first_releases_records_are_read():
    tensor = Codec("Tensor").decode(RELEASED_TENSOR)
    event = Codec("FrameEvent").decode(RELEASED_EVENT)

    assert (tensor["shape"], tensor["data"]) == ([3, 2, 1], b"\4\5\6")
    assert (event["streamId"], event["timings"]) == ("dock-1", {"total": 1234})


def test_a_grown_schema_reads_the_released_one_once_its_file_is_there(
    tmp_path, monkeypatch
):
    expected = Codec("Tensor").decode(RELEASED_TENSOR) | {"lens": "wide"}
    released = (_wire._SCHEMAS / "Tensor.avsc").read_text()
    grown = json.loads(released)
    grown["fields"].insert(1, {"name": "lens", "type": "string", "default": "wide"})
    (tmp_path / "Tensor.avsc").write_text(json.dumps(grown))
    monkeypatch.setattr(_wire, "_SCHEMAS", tmp_path)
    with pytest.raises(UnreadableRecordError, match="no Tensor"):
        Codec("Tensor").decode(RELEASED_TENSOR)

    (tmp_path / "released").mkdir()
    (tmp_path / "released" / "Tensor-15109fab5111312b.avsc").write_text(released)
    assert Codec("Tensor").decode(RELEASED_TENSOR) == expected


def test_a_writers_schema_from_the_registry_is_resolved():
    file = resources.files("tensorfeed") / "schemas" / "Tensor.avsc"
    schema = json.loads(file.read_text())
    schema["fields"] = [{"name": "later", "type": "string"}] + [
        field for field in schema["fields"] if field["name"] != "warnings"
    ]
    body = io.BytesIO()
    fastavro.schemaless_writer(body, schema, tensor_record(later="x"))
    codec = Codec("Tensor", OneSchema(schema))

    assert codec.decode(b"\0\0\0\1\2" + body.getvalue()) == tensor_record()
    with pytest.raises(UnreadableRecordError, match="no schema 259"):
        codec.decode(b"\0\0\0\1\3" + body.getvalue())
    with pytest.raises(UnreadableRecordError, match="registry="):
        Codec("Tensor").decode(b"\0\0\0\1\2" + body.getvalue())


def test_every_truncation_and_another_record_are_unreadable():
    codec = Codec("Tensor")
    value = codec.encode("tensors", tensor_record())
    for length in range(len(value)):
        with pytest.raises(UnreadableRecordError):
            codec.decode(value[:length])
    with pytest.raises(UnreadableRecordError, match="no FrameEvent"):
        Codec("FrameEvent").decode(value)


def test_a_login_in_the_registrys_address_is_refused_unquoted():
    with pytest.raises(ValueError, match="login=") as refusal:
        Registry("https://user:quince@localhost")
    assert "quince" not in str(refusal.value)
