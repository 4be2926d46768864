"""Calculates with several series: differences, ratios and totals."""

from __future__ import annotations

import ast
from functools import partial
from typing import NamedTuple

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.baselines import against_category
from codemend_lsp.reshaping.bundles import bundle_of
from codemend_lsp.reshaping.captions import (
    in_words,
    is_only_unit,
    lowered,
    relabel,
    with_unit,
    without_unit,
)
from codemend_lsp.reshaping.choices import Choice, choice_of, chosen, is_drawn, places
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import assigned, drawn_table, group_keys, summarised
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Formula
from codemend_lsp.reshaping.handles import rename_entry
from codemend_lsp.reshaping.lineage import calls_in
from codemend_lsp.reshaping.linking import fields, in_full, pieces
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.operands import Operand, Operands
from codemend_lsp.reshaping.reductions import reductions
from codemend_lsp.reshaping.removing import remove_marks
from codemend_lsp.reshaping.replacing import replace_data
from codemend_lsp.reshaping.summaries import restate
from codemend_lsp.reshaping.transforming import transform
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.understanding.charts.spelling import name_words
from codemend_lsp.understanding.reshapes import Asked, Mention

_VERBS = {"/": ("Divide by", "ratio"), "-": ("Subtract", "difference"), "+": ("Add", "total")}
_SUMMARIES = {"sum": "Total", "mean": "Mean", "median": "Median"}


class Operation(NamedTuple):
    sign: str
    is_percent: bool

    def of(self, one: str, other: str) -> str:
        return f"{'100 * ' * self.is_percent}{one} {self.sign} {other}"

    def by(self, code: str, name: str, own: str = "") -> Formula:
        """The same on each series, with one other operand. `own` is the name of the series."""
        words, is_ratio = lowered(in_words(name) or name), self.sign == "/"

        def label(old: str) -> str:
            if self.is_percent:
                return f"{without_unit(old) or 'Share'} (% of {words})"
            if is_only_unit(old) and not is_ratio:
                return with_unit(label(in_words(own)), lowered(old))
            return f"{old or 'Value'} {self.sign.replace('-', '−')} {words}"

        verb, wish = _VERBS[self.sign]
        spread = self.of("{e}", code) if is_ratio else "{e}"
        return Formula(f"{verb} {name}", wish, self.of("{a}", code), label, spread=spread)


def combine(edit: Editor, asked: Asked, way: str, sign: str) -> str:
    plot, operation = edit.plot, Operation(sign, way == "percent")
    to_base = "zero" if sign == "-" else "" if operation.is_percent else "one"
    if title := against_category(edit, asked, to_base):
        return title
    marks = plot.marks_of("line", "point", "bar", "area")
    operands = Operands(edit, marks)
    drawn = operands.all
    amounts = [f.name for f in fields(plot, marks) if f.column.kind == "number"]
    said = pieces(in_full(asked, amounts).named, drawn) or asked.spelled(drawn)
    own = plot.name_of(marks[0], marks[0].value)
    if len(drawn) < 2 and all(own in mention.among(amounts) for mention in said):
        said = [m for m in asked.hinted(amounts) if own not in m.among(amounts)] or said
    said = said or asked.hinted(amounts) or _per_unit(asked, amounts)
    said = said[::-1] if way == "from" else said
    picked = [drawn[found[0]] for mention in said if (found := mention.among(drawn))]
    outside = [mention for mention in said if not mention.among(drawn)]
    if len(drawn) < 2 and not outside:
        raise Unfit
    if not picked and asked.numbers and not any(chosen(edit, each, marks) for each in outside):
        raise Unfit  # a number is the other operand
    if (
        said[1:]
        and said[0] in outside
        and (new := chosen(edit, said[0], marks))
        and not is_drawn(plot, marks, new)
    ):
        edit.then = partial(
            _by_name, name=choice_of(edit, said[1], marks).name, operation=operation
        )
        replace_data(edit, Asked((said[0],)), way)
        return f"Plot {new.name} {sign} {said[1].quotation}"
    if outside and len(picked) < 2 and (len(drawn) != 2 or chosen(edit, outside[-1], marks)):
        return _with_other(edit, marks, choice_of(edit, outside[-1], marks), operation)
    if len(picked) == 1 and len(drawn) > 2:
        return _against(
            edit, marks, picked[0]._replace(code=operands.as_base(picked[0])), operation
        )
    rest = [each for each in drawn.values() if each not in picked]
    pair = picked[:2] if len(picked) > 1 else [*rest[:1], *picked] if picked else rest[:2]
    if len(pair) < 2:
        raise Unfit
    edit.doubt(1 if len(picked) > 1 else 0.8 if len(drawn) == 2 else 0.4)
    name = f"{pair[0].name} {sign.replace('-', '−')} {pair[1].name}"
    operands.draw(pair, operation.of(pair[0].code, pair[1].code), next(iter(asked.texts), name))

    def label(old: str) -> str:
        is_same_unit = sign == "-" and old
        return (
            f"Difference in {lowered(old)}"
            if is_same_unit
            else name + " (%)" * operation.is_percent
        )

    changed = [mark for mark in marks if edit.has_reached(mark.node)] or marks
    if any(not plot.touches(m.call.panel, [each.call.panel for each in changed]) for m in marks):
        edit.remarks.append("in the first panel only")
        edit.doubt(0.5)
    relabel(edit, changed, marks[0].value_axis, label)
    guides.follow(edit, changed, marks[0].value_axis, None)
    return f"Plot {name}"


