"""Writes a status topic as a job would, for fleets that two cores could not run."""

import base64
import io
import json
import threading
import time

from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic
from PIL import Image

PICTURE = (30, 120, 200)


def now():
    return int(time.time() * 1000)


def jpeg():
    file = io.BytesIO()
    Image.new("RGB", (320, 180), PICTURE).save(file, "JPEG")
    return base64.b64encode(file.getvalue()).decode()


def preview(recipe="yolo", label="person"):
    """A picture of 1280 by 720, which a letterbox halves, and a box in its middle."""
    tensor = {"recipe": recipe, "dtype": "float16", "layout": "prediction"}
    mapping = {"scaleX": 0.5, "scaleY": 0.5, "offsetX": 0, "offsetY": 140}
    box = {"x": 320, "y": 180, "width": 640, "height": 360, "score": 0.9}
    view = {
        "tensor": tensor | mapping | {"shape": [3, 640, 640]},
        "detections": [box | {"label": label}],
    }
    size = {"width": 1280, "height": 720}
    return size | {"timeMillis": now(), "jpeg": jpeg(), "recipes": [view]}


def stream(name, state="OK", code=None, message="", **more):
    faults = [{"code": code, "message": message, "sinceMillis": now()}] if code else []
    return {
        "kind": "stream",
        "streamId": name,
        "state": state,
        "sinceMillis": now(),
        "rate": 0 if state == "DOWN" else 25,
        "faults": faults,
        "findings": [],
    } | more


def slot(**more):
    return {
        "kind": "slot",
        "job": "test",
        "slots": 1,
        "backend": "cpu",
        "recordRate": 25000,
        "lagSeconds": 1.5,
        "hardwareDecoders": 7,
        "recipes": {"yolo": "0123abcd"},
    } | more


class Topic:
    def __init__(self, bootstrap, name):
        self.name = name
        self.settings = {"bootstrap.servers": bootstrap, "log_level": 0}
        self.producer = Producer(self.settings)
        self.repeated = []
        self.closed = threading.Event()
        threading.Thread(target=self.keep_writing, daemon=True).start()

    def create(self):
        admin = AdminClient(self.settings)
        admin.create_topics([NewTopic(self.name, 3)])[self.name].result()

    def write(self, statuses, seconds_ago=0):
        at = now() - seconds_ago * 1000
        for status in statuses:
            value = json.dumps(status | {"timeMillis": at})
            key = status.get("streamId", "slot")
            self.producer.produce(self.name, value, key, timestamp=at)
        self.producer.flush(10)

    def repeat(self, statuses):
        self.repeated = statuses
        self.write(statuses)

    def keep_writing(self):
        while not self.closed.wait(5):
            self.write(self.repeated)
