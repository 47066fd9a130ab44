"""What a student installs in order to check their work: this very harness, as a wheel that goes with the handout."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib import metadata, util
from pathlib import Path

from grader import __version__
from grader.authoring.package import distributions, harness_code
from grader.files import Files, as_zip
from grader.model.exercise import Assignment

WHEEL = f"pathgrader-{__version__}-py3-none-any.whl"
INSTRUCTIONS = f"""\
To check your work you need Python 3.10 or newer. In this folder, run once:

    python3 -m venv .venv && .venv/bin/pip install {WHEEL}

Then, after each change:

    .venv/bin/grader check

If it asks whether to run a file that came in this folder, say yes, or add --trust.

On Windows, write py for python3, and .venv\\Scripts\\ for .venv/bin/.
"""


def installer(assignment: Assignment) -> Files:
    """Return the wheel, which also requires the exercises' packages, and a note on installing it."""
    own = metadata.distribution("pathgrader")
    needs = [*(line for line in own.requires or () if "extra ==" not in line), *distributions(assignment)]
    about = [
        "Metadata-Version: 2.1",
        "Name: pathgrader",
        f"Version: {__version__}",
        f"Requires-Python: {own.metadata['Requires-Python']}",
    ]
    info, plugin = f"pathgrader-{__version__}.dist-info", util.find_spec("pytest_pathgrader")
    assert plugin and plugin.origin
    files = harness_code() | {
        "pytest_pathgrader.py": Path(plugin.origin).read_bytes(),
        f"{info}/METADATA": "\n".join([*about, *(f"Requires-Dist: {each}" for each in needs), ""]).encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nGenerator: pathgrader\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": (own.read_text("entry_points.txt") or "").encode(),
    }
    record = [
        f"{name},sha256={urlsafe_b64encode(sha256(data).digest()).decode().rstrip('=')},{len(data)}"
        for name, data in files.items()
    ]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return {WHEEL: as_zip(files), "INSTALL.txt": INSTRUCTIONS.encode()}
