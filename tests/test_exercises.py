import pytest
from helpers import EXERCISES, grader, needs

COMPILERS = {".c": "cc", ".cpp": "c++", ".java": "javac"}
FOLDERS = [
    pytest.param(
        folder, marks=needs(*(COMPILERS[suffix] for suffix in COMPILERS if any(folder.glob(f"*{suffix}"))))
    )
    for folder in sorted(path.parent for path in EXERCISES.glob("*/exercise.yaml"))
]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
@pytest.mark.usefixtures("bundled_once")
def test_each_bundled_exercise_is_sound(folder):
    run = grader("verify", folder)
    assert run.status == 0, run.out
    assert "gets pass" in run.out


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
@pytest.mark.usefixtures("no_hints", "bundled_once")
def test_the_starter_runs_and_earns_nothing(folder):
    own = folder / "main.py" if (folder / "main.py").exists() else folder  # of a starter in each language
    run = grader("check", folder, own, "--trust", "--format", "json")
    assert (run.status, run.submission["score"]) == (1, 0)
    assert "missing" not in run.verdicts


@pytest.mark.parametrize(("name", "seed"), [("maze-bfs", "s12"), ("knight", "s3"), ("astar", "s17")])
def test_an_unlucky_seed_leaves_no_hole(name, seed):
    """`grader new` draws one at random."""
    run = grader("verify", EXERCISES / name, "--seed", seed)
    assert run.status == 0, run.out
