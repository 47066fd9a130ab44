"""`grader doctor`: what this machine can contain."""

import platform
from argparse import Namespace
from contextlib import closing

from grader import __version__
from grader.reports.text import table
from grader.sandbox.box import REMEDY, Policy, Sandbox
from grader.sandbox.probe import ESCAPES

GUARDS = {"read": "files", "write": "files", "beside": "files", "socket": "calls", "process": "calls"}


def run(arguments: Namespace) -> int:
    policy = Policy.from_environment(required=False)
    with closing(Sandbox(policy)) as sandbox:
        proof = sandbox.proof
    guards = {
        "files": next(
            (name for name in proof.layers if name.startswith(("Landlock", "chroot", "Seatbelt"))), "none"
        ),
        "calls": next((name for name in proof.layers if name in ("seccomp", "Seatbelt")), "none"),
    }
    rows = [
        [text, guards[GUARDS[name]], "POSSIBLE" if name in proof.escapes else "stopped"]
        for name, text in ESCAPES.items()
    ]
    print(
        f"pathgrader {__version__}, Python {platform.python_version()}, {platform.system()} {platform.release()}"
    )
    print(
        f"Workers are {'spawned' if policy.spawn else 'forked'}. Layers: {', '.join(proof.layers) or 'none'}.\n"
    )
    print(table(rows, ["A probe tried to", "Layer", "Outcome"]))
    print("\nSubmissions are contained." if proof.held else f"\nSubmissions are NOT contained. {REMEDY}")
    return 0 if proof.held else 1
