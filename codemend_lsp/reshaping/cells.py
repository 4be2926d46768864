"""Changes the cells of a heatmap, and what is printed in them."""

from __future__ import annotations

import ast
import re
from functools import partial
from typing import Any

from codemend_lsp.facts.tables import Table
from codemend_lsp.reshaping import guides, printed
from codemend_lsp.reshaping.captions import relabel
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.linking import Field, fields, missing, pieces
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.masks import Subject, among
from codemend_lsp.reshaping.transforming import put
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.understanding.reshapes import Asked


def as_shares(edit: Editor, asked: Asked, way: str, of: str) -> str:
    """`of` is row, column or total."""
    plot, times = edit.plot, "100 * " * asked.is_percent
    for mark in plot.marks_of("image"):
        node = mark.frame or mark.values[0]
        cells = edit.named(node, "cells", "table")
        cells = cells if plot.held_as(node) else f"np.asarray({cells})"
        across, down = (1, 0) if of == "row" else (0, 1)
        if of == "total":
            code = f"{cells} / np.nansum({cells})"
        elif isinstance(plot.value(node), Table):
            code = f"{cells}.div({cells}.sum(axis={across}), axis={down})"
        else:
            code = f"{cells} / np.nansum({cells}, axis={across}, keepdims=True)"
        put(edit, node, times + code, "shares")
        guides.follow(edit, [mark], "c", None)
        relabel(edit, [mark], "c", lambda _: f"Share of {of}" + " (%)" * asked.is_percent)
        printed.restyle(edit, mark, printed.PERCENT if times else printed.Style(".2f", ""))
        if mark["annot"] and literal(mark["annot"]) is not False:
            edit.keywords(mark.node, annot="True", fmt="'.1f'" if times else "'.2f'")
    return f"Show each cell as a share of {'the' if of == 'total' else 'its'} {of}"


def reformat(edit: Editor, asked: Asked, way: str) -> str:
    """The numbers that the script itself writes in the cells."""
    spec = asked.format or way
    if asked.is_percent and all(_holds_counts(edit, m) for m in edit.plot.marks_of("image")):
        edit.doubt(0.65)
        edit.rival = partial(as_shares, asked=asked, way=way, of="total")
        return as_shares(edit, asked, way, "row")
    marks = [mark for mark in edit.plot.marks_of("image") if mark.library == "plt"]
    notes = (text for mark in marks for text in printed.notes_on(edit, mark))
    in_cells = [text for text in notes if edit.plot.lineage.loops(text)]
    if not re.fullmatch(r",?(?:\.\d)?[dfge%]", spec):
        shown = (any(_is_a_cell(m, text) for text in in_cells) for m in marks)
        is_written = len(edit.plot.marks_of("image")) == 1 and any(shown)
        raise AlreadySo if is_written and spec == "on" else Unfit
    if any(re.search(r"\d%\}", edit.plot.text(text)) for text in in_cells):
        spec = re.sub("f$", "%", spec.replace("d", ".0f"))  # fewer decimals of the same percentage
    drawn = (node for mark in marks for node in ast.walk(edit.plot.lineage.origin(mark.values[0])))
    factors = (n for n in drawn if isinstance(edit.plot.tree.parents.get(n), ast.BinOp))
    is_scaled = spec.endswith("%") and any(literal(node) == 100 for node in factors)
    style = (
        printed.Style(spec[:-1] + "f", "%")
        if is_scaled
        else printed.Style(spec.replace("d", ".0f"), "")
    )
    if not [text for text in in_cells if printed.reprint(edit, text, style)]:
        raise Unfit
    return "Format the values in the cells"


def _is_a_cell(mark: Mark, text: ast.expr) -> bool:
    """Unlike a star that some cells get, or a number from another matrix."""
    nodes, drawn = list(ast.walk(text)), ast.unparse(mark.values[0])
    read = (ast.unparse(node.value) for node in nodes if isinstance(node, ast.Subscript))
    return drawn in read and not any(isinstance(node, ast.Compare) for node in nodes)


def _holds_counts(edit: Editor, mark: Mark) -> bool:
    """Which a format for percentages would only multiply by a hundred."""
    made = edit.plot.lineage.origin(mark.frame or mark.values[0])
    is_tally = isinstance(made, ast.Call) and called(made) in ("crosstab", "confusion_matrix")
    options = {keyword.arg for keyword in getattr(made, "keywords", ())}
    if literal(mark["fmt"]) == "d" or (is_tally and not options & {"normalize", "aggfunc"}):
        return True
    rows = literal(made.args[0] if isinstance(made, ast.Call) and made.args else made)
    is_grid = isinstance(rows, list) and all(isinstance(row, list) for row in rows)
    cells = [cell for row in rows for cell in row] if is_grid else []
    return bool(cells) and all(type(cell) is int for cell in cells) and max(cells) > 1


