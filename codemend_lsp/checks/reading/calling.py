"""What a call is a call of, what it returns, and what it may change."""

from __future__ import annotations

import ast
import csv
import re
import sys
from dataclasses import replace
from typing import Any

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.reading import frames
from codemend_lsp.checks.reading.containers import flattened, item_of, mapping
from codemend_lsp.checks.reading.data import Data, Table, known
from codemend_lsp.checks.reading.knowledge import Knowledge
from codemend_lsp.checks.reading.scopes import CHANGING_METHODS
from codemend_lsp.checks.reading.things import (
    Artist,
    Call,
    Figure,
    Grid,
    Library,
    Local,
    Panel,
    Thing,
)
from codemend_lsp.checks.surface import members
from codemend_lsp.tracing.callees import library_function

_NEVER_PLOT = frozenset({"numpy", "pandas", "builtins", "tqdm", "cv2", *sys.stdlib_module_names})
_MAY_PLOT = re.compile(
    r"plot|draw|show|hist|fig|vis|display|render|chart|graph|map|gram|view|from_|exec|eval", re.I
)
_QUIET_METHODS = frozenset("append extend add write update fit seed sort info debug".split())
_FILE_SAMPLE = 20_000  # characters


def call(state: Knowledge, node: ast.Call) -> Thing:
    callee = state.evaluate(node.func)
    given = [state.evaluate(argument) for argument in node.args]
    named = {keyword.arg or "**": state.evaluate(keyword.value) for keyword in node.keywords}
    owner = state.things.get(node.func.value) if isinstance(node.func, ast.Attribute) else None
    name, function, kind, owner = _recognise(state, node, callee, owner, named)
    made = Call(
        node, name, owner, state.things, state.statement, state.blocks, state.unit,
        len(state.calls), function, kind,
    )  # fmt: skip
    state.calls.append(made)
    if function and not function.name.endswith("or_ticks"):
        made.result = state.canvas.apply(made)
    elif isinstance(callee, Local):
        state.note_call(callee, made)
        _unread(state, [*given, *named.values()], state.may_plot(callee))
    elif isinstance(callee, Library):
        made.result = _of_library(state, made, given, named)
    else:
        made.result = _of_object(state, made, given, named)
    return made.result


def _recognise(
    state: Knowledge, node: ast.Call, callee: Thing, owner: Thing, named: dict[str, Thing]
) -> tuple[str, Function | None, str, Thing]:
    method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
    name, function, kind = f".{method}", None, ""
    if isinstance(callee, Library):
        path = re.sub(r"^matplotlib(?=\.(style|rcParams)\.)", "matplotlib.pyplot", callee.path)
        name, function, owner = callee.path, library_function(path, []), callee
    elif isinstance(owner, Panel | Figure):
        function = catalog().member("axes" if isinstance(owner, Panel) else "figure", method)
    elif isinstance(owner, Artist) and owner.path:
        function = catalog().member("axes", owner.path + method)
    elif isinstance(owner, Artist) and owner.call and owner.kind != "BarContainer":
        function = catalog().function(f"{owner.call.name}.{method}")
    elif isinstance(node.func, ast.Attribute) and not state.other_backend:
        source = node.func.value
        if isinstance(source, ast.Attribute) and source.attr == "plot":
            owner, method, kind = state.things.get(source.value), "plot", method
        pandas = isinstance(owner, Table) or getattr(owner, "form", "") == "series"
        telling = owner is None and method == "plot" and (kind or "kind" in named)
        if method in ("plot", "hist", "boxplot") and (pandas or (telling and state.only_pandas)):
            function = catalog().function(f"df.{method}")
    if function and (kinds := catalog().kinds(function.name)):
        kind = kind or (frames.literal(named["kind"]) if "kind" in named else kinds[0])
        kind = "kde" if kind == "density" else kind if kind in kinds else "?"
        function = catalog().function(function.name, kind) or function
    return function.name if function else name, function, kind, owner


def _unread(state: Knowledge, handed: list[Thing], may_plot: bool) -> None:
    """Code that is not followed may change what it is handed, and may use pyplot."""
    state.escape(handed)
    for thing in handed:
        if isinstance(thing, Table) or getattr(thing, "form", "") in ("list", "dict", "array"):
            state.change(thing, Table() if isinstance(thing, Table) else Data(thing.form))  # type: ignore[union-attr]
    if may_plot:
        state.canvas.lose_track()


def _of_library(state: Knowledge, made: Call, given: list[Any], named: dict[str, Any]) -> Thing:
    path, first = made.name, given[0] if given else None
    package, last = path.partition(".")[0], path.rpartition(".")[2]
    handed = [*given, *named.values()]
    if path.endswith("random.shuffle") and isinstance(first, Data):
        state.change(first, replace(first.blurred(), count=first.length, order="unsorted"))
    star = made.node.args[0] if len(made.node.args) == 1 else None
    if path == "builtins.zip" and isinstance(star, ast.Starred):
        columns = state.folder.apply(
            lambda rows: list(zip(*rows, strict=True)), [state.things.get(star.value)]
        )
        return columns and replace(columns, form="list")
    if made.starred:
        given, named = [None], {"**": None}
    if package == "pandas" and not _MAY_PLOT.search(path):
        return state.table_read_by(made) or frames.call(path, given, named)
    if path == "seaborn.load_dataset":
        return state.table_read_by(made) or Table()
    if package in _NEVER_PLOT and not re.search("plot|exec|eval|runpy|threading", path):
        found = state.folder.call(path, given, named) or _plumbing(state, path, given, named)
        if not found and last not in ("print", "len", "isinstance"):
            state.escape(handed)
        return found
    if package in ("matplotlib", "mpl_toolkits") and last[:1].isupper():
        state.escape(handed)
        if last == "Axes3D" and isinstance(first, Figure):
            return Panel(first, made, "3d")
        return None if last in ("Figure", "Axes", "Subplot") else Artist(last, made)
    if package == "matplotlib" and not path.startswith("matplotlib.pyplot."):
        state.escape(handed)
    else:
        _unread(state, handed, made.alone or bool(_MAY_PLOT.search(path)))
    return None


