"""A top-level statement that goes wrong is skipped, in a script as in a notebook."""

import json

import pytest
from helpers import RIGHT, SEARCH, THREE, solver

from grader.sandbox.session import Session
from grader.spec.load import load

DEMOS = {
    "size = int(input('size? '))": "input() was called",
    "import matplotlib.pyplot as plt": "you may import the standard library",
    "maze = open('maze.txt').read()": "FileNotFoundError",
    "import tkinter; tkinter.Tk().mainloop()": "",
    "exit()": "exit() was called",
    "import os; os._exit(3)": "exited with status 3",
    "import ctypes; ctypes.string_at(0)": "segmentation fault",
    "while True: pass": "still running after 0.5 s",
    "x = 9**9**9": "still running after 0.5 s",
    "import time; time.sleep(99)": "asleep",
    "x = [0] * 10**12": "512 MB",
    "return": "SyntaxError",
}


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": text.splitlines(True)} for text in cells]})


@pytest.mark.parametrize("demo", DEMOS)
def test_a_demo_is_skipped_with_a_note(course, monkeypatch, demo):
    monkeypatch.setattr("grader.spec.reader.MIN_IMPORT_SECONDS", 0.5)
    students = {"script.py": f"{demo}\n{RIGHT}", "book.ipynb": notebook(RIGHT, demo)}
    book, script = course.grade(students).json["submissions"]
    for submission, place in ((script, "solver.py, line 1"), (book, "cell 2 of the notebook, line 1")):
        assert submission["score"] == 3
        assert submission["notes"][0].startswith(f"{place} was skipped: ")
        assert DEMOS[demo] in submission["notes"][0]


def test_an_endless_demo_costs_one_time_limit_and_spares_what_is_needed(course, monkeypatch, either_worker):
    endings, loaded = [], Session.load
    monkeypatch.setattr(Session, "load", lambda *given: endings.append(facts := loaded(*given)) or facts)
    monkeypatch.setattr("grader.spec.reader.MIN_IMPORT_SECONDS", 0.5)
    top = "import time\nwhile time.process_time() < 0.3: ready = True\nwhile True: pass"
    run = course.spec(cases=THREE[:2]).check(solver("ready", top), "--jobs", "1")
    assert (run.status, [note[:17] for note in run.submission["notes"]]) == (0, ["solver.py, line 3"])
    assert [facts.ending.name for facts in endings].count("CPU") == 1


def test_a_top_level_has_two_seconds_or_the_exercises_limit(course):
    assert load(course.spec(limits={"seconds": 0.1}).path).exercises[0].import_seconds == 2
    assert load(course.spec(limits={"seconds": 7}).path).exercises[0].import_seconds == 7


def test_a_limit_is_laid_on_the_statement_that_passed_it(course):
    run = course.spec(limits={"memory_mb": 50}).check(f"size = len(b'x' * (55 << 20))\n{RIGHT}")
    assert (run.status, [note[:17] for note in run.submission["notes"]]) == (0, ["solver.py, line 1"])


@pytest.mark.parametrize(("count", "status"), [(25, 0), (26, 1)])
def test_25_fatal_statements_are_skipped_besides_those_that_raise(course, count, status):
    assert (
        course.spec(cases=THREE[:1]).check("import os\n1 / 0\n" + "os._exit(0)\n" * count + RIGHT).status
        == status
    )


def test_an_import_with_a_fallback_falls_back(course):
    top = "try:\n    from fast import X\nexcept ImportError:\n    X = 1"
    assert course.check(solver("assert X == 1", top), files={"fast.py": "import numba\nX = 2"}).status == 0


def test_a_skipped_demo_leaves_nothing_and_a_sibling_is_treated_alike(course):
    source = solver("assert not seen and helper.X and sys", "import helper, nothing, sys\nseen = []")
    run = course.check(f"{source}\nprint(seen.append(1), 1 / 0)", files={"helper.py": "input()\nX = 1"})
    assert (run.status, len(run.submission["notes"])) == (0, 3)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (solver("size", "size = int(input())"), "because solver.py, line 1 was skipped: input() was called"),
        (solver("TABLE", "import numpy as np\nTABLE = np.eye(2)"), "line 1 was skipped: ModuleNotFoundError"),
        (solver("zeros", "from numpy import *"), "line 1 was skipped: ModuleNotFoundError"),
        (solver("helper.X", "import helper"), "because helper.py, line 1 was skipped: ZeroDivisionError"),
        (solver("broken", "import broken"), "SyntaxError: invalid syntax (broken.py, line 1)"),
        (
            "@unknown\ndef solve(*_): pass",
            "no function `solve`, because solver.py, line 2 was skipped: NameError",
        ),
        (
            "def solve(*_): return 1\nsolve = solve()",
            "because solver.py, line 2 sets `solve` to something that is not",
        ),
        (f"{RIGHT}search = search(['S'], (0, 0), (0, 0))", "line 17 sets `search`"),
        (solver("list(grid)", "list = [1]"), "line 1 sets `list`"),
    ],
    ids=range(9),
)
def test_the_statement_behind_a_failure_is_shown(course, source, words):
    (case, *_) = course.check(source, files={"helper.py": "X = 1 / 0", "broken.py": "a b"}).cases
    assert (case["verdict"], words in case["message"]) == ("crash", True), case["message"]


@pytest.mark.parametrize(
    "cells",
    [
        ["%matplotlib inline\n!pip install x \\\n  y\nX = 1"],
        ["files = !ls\nwhere = %pwd\nX = 1"],
        ["X = 1\nX?\n??X\nstr.*find*?"],
        ["%time X = 1"],
        ["X = %time 1"],
        ["X, t = 1, {}\n%prun -s cumulative f()\nt['a'] = %timeit -o f()"],
        ["%%writefile helper.py\n_X = 1", '%run "helper.py"  # it\'s mine\nX = _X'],
        ["%%time\nX = 1"],
        ["%%capture out\n%load_ext x\nX = 1"],
        ["%%bash\nif true; then ls; fi", "X = 1"],
        ["X = (3\n %2)\nY = '''\n%no magic\n!it's'''\nX *= '%no' in Y and 1 \\\n != 2"],
        ["if True:\n    !echo it's\n    X = 1"],
        ["  X = 1\n  Y = 2"],
        [">>> X = 1\n>>> if X:\n...     pass"],
        ["%%writefile helper.py\nX = 1", "from helper import X"],
        ["%%writefile helper.py\nX = 1", "%run helper.py"],
        ["X = 1\r\n%who\r\ndisplay(X)"],
    ],
    ids=lambda cells: cells[0][:14],
)
def test_ipythons_syntax(course, cells):
    submission = course.grade({"a/Maze Lab.ipynb": notebook(*cells, solver("assert X == 1"))}).submission
    assert (submission["score"], submission["notes"]) == (3, [])


def test_a_cell_that_is_not_python_is_skipped_whole(course):
    submission = course.grade({"a.ipynb": notebook(SEARCH, "def solve solve")}).submission
    assert (submission["cases"][0]["verdict"], submission["notes"][0][:6]) == ("missing", "cell 2")


@pytest.mark.parametrize("run", ['run_path("solver.py")', 'run_module("solver")'])
def test_an_adapter_may_run_a_script_with_runpy(course, run):
    course.write(
        "course/adapter.py", f"import runpy\ndef run(start, goal): return runpy.{run}['join'](start, goal)\n"
    )
    course.spec(cases=[{"grid": "SG\n"}] * 2, provide=["adapter.py"], call="adapter.run(start, goal)")
    assert course.check("def join(*ends): return ends\n").verdicts == ["pass", "pass"]
