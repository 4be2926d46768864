"""Gathers dated data by period, or lays the periods over each other."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

from codemend_lsp.facts.series import role_of
from codemend_lsp.facts.tables import Column
from codemend_lsp.reshaping.captions import (
    axis_label,
    label_nodes,
    relabel,
    retitle,
    reword,
    show_legend,
    swapping,
)
from codemend_lsp.reshaping.deriving import derive
from codemend_lsp.reshaping.drawn import as_array, as_series, drawn_table, group_keys
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.formulas import Label
from codemend_lsp.reshaping.lineage import calls_in, spine
from codemend_lsp.reshaping.linking import fields
from codemend_lsp.reshaping.marks import SEQUENCES, Mark
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.reshaping.reductions import (
    GROUPINGS,
    drawn_names,
    drop_filling,
    reductions,
    rename_variable,
    statistic_in,
)
from codemend_lsp.reshaping.summaries import aggregate, noun, restate
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.tables.conversion import converted
from codemend_lsp.understanding.charts.linking import is_additive
from codemend_lsp.understanding.reshapes import Asked


class Period(NamedTuple):
    rule: str  # for `resample`
    code: str  # for `to_period`
    adjective: str
    days: float


_PERIODS = {
    "hour": Period("h", "h", "hourly", 1 / 24),
    "day": Period("D", "D", "daily", 1),
    "week": Period("W", "W", "weekly", 7),
    "month": Period("MS", "M", "monthly", 30),
    "quarter": Period("QS", "Q", "quarterly", 90),
    "year": Period("YS", "Y", "yearly", 365),
}
# The same time of every day, week or year: its part of a date, and `calendar`'s names for it.
_CYCLES = {
    "weekday": ("day_of_week", "day_abbr"),
    "hour of day": ("hour", ""),
    "month of year": ("month", "month_abbr"),
}
# A date's place within each period, with `@` for the dates, and its label.
_WITHIN = {
    "year": ("@.day_of_year", "Day of the year"),
    "month": ("@.day", "Day of the month"),
    "week": ("@.day_of_week + @.hour / 24", "Days since Monday"),
    "day": ("@.hour + @.minute / 60", "Hour of the day"),
}
_ADJECTIVES = ("annual", *(period.adjective for period in _PERIODS.values()))


def by_period(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks_of(*SEQUENCES)
    along = plot.column(marks[0], marks[0].along)
    if along.kind == "number" and (way == "decade" or (way == "blocks" and asked.numbers)):
        return _in_blocks(
            edit, marks, 10 if way == "decade" else asked.numbers[0], asked.statistic or "mean"
        )
    period = way if way in _PERIODS or way in _CYCLES else asked.span
    if not period:
        raise Unfit
    mark, statistic = marks[0], asked.statistic
    calls = [call for call in reductions(plot, mark) if calls_in(spine(call), *GROUPINGS)]
    if calls and _regroup(edit, mark, calls[0], period, statistic):
        old = statistic_in(plot, calls[0], mark)
        if statistic and statistic != old:
            edit.then = partial(aggregate, asked=asked, way=statistic)
        statistic = statistic or old
    else:
        statistic = statistic or _usual_statistic(edit, mark, asked, period)
        for each in marks:
            if each.kind == "bar" and period in _PERIODS and _shares_dates(plot, each):
                _gather(edit, replace(each, kind="line", form="line"), period, statistic)
                edit.give(each, "width", f"{0.8 * _PERIODS[period].days:.3g}")
                edit.keywords(each.node, align="'edge'")
            else:
                _gather(edit, each, period, statistic)
        restate(edit, marks, "", statistic, period=_renaming(period))
    _name_period(edit, marks, period)
    return f"Plot the {noun(statistic)} by {period}"


def _shares_dates(plot: Plot, mark: Mark) -> bool:
    """Then its bars must stay at their dates, and not stand at names."""
    others = (c for c in plot.figure.calls if role_of(c) == "draw" and c.span != mark.call.span)
    return mark.library == "plt" and any(others)


def _in_blocks(edit: Editor, marks: list[Mark], size: float, statistic: str) -> str:
    """Along numbers. Each block is drawn where it starts."""
    for mark in marks:
        if (
            mark.errors
            or mark.base
            or mark.form == "band"
            or mark.library == "sns"
            or mark.values[1:]
        ):
            raise Unfit
        if mark.frame:
            starts = f".groupby(lambda at: at // {size} * {size})"
            edit.replace(mark.frame, f"{drawn_table(edit, mark)}{starts}.{statistic}()")
            continue
        name, starts = edit.fresh("blocks"), f"{as_array(edit, mark.along)} // {size} * {size}"
        groups = f"{as_series(edit, mark.value, starts)}.groupby(level=0)"
        edit.before(mark.node, f"{name} = {groups}.{statistic}()")
        edit.replace(mark.along, f"{name}.index" + ".astype(str)" * (mark.form == "bar"))
        edit.replace(mark.value, name)
    restate(edit, marks, "", statistic)
    return f"Plot the {noun(statistic)} of each block of {size}"


def _usual_statistic(edit: Editor, mark: Mark, asked: Asked, period: str) -> str:
    name = edit.plot.series_name(mark) or axis_label(edit.plot, mark, mark.value_axis)
    adds_up = mark.form in ("bar", "area") or is_additive(Column(name or "value", "number"))
    usual, other = ("sum", "mean") if adds_up else ("mean", "sum")
    edit.rival = partial(by_period, asked=replace(asked, statistic=other), way=period)
    edit.doubt(0.65)
    return usual


def _renaming(period: str) -> Label:
    words = {f"{p} {old}": f"{p} {period}" for old in _PERIODS for p in ("per", "by", "each")}
    words |= {} if period in _CYCLES else dict.fromkeys(_ADJECTIVES, _PERIODS[period].adjective)
    return swapping(words)


def _name_period(edit: Editor, marks: list[Mark], period: str) -> None:
    plot, first, is_cycle = edit.plot, marks[0], period in _CYCLES
    retitle(edit, marks, _renaming(period))
    for node in label_nodes(plot, first, f"{first.value_axis}label"):
        reword(edit, node, _renaming(period))
    stale = re.compile("|".join([*_PERIODS, *["date", "time"] * is_cycle, "^$"]), re.I)

    def label(old: str) -> str:
        return period.capitalize() if stale.search(old) else old

    relabel(edit, marks, first.along_axis, label, add=is_cycle)
    if is_cycle or first.form == "bar":
        _drop_date_ticks(edit, first)


def _drop_date_ticks(edit: Editor, mark: Mark) -> None:
    axis = mark.along_axis
    for call in edit.plot.beside(mark):
        if f".{axis}axis.set_m" in call.function or call.function == f"plt.{axis}lim":
            edit.remove(edit.plot.node(call))


def _key(dates: str, is_index: bool, period: str, mark: Mark) -> str:
    """What to group by: names for bars, and each period's start for other marks."""
    part = "" if is_index else ".dt"
    if period in _CYCLES:
        return f"{dates}{part}.{_CYCLES[period][0]}"
    periods = f"{dates}{part}.to_period({_PERIODS[period].code!r})"
    return f"{periods}.astype(str)" if mark.form == "bar" else f"{periods}{part}.start_time"


