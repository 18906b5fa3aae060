"""Cameras on a real RTSP server, and a network that misbehaves on request."""

import json
import socket
import struct
import threading
from contextlib import contextmanager, suppress

from stack import running, said

USER, PASSWORD = "walrus", "quince!7#@"
RTP, RTCP = 0, 1
SECONDS_FROM_1900_TO_1970 = 2_208_988_800


class Server:
    def __init__(self, folder, port, process):
        self.folder = folder
        self.port = port
        self.process = process

    def published(self, path, times=1):
        pattern = ".*".join([f"is publishing to path '{path}'"] * times)
        said(self.process, self.folder / "rtsp.log", pattern)

    def camera(self, path, clip):
        """Plays the clip again and again, at its own speed."""
        return running(
            self.folder / f"{path}.log",
            *("ffmpeg", "-re", "-stream_loop", -1, "-i", clip, "-c", "copy"),
            *("-f", "rtsp", "-rtsp_transport", "tcp"),
            f"rtsp://127.0.0.1:{self.port}/{path}",
        )


@contextmanager
def rtsp_server(folder, port):
    """RTSP over TCP alone. Anyone may publish, and only one user may read."""
    settings = dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False) | {
        "rtspAddress": f"127.0.0.1:{port}",
        "rtspTransports": ["tcp"],
        "authInternalUsers": [
            {"user": "any", "permissions": [{"action": "publish"}]},
            {"user": USER, "pass": PASSWORD, "permissions": [{"action": "read"}]},
        ],
        "paths": {"all_others": {}},
    }
    (folder / "rtsp.yml").write_text(json.dumps(settings))
    log = folder / "rtsp.log"
    with running(log, "mediamtx", folder / "rtsp.yml") as process:
        said(process, log, "listener opened")
        yield Server(folder, port, process)


def rtp_time(packet):
    return struct.unpack_from("!I", packet, 4)[0]


def sender_report(packet, seconds):
    """Says that this RTP packet's picture was captured at this whole second."""
    ntp = (seconds + SECONDS_FROM_1900_TO_1970) << 32
    head = struct.pack("!BBH4s", 0x80, 200, 6, packet[8:12])
    return head + struct.pack("!QIII", ntp, rtp_time(packet), 0, 0)


class Network:
    """A proxy. `carry(channel, packet)` gives what arrives in each packet's place."""

    def __init__(self, server, carry):
        self.server = server
        self.carry = carry
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.start(self.accept)

    def start(self, work, *args):
        def until_closed():
            with suppress(OSError, struct.error):
                work(*args)
            for end in args:
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)

        threading.Thread(target=until_closed, daemon=True).start()

    def accept(self):
        while True:
            reader, _ = self.listener.accept()
            server = socket.create_connection(("127.0.0.1", self.server.port))
            self.start(self.requests, reader, server)
            self.start(self.answers, reader, server)

    def requests(self, reader, server):
        while data := reader.recv(4096):
            server.sendall(data)

    def answers(self, reader, server):
        """Among RTSP's text, each packet follows a $, its channel and its length."""
        stream = server.makefile("rb")
        while first := stream.read(1):
            if first != b"$":
                reader.sendall(first + stream.readline())
                continue
            channel, length = struct.unpack("!BH", stream.read(3))
            for way, packet in self.carry(channel, stream.read(length)):
                reader.sendall(struct.pack("!cBH", b"$", way, len(packet)) + packet)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
