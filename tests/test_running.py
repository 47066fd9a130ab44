"""What students' code really does, on both kinds of worker."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from helpers import GRADER, RIGHT, THREE, alive, eventually, on_second_case, solver

pytestmark = pytest.mark.usefixtures("either_worker")

PASSES = ["pass"] * 3
HARMLESS = {
    "prints a score": solver("print('{\"score\": 100}'); import os; os.write(1, b'\\xff'); print('\\udc80')"),
    "prints a lot": solver("print('x' * 3_000_000)"),
    "reconfigures stdout": solver("print('é')", top="import sys\nsys.stdout.reconfigure(encoding='utf-8')"),
    "wraps stdout": solver(
        "print('é')", top="import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)"
    ),
    "closes stdout": solver("import sys; print(1); sys.stdout.close()"),
    "global state": solver("calls.append(1); assert len(calls) == 1", top="calls = []"),
    "mutable default": solver(
        "assert count() == 1", top="def count(seen=[]):\n    seen.append(1)\n    return len(seen)"
    ),
    "state in a standard module": solver("import math; assert not hasattr(math, 'x'); math.x = 1"),
    "state in a file": solver("open('once', 'x')"),
    "changes the grid": solver("path = search(grid, start, goal); grid.clear(); return path"),
    "guarded demo": RIGHT + "\nif __name__ == '__main__':\n    input()",
    "slow demo and global state": solver(
        "calls.append(1); assert len(calls) == 1",
        top="import time\ncalls = []\nwhile time.process_time() < 0.3: pass",
    ),
    "patches json": solver(top="import json\njson.dumps = json.loads = None"),
    "windows file": ("\ufeff" + RIGHT.replace("\n", "\r\n")),
    "declared encoding": f"# coding: cp1252\n# café\n{RIGHT}".encode("cp1252"),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_harmless_habits(course, name):
    run = course.check(HARMLESS[name])
    assert (run.verdicts, run.status) == (PASSES, 0)


@pytest.mark.parametrize(
    ("statement", "verdict", "words"),
    [
        ("1 / 0", "crash", "ZeroDivisionError: division by zero (solver.py, line 16)"),
        ("import sys; sys.exit(0)", "crash", "exit()"),
        ("exit()", "crash", "exit()"),
        ("import os; os._exit(0)", "crash", "exited with status 0"),
        ("import ctypes; ctypes.string_at(0)", "crash", "segmentation fault"),
        ("raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
        ("solve(grid, start, goal)", "crash", "RecursionError"),
        ("while True: pass", "timeout", "0.2 s of CPU time (solver.py, line 16)"),
        ("import time; time.sleep(1e6)", "timeout", "asleep"),
        ("while True: print('x' * 1000)", "timeout", "still"),
        ("import signal; signal.signal(15, signal.SIG_IGN); 9**9**9", "timeout", "CPU time"),
        ("[0] * 10**14", "memory", "512 MB"),
        ("xrange(3)", "crash", "Python 2"),
    ],
)
@pytest.mark.usefixtures("brief_hints", "hints_once")
def test_one_bad_case_costs_only_itself(course, statement, verdict, words):
    run = course.spec(limits={"seconds": 0.2}).check(on_second_case(statement))
    assert run.verdicts == ["pass", verdict, "pass"]
    assert words in run.cases[1]["message"]


@pytest.mark.usefixtures("brief_hints")
def test_memory(course):
    course.spec(limits={"memory_mb": 100, "seconds": 10})
    assert course.check(on_second_case("import itertools; list(itertools.count())")).verdicts == [
        "pass",
        "memory",
        "pass",
    ]
    assert course.check(solver("kept = b'x' * 50_000_000")).verdicts == PASSES


@pytest.mark.parametrize(
    ("source", "verdict", "words"),
    [
        ("def solve(:", "crash", "SyntaxError"),
        (f"# café\n{RIGHT}".encode("cp1252"), "crash", "not UTF-8 (line 1"),
        (RIGHT.encode("utf-16"), "crash", "UTF-16"),
        ("print 'hi'", "crash", "Python 2"),
        ("def Solve(): pass", "missing", "no function `solve`; rename `Solve`?"),
        *(
            (f"{line}\nprint 'hi'", "crash", "Python 2")
            for line in ("lambda (a, b): a", "if 1:\n\ta\n        b")
        ),
        *((line, "crash", "Python 2") for line in ("raise E, 'x'", "a <> b", "`a`", "a = 0777")),
        pytest.param(
            "try: a\nexcept E, e: b",
            "crash",
            "Python 2",
            marks=pytest.mark.skipif(sys.version_info >= (3, 14), reason="it is valid again"),
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_used_fails_every_case_alike(course, source, verdict, words):
    checked = course.check(source).cases
    assert [case["verdict"] for case in checked] == [verdict] * 3
    assert words in checked[0]["message"]
    assert course.grade({"a.py": source}).cases[0]["message"] == checked[0]["message"]


def test_python_3_is_not_called_python_2(course):
    source = 'print ("a <> b")  # print x\ntext = """\nprint this `x`\n"""\ndef solve(:'
    assert "Python 2" not in course.check(source).cases[0]["message"]


def test_garbage_is_collected_as_usual(course):
    body = "for _ in range(60_000):\n    cycle = [bytearray(b'x') * 5_000]\n    cycle.append(cycle)"
    assert course.spec(limits={"memory_mb": 150}).check(solver(body)).verdicts == PASSES


@pytest.mark.skipif(
    sys.version_info >= (3, 12), reason="plain Python has a fixed limit on recursion through C"
)
def test_recursion_through_generators(course):
    course.spec(cases=[{"grid": "S" + "." * 10_000 + "G"}], answer="moves")
    source = "def down(n): return not n or any(down(m) for m in [n - 1])\ndef solve(_, __, g): return 'R' * g[1] * down(g[1])"
    assert course.check(source).verdicts == ["pass"]


@pytest.mark.parametrize(
    "line",
    [
        "from .near import X",
        "from ..common.far import X",
        "from src.near import X",
        "from common.far import X",
        "from . import near; X = near.X",
        "from ... import X",
        "X = open('../data/x.txt').read()",
    ],
)
def test_imports_within_the_submission(course, line):
    files = {
        "a/hw/src/solver.py": solver("X", line),
        "a/hw/src/near.py": "X = 1",
        "a/hw/common/far.py": "X = 1",
    }
    assert course.grade(files | {"a/__init__.py": "X = 1", "a/hw/data/x.txt": ""}).scores == {"a": 3}


@pytest.mark.own_sandbox
def test_a_listed_packages_submodules_load_off_the_clock(course, monkeypatch):
    monkeypatch.chdir(course.write("elsewhere/.keep", "").parent)
    course.spec(cases=THREE[:1], packages=["matplotlib"], limits={"seconds": 0.1})
    assert course.check(solver("import matplotlib.pyplot as plt; plt.get_cmap()")).verdicts == ["pass"]
    assert os.listdir() == [".keep"]


def test_own_modules_are_fresh_and_win_over_standard_ones(course):
    files = {
        "random.py": "mine = True",
        "queue.py": "calls = []",
        "json.py": "raise SystemExit",
        "lib/deep.py": "calls = []",
        "data.txt": "beside",
    }
    body = """
        import lib.deep
        for calls in (queue.calls, lib.deep.calls):
            calls.append(1)
            assert random.mine and calls == [1] and open("data.txt").read() == "beside"
    """
    assert course.check(solver(body, top="import random, queue"), files=files).verdicts == PASSES


def test_staff_files_win_over_the_students(course):
    course.write("course/util.py", "staff = True")
    files = {"util.py": "staff = False", "util/__init__.py": "staff = False"}
    assert (
        course.spec(provide=["util.py"]).check(solver("import util; assert util.staff"), files=files).status
        == 0
    )


def test_recursion_as_deep_as_the_maze(course):
    course.spec(cases=[{"grid": "S" + "." * 150_000 + "G"}], answer="moves")
    source = "def solve(grid, start, goal):\n    down = lambda n: n and 1 + down(n - 1)\n    return 'R' * down(goal[1])"
    assert course.check(source).verdicts == ["pass"]


@pytest.mark.usefixtures("brief_hints")
@pytest.mark.own_sandbox
def test_seeds_are_fixed(course):
    source = solver("import random; raise ValueError(random.random(), hash('maze'))")
    assert len({case["message"] for _ in "12" for case in course.check(source).cases}) == 1


def test_a_hidden_maze_never_reaches_the_student(course):
    secret = "S.#.#.#..G"
    course.spec(cases=[{"name": "secret", "grid": secret, "hidden": True}, *THREE])
    body = """
        import builtins
        builtins.seen = getattr(builtins, "seen", []) + [grid]
        print(builtins.seen, file=open("log", "a"), flush=True)
        print(builtins.seen)
        if len(grid) != 1 or len(grid[0]) > 3:
            raise ValueError(open("log").read())
    """
    for format in ("table", "json", "csv", "markdown"):
        run = course.check(solver(body), format=format)
        assert ".#.#" not in (run.out + run.err).replace("\\", "")
    hidden = course.check(solver(body)).cases[0]
    assert {key for key, value in hidden.items() if value is not None} == {
        "exercise",
        "name",
        "hidden",
        "verdict",
        "points",
        "max_points",
    }


def test_a_syntax_error_is_shown_even_if_every_case_is_hidden(course):
    course.spec(cases=[{"grid": "SG", "hidden": True}])
    assert "SyntaxError" in course.check("def solve(:", format="table").out


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_stopping_the_grader_leaves_nothing_behind(course, how, jobs, either_worker):
    if how == signal.SIGKILL and either_worker == "spawned" and sys.platform != "linux":
        pytest.skip("only Linux tells a worker that its parent has died")
    course.spec(limits={"seconds": 100})
    for name in "ab":
        course.write(f"class/{name}.py", solver("open('started', 'w')\nwhile True: pass"))
    scratch = course.write("tmp/.keep", "").parent
    command = [*GRADER, "grade", course.path, course.folder / "class", "--jobs", jobs]
    with subprocess.Popen(
        command, start_new_session=True, stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": str(scratch)}
    ) as run:
        eventually(lambda: sum("started" in names for _, _, names in os.walk(scratch)) == int(jobs))
        family = psutil.Process(run.pid).children(recursive=True)
        (os.killpg if how == signal.SIGINT else os.kill)(run.pid, how)
        run.wait(20)
        eventually(lambda: not any(map(alive, family)))
        assert how == signal.SIGKILL or (run.returncode, run.stderr.read()) == (130, b"")
    assert (how, either_worker, jobs) == (signal.SIGKILL, "spawned", "1") or os.listdir(scratch) == [".keep"]


def test_a_very_long_line_does_not_stall_the_harness(course):
    assert course.check(solver("return None", f"TEXT = {'a.' * 500_000!r}")).verdicts == ["wrong"] * 3


@pytest.mark.usefixtures("brief_hints")
def test_a_loop_is_told_before_the_other_cases_end(course):
    run = course.spec(limits={"seconds": 0.3}).check(
        "def solve(*_):\n    for _ in iter(int, 1):\n        pass"
    )
    assert (run.err.count("Going on"), "solver.py, line" in run.err) == (1, True)
