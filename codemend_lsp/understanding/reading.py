"""One reading of a whole request, as intents."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot, recipes
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.series import panels_of
from codemend_lsp.ranking.labels import Reference, Stance, Tag, subject_marker
from codemend_lsp.ranking.parts import Part
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.lines import Lines
from codemend_lsp.understanding.checklists import itemised
from codemend_lsp.understanding.intent import Intent, Pick, Target
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.linking import Tables, at_cursor, focused, link
from codemend_lsp.understanding.mentions import script_names
from codemend_lsp.understanding.panels import drawing_as_said, ordinal_in
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import Wish, wish_of

WISHING = (Stance.DO, Stance.COMPLAIN)
_MOST_FIGURES = 8  # without a cursor, only the last few of a long file are considered
_WHOLE = ("plt.figure", "plt.subplots")
_SURE, _SURE_OF_HALF, _GUESS = 0.8, 0.6, 0.02
_NEW_PARAGRAPH = re.compile(r"\n[ \t\r]*\n\s*\S")
_SHORT = 6  # words
_TRAITS = {"polar": "polar", "3d": "'3d'", "twin": "twinx", "panels": "axs"}
_NTH_FIGURE = re.compile(r"(\w+) (?:figure|plot|chart|graph)\b")


@dataclass(frozen=True, slots=True)
class Pointer:
    """A thing in the picture that the user has pointed at."""

    offset: int  # in the call that made it
    name: object = None  # of the series or category, where that call draws several
    index: int | None = None  # else its place among them
    panel: int | None = None  # counted in reading order, where the call serves several
    beside: bool = False  # no call made it, as for tick labels: `offset` only tells the figure
    noun: str = ""  # what it is called: "title", "x tick labels"


@dataclass(frozen=True)
class Setting:
    """What a request is read against."""

    script: Script
    cursor: int | None
    tables: Tables
    subject: str = ""  # the function whose options are open
    pointed: Pointer | None = None


def understand(ranker: Ranker, request: str, setting: Setting) -> tuple[Intent, ...]:
    """In the request's order, with what is to be kept, asked or only background."""
    names = script_names(request, setting.script, setting.tables)
    parts = list(itemised(ranker, ranker.read(request, names), names))
    intents: list[Intent] = []
    if pointed := setting.pointed:
        call = None if pointed.beside else setting.script.call_at(pointed.offset)
        subject = setting.subject or (call.function if call else "")
        setting = replace(setting, subject=subject)
    made: set[str] = set()  # what the wishes so far will have added to the script
    for part in parts:
        for intent in _second_look(ranker, part, len(parts) > 1, names, setting, made):
            intents.append(intent)
            if intent.stance in WISHING and not intent.actions.unrelated:
                setting = replace(setting, subject=function_of(element_of(_gist(intent))))
                made |= {setting.subject, *_traits(_gist(intent))}
    if all(intent.stance == Stance.BACKGROUND for intent in intents):
        # People seldom type only background, so its likeliest reading is offered as a guess.
        best = max(intents, key=_belief)
        guess = replace(best, stance=Stance.DO, sureness=_GUESS)
        intents = [guess if one is best and one.wish.text else one for one in intents]
    return tuple(_related(_without_repeats(intents)))


def linked_again(intent: Intent, setting: Setting) -> Intent:
    """For a script that earlier wishes have changed. The request is not read again."""
    return replace(intent, targets=tuple(target for target, _ in _targets(intent.wish, setting)))


def _second_look(
    ranker: Ranker,
    part: Part,
    has_neighbours: bool,
    names: frozenset[str],
    setting: Setting,
    made: set[str],
) -> list[Intent]:
    """Where the model is unsure of a wish, it reads it without its neighbours, and as two."""
    intent = _intent(ranker, part, names, setting, made)
    # What follows a new plot's data is often a wish of its own, which the plot drowns out.
    may_hide = _is_plain_plot(_gist(intent)) and len(part.text.split()) > _SHORT
    if intent.stance not in WISHING or (_belief(intent) > _SURE and not may_hide):
        return [intent]
    if has_neighbours and part.reference == Reference.NOTHING and _belief(intent) <= _SURE:
        alone = ranker.read(part.text, names)
        if len(alone) == 1:
            vector = part.vector + alone[0].vector
            blended = replace(part, vector=vector / np.linalg.norm(vector))
            intent = max(intent, _intent(ranker, blended, names, setting, made), key=_belief)
    if part.seam and (may_hide or _belief(intent) <= _SURE):
        head, tail = part.text[: part.seam.start].rstrip(" ,"), part.text[part.seam.end :].strip()
        halves = [*ranker.read(head, names), *ranker.read(tail, names)]
        first = _intent(ranker, halves[0], names, setting, made)
        subject = function_of(element_of(_gist(first)))
        second = _intent(
            ranker, halves[-1], names, replace(setting, subject=subject), made | {subject}
        )
        is_surer = min(_belief(first), _belief(second)) > max(_belief(intent), _SURE_OF_HALF)
        is_surer |= (
            may_hide
            and _gist(first) == _gist(intent)
            and _belief(second) > _SURE
            and not second.values.plots_data
            and not is_new_plot(element_of(_gist(second)))
        )
        if len(halves) == 2 and is_surer and _gist(first) != _gist(second):
            return [first, second]
    return [intent]


