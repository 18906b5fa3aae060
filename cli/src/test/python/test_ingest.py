"""Cameras on an RTSP server, through `ingest` and the job, to the Python client."""

import json
import random
import signal
import threading
import time
import urllib.request
from contextlib import ExitStack, contextmanager
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import reference
import stack
from cameras import PASSWORD, RTCP, RTP, USER, Network, rtsp_server, sender_report
from stack import ffmpeg, free_port, running, said, take, until

from tensorfeed import EventConsumer, FrameConsumer, TensorConsumer

PICTURES, GOP, INTERVAL = 20, 5, 100_000
WIDTH, HEIGHT = 192, 160
CLOCK_AHEAD = 30
# Set in the last RTP packet of a picture.
MARKER = 0x80
SETTINGS = {"recipes": {"same": {"fit": "none", "dtype": "uint8", "layout": "hwc"}}}


def make_clip(file, encoder, b_frames=0, height=HEIGHT):
    ffmpeg(
        *("-f", "lavfi", "-i", f"testsrc2=size={WIDTH}x{height}:rate=10"),
        *("-frames:v", PICTURES, "-pix_fmt", "yuv420p", "-colorspace", "smpte170m"),
        *("-c:v", encoder, "-g", GOP, "-bf", b_frames, "-crf", 12),
        *("-x265-params", "open-gop=0:log-level=error", file),
    )
    planes = np.frombuffer(ffmpeg("-i", file, "-f", "rawvideo", "-"), np.uint8)
    pictures = planes.reshape(PICTURES, -1, WIDTH)
    places = {reference.rgb(p).tobytes(): place for place, p in enumerate(pictures)}
    assert len(places) == PICTURES
    return SimpleNamespace(file=file, places=places)


class Faults:
    """What the networks of the cameras with these names do to their packets."""

    def __init__(self):
        self.flowing = threading.Event()
        self.flowing.set()
        self.random = random.Random(16)
        self.packets = 0
        self.reported = None
        self.between_pictures = False

    def lossy(self, channel, packet):
        self.packets += channel == RTP
        return [] if channel == RTP and self.packets % 41 == 0 else [(channel, packet)]

    def stalling(self, channel, packet):
        return [(channel, packet)] if self.flowing.is_set() else []

    def jittery(self, channel, packet):
        """It has no RTCP either."""
        if self.random.random() < 0.06:
            time.sleep(self.random.uniform(0, 0.3))
        return [(channel, packet)] if channel == RTP else []

    def bare(self, channel, packet):
        """Its parameter sets are only in the SDP, so each becomes filler data."""
        if channel == RTP and packet[12] & 0x1F in (7, 8, 24):
            packet = packet[:12] + b"\x0c\xff\x80"
        return [(channel, packet)]

    def ahead(self, channel, packet):
        """Its one sender report says that its clock is ahead of ours."""
        if channel == RTCP:
            return []
        if self.reported:
            return [(RTP, packet)]
        if not self.between_pictures:
            self.between_pictures = packet[1] & MARKER
            return []
        self.reported = int(time.time()) + CLOCK_AHEAD
        return [(RTCP, sender_report(packet, self.reported)), (RTP, packet)]


class Ingest:
    def __init__(self, job, config, log, process):
        self.job, self.config, self.log, self.process = job, config, log, process
        self.port = said(process, log, r"on port (\d+)")[1]

    def get(self, path):
        with urllib.request.urlopen(f"http://127.0.0.1:{self.port}/{path}") as answer:
            return answer.read().decode()

    def metric(self, name, camera=None):
        series = f"tensorfeed_ingest_{name}" + (
            f'{{camera="{camera}"}}' if camera else ""
        )
        values = dict(line.rsplit(" ", 1) for line in self.get("metrics").splitlines())
        return float(values.get(series, "nan"))

    def state(self, camera):
        return json.loads(self.get("health"))["cameras"].get(camera, {}).get("state")

    def tensors(self, camera, count, wanted=lambda tensor: True):
        with TensorConsumer(self.job.bootstrap, streams=[camera]) as consumer:
            return take(consumer, count, wanted)

    def frames(self, camera, count):
        with FrameConsumer(self.job.bootstrap, streams=[camera]) as consumer:
            return take(consumer, count)

    def news(self, camera, count):
        with EventConsumer(self.job.bootstrap, streams=[camera]) as consumer:
            events = take(consumer, count, lambda event: event["kind"] == "stream")
        return [event["findings"][0] for event in events]


