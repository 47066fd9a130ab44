"""Hints and counterexamples, on solvers that were written without sight of how either is found."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from helpers import EXERCISES, GRADER, RIGHT, THREE, grader, solver

BUGGY = Path(__file__).with_name("buggy")
# The bugs that may be found in each folder's solvers.
TRUE_FINDINGS = {
    "swapped": [
        "rows and columns swapped",
        "the goal is reached, but not reported",
        "the goal is not recognised",
        "a legal move is turned down",
    ],
    "reversed": ["path reversed"],
    "end_left_out": ["start left out", "goal left out", "the path is cut short"],
    "visit_order": ["visit order or dead ends returned"],
    "depth_first": ["depth-first where the shortest is asked"],
    "no_visited": ["states are searched again and again"],
    "visited_late": ["states are searched again and again"],
    "negative_index": ["an illegal move: outside", "a bound is wrong", "an index or key that is not there"],
    "off_by_one": ["a legal move is turned down"],
    "row_wrap": ["an illegal move: jump"],
    "diagonals": ["an illegal move: jump", "an illegal move: corner"],
    "costs_ignored": ["costs ignored", "ranks below the cost so far"],
    "goal_on_push": ["goal tested on push in a weighted search"],
    "overestimate": ["an overestimating heuristic", "a cheaper path is left waiting"],
    "unsolvable": ["no answer for an unsolvable puzzle"],
    "looked_up": ["answers looked up from the visible cases", "an illegal move: outside"],
    "other_bank": [
        "an illegal move: other bank",
        "ferrying someone who is on the other bank",
        "states outside the puzzle",
    ],
    "boat_load": ["an empty boat", "an illegal move: overfull"],
    "no_rower": ["no rower", "an illegal move: no rower"],
    "one_bank": ["an illegal move: unsafe bank"],
    "no_missionaries": ["a legal move is turned down", "a legal move is never made"],
    "fewest_crossings": ["costs ignored", "ranks below the cost so far"],
    "escort": ["the fastest always escorting"],
    "one_visited_set": ["one record of visits for all paths", "a legal move is turned down"],
}
NOTHING_SEEN = {"off_by_one/terrain.2.py"}


def spec_for(file):
    name = file.name.split(".")[0]
    homes = {"octile": BUGGY, "terrain": BUGGY.with_name("released")}
    return homes.get(name, EXERCISES) / name / "exercise.yaml"


def checked(spec, file, course):
    return grader("check", spec, course.write("alone/solver.py", file.read_bytes()), "--format", "json")


@pytest.mark.parametrize("bug", TRUE_FINDINGS)
def test_each_bug_gets_its_hint_and_a_small_counterexample(course, bug):
    files = sorted((BUGGY / bug).glob("*.py"))
    assert len(files) == 2
    for file in files:
        spec = yaml.safe_load(spec_for(file).read_text())
        spec |= {"limits": {"seconds": 0.05}} if "visited" in bug or bug in ("no_rower", "other_bank") else {}
        submission = checked(course.spec(json.dumps(spec)).path, file, course).submission
        assert submission["findings"] or f"{bug}/{file.name}" in NOTHING_SEEN, file
        assert {finding["bug"] for finding in submission["findings"]} <= {*TRUE_FINDINGS[bug]}, file

        case = submission["counterexample"]
        course.spec(json.dumps(spec | {"cases": [case]}))
        verdicts = set(course.grade({"a.py": file.read_bytes()}).verdicts) - {"pass"}
        assert verdicts, file
        if "grid" in case and verdicts.isdisjoint({"timeout", "memory"}):
            assert len(case["grid"].replace("\n", "")) <= 25, file


@pytest.mark.parametrize(
    "source",
    [
        "def solve(*_): return None",
        "def solve(*_): return [(0, 0), (9, 9), (3, 3)]",
        "def solve(*_): raise NotImplementedError",
        "def solve(*_): return 7",
    ],
)
def test_no_evidence_no_hint(course, source):
    assert course.spec(limits={"seconds": 0.05}).check(source).submission["hints"] == []


def test_an_empty_loop_is_called_no_more_than_that(course):
    run = course.spec(limits={"seconds": 0.05}).check("def solve(*_):\n    while True: pass")
    # Only from 3.12 does Python tell a tracer of each pass through a loop on one line.
    seen = ["the search goes round in a circle"] * (sys.version_info >= (3, 12))
    assert [finding["bug"] for finding in run.submission["findings"]] == seen


def test_one_cause_is_told_once(course):
    course.spec(cases=[{"generate": {"count": 30}}])
    source = solver("return search(grid, start, goal)[::-1]")
    assert len(course.check(source).submission["hints"]) == 1
    assert course.check(source, "--all", format="table").out.count("Hint:") == 1


def test_a_counterexample_owes_nothing_to_hidden_cases(course):
    source = solver("if len(grid) > 3: return None")
    found = []
    for hidden in ("S\n.\n.\n.\nG\n", "S.#\n#..\n..#\n.##\n..G\n"):
        run = course.spec(cases=[*THREE[:2], {"grid": hidden, "hidden": True}]).check(source)
        assert run.verdicts == ["pass", "pass", "wrong"]
        found.append(run.submission["counterexample"])
    assert found[0] == found[1]
    assert found[0]["grid"].count("\n") == 4


def test_a_counterexample_is_no_hidden_case_and_takes_no_trait_from_one(course):
    course.spec(cases=[THREE[0], {"grid": "S#G", "hidden": True}])
    run = course.check(solver("assert search(grid, start, goal)"))
    assert (run.verdicts, run.submission["counterexample"]) == (["pass", "crash"], None)

    smallest = course.spec().check(failing := "def solve(*_): pass").submission["counterexample"]
    other = (
        course.spec(cases=[*THREE, smallest | {"hidden": True}]).check(failing).submission["counterexample"]
    )
    assert other["grid"] != smallest["grid"]


def test_a_counterexample_keeps_the_exercises_promises(course):
    """This solver needs a wall all round and a way through, and every case has both. Its real bug is width."""
    body = """
        assert set(grid[0] + grid[-1]) == {"#"} and search(grid, start, goal) and start != goal
        assert len(grid[0]) < 6
    """
    course.spec(cases=[{"grid": "########\n#S..#..#\n#.....G#\n########\n"}])
    assert course.check(solver(body)).submission["counterexample"]["grid"].split()[::2] == ["######"] * 2


def test_a_slow_solver_gets_a_counterexample_that_fails_at_the_real_limit(course):
    body = """
        import time
        until = time.process_time() + (99 if len(grid) > 3 else 0.08 * (len(grid) == 3))
        while time.process_time() < until: pass
    """
    run = course.spec(limits={"seconds": 0.2}, cases=[{"grid": "\n".join("S......G")}]).check(solver(body))
    assert run.submission["counterexample"]["grid"].count("\n") == 4


def test_the_first_screen_keeps_a_hint_that_is_on_the_counterexample(course):
    body = """
        print("one", "two", sep="\\n")
        rows_of_the_maze_unless_it_is_a_large_one = grid * (min(len(grid), len(grid[0])) < 8)
        (lambda: rows_of_the_maze_unless_it_is_a_large_one[0])()
    """
    course.spec(cases=[{"generate": {"style": "open", "rows": 20, "cols": 20}}])
    screen = course.check(solver(body), format="table").out
    assert "Hint: Line" in screen
    assert screen.count("\n") <= 23


def test_a_right_solver_has_no_counterexample(course):
    assert course.check(RIGHT).submission["counterexample"] is None


def test_a_class_gets_counterexamples_only_when_asked(course):
    students = {
        "a.py": RIGHT,
        "b.py": solver("return search(grid, start, goal)[1:]"),
        "c.py": solver("return [start]"),
    }
    plain, explained = course.grade(students), course.grade(students, "--explain")
    assert plain.scores == explained.scores
    assert [each["counterexample"] for each in plain.json["submissions"]] == [None] * 3
    assert [bool(each["counterexample"]) for each in explained.json["submissions"]] == [False, True, True]


def test_the_printed_call_runs(course):
    out = course.check(solver("return search(grid, start, goal)[1:]"), format="table").out
    (call,) = [line.strip() for line in out.splitlines() if "import solve" in line]
    subprocess.run([sys.executable, "-c", call], cwd=course.folder / "student", check=True)


@pytest.mark.parametrize(
    "sample", sorted(EXERCISES.glob("*/samples/*.py")), ids=lambda path: f"{path.parts[-3]}/{path.stem}"
)
@pytest.mark.usefixtures("bundled_once")
def test_feedback_fits_one_screen(sample):
    lines = grader("check", sample.parents[1], sample).out.splitlines()
    assert len(lines) <= 23
    assert max(len(line) for line in lines if " import " not in line) <= 80


def test_a_large_maze_is_cropped_round_the_bad_step(course):
    course.spec(cases=[{"grid": "S" + "." * 99 + "\n" + ("." * 100 + "\n") * 98 + "." * 99 + "G\n"}])
    out = course.check(
        "def solve(*_): return [(0, c) for c in range(101)]", "--case", "case-1", format="table"
    ).out
    assert "> > * X" in out
    assert "cols 62-100" in out


def test_a_crash_shows_only_the_students_frames_and_prints(course):
    source = "import json\ndef solve(*_):\n    print('looking')\n    json.loads('{')"
    out = course.check(source, format="table").out
    assert "solver.py:4, in solve: json.loads('{')" in out
    assert "| looking" in out
    assert "decoder.py" not in out
    assert "worker.py" not in out


def test_one_case_with_its_prints(course):
    course.spec(points=30, cases=[*THREE[:2], THREE[2] | {"hidden": True}])
    source = solver("print('rows:', len(grid))")
    out = course.check(source, "--case", "two", format="table").out
    assert "| rows: 3" in out
    assert "Score: 10/10" in out
    assert "rows" not in course.check(source, "--case", "three", format="table").out
    assert "did you mean `two`" in course.check(source, "--case", "tow").err


@pytest.mark.parametrize(("environment", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal(course, environment, coloured):
    import os

    assert "\x1b" not in course.check("def solve(*_): return [(0, 0)]", format="table").out
    ours, theirs = os.openpty()
    subprocess.run([*GRADER, "check", course.path, course.folder / "student"], stdout=theirs, env=environment)
    os.close(theirs)
    assert (b"\x1b[" in os.read(ours, 10000)) == coloured
    os.close(ours)
