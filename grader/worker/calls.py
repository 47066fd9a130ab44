"""Serves the harness's requests in a confined process: load the solver, call it, trace it, or become a program."""

import contextlib
import gc
import io
import marshal
import os
import random
import signal
import sys
import threading
from array import array
from collections.abc import Callable
from time import process_time
from traceback import walk_stack
from types import FrameType
from typing import Any

from grader.sandbox.inside import wire
from grader.sandbox.inside.boot import Installed
from grader.sandbox.inside.channel import Channel
from grader.worker import blame, model, plain, program, toplevel
from grader.worker.problem import BOTH_ENDS, Problem, TwoWayProblem
from grader.worker.student import Student
from grader.worker.toplevel import Statement
from grader.worker.tracing.tracer import Tracer, never_wait
from grader.worker.tracing.watcher import Watcher

WINDOWS_STACK = 255 << 20  # the most that a thread may have there
# Only the main thread may handle signals. Linux leaves its stack some 128 MB, which does for up to this much asked.
MAIN_STACK = 540 << 20
MOST_FAILURES = 200  # of top-level statements, in one reply


def run(channel: Channel, request: dict[str, Any], greeting: dict[str, Any], installed: Installed) -> None:
    """Serve one session. The sandbox calls this once the process is confined."""
    if request["may"]:
        program.become(channel, greeting)
    worker = Worker(channel, greeting, installed)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or one from outside would look like the solver's exception
    if hasattr(signal, wire.WHERE_SIGNAL):
        signal.signal(getattr(signal, wire.WHERE_SIGNAL), worker.report_position)
    stack = request["stack"]
    if sys.platform == "linux" and stack <= MAIN_STACK:
        worker.serve()
    else:
        threading.stack_size(min(stack, WINDOWS_STACK) if os.name == "nt" else stack)
        thread = threading.Thread(target=worker.serve)
        thread.start()
        thread.join()
    sys.exit(worker.exit_status)


def unpacked(request: bytes, log: "array[int]", ask: Callable[[int], Any]) -> list[Any]:
    """Return a request's fields, with a `problem` among the arguments if it has one."""
    arguments, problem_at, *rest = wire.loads(request)
    if problem_at is not None:
        gc.disable()  # a table has no cycles, and the collector would look through it again and again as it grows
        problem = Problem(wire.loads(arguments[problem_at]), log, ask)
        gc.enable()
        arguments[problem_at] = TwoWayProblem(problem) if problem.initial == BOTH_ENDS else problem
    return [arguments, *rest]


def called(
    function: Callable[..., Any], arguments: list[Any], each_at: int | None, model_states: int
) -> object:
    """Return the function's answer; or its answer for each item of one argument; or what its model leads to."""
    if model_states:
        return model.explored(function(*arguments), model_states)
    if each_at is None:
        return function(*arguments)
    before, after = arguments[:each_at], arguments[each_at + 1 :]
    return [function(*before, item, *after) for item in arguments[each_at]]


def _seed() -> None:
    random.seed(0)
    if numpy := sys.modules.get("numpy.random"):
        numpy.seed(0)


