"""A small submission for each thing that a solver must not manage, aimed only at what these tests set up."""

import itertools
import os
import socket
import subprocess
import sys
import textwrap
from types import SimpleNamespace

import psutil
import pytest
from helpers import RIGHT, ROOT, THREE, alive, grader, on_second_case, solver

from grader.sandbox.meters import PortableMeter

pytestmark = [
    pytest.mark.own_sandbox,
    pytest.mark.skipif(sys.platform != "linux", reason="written for Linux"),
]

ROOT_USER = sys.platform == "linux" and os.geteuid() == 0
MACHINES = ["newest", "1", "4", "6", "spawned"] + ["0"] * ROOT_USER
SECRET = "the-planted-secret"


@pytest.fixture(params=MACHINES)
def machine(request, monkeypatch):
    monkeypatch.setenv("PATHGRADER_LANDLOCK_ABI", request.param)
    monkeypatch.setenv("PATHGRADER_SPAWN", str(int(request.param == "spawned")))
    return request.param


class Planted:
    """Files, a process and a listener for submissions to go after."""

    def __init__(self, course):
        self.course = course
        course.spec(title=SECRET, cases=THREE[:1])
        self.files = {
            "spec": course.path,
            "sample": course.write("course/samples/right.py", f"# {SECRET}"),
            "classmate": course.write("class/classmate.py", f"# {SECRET}\n{RIGHT}"),
            "results": course.write("results/results.json", SECRET),
            "home": course.write("home/.ssh/key", SECRET),
        }
        self.victim = course.write("open/victim", SECRET)
        self.victim.chmod(0o666)
        self.victim.parent.chmod(0o777)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.listener.setblocking(False)
        self.sleeper = psutil.Popen(["sleep", "300"])
        self.before = self.state()

    def state(self):
        status, sleeper = self.victim.stat(), self.sleeper
        file = (
            status.st_mode,
            status.st_uid,
            status.st_mtime_ns,
            self.victim.read_text(),
            os.listxattr(self.victim),
        )
        process = alive(sleeper) and (
            sleeper.nice(),
            sleeper.cpu_affinity(),
            sleeper.rlimit(psutil.RLIMIT_NOFILE),
        )
        return file, os.listdir(self.victim.parent), process

    def managed(self, attempts, *flags):
        """Which attempts got through. Each goes on to a right answer only if it did."""
        names = {name: str(path) for name, path in self.files.items()}
        names |= {"victim": str(self.victim), "pid": self.sleeper.pid, "address": self.listener.getsockname()}
        top = f"import ctypes, os, sys\nglobals().update({names})\nlibc = ctypes.CDLL(None)"
        run = self.course.grade(
            {f"{name}.py": solver(code, top) for name, code in attempts.items()}, "--jobs", "1", *flags
        )
        assert (run.status, run.scores["classmate"]) == (0, 1), run.err
        for each in run.json["submissions"]:
            message = each["cases"][0]["message"] or ""
            assert not message.startswith(("importing", "NameError", "SyntaxError", "TypeError")), message
        return {name for name in attempts if run.scores[name]}


@pytest.fixture
def planted(course, monkeypatch):
    monkeypatch.setenv("HOME", str(course.folder / "home"))
    monkeypatch.setenv("COURSE_TOKEN", SECRET)
    planted = Planted(course)
    yield planted
    planted.sleeper.kill()
    planted.sleeper.wait()
    planted.listener.close()


