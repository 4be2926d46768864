"""A drawing call's data, however its library takes it."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.syntax.tree import Tree, argument, literal
from codemend_lsp.tables.steps import as_column, level

# The form of each function, with its parameters for positions and for values.
_MATPLOTLIB = {
    **dict.fromkeys(
        ("plot", "semilogx", "semilogy", "loglog", "step", "errorbar"), ("line", "x", "y")
    ),
    "stem": ("line", "", ""),
    "scatter": ("point", "x", "y"),
    "bar": ("bar", "x", "height"),
    "barh": ("bar", "y", "width"),
    "fill_between": ("band", "x", "y1"),
    "stackplot": ("area", "x", ""),
    "hist": ("histogram", None, "x"),
    "boxplot": ("box", None, "x"),
    "violinplot": ("violin", None, "dataset"),
    "pie": ("pie", None, "x"),
    **dict.fromkeys(("imshow", "matshow"), ("image", None, "X")),
}
_KINDS = {
    "line": "line", "point": "line", "scatter": "point", "reg": "point", "lm": "point",
    "strip": "swarm", "swarm": "swarm", "bar": "bar", "barh": "bar", "count": "bar", "area": "area",
    "hist": "histogram", "kde": "histogram", "ecdf": "histogram", "box": "box", "boxen": "box",
    "violin": "violin", "pie": "pie", "heatmap": "image",
}  # fmt: skip
BY_CATEGORY = ("bar", "pie", "box", "violin", "swarm")
SEQUENCES = ("line", "point", "bar", "area", "band")
MEASURED = (*SEQUENCES, "histogram", "box", "violin", "swarm", "image")


@dataclass(eq=False)
class Mark:
    """With a `frame`, `along` and `values` name its columns; without one, they are the data."""

    call: Call
    node: ast.Call
    library: str  # "plt", "df" or "sns"
    kind: str  # the library's own word: "barh", "count", "errorbar"
    form: str
    along: ast.expr | None
    values: list[ast.expr]
    frame: ast.expr | None = None
    sideways: bool = False  # its values lie along x

    def __getitem__(self, name: str) -> ast.expr | None:
        """The argument for a parameter, under any of its names."""
        found = [each for each in self.call.arguments if not each.stars]
        nodes = [*(a for a in self.node.args if not isinstance(a, ast.Starred))]
        nodes += [keyword.value for keyword in self.node.keywords if keyword.arg]
        pairs = zip(found, nodes, strict=False)
        return next((node for own, node in pairs if name in (own.name, own.keyword)), None)

    @property
    def value(self) -> ast.expr | None:
        return next(iter(self.values), None)

    @property
    def base(self) -> ast.expr | None:
        """What a stacked bar stands on."""
        return (self["bottom"] or self["left"]) if self.form == "bar" else None

    @property
    def errors(self) -> ast.expr | None:
        return self[f"{self.value_axis}err"]

    @property
    def is_in_each_panel(self) -> bool:
        return bool(self.call.panel and self.call.panel.many)

    @property
    def value_axis(self) -> str:
        """Or "c", for the colours of an image."""
        return "c" if self.form == "image" else "x" if self.sideways else "y"

    @property
    def along_axis(self) -> str:
        return "y" if self.sideways else "x"

    @property
    def data(self) -> list[ast.expr]:
        return [node for node in (self.frame, self.along, *self.values) if node]

    @property
    def is_grid(self) -> bool:
        """Whether seaborn makes the figure for it."""
        return self.call.function in ("sns.relplot", "sns.catplot", "sns.displot", "sns.lmplot")


def mark_of(call: Call, tree: Tree, value: Callable[[ast.expr], Any]) -> Mark | None:
    library, _, name = call.function.partition(".")
    is_known = name in _MATPLOTLIB if library == "plt" else library in ("df", "sns")
    node = tree.call_at(call.span) if is_known else None
    if node is None:
        return None
    if library == "plt":
        return _of_matplotlib(call, node, name)
    kind = call.kind or name.removesuffix("plot")
    if kind not in _KINDS:
        return None
    mark = Mark(call, node, library, kind, _KINDS[kind], None, [])
    return _of_pandas(mark) if library == "df" else _of_seaborn(mark, value)


def _of_matplotlib(call: Call, node: ast.Call, name: str) -> Mark | None:
    form, along_name, values_name = _MATPLOTLIB[name]
    along = None if along_name is None else argument(node, along_name, 0)
    first = argument(node, values_name, 0 if along_name is None else 1)
    frame, values = argument(node, "data"), [first]
    if form == "line" and name != "errorbar":
        data = [each for each in node.args if frame or not isinstance(literal(each), str)]
        formats = [a.value.text for a in call.arguments if a.name == "fmt"]
        data = [each for each in data if getattr(each, "id", None) not in formats]
        if len(data) > 2 and not frame:
            return None  # several lines in one call
        if len(data) == 1:
            along, values = None, [*data]
    elif form == "area":
        values = [*node.args[1:]]
    elif form == "band":
        values += filter(None, [argument(node, "y2", 2)])
    if not values or any(
        each is None or isinstance(each, ast.Starred) for each in (*values, *node.args[:1])
    ):
        return None
    is_turned = literal(argument(node, "orientation")) == "horizontal"
    is_turned |= literal(argument(node, "vert")) is False or name == "barh"
    is_sideways = is_turned != (form == "histogram")
    return Mark(call, node, "plt", name, form, along, [*filter(None, values)], frame, is_sideways)


def _of_pandas(mark: Mark) -> Mark | None:
    owner = getattr(mark.node.func, "value", None)
    mark.frame = owner.value if isinstance(owner, ast.Attribute) and owner.attr == "plot" else owner
    mark.along, values = mark["x"] or mark["by"], mark["y"] or mark["column"]
    mark.values = [values] if values else []
    mark.sideways = mark.kind in ("barh", "hist", "kde") or literal(mark["vert"]) is False
    return mark if mark.frame else None


def _of_seaborn(mark: Mark, value: Callable[[ast.expr], Any]) -> Mark:
    x, y, mark.frame = mark["x"], mark["y"], mark["data"]
    table = value(mark.frame) if mark.frame else None

    def column(node: ast.expr) -> Column:
        held = value(node)
        found = level(table, held) if isinstance(table, Table) and isinstance(held, str) else None
        return found or as_column("", None if isinstance(held, str) else held)

    if mark.frame and not (x or y) and not isinstance(table, Table) and mark.form == "histogram":
        x, mark.frame = mark.frame, None
    if mark.kind == "count":
        mark.sideways = x is None
    elif x and y:
        is_turned = column(y).kind == "category" and column(x).kind != "category"
        mark.sideways = literal(mark["orient"]) in ("h", "y") or (
            is_turned and mark.form in BY_CATEGORY
        )
    else:
        mark.sideways = x is not None
    mark.along, values = (y, x) if mark.sideways else (x, y)
    mark.values = [values] if values else []
    return mark