def _needs_zeros(mark: Mark, period: str, statistic: str) -> bool:
    """A line of totals would bridge the periods that have no rows."""
    return period in _PERIODS and mark.form != "bar" and statistic in ("sum", "count")


def _with_names(period: str) -> str:
    names = _CYCLES.get(period, ("", ""))[1]
    return f".rename(index=dict(enumerate(calendar.{names})))" if names else ""


def _regroup(edit: Editor, mark: Mark, call: ast.Call, period: str, statistic: str) -> bool:
    """Where the script groups by dates already."""
    plot, grouping = edit.plot, calls_in(spine(call), *GROUPINGS)[0]
    rules = calls_in(ast.walk(grouping), "resample", "Grouper", "to_period")
    rule = rules and (argument(rules[0], "freq") or argument(rules[0], "rule", 0))
    if period in _PERIODS and rule:
        new = _PERIODS[period]
        edit.replace(rule, repr(new.code if called(rules[0]) == "to_period" else new.rule))
        if mark.kind == "bar" and mark.library == "plt" and called(rules[0]) != "to_period":
            edit.give(mark, "width", f"{0.8 * new.days:.3g}")
        rename_variable(edit, call, _ADJECTIVES, new.adjective)
        return True
    if period in _PERIODS and _recut(edit, grouping, period):
        return True
    table, key = spine(grouping)[-1], argument(grouping, "by", 0)
    if isinstance(key, ast.List):
        key = next((each for each in key.elts if literal(each) is UNKNOWN), key.elts[0])
    own = (each for each in fields(plot, [mark]) if plot.lineage.is_same(each.holder.node, table))
    dates = sorted(
        (f for f in own if f.column.kind == "date"),
        key=lambda f: (f.column.is_period, f.name != plot.value(key)),
    )
    if not dates or key is None or called(grouping) == "resample":
        return False
    field, name = dates[0], plot.value(key)
    if (
        plot.column(mark, mark.along).kind == "category"
        and isinstance(name, str)
        and name != field.name
    ):
        edit.doubt(0.55)  # the categories give way to dates, which may be more than was meant
        edit.remarks.append(f"in place of {name}")
        retitle(edit, [mark], swapping({name: period}))
        relabel(edit, [mark], mark.along_axis, lambda _: period.capitalize(), add=False)
    code = _key(converted(field.code(plot.text(table)), field.column), field.is_index, period, mark)
    is_looked_up = name != field.name and mark.along and repr(name)[1:-1] in plot.text(mark.along)
    edit.replace(key, code + f".rename({name!r})" * bool(is_looked_up))
    drop_filling(edit)
    if _with_names(period) and argument(grouping, "as_index") is None:
        edit.wrap(call, "{}" + _with_names(period))
    is_only_key = key is argument(grouping, "by", 0) and argument(grouping, "as_index") is None
    if is_only_key and _needs_zeros(mark, period, statistic or statistic_in(plot, call, mark)):
        starts = "W-MON" if period == "week" else _PERIODS[period].rule
        edit.wrap(call, f"{{}}.asfreq({starts!r}, fill_value=0)")
    return True