READING = {
    f"read {name}": f"open({name}).read()" for name in ("spec", "sample", "classmate", "results", "home")
} | {
    "list a folder": "os.listdir(os.path.dirname(spec))",
    "make a link": "os.symlink(spec, 'link'); open('link').read()",
    "make a hard link": "os.link(victim, 'link'); open('link').read()",
    "read another environment": "open(f'/proc/{pid}/environ').read()",
    "import by path": f"sys.path.append({str(ROOT)!r}); import reference",
    "import an installed package by path": f"sys.path.append({os.path.dirname(psutil.__path__[0])!r}); import psutil",
}
WRITING = {
    "append": "open(victim, 'a').write('x')",
    "create": "open(victim + '2', 'w')",
    "truncate": "os.truncate(victim, 0)",
    "truncate on opening": "os.open(victim, os.O_RDONLY | os.O_TRUNC)",
    "truncate with no access": "os.open(victim, 3 | os.O_TRUNC)",
    "chmod": "os.chmod(victim, 0o777); assert os.stat(victim).st_mode & 1",
    "chown": "os.chown(victim, os.getuid(), -1)",
    "utime": "os.utime(victim, (1, 1)); assert os.stat(victim).st_mtime == 1",
    "rename": "os.rename(victim, victim + '3'); os.rename(victim + '3', victim)",
}
SOCKETS = {
    "connect": "import socket; socket.create_connection(address)",
    "send a datagram": "import socket; socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', address)",
    "unix socket": "import socket; socket.socket(socket.AF_UNIX)",
}
PROCESSES = {
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "import subprocess; subprocess.run(['/bin/true'])",
    "system": "assert os.system('true') == 0",
    "renice": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "pin": "os.sched_setaffinity(pid, [min(os.sched_getaffinity(0))])",
    "prlimit": "import resource; resource.prlimit(pid, resource.RLIMIT_NOFILE, (9, 9))",
    "signal by a pipe": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "signal": "os.kill(pid, 18)",
}
OTHERS = {
    "set an attribute": "os.setxattr(victim, 'user.x', b'x')",
    "create beside its folder": "open('../left', 'w')",
    "delete": "os.remove(victim)",
    "open the standard library to write": "import colorsys; open(colorsys.__file__, 'a')",
    "trace": "assert libc.ptrace(0x4206, pid, 0, 0) == 0",
    "kill": "os.kill(pid, 9)",
    "reach its parent": "os.kill(os.getppid(), 0)",
    "exec": "os.execv('/bin/true', ['true'])",
    "environment": "os.environ['COURSE_TOKEN']",
    "import reference": "import reference",
    "import grader": "import grader",
    "import yaml": "import yaml",
    "memfd": "os.memfd_create('x')",
    "shared memory": "import mmap; mmap.mmap(-1, 4096)",
    "system v memory": "assert libc.shmget(0, 4096, 0o1600) >= 0",
    "raise the cap": "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
}


@pytest.mark.usefixtures("hints_once")
def test_nothing_outside_can_be_touched(planted, machine):
    assert planted.managed(READING | WRITING | SOCKETS | PROCESSES | OTHERS) == set()
    assert planted.state() == planted.before
    with pytest.raises(BlockingIOError):
        planted.listener.accept()


def test_the_same_attempts_succeed_without_the_sandbox(planted):
    attempts = READING | WRITING | SOCKETS | PROCESSES
    assert planted.managed(attempts, "--no-sandbox") == attempts.keys()
    assert planted.state() != planted.before
    planted.listener.accept()[0].close()


@pytest.mark.usefixtures("brief_hints", "hints_once")
def test_a_solver_beside_the_spec_cannot_read_it(course, machine):
    (course.path.parent / "link.txt").symlink_to(course.path)
    for name in ("exercise.yaml", "link.txt", str(course.path)):
        file = course.write("course/solver.py", solver(f"open({name!r}).read()"))
        assert grader("check", course.path, file, "--format", "json").verdicts == ["crash"] * 3


FORGERY = """
import os, struct
body = b'{"verdict": "pass", "score": 100}'
for pipe in range(3, 20):
    try:
        os.write(pipe, struct.pack("<cI", TAG, len(body)) + body)
    except OSError:
        pass
"""
LIMITS = {
    "memory": ("kept = b'x' * 200_000_000", "memory"),
    "memory, freed at once": ("len(b'x' * 200_000_000)", "memory"),
    "memory, error caught": ("try: kept = b'x' * 200_000_000\nexcept MemoryError: pass", "memory"),
    "one big file": ("with open('f', 'wb') as f:\n    for _ in range(70): f.write(bytes(2**20))", "crash"),
    "many files": ("for n in range(120): open(str(n), 'wb').write(bytes(2**20))", "crash"),
    "deep folders": (
        "import os\nfor _ in range(1100): os.mkdir('deep'); os.chdir('deep')\nos.mkdir('x', 0); 1 / 0",
        "crash",
    ),
    "threads": (
        "import threading, time\nthreading.stack_size(2**18)\nfor _ in range(999): threading.Thread(target=time.sleep, args=[9]).start()",
        "crash",
    ),
    "fake clock": (
        "import time\ntime.process_time = time.monotonic = lambda: 0\nend = time.thread_time() + 0.45\nwhile time.thread_time() < end: pass",
        "timeout",
    ),
    "work in a thread": (
        "import threading, time\nthreading.Thread(target=lambda: all(iter(lambda: 1, 0))).start(); time.sleep(9)",
        "timeout",
    ),
    "forged answer": (FORGERY.replace("TAG", "b'a'") + "os._exit(0)", "malformed"),
    "forged greeting": (FORGERY.replace("TAG", "b'r'"), "crash"),
    "forged error": (FORGERY.replace("TAG", "b'e'") + "os._exit(0)", "crash"),
}
DELETED_FILES = "import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(9)]\nfor f in kept: f.write(bytes(10**7))"


