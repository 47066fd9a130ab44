"""Decides which specs and staff files are the staff's own, and which may be a student's. Every command loads through it."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.errors import GraderError
from grader.languages import SOURCES
from grader.spec.document import Document, SpecError
from grader.spec.files import SPEC_NAMES, read_text
from grader.words import counted

# Takes a file's contents, why it may be a student's, and what else the user can do. Raises GraderError for a no.
Consent = Callable[[bytes, str, str], None]


def refuse(source: bytes, doubt: str, otherwise: str, flag: str = "--trust") -> None:
    raise GraderError(f"{doubt} If it is the course's own file, add {flag}. {otherwise}")


@dataclass
class Origins:
    spec: Path  # a file or a folder, as the user named it
    classes: Sequence[Path] = ()  # what `grade` was given
    submission: Path | None = None  # what `check` was given
    consent: Consent = refuse
    notes: list[str] = field(default_factory=list)

    def specs(self) -> list[Path]:
        """Return the assignment's spec files.

        Its exercises lie side by side. A spec that lies deeper, or in a repository of its own, may be in a student's
        clone. It is left out if that is known, and otherwise needs the user's consent.
        """
        if self.spec.suffix.lower() in (*SOURCES, ".zip"):
            raise GraderError(
                f"{self.spec} is not a spec. Name the spec first, as in: grader check exercise.yaml {self.spec}"
            )
        if not self.spec.is_dir():
            return [self.spec]
        if not (found := self._walk()):
            raise GraderError(f"there is no exercise.yaml at or below {self.spec}")
        depth = min(len(file.parts) for file in found)
        doubtful = {file for file in found if len(file.parts) > depth or self._is_in_a_clone(file)}
        names = {self._name_in(file) for file in found if file not in doubtful} if doubtful else set()
        copies = {
            file
            for file in doubtful
            if self._name_in(file) in names or any(path.samefile(self.spec) for path in self._class_folders)
        }
        if copies:
            others = f" and {counted(len(copies) - 1, 'other spec')}" if len(copies) > 1 else ""
            self.notes.append(f"Left out {min(copies)}{others}, as a student's copy of an exercise")
        for file in sorted(doubtful - copies):
            self.consent(
                file.read_bytes(),
                f"{file} does not lie beside the assignment's other specs, and may be a student's.",
                f"Otherwise name the spec's own file, or move the submissions out of {self.spec}.",
            )
        return [file for file in found if file not in copies]

    def admit(self, file: Path, source: bytes) -> None:
        """Raise GraderError unless this rules or rubric file may run with the user's rights."""
        folders = list(self._class_folders)
        if (own := self.submission) and own.suffix.lower() != ".zip":
            folders.append(own if own.is_dir() else own.parent)  # a file is graded with those beside it
        if any(_lies_within(file, folder) for folder in folders):
            self.consent(
                source,
                f"{file} lies within the submission, and would run with your own rights, outside the sandbox.",
                "To grade with your own copy of the rules, name a spec that lies outside the submission's folder.",
            )

    def is_handed_in(self, path: Path) -> bool:
        """Return whether a path is among a class's submissions. A folder that also holds the spec does not count."""
        return any(
            _lies_within(path, folder) and not _lies_within(self.spec, folder)
            for folder in self._class_folders
        )

    def default_name(self, file: Path) -> str:
        """Return the name of an exercise whose spec gives none."""
        if self.spec.is_dir() and file.parent != self.spec:
            return file.parent.relative_to(self.spec).as_posix()
        return file.resolve().parent.name if file.name.lower() in SPEC_NAMES else file.stem

    @property
    def _class_folders(self) -> list[Path]:
        return list(filter(Path.is_dir, self.classes))  # a loose file is graded with no others

    def _walk(self) -> list[Path]:
        files = []
        for folder, subfolders, names in os.walk(self.spec):
            subfolders[:] = [
                name
                for name in subfolders
                # A virtual environment holds the exercises bundled with this very program.
                if "pyvenv.cfg" not in names and name[0] != "." and not self.is_handed_in(Path(folder, name))
            ]
            files += [Path(folder, name) for name in names if name.lower() in SPEC_NAMES]
        return sorted(files)

    def _is_in_a_clone(self, file: Path) -> bool:
        between = file.parents[: len(file.parts) - len(self.spec.parts) - 1]
        return any((folder / ".git").exists() for folder in between)

    def _name_in(self, file: Path) -> str:
        try:
            name = Document(str(file), read_text(file)).root.value["name"].value
        except (OSError, SpecError, KeyError, TypeError):  # loading the spec reports what is wrong with it
            name = None
        return name if isinstance(name, str) else self.default_name(file)


def _lies_within(path: Path, folder: Path) -> bool:
    # It may be a link, or lie behind one.
    places = (
        path.resolve(),
        Path(os.path.normpath(path.parent.resolve() / path.name)),
    )
    return any(place.is_relative_to(folder.resolve()) for place in places)
