"""The panels that a wish is about, with what is known of their data."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS, Versions
from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.facts.series import role_of, stands_for
from codemend_lsp.facts.tables import Column, Sources, Table
from codemend_lsp.reshaping.lineage import Lineage, owner_of
from codemend_lsp.reshaping.marks import Mark, mark_of
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.tables.following import Follower
from codemend_lsp.tables.held import Array, Each, Series, Vector
from codemend_lsp.tables.steps import as_column, level

_ATOMS = (ast.Name, ast.List, ast.ListComp, ast.Dict, ast.Call, ast.Attribute, ast.Subscript)
_REGROUPING = frozenset(
    "groupby resample value_counts unique sum mean median max min count dropna sort_values head "
    "tail nlargest nsmallest query sorted len range arange linspace".split()
)


class Holder(NamedTuple):
    """A DataFrame or Series that a mark's data comes from."""

    node: ast.expr
    table: Table
    series: Column | None = None  # where it is a Series

    @property
    def columns(self) -> tuple[Column, ...]:
        return (*(() if self.series else self.table.columns), *self.table.index)


class Plot:
    def __init__(
        self,
        script: Script,
        figure: Figure,
        panels: Sequence[Panel],
        sources: Sources,
        versions: Versions = UNKNOWN_VERSIONS,
        pointed: Sequence[Call] = (),
    ) -> None:
        """No `panels` means all. `pointed` are calls that the wish singles out by look or order."""
        self.versions, self.pointed = versions, pointed
        self.script, self.figure, self.sources = script, figure, sources
        statements = [c.statement for c in figure.calls] + [u.statement for u in figure.uses]
        self.tree = script.tree_around(each.span.start for each in statements)
        self._values: dict[ast.AST, Any] = {}
        self._runs: dict[ast.AST | None, Follower] = {}
        if any(
            span.start < figure.span.end and figure.span.start < span.end
            for span in self.tree.broken
        ):
            raise Unfit
        self.panels = tuple(panels)
        self._members: dict[Panel | None, frozenset[Panel]] = {}
        self._beside: dict[Panel | None, list[Call]] = {}
        self.calls = [
            call for call in figure.calls if not panels or self.touches(call.panel, panels)
        ]
        self.lineage = Lineage(self.tree)
        self._followers: dict[ast.stmt, Follower] = {}

    def touches(self, panel: Panel | None, others: Iterable[Panel | None]) -> bool:
        own = self._members_of(panel)
        return not own or not all(own.isdisjoint(self._members_of(other)) for other in others)

    def _members_of(self, panel: Panel | None) -> frozenset[Panel]:
        if panel not in self._members:
            self._members[panel] = frozenset(stands_for(panel, self.figure))
        return self._members[panel]

    @cached_property
    def marks(self) -> list[Mark]:
        distinct = {call.span: call for call in self.calls if role_of(call) in ("draw", "mark")}
        return [
            mark for call in distinct.values() if (mark := mark_of(call, self.tree, self.value))
        ]

    def marks_of(self, *forms: str) -> list[Mark]:
        if found := [mark for mark in self.marks if mark.form in forms]:
            return found
        raise Unfit

    def beside(self, mark: Mark) -> list[Call]:
        """The calls on a mark's panel and on its figure, each once."""
        if (panel := mark.call.panel) not in self._beside:
            calls = (call for call in self.figure.calls if self.touches(call.panel, [panel]))
            self._beside[panel] = list({call.span: call for call in calls}.values())
        return self._beside[panel]

    def by_panel(self, marks: Iterable[Mark]) -> list[list[Mark]]:
        groups: dict[Panel | None, list[Mark]] = {}
        for mark in marks:
            groups.setdefault(mark.call.panel, []).append(mark)
        return list(groups.values())

    def node(self, call: Call) -> ast.Call:
        if node := self.tree.call_at(call.span):
            return node
        raise Unfit

    @cached_property
    def roots(self) -> list[ast.AST]:
        """All the code that draws the panels, with the loops around it."""
        nodes: list[ast.AST] = [n for call in self.calls if (n := self.tree.call_at(call.span))]
        nodes += self.uses
        return [*nodes, *(loop.iter for node in nodes for loop in self.lineage.loops(node))]

    @cached_property
    def uses(self) -> list[ast.stmt]:
        """The statements that hand a panel to other code."""
        starts = {use.statement.span.start for use in self.figure.uses}
        nodes = self.tree.parents if starts else ()
        return [
            n
            for n in nodes
            if isinstance(n, ast.Expr | ast.Assign) and self.tree.span(n).start in starts
        ]

    def follower(self, node: ast.AST) -> Follower:
        statement = self.tree.statement(node)
        if statement not in self._followers:
            function = self.lineage.scope(statement)
            if function not in self._runs:
                end = self.tree.span(function).end if function else None
                self._runs[function] = Follower.at(self.script, self.tree, end, self.sources)
            run = self._runs[function]
            self._followers[statement] = run.before(statement) or run
        return self._followers[statement]

    def value(self, node: ast.AST | None) -> Any:
        if not isinstance(node, ast.expr):
            return UNKNOWN
        if node not in self._values:
            self._values[node] = self.follower(node).value(node)
        return self._values[node]

    def held_as(self, node: ast.expr | None) -> str:
        """ "pandas", "array", or "" for a list and whatever is not known."""
        value = self.value(node)
        values = value.values or [UNKNOWN] if isinstance(value, Each) else [value]
        if all(isinstance(each, Series | Table) for each in values):
            return "pandas"
        return "array" if all(isinstance(each, Series | Vector | Array) for each in values) else ""

    def column_name(self, mark: Mark, node: ast.expr | None) -> str | None:
        name = self.value(node) if mark.frame else None
        return name if isinstance(name, str) else None

    def column(self, mark: Mark, node: ast.expr | None) -> Column:
        """What is known of one of a mark's arguments; of None, where it is pandas' index."""
        frame, value = self.value(mark.frame), self.value(node)
        table = frame.table if isinstance(frame, Series) else frame
        if isinstance(table, Table) and node is None:
            return table.index[0] if len(table.index) == 1 else Column("")
        if isinstance(value, str):
            return (isinstance(table, Table) and level(table, value)) or Column(value)
        if value is UNKNOWN and isinstance(node, ast.Call) and called(node) in ("list", "tolist"):
            return self.column(mark, node.args[0] if node.args else owner_of(node))
        if isinstance(value, Each) and value.values:
            value = value.values[0]
        return value.column if isinstance(value, Series | Vector) else as_column("", value)

    def name_of(self, mark: Mark, node: ast.expr | None) -> str:
        """The column or variable that holds some data, if it has one name."""
        node = node or mark.frame
        if node is None:
            return ""
        value = self.value(node)
        if isinstance(value, str):
            return value
        if isinstance(value, Series | Vector) and value.column.name:
            return value.column.name
        if isinstance(node, ast.Subscript) and isinstance(key := self.value(node.slice), str):
            return key
        if (
            isinstance(node, ast.Call)
            and node.args
            and called(node) in ("array", "asarray", "take", "list")
        ):
            return self.name_of(mark, node.args[0])
        return getattr(node, "id", "")

    def legend_list(self, mark: Mark) -> ast.expr | None:
        """The names in `plt.legend(["a", "b"])`, which go by the order of drawing."""
        for call in self.beside(mark):
            if call.function == "plt.legend" and not argument(node := self.node(call), "handles"):
                return argument(node, "labels", 0) if len(node.args) < 2 else None
        return None

    def series_name(self, mark: Mark) -> str:
        """Its legend entry, else the name of its data."""
        if isinstance(label := self.value(mark["label"]), str):
            return label
        listed = self.value(self.legend_list(mark))
        peers = [m for m in self.marks if m.call.panel is mark.call.panel]
        if isinstance(listed, list | tuple) and peers.index(mark) < len(listed):
            return str(listed[peers.index(mark)])
        return self.name_of(mark, mark.value)

    def drawn_columns(self, mark: Mark) -> list[str]:
        """Those that one pandas call, or seaborn's of a wide table, draws as series."""
        if mark.frame is None or (mark.library != "df" and (mark.along or mark.values)):
            return []
        wanted, table = self.value(mark.values[0]) if mark.values else None, self.value(mark.frame)
        if isinstance(wanted, str | list):
            return [wanted] if isinstance(wanted, str) else wanted
        columns = table.columns if isinstance(table, Table) else ()
        along = self.column_name(mark, mark.along)
        return [c.name for c in columns if c.kind in ("number", "unknown") and c.name != along]

    def is_wide(self, mark: Mark) -> bool:
        """Whether one pandas call draws several series."""
        is_whole = not mark.values and isinstance(self.value(mark.frame), Table)
        count = len(self.drawn_columns(mark))
        return mark.library == "df" and (count > 1 or (is_whole and not count))

    def loop_of(self, mark: Mark) -> ast.For | None:
        """The innermost loop that gives it other data on each turn."""
        loops = self.lineage.loops(mark.node)
        return next(
            (lp for lp in loops if any(self.lineage.varies_in(n, lp) for n in mark.data)), None
        )

    def is_one_per_turn(self, mark: Mark) -> bool:
        """Whether a loop draws a single point or bar each time."""
        value = self.value(mark.value)
        return isinstance(value, Each) and all(
            type(v) in (int, float) for v in value.values or [0j]
        )

    def holders(self, marks: Iterable[Mark]) -> list[Holder]:
        """Nearest first: what the marks draw, and then the variables that it is computed from."""
        marks = list(marks)
        frames = [mark.frame for mark in marks if mark.frame]
        names = self.lineage.upstream(node for mark in marks for node in mark.data)
        found: list[Holder] = []
        for node in (
            *frames,
            *(n for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)),
        ):
            value = self.value(node)
            is_new = not any(self.lineage.is_same(node, each.node) for each in found)
            if is_new and isinstance(value, Series):
                found.append(Holder(node, value.table, value.column))
            elif is_new and isinstance(value, Table):
                found.append(Holder(node, value))
        return found

    def columns_read(self, changes: Sequence[Change]) -> tuple[str, tuple[str, ...]] | None:
        """The table that the marks are computed from, and those of its columns that they name."""
        named = (h for h in self.holders(self.marks) if isinstance(h.node, ast.Name) and h.columns)
        source = next((holder for holder in reversed(list(named)) if not holder.series), None)
        if source is None:
            return None
        nodes = self.lineage.upstream((mark.node for mark in self.marks), stop=source.node)
        kept = (n for n in nodes if isinstance(n, ast.Constant | ast.Attribute))
        said = {
            getattr(node, "attr", None) or literal(node)
            for node in kept
            if not any(c.start <= self.tree.span(node).start < c.end for c in changes)
        }
        code = " ".join(change.text for change in changes).replace('"', "'")
        names = (column.name for column in source.columns if column.name)
        return self.text(source.node), tuple(n for n in names if n in said or repr(n) in code)

    def root(self, mark: Mark) -> Holder | None:
        """The table or Series whose rows are the mark's points, one for one."""
        if mark.frame:
            value = self.value(mark.frame)
            if isinstance(value, Series):
                return Holder(mark.frame, value.table, value.column)
            return Holder(mark.frame, value if isinstance(value, Table) else Table("", ()))
        is_sample = mark.form == "histogram" and called(mark.values[0]) == "dropna"
        data = [owner_of(mark.values[0]) or mark.values[0]] if is_sample else mark.data
        roots = [self.root_of(node) for node in data]
        if not roots or roots[0] is None:
            return None
        same = all(root and self.lineage.is_same(root.node, roots[0].node) for root in roots)
        return roots[0] if same else None

    def root_of(self, node: ast.expr) -> Holder | None:
        """`df` in `df["a"] / 2`, `df.index` or `np.log(df.a)`."""
        names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        held = [name for name in names if isinstance(self.value(name), Table | Series)]
        others = [name for name in names if isinstance(self.value(name), Vector | list)]
        cuts = any(
            isinstance(n, ast.Slice | ast.Compare) or called(n) in _REGROUPING
            for n in ast.walk(node)
        )
        if not held or others or cuts or not all(name.id == held[0].id for name in held):
            return None
        value = self.value(held[0])
        return (
            Holder(held[0], value.table, value.column)
            if isinstance(value, Series)
            else Holder(held[0], value)
        )

    def tick_names(self, mark: Mark) -> Iterator[tuple[ast.Call, ast.expr | None, ast.expr | None]]:
        """Each call that places or names the ticks along a mark, with its places and its names."""
        axis = mark.along_axis
        for call in self.beside(mark):
            if call.function == f"plt.{axis}ticks":
                node = self.node(call)
                yield node, argument(node, "ticks", 0), argument(node, "labels", 1)
            elif call.function == f"plt.gca.set_{axis}ticklabels":
                node = self.node(call)
                names = argument(node, "labels", 0)
                if not any(called(each) == f"get_{axis}ticklabels" for each in ast.walk(node)):
                    yield node, None, names
            elif call.function == "plt.gca.set":
                node = self.node(call)
                yield node, argument(node, f"{axis}ticks"), argument(node, f"{axis}ticklabels")

    def inversions(self, mark: Mark) -> list[Call]:
        """The calls that turn its y axis over."""
        names = ("plt.gca.invert_yaxis", "plt.gca.yaxis.set_inverted")
        calls = (call for call in self.beside(mark) if call.function in names)
        return [call for call in calls if False not in map(literal, self.node(call).args)]

    def is_inverted(self, mark: Mark) -> bool:
        """Whether the first of sideways categories is at the top."""
        flips = len(self.inversions(mark))
        return (mark.library == "sns") != bool(flips % 2)

    def text(self, node: ast.AST | None) -> str:
        """A change that needs an argument which the call lacks does not fit."""
        if node is None:
            raise Unfit
        return self.tree.source(node)

    def atom(self, node: ast.expr | None) -> str:
        """Its text, fit to take an attribute or an operator."""
        text = self.text(node)
        is_atom = isinstance(node, _ATOMS) and "\n" not in text
        return text if is_atom else f"({text})"

    def keyword(self, mark: Mark, name: str) -> str:
        """`name=...` as the mark has it, for another call; "" if it has none."""
        return f"{name}={self.text(mark[name])}" if mark[name] else ""

    def column_code(self, mark: Mark, node: ast.expr | None) -> str:
        """One of a mark's arguments as data, also where it only names a column."""
        is_name = self.column_name(mark, node) is not None
        return f"{self.atom(mark.frame)}[{self.text(node)}]" if is_name else self.atom(node)

    def is_drawn_elsewhere(self, uses: Iterable[ast.AST]) -> bool:
        """Whether a plotting call outside these panels holds one of the nodes."""
        starts = (self.tree.span(node).start for node in uses)
        outside = (at for at in starts if not any(call.span.holds(at) for call in self.calls))
        return any(map(self.script.call_at, outside))
