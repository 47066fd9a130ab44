"""Whether a submission's code could leave anything behind from one case for the next.

Its own modules are made afresh for each case, so state can only survive in a standard module, a file or a
thread. This errs towards "it could". Code written to fool it loses only its own second chance.
"""

import re

# These keep no state of their own, or in the case of `random`, state that is reset for each case.
STATELESS = {"__future__", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq"}
STATELESS |= {"itertools", "math", "operator", "queue", "random", "string", "sys", "time", "typing"}

IMPORT = re.compile(r"(?:from[ \t]+([\w.]+)[ \t]+)?\bimport\b[ \t]*(\([^)]*\)|[^\n;#]*)")
REACHES_OUT = re.compile(
    r"\b(open|exec|eval|setattr|delattr|vars|globals|__import__|__builtins__|__dict__)\b"
    r"|\bsys\b(?!\.(setrecursionlimit|maxsize)\b|\s*$)",
    re.M,
)


def may_leave_state(files: dict[str, bytes]) -> bool:
    own = {name.partition("/")[0].removesuffix(".py") for name in files}
    for name, data in files.items():
        if not name.endswith(".py"):
            continue
        source = data.decode(errors="replace")
        imported = set()
        for package, names in IMPORT.findall(source):
            modules = [package] if package else [each.split()[0] for each in names.split(",") if each.strip()]
            if "*" in names or not {module.partition(".")[0] for module in modules} <= STATELESS | own:
                return True
            imported.update(re.findall(r"\w+", names))
        changed = re.findall(r"\b(\w+)\.[\w.]+(?:\[[^\n]*\])?[ \t]*[-+*|&]?=(?!=)", source)
        renamed = re.findall(r"=[ \t]*(\w+)[ \t]*\r?$", source, re.M)
        if REACHES_OUT.search(source) or not imported.isdisjoint(changed + renamed):
            return True
    return False
