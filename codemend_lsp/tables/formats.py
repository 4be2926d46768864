"""Samples of Parquet, Excel and JSON files. Their libraries are imported on first need."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from codemend_lsp.facts.tables import Column, DateText, Table
from codemend_lsp.tables.delimited import sampled
from codemend_lsp.tables.profiling import profile
from codemend_lsp.tables.sheets import Options, Unreadable, skipped, table_of

MOST_ROWS = 4000
MOST_CELLS = 60_000
LARGEST_WORKBOOK = 30 * 2**20  # bytes; a sheet can only be unpacked whole
_JSON_DATE = re.compile(r"date|datetime|modified|timestamp.*|.*_at|.*_time", re.I)  # as in pandas


def read_parquet(path: Path, options: Options) -> Table:
    from arro3.io import read_parquet

    parts = [] if path.is_file() else [next(path.rglob("*.parquet"), path)]
    reader = read_parquet(str(parts[0] if parts else path))
    names = reader.schema.names
    cells: dict[str, list[Any]] = {name: [] for name in names}
    rows, complete = 0, not parts
    for batch in reader:
        if rows >= min(MOST_ROWS, MOST_CELLS // len(names)):
            complete = False
            break
        batch = batch.slice(0, min(batch.num_rows, MOST_CELLS // len(names)))
        complete &= batch.num_rows < MOST_CELLS // len(names)
        rows += batch.num_rows
        for name in names:
            with suppress(Exception):  # a type that the library cannot hand over stays unknown
                cells[name] += batch.column(name).to_pylist()
    stored = json.loads(reader.schema.metadata_str.get("pandas", "{}")).get("index_columns", [])
    wanted = [name for name in options.get("columns") or names if name in cells]
    return Table(
        "",
        tuple(profile(name, cells[name]) for name in wanted if name not in stored),
        tuple(profile(name, cells[name]) for name in names if name in stored),
        rows if complete else None,
        complete,
        closed=not parts,  # folders name further columns
    )


def read_excel(path: Path, options: Options) -> Table:
    from python_calamine import CalamineWorkbook

    if path.stat().st_size > LARGEST_WORKBOOK:
        raise Unreadable(f"is larger than the limit of {LARGEST_WORKBOOK // 2**20} MB for Excel")
    with CalamineWorkbook.from_path(path) as book:
        name = options.get("sheet_name", 0)
        if name not in (*book.sheet_names, *range(len(book.sheet_names))):
            raise Unreadable(f"has no sheet {name!r}; it has {', '.join(book.sheet_names)}")
        sheet = book.get_sheet_by_name(
            book.sheet_names[name] if type(name) is int else name, load_merged_cells=False
        )
        most = min(MOST_ROWS, 50 + MOST_CELLS // max(1, sheet.width))
        rows = sheet.to_python(skip_empty_area=False, nrows=most)
    return table_of(skipped(rows, options), options, len(rows) < most)


def read_json(path: Path, options: Options) -> Table:
    head, _, complete = sampled(path, probe=False)
    text = head.decode(options.get("encoding") or "utf-8-sig", "strict" if complete else "ignore")
    if options.get("lines") or not complete:
        data: Any = list(_records(text))
    else:
        data = json.loads(text)
    orient = options.get("orient")
    if orient == "split":
        data = [dict(zip(data["columns"], row, strict=True)) for row in data["data"]]
    elif orient in ("table", "index"):
        data = data["data"] if orient == "table" else list(data.values())
    table = table_from(data, complete)
    converted = options.get("convert_dates", True)
    dates = converted if isinstance(converted, list) else ()

    def dated(column: Column) -> Column:
        if not (converted and (_JSON_DATE.fullmatch(column.name) or column.name in dates)):
            return column
        if isinstance(column.text, DateText):
            return replace(column, text=None)
        is_stamp = isinstance(column.low, int | float) and column.low > 31_536_000
        return Column(column.name, "date") if is_stamp else column

    return replace(table, columns=tuple(map(dated, table.columns)))


def _records(text: str) -> Iterable[Any]:
    """Those at the start of a list, or of lines, that may be cut short."""
    decoder, gap, at = json.JSONDecoder(), re.compile(r"[\s,\[]*"), 0
    with suppress(json.JSONDecodeError):
        while found := gap.match(text, at):
            record, at = decoder.raw_decode(text, found.end())
            yield record


def table_from(data: Mapping[Any, Any] | Sequence[Any], complete: bool = True) -> Table:
    """Of records, or of a dictionary of columns."""
    if not isinstance(data, Mapping):
        names = dict.fromkeys(name for record in data for name in record)
        data = {name: [record.get(name) for record in data] for name in names}
    cells = {k: list(v.values()) if isinstance(v, dict) else v for k, v in data.items()}
    if not cells or not all(isinstance(column, list) for column in cells.values()):
        raise Unreadable("holds no table in the part that CodeMend reads")
    columns = tuple(profile(name, each) for name, each in cells.items() if isinstance(name, str))
    rows = max(map(len, cells.values())) if complete else None
    return Table("", columns, (), rows, complete, closed=True)
