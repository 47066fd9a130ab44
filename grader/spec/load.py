"""Finds an assignment's spec files and reads them all, so that every mistake is reported at once."""

import os
from pathlib import Path

from grader.errors import GraderError
from grader.exercise import Assignment, Exercise
from grader.spec.document import Document, Mistake, SpecError
from grader.spec.files import read_text
from grader.spec.reader import SpecReader

SPEC_NAMES = ("exercise.yaml", "exercise.yml")


def load(spec: Path, seed: str | None = None) -> Assignment:
    exercises: list[Exercise] = []
    specs: dict[str, Path] = {}
    private: set[Path] = set()
    mistakes: list[Mistake] = []
    for file in spec_files(spec):
        folder = file.parent.relative_to(spec).as_posix() if spec.is_dir() else "."
        own_name = file.resolve().parent.name if file.name.lower() in SPEC_NAMES else file.stem
        try:
            reader = SpecReader(Document(str(file), read_text(file)), file.parent, seed)
            own = reader.exercises(own_name if folder == "." else folder)
        except OSError as error:
            raise GraderError(f"cannot read {file}: {error.strerror}") from None
        except SpecError as error:
            mistakes += error.mistakes
        else:
            if specs.setdefault(own[0].folder, file) != file:
                mistakes.append(
                    Mistake(str(file), 1, f"{specs[own[0].folder]} has the same name; set another `name`")
                )
            exercises += own
            private |= {path.resolve() for path in (file, file.parent / "samples", *reader.case_files)}
    if mistakes:
        raise SpecError(*mistakes)
    return Assignment(tuple(exercises), specs, frozenset(private))


def spec_files(spec: Path) -> list[Path]:
    if not spec.is_dir():
        return [spec]
    files = []
    for folder, subfolders, names in os.walk(spec):
        # A virtual environment holds the exercises bundled with this very program.
        subfolders[:] = [] if "pyvenv.cfg" in names else [s for s in subfolders if not s.startswith(".")]
        files += [Path(folder, name) for name in names if name.lower() in SPEC_NAMES]
    if not files:
        raise GraderError(f"there is no exercise.yaml at or below {spec}")
    return sorted(files)
