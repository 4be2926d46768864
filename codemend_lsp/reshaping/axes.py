"""Moves all that is said of one axis to the other: labels, limits, ticks, rules and notes."""

from __future__ import annotations

import ast
import re

from codemend_lsp.reshaping.captions import label_nodes
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import BY_CATEGORY, Mark
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal

_OF_AXIS = re.compile(
    r"(set_|get_|sup|invert_|semilog|log|secondary_|share)?([xy])"
    r"(label|lim|ticks|ticklabels|scale|axis|bound|margin|err|min|max|1|2|)"
)
_PAIRS = {
    "axhline": "axvline", "axhspan": "axvspan", "hlines": "vlines", "bar": "barh",
    "fill_between": "fill_betweenx", "get_width": "get_height", "left": "bottom", "right": "top",
    "width": "height", "tick_left": "tick_bottom", "tick_right": "tick_top",
    "labelleft": "labelbottom", "labelright": "labeltop",
}  # fmt: skip
_PAIRS |= {new: old for old, new in _PAIRS.items()}
_OF_BAR = ("get_width", "get_height", "get_x", "get_y")
_SLANT = ("rotation", "labelrotation", "ha", "horizontalalignment", "rotation_mode")
_TAKE_AN_AXIS = ("grid", "tick_params", "ticklabel_format", "locator_params", "autoscale")
_TAKE_A_SIDE = ("set_label_position", "set_ticks_position")
_UNTURNED = ("subplots_adjust", "legend", "title", "set_title", "subplots", "figure")
_PLACED = ("add_patch", "arrow", "axline", "contour", "contourf", "quiver", "fill", "plot")


def other(name: str) -> str:
    """A function's or keyword's twin on the other axis; else itself."""
    if found := _OF_AXIS.fullmatch(name):
        return f"{found[1] or ''}{'x' if found[2] == 'y' else 'y'}{found[3]}"
    return _PAIRS.get(name, name)


def exchange(edit: Editor, one: ast.expr | None, another: ast.expr | None) -> None:
    """Their texts, with what they ask of a bar turned too."""
    for old, new in ((one, another), (another, one)):
        code = re.sub(rf"(?:{'|'.join(_OF_BAR)})\b", lambda m: other(m[0]), edit.plot.text(new))
        edit.replace(old, code)


def turn_keywords(edit: Editor, node: ast.Call, *endings: str) -> None:
    """All that have a twin, or those with one of the endings."""
    for keyword in node.keywords:
        name = keyword.arg or ""
        if (
            other(name) != name
            and name.endswith(endings or "")
            and not edit.is_changed(keyword.value)
        ):
            edit.rename(keyword, other(name))


def turn_axes(edit: Editor, marks: list[Mark]) -> None:
    """Everything on their panels but the marks themselves."""
    plot, drawn = edit.plot, {mark.call.span for mark in edit.plot.marks}
    if any(panel.twin_of or panel.projection for panel in plot.figure.panels):
        raise Declined("Twin, polar and 3D axes cannot be exchanged.")
    for own in plot.by_panel(marks):
        xs, ys = (list(label_nodes(plot, own[0], f"{axis}label")) for axis in "xy")
        if len(xs) == len(ys) == 1 and not edit.is_changed(xs[0]):
            exchange(edit, xs[0], ys[0])
        for call in plot.beside(own[0]):
            if call.parens and call.span not in drawn and edit.once(call.span, "turned"):
                _turn_call(edit, plot.node(call), own[0])
        for mark in own:
            turn_keywords(edit, mark.node, "label", "lim", "logx", "logy")


def _turn_call(edit: Editor, node: ast.Call, mark: Mark) -> None:
    name = called(node)
    if name in ("text", "annotate"):
        _turn_note(edit, node, mark)
    elif name == "bar_label" and (labels := argument(node, "labels", 1)):
        _turn_measures(edit, labels)
    elif name in _PLACED:
        raise Declined(f"What line {node.lineno} draws cannot be turned with the rest.")
    elif name not in _UNTURNED and not any(map(edit.is_changed, node.args[:1])):
        _straighten(edit, node, mark)
        if not edit.is_changed(node):
            _turn_setting(edit, node)


def _straighten(edit: Editor, node: ast.Call, mark: Mark) -> None:
    """Names that were slanted to fit under upright bars lie level beside sideways ones."""
    is_of_names = "xtick" in edit.plot.text(node) or literal(argument(node, "axis")) == "x"
    is_upright = not mark.sideways and mark.form in BY_CATEGORY
    slant = [k for k in node.keywords if k.arg in _SLANT] if is_upright and is_of_names else []
    rest = [k for k in node.keywords if k not in slant and k.arg != "axis"]
    rest += [each for each in node.args if not called(each).startswith("get_")]  # type: ignore[misc]
    if (slant and not rest) or called(node) == "autofmt_xdate":
        edit.remove(node)
    for keyword in slant if rest else ():
        edit.drop(keyword)


def _turn_setting(edit: Editor, node: ast.Call) -> None:
    name = called(node)
    for part in ast.walk(node.func):
        if isinstance(part, ast.Attribute) and len(part.attr) > 1 and other(part.attr) != part.attr:
            edit.rename(part, other(part.attr))
    for value in (*node.args, *(keyword.value for keyword in node.keywords)):
        is_axis = literal(value) in ("x", "y") and name in _TAKE_AN_AXIS
        if is_axis or (name in _TAKE_A_SIDE and isinstance(literal(value), str)):
            edit.replace(value, repr(other(literal(value))))
    if name in ("set", "margins", "tick_params") or "lim" in name or name in _PAIRS:
        turn_keywords(edit, node)


def _turn_measures(edit: Editor, node: ast.expr) -> None:
    for each in edit.plot.lineage.upstream([node]):
        if isinstance(each, ast.Attribute) and each.attr in _OF_BAR and not edit.is_changed(each):
            edit.rename(each, other(each.attr))


def _turn_note(edit: Editor, node: ast.Call, mark: Mark) -> None:
    if argument(node, "transform") or argument(node, "xycoords"):
        return
    if called(node) == "text":
        exchange(edit, argument(node, "x", 0), argument(node, "y", 1))
    for name, place in (("xy", 1), ("xytext", 2)) if called(node) == "annotate" else ():
        if isinstance(point := argument(node, name, place), ast.Tuple | ast.List):
            exchange(edit, *point.elts)
        elif point:
            raise Unfit
    _turn_measures(edit, node)
    across, beyond = ("va", "ha") if mark.sideways else ("ha", "va")
    is_at_end = [literal(argument(node, name)) == "center" for name in (across, beyond)] == [
        True,
        False,
    ]
    if mark.form == "bar" and is_at_end:
        ha, va = ("center", "bottom") if mark.sideways else ("left", "center")
        edit.keywords(node, ha=repr(ha), va=repr(va))
