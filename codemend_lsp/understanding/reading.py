"""One reading of a whole request, as intents."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot, recipes
from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import Reference, Stance, Tag, subject_marker
from codemend_lsp.ranking.parts import Part
from codemend_lsp.ranking.ranker import Ranker, Ranking
from codemend_lsp.understanding.aiming import compared_targets, in_each_figure, targets_of
from codemend_lsp.understanding.asides import with_asides
from codemend_lsp.understanding.belonging import texts_by_side
from codemend_lsp.understanding.checklists import itemised, with_needs
from codemend_lsp.understanding.confining import confined
from codemend_lsp.understanding.contradictions import against_figure
from codemend_lsp.understanding.date_steps import with_date_step
from codemend_lsp.understanding.details import set_apart
from codemend_lsp.understanding.doubts import doubted
from codemend_lsp.understanding.formatting import with_notations, with_whole_formats
from codemend_lsp.understanding.fragments import rejoined
from codemend_lsp.understanding.guides import placed
from codemend_lsp.understanding.intent import WISHING, Intent
from codemend_lsp.understanding.loose_axes import doubting_axes
from codemend_lsp.understanding.mentions import script_names
from codemend_lsp.understanding.pairing import paired, renamings
from codemend_lsp.understanding.panels import names_a_sort
from codemend_lsp.understanding.percentages import in_axis_units
from codemend_lsp.understanding.redirecting import redirected
from codemend_lsp.understanding.references import (
    compared,
    names_a_mark,
    only_aims,
    points_at_panel,
    repeated,
)
from codemend_lsp.understanding.relating import echo, related
from codemend_lsp.understanding.restyling import RENAMING, for_its_series, is_look
from codemend_lsp.understanding.revising import with_revisions
from codemend_lsp.understanding.setting import Setting
from codemend_lsp.understanding.slants import slanted
from codemend_lsp.understanding.text_lists import for_each_text
from codemend_lsp.understanding.unlike_panels import among_unlike
from codemend_lsp.understanding.unmet import unless_unmet
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import Wish, wish_of

_SURE, _SURE_OF_HALF, _GUESS = 0.8, 0.6, 0.15
_SURE_OF_BACKGROUND, _LIKELY = 0.7, 0.4
_WEIGHED, _OTHER_READING, _RULED_OUT = 12, 0.1, 0.02
_MAY_GATHER = 0.25
_SHORT = 6  # words
_WHOLE = ("plt.figure", "plt.subplots")
_TRAITS = {"polar": "polar", "3d": "'3d'", "twin": "twinx", "panels": "axs"}


def understand(ranker: Ranker, request: str, setting: Setting) -> tuple[Intent, ...]:
    """In the request's order, with what is to be kept, asked or only background."""
    names = script_names(request, setting.script, setting.tables)
    read, label = partial(ranker.read, names=names), partial(_label, ranker, setting)
    whole = rejoined(ranker.read(request, names), request, names, label)
    whole = for_each_text(whole, request, read, label)
    parts = list(itemised(ranker, set_apart(ranker, whole, setting.apart, names), names))
    if (pointed := setting.pointed) and not (setting.subject or pointed.beside):
        call = setting.script.call_at(pointed.offset)
        setting = replace(setting, subject=call.function if call else "")
    reader, intents = _Reader(ranker, names, setting), []
    for part in parts:
        for intent in reader.intents(part, [other for other in parts if other is not part]):
            intents.append(intent)
            reader = reader.after(intent)
    intents = with_revisions(with_needs(with_whole_formats(intents)), setting)
    if all(intent.stance == Stance.BACKGROUND for intent in intents):
        # People seldom type only background, so its likeliest reading is offered as a guess.
        best = max(intents, key=lambda intent: intent.belief)
        guess = replace(best, stance=Stance.DO, sureness=_GUESS)
        intents = [guess if one is best and one.wish.text else one for one in intents]
    guided = placed(with_notations(related(_doubting(list(redirected(intents)))), setting), setting)
    settled = (_settled(one, setting) for one in in_each_figure(doubting_axes(guided), setting))
    return tuple(
        one for whole in settled for each in confined(whole) for one in for_its_series(each)
    )


def _settled(intent: Intent, setting: Setting) -> Intent:
    """With what the figure shows, which the model cannot see."""
    intent = among_unlike(slanted(with_date_step(intent), setting))
    return doubted(unless_unmet(against_figure(in_axis_units(intent, setting), setting)))


def _label(ranker: Ranker, setting: Setting, part: Part) -> str:
    context = setting.script.context(setting.script.figure_at(setting.cursor))
    return next(ranker.score(part.vector, context).labels())[0]


