"""Changes which of the script's data a plot draws: more, other, or two of them combined."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.reshaping import guides, stacking
from codemend_lsp.reshaping.captions import (
    axis_label,
    in_words,
    label_nodes,
    lowered,
    relabel,
    retitle,
    reword,
    show_legend,
    swapping,
    without_unit,
)
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Formula
from codemend_lsp.reshaping.groups import with_keywords
from codemend_lsp.reshaping.linking import (
    field_named,
    fields,
    missing,
    pieces,
)
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.summaries import reductions
from codemend_lsp.reshaping.transforming import as_array, assigned, transform
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import called, literal
from codemend_lsp.tables.evaluating import Each
from codemend_lsp.understanding.reshapes import LINKED, Asked, Mention

_STATISTICS = ("mean", "average", "median", "total", "maximum", "minimum")


class Choice(NamedTuple):
    """A name that a wish gives, among those of its sort: columns, values, keys or variables."""

    name: str
    peers: tuple[Any, ...]
    is_variable: bool = False
    is_column: bool = False


def _choice(edit: Editor, mention: Mention, marks: list[Mark]) -> Choice:
    plot, known = edit.plot, fields(edit.plot, marks)
    sorts = [Choice("", tuple(f.column.name for f in known), is_column=True)]
    nodes = plot.lineage.upstream(node for mark in marks for node in mark.data)
    sorts += [
        Choice("", tuple(value))
        for n in nodes
        if isinstance(n, ast.Name) and isinstance(value := plot.value(n), dict)
    ]
    sorts += [Choice("", f.column.values) for f in known if f.column.kind == "category"]
    variables = plot.script.variables(marks[-1].call.span.start)
    sorts.append(
        Choice(
            "",
            tuple(v.name for v in variables if v.kind in ("vector", "unknown")),
            is_variable=True,
        )
    )
    found = [sort._replace(name=name) for sort in sorts for name in mention.among(sort.peers)[:1]]
    if found:
        return max(found, key=lambda choice: mention.likeness(choice.name))
    if field := field_named(mention, known, edit):
        return sorts[0]._replace(name=field.column.name)
    missing(
        mention,
        "column or variable",
        (name for sort in (sorts[0], sorts[-1]) for name in sort.peers),
        [f.holder for f in known],
    )


def _spellings(
    plot: Plot, marks: list[Mark], choice: Choice, roots: list[ast.expr] | None = None
) -> Iterator[tuple[ast.expr, str]]:
    """Where the marks' data names something of the choice's sort, and what it names."""
    for node in plot.lineage.upstream(roots or [n for mark in marks for n in mark.data]):
        name = (
            node.value
            if isinstance(node, ast.Constant)
            else getattr(node, "id" if choice.is_variable else "attr", None)
        )
        is_made = any(
            isinstance(up, ast.Dict)
            or (
                isinstance(up, ast.Call)
                and ast.unparse(up.func)
                .rpartition(".")[2]
                .startswith(("read_", "DataFrame", "Series"))
            )
            for up in plot.tree.ancestors(node)
        )
        is_sort = isinstance(node, ast.Name) == choice.is_variable and not isinstance(
            getattr(node, "ctx", None), ast.Store
        )
        if isinstance(name, str) and name in choice.peers and is_sort and not is_made:
            yield node, name  # type: ignore[misc]


def _spelled(plot: Plot, node: ast.expr, name: str) -> str:
    if isinstance(node, ast.Attribute):
        return (
            f"{plot.text(node.value)}.{name}"
            if name.isidentifier()
            else f"{plot.text(node.value)}[{name!r}]"
        )
    return name if isinstance(node, ast.Name) else repr(name)


def add_series(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    marks = plot.marks_of("line", "point", "bar", "histogram", "area", "box")
    names = [f.column.name for f in fields(plot, marks)]
    mentions = pieces(asked.named, names) or asked.spelled(names)
    if not mentions:
        raise Unfit
    choices = [_choice(edit, mention, marks) for mention in mentions]
    mark = marks[-1]
    drawn = {name for choice in choices for _, name in _spellings(plot, marks, choice)}
    if not (choices := [choice for choice in choices if choice.name not in drawn]):
        raise AlreadySo
    choice = choices[0]
    roots = [mark.frame, *mark.values] if mark.frame else mark.values
    places = [
        node
        for node, name in _spellings(plot, marks, choice, [n for n in roots if n])
        if name != plot.column(mark, mark.along).name
    ]
    listed = next(
        (up for node in places if isinstance(up := plot.tree.parents[node], ast.List | ast.Tuple)),
        None,
    )
    tested = next(
        (up for node in places if isinstance(up := plot.tree.parents[node], ast.Compare)), None
    )
    if listed is not None and not (
        mark.library == "df" and isinstance(plot.value(mark["color"]), list)
    ):
        _check_unpaired(plot, listed)
        edit.append(listed, _spelled(plot, places[0], choice.name))
        for node in (mark["tick_labels"], mark["labels"]):
            edit.append(node, repr(choice.name)) if isinstance(node, ast.List) else None
    elif (
        mark.library == "df"
        and choice.is_column
        and places
        and not mark.values
        and isinstance(plot.tree.parents[places[0]], ast.Subscript)
        and len(marks) == 1
    ):
        edit.replace(places[0], repr([literal(places[0]), choice.name]))
        edit.keywords(mark.node, color=None, label=None, legend=None)
        if any(
            called(node) in ("sort_values", "nlargest") for node in plot.lineage.upstream(mark.data)
        ):
            raise Unfit
    elif mark.library == "df" and mark.values and choice.is_column and mark.form != "point":
        edit.replace(mark.values[0], repr([*plot.drawn_columns(mark), choice.name]))
        edit.keywords(mark.node, color=None, label=None, legend=None)
    elif (
        places
        and not plot.loop_of(mark)
        and mark.form != "box"
        and not (mark.library != "plt" and mark.form == "bar")
    ):
        _copy(edit, asked, marks, places[0], choice, tested is not None)
    else:
        raise Unfit
    if choice.is_column or choice.is_variable:
        old = plot.name_of(mark, next(iter(mark.values), None))
        is_own = (
            old
            and Mention(old).likeness(without_unit(axis_label(plot, mark, mark.value_axis)))
            >= LINKED
        )
        relabel(
            edit,
            marks,
            mark.value_axis,
            lambda text: f"{text} / {lowered(in_words(choice.name))}" if is_own else text,
            add=False,
        )
    for guide in guides.guides(plot, mark, mark.value_axis):
        guides.free_scale(edit, guide) if guide.role == "scale" else None
    if choices[1:] and not edit.then:
        edit.then = partial(
            add_series, asked=Asked(tuple(Mention(each.name) for each in choices[1:])), way=way
        )
    return f"Add {', '.join(choice.name for choice in choices)}"


def _check_unpaired(plot: Plot, listed: ast.expr) -> None:
    """A list that is zipped with another, or that looks up a colour, cannot grow alone."""
    for loop in (loop for mark in plot.marks for loop in plot.lineage.loops(mark.node)):
        if listed in plot.lineage.upstream([loop.iter]) and "zip(" in plot.text(loop.iter):
            raise Declined(
                f"Line {loop.lineno} pairs that list with another, which would have to grow too."
            )


def _copy(
    edit: Editor, asked: Asked, marks: list[Mark], place: ast.expr, choice: Choice, is_value: bool
) -> None:
    """Draws the last mark again with the other data, and with what it is computed by."""
    plot, mark, lines = edit.plot, marks[-1], []
    parts: dict[ast.AST, str] = {place: _spelled(plot, place, choice.name)}
    if place not in ast.walk(mark.node):
        holder = next(
            (
                n
                for n in ast.walk(mark.node)
                if isinstance(n, ast.Name)
                and (made := plot.lineage.assigned(n))
                and place in ast.walk(made)
            ),
            None,
        )
        if holder is None:
            raise Unfit
        name = edit.fresh(choice.name, f"{holder.id}_{choice.name}")
        lines.append(f"{name} = {edit.rewritten(plot.lineage.assigned(holder), parts)}")  # type: ignore[arg-type]
        parts = {n: name for n in ast.walk(mark.node) if plot.lineage.is_same(n, holder)}
    label = next(
        iter(asked.texts),
        in_words(choice.name)
        if any(str(plot.value(m["label"]))[:1].isupper() for m in marks if m["label"])
        else choice.name,
    )
    added = [f"{key}={code}" for key, code in asked.looks.items()] + [f"label={label!r}"]
    if mark.library == "df" and not mark["ax"]:
        added.append(f"ax={mark.call.result or 'plt.gca()'}")
    if mark.form == "histogram" and not mark["alpha"]:
        added.append("alpha=0.5")
        edit.keywords(mark.node, alpha="0.5")
    without = ("color", "c", "label", "yerr", "bottom", "figsize", "title", *asked.looks)
    shorthand = (
        next((a for a in mark.node.args[1:] if isinstance(literal(a), str)), None)
        if mark.library == "plt" and not mark.frame
        else None
    )
    parts |= {shorthand: repr(literal(shorthand).strip("bgrcmykw") or "-")} if shorthand else {}
    lines.append(with_keywords(edit, mark, parts, without, *added))
    edit.after(mark.node, "\n".join(lines))
    if isinstance(names := plot.legend_list(mark), ast.List):
        edit.append(names, repr(label))
    for each in marks if names is None else ():
        own = literal(place) if is_value else plot.series_name(each)
        if not each["label"] and own:
            edit.keywords(each.node, label=repr(own))
    show_legend(edit, marks)
    if mark.form == "bar" and mark.library == "plt":
        edit.then = stacking.close_up if not mark["bottom"] else None
        if mark["bottom"]:
            raise Unfit


def replace_data(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    said = list(asked.mentions) or asked.spelled(f.column.name for f in fields(plot, marks))
    said = [mention for mention in said if not mention.axis or len(said) == 1]
    choices, present = [], []
    for mention in said:
        try:
            choice = _choice(edit, mention, marks)
        except Declined:
            if mention.tag != Tag.SPARED_SERIES and mention is said[-1] and not choices:
                raise
            continue
        is_drawn = choice.name in (name for _, name in _spellings(plot, marks, choice))
        (present if is_drawn else choices).append((mention, choice))
    if not choices:
        raise AlreadySo if present else Unfit
    titles = []
    for mention, choice in choices:
        mark = marks[0]
        old = next((each.name for _, each in present if each.name in choice.peers), None)
        along = (
            plot.column(mark, mark.along).name or plot.name_of(mark, mark.along)
            if mark.along or mark.frame
            else ""
        )
        field = next((f for f in fields(plot, marks) if f.column.name == choice.name), None)
        is_along = (
            old == along
            if old
            else (mention.tag in (Tag.X, Tag.GROUP) and mark.form != "histogram")
            or bool(field and field.column.kind in ("category", "date"))
        )
        if is_along and mark.library == "df" and not mark.along and not along and choice.is_column:
            edit.keywords(mark.node, x=repr(choice.name))
            titles.append(f"against {choice.name}")
            continue
        roots = [n for n in (*mark.values, mark.frame) if n]
        others = [name for _, name in _spellings(plot, marks, choice, roots) if name != along]
        own = plot.name_of(mark, next(iter(mark.values), None))
        old = old or (along if is_along else own if own in others else next(iter(others), ""))
        if not old and mark.library == "df" and choice.is_column and not mark.values:
            edit.keywords(mark.node, y=repr(choice.name))
        elif not old:
            raise Unfit
        else:
            _swap(edit, marks, choice, old, is_along)
        titles.append(f"{choice.name} instead of {old}" if old else choice.name)
    return f"Plot {', '.join(titles)}"


def _swap(edit: Editor, marks: list[Mark], choice: Choice, old: str, is_along: bool) -> None:
    plot, mark = edit.plot, marks[0]
    rest = [node for node in plot.roots if isinstance(node, ast.expr)]
    places = [node for node, name in _spellings(plot, marks, choice, rest) if name == old]
    texts = {
        n
        for m in marks
        for what in ("xlabel", "ylabel", "title")
        for n in label_nodes(plot, m, what)
    } | {m["label"] for m in marks}
    for node in places:
        if node not in texts:
            edit.replace(node, _spelled(plot, node, choice.name))
    if not places:
        raise Unfit
    words = swapping(
        {
            old: in_words(choice.name) or choice.name,
            in_words(old): in_words(choice.name) or choice.name,
        }
        if choice.is_column or choice.is_variable
        else {old: choice.name}
    )
    own = [m for m in marks if any(node in places for node in plot.lineage.upstream(m.data))]
    is_whole = (choice.is_column or choice.is_variable) and (
        is_along
        or (
            len(own) == len(marks)
            and not any(isinstance(plot.tree.parents[n], ast.List | ast.Tuple) for n in places)
        )
    )
    for each in own:
        if each["label"] and isinstance(plot.value(each["label"]), str) and not is_along:
            reword(
                edit,
                each["label"],
                lambda text: (
                    words(text) if words(text) != text else in_words(choice.name) or choice.name
                ),
            )  # type: ignore[arg-type]
    if not is_whole:
        retitle(edit, marks, words)
        return
    axis = mark.along_axis if is_along else mark.value_axis
    name, before = in_words(choice.name) or choice.name, without_unit(axis_label(plot, mark, axis))
    first = before.partition(" ")[0]
    statistic = (
        first
        if first.lower() in _STATISTICS
        and (reductions(plot, mark) or mark.library == "sns")
        and first.lower() not in old.lower()
        else ""
    )
    relabel(
        edit,
        marks,
        axis,
        lambda _: f"{statistic} {lowered(name)}" if statistic else name,
        add=False,
    )
    stem = before.removeprefix(statistic).strip()
    retitle(
        edit,
        marks,
        lambda text: words(text) if words(text) != text else swapping({stem: name})(text),
    )
    if is_along:
        for each in marks:
            edit.keywords(each.node, order=None)
        if any(
            names
            for *_, names in plot.tick_names(mark)
            if names and not any(map(edit.is_changed, plot.lineage.upstream([names])))
        ):
            raise Declined("The ticks are named in a list, which would name the wrong things.")
    guides.follow(edit, marks, axis, None)
    if (
        any(
            m["yerr"] and not any(map(edit.is_changed, plot.lineage.upstream([m["yerr"]])))
            for m in own
        )
        and not is_along
    ):  # type: ignore[list-item]
        raise Declined("The error bars belong to the present data, and would not fit the new.")


class Operand(NamedTuple):
    name: str
    code: str  # fit for arithmetic
    mark: Mark | None = None


def _drawn(edit: Editor, marks: list[Mark], table: str) -> list[Operand]:
    plot, first = edit.plot, marks[0]
    if table:
        return [Operand(name, f"{table}[{name!r}]") for name in plot.drawn_columns(first)]
    loop = plot.loop_of(first)
    if loop is None:
        return [Operand(plot.series_name(m), as_array(plot, m.values[0]), m) for m in marks]
    node, over = first.values[0], plot.text(loop.iter)
    keys = plot.value(first["label"])
    variable = getattr(first["label"], "id", None)
    if not isinstance(keys, Each) or variable is None or len(marks) > 1:
        raise Unfit
    if over.endswith(".items()") and plot.text(loop.target).endswith(f", {plot.text(node)}"):
        return [
            Operand(str(k), as_array(plot, node, f"{over.removesuffix('.items()')}[{k!r}]"))
            for k in keys.values
        ]
    uses = [
        n for n in ast.walk(node) if isinstance(n, ast.Name) and plot.lineage.varies_in(n, loop)
    ]
    if any(use.id != variable for use in uses):
        raise Unfit
    return [
        Operand(str(k), as_array(plot, node, edit.rewritten(node, dict.fromkeys(uses, repr(k)))))
        for k in keys.values
    ]


def combine(edit: Editor, asked: Asked, way: str, sign: str, add: bool = False) -> str:
    """The difference or the ratio of two series, or of each series and some other data."""
    plot = edit.plot
    marks = plot.marks_of("line", "point", "bar", "area")
    first, table = marks[0], ""
    if first.library == "sns" and first["hue"] and first.along and first.frame and first.values:
        table = edit.fresh("wide")
        names = plot.column(first, first["hue"]).values
        drawn = [Operand(str(name), f"{table}[{name!r}]") for name in names]
        source = f"{plot.atom(first.frame)}.pivot_table(index={plot.text(first.along)}, columns={plot.text(first['hue'])}, values={plot.text(first.values[0])})"  # type: ignore[arg-type]
    elif plot.is_wide(first):
        source = plot.atom(first.frame) + (
            f".set_index({plot.text(first.along)})" if first.along else ""
        )  # type: ignore[arg-type]
        table = source if source.isidentifier() else edit.fresh("table")
        drawn = _drawn(edit, marks, table)
    else:
        drawn = _drawn(edit, marks, "") if not first.frame else []
    names = [each.name for each in drawn]
    said = pieces(asked.named, names)
    said = said[::-1] if way == "from" else said
    picked = [drawn[names.index(found[0])] for mention in said if (found := mention.among(names))]
    outside = [mention for mention in said if not mention.among(names)]
    if outside and not add and (len(picked) < 2):
        return _with_other(edit, marks, outside[-1], sign, way)
    if len(picked) == 1 and len(drawn) > 2 and not add:
        return _against(edit, marks, picked[0], sign, way, table, source if table else "")
    rest = [each for each in drawn if each not in picked]
    pair = picked[:2] if len(picked) > 1 else [*rest[:1], *picked] if picked else rest[:2]
    if len(pair) < 2:
        raise Unfit
    edit.sureness *= 1 if len(picked) > 1 else 0.8 if len(drawn) == 2 else 0.4
    one, other = pair
    code, name = (
        f"{'100 * ' * (way == 'percent')}{one.code} {sign} {other.code}",
        f"{one.name or 'first'} {sign.replace('-', '−')} {other.name or 'second'}",
    )
    if table and table != source:
        edit.before(first.node, f"{table} = {source}")
    _draw_combined(edit, marks, code, next(iter(asked.texts), name), bool(table), pair, add, asked)
    if not add:
        relabel(
            edit,
            marks,
            first.value_axis,
            lambda old: (
                name + " (%)" * (way == "percent")
                if sign == "/" or not old
                else f"Difference in {lowered(old)}"
            ),
        )
        guides.follow(edit, marks, first.value_axis, None)
    return f"{'Add' if add else 'Plot'} {name}"


def _draw_combined(
    edit: Editor,
    marks: list[Mark],
    code: str,
    name: str,
    is_table: bool,
    pair: list[Operand],
    add: bool,
    asked: Asked,
) -> None:
    plot, first = edit.plot, pair[0].mark or marks[0]
    loop = plot.loop_of(first)
    if any(mark["yerr"] for mark in marks) or (
        any(m.form == "band" for m in plot.marks) and not add
    ):
        raise Declined("The errors belong to the single series, and would not fit.")
    if not is_table and any(
        each.mark
        and not plot.lineage.is_same(
            stacking.centres(plot, each.mark.along), stacking.centres(plot, first.along)
        )
        for each in pair
        if each.mark and each.mark.along and first.along
    ):
        raise Declined("These series are not drawn at the same positions.")
    looks = [
        f"{key}={value}"
        for key, value in (({"color": "'black'"} if add else {}) | asked.looks).items()
    ] + [f"label={name!r}"]
    if is_table:
        panel = first.call.panel and first.call.panel.expression
        ax = (
            f"ax={plot.text(first['ax']) if first['ax'] else panel if add and panel else 'plt.gca()'}"
            if first["ax"] or add or first.library == "sns"
            else ""
        )  # type: ignore[arg-type]
        kept = [
            plot.text(k)
            for k in first.node.keywords
            if k.arg in ("figsize", "title", "marker", "rot") and not add
        ]
        kind = f".{first.kind}" if first.form == "bar" and not add else ""
        call = f"({code}).plot{kind}({', '.join(filter(None, [ax, *kept, *looks, 'legend=True']))})"
    else:
        for each in pair if add else ():
            if each.mark and not edit.named(each.mark.values[0], each.name) == plot.text(
                each.mark.values[0]
            ):
                code = code.replace(
                    plot.atom(each.mark.values[0]), edit.name_given(each.mark.values[0]), 1
                ).replace(plot.text(each.mark.values[0]), edit.name_given(each.mark.values[0]), 1)
                edit.replace(each.mark.values[0], edit.name_given(each.mark.values[0]))
        parts: dict[ast.AST, str] = {first.values[0]: code}
        parts |= (
            {first.along: plot.text(stacking.centres(plot, first.along))}
            if first.form == "bar" and first.along
            else {}
        )
        varying = [
            k.arg or "" for k in first.node.keywords if loop and plot.lineage.varies_in(k, loop)
        ]
        call = with_keywords(
            edit, first, parts, ("label", "color", "c", "bottom", *varying, *asked.looks), *looks
        )
    if add:
        edit.after(edit.outermost(marks[-1].node), call)
        show_legend(edit, marks) if not is_table else None
    elif loop:
        edit.replace_statement(loop, call) if len(loop.body) == 1 else _unfit()
    else:
        edit.replace(marks[-1].node, call)
        for mark in marks[:-1]:
            edit.remove(mark.node) if mark.call.whole and not mark.call.result else _unfit()
        if isinstance(listed := plot.legend_list(first), ast.expr):
            edit.drop(listed)


def _unfit() -> None:
    raise Unfit


def _formula(code: str, name: str, sign: str, way: str) -> Formula:
    words = lowered(in_words(name) or name)

    def label(old: str) -> str:
        if way == "percent":
            return f"{without_unit(old) or 'Share'} (% of {words})"
        return f"{old or 'Value'} {'/' if sign == '/' else '−'} {words}"

    title = f"Divide by {name}" if sign == "/" else f"Subtract {name}"
    return Formula(
        title,
        "ratio" if sign == "/" else "difference",
        f"{'100 * ' * (way == 'percent')}{{a}} {sign} {code}",
        "",
        label,
    )


def _against(
    edit: Editor, marks: list[Mark], base: Operand, sign: str, way: str, table: str, source: str
) -> str:
    """Each series against one of them."""
    formula = _formula(base.code, base.name, sign, way)
    if table:
        if marks[0].library != "df":
            raise Unfit
        method = "div" if sign == "/" else "sub"
        formula = formula._replace(
            pandas=f"{'100 * ' * (way == 'percent')}{{s}}.{method}({{s}}[{base.name!r}], axis=0)"
        )
    return transform(edit, marks, formula)


def _with_other(edit: Editor, marks: list[Mark], mention: Mention, sign: str, way: str) -> str:
    plot, mark = edit.plot, marks[0]
    choice, root = _choice(edit, mention, marks), plot.root(mark)
    if choice.is_variable:
        return transform(edit, marks, _formula(f"np.array({choice.name})", choice.name, sign, way))
    if not choice.is_column or root is None or not root.table.column(choice.name):
        raise Declined(
            f"{choice.name} is not in the table that is drawn; it was summed up without it."
        )
    formula = _formula(f"{plot.atom(root.node)}[{choice.name!r}]", choice.name, sign, way)
    if mark.frame is None:
        return transform(edit, marks, formula)
    names = plot.drawn_columns(mark) or [plot.name_of(mark, mark.values[0])]

    def combined(table: str) -> str:
        code = table
        for name in (each for each in names if each != choice.name):
            code = assigned(
                code,
                name,
                f"{'100 * ' * (way == 'percent')}{table}[{name!r}] {sign} {table}[{choice.name!r}]",
            )
        return code

    edit.derive(mark.frame, combined, formula.name, whole=True)
    guides.follow(edit, marks, mark.value_axis, None)
    relabel(edit, marks, mark.value_axis, formula.label)
    return formula.title


LABELS = {
    "add-series": add_series,
    "replace-data": replace_data,
    "difference-of-series": partial(combine, sign="-"),
    "ratio-of-series": partial(combine, sign="/"),
}
