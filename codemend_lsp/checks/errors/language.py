"""Slips of Python itself: quotes, brackets, and lists that are never filled."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Part, listed
from codemend_lsp.checks.errors.remedy import on, wrapped
from codemend_lsp.checks.reading.data import Table
from codemend_lsp.checks.reading.things import Grid, Library, Local
from codemend_lsp.checks.sites import Site
from codemend_lsp.checks.wording import held_in

_CONSTANTS = {"true": "True", "false": "False", "none": "None", "null": "None", "pi": "np.pi"}
_OF_NUMPY = "sin cos tan exp sqrt log log10 linspace arange array meshgrid".split()
_GETTERS = re.compile(
    r"get_\w+|mean|median|(?:cum)?sum|min|max|std|(?:value_)?counts?|size|unique|flatten|ravel"
)
_FILE_TYPES = ("png", "pdf", "svg", "jpg", "csv")


@on(r"name '(\w+)' is not defined")
def _bare_word(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    word, parent = found[1], site.program.source.parent
    for node in (name for name in site.nodes(ast.Name) if name.id == word):
        around = parent(node)
        call = site.program.call_of(parent(around) if isinstance(around, ast.keyword) else around)
        if word.lower() in _CONSTANTS:
            yield Edit(f"Write `{_CONSTANTS[word.lower()]}`").replace(
                node, _CONSTANTS[word.lower()]
            )
        elif word in _OF_NUMPY and getattr(around, "func", None) is node:
            yield Edit(f"Use `np.{word}`").replace(node, f"np.{word}")
        elif isinstance(around, ast.Attribute) and around.attr in _FILE_TYPES:
            yield Edit("Put it in quotes").replace(around, repr(f"{word}.{around.attr}"))
        elif word in site.columns and not (call and call.name.startswith("plt.")):
            edit = Edit("Put the columns in quotes")
            for name in site.nodes(ast.Name):
                if name.id in site.columns and not site.program.is_bound(name.id):
                    edit.replace(name, repr(name.id))
            yield edit
        elif call and call.function and call.role != "draw" and not call.node.args[1:]:
            yield Edit("Put it in quotes").replace(node, repr(word))


@on(r"'(?:DataFrame|Series|numpy\.ndarray|list|dict|tuple)' object is not callable")
def _round_brackets(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    edit, is_needed = Edit("Use square brackets"), False
    for node in site.nodes(ast.Call):
        thing, form = site.program.thing(node.func), site.program.data(node.func).form
        if node.args and not node.keywords and (isinstance(thing, Table | Grid) or form):
            edit.replace(node, node.func, "[", *listed(node.args), "]")
            is_needed = True
    yield from [edit] * is_needed


@on(r"'(?:method|function)' object is not subscriptable")
def _square_brackets(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Subscript):
        if isinstance(node.value, ast.Attribute):
            given = getattr(node.slice, "elts", [node.slice])
            yield Edit("Use round brackets").replace(node, node.value, "(", *listed(given), ")")


@on(r"'(?:builtin_function_or_)?method'|'function' object|<bound method|<built-in method")
def _not_called(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    program = site.program
    nodes = [*site.nodes(ast.Attribute), *map(program.origin, site.nodes(ast.Name))]
    idle = [
        node
        for node in dict.fromkeys(nodes)
        if isinstance(node, ast.Attribute)
        and _GETTERS.fullmatch(node.attr)
        and getattr(program.source.parent(node), "func", None) is not node
    ]
    edit = Edit("Call it")
    for node in idle:
        edit.append(node, "()")
    yield from [edit] * bool(idle)


@on(r"same first dimension, but have shapes \(\d+,\) and \(1,\)|x and y must be the same size")
def _one_value(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    program = site.program
    for call in site.calls:
        x, y = call.argument("x"), call.argument("y")
        if not (x and y and call.draws):
            continue
        last = program.binder(y)
        if isinstance(program.thing(y), Library | Local):
            yield Edit("Call it on x").append(y, "(", x, ")")
        elif isinstance(last, ast.Assign) and isinstance(program.source.parent(last), ast.For):
            starts = (own for own in program.nodes(ast.Assign) if own.lineno < last.lineno)
            if any(program.text(own) == f"{program.text(y)} = []" for own in starts):
                yield Edit("Keep each value").replace(last, y, ".append(", last.value, ")")
        elif program.data(y).form == "number":
            yield Edit("Repeat it for each x").replace(y, "np.full(len(", x, "), ", y, ")")


@on(r"'NoneType' object has no attribute 'append'|must not be None")
def _result_of_append(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.program.calls:
        name = held_in(call) if call.method in ("append", "extend", "sort", "reverse") else None
        if name and call.receiver and site.program.text(name) == site.program.text(call.receiver):
            yield Edit("Keep the list").replace(call.statement, call.node)


@on(r"(?:too many|not enough) values to unpack|cannot unpack non-iterable")
def _unpacking(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    statement = site.statement
    if isinstance(statement, ast.For) and isinstance(statement.target, ast.Tuple):
        source, pair = statement.iter, getattr(statement.iter, "elts", [])
        if site.program.data(source).form in ("dict", ""):
            yield Edit("Loop over its items").append(source, ".items()")
        if isinstance(source, ast.Tuple) and len(pair) == len(statement.target.elts):
            yield Edit("Pair them").replace(source, "zip(", *listed(pair), ")")
        yield from wrapped("Count them too", [source], "enumerate(", ")")
    elif isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Tuple):
        call, names = site.program.call_of(statement.value), statement.targets[0].elts
        if call and call.function:
            yield Edit("Leave the rest unnamed").append(names[-1], ", *_")
            yield Edit("Drop the last name").replace(statement.targets[0], *listed(names[:-1]))


@on(r"'int' object is not iterable")
def _count_in_loop(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    if isinstance(site.statement, ast.For):
        yield from wrapped("Count up to it", [site.statement.iter], "range(", ")")


@on(r"InvalidIndexError|KeyError: (?:\d+|\(slice)")
def _by_position(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    edit, is_needed = Edit("Pick by position"), False
    for node in site.nodes(ast.Subscript):
        is_table = isinstance(site.program.thing(node.value), Table)
        is_series = site.program.data(node.value).form == "series"
        if (is_table and isinstance(node.slice, ast.Tuple)) or is_series:
            edit.append(node.value, ".iloc")
        elif is_table and type(site.program.literal(node.slice)) is int:
            edit.replace(node, node.value, ".iloc[:, ", node.slice, "]")
        else:
            continue
        is_needed = True
    yield from [edit] * is_needed


@on(r"IndexError: (?:list|tuple|string) index out of range")
def _too_few_styles(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for keyword in site.nodes(ast.keyword):
        pick = keyword.value
        if keyword.arg in ("color", "c", "marker", "linestyle") and isinstance(pick, ast.Subscript):
            again: list[Part] = [pick.slice, " % len(", pick.value, ")"]
            yield Edit("Start the list again").replace(pick.slice, *again)


@on(r"incomplete format|unsupported format character")
def _percent_sign(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Constant):
        if node.value == "%" and getattr(site.program.source.parent(node), "arg", "") == "autopct":
            yield Edit("Write whole percentages").replace(node, "'%.0f%%'")
        elif isinstance(node.value, str) and "%" in node.value:
            escaped = re.sub(r"%%|%(?![-+#0]?[\d.]*[dfsgeir])", "%%", node.value)
            yield Edit("Double the percent sign").replace(node, repr(escaped))


@on(r"cannot import name '(\w+)'")
def _idle_import(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    is_alone = isinstance(site.statement, ast.ImportFrom) and len(site.statement.names) == 1
    if is_alone and not site.program.uses(found[1]):
        yield Edit("Remove the import").remove(site.statement)


@on(r"No such file or directory: '([^']+)'|FileNotFoundError: (\S+) not found")
def _misspelt_file(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    """Only its case or its ending, as a file with another name holds other data."""
    name, folder = found[1] or found[2], site.program.folder
    stem = name.lower().partition(".")[0]
    files = (file.name for file in folder.iterdir()) if folder and "/" not in name else ()
    same = [own for own in files if own.lower().partition(".")[0] == stem and own[-3:] != ".py"]
    for node in site.texts(name) if len(same) == 1 else ():
        yield Edit(f"Read {same[0]!r}").replace(node, repr(same[0]))
