"""What pandas' methods make of a table's columns. No row is computed."""

from __future__ import annotations

import calendar
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any

from codemend_lsp.facts.tables import Column, Table
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.tables.held import Array, Each, Given, Groups, Series, Vector
from codemend_lsp.tables.profiling import profile
from codemend_lsp.tables.sheets import listed

SUMMARIES = set("sum mean median min max std var sem count nunique size prod quantile".split())
_PICKS = set("nlargest nsmallest head tail".split())
_FEWER_ROWS = set("query dropna drop_duplicates sample where mask between_time truncate".split())
_SAME_ROWS = set("copy convert_dtypes infer_objects round tz_localize tz_convert".split())
_NEW_NUMBERS = set(
    "cumsum cummax cummin cumprod diff pct_change shift abs clip rank interpolate ffill bfill "
    "div mul add sub divide multiply subtract rolling expanding ewm transform".split()
)
_PARTS = {
    "month": range(1, 13), "quarter": range(1, 5), "day": range(1, 32), "hour": range(24),
    "minute": range(60), "dayofweek": range(7), "weekday": range(7), "dayofyear": range(1, 367),
    "day_of_week": range(7), "day_of_year": range(1, 367),
}  # fmt: skip


def number(name: str) -> Column:
    return Column(name, "number")


def changed(table: Table, change: Callable[[Column], Column], **facts: Any) -> Table:
    columns, index = tuple(map(change, table.columns)), tuple(map(change, table.index))
    return replace(table, columns=columns, index=index, **facts)


def with_column(table: Table, column: Column) -> Table:
    columns = {each.name: each for each in table.columns} | {column.name: column}
    return replace(table, columns=tuple(columns.values()))


def level(table: Table, name: Any) -> Column | None:
    """A column, or a level of the index."""
    return next((c for c in (*table.columns, *table.index) if c.name == name), None)


def selected(table: Table, names: Iterable[Any]) -> Table:
    columns = tuple(table.column(name) or Column(name) for name in names if isinstance(name, str))
    return replace(table, columns=columns, closed=True)


def narrowed(table: Table, name: str, keeps: Callable[[Any], bool]) -> Table:
    """With only the rows whose value in one column passes a test."""

    def change(column: Column) -> Column:
        if column.name != name or not column.values or column.distinct > len(column.values):
            return column
        values = tuple(filter(keeps, column.values))
        ends = (min(values), max(values)) if values and column.kind == "number" else None
        low, high = ends or (column.low, column.high)
        return replace(column, values=values, distinct=len(values), low=low, high=high)  # type: ignore[arg-type]

    return changed(table, change, rows=None)


def as_column(name: str, value: Any) -> Column:
    if isinstance(value, Series | Vector):
        return replace(value.column, name=name)
    if isinstance(value, Each) and all(type(each) in (str, int, float) for each in value.values):
        return replace(profile(name, value.values), unique=False, ascending=False)
    if isinstance(value, list | tuple | range):
        return Column(name) if UNKNOWN in value else profile(name, list(value))
    known = isinstance(value, str | int | float)
    return replace(profile(name, [value]), unique=False) if known else Column(name)


def date_part(column: Column, part: str) -> Column:
    """`column.dt.year`, `column.dt.month_name()` and the like."""
    low, high = column.low, column.high
    if part == "year" and isinstance(low, datetime) and isinstance(high, datetime):
        values: Iterable[Any] = range(low.year, high.year + 1)
    elif part in ("month_name", "day_name"):
        values = filter(None, getattr(calendar, part))
    elif part in ("date", "normalize", "floor", "to_period", "to_timestamp", "start_time"):
        return replace(column, values=(), unique=False, is_period=part == "to_period")
    else:
        values = _PARTS.get(part, ())
    if not (found := list(values)):
        return Column(column.name, "category" if part == "strftime" else "number")
    return replace(profile(column.name, found), unique=False, ascending=False)


