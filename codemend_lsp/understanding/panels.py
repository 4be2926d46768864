"""Which panels some words point at: by place, by order, or by what is written on them."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.facts.series import is_a, panels_of, panels_with
from codemend_lsp.facts.tables import Table
from codemend_lsp.script.members import members_of
from codemend_lsp.script.script import Script
from codemend_lsp.understanding.lexicon import find, name_parts, spellings, words
from codemend_lsp.understanding.mentions import possible_names
from codemend_lsp.understanding.names import best_named, coverage
from codemend_lsp.understanding.positions import sides_in

_NAMING = ("label", "title", "xlabel", "ylabel", "x", "y")
_TWIN = frozenset(["right", "secondary", "second", "twin", "other", "new"])
_BASE = frozenset(["left", "primary", "first", "main"])
_ENDS = {"leftmost": 0, "rightmost": -1}
_MOST_COUNTED = 12
_CHARTS = ("histogram", "histograms", "heatmap", "pie", "scatter", "scatterplot", "boxplot")
_CHART_FOLLOWS = re.compile(r" (?:sub)?(?:chart|plot|graph|panel)")
_AXIS_OF = re.compile(r"\b([a-z]{3,}|[a-z]+/[a-z]+) (?:axis|ticks|tick labels)\b")
_ONLY_PLACED = re.compile(
    r"\b(?:only|just) (?:[io]n |for )?the ((?:[\w-]+ ){1,2})(?:one|panel|subplot)\b"
)
_LEAD = re.compile(
    r"\b(?:(?P<like>as|like|than|match\w*) |(?P<not>not|none|nothing|except|apart) )?"
    r"(?P<place>(?:on|in|for|of|to|from|behind|under) )?the $"
)


def ordinal_in(said: Sequence[str]) -> int | None:
    """Counted from 0; -1 is the last."""
    ordinals = words()["ordinals"]
    spelt = [*said, *("".join(pair) for pair in itertools.pairwise(said))]
    return next((ordinals[word] for word in spelt if word in ordinals), None)


def ordinals_in(text: str, count: int) -> tuple[int, ...]:
    """Also "the first two", "every second" and "the middle one", of `count` things."""
    said = name_parts(text)
    ordinal, many = ordinal_in(said), _how_many(said)
    if ends := [_ENDS[word] for word in said if word in _ENDS]:
        return tuple(ends)
    if ordinal is None:
        return (count // 2,) if count % 2 and [*sides_in(text)] == ["center"] else ()
    if many and ordinal in (0, -1):
        return tuple(range(many) if ordinal == 0 else range(-many, 0))
    if "every" in said and ordinal > 0:
        return tuple(range(ordinal, count, ordinal + 1))
    return (-2,) if ordinal == 1 and "last" in said else (ordinal,)


def _how_many(said: Sequence[str]) -> int:
    """The count that follows "first" or "last"."""
    for before, word in itertools.pairwise(said):
        count = int(word) if word.isdigit() else words()["numbers"].get(word, 0)
        if before in words()["ordinals"] and 1 < count <= _MOST_COUNTED:
            return int(count)
    return 0


def panels_by_name(figure: Figure, said: Sequence[str]) -> list[Panel]:
    return best_named(said, {panel: list(_names(panel, figure)) for panel in panels_of(figure)})


def panels_titled_in_loop(
    script: Script, figure: Figure, said: Sequence[str], tables: Callable[[], tuple[Table, ...]]
) -> list[Panel]:
    """Where each pass of a loop writes another name on the next panel."""
    names: dict[Panel, list[tuple[str, float]]] = {}
    for call in figure.calls:
        if call.panel and call.panel.members and any(_written(call)):
            for each in members_of(script, figure, call, tables()):
                turns = zip(call.panel.members, each.names, strict=False)
                for panel, name in turns if each.block in call.panel.scope else ():
                    title = each.wording.replace("{}", str(each.shown(name)))
                    if coverage(said, title) >= 0.5:
                        names.setdefault(panel, []).append((title, 1.0))
    return best_named(said, names)


def panels_by_axis(figure: Figure, text: str) -> list[Panel]:
    """ "The time axis" is only in the panels that have such a label."""
    named = _AXIS_OF.search(text)
    if named is None or named[1] in spellings("nouns") or sides_in(named[1]):
        return []
    labels = ((c, c.argument("xlabel") or c.argument("ylabel")) for c in figure.calls if c.panel)
    said = name_parts(named[1])
    calls = (c for c, label in labels if label and coverage(said, label.value.text) == 1)
    return panels_with(calls, figure)


def drawing_as_said(calls: Iterable[Call], text: str) -> list[Call]:
    """Those that draw a sort of plot which the text mentions, such as a histogram."""
    return _of_families(calls, {family for family, _ in find(spellings("charts"), text)})


def _of_families(calls: Iterable[Call], families: set[str]) -> list[Call]:
    return [c for c in calls if is_a(c, *families)]


@cache
def _sorts() -> Mapping[str, str]:
    return {**spellings("marks"), **spellings("charts")}


def names_a_sort(text: str) -> bool:
    return any(find(_sorts(), text))


def first_sort(text: str) -> str:
    """The family of the first sort of plot that the text names, if any."""
    return min(find(_sorts(), text), key=lambda found: found[1], default=("",))[0]


def panels_by_sort(figure: Figure, text: str) -> list[Panel]:
    calls = _of_families(figure.calls, {family for family, _ in find(_sorts(), text)})
    return panels_with(calls, figure)


def panels_mentioned(figure: Figure, text: str) -> tuple[list[Panel], list[Panel]]:
    """Those that a whole wish calls by their sort of plot or their place: meant, and left out."""
    meant: list[Panel] = []
    spared: list[Panel] = []
    for _, span in find(_sorts(), text):
        lead, said = _LEAD.search(text, 0, span.start), text[slice(*span)]
        is_chart = said in _CHARTS or " " in said or _CHART_FOLLOWS.match(text, span.end)
        if lead and not lead["like"] and (is_chart or lead["place"]):
            (spared if lead["not"] else meant).extend(panels_by_sort(figure, said))
    if placed := _ONLY_PLACED.search(text):
        meant += panels_by_place(figure, placed[1])
    return meant, spared


def _names(panel: Panel, figure: Figure) -> Iterator[tuple[str, float]]:
    if panel.is_inset:
        yield "inset", 1.0
    if panel.expression and "[" not in panel.expression:
        yield panel.expression, 0.95
    for call in figure.calls:
        if call.panel is panel:
            yield from _written(call)
        elif call.panel and call.panel.members == (panel,):  # in a helper that only it is given to
            yield from _written(call)
            helpers = (block.name for block in call.panel.scope if block.kind == "def")
            own = (word for name in helpers for word in possible_names(" ".join(name_parts(name))))
            yield " ".join(own), 0.85
    for use in figure.uses:
        if use.panels == (panel,):
            yield from ((text, 1.0) for text in use.strings)


def _written(call: Call) -> Iterator[tuple[str, float]]:
    for argument in call.arguments:
        if argument.name in _NAMING:
            text = argument.value.literal
            is_title = call.function == "plt.title" or argument.name == "title"
            yield (
                (text, 1.0 if is_title else 0.9)
                if isinstance(text, str)
                else (argument.value.text, 0.7)
            )


def panels_by_place(figure: Figure, text: str) -> list[Panel]:
    said, panels = name_parts(text), panels_of(figure)
    twins = [panel for panel in panels if panel.twin_of]
    bases = [panel for panel in panels if not panel.twin_of]
    if twins and (len(bases) == 1 or "axis" in said):
        if _TWIN.intersection(said) or _BASE.intersection(said):
            return twins if _TWIN.intersection(said) else bases
        return []
    if "main" in said and any(panel.is_inset for panel in bases):
        return [panel for panel in bases if not panel.is_inset]
    cells = {panel: panel.cell or (0, column) for column, panel in enumerate(bases)}
    line = next((axis for axis, word in enumerate(("row", "column")) if word in said), None)
    ordinal = ordinal_in(said)
    if ordinal is None and (
        counted := re.search(r"(?:plot|panel|chart|graph) \(?(\d|[a-h]\b)", text)
    ):
        ordinal = int(counted[1]) - 1 if counted[1].isdigit() else ord(counted[1]) - ord("a")
    if ordinal is not None and line is None:
        ordinals = ordinals_in(text, len(bases)) or (ordinal,)
        return [panel for nth in ordinals for panel in bases[nth:][:1]]
    found = bases
    if ordinal is not None and line is not None:
        nth = sorted({cell[line] for cell in cells.values()})[ordinal:][:1]
        found = [panel for panel in found if cells[panel][line] in nth]
    for side in sides_in(text):
        for axis in _AXES[side]:
            places = sorted({cells[panel][axis] for panel in found})
            if len(places) > 1 + (side == "center"):
                wanted = places[{"upper": 0, "left": 0, "center": len(places) // 2}.get(side, -1)]
                found = [panel for panel in found if cells[panel][axis] == wanted]
    return found if len(found) < len(bases) else []


_AXES = {"upper": (0,), "lower": (0,), "left": (1,), "right": (1,), "center": (1, 0)}
