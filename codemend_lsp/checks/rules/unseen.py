"""Marks and switches that are written, and do not show."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.values import arguments
from codemend_lsp.checks.wording import having

_BLANK = ("mend-empty-plot", "fill-empty-figure", "reveal-hidden-series")
_OF_MARKERS = ("markersize", "markerfacecolor", "markeredgecolor", "markevery")
_RESTYLES = re.compile(
    r"rcParams|style\.use|\brc\(|cycle|sns\.set|(?<!marker)facecolor\b|\.set_m|transparent"
)
_WHITE = ("w", "white", "#ffffff", "#FFFFFF")


def _is_unstyled(program: Program) -> bool:
    return not _RESTYLES.search(program.source.text)


def _is_all_there_is(call: Call) -> bool:
    panel = call.panel
    return bool(panel and call.alone and panel.figure.whole and panel.drawn == [call])


@rule("misdraws", *_BLANK)
def invisible_marks(program: Program) -> Iterator[Mistake]:
    """All that a panel draws is transparent, white on white, or has neither fill nor outline."""
    for call in program.named(*CURVES, "plt.scatter", "plt.bar", "plt.barh", "plt.hist"):
        if call.starred or not _is_all_there_is(call):
            continue
        is_outlined = call.has("edgecolor", "edgecolors", "markeredgecolor", "path_effects")
        fill = call.named.get("facecolors") or call.named.get("facecolor")
        colour = call.named.get("color") or call.named.get("c")
        if call.literal("alpha") == 0 and "alpha" in call.named:
            edit = Edit("Make it opaque").drop(call, call.named["alpha"])
            yield Mistake(call.named["alpha"], "With `alpha=0` nothing is seen.", edit)
        elif is_outlined or call.has("hatch", "histtype"):
            continue
        elif fill and not colour and program.literal(fill.value) == "none":
            keyword = "edgecolors" if call.name == "plt.scatter" else "edgecolor"
            edit = Edit("Draw the outlines").set(call, keyword, "'C0'")
            yield Mistake(fill, "With no fill and no outline, nothing is seen.", edit)
        elif colour and program.literal(colour.value) in _WHITE and _is_unstyled(program):
            edit = Edit("Use the first colour").drop(call, colour)
            yield Mistake(colour, "This is white on white.", edit)


@rule("misdraws", "mend-no-effect", "plt.plot@marker", "plt.plot@markersize")
def marker_not_set(program: Program) -> Iterator[Mistake]:
    """A line is given the size or colour of its markers, but no marker."""
    for call in program.named("sns.lineplot"):
        given = call.literal("markers")
        is_one = given is True or isinstance(given, str)
        if is_one and call.has("x", "y") and not call.has("style", "marker", "**"):
            code = "marker='o'" if given is True else f"marker={given!r}"
            edit = Edit("Use `marker`").replace(call.named["markers"], code)
            yield Mistake(call.named["markers"], "Without `style`, `markers` does nothing.", edit)
    for call in program.named(*CURVES):
        styles = [call.named[name] for name in _OF_MARKERS if name in call.named]
        style = call.literal("fmt") if call.has("fmt") else ""
        is_bare = isinstance(style, str) and re.fullmatch(r"[-:bgrcmykw]*", style)
        if styles and is_bare and len(call.node.args) < 4 and not call.has("marker", "**"):
            is_sure = len(styles) > 1 and call.alone and _is_unstyled(program)
            edit = Edit("Mark the points").set(call, "marker", "'o'")
            why = f"Without a marker, `{styles[0].arg}` does nothing."
            yield Mistake(styles[0], why, edit, certainty="evident" if is_sure else "doubtful")


@rule("misdraws", "mend-no-effect", "plt.grid")
def switch_as_text(program: Program) -> Iterator[Mistake]:
    """A switch is given text, as in `frameon="False"` or `grid("y")`, which counts as true."""
    given: list[tuple[Call, ast.expr]] = [
        (call, node) for call, parameter, node in arguments(program) if parameter.type == "switch"
    ]
    for call in program.calls:
        if call.method == "set_visible" or call.name in ("plt.tick_params", "plt.grid", "plt.box"):
            keywords = (keyword.value for keyword in call.node.keywords)
            given += [(call, node) for node in (*call.node.args, *keywords)]
    for call, node in given:
        word = (
            str(node.value).lower()
            if program.text(node)[0] in "'\"" and isinstance(node, ast.Constant)
            else ""
        )
        if word in ("false", "off", "no"):
            edit = Edit("Write `False`").replace(node, "False")
            yield Mistake(node, f"The text {program.text(node)} counts as true.", edit)
        elif word in ("x", "y") and call.name == "plt.grid" and call.node.args == [node]:
            edit = Edit("Pass it as `axis`").replace(node, "axis=", node)
            yield Mistake(node, "In this place it only switches the whole grid on.", edit)


@rule("misdraws", "mend-no-effect", "mend-wrong-panel", "plt.suptitle")
def title_of_last_panel(program: Program) -> Iterator[Mistake]:
    """`plt.title` on a figure of several panels names the last of them, not the figure."""
    for call in program.named("plt.title"):
        figure = call.figure
        if not (call.pyplot and figure and figure.made and figure.made.name == "plt.subplots"):
            continue
        titles = having(figure.calls, "plt.title")
        has_panels = len(figure.panels) > 1 and not any(panel.twin_of for panel in figure.panels)
        is_last = not any(other.pyplot for other in titles if other is not call)
        if has_panels and is_last and not call.loops and not having(figure.calls, "plt.suptitle"):
            edit = Edit("Title the whole figure").rename(call.node.func, "suptitle")
            why = "This is the title of the last panel only."
            yield Mistake(call.node.func, why, edit, certainty="doubtful")


@rule("misdraws", "plt.show", "mend-empty-plot", "fill-empty-figure")
def figure_unknown_to_pyplot(program: Program) -> Iterator[Mistake]:
    """`plt.Figure()`, with a capital, makes a figure that `plt.show` and `plt.savefig` miss."""
    outputs = re.search(r"plt\.(?:show|savefig)\(", program.source.text)
    is_embedded = re.search(r"Canvas|plt\.(?:figure|subplots?)\(", program.source.text)
    for call in program.calls if outputs and not is_embedded else ():
        if program.text(call.node.func) == "plt.Figure":
            edit = Edit("Use `plt.figure`").rename(call.node.func, "figure")
            yield Mistake(call.node.func, "pyplot does not know of this figure.", edit)
