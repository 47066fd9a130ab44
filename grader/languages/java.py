"""Java, with the machine's own JDK."""

import math
import os
import posixpath
import re
import subprocess
import sys
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from grader.judge.failures import frame_at
from grader.languages.base import Language
from grader.languages.compiler import (
    ERROR,
    Output,
    compile_error,
    compiler_of,
    prove,
    run_tool,
    with_libraries,
)
from grader.languages.java_sources import Source, needed
from grader.model.exercise import Case, Exercise
from grader.model.judgement import Judgement, ungraded
from grader.sandbox.box import Sandbox
from grader.sandbox.interface import Command, Program
from grader.words import clipped

CLASSES = ".classes"
VM_MB = 128  # that the virtual machine takes beside the heap
SHORT_RUN = 1  # seconds, in which the optimising compiler would not repay the CPU time that it takes
# Only G1 can use the JDK's archived heap.
QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseG1GC", "-Xms16m")
BYTES_A_FRAME = 256
# The first two keep it within the sandbox's address space. The rest make it start sooner.
VM_FLAGS = (
    "-XX:CompressedClassSpaceSize=64m", "-XX:ReservedCodeCacheSize=32m", "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData",
    "-XX:+DisableAttachMechanism", "-Xlog:disable", "-XX:+DisplayVMOutputToStderr", "-Dfile.encoding=UTF-8", "-Duser.language=en", "-Djava.io.tmpdir=.",
)  # fmt: skip
COMPILER_FLAGS = ("-encoding", "UTF-8", "-proc:none", "-nowarn", "-XDstringConcat=inline")
TRIAL = b"public class Trial { public static void main(String[] a) { System.out.print(2); } }"
UNCAUGHT = re.compile(r'^Exception in thread "[^\n]*?" ([\w.$]+)(?:: (.*))?', re.M)
SITE = re.compile(r"^\tat (?:[\w.]+/)?((?:[\w$]+\.)*)[\w$]+\.([\w$<>]+)\(([^:()]+):(\d+)\)", re.M)


