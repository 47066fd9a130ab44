"""Runs whole programs: built once if they need building, then a new process for each case."""

import posixpath
import re
from functools import cache

from grader.exercise import Case, Exercise
from grader.judge.programs import judge_build, judge_program
from grader.judge.verdicts import Judgement
from grader.sandbox.box import Sandbox
from grader.sandbox.job import MB, Ending, Facts, Program, SandboxFault

BINARY = ".program"
BUILD_SECONDS = 20
BUILD_MEMORY_MB = 1024
HAS_MAIN = re.compile(rb"\bmain\s*\(")
TRIAL = {
    ".c": b'#include <math.h>\n#include <stdio.h>\nint main(int n, char **v) { printf("%g", cbrt(8 * n)); }',
    ".cpp": b"#include <iostream>\nint main() { std::cout << 2; }",
}


def built(sandbox: Sandbox, exercise: Exercise, program: Program) -> Program | Judgement:
    """The program, ready to run, or why it is not."""
    if not exercise.is_compiled or BINARY in program.files:
        return program
    _prove_compiler(sandbox, posixpath.splitext(exercise.submit)[1])
    facts, errors, binary = _build(sandbox, program)
    if binary is None:
        return judge_build(exercise, facts, errors, program.files)
    return program._replace(files=program.files | {BINARY: binary})


def run_case(
    sandbox: Sandbox, exercise: Exercise, program: Program, case: Case, most_bytes: int
) -> tuple[Judgement, Ending]:
    facts, errors = _run(sandbox, program, case.puzzle.as_input().encode(), case.seconds, most_bytes)
    return judge_program(exercise, case, facts, errors, program.files), facts.ending


def _run(
    sandbox: Sandbox, program: Program, text: bytes, seconds: float, most_bytes: int
) -> tuple[Facts, str]:
    command = [f"./{BINARY}"] if BINARY in program.files else None
    with sandbox.session(program._replace(may="exec" if command else "")) as session:
        return session.execute(command, text, seconds, most_bytes), session.stop()


def _build(sandbox: Sandbox, program: Program) -> tuple[Facts, str, bytes | None]:
    folder, suffix = posixpath.dirname(program.submit), posixpath.splitext(program.submit)[1]
    # Other source beside it is linked in, unless it is a program of its own, such as a test.
    others = [
        name
        for name, data in program.files.items()
        if name.endswith(suffix)
        and posixpath.dirname(name) == folder
        and name != program.submit
        and not HAS_MAIN.search(data)
        and f'{posixpath.basename(name)}"'.encode() not in program.files[program.submit]
    ]
    command = [
        sandbox.compiler,
        "-O2",
        "-w",
        "-o",
        BINARY,
        *(f"./{name}" for name in (program.submit, *others)),
        "-lm",
    ]
    with sandbox.session(
        program._replace(may="spawn", memory_mb=BUILD_MEMORY_MB, lifetime=BUILD_SECONDS + 5)
    ) as session:
        facts = session.execute(command, b"", BUILD_SECONDS, MB)
        errors = session.stop()
        succeeded = facts.ending is Ending.ANSWERED and not facts.status
        return facts, errors, session.read(BINARY) if succeeded else None


@cache
def _prove_compiler(sandbox: Sandbox, suffix: str) -> None:
    """Otherwise a compiler that cannot work in here would look like a class that cannot write C."""
    program = Program({f"trial{suffix}": TRIAL[suffix]}, f"trial{suffix}", None, "", 0, 512, 1000, 60)
    _, errors, binary = _build(sandbox, program)
    if binary:
        facts, errors = _run(sandbox, program._replace(files={BINARY: binary}), b"", 10, MB)
        if facts.data == b"2":
            return
    raise SandboxFault(
        f"{sandbox.compiler} cannot build a trivial program in the sandbox: {errors.strip()[-300:]}"
    )
