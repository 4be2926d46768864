"""What a name stands for when the trace has not seen it bound."""

from __future__ import annotations

import re

from codemend_lsp.syntax import conventions
from codemend_lsp.tracing.drafts import (
    Group,
    Helper,
    Library,
    Thing,
)
from codemend_lsp.tracing.names import Binding
from codemend_lsp.tracing.trace import Trace


def unbound(trace: Trace, name: str) -> Thing:
    """A name that the trace has bound to nothing of ours."""
    found = trace.names.binding(name, trace.place)
    if (found is None or found.how == "parameter") and name in conventions.MODULES:
        return Library(conventions.MODULES[name])
    if found and found.how == "import":
        return Library(found.path)
    if found and found.how == "def":
        return Helper(found.place.line, trace.frame_of(found.place))
    if found:
        trace.reads.add(found.place.line)
    thing = guess(trace, name, found)
    if not (thing or found) and trace.imports.starred:
        return Library(f"*.{name}")
    return thing


def guess(trace: Trace, name: str, found: Binding | None) -> Thing:
    """A figure or axes that comes from elsewhere, going by its name or by how it is used."""
    last, node = name.rpartition(".")[2], found.node if found else None
    is_parameter = bool(found and found.how == "parameter")
    annotation = node.children[0].name if is_parameter and node and node.children else ""
    is_array, is_figure = conventions.IS_ARRAY(last), conventions.IS_FIGURE(last)
    if last in ("figure", "axes", "axis") and not found and trace.imports.starred:
        return None
    if is_array and annotation != "Axes":
        is_array = (
            None if _follows(trace, name, r"\.(?!flat|ravel|T\b|reshape|shape)\w") else is_array
        )
    elif not (is_figure or annotation.startswith("Axes")):
        usual = conventions.IS_AXES(last) and not last.endswith("axis")
        receives = f"{name}." in trace.outline.lines[trace.place.line].gist
        if not (usual or (receives and _follows(trace, name, rf"\.{conventions.AXES_METHODS}\("))):
            return None
    if found and not is_parameter and not _may_come_from_matplotlib(trace, found):
        return None
    canvas, made = trace.canvas, found.place if found and not is_parameter else None
    figure = canvas.figure()
    thing: Thing = figure
    if is_array and annotation != "Axes":
        thing = Group(figure=figure, dimensions=0)
    elif not is_figure:
        unnamed = figure.current if figure.current and not figure.current.naming else None
        thing = unnamed or canvas.new_panel(figure, made)
        thing.many = thing.many or bool(found and found.how == "loop")
    trace.bind_name(name, thing, made, at=found.place if found else None)
    return thing


def _follows(trace: Trace, name: str, pattern: str) -> bool:
    """Whether the pattern follows the name anywhere in the script."""
    return trace.anywhere(rf"{re.escape(name)}(?<![\w.]{re.escape(name)}){pattern}")


def _may_come_from_matplotlib(trace: Trace, found: Binding) -> bool:
    node = found.node and found.node.bare
    if node is None or (
        found.how == "assigned" and trace.data.kind(node, found.place) not in ("unknown", "object")
    ):
        return False
    if node.kind == "constant" or found.how == "updated":
        return False
    if found.how == "loop" and node.kind == "call" and node.children[0].name == "range":
        return False
    maker = node.children[0].name if node.kind == "call" else ""
    while node.kind in ("call", "attribute", "index"):
        node = node.children[0]
    root = trace.names.binding(node.name, found.place) if node.kind == "name" else None
    if root and root.path.startswith(conventions.OTHER_PLOTTERS):
        return False
    return not maker[:1].isupper() or bool(root and root.path.startswith(("matplotlib", "mpl_")))
