import pytest
import stack

SETTINGS = {
    # Less than a yolo tensor, so that those come in segments.
    "kafka": {"producer": {"max.request.size": 1_000_000}},
    "recipes": {
        "detector": {"preset": "yolo", "streams": ["yolo-*"]},
        "same": {
            "fit": "none",
            "dtype": "uint8",
            "layout": "hwc",
            "streams": ["same-*"],
        },
    },
}


@pytest.fixture(scope="session")
def job(tmp_path_factory):
    with stack.job(tmp_path_factory.mktemp("job"), SETTINGS) as started:
        yield started


@pytest.fixture(scope="session")
def video(tmp_path_factory):
    """Six frames of H.264 at 10 a second, in BT.601 as OpenCV takes YUV."""
    file = tmp_path_factory.mktemp("video") / "clip.mp4"
    stack.ffmpeg(
        *("-f", "lavfi", "-i", "testsrc2=size=854x480:rate=10:duration=0.6"),
        *("-c:v", "libx264", "-pix_fmt", "yuv420p", "-colorspace", "smpte170m", file),
    )
    return file
