"""The command line and its formats."""

import csv
import os
import subprocess

import pytest
from helpers import FIRST, GRADER, RIGHT, grader, solver


def test_the_numbered_maze_from_standard_input():
    run = subprocess.run([*GRADER, "solve", "-"], input=f"6 5\n{FIRST}", capture_output=True, text=True)
    assert run.stdout == "1-6-11-16-21-22-23-18-13-8-9-4-5\n"


@pytest.mark.parametrize("format", ["table", "csv", "markdown"])
def test_solve_formats(course, format):
    assert "(0,0) (0,1) (0,2)" in grader("solve", course.path, "--format", format).out


def test_bad_paths_are_status_two(course):
    for arguments in (
        ["solve", "gone.yaml"],
        ["solve", "gone.lay"],
        ["check", course.path, "gone"],
        ["grade", course.path, "gone"],
    ):
        run = grader(*arguments)
        assert (run.status, "gone" in run.err) == (2, True)


def test_sixty_cases_fit_eighty_columns(course):
    course.spec(cases=[{"name": f"case-{n}", "grid": "S" + "." * n + "G"} for n in range(60)])
    mixed = solver("n = len(grid[0]) % 5\nif n: return [None, 3, [start], 0][n - 1] if n < 4 else 1 / 0")
    lines = course.grade(
        {"a-student-with-a-very-long-name-indeed.py": mixed, "b.py": RIGHT}, format="table"
    ).out.splitlines()
    assert max(map(len, lines)) <= 80
    assert [line.split()[:3] for line in lines if line.startswith(("case-3 ", "case-4 "))] == [
        ["case-3", "2/2", "100%"],
        ["case-4", "1/2", "50%"],
    ]


def test_names_stay_text(course):
    names = ["12e4", "=1+1", "Núñez, Ana", "a|<b>\x1b[2J"]
    table = course.grade({f"{name}.py": RIGHT for name in names}, format="table").out
    assert "12e4" in table
    assert "\x1b" not in table
    rows = list(csv.reader(course.grade({}, format="csv").out.splitlines()))
    assert [row[0] for row in rows[1:]] == ["12e4", "'=1+1", "a|<b>\\x1b[2J", "Núñez, Ana"]
    assert r"a\|\<b\>" in course.grade({}, format="markdown").out


def test_a_students_random_py_does_not_reach_the_harness(course):
    course.check(files={"random.py": "raise SystemExit(9)", "yaml.py": "raise SystemExit(9)"})
    assert (
        subprocess.run(
            [*GRADER, "check", course.path], cwd=course.folder / "student", capture_output=True
        ).returncode
        == 0
    )


def test_progress_shows_only_on_a_terminal(course):
    assert course.grade({f"{name}.py": solver("import time; time.sleep(0.25)") for name in "ab"}).err == ""
    ours, theirs = os.openpty()
    subprocess.run(
        [*GRADER, "grade", course.path, course.folder / "class"], stderr=theirs, stdout=subprocess.PIPE
    )
    os.close(theirs)
    assert b"of 6 cases" in os.read(ours, 1000)
    os.close(ours)


def test_a_remembered_spec_is_never_stale(course, monkeypatch):
    course.write("course/m.txt", "S.G")
    course.write("course/staff/a.py", "")
    course.spec(cases=[{"file": "m.txt"}, {"generate": {}}], provide=["staff"])
    source = solver("import os; assert len(os.listdir('staff')) == 1")
    first = course.check(source).cases
    with monkeypatch.context() as patch:
        patch.setattr("grader.spec.load.load", None)
        assert course.check(source).cases == first
    assert course.check(source, "--seed", "x").cases != first

    assert course.check(source).cases[0]["cost"] == 2
    times = (course.folder / "course/m.txt").stat()
    os.utime(course.write("course/m.txt", "SG."), ns=(times.st_atime_ns, times.st_mtime_ns))
    assert course.check(source).cases[0]["cost"] == 1
    course.write("course/staff/b.py", "")
    assert course.check(source).verdicts == ["crash"] * 2
