"""Keeps some of the points of arrays and lists, with what runs parallel to them."""

from __future__ import annotations

import ast
from collections.abc import Callable

from codemend_lsp.facts.tables import Column
from codemend_lsp.reshaping import guides, per_item
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import as_array, as_list
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import is_plain
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.masks import Subject
from codemend_lsp.reshaping.parallel import companions
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.tables.steps import number

Masking = Callable[[Subject], str]


def mask_points(edit: Editor, masking: Masking, along: bool, variable: str | None) -> None:
    """The test is on another variable, or else on the marks' positions or values."""
    plot, first = edit.plot, edit.plot.marks[0]
    fits = [m for m in plot.marks[1:] if first.value and m.value and _is_fitted(edit, first, m)]
    rules = (each for each in guides.guides(plot, first, first.value_axis) if each.role == "rule")
    is_alone = len(plot.marks) == 1 and not plot.loop_of(first)
    is_named = is_alone and all(isinstance(node, ast.Name) for node in first.data)
    places = (place for rule in rules for place in rule.places) if is_named and first.value else ()
    is_summed_up = any(plot.lineage.feeds(first.values[0], place) for place in places)
    if (fits or is_summed_up) and not first.frame:
        _before_fitting(edit, first, _test(edit, first, masking, along, variable))
        return
    for mark in plot.marks:
        if mark is not first and (_is_guide(mark) or per_item.is_one_point(edit.plot, mark)):
            continue
        if plot.is_one_per_turn(mark) and not variable:
            node = mark.along if along else mark.value
            test = masking(Subject(plot.atom(node), number(""), "array"))
            edit.before(mark.node, f"if not ({test}):\n    continue")
            guides.leave(edit, [names for *_, names in plot.tick_names(mark) if names])
        elif mark.frame:
            if along or variable or mark.library != "df" or mark.along or mark.values:
                raise Unfit
            derive(
                edit, mark.frame, lambda t: f"{t}.where({masking(Subject(t, number('')))})", "shown"
            )
        elif (
            mark.form in ("box", "violin")
            and mark.library == "plt"
            and not plot.held_as(mark.value)
        ):
            test, samples = masking(Subject("sample", number(""), "array")), plot.text(mark.value)
            edit.replace(mark.value, f"[sample[{test}] for sample in map(np.array, {samples})]")
        elif mark.form == "image" or (mark.form == "band" and not (along or variable)):
            raise Unfit
        else:
            test, node = (
                _test(edit, mark, masking, along, variable),
                mark.along if along else mark.value,
            )
            if test not in edit.masks:
                edit.masks[test] = edit.fresh("keep", "shown")
                is_shared = node and is_plain(node) and not variable
                top = plot.lineage.above_loops(node) if node and is_shared else mark.node
                edit.before(top, f"{edit.masks[test]} = {test}")
            subscript(edit, mark, edit.masks[test], is_mask=True)


def _is_guide(mark: Mark) -> bool:
    """A line between two stated points, such as a diagonal."""
    return mark.form == "line" and all(len(getattr(node, "elts", ())) == 2 for node in mark.data)


def _test(edit: Editor, mark: Mark, masking: Masking, along: bool, variable: str | None) -> str:
    if variable:
        return masking(Subject(f"np.array({variable})", Column(""), "array"))
    plot, node = edit.plot, mark.along if along else mark.value
    edit.named(node, "x" if along else plot.series_name(mark), "values")
    held = "series" if plot.held_as(node) == "pandas" else "array"
    return masking(Subject(as_array(edit, node), plot.column(mark, node), held))


def _is_fitted(edit: Editor, data: Mark, other: Mark) -> bool:
    lineage = edit.plot.lineage
    is_other = not lineage.is_same(data.value, other.value) and other.form != "band"
    is_named = all(isinstance(node, ast.Name) for node in data.data) and not edit.plot.loop_of(data)
    is_other = is_other and not per_item.is_one_point(edit.plot, other)
    return is_other and is_named and lineage.feeds(data.values[0], other.values[0])


def _before_fitting(edit: Editor, mark: Mark, test: str) -> None:
    """Filters the variables themselves, so that what is fitted to them follows."""
    plot = edit.plot
    nodes = [*mark.data, *companions(plot, mark)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    made = [each for name in names if isinstance(each := plot.lineage.binding(name), ast.Assign)]
    if len(made) < len(nodes) or any(
        plot.is_drawn_elsewhere(plot.lineage.readers(n)) for n in names
    ):
        raise Unfit
    keep = edit.fresh("keep", "shown")
    lines = [f"{keep} = {test}", *(f"{n.id} = {as_array(edit, n)}[{keep}]" for n in names)]
    edit.after(max(made, key=plot.tree.span), "\n".join(lines))
    edit.remarks.append("also in what is computed from it")


def subscript(edit: Editor, mark: Mark, index: str, is_mask: bool) -> None:
    """`index` is a mask's name, or a slice."""
    plot = edit.plot
    guides.leave(edit, [read.node for read in per_item.reads(plot, [mark], mark.data, [])])
    for node in filter(None, (*mark.data, *companions(plot, mark), mark["hue"])):
        if per_item.is_one_point(edit.plot, mark) or isinstance(plot.value(node), int | float):
            continue
        # Without positions, a line goes by the numbers of its points, which must stay.
        is_counted = mark.form == "line" and mark.along is None and node is mark.value
        is_counted = is_counted and plot.held_as(node) != "pandas"
        is_counted = is_counted and not (index.startswith(":") and not index.startswith("::"))
        name = edit.named(node, "values") if is_counted else ""
        if is_mask or plot.held_as(node):
            by_place = ".iloc" * (plot.held_as(node) == "pandas" and not is_mask)
            code = f"{as_array(edit, node)}{by_place}[{index}]"
        else:
            code = f"{as_list(edit, node) if is_plain(node) else edit.atom(node)}[{index}]"
        places = f"np.flatnonzero({index})" if is_mask else f"range(len({name}))[{index}]"
        edit.replace(node, f"{places}, {code}" if is_counted else code)
