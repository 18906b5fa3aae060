"""`send` with files that the real ffmpeg makes, and `tail`."""

import json
import subprocess

import cv2
import numpy as np
import reference
from cameras import rtsp_server
from numpy.testing import assert_array_equal
from stack import ffmpeg, free_port, running, said, take

from tensorfeed import EventConsumer, TensorConsumer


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


def test_uneven_times_lose_no_frame_in_any_encoding(job, tmp_path):
    file = tmp_path / "uneven.mkv"
    ffmpeg(
        *("-f", "lavfi", "-i", "testsrc2=s=64x48:r=30:d=5", "-vf"),
        "settb=1/1000,setpts='N*33-if(eq(mod(N,50),49),25,0)'",
        *("-fps_mode", "passthrough", "-enc_time_base", "1/1000", file),
    )
    names = {f"same-uneven-{encoding}": 150 for encoding in ("raw", "jpeg", "copy")}
    for name in names:
        job.run("send", f"{name}={file}", "--encoding", name.rpartition("-")[2])

    expected = [n * 33 - (25 if n % 50 == 49 else 0) for n in range(150)]
    for tensors in job.tensors(names).values():
        times = np.array([tensor.capture_time_micros for tensor in tensors])
        assert_array_equal((times - times[0]) / 1000, expected)


def test_every_container_is_copied_and_decodes_to_the_same_pictures(
    job, video, tmp_path
):
    kinds = ("mp4", "mkv", "ts", "flv", "avi", "h264")
    files = [tmp_path / f"same-copy-{kind}.{kind}" for kind in kinds]
    for file in files:
        annex_b = ["-bsf:v", "h264_mp4toannexb"] if file.suffix == ".avi" else []
        ffmpeg("-i", video, "-c", "copy", *annex_b, file)

    job.run("send", *files, "--encoding=copy", "--loop", "--frames=12")

    expected = [reference.rgb(frame) for frame in reference.i420_frames(video)] * 2
    for name, tensors in job.tensors({file.stem: 12 for file in files}).items():
        assert_array_equal([tensor.array for tensor in tensors], expected, name)
        intervals = np.diff([tensor.capture_time_micros for tensor in tensors])
        assert set(intervals) == {100_000}, name


def test_a_hole_in_a_transport_stream_is_a_gap_and_spoils_no_picture(job, tmp_path):
    file = tmp_path / "same-hole.ts"
    ffmpeg(
        *("-f", "lavfi", "-i", "testsrc2=size=192x160:rate=10:duration=3"),
        *("-c:v", "libx264", "-g", 10, "-bf", 0, "-crf", 5, file),
    )
    planes = np.frombuffer(ffmpeg("-i", file, "-f", "rawvideo", "-"), np.uint8)
    expected = [reference.rgb(picture) for picture in planes.reshape(30, -1, 192)]
    whole = file.read_bytes()
    middle = len(whole) // 188 // 2 * 188
    file.write_bytes(whole[:middle] + whole[middle + 5 * 188 :])

    sent = subprocess.run(
        job.command("send", file, "--encoding=copy"), capture_output=True
    )

    assert sent.returncode == 1 and b"left a gap" in sent.stderr
    with TensorConsumer(job.bootstrap, streams=[file.stem]) as consumer:
        tensors = take(consumer, 20)
    places = [
        (t.capture_time_micros - tensors[0].capture_time_micros) // 100_000
        for t in tensors
    ]
    assert places[:10] == list(range(10)) and 19 not in places and 20 in places
    assert_array_equal(
        [t.array for t in tensors], [expected[place] for place in places]
    )


def test_a_capture_device_is_read_through_ffmpeg(job):
    source = "color=0x28C850:64x64,format=rgb24"
    job.run("send", "--driver=lavfi", source, "--stream-id=same-device", "--frames=2")

    for tensor in job.tensors({"same-device": 2})["same-device"]:
        assert_array_equal(np.unique(tensor.array), [0x28, 0x50, 0xC8])


def test_a_camera_is_reconnected_and_its_password_is_shown_nowhere(job, tmp_path):
    port, log = free_port(), tmp_path / "send.log"
    camera = [
        *(tmp_path / "camera.log", "ffmpeg", "-re", "-f", "lavfi"),
        *("-i", "testsrc2=size=160x120:rate=25", "-c:v", "libx264", "-g", 5),
        *("-tune", "zerolatency", "-f", "rtsp", "-rtsp_transport", "tcp"),
        f"rtsp://127.0.0.1:{port}/live",
    ]
    url = f"rtsp://walrus:quince%217%23%40@127.0.0.1:{port}/live"
    send = job.command("send", url, "--retries=99", "--stall-timeout=2s")

    def ours(event):
        return event["streamId"] == "127.0.0.1"

    with (
        rtsp_server(tmp_path, port) as server,
        EventConsumer(job.bootstrap, start="latest") as events,
        running(log, *send) as sender,
    ):
        with running(*camera):
            server.published("live")
            (first,) = take(events, 1, ours)
        said(sender, log, "160x120.*Reconnecting")
        with running(*camera):
            server.published("live", 2)
            newer = first["generation"] + 1
            (again,) = take(events, 1, lambda e: ours(e) and e["generation"] >= newer)
            wrong = job.command("send", url.replace("%217", "8"))
            with running(tmp_path / "wrong.log", *wrong) as refused:
                assert refused.wait(120) == 1

    assert (again["sequence"], again["status"]) == (0, "accepted")
    text = log.read_text() + (tmp_path / "wrong.log").read_text()
    assert "401" in text and "Sent " in log.read_text()
    assert "walrus" not in text and "quince" not in text
