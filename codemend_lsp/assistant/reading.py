"""Help with the code as it stands: completions, captions, documentation and colours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.source import Place, Range, Source
from codemend_lsp.catalog.library import catalog
from codemend_lsp.errors import Refusal
from codemend_lsp.features import adviser
from codemend_lsp.features.captions import reference
from codemend_lsp.features.colours import Rgba, colours_by_call, spellings

Colour = tuple[float, float, float, float]  # red, green, blue and alpha, from 0 to 1


class Completion(NamedTuple):
    range: Range  # that `text` replaces
    text: str
    match: str  # what the typed prefix is compared with
    is_keyword: bool
    detail: str
    colour: str | None  # as hex
    element: str
    kind: str  # of plot, for `documentation`


class Caption(NamedTuple):
    element: str
    kind: str  # of plot, for `documentation`
    text: str | None
    name: Range  # of the function's name or the keyword
    whole: Range  # of the call or the argument
    call: Range


class Documentation(NamedTuple):
    summary: str
    documentation: str
    default: str | None
    values: tuple[tuple[str, int], ...]  # as code, with their uses
    markdown: str  # all of it


def completions(assistant: Assistant, source: Source, at: Place) -> list[Completion]:
    """Of the argument being typed, best first."""
    typing = source.script.typing_at(source.offset(at))
    if typing is None:
        return []
    typed = source.range(typing.span)
    return [
        Completion(typed, text, match, role == "keyword", detail, colour, element, typing.kind)
        for text, match, role, element, detail, colour in assistant.adviser.complete(
            source.script, typing, assistant.drawing.environment(source).versions, source.sources
        )
    ]


def caption_at(assistant: Assistant, source: Source, at: Place) -> Caption | None:
    assistant.drawing.environment(source)  # which `documentation` then reads
    found = assistant.adviser.caption_at(source.script, source.offset(at))
    return _caption(source, found) if found else None


def captions(assistant: Assistant, source: Source) -> list[Caption]:
    """Of each plotting call, followed by its keywords."""
    return [_caption(source, found) for found in assistant.adviser.captions(source.script)]


def documentation(
    assistant: Assistant, element: str, kind: str = "", caption: str | None = None
) -> Documentation:
    """Slow the first time, so it may be called from one other thread."""
    found = reference(element, kind, assistant.drawing.latest)
    return Documentation(
        found.summary, found.documentation, found.default, found.values, found.markdown(caption)
    )


def swatches(source: Source, part: int) -> Iterator[dict[Range, Colour]]:
    """The colours that are spelt out, one call at a time so that the caller can pause."""
    extent = source.span(Range(Place(part, 0, 0), source.end_of(part)))
    for found in colours_by_call(source.script, extent):
        yield {source.range(span): colour for span, colour in found.items()}


def colour_spellings(source: Source, replaced: Range, colour: Colour) -> list[str]:
    return list(spellings(Rgba(*colour), source.text_in(replaced), source.script.layout.quote))


def related(assistant: Assistant, element: str, limit: int) -> list[tuple[str, float]]:
    return assistant.adviser.ranker.related(_known(element), limit)


def analogy(assistant: Assistant, a: str, b: str, c: str, limit: int) -> list[tuple[str, float]]:
    """What is to `c` as `b` is to `a`."""
    return assistant.adviser.ranker.analogy(_known(a), _known(b), _known(c), limit)


def _caption(source: Source, found: adviser.Caption) -> Caption:
    call, mention, text = found
    ranges = map(source.range, (mention.span, mention.whole, call.span))
    return Caption(mention.element, call.kind, text, *ranges)


def _known(element: str) -> str:
    if not catalog().knows(element):
        raise Refusal(
            f"CodeMend knows no element {element!r}. "
            "Elements look like plt.xlim and plt.plot@linewidth."
        )
    return element
