"""Splits one panel into several, or merges several into one."""

from __future__ import annotations

import ast
import math
from functools import partial

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import panels_of, role_of
from codemend_lsp.reshaping import groups
from codemend_lsp.reshaping.captions import label_nodes, legends, text_of
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.linking import Field, field_named, fields, group_field
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.stacking import turns_of
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.tables.evaluating import iterated
from codemend_lsp.understanding.reshapes import Asked

_MAKERS = (
    "plt.subplots",
    "plt.figure",
    "plt.subplot",
    "plt.gca",
    "plt.gcf.add_subplot",
    "plt.gcf.subplots",
)
_GRID_KEYWORDS = (
    "nrows",
    "ncols",
    "sharex",
    "sharey",
    "squeeze",
    "gridspec_kw",
    "width_ratios",
    "height_ratios",
)
_MOST_IN_LINE = 4  # panels; more are laid out as a grid


def _makers(plot: Plot) -> list[Call]:
    return [call for call in plot.figure.calls if call.function in _MAKERS and call.whole]


def split(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    mark, loop, known = marks[0], plot.loop_of(marks[0]), fields(plot, marks)
    named = next(
        filter(
            None,
            (
                field_named(m, known, edit)
                for m in asked.named
                or asked.spelled(f.column.name for f in known if f.column.kind == "category")
            ),
        ),
        None,
    )
    drawn = [
        plot.name_of(m, node) for m in marks for node in (m.along, *m.values) if node
    ] + plot.drawn_columns(mark)
    field = (
        named
        if named
        and named.column.name not in drawn
        and not (loop and repr(named.column.name)[1:-1] in plot.text(loop.iter))
        else None
    )
    if field is None and mark["hue"]:
        field = next(
            (f for f in known if f.column.name == plot.column_name(mark, mark["hue"])), None
        )
    is_several = loop or len(marks) > 1 or plot.is_wide(mark)
    if field is None and not is_several:
        field = group_field(edit, asked, known)
    if field:
        groups.check_few(field)
    if mark.is_grid and field:
        edit.keywords(mark.node, **{"row" if way == "column" else "col": repr(field.column.name)})
    elif len(panels_of(plot.figure)) > 1 or (mark.call.panel and mark.call.panel.many):
        raise Declined("The figure has several panels already.")
    elif (
        field
        and not any(
            (root := plot.root(m)) and plot.lineage.is_same(root.node, field.holder.node)
            for m in marks
        )
        and not loop
    ):
        groups.widen(edit, mark, field, "")
        edit.then = partial(split, asked=Asked(), way=way)
    else:
        _Splitter(edit, marks, field, way).write()
    return f"Draw one panel for each {field.column.name if field else 'series'}"


class _Splitter:
    """Writes the drawing statements anew, in a loop over the panels."""

    def __init__(self, edit: Editor, marks: list[Mark], field: Field | None, way: str) -> None:
        self._edit, self._plot, self._marks, self._field, self._way = (
            edit,
            edit.plot,
            marks,
            field,
            way,
        )
        plot, panel = edit.plot, marks[0].call.panel
        self._is_named = bool(panel and panel.expression and panel.expression.isidentifier())
        self._ax = (
            panel.expression if panel and panel.expression and self._is_named else edit.fresh("ax")
        )
        self._axes = edit.fresh("axes", "axs", "panels")
        self._fig = plot.figure.expression or edit.fresh("fig")
        self._makers = _makers(plot)
        self._title = next(label_nodes(plot, marks[0], "title"), None)
        self._loop = plot.loop_of(marks[0])
        self._drawing = list(dict.fromkeys(edit.outermost(mark.node) for mark in marks))

    def _settings(self) -> list[str]:
        """Takes out what is said of the one panel, to be said of each."""
        edit, plot, lines = self._edit, self._plot, []
        for call in plot.figure.calls:
            node = plot.tree.call_at(call.span)
            statement = node and edit.outermost(node)
            if (
                not (node and statement and call.panel)
                or call in self._makers
                or statement in self._drawing
                or not edit.once(statement, "moved")
            ):
                continue
            if statement.col_offset != self._drawing[0].col_offset:
                raise Unfit
            edit.remove(statement)
            is_wanted = call.function != "plt.legend" or (
                self._field and (self._loop or len(self._marks) > 1)
            )
            if call.function == "plt.gca.set" and self._title in ast.walk(node):
                rest = [plot.text(k) for k in node.keywords if k.arg != "title"]
                lines += [f"{plot.text(node.func)}({', '.join(rest)})"] * bool(rest)
            elif (
                is_wanted
                and call.function != "plt.title"
                and not call.function.endswith("move_legend")
            ):
                lines += edit.rewritten(statement, {}).split("\n")
        return lines

    def _creation(self, count: str, known: int) -> tuple[list[str], str]:
        """The lines that make the panels, and an iterable of them."""
        edit, plot, mark = self._edit, self._plot, self._marks[0]
        old = [
            k
            for call in self._makers
            for k in plot.node(call).keywords
            if k.arg not in _GRID_KEYWORDS
        ]
        old += [k for k in mark.node.keywords if k.arg == "figsize"]
        for call in self._makers:
            edit.remove(plot.node(call))
        is_down = self._way == "column" or (self._way != "row" and mark.form in ("line", "area"))
        is_grid = known > _MOST_IN_LINE and self._way not in ("row", "column")
        shape = (
            f"{math.ceil(known / 3)}, 3" if is_grid else f"{count}, 1" if is_down else f"1, {count}"
        )
        is_alike = bool(self._field or self._loop) or mark.form != "line"
        options = ["sharex=True"] * (mark.form != "pie") + ["sharey=True"] * (
            is_alike and mark.form != "pie"
        )
        has_layout = any(role_of(c) == "layout" for c in plot.figure.calls) or any(
            "layout" in (k.arg or "") for k in old
        )
        rows, columns = (
            (math.ceil(known / 3), 3)
            if is_grid
            else (known or 3, 1)
            if is_down
            else (1, known or 3)
        )
        size = literal(next((k.value for k in old if k.arg == "figsize"), None))
        width, height = size if isinstance(size, tuple | list) else (6.4, 4.8)
        options.append(f"figsize=({max(width, 3 * columns):g}, {max(height, 2 * rows):g})")
        options += [plot.text(k) for k in old if k.arg != "figsize"] + ["layout='constrained'"] * (
            not has_layout
        )
        lines = [f"{self._fig}, {self._axes} = plt.subplots({shape}, {', '.join(options)})"]
        if is_grid and known % 3:
            lines += [f"for unused in {self._axes}.flat[{count}:]:", "    unused.remove()"]
        return lines, self._axes + ".flat" * is_grid

    def _on(
        self, mark: Mark, parts: dict[ast.AST, str], ax: str, without: tuple[str, ...] = ()
    ) -> str:
        """The mark's call on another Axes."""
        if mark.library == "plt":
            owner = getattr(mark.node.func, "value", None)
            return groups.with_keywords(
                self._edit, mark, {**parts, **({owner: ax} if owner else {})}, without
            )
        return groups.with_keywords(
            self._edit, mark, parts, ("ax", "figsize", "title", *without), f"ax={ax}"
        )

    def write(self) -> None:
        edit, plot, marks, ax = self._edit, self._plot, self._marks, self._ax
        settings = self._settings()
        if any(
            line.startswith(plot.script.modules.get("matplotlib.pyplot", "plt") + ".")
            for line in settings
        ):
            settings.insert(0, f"plt.sca({ax})")
        if self._field:
            lines = self._by_column(self._field, settings)
        elif self._loop:
            lines = self._by_turn(self._loop, settings)
        else:
            lines = self._by_series(settings)
        if self._title is not None:
            lines.append(f"{self._fig}.suptitle({plot.text(self._title)})")
        if any(mark.call.result and mark.library == "plt" for mark in marks):
            raise Unfit
        for statement in self._drawing[:-1]:
            edit.remove(statement)
        edit.replace_statement(self._drawing[-1], "\n".join(lines))

    def _body(self, parts: dict[ast.AST, str], without: tuple[str, ...] = ()) -> list[str]:
        lines = []
        for statement in self._drawing:
            inner = [mark for mark in self._marks if mark.node in ast.walk(statement)]
            new = {
                node: code
                for node, code in parts.items()
                if node in ast.walk(statement) and not any(node in ast.walk(m.node) for m in inner)
            }
            new |= {mark.node: self._on(mark, parts, self._ax, without) for mark in inner}
            is_call = len(inner) == 1 and getattr(statement, "value", None) is inner[0].node
            lines += (
                new[inner[0].node] if is_call else self._edit.rewritten(statement, new)
            ).split("\n")
        return lines

    def _by_column(self, field: Field, settings: list[str]) -> list[str]:
        edit, plot, mark, name = self._edit, self._plot, self._marks[0], field.column.name
        target, over, key, parts = groups.rows_of(edit, mark, field)
        rows = target.rpartition(" ")[2]
        parts |= {
            n: rows
            for s in self._drawing
            for n in ast.walk(s)
            if isinstance(n, ast.Name) and plot.lineage.is_same(n, field.holder.node)
        }
        lines, axes = self._creation(
            f"{field.code(plot.atom(field.holder.node))}.nunique()", field.column.distinct
        )
        hue = plot.column_name(mark, mark["hue"])
        body = self._body(parts, ("hue", "hue_order", "palette") if hue == name else ())
        # Each panel must give a category the same place and colour.
        for role, order in (
            (mark.along if mark.form in ("bar", "box", "violin", "swarm") else None, "order"),
            (mark["hue"] if hue != name else None, "hue_order"),
        ):
            if (
                mark.library == "sns"
                and role
                and not mark[order]
                and len(self._marks) == 1
                and plot.column(mark, role).kind == "category"
            ):
                body[-1] = (
                    body[-1][:-1]
                    + f", {order}={plot.atom(field.holder.node)}[{plot.text(role)}].unique())"
                )
        body += [*settings, f"{self._ax}.set_title({key})"]
        return [
            *lines,
            f"for {self._ax}, ({target}) in zip({axes}, {over}):",
            *(f"    {line}" for line in body),
        ]

    def _by_turn(self, loop: ast.For, settings: list[str]) -> list[str]:
        plot, mark = self._plot, self._marks[0]
        if self._drawing != [loop]:
            raise Unfit
        turns = plot.value(loop.iter)
        known = (
            turns.keys[0].distinct
            if hasattr(turns, "as_index")
            else len(items)
            if isinstance(items := iterated(turns), list)
            else 0
        )
        lines, axes = self._creation(turns_of(plot, loop.iter), known)
        target = (
            f"({plot.text(loop.target)})"
            if isinstance(loop.target, ast.Tuple)
            else plot.text(loop.target)
        )
        name = mark["label"] or next(n for n in ast.walk(loop.target) if isinstance(n, ast.Name))
        body = self._body({})[len(self._edit.rewritten(loop.iter, {}).split("\n")) :]
        more = [*settings, f"{self._ax}.set_title({plot.text(name)})"]
        return [
            *lines,
            f"for {self._ax}, {target} in zip({axes}, {plot.text(loop.iter)}):",
            *body,
            *(f"    {line}" for line in more),
        ]

    def _by_series(self, settings: list[str]) -> list[str]:
        edit, plot, first = self._edit, self._plot, self._marks[0]
        series = [mark for mark in self._marks if mark.form != "band"]
        if len(series) == 1:
            assert first.frame or first.values
            table, count = (
                plot.text(first.frame or first.values[0]),
                len(plot.drawn_columns(first)) or plot.column(first, None).distinct * 0,
            )
            if first.library == "plt":
                raise Unfit
            lines, axes = self._creation(
                str(count)
                if first.values or first.along
                else f"{edit.named(first.frame, 'table')}.shape[1]",
                min(count, _MOST_IN_LINE),
            )  # type: ignore[arg-type]
            lines.append(
                self._on(
                    first,
                    {first.frame: edit.name_given(first.frame)} if table else {},
                    axes,
                    ("stacked",),
                )[:-1]
                + ", subplots=True)"
            )  # type: ignore[dict-item,arg-type]
        else:
            lines, axes = self._creation(str(len(series)), len(series))
            for mark in self._marks:
                ax = f"{axes}[{max(0, sum(each.node.lineno <= mark.node.lineno for each in series) - 1)}]"
                lines.append(self._on(mark, {}, ax, ("bottom", "left")))
                if (
                    mark in series
                    and (
                        name := plot.text(mark["label"])
                        if mark["label"]
                        else repr(plot.series_name(mark))
                    )
                    != "''"
                ):  # type: ignore[arg-type]
                    lines.append(f"{ax}.set_title({name})")
        each = f"for {self._ax} in {self._fig}.axes:"
        return [*lines, *([each, *(f"    {line}" for line in settings)] if settings else [])]


def merge(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    first = marks[0]
    if first.is_grid and (facet := first["col"] or first["row"]):
        is_free = not first["hue"] or plot.text(first["hue"]) == plot.text(facet)  # type: ignore[arg-type]
        if not is_free and first.kind not in ("line", "scatter"):
            raise Unfit
        edit.keywords(
            first.node,
            col=None,
            row=None,
            col_wrap=None,
            col_order=None,
            **{"hue" if is_free else "style": plot.text(facet)},
        )
    elif first.library == "df" and first["subplots"]:
        if first.call.result or first["ax"]:
            raise Unfit
        edit.keywords(first.node, subplots=None, layout=None, sharex=None, sharey=None)
    elif len(panels_of(plot.figure)) < 2 and not (first.call.panel and first.call.panel.many):
        raise AlreadySo
    elif any(mark.form in ("pie", "image", "box", "violin") for mark in marks) or any(
        p.twin_of for p in plot.figure.panels
    ):
        raise Declined("These panels cannot be drawn over each other.")
    else:
        _merge_panels(edit, marks)
    return "Draw everything in one panel"


def _merge_panels(edit: Editor, marks: list[Mark]) -> None:
    plot, makers = edit.plot, _makers(edit.plot)
    grid = next((plot.node(call) for call in makers if call.function == "plt.subplots"), None)
    ax = ""
    if grid:
        statement = plot.tree.statement(grid)
        target = statement.targets[0] if isinstance(statement, ast.Assign) else None
        if not isinstance(target, ast.Tuple):
            raise Unfit
        names = [n.id for n in ast.walk(target.elts[1]) if isinstance(n, ast.Name)]
        inner = [
            p.expression
            for p in plot.figure.panels
            if p.many and p.expression and p.expression.isidentifier()
        ]
        ax = next(iter(inner), "") or (
            edit.fresh("ax") if not plot.script.binds("ax") or "ax" not in names else "ax"
        )
        edit.replace(target.elts[1], ax)
        for part in (*grid.args, *(k for k in grid.keywords if k.arg in _GRID_KEYWORDS)):
            edit.drop(part)
        _merge_settings(edit, marks)
        for node in [
            n
            for n in plot.tree.parents
            if isinstance(n, ast.Name)
            and n.id in names
            and isinstance(n.ctx, ast.Load)
            and plot.lineage.binding(n) is statement
        ]:
            _one_axes(edit, node, ax)
    else:
        cells = [call for call in makers if call.function == "plt.subplot"]
        if not cells or any(call.result for call in cells):
            raise Unfit
        for call in cells:
            edit.remove(plot.node(call))
        _merge_settings(edit, marks)
    last = max(marks, key=lambda mark: mark.call.span)
    if not any(not edit.is_changed(node) for mark in marks for node in legends(plot, mark)):
        edit.after(edit.outermost(last.node), f"{ax or 'plt'}.legend()")


def _one_axes(edit: Editor, name: ast.Name, ax: str) -> None:
    """Where the script reaches for one of its panels, or goes through them."""
    plot, node = edit.plot, name  # type: Plot, ast.AST
    if edit.is_changed(name):
        return
    while (
        (isinstance(up := plot.tree.parents[node], ast.Subscript) and up.value is node)
        or getattr(up, "attr", "") in ("flat", "flatten", "ravel")
        or getattr(up, "func", None) is node
    ):
        node = up
    loop = plot.tree.statement(node)
    if isinstance(loop, ast.For) and node in ast.walk(loop.iter):
        if called(up) == "zip" and up is loop.iter and isinstance(loop.target, ast.Tuple):
            place = up.args.index(node)  # type: ignore[attr-defined]
            rest = [plot.text(each) for each in up.args if each is not node]  # type: ignore[attr-defined]
            targets = [plot.text(each) for at, each in enumerate(loop.target.elts) if at != place]
            edit.replace(loop.iter, rest[0] if len(rest) == 1 else f"zip({', '.join(rest)})")
            edit.replace(
                loop.target,
                targets[0].removeprefix("(").removesuffix(")")
                if len(rest) == 1
                else ", ".join(targets),
            )
        elif node is loop.iter and plot.text(loop.target) == ax:
            edit.replace_statement(loop, "\n".join(edit.rewritten(s, {}) for s in loop.body))
        else:
            raise Unfit
    elif (
        isinstance(loop, ast.Assign)
        and loop.value is node
        and plot.text(loop.targets[0]) in (ax, name.id)
    ):
        edit.remove(loop)
    else:
        edit.replace(node, ax)


def _merge_settings(edit: Editor, marks: list[Mark]) -> None:
    """Titles become legend entries. Of what each panel said alike, one is kept."""
    plot, panels = edit.plot, edit.plot.by_panel(marks)
    colours = [plot.value(mark["color"]) for mark in marks]
    for own in panels:
        calls = [c for c in plot.figure.calls if c.panel is own[0].call.panel]
        spans = [c.span for c in calls]
        titles, ys = (
            [
                n
                for n in label_nodes(plot, own[0], what)
                if any(s.holds(plot.tree.span(n).start) for s in spans)
            ]
            for what in ("title", "ylabel")
        )
        is_looped = bool(plot.loop_of(own[0]))
        for mark in own:
            name = next(
                (n for n in (*titles, *ys) if len(panels) > 1 or plot.lineage.loops(n)), None
            )
            fallback = (
                plot.text(
                    next(
                        n
                        for n in ast.walk(plot.loop_of(mark).target)
                        if isinstance(n, ast.Name)
                        and isinstance(
                            getattr(plot.value(mark["label"]), "values", None), tuple | type(None)
                        )
                        and n.id != (mark.call.panel and mark.call.panel.expression)
                    )
                )
                if is_looped
                else repr(plot.series_name(mark))
            )  # type: ignore[union-attr]
            if not mark["label"] and mark.form != "band":
                edit.keywords(mark.node, label=plot.text(name) if name else fallback)
            elif (
                titles
                and len(own) > 1
                and not is_looped
                and mark["label"]
                and (a := text_of(plot, titles[0]))
                and (b := text_of(plot, mark["label"]))
            ):  # type: ignore[arg-type]
                edit.replace(mark["label"], repr(f"{a}: {b}"))  # type: ignore[arg-type]
            if isinstance(colour := plot.value(mark["color"]), str) and (
                is_looped or colours.count(colour) > 1
            ):
                edit.drop(mark["color"])
            if mark.form == "histogram" and not mark["alpha"]:
                edit.keywords(mark.node, alpha="0.5")
        for node in titles:
            _take_out(edit, node)
    for axis in "xy":
        nodes = list(
            dict.fromkeys(n for own in panels for n in label_nodes(plot, own[0], f"{axis}label"))
        )
        texts = list(dict.fromkeys(filter(None, (text_of(plot, node) for node in nodes))))
        for node in (
            nodes[:-1]
            if len(nodes) > 1
            else [n for n in nodes if not isinstance(plot.value(n), str) and plot.lineage.loops(n)]
        ):
            _take_out(edit, node)
        if len(texts) > 1 and all(isinstance(plot.value(node), str) for node in nodes):
            edit.replace(nodes[-1], repr(" / ".join(texts)))
    seen = set()
    for call in reversed(plot.figure.calls):
        node = plot.tree.call_at(call.span)
        if (
            node
            and call.panel
            and call.whole
            and role_of(call) == "setting"
            and not edit.is_changed(node)
            and "label" not in call.function
            and call.function != "plt.gca.set"
        ):
            is_limit = call.function.endswith("lim") and len(panels) > 1
            key = (
                (call.function, *map(ast.unparse, (*node.args, *node.keywords)))
                if call.function != "plt.legend"
                else call.function
            )
            if (
                key in seen
                or is_limit
                or (call.function == "plt.legend" and call.span < marks[-1].call.span)
            ):
                edit.remove(node)
            seen.add(key)


def _take_out(edit: Editor, text: ast.expr) -> None:
    up = edit.plot.tree.parents[text]
    call = edit.plot.tree.parents[up] if isinstance(up, ast.keyword) else up
    is_one_of_many = (isinstance(up, ast.keyword) and len(call.keywords) > 1) or called(call) in (
        "plot",
        "bar",
        "line",
    )  # type: ignore[attr-defined]
    edit.drop(text) if is_one_of_many else edit.remove(call)


LABELS = {"split-into-panels": split, "merge-panels": merge}
