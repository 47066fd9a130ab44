"""Every command and option."""

import argparse
import contextlib
import re
from datetime import timedelta
from pathlib import Path
from typing import Any

from grader import __version__

FORMATS = ["table", "json", "csv", "markdown", "html", "junit", "gradescope", "classroom50"]
SPEC_HELP = "an exercise's YAML file, or a folder of exercises"


class _Once(argparse.Action):
    """argparse would keep the last value of a repeated option, and drop the others in silence."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if vars(namespace).setdefault(f"first {self.dest}", values) != values:
            parser.error(f"{option_string} is given twice; give it once")
        setattr(namespace, self.dest, values)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="grader", description="Grades search exercises.")
    top.add_argument("--version", action="version", version=f"pathgrader {__version__}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, spec: str | None = SPEC_HELP) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.register("action", None, _Once)
        if spec:
            sub.add_argument("spec", metavar="SPEC", type=Path, help=spec)
        return sub

    check = command("check", "grade one submission, with feedback for its author", spec=None)
    check.add_argument(
        "spec", metavar="SPEC", nargs="?", type=Path, default=Path(), help=f"{SPEC_HELP} (default: .)"
    )
    check.add_argument(
        "submission", nargs="?", type=Path, default=Path(), help="a file, folder or zip (default: .)"
    )

    check.add_argument("--case", metavar="NAME", help="run one case, and show what it prints")
    check.add_argument(
        "--try", dest="own_case", metavar="FILE", type=Path, help="run your own maze file, or a case in YAML"
    )
    check.add_argument(
        "--debug", action="store_true", help="run that one case in a debugger, with your own rights"
    )
    check.add_argument("--all", action="store_true", help="show every failure, not one for each cause")
    check.add_argument("--reveal", action="store_true", help="for staff: show hidden cases in full")

    check.add_argument(
        "--within", metavar="SECONDS", type=_positive, help="end in this time, however slow the solver"
    )
    check.add_argument(
        "--also",
        metavar="FORMAT=FILE",
        type=_extra_output,
        action="append",
        default=[],
        help="write a file too",
    )

    grade = command("grade", "grade a class")
    grade.add_argument(
        "classes",
        metavar="CLASS",
        nargs="+",
        type=Path,
        help="a folder of submissions, or a platform's download",
    )

    grade.add_argument("--explain", action="store_true", help="find a small counterexample for each student")

    grade.add_argument(
        "--out", metavar="DIR", type=Path, help="write results, feedback and a report; resume from them"
    )
    grade.add_argument("--gradebook", metavar="CSV", type=Path, help="a platform's sheet to fill in")
    grade.add_argument(
        "--groups", metavar="CSV", type=Path, help="who is in each group, if the download does not say"
    )
    grade.add_argument("--column", metavar="TITLE", help="this assignment's column in the gradebook")
    grade.add_argument(
        "--due", metavar="TIME", type=_deadline, help="count the latest attempt on time, if there is one"
    )
    grade.add_argument(
        "--late", metavar="PENALTY", type=_penalty, help="such as 10%%/day or 2/hour, after --due"
    )
    grade.add_argument(
        "--adjust",
        metavar="CSV",
        type=Path,
        action="append",
        default=[],
        help="rows of student, points, reason, due",
    )
    grade.add_argument("--replace", action="store_true", help="allow dropping students whom --out holds")
    grade.add_argument(
        "--overwrite", action="store_true", help="overwrite gradebook cells that the grader did not fill"
    )
    grade.add_argument(
        "--similar", action="store_true", help="list groups of submissions that are much alike"
    )
    grade.add_argument("--reveal", action="store_true", help="show hidden cases in the feedback")
    grade.add_argument(
        "--plain", action="store_true", help="each entry is one student, whatever its name looks like"
    )
    grade.add_argument("--cluster", metavar="ADDRESS", help="run on this Dask scheduler")
    grade.add_argument(
        "--insecure-cluster", action="store_true", help="allow a cluster on another machine without TLS"
    )

    verify = command("verify", "test the exercise itself")

    new = command("new", "start an exercise from a bundled one", spec=None)
    new.add_argument("name", metavar="NAME", type=Path, help="the folder to make")
    new.add_argument(
        "--from", dest="source", metavar="EXERCISE", default="maze-bfs", help="default: maze-bfs"
    )

    handout = command("handout", "write the students' copy")
    handout.add_argument("--out", metavar="DIR", type=Path, required=True)

    package = command("package", "bundle an assignment for a platform")
    package.add_argument(
        "--for", dest="platform", required=True, choices=["gradescope", "github", "gitlab", "classroom50"]
    )
    package.add_argument(
        "--out", metavar="PATH", type=Path, required=True, help="a zip for Gradescope, or else a folder"
    )

    solve = command(
        "solve", "print the canonical answers", f"{SPEC_HELP}; a maze file; or - for standard input"
    )
    solve.add_argument("--start", metavar="ROW,COL", type=_cell, help="for a maze file")
    solve.add_argument("--goal", metavar="ROW,COL", type=_cell, help="for a maze file")
    solve.add_argument("--moves", metavar="NAME", type=str.lower, help="for a maze file")

    solve.add_argument("--case", metavar="NAME", help="only this case of the spec")
    showing = solve.add_mutually_exclusive_group()
    showing.add_argument(
        "--algorithm",
        metavar="NAME",
        type=str.lower,
        help="bfs, dfs, iddfs, widening, beam, random, greedy, ucs, astar or bidirectional",
    )
    showing.add_argument("--compare", action="store_true", help="cost and expansions of every algorithm")
    showing.add_argument("--all", action="store_true", help="list every solution")
    solve.add_argument("--trace", action="store_true", help="show the frontier at each step")
    solve.add_argument("--svg", metavar="FILE", type=Path, help="draw the search")

    schema = command("schema", "print a kind's JSON Schema, for an editor", spec=None)
    schema.add_argument("kind", metavar="KIND", help="a built-in kind, or a rules file")

    command("doctor", "test what this machine can contain", spec=None)

    for sub in (check, grade, solve, verify, handout, package):
        sub.add_argument("--seed", metavar="TEXT", help="redraw the generated cases")
        sub.add_argument(
            "--trust",
            action="store_true",
            help="take a spec or rules file that may be a student's for the staff's",
        )
    for sub in (check, grade, verify):
        sub.add_argument(
            "--no-sandbox", dest="sandbox", action="store_false", help="run code with your own rights"
        )
    for sub in (check, grade):
        sub.add_argument("--jobs", metavar="N", type=_positive, help="solvers at a time (default: what fits)")
    for sub in (check, grade, solve):
        formats = FORMATS[:4] if sub is solve else FORMATS
        sub.add_argument("--format", type=str.lower, choices=formats, default="table", help="default: table")
    for sub in (check, package):
        sub.add_argument(
            "--min-score",
            metavar="PERCENT",
            type=_percentage,
            default=100,
            help="the passing mark (default: 100)",
        )
    return top


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError("write a whole number from 1")
    return int(text)


def _percentage(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= (value := float(text.removesuffix("%"))) <= 100:
            return value
    raise argparse.ArgumentTypeError("write a number from 0 to 100")


def _extra_output(text: str) -> tuple[str, Path]:
    name, _, file = text.partition("=")
    if name not in FORMATS or not file:
        raise argparse.ArgumentTypeError("write it like junit=report.xml")
    return name, Path(file)


def _deadline(text: str) -> object:
    from grader.dates import deadline

    try:
        return deadline(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _penalty(text: str) -> tuple[float, bool, timedelta]:
    match = re.fullmatch(r"-?(\d{1,6}(?:\.\d+)?) ?(%?) ?/ ?(minute|hour|day|week)s?", text.strip().lower())
    if not match:
        raise argparse.ArgumentTypeError("write it like 10%/day, or 2/hour for points")
    return float(match[1]), bool(match[2]), timedelta(**{f"{match[3]}s": 1})


def _cell(text: str) -> list[int]:
    numbers = text.replace(",", " ").split()
    if len(numbers) != 2 or not all(number.isdecimal() for number in numbers):
        raise argparse.ArgumentTypeError("write ROW,COL, each from 0")
    return [int(number) for number in numbers]
