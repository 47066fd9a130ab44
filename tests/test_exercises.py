import pytest
from helpers import EXERCISES, grader

from grader import samples
from grader.grading.schedule import Grading
from grader.intake.submission import class_submissions
from grader.sandbox.box import Policy
from grader.spec.load import load

FOLDERS = sorted(path.parent for path in EXERCISES.glob("*/exercise.yaml"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_samples_get_their_declared_verdicts(folder):
    assignment = load(folder)
    files = sorted((folder / "samples").glob("*.py"))
    with Grading(assignment, Policy(), 1) as grading:
        results = grading.grade(class_submissions(files, frozenset()))
    for file, graded in zip(files, results.submissions, strict=True):
        assert samples.breach(samples.declared(file), graded) is None, file


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_the_starter_runs_and_earns_nothing(folder):
    run = grader("check", folder, folder, "--format", "json")
    assert (run.status, run.submission["score"]) == (1, 0)
    assert "missing" not in run.verdicts
