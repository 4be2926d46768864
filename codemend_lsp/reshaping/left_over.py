"""The columns and values that a wish spells, and that its edit makes no use of."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from codemend_lsp.facts.roles import is_many
from codemend_lsp.reshaping.linking import fields
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting.change import Change
from codemend_lsp.understanding.charts.linking import is_subject, period_in
from codemend_lsp.understanding.charts.spelling import SMALL_WORDS, name_words
from codemend_lsp.understanding.reshapes import Asked, Mention


def left_over(plot: Plot, label: str, asked: Asked, changes: Sequence[Change]) -> list[str]:
    """A value is used also where its column is drawn, as one that gets a slice is."""
    known = [f for f in fields(plot, plot.marks) if f.name and not f.holder.table.summary]
    owners: dict[str, set[str]] = {}
    for field in known:
        values = () if is_many(field.column) else field.column.values
        for name in (field.name, *(value for value in values if isinstance(value, str))):
            owners.setdefault(name, set()).add(field.name)
    said = [m.quotation for m in asked.spelled(owners) if not _is_everyday(m, asked)]
    said = [name for name in said if not any(is_subject(name, f.holder.table) for f in known)]
    if not said:
        return []
    nodes = plot.lineage.upstream(plot.roots)
    used = {str(getattr(node, "attr", None) or getattr(node, "value", "")) for node in nodes}
    used |= {name for mark in plot.marks for name in plot.drawn_columns(mark)}
    code = " ".join(change.text for change in changes)

    def is_used(name: str) -> bool:
        alike = [other for other in owners if Mention(name).likeness(other) > 0.95]
        return any(n in used or n in code for other in alike for n in (other, *owners[other]))

    unused = [name for name in said if not is_used(name)]
    for one, other in pairwise(name for name in said if name not in owners[name]):
        if owners[one].isdisjoint(owners[other]) and _is_misjoined(label, asked, one, other):
            unused.append(f"{one} {'or' if label == 'keep-only' else 'with'} {other}")
    return unused


def _is_misjoined(label: str, asked: Asked, one: str, other: str) -> bool:
    """Values of two columns are tested in turn, which keeps rows with both and drops either."""
    if label == "keep-only":
        return bool(asked.spelled([f"{one} or {other}"])) and not asked.denies(one)
    listed = asked.spelled(f"{one} {word} {other}" for word in ("and", "or"))
    return label == "leave-out" and not listed


def _is_everyday(name: Mention, asked: Asked) -> bool:
    """A column may be called as a step is: Month, Total, Max."""
    words = name_words(name.quotation)
    is_step = period_in(words)[0] or name.is_statistic
    is_text = any(name.quotation.lower() in text.lower() for text in asked.texts)
    return bool(is_step or is_text or name.test or SMALL_WORDS.issuperset(words))
