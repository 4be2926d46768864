"""What pandas makes of tables and columns, as far as plots depend on it."""

from __future__ import annotations

import calendar
import csv
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from codemend_lsp.checks.reading.data import DATE, SEQUENCES, Data, Table, known
from codemend_lsp.facts import tables

Arguments = Mapping[str, Any]
REDUCTIONS = ("sum", "mean", "median", "min", "max", "std", "var", "count", "nunique", "size")
_MISSING = ("", "NA", "N/A", "n/a", "NULL", "null", "None")
_OTHER_ROWS = """head tail dropna query sample drop_duplicates nlargest nsmallest sort_values
sort_index fillna ffill bfill interpolate""".split()
_OTHER_COLUMNS = """melt pivot pivot_table merge join describe transpose select_dtypes astype round
cumsum diff pct_change reindex replace filter rename_axis div add sub mul abs cov""".split()


def literal(thing: Any) -> Any:
    """Its value where that is plain Python, or None."""
    sure = isinstance(thing, Data) and thing.known and thing.exact and not thing.random
    return thing.value if sure and not isinstance(thing.value, np.ndarray) else None


def names_in(thing: Any) -> list[str] | None:
    """One column's name or a list of them, as a list."""
    value = literal(thing)
    names = [value] if isinstance(value, str) else value
    return names if isinstance(names, list) and all(isinstance(n, str) for n in names) else None


def as_series(thing: Any, form: str = "series") -> Data:
    if not isinstance(thing, Data) or thing.form not in (*SEQUENCES, "view"):
        return Data(form)
    if thing.known and len(thing.shape or (0,)) == 1 and thing.exact:
        mixed = thing.holds != "number" and not isinstance(thing.value, np.ndarray)
        values = np.array(list(thing.value), dtype=object if mixed else None)
        return replace(thing, form=form, value=values, items=(), among=None)
    return replace(thing.blurred(), form=form, count=thing.length, order=thing.order)


def from_file(table: tables.Table) -> Table:
    index = _from_column(table.index[0], table, "index") if len(table.index) == 1 else None
    columns = {column.name: _from_column(column, table, "series") for column in table.columns}
    return Table(columns, table.closed, index, table.rows if table.complete else None)


def _from_column(column: tables.Column, table: tables.Table, form: str) -> Data:
    holds = {"category": "text", "unknown": ""}.get(column.kind, column.kind)
    if column.text:
        holds = "numerals" if column.kind == "number" else "date text"
    elif holds == "text" and not all(isinstance(value, str) for value in column.values):
        holds = ""
    ordered = column.kind in ("number", "date")
    order = "sorted" if column.ascending else "unsorted" if ordered and column.unique else ""
    bounds = [column.low, column.high] if column.kind == "number" and not column.text else None
    return Data(
        form,
        stated=holds,
        count=table.rows if table.complete else None,
        order=order,
        column=column.name,
        spelling=column.text or (list(column.values) if holds == "text" else None),
        among=known(bounds) if bounds and None not in bounds else None,
    )


def call(path: str, given: Sequence[Any], named: Arguments) -> Table | Data | None:
    """A function of pandas."""
    name = path.removeprefix("pandas.")
    first = given[0] if given else named.get("data")
    if name == "DataFrame":
        return _table(first, named.get("index"), named.get("columns"), len(given) > 1)
    if name == "Series":
        index = named.get("index", given[1] if len(given) > 1 else None)
        if isinstance(first, Data) and isinstance(first.value, dict):
            first, index = known(list(first.value.values())), known(list(first.value))
        series = Data("series") if "dtype" in named else as_series(first)
        return replace(series, index=index and as_series(index, "index"))
    if name in ("date_range", "bdate_range"):
        periods = literal(named.get("periods"))
        count = periods if isinstance(periods, int) else None
        return Data("index", stated="date", count=count, order="sorted")
    if name == "Timestamp" or (name == "to_datetime" and getattr(first, "single", False)):
        return Data("date")
    if name == "to_datetime" and isinstance(first, Data):
        form = "series" if first.form == "series" else "index"
        return Data(form, stated="date", count=first.length, order=date_order(first))
    if name == "to_numeric" and isinstance(first, Data) and first.form == "series":
        return Data("series", stated="number", count=first.length, index=first.index)
    if name == "read_csv" and getattr(first, "form", "") == "file" and literal(first):
        return _from_text(literal(first), named) if len(given) == 1 else Table()
    reads = name.startswith("read_") and name not in ("read_html", "read_pickle", "read_hdf")
    whole = not {"chunksize", "iterator", "sheet_name", "typ"} & set(named)
    return Table() if (reads and whole) or name in ("crosstab", "merge", "melt") else None


