"""Series that are tangled, hidden behind each other, or stacked wrongly."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterator

import numpy as np

from codemend_lsp.checks.editing import Edit, Fresh, Part
from codemend_lsp.checks.reading.data import Data, Table
from codemend_lsp.checks.reading.frames import date_order
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call, Panel
from codemend_lsp.checks.rule import Certainty, Mistake, rule
from codemend_lsp.checks.wording import having, on_same_axes, shown

_RUNS_ON = re.compile(
    r"(?<![a-z])(?:year|month|week|day|date|time|hour|minute|age|dose|epoch|step)", re.I
)
_SMOOTH = 0.5  # the correlation of neighbours above which values follow a path


def _joins_points(call: Call) -> bool:
    style = call.literal("fmt" if call.name != "df.plot" else "style")
    style = style if isinstance(style, str) else ""
    line = call.literal("linestyle") if call.has("linestyle") else "-"
    marked = (
        re.search(r"[.,ov^<>1-48spP*hH+xXDd|_]", re.sub(r"-\.|C\d", "", style)) and len(style) < 5
    ) or style == "none"
    unknown = call.starred or (call.has("fmt") and not style) or line is None
    return (
        not unknown
        and line not in ("", " ", "none", "None")
        and call.literal("linewidth") != 0
        and (not marked or bool(re.search("[-:]", style)) or call.has("linestyle"))
    )


def _tangle(x: Data, y: Data, name: str) -> Certainty | None:
    """How sure it is that a line should have run from left to right, and is not a route."""
    across, up = x.numbers, y.numbers
    is_years = across is not None and across.min() > 1500 and across.max() < 2200
    runs_on = x.holds == "date" or is_years or bool(_RUNS_ON.search(name))
    if across is None or (len(x.shape or ()) != 1 and x.form != "view") or not x.exact:
        order = date_order(x) if x.holds == "date" else x.order
        sure = order == "unsorted" and (runs_on or not x.column)
        return "evident" if sure else None if order == "sorted" else "doubtful"
    steps = np.diff(across)
    if len(across) < 4 or (steps >= 0).all() or (steps <= 0).all():
        return None
    centred = across - across.mean()
    follows = (centred[1:] * centred[:-1]).sum() / (centred**2).sum() > _SMOOTH
    if across[0] == across[-1] or len(set(across)) < 0.7 * len(across):
        return "doubtful"
    if runs_on or follows:
        return "evident" if runs_on and (is_years or not follows) else "doubtful"
    if up is None or len(up) != len(across):
        return "evident" if x.random and name else "doubtful"
    smoother = np.abs(np.diff(up[np.argsort(across)])).sum() < 0.7 * np.abs(np.diff(up)).sum()
    return "evident" if smoother and (name or x.random) else "doubtful"


@rule("misdraws", "sort-line")
def unsorted_line(program: Program) -> Iterator[Mistake]:
    """A line joins points whose x is not in order, so it doubles back."""
    for call in program.named("df.plot"):
        holder, index = call.table_node, getattr(call.owner, "index", None)
        if (
            holder
            and index
            and call.kind == "line"
            and not call.has("x")
            and _joins_points(call)
            and index.holds in ("number", "date")
        ):
            made = program.call_of(program.origin(holder))
            counted = made and made.method == "value_counts" and not made.has("sort")
            if counted or _tangle(index, Data(""), index.column) == "evident":
                why = "The index is not in order, so the line doubles back."
                yield Mistake(
                    holder, why, Edit("Sort by the index").append(holder, ".sort_index()")
                )
    for call in program.named(*CURVES[:-1], "plt.fill_between", "plt.errorbar", "df.plot"):
        x, y = call.argument("x"), call.argument("y1" if call.name == "plt.fill_between" else "y")
        plain = call.panel and call.panel.projection == "" and call.kind in ("", "line")
        if (
            not (x and plain and _joins_points(call))
            or call.data("x").holds in ("text", "numerals", "date text")
            or call.data("x").single
        ):
            continue
        name = "" if isinstance(x, ast.List | ast.Tuple | ast.Call) else program.text(x)
        if certainty := _tangle(call.data("x"), call.data("y"), name):
            why = f"{shown(program, x)} is not in order, so the line doubles back."
            yield Mistake(x, why, _sorted(program, call, x, y), certainty=certainty)


def _sorted(program: Program, call: Call, x: ast.expr, y: ast.expr | None) -> Edit | None:
    edit, column = Edit("Sort the points by x"), call.data("x").column
    if call.name == "df.plot" or call.has("data"):
        holder = call.argument("data") or call.table_node
        return edit.append(holder, ".sort_values(", x, ")") if holder else None
    others = [
        node
        for name in ("y2", "yerr", "xerr", "where")
        if (node := call.argument(name)) and not program.data(node).single
    ]
    nodes = [x, *([y] if y else []), *others]
    tables = {getattr(getattr(node, "value", None), "id", None) for node in nodes}
    if (
        len(tables) == 1
        and column
        and isinstance(table := getattr(x, "value", None), ast.Name)
        and isinstance(program.thing(table), Table)
    ):
        edit.before(call.statement, Fresh("ordered"), " = ", table, f".sort_values({column!r})")
        for node in nodes:
            edit.replace(getattr(node, "value", node), Fresh("ordered"))
        return edit
    if y and program.data(x).form == "view":
        return edit.replace(x, "*zip(*sorted(zip(", x).append(y, ")))")
    flat: list[Part] = [x] if len(program.data(x).shape or ()) == 1 else ["np.ravel(", x, ")"]
    edit.before(call.statement, Fresh("order"), " = np.argsort(", *flat, ")")
    for node in nodes:
        is_array = program.data(node).form == "array"
        edit.replace(
            node, *([node] if is_array else ["np.asarray(", node, ")"]), "[", Fresh("order"), "]"
        )
    return edit


def _bars(panel: Panel, name: str) -> list[Call]:
    """Where they all stand at the same places."""
    bars = [call for call in having(panel.drawn, name) if call.panel is panel]
    places = {ast.dump(call.node.args[0]) if call.node.args else "" for call in bars}
    together = all(
        call.beside(bars[0]) and not call.starred and len(call.node.args) > 1 for call in bars
    )
    saved = having(panel.figure.calls, "plt.savefig", "plt.cla")
    return (
        bars
        if len(bars) > 1 and len(places) == 1 and together and not bars[-1].earlier(saved)
        else []
    )


@rule(
    "misdraws",
    "group-bars",
    "stack-bars",
    "reveal-hidden-series",
    "mend-empty-plot",
    "fill-empty-figure",
)
def bars_cover_bars(program: Program) -> Iterator[Mistake]:
    """Two sets of bars stand at the same places, so one hides the other."""
    for panel in program.panels():
        for name, base, side in (("plt.bar", "bottom", "width"), ("plt.barh", "left", "height")):
            bars = _bars(panel, name)
            if not bars or any(
                call.has(base, "bottom", "alpha", "align", "zorder", "fill", "facecolor", "hatch")
                for call in bars
            ):
                continue
            if len({ast.dump(call.argument(side) or ast.Pass()) for call in bars}) > 1:
                continue
            sizes = [program.data(call.node.args[1]).numbers for call in bars]
            known = [
                size
                for size in sizes
                if size is not None and len(size) == len(sizes[0] if sizes[0] is not None else ())
            ]
            hides = len(known) == len(bars) and any(
                len(a) > 1 and ((b >= a) & (a > 0)).any() for a, b in itertools.pairwise(known)
            )
            stacked = Edit("Stack them")
            for count, call in enumerate(bars[1:], 1):
                stacked.set(
                    call, base, *_sum_of(program, [other.node.args[1] for other in bars[:count]])
                )
            meant = (
                stacked
                if re.search("stack", program.source.text, re.I)
                else _side_by_side(program, bars, side)
            )
            why = "These bars stand at the same places as those before, and hide some of them."
            yield Mistake(bars[1].node, why, meant, certainty="evident" if hides else "doubtful")


def _side_by_side(program: Program, bars: list[Call], side: str) -> Edit:
    edit, places = Edit("Put them side by side"), bars[0].node.args[0]
    width, data = round(0.8 / len(bars), 2), program.data(places)
    if len(bars) == 2 and data.holds != "number":
        for call, sign in zip(bars, ("-", ""), strict=True):
            edit.set(call, side, f"{sign}{width}").set(call, "align", "'edge'")
        return edit
    numbers = data.holds == "number"
    spots: list[Part] = ["np.array(", places, ")"] if numbers else ["np.arange(len(", places, "))"]
    if numbers and data.form == "array":
        spots = [places]
    for index, call in enumerate(bars):
        shift = (index - (len(bars) - 1) / 2) * width
        edit.replace(
            call.node.args[0], *spots, f" {'-' if shift < 0 else '+'} {abs(shift):g}" * bool(shift)
        )
        edit.set(call, side, str(width))
    ticks = "xticks" if side == "width" else "yticks"
    return (
        edit
        if numbers
        else edit.after(
            bars[-1].statement,
            *on_same_axes(bars[-1], ticks, f"set_{ticks}"),
            "(",
            *spots,
            ", ",
            places,
            ")",
        )
    )


def _sum_of(program: Program, nodes: list[ast.expr]) -> list[Part]:
    parts: list[Part] = [nodes[0]]
    for node in nodes[1:]:
        parts += [" + ", node]
    if len(nodes) > 1 and program.data(nodes[0]).form not in ("array", "series"):
        parts[:1] = ["np.array(", nodes[0], ")"]
    return parts


@rule("misdraws", "stack-bars", "reveal-hidden-series")
def stack_skips_a_layer(program: Program) -> Iterator[Mistake]:
    """A layer of stacked bars stands on the layer below alone, not on the sum of all below."""
    for panel in program.panels():
        for name, base in (("plt.bar", "bottom"), ("plt.barh", "left")):
            bars = _bars(panel, name)
            layers = [call.node.args[1] for call in bars]
            if len(bars) < 3 or bars[0].has(base) or not bars[1].has(base):
                continue
            for count, call in enumerate(bars[2:], 2):
                node = call.argument(base)
                if node and any(ast.dump(node) == ast.dump(layer) for layer in layers[:count]):
                    edit = Edit("Stand it on their sum").replace(
                        node, *_sum_of(program, layers[:count])
                    )
                    yield Mistake(
                        node, "This is the height of one layer, not of all those below.", edit
                    )


@rule("misdraws", "reveal-hidden-series")
def histogram_covers_histogram(program: Program) -> Iterator[Mistake]:
    """Opaque histograms overlap, so one hides the other."""
    for panel in program.panels():
        both = having(panel.drawn, "plt.hist")
        if (
            len(both) < 2
            or panel.many
            or any(
                c.has("alpha", "histtype", "**", "bottom", "fill", "weights", "facecolor")
                or not c.beside(both[0])
                for c in both
            )
        ):
            continue
        first, second = (call.data("x").numbers for call in both[:2])
        if (
            first is None
            or second is None
            or both[1].earlier(having(panel.figure.calls, "plt.savefig", "plt.cla"))
        ):
            continue
        low, high = np.percentile(second, [5, 95])
        if ((low < first) & (first < high)).mean() > 0.25:
            edit = Edit("Make them see-through")
            for call in both:
                edit.set(call, "alpha", "0.5")
            yield Mistake(
                both[1].node, "This histogram is opaque, and hides part of the one before.", edit
            )


@rule("misdraws", "mend-empty-plot", "fill-empty-figure")
def gaps_in_boxes(program: Program) -> Iterator[Mistake]:
    """One missing value leaves a box plot empty."""
    for call in program.named("plt.boxplot"):
        given = call.argument("x")
        for node in (
            given.elts
            if isinstance(given, ast.List | ast.Tuple) and program.data(given).items
            else [given]
        ):
            data = program.data(node)
            values = (
                data.value
                if data.known and data.holds == "number" and len(data.shape or ()) == 1
                else []
            )
            if node and any(value is None or value != value for value in values):
                kept: list[Part] = (
                    [node, ".dropna()"]
                    if data.form == "series"
                    else ["[value for value in ", node, " if not np.isnan(value)]"]
                )
                yield Mistake(
                    node,
                    f"{shown(program, node)} has missing values, so nothing is drawn for it.",
                    Edit("Leave them out").replace(node, *kept),
                )


@rule("misdraws", "mend-colours", "mend-legend")
def twin_lines_alike(program: Program) -> Iterator[Mistake]:
    """Each of two twin Axes starts the colours afresh, so both lines are blue."""
    for twin in program.panels():
        pair = [having(panel.drawn, *CURVES) for panel in (twin.twin_of, twin) if panel]
        if len(pair) == 2 and all(
            len(calls) == 1 and not calls[0].has("fmt", "color", "linestyle", "marker", "**")
            for calls in pair
        ):
            edit = Edit("Give it the next colour").set(pair[1][0], "color", "'C1'")
            yield Mistake(
                pair[1][0].node,
                "This line has the same colour as that of the other Axes.",
                edit,
                certainty="doubtful",
            )
