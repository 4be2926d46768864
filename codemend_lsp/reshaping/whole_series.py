"""Keeps or drops whole lines, by a test on one value of each."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping import masks, removing
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import calls_in
from codemend_lsp.reshaping.linking import Field, fields, names_on, unlinked
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.masks import Subject
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.syntax.tree import argument
from codemend_lsp.tables.steps import number
from codemend_lsp.understanding.reshapes import Asked, Mention
from codemend_lsp.understanding.row_tests import RowTest

_ENDS = {"first": ("bfill", 0), "last": ("ffill", -1)}
_WORDS = {"first": "first value", "last": "last value", "max": "maximum", "min": "minimum"}
_UNNAMED = 0.6  # how sure it is that lines are meant, where no word names them


def by_test(edit: Editor, asked: Asked, test: RowTest, about: Mention | None, keep: bool) -> str:
    """Gives words for the lines that pass, or "" where the test is left to single points."""
    plot = edit.plot
    marks = [mark for mark in plot.marks if mark.form == "line"]
    if not (marks and test.numbers) or masks.is_about_dates(test) or test.is_counted:
        return ""
    mark, key = marks[0], _key(plot, marks[0])
    if not (marks[1:] or plot.loop_of(mark) or mark["hue"] or plot.is_wide(mark)):
        return ""
    lead, stated = asked.before(test), asked.value_tested(test)
    if stated and (stated[0] == "count" or stated[1].among(names_on(plot, mark, along=False))):
        stated = None
    noun = next((w for w in lead if w.is_lines or (key and w.likeness(key.name) > 0.7)), None)
    clause = lead[lead.index(noun) :] if noun else []
    is_of_rows = bool(about and _is_of_rows(plot, mark, about, key))
    is_of_values = test.is_level and not is_of_rows
    if not (stated and is_of_values and (noun or stated[0] in _ENDS)):
        # "The lines after 2020" and "the cities with an area over 5" are cut by their rows.
        is_unclear = is_of_values or (not is_of_rows and clause[2:])
        said = clause if is_unclear else []
        if said := said or ([stated[1]] if stated and (noun or is_of_values) else []):
            unlinked(edit, " ".join(word.quotation for word in said))
            edit.remarks.append("point by point")
        return ""
    if denial := next((word for word in clause if _denies(word)), None):
        unlinked(edit, denial.quotation)
    edit.doubt(1 if noun and not (test.unit or test.is_percent) else _UNNAMED)
    _keep_passing(edit, marks, key, stated[0], test, keep)
    return f"the series whose {_WORDS.get(stated[0], stated[0])} is {test.quotation}"


def _denies(word: Mention) -> bool:
    return word.is_negated or word.quotation.endswith(("never", "'t", "’t", "dont"))


def _is_of_rows(plot: Plot, mark: Mark, about: Mention, key: Field | None) -> bool:
    """Whether it names something else than the series or their values."""
    own = [*names_on(plot, mark, along=False), *([key.name] if key else [])]
    others = [*names_on(plot, mark, along=True), *(f.name for f in fields(plot, [mark]))]
    return not about.among(own) and bool(about.axis == mark.along_axis or about.among(others))


def _key(plot: Plot, mark: Mark) -> Field | None:
    """The column whose values are the series."""
    loop = plot.loop_of(mark)
    calls = calls_in(plot.lineage.upstream([loop.iter]) if loop else [], "groupby", "unique")
    nodes = [mark["hue"], *(node for call in calls for node in (*call.args, *ast.walk(call.func)))]
    pivots = calls_in(plot.lineage.upstream(filter(None, [mark.frame])), "pivot", "pivot_table")
    nodes += [argument(call, "columns") for call in pivots]
    names = [getattr(node, "attr", None) or getattr(node, "value", None) for node in nodes]
    known = fields(plot, [mark])
    return next((field for name in names for field in known if field.name == name), None)


def _keep_passing(
    edit: Editor, marks: list[Mark], key: Field | None, statistic: str, test: RowTest, keep: bool
) -> None:
    plot, mark = edit.plot, marks[0]
    loop, (fill, place) = plot.loop_of(mark), _ENDS.get(statistic, ("", 0))
    of_pandas = f".{fill}().iloc[{place}]" if fill else f".{statistic}()"
    x, y = (plot.column_name(mark, node) for node in (mark.along, mark.value))

    def passing(code: str, keep: bool = keep) -> str:
        return masks.mask(test, Subject(code, number("")), keep)

    is_alone = not (marks[1:] or plot.legend_list(mark))
    has_looks = any(mark[name] for name in ("color", "style", "label", "hue_order"))
    is_first = loop and removing.first_drawing(plot, loop) is plot.tree.statement(mark.node)
    if is_alone and is_first and mark.library == "plt" and mark.value and not mark.frame:
        values = edit.named(mark.value, "values")
        if plot.held_as(mark.value) == "pandas":
            value = edit.atom(mark.value) + of_pandas
        else:
            value = f"np.asarray({values})[{place}]" if fill else f"np.nan{statistic}({values})"
        edit.before(mark.node, f"if {passing(value, not keep)}:\n    continue")
        edit.doubt(_UNNAMED if mark.is_in_each_panel else 1)  # its panel stays, empty
    elif is_alone and key and mark["hue"] and x and y and not (loop or has_looks):
        by = key.name
        each = f".groupby([{by!r}, {x!r}], observed=True)[{y!r}].mean().groupby(level=0)"
        chosen = f"{each}.{statistic}().loc[lambda value: {passing('value')}].index"
        derive(edit, mark.frame, lambda t: f"{t}[{t}[{by!r}].isin({t}{chosen})]", "shown")
        edit.doubt(_UNNAMED if mark["estimator"] else 1)
    elif is_alone and plot.is_wide(mark) and not (mark.along or mark.value or loop or has_looks):
        numbers = f"{{}}.select_dtypes('number').loc[:, lambda wide: {passing('wide' + of_pandas)}]"
        derive(edit, mark.frame, numbers.format, "shown")
    else:
        raise Declined("These lines cannot be chosen by their values. Name those to keep.")
