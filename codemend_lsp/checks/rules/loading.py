"""Files that are read with the wrong separator or header, or saved under a wrong name."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Raw
from codemend_lsp.checks.reading.data import DATE, NUMERAL
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import held_in

_PANDAS = {"pandas.read_csv": ",", "pandas.read_table": "\t"}
_NUMPY = {"numpy.loadtxt": "skiprows", "numpy.genfromtxt": "skip_header"}
_SEPARATORS = ("\t", ";", "|", ",")
_FORMATS = ("png", "pdf", "svg", "eps")
_HEAD = 4000  # characters
_SYMPTOMS = ("mend-text-numbers", "mend-empty-plot", "fill-empty-figure")


def _lines(program: Program, call: Call) -> list[str]:
    """The first lines of the call's file, unless the script may write that file itself."""
    given = program.data(next(iter(call.node.args), None))
    if call.starred or len(call.node.args) != 1 or not given.known:
        return []
    if given.form == "text" and given.exact and program.source.text.count(given.value) == 1:
        given = program.opened(given.value, _HEAD)
    text = given.value if given.form == "file" and given.known else ""
    return [line for line in text.splitlines() if line.strip()]


def _separator(lines: list[str]) -> str | None:
    """That which parts each of the last lines alike."""
    rows = [re.sub(r'"[^"]*"', "", line) for line in lines[-20:][-max(len(lines) - 3, 2) :]]
    even = (
        s for s in _SEPARATORS if len(counts := {r.count(s) for r in rows}) == 1 and min(counts)
    )
    return next(even, None) if len(rows) > 1 else None


def _is_data(cells: list[str]) -> bool:
    return any(NUMERAL.fullmatch(cell) or DATE.fullmatch(cell.strip()) for cell in cells)


def _picks(program: Program, call: Call) -> list[object]:
    """What the script takes from the table in square brackets."""
    own = (n for n in program.nodes(ast.Subscript) if program.binder(n.value) is call.statement)
    return [program.literal(node.slice) for node in own] if held_in(call) else []


@rule("raises", *_SYMPTOMS)
def wrong_separator(program: Program) -> Iterator[Mistake]:
    """A file is read with another separator than it has, so each line is one cell."""
    for call in program.named(*_PANDAS, *_NUMPY):
        keyword = "sep" if call.name in _PANDAS and not call.has("delimiter") else "delimiter"
        stated = call.literal(keyword) if call.has(keyword) else _PANDAS.get(call.name, " ")
        lines = [line for line in _lines(program, call) if line[0] != "#"]
        found = _separator(lines)
        if not found or not isinstance(stated, str) or len(stated) != 1 or found == stated:
            continue
        if call.has("delim_whitespace", "converters", "dtype", "names", "dialect"):
            continue
        if call.name in _NUMPY:
            is_wrong = not (found == "\t" and stated == " ") and (
                stated == " " or stated not in lines[-1]
            )
        else:
            is_wrong = stated not in lines[0] and found in lines[0]
            is_wrong |= stated not in lines[-1]
            is_wrong &= not _is_named(program, lines[:1])  # as its one column
        if is_wrong:
            edit = Edit(f"Part it at {found!r}").set(call, keyword, repr(found))
            yield Mistake(call.node, f"This file is separated by {found!r}.", edit)


@rule("raises", *_SYMPTOMS)
def wrong_header(program: Program) -> Iterator[Mistake]:
    """A file's row of names is read as data, or a title or its first data as the names."""
    for call in program.named(*_PANDAS, *_NUMPY):
        lines = _lines(program, call)
        separator = _separator(lines)
        if len(lines) < 3 or call.has("skiprows", "skip_header", "comment", "comments", "dtype"):
            continue
        rows = [line.split(separator) for line in lines if line[0] != "#" or call.name in _PANDAS]
        start = next((n for n, row in enumerate(rows) if _is_data(row)), None)
        if start is None or not _is_data(rows[-1]):
            continue
        if call.name in _NUMPY:
            if start and len(rows) == len(lines) and call.method == "loadtxt":
                edit = Edit("Skip the names").set(call, _NUMPY[call.name], str(start))
                yield Mistake(call.node, "This file starts with words, not numbers.", edit)
        elif separator:
            yield from _header_of_table(program, call, rows, start)


