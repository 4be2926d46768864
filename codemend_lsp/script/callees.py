"""Which catalogued function, or which of the script's own, a call is a call of."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.library import catalog
from codemend_lsp.script.facts import UNKNOWN
from codemend_lsp.script.logical import LogicalLine
from codemend_lsp.script.names import Names
from codemend_lsp.script.outline import MODULE, Place
from codemend_lsp.script.syntax import Node
from codemend_lsp.script.things import Axes, Result, Sheet, Thing

PYPLOT = "matplotlib.pyplot"
_PYLAB = re.compile(r"^(matplotlib\.)?pylab\b")
_UNIMPORTED = {"plt": PYPLOT, "sns": "seaborn", "pd": "pandas", "mpl": "matplotlib"}
_LIBRARIES = ("matplotlib", "seaborn", "pandas")
_TABLE_METHODS = frozenset(["plot", "hist", "boxplot"])
_AXES_NAME = re.compile(r"(?:^|[._])(?:ax|axs|axes|axarr)(?:\d*|_\w+|[A-Z]\w*)$")
_FIGURE_NAME = re.compile(r"(?:^|[._])(?:fig|figure)\d*$")
_TABLE_NAME = re.compile(r"df|data|frame|table|series|^[st]s?$", re.IGNORECASE)
_TABLE_CODE = re.compile(
    r"\[['\"\[]|\b(?:groupby|value_counts|pivot\w*|resample|unstack|[Rr]ead_\w+|DataFrame|Series|load_dataset)\("
)


def is_axes_name(name: str) -> bool:
    return _AXES_NAME.search(name) is not None


def is_figure_name(name: str) -> bool:
    return _FIGURE_NAME.search(name) is not None


@lru_cache(maxsize=4096)
def _is_suggestive(word: str) -> bool:
    return (
        word in _TABLE_METHODS or word in _UNIMPORTED or is_axes_name(word) or is_figure_name(word)
    )


def rc_key(target: Node, library: Callable[[Node], str | None]) -> str | None:
    """Of `plt.rcParams[key] = ...`."""
    if target.kind == "index" and (library(target.children[0]) or "").endswith(".rcParams"):
        key = target.children[1].literal
        return key if isinstance(key, str) else None
    return None


class Callees:
    def __init__(self, names: Names) -> None:
        self._names, self._outline = names, names.outline

    @cached_property
    def imports(self) -> list[tuple[Place, str, str, str]]:
        """Each name that the file imports: where, the name, its meaning and the path written."""
        return [
            (Place(number, part), name, _PYLAB.sub(PYPLOT, meaning), path)
            for number in self._outline.occurrences("import")
            for part, clause in enumerate(self._outline.lines[number].clauses)
            for name, meaning, path in clause.imports
        ]

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return _UNIMPORTED | {name: meaning for _, name, meaning, _ in self.imports if name != "*"}

    @cached_property
    def _starred(self) -> list[str]:
        return [m for _, name, m, _ in self.imports if name == "*" and m in (PYPLOT, "seaborn")]

    @cached_property
    def _functions(self) -> dict[str, int]:
        return {line.name: at for at, line in enumerate(self._outline.lines) if line.head == "def"}

    @cached_property
    def _roots(self) -> frozenset[str]:
        plotting = (name for name, path in self._aliases.items() if path.startswith(_LIBRARIES))
        return frozenset([*plotting, *self._functions])

    def may_plot(self, line: LogicalLine) -> bool:
        """A quick test, which spares most lines from being parsed."""
        is_call = "(" in line.gist or "rcParams" in line.words
        return is_call and (
            bool(self._starred)
            or not self._roots.isdisjoint(line.words)
            or any(map(_is_suggestive, line.words))
            or "Axes" in self._outline.lines[self._outline.top(0)].words
        )

    def library(self, node: Node, place: Place) -> str | None:
        """The dotted path in a plotting library that a name stands for."""
        root, dot, rest = (node.dotted or "").partition(".")
        path = self._aliases.get(root)
        if path is None and root and self._starred:
            is_pyplot = self._starred[-1] == PYPLOT and catalog().member(
                "pyplot", root + dot + rest
            )
            if is_pyplot or root in ("gca", "gcf", "sca", "rcParams"):
                path = f"{PYPLOT}.{root}"
        if path is None or not path.startswith(_LIBRARIES):
            return None
        bound = self._names.binding(root, place)
        return _PYLAB.sub(PYPLOT, path + dot + rest) if not bound or bound.how == "import" else None

    def function(self, call: Node, place: Place, receiver: Thing) -> tuple[Function, str] | None:
        callee = call.children[0]
        kind, method = "", callee.name
        if isinstance(receiver, Axes):
            function = catalog().member("axes", f"{receiver.path}.{method}".lstrip("."))
        elif isinstance(receiver, Sheet):
            function = catalog().member("figure", method)
        elif isinstance(receiver, Result):
            path = f"{receiver.path}.{method}".lstrip(".")
            function = catalog().function(f"{receiver.call.function}.{path}")
        elif path := self.library(callee, place) or "":
            function = _library_function(path)
        elif callee.kind == "attribute" and receiver is None:
            function, kind = self._table_function(callee, place)
        else:
            return None
        if function and catalog().kinds(function.name):
            stated = self._names.literal(call.keyword("kind"), place)
            kind = kind or (stated if isinstance(stated, str) else "")
            kind = "kde" if kind == "density" else kind
            kind = (
                kind
                if kind in catalog().kinds(function.name)
                else catalog().default_kind(function.name)
            )
            function = catalog().function(function.name, kind)
        return (function, kind) if function else None

    def _table_function(self, callee: Node, place: Place) -> tuple[Function | None, str]:
        owner = callee.children[0]
        is_kind = owner.kind == "attribute" and owner.name == "plot"
        if is_kind and callee.name in (*catalog().kinds("df.plot"), "density"):
            return catalog().function("df.plot"), callee.name
        if callee.name in _TABLE_METHODS and self._may_be_table(owner, place):
            return catalog().function(f"df.{callee.name}"), ""
        return None, ""

    def _may_be_table(self, node: Node, place: Place, depth: int = 0) -> bool:
        if _TABLE_CODE.search(self._outline.source(place.line, node)[:400]):
            return True
        while node.children and node.kind in ("attribute", "call", "index", "group", "operation"):
            if node.kind == "attribute" and (node.dotted or "").startswith("self."):
                break
            node = node.children[0]
        if self._aliases.get(node.name) == "pandas":
            return True
        origin = self._names.assigned(node, place)
        if origin and depth < 6 and self._may_be_table(*origin, depth + 1):
            return True
        is_made = origin and origin[0].kind == "call" and origin[0].children[0].name[:1].isupper()
        uses_pandas = any(meaning.startswith("pandas") for _, _, meaning, _ in self.imports)
        return not is_made and (bool(_TABLE_NAME.search(node.name)) or (uses_pandas and not origin))

    def may_be_artist(self, name: str, place: Place, method: str, is_figure: bool) -> bool:
        """Whether a name that sounds like an Axes or a figure is not known to be something else."""
        origin = self._names.binding(name, place)
        if origin and origin.how == "assigned" and origin.node:
            is_plotly = any(m.startswith(("plotly", "bokeh")) for _, _, m, _ in self.imports)
            if is_plotly or self._names.literal(origin.node, origin.place) not in (UNKNOWN, None):
                return False
        return catalog().member("figure" if is_figure else "axes", method) is not None

    def is_annotated(self, name: str, place: Place) -> bool:
        bound = self._names.binding(name, place)
        notes = bound.node.children if bound and bound.node and bound.how == "parameter" else ()
        return any(node.name == "Axes" for note in notes for node in note.walk())

    def definition(self, callee: Node, place: Place) -> int | None:
        """The `def` line of a function or method of the script."""
        if callee.name not in self._functions:
            return None
        if callee.kind == "attribute":
            return self._functions[callee.name] if callee.children[0].name == "self" else None
        bound = self._names.binding(callee.name, place)
        return bound.place.line if bound and bound.how == "def" else None

    def words_in(self, header: int) -> frozenset[str]:
        lines = self._outline.lines[header + 1 : self._outline.end(header)]
        return frozenset().union(*(line.words for line in lines))

    def callers(self, header: int) -> list[int]:
        """The lines outside a function that may call it."""
        outline, end = self._outline, self._outline.end(header)
        named = outline.occurrences(outline.lines[header].name) if header != MODULE else ()
        return [line for line in named if not header <= line < end and not outline.lines[line].name]


def _library_function(path: str) -> Function | None:
    module, _, rest = path.partition(".")
    if module == "matplotlib":
        rest = rest.removeprefix("pyplot.")
        is_pyplot = path.startswith(PYPLOT) or rest.startswith(("rc", "style."))
        return (
            catalog().member("pyplot", "figure" if rest == "figure.Figure" else rest)
            if is_pyplot or rest == "figure.Figure"
            else None
        )
    return catalog().function(f"{'sns' if module == 'seaborn' else 'pd'}.{rest}") if rest else None
