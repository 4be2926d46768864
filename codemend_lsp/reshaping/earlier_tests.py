"""A new test of a column takes the place of the script's own, where that shuts its rows out."""

from __future__ import annotations

import ast
from itertools import pairwise
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple

from codemend_lsp.facts.roles import is_year
from codemend_lsp.reshaping.captions import retitle, swapping
from codemend_lsp.reshaping.deriving import check_own
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import owner_of, spine
from codemend_lsp.reshaping.linking import Field
from codemend_lsp.reshaping.masks import Subject
from codemend_lsp.reshaping.points import Masking
from codemend_lsp.syntax.tree import called, literal

_SIGNS: dict[type, Any] = {
    ast.Eq: eq,
    ast.NotEq: ne,
    ast.Lt: lt,
    ast.LtE: le,
    ast.Gt: gt,
    ast.GtE: ge,
}
_BOUNDS = (lt, le, gt, ge)
_WHOLE = {"", "year", "to_period", "date"}  # the other parts of a date come round again
_WIDENING = 0.65  # how sure it is that a looser bound is to bring rows back


class _Test(NamedTuple):
    node: ast.expr
    subject: ast.expr
    sign: Any
    bounds: list[ast.expr]  # with `eq`, the values that pass


def replace_earlier(edit: Editor, field: Field, masking: Masking) -> bool:
    """ "Only 2021", where the script keeps 2020, would else draw nothing."""
    plot, lineage = edit.plot, edit.plot.lineage
    name, held = ("index", "index") if field.is_index else (field.name, "series")
    picks = (n for n in lineage.upstream(plot.marks[0].data) if isinstance(n, ast.Subscript))
    for pick in picks if field.name else ():
        table = pick.value.value if getattr(pick.value, "attr", "") == "loc" else pick.value  # type: ignore[attr-defined]
        own = [test for test in _tests(pick.slice) if _reads(test.subject, name)]
        if not (own and isinstance(table, ast.Name)):
            continue
        code = masking(Subject(field.code(table.id), field.column, held))
        new = _tests(mask := ast.parse(code, mode="eval").body)
        old = [test for test in own if new and _shuts_out(edit, test, new[0], field)]
        if not old or not all(pick in lineage.upstream(mark.data) for mark in plot.marks):
            continue
        if isinstance(statement := plot.tree.statement(pick), ast.Assign):
            check_own(plot, plot.text(statement.targets[0]), lineage.uses_of(statement))
        before = [str(plot.value(bound)) for bound in old[0].bounds]
        after = [str(literal(bound)) for bound in new[0].bounds]
        is_alike = old[0].sign is new[0].sign and not (new[1:] or before[1:] or after[1:])
        if is_alike and _part(old[0].subject) == _part(new[0].subject):
            edit.replace(lineage.origin(old[0].bounds[0]), ast.unparse(new[0].bounds[0]))
        else:
            is_bracketed = isinstance(old[0].node, ast.Compare) or old[0].node is pick.slice
            edit.replace(
                old[0].node, code if is_bracketed or mask is not new[0].node else f"({code})"
            )
        retitle(edit, plot.marks, swapping({" or ".join(before): " or ".join(after)}))
        edit.remarks.append(f"in place of {'all but ' * (old[0].sign is ne)}{', '.join(before)}")
        edit.doubt(1 if old[0].sign is new[0].sign is eq else _WIDENING)
        return True
    return False


def _tests(mask: ast.expr) -> list[_Test]:
    """Those that must all hold."""
    if isinstance(mask, ast.BinOp) and isinstance(mask.op, ast.BitAnd):
        return [*_tests(mask.left), *_tests(mask.right)]
    if isinstance(mask, ast.Compare) and (sign := _SIGNS.get(type(mask.ops[0]))):
        return [_Test(mask, mask.left, sign, mask.comparators[:1])]
    subject, given = owner_of(mask), getattr(mask, "args", [])
    if subject and called(mask) == "between" and len(given) == 2:
        return [_Test(mask, subject, ge, given[:1]), _Test(mask, subject, le, given[1:])]
    if subject and called(mask) == "isin" and given and isinstance(given[0], ast.List):
        return [_Test(mask, subject, eq, given[0].elts)]
    return []


def _reads(subject: ast.expr, name: str) -> bool:
    return any(name in (getattr(n, "attr", 0), getattr(n, "value", 0)) for n in ast.walk(subject))


def _part(subject: ast.expr) -> str:
    """Of a date."""
    pairs = pairwise(getattr(link, "attr", "") for link in spine(subject))
    return next((name for name, owner in pairs if owner == "dt"), "")


def _shuts_out(edit: Editor, old: _Test, new: _Test, field: Field) -> bool:
    had, wanted = list(map(edit.plot.value, old.bounds)), list(map(literal, new.bounds))
    kinds, parts = (
        {type(each) for each in (*had, *wanted)},
        {_part(old.subject), _part(new.subject)},
    )
    if new.sign is ne or not kinds <= {str, int, float} or (len(parts) > 1 and parts - _WHOLE):
        return False
    if field.column.kind == "date" and parts <= _WHOLE:  # as far as both are spelt
        length = min(4 if "Q" in str(each) else len(str(each)) for each in (*had, *wanted))
        had, wanted = ([str(each)[:length] for each in side] for side in (had, wanted))
    elif str in kinds and len(kinds) > 1:
        return False
    if new.sign in _BOUNDS and (had == wanted or had[1:] or old.sign is ne):
        return False
    if new.sign in _BOUNDS and old.sign is eq and new.sign(had[0], wanted[0]):
        return parts == {"year"} or is_year(field.column)  # "since 2017" is more than 2019
    return not all(any(old.sign(value, bound) for bound in had) for value in wanted)
