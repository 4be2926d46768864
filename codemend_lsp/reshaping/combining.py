"""Draws the difference or the ratio of two series, or of each series and other data."""

from __future__ import annotations

import ast
from functools import partial
from typing import NamedTuple

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.captions import in_words, lowered, relabel, without_unit
from codemend_lsp.reshaping.choices import Choice, choice_of, chosen
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import as_array, assigned
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.formulas import Formula
from codemend_lsp.reshaping.groups import written_anew
from codemend_lsp.reshaping.lineage import owner_of
from codemend_lsp.reshaping.linking import pieces
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.removing import remove_calls
from codemend_lsp.reshaping.stacking import centres
from codemend_lsp.reshaping.transforming import transform
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.tables.evaluating import Each
from codemend_lsp.understanding.reshapes import Asked


class Operand(NamedTuple):
    name: str
    code: str  # fit for arithmetic
    mark: Mark


class Operation(NamedTuple):
    sign: str
    is_percent: bool

    def of(self, one: str, other: str) -> str:
        return f"{'100 * ' * self.is_percent}{one} {self.sign} {other}"

    def by(self, code: str, name: str) -> Formula:
        """The same on each series, with one other operand."""
        words, is_ratio = lowered(in_words(name) or name), self.sign == "/"

        def label(old: str) -> str:
            if self.is_percent:
                return f"{without_unit(old) or 'Share'} (% of {words})"
            return f"{old or 'Value'} {'/' if is_ratio else '−'} {words}"

        title, wish = (
            (f"Divide by {name}", "ratio") if is_ratio else (f"Subtract {name}", "difference")
        )
        return Formula(title, wish, self.of("{a}", code), label)


def combine(edit: Editor, asked: Asked, way: str, sign: str) -> str:
    plot, operation = edit.plot, Operation(sign, way == "percent")
    marks = plot.marks_of("line", "point", "bar", "area")
    table, source = _table(edit, marks[0])
    drawn = {each.name: each for each in _operands(edit, marks, table)}
    said = pieces(asked.named, drawn) or asked.spelled(drawn)
    said = said[::-1] if way == "from" else said
    picked = [drawn[found[0]] for mention in said if (found := mention.among(drawn))]
    outside = [mention for mention in said if not mention.among(drawn)]
    if outside and len(picked) < 2 and (len(drawn) != 2 or chosen(edit, outside[-1], marks)):
        return _with_other(edit, marks, choice_of(edit, outside[-1], marks), operation)
    if len(picked) == 1 and len(drawn) > 2:
        return _against(edit, marks, picked[0], operation)
    rest = [each for each in drawn.values() if each not in picked]
    pair = picked[:2] if len(picked) > 1 else [*rest[:1], *picked] if picked else rest[:2]
    if len(pair) < 2:
        raise Unfit
    edit.doubt(1 if len(picked) > 1 else 0.8 if len(drawn) == 2 else 0.4)
    name = f"{pair[0].name} {sign.replace('-', '−')} {pair[1].name}"
    if table != source:
        edit.before(marks[0].node, f"{table} = {source}")
    _draw(
        edit, marks, pair, operation.of(pair[0].code, pair[1].code), next(iter(asked.texts), name)
    )

    def label(old: str) -> str:
        is_same_unit = sign == "-" and old
        return (
            f"Difference in {lowered(old)}"
            if is_same_unit
            else name + " (%)" * operation.is_percent
        )

    relabel(edit, marks, marks[0].value_axis, label)
    guides.follow(edit, marks, marks[0].value_axis, None)
    return f"Plot {name}"


def _table(edit: Editor, mark: Mark) -> tuple[str, str]:
    """Where one call draws the series: a name and code for a table with a column for each."""
    plot = edit.plot
    if mark["hue"] and mark.frame:
        roles = zip(
            ("index", "columns", "values"), (mark.along, mark["hue"], mark.value), strict=True
        )
        keywords = (f"{name}={plot.text(node)}" for name, node in roles)
        return edit.fresh("wide"), joined(f"{plot.atom(mark.frame)}.pivot_table", *keywords)
    if not plot.is_wide(mark):
        return "", ""
    code = plot.atom(mark.frame) + (f".set_index({plot.text(mark.along)})" if mark.along else "")
    return code if code.isidentifier() else edit.fresh("table"), code


def _operands(edit: Editor, marks: list[Mark], table: str) -> list[Operand]:
    plot, first = edit.plot, marks[0]
    if table:
        names = (
            plot.column(first, first["hue"]).values if first["hue"] else plot.drawn_columns(first)
        )
        return [Operand(str(name), f"{table}[{name!r}]", first) for name in names]
    if first.frame:
        return []
    if loop := plot.loop_of(first):
        return _of_turns(edit, first, loop)
    names = [plot.series_name(mark) or f"series {place}" for place, mark in enumerate(marks, 1)]
    return [
        Operand(n, as_array(edit, mark.value), mark) for n, mark in zip(names, marks, strict=True)
    ]