class Java(Language):
    debug_flags = ("-g",)

    def tools(self) -> tuple[str, ...]:
        return _jdk(os.path.realpath(compiler_of(self)))

    def command(self, program: Program, arguments: Sequence[str], depth: int, seconds: float) -> Command:
        limits = [f"-Xmx{program.memory_mb - VM_MB}m", f"-Xss{max(8, depth * BYTES_A_FRAME >> 20)}m"]
        limits.append("-XX:ThreadStackSize=8192")  # in KB, so that only the main thread has the large stack
        limits += QUICK_START if seconds <= SHORT_RUN else ["-XX:+UseSerialGC"]
        path = ":".join([CLASSES, *_jars(program), "."])
        # A short trace stays within what is kept of standard error.
        return self._start(
            "java",
            *VM_FLAGS,
            *limits,
            "-XX:MaxJavaStackTraceDepth=16",
            "-cp",
            path,
            program.entry,
            *arguments,
        )

    def shell_command(self, program: Program) -> list[str]:
        return ["java", *(["-cp", ":".join([".", *_jars(program)])] if _jars(program) else []), program.entry]

    def debug(self, program: Program, arguments: Sequence[str], input_file: str) -> None:
        """Start it waiting for jdb, which could not itself give it a standard input."""
        tools, path = Path(self.tools()[0]).parent, os.pathsep.join([CLASSES, *_jars(program), "."])
        agent = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0"
        command = [str(tools / "java"), agent, "-cp", path, program.entry, *arguments]
        with (
            open(input_file) as case,
            subprocess.Popen(command, stdin=case, stdout=subprocess.PIPE, text=True) as vm,
        ):
            assert vm.stdout
            port = vm.stdout.readline().split()[-1]
            (relay := threading.Thread(target=sys.stdout.writelines, args=[vm.stdout])).start()
            print(f"Type `stop in {program.entry}.main` and then `run`.", flush=True)
            subprocess.run(
                [str(tools / "jdb"), "-sourcepath", ".", "-attach", f"127.0.0.1:{port}"], check=False
            )
            vm.kill()
            relay.join()

    def _start(self, tool: str, *arguments: str) -> Command:
        home = Path(self.tools()[0]).parents[1]
        # The launcher finds its libraries through /proc, which a jail lacks.
        return Command(
            [str(home / "bin" / tool), *arguments],
            {
                "LD_LIBRARY_PATH": f"{home}/lib/server:{home}/lib",
                "LC_ALL": "C.UTF-8",
                "MALLOC_ARENA_MAX": "2",
            },
        )

    def build(self, sandbox: Sandbox, program: Program, flags: Sequence[str], deadline: float) -> Program:
        start = 0 if program.is_a_tool else prove(sandbox, self, "Trial.java", TRIAL, tuple(flags))
        sources = needed(program)
        output = self._compile(sandbox, program, sources, flags, deadline)
        if output.made is None:
            raise self._error(sandbox, program, sources, flags, output.errors)
        if not (entry := _entry(sources, output.made)):
            raise compile_error(program, "error: no class has `public static void main(String[] args)`")
        files = program.files | output.made
        return program._replace(
            files=files, may="vm", entry=entry, memory_mb=program.memory_mb + VM_MB, start_seconds=start
        )

    def _compile(
        self, sandbox: Sandbox, program: Program, sources: list[Source], flags: Sequence[str], deadline: float
    ) -> Output:
        files = {each.path: each.text for each in sources}
        vm = [
            f"-J{flag}"
            for flag in (*VM_FLAGS, "-Xmx512m", "-Xss8m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        ]
        path = ["-cp", ":".join([CLASSES, *_jars(program)]), "-d", CLASSES]
        command = self._start("javac", *vm, *COMPILER_FLAGS, *path, *flags, *files)
        output = run_tool(
            sandbox, files | {name: program.files[name] for name in _jars(program)}, command, "vm", deadline
        )
        errors = re.sub(r"cannot find symbol\n.*\n.*\n +symbol: +(.*)", r"cannot find the \1", output.errors)
        for source in sources:
            errors = errors.replace(source.path, source.name)
        return output._replace(errors=errors)

    def _error(
        self, sandbox: Sandbox, program: Program, sources: list[Source], flags: Sequence[str], errors: str
    ) -> Exception:
        """Blame the staff if their files have an error by themselves, other than that they lack the student's classes."""
        staff = [each for each in sources if each.name in program.provided]
        if (match := ERROR.search(errors)) and match[1] in program.provided:
            raw = [*flags, "-XDrawDiagnostics", "-XDshould-stop.ifError=FLOW"]
            alone = self._compile(sandbox, program, staff, raw, math.inf).errors
            own = re.findall(
                r":(\d+):\d+: compiler\.err\.(?!cant\.resolve|doesnt\.exist|method\.does\.not\.override)",
                alone,
            )
            return compile_error(program, errors, is_staffs=match[2] in own)
        return compile_error(program, errors)

    def uncaught(
        self, exercise: Exercise, case: Case, program: Program, errors: str
    ) -> tuple[Judgement | None, str]:
        if errors.startswith("Error occurred during initialization of VM"):
            return ungraded(f"Java did not start: {clipped(' '.join(errors.split()), 300)}"), ""
        if not (thrown := next(reversed(list(UNCAUGHT.finditer(errors))), None)):
            return None, errors
        name, names = thrown[1].rpartition(".")[2], {each.site: each.name for each in needed(program)}
        sites = [
            (names.get(package + file), int(line), method)
            for package, method, file, line in SITE.findall(errors, thrown.end())
        ]
        frames = [
            frame_at(program.files, file, line, method) for file, line, method in reversed(sites) if file
        ]
        own = [frame for frame in frames if frame.file not in program.provided] or frames
        where = f" ({own[-1].file}, line {own[-1].line})" if own else ""
        message = f"{name}: {clipped(thrown[2], 300)}" if thrown[2] else name
        judgement = Judgement(
            "crash", message + where, cause="exception", detail=name, frames=tuple(dict.fromkeys(own))[-5:]
        )
        if name == "OutOfMemoryError":
            judgement = judgement._replace(
                verdict="memory",
                cause="memory",
                message=f"needed more than {exercise.memory_mb} MB of memory{where}",
            )
        return judgement, errors[: thrown.start()]


JAVA = Java("java", "Java", (".java",), (), ("javac",), "default-jdk-headless")


def _jars(program: Program) -> list[str]:
    return [name for name in program.provided if name.endswith(".jar")]


def _entry(sources: list[Source], classes: dict[str, bytes]) -> str | None:
    """Return the first class that has a `main`: a provided driver's, the solver's, or that of a file which they need."""
    names = (f"{each.package}.{name}".lstrip(".") for each in sources for name in each.types)
    files = {name: classes.get(posixpath.join(CLASSES, *name.split(".")) + ".class", b"") for name in names}
    return next((name for name, data in files.items() if b"\x01\x00\x04main" in data), None)


@cache
def _jdk(javac: str) -> tuple[str, ...]:
    """Return the compiler, its JDK, what that links to outside itself, and the libraries that it loads."""
    home = Path(javac).parents[1]
    settings = [
        os.path.realpath(path)
        for folder in ("conf", "lib")
        for path in (home / folder).rglob("*")
        if path.is_symlink()
    ]
    loaded = [
        str(home / "lib" / name) for name in ("server/libjvm.so", "libzip.so", "libnio.so", "libnet.so")
    ]
    folders = [str(home / name) for name in ("bin", "conf", "lib", "release")]
    return (javac, *with_libraries([javac, *loaded], [*folders, *settings]))