def save(config, cameras):
    """In one step, as an editor or Kubernetes does."""
    draft = config.with_suffix(".new")
    draft.write_text(json.dumps({"cameras": cameras}))
    draft.replace(config)


def address(port, path):
    url = f"rtsp://127.0.0.1:{port}/{path}"
    return {"url": url, "username": USER, "password": "${CAMERA_PASSWORD}"}


@contextmanager
def ingest(job, config, log, *options):
    command = [stack.TENSORFEED, "ingest", "--config", config, "--port=0"]
    command += ["--bootstrap", job.bootstrap, "--reload=200ms", *options]
    with running(log, "env", f"CAMERA_PASSWORD={PASSWORD}", *command) as process:
        yield Ingest(job, config, log, process)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """All cameras run at once, from before the first test to after the last."""
    folder = tmp_path_factory.mktemp("site")
    clips = {
        "h264": make_clip(folder / "h264.mp4", "libx264"),
        "reordered": make_clip(folder / "reordered.mp4", "libx264", b_frames=3),
        "hevc": make_clip(folder / "hevc.mp4", "libx265"),
    }
    faults = Faults()
    with ExitStack() as parts:
        job = parts.enter_context(stack.job(folder, SETTINGS))
        server = parts.enter_context(rtsp_server(folder, free_port()))
        cameras = {}
        for name, clip in clips.items():
            parts.enter_context(server.camera(name, clip.file))
            server.published(name)
            cameras[name] = address(server.port, name)
        for name in ("lossy", "stalling", "jittery", "bare", "ahead"):
            network = parts.enter_context(Network(server, getattr(faults, name)))
            cameras[name] = address(network.port, "h264")
        cameras["stalling"]["stallTimeout"] = "2s"
        cameras["hevc"] |= {"attributes": {"site": "north"}, "rotation": 180}
        cameras["refused"] = cameras["h264"] | {"password": "not-quince"}
        cameras["resized"] = address(server.port, "resized")
        save(config := folder / "cameras.yaml", cameras)
        service = parts.enter_context(ingest(job, config, folder / "ingest.log"))
        yield SimpleNamespace(
            folder=folder,
            clips=clips,
            faults=faults,
            job=job,
            server=server,
            cameras=cameras,
            service=service,
        )


def intervals(tensors):
    return np.diff([tensor.capture_time_micros for tensor in tensors])


def assert_in_order(tensors, clip, turn=0):
    """Each is exactly one of the clip's pictures. Gives the steps between them."""
    places = [clip.places[np.rot90(t.array, turn).tobytes()] for t in tensors]
    assert intervals(tensors).min() > 0
    return np.diff(places) % PICTURES


@pytest.mark.parametrize("name", ["h264", "reordered", "hevc", "bare", "jittery"])
def test_every_picture_arrives_exactly_with_the_cameras_intervals(site, name):
    tensors = []

    # If the first picture was read late, the clock needs a while to make up for it.
    def settled(tensor):
        tensors.append(tensor)
        errors = np.abs(intervals(tensors[-PICTURES:]) - INTERVAL)
        return len(tensors) > 2 * PICTURES and errors.max() < 1000

    site.service.tensors(name, 1, settled)

    clip = site.clips.get(name, site.clips["h264"])
    assert set(assert_in_order(tensors, clip, turn=2 if name == "hevc" else 0)) == {1}
    assert abs(tensors[0].capture_time_micros / 1e3 - tensors[0].generation) < 10_000
    assert tensors[0].attributes == ({"site": "north"} if name == "hevc" else {})
    if name == "jittery":
        assert intervals(tensors[1:]).max() < INTERVAL + 1000


def test_a_cameras_own_time_of_day_is_taken_from_rtcp(site):
    frames = site.service.frames("ahead", 20)

    times = [frame.capture_time_micros for frame in frames]
    start = site.faults.reported * 1_000_000
    expected = [start + frame.sequence * INTERVAL for frame in frames]
    assert np.abs(np.subtract(times, expected)).max() < 100


def test_a_lost_packet_is_a_gap_and_no_wrong_picture_follows(site):
    steps = assert_in_order(site.service.tensors("lossy", 30), site.clips["h264"])

    sequences = [frame.sequence for frame in site.service.frames("lossy", 40)]
    assert steps.max() > 1 and max(b - a for a, b in pairwise(sequences)) == 2
    assert site.service.metric("gaps_total", "lossy") >= 1
    assert site.service.metric("gaps_total", "h264") == 0


