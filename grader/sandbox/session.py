"""One worker, from its start to its end: the harness's side of the protocol."""

import contextlib
import marshal
import os
import signal
import time
from collections.abc import Callable
from typing import Any, Protocol

from grader.sandbox.inside import wire
from grader.sandbox.interface import (
    BYTES_A_BYTE,
    PRINT_LIMIT,
    Clock,
    Command,
    Ending,
    Facts,
    Killed,
    Overhead,
    Request,
    SandboxFault,
)
from grader.sandbox.process import Process
from grader.sandbox.watchdog import TICK, Watchdog

REPLIES = {wire.ANSWER: Ending.ANSWERED, wire.ERROR: Ending.RAISED}
START_SECONDS = 120  # a worker imports its packages first
LAST_WORDS_SECONDS = 0.1
BEGIN_SECONDS = 0.1  # of CPU time, within which the calls of a batch may begin
LIMITS_A_LOAD = 3  # each top-level statement has the time limit to itself, until they have used this many
REPORT_BYTES = 1 << 20
LOG_BYTES = 256 << 20
TRACE_BYTES = 8 << 20
QUESTION_SECONDS = 5e-5  # of a worker's CPU time, for one round trip
# A worker can send no signal, so these, which its own faults and timers raise, are the only ones that it can cause.
OWN_SIGNALS = {"SEGV", "BUS", "FPE", "ILL", "ABRT", "TRAP", "SYS", "PIPE", "XFSZ", "ALRM", "VTALRM", "PROF"}


class Oracle(Protocol):
    def reply(self, question: bytes) -> bytes | None: ...


