"""The categories of bars, slices or boxes, with everything that runs parallel to them."""

from __future__ import annotations

import ast
from functools import cached_property
from typing import Any

from codemend_lsp.facts.series import is_a
from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.reshaping import per_item
from codemend_lsp.reshaping.captions import legends
from codemend_lsp.reshaping.deriving import name_for
from codemend_lsp.reshaping.drawn import as_list, followers, statistic_of
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.guides import guides, reads_the_marks
from codemend_lsp.reshaping.marks import BY_CATEGORY, Mark
from codemend_lsp.reshaping.parallel import NAMES, companions, is_row, total_of
from codemend_lsp.reshaping.plot import Holder
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.tables.evaluating import iterated
from codemend_lsp.tables.held import Each

_SAMPLES = ("box", "violin")
_LONGEST_ORDER = 50  # characters; a longer one gets a name


def of_each_panel(edit: Editor, *forms: str) -> list[Categories]:
    marks = (mark for mark in edit.plot.marks if mark.form in (forms or BY_CATEGORY))
    panels = edit.plot.by_panel(marks)
    return [Categories(edit, [m for m in own if m.form == own[0].form]) for own in panels]


def _left_behind(node: ast.expr) -> Declined:
    return Declined(f"Line {node.lineno} goes by the present order, and would be left behind.")


