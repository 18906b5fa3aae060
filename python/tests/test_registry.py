import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from samples import tensor_record

from tensorfeed import Registry, RegistryError, UnreadableRecordError, _wire
from tensorfeed._wire import Codec

FOUND = 200, {"schema": (_wire._SCHEMAS / "Tensor.avsc").read_text()}
FORBIDDEN = 403, {"error_code": 403}
NO_SCHEMA = 404, {"error_code": 40403}
NO_SUBJECT = 404, {"error_code": 40401}
FROM_A_PROXY = 404, "gone"
TYPES = 200, ["AVRO"]
RECORD = b"\0\0\0\0\5" + Codec("Tensor").encode("out", tensor_record())[10:]


class SetAnswers(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        answers = self.server.answers
        bare = answers.get(self.path.split("?")[0], NO_SUBJECT)
        status, body = answers.get(self.path, bare)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), SetAnswers) as server:
        server.answers, server.requests = {}, []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def codec(server):
    return Codec("Tensor", Registry(f"http://127.0.0.1:{server.server_port}"))


@pytest.mark.parametrize(
    ("by_id", "subject", "types", "error"),
    [
        (FORBIDDEN, FOUND, TYPES, UnreadableRecordError),
        (FORBIDDEN, FORBIDDEN, TYPES, RegistryError),
        (FORBIDDEN, NO_SUBJECT, TYPES, RegistryError),
        (FROM_A_PROXY, FROM_A_PROXY, TYPES, UnreadableRecordError),
        (FROM_A_PROXY, FROM_A_PROXY, FROM_A_PROXY, RegistryError),
        (NO_SCHEMA, NO_SUBJECT, TYPES, UnreadableRecordError),
        (NO_SCHEMA, FORBIDDEN, TYPES, RegistryError),
    ],
)
def test_a_refusal_skips_the_record_only_if_the_login_and_address_are_not_to_blame(
    server, codec, by_id, subject, types, error
):
    server.answers["/schemas/ids/5"] = by_id
    server.answers["/subjects/out-value/versions/latest"] = subject
    server.answers["/schemas/types"] = types

    with pytest.raises(error):
        codec.decode(RECORD, "out")


def test_an_id_is_looked_for_in_its_topics_context_and_then_in_the_default(
    server, codec
):
    server.answers["/schemas/ids/5?subject=linked-value"] = FOUND
    assert codec.decode(RECORD, "linked") == tensor_record()

    server.answers["/schemas/ids/5?subject=out-value"] = NO_SCHEMA
    server.answers["/schemas/ids/5"] = FOUND
    assert codec.decode(RECORD, "out") == tensor_record()


def test_a_lookup_finds_the_subjects_latest_schema_if_only_its_spacing_differs(server):
    registry = Registry(f"http://127.0.0.1:{server.server_port}", register=False)
    latest = {"id": 7, "schema": '{"type":"array","items":"int"}'}
    server.answers["/subjects/in-value/versions/latest"] = 200, latest

    assert registry.schema_id("in", '{"type": "array", "items": "int"}') == 7
    with pytest.raises(RegistryError):
        registry.schema_id("in", '{"type": "array", "items": "long"}')


def test_an_unknown_id_is_asked_for_ever_less_often_and_found_within_seconds(
    server, codec, monkeypatch
):
    now = 0.0
    monkeypatch.setattr(_wire.time, "monotonic", lambda: now)
    server.answers["/schemas/ids/5"] = NO_SCHEMA
    for _ in range(1000):
        now += 0.02
        with pytest.raises(UnreadableRecordError, match="no schema 5"):
            codec.decode(RECORD)
    assert len(server.requests) < 15

    server.answers["/schemas/ids/5"] = FOUND
    now += 5
    assert codec.decode(RECORD) == tensor_record()
