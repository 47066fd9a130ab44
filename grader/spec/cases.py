"""Builds and solves the cases of one document."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader import canonical
from grader.exercise import Call, Case, Recipe, Solution
from grader.puzzles import KINDS
from grader.puzzles.base import Flaw, FlawedPuzzle, Keys, Puzzle, Setting
from grader.puzzles.dice import Dice
from grader.spec.document import DISPUTE, Document, Mistake
from grader.spec.files import read_text
from grader.spec.schema import puzzle_keys
from grader.spec.scope import Scope
from grader.words import suggestion


def as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, (list, tuple)) else (value,)


class CaseReader:
    def __init__(self, document: Document, folder: Path, kind: str, seed: str | None) -> None:
        self.document, self.folder, self.kind, self._seed = document, folder, kind, seed
        self.files: set[Path] = set()
        self.hidden_files: set[Path] = set()
        self._solved: dict[str, tuple[Puzzle, Solution]] = {}  # parts mostly share their cases

    def read(self, exercise: Scope, call: Call, task: str, answer: str) -> tuple[Case, ...]:
        entries = exercise.raw("cases")
        if entries is None and exercise.sound("cases"):
            self.document.complain(
                exercise.where, "the spec has no `cases`; list at least one under `cases:`"
            )
        cases: dict[str, Case] = {}
        names = set()
        for index, entry in enumerate(entries if isinstance(entries, list) else []):
            if not isinstance(entry, dict):
                continue
            where = exercise.locate(("cases", index))
            scope = exercise.inner("defaults").over(where, entry, KINDS[self.kind].alternatives)
            name = scope.get("name", f"case-{index + 1}")
            if name in names:
                self.document.complain((*where, "name"), f"two cases are named `{name}`; rename one")
            names.add(name)
            if not all(map(scope.sound, puzzle_keys(self.kind))):
                continue
            try:
                for case in self._cases(name, scope, exercise, task):
                    self._check_fit(case, exercise, call, answer)
                    if cases.setdefault(case.name, case) is not case and case.name != name:
                        raise FlawedPuzzle(Flaw(("name",), f"it draws a second `{case.name}`; rename one"))
                    names.add(case.name)
            except FlawedPuzzle as error:
                for flaw in error.flaws:
                    self._report(flaw, name, scope)
            except canonical.OutOfReach as error:
                self._report(Flaw((), str(error)), name, scope)
        self._check_order(list(cases.values()), exercise, call, answer)
        return tuple(cases.values())

    def _check_order(self, cases: list[Case], exercise: Scope, call: Call, answer: str) -> None:
        """A solver that is not shown the order of `travellers` can only write states in one order."""
        if (
            answer not in ("states", "remaining")
            or call.is_program
            or {"puzzle", "problem", "state"} & {*call.arguments}
        ):
            return
        first: dict[frozenset[str], Case] = {}
        for case in cases:
            kinds = list(case.puzzle.keys.get("travellers", ()))
            if kinds != list(
                (other := first.setdefault(frozenset(kinds), case)).puzzle.keys.get("travellers", ())
            ):
                problem = f"`{case.name}` and `{other.name}` list their travellers in different orders; use one order"
                self.document.complain(exercise.locate(("cases",)), problem)

    def _cases(self, name: str, scope: Scope, exercise: Scope, task: str) -> Iterator[Case]:
        keys = scope.values(puzzle_keys(self.kind))
        if "file" in keys and scope.get("hidden"):
            self.hidden_files.add(self._path(keys["file"]).resolve())
        if "generate" not in keys:
            yield self._case(name, keys, scope, exercise, task)
            return
        seed = self._seed or exercise.get("seed", "")
        if scope.get("hidden") and not seed and exercise.sound("seed"):
            problem = "anyone could redraw these hidden cases; write a secret `seed:` at the top of the spec"
            raise FlawedPuzzle(Flaw(("generate",), problem))
        count = keys["generate"].get("count", 1)
        for index in range(1, count + 1):
            drawn = KINDS[self.kind].generate(keys, Dice(seed, name, index))
            case = self._case(f"{name}-{index}" if count > 1 else name, drawn, scope, exercise, task)
            yield replace(case, recipe=Recipe(name, keys | scope.values(["max_expansions"])))

    def _case(self, name: str, keys: Keys, scope: Scope, exercise: Scope, task: str) -> Case:
        expect = scope.get("expect", {})
        identity = json.dumps([keys, task, expect])
        if identity not in self._solved:
            puzzle = KINDS[self.kind].from_spec(keys, Setting(self._read_file, expect == "unsolvable"))
            solution = canonical.solve(
                puzzle, task, need_optimum="cost" in expect or "optimal_paths" in expect
            )
            if disagreements := list(canonical.disagreements(puzzle, solution, expect)):
                raise FlawedPuzzle(*(Flaw(("expect",), d + DISPUTE) for d in disagreements))
            self._solved[identity] = puzzle, solution
        puzzle, solution = self._solved[identity]
        seconds = exercise.get("limits", {}).get("seconds") or canonical.default_seconds(puzzle, solution)
        written = as_tuple(scope.get("max_expansions", exercise.get("max_expansions", ())))
        budgets = canonical.budgets(puzzle, exercise.get("strategy"), written)
        return Case(
            name, puzzle, solution, seconds, scope.get("hidden", False), scope.get("points", 1), None, budgets
        )

    def _check_fit(self, case: Case, exercise: Scope, call: Call, answer: str) -> None:
        known = [*case.puzzle.arguments(), "problem", "state"]
        for argument in call.arguments:
            if argument not in known:
                problem = f"`call` cannot pass `{argument}`; {suggestion(argument, known)}"
                self.document.complain(exercise.locate(("call",)), problem)
        if case.budgets and call.function and {"problem", "state"}.isdisjoint(call.arguments):
            problem = (
                "`max_expansions` counts what the solver asks of `problem`; write `call: solve(problem)`"
            )
            self.document.complain(exercise.locate(("call",)), problem)
        needs = (*call.needs, answer)
        if problems := list(filter(None, map(case.puzzle.unfit, needs))):
            raise FlawedPuzzle(*(Flaw((), problem) for problem in problems))

    def _path(self, name: str) -> Path:
        return self.folder / name.replace("\\", "/")

    def _read_file(self, name: str) -> str:
        self.files.add(self._path(name))
        try:
            return read_text(self._path(name))
        except OSError as error:
            advice = "; give its path from the spec's folder" if error.errno else ""
            raise FlawedPuzzle(Flaw(("file",), f"cannot read `{name}`: {error.strerror}{advice}")) from None

    def _report(self, flaw: Flaw, name: str, scope: Scope) -> None:
        if flaw.where == ("file",) and flaw.row is not None:
            file = str(self._path(scope.get("file")))
            self.document.mistakes.append(Mistake(file, flaw.row + 1, f"case `{name}`: {flaw.message}"))
            return
        where = scope.locate(flaw.where)
        # A mistake in the defaults is one mistake, however many cases take it.
        prefix = f"case `{name}`: " if where[: len(scope.where)] == scope.where else ""
        self.document.complain(where, prefix + flaw.message, flaw.row)
