"""Readings that the figure speaks against, which the model cannot see."""

from __future__ import annotations

import re

from codemend_lsp.catalog.cookbook import is_planned
from codemend_lsp.facts.series import loops_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.restyling import RENAMING, is_look
from codemend_lsp.understanding.series import Series
from codemend_lsp.understanding.setting import Setting
from codemend_lsp.understanding.wish import QUOTES, Wish

_MARK = re.compile(r" (?:\w+ )?(?:one|line|curve|bar|point|dot|slice|series)s?\b")
_NEW_CLAUSE = re.compile(r"\b(?:and|but|then) (?!(?:not|leave|keep|the) )\w+ (?:the )?$")
_REORDERING, _POSSIBLE = "plt.legend@handles", 0.02
_DOUBTED = 0.3


def against_figure(intent: Intent, setting: Setting) -> Intent:
    if not intent.is_wish:
        return intent
    if look := _absent_look(intent):
        return intent.narrowed(missing=(look,))
    is_doubtful = _forgets_the_rest(intent) or _reshapes_one_pass(intent)
    if is_doubtful or (intent.label in RENAMING and _may_reorder(intent, setting)):
        return intent.less_sure(_DOUBTED)
    return intent


def _absent_look(intent: Intent) -> str | None:
    """ "*The* dotted line" is said to be there, whereas "a dotted line" is asked for."""
    wish = intent.wish
    is_for_series = wish.looks and (is_look(intent.label) or intent.label == "leave-out")
    if not is_for_series or intent.target.singles_out:
        return None
    spans = wish.spans(Tag.VALUE)
    for span in spans:
        is_definite = wish.plain.endswith("the ", 0, span.start)
        is_definite &= bool(_MARK.match(wish.plain, span.end))
        said = Wish(wish.said(span))
        keywords = {"color": stated("colour", said), "linestyle": stated("linestyle", said)}
        is_the_value = len(spans) == 1 and intent.manner not in ("more", "less")
        is_the_value &= bool(keywords.get(intent.label.partition("@")[2]))
        if is_definite and any(keywords.values()) and not is_the_value:
            return said.text
    return None


def _forgets_the_rest(intent: Intent) -> bool:
    """ "... and thin the others" is a second wish, for series that the target does not hold."""
    wish, target = intent.wish, intent.target
    clauses = (_NEW_CLAUSE.search(wish.plain, 0, span.start) for span in wish.spans(Tag.REST))
    return any(clauses) and target.singles_out and not target.inverted and is_look(intent.label)


def _reshapes_one_pass(intent: Intent) -> bool:
    """A change of data is written for a call or for a pass, and never for where they meet."""
    target = intent.target
    is_one_pass = target.within and target.pick.names and loops_of(target.calls)
    return bool(is_one_pass) and is_planned(intent.label) and intent.label not in RENAMING


def _may_reorder(intent: Intent, setting: Setting) -> bool:
    """A new name that is not quoted and holds another series' name may be a place beside it."""
    wish, figure = intent.wish, intent.target.figure
    if figure is None or intent.actions.of_label(_REORDERING) < _POSSIBLE:
        return False
    old = {wish.said(span).lower() for span in wish.spans(Tag.SERIES)}
    new = [wish.plain[slice(*s)] for s in wish.spans(Tag.TEXT) if wish.text[s.start] not in QUOTES]
    labels = {label.lower() for label in Series(setting.script, figure, setting.tables()).labels()}
    return any(f" {label} " in f" {text} " for label in labels - old for text in new)
