"""Complaints about how a figure looks: what reading can offer, and what a check should look for."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.cookbook import element_of, recipes
from codemend_lsp.checks.seen.aims import Aims
from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.faults import LEGIBILITY
from codemend_lsp.checks.seen.remedies.layout import tighten
from codemend_lsp.checks.seen.requirements import Requirement
from codemend_lsp.checks.seen.styling.colours import make_distinct, series_calls
from codemend_lsp.facts.series import is_a
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.ranking.labels import UNRELATED, Stance
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.suggesting.describing import described
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.requiring import is_laid_out, requirement_of, written
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import Evidence
from codemend_lsp.suggesting.symptoms import tells_of_trouble
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.lengths import lengths_in

MUST_LOOK = "Only the drawn figure shows what is wrong here. Let the script run, as --check does."
_BLIND, _AFTERTHOUGHT = 0.45, 0.8  # the score of a usual remedy; and beside other wishes
_WEIGHED, _IMPLIED = 15, 0.4
_MISSING = ("series-hidden", "data-outside-limits", "too-faint", "colours-alike")
# The faults that a complaint may be about, by the names of the labels that would answer it.
_ABOUT = {
    r"^tidy$|layout|subplots_adjust|^room-|figsize|bbox_inches": tuple(LEGIBILITY),
    r"^separate-|slant|rotation|autofmt|wrap|suptitle|every-nth|_locator|horizontal-bars"
    r"|^pie-(hide|merge)|of-slices|distance|label_outer|note-place|@(label)?pad|title@y": (
        *("text-overlaps", "text-cut-off"),
    ),
    r"^legend-(clear|unclipped)|legend@(loc|ncols|bbox|framealpha)": (
        *("legend-on-data", "text-cut-off", "text-overlaps"),
    ),
    r"(font|label|text-|labels-|tick-)size": ("type-too-small",),
    r"^unsquash|[xy]scale|on-right-axis|@log$": ("data-squashed",),
    r"^show-all|[xy]lim|margins$|autoscale": ("data-outside-limits", "data-squashed"),
    r"^reveal-|^fill-empty|@alpha|@zorder|^group-bars|^enough-contrast": _MISSING,
    r"^distinct-|@color$|@palette|colourblind": (
        "colours-alike",
        "colour-blind-unsafe",
        "too-faint",
    ),
}
# These name an outcome, which only measuring can promise.
_OUTCOMES = ("legend-clear", "legend-unclipped", "suptitle-room")
# With a unit, these state a size that the picture can verify.
_SIZES = {"figure-width": "required-width", "figure-height": "required-height"}
_SIZES |= {"default-figure-size": "required-size"}
_SPARED = {"legend": "legend", "title": "title", "xlabel": "xlabel", "ylabel": "ylabel"}
_SPARED |= {"xticks": "xtick", "yticks": "ytick", "text-size": "type"}


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    """The usual remedies for this kind of chart, unseen."""
    is_alone, found = len(intent.quotation) > 0.8 * len(query.request.strip()), 0
    for remedy in _usual(intent, action):
        found += 1
        score = _BLIND if is_alone else _AFTERTHOUGHT
        yield replace(remedy, score=score / found, evidence=(), unread=())
    if not found and action.scene.figure:
        raise Declined(MUST_LOOK) if is_alone else AlreadySo


def _usual(intent: Intent, action: Action) -> Iterator[Suggestion]:
    own = {
        "show-all-data": ("Let the limits follow the data", _drop_limits),
        "reveal-hidden-series": ("Make the series see-through", _see_through),
        "distinct-colours": ("Give each series its own colour", make_distinct),
    }
    if action.label in own:
        with suppress(Unfit):
            yield written(action, *own[action.label], 1)
    for label, manner in _labels(action):
        with suppress(Unfit):
            other = Action(action.scene.bare, label, manner, frozenset([manner]))
            yield described(intent.actions.ranker, other, edit_for(other), Evidence(1))
    if action.label in ("tidy", "separate-texts") and not is_laid_out(action.scene.calls):
        with suppress(Unfit):
            yield written(action, "Fit everything inside the figure", tighten, 1)


def _labels(action: Action) -> Iterator[tuple[str, str]]:
    functions = action.scene.functions
    if action.label == "unsquash-data":
        is_level = "plt.barh" in functions
        yield f"plt.{'x' if is_level else 'y'}scale", "'log'"
    if action.label == "separate-texts":
        yield from [("legend-of-slices", "on")] * ("plt.pie" in functions)
        yield from [("sns.heatmap@annot_kws@size", "less")] * ("sns.heatmap" in functions)
        notes = ("plt.bar_label", "plt.annotate", "plt.text")
        yield from ((f"{note}@fontsize", "less") for note in notes if note in functions)
        if any(is_a(call, "bars", "boxes") for call in action.scene.calls):
            yield "slant-x-labels", "set"


def _drop_limits(editor: Editor) -> None:
    for call in editor.source.named("plt.xlim", "plt.ylim"):
        editor.remove(call)
    for call in editor.source.named("plt.gca.set", "df.plot"):
        editor.set(call, xlim=None, ylim=None)


def _see_through(editor: Editor) -> None:
    for call in series_calls(editor.source):
        editor.set(call, alpha=0.5)


def aims_of(intents: Sequence[Intent]) -> Aims:
    wishes = [intent for intent in intents if intent.is_wish]
    required = {intent: found for intent in wishes if (found := _requirement(intent))}
    complaints = [intent for intent in wishes if intent not in required and _complains(intent)]
    about: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for intent in complaints:
        for names, belief in _beliefs(intent):
            about[names] += belief / len(complaints)
    is_trouble = tells_of_trouble(intents)
    for names, belief in _implied(intents).items() if is_trouble and not required else ():
        about[names] = max(about[names], belief)
    others = (one for one in wishes if one not in required and one not in complaints)
    remedies = [one for one in others if is_trouble and _implied([one])]
    kept = (_label(intent) for intent in intents if intent.stance == Stance.KEEP)
    words = " ".join(f"{label} {element_of(label)}" for label in kept)
    return Aims(
        dict(about),
        tuple(required.values()),
        only_complains=0 < len(complaints) == len(wishes),
        spared=frozenset(subject for word, subject in _SPARED.items() if word in words),
        is_asked=is_trouble or any(not wish.actions.unrelated for wish in wishes),
        is_trouble=is_trouble,
        is_broad=bool(complaints),
        complaints=tuple(intent.quotation for intent in complaints),
        measured=(len(required) + len(complaints) + len(remedies)) / max(len(wishes), 1),
        is_vague=len(wishes) == 1 and not required and not wishes[0].actions.unrelated,
    )


def _implied(intents: Sequence[Intent]) -> dict[tuple[str, ...], float]:
    """The faults that the background tells of, or that a wish without a value is a remedy for."""
    implied: dict[tuple[str, ...], float] = {}
    for intent in intents:
        if intent.stance == Stance.BACKGROUND or (intent.is_wish and intent.values.is_empty):
            own: defaultdict[tuple[str, ...], float] = defaultdict(float)
            for names, belief in _beliefs(intent):
                own[names] += belief
            for names, belief in own.items():
                if names and belief > _IMPLIED:
                    implied[names] = max(implied.get(names, 0), belief)
    return implied and {(): 1 - max(implied.values()), **implied}


def _label(intent: Intent) -> str:
    return next(intent.actions.labels())[0]


def _planner(label: str) -> str:
    return recipes()[label].planner if label in recipes() else ""


def _requirement(intent: Intent) -> Requirement | None:
    """That of the likeliest label which has one, as among the rows."""
    manner = next(iter(intent.manners), "set")
    for label, _ in islice(intent.actions.labels(), 0 if intent.actions.unrelated else 3):
        if label in _SIZES and manner == "set" and all(m.unit for m in lengths_in(intent)):
            label = _SIZES[label]
        is_symptom = label == "enough-contrast" and intent.stance == Stance.COMPLAIN
        if _planner(label) != "require" or is_symptom:
            break
        with suppress(Declined):
            if requirement := requirement_of(intent, label, manner):
                return requirement
    return None


def _complains(intent: Intent) -> bool:
    names_outcome = _planner(_label(intent)) == "tidy" or _label(intent) in _OUTCOMES
    return intent.stance == Stance.COMPLAIN or (names_outcome and not intent.actions.unrelated)


def _beliefs(intent: Intent) -> Iterator[tuple[tuple[str, ...], float]]:
    """With no names, in a complaint that no measure shows."""
    yield (), intent.actions.of_label(UNRELATED)
    for label, belief in islice(intent.actions.labels(), _WEIGHED):
        names = next((own for pattern, own in _ABOUT.items() if re.search(pattern, label)), ())
        if names == ("type-too-small",) and next(iter(intent.manners), "") == "less":
            names = ("text-overlaps", "text-cut-off")
        yield names, belief
