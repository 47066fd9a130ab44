"""Workers started as new interpreters: for macOS, where fork is unsafe, and Windows, which cannot poll pipes."""

import contextlib
import marshal
import os
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import IO, Any

from grader.sandbox.inside import wire
from grader.sandbox.interpreter import Interpreter, start
from grader.sandbox.process import Prints, Process


class Spawner:
    def __init__(self, settings: dict[str, Any], python: Interpreter) -> None:
        self._settings, self._python = settings, python

    def launch(self, request: dict[str, Any]) -> Process:
        process = SpawnedProcess(self._python)
        process.send(wire.frame(wire.SETUP, marshal.dumps((self._settings, request))))
        return process

    def close(self) -> None:
        """Do nothing, since nothing outlasts a worker."""


class SpawnedProcess(Process):
    def __init__(self, python: Interpreter) -> None:
        self.prints = Prints()
        pipe = subprocess.PIPE
        self._popen = start(python, "alone", stdin=pipe, stdout=pipe, stderr=pipe)
        self._requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._replies: queue.Queue[bytes] = queue.Queue(maxsize=4)  # so that a flood waits in the worker
        self._stopped = False
        self._start(self._write, self._popen.stdin)
        self._start(self._read, self._popen.stdout, self._keep_reply)
        self._printer = self._start(self._read, self._popen.stderr, self.prints.add)

    @staticmethod
    def _start(target: Callable[..., None], *arguments: object) -> threading.Thread:
        thread = threading.Thread(target=target, args=arguments, daemon=True)
        thread.start()
        return thread

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while data := self._requests.get():
                pipe.write(data)
                pipe.flush()

    def _read(self, pipe: IO[bytes], keep: Callable[[bytes], None]) -> None:
        with pipe:
            while data := os.read(pipe.fileno(), 1 << 16):
                keep(data)
        keep(b"")

    def _keep_reply(self, data: bytes) -> None:
        while not self._stopped:
            with contextlib.suppress(queue.Full):
                return self._replies.put(data, timeout=0.1)

    def send(self, data: bytes) -> None:
        self._requests.put(data)

    def receive(self, seconds: float) -> bytes | None:
        try:
            return self._replies.get(timeout=seconds)
        except queue.Empty:
            return None

    def stop(self) -> int:
        self._stopped = True
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.kill()
        self._requests.put(b"")
        self._printer.join(1)
        return self._popen.wait()
