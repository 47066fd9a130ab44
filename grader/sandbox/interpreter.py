"""The bare Python in which a fork server or a spawned worker runs."""

import os
import sys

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
HARNESS_HOME = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def environment() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED if name in os.environ} | FIXED


def command(module: str) -> list[str]:
    """A bare Python that runs `main` of a module under inside/."""
    # In a virtual environment on Windows, python.exe only launches the process that must be watched.
    python = getattr(sys, "_base_executable", sys.executable) if os.name == "nt" else sys.executable
    homes = list(dict.fromkeys([HARNESS_HOME, *search_path()]))
    code = (
        "import sys; del sys.path[0]; stdlib = sys.path[:]; sys.path += sys.argv[1:]; "
        f"from grader.sandbox.inside.{module} import main; main(stdlib)"
    )
    return [python, "-S", "-X", "utf8", "-c", code, *homes]


def search_path() -> list[str]:
    """Where the harness finds installed packages."""
    return [path for path in sys.path if os.path.isabs(path)]
