"""Pieces of code that many repairs write."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from codemend_lsp.checks.editing import Edit, Part, Raw, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call, Figure, Panel


def shown(program: Program, node: ast.AST) -> str:
    """For a message."""
    text = " ".join(program.text(node).split())
    return f"`{text if len(text) <= 40 else text[:37] + '...'}`"


def spelt(program: Program, call: Call) -> str:
    return shown(program, call.node.func)


def held_in(call: Call) -> ast.expr | None:
    """The name that the call's result is given."""
    statement = call.statement
    if isinstance(statement, ast.Assign) and statement.value is call.node:
        return statement.targets[0] if isinstance(statement.targets[0], ast.Name) else None
    return None


def axes_of(call: Call) -> Part:
    """An expression for the Axes that a call drew on, valid just after it."""
    if isinstance(call.owner, Panel) and call.receiver:
        return call.receiver
    returned = held_in(call) if isinstance(call.result, Panel) else None
    return call.argument("ax") or returned or "plt.gca()"


def on_same_axes(call: Call, pyplot: str, method: str = "") -> list[Part]:
    """The name of another function, called in the same style on the same Axes."""
    axes = axes_of(call)
    return [f"plt.{pyplot}"] if isinstance(axes, str) and pyplot else [axes, f".{method or pyplot}"]


def figure_name(figure: Figure | None) -> str:
    statement = figure.made.statement if figure and figure.made else None
    if not (figure and figure.made and isinstance(statement, ast.Assign)):
        return ""
    target = statement.targets[0]
    target = target.elts[0] if isinstance(target, ast.Tuple) else target
    held = figure.made.things.get(target) is figure
    return target.id if held and isinstance(target, ast.Name) and target.id != "_" else ""


def to_axes(edit: Edit, call: Call, axes: Part) -> Edit:
    """Makes a call through pyplot's state a call on that Axes."""
    assert call.function
    if not call.name.startswith("plt."):
        return edit.set(call, "ax", axes)
    if call.name in ("plt.xticks", "plt.yticks") and not call.has("ticks"):
        return style_tick_labels(edit, call, axes, call.name[4])
    if call.name == "plt.colorbar":
        return edit.set(call, "ax", axes)
    return edit.replace(call.node.func, axes, f".{call.function.method}")


def style_tick_labels(edit: Edit, call: Call, axes: Part, axis: str) -> Edit:
    """Replaces a call whose keywords are all properties of the tick labels."""
    names = {"rotation": "labelrotation", "fontsize": "labelsize", "size": "labelsize"}
    keywords = call.node.keywords
    if keywords and all(keyword.arg in names for keyword in keywords):
        options = [[f"{names[keyword.arg or '']}=", keyword.value] for keyword in keywords]
        return edit.replace(call.node, axes, f".tick_params(axis='{axis}', ", *listed(options), ")")
    labels = f".get_{axis}ticklabels(), "
    return edit.replace(call.node, "plt.setp(", axes, labels, *listed(keywords), ")")


def named_axes(panel: Panel | None) -> Part | None:
    return Raw(panel.name) if panel and panel.name else None


def outermost(call: Call, like: Call) -> ast.stmt:
    """The statement that holds the call, in the suite of the other or the nearest one around it."""
    for depth, (node, suite) in enumerate(call.blocks):
        if like.blocks[depth : depth + 1] != ((node, suite),) and isinstance(node, ast.stmt):
            return node
    return call.statement


def names_in(nodes: Iterable[ast.AST]) -> set[str]:
    return {name.id for node in nodes for name in ast.walk(node) if isinstance(name, ast.Name)}


def can_move_up(program: Program, moved: Iterable[ast.stmt], to: ast.stmt) -> bool:
    """Whether all that the statements read is bound by then."""
    moved = list(moved)
    reads = (node for each in moved for node in ast.walk(each) if isinstance(node, ast.Name))
    binders = filter(None, map(program.binder, reads))
    return all(b in moved or getattr(b, "lineno", 0) < to.lineno for b in binders)


def one_of(words: Iterable[str]) -> str:
    *most, last = (f"`{word}`" for word in words)
    return f"{', '.join(most)} or {last}" if most else last


def having(calls: Iterable[Call], *names: str) -> list[Call]:
    return [call for call in calls if call.name in names]


def along(call: Call, axis: str) -> str:
    """The parameter that holds what a call draws along that axis."""
    names = {
        "plt.bar": ("x", "height"),
        "plt.barh": ("width", "y"),
        "plt.fill_between": ("x", "y1"),
    }
    names |= {"plt.hist": ("x", ""), "plt.stem": ("locs", "heads")}
    plain = call.name in (*CURVES, "plt.scatter", "plt.errorbar", "plt.stackplot")
    plain |= call.name in ("sns.lineplot", "sns.scatterplot", "sns.regplot", "sns.relplot")
    plain |= call.name == "df.plot" and call.kind in ("line", "scatter", "area")
    found = names.get(call.name, ("x", "y") if plain else ("", ""))
    return found["xy".index(axis)] if call.flat else ""
