"""The Python client, as pip installs it, against the job."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources

import numpy as np
import pytest
import reference
import stack
from confluent_kafka import KafkaException
from conftest import SETTINGS
from numpy.testing import assert_allclose, assert_array_equal

from tensorfeed import (
    Frame,
    FrameProducer,
    Rect,
    Registry,
    RegistryError,
    TensorConsumer,
)


def test_the_clients_schemas_are_the_jobs():
    def schemas(folder):
        return {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*.avsc")}

    jobs = schemas(stack.ROOT / "schemas/src/main/avro")
    assert len(jobs) >= 4
    assert schemas(resources.files("tensorfeed") / "schemas") == jobs


def test_frames_and_tensors_in_segments_equal_opencvs(job, video):
    frames = reference.i420_frames(video)
    with FrameProducer(job.bootstrap, max_record_bytes=100_000) as producer:
        for frame in frames:
            producer.send(Frame.from_array("yolo-python", "i420", frame))

    tensors = job.tensors({"yolo-python": 6})["yolo-python"]
    expected = [reference.yolo(reference.rgb(frame)) for frame in frames]
    assert_array_equal([tensor.array for tensor in tensors], expected)
    assert [tensor.sequence for tensor in tensors] == list(range(6))
    assert tensors[1].source.offset - tensors[0].source.offset == 7


def test_a_box_leads_back_to_where_it_was_drawn(job):
    image = np.zeros((300, 500), np.uint8)
    image[70:120, 130:290] = 255
    with FrameProducer(job.bootstrap) as producer:
        for turn in range(8):
            view = {"rotation": turn // 2 * 90, "mirror": turn % 2 == 1}
            view["crop"] = Rect(51, 33, 400, 220)
            producer.send(Frame.from_array("yolo-box", "gray8", image, **view))

    for tensor in job.tensors({"yolo-box": 8})["yolo-box"]:
        rows, columns = np.nonzero(tensor.array[0] > 0.5)
        box = [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
        assert_allclose(tensor.boxes_to_frame(box), [130, 70, 290, 120], atol=0.5)


def test_a_stream_has_one_partition_whichever_client_sends_it(job):
    names = [f"same-kö-{copy}" for copy in range(1, 13)]
    raw = ["--format=gray8", "--size=1x1", "--copies=12"]
    job.run("send", "same-kö=-", *raw, stdin=b"a")
    with FrameProducer(job.bootstrap) as producer:
        for name in names:
            producer.send(Frame(name, "gray8", b"b", 1, 1))

    pairs = job.tensors(dict.fromkeys(names, 2)).values()
    assert all(java.source.partition == ours.source.partition for java, ours in pairs)
    assert all(java.generation < ours.generation for java, ours in pairs)
    assert len({java.source.partition for java, _ in pairs}) == 3


def test_a_group_resumes_behind_what_it_finished(job):
    with FrameProducer(job.bootstrap) as producer:
        for level in range(3):
            producer.send(Frame("yolo-group", "gray8", bytes([level]), 1, 1))

    def first(consumer):
        found = stack.take(consumer, 1, lambda t: t.stream_id == "yolo-group")
        return found[0].sequence

    with TensorConsumer(job.bootstrap, group="model") as consumer:
        assert first(consumer) == 0
    with (
        pytest.raises(ZeroDivisionError),
        TensorConsumer(job.bootstrap, group="model") as consumer,
    ):
        assert first(consumer) == 1
        raise ZeroDivisionError
    with TensorConsumer(job.bootstrap, group="model") as consumer:
        assert first(consumer) == 1


def test_a_missing_topic_is_named_at_once(job):
    with pytest.raises(KafkaException, match="nowhere"):
        TensorConsumer(job.bootstrap, "nowhere")
    with pytest.raises(KafkaException, match="nowhere"):
        FrameProducer(job.bootstrap, "nowhere")


def test_the_readmes_example_prints_what_it_says(job, capsys):
    text = (stack.ROOT / "python/README.md").read_text()
    code = re.search(r"```python\n(.*?)```", text, re.DOTALL)[1]
    code = code.replace("localhost:9092", job.bootstrap).replace("dock-1", "yolo-1")
    scope = {}

    exec(code, scope)

    assert "yolo-1 float32 (1, 3, 640, 640)" in capsys.readouterr().out
    box = scope["batch"][0].boxes_to_frame(scope["boxes"])
    assert f"# {box.round().astype(int).tolist()}" in code


class RegistryStandIn(BaseHTTPRequestHandler):
    schemas = []
    down = False

    def do_GET(self):
        index = int(re.search(r"/schemas/ids/(\d+)", self.path)[1]) - 1
        self.answer({"schema": json.dumps(self.schemas[index])})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.schemas.append(json.loads(body["schema"]))
        self.answer({"id": len(self.schemas)})

    def answer(self, body):
        known = self.headers["Authorization"] == "Bearer quince"
        data = json.dumps(body).encode()
        self.send_response(503 if self.down else 200 if known else 401)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *line):
        pass


@pytest.fixture
def registry_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), RegistryStandIn) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_client_and_commands_speak_the_registrys_framing(registry_url, tmp_path):
    section = {"url": registry_url, "token": "quince", "write": "register"}
    registry = Registry(registry_url, token="quince")
    with stack.job(tmp_path, SETTINGS | {"registry": section}, registry) as job:
        for level, framing in ((1, registry), (2, None)):
            with FrameProducer(job.bootstrap, registry=framing) as producer:
                producer.send(Frame("yolo-id", "gray8", bytes([level]), 1, 1))
        job.run("send", "yolo-id=-", "--format=gray8", "--size=1x1", stdin=b"\3")

        assert job.run("tail", "-b", "-n3").count("accepted") == 3
        with TensorConsumer(job.bootstrap, registry=registry) as consumer:
            RegistryStandIn.down = True
            with pytest.raises(RegistryError, match="503"):
                stack.take(consumer, 1)
            RegistryStandIn.down = False
            tensors = stack.take(consumer, 3)

    assert [round(tensor.array.max() * 255) for tensor in tensors] == [1, 2, 3]
    assert [schema["name"] for schema in RegistryStandIn.schemas].count("Frame") == 2