def _from_text(text: str, named: Arguments) -> Table:
    """A CSV file that is written out in the script."""
    options = {name: literal(value) for name, value in named.items()}
    separator, dates = options.pop("sep", ","), options.pop("parse_dates", [])
    as_text = getattr(named.get("dtype"), "path", "") == "builtins.str" and not options.pop("dtype")
    if options or not isinstance(dates, list) or separator not in (",", ";", "\t", "|"):
        return Table()
    header, *rows = [*filter(None, csv.reader(text.splitlines(), delimiter=separator))] or [[]]
    if (
        not rows
        or any(len(row) != len(header) for row in rows)
        or len({*header, ""}) <= len(header)
    ):
        return Table()
    columns = {}
    for name, cells in zip(header, zip(*rows, strict=True), strict=True):
        column = as_series(known(list(cells)))
        if name in dates:
            column = Data("series", stated="date", count=len(rows), order=date_order(column))
        elif not as_text:
            with suppress(ValueError):
                column = as_series(
                    known([float("nan" if cell in _MISSING else cell) for cell in cells])
                )
        columns[name] = column
    return Table(columns, True, None, len(rows))


def date_order(dates: Data) -> str:
    found = [DATE.fullmatch(text) for text in dates.texts]
    if not found or not all(date and date["iso"] and len(date["iso"]) == 10 for date in found):
        return dates.order
    texts = dates.texts
    if texts in (sorted(texts), sorted(texts, reverse=True)):
        return "sorted"
    return "unsorted" if len(set(texts)) == len(texts) else ""


def _table(data: Any, index: Any, names: Any, by_position: bool) -> Table:
    rows = index and as_series(index, "index")
    listed = names_in(names)
    if by_position or not isinstance(data, Data):
        return Table(dict.fromkeys(listed or (), Data("series")), bool(listed), rows)
    if data.form == "dict" and names is None and (keys := names_in(data.index)) is not None:
        cells: Sequence[Any] = data.items if len(data.items) == len(keys) else [None] * len(keys)
        columns = dict(zip(keys, map(as_series, cells), strict=True))
        aligned = any(getattr(cell, "form", "series") in ("series", "dict") for cell in cells)
        lengths = [] if aligned else [c.length for c in columns.values() if c.length is not None]
        return Table(columns, True, rows, next(iter(lengths), None))
    records = (
        data.value if data.known and data.exact and data.form == "list" and names is None else ()
    )
    if records and all(
        isinstance(row, dict) and row.keys() == records[0].keys() for row in records
    ):
        columns = {key: as_series(known([row[key] for row in records], data)) for key in records[0]}
        return Table(columns, all(isinstance(key, str) for key in columns), rows, len(records))
    if listed and data.known and data.shape and data.shape[1:] == (len(listed),):
        cells = [known([row[n] for row in data.value], data) for n in range(len(listed))]
        return Table(dict(zip(listed, map(as_series, cells), strict=True)), True, rows, data.length)
    return Table(dict.fromkeys(listed or (), Data("series")), bool(listed), rows)


def attribute(owner: Table | Data, name: str) -> Table | Data | None:
    if name in ("loc", "iloc"):
        return Data(name, table=owner) if isinstance(owner, Table) else None
    if name == "index":
        return owner.index or Data("index", count=owner.length)
    if isinstance(owner, Data):
        return replace(owner, form="array", index=None) if name == "values" else None
    if name == "T":
        return Table()
    if name == "columns":
        return as_series(known(list(owner.columns)) if owner.closed else None, "index")
    return owner.column(name) if name in owner.columns and name not in _TABLE_OWN else None


_TABLE_OWN = frozenset(
    [*REDUCTIONS, *_OTHER_ROWS, *_OTHER_COLUMNS, *"values shape plot hist rank mode pop".split()]
)


def item(owner: Table | Data, key: Any) -> Table | Data | None:
    names, is_one = names_in(key), isinstance(literal(key), str)
    is_mask = isinstance(key, Data) and key.form in ("mask", "slice")
    if isinstance(owner, Table):
        if names and is_one:
            return owner.column(names[0])
        if names:
            return replace(owner, columns={n: owner.column(n) for n in names}, closed=True)
        if isinstance(key, Data) and key.form == "text":
            return Data("series", count=owner.length, index=owner.index)
        return owner.blurred() if is_mask else None
    if owner.form == "groups" and owner.table and names:
        chosen = item(owner.table, key)
        if isinstance(chosen, Table):
            return replace(owner, table=chosen)
        return replace(owner, column=names[0])
    if is_mask and owner.form in ("loc", "iloc") and owner.table:
        return owner.table.blurred()
    return owner.blurred() if is_mask and owner.form == "series" else None


