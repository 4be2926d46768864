"""Bars that are too wide for their places, stand on the wrong base, or have names for heights."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import having

# Each function's parameters for a bar's place, length, thickness and base.
_PARTS = {
    "plt.bar": ("x", "height", "width", "bottom"),
    "plt.barh": ("y", "width", "height", "left"),
}
_USUAL = 0.8
_HIDES = ("group-bars", "reveal-hidden-series", "plt.bar@width", "plt.barh@height")


def _places(call: Call) -> np.ndarray | None:
    data = call.data(_PARTS[call.name][0])
    return data.numbers if data.exact and not data.random and call.flat else None


@rule("misdraws", *_HIDES)
def bars_too_wide(program: Program) -> Iterator[Mistake]:
    """Bars are wider than the steps between them, so each covers part of the next."""
    for panel in program.panels():
        for name, (_, _, side, base) in _PARTS.items():
            bars = [call for call in having(panel.drawn, name) if call.panel is panel]
            places = [own for call in bars if (own := _places(call)) is not None]
            widths = [call.literal(side) if call.has(side) else _USUAL for call in bars]
            is_plain = not any(
                call.has(base, "alpha", "align", "**") or call.loops for call in bars
            )
            if not bars or len(places) < len(bars) or widths[1:] != widths[:-1] or not is_plain:
                continue
            steps, width = np.diff(np.sort(np.concatenate(places))), widths.pop()
            if panel.projection or len(steps) < 3 or not isinstance(width, int | float):
                continue
            if steps.min() > 1e-9 and np.median(steps) < 0.85 * width:
                narrow = f"{steps.min() * (1 if len(bars) > 1 else _USUAL):.2g}"
                edit = Edit(f"Make them {narrow} wide")
                for call in bars:
                    edit.set(call, side, narrow)
                why = f"These bars are {width:g} wide, but only {steps.min():.2g} apart."
                yield Mistake(bars[-1].node, why, edit)


@rule("misdraws", "stack-bars", "reveal-hidden-series")
def wrong_base(program: Program) -> Iterator[Mistake]:
    """The second layer of stacked bars stands on its own height, not on that of the first."""
    for call in program.named(*_PARTS):
        _, length, _, base = _PARTS[call.name]
        below = call.earlier(having(call.panel.drawn, call.name)) if call.panel else []
        own, under = call.argument(length), call.argument(base)
        if below and own and under and program.text(own) == program.text(under):
            first = below[0].argument(length)
            if len(below) == 1 and first and program.text(first) != program.text(own):
                edit = Edit("Stand them on the first bars").replace(under, first)
                yield Mistake(under, "These bars stand on their own height.", edit)


@rule("misdraws", "mend-text-numbers", "mend-tick-labels", "horizontal-bars")
def names_as_heights(program: Program) -> Iterator[Mistake]:
    """Bars are given their values first and their names second."""
    for call in program.named(*_PARTS):
        place, length, _, _ = _PARTS[call.name]
        values, names = call.argument(place), call.argument(length)
        is_swapped = (call.data(place).holds, call.data(length).holds) == ("number", "text")
        if values and names and is_swapped and not call.data(length).single and call.flat:
            edit = Edit("Swap them").replace(values, names).replace(names, values)
            yield Mistake(call.node, f"`{call.method}` takes the names first.", edit)


@rule("misdraws", "reveal-hidden-series")
def repeated_bar_names(program: Program) -> Iterator[Mistake]:
    """A table has several rows for one name, so their bars cover each other."""
    for call in program.named(*_PARTS):
        place, length, _, base = _PARTS[call.name]
        names, values, data = call.argument(place), call.argument(length), call.data(place)
        is_plain = not call.has(base, "alpha", "data", "color", "xerr", "yerr", "**")
        is_columns = data.form == call.data(length).form == "series" and data.exact
        if names and values and is_plain and is_columns and len(set(data.texts)) < len(data.texts):
            edits = (
                Edit(f"Draw the {summary} of each")
                .append(names, ".dropna().unique()")
                .append(values, ".groupby(", names, f", sort=False).{summary}()")
                for summary in ("sum", "mean")
            )
            why = "Some names come more than once, so only the longest of their bars shows."
            yield Mistake(names, why, *edits)
