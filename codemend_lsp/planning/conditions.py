"""A way's `on` and `when`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache

from codemend_lsp.catalog.cookbook import Way
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Panel
from codemend_lsp.facts.plotted import is_sideways, plotted
from codemend_lsp.facts.series import calls_on, loops_of, panels_of, role_of
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.data_sorts import MAKES_DATES, count_of, is_one_series, sort_of
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import of_stated_colour, select
from codemend_lsp.planning.typesetting import has_maths, scripted
from codemend_lsp.ranking.labels import PLAIN_MANNERS, Tag
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.understanding.values import overlaps

_CORRELATES = re.compile(r"\.corr(coef)?\(")
_MOVES_BARS = re.compile(r"\.set_(?:xy?|y|height|width)\(|\.set\((?:x|y|height|width)=")
_WHOLE = re.compile(r"confusion_matrix|crosstab|randint|integers|poisson|\[\s*\d+,")
_FRACTIONAL = re.compile(r"\d\.\d|/|normalize|mean|corr")
_WHITE_GRID = re.compile(r"darkgrid|ggplot|seaborn-v0_8['\"]|\.set(_theme)?\(\)")
_OUTLINES = re.compile(r"\b(?:fill=False|edgecolor=|ec=)")
_GROUPED = re.compile(r"\.groupby\((?:[^()]|\([^()]*\))*\)(?:\[.*\]|\.\w+)?(?:\.plot)?$")
_OF_CALL = ("call@", "lowers@", "raises@", "looped", "kept", "one-series")
_LYING = ("'horizontal'",)
_DATES = re.compile(r"(?<![a-z])[Dd]ate|Timestamp|period_range|resample\(|\d{4}-\d\d-\d\d")


@cache
def _is_named(names: tuple[str, ...], function: str, kind: str) -> bool:
    return any(
        function.startswith(name[:-1])
        if name.endswith("*")
        else name in (function, f"{function}:{kind}") or catalog().in_family(name, function, kind)
        for name in names
    )


def calls_named(calls: Sequence[Call], names: Sequence[str]) -> list[Call]:
    key = tuple(names)
    return [call for call in calls if _is_named(key, call.function, call.kind)]


@lru_cache(maxsize=4)  # asked once for each call of a panel
def uses_pyplot(scene: Scene, panel: Panel | None) -> bool:
    figure = scene.figure
    if figure is None or panel is None:
        return True
    if panel.many or panel.expression is None:
        # pandas may make a panel and its twin at once, and leaves the twin current.
        is_passed = any(one.twin_of is panel and one.made is panel.made for one in figure.panels)
        return not (panel.many or is_passed)
    if len(panels_of(figure)) > 1:
        return False
    own = calls_on(panel, figure)
    own = [call for call in own if call.function.startswith("plt.") and role_of(call) != "create"]
    return bool(own) and all(call.pyplot for call in own)


def _is_labelled(scene: Scene) -> bool:
    for call in scene.calls:
        if role_of(call) in ("draw", "mark"):
            if any(call.argument(name) for name in ("label", "hue")):
                return True
            if call.function == "plt.stackplot" and call.argument("labels"):
                return True
            if call.function == "df.plot" and call.kind not in ("scatter", "box", "hexbin"):
                return True
        elif call.function == "plt.legend" and any(
            not a.keyword or a.name == "labels" for a in call.arguments
        ):
            return True
    return False


def _counts_along(scene: Scene) -> str:
    """The axis that shows plain counts of rows, if one does."""
    for call in calls_named(scene.calls, ["histograms", "sns.countplot"]):
        if not any(map(call.argument, ("density", "weights", "stat", "cumulative", "histtype"))):
            is_turned = call.argument("orientation") or (
                call.argument("y") and call.function[0] == "s"
            )
            return "x" if is_turned else "y"
    return ""


def _all_panels(scene: Scene) -> tuple[Panel, ...]:
    return panels_of(scene.figure) if scene.figure else ()


def _spreads(scene: Scene, axis: int) -> bool:
    """Whether the panels may lie in more than one row (0) or column (1)."""
    panels = _all_panels(scene)
    is_unknown = any(panel.many or (not panel.cell and len(panels) > 1) for panel in panels)
    return is_unknown or len({panel.cell[axis] for panel in panels if panel.cell}) > 1


def _bars_lie(scene: Scene) -> set[bool]:
    """For each plot, whether it is horizontal bars; nothing where there are other plots too."""
    drawn = [call for call in scene.calls if role_of(call) == "draw"]
    bars = calls_named(drawn, ["bars"])
    return {is_sideways(call) for call in bars} if len(bars) == len(drawn) else set()


def _is_beyond_names(scene: Scene) -> bool:
    """Whether the number stated is no place on the axis that holds the bars' names."""
    bars = calls_named(scene.calls, ["bars"])
    names = [m.names for call in bars for m in scene.members(call) if m.sort == "category"]
    stated = [literal_of(one.source) for one in scene.values.of("number")[:1]]
    is_named = names and names[0] and all(isinstance(name, str) for name in names[0])
    is_far = (isinstance(n, int | float) and n >= len(names[0]) for n in stated)
    return bool(is_named) and any(is_far)


