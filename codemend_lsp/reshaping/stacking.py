"""Puts the series of a bar chart on top of each other, or side by side."""

from __future__ import annotations

import ast

from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.captions import relabel
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.transforming import as_array, summarised
from codemend_lsp.rewriting.unfit import AlreadySo, Unfit
from codemend_lsp.syntax.tree import called
from codemend_lsp.tables.steps import Array, Series, Vector
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.reshapes import Asked

_ROOM = 0.8  # of the distance between two categories, what their bars take


def centres(plot: Plot, node: ast.expr) -> ast.expr:
    """`x` in `x + i * width`."""
    node = plot.lineage.origin(node) if isinstance(plot.lineage.origin(node), ast.BinOp) else node
    if isinstance(node, ast.ListComp):
        return centres(plot, node.generators[0].iter)
    if not isinstance(node, ast.BinOp):
        return node
    is_right = isinstance(plot.value(node.right), Array | Vector | Series)
    return centres(plot, node.right if is_right else node.left)


def _thickness(mark: Mark) -> tuple[str, ast.expr | None]:
    name = "height" if mark.sideways else "width"
    return name, mark[name]


def _base(mark: Mark) -> str:
    return "left" if mark.sideways else "bottom"


def centre_ticks(edit: Editor, mark: Mark) -> None:
    for _, places, _ in edit.plot.tick_names(mark):
        if places:
            edit.replace(places, edit.plot.text(centres(edit.plot, places)))


def _check_notes(edit: Editor, marks: list[Mark]) -> None:
    for guide in guides.guides(edit.plot, marks[0], marks[0].value_axis):
        if guide.role == "scale":
            guides.free_scale(edit, guide)
        elif guide.role == "note" and not (
            guides.reads_the_marks(edit.plot, guide) and marks[0][_base(marks[-1])]
        ):
            guides.discard(edit, guide)


def _series(plot: Plot) -> list[list[Mark]]:
    groups = plot.by_panel(plot.marks_of("bar", "histogram", "area"))
    groups = [
        own
        for own in groups
        if len(own) > 1 or plot.loop_of(own[0]) or plot.is_wide(own[0]) or own[0]["hue"]
    ]
    if not groups:
        raise Unfit
    return groups


