"""Tells a plot's rows apart by a further column: in colour, in size, or period by period."""

from __future__ import annotations

import ast
from functools import partial

from codemend_lsp.reshaping import guides, stacking
from codemend_lsp.reshaping.captions import in_words, legends, relabel, show_legend
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import spine
from codemend_lsp.reshaping.linking import Field, fields, group_field, variable_named
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.summaries import reductions
from codemend_lsp.reshaping.transforming import as_array
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called
from codemend_lsp.tables.conversion import converted
from codemend_lsp.understanding.reshapes import Asked

MOST_GROUPS = 24
_ORDERING = ("sort_values", "sort_index", "reset_index", "round")
_LARGEST_POINT = 400  # square points


def _column_to_split(edit: Editor, asked: Asked, mark: Mark) -> Field | str:
    """A column, or the name of an array that runs parallel to the mark."""
    known = fields(edit.plot, [mark])
    variables = [
        name for mention in asked.named if (name := variable_named(edit.plot, mention, mark))
    ]
    if variables and not any(
        mention.among(f.column.name for f in known) for mention in asked.named
    ):
        return variables[-1]
    return group_field(edit, asked, known)


def check_few(field: Field) -> None:
    if field.column.distinct > MOST_GROUPS:
        raise Declined(
            f"{field.column.name} has {field.column.distinct} different values, too many to tell apart."
        )


