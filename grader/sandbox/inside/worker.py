"""The process in which a student's code runs. Nothing here is trusted once that code has started."""

import contextlib
import marshal
import os
import signal
import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any

from grader.sandbox.inside import boot, plain, wire
from grader.sandbox.inside.confine import Confinement
from grader.sandbox.inside.student import Student

WINDOWS_STACK = 255 << 20  # the most that a thread may have there
MAIN_STACK = 100 << 20  # how far Linux leaves the main thread's stack room to grow


def main(stdlib: list[str]) -> None:
    """The entry point of a spawned worker. Its pipes arrive as the standard streams."""
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    boot.preload()
    settings, request = marshal.loads(Channel(requests, replies).receive())
    confinement = Confinement(settings, boot.load_packages(settings["packages"], stdlib))
    boot.finish(stdlib)
    run(requests, replies, request, confinement.prepare(request))


class Channel:
    def __init__(self, requests: int, replies: int) -> None:
        self._requests = open(requests, "rb", closefd=False)  # noqa: SIM115
        self._replies = replies

    def receive(self) -> bytes:
        header = self._requests.read(wire.HEADER.size)
        if not header:
            os._exit(0)
        return self._requests.read(wire.HEADER.unpack(header)[1])

    def send(self, tag: bytes, text: str) -> None:
        data = wire.frame(tag, text.encode())
        while data:
            data = data[os.write(self._replies, data) :]


def run(requests: int, replies: int, request: dict[str, Any], confine: Callable[[], list[str]]) -> None:
    channel = Channel(requests, replies)
    stack = request["stack"]
    on_main_thread = sys.platform == "linux" and stack <= MAIN_STACK
    layers = confine()
    worker = Worker(channel, request["depth"], {"pid": os.getpid(), "layers": layers})
    signal.signal(signal.SIGTERM, worker.report_position)
    if on_main_thread:
        worker.serve()
    else:
        threading.stack_size(min(stack, WINDOWS_STACK) if os.name == "nt" else stack)
        thread = threading.Thread(target=worker.serve)
        thread.start()
        thread.join()


class Worker:
    def __init__(self, channel: Channel, depth: int, greeting: dict[str, Any]) -> None:
        self._channel, self._depth, self._greeting = channel, depth, greeting
        self._streams = sys.stdout, sys.stderr
        self._folder = os.getcwd()

    def serve(self) -> None:
        self._thread = threading.get_ident()
        self._channel.send(wire.READY, plain.encode(self._greeting))
        student = Student(self._folder, self._depth, **marshal.loads(self._channel.receive()))
        self._reply(student.load)
        while True:
            body = self._channel.receive()
            reload, most_items = wire.CALL_HEADER.unpack_from(body)
            arguments = marshal.loads(body[wire.CALL_HEADER.size :])
            self._reply(student.call, arguments, reload, most_items=most_items)

    def _reply(self, action: Callable[..., object], *arguments: object, most_items: int = 0) -> None:
        sys.stdout, sys.stderr = self._streams
        try:
            tag, text = wire.ANSWER, plain.encode(action(*arguments), most_items)
        except BaseException as error:
            tag, text = wire.ERROR, plain.describe(error, self._folder)
        self._flush()
        self._channel.send(tag, text)

    def _flush(self) -> None:
        for stream in self._streams:
            try:  # noqa: SIM105 (this runs for every case)
                stream.flush()
            except Exception:
                pass

    def report_position(self, signal_number: int, frame: FrameType | None) -> None:
        """Asked just before a kill, so that a timeout can say where the code was."""
        with contextlib.suppress(BaseException):
            self._flush()
            stack = plain.stack(sys._current_frames()[self._thread], self._folder)
            self._channel.send(wire.ERROR, plain.encode({"frames": stack}))
        os._exit(1)