def _per_unit(asked: Asked, amounts: list[str]) -> list[Mention]:
    """ "Per km" names the column that is measured in that."""
    units = (word for name in amounts for word in name_words(name)[-1:])
    return [Mention(unit) for unit in dict.fromkeys(units) if asked.spelled([f"per {unit}"])]


def sum_up(edit: Editor, asked: Asked, way: str) -> str:
    """All series as one, or those that are named."""
    plot, marks = edit.plot, edit.plot.marks_of("line", "point", "bar", "area")
    operands, statistic = Operands(edit, marks), way if way in _SUMMARIES else asked.statistic
    statistic, drawn = statistic if statistic in _SUMMARIES else "sum", operands.all
    said = asked.listed(pieces(asked.named, drawn), drawn) or asked.spelled(drawn)
    picked = list(dict.fromkeys(drawn[found[0]] for m in said if (found := m.among(drawn))))
    others = (chosen(edit, mention, marks) for mention in said if len(drawn) < 2)
    for other in (each for each in others if each and not is_drawn(plot, marks, each)):
        return _with_other(edit, marks, other, Operation("+", False))
    if len(drawn) < 2 or len(picked) == 1:
        raise Unfit
    word = _SUMMARIES[statistic]
    if len(picked) in (0, len(drawn)):
        every, name = list(drawn.values()), next(iter(asked.texts), word)
        operands.draw(every, operands.summed(every, statistic), name)
        restate(edit, marks, "", statistic)
        return f"Plot the {word.lower()} of all series"
    names = [each.name for each in picked]
    name = asked.new_name(drawn) or " + ".join(names)
    if statistic == "sum" and calls_in(reductions(plot, marks[0]), "mean", "median"):
        edit.remarks.append("by adding up their averages")
        edit.doubt(0.6)
    if bundle := bundle_of(plot, marks[0]):
        places = [at for at, own in enumerate(drawn) if own == names[0] or own not in names]
        new = {list(drawn).index(names[0]): (name, operands.summed(picked, statistic))}
        bundle.take(edit, places, new)
    elif plot.is_wide(marks[0]):
        _merge_columns(edit, marks[0], names, name, statistic)
    elif (
        not marks[1:]
        or marks[0].frame
        or plot.loop_of(marks[0])
        or any(m.errors or m.base for m in marks)
    ):
        raise Unfit
    else:
        edit.replace(picked[0].mark.value, operands.summed(picked, statistic))
        edit.keywords(picked[0].mark.node, label=repr(name))
        rename_entry(edit, plot.tree.statement(picked[0].mark.node), name)
        remove_marks(edit, [each.mark for each in picked[1:]])
    guides.free_scales(edit, marks[0], marks[0].value_axis)
    return f"Merge {', '.join(names)} into {name}"


def _merge_columns(edit: Editor, mark: Mark, names: list[str], name: str, statistic: str) -> None:
    old, table = drawn_table(edit, mark), edit.fresh("merged")
    edit.before(mark.node, f"{table} = {old}.drop(columns={names!r})")
    edit.before(mark.node, f"{table}[{name!r}] = {old}[{names!r}].{statistic}(axis=1)")
    edit.replace(mark.frame, table)
    edit.keywords(mark.node, color=None, style=None)