def _is_plain_plot(label: str) -> bool:
    """A chart of a table is read whole, by a reader of its own."""
    return is_new_plot(element_of(label)) and not _is_planned(label)


def _is_planned(label: str) -> bool:
    return label in recipes() and bool(recipes()[label].planner)


def _traits(label: str) -> set[str]:
    """The sorts of panel that a recipe makes."""
    code = " ".join(way.do for way in recipes()[label].ways[-1:]) if label in recipes() else ""
    return {f"trait:{trait}" for trait, sign in _TRAITS.items() if sign in code}


def _belief(intent: Intent) -> float:
    return next(intent.actions.labels())[1]


def _intent(
    ranker: Ranker, part: Part, names: frozenset[str], setting: Setting, made: set[str]
) -> Intent:
    wish = wish_of(part, names)
    if next(iter(part.manners)) == "off":  # a text that is to go says which thing is meant
        wish = wish.retagged(wish.spans(Tag.TEXT), Tag.SERIES)
    wishing = sum(part.stances[stance] for stance in WISHING)
    stance = max(WISHING if wishing > 0.3 else Stance, key=part.stances.__getitem__)
    linked = _targets(wish, setting)
    targets, wish = tuple(target for target, _ in linked), linked[0][1]
    context = made.union(*(setting.script.context(target.figure) for target in targets))
    context |= {subject_marker(setting.subject)}
    actions = ranker.score(part.vector, context)
    noun = setting.pointed.noun if setting.pointed and wish.text else ""
    if noun and not targets[0].singles_out and _is_unaimed(next(actions.labels())[0], setting):
        actions = ranker.score(ranker.read(f"make the {noun} {wish.text}")[0].vector, context)
    sureness = wishing if stance in WISHING else 1 - wishing
    manners = part.manners if wish.text else {"set": 1.0}
    return Intent(stance, actions, manners, targets, Values(wish), part.reference, sureness, wish)


def _is_unaimed(label: str, setting: Setting) -> bool:
    """With nothing named, "red" is taken to mean the data and "bigger" the whole figure."""
    function = catalog().function(function_of(element_of(label)))
    is_default = function and (function.role in ("draw", "style") or function.name in _WHOLE)
    return bool(function and is_default and function.name != setting.subject)


def _targets(wish: Wish, setting: Setting) -> list[tuple[Target, Wish]]:
    script, cursor = setting.script, setting.cursor
    found = [link(script, figure, wish, setting.tables) for figure in _figures(wish, setting)]
    first, wish = found[0]
    if setting.pointed and not (first.singles_out or first.named or first.missing):
        return [(_pointed_at(first, setting.pointed, script), wish)]
    near = at_cursor(first, script, cursor)
    if near.focus and first.figure and len(panels_of(first.figure)) > 1:
        return [(near, wish), (first, wish)]  # what it changes may be in another panel
    found[0] = near, wish
    return sorted(found, key=lambda pair: _distance(*pair)) if len(found) > 1 else found


def _pointed_at(target: Target, pointer: Pointer, script: Script) -> Target:
    call, counted = (
        script.call_at(pointer.offset),
        () if pointer.index is None else (pointer.index,),
    )
    target = focused(target, None if pointer.beside else call)
    if pointer.panel is not None and target.figure:
        panels = panels_of(target.figure)[pointer.panel :][:1]
        target = replace(target, panels=panels or target.panels, named=True)
    pick = Pick(ordinals=counted) if pointer.name is None else Pick((pointer.name,))
    return replace(target, pick=pick)


