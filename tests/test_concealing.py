"""Nothing that a student is given shows more of a hidden case than its name, verdict and points."""

import json
import re
import subprocess
import sys

import pytest
from helpers import RIGHT, Course, grader, solver
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from grader.cli import check
from grader.errors import GraderError
from grader.model.code import SimilarGroup
from grader.model.judgement import Judgement
from grader.model.results import CaseResult, Results
from grader.spec.load import load
from grader.spec.secrets import exposures
from grader.spec.write import spec_of

OPENINGS = {
    "table": r"course: \d of \d cases pass",
    "json": r'{"format": 1',
    "csv": "student,exercise,name,",
    "markdown": r"\*\*Score: ",
    "html": "<!doctype html>",
    "junit": r"<\?xml",
    "gradescope": r'{\s*"(score|output)"',
    "classroom50": r'{\s*"schema"',
}
SHOWN = {"name": "shown", "grid": "S.G\n"}
HIDDEN = {"name": "secret", "grid": "S.#.#.\n#....G\n", "hidden": True}
TELLS = solver("if len(grid) > 1: raise ValueError('tell' + 'tale')")
RULES = """
import os, sys

class Puzzle:
    def __init__(self, word):
        self.word, self.initial = word, word
        print(word)
        print(word, file=sys.stderr)
        os.write(1, word.encode())
        os.write(2, word.encode())

    def successors(self, state):
        print(self.word)
        return [(self.word + "!", self.word, 1)]

    def is_goal(self, state):
        return state.endswith("!")

    @staticmethod
    def generate(random):
        return {"word": str(random.random())}
"""


# The cases of a written spec


@pytest.fixture
def written(course):
    def spec(contents, *cases, **keys):
        return spec_of(list(load(course.spec(cases=list(cases), **keys).path).exercises), contents)

    return spec


DRAWN = {"name": "drawn", "generate": {"rows": 5, "cols": 7, "count": 2}}
DRAWN_HIDDEN = {"name": "final", "generate": {"rows": 7, "cols": 9, "count": 2}, "hidden": True}


@pytest.mark.parametrize(
    ("contents", "names", "points", "hidden_points"),
    [
        ("everything", ["shown", "secret", "drawn-1", "drawn-2", "final-1", "final-2"], 30, None),
        ("visible", ["shown", "drawn-1", "drawn-2"], 7.5, 22.5),
        ("recipes", ["shown", "drawn", "drawn3"], 12.5, 17.5),
    ],
)
def test_each_copy_has_its_own_cases_at_their_old_worth(written, contents, names, points, hidden_points):
    spec = written(
        contents, SHOWN, HIDDEN | {"points": 7}, DRAWN, DRAWN_HIDDEN, seed="unguessable", points=30
    )
    assert [case["name"] for case in spec["cases"]] == names
    assert (spec["points"], spec.get("hidden_points")) == (points, hidden_points)
    hidden = [case["name"] for case in spec["cases"] if case.get("hidden") is True]
    assert hidden == (["secret", "final-1", "final-2"] if contents == "everything" else [])
    assert ("generate" in str(spec)) == (contents == "recipes")
    assert "unguessable" not in str(spec)


def test_a_recipe_is_written_once_with_its_worth(written):
    spec = written("recipes", DRAWN_HIDDEN | {"points": 2, "gate": True}, SHOWN, seed="unguessable")
    recipe = {"name": "drawn1", "generate": DRAWN_HIDDEN["generate"], "points": 2, "gate": True}
    assert spec["cases"] == [recipe, SHOWN]


def test_a_hidden_recipe_takes_no_visible_cases_name(written):
    spec = written("recipes", DRAWN_HIDDEN, SHOWN | {"name": "drawn1"}, seed="unguessable")
    assert [case["name"] for case in spec["cases"]] == ["drawn1_", "drawn1"]


