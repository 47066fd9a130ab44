"""What each platform needs in order to grade an assignment, with the harness itself inside."""

import re
from importlib import metadata
from pathlib import Path
from string import Template

import reference
from grader.authoring.handout import handout, written_out
from grader.errors import GraderError
from grader.files import Files, files_in
from grader.languages import languages_of
from grader.model.exercise import Assignment
from grader.reports.platforms import gradescope_fault
from grader.sandbox.interpreter import OWN
from grader.spec.write import python_of
from grader.words import listed

LAUNCHER = b"from grader.__main__ import main\n\nif __name__ == '__main__':\n    main()\n"
SCRIPTS = ("setup.sh", "run_autograder", "autograder.py")
NOT_FOR_CHECK = ("pytest", "dateparser", "filelock")
SANDBOX_LIBRARIES = ("landlockpy", "seccompy")


class Blanks(Template):
    delimiter = "@@"  # the shell and both CI systems have a use for $


def package(assignment: Assignment, platform: str, min_score: float) -> Files:
    releases = sorted(set(filter(None, map(python_of, assignment.exercises)))) or [OWN.release]
    if releases[1:]:
        raise GraderError(
            f"a package installs one Python, and the specs ask for {listed(releases)}; set one `python`"
        )
    if platform == "gradescope":
        # Written out in full, so that nothing is drawn, or can go missing, on the platform.
        exercise = _under("assignment", written_out(assignment, "everything"))
        scripts = {
            name: _template(name, compilers=_compilers(assignment), python=releases[0])
            for name in ("setup.sh", "run_autograder")
        }
        return (
            scripts | {"fault.json": gradescope_fault().encode()} | exercise | _harness("harness", assignment)
        )
    public = handout(assignment, "recipes")
    if platform == "classroom50":
        return (
            {"autograder.py": _template("autograder.py", python=releases[0])}
            | _under("assignment", public)
            | _harness("harness", assignment)
        )
    name = {"github": ".github/workflows/grade.yml", "gitlab": ".gitlab-ci.yml"}[platform]
    workflow = _template(
        f"{platform}.yml", min_score=f"{min_score:g}", python=releases[0], compilers=_compilers(assignment)
    )
    return public | {name: workflow} | _harness(".grader", assignment)


def harness_code() -> Files:
    """Return both packages. The bundled exercises lie outside them, and stay behind."""
    own, searches = Path(__file__).parents[1], Path(reference.__file__).parent
    return _under("grader", files_in(own)) | _under("reference", files_in(searches))


def _harness(folder: str, assignment: Assignment) -> Files:
    """Return a folder that runs as `python FOLDER`."""
    files = harness_code()
    requirements = "".join(f"{line}\n" for line in _requirements(assignment)).encode()
    return _under(
        folder,
        files | {"__main__.py": LAUNCHER, "requirements.txt": requirements, ".gitignore": b"__pycache__/\n"},
    )


def _requirements(assignment: Assignment) -> list[str]:
    declared = metadata.requires("pathgrader") or ()
    own = [line for line in declared if "extra ==" not in line and not line.startswith(NOT_FOR_CHECK)]
    own = [_pinned(line) if line.startswith(SANDBOX_LIBRARIES) else line for line in own]
    return own + distributions(assignment)


def distributions(assignment: Assignment) -> list[str]:
    """Return what must be installed for the exercises' `packages`."""
    imported = {
        package.partition(".")[0] for exercise in assignment.exercises for package in exercise.packages
    }
    known = metadata.packages_distributions() if imported else {}
    return sorted({name for package in imported for name in known.get(package, ())})


def _pinned(requirement: str) -> str:
    """Pin a young library to the version that was tested, which is the least that we allow."""
    name, least = re.findall(r"^(\w+).*>=([\d.]+)", requirement)[0]
    return f"{name}=={least}; sys_platform == 'linux'"


def _compilers(assignment: Assignment) -> str:
    """Return each compiler's command and Debian package, for the shell."""
    languages = {
        language for each in assignment.exercises for language in languages_of(each) if language.compilers
    }
    return " ".join(sorted(f"{each.compilers[0]}:{each.debian_package}" for each in languages))


def _template(name: str, **blanks: str) -> bytes:
    text = (Path(__file__).with_name("templates") / f"{name}.txt").read_text("utf-8")
    return Blanks(text).substitute(blanks).encode()


def _under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}
