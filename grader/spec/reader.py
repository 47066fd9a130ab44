"""Turns one document into exercises: one, or one for each of its parts."""

from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from grader.kinds import BUILT_IN
from grader.kinds.none import NO_KIND
from grader.languages import LANGUAGES
from grader.model.exercise import Asks, Exercise
from grader.puzzle.kind import Kind
from grader.sandbox import interpreter
from grader.spec.calls import clashes, read_call
from grader.spec.cases import CaseReader, Purpose, as_tuple
from grader.spec.document import Document, Mistake, SpecError, Where
from grader.spec.origins import Origins
from grader.spec.schema import schema_for
from grader.spec.scope import Scope
from grader.spec.staff_files import StaffFiles, provided_files, provided_name, relative_path
from grader.spec.validate import validated
from grader.tasks import default_task
from grader.tasks.rubric import Rubric
from grader.words import listed, suggestion

OF_ONE_KIND = ("defaults", "cases", "answer")
DEFAULT_CREDIT = {"suboptimal": 0.5, "incomplete": 0.5}
DEFAULT_MEMORY_MB = 512
MIN_IMPORT_SECONDS = 2


class SpecReader:
    def __init__(
        self, document: Document, origins: Origins, seed: str | None, visible: Collection[str]
    ) -> None:
        self.document, self.folder, self._origins = document, Path(document.file).parent, origins
        self.staff_files = StaffFiles(document, self.folder, origins)
        self._cases = CaseReader(document, self.folder, seed, self.staff_files, visible)
        self._provided_at: dict[Path, Where] = {}
        self.solutions: dict[str, Path] = {}  # by the exercise's name
        self.hidden_files, self.visible_files = self._cases.hidden_files, self._cases.visible_files

    def exercises(self, name: str) -> list[Exercise]:
        kind, part_kinds = self._kinds()
        data, spoilt = validated(self.document, schema_for(kind, part_kinds))
        top = Scope([((), data)], spoilt)
        name = top.get("name", name)
        if not isinstance(parts := data.get("parts"), dict):
            exercises = [self._exercise(name, name, kind, top)]
        else:
            # A part of another kind has no use for the file's puzzles.
            rest = Scope(
                [((), {key: value for key, value in data.items() if key not in OF_ONE_KIND})], spoilt
            )
            exercises = [
                self._exercise(
                    f"{name}/{part}", name, own, (top if own is kind else rest).over(("parts", part), keys)
                )
                for part, keys in parts.items()
                if isinstance(keys, dict) and (own := part_kinds.get(part, kind))
            ]
        self._check_requirements(exercises, top, parts if isinstance(parts, dict) else {})
        if self.document.mistakes:
            raise SpecError(*self.document.mistakes)
        return exercises

    def _check_requirements(self, exercises: list[Exercise], top: Scope, parts: dict[str, Any]) -> None:
        requires = {each.name.removeprefix(f"{each.folder}/"): each.requires for each in exercises}

        def complain(part: str, problem: str) -> None:
            self._complain(top.over(("parts", part), parts.get(part) or {}), ("requires",), problem)

        for part, others in requires.items():
            for other in (other for other in others if other not in parts):
                complain(
                    part,
                    f"there is no part `{other}`; {suggestion(other, parts) if parts else 'list it under `parts`'}",
                )
        try:
            TopologicalSorter(requires).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
            complain(
                circle[0],
                f"no part can require itself, but {' requires '.join(f'`{part}`' for part in circle)}",
            )

    @property
    def sources(self) -> list[Path]:
        """Return every file that was read."""
        return [
            Path(self.document.file),
            *self.hidden_files,
            *self.visible_files,
            *self._provided_at,
            *self.solutions.values(),
            *self.staff_files.paths.values(),
        ]

    @property
    def secrets(self) -> set[Path]:
        return {Path(self.document.file).resolve(), (self.folder / "samples").resolve(), *self.hidden_files}

    def leaks(self, secrets: set[Path], answers: set[bytes]) -> Iterator[Mistake]:
        """Yield a mistake for each provided file that is secret, answers the task, or is a student's."""
        for file, where in self._provided_at.items():
            if (
                not secrets.isdisjoint([file, *file.parents])
                or any(file.read_bytes().split() == answer.split() for answer in answers)
                or self._origins.is_handed_in(file)
            ):
                problem = f"this would hand `{file.name}` to every student; take it out of `provide`"
                yield Mistake(self.document.file, self.document.node(where).line, problem)

    def _kinds(self) -> tuple[Kind, dict[str, Kind]]:
        """Return the file's kind, and those of the parts that have their own. They decide which schema applies."""
        keys = self.document.root.value
        if not isinstance(keys, dict):
            raise self._no_kind()
        parts = keys["parts"].value if "parts" in keys and isinstance(keys["parts"].value, dict) else {}
        own = [name for name, part in parts.items() if isinstance(part.value, dict) and "kind" in part.value]
        return self.staff_files.kind(("kind",)) if "kind" in keys else NO_KIND, {
            name: self.staff_files.kind(("parts", name, "kind")) for name in own
        }

    def _complain(self, scope: Scope, path: Where, message: str) -> None:
        self.document.complain(scope.locate(path), message)

    def _exercise(self, name: str, folder: str, kind: Kind, scope: Scope) -> Exercise:
        own = self._student_files(scope)
        provided = self._provided(scope, own)
        task_name = scope.get("task", default_task(scope.get("strategy")))
        task = self.staff_files.task(task_name, scope.locate(("task",)))
        rubric = task.code if isinstance(task, Rubric) else None
        task_name = rubric.name if rubric else task_name.lower()
        for key, file in (("kind", kind.name), ("task", task_name)):
            if file in own:
                what = "rules file" if key == "kind" else "rubric"
                self._complain(scope, (key,), f"the {what} would replace every student's {file}; rename it")
        is_a_search = scope.get("strategy") and task.asks is not Asks.ESTIMATES
        default = "solve(problem)" if is_a_search else task.default_call(kind)
        call, submit = read_call(self.document, self.staff_files, scope, default, own, provided)
        if call.runner and call.runner.name in own:
            self._complain(
                scope, ("call",), f"{call.runner.name} is also the name of a student's file; rename it"
            )
        answer = scope.get("answer", kind.state_form if call.has_problem else next(iter(kind.forms)))
        for key, problem in clashes(scope, call, task.asks, submit) if call.function else ():
            self._complain(scope, (key,), problem)
        for problem in task.clashes(call) if call.function else ():
            self._complain(scope, ("call",), problem)
        if kind is NO_KIND and task.needs_a_puzzle:
            raise self._no_kind()
        if scope.get("solution"):
            self.solutions[name] = self._solution(scope, own)
        limits = scope.get("limits", {})
        cases, call = self._cases.read(scope, Purpose(kind, task, call, answer))
        if scope.get("points") and cases and not self.document.mistakes and not any(c.points for c in cases):
            self._complain(scope, ("points",), "the cases have no points to scale; give one of them some")
        return Exercise(
            name=name,
            title=scope.get("title", name),
            folder=folder,
            task=task_name,
            submit=submit,
            call=call,
            answer=answer,
            wanted=task.wanted(kind.forms[answer]),
            packages=self._packages(scope),
            provided=provided,
            import_seconds=max(MIN_IMPORT_SECONDS, limits.get("seconds", 0)),
            memory_mb=limits.get("memory_mb", DEFAULT_MEMORY_MB),
            credit=DEFAULT_CREDIT | scope.get("credit", {}),
            points=scope.get("points"),
            cases=cases,
            kind=kind,
            strategy=scope.get("strategy"),
            max_expansions=as_tuple(scope.get("max_expansions", ())),
            defaults=scope.inner("defaults", kind.merged).values(kind.schema),
            seconds=limits.get("seconds"),
            hidden_points=scope.get("hidden_points", 0),
            other_files=tuple(file for file in own if file != submit),
            rubric=rubric,
            requires=as_tuple(scope.get("requires", ())),
            python=scope.get("python"),
            languages=tuple(scope.get("languages", ())),
            flags=scope.get("flags", {}),
            asks=task.asks,
            has_solution=name in self.solutions,
        )

    def _solution(self, scope: Scope, own: list[str]) -> Path:
        path = (self.folder / relative_path(text := scope.get("solution"))).resolve()
        starters = [(self.folder / name).resolve() for name in own]
        if not path.exists():
            self._complain(
                scope, ("solution",), f"there is no `{text}`; give its path from the spec's folder"
            )
        elif any(each.is_relative_to(path) for each in starters):
            self._complain(
                scope, ("solution",), f"`{text}` would be handed out as the starter; move it, or rename it"
            )
        return path

    def _no_kind(self) -> SpecError:
        choices = listed([*(f"`kind: {name}`" for name in BUILT_IN), "`kind: FILE.py`"], "or")
        self.document.mistakes.clear()  # any puzzle keys were unknown only for want of it
        self.document.complain((), f"the spec has no `kind`; begin it with {choices}")
        return SpecError(*self.document.mistakes)

    def _student_files(self, scope: Scope) -> list[str]:
        paths = [relative_path(name) for name in as_tuple(scope.get("submit", "solver.py"))]
        suffixes = [each.suffixes[0] for each in LANGUAGES.values()]
        if paths[0].suffix not in suffixes or any(path.is_absolute() or ".." in path.parts for path in paths):
            problem = f"`submit` names a {listed(suffixes, 'or')} file in the submission, like `solver.py`"
            self._complain(scope, ("submit",), problem)
        return list(dict.fromkeys(map(str, paths)))

    def _provided(self, scope: Scope, own: list[str]) -> dict[str, bytes]:
        provided: dict[str, bytes] = {}
        for index, entry in enumerate(scope.get("provide", [])):
            before, target = set(provided), provided_name(entry)
            try:
                for name, file in provided_files(self.folder, entry).items():
                    provided[name] = file.read_bytes()
                    self._provided_at[file.resolve()] = scope.locate(("provide", index))
                    # Another release's syntax is checked when the file runs.
                    if name.endswith(".py") and scope.get("python") in (None, interpreter.OWN.release):
                        compile(provided[name], name, "exec", dont_inherit=True)
            except OSError as error:
                problem = f"cannot read `{entry}`: {error.strerror}; give its path from the spec's folder"
                self._complain(scope, ("provide", index), problem)
            except (SyntaxError, ValueError) as error:
                self._complain(scope, ("provide", index), f"`{entry}` is not valid Python: {error}")
            if replaced := [file for file in own if file.lower() in map(str.lower, provided.keys() - before)]:
                whose = "own file" if [target] == replaced else listed(replaced)
                problem = f"`{entry}` would replace every student's {whose}; take it out of `provide`"
                self._complain(scope, ("provide", index), problem)
        return provided

    def _packages(self, scope: Scope) -> tuple[str, ...]:
        packages = tuple(scope.get("packages", ()))
        python = (interpreter.find(scope.get("python"), packages) if packages else None) or interpreter.OWN
        for index, package in enumerate(packages):
            if python.origin_of(package) is None:
                problem = (
                    f"the package `{package}` is not installed; install it beside the grader, or unlist it"
                )
                self._complain(scope, ("packages", index), problem)
        return packages