def test_a_stalled_camera_goes_down_and_comes_up_as_a_new_generation(site):
    (before,) = site.service.tensors("stalling", 1)
    site.faults.flowing.clear()
    until(lambda: site.service.metric("camera_up", "stalling") == 0)
    site.faults.flowing.set()

    up, down, again = site.service.news("stalling", 3)
    assert [f["code"] for f in (up, down, again)] == [
        "CAMERA_UP",
        "CAMERA_DOWN",
        "CAMERA_UP",
    ]
    assert "no frame came in 2.0 s" in down["message"]
    after = site.service.tensors(
        "stalling", 5, lambda t: t.generation > before.generation
    )
    assert after[0].capture_time_micros > before.capture_time_micros
    assert_in_order(after, site.clips["h264"])


def test_a_camera_that_drops_out_and_returns_at_another_size_is_not_stretched(site):
    tall = make_clip(site.folder / "tall.mp4", "libx264", height=240)
    for clip, height in ((site.clips["h264"], HEIGHT), (tall, 240)):
        with site.server.camera("resized", clip.file):
            found = site.service.tensors(
                "resized", 5, lambda t, h=height: t.picture_height == h
            )
            assert_in_order(found, clip)
        until(lambda: site.service.state("resized") == "down")

    absent, up, ended = site.service.news("resized", 3)
    assert "404" in absent["message"] and "192x160" in up["message"]
    assert ended["code"] == "CAMERA_DOWN"


def test_a_refused_password_is_an_event_and_no_password_is_shown(site):
    (down,) = site.service.news("refused", 1)

    assert down["code"] == "CAMERA_DOWN" and "401" in down["message"]
    health = site.service.get("health")
    assert "401" in json.loads(health)["cameras"]["refused"]["reason"]
    arguments = Path(f"/proc/{site.service.process.pid}/cmdline").read_text()
    shown = [down["message"], health, site.service.log.read_text(), arguments]
    assert "quince" not in "".join(shown) + site.service.get("metrics")


def test_the_list_is_reloaded_without_touching_the_other_cameras(site):
    service, cameras = site.service, dict(site.cameras)
    service.config.write_text("cameras: {h264: nonsense}")
    until(lambda: service.metric("config_valid") == 0)
    cameras["added"] = cameras.pop("refused") | {"password": PASSWORD}
    cameras["h264"] = cameras["h264"] | {"attributes": {"moved": "yes"}}
    save(service.config, cameras)

    assert_in_order(service.tensors("added", 5), site.clips["h264"])
    (moved,) = service.tensors("h264", 1, lambda tensor: tensor.attributes)
    frames = service.frames("h264", moved.sequence + 1)
    assert [frame.sequence for frame in frames] == list(range(moved.sequence + 1))
    assert {frame.generation for frame in frames} == {moved.generation}
    assert service.state("refused") is None and service.metric("config_valid") == 1


def test_replicas_share_the_cameras_and_end_their_streams_when_stopped(site):
    names = [f"shared-{number}" for number in range(6)]
    config = site.folder / "shared.yaml"
    save(config, dict.fromkeys(names, site.cameras["h264"]))

    with (
        ingest(site.job, config, site.folder / "0.log", "--shard=0/2") as first,
        ingest(site.job, config, site.folder / "1.log", "--shard=1/2") as second,
    ):
        for name in names:
            until(lambda n=name: {first.state(n), second.state(n)} == {"up", None})

    with FrameConsumer(site.job.bootstrap, streams=names) as consumer:
        ends = take(consumer, len(names), lambda frame: not len(frame.data))
    assert sorted(frame.stream_id for frame in ends) == names


def test_while_kafka_is_frozen_whole_runs_are_dropped_and_no_picture_is_damaged(site):
    config = site.folder / "frozen.yaml"
    save(config, {"frozen": site.cameras["reordered"]})

    with ingest(site.job, config, site.folder / "2.log", "--queue-age=1s") as service:
        until(lambda: service.metric("frames_sent_total", "frozen") > 2 * GOP)
        before = service.metric("frames_dropped_total", "frozen")
        site.job.process.send_signal(signal.SIGSTOP)
        try:
            until(lambda: service.metric("frames_dropped_total", "frozen") > before)
        finally:
            site.job.process.send_signal(signal.SIGCONT)
        count = int(service.metric("frames_sent_total", "frozen")) + 3 * PICTURES
        tensors = service.tensors("frozen", count)
        events = site.job.events("frozen", count)

    assert assert_in_order(tensors, site.clips["reordered"]).max() > 1
    statuses = [event["status"] for event in events if event["kind"] == "frame"]
    assert set(statuses[statuses.index("accepted") :]) == {"accepted"}
