"""`grader schema`: what an editor needs to complete and check a spec."""

import json
from argparse import Namespace

from grader.errors import GraderError
from grader.puzzles import KINDS
from grader.spec.schema import schema_for
from grader.words import suggestion


def run(arguments: Namespace) -> int:
    if arguments.kind not in KINDS:
        raise GraderError(f"there is no kind `{arguments.kind}`; {suggestion(arguments.kind, KINDS)}")
    print(json.dumps(schema_for(arguments.kind), indent=1))
    return 0
