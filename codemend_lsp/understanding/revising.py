"""A wish for a text that the figure shows already, which the model cannot see."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.facts.wordings import Wording, wordings
from codemend_lsp.ranking.labels import Stance, Tag
from codemend_lsp.understanding.beliefs import pooled_in
from codemend_lsp.understanding.intent import Intent, Pick
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.restyling import RENAMING
from codemend_lsp.understanding.revisions import Revision, Revisions, occurrences, sorts_named
from codemend_lsp.understanding.setting import Setting

_REWORDING = "reword-text"
_NEW_DATA = "replace-data"
_UNITS = ("xlabel-unit", "ylabel-unit")
_APPENDING = (*_UNITS, "title-append")
# The labels that write a text, each with the sorts that it writes.
_WRITING = {
    **dict.fromkeys((_REWORDING, *RENAMING, "plt.legend@labels", "legend-omit"), ()),
    **dict.fromkeys(("plt.title", "title-append", "df.plot@title"), ("title", "suptitle")),
    "plt.suptitle": ("suptitle", "title"),
    **{label: (f"{x}label",) for x in "xy" for label in (f"plt.{x}label", f"{x}label-unit")},
    **dict.fromkeys(("axis-labels", "plt.xticks@labels", "plt.yticks@labels"), ()),
    "plt.legend@title": ("heading",),
    "note-wording": ("note",),
}
_HEARD, _LIKELY = 0.001, 0.25  # the least belief in those labels, before and after the gain
# How much their odds rise where the wish quotes a text of the figure, and mends its spelling.
_QUOTED, _MENDED = 12, 1000


def with_revisions(intents: Sequence[Intent], setting: Setting) -> list[Intent]:
    found: list[Intent] = []
    for intent in intents:
        told = found[-1] if found and _only_names_a_text(found[-1]) else None
        revised = _revised(intent, told, setting) if intent.is_wish else None
        if revised and revised.revision and told and told.manner != "off":
            is_same = {*revised.revision.sorts} & {*_WRITING[told.label]}
            found[-1] = replace(told, stance=Stance.BACKGROUND, wishing=0) if is_same else told
        found.append(revised or _for_one_series(_for_the_heading(intent, setting)))
    return found


def _for_one_series(intent: Intent) -> Intent:
    """One name for one series is no list of all the legend's entries."""
    is_one = len(intent.wish.spans(Tag.TEXT)) == 1 and intent.target.singles_out
    if not (is_one and intent.label in RENAMING):
        return intent
    return pooled_in(intent, ["plt.legend@labels"], intent.label)


def _for_the_heading(intent: Intent, setting: Setting) -> Intent:
    """The column that seaborn writes above its legend is no series."""
    target = intent.target
    if not (intent.label == "plt.legend@title" and target.figure and target.item):
        return intent
    shown = wordings(target.figure, setting.script.text)
    if not any(one.sort == "heading" and one.text == target.item for one in shown):
        return intent
    return intent.narrowed(pick=Pick(), drawn_by=(), sureness=1.0)


def _only_names_a_text(intent: Intent) -> bool:
    """As "the y label has no unit" does, before the wish that says which."""
    return intent.label in _WRITING and intent.values.is_empty and intent.stance != Stance.KEEP


