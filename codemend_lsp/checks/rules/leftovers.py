"""What reaches only one of several things. It may be meant, so it takes a complaint."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Fresh, Part, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.places import extent
from codemend_lsp.checks.wording import having

_OF_EACH_PANEL = {
    "plt.xticks": "plt.xticks@rotation plt.xticks@fontsize slant-x-labels",
    "plt.yticks": "plt.yticks@rotation plt.yticks@fontsize",
    "plt.tick_params": "plt.tick_params@labelrotation plt.tick_params@labelsize",
    **{f"plt.{name}": f"plt.{name}" for name in "grid legend xlim ylim xscale yscale".split()},
    **{f"plt.{name}": f"plt.{name}" for name in "axis axhline axvline".split()},
}


def _has_panels(call: Call) -> bool:
    figure = call.figure
    made = figure.made if figure else None
    if not (figure and made) or call.loops or having(figure.calls, "plt.subplot", "plt.sca"):
        return False
    if made.is_a("figure_level"):
        return made.has("col", "row")
    is_twin = any(panel.twin_of for panel in figure.panels)
    return made.has("subplots") or (len(figure.panels) > 1 and not is_twin)


@rule("misdraws", "mend-wrong-panel", *" ".join(_OF_EACH_PANEL.values()).split())
def last_panel_only(program: Program) -> Iterator[Mistake]:
    """A setting through pyplot reaches only the last of several panels."""
    for call in program.named(*_OF_EACH_PANEL):
        if call.pyplot and call.alone and _has_panels(call):
            panel = Fresh("panel")
            loop: list[Part] = [
                "for ",
                panel,
                " in plt.gcf().axes:\n    plt.sca(",
                panel,
                ")\n    ",
            ]
            edit = Edit("Do it on every panel").before(call.statement, *loop, call.node)
            why = "This acts on the last panel only."
            yield Mistake(call.node, why, edit.remove(call.statement), certainty="doubtful")


@rule("misdraws", "plt.bar_label", "mend-no-effect")
def first_bars_only(program: Program) -> Iterator[Mistake]:
    """`bar_label` is given the first group of bars, where there are several."""
    calls = program.named("plt.bar_label")
    for call in calls if len(calls) == 1 else ():
        match call.argument("container"):
            case ast.Subscript(ast.Attribute(attr="containers") as groups, ast.Constant(0)):
                if call.alone and not call.has("labels"):
                    given = [Fresh("bars"), *call.node.args[1:], *call.node.keywords]
                    loop: list[Part] = ["for ", Fresh("bars"), " in ", groups, ":\n    "]
                    edit = Edit("Label every group").remove(call.statement)
                    edit.before(call.statement, *loop, call.node.func, "(", *listed(given), ")")
                    why = "This labels the first group of bars only."
                    yield Mistake(call.node, why, edit, certainty="doubtful")


@rule("misdraws", "mend-legend", "mend-colours")
def legend_names_without_handles(program: Program) -> Iterator[Mistake]:
    """New names for a seaborn legend land on its bands and error bars, in the wrong colours."""
    for call in program.named("plt.legend"):
        drawn = call.earlier(call.panel.drawn) if call.panel else []
        is_grouped = len(drawn) == 1 and drawn[0].name.startswith("sns.") and drawn[0].has("hue")
        if is_grouped and call.has("labels") and not call.has("handles") and call.receiver:
            axes: Part = "plt.gca()" if call.pyplot else call.receiver
            handles: list[Part] = [axes, ".get_legend().legend_handles"]
            edit = Edit("Keep the legend's own keys")
            edit.prepend(call, *handles) if call.node.args else edit.set(call, "handles", *handles)
            why = "These names go to whatever was drawn first, not to the groups."
            yield Mistake(call.node, why, edit, certainty="doubtful")


@rule("misdraws", "mend-colours", "mend-piled-up")
def colorbar_in_loop(program: Program) -> Iterator[Mistake]:
    """Each pass of a loop adds another colorbar to the same Axes."""
    for call in program.named("plt.colorbar"):
        figure, loop = call.figure, call.loops[-1] if call.loops else None
        if not (figure and isinstance(loop, ast.For) and call.alone and len(figure.panels) == 1):
            continue
        ends = [other for other in figure.calls if other.role == "output" and other.loops]
        makers = [other for other in figure.calls if other.role == "create" and other.loops]
        if not (ends or makers or figure.panels[0].many):
            edit = Edit("Add it once").move([call.statement], loop, True)
            yield Mistake(call.node, "Each pass adds a colorbar.", edit, certainty="doubtful")


@rule("misdraws", "mend-empty-plot", "fill-empty-figure", "mend-tick-labels", "mend-dates")
def line_beside_bars(program: Program) -> Iterator[Mistake]:
    """pandas and seaborn put bars at 0, 1, 2..., so a line at its own x lies beside them."""
    for bars in program.named("df.plot", "sns.barplot"):
        if (bars.name == "df.plot" and bars.kind != "bar") or not bars.figure:
            continue
        for line in having(bars.figure.drawn, "plt.plot", "df.plot"):
            x, places = line.argument("x"), line.data("x")
            is_shared = line.panel and bars.panel in (line.panel, line.panel.twin_of)
            if not is_shared or line.kind not in ("", "line") or places.holds == "text":
                continue
            edit = Edit("Draw it at the places of the bars")
            if line.name == "df.plot" and not line.has("use_index"):
                edit.set(line, "use_index", "False")
            elif x and line.name == "plt.plot" and "range(" not in program.text(program.origin(x)):
                edit.replace(x, "range(len(", x, "))")
            else:
                continue
            why = "The bars stand at 0, 1, 2..., whatever their labels say."
            yield Mistake(line.node, why, edit, certainty="doubtful")


@rule("misdraws", "unsquash-data", "mend-empty-plot", "fill-empty-figure", "show-all-data")
def shared_axis_flattens(program: Program) -> Iterator[Mistake]:
    """Panels share their y axis, though the data of one is a sliver of the other's."""
    for figure in program.figures:
        made = figure.made
        if not (made and made.literal("sharey") is True and "sharey" in made.named):
            continue
        tops = [max(map(abs, own)) for panel in figure.panels if (own := extent(panel, "y"))]
        if len(tops) < 2 or max(tops) > 20 * min(tops):
            edit = Edit("Give each its own scale").drop(made, made.named["sharey"])
            why = "All panels take the scale of the largest data."
            yield Mistake(made.named["sharey"], why, edit, certainty="doubtful")