def test_a_written_case_keeps_its_worth_and_budgets(written):
    cases = [
        SHOWN | {"points": 0.5, "gate": True, "max_expansions": [4, 5]},
        {"name": "plain", "grid": "S..G\n"},
        {"name": "dear", "grid": "S...G\n", "points": 2},
    ]
    assert written("visible", *cases, HIDDEN, call="solve(problem)")["cases"] == cases


def test_points_left_out_add_to_those_already_left_out_and_are_rounded(written):
    spec = written("visible", SHOWN, HIDDEN | {"points": 2}, points=1, hidden_points=4)
    assert (spec["points"], spec["hidden_points"]) == (0.333333333, 4.666666667)
    assert not written("visible", SHOWN).keys() & {"points", "hidden_points"}


def test_a_written_spec_keeps_the_keys_that_grade(course, written):
    course.write("course/rules.py", RULES)
    for name in ("aids.py", "util.py"):
        course.write(f"course/{name}", "")
    keys = {
        "submit": ["a.py", "b.py"],
        "provide": ["aids.py", "util.py"],
        "limits": {"seconds": 3, "memory_mb": 64},
    }
    with_rules = keys | {"kind": "rules.py", "provide": [*keys["provide"], "rules.py"]}
    assert written("visible", {"word": "a"}, **with_rules).items() >= keys.items()
    plain = written("visible", SHOWN)
    assert (plain["submit"], plain["limits"]) == ("solver.py", {"memory_mb": 512})


def test_defaults_come_only_from_the_cases_that_are_written(written):
    spec = written("visible", SHOWN | {"moves": "king"}, HIDDEN, defaults={"moves": "octile"})
    assert (spec["defaults"], spec["cases"]) == ({"moves": "king"}, [SHOWN])


@pytest.mark.parametrize(
    ("task", "contents", "names"),
    [
        ("model", "recipes", ["shown"]),
        ("model", "visible", ["shown"]),
        ("model", "everything", ["shown", "final"]),
        ("any", "recipes", ["shown", "drawn2"]),
    ],
)
def test_rules_that_are_withheld_draw_no_cases(course, written, task, contents, names):
    course.write("course/rules.py", RULES)
    cases = {"name": "shown", "word": "a"}, {"name": "final", "generate": {}, "hidden": True}
    spec = written(contents, *cases, kind="rules.py", task=task, seed="unguessable")
    assert [case["name"] for case in spec["cases"]] == names


def test_a_copy_with_no_visible_case_is_refused(written):
    with pytest.raises(GraderError, match="every case of course is hidden"):
        written("visible", HIDDEN)


# Hidden cases among what students are given


@pytest.fixture
def exposed(course):
    def found(statement, *cases, **keys):
        course.write("course/README.md", statement)
        return exposures(load(course.spec(cases=list(cases or [SHOWN, HIDDEN]), **keys).path))

    return found


IN_README = "the hidden case course/secret is written out in README.md, which students are given; take it out"


@pytest.mark.parametrize(
    "statement",
    [
        "Try this:\n\n    S.#.#.\n    #....G\n\nand more",
        "> S.#.#.\r\n> #....G\r\n",
        "grid = ['S.#.#.', '#....G']",
        r'char *grid = "S.#.#.\n#....G\n";',
        b"\xff\nS.#.#.\n#....G",
    ],
)
def test_a_copy_of_a_hidden_maze_is_found(exposed, statement):
    assert exposed(statement) == [IN_README]


@pytest.mark.parametrize(
    "statement",
    ["", "S.#.#.\n", "#....G\nS.#.#.\n", "#S.#.#.\n#....G\n", "S.#.#.\n#....G#\n", "S.#.#.\n.\n#....G"],
)
def test_part_of_a_hidden_maze_is_no_copy(exposed, statement):
    assert exposed(statement) == []


