"""Builds and solves the cases of one document."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from keyword import iskeyword
from pathlib import Path
from typing import Any, NamedTuple

from grader.errors import StaffError
from grader.judge.searches import unfit
from grader.model.exercise import Call, Case, Recipe
from grader.puzzle.base import Keys, Puzzle
from grader.puzzle.dice import Dice
from grader.puzzle.kind import BadKey, BadKeys, Kind, Setting
from grader.puzzle.values import Malformed
from grader.solving import canonical
from grader.solving.canonical import Solution
from grader.solving.limits import OutOfReach
from grader.spec.document import Document, Mistake
from grader.spec.files import read_text
from grader.spec.scope import Scope
from grader.spec.staff_files import StaffFiles
from grader.tasks.base import Task, default_seconds
from grader.tasks.value import as_returned
from grader.words import suggestion

MOST_REDRAWS = 50


class Purpose(NamedTuple):
    """What an exercise wants of its cases."""

    kind: Kind
    task: Task
    call: Call
    form: str


def as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,)


def _expected(expect: Any) -> tuple[Any, ...]:
    if "encoded_value" in expect:
        try:
            return (as_returned(expect["encoded_value"].encode()),)
        except Malformed:
            raise BadKeys(BadKey(("expect",), "`encoded_value` is damaged; get a new handout")) from None
    return (expect["value"],) if "value" in expect else ()


class CaseReader:
    def __init__(
        self,
        document: Document,
        folder: Path,
        seed: str | None,
        staff_files: StaffFiles,
        visible: Collection[str],
    ) -> None:
        self.document, self.folder, self._seed, self._staff_files = document, folder, seed, staff_files
        self._visible = visible  # identities that no hidden case may be drawn with
        self.visible_files: set[Path] = set()
        self.hidden_files: set[Path] = set()
        self._puzzles: dict[str, Puzzle] = {}  # parts mostly share their cases
        self._solutions: dict[object, Solution] = {}

    def read(self, exercise: Scope, purpose: Purpose) -> tuple[tuple[Case, ...], Call]:
        """Return the cases, and the call: a default one may be fitted to them."""
        kind, task, call, form = purpose
        entries = self._entries(exercise, kind)
        made: dict[str, list[Case]] = {name: [] for name in entries}
        typed: list[Puzzle] = []
        # Drawn cases come last, because they take after the typed ones.
        for name, scope in sorted(entries.items(), key=lambda entry: entry[1].raw("generate") is not None):
            with self._reporting(name, scope):
                made[name] = list(self._cases(name, scope, exercise, purpose, typed))
                typed += [case.puzzle for case in made[name] if not case.recipe]
        if exercise.raw("call") is None:
            call = call._replace(
                arguments=kind.fitted(call.arguments, [c.puzzle for each in made.values() for c in each])
            )
        cases = {}
        for name, scope in entries.items():
            with self._reporting(name, scope):
                for case in made[name]:
                    if case.name in cases or (case.name != name and case.name in entries):
                        raise BadKeys(BadKey(("name",), f"it draws a second `{case.name}`; rename one"))
                    self._check_fit(case, exercise, call, (form, *task.needs()))
                    if lack := task.lacks(case, exercise.raw("solution") is not None) or unfit(
                        exercise.get("strategy"), case
                    ):
                        raise BadKeys(BadKey((), lack))
                    cases[case.name] = case
        for problem in kind.disagreements(
            {name: case.puzzle for name, case in cases.items()}, call.needs, form
        ):
            self.document.complain(exercise.locate(("cases",)), problem)
        return tuple(cases.values()), call

    @contextmanager
    def _reporting(self, name: str, scope: Scope) -> Iterator[None]:
        try:
            yield
        except BadKeys as error:
            for mistake in error.mistakes:
                self._report(mistake, name, scope)
        except OutOfReach as error:
            self._report(BadKey((), str(error)), name, scope)
        except StaffError as error:
            self.document.mistakes.append(self._staff_files.mistake(error))

    def _entries(self, exercise: Scope, kind: Kind) -> dict[str, Scope]:
        """Return, by name, each entry of `cases` that fits the schema, laid over the defaults."""
        entries = exercise.raw("cases")
        if entries is None and exercise.sound("cases"):
            self.document.complain(
                exercise.where, "the spec has no `cases`; list at least one under `cases:`"
            )
        scopes: dict[str, Scope] = {}
        for index, entry in enumerate(entries if isinstance(entries, list) else []):
            if isinstance(entry, dict):
                where = exercise.locate(("cases", index))
                scope = exercise.inner("defaults", kind.merged).over(where, entry, kind.alternatives)
                if (name := scope.get("name", f"case-{index + 1}")) in scopes:
                    self.document.complain((*where, "name"), f"two cases are named `{name}`; rename one")
                scopes[name] = scope
        return {name: scope for name, scope in scopes.items() if all(map(scope.sound, kind.schema))}

    def _cases(
        self, name: str, scope: Scope, exercise: Scope, purpose: Purpose, typed: list[Puzzle]
    ) -> Iterator[Case]:
        keys = scope.values(purpose.kind.schema)
        if purpose.kind.source:
            keys = self._with_files(keys, scope)
        if "generate" not in keys:
            yield self._case(name, keys, scope, exercise, purpose)
            return
        seed = self._seed or exercise.get("seed", "")
        if scope.get("hidden") and not seed and exercise.sound("seed"):
            problem = "anyone could redraw these hidden cases; write a secret `seed:` at the top of the spec"
            raise BadKeys(BadKey(("generate",), problem))
        count = keys["generate"].get("count", 1)
        for index in range(1, count + 1):
            for again in range(MOST_REDRAWS):
                dice = Dice(seed, name, index, again) if again else Dice(seed, name, index)
                drawn = purpose.kind.generate(keys, dice, typed)
                case = self._case(f"{name}-{index}" if count > 1 else name, drawn, scope, exercise, purpose)
                if not (case.hidden and self._visible and case.puzzle.identity() in self._visible):
                    break
            yield replace(case, recipe=Recipe(name, keys | scope.values(["max_expansions"])))

    def _case(self, name: str, keys: Keys, scope: Scope, exercise: Scope, purpose: Purpose) -> Case:
        kind, task, _, form = purpose
        expect, hidden = scope.get("expect", {}), scope.get("hidden", False)
        if (identity := repr((kind.name, keys, expect == "unsolvable", hidden))) not in self._puzzles:
            self._puzzles[identity] = kind.build(
                keys,
                Setting(
                    partial(self._read_file, hidden),
                    expect == "unsolvable",
                    is_typed=scope.raw("generate") is None,
                ),
            )
        puzzle = self._puzzles[identity]
        if (key := (puzzle, task, form, repr(expect))) not in self._solutions:
            solution = task.solve(puzzle, form, need_optimum="cost" in expect or "optimal_paths" in expect)
            for disagreement in canonical.disagreements(puzzle, solution, form, expect):
                self._report(BadKey(("expect",), f"{disagreement}; mend one of them"), name, scope, True)
            self._solutions[key] = solution
        solution, strategy = self._solutions[key], exercise.get("strategy")
        if strategy == "astar" and puzzle.has_estimate:
            canonical.check_estimate(puzzle, solution)
        seconds = exercise.get("limits", {}).get("seconds") or default_seconds(puzzle, solution)
        given = as_tuple(scope.get("max_expansions", exercise.get("max_expansions", ())))
        return Case(
            name,
            puzzle,
            solution,
            seconds,
            hidden,
            scope.get("points", 1),
            None,
            canonical.budgets(puzzle, strategy, given),
            scope.get("gate", False) or exercise.get("scoring") == "all",
            self._with_files(exercise.get("with", {}) | scope.get("with", {}), scope),
            _expected(expect),
            given,
        )

    def _with_files(self, values: Keys, scope: Scope) -> Keys:
        """Put each file's text, or a JSON file's data, in place of `{file: NAME}`."""

        def content(name: str) -> Any:
            text = self._read_file(scope.get("hidden", False), name)
            try:
                return json.loads(text) if name.lower().endswith(".json") else text
            except (ValueError, RecursionError) as error:
                problem = f"this is not JSON: {getattr(error, 'msg', 'it is nested too deeply')}"
                raise BadKeys(BadKey((), problem, getattr(error, "lineno", 1) - 1, name)) from None

        def is_a_file(value: Any) -> bool:
            return isinstance(value, dict) and value.keys() == {"file"} and isinstance(value["file"], str)

        return {key: content(value["file"]) if is_a_file(value) else value for key, value in values.items()}

    def _check_fit(self, case: Case, exercise: Scope, call: Call, forms: tuple[str, ...]) -> None:
        known = [*case.arguments(), "problem", "state"]
        if taken := sorted(case.given.keys() & {*case.puzzle.arguments(), "problem", "state"}):
            raise BadKeys(
                BadKey(("with",), f"`with` cannot set `{taken[0]}`, which the puzzle gives; rename it")
            )
        for argument in call.arguments:
            if argument not in known and argument.isidentifier() and not iskeyword(argument):
                problem = f"`call` cannot pass `{argument}`; {suggestion(argument, known)}"
                self.document.complain(exercise.locate(("call",)), problem)
        if case.budgets and call.function and {"problem", "state"}.isdisjoint(call.arguments):
            problem = (
                "`max_expansions` counts what the solver asks of `problem`; write `call: solve(problem)`"
            )
            self.document.complain(exercise.locate(("call",)), problem)
        needs = (*call.needs, *forms)
        if problems := list(filter(None, map(case.puzzle.unfit, needs))):
            raise BadKeys(*(BadKey((), problem) for problem in problems))

    def _path(self, name: str) -> Path:
        return self.folder / name.replace("\\", "/")

    def _read_file(self, hidden: bool, name: str) -> str:
        (self.hidden_files if hidden else self.visible_files).add(self._path(name).resolve())
        try:
            return read_text(self._path(name))
        except OSError as error:
            advice = "; give its path from the spec's folder" if error.errno else ""
            raise BadKeys(BadKey(("file",), f"cannot read `{name}`: {error.strerror}{advice}")) from None

    def _report(self, mistake: BadKey, name: str, scope: Scope, disputes_expect: bool = False) -> None:
        if (mistake.file or mistake.where == ("file",)) and mistake.row is not None:
            file = str(self._path(mistake.file or scope.get("file")))
            self.document.mistakes.append(Mistake(file, mistake.row + 1, f"case `{name}`: {mistake.message}"))
            return
        where = scope.locate(mistake.where)
        # A mistake in the defaults is one mistake, however many cases take it.
        prefix = f"case `{name}`: " if where[: len(scope.where)] == scope.where else ""
        self.document.complain(where, prefix + mistake.message, mistake.row, disputes_expect)
