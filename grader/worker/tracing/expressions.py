"""The parts of a solver's statements that can be evaluated without changing anything."""

import ast
from functools import cache, cached_property
from types import CodeType, FrameType
from typing import Any

from grader.worker.operands import UNKNOWN

PURE_CALLS = {"len", "abs", "min", "max", "int", "tuple", "range"}
IMPURE = (ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom, ast.Lambda, ast.comprehension, ast.Starred)
# The types whose truth runs none of the solver's code. One is numpy's.
PLAIN = {"bool", "bool_", "int", "float", "str", "tuple", "list", "NoneType"}
NEVER_EQUAL = {frozenset({list, tuple}): "a list with a tuple", frozenset({str, int}): "text with a number"}


class Expression:
    def __init__(self, node: ast.expr) -> None:
        self.node, self.text = node, text_of(node)

    @cached_property
    def is_computed(self) -> bool:
        return any(isinstance(each, ast.BinOp) for each in nodes_within(self.node))

    @cached_property
    def _code(self) -> CodeType | None:
        return _compiled(self.text) if _is_pure(self.node) else None

    def value(self, frame: FrameType, variables: Any) -> Any:
        try:
            return eval(self._code, frame.f_globals, variables) if self._code else UNKNOWN
        except Exception:
            return UNKNOWN


expression_of = cache(Expression)


@cache
def _compiled(text: str) -> CodeType:
    return compile(f"({text})", "", "eval")


@cache
def nodes_within(node: ast.AST) -> list[ast.AST]:
    return list(ast.walk(node))


@cache
def text_of(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ast.unparse(node)


def settle(node: ast.expr, frame: FrameType, variables: Any) -> tuple[bool | None, ast.expr, bool | None]:
    """Return a condition's truth, the part that settles it, and that part's truth."""
    if type(node) is ast.UnaryOp and type(node.op) is ast.Not:
        truth, part, its_truth = settle(node.operand, frame, variables)
        return None if truth is None else not truth, part, its_truth
    if type(node) is not ast.BoolOp:
        value = expression_of(node).value(frame, variables)
        return (bool(value), node, bool(value)) if type(value).__name__ in PLAIN else (None, node, None)
    is_or, unknown = type(node.op) is ast.Or, []
    for part in node.values:
        outcome = settle(part, frame, variables)
        if outcome[0] is is_or:
            return outcome
        if outcome[0] is None:
            unknown.append(outcome)
    if len(unknown) == 1:
        return unknown[0]
    return (None, node, None) if unknown else (not is_or, node, not is_or)


def mismatch(node: ast.expr, frame: FrameType, variables: Any) -> str:
    """Return what it tests for equality, if those are of two types that are easily confused and never equal."""
    match node:
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            kinds = {type(expression_of(each).value(frame, variables)) for each in (left, right)}
            return NEVER_EQUAL.get(frozenset(kinds), "")
    return ""


def distinct(nodes: Any) -> list[Expression]:
    return list({each.text: each for each in map(expression_of, filter(_is_pure, nodes))}.values())


def is_chain(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Attribute) and is_chain(node.value))


def is_impure(node: ast.AST) -> bool:
    return isinstance(node, IMPURE) or (
        isinstance(node, ast.Call) and getattr(node.func, "id", "") not in PURE_CALLS
    )


@cache
def _is_pure(node: ast.AST) -> bool:
    return not any(is_impure(each) or isinstance(each, ast.Slice) for each in nodes_within(node))


def indices_of(node: Any) -> tuple[ast.expr, ast.Tuple] | None:
    if isinstance(node.value, ast.Subscript) and not isinstance(node.slice, (ast.Constant, ast.Slice)):
        return node.value.value, ast.Tuple([node.value.slice, node.slice], ast.Load())
    return (node.value, node.slice) if isinstance(node.slice, ast.Tuple) else None


def is_item_store(node: ast.AST) -> bool:
    return isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
