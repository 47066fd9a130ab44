"""Reads the kind and the task that a spec names, and the staff's code that they may bring with them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from grader import kinds
from grader.errors import StaffError
from grader.puzzle.kind import Kind
from grader.spec.document import Document, Mistake, SpecError, Where
from grader.spec.origins import Origins
from grader.spec.schema import case_keys
from grader.staff_code import StaffCode
from grader.tasks import TASKS
from grader.tasks.base import Task
from grader.tasks.rubric import Rubric
from grader.words import listed, suggestion


class StaffFiles:
    def __init__(self, document: Document, folder: Path, origins: Origins) -> None:
        self._document, self._folder, self._origins = document, folder, origins
        self.paths: dict[str, Path] = {}  # by the names under which they are handed out
        self.rubrics: set[Path] = set()  # no solver may read these
        self._kinds: dict[str, Kind] = {}
        self._runners: dict[str, StaffCode] = {}
        self._rubrics: dict[str, Rubric] = {}

    def kind(self, where: Where) -> Kind:
        """Return the kind named at this place in the document. Raise SpecError."""
        text = self._document.node(where).value
        if isinstance(text, str) and text.lower() in kinds.BUILT_IN:
            return kinds.built_in(text.lower())
        if not (isinstance(text, str) and text.lower().endswith(".py")):
            advice = suggestion(str(text), [*kinds.BUILT_IN, "FILE.py"])
            raise self._fatal(where, f"`kind` cannot be `{text!s:.30}`; {advice}")
        if text not in self._kinds:
            from grader.kinds.file import FileKind

            with self._errors_as_mistakes():
                kind = FileKind(*self.read(text, where))
            if taken := [
                f"`{key}`" for key in kind.parameters if key in (*case_keys(), "generate", "problem", "state")
            ]:
                raise self._fatal(
                    where,
                    f"{text} has a parameter {listed(taken)}, which means something else here; rename it",
                )
            self._kinds[text] = kind
        return self._kinds[text]

    def task(self, text: str, where: Where) -> Task:
        """Return the task of this name, or the rubric in this file. Raise SpecError."""
        if text.lower() in TASKS:
            return TASKS[text.lower()]
        if not text.lower().endswith(".py"):
            self._document.complain(
                where, f"`task` cannot be `{text:.30}`; {suggestion(text, [*TASKS, 'FILE.py'])}"
            )
            return TASKS["optimal"]
        if text not in self._rubrics:
            with self._errors_as_mistakes():
                self._rubrics[text] = Rubric(self._private_code(text, where))
        return self._rubrics[text]

    def runner(self, text: str, where: Where) -> StaffCode:
        """Return the file that runs a whole program. Raise SpecError."""
        if text not in self._runners:
            with self._errors_as_mistakes():
                self._runners[text] = code = self._private_code(text, where)
                if not callable(code.member("run")):
                    raise StaffError(code.name, 1, "there is no function `run(case, program)`")
        return self._runners[text]

    def _private_code(self, text: str, where: Where) -> StaffCode:
        self.rubrics.add((self._folder / relative_path(text)).resolve())
        return StaffCode(*self.read(text, where))

    @contextmanager
    def _errors_as_mistakes(self) -> Iterator[None]:
        try:
            yield
        except StaffError as error:
            raise SpecError(*self._document.mistakes, self.mistake(error)) from None

    def read(self, text: str, where: Where) -> tuple[str, bytes, dict[str, bytes]]:
        """Return a file's name and contents, once it may be run, and any provided files that it may read."""
        path = self._folder / relative_path(text)
        try:
            source = path.read_bytes()
        except OSError as error:
            raise self._fatal(
                where, f"cannot read `{text}`: {error.strerror}; give its path from the spec's folder"
            ) from None
        self._origins.admit(path, source)
        if self.paths.setdefault(path.name, path).resolve() != path.resolve():
            raise self._fatal(where, f"two of the staff's files are named {path.name}; rename one")
        return path.name, source, self._beside(where) if b"__file__" in source else {}

    def _beside(self, where: Where) -> dict[str, bytes]:
        """Return the files that are provided at this place in the document, or at its top."""
        nodes = [self._document.node(at).value for at in ((), where[:-1])]
        lists = [each["provide"].value for each in nodes if isinstance(each, dict) and "provide" in each]
        entries = [
            item.value
            for each in lists
            if isinstance(each, list)
            for item in each
            if isinstance(item.value, str)
        ]
        files = {
            name: file for entry in entries for name, file in provided_files(self._folder, entry).items()
        }
        return {name: file.read_bytes() for name, file in files.items() if file.is_file()}

    def mistake(self, error: StaffError) -> Mistake:
        return Mistake(str(self.paths.get(error.file, error.file)), error.line, error.message)

    def _fatal(self, where: Where, message: str) -> SpecError:
        self._document.complain(where, message)
        return SpecError(*self._document.mistakes)


def relative_path(text: str) -> PurePosixPath:
    return PurePosixPath(text.replace("\\", "/"))


def provided_name(entry: str) -> str:
    """Return where an entry of `provide` is laid. One from outside the spec's folder goes beside the solver."""
    path = relative_path(entry)
    return path.name if path.is_absolute() or ".." in path.parts else str(path)


def provided_files(folder: Path, entry: str) -> dict[str, Path]:
    source = folder / relative_path(entry)
    files = [file for file in sorted(source.rglob("*")) if file.is_file()] or [source]
    named = {
        (PurePosixPath(provided_name(entry)) / file.relative_to(source).as_posix()).as_posix(): file
        for file in files
    }
    return {name: file for name, file in named.items() if "__pycache__" not in name}
