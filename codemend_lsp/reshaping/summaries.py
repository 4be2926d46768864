"""Changes how a plot's rows are summed up: by another statistic, or by period."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from functools import partial

from codemend_lsp.facts.tables import Column
from codemend_lsp.reshaping import guides
from codemend_lsp.reshaping.captions import (
    axis_label,
    label_nodes,
    lowered,
    relabel,
    retitle,
    reword,
    swapping,
    without_unit,
)
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import spine
from codemend_lsp.reshaping.linking import Field, field_named, fields
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.reshaping.transforming import as_list, group_keys, statistic_of
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.tables.conversion import converted
from codemend_lsp.understanding.reshapes import Asked

_WORDS = {
    "mean": ("mean", "average", "avg", "avg."), "median": ("median",), "sum": ("total", "sum of", "sum"),
    "count": ("number of", "count"), "max": ("maximum", "max", "peak", "highest"),
    "min": ("minimum", "min", "lowest"), "std": ("standard deviation of", "std"),
    "nunique": ("distinct",),
}  # fmt: skip
_CENTRES = ("mean", "median", "sum", "max", "min", "count", "nunique", "size")
_GROUPINGS = ("groupby", "resample")
_ADDS_UP = re.compile(
    r"sales|revenue|count|number|orders|visit|units|cases|amount|total|profit|rain|precip|spend|"
    r"cost|quantity|qty|sold|clicks|views|downloads|signups|trips|rides|tickets|kwh|steps|deaths",
    re.I,
)
# A period's rule for `resample`, its rule for `to_period`, and its adjective.
_PERIODS = {
    "hour": ("h", "h", "hourly"), "day": ("D", "D", "daily"), "week": ("W", "W", "weekly"),
    "month": ("MS", "M", "monthly"), "quarter": ("QS", "Q", "quarterly"), "year": ("YS", "Y", "yearly"),
}  # fmt: skip
_CYCLES = {
    "weekday": ("dayofweek", "day_abbr"),
    "hour of day": ("hour", ""),
    "month of year": ("month", "month_abbr"),
}


def reductions(plot: Plot, mark: Mark) -> list[ast.Call]:
    """The calls that sum up groups of rows on the way to a mark's values, nearest first."""
    nodes = plot.lineage.upstream([mark.frame] if mark.frame else mark.values)
    calls = [node for node in nodes if isinstance(node, ast.Call)]

    def is_grouped(call: ast.Call) -> bool:
        root = plot.lineage.origin(spine(call)[-1])
        return any(called(each) in _GROUPINGS for each in (*spine(call), *spine(root)[:3]))

    def is_repeated(call: ast.Call) -> bool:
        ups = list(plot.tree.ancestors(call))
        return (
            any(
                isinstance(up, ast.ListComp | ast.DictComp | ast.List) or called(up) == "append"
                for up in ups
            )
            or argument(call, "axis") is not None
            or plot.tree.parents[call] in (mark.node, getattr(mark.node.func, "value", None))
            or call is mark.frame
            or call is plot.lineage.origin(mark.frame or mark.values[0])
        )

    found = [
        c
        for c in calls
        if called(c) in (*_CENTRES, "std", "agg", "aggregate")
        and is_grouped(c)
        and called(getattr(c.func, "value", None)) not in ("rolling", *_CENTRES)
    ]
    found += [c for c in calls if called(c) in ("pivot_table", "value_counts", "crosstab")]
    return found or [
        c
        for c in calls
        if called(c).removeprefix("nan") in ("mean", "median", "sum", "max", "min", "average")
        and is_repeated(c)
    ]


def statistic_in(plot: Plot, call: ast.Call, mark: Mark) -> str:
    name = called(call).removeprefix("nan")
    if name == "pivot_table":
        node = argument(call, "aggfunc")
        return (
            "mean"
            if node is None
            else literal(node)
            if isinstance(literal(node), str)
            else getattr(node, "attr", "")
        )
    if name.startswith("agg"):
        named = [
            each.value
            for each in ast.walk(call)
            if isinstance(each, ast.Constant)
            and each.value in _CENTRES
            and plot.tree.span(each).start > plot.tree.span(call.func).end
        ]
        drawn = plot.name_of(mark, next(iter(mark.values), None))
        own = [
            literal(k.value)[1]
            for k in call.keywords
            if k.arg == drawn and isinstance(literal(k.value), tuple)
        ]
        return next(iter([*own, *([drawn] if drawn in named else []), *named]), "")
    return {"value_counts": "count", "crosstab": "count", "size": "count", "average": "mean"}.get(
        name, name
    )


