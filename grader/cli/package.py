"""`grader package`: bundle an assignment for a platform."""

from argparse import Namespace

from grader.authoring.package import SCRIPTS, package
from grader.cli.console import notice
from grader.cli.loading import assignment_of
from grader.files import as_zip, write_new

NEXT_STEP = {
    "gradescope": "Upload it under Configure Autograder. It holds the hidden cases, so keep it from students.",
    "github": "Commit it as the template repository.",
    "gitlab": "Commit it as the template repository.",
    "classroom50": "Commit it as CLASSROOM/autograders/ASSIGNMENT in your classroom50 repository.",
}


def run(arguments: Namespace) -> int:
    files = package(assignment_of(arguments), arguments.platform, arguments.min_score)
    out = arguments.out
    if arguments.platform == "gradescope":
        out = out / "autograder.zip" if out.is_dir() else out
        write_new(out.parent, {out.name: as_zip(files, SCRIPTS)})
    else:
        write_new(out, files)
    notice(f"Wrote {out}. {NEXT_STEP[arguments.platform]}")
    return 0
