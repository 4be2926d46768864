"""What an expression stands for: a module, a figure, a panel, an artist, or nothing of ours."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from codemend_lsp.syntax import conventions
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.limits import MOST_PANELS
from codemend_lsp.tracing import axes_arrays
from codemend_lsp.tracing.drafts import (
    CallDraft,
    Each,
    FigureDraft,
    Group,
    Helper,
    Library,
    Member,
    Naming,
    PanelDraft,
    Spec,
    Thing,
    figure_of,
    panels_in,
)
from codemend_lsp.tracing.names import Binding

if TYPE_CHECKING:
    from codemend_lsp.tracing.tracer import Tracer

_SLICE = re.compile(r"\s*(-?\d+)?\s*:\s*(-?\d+)?\s*(?::\s*(-?[1-9]\d*)?\s*)?")
_GRID_AXES = ("ax", "ax_joint", "ax_heatmap")


def evaluate(tracer: Tracer, node: Node) -> Thing:
    match node.kind:
        case "name":
            return tracer.lookup(node.name) or _unbound(tracer, node.name)
        case "attribute":
            return _attribute(tracer, node)
        case "index":
            return _index(tracer, node)
        case "call":
            return tracer.call(node)
        case "comprehension":
            return _comprehension(tracer, node)
    things = [evaluate(tracer, child) for child in node.children]
    if node.kind in ("tuple", "list"):
        return Group(things) if any(things) and axes_arrays.size(things) <= MOST_PANELS else None
    if node.kind in ("group", "keyword") or node.name in ("or", "if"):
        return next(filter(None, things), None)
    return None


def _unbound(tracer: Tracer, name: str) -> Thing:
    """A name that the trace has bound to nothing of ours."""
    found = tracer.names.binding(name, tracer.place)
    if found is None and name in conventions.MODULES:
        return Library(conventions.MODULES[name])
    if found and found.how == "import":
        return Library(found.path)
    if found and found.how == "def":
        return Helper(found.place.line, tracer.frame_of(found.place))
    if found:
        tracer.reads.add(found.place.line)
    thing = _guess(tracer, name, found)
    if not (thing or found) and tracer.imports.starred:
        return Library(f"*.{name}")
    return thing


def _guess(tracer: Tracer, name: str, found: Binding | None) -> Thing:
    """A figure or axes that comes from elsewhere, going by its name or by how it is used."""
    last, node = name.rpartition(".")[2], found.node if found else None
    is_parameter = bool(found and found.how == "parameter")
    annotation = node.children[0].name if is_parameter and node and node.children else ""
    is_array, is_figure = conventions.IS_ARRAY(last), conventions.IS_FIGURE(last)
    if last in ("figure", "axes", "axis") and not found and tracer.imports.starred:
        return None
    if is_array and annotation != "Axes":
        is_array = (
            None if _follows(tracer, name, r"\.(?!flat|ravel|T\b|reshape|shape)\w") else is_array
        )
    elif not (is_figure or annotation.startswith("Axes")):
        usual = conventions.IS_AXES(last) and not last.endswith("axis")
        receives = f"{name}." in tracer.outline.lines[tracer.place.line].gist
        if not (usual or (receives and _follows(tracer, name, rf"\.{conventions.AXES_METHODS}\("))):
            return None
    if found and not is_parameter and not _may_come_from_matplotlib(tracer, found):
        return None
    canvas, made = tracer.canvas, found.place if found and not is_parameter else None
    figure = canvas.figure()
    thing: Thing = figure
    if is_array and annotation != "Axes":
        thing = Group(figure=figure, dimensions=0)
    elif not is_figure:
        unnamed = figure.current if figure.current and not figure.current.naming else None
        thing = unnamed or canvas.new_panel(figure, made)
        thing.many = thing.many or bool(found and found.how == "loop")
    tracer.bind_name(name, thing, made, at=found.place if found else None)
    return thing


def _follows(tracer: Tracer, name: str, pattern: str) -> bool:
    """Whether the pattern follows the name anywhere in the script."""
    return tracer.anywhere(rf"{re.escape(name)}(?<![\w.]{re.escape(name)}){pattern}")


def _may_come_from_matplotlib(tracer: Tracer, found: Binding) -> bool:
    node = found.node and found.node.bare
    if node is None or (
        found.how == "assigned" and tracer.data.kind(node, found.place) not in ("unknown", "object")
    ):
        return False
    if node.kind == "constant" or found.how == "updated":
        return False
    if found.how == "loop" and node.kind == "call" and node.children[0].name == "range":
        return False
    maker = node.children[0].name if node.kind == "call" else ""
    while node.kind in ("call", "attribute", "index"):
        node = node.children[0]
    root = tracer.names.binding(node.name, found.place) if node.kind == "name" else None
    if root and root.path.startswith(conventions.OTHER_PLOTTERS):
        return False
    return not maker[:1].isupper() or bool(root and root.path.startswith(("matplotlib", "mpl_")))


def _attribute(tracer: Tracer, node: Node) -> Thing:
    dotted, name = node.dotted, node.name
    if dotted and (known := tracer.lookup(dotted)):
        return known
    owner = evaluate(tracer, node.children[0])
    if isinstance(owner, Library):
        return Library(f"{owner.path}.{name}")
    if isinstance(owner, Member):
        return Member(owner.owner, f"{owner.path}.{name}")
    if isinstance(owner, Group):
        if name == "flat":
            return axes_arrays.flattened(owner)
        return axes_arrays.transposed(owner) if name == "T" else Member(owner, name)
    if isinstance(owner, FigureDraft):
        return all_axes(owner) if name == "axes" else Member(owner, name)
    if isinstance(owner, PanelDraft | CallDraft):
        return _part_of(tracer, owner, node) or Member(owner, name)
    if isinstance(owner, Spec):
        return Member(owner, name)
    is_own = dotted and dotted.count(".") == 1 and dotted.startswith("self.")
    return _guess(tracer, dotted, None) if dotted and is_own else None


def all_axes(figure: FigureDraft) -> Group:
    known = [panel for panel in figure.panels if not panel.many]
    return Group(list(known)) if known else Group(figure=figure)


def _part_of(tracer: Tracer, owner: PanelDraft | CallDraft, node: Node) -> Thing:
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
            return _remembered(tracer, Group(figure=owner.figure), node, [0])
        return owner.panel
    if node.name in ("axes", "axes_dict"):
        if owner.panel.many:
            return Group(figure=owner.figure, dimensions=0)
        return Group([Group([owner.panel])], dimensions=2)
    return None


def _index(tracer: Tracer, node: Node) -> Thing:
    base, subscripts = node, list[Node]()
    while base.kind == "index":
        subscript = base.children[1]
        subscripts[:0] = subscript.children if subscript.kind == "tuple" else [subscript]
        base = base.children[0]
    owner = evaluate(tracer, base)
    if not isinstance(owner, Group | Spec) or not subscripts:
        return owner if isinstance(owner, CallDraft | Member | Library) else None
    indices = [_index_value(tracer, subscript) for subscript in subscripts]
    if isinstance(owner, Group):
        return _remembered(tracer, owner, node, indices)
    firsts = [index.start or 0 if isinstance(index, slice) else index for index in indices]
    if not owner.shape or any(type(first) is not int for first in firsts):
        return Spec(owner.shape)
    rows, columns = owner.shape
    row, column = firsts[:2] if firsts[1:] else divmod(firsts[0], columns)
    return Spec(owner.shape, (row % rows, column % columns))


def _index_value(tracer: Tracer, node: Node) -> Any:
    if node.kind == "slice":
        found = _SLICE.fullmatch(tracer.source(node))
        return (
            slice(*(int(part) if part else None for part in found.groups()))
            if found
            else slice(None)
        )
    literal = tracer.names.literal(node, tracer.place)
    if node.kind == "name" and tracer.outline.changes_in_loop(node.name, tracer.place):
        return None
    return None if literal is UNKNOWN else literal


def _remembered(tracer: Tracer, group: Group, node: Node, indices: list[Any]) -> Thing:
    """`axs[i]` is the same panel each time that one loop says it."""
    outline, text = tracer.outline, tracer.source(node)
    varies = None in indices
    words = {part.name for part in node.walk()}
    scope = (
        outline.loop_scope(tracer.place, words) if varies else outline.function_scope(tracer.place)
    )
    key = (text.replace(" ", ""), scope)
    picked = tracer.picked.setdefault(group.figure or group, {})
    if key not in picked:
        made = group.naming.made if group.naming else None
        if not group.figure:
            thing = axes_arrays.pick(group, indices, made or tracer.place, scope)
        elif len(indices) < group.dimensions or any(isinstance(i, slice) for i in indices):
            thing = Group(figure=group.figure)
        else:
            thing = axes_arrays.unknown_panel(group.figure, made, scope, many=varies)
        if isinstance(thing, PanelDraft) and not thing.naming:
            thing.naming = Naming(text, made, max(scope, thing.scope, key=len), tracer.frame)
        picked[key] = thing
    return picked[key]


def _comprehension(tracer: Tracer, node: Node) -> Thing:
    element, target, iterable = node.children
    things = dict(tracer.frame.things)
    item = axes_arrays.each(
        evaluate(tracer, iterable), tracer.place, tracer.outline.function_scope(tracer.place)
    )
    tracer.bind(target, item)
    result = evaluate(tracer, element)
    tracer.frame.things = things
    for panel in panels_in(item):
        if panel.made == tracer.place:
            panel.naming = None  # its name does not outlive the statement
    if isinstance(result, PanelDraft):
        result.many = result.many or result.made == tracer.place
        return Group(figure=figure_of(result))
    return result if isinstance(result, CallDraft) else None


def container_call(tracer: Tracer, node: Node, callee: Thing, things: list[Thing]) -> Thing:
    """`zip(axs, names)`, `axs.flatten()` and the like."""
    name, place = node.children[0].name, tracer.place
    scope = tracer.outline.loop_scope(place)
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
        rows = tracer.names.items(node, place)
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
