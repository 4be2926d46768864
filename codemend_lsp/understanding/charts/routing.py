"""Says how likely a request is to ask for a new chart of a table, and in which of its words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from codemend_lsp.catalog.cookbook import is_new_plot, recipes
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.labels import UNRELATED, Tag
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.understanding.charts.reading import Reading, readings
from codemend_lsp.understanding.charts.spelling import names_of, units_in
from codemend_lsp.understanding.intent import Intent

_CLEAR, _SURE = 0.5, 0.85
# The recipes whose plots the grammar has too.
_ALIKE = """
    plt.plot several-lines line-per-group line-of-counts line-of-running-total area-chart
    plt.stackplot plt.scatter points-per-group points-on-colour-scale bubble-chart points-with-fit
    plt.bar plt.barh new-grouped-bars new-stacked-bars bars-of-counts plt.hist overlaid-histograms
    plt.boxplot plt.violinplot several-boxes several-violins plt.pie pie-of-counts crosstab-heatmap
    df.plot table-as-points table-as-bars table-as-horizontal-bars table-as-stacked-bars
    sns.scatterplot sns.lineplot sns.barplot sns.boxplot sns.violinplot sns.histplot sns.countplot
    horizontal-counts stacked-histogram-per-group facets-of-points facets-of-lines facets-of-bars
    facets-of-boxes facets-of-violins facets-of-histograms facets-of-counts
    table-as-areas table-as-horizontal-stacked-bars table-as-histogram table-as-boxes table-as-pie
    new-stacked-histograms scatter-panels several-point-sets points-of-two-columns
""".split()
# The same, where nothing asks for seaborn's own functions.
_OF_SEABORN = """
    sns.FacetGrid sns.relplot sns.catplot sns.displot catplot-of-bars catplot-of-boxes
    facet-rows-of-points facet-rows-of-lines facet-rows-of-bars facet-rows-of-boxes bars-in-order
    counts-in-order
""".split()


class Belief(NamedTuple):
    """The ranking model's, in four kinds of action."""

    chart: float
    alike: float  # a recipe for a plot that the grammar has too, which would serve arrays
    special: float  # a new plot that the grammar lacks, or nothing to do with plots
    reshaping: float  # a change to what a plot shows


class Asked(NamedTuple):
    readings: list[Reading]
    belief: Belief
    further: tuple[str, ...]  # wishes to answer once the chart is there


def belief_in(intent: Intent) -> Belief:
    chances = intent.actions.probabilities
    return Belief(*(float(chances[places].sum()) for places in _places(intent.actions.ranker)))


@cache
def _places(ranker: Ranker) -> tuple[list[int], ...]:
    special = [
        name
        for name, recipe in recipes().items()
        if is_new_plot(recipe.element) and any(not way.on for way in recipe.ways)
    ]
    reshaping = [name for name, recipe in recipes().items() if recipe.planner == "reshape"]
    kinds = (["chart"], _ALIKE, sorted({*special, UNRELATED}.difference(_ALIKE)), reshaping)
    return tuple([ranker.index[n] for n in labels if n in ranker.index] for labels in kinds)


def without_seaborn(belief: Belief, intents: Sequence[Intent]) -> Belief:
    """For a script and a request that do not name it."""
    index = intents[0].actions.ranker.index
    places = [index[name] for name in _OF_SEABORN if name in index]
    share = min(
        belief.special, max(float(one.actions.probabilities[places].sum()) for one in intents)
    )
    return belief._replace(alike=belief.alike + share, special=belief.special - share)


def of_wish(intent: Intent, tables: Sequence[Table]) -> list[Reading]:
    return readings(intent.actions.ranker.chart_tagger, intent.wish.text, tables)


def of_request(request: str, intents: Sequence[Intent], tables: Sequence[Table]) -> Asked:
    """The ranking model may take "…, highest first" for a wish of its own, so parts are joined."""
    beliefs = {intent: belief_in(intent) for intent in intents}
    main = max(intents, key=lambda intent: beliefs[intent].chart + beliefs[intent].alike)
    # After "a joint plot of a and b", words about its points ask for no scatter plot.
    wishes = (one for one in intents if one.is_wish and not one.actions.unrelated)
    first = next((one for one in wishes if sum(beliefs[one][:3]) > _CLEAR), main)
    if first is not main and beliefs[first].special > _CLEAR:
        return Asked([], beliefs[first], ())
    drawing = [one for one in intents if beliefs[one].chart + beliefs[one].alike > _CLEAR]
    if drawing[1:] and _are_separate([of_wish(intent, tables) for intent in drawing]):
        others = (one.wish.text for one in intents if one.is_wish and one is not drawing[0])
        return Asked(of_wish(drawing[0], tables), beliefs[drawing[0]], tuple(others))
    tagger, further = main.actions.ranker.chart_tagger, []
    found = readings(tagger, request, tables)
    for intent in intents:
        if found and intent is not main and _is_other_action(intent, beliefs[intent]):
            shorter = request.replace(intent.wish.text, " ", 1).strip(" ,;").removesuffix(" and")
            without = readings(tagger, shorter, tables)
            if without and _is_further(intent, found[0], without[0], tables):
                request, found = shorter, without
                further += [intent.wish.text] * intent.is_wish
    return Asked(found, beliefs[main], tuple(further))


def _is_further(intent: Intent, whole: Reading, without: Reading, tables: Sequence[Table]) -> bool:
    """Whether it is a wish for the chart once that is there, and no part of its description."""
    if intent.is_wish and intent.belief > _SURE and whole.chart and without.chart:
        is_written = intent.function == "plt.annotate"
        # The ranking model would have heard a condition on the rows.
        is_misheard = "@" in intent.label and whole.chart.filters != without.chart.filters
        is_unheard = whole.chart == without.chart and intent.names_series
        if is_written or is_misheard or is_unheard:
            return True
    return not (_names_data(intent, tables) or _adds_to(whole, without, intent.wish.text))


def _adds_to(whole: Reading, without: Reading, words: str) -> bool:
    """As "horizontal" and "age on the y axis" do, but not a quoted title that names a column."""
    is_same_data = whole.chart and without.chart and whole.chart.columns == without.chart.columns
    is_quoted = not set(words).isdisjoint('"“‘') or words.count("'") > 1
    is_more_data = whole.linked > without.linked and whole.score > _CLEAR and not is_quoted
    is_clean = len(whole.unread + whole.looks) <= len(without.unread + without.looks)
    return bool((is_same_data or is_more_data) and is_clean and whole.chart != without.chart)


def _are_separate(each: Sequence[Sequence[Reading]]) -> bool:
    """Each part names a mark, and the marks differ or each has all the columns that it needs."""
    best = [found[0] for found in each if found and found[0].is_named and found[0].score > _CLEAR]
    charts = [reading.chart for reading in best if reading.chart]
    are_whole = all(chart.columns[1:] or chart.mark == "histogram" for chart in charts)
    return len(charts) == len(each) and (are_whole or len({chart.mark for chart in charts}) > 1)


def _is_other_action(intent: Intent, belief: Belief) -> bool:
    return sum(belief) <= 1 - _CLEAR and intent.belief >= _CLEAR


def _names_data(intent: Intent, tables: Sequence[Table]) -> bool:
    """Other than in a text to show."""
    texts = intent.wish.spans(Tag.TEXT)
    units = (unit for table in tables for unit in units_in(intent.wish.text, names_of(table)))
    return any(u.hint and not any(text.holds(u.span.start) for text in texts) for u in units)
