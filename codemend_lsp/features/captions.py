"""Code to words: what is under the cursor, what it does, and what its library says."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from codemend_lsp.catalog.docstrings import first_sentence
from codemend_lsp.catalog.documentation import documentation
from codemend_lsp.catalog.environment import OWN, Environment
from codemend_lsp.catalog.library import catalog
from codemend_lsp.errors import Refusal
from codemend_lsp.facts.figures import Argument, Call, Value
from codemend_lsp.syntax.basics import Span

MOST_VALUES = 8


class Mention(NamedTuple):
    """A function's name or a keyword in the script."""

    element: str
    span: Span  # of the name alone
    whole: Span  # of the call or argument
    value: Value | None = None  # of a keyword


@dataclass(frozen=True, slots=True)
class Reference:
    element: str
    summary: str
    documentation: str  # Markdown
    default: str | None
    values: tuple[tuple[str, int], ...]

    def markdown(self, caption: str | None = None) -> str:
        name = f"`{self.element}`"
        values = ", ".join(f"`{code}` ({count})" for code, count in self.values)
        paragraphs = [
            f"**{caption[0].upper()}{caption[1:]}** · {name}" if caption else name,
            self.documentation,
            self.default and f"Default: `{self.default}`",
            values and f"Common values: {values}",
        ]
        return "\n\n".join(filter(None, paragraphs))


def reference(element: str, kind: str = "", environment: Environment = OWN) -> Reference:
    """Slow the first time, while the library's docstrings load."""
    if not catalog().knows(element):
        raise Refusal(f"CodeMend knows no element {element!r}.")
    parameter = catalog().parameter(element, kind)
    default, values = (parameter.default, parameter.values) if parameter else (None, ())
    text = documentation(element, environment)
    return Reference(element, first_sentence(text), text, default, values[:MOST_VALUES])


def mentions(call: Call) -> Iterator[Mention]:
    """The function, then each keyword and dictionary key, as far as the catalogue knows them."""
    found = [
        Mention(call.function, call.callee, call.span),
        *_keywords(call.function, call.arguments),
    ]
    return (mention for mention in found if catalog().knows(mention.element))


def _keywords(parent: str, arguments: Iterable[Argument]) -> Iterator[Mention]:
    for argument in arguments:
        element = f"{parent}@{argument.name}"
        if argument.keyword:
            # The two characters are a dictionary key's quotes.
            end = min(
                argument.span.start + len(argument.keyword) + 2, argument.value.span.start - 1
            )
            yield Mention(element, Span(argument.span.start, end), argument.span, argument.value)
        if entries := argument.value.entries:
            named = argument.keyword or catalog().knows(f"{element}@{entries[0].name}")
            yield from _keywords(element if named else parent, entries)
