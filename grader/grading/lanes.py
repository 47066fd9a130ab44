"""A lane is a process with a runner of its own. There is one for each core, so judging is parallel too."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from multiprocessing.queues import SimpleQueue
from multiprocessing.util import Finalize
from typing import Any

from grader.exercise import Exercise
from grader.grading.runner import Runner, Task
from grader.sandbox import headstart
from grader.sandbox.box import Policy

_runner: Runner


class Lanes:
    def __init__(self, exercises: tuple[Exercise, ...], policy: Policy, width: int) -> None:
        self.width = width
        self._setup = exercises, policy
        self._pool = self._open()

    def _open(self) -> ProcessPoolExecutor:
        # A fork inherits the solved exercises for nothing, but is safe only with no other thread about.
        context = multiprocessing.get_context(
            "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
        )
        numbers: SimpleQueue[int] = context.SimpleQueue()
        for number in range(self.width):
            numbers.put(number)
        pool = ProcessPoolExecutor(self.width, context, _start, (*self._setup, numbers))
        pool.submit(int)  # forked lanes all start now
        headstart.keep_only(None)
        return pool

    def submit(self, task: Task) -> "Future[Any]":
        try:
            return self._pool.submit(_run, task)
        except BrokenProcessPool:
            self._pool.shutdown()
            self._pool = self._open()
            return self._pool.submit(_run, task)

    def close(self, abandon: bool) -> None:
        if abandon:
            for lane in multiprocessing.active_children():
                lane.terminate()
        self._pool.shutdown(cancel_futures=True)


def _start(exercises: tuple[Exercise, ...], policy: Policy, numbers: "SimpleQueue[int]") -> None:
    global _runner
    headstart.keep_only(numbers.get())
    _runner = Runner(exercises, policy)
    Finalize(None, _runner.close, exitpriority=0)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _run(task: Task) -> object:
    try:
        return task.perform(_runner)
    except _Leaving:
        _runner.close()
        os._exit(1)


class _Leaving(SystemExit):
    """Unwinds a lane, so that its worker is stopped and its folder removed."""


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Leaving


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os.kill(os.getpid(), signal.SIGTERM)
