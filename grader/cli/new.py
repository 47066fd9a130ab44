"""`grader new`: start from a bundled exercise."""

import json
import re
import secrets
from argparse import Namespace
from pathlib import Path

from grader.cli.console import notice
from grader.errors import GraderError
from grader.files import files_in, write_new
from grader.spec.schema import schema_for
from grader.words import suggestion

HOME = Path(__file__).parents[2]
BUNDLED = HOME / ("exercises" if (HOME / "pyproject.toml").exists() else "pathgrader_exercises")


def run(arguments: Namespace) -> int:
    names = sorted(path.parent.name for path in BUNDLED.glob("*/exercise.yaml"))
    if arguments.source not in names:
        raise GraderError(
            f"no bundled exercise is named `{arguments.source}`; {suggestion(arguments.source, names)}"
        )
    files = files_in(BUNDLED / arguments.source)
    spec = re.sub(r"(?m)^seed:.*\n", "", files["exercise.yaml"].decode().replace("\r\n", "\n"))
    (kind,) = re.findall(r"(?m)^kind: (\w+)", spec)
    seed = f'seed: "{secrets.token_hex(16)}"  # keep it secret: it draws the hidden cases'
    spec = spec.replace(f"kind: {kind}\n", f"kind: {kind}\n{seed}\n").replace(
        f"../../schemas/{kind}.json", "schema.json"
    )
    schema = json.dumps(schema_for(kind), indent=1)
    write_new(arguments.name, files | {"exercise.yaml": spec.encode(), "schema.json": schema.encode()})
    notice(
        f"Wrote {arguments.name}. Edit its exercise.yaml and README.md, then run: grader verify {arguments.name}"
    )
    return 0
