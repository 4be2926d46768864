"""Legends that are empty, missing or incomplete."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.editing import Edit, Part, Raw, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call, Panel
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.values import meant
from codemend_lsp.checks.wording import (
    along,
    axes_of,
    having,
    held_in,
    named_axes,
    names_in,
    on_same_axes,
    outermost,
    to_axes,
)

_SERIES = (
    *CURVES,
    "plt.scatter",
    "plt.bar",
    "plt.barh",
    "plt.errorbar",
    "plt.hist",
    "plt.fill_between",
)


def _automatic(program: Program) -> Iterator[tuple[Call, Panel]]:
    """The legends that collect their own entries, where all that they could collect is known."""
    if re.search(r"set_label\(|\.set\([^)]*\blabel=|setp\(", program.source.text):
        return
    for call in program.named("plt.legend"):
        panel = call.panel
        if panel and panel.figure.whole and not (call.has("handles", "labels") or call.starred):
            yield call, panel


def _labelled(calls: list[Call]) -> list[Call]:
    return [
        c
        for c in calls
        if c.draws and "label" in c.named and str(c.literal("label"))[:1] not in "_"
    ]


def _may_be_labelled(call: Call) -> bool:
    is_long_form = (
        call.name.startswith("sns.") and call.has("x", "y") and not call.is_a("figure_level")
    )
    plain = call.name in _SERIES or call.is_a("rules") or call.is_a("notes") or is_long_form
    return (
        call.starred
        or not plain
        or call.has("label", "hue", "data" * (not is_long_form), "style", "size")
    )


@rule("misdraws", "mend-legend", "mend-no-effect", "plt.legend")
def legend_too_early(program: Program) -> Iterator[Mistake]:
    """The legend is made before a series that it should list."""
    for call, panel in _automatic(program):
        rest = call.later(panel.calls)
        late = [c for c in _labelled(rest) if c.panel is panel and c.name.startswith("plt.")]
        remade = having(
            rest,
            "plt.legend",
            "plt.savefig" * bool(late and having(late[0].earlier(rest), "plt.savefig")),
        )
        if late and not remade and call.alone and late[-1].unit is call.unit:
            edit = Edit("Move it down").move(
                [call.statement], outermost(late[-1], call), after=True
            )
            why = (
                f"A legend lists what is drawn before it, so it misses line {late[0].node.lineno}."
            )
            yield Mistake(call.node, why, edit)


@rule("misdraws", "mend-legend", "mend-no-effect", "mend-wrong-panel", "plt.legend")
def legend_without_labels(program: Program) -> Iterator[Mistake]:
    """A legend is asked for, but nothing on its Axes has a label."""
    for call, panel in _automatic(program):
        hidden = [
            c
            for c in panel.drawn
            if re.match("_(?!nolegend|child|line)[A-Za-z]", str(c.literal("label")))
        ]
        if hidden and len(hidden) == len(panel.drawn):
            edit = Edit("Drop the underscore")
            for other in hidden:
                edit.set(other, "label", repr(other.literal("label")[1:]))
            yield Mistake(call.node, "A legend leaves out labels that start with `_`.", edit)
        if any(map(_may_be_labelled, panel.drawn)) or not panel.figure.drawn:
            continue
        why = "Nothing on these Axes has a `label`, so the legend is empty."
        others = [
            p
            for p in panel.figure.panels
            if _labelled(p.drawn) and not having(p.calls, "plt.legend")
        ]
        if others:
            axes = named_axes(others[0]) if len(others) == 1 else None
            yield Mistake(
                call.node,
                why,
                to_axes(Edit("Put it on the Axes with labels"), call, axes) if axes else None,
            )
            continue
        data = [other for other in panel.drawn if other.role == "draw"]
        names = [_name_for(program, other) for other in data]
        edit = Edit("Label each series by its name")
        for other, name in zip(data, names, strict=True):
            edit.set(other, "label", *name)
        if data and all(names):
            yield Mistake(call.node, why, edit)
        elif data:
            yield Mistake(
                call.node,
                why,
                Edit("Remove it").remove(call.statement) if call.alone else None,
                certainty="choice",
            )


def _name_for(program: Program, call: Call) -> list[Part]:
    loop = call.loops[-1] if call.loops else None
    if isinstance(loop, ast.For):
        targets = [node for node in ast.walk(loop.target) if isinstance(node, ast.Name)]
        texts = [node for node in targets if program.data(node).form == "text"]
        keys = texts or [n for n in targets if program.data(n).single]
        grouped = re.search(r"\.(items|groupby)\(", program.text(loop.iter))
        return list(keys[:1] or targets[: bool(grouped) or len(targets) == 1])
    parameter = {"plt.hist": "x", "plt.barh": "width"}.get(call.name) or along(call, "y") or "x"
    node = call.argument(parameter)
    if node is None:
        return []
    if isinstance(node, ast.Subscript) and isinstance(program.literal(node.slice), str):
        return [node.slice]
    if isinstance(program.literal(node), str):
        return [node]
    text = node.attr if isinstance(node, ast.Attribute) else program.text(node).replace("np.", "")
    return [repr(text)] if names_in([node]) and len(text) <= 24 and text[0] != "_" else []


@rule("misdraws", "mend-legend", "plt.legend")
def labels_without_legend(program: Program) -> Iterator[Mistake]:
    """Several series have labels, but no legend shows them."""
    if re.search(r"legend|get_label", program.source.text.replace("_nolegend_", ""), re.I):
        return
    for panel in program.panels():
        labelled = _labelled(panel.drawn)
        several = len(labelled) > 1 or any(call.loops and not panel.many for call in labelled)
        ours = all(call.name.startswith("plt.") for call in panel.drawn)
        if not (several and ours and panel.figure.whole and panel.made) or having(
            panel.calls, "plt.annotate", "plt.text"
        ):
            continue
        last = labelled[-1]
        each_pass = panel.many or any(
            call.role == "output" and call.loops for call in panel.figure.calls
        )
        anchor = last if each_pass else panel.made
        edit = Edit("Add a legend").after(
            outermost(last, anchor), *on_same_axes(last, "legend"), "()"
        )
        yield Mistake(
            labelled[0].named["label"], "Labels show only in a legend, and there is none.", edit
        )


@rule("misdraws", "mend-legend")
def legend_names_not_listed(program: Program) -> Iterator[Mistake]:
    """`legend` is given loose text, which it takes letter by letter."""
    location = catalog().parameter("plt.legend@loc")
    places = [choice[1:-1] for choice in location.choices] if location else []
    for call in program.named("plt.legend", "plt.figlegend"):
        given = call.node.args or [
            keyword.value for keyword in call.node.keywords if keyword.arg == "labels"
        ]
        if not given or not all(program.data(node).form == "text" for node in given):
            continue
        word, edit = program.literal(given[0]), Edit("Put the names in a list")
        drawn = call.panel.drawn if call.panel else []
        if (
            len(given) == 1
            and word
            and 1 < len(word) == len(drawn)
            and word.isalpha()
            and word.lower() in "abcdef xyz"
        ):
            continue
        if (
            len(given) == 1
            and word
            and call.node.args
            and (place := meant(word, places))
            and " " in place[0] + " " * (word == "best")
        ):
            edit = Edit("Make it the place").replace(given[0], f"loc={place[0]!r}")
        elif len(given) == 1 and call.node.args and len(_labelled(drawn)) > 1:
            edit = Edit("Make it the title").replace(given[0], "title=", given[0])
        else:
            edit.replace(given[0], "[", *listed(given), "]")
            edit = edit.drop(call, *given[1:]) if given[1:] else edit
        yield Mistake(given[0], "`legend` takes a list of names, not loose text.", edit)


@rule("misdraws", "mend-legend")
def legend_replaced(program: Program) -> Iterator[Mistake]:
    """A second legend replaces the first."""
    for panel in program.panels():
        legends = [call for call in having(panel.calls, "plt.legend") if call.panel is panel]
        kept = having(panel.figure.calls, "plt.gca.add_artist", "plt.gcf.add_artist", "plt.savefig")
        if (
            len(legends) < 2
            or panel.many
            or not panel.figure.whole
            or legends[-1].earlier(kept)
            or having(kept, "plt.gca.add_artist")
        ):
            continue
        if not all(call.beside(legends[0]) for call in legends):
            continue
        why, lists = (
            "An Axes has one legend, so this replaces the one before.",
            [c.argument("labels") for c in legends],
        )
        names = [name for given in lists for name in getattr(given, "elts", ())]
        if all(call.has("handles") for call in legends) and len(legends) == 2:
            first, held = legends[0], held_in(legends[0])
            edit = Edit("Keep the first too")
            if held:
                edit.after(first.statement, axes_of(first), ".add_artist(", held, ")")
            else:
                edit.replace(first.node, axes_of(first), ".add_artist(", first.node, ")")
            yield Mistake(legends[1].node, why, edit)
        elif (
            len(names) == len(legends) == len(panel.drawn)
            and lists[-1]
            and all(c.alone for c in legends)
        ):
            edit = Edit("List all the names at once").replace(lists[-1], "[", *listed(names), "]")
            yield Mistake(
                legends[-1].node, why, edit.remove(*(call.statement for call in legends[:-1]))
            )


@rule("misdraws", "mend-legend", "legend-twin")
def legend_misses_twin(program: Program) -> Iterator[Mistake]:
    """A legend lists the series of one of two twin Axes only."""
    for call, panel in _automatic(program):
        family = [
            p
            for p in panel.figure.panels
            if p is not panel and (p.twin_of is panel or panel.twin_of is p)
        ]
        if len(family) != 1 or not (_labelled(panel.drawn) and _labelled(family[0].drawn)):
            continue
        other = family[0]
        theirs = having(other.calls, "plt.legend")
        if having(panel.figure.calls, "plt.figlegend") or not all(
            c.name.startswith("plt.") for c in other.drawn
        ):
            continue
        if theirs and (
            theirs[0].order > call.order
            or theirs[0].literal("loc") != call.literal("loc")
            or theirs[0].has("bbox_to_anchor")
        ):
            continue
        pair = [other, panel] if panel.twin_of else [panel, other]
        edit: Edit | None = None
        if all(p.name for p in pair) and not call.later(_labelled(other.drawn)):
            handles = " + ".join(f"{p.name}.get_legend_handles_labels()[0]" for p in pair)
            edit = Edit("List the series of both").set(call, "handles", Raw(handles))
            edit = edit.remove(theirs[0].statement) if theirs and theirs[0].alone else edit
        why = (
            "Each of the twin Axes has a legend, in the same place."
            if theirs
            else "This lists the series of one of the twin Axes only."
        )
        yield Mistake(
            call.node,
            why,
            edit,
            certainty="doubtful" if theirs and not call.has("loc") else "evident",
        )


@rule("misdraws", "mend-legend", "legend-unique")
def same_label_in_loop(program: Program) -> Iterator[Mistake]:
    """Each pass of a loop gives the same label, so the legend repeats it."""
    for legend, panel in _automatic(program):
        for call in _labelled(legend.earlier(panel.drawn)):
            label, loop = call.argument("label"), call.loops[-1] if call.loops else None
            if panel.many or not (isinstance(label, ast.Constant) and isinstance(loop, ast.For)):
                continue
            if (
                "{" in str(label.value)
                or loop in legend.loops
                or call.blocks[-1][0] is not loop
                or not call.name.startswith("plt.")
            ):
                continue
            why = "Every pass of the loop adds this same entry to the legend."
            if label.value in names_in([loop.target]):
                yield Mistake(
                    label, why, Edit("Use the variable").replace(label, Raw(str(label.value)))
                )
            else:
                entries = ".get_legend_handles_labels()[0]}.values()"
                edit = Edit("List it once").set(
                    legend, "handles", "{h.get_label(): h for h in ", axes_of(legend), entries
                )
                yield Mistake(label, why, edit)


@rule("misdraws", "mend-legend")
def legend_arguments_swapped(program: Program) -> Iterator[Mistake]:
    """`legend` is given its names where it takes the things that they name."""
    for call in program.named("plt.legend", "plt.figlegend"):
        handles, labels = call.argument("handles"), call.argument("labels")
        if handles and call.data("handles").holds == "text" and not call.data("handles").single:
            edit = Edit("Give the handles first")
            if labels and call.data("labels").holds != "text":
                edit.replace(handles, labels).replace(labels, handles)
            elif not labels and "handles" in call.named:
                edit = Edit("Use `labels`").rename(call.named["handles"], "labels")
            else:
                continue
            yield Mistake(handles, "These are names, not the lines or bars of the series.", edit)


@rule("illegible", "mend-legend", "save-before-show", "legend-unclipped", "plt.savefig@bbox_inches")
def legend_cut_from_file(program: Program) -> Iterator[Mistake]:
    """A legend is put outside the Axes, and the saved file leaves no room for it."""
    for call in program.named("plt.legend", "sns.move_legend"):
        anchor, figure = call.literal("bbox_to_anchor"), call.figure
        if not (
            figure
            and figure.whole
            and figure.made
            and isinstance(anchor, tuple)
            and len(anchor) == 2
        ):
            continue
        outside = (
            isinstance(anchor[0], int | float)
            and anchor[0] >= 1
            and "left" in str(call.literal("loc"))
        )
        arranged = re.search(r"layout|adjust|set_position|savefig\.bbox", program.source.text)
        is_beyond = any(isinstance(at, int | float) and not 0 < at < 1 for at in anchor)
        for save in having(call.later(figure.calls), "plt.savefig") if is_beyond else ():
            if not save.has("bbox_inches", "**"):
                edit = Edit("Fit the file to its contents").set(save, "bbox_inches", "'tight'")
                why = "The legend lies outside the figure, so the file cuts it off."
                is_sure = outside and not arranged
                yield Mistake(save.node, why, edit, certainty="evident" if is_sure else "doubtful")
