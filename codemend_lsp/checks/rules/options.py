"""Options that are misspelt in a dictionary, need another option, or have changed their form."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.catalog.entries import find_parameter
from codemend_lsp.checks.editing import Edit
from codemend_lsp.checks.reading.data import SEQUENCES
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.outdated import outdated
from codemend_lsp.checks.rules.values import arguments
from codemend_lsp.checks.surface import nearest
from codemend_lsp.checks.wording import held_in

# What these took by position after their data, before they took keywords only.
_ONCE_POSITIONAL = {
    "plt.hist": "x bins range density weights cumulative",
    "plt.pie": "x explode labels colors autopct",
    "plt.boxplot": "x notch sym vert whis",
    "plt.scatter": "x y s c marker cmap",
    "plt.violinplot": "dataset positions vert widths",
}
_RENAMED = {"normal": "auto", "box-forced": "box"}


def entries(program: Program, node: ast.expr) -> dict[str, ast.AST]:
    """The keys of a dictionary that is written out, each with its node."""
    source = program.origin(node)
    if isinstance(source, ast.Dict):
        return {str(k.value): k for k in source.keys if isinstance(k, ast.Constant)}
    call = program.call_of(source)
    return {k.arg: k for k in call.node.keywords if k.arg} if call and call.method == "dict" else {}


def _rekey(edit: Edit, key: ast.AST, name: str) -> Edit:
    return edit.rename(key, name) if isinstance(key, ast.keyword) else edit.replace(key, repr(name))


@rule("raises")
def unknown_key(program: Program) -> Iterator[Mistake]:
    """A dictionary of properties has a misspelt key, such as `colour` in `arrowprops`."""
    for _, parameter, node in arguments(program):
        names = [name for key in parameter.keys.values() for name in (key.name, *key.aliases)]
        for word, key in entries(program, node).items() if names and parameter.name != "rc" else ():
            near = nearest(word, names) if len(word) > 4 and not word.endswith("s") else []
            if not find_parameter(parameter.keys, word) and len(near) == 1 and near[0][-1] != "s":
                edit = _rekey(Edit(f"Use `{near[0]}`"), key, near[0])
                yield Mistake(key, f"`{parameter.name}` takes no `{word}`.", edit)


@rule("raises", "box-colour", "mend-no-effect")
def boxes_not_filled(program: Program) -> Iterator[Mistake]:
    """The boxes of a box plot are given a fill, but are lines unless `patch_artist=True`."""
    for call in program.named("plt.boxplot", "df.boxplot", "df.plot"):
        if call.has("patch_artist", "**") or call.kind not in ("", "box"):
            continue
        style = call.argument("boxprops")
        keys = entries(program, style) if style else {}
        later = held_in(call) and re.search(
            r"""\[.boxes.\][^@]{0,200}facecolor""", program.source.text
        )
        if "facecolor" in keys or later:
            edit = Edit("Draw them as shapes").set(call, "patch_artist", "True")
            if "color" in keys and "edgecolor" not in keys:
                _rekey(edit, keys["color"], "edgecolor")
            yield Mistake(
                call.node.func, "Boxes can be filled only with `patch_artist=True`.", edit
            )


@rule("deprecated")
def outdated_argument(program: Program) -> Iterator[Mistake]:
    """An argument in a form that matplotlib no longer takes, such as `subplot("121")`."""
    for call in program.plotting:
        for node, what, since, edit in _old_arguments(program, call):
            yield from outdated(program, node, what, "matplotlib", since, edit)


def _old_arguments(
    program: Program, call: Call
) -> Iterator[tuple[ast.AST, str, dict[str, tuple[int, int]], Edit]]:
    assert call.function
    given, first = call.node.args, program.literal(next(iter(call.node.args), None))
    names = _ONCE_POSITIONAL.get(call.name, "").split()
    kept = len(call.function.positional)
    if (
        kept < len(given) <= len(names)
        and call.flat
        and not call.starred
        and program.data(given[kept]).holds != "text"
        and not (call.name == "plt.boxplot" and program.data(given[kept]).form in SEQUENCES)
    ):
        edit = Edit("Name them")
        for name, node in zip(names[kept:], given[kept:], strict=False):
            edit.replace(node, f"{name}=", node)
        yield given[kept], f"`{names[kept]}` by position", {"since": (3, 10)}, edit
    if call.name == "plt.subplot" and isinstance(first, str) and first.isdecimal():
        yield (
            given[0],
            "A panel's number as text",
            {"gone": (3, 5)},
            Edit("Write the number").replace(given[0], first),
        )
    if (
        call.name in ("plt.axis", "plt.gca.set_adjustable", "plt.gca.set_aspect")
        and isinstance(first, str)
        and first in _RENAMED
    ):
        yield (
            given[0],
            repr(first),
            {"gone": (3, 3)},
            Edit(f"Use {_RENAMED[first]!r}").replace(given[0], repr(_RENAMED[first])),
        )
    style = call.named.get("linestyle")
    if style and str(program.literal(style.value)) in (
        "steps",
        "steps-pre",
        "steps-mid",
        "steps-post",
    ):
        yield (
            style,
            "Steps as a line style",
            {"gone": (3, 3)},
            Edit("Use `drawstyle`").rename(style, "drawstyle"),
        )
    if (
        call.name == "plt.errorbar"
        and call.data("fmt").form == "none"
        and (given_format := call.argument("fmt"))
    ):
        yield (
            given_format,
            "`fmt=None`",
            {"gone": (3, 0)},
            Edit("Write 'none'").replace(given_format, "'none'"),
        )


@rule("misdraws", "plt.show", "mend-empty-plot", "fill-empty-figure")
def backend_without_window(program: Program) -> Iterator[Mistake]:
    """The script picks a backend that has no window, and then only shows its figure."""
    for call in program.named("matplotlib.use"):
        name = str(program.literal(next(iter(call.node.args), None))).lower()
        if name in ("agg", "pdf", "svg", "ps") and call.alone and program.named("plt.show"):
            edit = Edit("Let matplotlib choose").remove(call.statement)
            yield Mistake(
                call.node, f"The {name} backend cannot show a figure.", edit, certainty="doubtful"
            )


@rule("deprecated", "plt.close")
def figures_left_open(program: Program) -> Iterator[Mistake]:
    """A loop opens and saves figures, and never closes them."""
    for save in [] if program.named("plt.close", "plt.show") else program.named("plt.savefig"):
        made = save.figure.made if save.figure else None
        if made and made.loops and made.beside(save) and not (save.figure and save.figure.implicit):
            edit = Edit("Close each after saving").after(save.statement, "plt.close()")
            yield Mistake(
                made.node, "Each of these figures stays in memory.", edit, certainty="doubtful"
            )