def _doubting(intents: Sequence[Intent]) -> list[Intent]:
    """A part that was passed over may be a wish after all, which the edit would not do."""
    quiet = (one for one in intents if not one.is_wish and not one.actions.unrelated)
    whole = math.prod(1 - one.belief * one.wishing for one in quiet)
    first = next((one for one in intents if one.is_wish), None)
    return [i.less_sure(whole) if i is first else i for i in intents]


@dataclass(frozen=True, slots=True)
class _Reader:
    ranker: Ranker
    names: frozenset[str]
    setting: Setting
    made: frozenset[str] = frozenset()  # what the wishes so far will have added to the script
    gone: frozenset[str] = frozenset()  # the functions whose calls they will have removed
    last: Intent | None = None  # of those wishes
    listed: int = 0  # how many in a row, up to that one, change one thing, each for its own series

    def after(self, intent: Intent) -> _Reader:
        if not intent.is_wish or intent.actions.unrelated:
            return self
        made = self.made | {intent.function, *_traits(intent.label)}
        setting = replace(self.setting, subject=intent.function)
        is_removal = intent.manner == "off" and intent.label == intent.function
        is_removal &= not (intent.target.named or intent.target.singles_out)
        gone = self.gone | {intent.function} if is_removal else self.gone - {intent.function}
        goes_on = self.last is not None and self.last.label == intent.label
        listed = (self.listed * goes_on + 1) * intent.target.singles_out
        return replace(self, setting=setting, made=made, gone=gone, last=intent, listed=listed)

    def intents(self, part: Part, neighbours: Sequence[Part]) -> list[Intent]:
        """Where the model is unsure of a wish, it tries it alone, with background, and as two."""
        intent = self._intent(part)
        if self.last and (again := repeated(intent.wish)):
            return [echo(self.last, intent, only_aims(again))]
        if self.last and _would_undo(intent, self.last) and names_a_mark(intent.wish):
            intent = self._afresh(part) or intent
        if intent.stance == Stance.KEEP and not (intent.values.is_empty or part.is_seamless):
            halves = self._halves(part)  # what is to stay as it is needs no value
            return halves if any(half.is_wish for half in halves) else [intent]
        if not intent.is_wish:
            return [intent]
        if intent.label in RENAMING and (
            pairs := renamings(intent.wish, self.setting.script.strings)
        ):
            return [self._intent(part, pair) for pair in pairs]
        if not intent.is_plain_plot and (pairs := paired(intent.wish)):
            alone = self.ranker.read(pairs[0].text, self.names)
            each = part if "@" in intent.label else alone[0]
            return [self._intent(each, pair) for pair in pairs]
        if neighbours and intent.belief <= _SURE:
            alone = self.ranker.read(part.text, self.names) if not part.reference else ()
            told = [one for one in neighbours if one.stances[Stance.BACKGROUND] > _SURE]
            groups = (group for group in (alone * (len(alone) == 1), told) if group)
            blends = (self._intent(_blended(part, group)) for group in groups)
            intent = max([intent, *blends], key=lambda one: one.belief)
        # What follows a new plot's data is often a wish of its own, which the plot drowns out.
        may_hide = intent.is_plain_plot and intent.length > _SHORT
        is_doubtful = (may_hide or intent.belief <= _SURE) and not part.is_seamless
        if (is_doubtful or intent.has_two_targets) and (halves := self._halves(part)):
            first, second, *_ = halves
            is_surer = min(first.belief, second.belief) > max(intent.belief, _SURE_OF_HALF)
            is_detail = not (second.values.plots_data or is_new_plot(element_of(second.label)))
            is_hidden = first.label == intent.label and is_detail and second.belief > _SURE
            if intent.has_two_targets and not any(half.values.is_empty for half in halves):
                return halves
            if first.label != second.label and (is_surer or (may_hide and is_hidden)):
                return halves
        return [intent]

    def _afresh(self, part: Part) -> Intent | None:
        """Without the wish before, if the part then has a subject of its own."""
        alone, *others = self.ranker.read(part.text, self.names)
        fresh = replace(self, setting=replace(self.setting, subject=""))._intent(alone)
        is_own = fresh.function != self.setting.subject and fresh.belief > _LIKELY and not others
        return replace(fresh, reference=Reference.NOTHING) if is_own and fresh.is_wish else None

    def _halves(self, part: Part) -> list[Intent]:
        if part.seam is None:
            return []
        texts = part.text[: part.seam.start].rstrip(" ,"), part.text[part.seam.end :].strip()
        head, *tail = (half for text in texts for half in self.ranker.read(text, self.names))
        if tail and only_aims(wish_of(tail[0], self.names)):
            return []  # a name alone is the last of a list, and no wish
        first = self._intent(head)
        return [first, *(self.after(first)._intent(half) for half in tail)]

    def _intent(self, part: Part, wish: Wish | None = None) -> Intent:
        ranker, setting, wish = self.ranker, self.setting, wish or wish_of(part, self.names)
        if next(iter(part.manners)) == "off":  # a text that is to go says which thing is meant
            wish = wish.retagged(wish.spans(Tag.TEXT), Tag.SERIES)
        linked = targets_of(wish, setting)
        targets, wish = tuple(target for target, _ in linked), linked[0][1]
        there = frozenset().union(*(setting.script.context(target.figure) for target in targets))
        context = there | self.made | {subject_marker(setting.subject)}
        actions = _without(ranker.score(part.vector, context), self.gone)
        if self.last and not part.reference and names_a_sort(wish.open):
            # "The dots" are those that the user sees, and not what an earlier wish will draw.
            actions = _without(
                actions, {name for name in self.made - there if catalog().draws(name)}
            )
        noun = setting.pointed.noun if setting.pointed and wish.text else ""
        if noun and not targets[0].singles_out and _is_unaimed(next(actions.labels())[0], setting):
            actions = ranker.score(ranker.read(f"make the {noun} {wish.text}")[0].vector, context)
        label = next(actions.labels())[0]
        if is_look(element_of(label)) and (pair := compared(wish)):
            targets, wish = compared_targets(*pair, setting), pair[0]
        values = Values(texts_by_side(wish, label))
        reference = Reference.LAST if self.last and points_at_panel(wish) else part.reference
        if self.listed > 1 and part.gathering > _MAY_GATHER:
            reference = Reference.NAMED  # where the model is torn, a list outweighs its last item
        stance, sureness = _stance(part.stances)
        manners = part.manners if wish.text else {"set": 1.0}
        wishing = sum(part.stances[one] for one in WISHING)
        doubts = sureness, wishing, part.clarity
        intent = Intent(stance, actions, manners, targets, values, reference, *doubts, wish)
        return with_asides(intent, part, context)


