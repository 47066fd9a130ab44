"""Picks the Java files that a program needs, wherever an IDE or an upload has left them."""

import posixpath
import re
from typing import NamedTuple

from grader.languages.base import code_of, without_utf_16
from grader.sandbox.interface import Program

PACKAGE = re.compile(rb"^\s*(package\s+([\w.]+)\s*;)")
DECLARATION = re.compile(r"[{}]|\b(public\b[\w\s]{0,60}?)?\b(?:class|interface|enum|record)\s+([\w$]+)")
MAIN = re.compile(r"\bvoid\s+main\s*\(")


class Source(NamedTuple):
    name: str  # in the submission
    text: bytes
    package: str
    types: list[str]  # of its top level, any public one first
    words: set[str]
    has_main: bool

    @property
    def site(self) -> str:
        """Return its package and file, as a stack trace shows them."""
        return f"{self.package}.{posixpath.basename(self.path)}".lstrip(".")

    @property
    def path(self) -> str:
        """Return where the compiler expects it."""
        return posixpath.join(".sources", *self.package.split("."), f"{(self.types or ['Empty'])[0]}.java")


def needed(program: Program) -> list[Source]:
    """Return any provided driver, the solver, and then each file that declares a type which those name."""
    home = posixpath.dirname(program.submit)
    names = [name for name in program.files if name.endswith(".java") or name == program.submit]
    sources = {name: _read(name, program.files[name]) for name in names}
    solver = sources[program.submit]
    staff = [sources[name] for name in names if name in program.provided]
    # Of two files that declare one type, take the staff's, the nearer, and the one that is named after it.
    rest = sorted(
        (each for each in sources.values() if each is not solver),
        key=lambda s: (
            s not in staff,
            posixpath.dirname(s.name) != home,
            [posixpath.basename(s.name)[:-5]] != s.types[:1],
        ),
    )
    own_types = {name for each in sources.values() if each not in staff for name in each.types}
    stems = {posixpath.basename(program.submit)[:-5]}
    drivers = [each for each in staff if each.has_main and each.words & (own_types | stems) - {*each.types}][
        :1
    ]
    chosen = [*drivers, solver]
    if not any(each.has_main for each in chosen):  # the student keeps `main` in a file of its own
        chosen += [each for each in rest if each.has_main and each.words & {*solver.types}][:1]
    for source in chosen:
        for other in rest:
            known = {(each.package, name) for each in chosen for name in each.types}
            is_visible = (
                other.package == source.package
                or {*other.package.split(".")} <= source.words
                or other in staff
                or source in staff
            )
            if is_visible and any(
                name in source.words and (other.package, name) not in known for name in other.types
            ):
                chosen += [] if other in chosen else [other]
    # The staff's files cannot know the package that a student's IDE chose, so that package becomes theirs.
    theirs = next(
        (
            each.package
            for each in chosen
            if (each in staff and each.words & {*solver.types}) or each in drivers
        ),
        None,
    )
    if theirs is None and (used := [each for each in chosen if each in staff and not each.package]):
        theirs = used[0].package
    if theirs is None or (
        solver.package and any({*solver.package.split(".")} <= each.words for each in drivers)
    ):
        return chosen
    return [
        _moved(each, theirs) if each.package == solver.package != theirs and each not in staff else each
        for each in chosen
    ]


def _read(name: str, data: bytes) -> Source:
    # javac refuses a stray byte even in a comment.
    text = without_utf_16(data).decode(errors="replace").encode()
    code = code_of(text)
    words, depth, types = code.decode(errors="replace"), 0, list[str]()
    for match in DECLARATION.finditer(words):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if match[2] and not depth:
            types.insert(0 if match[1] else len(types), match[2])
    package = found[2].decode() if (found := PACKAGE.match(code)) else ""
    return Source(name, text, package, types, {*re.findall(r"[\w$]+", words)}, bool(MAIN.search(words)))


def _moved(source: Source, package: str) -> Source:
    """Return the source in another package, with its lines where they were."""
    begin, end = found.span(1) if (found := PACKAGE.match(code_of(source.text))) else (0, 0)
    line = f"package {package};".encode() if package else b""
    text = re.sub(rb"\bimport\s+%b\.[\w*]+\s*;" % re.escape(source.package.encode()), b"", source.text[end:])
    return source._replace(text=source.text[:begin] + line + text, package=package)
