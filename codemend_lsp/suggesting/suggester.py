"""Ranked edits for a request."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from codemend_lsp.catalog.cookbook import element_of, function_of, is_element
from codemend_lsp.errors import Refusal
from codemend_lsp.planning.unpacking import labelled, unpacked
from codemend_lsp.ranking.labels import Stance
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import Change, composed
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.script.branches import runs_of
from codemend_lsp.suggesting.accounting import accounted, with_asides_done
from codemend_lsp.suggesting.branching import in_every_branch
from codemend_lsp.suggesting.combining import Combiner
from codemend_lsp.suggesting.declining import other_library
from codemend_lsp.suggesting.elsewhere import drawer_of
from codemend_lsp.suggesting.guarding import lost_name, sound
from codemend_lsp.suggesting.layers import layer
from codemend_lsp.suggesting.likely import likely_changes
from codemend_lsp.suggesting.next_steps import next_steps
from codemend_lsp.suggesting.one_wish import for_wish
from codemend_lsp.suggesting.opening import of_named_file
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion, distinct
from codemend_lsp.suggesting.suspicions import with_repair
from codemend_lsp.suggesting.symptoms import with_stories
from codemend_lsp.understanding.intent import WISHING, Intent
from codemend_lsp.understanding.reading import understand

__all__ = ["Query", "Suggester"]

LONGEST_REQUEST = 2000  # characters
MOST_WISHES = 20
NOTHING_FITS = "Nothing fits that request. Say what should change in the plot."
NOTHING_NEXT = "Nothing to suggest here. Say what should change in the plot."
ALREADY_SO = "The script does that already."
LEFT_ALONE = "That asks for no change, so the script stays as it is."
A_QUESTION = "That is a question, and changes nothing. Say what should change in the plot."
_SURE = 0.5
# Who rules out one of these has ruled out the others as a cure for a complaint.
_SAME_MEANS = (
    {"plt.xticks@rotation", "plt.tick_params@labelrotation", "plt.gcf.autofmt_xdate"},
    {"plt.legend@bbox_to_anchor", "legend-clear"},
)
_BY_HANDLE = ("plt.legend@handles", "plt.legend@reverse")


class Suggester:
    """Its rows are lazy: an edit is built only when it is asked for."""

    def __init__(self, ranker: Ranker) -> None:
        self._ranker = ranker
        self.intents = lru_cache(maxsize=4)(self._intents)

    def suggest(self, query: Query) -> Iterator[Suggestion]:
        """Best first; a score never rises down the list."""
        self.intents(query)  # refuses now, not when the first row is taken
        return _falling(distinct(self._quietly(query)))

    def within(self, query: Query, element: str) -> Iterator[Suggestion]:
        rows = layer(self._ranker, query, self.main_intent(query), element)
        return _falling(distinct(row for row in rows if not lost_name(query.script, row.changes)))

    def main_intent(self, query: Query) -> Intent:
        """The first wish, else the first part."""
        intents = self.intents(query)
        return next((intent for intent in intents if intent.is_wish), intents[0])

    def why_nothing(self, query: Query) -> str:
        """For a request that has no suggestion."""
        stances = {intent.stance for intent in self.intents(query)}
        try:
            next(self._sound_rows(query), None)
        except Declined as cause:
            return str(cause)
        except AlreadySo:
            return ALREADY_SO
        except Unfit:
            pass
        if not query.request.strip():
            return NOTHING_NEXT
        if stances.isdisjoint(WISHING) and stances != {Stance.BACKGROUND}:
            return A_QUESTION if Stance.ASK in stances else LEFT_ALONE
        intent = self.main_intent(query)
        drawer = drawer_of(query.script, intent.target.figure, query.sources.folder)
        return drawer.cause if drawer and not intent.actions.unrelated else NOTHING_FITS

    def _intents(self, query: Query) -> tuple[Intent, ...]:
        if len(query.request) > LONGEST_REQUEST:
            size = len(query.request)
            raise Refusal(f"The request has {size:,} characters; the limit is {LONGEST_REQUEST:,}.")
        intents = understand(self._ranker, query.request.strip(), query.setting)
        if (count := sum(intent.is_wish for intent in intents)) > MOST_WISHES:
            raise Refusal(f"The request holds {count} wishes; the limit is {MOST_WISHES}.")
        return with_stories(intents)

    def _quietly(self, query: Query) -> Iterator[Suggestion]:
        with suppress(Unfit):
            intents = self.intents(query)
            yield from with_repair(query, intents, accounted(query, intents, self._whole_rows))

    def _whole_rows(self, query: Query) -> Iterator[Suggestion]:
        return with_asides_done(query, self.intents(query), self._sound_rows)

    def _sound_rows(self, query: Query) -> Iterator[Suggestion]:
        figure = self.main_intent(query).target.figure
        runs = runs_of(query.script, figure) if figure and not query.pointed else ()
        rows = in_every_branch(query, runs, self._rows) if runs else self._rows(query)
        yield from sound(query.script, rows)

    def _rows(self, query: Query) -> Iterator[Suggestion]:
        if cause := other_library(query):
            raise Declined(cause)
        opened = of_named_file(query, self.suggest)
        if chart := next(opened, None):
            yield from chain([chart], opened)
            return
        intents = self.intents(query)
        if first := _spelt_out(query, intents):
            for row in self._rows(query.after(first)):
                changes = composed(query.script.text, first, row.changes)
                yield replace(row, changes=changes, anchors=())
        elif not query.request.strip():
            unasked = likely_changes if query.pointed else next_steps
            yield from unasked(self._ranker, query, intents[0])
        elif {"pandas", "seaborn"} & query.script.modules.keys() or query.sources.live:
            from codemend_lsp.suggesting.charts import with_charts  # few other scripts need it

            yield from with_charts(self._for_wishes(query, intents), query, intents, self.suggest)
        else:
            yield from self._for_wishes(query, intents)

    def _for_wishes(self, query: Query, intents: Sequence[Intent]) -> Iterator[Suggestion]:
        wishes = [intent for intent in intents if intent.is_wish]
        if len(wishes) > 1:
            yield from Combiner(self._ranker, query, wishes, _kept(intents)).suggestions()
        elif wishes:
            yield from self._for_one(query, wishes[0], _kept(intents))

    def _for_one(self, query: Query, wish: Intent, kept: frozenset[str]) -> Iterator[Suggestion]:
        rows = for_wish(self._ranker, query, wish, kept)
        try:
            first = next(rows, None)
        except AlreadySo:
            function = function_of(next(wish.actions.best())[0])
            is_name = wish.is_bare and wish.manner != "off"
            if not (is_name and function in query.scenes(wish)[0].functions):
                raise
            yield from layer(self._ranker, query, wish, function)  # "legend" opens its options
        else:
            yield from chain([first] if first else [], rows)


def _spelt_out(query: Query, intents: Sequence[Intent]) -> list[Change]:
    """What must change first, for the series that the request names to be told apart."""
    figure, wishes = intents[0].target.figure, [one for one in intents if one.is_wish]
    if figure is None:
        return []
    if any(one.names_series for one in wishes) and (changes := unpacked(query.script, figure)):
        return changes
    return labelled(query.script, figure) if any(map(_needs_labels, wishes)) else []


def _needs_labels(wish: Intent) -> bool:
    return element_of(wish.label) in _BY_HANDLE or wish.label == "legend-omit"


def _kept(intents: Sequence[Intent]) -> frozenset[str]:
    """The elements that the request protects everywhere."""
    keeping = (one for one in intents if one.stance == Stance.KEEP and not one.target.singles_out)
    leading = (next(intent.actions.labels()) for intent in keeping if not intent.target.named)
    stating = {one.label for one in intents if one.is_wish and not one.values.is_empty}
    # The width of a figure may change while its height stays, though they are one element.
    shared = {element_of(label) for label in stating if not is_element(label)}
    # "This one red, the rest stay blue" protects only the rest.
    shared |= {one.label for one in intents if one.label in stating and one.target.singles_out}
    kept = frozenset(element_of(label) for label, belief in leading if belief > _SURE) - shared
    asked = {one.label for one in intents if one.stance == Stance.DO}
    return kept.union(*(means - asked for means in _SAME_MEANS if means & kept))


def _falling(rows: Iterable[Suggestion]) -> Iterator[Suggestion]:
    ceiling = 1.0
    for row in rows:
        yield row if row.score <= ceiling else replace(row, score=ceiling)
        ceiling = min(ceiling, row.score)
