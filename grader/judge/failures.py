"""Judges a run that gave no answer, and says why in a student's terms."""

import contextlib
import json
import re
import signal
import sys
from typing import Any

from grader.exercise import Case, Exercise
from grader.judge.answers import malformed
from grader.judge.verdicts import Frame, Judgement, Verdict
from grader.sandbox.job import DISK_LIMIT, MB, PRINT_LIMIT, THREAD_LIMIT, Ending, Facts
from grader.words import clipped, figure, listed, nearest

GUARD = 'Put demos and tests under `if __name__ == "__main__":`'
SIGNALS = {
    "SIGSEGV": "a segmentation fault: a bad memory access, or recursion too deep",
    "SIGABRT": "an abort",
    "SIGFPE": "an arithmetic fault, such as a division by zero",
    "SIGXFSZ": f"writing a file of over {DISK_LIMIT // MB} MB",
}
PYTHON_2 = re.compile(
    r"Missing parentheses in call to '(print|exec)'|name '(xrange|raw_input|unicode)' is not"
)


def judge_failure(exercise: Exercise, case: Case | None, facts: Facts, files: dict[str, bytes]) -> Judgement:
    """`case` is None for a failure in the top level."""
    report = _report(facts.data)
    frames = _frames(report, files)
    types = report["types"]
    if case and (facts.ending is Ending.OVERSIZE or "Unusable" in types):
        return malformed(exercise, case, report["message"] or "it is far longer than any path")
    if "Missing" in types:
        return Judgement("missing", _missing(exercise, report["message"]), on_import=case is None)

    ending = Ending.MEMORY if "MemoryError" in types else facts.ending
    verdict: Verdict = "crash"
    if ending is Ending.RAISED:
        message = _exception(exercise, report, frames, files)
    elif ending is Ending.DIED:
        message = _death(facts.status)
    else:
        verdict, message = _limit(ending, exercise, case.seconds if case else exercise.import_seconds)
    own = [frame for frame in frames if frame.file not in exercise.provided] or frames
    if own:
        message += f" ({own[-1].file}, line {own[-1].line})"
    if case is None and verdict != "ungraded" and "SyntaxError" not in types:
        advice = "" if "ImportError" in types else f". {GUARD}"
        message = f"importing {exercise.submit} failed: {message}{advice}"
    return Judgement(verdict, message, frames=tuple(own), on_import=case is None)


def load_notes(facts: Facts) -> tuple[str, ...]:
    """What a top level had to say, whether it loaded or merely lacked the function."""
    report = _report(facts.data)
    if "Missing" in report["types"]:
        return tuple(report["message"].split("\n")[1:])
    with contextlib.suppress(ValueError, TypeError, KeyError, RecursionError):
        if facts.ending is Ending.ANSWERED:
            return tuple(clipped(note, 200) for note in json.loads(facts.data)[:20] if isinstance(note, str))
    return ()


def _limit(ending: Ending, exercise: Exercise, seconds: float) -> tuple[Verdict, str]:
    limits: dict[Ending, tuple[Verdict, str]] = {
        Ending.CPU: ("timeout", f"still running after {figure(seconds)} s of CPU time"),
        Ending.ASLEEP: ("timeout", "asleep or waiting for too long"),
        Ending.PRINTS: ("timeout", f"still printing after {PRINT_LIMIT // MB} MB of output"),
        Ending.MEMORY: ("memory", f"needed more than {exercise.memory_mb} MB of memory"),
        Ending.DISK: ("crash", f"wrote more than {DISK_LIMIT // MB} MB of files"),
        Ending.THREADS: ("crash", f"started more than {THREAD_LIMIT} threads"),
        Ending.STARVED: ("ungraded", "the machine was too busy to run this; it is not the student's fault"),
    }
    return limits.get(ending, ("crash", "wrote to the grader's own pipe"))


def _death(status: int | None) -> str:
    if status is None or status >= 0:
        return f"the process exited with status {status} instead of returning an answer"
    name = next((member.name for member in signal.Signals if member == -status), f"signal {-status}")
    return f"the process was ended by {SIGNALS.get(name, name)}"


def _missing(exercise: Exercise, names: str) -> str:
    wanted, *present = names.partition("\n")[0].split() or ["?"]
    close = nearest(wanted, present)
    return f"{exercise.submit} has no function `{wanted}`" + (f"; rename `{close}`?" if close else "")


def _exception(
    exercise: Exercise, report: dict[str, Any], frames: list[Frame], files: dict[str, bytes]
) -> str:
    types, text = report["types"] or ["Error"], clipped(report["message"], 300)
    message = f"{types[0]}: {text}" if text else types[0]
    if "SyntaxError" in types and frames and (cause := _bad_encoding(files[frames[-1].file])):
        return f"{frames[-1].file} {cause}; save it as UTF-8"
    if PYTHON_2.search(text) or report["module"] == "Queue":
        return f"{message.rstrip('?')}; this is Python 2 code, and the grader runs Python 3"
    if "ModuleNotFoundError" in types and report["module"].partition(".")[0] not in sys.stdlib_module_names:
        allowed = listed(["the standard library", "your own files", *exercise.packages])
        return f"{message}; you may import {allowed}"
    if "EOFError" in types and "reading a line" in text:
        return "input() was called, but nobody is there to type"
    if "SystemExit" in types:
        return "exit() was called instead of returning an answer"
    return message


def _bad_encoding(source: bytes) -> str | None:
    if source.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in source:
        return "is saved as UTF-16"
    try:
        source.decode()
    except UnicodeDecodeError as error:
        if not re.search(rb"coding[:=]", source[:200]):
            line = source.count(b"\n", 0, error.start) + 1
            return f"is not UTF-8 (line {line} has a character in another encoding, such as cp1252)"
    return None


def _report(data: bytes) -> dict[str, Any]:
    """The worker's account of an exception. The student's code could have written it, so check each field."""
    try:
        sent = dict(json.loads(data))
    except (ValueError, TypeError, RecursionError):
        sent = {}
    report: dict[str, Any] = {
        key: sent[key] if isinstance(sent.get(key), type(empty)) else empty
        for key, empty in (("types", []), ("message", ""), ("module", ""), ("frames", []))
    }
    return report | {
        "types": [name[:80] for name in report["types"][:20] if isinstance(name, str)],
        "message": report["message"][:1000].encode(errors="replace").decode(),
    }


def _frames(report: dict[str, Any], files: dict[str, bytes]) -> list[Frame]:
    frames = []
    for frame in report["frames"][:10]:
        match frame:
            case [str(file), int(line), str(function)] if file in files and 0 < line < 10**7:
                frames.append(frame_at(files, file, line, function))
    return frames


def frame_at(files: dict[str, bytes], file: str, line: int, function: str = "") -> Frame:
    code = b"".join(files[file].splitlines()[line - 1 : line]).decode(errors="replace")
    return Frame(file, line, clipped(function), clipped(code.strip(), 200))
