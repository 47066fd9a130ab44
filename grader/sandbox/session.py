"""One worker, from its start to its end: the harness's side of the protocol."""

import contextlib
import json
import marshal
import os
import signal
import time
from collections.abc import Callable
from typing import Any

from grader.sandbox.inside import wire
from grader.sandbox.job import PRINT_LIMIT, Ending, Facts, Program, Request, SandboxFault
from grader.sandbox.process import Process
from grader.sandbox.watchdog import TICK, Watchdog

Oracle = Callable[[bytes], bytes | None]

START_SECONDS = 120  # a spawned worker imports its packages first
LAST_WORDS_SECONDS = 0.1
KILLED = -9
ERROR_BYTES = 1 << 16
SPRINT_BYTES = 1 << 20
SLOW_IMPORT_CPU, SLOW_IMPORT_WALL = 0.1, 1.0


class Session:
    def __init__(
        self, process: Process, program: Program, folder: str, watch: Callable[[int], Watchdog]
    ) -> None:
        self._process, self.program, self._folder = process, program, folder
        self._inbox = bytearray()
        self._status: int | None = None
        self.slow_import = False
        self.calls = 0
        try:
            greeting = json.loads(self._greeting())
            self._pid, self.layers = greeting["pid"], greeting["layers"]
            self._watchdog = watch(self._pid)
        except BaseException:
            self.stop()
            raise

    def load(self) -> Facts:
        """Run the program's top level."""
        facts = self._exchange(
            wire.frame(wire.LOAD, marshal.dumps(self._setup())), self.program.import_seconds, ERROR_BYTES
        )
        self.slow_import = self._watchdog.cpu > SLOW_IMPORT_CPU or self._watchdog.wall > SLOW_IMPORT_WALL
        return facts

    def call(self, request: Request, oracle: Oracle | None = None) -> Facts:
        """`oracle` replies to questions that the worker asks in the middle of the call."""
        # A slow top level is not run again for each case. If its leftovers fail one, a new process retries it.
        reload = self.calls > 0 and not self.slow_import
        self.calls += 1
        return self._exchange(
            wire.frame(wire.CALL, request.body(reload)), request.seconds, request.answer_bytes, oracle
        )

    def sprint(self, requests: list[Request]) -> list[Facts]:
        """Make many calls in one exchange, and return the facts of the first so many: of none, on any mishap.

        The whole exchange must fit in the smallest of their time limits, so no call needs timing by itself.
        """
        bodies: list[bytes] = []
        room = SPRINT_BYTES
        for request in requests:
            bodies.append(request.body(reload=bool(self.calls or bodies)))
            if (room := room - len(bodies[-1])) < 0:
                break
        self.calls += len(bodies)
        seconds = min(wire.SPRINT_SECONDS, *(request.seconds for request in requests))
        facts = self._exchange(wire.frame(wire.SPRINT, marshal.dumps(bodies)), seconds, SPRINT_BYTES)
        lines = facts.data.split(b"\n")[: len(bodies)] if facts.ending is Ending.ANSWERED else []
        return [
            Facts(Ending.ANSWERED if line[:1] == wire.ANSWER else Ending.RAISED, line[1:]) for line in lines
        ]

    def execute(self, command: list[str] | None, text: bytes, seconds: float, most_bytes: int) -> Facts:
        """Run a command, or else the program's own file as a script. The facts hold the end of its output."""
        watchdog, output = self._watchdog, self._inbox
        watchdog.begin(seconds)
        self._process.send(
            wire.frame(wire.EXECUTE, marshal.dumps((self._setup(), command, text, self.program.depth)))
        )
        self.calls += 1
        while (data := self._process.receive(TICK)) != b"":
            output += data or b""
            watchdog.received += len(data or b"")
            del output[:-most_bytes]
            if ending := Ending.PRINTS if watchdog.received > PRINT_LIMIT else watchdog.while_waiting():
                return Facts(ending)
        facts = self._died()
        # It may have closed its output and been killed by us just before it would have exited.
        if facts.ending is Ending.DIED and ((facts.status or 0) >= 0 or facts.status == KILLED):
            return Facts(Ending.ANSWERED, bytes(output), max(0, facts.status or 0))
        return facts

    def read(self, name: str) -> bytes:
        with open(os.path.join(self._folder, name), "rb") as file:
            return file.read()

    @property
    def has_printed(self) -> bool:
        return self._process.prints.total > 0

    def _setup(self) -> dict[str, Any]:
        program = self.program
        beside = os.path.dirname(program.submit) + "/"
        own = {
            name.removeprefix(beside).removesuffix(".py").removesuffix("/__init__") for name in program.files
        }
        return {
            "submit": program.submit,
            "adapter": program.adapter,
            "function": program.function,
            "own": own,
        }

    def stop(self) -> str:
        """End the process, and return what it printed."""
        if self._status is None:
            self._status = 0
            self._status = self._process.stop()
        return self._process.prints.text()

    def _greeting(self) -> bytes:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and (data := self._process.receive(1)) != b"":
            self._inbox += data or b""
            if frame := self._take_frame():
                return frame[1]
        reason = self.stop().strip().rpartition("\n")[2]
        raise SandboxFault(f"a worker did not start: {reason or 'no reason given'}")

    def _exchange(self, frame: bytes, seconds: float, most_bytes: int, oracle: Oracle | None = None) -> Facts:
        process, watchdog, inbox = self._process, self._watchdog, self._inbox
        watchdog.begin(seconds)
        process.send(frame)
        while True:
            data = process.receive(TICK)
            if data == b"":
                return self._died()
            if data:
                inbox += data
                watchdog.received += len(data)
            if len(inbox) >= wire.HEADER.size:
                tag, length = wire.HEADER.unpack_from(inbox)
                if tag not in (wire.ANSWER, wire.ERROR, wire.QUESTION):
                    return Facts(Ending.GARBLED)
                if length > most_bytes:
                    return Facts(Ending.OVERSIZE)
                reply = self._take_frame()
                if reply and tag == wire.QUESTION:
                    if inbox or not oracle or (told := oracle(reply[1])) is None:
                        return Facts(Ending.GARBLED)
                    process.send(wire.frame(wire.REPLY, told))
                    watchdog.conversing = True
                elif reply:
                    if ending := watchdog.on_reply() or (Ending.GARBLED if inbox else None):
                        return Facts(ending)
                    return Facts(Ending.ANSWERED if tag == wire.ANSWER else Ending.RAISED, reply[1])
            if ending := watchdog.while_waiting():
                return Facts(ending, self._last_words())

    def _take_frame(self) -> tuple[bytes, bytes] | None:
        if len(self._inbox) < wire.HEADER.size:
            return None
        tag, length = wire.HEADER.unpack_from(self._inbox)
        end = wire.HEADER.size + length
        if len(self._inbox) < end:
            return None
        body = bytes(self._inbox[wire.HEADER.size : end])
        del self._inbox[:end]
        return tag, body

    def _died(self) -> Facts:
        ending = self._watchdog.on_reply() or Ending.DIED
        was_exiting = self._watchdog.exiting()
        self.stop()
        if (
            ending is Ending.DIED and was_exiting and self._status == KILLED
        ):  # a worker cannot send that signal
            raise SandboxFault(
                "the worker was killed from outside, perhaps because the machine ran out of memory"
            )
        return Facts(ending, status=self._status)

    def _last_words(self) -> bytes:
        """Ask a worker that has passed a limit where it was."""
        with contextlib.suppress(OSError):
            os.kill(self._pid, signal.SIGTERM)
        deadline = time.monotonic() + LAST_WORDS_SECONDS
        while time.monotonic() < deadline and len(self._inbox) < ERROR_BYTES:
            if (data := self._process.receive(TICK)) == b"":
                break
            self._inbox += data or b""
            if frame := self._take_frame():
                return frame[1] if frame[0] == wire.ERROR else b""
        return b""