def _is_half_labelled(scene: Scene) -> bool:
    labels = calls_named(scene.calls, ["plt.bar_label"])
    bars = calls_named(scene.calls, ["plt.bar", "plt.barh"])
    return 0 < len(labels) < len(bars) and not loops_of(labels) and len(scene.target.panels) == 1


def _holds_whole_numbers(scene: Scene) -> bool:
    """Whether a heatmap's data is counts, or is written out without a decimal."""
    made = (_making(scene, call, "data") for call in calls_named(scene.calls, ["sns.heatmap"]))
    return any(_WHOLE.search(code) and not _FRACTIONAL.search(code) for code in made)


def _has_paired_bars(scene: Scene) -> bool:
    """Whether sets of bars stand side by side, shifted from common places."""
    bars = calls_named(scene.calls, ["plt.bar", "plt.barh"])
    places = (call.arguments[0].value.text for call in bars if call.arguments)
    return len(scene.target.panels) == 1 and any(
        re.search(r"\w\)? ?[-+] ?[\w(]", p) for p in places
    )


def _would_hide_grid(scene: Scene) -> bool:
    """Whether white is asked for where the style draws its grid in white."""
    styles = (scene.script.text[slice(*c.span)] for c in scene.calls if role_of(c) == "style")
    is_white = any(one.source == "'white'" for one in scene.values.of("colour"))
    return is_white and any(map(_WHITE_GRID.search, styles))


def _is_one(scene: Scene, measure: str) -> bool:
    called = scene.values.measures.get(measure)
    return called is not None and called.source == "1"


def _has_dated_bars(scene: Scene) -> bool:
    bars = calls_named(scene.calls, ["plt.bar"])
    return any(MAKES_DATES.search(_making(scene, call, "x")) for call in bars)


def _has_dated_x(scene: Scene) -> bool:
    """Whether lines or points stand at dates, and not at the months' numbers."""
    return _draws(scene, ["lines", "points", "areas", "plt.bar"], "xs", "dates")


def _draws(scene: Scene, names: Sequence[str], role: str, sort: str) -> bool:
    return any(sort_of(scene, call, role) == sort for call in calls_named(scene.calls, names))


def _formats_days(scene: Scene) -> bool:
    stated = scene.values.of("dateformat")
    return any(code in one.source for one in stated for code in ("%d", "%a", "%A", "%H"))


def _has_worded_x(scene: Scene) -> bool:
    """Whether the x data is a list of words, which matplotlib places from 0."""
    for call in calls_named(scene.calls, ["lines", "points", "areas", "plt.bar"]):
        source = plotted(call, "xs") or ""
        variable = scene.script.variable(source, call.span.start)
        made = variable.value.literal if variable else literal_of(source)
        if isinstance(made, list | tuple) and made:
            return all(isinstance(one, str) and one.isalpha() for one in made)
    return False


