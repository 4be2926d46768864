"""Example plots: finding, drawing and inserting them."""

from typing import NamedTuple

from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.source import Edit, Place, Source
from codemend_lsp.errors import Refusal
from codemend_lsp.gallery import examples as shipped
from codemend_lsp.gallery.insertion import insertion
from codemend_lsp.gallery.search import search
from codemend_lsp.suggesting.suggester import LONGEST_REQUEST

NO_EXAMPLE = "No example matches that. Name a kind of plot, or leave the request empty for all."


class Example(NamedTuple):
    id: str
    element: str
    title: str
    code: str
    needs: list[str]  # the libraries that the script's Python lacks for it


def examples(assistant: Assistant, request: str) -> list[Example]:
    """Best first. Empty for a request that matches nothing."""
    if len(request) > LONGEST_REQUEST:
        raise Refusal(f"A request may have at most {LONGEST_REQUEST:,} characters.")
    ranking = assistant.adviser.ranker.rank(request, frozenset())
    found = search(request, ranking.function_probability)
    versions = assistant.drawing.latest.versions
    return [Example(e.id, e.function, e.title, e.code, versions.absent(e.code)) for e in found]


def thumbnail(assistant: Assistant, name: str) -> bytes:
    """As a PNG. It blocks, so it may be called from one other thread."""
    from codemend_lsp.gallery import thumbnails

    return thumbnails.thumbnail(_named(name), assistant.drawing.gallery_previewer())


def inserted(source: Source, name: str, at: Place | None) -> tuple[Edit, ...]:
    return source.edits(insertion(_named(name), source.script, source.cursor(at)))


def _named(name: str) -> shipped.Example:
    for example in shipped.examples():
        if example.id == name:
            return example
    raise Refusal(f"The gallery has no example {name!r}.")