def _header_of_table(
    program: Program, call: Call, rows: list[list[str]], start: int
) -> Iterator[Mistake]:
    picks, header = _picks(program, call), call.named.get("header")
    is_headless = call.data("header").form == "none" or (call.has("names") and not header)
    titles = next(n for n, row in enumerate(rows) if len(row) > 1 or n == len(rows) - 1)
    if titles and not (header or call.has("names")) and _is_named(program, rows[titles]):
        edit = Edit("Skip the title").set(call, "skiprows", str(titles))
        yield Mistake(call.node, "The names of the columns are not in the first line.", edit)
    elif is_headless and start == 1 and not re.search(r"\[1:|\.drop\(", program.source.text):
        edit = Edit("Leave the names out of the data")
        if call.has("names"):
            edit.set(call, "header", "0")
        elif header and any(pick in rows[0] for pick in picks):
            edit.drop(call, header)
        else:
            edit.set(call, "skiprows", "1")
        why = "The row of names is read as data, so every column holds text."
        yield Mistake(call.node, why, edit, effect="misdraws")
    elif not (start or header or call.has("names")) and all(map(NUMERAL.fullmatch, rows[0])):
        is_counted = any(type(pick) is int for pick in picks)
        edit = Edit("Read the first row as data").set(call, "header", "None")
        why = "This file has no row of names, so its first row is lost."
        yield Mistake(call.node, why, edit, certainty="evident" if is_counted else "doubtful")


def _is_named(program: Program, cells: list[str]) -> bool:
    return any(node.value in cells for node in program.nodes(ast.Constant) if node.value)


@rule("raises")
def rows_for_columns(program: Program) -> Iterator[Mistake]:
    """The rows of a file or an array are taken for its columns."""
    for call in program.named(*_NUMPY):
        target = call.statement.targets[0] if isinstance(call.statement, ast.Assign) else None
        lines = _lines(program, call)
        if isinstance(target, ast.Tuple) and getattr(call.statement, "value", None) is call.node:
            width = len(lines[-1].split(_separator(lines))) if lines else 0
            fits = call.has("usecols") or width == len(target.elts)
            if fits and len(lines) > len(target.elts) and not call.has("unpack", "max_rows"):
                edit = Edit("Unpack the columns").set(call, "unpack", "True")
                yield Mistake(call.node, "This gives the file's rows, not its columns.", edit)
    for call in program.named("plt.boxplot", "plt.violinplot"):
        node = next(iter(call.node.args), None)
        maker, shape = program.call_of(node and program.origin(node)), program.data(node).shape
        is_stacked = maker and maker.name in ("numpy.array", "numpy.vstack")
        if node and is_stacked and shape and len(shape) == 2 and 1 < shape[0] <= shape[1] / 10:
            why = f"This draws {shape[1]} boxes of {shape[0]} values: an array's columns are taken."
            yield Mistake(node, why, Edit("Take its rows").append(node, ".T"), effect="misdraws")
    for call in program.named("plt.scatter", "plt.plot"):
        picks = [node for node in call.node.args[:2] if isinstance(node, ast.Subscript)]
        if [program.literal(pick.slice) for pick in picks] != [0, 1]:
            continue
        points = program.data(picks[0].value)
        rows, *rest = points.shape or (0,)
        is_same = program.text(picks[0].value) == program.text(picks[1].value)
        if is_same and points.form == "array" and rows > 4 and rest == [2]:
            edit = Edit("Take the columns")
            for number, pick in enumerate(picks):
                edit.replace(pick.slice, f":, {number}")
            why = "These are the first two points, not the x and y of all."
            yield Mistake(picks[0], why, edit, effect="misdraws")


@rule("misdraws", "save-before-show", "plt.savefig")
def garbled_file_name(program: Program) -> Iterator[Mistake]:
    """A file's name has a backslash that Python reads as an escape, or another format's ending."""
    for call in program.named("plt.savefig"):
        name, node, stated = call.literal("fname"), call.argument("fname"), call.literal("format")
        if not (node and isinstance(name, str) and isinstance(node, ast.Constant)):
            continue
        stem, dot, ending = name.rpartition(".")
        if re.search(r"[\a\b\f\n\r\t\v]", name) and "\\\\" not in program.text(node):
            edit = Edit("Make it a raw string").replace(node, Raw(f"r{program.text(node)}"))
            yield Mistake(node, "A backslash in this name is read as an escape.", edit)
        elif dot and stated in _FORMATS and ending in _FORMATS and stated != ending:
            edit = Edit(f"End it in .{stated}").replace(node, repr(f"{stem}.{stated}"))
            yield Mistake(node, f"This file is a {stated.upper()}, whatever its name.", edit)