def _making(scene: Scene, call: Call, name: str) -> str:
    """The code that gives an argument its value."""
    source = argument.value.text if (argument := call.argument(name)) else ""
    variable = scene.script.variable(source, call.span.start)
    return variable.value.text if variable else source


def _has_subgroups(scene: Scene) -> bool:
    """Whether a `hue` divides the categories, and does not only colour them."""
    for call in scene.calls:
        hue, *axes = (a and a.value.text for a in map(call.argument, ("hue", "x", "y")))
        if hue and hue not in axes:
            return True
    return False


def _is_constrained(scene: Scene) -> bool:
    """Whether a layout engine places the panels each time that they are drawn."""
    makers = calls_named(scene.calls, ["plt.subplots", "plt.figure", "plt.subplot_mosaic"])
    is_asked = any(
        call.argument("layout") or call.argument("constrained_layout") for call in makers
    )
    return is_asked or "plt.gcf.set_layout_engine" in scene.functions


def _has_outlined_shape(scene: Scene) -> bool:
    calls = calls_named(scene.calls, ["plt.gca.add_patch*"])
    sources = (_making(scene, c, "p") + scene.script.text[slice(*c.span)] for c in calls)
    return any(map(_OUTLINES.search, sources))


def is_per_group(call: Call) -> bool:
    """Whether pandas draws once for each group, and returns a Series of Axes."""
    return call.function == "df.plot" and _GROUPED.search(call.receiver) is not None


def _has_grid_legend(scene: Scene) -> bool:
    """Whether a seaborn grid makes a legend for its `hue`."""
    if "sns.FacetGrid" in scene.functions:
        return "sns.FacetGrid.add_legend" in scene.functions
    switches = (call.argument("legend") for call in calls_named(scene.calls, ["facets"]))
    if switch := next(filter(None, switches), None):
        return switch.value.literal is not False
    return "sns.catplot" not in scene.functions or _has_subgroups(scene)


def _states_text(scene: Scene) -> bool:
    colours = [one.span for one in scene.values.of("colour")]
    return any(not overlaps(one.span, colours) for one in scene.values.quoted("text"))


def _is_about_every_series(scene: Scene) -> bool:
    """Whether nothing is left for the series meant to be in front of, or behind."""
    shown = [call for call in scene.calls if role_of(call) in ("draw", "mark")]
    is_all = len(shown) > 1 and select(scene, shown) == shown and not scene.target.pick
    return (
        is_all and len({call.function for call in shown}) == 1 and "plt.grid" not in scene.functions
    )


def _miscounts(scene: Scene, axis: str, stated: str, written: str) -> bool:
    """Whether the list stated is not as long as the script's own list of ticks, or of labels."""
    calls = calls_named(scene.calls, [f"plt.{axis}ticks", f"plt.gca.set_{axis}ticklabels"])
    old = [argument.value.literal for call in calls if (argument := call.argument(written))]
    new = [literal_of(one.source) for one in scene.values.of(stated)[:1]]
    return len({len(one) for one in (*old[-1:], *new) if isinstance(one, list | tuple)}) > 1


def _misnames(scene: Scene, axis: str) -> bool:
    """Whether the names stated are not as many as the ticks, or are more than the points."""
    if any(call.function == f"plt.{axis}ticks" and call.argument("ticks") for call in scene.calls):
        return _miscounts(scene, axis, "texts", "ticks")
    bars = "plt.bar" if axis == "x" else "plt.barh"
    calls = calls_named(scene.calls, [bars, "plt.plot", "plt.scatter", "plt.errorbar"])
    counts = [count_of(scene, call, axis) for call in calls]
    names = (literal_of(one.source) for one in scene.values.of("texts")[:1])
    is_known = bool(counts) and all(counts)
    return is_known and any(isinstance(one, list) and len(one) > max(counts) for one in names)


def _writes_values(scene: Scene) -> bool:
    """Whether a loop over the bars, and not only over the panels, writes texts."""
    if "plt.bar_label" in scene.functions or not calls_named(scene.calls, ["bars", "histograms"]):
        return False
    notes = calls_named(scene.calls, ["plt.text", "plt.annotate"])
    return any(
        block.kind == "for" and not (call.panel and block in call.panel.scope)
        for call in notes
        for block in call.statement.blocks
    )


