"""The process in which a student's code runs. Nothing here is trusted once that code has started."""

import contextlib
import marshal
import os
import signal
import sys
import threading
from collections.abc import Callable
from time import process_time
from types import FrameType
from typing import Any

from grader.sandbox.inside import boot, plain, program, wire
from grader.sandbox.inside.confine import Confinement
from grader.sandbox.inside.problem import Problem
from grader.sandbox.inside.student import Student

WINDOWS_STACK = 255 << 20  # the most that a thread may have there
MAIN_STACK = 100 << 20  # how far Linux leaves the main thread's stack room to grow


def main(stdlib: list[str]) -> None:
    """The entry point of a spawned worker. Its pipes arrive as the standard streams."""
    requests, replies = os.dup(0), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    boot.preload()
    settings, request = marshal.loads(Channel(requests, replies).receive()[1])
    confinement = Confinement(settings, boot.load_packages(settings, stdlib))
    boot.finish(stdlib)
    run(requests, replies, request, confinement.prepare(request))


class Channel:
    def __init__(self, requests: int, replies: int) -> None:
        self.requests, self.replies = requests, replies

    def receive(self) -> tuple[bytes, bytes]:
        tag, length = wire.HEADER.unpack(self._read(wire.HEADER.size))
        return tag, self._read(length)

    def _read(self, length: int) -> bytes:
        chunks = []
        while length:
            chunks.append(os.read(self.requests, min(length, 1 << 16)) or os._exit(0))
            length -= len(chunks[-1])
        return b"".join(chunks)

    def send(self, tag: bytes, text: str) -> None:
        data = wire.frame(tag, text.encode())
        while data:
            data = data[os.write(self.replies, data) :]


def run(requests: int, replies: int, request: dict[str, Any], confine: Callable[[], list[str]]) -> None:
    channel = Channel(requests, replies)
    stack = request["stack"]
    on_main_thread = request["may"] or (sys.platform == "linux" and stack <= MAIN_STACK)
    layers = confine()
    worker = Worker(channel, {"pid": os.getpid(), "layers": layers})
    signal.signal(signal.SIGTERM, worker.report_position)
    if on_main_thread:
        worker.serve()
    else:
        threading.stack_size(min(stack, WINDOWS_STACK) if os.name == "nt" else stack)
        thread = threading.Thread(target=worker.serve)
        thread.start()
        thread.join()


class Worker:
    def __init__(self, channel: Channel, greeting: dict[str, Any]) -> None:
        self._channel, self._greeting = channel, greeting
        self._folder = os.getcwd()

    def serve(self) -> None:
        self._thread = threading.get_ident()
        self._channel.send(wire.READY, plain.encode(self._greeting))
        tag, body = self._channel.receive()
        if tag == wire.EXECUTE:
            self._become_program(*marshal.loads(body))
        self._student = Student(self._folder, **marshal.loads(body))
        reply = self._attempt(self._student.load, 0)
        while True:
            self._flush()
            self._channel.send(*reply)
            tag, body = self._channel.receive()
            reply = self._sprint(marshal.loads(body)) if tag == wire.SPRINT else self._call(body)

    def _become_program(
        self, setup: dict[str, Any], command: list[str] | None, text: bytes, depth: int
    ) -> None:
        program.redirect(text, self._channel.requests, self._channel.replies)
        if command:
            program.execute(command)
        program.run_script(Student(self._folder, **setup), depth, self._folder)

    def _ask(self, number: int) -> Any:
        self._channel.send(wire.QUESTION, str(number))
        return marshal.loads(self._channel.receive()[1])

    def _sprint(self, calls: list[bytes]) -> tuple[bytes, str]:
        """A line a call, each a tag and its text, for as many calls as fit the time."""
        lines, deadline = [], process_time() + wire.SPRINT_SECONDS / 2
        for call in calls:
            tag, text = self._call(call)
            lines.append(tag.decode() + text)
            if process_time() > deadline:
                break
        return wire.ANSWER, "\n".join(lines)

    def _call(self, body: bytes) -> tuple[bytes, str]:
        reload, most_items, depth = wire.CALL_HEADER.unpack_from(body)
        arguments, problem_at, each_at = marshal.loads(body[wire.CALL_HEADER.size :])
        if problem_at is not None:
            arguments[problem_at] = Problem(arguments[problem_at], self._ask)
        return self._attempt(self._student.call, most_items, arguments, each_at, reload, depth)

    def _attempt(
        self, action: Callable[..., object], most_items: int, *arguments: object
    ) -> tuple[bytes, str]:
        try:
            return wire.ANSWER, plain.encode(action(*arguments), most_items)
        except BaseException as error:
            return wire.ERROR, plain.describe(error, self._folder)

    def _flush(self) -> None:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]

    def report_position(self, signal_number: int, frame: FrameType | None) -> None:
        """Asked just before a kill, so that a timeout can say where the code was."""
        with contextlib.suppress(BaseException):
            self._flush()
            stack = plain.stack(sys._current_frames()[self._thread], self._folder)
            self._channel.send(wire.ERROR, plain.encode({"frames": stack}))
        os._exit(1)
