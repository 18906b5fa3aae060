"""`send` with the real ffmpeg, and `tail`."""

import json
from contextlib import contextmanager

import cv2
import numpy as np
import reference
from numpy.testing import assert_array_equal
from stack import ffmpeg, free_port, running, said, take

from tensorfeed import EventConsumer


def test_a_video_goes_in_and_opencvs_arrays_come_out(job, video, tmp_path):
    job.run("send", f"yolo-video={video}")
    expected = [reference.yolo(reference.rgb(f)) for f in reference.i420_frames(video)]

    tensors = job.tensors({"yolo-video": 6})["yolo-video"]
    assert [tensor.sequence for tensor in tensors] == list(range(6))
    assert_array_equal([tensor.array for tensor in tensors], expected)

    tail = ["tail", "-b", "--stream=yolo-video", "--json", "--save", tmp_path]
    files = [json.loads(line)["file"] for line in job.run(*tail, "-n6").splitlines()]
    assert_array_equal([np.load(file) for file in files], expected)
    png = cv2.imread(json.loads(job.run(*tail, "-n1", "--png"))["file"])
    assert_array_equal(png[..., ::-1].transpose(2, 0, 1), np.rint(expected[0] * 255))


def test_every_orientation_is_carried_and_shows_what_ffmpeg_shows(job, video, tmp_path):
    files = {}
    for degrees in (0, 90, 180, 270):
        for flip in ([], ["-display_hflip"]):
            name = f"same-turn{degrees}{len(flip)}"
            files[name] = tmp_path / f"{name}.mp4"
            turn = ["-display_rotation", degrees, *flip]
            ffmpeg(*turn, "-i", video, "-c", "copy", files[name])

    job.run("send", *files.values(), "--frames=1")

    found = job.tensors(dict.fromkeys(files, 1))
    assert len({(t.rotation, t.mirror) for (t,) in found.values()}) == 8
    for name, (tensor,) in found.items():
        shown = ffmpeg("-i", files[name], "-frames:v", 1, "-f", "rawvideo", "-")
        planes = np.frombuffer(shown, np.uint8).reshape(-1, tensor.picture_width)
        assert_array_equal(tensor.array, reference.rgb(planes), name)


def test_a_colour_survives_every_matrix_and_range_raw_and_as_jpeg(job, tmp_path):
    files = []
    for matrix, tag in (("bt601", "bt470bg"), ("bt709",) * 2, ("bt2020", "bt2020nc")):
        for levels, layout in (("tv", "yuv420p"), ("pc", "yuv420p10le")):
            files.append(tmp_path / f"same-{matrix}{levels}.mkv")
            convert = f"scale=out_color_matrix={matrix}:out_range={levels}"
            ffmpeg(
                *("-f", "lavfi", "-i", "color=0x28C850:64x64:d=0.04,format=rgb24"),
                *("-vf", f"{convert},format={layout}", "-colorspace", tag),
                *("-color_range", levels, "-c:v", "ffv1", files[-1]),
            )

    job.run("send", *files)
    job.run("send", *files, "--encoding=jpeg")

    for name, both in job.tensors({file.stem: 2 for file in files}).items():
        for tensor in both:
            error = np.abs(tensor.array.astype(int) - [0x28, 0xC8, 0x50])
            assert error.max() <= 3, name
    assert [bool(e["decoder"]) for e in job.events(files[0].stem, 2)] == [False, True]


def test_a_video_is_thinned_paced_and_looped(job, video):
    job.run("send", f"same-slow={video}", "--fps=5", "--pace", "--loop", "--frames=8")

    tensors = job.tensors({"same-slow": 8})["same-slow"]
    frames = reference.i420_frames(video)
    for tensor, index in zip(tensors, [0, 2, 4, 0, 2, 4, 0, 2], strict=True):
        assert_array_equal(tensor.array, reference.rgb(frames[index]))
    assert len({tensor.generation for tensor in tensors}) == 1


def test_videos_in_which_ffmpeg_cannot_seek_are_looped(job, video, tmp_path):
    files = [tmp_path / f"same-{kind}.{kind}" for kind in ("h264", "ts")]
    for file in files:
        ffmpeg("-i", video, "-c:v", "libx264", file)

    job.run("send", *files, "--loop", "--frames=13")

    for tensors in job.tensors({file.stem: 13 for file in files}).values():
        assert_array_equal(tensors[12].array, tensors[0].array)


def test_what_ffmpeg_pipes_is_read(job, video):
    job.run("send", "same-y4m=-", stdin=ffmpeg("-i", video, "-f", "yuv4mpegpipe", "-"))
    job.run("send", "same-mjpeg=-", stdin=ffmpeg("-i", video, "-f", "mpjpeg", "-"))

    found = job.tensors({"same-y4m": 6, "same-mjpeg": 6})
    expected = np.array([reference.rgb(f) for f in reference.i420_frames(video)], int)
    assert_array_equal([tensor.array for tensor in found["same-y4m"]], expected)
    assert np.abs([t.array for t in found["same-mjpeg"]] - expected).mean() < 6


@contextmanager
def rtsp_server(folder, port):
    """RTSP over TCP alone. Anyone may publish, and only one user may read."""
    settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False) | {
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        "authInternalUsers": [
            {"user": "any", "permissions": [{"action": "publish"}]},
            {"user": "walrus", "pass": "quince!7", "permissions": [{"action": "read"}]},
        ],
        "paths": {"all_others": {}},
    }
    (folder / "rtsp.yml").write_text(json.dumps(settings))
    log = folder / "rtsp.log"
    with running(log, "mediamtx", folder / "rtsp.yml") as server:
        said(server, log, "listener opened")
        yield lambda times: said(server, log, ".*".join(["is publishing"] * times))


def test_a_camera_is_reconnected_and_its_password_is_shown_nowhere(job, tmp_path):
    port, log = free_port(), tmp_path / "send.log"
    camera = [
        *(tmp_path / "camera.log", "ffmpeg", "-re", "-f", "lavfi"),
        *("-i", "testsrc2=size=160x120:rate=25", "-c:v", "libx264", "-g", 5),
        *("-tune", "zerolatency", "-f", "rtsp", "-rtsp_transport", "tcp"),
        f"rtsp://127.0.0.1:{port}/live",
    ]
    url = f"rtsp://walrus:quince%217@127.0.0.1:{port}/live"
    send = job.command("send", url, "--retries=99", "--stall-timeout=2s")

    def ours(event):
        return event["streamId"] == "127.0.0.1"

    with (
        rtsp_server(tmp_path, port) as published,
        EventConsumer(job.bootstrap, start="latest") as events,
        running(log, *send) as sender,
    ):
        with running(*camera):
            published(1)
            (first,) = take(events, 1, ours)
        said(sender, log, "160x120.*Reconnecting")
        with running(*camera):
            published(2)
            newer = first["generation"] + 1
            (again,) = take(events, 1, lambda e: ours(e) and e["generation"] >= newer)
            wrong = job.command("send", url.replace("%217", "8"))
            with running(tmp_path / "wrong.log", *wrong) as refused:
                assert refused.wait(120) == 1

    assert (again["sequence"], again["status"]) == (0, "accepted")
    text = log.read_text() + (tmp_path / "wrong.log").read_text()
    assert "401" in text and "Sent " in log.read_text()
    assert "walrus" not in text and "quince" not in text