@pytest.mark.parametrize(
    ("grid", "is_found"),
    [
        ("S.........G", False),
        ("S..........G", True),
        ("S...........G", True),
        ("S\n.\n.\n.\nG", False),
        ("S\n.\n.\n.\n.\nG", True),
        ("S\n.\n.\n.\n.\n.\nG", True),
        ("S\n" + ".\n" * 60 + "G", True),
    ],
)
def test_a_short_text_could_stand_in_a_file_by_chance(exposed, grid, is_found):
    assert exposed(grid, SHOWN, HIDDEN | {"grid": grid}) == [IN_README] * is_found


def test_a_grid_that_a_visible_case_shares_is_no_secret(exposed):
    grid = "......\n.#..#.\n"
    cases = {"grid": grid, "goal": [0, 5]}, {"grid": grid, "goal": [1, 5], "hidden": True}
    assert exposed(grid, *cases, defaults={"start": [0, 0]}) == []


def test_a_graph_is_found_by_its_edges_and_not_by_a_name(exposed):
    shown = {"edges": [["s", "g"]], "start": "s", "goal": "g"}

    def found(statement, *edges):
        hidden = {"name": "secret", "hidden": True, "edges": list(edges), "h": {"constantinople": 0}}
        return exposed(statement, shown, hidden | {"start": "constantinople", "goal": "g"}, kind="graph")

    edges = ["constantinople", "a", 1], ["a", "g", 2]
    assert found("[('constantinople', 'a', 1), ('a', 'g', 2)]", *edges) == [IN_README]
    assert found("constantinople,g", ["constantinople", "g"]) == [IN_README]
    assert found("constantinople\n{'constantinople': 0}", *edges) == []


def test_a_hidden_file_is_found_as_it_was_typed(course, exposed):
    text = "2 6\ns10101\n01111g\n"
    course.write("course/secret.txt", text)
    assert exposed(text, SHOWN, {"file": "secret.txt", "hidden": True}) == [
        "the hidden secret.txt is written out in README.md, which students are given; take it out"
    ]


def test_a_hidden_case_may_not_repeat_a_visible_one(exposed):
    twin = HIDDEN | {"name": "twin", "hidden": False, "grid": "S.x.x.\nx....G\n", "legend": {"wall": "x"}}
    same_size = {"grid": "S.#...\n#....G\n", "hidden": True}
    assert exposed("", SHOWN, twin, HIDDEN, same_size, {"grid": "S....G", "hidden": True}) == [
        "the hidden case course/secret is the same puzzle as the visible course/twin; change one, or show both"
    ]


# Results


def test_a_concealed_case_keeps_only_its_name_verdict_and_points():
    judgement = Judgement("wrong", *["telltale"] * (len(Judgement._fields) - 1))
    result = CaseResult("exercise", "secret", True, "telltale", judgement, 1, 2, "a gate failed")
    assert result.concealed() == result._replace(case=None, judgement=Judgement("wrong"))
    assert (visible := result._replace(hidden=False)).concealed() == visible


def test_a_student_gets_nothing_that_is_for_the_instructor():
    results = Results((), [], notes=("bo is late",), similar=(SimilarGroup("maze", ("ana", "bo"), 1, ()),))
    assert results.for_student() == Results((), [])


def test_a_failure_to_import_is_noted_once_if_no_visible_case_shows_it(course):
    parts = {"a": {}, "b": {"submit": "other.py", "cases": [HIDDEN, HIDDEN | {"name": "again"}]}}
    course.spec(cases=[SHOWN, HIDDEN], parts=parts)
    submission = course.check("def solve(:", files={"other.py": "def other(): pass"}).submission
    (note,) = submission["notes"]
    assert "other.py" in note
    assert [bool(case["message"]) for case in submission["cases"]] == [True, False, False, False]


def test_a_student_keeps_the_notes_about_their_own_code(course):
    (note,) = course.spec(cases=[SHOWN, HIDDEN]).check(solver(top="1 / 0")).submission["notes"]
    assert "was skipped" in note


def also(folder):
    return [flag for name in OPENINGS for flag in ("--also", f"{name}={folder / name}")]