def stack(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    for marks in _series(plot):
        first = marks[0]
        _check_notes(edit, marks)
        if first.library == "df":
            edit.keywords(first.node, stacked="True") if len(marks) == 1 else _unfit()
        elif first.library == "sns":
            _stack_seaborn(edit, first)
        elif first.form != "bar":
            raise Unfit
        elif any(mark[_base(mark)] for mark in marks):
            raise AlreadySo
        else:
            _stack_calls(edit, marks)
    return "Stack the bars"


def _unfit() -> None:
    raise Unfit


def _stack_seaborn(edit: Editor, mark: Mark) -> None:
    """Only `histplot` stacks. Weighted by the bars' heights, it draws the same bars."""
    if mark.form == "histogram":
        edit.keywords(mark.node, multiple="'stack'")
        return
    if mark.is_grid or mark.frame is None or mark["order"]:
        raise Unfit
    if mark.values:
        name = edit.fresh("heights")
        edit.before(mark.node, f"{name} = {summarised(edit.plot, mark)}")
        edit.replace(mark.frame, name)
        edit.rename(edit.plot.tree.parents[mark.values[0]], "weights")  # type: ignore[arg-type]
        relabel(edit, [mark], mark.value_axis, str)
    edit.rename(mark.node, "histplot")
    gone = dict.fromkeys(
        (
            "errorbar",
            "ci",
            "estimator",
            "dodge",
            "capsize",
            "width",
            "orient",
            "saturation",
            "gap",
            "err_kws",
        )
    )
    edit.keywords(mark.node, **gone, multiple="'stack'", discrete="True", shrink=str(_ROOM))


def _stack_calls(edit: Editor, marks: list[Mark]) -> None:
    plot, below = edit.plot, list[str]()
    for mark in marks:
        assert mark.along
        edit.replace(mark.along, plot.text(centres(plot, mark.along)))
        if len(mark.node.args) < 4:
            edit.drop(_thickness(mark)[1])
        node, loop = mark.values[0], plot.loop_of(mark)
        name = (
            edit.named(node, plot.series_name(mark), "values")
            if loop or mark is not marks[-1]
            else plot.text(node)
        )
        edit.replace(node, name)
        if loop:
            if len(marks) > 1:
                raise Unfit
            base = edit.fresh(_base(mark), "base")
            edit.before(loop, f"{base} = 0")
            edit.keywords(mark.node, **{_base(mark): base})
            edit.after(
                mark.node,
                f"{base} = {base} + {name if plot.held_as(node) == 'array' else f'np.array({name})'}",
            )
        elif below:
            edit.keywords(mark.node, **{_base(mark): " + ".join(below)})
        below.append(as_array(plot, node, name) if not below and len(marks) > 2 else name)
    centre_ticks(edit, marks[0])


def side_by_side(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    for marks in _series(plot):
        first = marks[0]
        if first.library == "df" and len(marks) == 1 and first.form == "bar":
            edit.keywords(first.node, stacked=None)
        elif first.library == "sns":
            edit.keywords(
                first.node,
                **({"multiple": "'dodge'"} if first.form == "histogram" else {"dodge": "True"}),
            )
        elif first.form != "bar" or first.library == "df":
            raise Unfit
        elif not any(m[_base(m)] for m in marks) and any(
            m.along and centres(plot, m.along) is not m.along for m in marks
        ):
            raise AlreadySo
        else:
            _check_notes(edit, marks)
            spread(edit, marks)
    return "Put the bars side by side"


def close_up(edit: Editor) -> str:
    """After a series has gone or come, shares the room out again."""
    marks = edit.plot.marks_of("bar")
    if len(marks) == 1 and marks[0].along:
        edit.replace(marks[0].along, edit.plot.text(centres(edit.plot, marks[0].along)))
        centre_ticks(edit, marks[0])
    else:
        spread(edit, marks)
    return ""


def spread(edit: Editor, marks: list[Mark]) -> None:
    plot, first = edit.plot, marks[0]
    assert first.along
    top, loop, middle = (
        edit.outermost(first.node, first),
        plot.loop_of(first),
        centres(plot, first.along),
    )
    is_numbered = (
        plot.column(first, middle).kind == "number"
        and plot.held_as(middle)
        and (any(plot.tick_names(first)) or middle is not first.along)
    )
    places = plot.text(middle)
    if is_numbered:
        centre_ticks(edit, first)
    else:
        names, places = edit.named(middle, "names", above=top), edit.fresh("x", "places")
        edit.before(top, f"{places} = np.arange(len({names}))")
        if not any(names for *_, names in plot.tick_names(first)):
            edit.add_setting(marks, f"{first.along_axis}ticks", f"{places}, {names}")
    old = _thickness(first)[1]
    width = edit.fresh("width", "bar_width")
    if loop and len(marks) > 1:
        raise Unfit
    count = _numbered(edit, loop) if loop else (str(len(marks)), "")
    size = f"{_ROOM} / {count[0]}" if loop else spell(_ROOM / len(marks), 3)
    if (
        isinstance(old, ast.Name)
        and (assigned := plot.lineage.assigned(old))
        and assigned.lineno < top.lineno
    ):
        width = old.id
        edit.replace(assigned, size) if not loop else edit.before(top, f"{width} = {size}")
    else:
        edit.before(top, f"{width} = {size}")
    for place, mark in enumerate(marks):
        steps = place - (len(marks) - 1) / 2
        shift = {0: "", 0.5: f"{width} / 2", 1: width}.get(
            abs(steps), f"{spell(abs(steps))} * {width}"
        )
        shift = (
            f" + ({count[1]} - ({count[0]} - 1) / 2) * {width}"
            if loop
            else shift and f" {'+' if steps > 0 else '-'} {shift}"
        )
        edit.replace(mark.along, places + shift)  # type: ignore[arg-type]
        name, node = _thickness(mark)
        edit.replace(node, width) if node else edit.keywords(mark.node, **{name: width})
        base = mark[_base(mark)]
        edit.drop(base)
        if isinstance(base, ast.Name) and loop:
            _forget(edit, base, loop)


def _numbered(edit: Editor, loop: ast.For) -> tuple[str, str]:
    """Code for how many turns a loop has, and for the number of the present one."""
    plot, over = edit.plot, loop.iter
    is_numbered = called(over) == "enumerate" and isinstance(loop.target, ast.Tuple)
    over = over.args[0] if is_numbered else over  # type: ignore[attr-defined]
    number = plot.text(loop.target.elts[0]) if is_numbered else edit.fresh("i", "place")  # type: ignore[attr-defined]
    if not is_numbered:
        target = plot.text(loop.target)
        edit.replace(
            loop.target,
            f"{number}, {f'({target})' if isinstance(loop.target, ast.Tuple) else target}",
        )
        edit.wrap(over, "enumerate({})")
    return turns_of(plot, over), number


def turns_of(plot: Plot, over: ast.expr) -> str:
    """Code for the length of what a loop runs through."""
    if isinstance(over, ast.Call) and called(over) in ("zip", "enumerate"):
        return turns_of(plot, over.args[0])
    if isinstance(over, ast.Call) and called(over) in ("items", "keys", "values"):
        owner = over.func.value  # type: ignore[attr-defined]
        return f"len({plot.text(owner)}{'.columns' * hasattr(plot.value(owner), 'columns')})"
    if isinstance(over, ast.Call) and called(over) == "groupby":
        return f"{plot.text(over)}.ngroups"
    return (
        str(len(over.elts))
        if isinstance(over, ast.List | ast.Tuple)
        else f"len({plot.text(over)}{'.columns' * hasattr(plot.value(over), 'columns')})"
    )


def _forget(edit: Editor, name: ast.Name, loop: ast.For) -> None:
    """The running base of a stack, once nothing stands on it."""
    plot = edit.plot
    uses = [
        n
        for n in plot.tree.parents
        if isinstance(n, ast.Name)
        and n.id == name.id
        and n is not name
        and plot.lineage.scope(n) is plot.lineage.scope(name)
    ]
    statements = {plot.tree.statement(use) for use in uses}
    own = {
        s
        for s in statements
        if getattr(getattr(s, "target", None) or getattr(s, "targets", [None])[0], "id", "")
        == name.id
    }
    for statement in (
        own if own == statements and all(s.lineno <= (loop.end_lineno or 0) for s in own) else ()
    ):
        edit.remove(statement)


LABELS = {"stack-bars": stack, "group-bars": side_by_side}
