"""Turns a worker into a whole program, with a case on its standard input."""

import marshal
import os
import signal
import sys
from typing import NoReturn

from grader.sandbox.inside import wire
from grader.sandbox.inside.channel import Channel
from grader.worker import plain
from grader.worker.blame import describe
from grader.worker.student import Student

ENVIRONMENT = dict(os.environ)
# Python ignores these or handles them, and a program expects neither.
RESTORED = [getattr(signal, name) for name in ("SIGINT", "SIGPIPE", "SIGXFSZ") if hasattr(signal, name)]


def redirect(input_file: str, channel: Channel) -> None:
    """Make the input file standard input, and the pipe of replies plain standard output."""
    os.dup2(os.open(input_file, os.O_RDONLY), 0)
    os.dup2(channel.replies, 1)
    os.close(channel.requests)
    os.close(channel.replies)


def become(channel: Channel, confinement: dict[str, list[str]]) -> NoReturn:
    """Replace this process with a compiler or a built program."""
    os.chdir(marshal.loads(channel.receive()[1])["home"] or ".")
    for number in RESTORED:
        signal.signal(number, signal.SIG_DFL)
    channel.greet(confinement)
    command, environment, input_file, _ = marshal.loads(channel.receive()[1])
    redirect(input_file, channel)
    try:
        os.execve(command[0], command, ENVIRONMENT | (environment or {}))
    except OSError as error:
        os.write(2, f"cannot start {command[0]}: {error}".encode())
        os._exit(127)


def run_script(student: Student) -> object:
    """Run the solver as a script, and return its status. Python's own exit then joins threads and flushes files."""
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    try:
        student.run_as_main()
    except SystemExit as error:
        return error.code
    except BaseException as error:
        os.write(2, f"{wire.EXCEPTION_MARK}{plain.encode(describe(error, student))}\n".encode())
        return 1
    return 0
