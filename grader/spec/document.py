"""Reads YAML into a tree that remembers lines and leaves every scalar as the text that was typed.

PyYAML would read `0110` as 72 and `no` as false. Here the schema says what a scalar is meant to be.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import yaml

from grader.errors import GraderError

MAX_DEPTH = 20
MAX_VALUES = 500_000  # once aliases are expanded; a long text counts one for each 100 characters

Where = tuple[str | int, ...]


class Mistake(NamedTuple):
    file: str
    line: int
    message: str
    disputes_expect: bool = False  # the spec can be read, and is merely wrong

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"


class SpecError(GraderError):
    def __init__(self, *mistakes: Mistake) -> None:
        super().__init__("\n".join(map(str, sorted(set(mistakes)))))
        self.mistakes = mistakes


@dataclass
class Node:
    value: Any  # text, a list of nodes, or a dict of them
    line: int
    style: str = ""  # of a scalar: "" for plain, or its quote or block sign
    last_line: int = 0
    weight: int = 1
    depth: int = 0
    key_style: str = ""  # of the key whose value it is
    column: int = 0  # of its key, or else of its own beginning
    first_line: int = 0  # of a scalar itself, where `line` is that of its key
    span: tuple[int, int] = (0, 0)  # of a scalar: the columns at which it begins and ends


class Document:
    def __init__(self, file: str, text: str) -> None:
        text = text.replace("\u00a0", " ")  # as pasted from a web page; YAML does not take it for a space
        self.file = file
        self.lines = text.split("\n")
        self.mistakes: list[Mistake] = []
        self._anchors: dict[str, Node] = {}
        self._values = 0
        try:
            self.root = self._parse(yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)))
        except yaml.YAMLError as error:
            raise self._unreadable(error) from None

    def node(self, where: Where) -> Node:
        """Return the node at a path, or the last one on the way to it."""
        node = self.root
        for key in where:
            try:
                node = node.value[key]
            except (KeyError, IndexError, TypeError):
                break
        return node

    def complain(
        self, where: Where, message: str, row: int | None = None, disputes_expect: bool = False
    ) -> None:
        node = self.node(where)
        within_block = row + 1 if row is not None and node.style == "|" else 0
        self.mistakes.append(Mistake(self.file, node.line + within_block, message, disputes_expect))

    def _fatal(self, line: int, message: str) -> SpecError:
        return SpecError(*self.mistakes, Mistake(self.file, line, message))

    def _parse(self, events: Iterator[Any]) -> Node:
        roots = []
        for event in events:
            if isinstance(event, yaml.NodeEvent):
                roots.append(self._node(event, events, 0))
        if len(roots) > 1:
            raise self._fatal(
                roots[1].line, "a second YAML document begins here; use `parts`, or a second file"
            )
        return roots[0] if roots else Node({}, 1)

    def _node(self, event: Any, events: Iterator[Any], depth: int) -> Node:
        line = event.start_mark.line + 1
        before = self._values
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._fatal(line, f"`*{event.anchor}` names no anchor above; if it is text, quote it")
            node = self._anchors[event.anchor]
            self._count(node.weight, depth + node.depth, line)
            return Node(**vars(node))
        self._count(1 + len(getattr(event, "value", "")) // 100, depth, line)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            raise self._fatal(line, f"YAML reads `{event.tag}` as a tag; if it is text, quote it")
        if isinstance(event, yaml.ScalarEvent):
            style = "" if event.tag == "tag:yaml.org,2002:null" else event.style or ""
            node = Node(event.value, line, style, event.end_mark.line + 1)  # type: ignore[union-attr]
            node.span = event.start_mark.column, event.end_mark.column  # type: ignore[union-attr]
            node.first_line, node.column = line, node.span[0]
        else:
            children = []
            while not isinstance(child := next(events), yaml.CollectionEndEvent):
                children.append(self._node(child, events, depth + 1))
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            node = Node(self._mapping(children) if is_mapping else children, line)
            node.depth = 1 + max((child.depth for child in children), default=0)
        node.weight = self._values - before
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _count(self, values: int, depth: int, line: int) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise self._fatal(
                line, f"with aliases expanded, the spec passes the limit of {MAX_VALUES:,} values"
            )
        if depth > MAX_DEPTH:
            raise self._fatal(line, f"the spec is nested deeper than the limit of {MAX_DEPTH} levels")

    def _mapping(self, children: list[Node]) -> dict[str, Node]:
        own: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for key, node in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self._fatal(key.line, "a key must be plain text; quote it")
            if key.value == "<<":
                for source in reversed(node.value if isinstance(node.value, list) else [node]):
                    if not isinstance(source.value, dict):
                        raise self._fatal(key.line, "`<<` merges mappings; write `<<: *name`")
                    merged |= source.value
            elif key.value in own:
                problem = f"`{key.value}` is given twice, first on line {own[key.value].line}; keep one"
                self.mistakes.append(Mistake(self.file, key.line, problem))
            else:
                node.line, node.column, node.key_style = key.line, key.column, key.style
                own[key.value] = node
        return merged | own

    def _unreadable(self, error: yaml.YAMLError) -> SpecError:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or getattr(error, "reason", "it is not YAML")
        line = min(mark.line + 1, len(self.lines)) if mark else 1
        advice = (
            "indent with spaces, not tabs"
            if "\t" in self.lines[line - 1]
            else "check the indentation and brackets, and quote text that has punctuation"
        )
        return self._fatal(line, f"not valid YAML: {problem}; {advice}")