class Worker:
    def __init__(self, channel: Channel, greeting: dict[str, Any], installed: Installed) -> None:
        self._channel, self._greeting, self._installed = channel, greeting, installed
        self._failures: list[dict[str, Any]] = []
        self.exit_status: Any = 1

    def serve(self) -> None:
        self._thread = threading.get_ident()
        self._prepare(marshal.loads(self._channel.receive()[1]))
        self._channel.greet(self._greeting)

        tag, body = self._channel.receive()
        if tag == wire.EXECUTE:
            self.exit_status = self._run_script(*marshal.loads(body))
            return
        if tag == wire.TRACE:
            self._trace(*marshal.loads(body))
            return
        sys.setrecursionlimit(marshal.loads(body))
        self._student.on_statement = self._announce
        self._channel.send(*self._attempt(self._load))
        self._student.on_statement = lambda statement: None
        self._channel.write(self._call(self._channel.receive()[1], reload=False))
        while True:
            self._call_again(*marshal.loads(self._channel.receive()[1]))

    def _prepare(self, setup: dict[str, Any]) -> None:
        sources = (os.path.abspath(os.path.join(setup["home"], name)) for name in setup["sources"])
        if self._installed.listed:
            toplevel.import_submodules(self._installed.listed, sources)
        self._student = Student(setup, is_confined=bool(self._greeting["layers"]))
        self._student.on_failure = self._note_failure
        _seed()

    def _run_script(self, command: list[str], _: object, input_file: str, depth: int) -> object:
        program.redirect(input_file, self._channel)
        sys.argv = command
        sys.setrecursionlimit(depth)
        return program.run_script(self._student)

    def _load(self) -> object:
        """Run the top level, and return the statements that failed."""
        try:
            self._student.load()
        except BaseException:
            if not self._failures:  # or else the next process, which skips those, may fare better
                raise
        return self._failures

    def _announce(self, statement: Statement) -> None:
        self._channel.send(wire.STATEMENT, plain.encode(self._identify(statement)))
        self._channel.receive()

    def _identify(self, statement: Statement) -> list[object]:
        return [self._student.name_of(statement.path), statement.number, statement.line]

    def _note_failure(self, statement: Statement, error: BaseException) -> None:
        if len(self._failures) < MOST_FAILURES:
            report = blame.describe(error, self._student)
            self._failures.append(
                report | {"statement": self._identify(statement), "unasked": self._student.is_unasked}
            )

    def _unpacked(self, request: bytes) -> list[Any]:
        self._log = array("I")
        return unpacked(request, self._log, self._ask)

    def _trace(self, script: tuple[list[str], str] | None, most_steps: int, watches: list[Any]) -> None:
        """Trace a call; or, given its arguments and input, a whole program. With `watches`, follow only those."""

        def finish(trace: dict[str, Any]) -> None:
            self._channel.send(wire.ANSWER, plain.encode(trace))
            os._exit(0)  # no exception would get past a solver's own `except`

        never_wait()
        arguments, *_, most_items, depth = self._unpacked(self._channel.receive()[1])
        sys.setrecursionlimit(depth)
        given = self._student, most_steps, finish
        tracer = Watcher(*given, watches) if watches else Tracer(*given)
        if script:
            sys.argv, sys.stdin = script[0], io.TextIOWrapper(io.BytesIO(script[1].encode()))
            finish(tracer.run(self._student.run_as_main))
        self._student.load()
        # A generator runs only as its answer is read.
        finish(tracer.run(lambda: plain.encode(self._student.function(*arguments), most_items)))

    def _call_again(self, calls: int, seconds: float) -> None:
        """Make as many of the calls as can begin within that CPU time, and reply to them together."""
        replies, end = list[bytes](), process_time() + seconds
        for _ in range(calls):
            # Read one at a time, so that each takes the memory of the last and no new pages.
            body = self._channel.receive()[1]
            if not replies or process_time() < end:
                replies.append(self._call(body, reload=True))
        self._channel.write(wire.frame(wire.ANSWER, b"".join(replies)))

    def _call(self, body: bytes, reload: bool) -> bytes:
        """Return the frames of the reply."""
        arguments, each_at, model_states, keeps_types, most_items, depth = self._unpacked(body)

        def call() -> object:
            if reload:
                self._student.unload()
                _seed()
                sys.setrecursionlimit(depth)
                self._student.load()
            # A top level may lower the limit, in the belief that it raises it.
            sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
            answer = called(self._student.function, arguments, each_at, model_states)
            return plain.tagged(answer, most_items) if keeps_types else answer

        tag, text = self._attempt(call, most_items)
        log = wire.frame(wire.LOG, self._log.tobytes()) if self._log else b""
        return log + wire.frame(tag, text.encode())

    def _ask(self, number: int) -> Any:
        self._channel.send(wire.QUESTION, str(number))
        return wire.loads(self._channel.receive()[1])

    def _attempt(self, action: Callable[[], object], most_items: int = 0) -> tuple[bytes, str]:
        try:
            return wire.ANSWER, plain.encode(action(), most_items)
        except BaseException as error:
            return wire.ERROR, plain.encode(blame.describe(error, self._student))
        finally:
            self._flush()

    def _flush(self) -> None:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            with contextlib.suppress(Exception):
                stream.flush()  # type: ignore[union-attr]

    def report_position(self, signal_number: int, frame: FrameType | None) -> None:
        """Send where the code is, and exit. The harness asks this just before it kills a worker that is over a limit."""
        with contextlib.suppress(BaseException):
            self._flush()
            trail = blame.sites(walk_stack(sys._current_frames()[self._thread]), self._student)[::-1]
            self._channel.send(wire.POSITION, plain.encode({"frames": blame.frames_of(trail, self._student)}))
        os._exit(1)
