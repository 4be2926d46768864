"""Rows that change some words of the texts that a figure shows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from codemend_lsp.facts.series import stands_for
from codemend_lsp.facts.wordings import Wording, wordings
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.suggesting.describing import code_of
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.revisions import Revision, occurrences
from codemend_lsp.understanding.texts import literal
from codemend_lsp.understanding.values import Stated

_AMBIGUOUS = 0.5  # where it is not said which of several texts gets the new words
_ELEMENTS = {"entry": "plt.legend@labels", "heading": "plt.legend@title"}
_Splice = tuple[int, int, str]


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    if (revision := intent.revision) is None:
        raise Declined("Say which words of the plot's texts should change, and to what.")
    for scene in query.scenes(intent):
        if meant := _meant(scene, revision):
            changes = tuple(sorted({c for one in meant for c in _changes(scene, one, revision)}))
            if not changes:
                raise AlreadySo
            sort, call = meant[0].sort, meant[0].call
            element = _ELEMENTS.get(sort, call.function if meant[0].value else f"plt.{sort}")
            is_open = not revision.old and any(one.sort != sort for one in meant)
            code, score = code_of((), changes), _AMBIGUOUS if is_open else 1
            anchors = tuple(dict.fromkeys(one.call.span for one in meant))
            yield Suggestion(element, "recipe", _title(revision), code, score, changes, anchors)
            return
    if revision.old:
        raise Declined(f"No such text that the script spells out has “{revision.old}”.")


def _title(revision: Revision) -> str:
    if revision.side:
        return f"Add “{revision.new}” to the text"
    old, new = revision.old, revision.new
    return f"Write “{new}” for “{old}”" if new else f"Take “{old}” out of the text"


def _meant(scene: Scene, revision: Revision) -> list[Wording]:
    figure, target, old = scene.figure, scene.target, revision.old
    if figure is None:
        return []
    found = [
        one
        for one in wordings(figure, scene.script.text)
        if (not revision.sorts or one.sort in revision.sorts)
        and (not old or occurrences(old, one.text))
    ]
    if revision.is_everywhere or (revision.mends_spelling and not revision.sorts):
        return found
    found = [one for one in found if one.text.lower() == old.lower() != ""] or found
    if target.named:
        inside = (one for one in found if one.call.panel)
        own = [one for one in inside if {*stands_for(one.call.panel, figure)} & {*target.panels}]
        found = own or found
    if old:
        return found
    found = [one for one in found if one.call in target.calls] or found
    found = [one for one in found if not (one.call.panel and one.call.panel.twin_of)] or found
    if "title" in revision.sorts:  # "the title" of several panels is that of the figure
        found = [one for one in found if one.sort == "suptitle"] or found
    elif len(revision.sorts) == 2:
        found = [one for one in found if one.sort == revision.sorts[0]]
    return found


def _changes(scene: Scene, wording: Wording, revision: Revision) -> Sequence[Change]:
    value, dialect = wording.value, Dialect(scene.script, wording.call.span.start)
    if value and not wording.text:
        return [Change(*value.span, _around(value.text, revision, dialect))]
    splices = _splices(wording.text, revision)
    if value and not isinstance(value.literal, str):  # an f-string keeps its fields
        if re.search(r"[{}\\'\"]", revision.new) or not revision.new.isprintable():
            raise Unfit
        if revision.side == "below" and "r" in value.text[:2]:  # a raw one cannot hold a new line
            return [Change(*value.span, _around(value.text, revision, dialect))]
        start = value.span.end - 1 - len(wording.text)
        return [Change(start + a, start + b, new.replace("\n", "\\n")) for a, b, new in splices]
    text = wording.text
    for start, end, new in reversed(splices):
        text = text[:start] + new + text[end:]
    if text == wording.text:
        return []
    if value:
        return [Change(*value.span, dialect.value(literal(text)))]
    forced = Stated(literal(text), Span(0, 0))
    label = _ELEMENTS.get(wording.sort, f"plt.{wording.sort}")
    return edit_for(Action(scene.bare, label, forced=forced)).changes


def _around(source: str, revision: Revision, dialect: Dialect) -> str:
    """What is computed may be a number."""
    added = dialect.value(literal(_addition(revision)))
    text = source if re.match("[rf]*['\"]", source) and " if " not in source else f"str({source})"
    return f"{added} + {text}" if revision.side == "before" else f"{text} + {added}"


def _addition(revision: Revision) -> str:
    if revision.side == "before":
        return f"{revision.new} "
    gap = "\n" if revision.side == "below" else " " * (revision.new[0] not in ",:;")
    return gap + revision.new


def _splices(text: str, revision: Revision) -> list[_Splice]:
    found = occurrences(revision.old, text)
    if revision.side:
        start, end = found[0].span() if found else (0, len(text))
        at, added = start if revision.side == "before" else end, _addition(revision)
        is_there = text.startswith(added, at) or text.endswith(added, 0, at)
        return [] if is_there else [(at, at, added)]
    if not revision.new:
        cuts = [_cut(text, *one.span()) for one in found]
        ends = [0, *(end for _, end, _ in cuts)]  # two cuts may claim the space between them
        return [(max(a, last), b, new) for (a, b, new), last in zip(cuts, ends, strict=False)]
    puts = [(*one.span(), _cased(revision, one[0])) for one in found]
    return [_widened(text, *puts[0])] if len(puts) == 1 else puts


def _cased(revision: Revision, replaced: str) -> str:
    new, is_capital = revision.new, replaced[0].isupper() and revision.old[0].islower()
    return new[0].upper() + new[1:] if is_capital and new.islower() else new


def _widened(text: str, start: int, end: int, new: str) -> _Splice:
    """Over what stands beside the old words, where the new ones repeat that."""
    start = 0 if new.lower().startswith(text[:start].lower()) else start
    return start, len(text) if new.lower().endswith(text[end:].lower()) else end, new


def _cut(text: str, start: int, end: int) -> _Splice:
    """With the brackets, space or punctuation that it would leave behind."""
    if text[start - 1 : start] + text[end : end + 1] in ("()", "[]"):
        start, end = start - 1, end + 1
    if start:
        return len(text[:start].rstrip(" " if text[end:] else " ,:;-–")), end, ""
    end = len(text) - len(text[end:].lstrip(" ,.:;-–"))
    word = text[end:].partition(" ")[0]
    is_capitalised = text[0].isupper() and word.isalpha() and word.islower()
    return (0, end + 1, word[0].upper()) if is_capitalised else (0, end, "")
