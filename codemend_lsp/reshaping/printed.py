"""Keeps the numbers that notes print readable, and true, when the data changes."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import spine
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.syntax.tree import argument, called, literal

_FIELD = re.compile(r"%(?P<old>[-+\d.]*[dfgis])|\{0?(?::(?P<new>[^{}]*))?\}")
_FOR_WHOLE_NUMBERS = re.compile(r"\+?,?\d*(?:[dis]|\.0f|)")


class Style(NamedTuple):
    """How a number is to be printed."""

    spec: str
    suffix: str | None = None  # takes the place of any words around the number
    words: Callable[[str], str] = str  # or else changes them

    def of(self, before: str, code: str, spec: str, after: str) -> str:
        """As a template for `format`, or with `code` for an f-string."""
        if self.suffix is not None:
            return f"{{{code}:{self.spec}}}{self.suffix}"
        spec = self.spec if _FOR_WHOLE_NUMBERS.fullmatch(spec) else spec
        return f"{self.words(before)}{{{code}:{spec}}}{self.words(after)}"


PERCENT = Style(".1f", "%")


def notes_on(edit: Editor, mark: Mark) -> list[ast.expr]:
    """The texts of the notes on its panel."""
    calls = (c for c in edit.plot.beside(mark) if c.function in ("plt.text", "plt.annotate"))
    nodes = map(edit.plot.node, calls)
    texts = (argument(n, *(("s", 2) if called(n) == "text" else ("text", 0))) for n in nodes)
    return list(filter(None, texts))


def restyle(edit: Editor, mark: Mark, style: Style) -> None:
    """Those that print the mark's values, and the labels of bars."""
    plot = edit.plot
    calls = (plot.node(call) for call in plot.beside(mark) if call.function == "plt.bar_label")
    lists = (plot.lineage.origin(node) for call in calls if (node := argument(call, "labels", 1)))
    for text in (*notes_on(edit, mark), *(n.elt for n in lists if isinstance(n, ast.ListComp))):
        parts = None if edit.is_changed(text) else _parts(text)
        if parts and _is_value(edit, mark, parts[1]):
            reprint(edit, text, style)
    for call in plot.beside(mark):
        if call.function == "plt.bar_label" and not call.argument("labels") and edit.once(call):
            node = plot.node(call)
            old = literal(argument(node, "fmt"))
            if around := _parts_of_template(old if isinstance(old, str) else "{}"):
                is_plain = style.suffix is None and not isinstance(old, str)
                new = style.of(around[0], "", *around[1:])
                edit.keywords(node, **({} if is_plain else {"fmt": repr(new)}))


def _is_value(edit: Editor, mark: Mark, number: ast.expr) -> bool:
    """Whether it is one of the changed values, and not a name or a count that goes with them."""
    plot = edit.plot
    number = plot.lineage.origin(_unrounded(number))
    if called(number) in ("get_height", "get_width", "get_array"):
        return True
    if isinstance(number, ast.BinOp) and isinstance(number.op, ast.Add):  # the total of a stack
        return _is_value(edit, mark, number.left) and _is_value(edit, mark, number.right)
    if item := plot.lineage.item_of(number):
        number = item
    if any(edit.is_changed(node) for node in spine(number)) or called(number) == "get_array":
        return mark.form == "image" or plot.column(mark, number).kind != "category"
    name = plot.name_of(mark, mark.value)
    is_column = isinstance(number, ast.Subscript) and plot.value(number.slice) == name
    return is_column and edit.has_reached(number)


def _unrounded(number: ast.expr) -> ast.expr:
    is_rounded = isinstance(number, ast.Call) and called(number) in ("int", "round") and number.args
    return _unrounded(number.args[0]) if is_rounded else number  # type: ignore[attr-defined]


def reprint(edit: Editor, text: ast.expr, style: Style) -> bool:
    """Whether the text is one number, with or without words, and so could be written anew."""
    found = _parts(text)
    if found is None or not edit.once(text, "printed"):
        return False
    before, number, spec, after = found
    code = ast.unparse(_as_edited(edit, _unrounded(number)))
    if "\\" in code + before + after or '"' in code + before + after:
        return False
    edit.overwrite(text, f'f"{style.of(before, code, spec, after)}"')
    return True


def _as_edited(edit: Editor, node: ast.expr) -> ast.expr:
    copy = deepcopy(node)
    pairs = zip(ast.walk(copy), ast.walk(node), strict=True)
    new = {own: edit.written[old] for own, old in pairs if old in edit.written}

    class Edited(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            return ast.Name(new[node]) if node in new else self.generic_visit(node)

    return Edited().visit(copy)  # type: ignore[return-value]


def _parts_of_template(template: str) -> tuple[str, str, str] | None:
    fields = list(_FIELD.finditer(template))
    if len(fields) != 1:
        return None
    before, after = template[: fields[0].start()], template[fields[0].end() :]
    spec = fields[0]["old"] or fields[0]["new"] or ""
    return before.replace("%%", "%"), spec, after.replace("%%", "%")


def _parts(text: ast.expr) -> tuple[str, ast.expr, str, str] | None:
    """The words before the number, the number, its format, and the words after it."""
    match text:
        case ast.JoinedStr(values):
            fields = [each for each in values if isinstance(each, ast.FormattedValue)]
            words = "".join(str(v.value) if isinstance(v, ast.Constant) else "\0" for v in values)
            if len(fields) != 1:
                return None
            spec = ast.unparse(fields[0].format_spec)[2:-1] if fields[0].format_spec else ""
            before, _, after = words.replace("{", "{{").replace("}", "}}").partition("\0")
            return before, fields[0].value, spec, after
        case ast.BinOp(ast.Constant(str(template)), ast.Mod(), number) | ast.Call(
            ast.Attribute(ast.Constant(str(template)), "format"), [number]
        ):
            parts = _parts_of_template(template)
            return parts and (parts[0], number, parts[1], parts[2])
        case ast.Call(ast.Name("format"), [number, ast.Constant(str(spec))]):
            return "", number, spec, ""
        case ast.Call(ast.Name("str"), [number]):
            return "", number, "", ""
        case ast.Name() | ast.Subscript() | ast.Call(ast.Name("int" | "round")):
            return "", text, "", ""
    return None
