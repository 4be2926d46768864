"""Shows values against those of one category or position, such as a control."""

from __future__ import annotations

from typing import Any

from codemend_lsp.reshaping import formulas, guides
from codemend_lsp.reshaping.categories import Categories
from codemend_lsp.reshaping.drawn import as_list, group_keys
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import MEASURED, Mark
from codemend_lsp.reshaping.transforming import transform
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.understanding.reshapes import Asked

_SAMPLES = ("box", "violin", "swarm")


def against_category(edit: Editor, asked: Asked, way: str) -> str:
    """`way` is as for `formulas.indexed`. Gives "" where the wish names no category."""
    marks = edit.plot.marks_of(*MEASURED)
    places = _places(edit, marks)
    said = asked.named or asked.spelled(place for place in places if not str(place).isdigit())
    bases = [place for mention in said for place in mention.among(places)]
    bases += [place for place in places for test in asked.tests if place in test.numbers]
    if not bases:
        return ""
    is_text = edit.plot.column(marks[0], marks[0].along).text is not None
    place = _place_of(edit, marks, str(bases[0]) if is_text else bases[0])
    formula = formulas.indexed(way, place, str(bases[0]))
    if marks[0].form in _SAMPLES:
        statistic = "median" if asked.statistic == "median" else "mean"
        base = edit.fresh("baseline")
        sample = _sample(edit, marks[0], bases[0], place)
        edit.before(edit.outermost(marks[0].node), f"{base} = np.nan{statistic}({sample})")
        code = formula.array.replace(f"{{a}}[{place}]", base)
        formula = formula._replace(pandas=code, array="", each=float, keeps_scale=True)
        transform(edit, marks, formula)
        guides.follow(edit, marks, marks[0].value_axis, None)
        return formula.title
    return transform(edit, marks, formula)


def _places(edit: Editor, marks: list[Mark]) -> list[Any]:
    """The categories or positions, where each stands for one value or sample."""
    first, along = marks[0], edit.plot.column(marks[0], marks[0].along)
    if first.form in ("bar", *_SAMPLES) and first.library == "plt":
        return Categories(edit, [m for m in marks if m.form == first.form]).names
    return list(along.values) if along.unique or first.library == "sns" else []


def _place_of(edit: Editor, marks: list[Mark], name: Any) -> str:
    """It is looked up by name, since a table's rows may have been sorted since they were read."""
    plot, mark = edit.plot, marks[0]
    if mark.frame is None and mark.form in ("bar", *_SAMPLES):
        names = Categories(edit, [m for m in marks if m.form == mark.form]).names_code()
    elif mark.along:
        names = plot.column_code(mark, mark.along)
    else:
        names = f"{plot.atom(mark.frame or mark.value)}.index"
    if mark.library == "sns" and mark.form not in _SAMPLES:
        is_number = plot.column(mark, mark.along).kind == "number"
        if group_keys(plot, mark) and not is_number:
            raise Unfit
        names = f"sorted({names}.unique())" if is_number else f"{names}.dropna().unique()"
    names = names if names.startswith(("list(", "sorted(")) else f"list({names})"
    code = f"{names}.index({name!r})"
    if plot.loop_of(mark) or (mark.frame and mark.form in _SAMPLES):
        return code
    place = edit.fresh("base", "base_place")
    edit.before(mark.node, f"{place} = {code}")
    return place


def _sample(edit: Editor, mark: Mark, name: Any, place: str) -> str:
    plot = edit.plot
    if mark.frame:
        values, names = (plot.column_code(mark, node) for node in (mark.value, mark.along))
        return f"{values}[{names} == {name!r}]"
    edit.named(mark.value, "samples")
    return f"{as_list(edit, mark.value)}[{':, ' * bool(plot.held_as(mark.value))}{place}]"