def _by_name(edit: Editor, name: str, operation: Operation) -> str:
    marks = edit.plot.marks_of("line", "point", "bar", "area")
    return _with_other(edit, marks, choice_of(edit, Mention(name), marks), operation)


def _against(edit: Editor, marks: list[Mark], base: Operand, operation: Operation) -> str:
    """Each series against one of them."""
    formula = operation.by(base.code, base.name)
    if marks[0].library == "sns":
        return _against_hue(edit, marks, base.name, operation)
    if marks[0].frame:
        method = f"{{s}}.{'div' if operation.sign == '/' else 'sub'}({{s}}[{base.name!r}], axis=0)"
        formula = formula._replace(pandas="100 * " * operation.is_percent + method)
    return transform(edit, marks, formula)


def _against_hue(edit: Editor, marks: list[Mark], base: str, operation: Operation) -> str:
    """Of the numbers that seaborn draws, position by position."""
    plot, mark, table = edit.plot, marks[0], edit.fresh("relative")
    if marks[1:] or len(group_keys(plot, mark)) != 1 or mark.form == "point":
        raise Unfit
    along, values, hue = map(plot.text, (mark.along, mark.value, mark["hue"]))
    name, formula = edit.fresh("baseline"), operation.by("", base)
    rows = f"{table}[{table}[{hue}].astype(str) == {base!r}]"
    result = operation.of(f"{table}[{values}]", f"{table}[{along}].map({name})")
    edit.before(mark.node, f"{table} = {summarised(plot, mark)}")
    edit.before(mark.node, f"{name} = {rows}.set_index({along})[{values}]")
    edit.before(mark.node, f"{table}[{values}] = {result}")
    edit.replace(mark.frame, table)
    guides.follow(edit, marks, mark.value_axis, None)
    relabel(edit, marks, mark.value_axis, formula.label)
    return formula.title


def _with_other(edit: Editor, marks: list[Mark], choice: Choice, operation: Operation) -> str:
    plot, mark, root = edit.plot, marks[0], edit.plot.root(marks[0])
    if choice.name == plot.name_of(mark, mark.value) and len(marks) == 1:
        raise Unfit
    if choice.sort == "variable":
        return transform(edit, marks, operation.by(f"np.array({choice.name})", choice.name))
    if not choice.is_quantity or mark.kind == "count":
        raise Unfit
    if root is None or not (column := root.table.column(choice.name)):
        return _before_grouping(edit, marks, choice, operation)
    if column.kind == "category" or getattr(mark["hue"], "value", None) == choice.name:
        raise Declined(f"The column {choice.name} holds groups, not amounts.")
    formula = operation.by(
        f"{plot.atom(root.node)}[{choice.name!r}]", choice.name, plot.name_of(mark, mark.value)
    )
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


def _before_grouping(edit: Editor, marks: list[Mark], choice: Choice, operation: Operation) -> str:
    """Where one column is summed up by groups, so is the other: a ratio is one of sums."""
    plot, parents = edit.plot, edit.plot.tree.parents
    nodes = plot.lineage.upstream(node for mark in marks for node in mark.data)
    picks = [
        (node, name, summary)
        for node, name in places(plot, nodes, choice)
        if isinstance(picked := parents[node], ast.Subscript) and called(picked.value) == "groupby"
        if called(summary := parents[parents[picked]]) in ("sum", "mean")
    ]
    kinds = {field.column.kind for field in fields(plot, marks) if field.name == choice.name}
    if len(picks) != 1 or picks[0][1] == choice.name or kinds != {"number"}:
        raise Declined(f"The table that is drawn has no column {choice.name}.")
    node, name, summary = picks[0]
    formula = operation.by("", choice.name, name)
    result = operation.of(f"both[{name!r}]", f"both[{choice.name!r}]")
    edit.replace(node, repr([name, choice.name]))
    edit.wrap(summary, f"{{}}.pipe(lambda both: {result})")  # type: ignore[arg-type]
    guides.follow(edit, marks, marks[0].value_axis, None)
    relabel(edit, marks, marks[0].value_axis, formula.label)
    return formula.title


LABELS = {
    "difference-of-series": partial(combine, sign="-"),
    "ratio-of-series": partial(combine, sign="/"),
    "sum-up-series": sum_up,
}
