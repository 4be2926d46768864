"""Names, ticks and notes that are not where their data is."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.places import extent
from codemend_lsp.checks.wording import having, names_in

_PLACES = {"x": ("plt.bar", "x"), "y": ("plt.barh", "y")}
_FARTHEST_OFFSET = 60  # points
_RUNS_ON = re.compile(r"years?|date|time|epoch", re.I)


def _exact(call: Call, name: str) -> np.ndarray | None:
    data = call.data(name)
    return data.numbers if data.exact and not data.random else None


@rule("misdraws", "mend-tick-labels")
def ticks_off_centre(program: Program) -> Iterator[Mistake]:
    """The names of grouped bars stand under the first bar of each group, not under its middle."""
    for axis, (name, place) in _PLACES.items():
        for call in program.named(f"plt.{axis}ticks"):
            node, ticks = call.argument("ticks"), _exact(call, "ticks")
            bars = call.panel.drawn if call.panel and not call.panel.many else []
            spots = [
                _exact(bar, place) for bar in bars if bar.name == name and not bar.has("align")
            ]
            if not node or ticks is None or len(bars) < 2 or len(spots) < len(bars):
                continue
            if any(own is None or own.shape != ticks.shape for own in spots):
                continue
            shifts = np.array(spots) - ticks
            shift, is_even = shifts.mean(), np.ptp(shifts, axis=1).max() < 1e-9
            if is_even and abs(shifts[0, 0]) < 1e-9 and 0.05 < abs(shift) < 0.5:
                is_array = call.data("ticks").form == "array"
                edit = Edit("Put them under the middle")
                head, tail = ("", "") if is_array else ("np.array(", ")")
                edit.replace(node, head, node, f"{tail} {'+-'[int(shift < 0)]} {abs(shift):.3g}")
                yield Mistake(node, "These ticks mark the first bar of each group.", edit)


@rule("misdraws", "mend-tick-labels", "mend-empty-plot", "fill-empty-figure")
def ticks_beyond_data(program: Program) -> Iterator[Mistake]:
    """Values drawn at 0, 1, 2... get their years as the places of the ticks, not as labels."""
    for call in program.named("plt.xticks"):
        node, ticks = call.positional.get("ticks"), _exact(call, "ticks")
        drawn = call.panel.drawn if call.panel and call.panel.figure.whole else []
        if not (node and drawn and call.panel) or ticks is None or call.has("labels", "minor"):
            continue
        counts = {
            own.data("y").length if own.name in CURVES and not own.has("x") else 0 for own in drawn
        }
        span = (0, len(ticks) - 1) if counts == {len(ticks)} else extent(call.panel, "x")
        if span == (0, len(ticks) - 1) and ticks.min() > 2 * len(ticks):
            edit = Edit("Make them the labels").prepend(call, "range(len(", node, "))")
            yield Mistake(node, "The data stand at 0, 1, 2..., far from these ticks.", edit)


@rule("misdraws", "mend-no-effect", "mend-empty-plot", "note-place")
def offset_as_place(program: Program) -> Iterator[Mistake]:
    """`xytext` is an offset in points, but without `textcoords` it is a place in the data."""
    for call in program.named("plt.annotate"):
        offset, node = call.literal("xytext"), call.argument("xytext")
        if not (call.panel and node and isinstance(offset, tuple) and len(offset) == 2):
            continue
        is_small = all(type(n) is int and abs(n) <= _FARTHEST_OFFSET for n in offset)
        if not is_small or call.has("textcoords", "xycoords", "**") or not call.flat:
            continue
        spans = [extent(call.panel, axis) for axis in "xy"]
        is_far = any(
            span and not 2 * span[0] - span[1] <= at <= 2 * span[1] - span[0]
            for at, span in zip(offset, spans, strict=True)
        )
        is_limited = having(call.panel.calls, "plt.xlim", "plt.ylim", "plt.axis", "plt.gca.set")
        edit = Edit("Take it as an offset").set(call, "textcoords", "'offset points'")
        is_sure = is_far and not is_limited
        why = "Without `textcoords`, this is a place in the data."
        yield Mistake(node, why, edit, certainty="evident" if is_sure else "doubtful")


@rule("misdraws", "mend-legend", "mend-colours")
def legend_out_of_order(program: Program) -> Iterator[Mistake]:
    """The names given to `legend` are a set, or in another order than the series that bear them."""
    for call in program.named("plt.legend"):
        node = call.argument("labels")
        if not (node and call.panel) or call.has("handles"):
            continue
        source, names = program.origin(node), call.data("labels").texts
        own = [drawn.literal("label") for drawn in call.earlier(having(call.panel.drawn, *CURVES))]
        is_all = len(own) == len(call.panel.drawn) and all(isinstance(name, str) for name in own)
        if isinstance(source, ast.Set):
            edit = Edit("Make it a list").replace(source, "[", *listed(source.elts), "]")
            yield Mistake(node, "A set has no order, so the names go to any series.", edit)
        elif is_all and names != own and sorted(names) == sorted(own):
            edit = Edit("Let each series keep its label").drop(call, call.named.get("labels", node))
            yield Mistake(node, "These names go to the series in the order of drawing.", edit)


@rule("misdraws", "mend-tick-labels", "unsquash-data", "df.plot@x")
def x_drawn_as_series(program: Program) -> Iterator[Mistake]:
    """A table is plotted whole, so its column of years or times is one of the series."""
    for call in program.named("df.plot"):
        table = call.table
        if not (table and table.closed) or call.has("x", "y", "subplots", "**") or call.node.args:
            continue
        is_counted = table.index is None and len(table.columns) > 1
        name, column = next(iter(table.columns.items()), ("", None))
        is_named = column and column.holds == "number" and _RUNS_ON.fullmatch(name)
        if is_counted and is_named and column and call.kind in ("line", "bar", "barh", "area"):
            values = column.numbers
            rises = column.order == "sorted" or (values is not None and (np.diff(values) > 0).all())
            if rises:
                edit = Edit("Draw against it").set(call, "x", repr(name))
                yield Mistake(call.node, f"{name!r} is drawn as a series.", edit)


@rule("misdraws", "mend-no-effect", "mend-empty-plot", "plt.bar_label", "plt.text")
def values_beside_bars(program: Program) -> Iterator[Mistake]:
    """A loop writes each bar's value with x and y the wrong way round."""
    for call in program.named("plt.text"):
        loop = call.loops[-1] if call.loops else None
        counting = program.call_of(loop.iter) if isinstance(loop, ast.For) else None
        bars = having(call.panel.drawn, "plt.bar", "plt.barh") if call.panel else []
        if not (counting and counting.method == "enumerate" and len(bars) == 1 and call.flat):
            continue
        names = [
            getattr(node, "id", "") for node in getattr(getattr(loop, "target", 0), "elts", [])
        ]
        is_level, given = bars[0].name == "plt.barh", call.node.args[:2]
        lengths = bars[0].argument("width" if is_level else "height")
        if len(names) != 2 or len(given) != 2 or not (lengths and counting.node.args):
            continue
        wrong = [{name} for name in (names if is_level else names[::-1])]
        is_own = program.text(lengths) == program.text(counting.node.args[0])
        if is_own and [names_in([node]) for node in given] == wrong:
            edit = Edit("Swap x and y").replace(given[0], given[1]).replace(given[1], given[0])
            yield Mistake(given[0], "These places are those of bars that lie the other way.", edit)