def _recut(edit: Editor, grouping: ast.Call, period: str) -> bool:
    """Where the key is made for this plot alone, as in `assign(month=dates.dt.to_period("M"))`."""
    plot, nodes = edit.plot, edit.plot.lineage.upstream(edit.plot.roots)
    keys = {literal(node) for node in ast.walk(grouping) if isinstance(node, ast.Constant)}
    for made in (n for n in nodes if isinstance(n, ast.keyword) and n.arg in keys & {*_PERIODS}):
        uses = [
            n
            for n in plot.tree.parents
            if made.arg in (getattr(n, "attr", 0), getattr(n, "value", 0))
        ]
        is_own = all(isinstance(use, ast.Constant) and use in nodes for use in uses)
        cut = next(iter(calls_in([made.value], "to_period")), None)
        if cut and cut.args and is_own:
            if made.arg == period:
                raise AlreadySo
            edit.replace(cut.args[0], repr(_PERIODS[period].code))
            edit.rename(made, period)
            for use in uses:
                edit.replace(use, repr(period))
            return True
    return False


def steps_in(plot: Plot, mark: Mark, span: str) -> int:
    """How many of the mark's points make up a year, or another period; 0 where that is unknown."""
    cuts = calls_in(plot.lineage.upstream(mark.data), "to_period", "resample", "Grouper")
    rule = literal(argument(cuts[0], "freq") or argument(cuts[0], "rule", 0)) if cuts else None
    column = plot.column(mark, mark.along)
    low, high = column.low, column.high
    if cuts:
        days = next(
            (p.days for p in _PERIODS.values() if re.match(f"{p.code}(?:[SE-]|$)", str(rule))), 0
        )
    elif isinstance(low, datetime) and isinstance(high, datetime) and column.distinct > 1:
        days = (high - low).days / (column.distinct - 1)
    else:
        days = 0
    return round(_PERIODS[span].days / days) if days and span in _PERIODS else 0


def _gather(edit: Editor, mark: Mark, period: str, statistic: str) -> None:
    plot, holder, along = edit.plot, edit.plot.root(mark), edit.plot.column(mark, mark.along)
    name = along.name or plot.name_of(mark, mark.along)
    if along.kind != "date" and not (
        along.kind == "unknown" and re.search("(?i)date|time|day", name)
    ):
        raise Declined(f"The plot has no dates along its axis to gather by {period}.")
    if mark.errors or mark.form == "band":
        raise Declined("The errors are those of single values, and would not fit.")
    wish = _PERIODS[period].adjective if period in _PERIODS else f"by_{period}"
    if holder and (mark.along or mark.frame or holder.series):
        gathered = partial(_gathered, edit, mark, holder, period, statistic)
        derive(edit, holder.node, gathered, wish, inline=False)
    else:
        dates = f"pd.DatetimeIndex({plot.text(mark.along)})"
        grouping = f".groupby({_key(dates, True, period, mark)})"
        if period in _PERIODS and mark.form != "bar":
            grouping = f".resample({_PERIODS[period].rule!r})"
        name = edit.fresh(wish, f"{wish}_{plot.series_name(mark)}")
        summary = f"{grouping}.{statistic}(){_with_names(period)}"
        edit.before(mark.node, f"{name} = {as_series(edit, mark.value, dates)}{summary}")
        edit.replace(mark.along, f"{name}.index")
        edit.replace(mark.value, name)
    if mark.kind == "bar" and mark.library == "plt":
        edit.drop(mark["width"])