@pytest.mark.parametrize("reveal", [False, True])
def test_each_format_shows_a_hidden_failure_only_to_reveal_it(course, reveal):
    course.spec(cases=[SHOWN, HIDDEN])
    run = course.check(TELLS, "--case", "secret", *also(course.folder), *["--reveal"] * reveal)
    reports = {name: (course.folder / name).read_text("utf-8") for name in OPENINGS}
    assert [name for name, text in reports.items() if not re.match(OPENINGS[name], text)] == []
    telling = {name for name, text in reports.items() if "telltale" in text}
    assert telling == (OPENINGS.keys() - {"classroom50"} if reveal else set())
    assert (run.verdicts, "telltale" in run.out) == (["crash"], reveal)


def test_of_a_class_s_formats_those_for_a_platform_are_concealed(course):
    course.spec(cases=[SHOWN, HIDDEN])
    out = course.folder / "out"
    reports = {name: course.grade({"ana.py": TELLS}, "--out", out, format=name).out for name in OPENINGS}
    openings = OPENINGS | {"table": r"Student  ", "markdown": r"\| Student ", "csv": "student,"}
    assert [name for name, text in reports.items() if not re.match(openings[name], text)] == []
    assert {name for name, text in reports.items() if "telltale" in text} == {"json", "junit", "html"}


@pytest.fixture
def summary(course, monkeypatch):
    """Run as in GitHub Actions, and return the file of the step's summary."""
    file = course.write("summary.md", "earlier\n")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(course.folder))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(file))
    return file


def test_github_is_told_only_the_verdict_even_with_reveal(course, summary):
    markdown = course.spec(cases=[SHOWN, HIDDEN]).check(TELLS, "--case", "secret", format="markdown").out
    summary.write_text("earlier\n")
    run = course.check(TELLS, "--case", "secret", "--reveal")
    assert re.fullmatch(
        r"::error file=student/solver.py,line=\d+,title=[^\n]*::crash \(a hidden case\)\n", run.err
    )
    assert summary.read_text("utf-8") == f"earlier\n{markdown}"


def test_a_long_summary_is_cut_at_a_line_and_none_is_needed(course, summary, monkeypatch):
    monkeypatch.setattr(check, "SUMMARY_BYTES", 60)
    markdown = course.check(RIGHT, format="markdown").out
    assert len(markdown) > 60
    assert summary.read_text("utf-8") == f"earlier\n{markdown[: markdown.rindex(chr(10), 0, 60)]}\n"
    monkeypatch.delenv("GITHUB_STEP_SUMMARY")
    assert course.check(RIGHT).status == 0


# A marker in hidden cases of every sort

RUBRIC = """
def judge(case, answer):
    print(case.puzzle.initial, answer)
    return 0.5, f"{case.puzzle.initial} {answer}"
"""
# What it does with a case depends on the word in it.
BLABS = """
import sys

def solve(given):
    text = str(given)
    print(text)
    print(text, file=sys.stderr)
    if "raises" in text:
        raise ValueError(text)
    return [text] if "returns" in text else None
"""
CONTROL = "visiblecontrol"
markers = st.text("bcdfhjkmpvwxz", min_size=6, max_size=10).map("zq{}".format)


def marked_course(folder, marker, shown_manner="raises"):
    """Write a part for each sort of case, with a hidden case for each thing that the solver may do with it."""
    course = Course(folder)
    words = [(shown_manner + CONTROL, False)] + [
        (each + marker, True) for each in ("prints", "raises", "returns")
    ]

    def part(kind, argument, case, **keys):
        cases = [case(word) | {"hidden": hidden} for word, hidden in words]
        return {"kind": kind, "call": f"solve({argument})", "cases": cases} | keys

    def maze_file(word):
        return {"file": course.write(f"course/{word}.txt", f"S.{word}G\n").name}

    def graph(word):
        return {"edges": [[word, "g"]], "start": word, "goal": "g"}

    letters = {"legend": {"open": ".abcdefghijklmnopqrstuvwxyz"}}
    parts = {
        "typed": part("maze", "grid", lambda word: {"grid": f"S{word}G"}, defaults=letters),
        "file": part("maze", "grid", maze_file, defaults=letters),
        "graph": part("graph", "graph", graph),
        "rules": part("rules.py", "word", lambda word: {"word": word}),
        "rubric": part("graph", "start", lambda word: graph(f"{word}x"), task="rubric.py"),
    }
    course.write("course/rules.py", RULES)
    course.write("course/rubric.py", RUBRIC)
    return course.spec(json.dumps({"kind": "maze", "parts": parts}))


