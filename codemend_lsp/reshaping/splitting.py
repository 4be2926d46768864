"""Splits one panel into several: one for each series, or for each value of a column."""

from __future__ import annotations

import ast
import math
from functools import partial

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import panels_of, role_of
from codemend_lsp.reshaping import groups, guides, widening
from codemend_lsp.reshaping.captions import label_nodes
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import calls_in, owner_of
from codemend_lsp.reshaping.linking import Field, field_named, fields, group_field
from codemend_lsp.reshaping.marks import BY_CATEGORY, Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.stacking import turns_of
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import literal
from codemend_lsp.tables.evaluating import iterated
from codemend_lsp.tables.held import Groups
from codemend_lsp.understanding.reshapes import Asked

GRID_KEYWORDS = "nrows ncols sharex sharey squeeze gridspec_kw width_ratios height_ratios".split()
_MAKERS = "plt.subplots plt.figure plt.subplot plt.gca plt.gcf.add_subplot plt.gcf.subplots".split()
_MOST_IN_LINE = 4  # panels; more are laid out as a grid
_ACROSS = 3  # panels in a row of that grid
_PANEL_INCHES = (3, 2)  # the least width and height


def makers(plot: Plot) -> list[Call]:
    return [call for call in plot.figure.calls if call.function in _MAKERS and call.whole]


