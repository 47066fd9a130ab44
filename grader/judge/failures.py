"""Judges a run that gave no answer, and says why in a student's terms."""

import json
import re
import signal
import sys
from typing import Any, NamedTuple

from grader.files import Files
from grader.judge.paths import malformed
from grader.judge.sources import bad_encoding, is_python_2
from grader.model.exercise import Case, Exercise
from grader.model.judgement import Cause, Frame, Judgement, Verdict, ungraded
from grader.sandbox.interface import DISK_LIMIT, MB, PRINT_LIMIT, THREAD_LIMIT, Ending, Facts, StatementId
from grader.words import clipped, figure, listed, nearest

SIGNALS = {
    "SIGSEGV": "a segmentation fault: a bad memory access, or recursion too deep",
    "SIGABRT": "an abort",
    "SIGFPE": "an arithmetic fault, such as a division by zero",
    "SIGXFSZ": f"writing a file of over {DISK_LIMIT // MB} MB",
}
PYTHON_2_NAMES = re.compile(
    r"name '(xrange|raw_input|unicode|basestring|unichr|long|cmp)' is not|No module named '(Queue|Tkinter|sets|cPickle)'"
    r"|has no attribute '(iteritems|iterkeys|itervalues|has_key|maxint)'"
)
REFUSALS = {
    "process": "start other processes, as `multiprocessing` and `subprocess` do",
    "socket": "open a socket, as the network and `asyncio` need",
    "file": "touch files outside its own folder",
    "call": "start processes, open sockets, lock files or send signals",
}
IS_PYTHON_2 = "this is Python 2 code, and the grader runs Python 3"


class Skip(NamedTuple):
    """A top-level statement that is left out, so that the function can be graded."""

    statement: StatementId
    frame: Frame
    reason: str
    is_staffs_fault: bool
    is_noted: bool = True  # or else it is mentioned only where it makes a case fail

    @property
    def note(self) -> str:
        return f"{_place(self.frame)} was skipped: {self.reason}"


class _Report(NamedTuple):
    """The worker's account of an exception. The student's code could have written it, so each field is checked."""

    types: list[str]
    message: str
    module: str  # that could not be imported
    refused: str  # a key of REFUSALS, if the sandbox caused it
    frames: list[Frame]
    missing: list[str]  # a file, the function that was wanted of it, and then those that it has
    staff: bool  # it is the fault of a provided file
    skipped: Skip | None  # the statement that would have bound a name that was wanted
    rebound: tuple[Frame, str] | None  # the statement that set a function's name to something else


def judge_failure(
    exercise: Exercise, case: Case | None, facts: Facts, files: Files, skips: tuple[Skip, ...] = ()
) -> Judgement:
    """Judge a run that gave no answer. `case` is None for a failure in the top level."""
    report = _report(_parsed(facts.data), files, skips)
    if case and (facts.ending is Ending.OVERSIZE or "UnsendableAnswer" in report.types):
        return malformed(exercise, report.message or "it is far longer than any path")
    verdict, cause, message = _in_words(
        exercise, facts, report, files, case.seconds if case else exercise.import_seconds
    )
    if report.staff and report.frames and report.frames[-1].file in exercise.provided:
        # What a hidden case raises may hold the case, and a student may read this.
        what = "failed" if case and case.hidden else f"raised {message}"
        return ungraded(f"the staff's {_place(report.frames[-1])} {what}")._replace(on_import=case is None)

    if report.skipped and report.skipped.is_staffs_fault:
        return ungraded(f"a provided file failed, so {report.skipped.note}")._replace(on_import=case is None)

    frames = [frame for frame in report.frames if frame.file not in exercise.provided] or report.frames
    if report.missing[1:]:
        file, wanted, *present = report.missing
        close = nearest(wanted, [name for name in present if not _is_needed(exercise, name)])
        verdict, frames = "missing", []
        message = f"{clipped(file)} has no {'class' if wanted[:1].isupper() else 'function'} `{wanted}`" + (
            f"; rename `{close}`?" if close else ""
        )
    elif frames:
        message += f" ({_place(frames[-1])})"
    if report.skipped:
        verdict, frames = "crash", [report.skipped.frame, *frames]
        message = f"{message.rstrip('?')}, because {report.skipped.note}"
    elif report.rebound:
        frame, name = report.rebound
        verdict, frames = "crash", [frame, *frames]
        message += f", because {_place(frame)} sets `{name}` to something that is not a function"
    elif case is None and verdict != "missing" and "SyntaxError" not in report.types:
        message = f"importing {exercise.submit} failed: {message}"
    detail = report.types[0] if report.types else ""
    return Judgement(
        verdict, message, cause=cause, detail=detail, frames=tuple(frames), on_import=case is None
    )


def failed_statements(
    exercise: Exercise, facts: Facts, files: Files, skips: tuple[Skip, ...]
) -> tuple[Skip, ...]:
    """Return the top-level statements that a load shows must be skipped, besides `skips`."""
    if facts.ending is Ending.ANSWERED:
        failures = [
            (Facts(Ending.RAISED), each)
            for each in _typed(_parsed(facts.data), list)
            if isinstance(each, dict)
        ]
    elif facts.ending is Ending.INTERRUPTED:
        return ()
    else:
        failures = [(facts, {"statement": _parsed(facts.statement)})]
    found = skips
    for ending, sent in failures:
        match sent.get("statement"):
            case [str(file), int(number), int(line)] if file in files and 0 < line < 10**7:
                report = _report(sent, files, found)
                reason = _in_words(exercise, ending, report, files, exercise.import_seconds)[2]
                if report.frames and report.frames[-1][:2] != (file, line):
                    reason += f" ({_place(report.frames[-1])})"
                if report.skipped:
                    reason = clipped(f"{reason}, because {report.skipped.note}", 1000)
                if all(skip.statement != (file, number) for skip in found):
                    found += (
                        Skip(
                            (file, number),
                            frame_at(files, file, line),
                            reason,
                            report.staff,
                            sent.get("unasked") is not True,
                        ),
                    )
    return found[len(skips) :]