def restate(edit: Editor, marks: list[Mark], old: str, new: str, quantity: str = "") -> None:
    """Lets labels and titles name the new statistic."""
    word = _WORDS[new][0]
    swap = swapping(dict.fromkeys(_WORDS.get(old, ()), word))

    def label(text: str) -> str:
        if new == "count" and not quantity:
            return "Count"
        text = quantity.replace("_", " ") or text
        return swap(text) if swap(text) != text else f"{word.capitalize()} {lowered(text)}".strip()

    relabel(edit, marks, marks[0].value_axis, label)
    retitle(edit, marks, swap)
    for node in filter(None, (mark["label"] for mark in marks)):
        reword(edit, node, swap)
    if not {old, new} <= {"mean", "median", ""}:
        guides.follow(edit, marks, marks[0].value_axis, None)


def aggregate(edit: Editor, asked: Asked, way: str) -> str:
    plot, new = edit.plot, {"distinct": "nunique"}.get(way, way)
    new = new if new in _WORDS else asked.statistic
    marks = plot.marks_of("line", "bar", "pie", "area", "image", "point")
    if not new:
        raise Unfit
    old = quantity = ""
    for mark in marks:
        calls = reductions(plot, mark)
        counted = mark.kind == "count" or (
            calls
            and statistic_in(plot, calls[0], mark) == "count"
            and called(calls[0]) in ("value_counts", "size")
        )
        if counted and new != "count":
            old, quantity = "count", _summarise_column(edit, mark, calls, asked, new)
        elif calls:
            old = _restated_call(edit, mark, calls[0], new)
        elif mark.library == "sns" and mark.form in ("line", "bar"):
            old = "count" if mark.kind == "count" else statistic_of(plot, mark)
            edit.keywords(
                mark.node, estimator=None if new == "mean" and mark["estimator"] else repr(new)
            )
            if (
                new in ("count", "nunique", "max", "min")
                and not mark["errorbar"]
                and not mark["ci"]
            ):
                edit.keywords(mark.node, errorbar="None")
        else:
            _group_rows(edit, mark, new)
        if (mark["yerr"] or mark["xerr"]) and new not in ("mean", "median"):
            raise Declined("The error bars are those of an average, and would not fit.")
    if old == new:
        raise AlreadySo
    restate(edit, marks, old, new, quantity)
    return (
        f"Plot the {_WORDS[new][0].removesuffix(' of')}"
        + (f" of {quantity}" if quantity else "")
        + (f" instead of the {_WORDS[old][0].removesuffix(' of')}" if old in _WORDS else "")
    )


def _restated_call(edit: Editor, mark: Mark, call: ast.Call, new: str) -> str:
    plot, old = edit.plot, statistic_in(edit.plot, call, mark)
    if not edit.once(call, "restated") or old == new:
        return old
    nodes = plot.lineage.upstream(plot.roots)
    if called(call) == "pivot_table":
        edit.keywords(call, aggfunc=repr(new))
    elif called(call).startswith("agg"):
        entries = [
            k.value
            for k in call.keywords
            if k.arg == plot.name_of(mark, next(iter(mark.values), None))
        ]
        for node in ast.walk(entries[0]) if entries else nodes:
            if isinstance(node, ast.Constant) and node.value == old:
                edit.replace(node, repr(new))
    elif called(call) in ("value_counts", "crosstab", "size"):
        raise Unfit
    elif (
        isinstance(call.func, ast.Attribute)
        and not call.args
        and plot.held_as(call.func.value) != "pandas"
        and not any(called(n) in _GROUPINGS for n in plot.lineage.upstream([call]))
        and new == "median"
    ):
        edit.replace(
            call, f"np.median({', '.join(map(plot.text, (call.func.value, *call.keywords)))})"
        )
    elif call.args and new in ("count", "nunique"):
        edit.replace(call, f"len({plot.text(call.args[0])})") if new == "count" else _unfit()
    else:
        edit.rename(call, "nan" * called(call).startswith("nan") + new) if isinstance(
            call.func, ast.Attribute
        ) else edit.replace(call.func, f"np.{new}")
    _rename_variable(edit, call, old, new)
    return old


