"""Plotting libraries that are not imported, or not as they are used."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Raw
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Library, class_of
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.surface import home_of, members, nearest, table
from codemend_lsp.rewriting.imports import MODULES

_PYPLOT = "matplotlib.pyplot"
_ALSO = {
    **{name: f"import {name}" for name in ("matplotlib", "numpy", "pandas", "seaborn")},
    **{n: f"from matplotlib import {n}" for n in ("cm", "ticker", "gridspec", "patches", "pyplot")},
    **{n: f"from matplotlib import {n}" for n in ("animation", "rcParams", "style")},
    "mtick": "import matplotlib.ticker as mtick",
    "Axes3D": "from mpl_toolkits.mplot3d import Axes3D",
    "make_axes_locatable": "from mpl_toolkits.axes_grid1 import make_axes_locatable",
    "inset_axes": "from mpl_toolkits.axes_grid1.inset_locator import inset_axes",
    "PdfPages": "from matplotlib.backends.backend_pdf import PdfPages",
    "scatter_matrix": "from pandas.plotting import scatter_matrix",
}
_USUAL = {name: module for name, module in MODULES.items() if name != module}


@rule("raises")
def missing_import(program: Program) -> Iterator[Mistake]:
    """A plotting library, or one of its classes, is used but never imported."""
    for node in {node.id: node for node in reversed(program.undefined)}.values():
        name = node.id
        line = _ALSO.get(name)
        if name in _USUAL:
            line = f"import {_USUAL[name]} as {name}"
        elif home := home_of(name):
            line = f"from {home} import {name}"
        if line:
            yield Mistake(
                node, f"`{name}` is never imported.", Edit(f"Add `{line}`").add_import(line)
            )
    imports = [*program.nodes(ast.Import), *program.nodes(ast.ImportFrom)]
    plain = (
        r"(?:import|from) (?:matplotlib|numpy|pandas|math|os|sys|csv|random|datetime)\b(?!.*pyplot)"
    )
    if all(re.match(plain, program.text(line)) for line in imports):
        for use in program.nodes(ast.Attribute):
            if program.thing(use) == Library(_PYPLOT):
                edit = Edit("Import it").add_import(f"import {_PYPLOT}")
                yield Mistake(use, "Importing `matplotlib` does not import `pyplot`.", edit)
                break


@rule("raises")
def unnamed_axes(program: Program) -> Iterator[Mistake]:
    """`ax` or `fig` is used, but nothing is given that name."""
    for node in {node.id: node for node in reversed(program.undefined)}.values():
        use = program.source.parent(node)
        kind, getter = {"ax": ("Axes", "gca"), "fig": ("Figure", "gcf")}.get(node.id, ("", ""))
        if isinstance(use, ast.Attribute) and use.attr in members(kind):
            statement = program.source.statement(node)
            if isinstance(program.source.parent(statement), ast.Module):
                edit = Edit(f"Take the current {kind}")
                edit.before(statement, Raw(node.id), f" = plt.{getter}()")
                yield Mistake(node, f"No {kind} is named `{node.id}`.", edit)


@rule("raises")
def wrong_import(program: Program) -> Iterator[Mistake]:
    """An import of a module that does not exist, or of `matplotlib` where `pyplot` is meant."""
    for line in program.nodes(ast.Import):
        for alias in line.names:
            if better := _meant(program, alias):
                edit = Edit(f"Import `{better}`")
                edit.replace(alias, Raw(better + f" as {alias.asname}" * bool(alias.asname)))
                yield Mistake(alias, f"`{better}` is meant, not `{alias.name}`.", edit)
    for source in program.nodes(ast.ImportFrom):
        module, first = source.module or "", source.names[0]
        names = ", ".join(map(program.text, source.names))
        better = None if source.level else _respelt(module)
        if not better and len(source.names) == 1 and members(module) and not source.level:
            if (module, first.name) == ("matplotlib", "plt"):
                better, names = module, "pyplot as plt"
            elif first.name not in members(module) and first.name[0] not in "_*":
                better = home_of(first.name)
        if better:
            edit = Edit("Import it from there").replace(
                source, Raw(f"from {better} import {names}")
            )
            yield Mistake(source, f"This is `from {better} import {names}`.", edit)


def _respelt(module: str) -> str | None:
    package, _, rest = module.partition(".")
    if module in table("outdated")["modules"]:
        return table("outdated")["modules"][module]
    known = ("matplotlib", "seaborn")
    better = package if package.startswith(known) else next(iter(nearest(package, known)), package)
    if better == "matplotlib" and rest and rest.partition(".")[0] not in members(better):
        inner = ["pyplot"] if rest in ("plt", "plot") else nearest(rest, members(better))
        rest = inner[0] if len(inner) == 1 and rest[0] != "_" else rest
    better = f"{better}.{rest}".rstrip(".")
    return None if better == module else better


def _meant(program: Program, alias: ast.alias) -> str | None:
    if alias.name == "pyplot":
        return _PYPLOT
    if alias.name != "matplotlib" or not alias.asname:
        return _respelt(alias.name)
    for call in program.calls:
        through = isinstance(call.receiver, ast.Name) and call.receiver.id == alias.asname
        theirs = members(_PYPLOT).get(call.method) and not members("matplotlib").get(call.method)
        if through and theirs and class_of(program.thing(call.receiver)) == "matplotlib":
            return _PYPLOT
    return None
