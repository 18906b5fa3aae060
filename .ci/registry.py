"""Checks Tensorfeed's registry framing and segments against Confluent's Python client.

It shares no code with Tensorfeed's clients, and does only what docs/records.md says.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from confluent_kafka import Consumer, Producer, TopicPartition
from confluent_kafka.schema_registry import Schema, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroDeserializer, AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext

STAND_IN = "cli/src/test/java/io/tensorfeed/cli/RegistryStandIn.java"
SCHEMAS = Path("schemas/src/main/avro")
FRAME = (SCHEMAS / "Frame.avsc").read_text(encoding="utf-8")
SEGMENT = "tensorfeed.segment."
SEGMENT_BYTES = 900_000
PATIENCE_SECONDS = 120

# A vendor's own: another name, order and integer type, fewer fields, and a new one.
VENDOR_FRAME = json.dumps(
    {
        "type": "record",
        "name": "Capture",
        "namespace": "com.example",
        "fields": [
            {"name": name, "type": kind}
            for name, kind in (
                ("data", "bytes"),
                ("exposure", "double"),
                ("format", "string"),
                ("height", "int"),
                ("width", "int"),
                ("sequence", "int"),
                ("streamId", "string"),
            )
        ],
    }
)

Record = dict[str, Any]


@contextmanager
def serving(command: list[str], ready: str) -> Iterator[str]:
    """Runs a server, and yields what the pattern's group matched in its output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            matches = (re.search(ready, line) for line in server.stdout or ())
            yield next(match for match in matches if match).group(1)
        finally:
            server.terminate()


def frame(sequence: int, width: int, height: int) -> Record:
    return {
        "streamId": "dock",
        "sequence": sequence,
        "format": "gray8",
        "width": width,
        "height": height,
        "data": random.Random(sequence).randbytes(width * height),
    }


def produce(bootstrap: str, value: bytes) -> None:
    producer = Producer({"bootstrap.servers": bootstrap, "partitioner": "murmur2"})
    slices = [
        value[at : at + SEGMENT_BYTES] for at in range(0, len(value), SEGMENT_BYTES)
    ]
    claims = {"id": uuid.uuid4(), "count": len(slices), "length": len(value)}
    for index, part in enumerate(slices):
        headers = {
            SEGMENT + name: str(text)
            for name, text in (claims | {"index": index}).items()
        }
        producer.produce(
            "frames", part, b"dock", headers=dict(headers) if len(slices) > 1 else {}
        )
    require(producer.flush(PATIENCE_SECONDS) == 0, "the broker took every record")


def consume(
    bootstrap: str, registry: SchemaRegistryClient, topic: str, count: int
) -> list[Record]:
    consumer = Consumer({"bootstrap.servers": bootstrap, "group.id": "check"})
    consumer.assign([TopicPartition(topic, 0, 0)])
    decode = AvroDeserializer(registry)
    records: list[Record] = []
    value = b""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while len(records) < count and time.monotonic() < deadline:
        message = consumer.poll(0.2)
        if message is not None and not message.error():
            value += message.value() or b""
            length = dict(message.headers() or []).get(SEGMENT + "length")
            if length is None or len(value) == int(length):
                records.append(
                    decode(value, SerializationContext(topic, MessageField.VALUE))
                )
                value = b""
    consumer.close()
    require(
        len(records) == count, f"AvroDeserializer read {count} records from {topic}"
    )
    return records


def send(folder: Path, config: Path, bootstrap: str, sent: Record) -> None:
    (folder / "frame.raw").write_bytes(sent["data"])
    line = {key: value for key, value in sent.items() if key != "data"} | {
        "file": "frame.raw"
    }
    listing = folder / "frames.jsonl"
    listing.write_text(json.dumps(line), encoding="utf-8")
    options = ["--config", str(config), "--bootstrap", bootstrap]
    subprocess.run(["./tensorfeed", "send", str(listing), *options], check=True)


def require(holds: bool, what: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {what}")
    print(f"ok: {what}")


def check(
    folder: Path, config: Path, bootstrap: str, registry: SchemaRegistryClient
) -> None:
    frames = [
        frame(0, 1500, 1000),
        frame(1, 8, 8),
        frame(2, 1600, 1200),
        frame(3, 16, 9),
    ]
    send(folder, config, bootstrap, frames[0])
    read = consume(bootstrap, registry, "frames", 1)[0]
    require(
        frames[0].items() <= read.items(),
        "send's segmented frame is the one that was listed",
    )

    context = SerializationContext("frames", MessageField.VALUE)
    latest = {"auto.register.schemas": False, "use.latest.version": True}
    looking_up = AvroSerializer(registry, FRAME, conf=latest)
    produce(bootstrap, looking_up(frames[1], context))
    produce(bootstrap, looking_up(frames[2], context))
    vendor = AvroSerializer(registry, VENDOR_FRAME)
    produce(bootstrap, vendor(frames[3] | {"exposure": 0.5}, context))

    events = consume(bootstrap, registry, "frame-events", len(frames))
    require(
        [(event["sequence"], event["status"]) for event in events]
        == [(sent["sequence"], "accepted") for sent in frames],
        "the job accepted AvroSerializer's plain, segmented and foreign frames",
    )
    produce(bootstrap, b"\0\0\0\1\x67 is no schema's id")
    last = consume(bootstrap, registry, "frame-events", len(frames) + 1)[-1]
    require(
        "359, is unknown" in last["findings"][0]["message"],
        "the job rejected a record with an unknown id",
    )
    tensors = consume(bootstrap, registry, "tensors", len(frames))
    require(
        [tensor["data"] for tensor in tensors] == [sent["data"] for sent in frames],
        "each tensor holds its frame's bytes",
    )


def configure(folder: Path, url: str, write: str) -> Path:
    settings = {
        "recipes": {"same": {"fit": "none", "channels": "gray", "dtype": "uint8"}},
        "registry": {
            "url": url,
            "username": "ops",
            "password": "sesame",
            "write": write,
        },
    }
    config = folder / f"{write}.yaml"
    config.write_text(json.dumps(settings), encoding="utf-8")
    return config


def check_through(url: str) -> None:
    """The job looks its schemas up, and `send` registers its own."""
    registry = SchemaRegistryClient({"url": url, "basic.auth.user.info": "ops:sesame"})
    for topic, name in (("tensors", "Tensor"), ("frame-events", "FrameEvent")):
        text = (SCHEMAS / f"{name}.avsc").read_text(encoding="utf-8")
        registry.register_schema(f"{topic}-value", Schema(text, "AVRO"))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        up = ["./tensorfeed", "up", "--small-broker", "--port", "0", "--backend", "cpu"]
        config = str(configure(folder, url, "lookup"))
        with serving([*up, "--config", config], r"ready at (\S+)") as bootstrap:
            check(folder, configure(folder, url, "register"), bootstrap, registry)


def main(apicurio_jar: str) -> None:
    print("Through the tests' stand-in:")
    stand_in = ["java", "-cp", "cli/target/lib/*", STAND_IN, "Basic b3BzOnNlc2FtZQ=="]
    with serving(stand_in, r"(http\S+)") as url:
        check_through(url)

    print("Through Apicurio Registry:")
    loopback = ["-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=0"]
    apicurio = ["java", "-XX:TieredStopAtLevel=1", *loopback, "-jar", apicurio_jar]
    with serving(apicurio, r"Listening on: (http://[\d.:]+)") as url:
        check_through(f"{url}/apis/ccompat/v6")


if __name__ == "__main__":
    main(sys.argv[1])