def split(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    mark, field = marks[0], None if _calling_loop(plot) else _field(edit, asked)
    if field:
        groups.check_few(field)
    if mark.is_grid and field:
        edit.keywords(mark.node, **{"row" if way == "column" else "col": repr(field.name)})
    elif len(panels_of(plot.figure)) > 1 or mark.is_in_each_panel:
        raise Declined("The figure has several panels already.")
    elif field and not plot.loop_of(mark) and not groups.is_root(plot, mark, field):
        widening.widen(edit, mark, field, "")
        edit.then = partial(split, asked=Asked(), way=way)
    else:
        _Splitter(edit, field, way).write()
    return f"Draw one panel for each {field.name if field else 'series'}"


def _calling_loop(plot: Plot) -> ast.For | None:
    """Where a function draws on an Axes that is made outside it: the loop that calls it."""
    lineage, function = plot.lineage, plot.lineage.scope(plot.marks[0].node)
    if all(lineage.scope(plot.node(call)) is function for call in makers(plot)):
        return None
    calls = calls_in(plot.tree.parents, getattr(function, "name", ""))
    if len(calls) != 1 or not lineage.loops(calls[0]) or plot.loop_of(plot.marks[0]):
        raise Declined(
            "A function draws this on the Axes that it is given. Call it once for each panel."
        )
    return lineage.loops(calls[0])[0]


def _field(edit: Editor, asked: Asked) -> Field | None:
    """None where the series that the plot has already are meant."""
    plot, marks = edit.plot, edit.plot.marks
    mark, loop, known = marks[0], plot.loop_of(marks[0]), fields(plot, marks)
    drawn = [plot.name_of(m, node) for m in marks for node in (m.along, *m.values) if node]
    drawn += [*plot.drawn_columns(mark), *(map(literal, ast.walk(loop.iter)) if loop else ())]
    mentions = asked.named or asked.spelled(f.name for f in known if f.column.kind == "category")
    named = [field_named(mention, known, edit) for mention in mentions]
    named += [field for field in known if field.name == plot.column_name(mark, mark["hue"])]
    if plot.is_wide(mark) and (columns := {*plot.drawn_columns(mark)}):  # a key that is unstacked
        drawn += [field.name for field in named if field and columns <= {*field.column.values}]
    found = next((field for field in named if field and field.name not in drawn), None)
    is_several = loop or len(marks) > 1 or plot.is_wide(mark)
    return found or (None if is_several else group_field(edit, asked, known))


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


class _Splitter:
    """Writes the drawing statements anew, for a row, a column or a grid of panels."""

    def __init__(self, edit: Editor, field: Field | None, way: str) -> None:
        self._edit, self._plot, self._field, self._way = edit, edit.plot, field, way
        plot, self._marks, self._first = edit.plot, edit.plot.marks, edit.plot.marks[0]
        name = (self._first.call.panel and self._first.call.panel.expression) or ""
        self._ax = name if name.isidentifier() else edit.fresh("ax")
        self._fig = plot.figure.expression or edit.fresh("fig")
        self._title = next(label_nodes(plot, self._first, "title"), None)
        self._caller = _calling_loop(plot)
        self._loop = self._caller or plot.loop_of(self._first)
        drawing = [self._caller] if self._caller else [edit.outermost(m.node) for m in self._marks]
        self._drawing = list(dict.fromkeys(drawing))

    def write(self) -> None:
        edit, plot = self._edit, self._plot
        if any(mark.call.result and mark.library == "plt" for mark in self._marks):
            raise Unfit
        settings = self._settings()
        if self._field:
            lines = self._by_column(self._field, settings)
        elif self._loop:
            lines = self._by_turn(self._loop, settings)
        else:
            lines = self._by_series()
            lines += [f"for {self._ax} in {self._fig}.axes:", *_indented(settings)] * bool(settings)
        lines += self._of_the_figure()
        has_heading = any(call.function == "plt.suptitle" for call in plot.figure.calls)
        if self._title and not has_heading:
            lines.append(f"{self._fig}.suptitle({plot.text(self._title)})")
        for statement in self._drawing[:-1]:
            edit.remove(statement)
        edit.replace_statement(self._drawing[-1], "\n".join(lines))

    def _of_the_figure(self) -> list[str]:
        """Takes out what is said of the figure before the place where it is now made."""
        edit, plot, last = self._edit, self._plot, self._drawing[-1]
        calls = (c for c in plot.figure.calls if not c.panel and c.parens and c not in makers(plot))
        nodes = (plot.node(call) for call in calls if role_of(call) != "style")
        lines = []
        for statement in dict.fromkeys(map(edit.outermost, nodes)):
            is_beside = plot.tree.parents[statement] is plot.tree.parents[last]
            if is_beside and statement.lineno < last.lineno and statement not in self._drawing:
                lines += [] if edit.is_changed(statement) else [edit.rewritten(statement, {})]
                edit.remove(statement)
        return lines

    def _settings(self) -> list[str]:
        """Takes out what is said of the one panel, to be said of each."""
        edit, plot, lines = self._edit, self._plot, list[str]()
        has_legend = self._field and (self._loop or len(self._marks) > 1)
        dropped = ("plt.title", "sns.move_legend", *(() if has_legend else ("plt.legend",)))
        calls = [c for c in plot.figure.calls if c.panel and c.parens and c not in makers(plot)]
        for call in calls:
            node = plot.node(call)
            statement = edit.outermost(node)
            is_called = self._caller and plot.lineage.scope(node) is plot.lineage.scope(
                self._first.node
            )
            if is_called or statement in self._drawing or edit.is_changed(statement):
                continue
            if statement.col_offset != self._drawing[0].col_offset:
                raise Unfit
            edit.remove(statement)
            if call.function in ("plt.text", "plt.annotate"):  # it is repeated in every panel
                values = (value for mark in self._marks for value in mark.values)
                guides.leave(edit, [node] * any(plot.lineage.feeds(each, node) for each in values))
            if call.function == "plt.gca.set" and self._title and self._title in ast.walk(node):
                rest = [plot.text(keyword) for keyword in node.keywords if keyword.arg != "title"]
                lines += [joined(plot.text(node.func), *rest)] * bool(rest)
            elif call.function not in dropped:
                lines += edit.rewritten(statement, {}).split("\n")
        is_current = any(
            call.pyplot and call.function not in dropped
            for call in calls
            if role_of(call) != "draw"
        )
        return [f"plt.sca({self._ax})"] * is_current + lines

    def _creation(self, count: str, known: int) -> tuple[list[str], str]:
        """The lines that make the panels, and an iterable of them. `known` is 0 where it is not."""
        edit, plot, mark, way = self._edit, self._plot, self._first, self._way
        nodes = [plot.node(call) for call in makers(plot)]
        old = {k.arg: k for node in nodes for k in node.keywords if k.arg not in GRID_KEYWORDS}
        for node in nodes:
            edit.remove(node)
        is_grid = known > _MOST_IN_LINE and way not in ("row", "column")
        if is_grid:
            shape = (_ACROSS, math.ceil(known / _ACROSS))
            grid = f"{shape[1]}, {shape[0]}"
        elif way == "column" or (way != "row" and mark.form in ("line", "area")):
            shape, grid = (1, known or _ACROSS), f"{count}, 1"
        else:
            shape, grid = (known or _ACROSS, 1), f"1, {count}"
        size = plot.value(old.pop("figsize").value if "figsize" in old else mark["figsize"])
        size = size if isinstance(size, tuple | list) else (6.4, 4.8)
        width, height = (max(a, b * c) for a, b, c in zip(size, _PANEL_INCHES, shape, strict=True))
        is_alike = self._field or self._loop or mark.form != "line"
        shared = [] if mark.form == "pie" else ["sharex=True", "sharey=True" * bool(is_alike)]
        has_layout = any(role_of(c) == "layout" for c in plot.figure.calls) or "layout" in str(old)
        options = [*shared, f"figsize=({width:g}, {height:g})", *map(plot.text, old.values())]
        options.append("layout='constrained'" * (not has_layout))
        axes = edit.fresh("axes", "axs", "panels")
        lines = [f"{self._fig}, {axes} = {joined('plt.subplots', grid, *options)}"]
        if is_grid and known % _ACROSS:
            lines += [f"for unused in {axes}.flat[{count}:]:", "    unused.remove()"]
        return lines, axes + ".flat" * is_grid

    def _on(
        self, mark: Mark, ax: str, parts: dict[ast.AST, str], without: tuple[str, ...], *added: str
    ) -> str:
        """The mark's call on another Axes."""
        owner = owner_of(mark.node)
        if mark.library == "plt" and owner:
            return groups.written_anew(self._edit, mark, {**parts, owner: ax}, without, *added)
        without = ("ax", "figsize", "title", *without)
        return groups.written_anew(self._edit, mark, parts, without, *added, f"ax={ax}")

    def _redrawn(
        self, statement: ast.stmt, parts: dict[ast.AST, str], without: tuple[str, ...] = ()
    ) -> list[str]:
        inner = [mark for mark in self._marks if mark.node in ast.walk(statement)]
        calls = {m.node: self._on(m, self._ax, parts, without, *self._orders(m)) for m in inner}
        if getattr(statement, "value", None) in calls:
            return next(iter(calls.values())).split("\n")
        outside = {*ast.walk(statement)} - {node for call in calls for node in ast.walk(call)}
        new = {node: code for node, code in parts.items() if node in outside}
        return self._edit.rewritten(statement, {**new, **calls}).split("\n")  # type: ignore[dict-item]

    def _orders(self, mark: Mark) -> list[str]:
        """Each panel must give a category the same place and colour."""
        plot, field = self._plot, self._field
        roles = {
            "order": mark.along if mark.form in BY_CATEGORY else None,
            "hue_order": mark["hue"],
        }
        return [
            f"{name}={plot.column_code(mark, role)}.unique()"
            for name, role in roles.items()
            if field and mark.library == "sns" and role and not mark[name]
            if plot.column(mark, role).kind == "category" and plot.name_of(mark, role) != field.name
        ]

    def _by_column(self, field: Field, settings: list[str]) -> list[str]:
        plot, table, ax = self._plot, field.holder.node, self._ax
        loop = groups.turns(self._edit, self._first, field)
        nodes = (node for statement in self._drawing for node in ast.walk(statement))
        parts = loop.parts | {
            node: loop.rows for node in nodes if plot.lineage.is_same(node, table)
        }
        lines, axes = self._creation(
            f"{field.code(plot.atom(table))}.nunique()", field.column.distinct
        )
        is_hue = plot.column_name(self._first, self._first["hue"]) == field.name
        without = ("hue", "hue_order", "palette") * is_hue
        body = [line for each in self._drawing for line in self._redrawn(each, parts, without)]
        body += [*settings, f"{ax}.set_title({loop.key})"]
        return [*lines, f"for {ax}, ({loop.target}) in zip({axes}, {loop.over}):", *_indented(body)]

    def _by_turn(self, loop: ast.For, settings: list[str]) -> list[str]:
        plot, ax, target = self._plot, self._ax, self._plot.text(loop.target)
        if self._drawing != [loop]:
            raise Unfit
        over = plot.value(loop.iter)
        items = iterated(over)
        if isinstance(items, list) and len(items) < 2:
            raise Unfit
        known = over.keys[0].distinct if isinstance(over, Groups) else 0
        lines, axes = self._creation(
            turns_of(plot, loop.iter), len(items) if isinstance(items, list) else known
        )
        name = (None if self._caller else self._first["label"]) or next(
            n for n in ast.walk(loop.target) if isinstance(n, ast.Name)
        )
        body = self._redrawn(loop, {})[plot.text(loop.iter).count("\n") + 1 :]
        body += _indented([*settings, f"{ax}.set_title({plot.text(name)})"])
        target = f"({target})" if "," in target else target
        return [*lines, f"for {ax}, {target} in zip({axes}, {plot.text(loop.iter)}):", *body]

    def _by_series(self) -> list[str]:
        plot, first = self._plot, self._first
        series = [mark for mark in self._marks if mark.form != "band"]
        if len(series) == 1:
            known = len(plot.drawn_columns(first))
            if first.call.function != "df.plot" or not (known or isinstance(first.frame, ast.Name)):
                raise Unfit
            count = str(known) if known else f"{plot.text(first.frame)}.shape[1]"
            lines, axes = self._creation(count, min(known, _MOST_IN_LINE))
            return [*lines, self._on(first, axes, {}, ("stacked",), "subplots=True")]
        lines, axes = self._creation(str(len(series)), len(series))
        for mark in self._marks:
            place = max(0, sum(each.node.lineno <= mark.node.lineno for each in series) - 1)
            lines.append(self._on(mark, f"{axes}[{place}]", {}, ("bottom", "left")))
            name = plot.text(mark["label"]) if mark["label"] else repr(plot.series_name(mark))
            lines += [f"{axes}[{place}].set_title({name})"] * (mark in series and name != "''")
        return lines


LABELS = {"split-into-panels": split}
