"""What else sits on an axis at the data's own scale: limits, ticks, rules and notes."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.understanding.numbers import spell

_SCALE_KEYWORDS = ("xlim", "ylim", "xticks", "yticks", "vmin", "vmax", "center")


class Guide(NamedTuple):
    role: str  # "scale" for limits and ticks, else "rule" or "note"
    call: ast.Call
    places: list[ast.expr]  # its coordinates on the axis


def guides(plot: Plot, mark: Mark, axis: str) -> Iterator[Guide]:
    across, side = ("v", 0) if axis == "x" else ("h", 1)
    for name in ("vmin", "vmax", "center") if axis == "c" else ():
        yield from (Guide("scale", mark.node, [each]) for each in [mark[name]] if each)
    for call in plot.beside(mark) if axis != "c" else ():
        name = call.function.rpartition(".")[2]
        if not call.parens or not call.function.startswith(("plt.", "df.")):
            continue
        node = plot.node(call)
        given = [*node.args, *(k.value for k in node.keywords if k.arg not in (None, "auto"))]
        if name == f"{axis}lim":
            yield Guide("scale", node, given)
        elif (
            name == f"{axis}ticks"
            and (ticks := argument(node, "ticks", 0))
            and literal(ticks) != []
        ):
            yield Guide("scale", node, [ticks])
        elif name in ("set", "plot"):
            own = (argument(node, f"{axis}{what}") for what in ("lim", "ticks"))
            yield from (Guide("scale", node, [each]) for each in own if each)
        elif name in (f"ax{across}line", f"{across}lines"):
            yield Guide("rule", node, [each] if (each := argument(node, axis, 0)) else [])
        elif name == f"ax{across}span":
            ends = (argument(node, f"{axis}{end}", at) for at, end in enumerate(("min", "max")))
            yield Guide("rule", node, [each for each in ends if each])
        elif name == "text" and not argument(node, "transform"):
            yield Guide("note", node, [each] if (each := argument(node, axis, side)) else [])
        elif name == "annotate" and not argument(node, "xycoords"):
            points = [
                argument(node, "xy", 1),
                None if argument(node, "textcoords") else argument(node, "xytext", 2),
            ]
            pairs = [each for each in points if each]
            yield Guide(
                "note",
                node,
                [p.elts[side] if isinstance(p, ast.Tuple | ast.List) else p for p in pairs],
            )


def free_scales(edit: Editor, mark: Mark, axis: str) -> None:
    for guide in guides(edit.plot, mark, axis):
        if guide.role == "scale":
            free_scale(edit, guide)


def note_text(guide: Guide) -> ast.expr | None:
    is_text = called(guide.call) == "text"
    return argument(guide.call, *(("s", 2) if is_text else ("text", 0)))


def free_scale(edit: Editor, guide: Guide) -> None:
    """Removes limits or ticks that were chosen for other numbers."""
    if all(literal(place) in (0, None) for place in guide.places):
        return
    name = getattr(edit.plot.tree.parents[guide.places[0]], "arg", "")
    is_one_of_many = len(guide.call.keywords) > 1 or called(guide.call) != "set"
    if name in _SCALE_KEYWORDS and is_one_of_many:
        edit.drop(guide.places[0])
    else:
        edit.remove(guide.call)


def reads_the_marks(plot: Plot, guide: Guide) -> bool:
    """Whether it is placed by the artists, as with `bar.get_height()`, and so follows them."""
    nodes = (node for place in guide.places for node in plot.lineage.upstream([place]))
    return any(getattr(node, "attr", "").startswith("get_") for node in nodes)


def _rescale_gap(edit: Editor, guide: Guide, factor: float | None) -> None:
    """The 5 in `height + 5`, which lifts a note off its bar."""
    for place in guide.places if guide.role == "note" else ():
        if (
            isinstance(place, ast.BinOp)
            and isinstance(place.op, ast.Add)
            and isinstance(gap := literal(place.right), int | float)
        ):
            left, right = edit.plot.tree.span(place.left), edit.plot.tree.span(place.right)
            edit.replace(
                Span(left.end, right.end), f" + {spell(gap * factor, 2)}" if factor else ""
            )


def follow(
    edit: Editor,
    marks: list[Mark],
    axis: str,
    move: Callable[[ast.expr], None] | None,
    factor: float | None = None,
) -> None:
    """`move` takes a coordinate to the new scale. Without it, there is no such mapping."""
    plot = edit.plot
    for guide in (each for own in plot.by_panel(marks) for each in guides(plot, own[0], axis)):
        nodes = [node for place in guide.places for node in plot.lineage.upstream([place])]
        if not edit.once(guide.call, axis, *guide.places) or edit.is_changed(guide.call):
            continue
        if reads_the_marks(plot, guide) or any(map(edit.is_changed, nodes)):
            _rescale_gap(edit, guide, factor)
            continue
        is_computed = guide.role == "note" and not isinstance(plot.value(note_text(guide)), str)
        if move and not is_computed:
            for place in guide.places:
                move(place)
            names = argument(guide.call, "labels", 1) if "ticks" in called(guide.call) else None
            if isinstance(texts := plot.value(names), list) and all(
                f"{t}"[:1].isdigit() for t in texts
            ):
                edit.drop(names)  # they spell the old numbers
        elif guide.role == "scale":
            free_scale(edit, guide)
        elif guide.role == "note" or any(literal(place) != 0 for place in guide.places):
            discard(edit, guide)


def leave(edit: Editor, nodes: Sequence[ast.expr]) -> None:
    """Code that may no longer fit stays, and the row says so."""
    if nodes and edit.once("left"):
        edit.remarks.append(f"though line {nodes[0].lineno} still goes by the old data")
        edit.doubt(0.5)


def value_labels(plot: Plot, mark: Mark) -> list[Guide]:
    """The notes that a loop places by the data, and so stay where the marks were."""
    notes = (each for each in guides(plot, mark, mark.value_axis) if each.role == "note")
    return [n for n in notes if plot.lineage.loops(n.call) and not reads_the_marks(plot, n)]


def discard(edit: Editor, guide: Guide) -> None:
    """A note or rule that would be left behind goes, and the row says so."""
    statement = edit.plot.tree.statement(guide.call)
    loops = edit.plot.lineage.loops(guide.call)
    if not isinstance(statement, ast.Expr):
        raise Declined(f"The {guide.role} on line {statement.lineno} would be left behind.")
    edit.remove(loops[0] if loops and loops[0].body == [statement] else statement)
    edit.remarks.append(f"without the {guide.role} on line {statement.lineno}")
    edit.sureness = min(edit.sureness, 0.6)
