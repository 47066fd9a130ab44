"""Turns a worker into a whole program, with a case on its standard input."""

import atexit
import contextlib
import os
import signal
import sys
import threading
from typing import NoReturn

from grader.sandbox.inside import plain, wire
from grader.sandbox.inside.student import Student

INPUT_FILE = ".input"


def redirect(text: bytes, requests: int, replies: int) -> None:
    """From here on, the pipe of replies is plain standard output."""
    with open(INPUT_FILE, "wb") as file:
        file.write(text)
    os.dup2(os.open(INPUT_FILE, os.O_RDONLY), 0)
    os.dup2(replies, 1)
    os.close(requests)
    os.close(replies)


def execute(command: list[str]) -> NoReturn:
    for ignored in ("SIGPIPE", "SIGXFSZ"):  # by Python, which the next program would inherit
        if hasattr(signal, ignored):
            signal.signal(getattr(signal, ignored), signal.SIG_DFL)
    try:
        os.execv(command[0], command)
    except OSError as error:
        os.write(2, f"cannot start {command[0]}: {error}".encode())
        os._exit(127)


def run_script(student: Student, depth: int, folder: str) -> NoReturn:
    status = 0
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    before = set(threading.enumerate())
    try:
        student.run_as_main(depth)
    except SystemExit as error:
        status = error.code if isinstance(error.code, int) else int(error.code is not None)
    except BaseException as error:
        status = 1
        os.write(2, f"{wire.EXCEPTION_MARK}{plain.describe(error, folder)}\n".encode())
    # As Python does on its way out. Many programs do all their work in a thread, for its deeper stack.
    for thread in set(threading.enumerate()) - before:
        if not thread.daemon:
            thread.join()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.stderr, sys.__stdout__):
        with contextlib.suppress(Exception):
            stream.flush()  # type: ignore[union-attr]
    os._exit(status & 0xFF)