def _figures(wish: Wish, setting: Setting) -> list[Figure | None]:
    """The figure at the cursor; without one, that which the wish counts, else the last first."""
    script = setting.script
    usual = script.figure_at(setting.cursor)
    if usual and not usual.panels:  # as `plt.figure()` before a seaborn grid, which makes its own
        following = (figure for figure in script.figures if figure.span.start > usual.span.start)
        usual = next(following, usual)
    if usual and setting.cursor is not None and setting.cursor > usual.span.end:
        usual = _prepared_at(script, usual, setting.cursor)
    if setting.cursor is not None or usual is None:
        return [usual]
    last = islice(script.last_figures(), _MOST_FIGURES)
    others = [figure for figure in last if figure is not usual and figure.panels]
    counted = _NTH_FIGURE.search(wish.plain) if others and len(usual.panels) == 1 else None
    ordinal = ordinal_in(name_parts(counted[1])) if counted else None
    return [*script.figures[ordinal:][:1]] or [usual] if ordinal is not None else [usual, *others]


def _prepared_at(script: Script, before: Figure, cursor: int) -> Figure:
    """A comment or data between two figures, after a blank line, belongs to the second."""
    between = script.text[before.span.end : Lines(script.text).line_span(cursor).end]
    if not _NEW_PARAGRAPH.search(between):
        return before
    following = next((figure for figure in script.figures if figure.span.start >= cursor), before)
    is_near = script.cell_at(following.span.start) == script.cell_at(cursor)
    return following if is_near else before


def _distance(target: Target, wish: Wish) -> tuple[bool, float, bool]:
    """First the figures in which the wish names something, then those of the sort it mentions."""
    calls = target.figure.calls if target.figure else ()
    is_named = target.singles_out or target.named
    return not is_named, -target.sureness * is_named, not drawing_as_said(calls, wish.open)


def _without_repeats(intents: list[Intent]) -> list[Intent]:
    """Of a complaint and its remedy, the one that states something stands."""
    found: list[Intent] = []
    for intent in intents:
        twins = [one for one in found if one.stance in WISHING and _gist(one) == _gist(intent)]
        twins = [
            one
            for one in twins
            if min(_belief(one), _belief(intent)) > _SURE_OF_HALF and not _is_planned(_gist(one))
        ]
        is_alike = all(_manner(one) == _manner(intent) for one in twins)
        if intent.stance in WISHING and twins and is_alike and not intent.wish.parts:
            continue
        if intent.stance in WISHING:
            found = [
                one
                for one in found
                if one not in twins or (one.wish.parts and (is_alike or intent.wish.parts))
            ]
        found.append(intent)
    return found


def _manner(intent: Intent) -> str:
    return next(iter(intent.manners))


def _gist(intent: Intent) -> str:
    return next(intent.actions.labels())[0]


def _related(intents: list[Intent]) -> Iterator[Intent]:
    """Fills in "the rest", "both", "it", what is to be left alone, and values said only once."""
    done: list[Intent] = []
    for index, intent in enumerate(intents):
        target, following = intent.target, intents[index + 1 : index + 2]
        is_open = not (target.singles_out or target.missing or intent.wish.spans(Tag.PANEL))
        before = [one.target for one in done if one.stance != Stance.ASK]
        kept = [one.target for one in intents if one.stance == Stance.KEEP]
        if intent.stance not in WISHING:
            pass
        elif intent.wish.spans(Tag.REST) and not target.singles_out:
            target = _rest(
                target,
                [
                    one.target
                    for one in intents
                    if one is not intent and _may_single_out(one, intent)
                ],
            )
        elif is_open and intent.reference == Reference.NAMED:
            target = _together(target, [t for t in before if not t.inverted]) or target
        elif is_open and intent.reference == Reference.LAST and before and _aims(before[-1]):
            target = before[-1]
        elif not target.singles_out and (spared := _together(target, kept)):
            target = replace(spared, inverted=True, panels=target.panels, named=target.named)
        spared_panels = {
            p for t in kept if t.named and not (t.singles_out or t.focus) for p in t.panels
        }
        if intent.stance in WISHING and (
            left := [p for p in target.panels if p not in spared_panels]
        ):
            target = replace(target, panels=tuple(left), named=True) if spared_panels else target
        if target is not intent.target:
            intent = replace(intent, targets=(target,))
        if intent.reference == Reference.NEXT and following and intent.values.is_empty:
            intent = replace(intent, values=following[0].values)
        done.append(intent)
        yield intent


def _may_single_out(other: Intent, intent: Intent) -> bool:
    """ "The rest" are those left by wishes of its own sort, and by what is to be kept."""
    roles = [catalog().function(function_of(element_of(_gist(one)))) for one in (other, intent)]
    is_kin = len({function.role if function else "" for function in roles}) == 1
    return other.stance != Stance.DO or (is_kin and not _is_planned(_gist(other)))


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
    return Target(figure, panels, False, calls, pick, sureness=sureness)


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