class Session:
    def __init__(self, process: Process, setup: dict[str, Any], watch: Callable[[int], Watchdog]) -> None:
        self._process, self._inbox = process, bytearray()
        self._status: int | None = None
        self.keeps_order = process.keeps_order  # what it prints arrives before the reply that follows
        self.is_idle = False  # it has replied to its last call, and can take another
        try:
            process.send(wire.frame(wire.SETUP, marshal.dumps(setup)))
            if not (frame := self._next_frame(START_SECONDS)):
                reason = self.stop().strip().rpartition("\n")[2]
                raise SandboxFault(f"a worker did not start: {reason or 'no reason given'}")
            self._pid, confinement = marshal.loads(frame[1])
            self.layers, self.lacking = confinement["layers"], confinement["lacking"]
            self._watchdog = watch(self._pid)
        except BaseException:
            self.stop()
            raise

    def load(self, depth: int, clock: Clock) -> Facts:
        """Run the program's top level. The answer lists the statements that failed."""
        return self._exchange(wire.frame(wire.LOAD, marshal.dumps(depth)), clock, REPORT_BYTES)

    def call(self, request: Request, clock: Clock, oracle: Oracle | None = None) -> Facts:
        """Make the first call. `oracle` replies to questions that the worker asks in the middle of it."""
        facts = self._exchange(request.frame, clock, request.answer_bytes, oracle, request.overhead)
        self.is_idle = facts.ending in (Ending.ANSWERED, Ending.RAISED)
        return facts

    def call_again(self, requests: list[Request], clock: Clock, oracle: Oracle | None = None) -> list[Facts]:
        """Make more calls, all on one clock. Return the replies to those that had time to begin; or none, past a limit."""
        self._process.prints.clear()
        self.is_idle = False
        opening = marshal.dumps((len(requests), min(BEGIN_SECONDS, clock.patience / 3)))
        batch = b"".join([wire.frame(wire.AGAIN, opening), *(each.frame for each in requests)])
        # Only the least overhead is excused, so that no call can use up another's.
        overhead = Overhead._make(map(min, zip(*(each.overhead for each in requests), strict=True)))
        most = REPORT_BYTES + max(each.answer_bytes for each in requests)
        facts = self._exchange(batch, clock, most, oracle, overhead)
        if facts.ending is not Ending.ANSWERED:
            return []
        frames, replies, log = bytearray(facts.data), list[Facts](), b""
        while reply := wire.take_frame(frames):
            tag, body = reply
            if tag == wire.LOG:
                log = body
                continue
            if (
                tag not in REPLIES
                or len(replies) == len(requests)
                or len(body) > requests[len(replies)].answer_bytes
            ):
                return []
            replies.append(Facts(REPLIES[tag], body, log=log))
            log = b""
        self.is_idle = not frames
        return replies if self.is_idle else []

    @property
    def seconds(self) -> float:
        """Return the CPU time that the worker had used at its last reply."""
        return self._watchdog.cpu

    def trace(
        self,
        request: Request,
        script: tuple[list[str], str] | None,
        most_steps: int,
        watches: list[Any],
        clock: Clock,
        oracle: Oracle | None,
    ) -> Facts:
        """Load the program and call it, or run it whole with these arguments and this input. The answer is what the tracer saw."""
        opening = wire.frame(wire.TRACE, marshal.dumps((script, most_steps, watches)))
        return self._exchange(opening + request.frame, clock, TRACE_BYTES, oracle)

    def execute(self, command: Command, input_file: str, depth: int, clock: Clock, most: int) -> Facts:
        """Run a whole program. The facts hold the last `most` bytes of its output."""
        watchdog, output = self._watchdog, self._inbox
        watchdog.begin(clock)
        self._process.send(wire.frame(wire.EXECUTE, marshal.dumps((*command, input_file, depth))))
        while self._receive():
            del output[:-most]
            if ending := Ending.PRINTS if watchdog.received > PRINT_LIMIT else watchdog.while_waiting():
                return Facts(ending)
        facts = self._died()
        if facts.ending is Ending.DIED and (facts.status or 0) >= 0:
            return Facts(Ending.ANSWERED, bytes(output), facts.status)
        return facts

    def printed(self) -> str:
        """Return what was printed during the last call."""
        return self._process.prints.text() if self.is_idle and self.keeps_order else self.stop()

    def stop(self) -> str:
        """End the process, and return what it printed."""
        if self._status is None:
            self._status, self.is_idle = 0, False
            self._status = self._process.stop()
        return self._process.prints.text()

    def _exchange(
        self,
        frame: bytes,
        clock: Clock,
        most_bytes: int,
        oracle: Oracle | None = None,
        overhead: Overhead | None = None,
    ) -> Facts:
        process, watchdog, inbox = self._process, self._watchdog, self._inbox
        statement, log, spent = b"", b"", 0.0
        free_seconds, free_memory, self._free_questions = overhead or Overhead()
        watchdog.begin(clock)
        watchdog.excuse(free_seconds, free_memory)
        process.send(frame)
        while self._receive():
            while reply := wire.take_frame(self._inbox):
                tag, body = reply
                if tag == wire.QUESTION and not inbox and oracle:
                    if not self._answer(body, oracle):
                        return Facts(Ending.GARBLED)
                elif tag == wire.STATEMENT and len(body) < 1000:
                    if ending := watchdog.on_reply():
                        return Facts(ending, statement=statement)
                    statement, spent = body, spent + watchdog.seconds_spent()
                    if spent < LIMITS_A_LOAD * clock.seconds and frame[:1] == wire.LOAD:
                        watchdog.begin(clock)
                    process.send(wire.frame(wire.REPLY, b""))
                elif tag == wire.LOG:
                    log = body
                elif tag in REPLIES and not inbox and len(body) <= most_bytes:
                    if ending := watchdog.on_reply():
                        return Facts(ending, statement=statement)
                    return Facts(REPLIES[tag], body, log=log)
                else:
                    return Facts(Ending.OVERSIZE if len(body) > most_bytes else Ending.GARBLED)
            most = LOG_BYTES if inbox[:1] == wire.LOG else most_bytes
            if len(inbox) >= wire.HEADER.size and wire.HEADER.unpack_from(inbox)[1] > most:
                return Facts(Ending.OVERSIZE if inbox[:1] == wire.ANSWER else Ending.GARBLED)
            if ending := watchdog.while_waiting():
                return Facts(ending, self._last_words(ending), statement=statement)
        return self._died()._replace(statement=statement)

    def _answer(self, question: bytes, oracle: Oracle) -> bool:
        """Reply to a question. Return False if no honest worker would ask it."""
        start = time.monotonic()
        if (told := oracle.reply(question)) is None:
            return False
        self._free_questions -= 1
        if self._free_questions >= 0:
            self._watchdog.excuse(QUESTION_SECONDS, BYTES_A_BYTE * len(told), time.monotonic() - start)
        self._process.send(wire.frame(wire.REPLY, told))
        self._watchdog.conversing = True
        return True

    def _receive(self) -> bool:
        """Wait a moment for more of the replies. Returns False once their pipe is closed."""
        if data := self._process.receive(TICK):
            self._inbox += data
            self._watchdog.received += len(data)
        return data != b""

    def _next_frame(self, seconds: float) -> tuple[bytes, bytes] | None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and (data := self._process.receive(TICK)) != b"":
            self._inbox += data or b""
            if (frame := wire.take_frame(self._inbox)) or len(self._inbox) > REPORT_BYTES:
                return frame
        return None

    def _died(self) -> Facts:
        ending, was_exiting = self._watchdog.on_reply() or Ending.DIED, self._watchdog.meter.exiting()
        self.stop()
        status = self._status if was_exiting else 0  # it had only closed its pipe, and the kill was ours
        name = next((each.name[3:] for each in signal.Signals if -each == status), status)
        if ending is Ending.DIED and (status or 0) < 0 and name not in OWN_SIGNALS:
            raise Killed(f"the worker was ended by signal {name} from outside, perhaps for want of memory")
        return Facts(ending, status=status)

    def _last_words(self, ending: Ending) -> bytes:
        """Ask a worker that has passed a limit where it was."""
        if ending is Ending.INTERRUPTED or not hasattr(signal, wire.WHERE_SIGNAL):
            return b""
        with contextlib.suppress(OSError):
            os.kill(self._pid, getattr(signal, wire.WHERE_SIGNAL))
        frame = self._next_frame(LAST_WORDS_SECONDS)
        if frame and frame[0] == wire.QUESTION:  # it was already on its way
            frame = wire.take_frame(self._inbox) or self._next_frame(LAST_WORDS_SECONDS)
        return frame[1] if frame and frame[0] == wire.POSITION else b""