def method(
    owner: Table | Data, name: str, given: Sequence[Any], named: Arguments
) -> Table | Data | None:
    if isinstance(owner, Table):
        return _table_method(owner, name, given, named)
    if owner.form == "groups":
        return _reduced(owner, name)
    if owner.holds == "date" and (written := _written_dates(owner, name, given)):
        return written
    if name in ("tolist", "to_list", "to_numpy", "copy"):
        form = {"to_numpy": "array", "copy": owner.form}.get(name, "list")
        listed = form == "list" and owner.known
        return replace(owner, form=form, value=list(owner.value) if listed else owner.value)
    if name in _OTHER_ROWS:
        return owner.blurred()
    if name == "unique":
        return replace(owner.blurred(), form="array")
    if name == "value_counts":
        return Data("series", stated="number", index=replace(owner.blurred(), form="index"))
    if (
        name == "astype"
        and owner.holds == "number"
        and getattr(next(iter(given), None), "path", "") == "builtins.str"
    ):
        texts = [str(value) for value in owner.value] if owner.known else None
        return as_series(known(texts, owner)) if texts else Data(owner.form, count=owner.length)
    if name in ("cumsum", "diff", "pct_change", "abs", "round", "astype", "map", "shift"):
        return Data(owner.form, count=owner.length, index=owner.index)
    if name in ("mean", "median", "std") and owner.holds == "number":
        numbers = owner.numbers
        return Data("number") if numbers is None else replace(known(numbers.mean()), exact=False)
    return None


def _written_dates(dates: Data, name: str, given: Sequence[Any]) -> Data | None:
    first = next(iter(given), None)
    styles = {"month_name": "%B", "day_name": "%A", "strftime": literal(first)}
    style = "%Y-%m-%d" if getattr(first, "path", "") == "builtins.str" else styles.get(name)
    form = "index" if dates.form == "index" else "series"
    names: dict[str, Any] = {
        "%B": calendar.month_name,
        "%b": calendar.month_abbr,
        "%A": calendar.day_name,
        "%a": calendar.day_abbr,
    }
    if not isinstance(style, str):
        return None
    if style in names:
        return Data(
            form, stated="text", count=dates.length, spelling=sorted(filter(None, names[style]))
        )
    is_iso = re.fullmatch(r"%Y-%m-%d(?: %H:%M(?::%S)?)?", style)
    return Data(form, stated="date text", count=dates.length) if is_iso else None


def _table_method(
    table: Table, name: str, given: Sequence[Any], named: Arguments
) -> Table | Data | None:
    first = given[0] if given else None
    if name == "copy":
        return replace(table)
    if name == "sample" and set(named) <= {"frac", "n", "random_state"}:
        shuffled = table.blurred()
        steady = {
            k
            for k, c in table.columns.items()
            if c.order == "sorted" or (c.numbers is not None and len(set(c.numbers)) == c.length)
        }
        return replace(
            shuffled,
            columns={
                k: replace(c, order="unsorted" * (k in steady)) for k, c in shuffled.columns.items()
            },
        )
    if name in _OTHER_ROWS and "axis" not in named:
        return table.blurred()
    if name == "groupby":
        keys = names_in(first or named.get("by"))
        index = table.column(keys[0]).blurred() if keys and len(keys) == 1 else None
        rest = {key: column for key, column in table.columns.items() if key not in (keys or ())}
        grouped = Table(rest, table.closed and bool(keys))
        order = "" if "sort" in named else "sorted"
        index = index and replace(index, form="index", order=order)
        return None if "as_index" in named else Data("groups", table=grouped, index=index)
    if name == "set_index" and (keys := names_in(first)) and set(named) <= {"inplace"}:
        index = replace(table.column(keys[0]), form="index", index=None) if len(keys) == 1 else None
        rest = {key: column for key, column in table.columns.items() if key not in keys}
        return replace(table, columns=rest, index=index)
    if name == "reset_index":
        kept = {table.index.column: replace(table.index, form="series")} if table.index else {}
        dropped = bool(literal(named.get("drop")))
        columns = {**({} if dropped else kept), **table.columns}
        return Table(columns, table.closed and dropped, None, table.length)
    if name == "rename" and isinstance(new := literal(named.get("columns")), dict):
        return replace(table, columns={new.get(key, key): c for key, c in table.columns.items()})
    if name == "drop" and (gone := names_in(named.get("columns"))):
        return replace(table, columns={k: c for k, c in table.columns.items() if k not in gone})
    if name == "assign" and "**" not in named:
        return replace(
            table, columns={**table.columns, **{k: as_series(v) for k, v in named.items()}}
        )
    if name == "corr":
        return Table(correlations=True)
    if name in REDUCTIONS:
        return Data("series", stated="number")
    return (
        Table() if name in (*_OTHER_COLUMNS, *_OTHER_ROWS, "rename", "drop", "set_index") else None
    )


def _reduced(groups: Data, name: str) -> Table | Data | None:
    if name not in REDUCTIONS or groups.table is None:
        return None
    if groups.column or name == "size":
        return Data("series", index=groups.index, column=groups.column)
    return Table(dict.fromkeys(groups.table.columns, Data("series")), False, groups.index)


def with_column(table: Table, key: Any, value: Any) -> Table:
    """After `table[key] = value`."""
    name = literal(key)
    if not isinstance(name, str):
        return Table(index=table.index, length=table.length)
    aligned = getattr(value, "form", "") == "series" and value.length != table.length
    column = value.blurred() if aligned else as_series(value)
    return replace(table, columns={**table.columns, name: column}, correlations=False)