class Categories:
    """Those of one panel."""

    def __init__(self, edit: Editor, marks: list[Mark]) -> None:
        self.edit, self.plot, self.marks, self.first = edit, edit.plot, marks, marks[0]
        self.ticks = list(self.plot.tick_names(self.first)) if self.first.form != "pie" else []

    @cached_property
    def _legend_names(self) -> ast.expr | None:
        """A pie's legend names its slices."""
        for call in self.plot.beside(self.first) if self.first.form == "pie" else ():
            if call.function == "plt.legend":
                node = self.plot.node(call)
                return argument(node, "labels", max(0, len(node.args) - 1))
        return None

    @cached_property
    def names_node(self) -> ast.expr | None:
        given = [*(names for *_, names in self.ticks), *(self.first[name] for name in NAMES)]
        own = None if self.first.frame else self.first.along
        return next(filter(None, (*given, self._legend_names)), own)

    @cached_property
    def column(self) -> Column:
        return self.plot.column(
            self.first, self.first.along if self.first.frame else self.names_node
        )

    @cached_property
    def names(self) -> list[Any]:
        """As far as they are known; in order, unless a table gives them."""
        if self.first.frame:
            return list(self.column.values) or self.plot.drawn_columns(self.first)
        items = iterated(self.plot.value(self.names_node))
        return list(self.column.values) if items is UNKNOWN else items

    @property
    def has_places(self) -> bool:
        """Whether the marks stand at numbered places, which the ticks name."""
        return self.names_node is not self.first.along

    @property
    def reads_upwards(self) -> bool:
        """Sideways bars are read from the top, but matplotlib puts the first at the bottom."""
        return self.first.sideways and not self.plot.is_inverted(self.first)

    @cached_property
    def riders(self) -> list[Mark]:
        """Points, lines and error bars drawn at the same categories."""
        plot, first = self.plot, self.first
        panels = {m: m.call.panel and (m.call.panel.twin_of or m.call.panel) for m in plot.marks}
        others = [
            m for m in panels if m not in self.marks and plot.touches(panels[m], [panels[first]])
        ]
        for mark in others:
            is_beside = plot.lineage.is_same(mark.along, first.along) or self._holder_of(mark)
            if not (mark.library == "sns" if first.library == "sns" else is_beside):
                raise _left_behind(mark.node)
        return others

    @cached_property
    def top(self) -> ast.stmt:
        """The statement above which an order can be computed, for all that goes by it."""
        earliest = min((self.first, *self.riders), key=lambda mark: mark.node.lineno)
        top = self.edit.outermost(earliest.node, earliest)
        if top is not self.edit.outermost(self.first.node, self.first):
            for node in filter(None, (*self.first.data, self.first.frame)):
                made = isinstance(node, ast.Name) and self.plot.lineage.binding(node)
                is_early = made and self.plot.tree.span(made) < self.plot.tree.span(top)
                if not (is_early or isinstance(literal(node), str)):
                    raise _left_behind(earliest.node)
        return top

    def _holder_of(self, mark: Mark) -> Holder | None:
        return self.plot.root(mark) if mark.frame else self.plot.root_of(mark.values[0])

    @cached_property
    def parallel(self) -> list[ast.expr]:
        plot, found = self.plot, [*(names for *_, names in self.ticks), self._legend_names]
        for mark in (*self.marks, *self.riders):
            if mark.frame is None:
                found += [*mark.values, None if self.has_places else mark.along]
            found += companions(plot, mark)
        labellers = (call for call in plot.beside(self.first) if call.function == "plt.bar_label")
        found += [argument(plot.node(call), "labels", 1) for call in labellers]
        for legend in (each for each in legends(plot, self.first) if each.args[1:]):
            found += [legend.args[1]] * per_item.is_artists(plot, legend.args[0], self.marks[:1])
        nodes = dict.fromkeys(filter(None, found))
        return [node for node in nodes if not per_item.is_artists(plot, node, self.marks)]

    @cached_property
    def reads(self) -> list[per_item.Read]:
        return per_item.reads(self.plot, [*self.marks, *self.riders], self.parallel, self._places)

    @cached_property
    def _places(self) -> list[ast.expr]:
        marks = [m for m in (*self.marks, *self.riders) if not m.frame and self.has_places]
        found = [*(m.along or m["positions"] for m in marks), *(each[1] for each in self.ticks)]
        return list(filter(None, found))

    @cached_property
    def _pinned(self) -> list[ast.expr]:
        """The numbers by which a note stands at one category, or one bar is styled."""
        plot = self.plot
        found = guides(plot, self.first, self.first.along_axis) if self.first.form != "pie" else ()
        notes = (each for each in found if each.role == "note" and not reads_the_marks(plot, each))
        places = [*(p for note in notes for p in note.places), *per_item.picked(plot, self.marks)]
        return [p for p in places if type(plot.value(p)) is float or per_item.is_fixed(plot, p)]

    def strays(self, table: ast.expr | None) -> list[ast.expr]:
        """What goes by the order of a table's rows, and would not change with them."""
        fed = (r for r in self.reads if table and self.plot.lineage.feeds(table, r.node))
        following = [read for read in fed if not read.by_label]
        return [*self._pinned, *(read.node for read in self.reads if read not in following)]

    @cached_property
    def holder(self) -> Holder | None:
        """The table that all of it comes from, so that changing its rows changes everything."""
        if self._pinned or self.first.form in _SAMPLES or self.first.library == "sns":
            return None
        holder = self._holder_of(self.first)
        frames = (mark.frame for mark in (*self.marks, *self.riders) if mark.frame)
        nodes = (*self.parallel, *self._places, *frames)
        is_whole = holder and all(self.plot.lineage.feeds(holder.node, node) for node in nodes)
        return holder if holder and is_whole and not self.strays(holder.node) else None

    def _table(self) -> str:
        return self.edit.named(self.first.frame, name_for(self.plot, self.first.frame))

    def sizes(self, marks: list[Mark] | None = None, statistic: str = "") -> str:
        """Code for the size of each category; for seaborn, a Series by name."""
        plot, mark = self.plot, self.first
        statistic = statistic or (statistic_of(plot, mark) if mark.form == "bar" else "median")
        if (
            mark.frame
            and not (mark.along or mark.value)
            and mark.form != "bar"
            and mark.form != "pie"
        ):
            if plot.held_as(mark.frame) == "array":
                raise Unfit
            return f"{self._table()}.{statistic}(numeric_only=True)"
        if mark.library == "sns":
            return self._sizes_of_groups(statistic)
        if mark.frame:
            table, columns = self._table(), plot.drawn_columns(mark)
            if not isinstance(plot.value(mark.frame), Table):
                return table
            if len(columns) == 1:
                return f"{table}[{columns[0]!r}]"
            return f"{table}{[columns] if mark.value else ''}.sum(axis=1, numeric_only=True)"
        if mark.form not in _SAMPLES:
            return total_of(self.edit, marks or self.marks)
        if plot.held_as(mark.value):
            raise Unfit  # the samples are a matrix's columns
        return f"[np.{statistic}(sample) for sample in {self.edit.named(mark.value, 'samples')}]"

    def _sizes_of_groups(self, statistic: str) -> str:
        plot, mark = self.plot, self.first
        along, values = (plot.column_name(mark, node) for node in (mark.along, mark.value))
        if along and values:
            return f"{self._table()}.groupby({along!r})[{values!r}].{statistic}()"
        if along:
            return f"{self._table()}[{along!r}].value_counts()"
        along, values = (self._as_series(node) if node else "" for node in (mark.along, mark.value))
        return f"{values}.groupby({along}).{statistic}()" if values else f"{along}.value_counts()"

    def _as_series(self, node: ast.expr) -> str:
        plot = self.plot
        return (
            plot.atom(node) if plot.held_as(node) == "pandas" else f"pd.Series({plot.text(node)})"
        )

    def names_code(self) -> str:
        mark = self.first
        if mark.frame and not self.names_node:
            along = self.plot.column_name(mark, mark.along)
            names = "columns" if mark.form == "box" else "index"
            return f"{self._table()}[{along!r}]" if along else f"{self._table()}.{names}"
        self.edit.named(self.names_node, "names", above=self.top)
        return as_list(self.edit, self.names_node)

    def rearrange(self, order: str, is_fewer: bool) -> None:
        """`order` is code for the numbers of the categories to show."""
        edit, plot = self.edit, self.plot
        name = edit.fresh("shown" if is_fewer else "order")
        edit.before(self.top, f"{name} = {order}")
        later = (each for node in self.parallel for each in followers(plot, node))
        # What is put in order as a whole is computed from the data as it was.
        inner = set(plot.lineage.upstream([*self.parallel, *self.strays(None)]))
        later = (each for each in later if each.lineno >= self.top.lineno and each not in inner)
        keys = {each: getattr(plot.tree.parents[each], "slice", each) for each in later}
        nodes = [*self.parallel, *(n for n in keys if not per_item.is_fixed(plot, keys[n]))]
        grids = [call.span for call in plot.figure.calls if is_a(call, "images", "contours")]
        for node in dict.fromkeys(nodes):
            if any(span.holds(plot.tree.span(node).start) for span in grids):
                raise _left_behind(node)  # its matrix would no longer fit
            if not any(up in nodes for up in plot.tree.ancestors(node)):
                self._take(node, name, is_fewer and "argsort" not in order)
        for mark in (each for each in (*self.marks, *self.riders) if each.frame):
            rows = ":, " * (mark.form == "box")
            edit.replace(mark.frame, f"{edit.named(mark.frame, 'table')}.iloc[{rows}{name}]")
        for node in self._places if is_fewer else ():
            self._shorten(node, name)
        self._take_along(name, is_fewer)

    def _take_along(self, name: str, is_fewer: bool) -> None:
        """The notes and looks that are given to the items after they are drawn."""
        edit, plot = self.edit, self.plot
        is_several = self.marks[1:] or plot.is_wide(self.first) or plot.loop_of(self.first)
        for node in self.strays(None):
            is_flat = is_several and ".patches" in plot.text(plot.tree.statement(node))
            if is_flat or node.lineno < self.top.lineno or (is_fewer and node in self._pinned):
                raise _left_behind(node)
        for node, key, is_count, by_label in (r for r in self.reads if edit.once(r, "taken")):
            if key:
                edit.replace(key, f"{name}[{plot.text(key)}]")
            elif is_count and is_fewer:
                self._shorten(node, name)
            elif called(node) in ("iterrows", "itertuples"):
                anew = ".reset_index(drop=True)" * by_label
                edit.wrap(per_item.whole(node), f"{{}}.iloc[{name}]{anew}")
            elif plot.held_as(node) and not is_count:
                self._take(node, name, True)
            elif not is_count:
                items = f"list({plot.text(node)})" if called(node) else as_list(edit, node)
                edit.replace(node, f"[{items}[i] for i in {name}]")
        for node in self._pinned:
            place, first = plot.value(node), int(self.first.form in _SAMPLES)
            if not isinstance(place, int | float) or place <= -1:
                raise _left_behind(node)
            offset = round(place - round(place) + first, 6)
            shift = f" {'+' if offset > 0 else '-'} {abs(offset)}" if offset else ""
            edit.replace(node, f"list({name}).index({round(place) - first}){shift}")

    def _shorten(self, places: ast.expr, order: str) -> None:
        plot = self.plot
        parts = (node for node in ast.walk(places) if isinstance(node, ast.Name | ast.Call))
        rows = (n for n in parts if is_row(plot, n) and not isinstance(plot.value(n), Each))
        row = next((each for each in rows if called(each) != "len"), places)
        if isinstance(row, ast.Call) and called(row) in ("range", "arange") and len(row.args) == 1:
            self.edit.replace(row.args[0], f"len({order})")
        elif called(count := plot.tree.parents[row]) == "len":
            self.edit.replace(count, f"len({order})")
        else:
            self.edit.wrap(row, f"{{}}[: len({order})]")

    def _take(self, node: ast.expr, order: str, is_in_order: bool) -> None:
        edit, plot, first = self.edit, self.plot, self.first
        value = plot.value(node)
        if isinstance(value, list) and 1 < len(value) < len(self.names) and first.frame is None:
            return  # colours that alternate
        is_computed = not isinstance(literal(plot.lineage.origin(node)), list)
        is_ragged = (first.form in _SAMPLES and node in first.values) or (
            is_computed and node in (first["color"], first["colors"])
        )
        if plot.held_as(node):
            code = f"{edit.atom(node)}{'.iloc' * (plot.held_as(node) == 'pandas')}[{order}]"
        elif is_ragged:
            code = f"[{as_list(edit, node)}[i] for i in {order}]"
        else:
            code = f"np.take({as_list(edit, node)}, {order})"
        # matplotlib puts numbers at their own places, whatever their order.
        is_numbered = node is first.along and self.column.kind == "number" and not is_in_order
        edit.replace(node, code + ".astype(str)" * is_numbered)

    def reorder_seaborn(self, order: str, is_fewer: bool, needs_old: bool = False) -> None:
        """`order` is code for the names of the categories to show."""
        edit, plot, mark = self.edit, self.plot, self.first
        numbered = self.strays(None)
        if numbered and (mark["order"] or not self.column.unique or self.column.kind != "category"):
            raise _left_behind(numbered[0])
        by_place = [names for *_, names in self.ticks if names]
        by_place += [n for n in [mark["palette"]] if n and not mark["hue"] and is_row(plot, n)]
        if not (by_place or needs_old or numbered) and (made := self._own_order(order)):
            edit.replace(made, order)
            return
        if self.riders or by_place or numbered or len(order) > _LONGEST_ORDER:
            name = edit.fresh("shown" if is_fewer else "order", "ranking")
            edit.before(self.top, f"{name} = {order}")
            order = name
        for each in (*self.marks, *self.riders):
            edit.keywords(each.node, order=order)
        if numbered:
            rows, names = edit.fresh("rows"), plot.column_code(mark, mark.along)
            edit.before(self.top, f"{rows} = [list({names}).index(name) for name in {order}]")
            self._take_along(rows, is_fewer)
        for node in by_place:
            self._by_name(node, order)
        for _, places, _ in self.ticks if is_fewer else ():
            if places:
                edit.replace(places, f"range(len({order}))")

    def _own_order(self, new: str) -> ast.expr | None:
        """What the script computes its `order` by, if that is from the table and for this alone."""
        lineage, name, frame = self.plot.lineage, self.first["order"], self.first.frame
        made = lineage.assigned(name)
        if not (made and isinstance(name, ast.Name) and isinstance(frame, ast.Name)):
            return None
        is_shared = self.plot.is_drawn_elsewhere(lineage.readers(name)) or name.id in new
        return made if lineage.feeds(frame, made) and not is_shared else None

    def _by_name(self, node: ast.expr, order: str) -> None:
        """Pairs a list that went by the old order with the names of the categories."""
        edit, plot, mark = self.edit, self.plot, self.first
        old = iterated(plot.value(mark["order"])) if mark["order"] else self.names
        if old is UNKNOWN or not old:
            raise _left_behind(node)
        old = sorted(old) if self.column.kind == "number" and not mark["order"] else old
        items = literal(node)
        paired = f"dict(zip({old!r}, {plot.text(node)}))"
        paired = repr(dict(zip(old, items, strict=False))) if isinstance(items, list) else paired
        if plot.lineage.is_same(node, mark["order"]):
            edit.replace(node, order)
        elif node is mark["palette"]:
            edit.replace(node, paired)
        else:
            names = edit.fresh("names", "tick_names")
            edit.before(node, f"{names} = {paired}")
            edit.replace(node, f"[{names}[key] for key in {order}]")
