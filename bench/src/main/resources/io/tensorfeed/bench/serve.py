"""Runs the Python peers for `tensorfeed bench`, a line of JSON at a time."""

import json
import os
import statistics
import sys
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy.typing as npt
from workload import Bytes, Done, Peer, Workload


def open_peer(name: str, work: Workload, done: Done) -> Peer:
    """Imports only what the peer needs, so that one missing library stops no other."""
    if name != "npp" and not name.startswith("pytorch"):
        import cpu_peers

        kinds = {
            "opencv": cpu_peers.OpenCv,
            "pillow": cpu_peers.Pillow,
            "opencv-decode": cpu_peers.DecodeAndResize,
            "libavcodec, opencv": cpu_peers.SoftwareVideo,
        }
        return kinds[name](work, done)
    import gpu_peers

    if name == "npp":
        import npp_peer

        return gpu_peers.OnGpu(work, done, lambda: npp_peer.Chain(work))
    return gpu_peers.pytorch(work, done, compiled=name == "pytorch-compiled")


class Worker:
    """One thread's peer, on its own share of the ring."""

    def __init__(self, name: str, work: Workload, share: list[Bytes]) -> None:
        self.work = work
        self.frames = cycle(share)
        self.submitted: deque[float] = deque()
        self.latencies: list[float] = []
        self.levels: list[float] | None = None
        self.peer = open_peer(name, work, self.done)

    def done(self, result: npt.NDArray[Any]) -> None:
        if self.levels is None:
            self.latencies.append(time.perf_counter() - self.submitted.popleft())
        else:
            index = len(self.levels) % len(self.work.expected)
            self.levels.append(self.work.levels_off(index, result))

    def check(self) -> float:
        levels: list[float] = []
        self.levels = levels
        batch = self.peer.batch
        for start in range(0, len(self.work.expected), batch):
            self.peer.submit(self.work.ring(start + batch)[start:])
        self.peer.drain()
        self.levels = None
        return max(levels)

    def run(self, until: float) -> list[float]:
        self.latencies = []
        while not self.latencies and not self.submitted or time.perf_counter() < until:
            self.submitted.extend([time.perf_counter()] * self.peer.batch)
            self.peer.submit(list(islice(self.frames, self.peer.batch)))
        self.peer.drain()
        return self.latencies


class WorkerGroup:
    def __init__(self, name: str, threads: int, work: Workload, size: int) -> None:
        shares = [work.ring(size)[thread::threads] for thread in range(threads)]
        self.workers = [Worker(name, work, share) for share in shares]
        self.pool = ThreadPoolExecutor(threads)
        # One alone first: compiling is for one thread at a time.
        first = self.workers[0].check()
        self.levels = max([first, *self.pool.map(Worker.check, self.workers[1:])])

    def run(self, seconds: float) -> dict[str, Any]:
        start, cpu = time.perf_counter(), time.process_time()
        runs = self.pool.map(lambda worker: worker.run(start + seconds), self.workers)
        latencies = [latency for run in runs for latency in run]
        peer = self.workers[0].peer
        return {
            "seconds": time.perf_counter() - start,
            "cpuSeconds": time.process_time() - cpu,
            "frames": len(latencies),
            "bytesUp": peer.bytes_up * len(latencies),
            "bytesDown": peer.bytes_down * len(latencies),
            "latencySeconds": statistics.median(latencies),
        }


class Server:
    def __init__(self) -> None:
        self.work: Workload | None = None
        self.groups: dict[int, WorkerGroup] = {}

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["do"] == "run":
            return self.groups[request["id"]].run(request["seconds"])
        work = self.load(request["workload"])
        group = WorkerGroup(request["peer"], request["threads"], work, request["ring"])
        self.groups[request["id"]] = group
        return {"levels": group.levels}

    def load(self, description: dict[str, Any]) -> Workload:
        """Frees the peers of the workload before."""
        if self.work is None or self.work.folder != Path(description["folder"]):
            for group in self.groups.values():
                group.pool.shutdown()
            self.groups = {}
            self.work = Workload.load(description)
        return self.work


def main() -> None:
    # Whatever a library prints must not pass for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    server = Server()
    for line in sys.stdin:
        try:
            answer = server.answer(json.loads(line))
        except ImportError as missing:
            answer = {"missing": str(missing)}
        except Exception as failure:
            answer = {"failure": f"{type(failure).__name__}: {failure}"[:500]}
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
