"""Finds and starts the bare Python in which a fork server or a spawned worker runs."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

# Some installations of Python cannot start without these. No other variable is passed on.
INHERITED = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT", "OPENBLAS_CORETYPE")
FIXED = {
    "PYTHONHASHSEED": "0",
    "PYTHONIOENCODING": "utf-8:backslashreplace",
    "PATH": "/usr/bin:/bin",
    "HOME": ".",
    "TMPDIR": ".",
    "MALLOC_ARENA_MAX": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
}
WORKER = "grader.worker.calls"  # the module that a confined process runs
HARNESS_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


class Interpreter(NamedTuple):
    executable: str
    version: str  # such as 3.12.4
    path: tuple[str, ...] = ()  # where its packages are, unless it is our own

    @property
    def release(self) -> str:
        return self.version.rpartition(".")[0]

    def origin_of(self, package: str) -> str | None:
        """Return the file that a package is imported from, "" if it has none, or None if it is not installed."""
        from importlib.machinery import PathFinder
        from importlib.util import find_spec

        name = package.partition(".")[0]
        is_own = not self.path or name in sys.stdlib_module_names
        spec = find_spec(name) if is_own else PathFinder.find_spec(name, list(self.path))
        return (spec.origin or "") if spec else None


# In a virtual environment on Windows, python.exe only launches the process that must be watched.
OWN = Interpreter(
    getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable,
    ".".join(map(str, sys.version_info[:3])),
)


@cache
def find(release: str | None, packages: tuple[str, ...]) -> Interpreter | None:
    """Return a Python of this release, such as "3.12", that has these packages. None asks for our own."""
    if release in (None, OWN.release):
        return OWN
    ask = "import sys; print('.'.join(map(str, sys.version_info[:3])), sys.executable, *sys.path, sep='\\n')"
    for file in _candidates(f"python{release}", f"{release}.*"):
        said = subprocess.run(
            [file, "-I", "-X", "utf8", "-c", ask],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )
        # A pyenv shim may have no Python behind it.
        if said.returncode == 0 and len(lines := said.stdout.splitlines()) > 2:
            found = Interpreter(lines[1], lines[0], tuple(lines[2:]))
            if found.release == release and all(found.origin_of(each) is not None for each in packages):
                return found
    return None


def _candidates(name: str, versions: str) -> Iterator[str]:
    """Yield the programs of this name on the PATH, and among those that pyenv and uv have installed."""
    from glob import escape, glob

    pyenv = os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
    uv = os.environ.get("UV_PYTHON_INSTALL_DIR") or os.path.expanduser("~/.local/share/uv/python")
    folders = [*filter(os.path.isabs, os.get_exec_path())]  # a relative one could be a student's
    folders += glob(f"{escape(pyenv)}/versions/{versions}/bin") + glob(f"{escape(uv)}/cpython-{versions}/bin")
    return (file for folder in folders if os.access(file := os.path.join(folder, name), os.X_OK))


def start(python: Interpreter, module: str, **streams: Any) -> "subprocess.Popen[bytes]":
    """Start a bare Python that runs `main` of a module under inside/."""
    # Our own path comes last. Another Python needs from it only the sandbox's libraries, which are pure Python.
    ours = (path for path in sys.path if os.path.isabs(path))
    homes = dict.fromkeys([*python.path, *ours])
    code = (
        "import sys; del sys.path[0]; stdlib = sys.path[:]; sys.path += sys.argv[1:2]; import grader; "
        "sys.path[-1:] = sys.argv[2:]; "
        f"from grader.sandbox.inside.{module} import main; from {WORKER} import run; main(stdlib, run)"
    )
    environment = {name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED
    command = [python.executable, "-S", "-X", "utf8", "-c", code, HARNESS_HOME, *homes]
    return subprocess.Popen(command, env=environment, start_new_session=True, **streams)
