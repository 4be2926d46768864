"""A legend goes to a free corner, else beside its panel, else below it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from codemend_lsp.checks.seen.editing import Editor, spell
from codemend_lsp.checks.seen.faults import free_texts
from codemend_lsp.checks.seen.remedies.remedy import Case, Remedy
from codemend_lsp.facts.figures import Call
from codemend_lsp.preview.sight import Box, Legend, Panel

_CALLS = ("plt.legend", "plt.figlegend", "sns.move_legend")
_BESIDE = 0.34  # of a panel's cell, the most that a legend beside it should take
_BELOW = 0.3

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
        yield Remedy(subject, words, _write, settings, needs_room=is_out)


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
    page, count = case.now.box, len(legend.entries)
    panel = None if legend.panel is None else case.now.panels[legend.panel]
    rows, columns = panel.cell[2:] if panel and panel.cell else (1, 1)
    wide, tall = page.width / columns, page.height / rows
    right, below = _furniture(case, panel) if panel else (0, 0)
    entries = [t for t in case.texts("legend entry", legend.panel) if legend.box.meets(t.box)]
    lengths = [text.width / text.size + 2.8 for text in entries] or [6.0]
    heading = 1.5 * bool(case.texts("legend title", legend.panel))
    for smaller in case.sizes(size):
        for across in range(1, min(count, 8) + 1):
            down = math.ceil(count / across)
            widest = [max(lengths[at : at + down]) for at in range(0, len(lengths), down)]
            width = (sum(widest) + 2 * (across - 1) + 0.8) * smaller
            height = (1.48 * down + 0.4 + heading) * smaller
            cost = 2 + _shrinking(size, smaller)
            keywords = {"fontsize": smaller, "ncols": across}
            if height < 0.85 * tall and width < 0.6 * wide:
                excess = max(0, (width + right) / wide - _BESIDE)
                yield (
                    cost + 3 * width / wide + 20 * excess,
                    _beside(panel, right, smaller) | keywords,
                )
            if width < (0.86 if panel else 0.97) * wide and height < 0.5 * tall:
                excess = max(0, (height + below) / tall - _BELOW)
                cost += 0.7 + 3 * height / tall + 20 * excess
                yield cost, _below(panel, below, smaller) | keywords


def _furniture(case: Case, panel: Panel) -> tuple[float, float]:
    """How far the labels of a panel, its twin and its colorbar reach to its right and below it."""
    box, panels = panel.box, case.now.panels
    own = [n for n, other in enumerate(panels) if other.box == box or other.cell == panel.cell]
    texts = [text for text in free_texts(case.now) if text.panel in own]
    is_round = panel.kind != "plain" or not panel.framed
    sides = [t for t in texts if is_round or t.role not in ("xtick", "title", "xlabel")]
    right = max([box.right, *(text.box.right for text in sides)])
    return right - box.right, box.bottom - min([box.bottom, *(text.box.bottom for text in texts)])


def _beside(panel: Panel | None, taken: float, size: float) -> dict[str, Any]:
    if panel is None:
        return {"loc": "center right"}
    if taken < 3:
        return {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    return {"loc": "center left", "bbox_to_anchor": (1, 0.5), "borderaxespad": _pad(taken, size)}


def _below(panel: Panel | None, taken: float, size: float) -> dict[str, Any]:
    if panel is None:
        return {"loc": "lower center"}
    return {"loc": "upper center", "bbox_to_anchor": (0.5, 0), "borderaxespad": _pad(taken, size)}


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
    else:
        arguments = spell(title=title, **keywords)
        editor.on_panel(panel, f"{{ax}}.legend({arguments})", f"plt.legend({arguments})")
