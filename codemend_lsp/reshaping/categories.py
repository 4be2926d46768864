"""The categories of bars, slices or boxes, with everything that runs parallel to them."""

from __future__ import annotations

import ast
from functools import cached_property
from typing import Any

from codemend_lsp.facts.tables import Table
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.guides import guides, reads_the_marks
from codemend_lsp.reshaping.lineage import is_plain
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.reshaping.transforming import as_array, as_list, followers, statistic_of
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.tables.evaluating import Each, iterated
from codemend_lsp.tables.steps import Series, Vector
from codemend_lsp.understanding.colours import rgb_of

_NUMBERS = ("yerr", "xerr", "bottom", "left", "explode", "s", "c")
_LOOKS = ("color", "colors", "facecolor", "edgecolor", "hatch", "label", "alpha", "linewidth")
_NAMES = ("labels", "tick_labels", "tick_label")


def is_row(plot: Plot, node: ast.expr, likely: bool = False) -> bool:
    """Whether it holds one item for each category or point. `likely` settles what is not known."""
    value = plot.value(node)
    value = value.values[0] if isinstance(value, Each) and value.values else value
    if isinstance(value, tuple) and all(isinstance(each, int | float) for each in value):
        return likely or not rgb_of(value)
    if value is not UNKNOWN:
        return isinstance(value, list | tuple | Series | Vector)
    origin = plot.lineage.origin(node)
    return (
        likely
        or isinstance(origin, ast.ListComp)
        or (
            isinstance(origin, ast.Call)
            and not isinstance(plot.value(next(iter(origin.args), None)), int | float | Each)
        )
    )


def companions(plot: Plot, mark: Mark) -> list[ast.expr]:
    """The arguments, other than its data, that hold one item for each of a mark's items."""
    found = [
        node
        for name in (*_NUMBERS, *_NAMES)
        if (node := mark[name]) and is_row(plot, node, name not in ("s", "c"))
    ]
    if not plot.is_wide(mark) and mark.form != "line":
        found += [node for name in _LOOKS if (node := mark[name]) and is_row(plot, node)]
    pairs = [
        n
        for n in found
        if isinstance(n, ast.List)
        and len(n.elts) == 2
        and all(is_row(plot, e) for e in n.elts)
        and n in (mark["yerr"], mark["xerr"])
    ]
    return [
        *(n for n in dict.fromkeys(found) if n not in pairs),
        *(e for n in pairs for e in n.elts),
    ]


def total_of(edit: Editor, marks: list[Mark]) -> str:
    """Code for the sum of all series at each place, valid above the first of them."""
    plot, terms = edit.plot, []
    first = edit.outermost(marks[0].node, marks[0])
    for mark in marks:
        loop = plot.loop_of(mark)
        if loop and edit.outermost(mark.node, mark) is not plot.tree.statement(mark.node):
            node = plot.lineage.origin(mark.values[0])
            if any(
                plot.lineage.binding(n) is not loop and plot.lineage.varies_in(n, loop)
                for n in ast.walk(node)
                if isinstance(n, ast.Name)
            ):
                raise Unfit
            target, over = plot.text(loop.target), plot.text(loop.iter)
            if called(loop.iter) == "enumerate" and plot.text(loop.target.elts[0]) not in [
                n.id for n in ast.walk(node) if isinstance(n, ast.Name)
            ]:  # type: ignore[attr-defined]
                target, over = (
                    plot.text(loop.target.elts[1]).strip("()"),
                    plot.text(loop.iter.args[0]),
                )  # type: ignore[attr-defined]
            if (
                over.endswith(".items()")
                and target.endswith(f", {plot.text(node)}")
                and isinstance(plot.value(loop.iter), list)
            ):
                terms.append(f"np.sum(list({over.removesuffix('.items()')}.values()), axis=0)")
            else:
                terms.append(f"np.sum([{plot.text(node)} for {target} in {over}], axis=0)")
            continue
        for node in mark.values:
            bindings = (plot.lineage.binding(n) for n in ast.walk(node) if isinstance(n, ast.Name))
            if any(
                isinstance(each, ast.Assign) and each.lineno > first.lineno for each in bindings
            ):
                raise Unfit
            name = edit.named(node, plot.series_name(mark), "values", above=first)
            terms.append(
                name
                if len(marks) == len(mark.values) == 1
                else as_array(plot, node, name)
                if not terms
                else name
            )
    if len(terms) == 1 and not terms[0].startswith("np.sum"):
        return as_list(plot, marks[0].values[0], terms[0])
    return " + ".join(terms)


