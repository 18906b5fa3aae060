import io
import json
from importlib import resources

import fastavro
import pytest
from samples import tensor_record

from tensorfeed import Registry, UnreadableRecordError
from tensorfeed._wire import Codec


class OneSchema(Registry):
    def __init__(self, schema):
        self.text = json.dumps(schema)

    def schema(self, schema_id):
        return self.text if schema_id == 258 else None


def test_a_record_begins_with_its_schemas_fingerprint_and_reads_back():
    value = Codec("Tensor").encode("tensors", tensor_record())

    assert value[:10].hex() == "c30115109fab5111312b"
    assert Codec("Tensor").decode(value) == tensor_record()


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
