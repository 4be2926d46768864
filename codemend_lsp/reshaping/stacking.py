"""Puts the series of a bar chart on top of each other, or side by side."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.captions import relabel
from codemend_lsp.reshaping.drawn import as_array, assigned, summarised
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import owner_of
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import of_each_turn
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.tables.held import Array, Series, Vector
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.reshapes import Asked

_ROOM = 0.8  # of the distance between two categories, what their bars take
_OF_BARPLOT = (
    "errorbar ci estimator dodge capsize width orient saturation gap err_kws order".split()
)


def centres(plot: Plot, node: ast.expr | None) -> ast.expr:
    """`x` in `x + i * width`."""
    if node is None:
        raise Unfit
    origin = plot.lineage.origin(node)
    if isinstance(node, ast.ListComp):
        return centres(plot, node.generators[0].iter)
    if not isinstance(origin, ast.BinOp):
        return node
    is_right = isinstance(plot.value(origin.right), Array | Vector | Series)
    return centres(plot, origin.right if is_right else origin.left)


def centre_ticks(edit: Editor, mark: Mark) -> None:
    for _, places, _ in edit.plot.tick_names(mark):
        if places:
            edit.replace(places, edit.plot.text(centres(edit.plot, places)))


def _thickness(mark: Mark) -> str:
    return "height" if mark.sideways else "width"


def _free_axis(edit: Editor, mark: Mark, from_zero: bool) -> None:
    """A note that reads its bar's height is right only where the bar starts at zero."""
    for guide in guides.guides(edit.plot, mark, mark.value_axis):
        if guide.role == "scale":
            guides.free_scale(edit, guide)
        elif guide.role == "note" and not (from_zero and guides.reads_the_marks(edit.plot, guide)):
            guides.discard(edit, guide)


def _series(plot: Plot) -> list[list[Mark]]:
    found = [
        own
        for own in plot.by_panel(plot.marks_of("bar", "histogram", "area"))
        if len(own) > 1 or plot.loop_of(own[0]) or plot.is_wide(own[0]) or own[0]["hue"]
    ]
    if not found or any(len(own) > 1 and (own[0].frame or plot.loop_of(own[0])) for own in found):
        raise Unfit
    if not all(_share_places(plot, own) for own in found):
        raise Declined("The series stand at different places, so their bars cannot be paired.")
    return found


def _share_places(plot: Plot, marks: list[Mark]) -> bool:
    """As far as the script shows. Paired bars all stand at the places of the first."""
    bars = (mark for mark in marks if mark.form == "bar" and mark.along and not mark.frame)
    columns = (plot.column(mark, centres(plot, mark.along)) for mark in bars)
    return len({(one.values, one.low, one.high) for one in columns if one.distinct}) < 2


def stack(edit: Editor, asked: Asked, way: str) -> str:
    for marks in _series(edit.plot):
        first = marks[0]
        if any(mark.base for mark in marks):
            raise AlreadySo
        if first.library == "df":
            edit.keywords(first.node, stacked="True")
        elif first.library == "sns":
            _stack_seaborn(edit, first)
        else:
            _stack_calls(edit, marks)
        _free_axis(edit, first, from_zero=False)
    return "Stack the bars"


def _stack_seaborn(edit: Editor, mark: Mark) -> None:
    """Only `histplot` stacks. Weighted by the bars' heights, it draws the same bars."""
    plot = edit.plot
    if mark.form == "histogram":
        edit.keywords(mark.node, multiple="'stack'")
        return
    along = plot.column_name(mark, mark.along)
    if mark.is_grid or along is None:
        raise Unfit
    name, table = edit.fresh("heights" if mark.value else "ordered"), plot.atom(mark.frame)
    if mark.value:
        edit.before(mark.node, f"{name} = {summarised(plot, mark)}")
        edit.rename(plot.tree.parents[mark.value], "weights")
        relabel(edit, [mark], mark.value_axis, str)
        table = name
    if mark["order"]:
        ordered = f"pd.Categorical({table}[{along!r}], {plot.text(mark['order'])})"
        edit.before(mark.node, f"{name} = {assigned(table, along, ordered)}")
        table = name
    edit.replace(mark.frame, table)
    edit.rename(mark.node, "histplot")
    edit.keywords(mark.node, **dict.fromkeys(_OF_BARPLOT))
    edit.keywords(mark.node, multiple="'stack'", discrete="True", shrink=str(_ROOM))


def _stack_calls(edit: Editor, marks: list[Mark]) -> None:
    plot, below = edit.plot, list[str]()
    for mark in marks:
        if mark.form != "bar":
            raise Unfit
        keyword, node, loop = "left" if mark.sideways else "bottom", mark.value, plot.loop_of(mark)
        edit.replace(mark.along, plot.text(centres(plot, mark.along)))
        edit.drop(mark[_thickness(mark)])
        if loop or mark is not marks[-1]:
            name = edit.named(node, plot.series_name(mark), "values")
        if loop:
            base = edit.fresh(keyword, "base")
            is_array = plot.held_as(node) == "array"
            edit.before(loop, f"{base} = 0")
            edit.keywords(mark.node, **{keyword: base})
            edit.after(mark.node, f"{base} = {base} + {name if is_array else f'np.array({name})'}")
        elif below:
            edit.keywords(mark.node, **{keyword: " + ".join(below)})
        below.append(name if below or len(marks) == 2 else as_array(edit, node))
    centre_ticks(edit, marks[0])


