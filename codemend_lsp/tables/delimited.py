"""A sample of a CSV or TSV file, read as `pd.read_csv` would read it."""

from __future__ import annotations

import codecs
import csv
import io
import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from codemend_lsp.facts.tables import Table
from codemend_lsp.tables.sheets import Options, Unreadable, skipped, table_of

WHOLE_BYTES = 2**19  # a file up to this size is read whole
_HEAD_BYTES = 2**17
_PROBES, _PROBE_BYTES = 16, 2**13  # spread over the rest, as files are often sorted
_PACKERS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def read_delimited(path: Path, options: Options) -> Table:
    encoding = codecs.lookup(options.get("encoding") or "utf-8").name
    head, probes, complete = sampled(path, probe="16" not in encoding and "32" not in encoding)
    try:
        decoder = codecs.getincrementaldecoder(encoding)(options.get("encoding_errors") or "strict")
        text = decoder.decode(head, final=complete).removeprefix("\ufeff")
    except UnicodeError as error:
        raise Unreadable(f"is not in {encoding}: pass its encoding to the call") from error
    return _table(text, complete, [probe.decode(encoding, "replace") for probe in probes], options)


def read_delimited_text(text: str, options: Options) -> Table:
    return _table(text[:_HEAD_BYTES], len(text) <= _HEAD_BYTES, [], options)


def _table(text: str, complete: bool, probes: list[str], options: Options) -> Table:
    lines = io.StringIO(text, newline="").readlines()
    lines = skipped(lines if complete else lines[:-1], options)
    separator = options.get("delimiter") or options.get("sep", ",")
    if options.get("delim_whitespace"):
        separator = r"\s+"
    options = {**options, "sep": separator or csv.Sniffer().sniff("".join(lines[:1])).delimiter}
    rows = _rows(lines, options)
    _check_separator(rows, options["sep"])
    width = max(map(len, rows[:20]), default=0)
    for probe in probes if options.get("nrows") is None else ():
        inner = io.StringIO(probe, newline="").readlines()[1:-1]
        if not any(line.count('"') % 2 for line in inner):  # it may have begun inside a cell
            rows += [row for row in _rows(inner, options) if len(row) == width]
    return table_of(rows, options, complete)


def sampled(path: Path, probe: bool = True) -> tuple[bytes, list[bytes], bool]:
    """The file's start, some pieces of the rest, and whether the start is all of it."""
    suffix, size = path.suffix.lower(), path.stat().st_size
    if suffix == ".zip":
        with import_module("zipfile").ZipFile(path) as archive:
            head = archive.open(archive.namelist()[0]).read(WHOLE_BYTES)
        return head, [], len(head) < WHOLE_BYTES
    with import_module(_PACKERS.get(suffix, "io")).open(path, "rb") as file:
        if suffix in _PACKERS or size < WHOLE_BYTES or not probe:
            head = file.read(WHOLE_BYTES)
            return head, [], len(head) < WHOLE_BYTES
        head, probes = file.read(_HEAD_BYTES), []
        for step in range(1, _PROBES + 1):
            file.seek(_HEAD_BYTES + (size - _HEAD_BYTES) * step // _PROBES - _PROBE_BYTES)
            probes.append(file.read(_PROBE_BYTES))
        probes[-1] += b"\n\n"  # its last line is whole
        return head, probes, False


def _rows(lines: list[str], options: Options) -> list[list[str]]:
    separator = options["sep"]
    if comment := options.get("comment"):
        lines = [line.partition(comment)[0] for line in lines]
    if len(separator) > 1:
        # A pattern is the user's code too, so only plain ones are run.
        if not re.fullmatch(
            r"(?:\\[st|]|[^\\(){}*+?])[*+]?(?:(?:\\[st|]|[^\\(){}*+?])[*+]?){0,2}", separator
        ):
            raise Unreadable("is split by a pattern, which CodeMend does not follow")
        return [re.split(separator, line.strip()) for line in lines if line.strip()]
    reader = csv.reader(
        lines,
        delimiter=separator,
        quotechar=options.get("quotechar", '"'),
        escapechar=options.get("escapechar"),
        skipinitialspace=bool(options.get("skipinitialspace")),
        quoting=csv.QUOTE_NONE if options.get("quoting") == csv.QUOTE_NONE else csv.QUOTE_MINIMAL,
    )
    return [row for row in reader if len(row) > 1 or (row and row[0].strip())]


def _check_separator(rows: list[list[str]], separator: str) -> None:
    if rows and len(rows[0]) == 1:
        with suppress(StopIteration):
            other = next(s for s in ";\t,|" if all(s in "".join(row) for row in rows[:5]))
            raise Unreadable(f"is separated by {other!r}, not {separator!r}: pass sep={other!r}")
