"""Changes what error bars and bands measure."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping.captions import label_nodes, reword, swapping
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import calls_in, owner_of
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.reductions import GROUPINGS, rename_variable
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.understanding.reshapes import Asked

# How labels say each. The first is ours, and the second is for a row's title.
_WORDS = {
    "sd": ("SD", "standard deviation", "std", "s.d.", "std dev", "stdev"),
    "se": ("SEM", "standard error", "SE", "s.e.m.", "s.e.", "stderr"),
    "ci": ("95% CI", "95% confidence interval"),
}
_OF_SEABORN = {"sd": "'sd'", "se": "'se'", "ci": "('ci', 95)"}
_METHODS = {"sd": "std", "se": "sem", "ci": "sem"}
_NORMAL_95 = 1.96  # standard errors


def measure_errors(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    estimated = [m for m in plot.marks if m.library == "sns" and m.kind in ("bar", "line", "point")]
    given = [mark for mark in plot.marks if mark.errors or mark.form == "band"]
    if way not in _WORDS or not (estimated or given):
        raise Unfit
    for mark in estimated:
        edit.keywords(mark.node, ci=None, errorbar=_OF_SEABORN[way])
    for mark in given:
        _of_computed(edit, mark, way)
    others = (word for name, words in _WORDS.items() if name != way for word in words)
    swap = swapping(dict.fromkeys(others, _WORDS[way][0]))
    for mark in (*estimated, *given):
        texts = (n for what in ("xlabel", "ylabel", "title") for n in label_nodes(plot, mark, what))
        for node in (*texts, mark["label"]):
            reword(edit, node, swap)
    return f"Show the {_WORDS[way][1]} as the error"


def _of_computed(edit: Editor, mark: Mark, way: str) -> None:
    plot = edit.plot
    errors = [mark.errors] if mark.errors else mark.values
    nodes = plot.lineage.upstream([*errors, *filter(None, [mark.frame])])
    calls = calls_in(nodes, "std", "nanstd", "sem")
    names = [n for n in nodes if isinstance(n, ast.Constant) and n.value in ("std", "sem")]
    if not (calls or names):
        raise Declined("The script does not compute these errors from samples.")
    if calls_in(nodes, "sqrt") or any(literal(node) == _NORMAL_95 for node in nodes):
        _from_standard_error(edit, calls, nodes, way)
        return
    for name in names:
        edit.replace(name, repr(_METHODS[way]))
    for call in (each for each in calls if edit.once(each, "measured")):
        _of_call(edit, call, way)
    for node in _scaled(mark, calls) if way == "ci" and names else ():
        edit.wrap(node, f"{_NORMAL_95} * {{}}")


def _scaled(mark: Mark, calls: list[ast.Call]) -> list[ast.expr]:
    """Where a column of standard errors is drawn."""
    roots = [mark.errors] if mark.errors else mark.values
    nodes = (node for root in roots for node in ast.walk(root) if isinstance(node, ast.Subscript))
    found: list[ast.expr] = [node for node in nodes if literal(node.slice) in ("std", "sem")]
    if calls or not found:
        raise Unfit
    return found


def _from_standard_error(
    edit: Editor, calls: list[ast.Call], nodes: list[ast.AST], way: str
) -> None:
    """Where the script divides by the root of the count itself."""
    quotients = (n for n in nodes if isinstance(n, ast.BinOp) and called(n.right) == "sqrt")
    quotient = next((each for each in quotients if each.left in calls), None)
    if quotient is None or any(literal(node) == _NORMAL_95 for node in nodes):
        raise Unfit
    if way == "se":
        raise AlreadySo
    code = f"{_NORMAL_95} * {edit.plot.text(quotient)}"
    edit.replace(quotient, edit.plot.text(quotient.left) if way == "sd" else code)


def _of_call(edit: Editor, call: ast.Call, way: str) -> None:
    plot, owner = edit.plot, owner_of(call)
    is_pandas = plot.held_as(owner) == "pandas" or calls_in(
        plot.lineage.upstream([call]), *GROUPINGS
    )
    times = f"{_NORMAL_95} * " * (way == "ci")
    if is_pandas and not call.args:
        edit.rename(call, _METHODS[way])
        template = f"{{}}.mul({_NORMAL_95})" if plot.held_as(call) else f"({times}{{}})"
        edit.wrap(call, template if times else "{}")
    elif called(call) == "sem" and way == "sd":
        raise Unfit
    elif called(call) == "sem" or way == "sd":
        edit.wrap(call, times + "{}")
    else:
        is_function = bool(call.args) and not plot.held_as(owner)
        sample = plot.text(call.args[0] if is_function else owner)
        axis = argument(call, "axis", int(is_function))
        count = f"np.shape({sample})[{plot.text(axis)}]" if axis and literal(axis) else ""
        code = f"{times}{plot.text(call)} / np.sqrt({count or f'len({sample})'})"
        is_operand = isinstance(plot.tree.parents[call], ast.Attribute | ast.Subscript)
        edit.replace(call, f"({code})" if is_operand else code)
    if way != "sd":
        rename_variable(edit, call, ("std", "sd", "stdev"), "sem" if way == "se" else "ci")


LABELS = {"error-measure": measure_errors}