def _unfit() -> None:
    raise Unfit


def _rename_variable(edit: Editor, call: ast.Call, old: str, new: str) -> None:
    """`means` must not come to hold medians."""
    plot, statement = edit.plot, edit.plot.tree.statement(call)
    target = statement.targets[0] if isinstance(statement, ast.Assign) else None
    if not isinstance(target, ast.Name):
        return
    uses = [
        n
        for n in plot.tree.parents
        if isinstance(n, ast.Name)
        and n.id == target.id
        and isinstance(n.ctx, ast.Load)
        and plot.lineage.binding(n) is statement
    ]
    own = {call.span for call in plot.calls}
    if any(
        c.span.holds(plot.tree.span(use).start)
        for c in plot.script.calls
        if c.span not in own
        for use in uses
    ):
        raise Declined(f"Another plot draws {target.id} too, and would change with it.")
    words = "|".join(word for word in _WORDS.get(old, ()) if word.isalpha())
    name = re.sub(
        rf"(?<![a-z])(?:{words or '$^'})(?=s?(?![a-z]))", {"sum": "total"}.get(new, new), target.id
    )
    in_text = any(isinstance(up, ast.JoinedStr) for use in uses for up in plot.tree.ancestors(use))
    if (
        name != target.id
        and not plot.script.binds(name)
        and not in_text
        and name not in ("max", "min")
    ):
        for node in (target, *uses):
            edit.replace(node, name)


def _summarise_column(
    edit: Editor, mark: Mark, calls: list[ast.Call], asked: Asked, new: str
) -> str:
    """In place of a count of rows."""
    plot = edit.plot
    known = [
        f
        for f in fields(plot, [mark])
        if not f.holder.table.summary and (f.column.kind == "number" or new == "nunique")
    ]
    named = [
        field_named(m, known) for m in asked.named or asked.spelled(f.column.name for f in known)
    ]
    field = next(filter(None, named), known[0] if len(known) == 1 else None)
    if field is None:
        raise Declined("The plot counts rows. Name the column to summarise instead.")
    name = field.column.name
    if not calls:
        edit.rename(mark.node, "barplot") if not mark.is_grid else edit.keywords(
            mark.node, kind="'bar'"
        )
        edit.keywords(
            mark.node,
            **{mark.value_axis: repr(name)},
            estimator=repr(new),
            errorbar="None",
            stat=None,
        )
        return name
    owner = calls[0].func.value  # type: ignore[attr-defined]
    if called(calls[0]) == "size":
        edit.replace(calls[0], f"{plot.text(owner)}[{name!r}].{new}()")
    else:
        key = plot.name_of(mark, owner)
        edit.replace(
            calls[0],
            f"{plot.text(owner.value)}.groupby({key!r})[{name!r}].{new}().sort_values(ascending=False)",
        )
    return name


def drawn_names(plot: Plot, marks: list[Mark], holder: Holder) -> list[str]:
    """The columns whose values the marks draw; empty where that is not known."""
    names = [
        n
        for m in marks
        for n in (
            plot.drawn_columns(m) if m.library == "df" else [plot.name_of(m, v) for v in m.values]
        )
    ]
    return (
        list(dict.fromkeys(names))
        if all(holder.table.column(name) or (not holder.table.closed and name) for name in names)
        else []
    )


def _group_rows(edit: Editor, mark: Mark, new: str) -> None:
    """Where each row is drawn, and positions repeat."""
    plot, holder = edit.plot, edit.plot.root(mark)
    along = plot.column(mark, mark.along)
    if (
        holder is None
        or along.unique
        or not holder.table.column(along.name)
        or mark.form == "image"
    ):
        raise Unfit
    if edit.once(ast.unparse(holder.node), "grouped"):
        names = drawn_names(plot, plot.marks, holder) or _unfit()
        edit.derive(
            holder.node,
            lambda t: f"{t}.groupby({along.name!r}, as_index=False)[{names!r}].{new}()",
            f"{new}_by_{along.name}",
            whole=True,
        )


