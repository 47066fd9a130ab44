"""`pytest --exercise SPEC`: each case is a test, graded as `grader check` would grade it."""

from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import pytest

from grader import staff_limits
from grader.cli.check import checked
from grader.cli.loading import completed
from grader.cli.streams import diverted
from grader.errors import GraderError
from grader.intake.submission import own_submission
from grader.model.exercise import Assignment, Case, Exercise
from grader.model.results import Results
from grader.reports.failure import account
from grader.reports.feedback import summary
from grader.reports.text import inert_in_actions
from grader.spec.load import load
from grader.spec.origins import Origins, refuse


class ExercisePlugin:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        flag, here = config.getoption("exercise"), config.invocation_params.dir
        home = here if flag or not config.inipath else config.inipath.parent
        submission = config.getoption("exercise_submission")
        self._spec = (home / (flag or config.getini("exercise"))).resolve()
        self._submission = here / submission if submission else home
        self._selected: set[Case] = set()
        self._results: Results | None = None

    @cached_property
    def assignment(self) -> Assignment:
        # pytest itself runs the Python files in its folder, so a rules file there needs no consent.
        config = self._config
        is_elsewhere = self._submission.resolve() not in (config.rootpath.resolve(), Path.cwd())
        refusal = partial(refuse, flag="--exercise-trust")
        consent = (lambda *_: None) if config.getoption("exercise_trust") else refusal
        origins = Origins(self._spec, submission=self._submission if is_elsewhere else None, consent=consent)
        with diverted(discard=True), staff_limits.watching():
            return completed(load(origins, config.getoption("exercise_seed")))

    def pytest_sessionstart(self) -> None:
        config = self._config
        try:
            files = list(self.assignment.specs.values())
        except GraderError as error:
            pytest.exit(str(error), returncode=2)
        # An editor that runs one test names it. Otherwise the exercise is collected, wherever it lies.
        named = [(config.invocation_params.dir / arg.partition("::")[0]).resolve() for arg in config.args]
        explicit = config.args_source is pytest.Config.ArgsSource.ARGS
        if not (explicit and (set(files) & set(named) or not config.getoption("exercise"))):
            config.args += map(str, files)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        for folder, file in self.assignment.specs.items():
            if file_path.name == file.name and file_path.resolve() == file:
                outside: dict[str, Any] = (
                    {} if file.is_relative_to(self._config.rootpath) else {"nodeid": f"{folder}/{file.name}"}
                )
                return SpecFile.from_parent(parent, path=file_path, plugin=self, folder=folder, **outside)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """Drop repeated tests: a spec in the working folder is collected once there, and once by name."""
        items[:] = {item.case if isinstance(item, CaseItem) else id(item): item for item in items}.values()

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._selected = {item.case for item in session.items if isinstance(item, CaseItem)}

    def results(self) -> Results:
        """Grade all the selected cases together, because a hint weighs them all."""
        if self._results is None:
            try:
                chosen = self.assignment.only(lambda _, case: case in self._selected)
                with diverted(discard=True), staff_limits.watching():
                    results = checked(chosen, own_submission(self._submission))
                if results.ungraded:
                    raise GraderError(results.ungraded[0].judgement.message)
            except (GraderError, OSError) as error:
                pytest.exit(str(error), returncode=2)
            self._results = results.for_student()
        return self._results

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._results:
            terminalreporter.section("pathgrader")
            terminalreporter.line(inert_in_actions(summary(self._results)))


class SpecFile(pytest.File):
    def __init__(self, *, plugin: ExercisePlugin, folder: str, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._plugin, self._folder = plugin, folder

    def collect(self) -> Iterator[pytest.Item]:
        for exercise in self._plugin.assignment.exercises:
            for case in exercise.cases if exercise.folder == self._folder else ():
                name = f"{exercise.name}/{case.name}".removeprefix(f"{self._folder}/")
                yield CaseItem.from_parent(self, name=name, plugin=self._plugin, exercise=exercise, case=case)


class CaseItem(pytest.Item):
    def __init__(self, *, plugin: ExercisePlugin, exercise: Exercise, case: Case, **keywords: Any) -> None:
        super().__init__(**keywords)
        self._plugin, self._exercise, self.case = plugin, exercise, case

    def runtest(self) -> None:
        (graded,) = self._plugin.results().submissions
        result = next(
            r for r in graded.cases if (r.exercise.name, r.name) == (self._exercise.name, self.case.name)
        )
        if not result.full_marks:
            pytest.fail(inert_in_actions(account(result)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
