"""A lane is a process with a runner of its own. There is one for each core, so judging is parallel too."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import wait
from multiprocessing.util import Finalize
from typing import Any, cast

from grader import staff_limits
from grader.grading.jobs import Runner, Work
from grader.model.exercise import Exercise
from grader.sandbox.box import Policy, Sandboxes

_runner: Runner
_working = _interrupted = False


class Lanes:
    def __init__(self, exercises: tuple[Exercise, ...], policy: Policy, width: int) -> None:
        self.width = width
        self._setup = exercises, policy
        self._pool = self._open()

    def _open(self) -> ProcessPoolExecutor:
        # A fork inherits the solved exercises for nothing, but is safe only with no other thread about.
        context = multiprocessing.get_context(
            "fork" if sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1 else "spawn"
        )
        pool = ProcessPoolExecutor(self.width, context, _start, self._setup)
        _hold_interrupts(True)  # half a pool can be neither used nor shut down
        try:
            pool.submit(int)  # forked lanes all start now
        finally:
            _hold_interrupts(False)
        return pool

    def submit(self, work: Work) -> "Future[Any]":
        try:
            return self._pool.submit(_run, work)
        except BrokenProcessPool:
            self._pool.shutdown()
            self._pool = self._open()
            return self._pool.submit(_run, work)

    def close(self, abandon: bool) -> None:
        # Lanes are asked to drop their work, not killed: one killed while using the pool's queues would hang it.
        for lane in multiprocessing.active_children() if abandon else ():
            with contextlib.suppress(OSError):
                os.kill(cast(int, lane.pid), signal.SIGINT)
        self._pool.shutdown(cancel_futures=True)


def _start(exercises: tuple[Exercise, ...], policy: Policy) -> None:
    global _runner
    _runner = Runner(exercises, Sandboxes(policy))
    Finalize(None, _runner.sandboxes.close, exitpriority=0)
    signal.signal(signal.SIGINT, _interrupt)
    _hold_interrupts(False)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _run(work: Work) -> object:
    global _working
    try:
        _working = True
        if _interrupted:
            raise KeyboardInterrupt
        with staff_limits.watching():
            return work.perform(_runner)
    finally:
        _working = False


def _hold_interrupts(hold: bool) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _interrupt(*_: object) -> None:
    """Unwind the work in hand, once, so that its worker is stopped and its folder removed."""
    global _interrupted
    was_interrupted, _interrupted = _interrupted, True
    if _working and not was_interrupted:
        raise KeyboardInterrupt


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        wait([parent.sentinel])
        os.kill(os.getpid(), signal.SIGINT)
        while _working:
            time.sleep(0.01)
        _runner.sandboxes.close()
        os._exit(1)
