"""Rows of cells as a table, by the options that `read_csv` and `read_excel` share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from codemend_lsp.facts.tables import Column, DateText, Table
from codemend_lsp.tables.profiling import profile

Options = Mapping[str, Any]

_EMPTY = frozenset(
    "|#N/A|#N/A N/A|#NA|-1.#IND|-1.#QNAN|-NaN|-nan|1.#IND|1.#QNAN|<NA>|N/A|NA|NULL|NaN|None|n/a|"
    "nan|null".split("|")
)
_TRUTHS = {"true": True, "false": False}


class Unreadable(Exception):
    """The end of a sentence that starts with the file's name."""


def listed(value: Any) -> list[Any]:
    if value is None or value is False:
        return []
    return list(value) if isinstance(value, list | tuple | set | range) else [value]


def skipped(rows: Iterable[Any], options: Options) -> list[Any]:
    skip = options.get("skiprows") or 0
    unwanted = range(skip) if isinstance(skip, int) else skip
    return [row for number, row in enumerate(rows) if number not in unwanted]


def table_of(rows: Sequence[Sequence[Any]], options: Options, complete: bool) -> Table:
    """`rows` are what is left after `skiprows`."""
    header = options.get("header", "infer")
    header = (None if options.get("names") else 0) if header == "infer" else header
    if isinstance(header, list):
        raise Unreadable("has a header of several rows, which CodeMend does not follow")
    if len(rows) <= (header or 0):
        raise Unreadable("is empty")
    body = rows if header is None else rows[header + 1 :]
    if complete and not body and options.get("nrows") is None:
        raise Unreadable("has no rows")
    if complete and options.get("skipfooter"):
        body = body[: -options["skipfooter"]]
    if (most := options.get("nrows")) is not None:
        body, complete = body[:most], complete or most <= len(body)
    if header is not None and not options.get("names"):
        _check_header(rows, header)
    names = options.get("names") or (range(len(rows[0])) if header is None else rows[header])
    names = _distinct(names)
    cells = dict(zip_longest(names, list(zip_longest(*body))[: len(names)], fillvalue=()))
    used = _used(names, options.get("usecols"))
    index = _named(used, options.get("index_col"))
    dates = options.get("parse_dates")
    dates = index if dates is True else _named(used, dates)
    columns = {name: _column(name, cells[name], options, name in dates) for name in used}
    return Table(
        "",
        # Code reaches a column by a string, so one that is named by a number is left out.
        tuple(columns[name] for name in used if name not in index and isinstance(name, str)),
        tuple(columns[name] for name in index),
        len(body) if complete else None,
        complete,
        closed=all(isinstance(name, str) for name in used),
    )


def _check_header(rows: Sequence[Sequence[Any]], header: int) -> None:
    widths = [sum(cell not in ("", None) for cell in row) for row in rows[header : header + 12]]
    if (widths[0] == 1 and max(widths) > 2) or (widths[0] == 1 == len(rows[header]) < max(widths)):
        raise Unreadable("starts with a title, not with the columns' names: pass skiprows")


def _distinct(names: Iterable[Any]) -> list[Any]:
    found: dict[Any, None] = {}
    for place, name in enumerate(names):
        base = name = f"Unnamed: {place}" if name in ("", None) else name
        copies = 0
        while name in found:
            copies += 1
            name = f"{base}.{copies}"
        found[name] = None
    return list(found)


def _named(names: list[Any], wanted: Any) -> list[Any]:
    found = [names[w] if type(w) is int and w < len(names) else w for w in listed(wanted)]
    if absent := [name for name in found if name not in names]:
        raise Unreadable(f"has no column {absent[0]!r}")
    return found


def _used(names: list[Any], wanted: Any) -> list[Any]:
    if wanted is None:
        return names
    if isinstance(wanted, str):  # a spreadsheet's "A:C,E"
        ranges = [list(map(_place, part.split(":"))) for part in wanted.split(",")]
        wanted = [place for ends in ranges for place in range(ends[0], ends[-1] + 1)]
    chosen = _named(names, wanted)
    return [name for name in names if name in chosen]


def _place(letters: str) -> int:
    return (
        sum(26**power * (ord(c) - 64) for power, c in enumerate(letters.strip().upper()[::-1])) - 1
    )


def _for(name: Any, option: Any) -> Any:
    return option.get(name) if isinstance(option, dict) else option


def _column(name: Any, cells: Sequence[Any], options: Options, is_date: bool) -> Column:
    empty = {*map(str, listed(_for(name, options.get("na_values"))))}
    empty |= _EMPTY if options.get("keep_default_na", True) else set()
    cells = [None if cell in empty else cell for cell in cells]
    decimal, thousands = options.get("decimal", "."), options.get("thousands")
    if _for(name, options.get("dtype")) in (str, "str", "string", "object", "category"):
        cells = [cell and str(cell) for cell in cells]
    elif not is_date:
        cells = _typed(cells, _number_reader(decimal, thousands))
    column = profile(str(name), cells, prefers_comma=options.get("sep") == ";" or decimal == ",")
    if not is_date or (column.text and column.text.gaps):  # with a word in it, pandas leaves text
        return column
    return (
        replace(column, text=None)
        if isinstance(column.text, DateText)
        else Column(str(name), "date")
    )


def _number_reader(decimal: str, thousands: str | None) -> Callable[[str], float]:
    if decimal == "." and not thousands:
        return float
    # With a decimal comma, a point makes the cell text.
    signs = str.maketrans({".": "x", decimal: "."} | dict.fromkeys(thousands or ""))
    return lambda cell: float(cell.translate(signs))


def _typed(cells: list[Any], number: Callable[[str], float]) -> list[Any]:
    first = next((cell for cell in cells if cell is not None), None)
    if not isinstance(first, str) or re.match(r"\d+_", first):
        return cells
    for read in (number, lambda cell: _TRUTHS[cell.lower()]):
        with suppress(ValueError, KeyError, AttributeError):
            return [cell if cell is None else read(cell) for cell in cells]
    return cells