def _goes_back(scene: Scene) -> bool:
    """Whether the direction stated is to the left, or down."""
    places = (one.parts for one in scene.values.of("position")[:1])
    return any(min(float(parts["x"]), float(parts["y"])) < 0.5 for parts in places)


def _names_grids(scene: Scene) -> bool:
    grids = {variable.name for variable in scene.variables if variable.kind == "matrix"}
    return bool(grids & ({d.name for d in scene.data if not d.table} if scene.data else {"x"}))


def _has_panel_each(scene: Scene) -> bool:
    """Whether the figure has an empty panel for each series named."""
    series = [datum for datum in scene.data if datum.tag == Tag.Y]
    calls = scene.figure.calls if scene.figure and len(series) > 1 else ()
    is_empty = calls and not any(role_of(call) == "draw" for call in calls)
    return bool(is_empty) and len(_all_panels(scene)) == len(series)


_TRAITS: Mapping[str, Callable[[Scene], bool]] = {
    "pyplot": lambda scene: all(uses_pyplot(scene, panel) for panel in scene.target.panels),
    "correlated": lambda scene: bool(scene.table and _CORRELATES.search(scene.table.value.text)),
    "counts-up": lambda scene: _counts_along(scene) == "y",
    "counts-across": lambda scene: _counts_along(scene) == "x",
    "moved": lambda scene: _MOVES_BARS.search(scene.script.text) is not None,
    "seaborn-0.13": lambda scene: not scene.versions.before("seaborn", (0, 13)),
    "seaborn": lambda scene: "seaborn" in scene.script.modules,
    "empty": lambda scene: scene.is_empty,
    "panels": lambda scene: sum(1 + p.many for p in _all_panels(scene) if not p.twin_of) > 1,
    "panel-pair": lambda scene: len(scene.target.panels) == 2,
    "over-two-panels": lambda scene: len(_all_panels(scene)) > 2,
    "across": lambda scene: _spreads(scene, 1),
    "down": lambda scene: _spreads(scene, 0),
    "twin": lambda scene: any(panel.twin_of for panel in _all_panels(scene)),
    "polar": lambda scene: any(panel.projection == "polar" for panel in scene.target.panels),
    "3d": lambda scene: any(panel.projection == "3d" for panel in scene.target.panels),
    "labelled": _is_labelled,
    "outside": lambda scene: any(one.also for one in scene.values.of("position")[:1]),
    "grouped": lambda scene: any(map(is_per_group, scene.calls)),
    "texts": _states_text,
    "grid-legend": _has_grid_legend,
    "everything": _is_about_every_series,
    "by": lambda scene: any(datum.tag == Tag.GROUP for datum in scene.data),
    "new-x-count": lambda scene: _miscounts(scene, "x", "numbers", "labels"),
    "new-y-count": lambda scene: _miscounts(scene, "y", "numbers", "labels"),
    "x-names-amiss": lambda scene: _misnames(scene, "x"),
    "y-names-amiss": lambda scene: _misnames(scene, "y"),
    "written-values": _writes_values,
    "backwards": _goes_back,
    "constrained": _is_constrained,
    "outlined": _has_outlined_shape,
    "item": lambda scene: (
        scene.target.item is not None
        or (len(scene.target.pick.ordinals) == 1 and not scene.target.inverted)
    ),
    "two": lambda scene: len(scene.target.pick.names) == 2,
    "some": lambda scene: bool(scene.target.pick),
    "places": lambda scene: bool(scene.target.pick) and not scene.target.pick.threshold,
    "named": lambda scene: scene.target.named,
    "dates": lambda scene: _DATES.search(scene.script.text) is not None,
    "against": lambda scene: len(scene.data) != 1,
    "grids": _names_grids,
    "width-and-height": lambda scene: scene.values.measures.keys() >= {"width", "height"},
    "maths": lambda scene: any(has_maths(call) for call in calls_named(scene.calls, ["plt.title"])),
    "sideways": lambda scene: _bars_lie(scene) == {True},
    "upright": lambda scene: _bars_lie(scene) == {False},
    "beyond-names": _is_beyond_names,
    "half-labelled": _is_half_labelled,
    "whole": _holds_whole_numbers,
    "paired": _has_paired_bars,
    "white-grid": _would_hide_grid,
    "horizontal": lambda scene: any(map(scene.values.is_marked, scene.values.choices(_LYING))),
    "along-x": lambda scene: scene.values.guide.axis == "x",
    "axes-units": lambda scene: bool(scene.values.choices(("'axes fraction'",))),
    "one-row": lambda scene: _is_one(scene, "row"),
    "one-column": lambda scene: _is_one(scene, "column"),
    "dated-x": _has_dated_x,
    "numeric-x": lambda scene: _draws(scene, ["marks"], "xs", "numbers"),
    "matrix-y": lambda scene: _draws(scene, ["plt.plot"], "ys", "matrix"),
    "day-format": _formats_days,
    "worded-x": _has_worded_x,
    "percent-range": lambda scene: any("percent" in r.parts for r in scene.values.of("range")[:1]),
    "dated-bars": _has_dated_bars,
    "plots": lambda scene: scene.values.plots_data,
    "subgroups": _has_subgroups,
    "placed": lambda scene: any(datum.is_placed for datum in scene.data),
    "formula": lambda scene: bool(scene.values.formulas(scene.variables)),
    "panel-each": _has_panel_each,
    "table": lambda scene: scene.names_table and not scene.data,
    "columns": lambda scene: any(d.table for d in scene.data) if scene.data else bool(scene.table),
}