def frame_at(files: Files, file: str, line: int, function: str = "") -> Frame:
    code = b"".join(files[file].splitlines()[line - 1 : line]).decode(errors="replace")
    return Frame(file, line, clipped(function), clipped(code.strip(), 200))


def _place(frame: Frame) -> str:
    cell = re.fullmatch(r"(?:.*/)?notebook-cells/cell-(\d+)\.py", frame.file)
    return f"{f'cell {cell[1]} of the notebook' if cell else frame.file}, line {frame.line}"


def _in_words(
    exercise: Exercise, facts: Facts, report: _Report, files: Files, seconds: float
) -> tuple[Verdict, Cause, str]:
    ending = Ending.MEMORY if "MemoryError" in report.types else facts.ending
    if ending is Ending.RAISED:
        return "crash", "exception", _exception(exercise, report, files)
    if ending is Ending.DIED:
        return "crash", "died", _death(facts.status)
    limits: dict[Ending, tuple[Verdict, Cause, str]] = {
        Ending.CPU: ("timeout", "cpu", f"still running after {figure(seconds)} s of CPU time"),
        Ending.ASLEEP: ("timeout", "asleep", "asleep or waiting for too long"),
        Ending.PRINTS: ("timeout", "printing", f"still printing after {PRINT_LIMIT // MB} MB of output"),
        Ending.MEMORY: ("memory", "memory", f"needed more than {exercise.memory_mb} MB of memory"),
        Ending.DISK: ("crash", "other limit", f"wrote more than {DISK_LIMIT // MB} MB of files"),
        Ending.THREADS: ("crash", "other limit", f"started more than {THREAD_LIMIT} threads"),
    }
    return limits.get(ending, ("crash", "other limit", "wrote to the grader's own pipe"))


def _death(status: int | None) -> str:
    if status is None or status >= 0:
        return f"the process exited with status {status} instead of returning an answer"
    name = next((member.name for member in signal.Signals if member == -status), f"signal {-status}")
    return f"the process was ended by {SIGNALS.get(name, name)}"


def _exception(exercise: Exercise, report: _Report, files: Files) -> str:
    types, text = report.types or ["Error"], clipped(report.message, 300)
    message = f"{types[0]}: {text}" if text else types[0]
    unparsed = files[report.frames[-1].file] if "SyntaxError" in types and report.frames else b""
    if is_python_2(unparsed) or PYTHON_2_NAMES.search(text):
        return f"{message.rstrip('?')}; {IS_PYTHON_2}"
    if cause := bad_encoding(unparsed):
        return f"{report.frames[-1].file} {cause}; save it as UTF-8"
    if "ModuleNotFoundError" in types and report.module.partition(".")[0] not in sys.stdlib_module_names:
        return f"{message}; you may import {listed(['the standard library', 'your own files', *exercise.packages])}"
    if report.refused in REFUSALS:
        return f"{message}; the sandbox does not let a solver {REFUSALS[report.refused]}"
    if "EOFError" in types and "reading a line" in text:
        return "input() was called, but nobody is there to type"
    if "TclError" in types:
        return "a window was opened, but there is no screen"
    return "exit() was called" if "SystemExit" in types else message


def _parsed(data: bytes) -> Any:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        return None


def _typed(value: Any, kind: type) -> Any:
    return value if isinstance(value, kind) else kind()


def _report(sent: Any, files: Files, skips: tuple[Skip, ...]) -> _Report:
    sent = _typed(sent, dict)

    def text(value: object, width: int) -> str:
        return str(_typed(value, str))[:width].encode(errors="replace").decode()

    def frames(entries: list[Any]) -> list[Frame]:
        found = []
        for entry in entries[:10]:
            match entry:
                case [str(file), int(line), str(name)] if file in files and 0 < line < 10**7:
                    found.append(frame_at(files, file, line, text(name, 80)))
        return found

    skipped = next((skip for skip in skips if list(skip.statement) == sent.get("skipped")), None)
    rebound = frames([sent.get("rebound")])
    return _Report(
        [text(name, 80) for name in _typed(sent.get("types"), list)[:20]],
        text(sent.get("message"), 1000),
        text(sent.get("module"), 200),
        text(sent.get("refused"), 20),
        frames(_typed(sent.get("frames"), list)),
        [text(name, 80) for name in _typed(sent.get("missing"), list)[:200]],
        sent.get("staff") is True or bool(skipped and skipped.is_staffs_fault),
        skipped,
        (rebound[0]._replace(function=""), rebound[0].function) if rebound else None,
    )


def _is_needed(exercise: Exercise, function: str) -> bool:
    """Return whether another part, or a provided file, may call a function by this name."""
    word = re.compile(rb"\b%b\b" % re.escape(function.encode()))
    return function in exercise.other_functions or any(map(word.search, exercise.provided.values()))
