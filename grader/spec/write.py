"""Writes cases back in the spec's own format."""

from typing import Any

from grader.exercise import Case
from grader.puzzles.base import Keys


def case_entry(case: Case, defaults: Keys) -> Keys:
    """An entry for `cases` that means this puzzle, whether or not it lies over the given defaults."""
    entry = {"name": case.name} | case.puzzle.as_case(defaults)
    return entry | ({"expect": "unsolvable"} if case.solution.path is None else {})


def as_yaml(data: object) -> str:
    import yaml

    class Dumper(yaml.SafeDumper):
        def ignore_aliases(self, data: Any) -> bool:
            return True

    def text(dumper: yaml.SafeDumper, value: str) -> yaml.Node:
        return dumper.represent_scalar("tag:yaml.org,2002:str", value, "|" if "\n" in value else None)

    def mapping(dumper: yaml.SafeDumper, value: dict[str, Any]) -> yaml.Node:
        is_outer = not value.keys().isdisjoint({"name", "cases", "parts", "grid", "call"})
        nested = any(isinstance(item, dict) for item in value.values())
        return dumper.represent_mapping("tag:yaml.org,2002:map", value.items(), not (is_outer or nested))

    Dumper.add_representer(str, text)
    Dumper.add_representer(dict, mapping)
    return yaml.dump(data, Dumper=Dumper, default_flow_style=None, allow_unicode=True, width=10**6)
