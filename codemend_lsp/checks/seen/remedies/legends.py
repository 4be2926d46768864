"""A legend goes to a free corner, else beside its panel, else below it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from codemend_lsp.checks.seen.editing import Editor, spell
from codemend_lsp.checks.seen.faults import free_texts
from codemend_lsp.checks.seen.geometry import around
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.facts.figures import Call
from codemend_lsp.preview.sight import Box, Legend, Panel

_CALLS = ("plt.legend", "plt.figlegend", "sns.move_legend")
_MARGINS = 22  # points that a layout leaves around a panel and its labels
_SHAPE = 1.45  # of a panel that looks well: its width over its height
_TOO_WIDE = 12  # the cost of a legend that narrows the panels beside its own

Setting = tuple[float, dict[str, Any]]  # what it costs, and the legend's keywords


def legend_remedies(case: Case, legend: Legend) -> Iterator[Remedy]:
    first = case.source.original(legend)
    if not isinstance(first, Legend):
        return
    subject = ("legend", legend.panel, first.box)
    is_resized = subject in case.taken and "fontsize" in dict(case.taken[subject].settings[-1])
    size = first.size if is_resized else legend.size
    options = [*_inside(case, legend, size), *_outside(case, legend, size)]
    call = case.source.maker(legend)
    title = next((t.text for t in case.texts("legend title", legend.panel)), None)
    for _, keywords in sorted(options, key=lambda option: option[0]):
        if keywords.get("ncols") == first.columns:
            del keywords["ncols"]
        if keywords["fontsize"] == size:
            del keywords["fontsize"]
        is_out = "bbox_to_anchor" in keywords or legend.panel is None
        words = "move the legend " + ("out of the plot" if is_out else f"to the {keywords['loc']}")
        settings = (legend.panel, call, title, tuple(keywords.items()))
        yield Remedy(subject, words, _write, settings, is_out, "fontsize" in keywords)


def _shrinking(size: float, smaller: float) -> float:
    return 7 * (1 - smaller / size) * min(1, 10 / size) + 1.2 * max(0, min(size, 8) - smaller)


def _inside(case: Case, legend: Legend, size: float) -> Iterator[Setting]:
    notes = case.texts("note", legend.panel)
    for rank, (loc, share) in enumerate(legend.clear.items()):
        smaller = legend.size if share == 1 else math.floor(legend.size * share)
        panel = case.now.panels[legend.panel or 0].box.padded(-legend.size / 2)
        there = _anchored(legend.box.width * share, legend.box.height * share, loc, panel)
        others = [key.box for key in case.now.legends if key is not legend]
        is_free = not any(there.meets(box) for box in [*others, *(note.box for note in notes)])
        if is_free and (smaller >= case.smallest or share == 1):
            keywords = {"loc": loc, "fontsize": smaller, "ncols": legend.columns}
            yield _shrinking(size, smaller) + rank / 20, keywords


def _anchored(width: float, height: float, loc: str, room: Box) -> Box:
    up, across = loc.split()
    left = room.left + (room.width - width) * {"left": 0, "center": 0.5, "right": 1}[across]
    bottom = room.bottom + (room.height - height) * {"lower": 0, "center": 0.5, "upper": 1}[up]
    return Box(left, bottom, left + width, bottom + height)


def _outside(case: Case, legend: Legend, size: float) -> Iterator[Setting]:
    """The cost is the room that the panel loses, and the shape that it is left with."""
    page, count = case.now.box, len(legend.entries)
    own = case.source.main_panels[:1] if legend.panel is None else [legend.panel]
    panel = case.now.panels[own[0]] if own else None
    if panel is None:
        return
    is_free = legend.panel is None
    rows, columns = (1, 1) if is_free else case.cells(panel)
    left, below, right, above = _furniture(case, panel)
    wide = max(page.width / columns - left - right - _MARGINS, 30)
    tall = max(page.height / rows - below - above - _MARGINS, 30)
    others = (key for key in case.now.legends if key is not legend and key.panel is not None)
    is_paired = any(case.now.panels[key.panel or 0].box == panel.box for key in others)
    side = ("right" if panel.kind == "twin" else "left") if is_paired else "center"
    entries = [t for t in case.texts("legend entry", legend.panel) if legend.box.meets(t.box)]
    lengths = [text.width / text.size + 2.8 for text in entries] or [6.0]
    heading = 1.5 * bool(case.texts("legend title", legend.panel))

    def cost(width: float, height: float) -> float:
        is_round = panel.kind != "plain" or not panel.framed
        shape = 0 if is_round else abs(math.log(width / height / _SHAPE))
        kept = (
            (min(width, height) / min(wide, tall)) ** 2
            if is_round
            else width * height / wide / tall
        )
        return 1.5 - 6 * math.log(kept) + 2 * shape

    for smaller in case.sizes(size):
        for across in range(1, min(count, 8) + 1):
            down = math.ceil(count / across)
            widest = [max(lengths[at : at + down]) for at in range(0, len(lengths), down)]
            width = (sum(widest) + 2 * (across - 1) + 0.8) * smaller
            height = (1.48 * down + 0.9 + heading) * smaller
            keywords, dearer = {"fontsize": smaller, "ncols": across}, _shrinking(size, smaller)
            if height < tall + below + above and width < wide - 30 and not is_paired:
                place = _beside(right, smaller, height > tall + below / 2)
                place = {"loc": "center right"} if is_free else place
                yield dearer + cost(wide - width, tall), place | keywords
            room = page.width - 6 if is_free else wide + min(left, right + 10) + 10
            is_wide = width >= room / (1 + is_paired)  # it may still reach below other panels
            dearer += _TOO_WIDE * is_wide
            fits = not is_wide or (columns > 1 and across == 1 and width < 1.6 * room)
            if fits and height < tall - 30:
                place = _across(side, below, smaller, tall - height, is_above=above < 4)
                place = {"loc": "lower center"} if is_free else place
                yield dearer + cost(wide, tall - height), place | keywords


def _furniture(case: Case, panel: Panel) -> tuple[float, float, float, float]:
    """How far the labels of a panel, its twin and its colorbar reach beyond each of its sides."""
    box, panels = panel.box, case.now.panels
    own = [n for n, other in enumerate(panels) if other.box == box or other.cell == panel.cell]
    texts = [text for text in free_texts(case.now) if text.panel in own]
    is_round = panel.kind != "plain" or not panel.framed
    level = [t.box for t in texts if t.role in ("xtick", "title", "xlabel") and not is_round]
    upright = [t.box for t in texts if t.role in ("ytick", "ylabel") and not is_round]
    sides = around([box, *(t.box for t in texts if t.box not in level and t.role != "title")])
    ends = around([box, *(t.box for t in texts if t.box not in upright)])
    return (
        box.left - sides.left,
        box.bottom - ends.bottom,
        sides.right - box.right,
        ends.top - box.top,
    )


def _beside(taken: float, size: float, is_tall: bool) -> dict[str, Any]:
    if taken < 3 and not is_tall:
        return {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    pad = {"borderaxespad": _pad(taken, size)} if taken >= 3 else {}
    return {"loc": "center left", "bbox_to_anchor": (1, 0.5), **pad}


def _across(side: str, taken: float, size: float, tall: float, is_above: bool) -> dict[str, Any]:
    """The legends of twins meet in the middle, so they take no pad, which would part them."""
    corner = {"left": "right", "right": "left"}.get(side, side)
    pad = _pad(taken, size)
    if is_above:
        return {"loc": f"lower {corner}", "bbox_to_anchor": (0.5, 1)}
    if side == "center":
        return {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": pad}
    return {"loc": f"upper {corner}", "bbox_to_anchor": (0.5, -math.ceil(110 * taken / tall) / 100)}


def _pad(taken: float, size: float) -> float:
    """In type sizes, which unlike an anchor stay right when a layout resizes the panel."""
    return math.ceil(2 * (taken / size + 0.3)) / 2


def _write(
    editor: Editor,
    panel: int | None,
    call: Call | None,
    title: str | None,
    settings: tuple[tuple[str, Any], ...],
) -> None:
    keywords = dict(settings)
    if call and call.function in _CALLS:
        stale = dict.fromkeys(["bbox_to_anchor", "bbox_transform", "borderaxespad", "mode"])
        if call.argument("prop") and "fontsize" in keywords:
            editor.write(call, {"prop": {"size": f"{keywords.pop('fontsize'):g}"}})
        editor.set(call, **(stale | keywords))
    elif panel is None:
        grid = (editor.source.figure.expression or "{fig}").removesuffix(".figure")
        editor.on_figure(f"sns.move_legend({grid}, {spell(**keywords)})")
    elif "seaborn" in editor.source.script.modules:  # which keeps its entries and its title
        editor.on_panel(panel, f"sns.move_legend({{ax}}, {spell(**keywords)})")
    elif not _is_plain(editor, panel):
        old, text = editor.name("legend"), editor.name("text")
        entries = f"{old}.legend_handles, [{text}.get_text() for {text} in {old}.texts]"
        arguments = spell(title=title, **keywords)
        editor.on_panel(
            panel, f"{old} = {{ax}}.get_legend()\n{{ax}}.legend({entries},\n    {arguments})"
        )
    else:
        arguments = spell(title=title, **keywords)
        editor.on_panel(panel, f"{{ax}}.legend({arguments})", f"plt.legend({arguments})")


def _is_plain(editor: Editor, panel: int) -> bool:
    """Whether a new legend would find the same entries by itself."""
    sight = editor.source.sight
    assert sight
    labels = {mark.label for mark in sight.marks if mark.panel == panel}
    keys = (legend for legend in sight.legends if legend.panel == panel)
    return all(label in labels for legend in keys for label, _ in legend.entries)