def split(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    marks = plot.marks_of("line", "point", "bar", "histogram", "box", "violin", "swarm", "area")
    mark = marks[0]
    field = _column_to_split(edit, asked, mark)
    name = field if isinstance(field, str) else field.column.name
    is_scale = (
        mark.form == "point"
        and not isinstance(field, str)
        and field.column.kind == "number"
        and field.column.distinct > 10
    )
    if not isinstance(field, str) and not is_scale:
        check_few(field)
    if mark.library == "sns":
        for each in marks:
            _by_hue(edit, each, field)
        if way == "stacked":
            edit.then = partial(stacking.stack, asked=asked, way="")
    elif plot.loop_of(mark) or plot.is_wide(mark):
        raise Declined("Colour tells the series apart already. Ask for one panel for each instead.")
    elif is_scale:
        _by_scale(edit, mark, field)  # type: ignore[arg-type]
    elif isinstance(field, Field) and not _is_root(plot, mark, field):
        widen(edit, mark, field, way)
    elif isinstance(field, Field) and (
        mark.form in ("bar", "area") or (mark.library == "df" and mark.form == "line")
    ):
        _pivot(edit, mark, field, way)
    else:
        _in_turn(edit, mark, field)
    return f"Split by {name}"


def _is_root(plot: Plot, mark: Mark, field: Field) -> bool:
    root = plot.root(mark)
    return root is not None and plot.lineage.is_same(root.node, field.holder.node)


def _by_hue(edit: Editor, mark: Mark, field: Field | str) -> None:
    plot = edit.plot
    code = (
        field
        if isinstance(field, str)
        else repr(field.column.name)
        if mark.frame
        else field.code(plot.text(field.holder.node))
    )
    if isinstance(field, Field) and not _is_root(plot, mark, field):
        _add_key(edit, mark, field, needs_columns=True)
    old = plot.column_name(mark, mark["hue"])
    if mark["hue"] and plot.text(mark["hue"]).strip("'\"") == code.strip("'"):  # type: ignore[arg-type]
        raise AlreadySo
    if mark["hue"] and old != plot.column_name(mark, mark.along):
        if mark.kind in ("line", "scatter") and not mark["style"]:
            edit.keywords(mark.node, style=code)
            edit.rival = lambda other: (
                _set_hue(other, mark, code) or f"Colour by {code.strip(chr(39))} instead"
            )
            return
        edit.sureness = 0.65
    _set_hue(edit, mark, code)


def _set_hue(edit: Editor, mark: Mark, code: str) -> None:
    is_listed = mark["palette"] and not isinstance(edit.plot.value(mark["palette"]), str)
    edit.keywords(
        mark.node,
        hue=code,
        color=None,
        legend=None,
        hue_order=None,
        label=None,
        **({"palette": None} if is_listed else {}),
    )
    if mark.form == "swarm" and len(edit.plot.marks) > 1:
        edit.keywords(mark.node, dodge="True", legend="False")


def _by_scale(edit: Editor, mark: Mark, field: Field) -> None:
    name = field.column.name
    edit.drop(mark["color"] if mark["color"] is not mark["c"] else None)
    edit.keywords(
        mark.node, c=repr(name) if mark.frame else field.code(edit.plot.text(field.holder.node))
    )
    if mark.library == "plt":
        points = mark.call.result or edit.fresh("points")
        if not mark.call.result:
            edit.wrap(mark.node, f"{points} = {{}}")
        edit.after(mark.node, f"plt.colorbar({points}, label={in_words(name)!r})")


def _add_key(edit: Editor, mark: Mark, field: Field, needs_columns: bool) -> ast.Call:
    """Lets the script's own grouping go by the column too."""
    plot, name = edit.plot, field.column.name
    call = next(iter(reductions(plot, mark)), None)
    grouping = next((n for n in spine(call) if called(n) == "groupby"), None) if call else None
    if not (call and isinstance(grouping, ast.Call) and (key := argument(grouping, "by", 0))):
        raise Unfit
    edit.append(key, repr(name)) if isinstance(key, ast.List) else edit.wrap(
        key, f"[{{}}, {name!r}]"
    )
    return call


def widen(edit: Editor, mark: Mark, field: Field, way: str) -> None:
    """Makes a summary by one key into a table with a column for each group, and draws that."""
    plot, name = edit.plot, field.column.name
    call = next(iter(reductions(plot, mark)), None)
    holder = plot.root(mark)
    source = plot.lineage.origin(holder.node) if holder else None
    if call is None or holder is None or source is None or call not in spine(source):
        raise Unfit
    after = [
        called(node)
        for node in spine(source)[: spine(source).index(call)]
        if isinstance(node, ast.Call)
    ]
    is_drawn_alone = not isinstance(holder.node, ast.Name) or all(
        mark.node in plot.tree.ancestors(r) for r in plot.lineage.readers(holder.node)
    )
    if mark["yerr"] or not is_drawn_alone or set(after) - {*_ORDERING, "reindex"}:
        raise Declined(
            "The script does more with these totals than draw them, so they cannot be split here."
        )
    grouping = next((n for n in spine(call) if called(n) in ("groupby", "resample")), None)
    table, owner = plot.text(field.holder.node), call.func.value  # type: ignore[attr-defined]
    if called(call) == "value_counts":
        code = f"pd.crosstab({plot.text(owner)}, {field.code(table)})"
    elif isinstance(grouping, ast.Call) and grouping.args:
        key = plot.text(grouping.args[0])
        if called(grouping) == "resample":
            on = argument(grouping, "on")
            key = f"pd.Grouper({f'key={plot.text(on)}, ' if on else ''}freq={key})"
        column = plot.name_of(mark, next(iter(mark.values), None))
        summary = (
            ".size()"
            if called(call) == "size"
            else f"[{column!r}].{called(call)}({', '.join(map(plot.text, call.args))})"
        )
        is_added = called(call) in ("sum", "size", "count")
        code = f"{plot.text(field.holder.node if called(grouping) == 'resample' and spine(grouping)[2] is not field.holder.node and isinstance(spine(grouping)[2], ast.Subscript) and isinstance(plot.value(spine(grouping)[2].slice), str) else spine(grouping)[2])}.groupby([{key}, {name!r}]){summary}.unstack({'fill_value=0' * is_added})"  # type: ignore[attr-defined]
    else:
        raise Unfit
    kept = next((n for n in spine(source) if called(n) == "reindex"), None)
    code += (
        f".reindex({plot.text(kept.args[0])})" if isinstance(kept, ast.Call) and kept.args else ""
    )
    if isinstance(holder.node, ast.Name):
        edit.replace(source, code)
        _draw_wide(edit, mark, holder.node.id, name, way)
    else:
        wide = edit.fresh(f"by_{name}", "summary")
        edit.before(mark.node, f"{wide} = {code}")
        _draw_wide(edit, mark, wide, name, way)


def _pivot(edit: Editor, mark: Mark, field: Field, way: str) -> None:
    plot, name = edit.plot, field.column.name
    along, values = plot.column(mark, mark.along), plot.name_of(mark, next(iter(mark.values), None))
    if not field.holder.table.column(values) or (mark.form == "bar" and along.unique):
        _in_turn(edit, mark, field)
        return
    wide, table = edit.fresh(f"by_{name}", "wide"), plot.text(field.holder.node)
    index = repr(along.name) if along.name else f"{table}.index"
    added = ", aggfunc='sum'" * (mark.form != "line")
    edit.before(
        mark.node,
        f"{wide} = {table}.pivot_table(index={index}, columns={name!r}, values={values!r}{added})",
    )
    _draw_wide(edit, mark, wide, name, way)
    relabel(edit, [mark], mark.value_axis, str)


def _draw_wide(edit: Editor, mark: Mark, table: str, name: str, way: str) -> None:
    plot, stacked = edit.plot, way == "stacked"
    if mark.library == "df":
        assert mark.frame
        edit.replace(mark.frame, table)
        edit.keywords(
            mark.node,
            x=None,
            y=None,
            color=None,
            legend=None,
            label=None,
            stacked="True" if stacked else None,
        )
    elif mark.form == "line" and not stacked:
        edit.replace(mark.along, f"{table}.index") if mark.along else None
        edit.replace(mark.values[0], table)
        edit.drop(mark["color"])
        edit.keywords(mark.node, label=f"{table}.columns")
        show_legend(edit, [mark], in_words(name))
    else:
        panel = mark.call.panel and mark.call.panel.expression if not mark.call.pyplot else None
        kind = mark.kind if mark.form == "bar" else "area"
        looks = ", stacked=True" * (stacked and kind != "area") + ", rot=0" * (kind == "bar")
        edit.replace(mark.node, f"{table}.plot.{kind}(ax={panel or 'plt.gca()'}{looks})")
        if mark.call.result:
            raise Declined(
                f"The script goes on to use {mark.call.result}, which would no longer be the bars."
            )
    for guide in guides.guides(plot, mark, mark.value_axis) if not stacked else ():
        if guide.role == "scale":
            guides.free_scale(edit, guide)


def rows_of(
    edit: Editor, mark: Mark, field: Field | str
) -> tuple[str, str, str, dict[ast.AST, str]]:
    """A loop's target and iterable, its variable for the group, and the mark's data within it."""
    plot = edit.plot
    if isinstance(field, str):
        key = edit.fresh("group", "name")
        chosen = f"[np.array({field}) == {key}]"
        return (
            key,
            f"np.unique({field})",
            key,
            {node: as_array(plot, node) + chosen for node in mark.data},
        )
    key, rows, holder = (
        edit.fresh(field.column.name, "name", "key"),
        edit.fresh("rows", "group", "part"),
        field.holder,
    )
    own = [
        node
        for node in ast.walk(mark.node)
        if node is holder.node
        or (isinstance(node, ast.Name) and plot.lineage.is_same(node, holder.node))
    ]
    return (
        f"{key}, {rows}",
        f"{plot.atom(holder.node)}.groupby({field.column.name!r})",
        key,
        dict.fromkeys(own, rows),
    )


def with_keywords(
    edit: Editor, mark: Mark, parts: dict[ast.AST, str], without: tuple[str, ...], *added: str
) -> str:
    """The mark's call, written anew."""
    keywords = [each for each in mark.node.keywords if each.arg not in without]
    texts = [
        edit.rewritten(node, {n: code for n, code in parts.items() if n in ast.walk(node)})
        for node in (mark.node.func, *mark.node.args, *keywords)
    ]
    return f"{texts[0]}({', '.join([*texts[1:], *added])})"


def _in_turn(edit: Editor, mark: Mark, field: Field | str) -> None:
    plot = edit.plot
    if (
        mark.form not in ("line", "point", "histogram", "bar")
        or not mark.call.whole
        or (mark.call.result and mark.library == "plt")
    ):
        raise Unfit
    target, over, key, parts = rows_of(edit, mark, field)
    added, lines = [f"label={key}"], []
    if mark.form == "histogram":
        bins, sample = (
            edit.fresh("bins", "edges"),
            plot.text(mark.values[0])
            if not mark.frame
            else f"{plot.atom(mark.frame)}[{plot.text(mark.values[0])}]"
            if mark.values
            else plot.text(mark.frame),
        )
        sample += ".dropna()" * (isinstance(field, Field))
        lines.append(
            f"{bins} = np.histogram_bin_edges({sample}{', bins=' + plot.text(mark['bins']) if mark['bins'] else ''})"
        )  # type: ignore[arg-type]
        added += [f"bins={bins}", "alpha=0.5"]
        if len(mark.node.args) > 1:
            raise Unfit
    if mark.library == "df":
        if mark.form != "point":
            raise Unfit
        added.append(f"color=f'C{{{edit.fresh('i')}}}'")
        target, over = f"{added[-1][10:-2]}, ({target})", f"enumerate({over})"
        if not mark["ax"]:
            panel = mark.call.result or edit.fresh("ax")
            size = f"figsize={plot.text(mark['figsize'])}" if mark["figsize"] else ""  # type: ignore[arg-type]
            lines.append(f"{edit.fresh('fig')}, {panel} = plt.subplots({size})")
            added.append(f"ax={panel}")
    without = ("color", "c", "cmap", "label", "figsize") + ("bins", "alpha") * (
        mark.form == "histogram"
    )
    call = with_keywords(edit, mark, parts, without, *added)
    edit.replace_statement(
        plot.tree.statement(mark.node),
        "\n".join([*lines, f"for {target} in {over}:", f"    {call}"]),
    )
    if mark.library == "plt":
        show_legend(edit, [mark], in_words(field if isinstance(field, str) else field.column.name))


def size_by(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of("point")
    name = ""
    for mark in marks:
        field = (
            _column_to_split(edit, asked, mark)
            if asked.named or mark.frame or plot.root(mark)
            else None
        )
        name = (
            field.column.name
            if isinstance(field, Field)
            else field or plot.name_of(mark, mark.values[0])
        )
        if mark.library == "sns" and mark.kind == "scatter":
            code = (
                repr(name)
                if mark.frame and isinstance(field, Field)
                else field.code(plot.text(field.holder.node))
                if isinstance(field, Field)
                else name
            )
            edit.keywords(mark.node, s=None, size=code, sizes=f"(20, {_LARGEST_POINT})")
            continue
        if mark.library == "sns" or (isinstance(field, Field) and field.column.kind == "category"):
            raise Unfit
        if isinstance(field, Field):
            root = plot.root(mark)
            if root is None or not (root.table.column(name) or not root.table.closed):
                raise Unfit
            own, whole = (
                converted(field.code(plot.atom(node)), field.column)
                for node in (root.node, field.holder.node)
            )
        else:
            own = whole = field or edit.named(mark.values[0], "values")
        is_signed = (
            not isinstance(field, Field)
            or not isinstance(field.column.low, int | float)
            or field.column.low < 0
        )
        code = (
            f"{_LARGEST_POINT} * np.abs({own}) / np.abs({whole}).max()"
            if is_signed
            else f"{_LARGEST_POINT} * {own} / {whole}.max()"
        )
        if not field:
            edit.replace(mark.values[0], own)
        edit.replace(mark["s"], code) if mark["s"] else edit.keywords(mark.node, s=code)  # type: ignore[arg-type]
    return f"Size each point by {name or 'its value'}"


def overlay_periods(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    mark = plot.marks_of("line")[0]
    holder, along = plot.root(mark), plot.column(mark, mark.along)
    period = way if way in ("day", "week", "month") else "year"
    if (
        holder is None
        or along.kind not in ("date", "unknown")
        or plot.is_wide(mark)
        or mark["hue"]
        or len(plot.marks) > 1
    ):
        raise Unfit
    is_index = not holder.table.column(along.name) or bool(holder.series)
    loop, names = (
        plot.loop_of(mark),
        plot.drawn_columns(mark) or [plot.name_of(mark, next(iter(mark.values), None))],
    )
    table = plot.text(holder.node) if loop else edit.named(holder.node, "table")

    def dates(rows: str) -> str:
        return f"{rows}.index" if is_index else converted(f"{rows}[{along.name!r}]", along) + ".dt"

    rows = table if loop else edit.fresh("rows", "part")
    within, label = {
        "year": (f"{dates(rows)}.dayofyear", "Day of the year"),
        "month": (f"{dates(rows)}.day", "Day of the month"),
        "week": (f"{dates(rows)}.dayofweek + {dates(rows)}.hour / 24", "Days since Monday"),
        "day": (f"{dates(rows)}.hour + {dates(rows)}.minute / 60", "Hour of the day"),
    }[period]
    values = rows if holder.series else f"{rows}[{names[0]!r}]"
    key = edit.fresh(period)
    looks = [plot.text(mark["style"])] if mark["style"] and mark.library == "df" else []  # type: ignore[arg-type]
    looks += (
        [f"label={plot.text(mark['label']) if loop and mark['label'] else key}"]
        if mark["label"] or not loop
        else []
    )  # type: ignore[arg-type]
    call = edit.on_panel(mark, "plot", ", ".join([within, values, *looks]))
    if mark.library != "plt" and mark.call.result:
        raise Unfit
    if loop:
        edit.replace(mark.node, call)
    else:
        by = f"{dates(table)}.{ {'year': 'year', 'day': 'date'}.get(period) or f'to_period({period[0].upper()!r})' }".replace(
            "{ ", ""
        ).replace(" }", "")
        edit.replace_statement(
            plot.tree.statement(mark.node),
            f"for {key}, {rows} in {table}.groupby({by}):\n    {call}",
        )
    if looks and not legends(plot, mark):
        show_legend(edit, [mark], period.capitalize())
    relabel(edit, [mark], "x", lambda _: label)
    for each in plot.beside(mark):
        if ".xaxis.set_m" in each.function or each.function == "plt.xlim":
            edit.remove(plot.node(each))
    return f"Draw each {period} as a line over the same axis"


LABELS = {"split-by-group": split, "size-by-value": size_by, "overlay-periods": overlay_periods}
