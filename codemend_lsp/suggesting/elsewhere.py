"""Drawing that a function of another file does for the script."""

from __future__ import annotations

import ast
import re
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.series import role_of
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.tree import called, dotted

_LARGEST_FILE = 500_000  # bytes
_KNOWN = {*sys.stdlib_module_names, *"matplotlib mpl_toolkits pylab seaborn pandas numpy".split()}
_DRAWING_NAME = re.compile(r"plot|draw|chart|visuali[sz]e|specshow", re.I)
_DRAWING_CALL = re.compile(
    r"(?:^|\.)(?:plot|scatter|barh?|hist|imshow|pie|errorbar|contourf?|pcolormesh|fill_between"
    r"|semilog[xy]|loglog|heatmap|[a-z]+plot)(?:$|\.)"
)


class Drawer(NamedTuple):
    function: str
    file: str = ""  # where it lies beside the script
    is_finished: bool = False  # it shows or closes the figure, so that no later line can change it

    @property
    def cause(self) -> str:
        if self.file:
            where = f"by {self.function} in {self.file}"
            return f"The drawing is done {where}. Open that file to change what is drawn."
        return f"The drawing is done by {self.function}, in another file."


def drawer_of(script: Script, figure: Figure | None, folder: Path | None) -> Drawer | None:
    """The last imported function that draws, where the figure's own calls draw no data."""
    if not set(script.packages) - _KNOWN:
        return None
    if figure and any(role_of(call) == "draw" for call in figure.calls):
        return None
    handed = [use.statement.span for use in figure.uses] if figure else []
    has_axes = figure and any(role_of(call) == "create" for call in figure.calls)
    tree = script.tree
    paths = _imported(tree.module)
    calls = (node for node in tree.parents if isinstance(node, ast.Call))
    for call in sorted(calls, key=tree.span, reverse=True):
        head, dot, rest = dotted(call.func).partition(".")
        if head not in paths or paths[head].partition(".")[0] in _KNOWN:
            continue
        start = tree.span(call).start
        is_handed = any(span.holds(start) for span in handed)
        if figure and has_axes and not is_handed and not figure.span.holds(start):
            continue
        module, _, function = f"{paths[head]}{dot}{rest}".rpartition(".")
        file = f"{module.replace('.', '/')}.py"
        inner = _calls_within(folder / file, function) if folder else None
        if inner is None and (is_handed or _DRAWING_NAME.search(function)):
            return Drawer(function)
        if inner and any(map(_DRAWING_CALL.search, inner)):
            return Drawer(function, file, not inner.isdisjoint(("plt.show", "plt.close")))
    return None


def _imported(module: ast.Module) -> dict[str, str]:
    """The dotted path that each name stands for."""
    paths: dict[str, str] = {}
    for node in ast.walk(module):
        if isinstance(node, ast.ImportFrom):
            prefix = f"{node.module}." if node.module else ""
            paths |= {each.asname or each.name: prefix + each.name for each in node.names}
        elif isinstance(node, ast.Import):
            for each in node.names:
                top = each.name.partition(".")[0]
                paths[each.asname or top] = each.name if each.asname else top
    return paths


def _calls_within(file: Path, function: str) -> set[str] | None:
    """With those of the file's other functions that it calls. None where it cannot be read."""
    try:
        status = file.stat()
        is_readable = file.is_file() and status.st_size <= _LARGEST_FILE
        known = _functions(file, status.st_mtime_ns) if is_readable else {}
    except (OSError, SyntaxError, ValueError, RecursionError):
        return None
    if function not in known:
        return None
    reached = [function]
    for name in reached:
        reached += [each for each in known[name] if each in known and each not in reached]
    return {each for name in reached for each in known[name]}


@lru_cache(maxsize=8)
def _functions(file: Path, _version: int) -> dict[str, set[str]]:
    """What each calls, leaving out what runs only under a condition and ends the figure."""
    found = {}
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.FunctionDef):
            calls = [each for each in ast.walk(node) if isinstance(each, ast.Call)]
            always = [getattr(statement, "value", None) for statement in node.body]
            calls = [c for c in calls if called(c) not in ("show", "close") or c in always]
            found[node.name] = {dotted(call.func) or called(call) for call in calls}
    return found
