"""What the functions that make tables, lists and paths return."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from codemend_lsp.facts.tables import Column, DateText, NumberText, Sources, Table
from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.tables import steps
from codemend_lsp.tables.files import READERS, read_file, read_text, seaborn_file, unread
from codemend_lsp.tables.held import Array, Buffer, Gathered, Given, Series, Vector

_LONGEST_RANGE = 5000
_NO_TABLE = Table("", ())
# Options that decide which cell lands in which column.
_SHAPING = set("sep delimiter header names usecols skiprows index_col sheet_name orient **".split())
_NUMERIC = set(
    "linspace logspace normal uniform rand randn randint integers random poisson exponential "
    "binomial gamma beta lognormal standard_normal zeros ones sin cos exp log log10 log2 sqrt "
    "cumsum arange".split()
)


def constructed(name: str, given: Given) -> Any:
    """Lists and paths."""
    args = given.args
    first = args[0] if args else None
    if name in ("range", "arange") and args and all(type(each) is int for each in args):
        made = Array if name == "arange" else list
        return made(range(*args)) if len(range(*args)) < _LONGEST_RANGE else UNKNOWN
    if name == "dict" and not args:
        return dict(given.keywords)
    if name in ("Path", "join") and args and all(isinstance(a, str | PurePath) for a in args):
        return PurePath(*args)
    if name in ("dirname", "abspath", "realpath", "str") and isinstance(first, str | PurePath):
        return PurePath(first).parent if name == "dirname" else first
    if name in ("Index", "Categorical") and isinstance(first, Series | Vector):
        return first
    if name == "zip" and any(isinstance(each, list | tuple | dict) for each in args):
        known = [each if isinstance(each, list | tuple | dict) else None for each in args]
        size = min(len(each) for each in known if each is not None)
        return list(zip(*(each or [UNKNOWN] * size for each in known), strict=False))
    if not isinstance(first, list | tuple | dict | str):
        return UNKNOWN
    if name == "enumerate":
        return list(enumerate(first, given.get("start", 1, 0)))
    if name == "len":
        return len(first)
    if name == "sorted":
        return UNKNOWN if given.keywords else sorted(first)
    if name == "dict":
        return dict(first)  # type: ignore[arg-type]
    if name in ("array", "asarray", "Index"):
        return Array(first)
    return list(first) if name in ("list", "tuple") else UNKNOWN


def from_library(name: str, given: Given, sources: Sources) -> Any:
    first = given.args[0] if given.args else None
    if name in READERS:
        return _read(name, given, sources)
    if name == "StringIO" and isinstance(first, str):
        return Buffer(first)
    if name == "load_dataset" and isinstance(first, str):
        return _seaborn_table(first, given.get("data_home"), sources)
    if name.startswith("read_") and name not in ("read_text", "read_bytes"):
        return unread(f"CodeMend does not open what {name} reads. Preview the script once.")
    if name in ("melt", "pivot_table", "merge") and isinstance(first, Table):
        return steps.table_method(first, name, Given(given.args[1:], given.keywords))
    if name in _NUMERIC:
        if isinstance(first, Series):
            return Series(steps.number(first.column.name), first.table)
        return Vector(steps.number(""))
    if name in ("array", "asarray", "take", "sort", "unique"):
        column = steps.as_column("", first)
        return first if name == "take" and isinstance(first, Series) else Vector(column)
    return _MAKERS[name](given) if name in _MAKERS else UNKNOWN


def _read(function: str, given: Given, sources: Sources) -> Table:
    keywords = dict(given.keywords)
    named = [keywords.pop(key, None) for key in ("filepath_or_buffer", "io", "path", "path_or_buf")]
    path = next(filter(None, (*given.args[:1], *named)), None)
    if function == "read_excel":
        keywords["sheet_name"] = given.get("sheet_name", 1, 0)
    unknown = {key for key, value in keywords.items() if "UNKNOWN" in repr(value)}
    is_text = isinstance(path, Buffer) and function in ("read_csv", "read_table")
    if not (is_text or isinstance(path, str | PurePath)) or unknown & _SHAPING:
        return unread(
            f"The arguments of {function} are only known once the script runs. Preview it."
        )
    options = {key: value for key, value in keywords.items() if key not in unknown}
    if isinstance(path, Buffer):
        table = read_text(function, path.text, options)
    else:
        table = read_file(function, str(path), options, sources)
    if "converters" in keywords or "parse_dates" in unknown:
        return steps.changed(table, lambda column: Column(column.name) if column.text else column)
    return table


def _seaborn_table(name: str, home: Any, sources: Sources) -> Table:
    path = seaborn_file(name, home if isinstance(home, str) else None)
    table = read_file("read_csv", str(path), {}, replace(sources, folder=path.parent))
    if table.problem:
        return unread(f"seaborn has not fetched {name!r} yet. Run the script once.")
    # seaborn converts these after reading them.
    if name == "flights" and (months := table.column("month")):
        short = tuple(str(month)[:3] for month in months.values)
        return steps.with_column(table, replace(months, values=short))
    if name in ("taxis", "seaice", "dowjones"):
        return steps.changed(table, lambda c: replace(c, text=None) if c.kind == "date" else c)
    return table


def _index(value: Any) -> tuple[Column, ...]:
    if value is None:
        return ()
    return (
        steps.as_column(value.column.name if isinstance(value, Series | Vector) else "", value),
    )


def _frame(given: Given) -> Any:
    data, names = given.get("data", 0), given.get("columns", 2)
    if isinstance(data, Table):
        return data
    if isinstance(data, Gathered):
        return steps.joined([_frame(Given((record,), {})) for record in data.items])
    if isinstance(data, list) and data and all(isinstance(row, dict) for row in data):
        keys = dict.fromkeys(key for row in data for key in row)
        data = {key: [row.get(key) for row in data] for key in keys}
    elif isinstance(names, list | tuple) and not isinstance(data, dict):
        is_rows = isinstance(data, list) and all(isinstance(row, list | tuple) for row in data)
        cells = list(zip(*data, strict=False)) if is_rows and data else [data] * len(names)
        data = dict(zip(names, cells, strict=False))
    if not isinstance(data, dict):
        return _NO_TABLE
    columns = tuple(steps.as_column(k, v) for k, v in data.items() if isinstance(k, str))
    lengths = [len(each) for each in data.values() if isinstance(each, list | tuple)]
    rows, closed = max(lengths, default=None), len(columns) == len(data)
    index = _index(given.get("index", 1))
    return Table("", columns, index, rows, complete=True, closed=closed)


def _concatenated(given: Given) -> Any:
    tables = given.get("objs", 0)
    return steps.joined(list(tables.items) if isinstance(tables, Gathered) else tables)


def _series(given: Given) -> Series:
    data, index = given.get("data", 0), given.get("index", 1)
    if isinstance(data, dict):
        data, index = list(data.values()), list(data)
    name = given.get("name")
    column = steps.as_column(name if isinstance(name, str) else "", data)
    rows = len(data) if isinstance(data, list) else None
    return Series(column, Table("", (), _index(index), rows, complete=True))


def _converting(kind: Any, text: type) -> Callable[[Given], Series | Vector]:
    def convert(given: Given) -> Series | Vector:
        value = given.get("arg", 0)
        old = steps.as_column(value.column.name if isinstance(value, Series) else "", value)
        is_read = old.kind == kind and (old.text is None or isinstance(old.text, text))
        column = replace(old, text=None) if is_read else Column(old.name, kind)
        return Series(column, value.table) if isinstance(value, Series) else Vector(column)

    return convert


def _labelled(values: Any) -> Vector:
    column = steps.as_column("", values) if isinstance(values, list) else Column("", "category")
    return Vector(replace(column, unique=False, ascending=False))


def _dates(given: Given) -> Vector:
    start, end = (
        steps.as_column("", given.get(key, at)) for at, key in enumerate(("start", "end"))
    )
    column = Column("", "date", low=start.low, high=end.high, unique=True, ascending=True)
    return Vector(column)


_MAKERS: dict[str, Callable[[Given], Any]] = {
    "DataFrame": _frame,
    "from_dict": lambda given: _NO_TABLE if given.get("orient", 1) else _frame(given),
    "from_records": _frame,
    "Series": _series,
    "to_datetime": _converting("date", DateText),
    "to_numeric": _converting("number", NumberText),
    "date_range": _dates,
    "bdate_range": _dates,
    "Grouper": lambda given: Vector(Column(given.get("key", None, ""), "date")),
    "concat": _concatenated,
    "crosstab": lambda given: steps.crosstab(given.get("index", 0), given.get("columns", 1)),
    "cut": lambda given: _labelled(given.get("labels")),
    "qcut": lambda given: _labelled(given.get("labels")),
    "choice": lambda given: _labelled(given.get("a", 0)),
    "repeat": lambda given: _labelled(given.get("a", 0)),
    "tile": lambda given: _labelled(given.get("A", 0)),
    "where": lambda given: _labelled(list(given.args[1:])),
}
