"""Whether a submission's code could leave anything behind from one case for the next.

Its own modules are made afresh for each case, so state can only survive in a standard module, a file or a
thread. This errs towards "it could". Code written to fool it loses only its own second chance.
"""

import re

# These keep no state of their own, or in the case of `random`, state that is reset for each case.
STATELESS = {"__future__", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq"}
STATELESS |= {"itertools", "math", "operator", "queue", "random", "string", "sys", "time", "typing"}

MOST_BYTES, LONGEST_LINE = 50_000, 300  # past these the patterns could be slow, so they are not tried

IMPORT = re.compile(r"(?:from[ \t]+([\w.]+)[ \t]+)?\bimport\b[ \t]*(\([^)]{0,500}\)|[^\n;#]*)")
REACHES_OUT = re.compile(
    r"\b(open|exec|eval|setattr|delattr|vars|globals|getattr|__import__|__builtins__|__dict__|__set\w+__)\b"
    r"|\bsys\b(?!\.(setrecursionlimit|maxsize)\b|[ \t\r]*$)",
    re.M,
)


def may_leave_state(files: dict[str, bytes]) -> bool:
    own = {name.partition("/")[0].removesuffix(".py") for name in files}
    if sum(len(data) for name, data in files.items() if name.endswith(".py")) > MOST_BYTES:
        return True
    for name, data in files.items():
        if not name.endswith(".py"):
            continue
        if max(map(len, data.splitlines()), default=0) > LONGEST_LINE:
            return True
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