def _would_undo(intent: Intent, last: Intent) -> bool:
    """Nobody gives one thing two colours in a row: the model has let the first wish mislead it."""
    are_valued = not (intent.values.is_empty or last.values.is_empty)
    is_unaimed = not any(one.target.singles_out or one.target.named for one in (intent, last))
    return intent.is_wish and are_valued and is_unaimed and intent.label == last.label


def _without(actions: Ranking, functions: Set[str]) -> Ranking:
    """Without the keywords of these functions, if the model has another reading."""
    if not functions:
        return actions
    labels = (label for label, _ in islice(actions.labels(), _WEIGHED) if "@" in label)
    beliefs, index = actions.probabilities.copy(), actions.ranker.index
    beliefs[[index[label] for label in labels if function_of(label) in functions]] *= _RULED_OUT
    has_other = beliefs.max() > _OTHER_READING
    return replace(actions, probabilities=beliefs / beliefs.sum()) if has_other else actions


def _blended(part: Part, others: Sequence[Part]) -> Part:
    more = sum(other.vector * len(other.words) for other in others)
    vector = part.vector + more / np.linalg.norm(more)
    return replace(part, vector=vector / np.linalg.norm(vector))


def _stance(chances: Mapping[Stance, float]) -> tuple[Stance, float]:
    """A part that may well be a wish is not passed over as background without a word."""
    wishing, background = sum(chances[stance] for stance in WISHING), chances[Stance.BACKGROUND]
    other = max((Stance.KEEP, Stance.ASK), key=chances.__getitem__)
    if chances[other] > max(wishing, background):
        return other, chances[other]
    if background > _SURE_OF_BACKGROUND:
        return Stance.BACKGROUND, background
    return max(WISHING, key=chances.__getitem__), wishing + background / 2


def _traits(label: str) -> set[str]:
    """The sorts of panel that a recipe makes."""
    code = " ".join(way.do for way in recipes()[label].ways[-1:]) if label in recipes() else ""
    return {f"trait:{trait}" for trait, sign in _TRAITS.items() if sign in code}


def _is_unaimed(label: str, setting: Setting) -> bool:
    """With nothing named, "red" is taken to mean the data and "bigger" the whole figure."""
    function = catalog().function(function_of(element_of(label)))
    is_default = function and (function.role in ("draw", "style") or function.name in _WHOLE)
    return bool(function and is_default and function.name != setting.subject)