def _revised(intent: Intent, told: Intent | None, setting: Setting) -> Intent | None:
    if is_a_word := intent.label == _NEW_DATA and _is_only_a_word(intent, setting):
        intent = pooled_in(intent, [_NEW_DATA], _REWORDING)
    belief = sum(map(intent.actions.of_label, _WRITING))
    figures = (target.figure for target in intent.targets if target.figure and belief > _HEARD)
    shown = [one for figure in figures for one in wordings(figure, setting.script.text)]
    revision = _revision(intent, Revisions(intent.wish, shown)) if shown else None
    if revision is None or not (revision.new or (revision.old and not revision.side)):
        return None
    if _renames_a_series(intent, revision, shown):
        return None
    revision = revision._replace(is_everywhere=True) if is_a_word else revision
    is_quoted = any(occurrences(revision.old, one.text) for one in shown)
    if not revision.sorts and (told or not is_quoted):
        namer = told if told and not (revision.side and _WRITING.get(intent.label)) else intent
        sorts = _WRITING.get(namer.label, ())
        holds = any(occurrences(revision.old, one.text) for one in shown if one.sort in sorts)
        revision = revision._replace(sorts=sorts) if holds or not is_quoted else revision
    if not (is_quoted or any(one.sort in revision.sorts for one in shown)):
        return None
    if whole := _restated(revision, shown):
        revision = revision._replace(old=whole, side="")
    is_unit = any(one and one.label in _UNITS for one in (intent, told)) and revision.side
    if is_unit and revision.new[0] not in "([/," and not revision.new.startswith("in "):
        revision = revision._replace(new=f"({revision.new})")
    is_data = revision.new.lower() in intent.wish.names
    gain = _MENDED if revision.mends_spelling else _QUOTED if revision.side or not is_data else 1
    intent = pooled_in(intent, _WRITING, _REWORDING, gain if is_quoted else _QUOTED)
    if intent.actions.of_label(_REWORDING) < _LIKELY:
        return None
    return replace(intent, manners={"set": 1.0}, revision=revision)


def _restated(revision: Revision, shown: Sequence[Wording]) -> str:
    """The text that an addition starts with, and so takes the place of: "Time (s)" for "time"."""
    if revision.old or revision.side != "after":
        return ""
    texts, new = {one.text for one in shown if one.sort in revision.sorts}, revision.new.lower()
    is_restated = len(texts) == 1 and new.startswith(f"{min(texts).lower()} ")
    return min(texts) if is_restated else ""


def _is_only_a_word(intent: Intent, setting: Setting) -> bool:
    """ "Replace store with branch", where a text has the one and no data is called the other."""
    figure, script = intent.target.figure, setting.script
    spelt = [one for one in wordings(figure, script.text) if one.value] if figure else []
    read = Revisions(intent.wish, spelt)
    said = next((one.new for one in read.replacements()[:1] if read.is_shown(one)), "")
    if not said.isalpha() or not all(table.closed for table in setting.tables()):
        return False
    columns = [column for table in setting.tables() for column in (*table.columns, *table.index)]
    names = [*script.strings, *(one.name for one in script.variables(None))]
    names += [str(name) for column in columns for name in (column.name, *column.values)]
    return not any(likeness(name_parts(said), name) for name in names)


def _revision(intent: Intent, read: Revisions) -> Revision | None:
    if intent.manner == "off" and (removal := read.removal()):
        return removal
    replacements = read.replacements()
    if replacements and read.is_shown(replacements[0]):
        return replacements[0]
    if intent.manner != "off" and (addition := read.addition()):
        return addition
    if intent.label in _APPENDING:
        return read.appended()
    if intent.label == _REWORDING and (marked := next(read.of_marked_texts(), None)):
        return marked
    # Words that the text named does not have: the planner says so.
    absent = (one for one in replacements if one.sorts and not sorts_named(one.old.lower()))
    return next((one for one in absent if _is_quotation(one, intent)), None)


def _is_quotation(revision: Revision, intent: Intent) -> bool:
    """Unlike "it" or "the wording", or the name that a new text takes the place of."""
    wish = intent.wish
    is_marked = revision.old in map(wish.said, wish.spans(Tag.TEXT))
    return is_marked and " in the " in wish.open and not intent.target.singles_out


def _renames_a_series(intent: Intent, revision: Revision, shown: Sequence[Wording]) -> bool:
    """That has a planner of its own, which follows a name through loops and tables."""
    target, old = intent.target, revision.old.lower()
    if intent.label not in RENAMING or revision.side or revision.is_everywhere or target.inverted:
        return False
    if old in (str(name).lower() for name in target.pick.names):
        return not revision.sorts or not {"entry", "tick"}.isdisjoint(revision.sorts)
    own = [one.text.lower() for one in shown if one.sort == "entry" and one.call in target.calls]
    is_whole = any(one.text.lower() == old for one in shown)
    is_by_a_part = "name" in intent.wish.open or "label" in intent.wish.open
    is_by_a_part &= bool(own or target.pick) and not (is_whole or revision.mends_spelling)
    return is_by_a_part or (old in own and (not revision.sorts or "entry" in revision.sorts))
