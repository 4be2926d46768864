"""A repair that labels series takes the names which the complaint gives them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from codemend_lsp.facts.series import loops_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.rewriting.change import Change, composed
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.suggesting.describing import code_of
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.symptoms import ANY
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.texts import literal

_GUESS = 0.6  # the names need not be said in the order in which the series are drawn


def with_stated_names(query: Query, intents: Sequence[Intent], row: Suggestion) -> Suggestion:
    """They are unread where there is not one for each series."""
    if row.element != "plt.legend" or row.label not in (ANY, "mend-legend"):
        return row
    wishes = (intent.wish for intent in intents if _gives_names(intent))
    names = [wish.said(span) for wish in wishes for span in wish.spans(Tag.TEXT)]
    names = [name for name in names if "legend" not in name.lower()]  # a quoted warning
    if not names or not any("label=" in change.text for change in row.changes):
        return row
    script = query.after(row.changes).script
    figure = script.figure_at(row.changes[0].start)
    calls = [call for call in figure.calls if call.argument("label")] if figure else []
    labels = [label.value for call in calls if (label := call.argument("label"))]
    if {*names} <= {label.literal for label in labels if isinstance(label.literal, str)}:
        return row
    row = replace(row, score=min(row.score, _GUESS))
    if len(labels) != len(names) or loops_of(calls):
        return replace(row, unread=(*row.unread, *names))
    dialect = Dialect(script, labels[0].span.start)
    pairs = zip(labels, names, strict=True)
    named = tuple(Change(*label.span, dialect.value(literal(name))) for label, name in pairs)
    changes = composed(query.script.text, row.changes, named)
    return replace(row, code=code_of((), named), changes=changes)


def _gives_names(intent: Intent) -> bool:
    is_list = intent.label == "series-name" and len(intent.wish.spans(Tag.TEXT)) > 1
    return is_list or intent.label == "mend-legend"
