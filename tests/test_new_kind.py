"""A third kind of puzzle takes one class and one schema."""

import pytest
from helpers import grader
from searchers import __file__ as searchers_file

from grader.puzzles import KINDS
from grader.puzzles.base import Puzzle, sequence, tuples_on, whole_numbers
from grader.spec import schema


class Jugs(Puzzle):
    default_call = "solve(sizes)"
    answer_forms = {"states": "a list of (first, second) amounts"}  # noqa: RUF012
    state_form, step_noun = "states", "step"
    initial, branching, unit_costs = (0, 0), 6, True

    @classmethod
    def from_spec(cls, keys, setting):
        jugs = cls()
        jugs.keys, jugs.size = keys, (keys["sizes"][0] + 1) * (keys["sizes"][1] + 1)
        return jugs

    def successors(self, state):
        (a, b), (most_a, most_b) = state, self.keys["sizes"]
        right, left = min(a, most_b - b), min(b, most_a - a)
        options = {(most_a, b), (a, most_b), (0, b), (a, 0), (a - right, b + right), (a + left, b - left)}
        return [(option, None, 1) for option in sorted(options - {state})]

    def is_goal(self, state):
        return self.keys["want"] in state

    def h(self, state):
        return 0

    def arguments(self):
        return {"sizes": lambda: self.keys["sizes"]}

    def read(self, answer, form):
        return [whole_numbers(item, (2,), "a state") for item in sequence(answer, "the plan")]

    def write(self, places, form):
        return list(places)

    def as_input(self):
        return "{} {}".format(*self.keys["sizes"])

    def read_line(self, line, form):
        return tuples_on(line, (2,))

    def name(self, place, form):
        return str(place)

    def objection(self, place, target, form):
        return f"cannot turn {place} into {target}"

    def shortfall(self, state, form):
        return "never measures the amount"


@pytest.fixture
def jugs(monkeypatch):
    keys = {"sizes": {"type": "array", "items": {"type": "integer"}}, "want": {"type": "integer"}}
    read = schema._read
    monkeypatch.setitem(KINDS, "jugs", Jugs)
    monkeypatch.setattr(schema, "_read", lambda path: keys if path.name == "jugs.json" else read(path))


def test_water_jugs(course, jugs):
    cases = [
        {"sizes": [3, 5], "want": 4, "expect": {"cost": 6}},
        {"sizes": [2, 4], "want": 3, "expect": "unsolvable"},
    ]
    course.spec(kind="jugs", cases=cases)
    assert (
        "step 1 cannot turn (0, 0) into (0, 4)"
        in course.check("def solve(_): return [(0, 0), (0, 4)]", format="table").out
    )
    assert course.grade({"a.py": "def solve(_): return [(0, 0)]"}, "--out", course.folder / "out").scores == {
        "a": 0
    }

    assert (
        grader(
            "handout",
            course.spec(kind="jugs", cases=cases, strategy="bfs").path,
            "--out",
            course.folder / "copy",
        ).status
        == 0
    )
    course.path = course.folder / "copy"
    with open(searchers_file) as searchers:
        assert course.check(f"{searchers.read()}\nsolve = bfs_goal_on_pop").verdicts == ["pass", "pass"]
