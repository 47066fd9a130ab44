"""Makes the exercise's listed packages importable, with all that they depend on, and no other package."""

import contextlib
import os
import re
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module, metadata
from importlib.machinery import ModuleSpec
from importlib.util import find_spec

# The first is to be seeded. The second would cost each case a third of a second.
USUAL_PARTS = ("numpy.random", "matplotlib.pyplot")


class _Finder:
    """Stands in for the folders of installed packages, which a worker may not list."""

    def __init__(self, specs: dict[str, ModuleSpec]) -> None:
        self._specs = specs

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return None if path else self._specs.get(name)


def load(listed: Iterable[str]) -> list[str]:
    """Import the listed packages, and return the paths that they and their submodules may need."""
    before = set(sys.modules)
    for name in listed:
        import_module(name)
    for name in USUAL_PARTS:
        if name.partition(".")[0] in sys.modules:
            import_module(name)
    names = {name for name in sys.modules.keys() - before if "." not in name} - sys.stdlib_module_names

    paths = []
    for distribution in _with_dependencies(name.partition(".")[0] for name in listed):
        for top in {file.parts[0] for file in distribution.files or ()} - {"..", "__pycache__"}:
            paths.append(str(distribution.locate_file(top)))
            names.add(top.partition(".")[0])
    specs = {}
    for name in names:
        with contextlib.suppress(ValueError):  # an extension may make modules that have no spec
            if spec := find_spec(name):
                specs[name] = spec
                for path in spec.submodule_search_locations or [spec.origin or ""]:
                    paths += [path, f"{path}.libs"]  # wheels keep their shared libraries beside
    sys.meta_path.append(_Finder(specs))
    return [path for path in dict.fromkeys(paths) if os.path.isabs(path) and os.path.exists(path)]


def _with_dependencies(modules: Iterable[str]) -> Iterator[metadata.Distribution]:
    owners = metadata.packages_distributions()
    pending = [name for module in modules for name in owners.get(module, [module])]
    for name in pending:
        with contextlib.suppress(metadata.PackageNotFoundError):  # one that only other systems need
            distribution = metadata.distribution(name)
            yield distribution
            needs = (line for line in distribution.requires or () if not re.search(r"\bextra\s*==", line))
            pending += {re.split(r"[^\w.-]", line)[0] for line in needs}.difference(pending)
