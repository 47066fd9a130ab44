import gc
import os
import signal
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import EXERCISES, Course
from hypothesis import HealthCheck, settings

import grader.hints.stage  # noqa: F401 (now, or its modules would copy a constant that one test has patched)
from grader.cli import main
from grader.sandbox.box import Sandbox
from grader.spec.load import load as load_anew

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["PIP_COMPILE"] = "0"  # compiling is most of an install
main.parser = cache(main.parser)  # building it takes longer than many commands
_loaded = {}

# A suite that is run in the background, or by nohup, would pass on "ignore" to the processes that it signals.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))
    for name in ("GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def one_lane(monkeypatch):
    """Run one solver at a time unless `--jobs` is given: under pytest a lane is a new interpreter, dearer than most tests."""
    monkeypatch.setattr("grader.grading.schedule.machine", SimpleNamespace(jobs=lambda memory_mb: 1))


@pytest.fixture(scope="session")
def lasting_sandbox():
    """Return what stands in for the class Sandbox, and starts each kind only once."""
    with ExitStack() as started:

        @cache
        def sandbox(*settings):
            made = Sandbox(*settings)
            started.callback(made.close)
            made.close = lambda: None
            return made

        yield sandbox


@pytest.fixture(autouse=True)
def shared_sandboxes(request, monkeypatch, lasting_sandbox):
    """Share fork servers among the tests, as a class does: to start and prove one takes longer than most tests."""
    if not request.node.get_closest_marker("own_sandbox"):
        monkeypatch.setattr("grader.sandbox.box.Sandbox", lasting_sandbox)


@pytest.fixture
def brief_hints(monkeypatch):
    """Cut short the search for a counterexample, which takes all of its time on a solver that loops."""
    monkeypatch.setattr("grader.hints.counterexample.SECONDS", 0.21)
    monkeypatch.setattr("grader.grading.solver.TRACE_SECONDS", 0.25)


@pytest.fixture
def no_hints(monkeypatch):
    """Leave out the hints, where a test fails many solvers and reads only their verdicts."""
    monkeypatch.setattr("grader.hints.stage.explain", lambda results, *_: (results, []))


@pytest.fixture
def hints_once(request):
    """Leave out the hints where a test is only being repeated on another kind of worker or machine."""
    given = request.node.callspec.params
    if given.get("either_worker", "forked") != "forked" or given.get("machine", "newest") != "newest":
        request.getfixturevalue("no_hints")


@pytest.fixture
def bundled_once(monkeypatch):
    """Read and solve each bundled exercise only once, where a test goes through many solvers."""

    def load(origins, seed):
        if not origins.spec.is_relative_to(EXERCISES):
            return load_anew(origins, seed)
        if (origins.spec, seed) not in _loaded:
            _loaded[origins.spec, seed] = load_anew(origins, seed)
        return _loaded[origins.spec, seed]

    monkeypatch.setattr("grader.cli.loading.load", load)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture(params=["forked", "spawned"])
def either_worker(request, monkeypatch):
    monkeypatch.setenv("PATHGRADER_SPAWN", str(int(request.param == "spawned")))
    return request.param


@pytest.fixture
def public_data():
    if "PATHGRADER_TEST_DATA" not in os.environ:
        pytest.skip("PATHGRADER_TEST_DATA is not set")
    return Path(os.environ["PATHGRADER_TEST_DATA"])


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Start more workers than cores, since many tests only wait for a time limit."""
    return (os.cpu_count() or 1) + 2


def pytest_collection_finish():
    """Collect garbage as seldom as the `grader` command does, and never among what has been imported."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """Keep most of a module's tests, and so its fixtures, in one worker."""
    from xdist.scheduler import WorkStealingScheduling

    return WorkStealingScheduling(config, log)


def pytest_collection_modifyitems(items):
    """Start the longest tests first, so that no core is idle at the end."""
    items.sort(key=lambda item: item.path.stem not in ("test_cluster", "test_install", "test_packages"))
