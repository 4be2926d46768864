"""Gives computed data a name, so that a recipe which reads it does not compute it again."""

from __future__ import annotations

import re

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import table_of
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import Span

_ONLY_LOOKS_UP = re.compile(r"\b(?:list|len|range|arange|keys|values|to_numpy)\(")
_COMPUTES = re.compile(r"[\w\])]\(")


class Naming:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._names: dict[Span, str] = {}

    def reusable(self, call: Call, expression: str) -> str:
        """`expression` is made of the call's data."""
        table = table_of(call) if call.function.startswith("df.") else None
        parts = [(a.value.span, a.name) for a in call.arguments if not a.stars]
        parts += [(Span(call.span.start, call.span.start + len(table)), "data")] if table else []
        for span, parameter in sorted(parts, key=lambda part: part[0].start - part[0].end):
            source = self._draft.source(span)
            if source in expression and _COMPUTES.search(_ONLY_LOOKS_UP.sub("", source)):
                expression = expression.replace(source, self._name(call, span, parameter))
        return expression

    def _name(self, call: Call, span: Span, parameter: str) -> str:
        if span not in self._names:
            if not call.whole:
                raise Unfit
            draft, number = self._draft, len(self._names) + 1
            name = {"data": "table", "x": "xs", "y": "ys"}.get(parameter, "values")
            name = "sample" if call.function == "plt.hist" else name
            name = self._names[span] = draft.dialect.local(
                f"{name}_{number}" if number > 1 else name
            )
            source = draft.source(span)
            source = f"({source})" if "\n" in source else source
            place = statements.before(draft.script.text, call.statement)
            statements.insert(draft, place, f"{name} = {source}")
        return self._names[span]

    def finish(self) -> None:
        """Lets each call use the name, unless the recipe has rewritten that argument."""
        for span, name in self._names.items():
            if not any(c.start < span.end and span.start < c.end for c in self._draft.changes):
                self._draft.replace(span, name)
