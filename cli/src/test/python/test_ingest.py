"""Cameras on an RTSP server, through `ingest` and the job, to the Python client."""

import json
import random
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

PICTURES, GOP, INTERVAL = 50, 10, 40_000
WIDTH, HEIGHT = 192, 160
CLOCK_AHEAD = 30
# Set in the last RTP packet of a picture.
MARKER = 0x80
SETTINGS = {"recipes": {"same": {"fit": "none", "dtype": "uint8", "layout": "hwc"}}}


def make_clip(file, encoder, b_frames=0, height=HEIGHT):
    ffmpeg(
        *("-f", "lavfi", "-i", f"testsrc2=size={WIDTH}x{height}:rate=25"),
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
        return [] if channel == RTP and self.packets % 97 == 0 else [(channel, packet)]

    def stalling(self, channel, packet):
        return [(channel, packet)] if self.flowing.is_set() else []

    def jittery(self, channel, packet):
        """It has no RTCP either."""
        if self.random.random() < 0.03:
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
        series = f"tensorfeed_ingest_{name}" + (f'{{camera="{camera}"}}' if camera else "")
        values = dict(line.rsplit(" ", 1) for line in self.get("metrics").splitlines())
        return float(values.get(series, "nan"))

    def state(self, camera):
        return json.loads(self.get("health"))["cameras"].get(camera, {}).get("state")

    def tensors(self, camera, count, wanted=lambda tensor: True):
        with TensorConsumer(self.job.bootstrap) as consumer:
            return take(consumer, count, lambda t: t.stream_id == camera and wanted(t))

    def frames(self, camera, count):
        with FrameConsumer(self.job.bootstrap) as consumer:
            return take(consumer, count, lambda frame: frame.stream_id == camera)

    def news(self, camera, count):
        def ours(event):
            return (event["streamId"], event["kind"]) == (camera, "stream")

        with EventConsumer(self.job.bootstrap) as consumer:
            return [event["findings"][0] for event in take(consumer, count, ours)]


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
    with ExitStack() as running_:
        job = running_.enter_context(stack.job(folder, SETTINGS))
        server = running_.enter_context(rtsp_server(folder, free_port()))
        cameras = {}
        for name, clip in clips.items():
            running_.enter_context(server.camera(name, clip.file))
            server.published(name)
            cameras[name] = address(server.port, name)
        for name in ("lossy", "stalling", "jittery", "bare", "ahead"):
            network = running_.enter_context(Network(server, getattr(faults, name)))
            cameras[name] = address(network.port, "h264")
        cameras["stalling"]["stallTimeout"] = "2s"
        cameras["hevc"] |= {"attributes": {"site": "north"}, "rotation": 180}
        cameras["refused"] = cameras["h264"] | {"password": "not-quince"}
        cameras["resized"] = address(server.port, "resized")
        save(config := folder / "cameras.yaml", cameras)
        service = running_.enter_context(ingest(job, config, folder / "ingest.log"))
        yield SimpleNamespace(**locals())


def assert_in_order(tensors, clip, tolerance, turn=0):
    """Each is one of the clip's pictures exactly, and as far from the last in time as in the clip."""
    places = [clip.places[np.rot90(t.array, turn).tobytes()] for t in tensors]
    steps = np.diff(places) % PICTURES
    intervals = np.diff([tensor.capture_time_micros for tensor in tensors])
    assert intervals.min() > 0
    assert np.median(np.abs(intervals - steps * INTERVAL)) <= tolerance
    return steps


@pytest.mark.parametrize("name", ["h264", "reordered", "hevc", "bare", "jittery"])
def test_every_picture_arrives_exactly_with_the_cameras_intervals(site, name):
    tensors = site.service.tensors(name, 2 * PICTURES)

    clip = site.clips.get(name, site.clips["h264"])
    steps = assert_in_order(tensors, clip, 100, turn=2 if name == "hevc" else 0)
    assert set(steps) == {1}
    assert abs(tensors[0].capture_time_micros / 1e3 - tensors[0].generation) < 10_000
    assert tensors[0].attributes == ({"site": "north"} if name == "hevc" else {})


def test_a_cameras_own_time_of_day_is_taken_from_rtcp(site):
    frames = site.service.frames("ahead", 20)

    times = [frame.capture_time_micros for frame in frames]
    start = site.faults.reported * 1_000_000
    expected = [start + frame.sequence * INTERVAL for frame in frames]
    assert np.abs(np.subtract(times, expected)).max() < 100


def test_a_lost_packet_is_a_gap_and_no_wrong_picture_follows(site):
    steps = assert_in_order(site.service.tensors("lossy", 60), site.clips["h264"], 100)

    sequences = [frame.sequence for frame in site.service.frames("lossy", 100)]
    assert steps.max() > 1 and max(b - a for a, b in pairwise(sequences)) == 2
    assert site.service.metric("gaps_total", "lossy") >= 1
    assert site.service.metric("gaps_total", "h264") == 0


def test_a_stalled_camera_goes_down_and_comes_up_as_a_new_generation(site):
    (before,) = site.service.tensors("stalling", 1)
    site.faults.flowing.clear()
    until(lambda: site.service.metric("camera_up", "stalling") == 0)
    site.faults.flowing.set()

    up, down, again = site.service.news("stalling", 3)
    assert [f["code"] for f in (up, down, again)] == ["CAMERA_UP", "CAMERA_DOWN", "CAMERA_UP"]
    assert "no frame came in 2.0 s" in down["message"]
    after = site.service.tensors("stalling", 5, lambda t: t.generation > before.generation)
    assert_in_order([before, *after], site.clips["h264"], 100)


def test_a_camera_that_drops_out_and_returns_at_another_size_is_not_stretched(site):
    tall = make_clip(site.folder / "tall.mp4", "libx264", height=240)
    for clip, height in ((site.clips["h264"], HEIGHT), (tall, 240)):
        with site.server.camera("resized", clip.file):
            found = site.service.tensors("resized", 5, lambda t, h=height: t.picture_height == h)
            assert_in_order(found, clip, 100)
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

    assert_in_order(service.tensors("added", 5), site.clips["h264"], 100)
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

    with FrameConsumer(site.job.bootstrap) as consumer:
        ends = take(consumer, 6, lambda f: f.stream_id in names and not len(f.data))
    assert sorted(frame.stream_id for frame in ends) == names
