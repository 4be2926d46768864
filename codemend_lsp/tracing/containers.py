"""Panels taken out of what holds them: arrays, lists, figures and seaborn's grids."""

from __future__ import annotations

import re
from typing import Any

from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.tracing import axes_arrays
from codemend_lsp.tracing.drafts import (
    CallDraft,
    Each,
    FigureDraft,
    Group,
    Member,
    Naming,
    PanelDraft,
    Thing,
)
from codemend_lsp.tracing.trace import Trace

_SLICE = re.compile(r"\s*(-?\d+)?\s*:\s*(-?\d+)?\s*(?::\s*(-?[1-9]\d*)?\s*)?")
_GRID_AXES = ("ax", "ax_joint", "ax_heatmap")


def all_axes(figure: FigureDraft) -> Group:
    known = [panel for panel in figure.panels if not panel.many]
    return Group(list(known)) if known else Group(figure=figure)


def part_of(trace: Trace, owner: PanelDraft | CallDraft, node: Node) -> Thing:
    """`ax.figure`, `line.axes`, and the figure and axes of a seaborn grid."""
    if node.name in ("figure", "fig"):
        return owner.figure
    if isinstance(owner, PanelDraft):
        return owner if node.name == "axes" else None
    if not (owner.function.returns or "").endswith("Grid") or not owner.panel:
        return owner.panel if node.name == "axes" else None
    if node.name == "savefig" and owner.figure:
        return Member(owner.figure, "savefig")
    if node.name in _GRID_AXES:
        if owner.panel.many:
            return remembered(trace, Group(figure=owner.figure), node, [0])
        return owner.panel
    if node.name in ("axes", "axes_dict"):
        if owner.panel.many:
            return Group(figure=owner.figure, dimensions=0)
        return Group([Group([owner.panel])], dimensions=2)
    return None


def index_value(trace: Trace, node: Node) -> Any:
    if node.kind == "slice":
        found = _SLICE.fullmatch(trace.source(node))
        return (
            slice(*(int(part) if part else None for part in found.groups()))
            if found
            else slice(None)
        )
    literal = trace.names.literal(node, trace.place)
    if node.kind == "name" and trace.outline.changes_in_loop(node.name, trace.place):
        return None
    return None if literal is UNKNOWN else literal


def remembered(trace: Trace, group: Group, node: Node, indices: list[Any]) -> Thing:
    """`axs[i]` is the same panel each time that one loop says it."""
    outline, text = trace.outline, trace.source(node)
    varies = None in indices
    words = {part.name for part in node.walk()}
    scope = (
        outline.loop_scope(trace.place, words) if varies else outline.function_scope(trace.place)
    )
    key = (text.replace(" ", ""), scope)
    picked = trace.picked.setdefault(group.figure or group, {})
    if key not in picked:
        made = group.naming.made if group.naming else None
        if not group.figure:
            thing = axes_arrays.pick(group, indices, made or trace.place, scope)
        elif len(indices) < group.dimensions or any(isinstance(i, slice) for i in indices):
            thing = Group(figure=group.figure)
        else:
            thing = axes_arrays.unknown_panel(group.figure, made, scope, many=varies)
        if isinstance(thing, PanelDraft) and not thing.naming:
            thing.naming = Naming(text, made, max(scope, thing.scope, key=len), trace.frame)
        picked[key] = thing
    return picked[key]


def container_call(trace: Trace, node: Node, callee: Thing, things: list[Thing]) -> Thing:
    """`zip(axs, names)`, `axs.flatten()` and the like."""
    name, place = node.children[0].name, trace.place
    scope = trace.outline.loop_scope(place)
    if isinstance(callee, Member) and isinstance(group := callee.owner, Group):
        if name in ("flatten", "ravel", "values") or (name == "reshape" and len(things) == 1):
            return axes_arrays.flattened(group)
        if name == "items":
            return Each(Group([None, axes_arrays.each(axes_arrays.flattened(group), place, scope)]))
        if name == "append" and things and isinstance(added := things[0], PanelDraft):
            group.items.append(added)
        return group if name in ("tolist", "copy", "squeeze") else None
    first = things[0] if things else None
    if name == "zip":
        rows = trace.names.items(node, place)
        if rows is not None:
            things = [
                Group(t.items[: len(rows)]) if isinstance(t, Group) and t.items else t
                for t in things
            ]
        return Each(Group([axes_arrays.each(thing, place, scope) for thing in things]))
    if name == "enumerate":
        return Each(Group([None, axes_arrays.each(first, place, scope)]))
    if isinstance(first, Group) and name == "ravel":
        return axes_arrays.flattened(first)
    if isinstance(first, Group) and name == "reversed" and not first.figure:
        return Group(first.items[::-1])
    keeps = name in ("list", "tuple", "array", "asarray", "atleast_1d", "atleast_2d", "reversed")
    return first if keeps else None