def by_period(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of("line", "point", "bar", "area", "band")
    if way not in _PERIODS and way not in _CYCLES:
        raise Unfit
    mark, statistic = marks[0], asked.statistic
    calls = [c for c in reductions(plot, mark) if any(called(n) in _GROUPINGS for n in spine(c))]
    if calls and _regroup(edit, mark, calls[0], way):
        old = statistic_in(plot, calls[0], mark)
        if statistic and statistic != old:
            edit.then = partial(aggregate, asked=asked, way=statistic)
        statistic = statistic or old
    else:
        if not statistic:
            adds_up = _ADDS_UP.search(
                axis_label(plot, mark, mark.value_axis) + plot.series_name(mark)
            ) or mark.form in ("bar", "area")
            statistic, other = ("sum", "mean") if adds_up else ("mean", "sum")
            edit.rival, edit.sureness = (
                partial(by_period, asked=replace(asked, statistic=other), way=way),
                0.8,
            )
        if any(each["yerr"] or each.form == "band" for each in marks):
            raise Declined(
                "The errors are those of single values, and would not fit sums or means."
            )
        for own in plot.by_panel(marks):
            _gather(edit, own, way, statistic)
        restate(edit, marks, "", statistic)
    _name_period(edit, marks, way)
    return f"Plot the {_WORDS.get(statistic, ('value',))[0].removesuffix(' of')} by {way}"


def _name_period(edit: Editor, marks: list[Mark], period: str) -> None:
    plot, axis = edit.plot, marks[0].along_axis
    words = {f"{p} {old}": f"{p} {period}" for old in _PERIODS for p in ("per", "by", "each")}
    if period in _PERIODS:
        words |= {adjective: _PERIODS[period][2] for *_, adjective in _PERIODS.values()} | {
            "annual": _PERIODS[period][2]
        }
    retitle(edit, marks, swapping(words))
    for node in label_nodes(plot, marks[0], f"{marks[0].value_axis}label"):
        reword(edit, node, swapping(words))
    is_stale = re.compile(rf"(?i){'|'.join(_PERIODS)}" + "|date|time" * (period in _CYCLES))
    relabel(
        edit,
        marks,
        axis,
        lambda old: period.capitalize() if not old or is_stale.search(without_unit(old)) else old,
        add=period in _CYCLES,
    )
    if period in _CYCLES or marks[0].form == "bar":
        for call in plot.beside(marks[0]):
            if f".{axis}axis.set_m" in call.function or call.function == f"plt.{axis}lim":
                edit.remove(plot.node(call))


def _key(dates: str, is_index: bool, period: str, mark: Mark) -> str:
    part = "" if is_index else ".dt"
    if period in _CYCLES:
        return f"{dates}{part}.{_CYCLES[period][0]}"
    periods = f"{dates}{part}.to_period({_PERIODS[period][1]!r})"
    return f"{periods}.astype(str)" if mark.form == "bar" else f"{periods}{part}.start_time"


def _day_names(period: str) -> str:
    names = _CYCLES.get(period, ("", ""))[1]
    return f".rename(index=dict(enumerate(calendar.{names})))" if names else ""


def _regroup(edit: Editor, mark: Mark, call: ast.Call, period: str) -> bool:
    """Where the script groups by dates already."""
    plot = edit.plot
    grouping = next(n for n in spine(call) if isinstance(n, ast.Call) and called(n) in _GROUPINGS)
    rules = [
        n
        for n in ast.walk(grouping)
        if isinstance(n, ast.Call) and called(n) in ("resample", "Grouper", "to_period")
    ]
    key = argument(grouping, "by", 0)
    key = key.elts[0] if isinstance(key, ast.List) else key
    if (
        period in _PERIODS
        and rules
        and (rule := argument(rules[0], "rule" if called(rules[0]) == "resample" else "freq", 0))
    ):
        edit.replace(rule, repr(_PERIODS[period][called(rules[0]) == "to_period"]))
        if mark.kind == "bar" and mark["width"] and mark.library == "plt":
            edit.replace(
                mark["width"],
                str(
                    {"hour": 0.03, "day": 0.8, "week": 5, "month": 24, "quarter": 75}.get(
                        period, 300
                    )
                ),
            )  # type: ignore[arg-type]
        return True
    owner = spine(grouping)[-1]
    dates = [
        f
        for f in fields(plot, [mark])
        if f.column.kind == "date" and plot.lineage.is_same(f.holder.node, owner)
    ]
    if not dates or key is None or called(grouping) == "resample":
        return False
    field = next((f for f in dates if f.column.name == plot.value(key)), dates[0])
    code = _key(converted(field.code(plot.text(owner)), field.column), field.is_index, period, mark)
    is_named = (
        isinstance(name := plot.value(key), str)
        and name != field.column.name
        and (
            mark.along is not None
            and plot.name_of(mark, mark.along) == name
            and not plot.text(mark.along).endswith("index")
        )
    )
    edit.replace(key, code + f".rename({name!r})" * is_named)
    if _day_names(period) and argument(grouping, "as_index") is None:
        edit.wrap(call, "{}" + _day_names(period))
    return True


def _gather(edit: Editor, marks: list[Mark], period: str, statistic: str) -> None:
    plot = edit.plot
    for mark in marks:
        holder, along = plot.root(mark), plot.column(mark, mark.along)
        if along.kind not in ("date", "unknown") or (
            along.kind == "unknown"
            and not re.search(r"(?i)date|time|day", along.name + plot.name_of(mark, mark.along))
        ):
            raise Declined(f"The plot has no dates along its axis to gather by {period}.")
        if holder and (mark.along or mark.frame or holder.series):
            if edit.once(ast.unparse(holder.node), "gathered"):
                _gather_table(edit, mark, holder, along, period, statistic)
        elif mark.along:
            name = edit.fresh(
                *(
                    f"{_PERIODS.get(period, '  g')[2].strip('g') or 'by_' + period}{tail}"
                    for tail in ("", "_" + plot.series_name(mark))
                )
            )
            values = (
                as_list(plot, mark.values[0])
                if plot.held_as(mark.values[0]) != "pandas"
                else f"list({plot.text(mark.values[0])})"
            )
            series = f"pd.Series({values}, index=pd.to_datetime({plot.text(mark.along)}))"
            grouping = (
                f".resample({_PERIODS[period][0]!r})"
                if period in _PERIODS and mark.form != "bar"
                else f".groupby({_key(f'pd.DatetimeIndex({plot.text(mark.along)})', True, period, mark)})"
            )
            edit.before(mark.node, f"{name} = {series}{grouping}.{statistic}(){_day_names(period)}")
            edit.replace(mark.along, f"{name}.index")
            edit.replace(mark.values[0], name)
        else:
            raise Unfit
        if mark.kind == "bar" and mark.library == "plt":
            edit.drop(mark["width"])


def _gather_table(
    edit: Editor, mark: Mark, holder: Holder, along: Column, period: str, statistic: str
) -> None:
    plot = edit.plot
    is_index = (
        holder.table.column(along.name) is None and (holder.table.closed or not along.name)
    ) or holder.series is not None
    names, keys = (
        drawn_names(plot, plot.marks, holder),
        group_keys(plot, mark) if mark.library == "sns" else [],
    )
    summary = "" if holder.series else f"[{names!r}]" * bool(names)
    summary += f".{statistic}({'' if summary or holder.series or statistic == 'count' else 'numeric_only=True'})"
    summary += _day_names(period) + ".reset_index()" * (not is_index or bool(keys))

    def gathered(table: str) -> str:
        dates = f"{table}.index" if is_index else Field(holder, along).code(table)
        dates = converted(dates, along) if along.kind == "date" else f"pd.to_datetime({dates})"
        if period in _PERIODS and mark.form != "bar" and not keys and "to_datetime" not in dates:
            return f"{table}.resample({_PERIODS[period][0]!r}{f', on={along.name!r}' * (not is_index)}){summary}"
        key = _key(dates, is_index, period, mark)
        return f"{table}.groupby({f'[{key}, {repr(keys)[1:]}' if keys else key}){summary}"

    edit.derive(
        holder.node,
        gathered,
        _PERIODS[period][2] if period in _PERIODS else f"by_{period}",
        whole=True,
    )


LABELS = {"aggregate": aggregate, "by-period": by_period}