def _of_turns(edit: Editor, mark: Mark, loop: ast.For) -> list[Operand]:
    plot, node, keys = edit.plot, mark.values[0], edit.plot.value(mark["label"])
    uses = [
        n for n in ast.walk(node) if isinstance(n, ast.Name) and plot.lineage.varies_in(n, loop)
    ]
    is_item = called(loop.iter) == "items" and plot.text(loop.target).endswith(
        f", {plot.text(node)}"
    )
    if not isinstance(keys, Each) or not (
        is_item or all(plot.lineage.is_same(n, mark["label"]) for n in uses)
    ):
        return []

    def code(key: object) -> str:
        own = edit.rewritten(node, dict.fromkeys(uses, repr(key)))
        own = f"{plot.text(owner_of(loop.iter))}[{key!r}]" if is_item else own
        return (
            f"np.array({own})"
            if not plot.held_as(node)
            else f"({own})"
            if isinstance(node, ast.BinOp)
            else own
        )

    return [Operand(str(key), code(key), mark) for key in keys.values]


def _draw(edit: Editor, marks: list[Mark], pair: list[Operand], code: str, name: str) -> None:
    """One series in the place of all."""
    plot, first, loop = edit.plot, pair[0].mark, edit.plot.loop_of(pair[0].mark)
    if any(mark.errors or mark.form == "band" for mark in plot.marks):
        raise Declined("The errors belong to the single series, and would not fit.")
    if first.library == "df" and first.frame:
        edit.replace(first.frame, f"({code})")
        edit.keywords(first.node, **dict.fromkeys(("x", "y", "color", "style", "stacked")))
        edit.keywords(first.node, label=repr(name), legend="True")
        return
    if first.frame:
        function = f"({code}).plot" + ".bar" * (first.form == "bar")
        panel = plot.keyword(first, "ax") or "ax=plt.gca()"
        edit.replace(first.node, joined(function, panel, f"label={name!r}", "legend=True"))
        return
    places = [centres(plot, each.mark.along) for each in pair if each.mark.along]
    if places and not plot.lineage.is_same(places[0], places[-1]):
        raise Declined("These series are not drawn at the same positions.")
    parts: dict[ast.AST, str] = {first.values[0]: code}
    parts |= {first.along: plot.text(places[0])} if first.along and first.form == "bar" else {}
    varying = [k.arg or "" for k in first.node.keywords if loop and plot.lineage.varies_in(k, loop)]
    call = written_anew(
        edit, first, parts, ("label", "color", "c", "bottom", *varying), f"label={name!r}"
    )
    if loop and len(loop.body) > 1:
        raise Unfit
    edit.replace_statement(loop or plot.tree.statement(marks[-1].node), call)
    remove_calls(edit, [mark.call for mark in marks[:-1]])
    edit.drop(plot.legend_list(first))


def _against(edit: Editor, marks: list[Mark], base: Operand, operation: Operation) -> str:
    """Each series against one of them."""
    formula = operation.by(base.code, base.name)
    if marks[0].library == "sns":
        raise Unfit
    if marks[0].frame:
        method = f"{{s}}.{'div' if operation.sign == '/' else 'sub'}({{s}}[{base.name!r}], axis=0)"
        formula = formula._replace(pandas="100 * " * operation.is_percent + method)
    return transform(edit, marks, formula)


def _with_other(edit: Editor, marks: list[Mark], choice: Choice, operation: Operation) -> str:
    plot, mark, root = edit.plot, marks[0], edit.plot.root(marks[0])
    if choice.sort == "variable":
        return transform(edit, marks, operation.by(f"np.array({choice.name})", choice.name))
    if root is None or not root.table.column(choice.name):
        raise Declined(f"The table that is drawn has no column {choice.name}.")
    formula = operation.by(f"{plot.atom(root.node)}[{choice.name!r}]", choice.name)
    if mark.frame is None:
        return transform(edit, marks, formula)

    def combined(table: str) -> str:
        code = table
        for name in plot.drawn_columns(mark) or [plot.name_of(mark, mark.value)]:
            values = operation.of(f"{table}[{name!r}]", f"{table}[{choice.name!r}]")
            code = assigned(code, name, values) if name != choice.name else code
        return code

    derive(edit, mark.frame, combined, formula.name, inline=False)
    guides.follow(edit, marks, mark.value_axis, None)
    relabel(edit, marks, mark.value_axis, formula.label)
    return formula.title


LABELS = {
    "difference-of-series": partial(combine, sign="-"),
    "ratio-of-series": partial(combine, sign="/"),
}