class Categories:
    """Those of one panel."""

    def __init__(self, edit: Editor, marks: list[Mark]) -> None:
        self.edit, self.plot, self.marks, self.first = edit, edit.plot, marks, marks[0]
        self.top = edit.outermost(self.first.node, self.first)

    @cached_property
    def ticks(self) -> list[tuple[ast.Call, ast.expr | None, ast.expr | None]]:
        return list(self.plot.tick_names(self.first)) if self.first.form != "pie" else []

    @cached_property
    def names_node(self) -> ast.expr | None:
        given = [names for *_, names in self.ticks] + [self.first[name] for name in _NAMES]
        if self.first.form == "pie":
            given.append(self._legend_names)
        return next(filter(None, given), None if self.first.frame else self.first.along)

    @cached_property
    def _legend_names(self) -> ast.expr | None:
        for call in self.plot.beside(self.first):
            if call.function == "plt.legend":
                node = self.plot.node(call)
                return argument(node, "labels", max(0, len(node.args) - 1))
        return None

    @cached_property
    def names(self) -> list[Any]:
        """As far as they are known; in order, unless a table gives them."""
        if self.first.frame:
            return list(
                self.plot.column(self.first, self.first.along).values
            ) or self.plot.drawn_columns(self.first)
        items = iterated(self.plot.value(self.names_node))
        return (
            list(self.plot.column(self.first, self.names_node).values)
            if items is UNKNOWN
            else items
        )

    @property
    def has_places(self) -> bool:
        """Whether the marks stand at numbered places, which the ticks name."""
        return self.names_node is not self.first.along

    @cached_property
    def riders(self) -> list[Mark]:
        """Points, lines and error bars drawn at the same categories."""
        panel, along = self.first.call.panel, self.first.along
        others = [
            m
            for m in self.plot.marks
            if m not in self.marks
            and self.plot.touches(m.call.panel and (m.call.panel.twin_of or m.call.panel), [panel])
        ]
        if self.first.library == "sns":
            return [m for m in others if m.library == "sns"]
        for mark in others:
            if not (
                along and mark.along and self.plot.lineage.is_same(mark.along, along)
            ) and not self.holder_of(mark):
                raise Declined(
                    f"What line {mark.node.lineno} draws is placed by the present order, and would be left behind."
                )
        return others

    def holder_of(self, mark: Mark) -> Holder | None:
        return self.plot.root(mark) if mark.frame else self.plot.root_of(mark.values[0])

    @cached_property
    def parallel(self) -> list[ast.expr]:
        plot, found = self.plot, [names for *_, names in self.ticks]
        for mark in (*self.marks, *self.riders):
            if mark.frame is None:
                found += [*mark.values, None if self.has_places else mark.along]
            found += companions(plot, mark)
        for call in plot.beside(self.first):
            if call.function == "plt.bar_label":
                found.append(argument(plot.node(call), "labels", 1))
        found.append(self._legend_names if self.first.form == "pie" else None)
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def pinned(self) -> list[ast.expr]:
        """The places of notes that stand at one numbered category."""
        notes = [
            g
            for g in guides(self.plot, self.first, self.first.along_axis)
            if g.role == "note" and not reads_the_marks(self.plot, g)
        ]
        return (
            [p for g in notes for p in g.places if isinstance(self.plot.value(p), int | float)]
            if self.first.form != "pie"
            else []
        )

    @cached_property
    def holder(self) -> Holder | None:
        """The table that all of it comes from, so that changing its rows changes everything."""
        plot, holder = self.plot, self.holder_of(self.first)
        if holder is None or self.pinned or self.first.form in ("box", "violin"):
            return None
        places = [m.along for m in self.marks if not m.frame] + [
            places for _, places, _ in self.ticks
        ]
        for node in filter(
            None, (*self.parallel, *places, *(m.frame for m in (*self.marks, *self.riders)))
        ):
            if not any(
                plot.lineage.is_same(each, holder.node)
                for each in plot.lineage.upstream(
                    [node], stop=holder.node if isinstance(holder.node, ast.Name) else None
                )
            ):
                return None
        return holder

    def sizes(self, marks: list[Mark] | None = None, statistic: str = "") -> str:
        """Code for the size of each category; a Series by name, for seaborn."""
        plot, mark = self.plot, self.first
        statistic = statistic or ("median" if mark.form != "bar" else statistic_of(plot, mark))
        if mark.library == "sns":
            table = mark.frame and self._table()
            along, values = (
                n
                and (
                    f"{table}[{plot.text(n)}]"
                    if plot.column_name(mark, n)
                    else plot.atom(n)
                    if plot.held_as(n) == "pandas"
                    else f"pd.Series({plot.text(n)})"
                )
                for n in (mark.along, *mark.values, None)[:2]
            )
            if not values:
                return (
                    f"{along}.value_counts()"
                    if along
                    else f"{table}.{statistic}(numeric_only=True)"
                )
            if table and mark.along and plot.column_name(mark, mark.along):
                return f"{table}.groupby({plot.text(mark.along)})[{plot.text(mark.values[0])}].{statistic}()"
            return f"{values}.groupby({along}).{statistic}()"
        if mark.frame:
            table, columns = self._table(), plot.drawn_columns(mark)
            if mark.form == "box":
                return f"{table}.{statistic}(numeric_only=True)"
            if not isinstance(plot.value(mark.frame), Table):
                return table
            return (
                f"{table}[{columns[0]!r}]"
                if len(columns) == 1
                else f"{table}{[columns] if mark.values else ''}.sum(axis=1, numeric_only=True)"
            )
        if mark.form in ("box", "violin"):
            samples = self.edit.named(mark.values[0], "samples")
            if (
                not isinstance(plot.value(mark.values[0]), list | tuple)
                and not isinstance(plot.lineage.origin(mark.values[0]), ast.ListComp)
                and called(mark.values[0]) not in ("values", "list")
            ):
                raise Unfit
            return f"[np.{statistic}(sample) for sample in {samples}]"
        return total_of(self.edit, marks or self.marks)

    def _table(self) -> str:
        assert self.first.frame
        name = self.edit.named(self.first.frame, self.edit.name_for(self.first.frame), "table")
        if (
            self.first.library == "sns"
            and not is_plain(self.first.frame)
            and self.edit.once(self.first.frame, "named")
        ):
            self.edit.replace(self.first.frame, name)
        return name

    def names_code(self) -> str:
        plot, mark = self.plot, self.first
        if mark.frame and not self.names_node:
            return (
                f"{self._table()}[{plot.text(mark.along)}]"
                if mark.along
                else f"{self._table()}.index"
            )
        if self.names_node is None:
            raise Unfit
        return as_list(
            plot, self.names_node, self.edit.named(self.names_node, "names", above=self.top)
        )

    def rearrange(self, order: str, is_fewer: bool) -> None:
        """`order` is code for the numbers of the categories to show."""
        edit, plot = self.edit, self.plot
        name = edit.fresh("shown" if is_fewer else "order")
        edit.before(self.top, f"{name} = {order}")
        nodes = [*self.parallel]
        nodes += [
            f
            for node in self.parallel
            for f in followers(plot, node, self.marks)
            if f not in nodes and plot.tree.span(f).start > plot.tree.span(self.top).start
        ]
        for node in dict.fromkeys(nodes):
            if not any(up in nodes for up in plot.tree.ancestors(node)):
                self._take(node, name)
        for mark in (*self.marks, *self.riders):
            if mark.frame:
                edit.replace(
                    mark.frame,
                    f"{edit.named(mark.frame, 'table')}.iloc[{':, ' * (mark.form == 'box')}{name}]",
                )
        places = [
            m.along or m["positions"]
            for m in (*self.marks, *self.riders)
            if not m.frame and self.has_places
        ] + [p for _, p, _ in self.ticks]
        for node in filter(None, places if is_fewer else ()):
            base = next(
                (
                    n
                    for n in ast.walk(node)
                    if isinstance(n, ast.Name | ast.Call)
                    and is_row(plot, n)
                    and not isinstance(plot.value(n), Each)
                ),
                node,
            )
            edit.wrap(base, f"{{}}[: len({name})]")
        for node in self.pinned:
            if is_fewer:
                raise Declined(
                    f"The note on line {node.lineno} stands at a numbered place, which would name another category."
                )
            place, first = plot.value(node), int(self.first.form in ("box", "violin"))
            offset = round(place - round(place) + first, 6)
            edit.replace(
                node,
                f"list({name}).index({round(place) - first})"
                + (f" {'+' if offset > 0 else '-'} {abs(offset)}" if offset else ""),
            )

    def _take(self, node: ast.expr, order: str) -> None:
        edit, plot = self.edit, self.plot
        value, text = plot.value(node), edit.name_given(node)
        if (
            isinstance(value, list)
            and self.names
            and 1 < len(value) < len(self.names)
            and self.first.frame is None
        ):
            return  # colours that alternate
        is_sample = self.first.form in ("box", "violin") and node in self.first.values
        if isinstance(value, Series):
            code = f"{text}.iloc[{order}]"
        elif plot.held_as(node):
            code = f"{text if is_plain(node) or text.isidentifier() else plot.atom(node)}[{order}]"
        elif is_sample or (
            node in (self.first["color"], self.first["colors"])
            and not isinstance(literal(plot.lineage.origin(node)), list)
        ):
            code = f"[{as_list(plot, node, text)}[i] for i in {order}]"
        else:
            code = f"np.take({as_list(plot, node, text)}, {order})"
        is_numbered = node is self.first.along and plot.column(self.first, node).kind == "number"
        edit.replace(node, code + ".astype(str)" * is_numbered)

    def reorder_seaborn(self, order: str, is_fewer: bool) -> None:
        """`order` is code for the names of the categories to show."""
        edit, plot, mark = self.edit, self.plot, self.first
        if self.pinned or any(
            m.library != "sns" for m in plot.marks if m.call.panel is mark.call.panel
        ):
            raise Declined(
                "Notes or marks stand at numbered places here, and would be left behind."
            )
        old = iterated(plot.value(mark["order"])) if mark["order"] else self.names
        column = plot.column(mark, mark.along)
        old = sorted(old) if column.kind == "number" and not mark["order"] else old
        by_place = [names for *_, names in self.ticks if names] + [
            n for n in [mark["palette"]] if n and not mark["hue"] and is_row(plot, n)
        ]
        name = order
        if self.riders or by_place or len(order) > 50:
            name = edit.fresh("shown" if is_fewer else "order", "ranking")
            edit.before(self.top, f"{name} = {order}")
        for each in (*self.marks, *self.riders):
            edit.keywords(each.node, order=name)
        for node in by_place:
            if old is UNKNOWN or not old:
                raise Declined(
                    f"Line {node.lineno} goes by the present order, which is only known once the script runs."
                )
            is_old_order = mark["order"] is not None and plot.lineage.is_same(node, mark["order"])  # type: ignore[arg-type]
            items = plot.value(node)
            paired = (
                repr(dict(zip(old, items, strict=False)))
                if isinstance(literal(node), list)
                else f"dict(zip({old!r}, {plot.text(node)}))"
            )
            if is_old_order or node is mark["palette"]:
                edit.replace(node, name if is_old_order else paired)
            else:
                names = edit.fresh("names", "tick_names")
                edit.before(node, f"{names} = {paired}")
                edit.replace(node, f"[{names}[key] for key in {name}]")
        for _, places, _ in self.ticks if is_fewer else ():
            if places:
                edit.replace(places, f"range(len({name}))")