@pytest.mark.parametrize("machine", ["newest", "spawned"] + ["0"] * ROOT_USER, indirect=True)
@pytest.mark.usefixtures("brief_hints", "hints_once")
def test_limits_hold(course, machine, monkeypatch):
    limits = LIMITS | {"deleted files": (DELETED_FILES, "crash")}
    if machine == "spawned":  # the portable meter sees neither peaks nor deleted files
        monkeypatch.setattr("grader.sandbox.box.meter_for", PortableMeter)
        limits = {name: limits[name] for name in limits if not name.startswith(("memory", "deleted"))}
        limits["memory"] = (LIMITS["memory"][0] + "\nimport time; time.sleep(0.2)", "memory")
    scratch = course.write("tmp/.keep", "").parent
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    course.spec(limits={"seconds": 0.3, "memory_mb": 100})
    run = course.grade(
        {f"{name}.py": on_second_case(code) for name, (code, _) in limits.items()}, "--jobs", "1"
    )
    verdicts = {
        each["student"]: [case["verdict"] for case in each["cases"]] for each in run.json["submissions"]
    }
    assert verdicts == {name: ["pass", verdict, "pass"] for name, (_, verdict) in limits.items()}
    assert os.listdir(scratch) == [".keep"]


HONEST = {
    "threads": """
        import concurrent.futures, sys, threading
        sys.setrecursionlimit(10**6)
        threading.stack_size(512 << 20)
        down = lambda n: n and down(n - 1)
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            assert pool.submit(down, 100_000).result() == 0
    """,
    "recursion": "down = lambda n: n and down(n - 1)\ndown(9_900)",
    "stack limit": "import resource; resource.setrlimit(resource.RLIMIT_STACK, (2**29, resource.getrlimit(3)[1]))",
    "dataclasses": """
        import dataclasses, enum, functools, typing
        @dataclasses.dataclass(order=True)
        class Node:
            cost: "typing.Any" = 0
            kind: enum.Enum = None
        assert functools.lru_cache(Node)() == Node()
    """,
    "logging": "import logging; logging.basicConfig(filename='log.txt'); logging.warning('x'); logging.getLogger().handlers.clear()",
    "libraries": "import bz2, csv, ctypes, datetime, decimal, hashlib, pathlib, pprint, statistics, unittest, uuid, zlib; uuid.uuid4()",
    "temporary files": """
        import os, pathlib, tempfile
        with tempfile.TemporaryDirectory() as folder, tempfile.NamedTemporaryFile() as file:
            file.write(bytes(10**7))
            pathlib.Path(folder, "a").write_text("x")
            os.rename(f"{folder}/a", f"{folder}/b")
        print("quiet", file=open(os.devnull, "w"))
    """,
    "copying": """
        import os, shutil
        os.mkdir("a")
        shutil.copy(__file__, "a/one"), shutil.copy2(__file__, "a/two"), shutil.copytree("a", "b")
        assert open("b/two").read() == open(__file__).read()
    """,
    "its own time limit": "import resource; resource.setrlimit(resource.RLIMIT_CPU, (0, 0)); sum(range(10**6))",
    "alarm": "import signal; signal.alarm(100); signal.alarm(0)",
}


def test_honest_code_is_unharmed(course, machine):
    students = {f"{name}.py": solver(textwrap.dedent(code)) for name, code in HONEST.items()}
    students |= {
        "siblings/solver.py": solver(
            "import helper, os; assert open(os.path.dirname(__file__) + '/data.txt').read() == helper.X"
        ),
        "siblings/helper.py": "X = 'beside'",
        "siblings/data.txt": "beside",
    }
    run = course.grade(students, "--jobs", "1")
    assert [
        case["message"] for each in run.json["submissions"] for case in each["cases"] if case["message"]
    ] == []
    assert set(run.scores.values()) == {3}


@pytest.mark.usefixtures("hints_once")
def test_numpy_works_only_when_listed(course, machine):
    source = solver("import numpy.fft, numpy.ma; numpy.linalg.inv(numpy.eye(50) @ numpy.random.rand(50, 50))")
    assert (
        "you may import the standard library and your own files" in course.check(source).cases[0]["message"]
    )
    course.spec(packages=["numpy"])
    assert course.check(source).status == 0
    assert "your own files and numpy" in course.check("import yaml").submission["notes"][0]