def _plumbing(state: Knowledge, path: str, given: list[Any], named: dict[str, Any]) -> Thing:
    first, name = given[0] if given else None, path.removeprefix("builtins.")
    if name in ("zip", "enumerate"):
        parts = [item_of(part) for part in (given if name == "zip" else given[:1])]
        if name == "enumerate":
            length = getattr(first, "length", None)
            start = given[1] if len(given) > 1 else named.get("start", known(0))
            begin = frames.literal(start)
            counted = known(range(begin, begin + length)) if length and type(begin) is int else None
            parts.insert(0, item_of(counted) or Data("number", exact=False, spelling=begin))
        return Data("iterator", item=Data("tuple", items=tuple(parts)))
    if name == "dict" and not given and "**" not in named:
        return mapping(list(named), list(named.values()))
    if name in ("map", "filter", "reversed", "set"):
        state.escape(given)
        return Data("set" if name == "set" else "iterator")
    if name == "io.StringIO" and isinstance(frames.literal(first), str):
        return Data("file", first.value)  # type: ignore[union-attr]
    if name == "open" and len(given) == 1 and "mode" not in named:
        return state.opened(frames.literal(first), _FILE_SAMPLE)
    if name in ("csv.reader", "csv.DictReader"):
        return Data("iterator", item=_last_row(first, name, named))
    if name in ("datetime.datetime", "datetime.date", "datetime.datetime.strptime"):
        return Data("date")
    return Data("array", column="BGR") if name == "cv2.imread" and len(given) == 1 else None


def _last_row(file: Thing, reader: str, named: dict[str, Any]) -> Data:
    form = "list" if reader == "csv.reader" else "dict"
    value, delimiter = frames.literal(file), frames.literal(named.get("delimiter", known(",")))
    lines = value.splitlines() if isinstance(value, str) else getattr(file, "texts", [])
    lines = [line for line in lines if line.strip()]
    if len(lines) > 1 and isinstance(delimiter, str) and set(named) <= {"delimiter"}:
        try:
            header, row = csv.reader([lines[0], lines[-1]], delimiter=delimiter)
        except (csv.Error, TypeError, ValueError):
            return Data(form)
        return Data(form, row if form == "list" else dict(zip(header, row, strict=False)), False)
    return Data(form, item=None if "quoting" in named else Data("text"))


def _of_object(state: Knowledge, made: Call, given: list[Any], named: dict[str, Any]) -> Thing:
    owner, method = made.owner, made.method
    handed = [*given, *named.values()]
    if isinstance(owner, Grid):
        if method in ("flatten", "ravel") or (
            method == "reshape" and len(given) == 1 and frames.literal(given[0]) == -1
        ):
            return flattened(owner)
        state.escape([owner])
        return None
    if isinstance(owner, Table) or getattr(owner, "form", "") in (
        "series",
        "index",
        "groups",
        "dates",
    ):
        return _of_pandas(state, made, given, named)
    if isinstance(owner, Data):
        if method not in CHANGING_METHODS:
            return None if made.starred else state.folder.method(owner, method, given, named)
        state.escape(handed)
        state.change(owner, _grown(owner, method, given), made.receiver)
        return None
    if isinstance(owner, Artist | Panel | Figure):
        made.panel = owner.panel if isinstance(owner, Artist) else None
        reads = method.startswith("get_") and method in members("Axes")
        if method in ("get_major_ticks", "get_minor_ticks"):
            return Data("list", item=Artist("Tick"))
        state.escape(handed if reads else [owner, *handed])
        return None
    if isinstance(made.receiver, ast.Name) and made.receiver.id == "self":
        state.escape([held.thing for name, held in state.names.items() if "." in name])
    quiet = method in _QUIET_METHODS
    _unread(state, handed, not quiet and (made.alone or bool(_MAY_PLOT.search(method))))
    return None


def _of_pandas(state: Knowledge, made: Call, given: list[Any], named: dict[str, Any]) -> Thing:
    owner: Any = made.owner
    if _MAY_PLOT.search(made.method) and made.method != "map":
        _unread(state, [*given, *named.values()], True)
    if made.starred:
        named = {"**": None, "axis": None}
    result = frames.method(owner, made.method, given, named)
    in_place = "inplace" in named and frames.literal(named["inplace"]) is not False
    if in_place or made.method in (*CHANGING_METHODS, "pipe", "eval"):
        same = in_place and type(result) is type(owner)
        blank = Table() if isinstance(owner, Table) else Data(owner.form)
        state.change(owner, result if same else blank, made.receiver)
    return None if in_place else result


def _grown(owner: Data, method: str, given: list[Any]) -> Data:
    """A list after it is changed."""
    if method in ("sort", "reverse"):
        return replace(owner.blurred(), count=owner.length, order="sorted" * (method == "sort"))
    new = given[0] if method == "append" and given else None
    empty = owner.length == 0 or owner.order == "empty"
    if isinstance(new, Data) and new.single and (empty or owner.holds == new.holds):
        return Data(owner.form, item=replace(new, exact=False))
    listed = isinstance(new, Data) and new.form == "list" and isinstance(new.item, Artist)
    return Data(owner.form, item=new if listed and empty else None)
