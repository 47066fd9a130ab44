"""Other people's puzzles, with the answers that they published."""

import pytest
import yaml
from helpers import grader

from grader.spec.load import load

PACMAN = {"tiny": 8, "small": 19, "medium": 68, "big": 210, "open": 54, "contours": 13, "test": 7}


def solved(path, *flags):
    return grader("solve", path, "--format", "json", *flags).json["cases"]


def test_classic_rivers(public_data):
    written = yaml.safe_load((public_data / "rivers.yaml").read_text())["cases"]
    for case, found in zip(written, solved(public_data / "rivers.yaml"), strict=True):
        expect = {"cost": None, "optimal_paths": 0} if case["expect"] == "unsolvable" else case["expect"]
        assert {key: found[key] for key in expect} == expect


@pytest.mark.parametrize(("name", "cost"), PACMAN.items())
def test_pacman(public_data, name, cost):
    (found,) = solved(public_data / f"mazes/pacman/{name}Maze.lay")
    assert found["cost"] == cost
    assert name != "open" or found["optimal_paths"] == 85_574_291_859


@pytest.mark.parametrize(("number", "cost"), [(1, 10), (2, 30), (3, 4)])
def test_cs50(public_data, number, cost):
    assert solved(public_data / f"mazes/cs50/maze{number}.txt")[0]["cost"] == cost


def test_moving_ai_scenarios(public_data, course):
    file = public_data / "mazes/movingai/16room_000.map"
    rows = [line.split() for line in file.with_suffix(".map.scen").read_text().splitlines()[1:]]
    rows = [*rows[::900], rows[-1]]
    cases = [{"start": [int(r[5]), int(r[4])], "goal": [int(r[7]), int(r[6])]} for r in rows]
    course.spec(defaults={"file": str(file), "moves": "octile"}, cases=cases)
    costs = [case.optimal_cost for _, case in load(course.path).cases()]
    assert costs == pytest.approx([float(row[8]) for row in rows], rel=1e-5)