def table_method(table: Table, name: str, given: Given) -> Any:
    if name in ("groupby", "resample"):
        return _grouped(table, table, name, given)
    if name in _SAME_ROWS or name in ("fillna", "replace", "astype", "reindex"):
        return _recoded(table, name, given)
    if name in _FEWER_ROWS:
        return replace(table, rows=None)
    if name in _PICKS:
        return changed(table, _unordered if name[0] == "n" else _same, rows=None, summary=True)
    if name in ("sort_values", "sort_index"):
        keys = (
            listed(given.get("by", 0)) if name == "sort_values" else [c.name for c in table.index]
        )
        first = keys[:1] if given.get("ascending", None, True) is True else []
        return changed(table, lambda column: replace(column, ascending=column.name in first))
    if name in _NEW_NUMBERS:
        columns = (number(c.name) if c.kind == "number" else c for c in table.columns)
        return replace(table, columns=tuple(columns))
    if name in SUMMARIES and given.get("axis") in (1, "columns"):
        return Series(number(""), table)
    if name in SUMMARIES:
        names = profile("", [c.name for c in table.columns if c.kind != "category"])
        return Series(number(""), replace(table, index=(names,), summary=True, rows=None))
    step = _RESHAPES.get(name)
    return step(table, given) if step else UNKNOWN


def _same(column: Column) -> Column:
    return column


def _unordered(column: Column) -> Column:
    return replace(column, ascending=False)


def _recoded(table: Table, name: str, given: Given) -> Table:
    if name == "astype" and isinstance(types := given.get("dtype", 0), dict):
        return changed(table, lambda c: _cast(c, types[c.name]) if c.name in types else c)
    new = given.get("to_replace", 0) if name == "replace" else None
    if isinstance(new, dict) and all(isinstance(each, dict) for each in new.values()):
        return changed(table, lambda c: _replaced(c, new[c.name]) if c.name in new else c)
    if name in _SAME_ROWS:
        return table
    is_kept = name != "replace"
    return changed(table, _same if is_kept else partial(replace, respelt=()), complete=False)


def _replaced(column: Column, new: dict[Any, Any]) -> Column:
    values = tuple(dict.fromkeys(new.get(value, value) for value in column.values))
    if column.kind != "category" or not all(isinstance(value, str) for value in values):
        return Column(column.name, "number" if column.kind == "number" else "unknown")
    distinct = column.distinct - len(column.values) + len(values)
    respelt = tuple(pair for pair in column.respelt if pair[0] not in new and pair[1] not in new)
    return replace(column, values=values, distinct=distinct, respelt=respelt)


def _cast(column: Column, to: Any) -> Column:
    if to in (int, float) or (isinstance(to, str) and to.lower().startswith(("int", "float"))):
        return replace(column, text=None) if column.kind == "number" else number(column.name)
    if to in (str, "str", "string") and column.kind != "category":
        values = tuple(map(str, column.values))
        return Column(column.name, "category", None, values, column.distinct, unique=column.unique)
    return column


def series_method(series: Series, name: str, given: Given) -> Any:
    column, table = series.column, series.table
    if name in ("groupby", "resample"):
        return _grouped(series, table, name, given)
    if name == "value_counts":
        index = (replace(column, unique=True, ascending=False),)
        counts = "proportion" if given.get("normalize") else "count"
        return Series(number(counts), replace(table, index=index, rows=None, summary=True))
    if name in ("unique", "tolist", "to_list") and column.values and table.complete:
        is_exact = column.distinct == len(column.values) and (name == "unique" or column.unique)
        if is_exact and table.rows is not None:
            return (Array if name == "unique" else list)(column.values)
    if name in ("to_frame", "reset_index", "unstack"):
        named = replace(
            column, name=given.get("name", 0 if name == "to_frame" else None, column.name)
        )
        frame = replace(table, columns=(named,), closed=True)
        if name == "reset_index" and given.get("drop"):
            return Series(column, replace(table, index=()))
        return frame if name == "to_frame" else _RESHAPES[name](frame, given)
    if name == "astype":
        return Series(_cast(column, given.get("dtype", 0)), table)
    if name == "map" and isinstance(mapping := given.get("arg", 0), dict):
        mapped = as_column(column.name, list(mapping.values()))
        return Series(replace(mapped, unique=False, ascending=False), table)
    if name in SUMMARIES:
        return UNKNOWN
    if name in ("to_numpy", "unique"):
        return Vector(column)
    if name in ("rename", "rename_axis"):
        return series
    if name in ("tolist", "to_list"):
        return UNKNOWN
    result = table_method(replace(table, columns=(column,)), name, given)
    if isinstance(result, Table) and result.columns:
        return Series(result.columns[0], result)
    return Series(Column(column.name), table)