def side_by_side(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    for marks in _series(plot):
        first = marks[0]
        if first.library == "sns" and first.form == "histogram":
            edit.keywords(first.node, multiple="'dodge'")
        elif first.form != "bar":
            raise Unfit
        elif first.library == "sns":
            edit.keywords(first.node, dodge="True")
        elif first.library == "df":
            edit.keywords(first.node, stacked=None)
        elif any(centres(plot, mark.along) is not mark.along and not mark.base for mark in marks):
            raise AlreadySo
        else:
            _free_axis(edit, first, from_zero=True)
            _spread(edit, marks)
    return "Put the bars side by side"


def close_up(edit: Editor) -> str:
    """After a series has gone or come, shares the room out again."""
    marks = edit.plot.marks_of("bar")
    if len(marks) > 1:
        _spread(edit, marks)
    else:
        edit.replace(marks[0].along, edit.plot.text(centres(edit.plot, marks[0].along)))
        centre_ticks(edit, marks[0])
    return ""


def _spread(edit: Editor, marks: list[Mark]) -> None:
    plot, first = edit.plot, marks[0]
    top, loop, places = edit.outermost(first.node, first), plot.loop_of(first), _places(edit, marks)
    count, turn = _numbered(edit, loop) if loop else (str(len(marks)), "")
    size = f"{_ROOM} / {count}" if loop else spell(_ROOM / len(marks), 3)
    old = first[_thickness(first)]
    made = plot.lineage.assigned(old)
    if isinstance(old, ast.Name) and made and made.lineno < top.lineno and not loop:
        width = old.id
        edit.replace(made, size)
    else:
        width = edit.fresh("width", "bar_width")
        edit.before(top, f"{width} = {size}")
    for place, mark in enumerate(marks):
        shift = _shift(place - (len(marks) - 1) / 2, width)
        edit.replace(
            mark.along, places + (f" + ({turn} - ({count} - 1) / 2) * {width}" if loop else shift)
        )
        edit.give(mark, _thickness(mark), width)
        edit.drop(mark.base)
        if isinstance(mark.base, ast.Name) and loop:
            _forget(edit, mark.base, loop)


def _shift(steps: float, width: str) -> str:
    size = {0.5: f"{width} / 2", 1: width}.get(abs(steps), f"{spell(abs(steps))} * {width}")
    return f" {'+' if steps > 0 else '-'} {size}" if steps else ""


def _places(edit: Editor, marks: list[Mark]) -> str:
    """Code for the numbered middle of each cluster, which its tick names."""
    plot, first = edit.plot, marks[0]
    middle, ticks = centres(plot, first.along), list(plot.tick_names(first))
    is_numbers = plot.column(first, middle).kind == "number" and plot.held_as(middle)
    if is_numbers and (ticks or middle is not first.along):
        centre_ticks(edit, first)
        return plot.text(middle)
    top = edit.outermost(first.node, first)
    if (loop := plot.loop_of(first)) and plot.lineage.varies_in(middle, loop):
        every = edit.fresh("names", "places")
        edit.before(top, f"{every} = np.unique(np.concatenate({of_each_turn(plot, loop, middle)}))")
        edit.add_setting(marks, f"{first.along_axis}ticks", f"range(len({every})), {every}")
        return f"np.searchsorted({every}, {plot.text(middle)})"
    names, places = edit.named(middle, "names", above=top), edit.fresh("x", "places")
    edit.before(top, f"{places} = np.arange(len({names}))")
    if not any(given for *_, given in ticks):
        edit.add_setting(marks, f"{first.along_axis}ticks", f"{places}, {names}")
    return places


def _numbered(edit: Editor, loop: ast.For) -> tuple[str, str]:
    """Code for how many turns a loop has, and for the number of the present one."""
    plot, target = edit.plot, edit.plot.text(loop.target)
    if called(loop.iter) == "enumerate" and isinstance(loop.target, ast.Tuple):
        return turns_of(plot, loop.iter), plot.text(loop.target.elts[0])
    number = edit.fresh("i", "place")
    edit.replace(loop.target, f"{number}, {f'({target})' if ',' in target else target}")
    edit.wrap(loop.iter, "enumerate({})")
    return turns_of(plot, loop.iter), number


def turns_of(plot: Plot, over: ast.expr) -> str:
    """Code for the length of what a loop runs through."""
    if isinstance(over, ast.Call) and called(over) in ("zip", "enumerate"):
        return turns_of(plot, over.args[0])
    if called(over) == "groupby":
        return f"{plot.text(over)}.ngroups"
    if isinstance(over, ast.List | ast.Tuple):
        return str(len(over.elts))
    whole = owner_of(over) if called(over) in ("items", "keys", "values") else over
    return f"len({plot.text(whole)}{'.columns' * hasattr(plot.value(whole), 'columns')})"


def _forget(edit: Editor, base: ast.Name, loop: ast.For) -> None:
    """The running base of a stack, if nothing else reads it."""
    tree, scope = edit.plot.tree, edit.plot.lineage.scope
    names = (
        n for n in tree.parents if isinstance(n, ast.Name) and n.id == base.id and n is not base
    )
    statements = {tree.statement(name) for name in names if scope(name) is scope(base)}
    texts = (tree.source(statement) for statement in statements)
    if all(text.startswith((f"{base.id} =", f"{base.id} +=")) for text in texts):
        for statement in statements:
            if statement.lineno <= (loop.end_lineno or 0):
                edit.remove(statement)


LABELS = {"stack-bars": stack, "group-bars": side_by_side}
