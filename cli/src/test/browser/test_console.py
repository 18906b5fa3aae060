"""The last test stops the broker."""

import json
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlencode

import pytest
from selenium.webdriver import Keys
from stack import TENSORFEED, running, until
from statuses import PICTURE, preview, slot, stream

ODD_NAMES = [
    '<img src=x onerror="document.title=1">',
    "</script><b>bold</b>",
    "a&id=b#c?d=%2F+ e",
    "../../api/fleet",
    "__proto__",
    "Tür-東-🎥",
    "long" * 60,
]

PIXEL = """
const canvas = document.querySelectorAll("#pictures canvas")[1];
const [x, y] = [...arguments].map(at => Math.round(at / 640 * canvas.width));
return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data];
"""
DRAWN = "return [...document.querySelectorAll('canvas')].filter(c => c.width).length"
SCROLL = "scrollTo(0, 1e6); return document.querySelectorAll('.tile').length"
TOO_WIDE = "return document.body.scrollWidth > document.documentElement.clientWidth"


class Refusal(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_error(401)


@contextmanager
def refused_camera(demo, topic, folder):
    """Runs ingest with a wrong password, so that its camera never sends a frame."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusal) as camera:
        threading.Thread(target=camera.serve_forever, daemon=True).start()
        url = f"http://viewer:s3cret@127.0.0.1:{camera.server_port}/"
        settings = {"topics": {"status": topic.name}, "cameras": {"locked": url}}
        config = folder / "cameras.yaml"
        config.write_text(json.dumps(settings))
        options = ["--config", config, "--bootstrap", demo.bootstrap, "--port=0"]
        with running(folder / "ingest.log", TENSORFEED, "ingest", *options):
            yield
        camera.shutdown()


def test_a_thousand_cameras(topic, console, page):
    picture = preview()
    fleet = [stream(f"cam-{n}", preview=picture) for n in range(1000)]
    fleet[700] = stream("cam-700", "WARNING", "BLANK", "one colour", preview=picture)
    fleet[900] = stream("cam-900", "DOWN", "CAMERA_DOWN", "401 Unauthorized")
    topic.create()
    for age in range(600, 0, -5):
        gap = {"code": "SEQUENCE_GAP", "message": "skipped 3", "frames": 2}
        found = [gap] if 200 < age <= 300 else []
        old = stream("cam-700", rate=12 if found else 25, findings=found)
        topic.write([old, slot(recordRate=24000 + age)], seconds_ago=age)
    topic.repeat([slot(recipeVersion=3, recipeProblem="no model at a.onnx"), *fleet])

    page.open(console().url)
    page.shows(".chip", "1,000 All")
    assert page.texts(".name")[:5] == ["cam-900", "cam-700", "cam-0", "cam-1", "cam-2"]
    until(lambda: page.script(DRAWN) > 10)
    assert page.script(DRAWN) < 40
    page.shoot("wall")

    page.press("v")
    until(lambda: page.script(SCROLL) == 1000)
    assert page.texts(".name")[-1] == "cam-999"
    assert page.script(DRAWN) < 40

    page.press("/", "unauth")
    until(lambda: page.texts(".name") == ["cam-900"])
    page.press(Keys.ESCAPE, Keys.ARROW_DOWN, Keys.ARROW_DOWN)
    page.shoot("table")
    page.press(Keys.ENTER)
    page.shows("h1", "cam-700")
    page.shows(".problem", "BLANK", "one colour", "Cure", "lens")
    page.shows("#episodes tr", "SEQUENCE_GAP", "40 frame", "producer")
    page.shows("figcaption", "yolo", "640 × 640 × 3")
    assert page.script(PIXEL, 320, 130)[3] == 0, "padding"
    assert page.script(PIXEL, 320, 150)[:3] == pytest.approx(PICTURE, abs=4)
    assert page.script(PIXEL, 320, 410)[1] > 200, "the box's lower edge"
    page.shoot("camera")
    page.press(Keys.ARROW_LEFT)
    page.shows("#camera", "cam-900", "401 Unauthorized", "No picture")

    page.click("#to-job")
    page.shows("#job", "25,000", "1.5 s", "0123abcd", "version 3", "no model at a.onnx")
    page.click("#theme")


def test_names_and_messages_are_only_text(topic, console, page):
    markup = ODD_NAMES[0]
    picture = preview(recipe=markup, label=markup)
    fleet = [stream(n, "WARNING", n, markup, preview=picture) for n in ODD_NAMES]
    job = slot(job=markup, device=markup, recipes={markup: markup})
    topic.create()
    topic.repeat([job, *fleet, stream("one\u202etwo\n")])
    url = console().url

    page.open(url, width=400)
    page.shows(".chip", "8 All")
    assert set(page.texts(".name")) == {*ODD_NAMES, r"one\u202etwo\u000a"}
    page.shoot("narrow")
    for view in [{"view": "table"}, {"job": ""}, *({"camera": n} for n in ODD_NAMES)]:
        page.browser.get(f"{url}#{urlencode(view)}")
        page.shows("h1" if "view" not in view else ".table", view.get("camera", markup))
        page.shows("#pictures" if "camera" in view else "main", markup)
        assert page.script("return document.querySelector('main img')") is None
        assert not page.script(TOO_WIDE), view


def test_a_newcomer_finds_a_cure_and_changes_a_recipe(demo, page):
    page.open(demo.url, width=1280, height=640)
    page.shows(".tile.DOWN", "gate", "STREAM_SILENT")
    page.shows(".tile.FAILING", "yard", "CHECKSUM_MISMATCH")
    page.shows(".tile.WARNING", "cellar", "DARK")
    page.shows(".tile.WARNING", "roof", "OUT_OF_FOCUS")
    page.shows(".chip", "6 OK")
    until(lambda: page.script(DRAWN) >= 9)
    page.shoot("demo")
    page.click(".tile.FAILING")
    page.shows(".problem", "CHECKSUM_MISMATCH", "Cure Do not reuse a buffer")
    page.shoot("demo-broken")

    page.open(f"{demo.url}#camera=lobby")
    page.shows("figcaption", "balls", "1 box")
    page.shows("figcaption", "classifier", "224 × 224 × 3")
    page.shoot("demo-camera")
    demo.file.write_text(demo.file.read_text().replace("s: rgb", "s: gray"))
    subprocess.run(demo.apply, shell=True, check=True, timeout=120)
    page.shows("figcaption", "classifier", "224 × 224 × 1")
    page.shows("#pulse", "version 1")


def test_each_trouble_says_what_to_do(demo, topic, console, page, tmp_path):
    server = console()
    page.open(server.url)
    page.shows("#notice", "status topic does not exist", "create it")
    page.shoot("no-topic")

    topic.create()
    page.shows("#notice", "No job has reported", "Start the job")

    topic.repeat([slot(recordRate=0)])
    page.shows("#notice", "no camera has sent", "tensorfeed ingest")

    topic.repeat([slot(), stream("gate", preview=preview())])
    page.shows(".tile.OK", "gate")
    assert page.texts(".notice") == []

    with refused_camera(demo, topic, tmp_path):
        page.shows(".tile.DOWN", "locked", "CAMERA_DOWN", "401")
        assert "s3cret" not in page.texts("main")[0]
    topic.closed.set()

    demo.terminate()
    page.shows("#notice", "Kafka does not answer", "Start the brokers")
    page.shows("#pulse", "Not live")
    page.shows(".tile.UNKNOWN", "gate")
    page.shoot("kafka-down")

    server.terminate()
    page.shows("#notice", "console's server does not answer")

    page.open(console().url)
    page.shows("#notice", "Reading the status topic")