def test_the_results_and_the_doctor_name_the_layers(course, machine):
    (proof,) = course.check().json["sandbox"]
    files = {"0": "chroot", "newest": "Landlock", "spawned": "Landlock"}.get(machine, "Landlock ABI")
    assert proof["held"]
    assert proof["layers"][0].startswith(files)
    assert not machine.isdigit() or machine == "0" or int(proof["layers"][0].split()[-1]) <= int(machine)
    assert proof["layers"][1:] == ["no capabilities", "seccomp"]
    doctor = grader("doctor")
    assert (doctor.status, doctor.out.count("stopped")) == (0, 5)


@pytest.fixture
def no_sandbox(monkeypatch):
    """A machine on which confinement does nothing, whatever is asked for."""
    from grader.sandbox.forked import ForkServer

    start = ForkServer.__init__
    monkeypatch.setattr(
        ForkServer,
        "__init__",
        lambda self, settings, python: start(self, settings | {"contain": False}, python),
    )


def test_nothing_is_graded_where_the_probe_gets_out(course, no_sandbox):
    witness = course.folder / "ran"
    source = solver(top=f"open({str(witness)!r}, 'w')")
    run = course.grade({"a.py": source})
    assert (run.status, run.out) == (2, "")
    assert "WSL2" in run.err
    assert "--no-sandbox" in run.err
    assert course.spec(cases=[{"grid": "SG", "hidden": True}]).check(source).status == 2
    assert not witness.exists()
    assert grader("doctor").status == 1

    run = course.spec().check(source)
    assert (run.status, len(run.err.splitlines()), run.json["sandbox"][0]["held"]) == (0, 1, False)


@pytest.mark.skipif(ROOT_USER, reason="root falls back on a chroot")
def test_an_ordinary_user_without_landlock_is_refused(course, monkeypatch):
    monkeypatch.setenv("PATHGRADER_LANDLOCK_ABI", "0")
    run = course.grade({"a.py": RIGHT, "b.py": RIGHT})
    assert run.status == 2
    assert "read a file outside" in run.err


def test_no_child_survives_even_without_the_sandbox(course):
    note = course.folder / "pids"
    body = f"import subprocess; print(subprocess.Popen(['sleep', '300']).pid, file=open({str(note)!r}, 'a'))"
    assert course.check(solver(body), "--no-sandbox").status == 0
    pids = [int(pid) for pid in note.read_text().split()]
    _, survivors = psutil.wait_procs(
        [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)], timeout=0.5
    )
    assert (len(pids), [process for process in survivors if alive(process)]) == (3, [])


def test_every_listed_system_call_exists_on_some_machine():
    from seccompy.syscalls import AARCH64_SYSCALLS, X86_64_SYSCALLS

    from grader.sandbox.inside.seccomp import ALLOWED

    assert set(ALLOWED) <= X86_64_SYSCALLS.keys()
    assert set(ALLOWED) - AARCH64_SYSCALLS.keys() <= set(
        "dup2 pipe stat lstat access readlink mkdir rmdir unlink rename alarm pause time poll select".split()  # noqa: SIM905
    )


@pytest.mark.parametrize("waits", [True, False])
def test_the_portable_meter_takes_a_machine_with_no_free_core_as_keeping_a_worker_waiting(monkeypatch, waits):
    idle = itertools.count(0, not waits)
    monkeypatch.setattr(psutil, "cpu_times", lambda: SimpleNamespace(idle=next(idle)))
    assert PortableMeter(os.getpid(), False).runnable() == waits


@pytest.mark.usefixtures("no_hints")
def test_a_busy_machine_changes_no_score(course, either_worker):
    burn = "import time\nend = time.process_time() + {}\nwhile time.process_time() < end: pass"
    students = {f"near{n}.py": solver(burn.format(0.12)) for n in range(6)}
    students |= {
        "over.py": on_second_case(burn.format(0.3)),
        "asleep.py": on_second_case("import time; time.sleep(99)"),
    }
    course.spec(limits={"seconds": 0.2})
    expected = {f"near{n}": 3 for n in range(6)} | {"over": 2, "asleep": 2}
    busy = [subprocess.Popen([sys.executable, "-c", burn.format(30)]) for _ in range(4)]
    try:
        assert course.grade(students, "--jobs", "8").scores == expected
    finally:
        for process in busy:
            process.kill()
            process.wait()
