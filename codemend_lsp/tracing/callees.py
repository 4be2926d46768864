"""Which catalogued function a call names, and on what it is called."""

from __future__ import annotations

from typing import NamedTuple

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.library import catalog
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.imports import PYPLOT
from codemend_lsp.tracing.data_kinds import PANDAS
from codemend_lsp.tracing.drafts import (
    CallDraft,
    FigureDraft,
    Library,
    Member,
    PanelDraft,
    Spec,
    Thing,
)
from codemend_lsp.tracing.trace import Trace

_PANDAS_KEYWORDS = {
    "kind",
    "x",
    "y",
    "ax",
    "figsize",
    "stacked",
    "subplots",
    "rot",
    "bins",
    "by",
    "column",
}
_KIND_ALIASES = {"density": "kde"}


class Recognised(NamedTuple):
    call: CallDraft
    data: str = ""  # what pandas is asked to plot: "table", "series" or "unknown"


def recognise(trace: Trace, node: Node, callee: Thing) -> Recognised | None:
    if isinstance(callee, Library):
        function = library_function(callee.path, trace.imports.starred)
        pyplot = bool(function and function.name.startswith("plt."))
        return Recognised(_draft(trace, function, node, pyplot)) if function else None
    if isinstance(callee, Member):
        return _member(trace, node, callee)
    return None if callee else _pandas(trace, node)


def library_function(path: str, starred: list[str]) -> Function | None:
    if path.startswith("*."):
        found = (library_function(module + path[1:], []) for module in starred)
        return next(filter(None, found), None)
    for module in PYPLOT:
        if path.startswith(f"{module}."):
            return catalog().member("pyplot", path[len(module) + 1 :])
    package, _, rest = path.partition(".")
    if package == "matplotlib":
        function = catalog().member("pyplot", rest)
        return function if function and function.role == "style" else None
    prefix = {"seaborn": "sns", "pandas": "pd"}.get(package)
    return catalog().function(f"{prefix}.{rest}") if prefix else None


def _draft(trace: Trace, function: Function, node: Node, pyplot: bool, kind: str = "") -> CallDraft:
    if kinds := catalog().kinds(function.name):
        stated = kind or str(trace.names.literal(node.keyword("kind"), trace.place))
        stated = _KIND_ALIASES.get(stated, stated)
        kind = stated if stated in kinds else kinds[0]
        function = catalog().function(function.name, kind) or function
    return CallDraft(function, kind, node, trace.place, pyplot)


def _member(trace: Trace, node: Node, callee: Member) -> Recognised | None:
    owner, path = callee.owner, callee.path
    source = (
        owner.call if isinstance(owner, Spec) else owner if isinstance(owner, CallDraft) else None
    )
    if source:
        function = catalog().function(f"{source.function.name}.{path}")
    elif isinstance(owner, PanelDraft) and path.startswith("legend_."):
        function = catalog().function(path.replace("legend_", "plt.gca.get_legend", 1))
    elif isinstance(owner, PanelDraft | FigureDraft):
        function = catalog().member("axes" if isinstance(owner, PanelDraft) else "figure", path)
    else:
        return None
    if function is None:
        return None
    call = _draft(trace, function, node, pyplot=False)
    if source:
        call.source, call.panel, call.figure = source, source.panel, source.figure
    elif isinstance(owner, PanelDraft):
        call.panel = owner
    elif isinstance(owner, FigureDraft):
        call.figure = owner
    return Recognised(call)


def _pandas(trace: Trace, node: Node) -> Recognised | None:
    callee = node.children[0]
    if callee.kind != "attribute":
        return None
    table, method, kind = callee.children[0], callee.name, ""
    if table.kind == "attribute" and table.name == "plot":
        table, method, kind = table.children[0], "plot", method
        if _KIND_ALIASES.get(kind, kind) not in catalog().kinds("df.plot"):
            return None
    function = catalog().function(f"df.{method}") if method in ("plot", "hist", "boxplot") else None
    if function is None:
        return None
    data = trace.data.kind(table, trace.place)
    if data == "unknown":
        column = table.kind == "index" and table.children[1].kind == "string"
        keywords = {child.name for child in node.children if child.kind == "keyword"}
        in_use = not trace.imports.packages.isdisjoint(("pandas", "seaborn"))
        plausible = in_use or not trace.imports.packages
        telling = (
            kind or "kind" in keywords or (plausible and (column or keywords & _PANDAS_KEYWORDS))
        )
        if not (telling or (in_use and not node.positional)) or table.dotted == "self":
            return None
        data = "series" if column else data
    elif data not in PANDAS:
        return None
    return Recognised(_draft(trace, function, node, False, kind), data)