def holds(text, word):
    """A picture sets a maze's cells apart, and a long message is wrapped."""
    return word in re.sub(r"\s|\\n|%0A", "", text)


def texts_under(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {str(file): f"{file.name} {file.read_text('utf-8', 'replace')}" for file in files}


def assert_concealed(marker, texts):
    assert [name for name, text in texts.items() if holds(text, marker)] == []
    assert any(holds(text, CONTROL) for text in texts.values())


def examples(count):
    return settings(max_examples=count, phases=[Phase.generate])


@examples(2)
@given(marker=markers)
def test_no_marker_is_handed_out(tmp_path_factory, marker):
    course = marked_course(tmp_path_factory.mktemp("course"), marker)
    for command in ["handout"], *(["package", "--for", name] for name in ("github", "gitlab", "classroom50")):
        out = course.folder / command[-1]
        run = grader(*command, course.path, "--out", out)
        assert run.status == 0, run.err
        assert_concealed(marker, texts_under(out))


@examples(3)
@given(
    marker=markers,
    format=st.sampled_from(list(OPENINGS)),
    manner=st.sampled_from(["raises", "returns", "prints"]),
    flags=st.sampled_from([(), ("--all",), ("--case", "case-3")]),
)
def test_no_marker_is_in_a_check(tmp_path_factory, capfd, summary, marker, format, manner, flags):
    course = marked_course(tmp_path_factory.mktemp("course"), marker, manner)
    out = course.write("out/empty", "").parent
    run = course.check(BLABS, *flags, *also(out), format=format)
    assert (run.status, "::error" in run.err) == (1, True), run.err
    streams = {"out": run.out, "err": run.err, "descriptors": "".join(capfd.readouterr())}
    control = {"control": CONTROL} if "--case" in flags else {}  # that is a hidden case, run alone
    assert_concealed(marker, streams | texts_under(out) | {"summary": summary.read_text("utf-8")} | control)


@examples(2)
@given(marker=markers, manner=st.sampled_from(["raises", "returns", "prints"]))
def test_no_marker_is_in_feedback(tmp_path_factory, marker, manner):
    course = marked_course(tmp_path_factory.mktemp("course"), marker, manner)
    run = course.grade({"ana.py": BLABS}, "--out", course.folder / "out", "--explain")
    assert all(holds(case["message"], marker) for case in run.cases if case["name"] == "case-3")
    texts = texts_under(course.folder / "out" / "feedback")
    assert len(texts) == 2
    assert_concealed(marker, texts)


@examples(1)
@given(marker=markers)
def test_no_marker_is_in_the_output_of_pytest(tmp_path_factory, monkeypatch, marker):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    course = marked_course(tmp_path_factory.mktemp("course"), marker)
    home = course.write("student/solver.py", BLABS).parent
    reports = ["-vv", "-s", "-rA", "--showlocals", "--junitxml=out/junit.xml"]
    command = [sys.executable, "-m", "pytest", "-p", "pytest_pathgrader", *reports, "--exercise", course.path]
    run = subprocess.run(command, cwd=home, capture_output=True, text=True)
    assert "20 failed" in run.stdout, run.stdout + run.stderr
    assert_concealed(marker, {"out": run.stdout, "err": run.stderr} | texts_under(home))