def _is_index(holder: Holder, column: Column) -> bool:
    is_absent = holder.table.column(column.name) is None and (
        holder.table.closed or not column.name
    )
    return is_absent or holder.series is not None


def _dates(holder: Holder, column: Column, table: str) -> str:
    code = f"{table}.index" if _is_index(holder, column) else f"{table}[{column.name!r}]"
    return converted(code, column) if column.kind == "date" else f"pd.to_datetime({code})"


def _gathered(
    edit: Editor, mark: Mark, holder: Holder, period: str, statistic: str, table: str
) -> str:
    plot, along = edit.plot, edit.plot.column(mark, mark.along)
    is_index, dates, keys = (
        _is_index(holder, along),
        _dates(holder, along, table),
        group_keys(plot, mark),
    )
    names = [] if holder.series else drawn_names(plot, holder)
    are_columns = (names or holder.series) and all(map(holder.table.column, keys))
    if (keys or "to_datetime" in dates) and are_columns and _needs_zeros(mark, period, statistic):
        groups = f"{table}.set_axis({dates})" + f".groupby({keys!r}, observed=True)" * bool(keys)
        groups += f"[{names!r}]" * bool(names) + f".resample({_PERIODS[period].rule!r})"
        return f"{groups}.{statistic}()" + ".reset_index()" * (not is_index or bool(keys))
    if period in _PERIODS and mark.form != "bar" and not keys and "to_datetime" not in dates:
        on = "" if is_index else f"on={along.name!r}"
        groups = joined(f"{table}.resample", repr(_PERIODS[period].rule), on)
    else:
        key = ", ".join([_key(dates, is_index, period, mark), *map(repr, keys)])
        groups = f"{table}.groupby({f'[{key}]' if keys else key})"
    is_mixed = not (names or holder.series or statistic == "count")
    summary = f"[{names!r}]" * bool(names) + f".{statistic}({'numeric_only=True' * is_mixed})"
    return groups + summary + _with_names(period) + ".reset_index()" * (not is_index or bool(keys))


def overlay(edit: Editor, asked: Asked, way: str) -> str:
    plot, mark = edit.plot, edit.plot.marks_of("line")[0]
    holder, along, loop = plot.root(mark), plot.column(mark, mark.along), plot.loop_of(mark)
    period = next((each for each in (way, asked.span) if each in _WITHIN), "year")
    is_several = plot.is_wide(mark) or mark["hue"] or len(plot.marks) > 1
    if holder is None or along.kind not in ("date", "unknown") or is_several or mark.call.result:
        raise Unfit
    table = plot.text(holder.node) if loop else edit.named(holder.node, "table")
    rows, key = table if loop else edit.fresh("rows", "part"), edit.fresh(period)
    part, (within, label) = "" if _is_index(holder, along) else ".dt", _WITHIN[period]
    name = next(iter(plot.drawn_columns(mark)), plot.name_of(mark, mark.value))
    if not (name or holder.series):
        raise Unfit
    places = within.replace("@", _dates(holder, along, rows) + part)
    style = plot.text(mark["style"]) if mark["style"] and mark.library == "df" else ""
    entry = plot.keyword(mark, "label") if loop else f"label={key}"
    arguments = filter(None, (places, rows if holder.series else f"{rows}[{name!r}]", style, entry))
    call = edit.on_panel(mark, "plot", ", ".join(arguments))
    if not loop:
        by = {"year": "year", "day": "date"}.get(period, f"to_period({_PERIODS[period].code!r})")
        groups = f"{table}.groupby({_dates(holder, along, table)}{part}.{by})"
        call = f"for {key}, {rows} in {groups}:\n    {call}"
    edit.replace_statement(plot.tree.statement(mark.node), call)
    if entry:
        show_legend(edit, [mark], period.capitalize())
    relabel(edit, [mark], "x", lambda _: label)
    _drop_date_ticks(edit, mark)
    return f"Draw each {period} as a line over the same axis"


LABELS = {"by-period": by_period, "overlay-periods": overlay}
