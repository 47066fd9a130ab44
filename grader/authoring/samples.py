"""An exercise's sample solvers. Each begins with a comment such as `# verdict: suboptimal`."""

import re
from pathlib import Path

from grader.model.results import Graded
from grader.words import listed

DECLARATION = re.compile(rb"(?:#|//)[ \t]*verdict:([^\r\n]*)", re.I)


def declared(sample: Path) -> set[str]:
    files = sorted(filter(Path.is_file, sample.rglob("*"))) if sample.is_dir() else [sample]
    matches = (DECLARATION.search(file.read_bytes()[:1000]) for file in files)
    return next(
        (set(re.findall(r"\w+", match[1].decode("latin-1").lower())) for match in matches if match), set()
    )


def breach(expected: set[str], graded: Graded) -> str | None:
    """Say how a sample's verdicts differ from those declared. `pass` means full marks; otherwise each failure must be listed."""
    if not expected:
        return "declares no verdict; begin it with a comment such as `# verdict: pass`"
    got = {result.judgement.verdict for result in graded.cases} - {"pass"} or {"pass"}
    if got <= expected:
        return None
    first = next(result for result in graded.cases if result.judgement.verdict in got - expected)
    reason = f". On `{first.name}`: {first.judgement.message}" if first.judgement.message else ""
    return f"should get {listed(sorted(expected), 'or')}, but gets {listed(sorted(got))}{reason}"