def _grouped(of: Table | Series, table: Table, name: str, given: Given) -> Groups:
    wanted = given.get("on") if name == "resample" else given.get("by", 0, given.get("level"))
    keys = [
        key.column
        if isinstance(key, Series | Vector)
        else level(table, key) or Column(str(key) * isinstance(key, str))
        for key in listed(wanted)
    ]
    if name == "resample":
        keys = [date_part(key, "floor") for key in keys or table.index]
    keys = keys if given.get("sort") is False else list(map(_in_order, keys))
    return Groups(of, tuple(keys), given.get("as_index") is not False)


def groups_method(groups: Groups, name: str, given: Given) -> Any:
    of = groups.of
    if name not in (*SUMMARIES, "agg", "aggregate", "first", "last", "value_counts"):
        if name == "get_group":
            return replace(of, rows=None) if isinstance(of, Table) else of
        if isinstance(of, Table):
            return table_method(of, name, given)
        return series_method(of, name, given)
    table = of if isinstance(of, Table) else replace(of.table, columns=(of.column,))
    keys = (*groups.keys, *(table.columns if name == "value_counts" else ()))
    index = tuple(
        replace(key, unique=len(keys) == 1, ascending=not place, missing=False)
        for place, key in enumerate(keys)
    )
    asked, taken = given.get("func", 0), {key.name for key in keys}
    names = [c.name for c in table.columns if c.name not in taken]
    is_single, closed = isinstance(of, Series), table.closed
    if name in ("size", "value_counts"):
        names, is_single = ["size" if name == "size" else "count"], True
    elif name.startswith("agg") and (asked is None or isinstance(asked, dict | list)):
        if isinstance(asked, list) and not is_single:
            return UNKNOWN
        names, is_single, closed = list(given.keywords if asked is None else asked), False, True
    elif given.get("numeric_only"):
        names = [c.name for c in table.columns if c.name in names and c.kind != "category"]
    columns = tuple(number(each) for each in names if isinstance(each, str))
    if name in ("first", "last", "min", "max"):
        columns = tuple(
            c if c.kind != "number" else number(c.name) for c in table.columns if c.name in names
        )
    result = replace(table, columns=columns, index=index, rows=None, summary=True, closed=closed)
    if not groups.as_index:
        return _reset_index(result, Given((), {}))
    return Series(columns[0], result) if is_single and columns else result


def _in_order(key: Column) -> Column:
    is_text = all(isinstance(value, str) for value in key.values)
    return replace(key, values=tuple(sorted(key.values, key=str))) if is_text else key


def _reset_index(table: Table, given: Given) -> Table:
    index = () if given.get("drop") else table.index
    moved = (replace(column, name=column.name or "index") for column in index)
    return replace(table, columns=(*moved, *table.columns), index=())


def _set_index(table: Table, given: Given) -> Table:
    keys = listed(given.get("keys", 0))
    index = (
        k.column if isinstance(k, Series | Vector) else table.column(k) or Column("") for k in keys
    )
    columns = tuple(column for column in table.columns if column.name not in keys)
    return replace(table, columns=columns, index=tuple(index))


def _rename(table: Table, given: Given) -> Any:
    new = given.get("columns", 0 if given.get("axis") in (1, "columns") else None, {})
    if new in (str.lower, str.upper, str.strip, str.title):
        new = {column.name: new(column.name) for column in table.columns}
    if not isinstance(new, dict) or not all(isinstance(name, str) for name in new.values()):
        return UNKNOWN
    columns = (replace(column, name=new.get(column.name, column.name)) for column in table.columns)
    return replace(table, columns=tuple(columns))


def _drop(table: Table, given: Given) -> Any:
    gone = listed(given.get("columns", 0 if given.get("axis") in (1, "columns") else None))
    if UNKNOWN in gone:
        return UNKNOWN
    columns = tuple(column for column in table.columns if column.name not in gone)
    return replace(table, columns=columns, rows=table.rows if gone else None)


def _assign(table: Table, given: Given) -> Table:
    for name, value in given.keywords.items():
        table = with_column(table, as_column(name, value))
    return table


