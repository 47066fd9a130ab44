"""Finds the system's compiler, and the files that it needs, which are all that it may read."""

import os
import re
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

from grader.errors import GraderError

COMPILERS = {".c": ("cc", "gcc", "clang"), ".cpp": ("c++", "g++", "clang++")}
HELPERS = ("cc1", "cc1plus", "collect2", "as", "ld")
LINKED = (
    "crt1.o Scrt1.o crti.o crtn.o libc.so libc.so.6 libc_nonshared.a libm.so libm.so.6 libmvec.so.1 "
    "libgcc_s.so.1 libstdc++.so.6 libpthread.so.0"
)


class Toolchain(NamedTuple):
    compiler: str
    files: tuple[str, ...]


def compiler_for(suffix: str) -> str:
    if found := next(filter(None, map(shutil.which, COMPILERS[suffix])), None):
        return found
    raise GraderError(
        f"this exercise needs a compiler, and there is no {' or '.join(COMPILERS[suffix])} on the PATH"
    )


@cache
def toolchain(suffix: str) -> Toolchain:
    compiler = compiler_for(suffix)
    real = os.path.realpath(compiler)
    if os.path.basename(real) != "ccache" and "clang" not in real:
        compiler = real  # gcc finds its parts from where it lies; clang takes its language from its name

    def said(*command: str) -> str:
        run = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            env=os.environ | {"LC_ALL": "C"},
        )
        return (run.stdout + run.stderr).strip()

    helpers = [shutil.which(said(compiler, f"-print-prog-name={name}")) for name in HELPERS]
    programs = [compiler, *filter(None, helpers)]
    files = [
        *programs,
        *(os.path.dirname(path) for path in programs if os.path.basename(path) in HELPERS[:3]),
    ]
    files += [said(compiler, f"-print-file-name={name}") for name in LINKED.split()]
    files.append(os.path.dirname(said(compiler, "-print-libgcc-file-name")))
    search = said(compiler, "-E", "-v", "-x", "c" if suffix == ".c" else "c++", os.devnull, "-o", os.devnull)
    files += re.findall(
        r"(?m)^ (/\S+)", search.partition("<...> search starts here:")[2].partition("End of search")[0]
    )
    if shutil.which("ldd"):
        files += re.findall(r"(/\S+) \(0x", said("ldd", *programs))
    placed = (
        os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
        for path in files
        if os.path.isabs(path)
    )
    return Toolchain(compiler, tuple(dict.fromkeys(filter(os.path.exists, placed))))