def _sides(edit: Editor, follows: ast.expr | None = None) -> tuple[Mark, list[Any], list[Any]]:
    """A heatmap of a table, with the names of its rows and of its columns."""
    mark = edit.plot.marks_of("image")[0]
    table = edit.plot.value(mark.frame)
    if not isinstance(table, Table):
        raise Unfit
    listed = (mark[name] for name in ("xticklabels", "yticklabels", "mask", "annot"))
    if any(n and n is not follows and not isinstance(literal(n), bool) for n in listed):
        raise Declined("Its names, mask or cell texts are given apart, and would be left behind.")
    rows = table.index[0].values if len(table.index) == 1 else ()
    return mark, list(rows), [column.name for column in table.columns]


def sort(edit: Editor, asked: Asked, down: bool) -> str:
    """The rows by their totals or by a column, or the columns by a row."""
    mark, rows, columns = _sides(edit)
    said, falling = [*asked.named, *asked.spelled([*columns, *rows])], "ascending=False" * down
    first = f"{'largest' if down else 'smallest'} first"
    for names, axis, what in ((columns, "", "rows"), (rows, "axis=1", "columns")):
        for name in (name for mention in said for name in mention.among(names)):
            method = f".sort_values({', '.join(filter(None, (repr(name), axis, falling)))})"
            derive(edit, mark.frame, partial(_with, method), "ranked")
            return f"Sort the {what} by {name}, {first}"
    order = f".sum(axis=1).sort_values({falling}).index"
    derive(edit, mark.frame, lambda table: f"{table}.loc[{table}{order}]", "ranked")
    return f"Sort the rows by their totals, {first}"


def _with(method: str, table: str) -> str:
    return table + method


def order(edit: Editor, asked: Asked, way: str) -> str:
    mark, rows, columns = _sides(edit)
    said = asked.spelled([*rows, *columns]) or pieces(asked.named, [*rows, *columns])
    for names, side in ((columns, "columns"), (rows, "index")):
        if listed := [found[0] for mention in said if (found := mention.among(names))]:
            rest = [name for name in names if name not in listed]
            new = [*rest, *listed] if way == "last" else [*listed, *rest]
            if new == names and side == "columns":
                raise AlreadySo
            sides = ("index", "columns") if set(rows) == set(columns) else (side,)
            method = f".reindex({', '.join(f'{each}={new!r}' for each in sides)})"
            derive(edit, mark.frame, partial(_with, method), "ordered")
            return f"Order the {'rows' if side == 'index' else side}: {', '.join(map(str, new))}"
    raise missing(said[0], "row or column", [*rows, *columns]) if said else Unfit


def is_square(edit: Editor) -> bool:
    """Whether a heatmap has the same names along both sides, as one of correlations does."""
    table = edit.plot.value(edit.plot.marks[0].frame) if is_heatmap(edit) else None
    if not isinstance(table, Table) or len(table.index) != 1:
        return False
    return {*table.index[0].values} == {column.name for column in table.columns}


def choose(edit: Editor, names: list[Any], keep: bool) -> None:
    """Of its rows and its columns alike."""
    mark = edit.plot.marks[0]
    mask = mark["mask"]
    _, rows, _ = _sides(
        edit, follows=mask if mask and edit.plot.lineage.feeds(mark.data[0], mask) else None
    )
    kept = [name for name in rows if name in names]
    method = f".loc[{kept!r}, {kept!r}]" if keep else f".drop(index={kept!r}, columns={kept!r})"
    derive(edit, mark.frame, partial(_with, method), "shown")


def both_sides(edit: Editor, names: list[Any]) -> list[Field]:
    """The columns of a heatmap's source that have the names, as two sets of classes do."""
    known = fields(edit.plot, edit.plot.marks) if is_heatmap(edit) else []
    own = (field for field in known if field.holder is known[-1].holder)
    return [field for field in own if {*names} <= {*field.column.values}]


def choose_rows(edit: Editor, sides: list[Field], names: list[Any], keep: bool) -> None:
    def rows(table: str) -> str:
        tests = (among(Subject(side.code(table), side.column), names, keep) for side in sides)
        return f"{table}[{' & '.join(f'({test})' for test in tests)}]"

    derive(edit, sides[0].holder.node, rows, "shown", "subset")


def is_heatmap(edit: Editor) -> bool:
    marks = edit.plot.marks
    return bool(marks) and all(mark.form == "image" for mark in marks)


LABELS = {
    "normalise-rows": partial(as_shares, of="row"),
    "normalise-columns": partial(as_shares, of="column"),
    "cell-values": reformat,
    "sns.heatmap@fmt": reformat,
}