def _spread(table: Table, index: Iterable[Column | None], across: Column | None) -> Table:
    names = across.values if across else ()
    columns = tuple(number(name) for name in names if isinstance(name, str))
    closed = bool(across and table.complete and len(columns) == across.distinct > 0)
    keys = [column for column in index if column]
    levels = tuple(replace(c, unique=len(keys) == 1, ascending=True) for c in keys)
    columns = tuple(sorted(columns, key=lambda column: column.name))
    return replace(table, columns=columns, index=levels, rows=None, summary=True, closed=closed)


def _pivot(table: Table, given: Given) -> Table:
    index = [level(table, name) for name in listed(given.get("index"))] or table.index
    if given.get("columns") is None:
        values = tuple(number(str(name)) for name in listed(given.get("values", 0)))
        return replace(_spread(table, index, None), columns=values)
    return _spread(table, index, level(table, given.get("columns")))


def _unstack(table: Table, given: Given) -> Any:
    if len(table.index) < 2 or len(table.columns) != 1:
        return UNKNOWN
    which = given.get("level", 0, -1)
    across = table.index[which] if which in (0, 1, -1) else level(table, which)
    return _spread(table, [column for column in table.index if column is not across], across)


def crosstab(down: Series, across: Series) -> Table:
    return _spread(down.table, [down.column], across.column)


def _melt(table: Table, given: Given) -> Table:
    kept = listed(given.get("id_vars", 0))
    melted = listed(given.get("value_vars", 1)) or [
        column.name for column in table.columns if column.name not in kept
    ]
    names = as_column(given.get("var_name", 2, "variable"), melted)
    columns = (*selected(table, kept).columns, names, number(given.get("value_name", 3, "value")))
    result = replace(table, columns=columns, index=(), rows=None, closed=True)
    return changed(result, lambda column: replace(column, unique=False, ascending=False))


def joined(tables: list[Any], given: Given | None = None) -> Any:
    """Their columns together. A merge, which passes `given`, renames those that clash."""
    known = [table for table in tables if isinstance(table, Table)]
    if not known:
        return UNKNOWN
    columns: dict[str, Column] = {}
    keys = given and listed(given.get("on") or given.get("left_on"))
    suffixes = given.get("suffixes", None, ("_x", "_y")) if given else None
    for column in (column for table in known for column in table.columns):
        name, old = column.name, columns.get(column.name)
        if old and keys and name not in keys and isinstance(suffixes, tuple | list):
            del columns[name]
            for each, suffix in zip((old, column), suffixes, strict=False):
                columns[f"{name}{suffix or ''}"] = replace(each, name=f"{name}{suffix or ''}")
        else:
            values = tuple(dict.fromkeys((*(old.values if old else ()), *column.values)))
            distinct = max(len(values), column.distinct)
            columns[name] = replace(old or column, values=values, distinct=distinct)
    closed = len(known) == len(tables) and all(table.closed for table in known)
    result = replace(known[0], columns=tuple(columns.values()), rows=None, complete=False)
    return changed(result, lambda c: replace(c, unique=False, ascending=False), closed=closed)


def _transposed(table: Table, given: Given) -> Table:
    names = profile("", [column.name for column in table.columns])
    return _spread(table, [names], table.index[0] if table.index else None)


def _correlations(table: Table, given: Given) -> Table:
    names = [column.name for column in table.columns if column.kind in ("number", "unknown")]
    columns, index = tuple(map(number, names)), (profile("", names),)
    return replace(table, columns=columns, index=index, rows=len(names), summary=True)


def _numbers_only(table: Table, given: Given) -> Table:
    return selected(table, (c.name for c in table.columns if c.kind == "number" and not c.text))


_RESHAPES: dict[str, Callable[[Table, Given], Any]] = {
    "reset_index": _reset_index,
    "set_index": _set_index,
    "rename": _rename,
    "drop": _drop,
    "assign": _assign,
    "pivot": _pivot,
    "pivot_table": _pivot,
    "unstack": _unstack,
    "melt": _melt,
    "corr": _correlations,
    "cov": _correlations,
    "transpose": _transposed,
    "merge": lambda table, given: joined([table, given.get("right", 0)], given),
    "join": lambda table, given: joined([table, given.get("other", 0)]),
    "select_dtypes": lambda table, given: (
        _numbers_only(table, given) if given.get("include", 0) == "number" else UNKNOWN
    ),
}