def bound_calls(action: Action, way: Way, within: str = "") -> list[Call]:
    """The calls that a way binds, if it applies. `within` limits them to one function."""
    scene = action.scene
    calls = [c for c in calls_named(scene.calls, way.on) if not within or c.function == within]
    if way.on and not (calls := calls and select(scene, calls)):
        raise Unfit
    if action.manner in ("more", "less") and len(calls) > 1:
        calls = of_stated_colour(scene, calls)
    for condition in way.when:
        options = condition.split("|")
        own = [o for o in options if way.on and o.lstrip("!").startswith(_OF_CALL)]
        if not any(_holds(action, option, None, calls) for option in options if option not in own):
            calls = [c for c in calls if any(_holds(action, option, c, calls) for option in own)]
            if not calls:
                raise Unfit
    return calls


def _holds(action: Action, condition: str, call: Call | None, calls: Sequence[Call]) -> bool:
    if condition.startswith("!"):
        return not _holds(action, condition[1:], call, calls)
    if condition in PLAIN_MANNERS:
        return condition == (action.manner if action.manner in PLAIN_MANNERS else "set")
    if condition == "item" and len(calls) > 1 and action.scene.target.item is None:
        return False
    if condition in _TRAITS:
        return _TRAITS[condition](action.scene)
    if condition == "several":
        return len(calls) > 1
    if condition == "looped":
        return bool(call and loops_of([call]))
    if condition == "one-series":
        return bool(call and is_one_series(call))
    if condition == "kept":
        return bool(call and call.result)
    name, _, keyword = condition.partition("@")
    if name in ("lowers", "raises"):
        level = "lowered" if name == "lowers" else "raised"
        return call is not None and scripted(call, keyword, level) is not None
    if name == "call":
        return call is not None and _has(call, keyword)
    found = calls_named(action.scene.calls, [name])
    if not keyword:
        return bool(found) or any(name in call.elements for call in action.scene.calls)
    return any(_has(call, keyword) for call in found)


def _has(call: Call, keyword: str) -> bool:
    name, _, value = keyword.partition("=")
    if "@" in name:
        return f"{call.function}@{name}" in call.elements
    if name == "kind" and value:
        return call.kind == literal_of(value)
    argument = call.argument(name)
    return argument is not None and (not value or argument.value.literal == literal_of(value))
