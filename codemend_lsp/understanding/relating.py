"""What the parts of one request mean for each other."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

import numpy as np

from codemend_lsp.catalog.cookbook import element_of, is_planned
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Panel
from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import PLAIN_MANNERS, Reference, Stance, Tag
from codemend_lsp.understanding.beliefs import believing
from codemend_lsp.understanding.intent import Intent, Pick, Target
from codemend_lsp.understanding.panels import names_a_sort
from codemend_lsp.understanding.premises import with_premises
from codemend_lsp.understanding.references import (
    counts_several,
    is_for_all,
    only_aims,
    other_axis,
    place_among_named,
    points_at_panel,
    points_at_spared,
    points_back,
    sets_the_place,
)
from codemend_lsp.understanding.restyling import is_look

_SURE, _ALIKE = 0.6, 0.3  # of the belief that two wishes share
_WEIGHED, _MAY_ECHO = 12, 0.05  # labels; the least belief in those with the last wish's keyword
_TOLD, _IMPLIED = 0.9, 0.65  # that a wish is about what its story names, with and without "it"
_CORRECTING = ("on", "off", "more", "less")
_DATA = frozenset([Tag.X, Tag.Y, Tag.GROUP])


def related(intents: Sequence[Intent]) -> Iterator[Intent]:
    """Fills in "the rest", "both", "it", what is to be left alone, and values said only once."""
    intents = _rest_first(_without_repeats(_with_their_data(with_premises(intents))))
    done: list[Intent] = []
    keeping = (one for one in intents if one.stance == Stance.KEEP)
    kept = [one.target for one in keeping if not one.label.endswith("@hue")]  # that names a column
    place: tuple[Panel, ...] = ()
    for intent, following in zip_longest(intents, intents[1:]):
        if intent.is_wish:
            target = _without_kept_panels(_target(intent, intents, done, kept), kept)
            intent = intent if target is intent.target else replace(intent, targets=(target,))
        elif intent.stance == Stance.KEEP and done:
            intent = _kept_elsewhere(intent, done[-1])
        if intent.wish.spans(Tag.PANEL, Tag.SPARED_PANEL) and not points_at_panel(intent.wish):
            place = intent.target.panels * (intent.target.named and sets_the_place(intent.wish))
        elif inside := intent.is_wish and _inside(intent, place):
            intent = replace(intent, targets=(inside, *intent.targets))
        if done and (axis := other_axis(intent.wish, done[-1].wish)) and not _has_twin(intent):
            intent = replace(intent, axis=axis)
        is_open = intent.values.is_empty and intent.manner != "off"
        if intent.reference == Reference.NEXT and following and is_open:
            intent = replace(intent, values=following.values)
        if done and _repeats_colour(intent, done[-1]):
            intent = replace(intent, values=done[-1].values)
        done.append(intent)
        yield intent


def _repeats_colour(intent: Intent, last: Intent) -> bool:
    """After "dark green", "the same green" is that shade."""
    if not (intent.is_wish and last.is_wish and "same " in intent.wish.plain):
        return False
    own, before = intent.values.of("colour"), last.values.of("colour")
    if not (len(own) == len(before) == 1) or len(intent.wish.spans(Tag.VALUE, Tag.TEXT)) > 1:
        return False
    is_same = intent.wish.plain.endswith("same ", 0, own[0].span.start)
    return is_same and len(last.wish.spans(Tag.VALUE, Tag.TEXT)) == 1


def _has_twin(intent: Intent) -> bool:
    figure = intent.target.figure
    return figure is not None and figure.has_twin


def _kept_elsewhere(keeping: Intent, wish: Intent) -> Intent:
    """What has just been changed in one panel can stay only in the others."""
    target, changed = keeping.target, wish.target
    others = tuple(panel for panel in target.panels if panel not in changed.panels)
    if target.named or not (wish.is_wish and wish.label == keeping.label and others):
        return keeping
    return keeping.narrowed(panels=others, named=True)


def _inside(intent: Intent, place: Sequence[Panel]) -> Target | None:
    """Its target in the panels that an earlier wish has set as the place of all."""
    target = intent.target
    panels = tuple(panel for panel in target.panels if panel in place)
    is_narrower = panels and panels != target.panels and not intent.wish.spans(Tag.REST)
    return replace(target, panels=panels, named=True, focus=None) if is_narrower else None


def echo(last: Intent, intent: Intent, is_bare: bool) -> Intent:
    """ "The same for B" is the last wish again; "the x label too" is its keyword elsewhere."""
    if is_bare:
        return replace(last, targets=intent.targets, wish=intent.wish, reference=Reference.NOTHING)
    ranker, keyword = intent.actions.ranker, last.label.partition("@")[2]
    labels = islice(intent.actions.labels(), _WEIGHED)
    alike = [ranker.index[label] for label, _ in labels if label.partition("@")[2] == keyword]
    beliefs = np.zeros_like(intent.actions.probabilities)
    beliefs[alike] = intent.actions.probabilities[alike]
    if not (keyword and intent.is_wish) or beliefs.sum() < _MAY_ECHO:
        return intent
    beliefs += _MAY_ECHO * intent.actions.probabilities
    actions = replace(intent.actions, probabilities=beliefs / beliefs.sum())
    return replace(intent, actions=actions, manners=last.manners, values=last.values)


def _rest_first(intents: list[Intent]) -> list[Intent]:
    """What a condition and other wishes leave is everything, if they are written over it."""
    aimed = [one for one in intents if one.is_wish and one.target.singles_out]
    rest = next((one for one in intents if one.wish.spans(Tag.REST) and one not in aimed), None)
    tested = [
        one for one in aimed if rest and _may_single_out(one, rest) and not one.target.inverted
    ]
    if rest is None or len(tested) < 2 or not any(one.target.pick.threshold for one in tested):
        return intents
    if any(one.label != rest.label for one in tested):
        doubted = replace(rest, sureness=rest.sureness * _ALIKE)
        return [doubted if one is rest else one for one in intents]
    everything = replace(tested[0].target, pick=Pick(), within=False)
    wish = rest.wish.retagged(rest.wish.spans(Tag.REST), Tag.PLAIN)
    first = replace(rest, targets=(everything,), wish=wish, reference=Reference.NOTHING)
    others = [one for one in intents if one is not rest]
    others.insert(others.index(tested[0]), first)
    return others


def _with_their_data(intents: Sequence[Intent]) -> list[Intent]:
    """ "Draw a strip plot. Use day as x" is one plot, not a plot and then a change of its data."""
    found: list[Intent] = []
    for intent in intents:
        tags = {tag for tag, _ in intent.wish.parts}
        is_data = intent.is_wish and tags and tags <= _DATA and is_planned(intent.label)
        last = found[-1] if found and found[-1].is_wish else None
        if last and ((is_data and last.is_plain_plot) or _is_second_range(last, intent)):
            found[-1] = last.worded(last.wish + intent.wish)
        else:
            found.append(intent)
    return found


def _is_second_range(last: Intent, intent: Intent) -> bool:
    """In "over x from 0 to 4 and y from 0 to 3", both are one extent."""
    if not (last.label.endswith("@extent") and intent.is_wish):
        return False
    has_one_each = len(last.values.of("range")) == len(intent.values.of("range")) == 1
    return has_one_each and intent.actions.of_label(last.label) > _MAY_ECHO


def _without_repeats(intents: Sequence[Intent]) -> list[Intent]:
    """Of a wish said twice, the one that states something stands, or else the correction."""
    found: list[Intent] = []
    for intent in intents:
        twins = [one for one in found if _are_twins(one, intent)]
        is_alike = all(one.manner == intent.manner for one in twins)
        if not twins or _is_specific(intent):
            found = [one for one in found if one not in twins or _is_specific(one)] + [intent]
        elif intent.manner == "on" and all(one.manner == "set" and one.wish.parts for one in twins):
            found.append(intent)  # switching a thing on takes back no value stated for it
        elif intent.manner in _CORRECTING and not is_alike:
            found = [one for one in found if one not in twins] + [intent]
        elif _is_specific(twins[-1]) and (is_alike or intent.manner in PLAIN_MANNERS):
            continue
        elif is_alike:
            found[found.index(twins[-1])] = _said_twice(twins[-1], intent)
        else:
            found.append(intent)
    return found


def _is_specific(intent: Intent) -> bool:
    target = intent.target
    return bool(intent.wish.parts) or (target.named and not target.focus) or target.singles_out


def _said_twice(first: Intent, second: Intent) -> Intent:
    """What both wordings can mean."""
    both = first.actions.probabilities * second.actions.probabilities
    told = first if second.stance == Stance.COMPLAIN else second
    return believing(told, both / both.sum())


def _are_twins(one: Intent, other: Intent) -> bool:
    if not (one.is_wish and other.is_wish):
        return False
    shared = np.minimum(one.actions.probabilities, other.actions.probabilities).sum()
    if one.wish.parts or other.wish.parts:
        may_repeat = not is_planned(one.label) or not (one.wish.parts and other.wish.parts)
        return shared > _SURE and one.label == other.label and may_repeat
    return shared > _ALIKE and (one.manner == other.manner or not is_planned(one.label))


def _target(
    intent: Intent, every: Sequence[Intent], earlier: Sequence[Intent], kept: Sequence[Target]
) -> Target:
    target, before = intent.target, [one.target for one in earlier if one.stance != Stance.ASK]
    if target.inverted and intent.wish.spans(Tag.REST):  # "the rest, apart from B"
        taken = [one.target for one in earlier if _may_single_out(one, intent)]
        joined = _together(target, [*taken, target]) or target
        return replace(joined, inverted=True, panels=target.panels, named=target.named)
    if target.singles_out:
        return target
    if earlier and _is_elsewhere(intent, earlier[-1]):
        return replace(before[-1], panels=target.panels, named=True)
    if (place := place_among_named(intent.wish)) and (one := _one_named(before, place)):
        return one
    if points_at_panel(intent.wish) and before:
        is_placed = before[-1].named and not before[-1].focus and before[-1].figure is target.figure
        return replace(target, panels=before[-1].panels, named=True) if is_placed else target
    is_overruling = not intent.wish.spans(Tag.PANEL, Tag.SERIES) and any(
        one.target.singles_out and _are_twins(one, intent) for one in earlier
    )
    # The same change for everything would undo the earlier wish, so it means the rest.
    if intent.wish.spans(Tag.REST) or (is_overruling and intent.reference == Reference.NOTHING):
        others = (one for one in every if one is not intent and _may_single_out(one, intent))
        return _rest(target, [one.target for one in others])
    is_open = not (target.missing or intent.wish.spans(Tag.PANEL) or _is_mentioned(intent))
    if is_open and intent.reference == Reference.NAMED:
        return _together(target, [one for one in before if not one.inverted]) or target
    if is_open and intent.reference == Reference.LAST and before and _aims(before[-1]):
        last = before[-1]
        if _goes_on_about_new_mark(intent, earlier[-1]):
            return replace(target, panels=last.panels, named=last.named)
        return replace(last, inverted=False) if points_at_spared(intent.wish) else last
    if is_open and earlier and (told := _of_its_story(intent, earlier[-1])):
        return told
    if spared := _together(target, kept):
        return replace(spared, inverted=True, panels=target.panels, named=target.named)
    return target


def _of_its_story(intent: Intent, story: Intent) -> Target | None:
    """ "Churn is hard to read. Make the line thicker" is about the panel that was described."""
    told, own = story.target, intent.target
    is_told = story.stance == Stance.BACKGROUND and _aims(told) and not (told.inverted or own.named)
    if not is_told or told.missing or told.figure is not own.figure or is_for_all(intent.wish):
        return None
    is_alike = story.function == intent.function and not counts_several(story.wish)
    if not (is_alike or points_back(intent.wish)):
        return None
    return replace(told, sureness=told.sureness * (_TOLD if points_back(intent.wish) else _IMPLIED))


def _goes_on_about_new_mark(intent: Intent, last: Intent) -> bool:
    """In "a trend line for A, and make it red", A stays as it is."""
    function = catalog().function(last.function)
    is_added = function and function.role in ("draw", "mark") and not is_planned(last.label)
    if not (is_added and is_look(intent.label)) or "@" in element_of(last.label):
        return False
    own = {call.function for calls in last.target.drawn_by for call in calls} - {last.function}
    return intent.function not in own and intent.target.figure is last.target.figure


def _is_elsewhere(intent: Intent, last: Intent) -> bool:
    """In "A red on the left and green on the right", the second part leaves out the A."""
    wish, is_alike = intent.wish, last.is_wish and intent.label == last.label
    if not (is_alike and last.target.singles_out and last.wish.spans(Tag.PANEL)):
        return False
    bare = wish.retagged(wish.spans(Tag.VALUE), Tag.PLAIN)
    return bool(wish.spans(Tag.PANEL)) and only_aims(bare) and not names_a_sort(wish.open)


def _is_mentioned(intent: Intent) -> bool:
    """Whether it calls its panels by their sort of plot."""
    return intent.target.named and not intent.target.focus and names_a_sort(intent.wish.open)


def _one_named(before: Sequence[Target], place: int) -> Target | None:
    named = _together(before[-1], before) if before else None
    if named is None or (named.calls and named.pick):
        return None
    calls, names = named.calls[place:][:1], named.pick.names[place:][:1]
    return replace(named, calls=calls, pick=Pick(names), drawn_by=()) if calls or names else None


def _without_kept_panels(target: Target, kept: Sequence[Target]) -> Target:
    whole = (one for one in kept if one.named and not (one.singles_out or one.focus))
    spared = {panel for one in whole for panel in one.panels}
    if spared and target.guessed and target.figure and spared >= set(target.panels):
        target = Target(target.figure, panels_of(target.figure))  # the guess was wrong
    left = tuple(panel for panel in target.panels if panel not in spared)
    return replace(target, panels=left, named=True) if spared and left else target


def _may_single_out(other: Intent, intent: Intent) -> bool:
    """ "The rest" are those left by wishes of its own sort, and by what is to be kept."""
    functions = (catalog().function(one.function) for one in (other, intent))
    is_kin = len({function.role if function else "" for function in functions}) == 1
    return other.stance != Stance.DO or (is_kin and not is_planned(other.label))


def _aims(target: Target) -> bool:
    return bool(target.singles_out or target.missing or (target.named and not target.focus))


def _together(target: Target, others: Sequence[Target]) -> Target | None:
    named = [other for other in others if other.singles_out]
    named = [other for other in named if other.figure is named[0].figure]
    if not named:
        return None
    pick, calls = Pick(), tuple(dict.fromkeys(call for one in named for call in one.calls))
    for other in named:
        pick |= other.pick
    figure, sureness = named[0].figure, min(other.sureness for other in named)
    panels = panels_of(figure) if figure else target.panels
    drawn_by = tuple(each for one in named for each in one.drawn_by)
    is_within = len(named) == 1 and named[0].within
    return Target(
        figure, panels, False, calls, pick, sureness=sureness, within=is_within, drawn_by=drawn_by
    )


def _rest(target: Target, others: Sequence[Target]) -> Target:
    if spared := next((other for other in others if other.inverted), None):
        return replace(spared, inverted=False)
    if named := _together(target, others):
        return replace(named, inverted=True)
    taken = {panel for other in others if other.named and not other.focus for panel in other.panels}
    if left := taken and tuple(panel for panel in target.panels if panel not in taken):
        return replace(target, panels=left, named=True, focus=None)
    if target.focus:
        return replace(target, calls=(target.focus,), inverted=True, focus=None)
    if not others:  # such as those that an earlier wish leaves in the plot
        return replace(target, sureness=0.6)
    return replace(target, sureness=0.25, missing=tuple(n for one in others for n in one.missing))