@rule("misdraws", "plt.axvline", "plt.axhline", "unsquash-data")
def mean_across_histogram(program: Program) -> Iterator[Mistake]:
    """The mean of a histogram's values is marked along the axis of the counts."""
    for call in program.named("plt.axhline"):
        drawn = having(call.panel.drawn, "plt.hist") if call.panel and not call.panel.many else []
        node = call.argument("y")
        middle = program.call_of(program.origin(node)) if node else None
        if not (middle and middle.method in ("mean", "median") and len(drawn) == 1):
            continue
        of, values = next(iter(middle.node.args), middle.receiver), drawn[0].argument("x")
        is_own = of and values and program.text(of) == program.text(values)
        if is_own and not drawn[0].has("orientation") and not call.has("xmin", "xmax"):
            edit = Edit("Use `axvline`").rename(call.node.func, "axvline")
            edit = edit.rename(call.named["y"], "x") if "y" in call.named else edit
            yield Mistake(call.node.func, "The values run along x, and the counts along y.", edit)


@rule("misdraws", "mend-empty-plot", "fill-empty-figure")
def order_of_other_names(program: Program) -> Iterator[Mistake]:
    """`order` spells the categories otherwise than the data, so their places stay empty."""
    for call in program.plotting:
        node = call.argument("order") if call.name.startswith("sns.") else None
        held = [text for axis in "xy" for text in call.data(axis).texts]
        spelt = {text.strip().lower(): text for text in held}
        items = getattr(program.origin(node), "elts", []) if node else []
        slips = {
            item: spelt[name.lower()]
            for item in items
            if isinstance(name := program.literal(item), str)
            and name not in held
            and name.lower() in spelt
        }
        if node and slips:
            edit = Edit("Spell them as the data does")
            for item, text in slips.items():
                edit.replace(item, repr(text))
            yield Mistake(node, "The data spells these names otherwise.", edit)
