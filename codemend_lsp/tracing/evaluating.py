"""What an expression stands for: a module, a figure, a panel, an artist, or nothing of ours."""

from __future__ import annotations

from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.limits import MOST_PANELS
from codemend_lsp.tracing import axes_arrays
from codemend_lsp.tracing.callees import recognise
from codemend_lsp.tracing.containers import (
    all_axes,
    container_call,
    index_value,
    part_of,
    remembered,
)
from codemend_lsp.tracing.drafts import (
    CallDraft,
    FigureDraft,
    Group,
    Helper,
    Library,
    Member,
    PanelDraft,
    Spec,
    Thing,
    figure_of,
    panels_in,
)
from codemend_lsp.tracing.guessing import guess, unbound
from codemend_lsp.tracing.helpers import Helpers
from codemend_lsp.tracing.pyplot_state import Given
from codemend_lsp.tracing.trace import Trace


class Evaluator:
    def __init__(self, trace: Trace, helpers: Helpers) -> None:
        self._trace = trace
        self._helpers = helpers

    def evaluate(self, node: Node) -> Thing:
        match node.kind:
            case "name":
                return self._trace.lookup(node.name) or unbound(self._trace, node.name)
            case "attribute":
                return self._attribute(node)
            case "index":
                return self._index(node)
            case "call":
                return self._call(node)
            case "comprehension":
                return self._comprehension(node)
        things = [self.evaluate(child) for child in node.children]
        if node.kind in ("tuple", "list"):
            return (
                Group(things) if any(things) and axes_arrays.size(things) <= MOST_PANELS else None
            )
        if node.kind in ("group", "keyword") or node.name in ("or", "if"):
            return next(filter(None, things), None)
        return None

    def _attribute(self, node: Node) -> Thing:
        dotted, name = node.dotted, node.name
        if dotted and (known := self._trace.lookup(dotted)):
            return known
        owner = self.evaluate(node.children[0])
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
            return part_of(self._trace, owner, node) or Member(owner, name)
        if isinstance(owner, Spec):
            return Member(owner, name)
        is_own = dotted and dotted.count(".") == 1 and dotted.startswith("self.")
        return guess(self._trace, dotted, None) if dotted and is_own else None

    def _index(self, node: Node) -> Thing:
        base, subscripts = node, list[Node]()
        while base.kind == "index":
            subscript = base.children[1]
            subscripts[:0] = subscript.children if subscript.kind == "tuple" else [subscript]
            base = base.children[0]
        owner = self.evaluate(base)
        if not isinstance(owner, Group | Spec) or not subscripts:
            return owner if isinstance(owner, CallDraft | Member | Library) else None
        indices = [index_value(self._trace, subscript) for subscript in subscripts]
        if isinstance(owner, Group):
            return remembered(self._trace, owner, node, indices)
        firsts = [index.start or 0 if isinstance(index, slice) else index for index in indices]
        if not owner.shape or any(type(first) is not int for first in firsts):
            return Spec(owner.shape)
        rows, columns = owner.shape
        row, column = firsts[:2] if firsts[1:] else divmod(firsts[0], columns)
        return Spec(owner.shape, (row % rows, column % columns))

    def _comprehension(self, node: Node) -> Thing:
        element, target, iterable = node.children
        things = dict(self._trace.frame.things)
        item = axes_arrays.each(
            self.evaluate(iterable),
            self._trace.place,
            self._trace.outline.function_scope(self._trace.place),
        )
        self._trace.bind(target, item)
        result = self.evaluate(element)
        self._trace.frame.things = things
        for panel in panels_in(item):
            if panel.made == self._trace.place:
                panel.naming = None  # its name does not outlive the statement
        if isinstance(result, PanelDraft):
            result.many = result.many or result.made == self._trace.place
            return Group(figure=figure_of(result))
        return result if isinstance(result, CallDraft) else None

    def _call(self, node: Node) -> Thing:
        callee = self.evaluate(node.children[0])
        is_grid = isinstance(callee, Library) and callee.path.endswith(".GridSpec")
        if is_grid and self._trace.canvas.open_figure:
            callee = Member(self._trace.canvas.open_figure, "add_gridspec")
        given: Given = {}
        for index, argument in enumerate(node.children[1:]):
            if argument.kind not in ("constant", "string") and self._trace.may_be_ours(argument):
                thing = self.evaluate(argument)
                if thing and not isinstance(thing, Library | Helper):
                    given[argument.name if argument.kind == "keyword" else index] = thing
        if isinstance(callee, Member):
            self._trace.adopt(callee.owner)
            if isinstance(callee.owner, Spec):
                given["self"] = callee.owner
        if found := recognise(self._trace, node, callee):
            self._trace.adopt(given.get("ax"))
            result = self._trace.canvas.apply(found.call, given, found.data)
            return self._queried(found.call) or result
        if not callee and any(map(figure_of, given.values())):
            callee = self._trace.only_method(node.children[0])
        if isinstance(callee, Helper):
            return self._helpers.call(callee, node, given)
        return self._foreign_call(node, callee, given)

    @staticmethod
    def _queried(call: CallDraft) -> Thing:
        if call.function.name == "plt.gca.get_figure":
            return call.figure
        return (
            all_axes(call.figure)
            if call.figure and call.function.name == "plt.gcf.get_axes"
            else None
        )

    def _foreign_call(self, node: Node, callee: Thing, given: Given) -> Thing:
        name = (
            callee.path.rpartition(".")[2] if isinstance(callee, Library) else node.children[0].name
        )
        if isinstance(callee, Library) and callee.path.startswith(("matplotlib", "mpl_", "*")):
            if name == "GridSpec":
                return Spec(self._trace.canvas.shape(node, self._trace.place))
            if name == "Figure":
                return self._trace.canvas.new_figure()
            if name == "Axes3D" and (figure := figure_of(given.get(0))):
                return self._trace.canvas.new_panel(figure, self._trace.place, projection="3d")
            if name.endswith("inset_axes") and isinstance(host := given.get(0), PanelDraft):
                return self._trace.canvas.inset(host, self._trace.place)
        things = [given.get(index) for index in range(len(node.positional))]
        if (given or callee) and (result := container_call(self._trace, node, callee, things)):
            return result
        if isinstance(callee, Member):
            if figure := figure_of(callee.owner):
                self._trace.canvas.mark(figure, self._trace.place)
        elif name not in ("len", "print", "isinstance", "zip", "enumerate"):
            self._trace.record_use(node, [p for thing in given.values() for p in panels_in(thing)])
        return None
