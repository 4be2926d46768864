"""Doubt of a wish that leans on something which no link has found. It never chooses."""

from __future__ import annotations

from dataclasses import replace

from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.series import drawn, role_of
from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.understanding.intent import Intent, Target
from codemend_lsp.understanding.mentions import rare_words
from codemend_lsp.understanding.panels import names_a_sort
from codemend_lsp.understanding.references import COMPARED
from codemend_lsp.understanding.restyling import is_look

_DOUBTED = 0.6
_POSSIBLE, _UNCLEAR = 0.05, 3.5


def unless_unmet(intent: Intent) -> Intent:
    figure = intent.target.figure
    if intent.stance != Stance.DO or figure is None:
        return intent
    lacks_model = _lacks_its_model(intent)
    if lacks_model and intent.label.endswith("@color") and intent.manner == "set":
        # Nothing lends the colour, and a made-up one is never the same.
        alike = (replace(one, like=Target(figure)) for one in intent.targets)
        return replace(intent, targets=tuple(alike))
    is_unmet = lacks_model or _may_add_to_title(intent, figure)
    is_unmet = is_unmet or (is_look(intent.label) and _lacks_its_series(intent, figure))
    if not is_unmet:
        return intent
    # The belief stays, so that a likely edit is still offered before any other.
    doubted = (replace(one, sureness=one.sureness * _DOUBTED) for one in intent.targets)
    return replace(intent, targets=tuple(doubted))


def _lacks_its_model(intent: Intent) -> bool:
    """ "As big as the title" gets a made-up size, since only series lend their looks."""
    is_open = "@" in intent.label and intent.manner in ("set", "more", "less")
    links = COMPARED.finditer(intent.wish.without([Tag.TEXT])) if is_open else ()
    if intent.target.like or not any(one["like"] not in (None, "like") for one in links):
        return False
    return not any(intent.values.marked(kind) for kind in ("number", "colour", "linestyle"))


def _may_add_to_title(intent: Intent, figure: Figure) -> bool:
    """Its present words would be lost."""
    may_add = intent.label == "plt.title" and intent.actions.of_label("title-append") > _POSSIBLE
    return may_add and any(call.function == "plt.title" for call in figure.calls)


def _lacks_its_series(intent: Intent, figure: Figure) -> bool:
    """A look for whatever one function draws, where the wish seems to mean something else."""
    target, wish = intent.target, intent.wish
    if target.singles_out or target.focus or target.named:
        return False
    if target.missing:  # it may be a reference line, which has no name
        return any(role_of(c) == "mark" and not c.argument("label") for c in drawn(figure))
    if intent.reference != Reference.NOTHING:
        return False
    if intent.label.endswith("@color") and intent.manner == "on" and intent.values.is_empty:
        return True  # nothing stands out if everything is highlighted
    if sum(call.function == intent.function for call in figure.calls) < 2:
        return False
    nouns = [span for span in rare_words(wish) if wish.plain.endswith("the ", 0, span.start)]
    has_value = any(noun.end + 1 == own.start for noun in nouns for own in wish.spans(Tag.VALUE))
    is_described = has_value or (bool(nouns) and intent.clarity < _UNCLEAR)
    return is_described and not names_a_sort(wish.open)
