"""The real programs that the tests run, all on loopback."""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from tensorfeed import EventConsumer, TensorConsumer

ROOT = Path(__file__).parents[4]
TENSORFEED = os.environ.get("TENSORFEED", ROOT / "tensorfeed")
PATIENCE = 120


def ffmpeg(*args):
    command = ["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, args)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return found


@contextmanager
def running(log, *command):
    with log.open("w") as out:
        process = subprocess.Popen(
            list(map(str, command)), stdin=subprocess.DEVNULL, stdout=out, stderr=out
        )
    try:
        yield process
    finally:
        process.terminate()
        process.wait(PATIENCE)


def said(process, log, pattern):
    """Waits for a running program to print something."""

    def look():
        found = re.search(pattern, log.read_text(), re.DOTALL)
        assert found or process.poll() is None, log.read_text()
        return found

    return until(look)


def take(consumer, count, wanted=lambda record: True):
    records = []
    deadline = time.monotonic() + PATIENCE
    while len(records) < count:
        assert time.monotonic() < deadline, f"only {len(records)} of {count} came"
        if (record := consumer.poll()) is not None and wanted(record):
            records.append(record)
    return records


class Job:
    def __init__(self, bootstrap, config, registry, process):
        self.bootstrap = bootstrap
        self.config = config
        self.registry = registry
        self.process = process

    def command(self, *args):
        where = ["--bootstrap", self.bootstrap, "--config", self.config]
        return [str(part) for part in (TENSORFEED, *args, *where)]

    def run(self, *args, stdin=b""):
        done = subprocess.run(
            self.command(*args), input=stdin, capture_output=True, timeout=PATIENCE
        )
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    def tensors(self, counts):
        """Each of these streams' first tensors."""
        left = dict(counts)

        def wanted(tensor):
            left[tensor.stream_id] = left.get(tensor.stream_id, 0) - 1
            return left[tensor.stream_id] >= 0

        with TensorConsumer(self.bootstrap, registry=self.registry) as consumer:
            found = take(consumer, sum(counts.values()), wanted)
        return {name: [t for t in found if t.stream_id == name] for name in counts}

    def events(self, stream, count):
        with EventConsumer(self.bootstrap, registry=self.registry) as consumer:
            return take(consumer, count, lambda event: event["streamId"] == stream)


@contextmanager
def job(folder, settings, registry=None):
    config, log = folder / "job.yaml", folder / "job.log"
    config.write_text(json.dumps(settings))
    options = ["--config", config, "--port=0", "--slots=3", "--backend=cpu"]
    with running(log, TENSORFEED, "up", *options) as process:
        yield Job(said(process, log, r"ready at (\S+) ")[1], config, registry, process)
