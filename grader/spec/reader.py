"""Turns one document into exercises: one, or one for each of its parts."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from grader.exercise import Call, Exercise
from grader.puzzles import KINDS
from grader.spec.cases import CaseReader, as_tuple
from grader.spec.document import Document, Mistake, SpecError, Where
from grader.spec.schema import puzzle_keys, schema_for
from grader.spec.scope import Scope
from grader.spec.validate import validated
from grader.words import suggestion

CALL = re.compile(r"\s*(?:([\w.]+)\.)?(\w+)\s*\(([^()]*)\)\s*")
DEFAULT_CREDIT = {"suboptimal": 0.5, "incomplete": 0.5}
DEFAULT_MEMORY_MB = 512
MIN_IMPORT_SECONDS = 2


class SpecReader:
    def __init__(self, document: Document, folder: Path, seed: str | None) -> None:
        self.document, self.folder = document, folder
        self.kind = self._kind()
        self._cases = CaseReader(document, folder, self.kind, seed)
        self._provided_at: dict[Path, Where] = {}
        self.provided_paths: list[Path] = []
        self.case_files = self._cases.files

    def exercises(self, name: str) -> list[Exercise]:
        data, spoilt = validated(self.document, schema_for(self.kind))
        top = Scope([((), data)], spoilt)
        name = top.get("name", name)
        scopes = {name: top}
        if isinstance(parts := data.get("parts"), dict):
            sound = {part: keys for part, keys in parts.items() if isinstance(keys, dict)}
            scopes = {f"{name}/{part}": top.over(("parts", part), keys) for part, keys in sound.items()}
        exercises = [self._exercise(full_name, name, scope) for full_name, scope in scopes.items()]
        if self.document.mistakes:
            raise SpecError(*self.document.mistakes)
        return exercises

    @property
    def secrets(self) -> set[Path]:
        return {Path(self.document.file).resolve(), *self._cases.hidden_files}

    def leaks(self, secrets: set[Path]) -> Iterator[Mistake]:
        for file in secrets & self._provided_at.keys():
            problem = f"this would hand `{file.name}` to every student; take it out of `provide`"
            yield Mistake(self.document.file, self.document.node(self._provided_at[file]).line, problem)

    def _kind(self) -> str:
        keys = self.document.root.value
        kind = str(keys["kind"].value).lower() if isinstance(keys, dict) and "kind" in keys else None
        if kind in KINDS:
            return kind
        if kind is None:
            self.document.complain((), "the spec has no `kind`; begin it with `kind: maze` or `kind: river`")
        else:
            self.document.complain(("kind",), f"`kind` cannot be `{kind:.30}`; {suggestion(kind, KINDS)}")
        raise SpecError(*self.document.mistakes)

    def _complain(self, scope: Scope, path: Where, message: str) -> None:
        self.document.complain(scope.locate(path), message)

    def _exercise(self, name: str, folder: str, scope: Scope) -> Exercise:
        submit = self._submit(scope)
        provided = self._provided(scope, submit)
        call = self._call(scope, submit, provided)
        kind = KINDS[self.kind]
        answer = scope.get("answer", kind.state_form if call.has_problem else next(iter(kind.answer_forms)))
        task = scope.get("task", "any" if scope.get("strategy") == "dfs" else "optimal")
        for key, problem in _clashes(scope, call, task, submit) if call.function else ():
            self._complain(scope, (key,), problem)
        limits = scope.get("limits", {})
        cases = self._cases.read(scope, call, task, answer)
        if scope.get("points") and cases and not self.document.mistakes and not any(c.points for c in cases):
            self._complain(scope, ("points",), "the cases have no points to scale; give one of them some")
        return Exercise(
            name=name,
            title=scope.get("title", name),
            folder=folder,
            task=task,
            submit=submit,
            call=call,
            answer=answer,
            packages=self._packages(scope),
            provided=provided,
            import_seconds=max(MIN_IMPORT_SECONDS, limits.get("seconds", 0)),
            memory_mb=limits.get("memory_mb", DEFAULT_MEMORY_MB),
            credit=DEFAULT_CREDIT | scope.get("credit", {}),
            points=scope.get("points"),
            cases=cases,
            kind=self.kind,
            strategy=scope.get("strategy"),
            max_expansions=as_tuple(scope.get("max_expansions", ())),
            defaults=scope.inner("defaults").values(puzzle_keys(self.kind)),
            seconds=limits.get("seconds"),
            hidden_points=scope.get("hidden_points", 0),
        )

    def _submit(self, scope: Scope) -> str:
        path = relative_path(scope.get("submit", "solver.py"))
        if path.is_absolute() or ".." in path.parts or path.suffix not in (".py", ".c", ".cpp"):
            self._complain(
                scope,
                ("submit",),
                "`submit` names a .py, .c or .cpp file in the submission, like `solver.py`",
            )
        return str(path)

    def _provided(self, scope: Scope, submit: str) -> dict[str, bytes]:
        provided = {}
        for index, entry in enumerate(scope.get("provide", [])):
            path = relative_path(entry)
            # A file shared between exercises lies outside this folder, and is laid beside the solver.
            target = path.name if path.is_absolute() or ".." in path.parts else str(path)
            source = self.folder / path
            files = [file for file in sorted(source.rglob("*")) if file.is_file()] or [source]
            self.provided_paths += [source, *files]
            try:
                for file in files:
                    name = (PurePosixPath(target) / file.relative_to(source).as_posix()).as_posix()
                    if "__pycache__" not in name:
                        provided[name] = file.read_bytes()
                        self._provided_at[file.resolve()] = scope.locate(("provide", index))
                    if name.endswith(".py"):
                        compile(provided[name], name, "exec", dont_inherit=True)
            except OSError as error:
                problem = f"cannot read `{entry}`: {error.strerror}; give its path from the spec's folder"
                self._complain(scope, ("provide", index), problem)
            except (SyntaxError, ValueError) as error:
                self._complain(scope, ("provide", index), f"`{entry}` is not valid Python: {error}")
            if target == submit:
                problem = f"`{entry}` would replace every student's own file; take it out of `provide`"
                self._complain(scope, ("provide", index), problem)
        return provided

    def _call(self, scope: Scope, submit: str, provided: dict[str, bytes]) -> Call:
        default = KINDS[self.kind].default_call
        if scope.get("task") == "heuristic":
            default = "h(state, goal)" if self.kind == "maze" else "h(state, puzzle)"
        elif scope.get("strategy"):
            default = "solve(problem)"
        if scope.get("call", default if submit.endswith(".py") else "stdin").lower() == "stdin":
            return Call(None, "stdin", ())
        match = CALL.fullmatch(scope.get("call", default))
        if not match:
            self._complain(scope, ("call",), f'write `call` as a function and its arguments: "{default}"')
        if not match or not scope.sound("call"):
            return Call(None, "", ())
        module, function, arguments = match.groups()
        if module == PurePosixPath(submit).stem:
            module = None
        elif module and f"{module.replace('.', '/')}.py" not in provided:
            self._complain(
                scope, ("call",), f"`{module}` is not provided; list `{module}.py` under `provide`"
            )
        return Call(module, function, tuple(filter(None, map(str.strip, arguments.split(",")))))

    def _packages(self, scope: Scope) -> tuple[str, ...]:
        packages = tuple(scope.get("packages", ()))
        for index, package in enumerate(packages):
            if find_spec(package.partition(".")[0]) is None:
                problem = (
                    f"the package `{package}` is not installed; install it beside the grader, or unlist it"
                )
                self._complain(scope, ("packages", index), problem)
        return packages


def _clashes(scope: Scope, call: Call, task: str, submit: str) -> Iterator[tuple[str, str]]:
    """Keys that are each valid, but not together."""
    if not submit.endswith(".py") and not call.is_program:
        yield "call", f"{submit} is run as a program; write `call: stdin`"
    if scope.get("strategy") and (not call.has_problem or task == "heuristic"):
        yield (
            "strategy",
            "a strategy is judged by what the solver asks of `problem`; write `call: solve(problem)`",
        )
    if scope.get("strategy") == "dfs" and task == "optimal":
        yield "task", "depth-first search promises no optimum; write `task: any`"
    if (task == "heuristic") != ("state" in call.arguments) or (task == "heuristic" and call.has_problem):
        yield (
            "call",
            "`task: heuristic` and the argument `state` go together, without `problem`: `h(state, goal)`",
        )
    if any(call.arguments.count(name) > 1 for name in ("problem", "state")):
        yield "call", "`problem` and `state` can each be passed only once"


def relative_path(text: str) -> PurePosixPath:
    return PurePosixPath(text.replace("\\", "/"))
