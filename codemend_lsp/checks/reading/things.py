"""What an expression is known to be, and what was known at each call. None is anything."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.reading.data import Data, Table
from codemend_lsp.checks.reading.frames import literal

# A compound statement, and which of its suites.
Block = tuple[ast.AST, int]
LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.comprehension)
CURVES = ("plt.plot", "plt.step", "plt.semilogx", "plt.semilogy", "plt.loglog", "plt.polar")
NOTHING = Data("")


@dataclass(frozen=True, slots=True)
class Library:
    """A module, or something in one: `matplotlib.pyplot.title`, `builtins.len`."""

    path: str


@dataclass(frozen=True, slots=True)
class Local:
    """A function of the script."""

    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(eq=False)
class Figure:
    made: Call | None = None  # None where it comes from elsewhere
    whole: bool = False  # no code that was not read has had a chance to change it
    follows: Call | None = None  # the `show`, `close` or `clf` that left pyplot without a figure
    displaces: Figure | None = None  # pyplot's current figure until this one was made
    calls: list[Call] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    current: Panel | None = None

    @property
    def implicit(self) -> bool:
        """Whether pyplot made it because a call needed one."""
        return bool(self.made and self.made.pyplot and self.made.role != "create")

    @property
    def drawn(self) -> list[Call]:
        return [call for call in self.calls if call.draws]


@dataclass(eq=False)
class Panel:
    figure: Figure
    made: Call | None = None
    projection: str | None = None  # "" for plain axes
    many: bool = False  # it may be any of its figure's panels
    twin_of: Panel | None = None
    cell: Any = None  # the arguments of `subplot`, by which a later call finds it again
    name: str = ""  # an expression for it

    def may_be(self, other: Panel | None) -> bool:
        return other is self or bool(
            other and other.figure is self.figure and (self.many or other.many)
        )

    @property
    def calls(self) -> list[Call]:
        """Those that may be about it."""
        return [call for call in self.figure.calls if self.may_be(call.panel)]

    @property
    def drawn(self) -> list[Call]:
        return [call for call in self.calls if call.draws]


@dataclass(eq=False)
class Grid:
    """An array of Axes. Where its shape is known, `cells` is a numpy array of places in `panels`.

    An array of the Panels themselves would never be freed: the collector cannot see into it.
    """

    figure: Figure
    dimensions: int | None
    cells: Any = None
    projection: str | None = None
    panels: Sequence[Panel] = ()
    picked: dict[str, Panel] = field(default_factory=dict)  # by the text of an unknown index

    def part(self, cells: Any) -> Panel | Grid:
        """What indexing gives, if it picks these cells."""
        if not cells.ndim:
            return self.panels[cells]
        return replace(self, dimensions=cells.ndim, cells=cells)


@dataclass(frozen=True, eq=False)
class Artist:
    """Any other object of matplotlib or seaborn."""

    kind: str  # its class
    call: Call | None = None  # that returned it
    panel: Panel | None = None
    path: str = ""  # from its Axes, with a dot at the end: `xaxis.`


Thing = Library | Local | Figure | Panel | Grid | Artist | Data | Table | None


def figures_in(thing: Thing) -> list[Figure]:
    """Those that code can reach through the thing."""
    if isinstance(thing, Figure):
        return [thing]
    if isinstance(thing, Panel | Grid):
        return [thing.figure]
    if isinstance(thing, Artist):
        return figures_in(thing.panel)
    if isinstance(thing, Data):
        return [figure for part in (thing.item, *thing.items) for figure in figures_in(part)]
    return []


def class_of(thing: Thing) -> str:
    """Its name among the listed members, if it has one."""
    if isinstance(thing, Library):
        return thing.path
    if isinstance(thing, Panel):
        return {"3d": "Axes3D", "polar": "PolarAxes"}.get(thing.projection or "", "Axes")
    if isinstance(thing, Artist):
        return thing.kind
    if isinstance(thing, Data):
        return {"series": "Series", "dates": "Dates"}.get(thing.form, "")
    return (
        "DataFrame" if isinstance(thing, Table) else "Figure" if isinstance(thing, Figure) else ""
    )


@dataclass(eq=False)
class Call:
    node: ast.Call
    name: str  # its element (`plt.title`), a library's path (`numpy.sin`), or `.method`
    owner: Thing
    things: dict[ast.AST, Thing]  # of the whole script
    statement: ast.stmt
    blocks: tuple[Block, ...]  # the branches and loops around it, in its function
    unit: ast.AST  # that function, or the module
    order: int
    function: Function | None = None
    kind: str = ""
    pyplot: bool = False  # it acts on pyplot's current figure or axes
    figure: Figure | None = None
    panel: Panel | None = None
    result: Thing = None
    named: dict[str, ast.keyword] = field(init=False)  # by canonical name

    def __post_init__(self) -> None:
        self.named = {}
        for keyword in self.node.keywords:
            parameter = self.function and self.function.parameter(keyword.arg or "")
            self.named[parameter.name if parameter else keyword.arg or "**"] = keyword

    @property
    def method(self) -> str:
        """The function's own name, as written."""
        callee = self.node.func
        return callee.attr if isinstance(callee, ast.Attribute) else getattr(callee, "id", "")

    @property
    def receiver(self) -> ast.expr | None:
        return self.node.func.value if isinstance(self.node.func, ast.Attribute) else None

    @property
    def role(self) -> str:
        return self.function.role if self.function else ""

    @property
    def draws(self) -> bool:
        return self.role in ("draw", "mark")

    @property
    def starred(self) -> bool:
        """Whether it has arguments that cannot be read."""
        return "**" in self.named or any(isinstance(a, ast.Starred) for a in self.node.args)

    @property
    def flat(self) -> bool:
        """Whether it is surely not on 3D axes, whose methods take other arguments."""
        return self.panel is None or self.panel.projection in ("", "polar")

    @property
    def alone(self) -> bool:
        """Whether it is a statement of its own."""
        return isinstance(self.statement, ast.Expr) and self.statement.value is self.node

    @cached_property
    def loops(self) -> tuple[ast.AST, ...]:
        return tuple(node for node, _ in self.blocks if isinstance(node, LOOPS))

    @cached_property
    def positional(self) -> dict[str, ast.expr]:
        given = self.node.args
        if not self.function or any(isinstance(argument, ast.Starred) for argument in given):
            return {}
        names = self.function.positional
        if self.name in CURVES and given:
            formats = len(given) == 2 and getattr(self.things.get(given[1]), "form", "") == "text"
            names = ("y", "fmt") if len(given) == 1 or formats else ("x", "y", "fmt")
        elif self.name == "plt.legend" and len(given) == 1:
            names = ("labels",)
        return dict(zip(names, given, strict=False))

    def argument(self, name: str) -> ast.expr | None:
        return self.named[name].value if name in self.named else self.positional.get(name)

    def has(self, *names: str) -> bool:
        return any(self.argument(name) for name in names)

    def thing(self, name: str) -> Thing:
        argument = self.argument(name)
        return self.things.get(argument) if argument else None

    def data(self, name: str) -> Data:
        """Where the argument names a column of the call's table, that column."""
        thing, table = self.thing(name), self.table
        if table and isinstance(column := literal(thing), str) and column in table.columns:
            return table.column(column)
        return thing if isinstance(thing, Data) else NOTHING

    def literal(self, name: str) -> Any:
        return literal(self.thing(name))

    @property
    def table(self) -> Table | None:
        found = self.owner if self.name.startswith("df.") else self.thing("data")
        return found if isinstance(found, Table) else None

    @property
    def table_node(self) -> ast.expr | None:
        """The expression that one of pandas' plots is called on."""
        holder = self.receiver if self.name.startswith("df.") else None
        return (
            holder.value if isinstance(holder, ast.Attribute) and holder.attr == "plot" else holder
        )

    def is_a(self, family: str) -> bool:
        return bool(self.function) and catalog().in_family(family, self.name, self.kind)

    def surely_before(self, other: Call) -> bool:
        """Whether it has run whenever the other does."""
        inside = other.blocks[: len(self.blocks)] == self.blocks
        return self.unit is other.unit and self.order < other.order and inside

    def earlier(self, calls: Iterable[Call]) -> list[Call]:
        """Those of the calls that may have run before this one."""
        return [c for c in calls if c.order < self.order and not self.excludes(c)]

    def later(self, calls: Iterable[Call]) -> list[Call]:
        return [c for c in calls if c.order > self.order and not self.excludes(c)]

    def beside(self, other: Call) -> bool:
        """Whether both are in the same suite."""
        return self.unit is other.unit and self.blocks == other.blocks

    def excludes(self, other: Call) -> bool:
        """Whether they are in different branches of one statement."""
        suites = dict(self.blocks)
        return any(suites.get(node, suite) != suite for node, suite in other.blocks)
