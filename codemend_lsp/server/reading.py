"""Hover, documentation and colour swatches."""

import asyncio
import re
from contextlib import suppress

import attrs
from lsprotocol import types

from codemend_lsp.assistant import reading
from codemend_lsp.assistant.source import Edit, Range
from codemend_lsp.errors import Refusal
from codemend_lsp.server.documents import Document, lsp_range, text_edit
from codemend_lsp.server.handlers import Json, answers, nothing, per_document
from codemend_lsp.server.server import Server

_MARKUP = re.compile(
    r"```text\n|\n```|`(?P<code>[^`]+)`|(?<![\w*])(\*\*?)(?P<words>[^\s*][^*\n]*)(?<!\s)\2"
)


@attrs.frozen
class DocumentationParams:
    element: str


@answers("codemend/documentation", DocumentationParams)
async def documentation(server: Server, params: DocumentationParams) -> Json:
    found = await documented(server, params.element)
    return {
        "element": params.element,
        "summary": found.summary,
        "documentation": found.documentation,
        "default": found.default,
        "values": [{"code": code, "count": count} for code, count in found.values],
        "markdown": found.markdown,
    }


@answers(types.TEXT_DOCUMENT_HOVER, refused=nothing)
async def hover(
    server: Server, params: types.HoverParams, document: Document
) -> types.Hover | None:
    caption = reading.caption_at(server.assistant, document.source, document.place(params.position))
    if caption is None:
        return None
    found = await documented(server, caption.element, caption.kind, caption.text)
    return types.Hover(marked_up(found, server.editor.hover_markup), lsp_range(caption.name))


@answers(types.TEXT_DOCUMENT_DOCUMENT_COLOR, newest=per_document, refused=list)
async def colours(
    server: Server, _: types.DocumentColorParams, document: Document
) -> list[types.ColorInformation]:
    """It reads the whole file, and editors send it after every edit, so others go first."""
    found: dict[Range, reading.Colour] = {}
    with suppress(Refusal):
        for swatches in reading.swatches(document.source, document.part):
            found |= swatches
            await asyncio.sleep(0)
    return [
        types.ColorInformation(lsp_range(range_), types.Color(*found[range_]))
        for range_ in sorted(found)
    ]


@answers(types.TEXT_DOCUMENT_COLOR_PRESENTATION, refused=list)
def colour_presentations(
    server: Server, params: types.ColorPresentationParams, document: Document
) -> list[types.ColorPresentation]:
    replaced = document.range(params.range)
    red, green, blue, alpha = (min(max(value, 0), 1) for value in attrs.astuple(params.color))
    return [
        types.ColorPresentation(text, text_edit(Edit(replaced, text)))
        for text in reading.colour_spellings(document.source, replaced, (red, green, blue, alpha))
    ]


async def documented(
    server: Server, element: str, kind: str = "", caption: str | None = None
) -> reading.Documentation:
    return await server.threads.in_turn(
        "documentation", lambda: reading.documentation(server.assistant, element, kind, caption)
    )


def marked_up(
    found: reading.Documentation, kind: types.MarkupKind | None
) -> types.MarkupContent | str:
    if kind == types.MarkupKind.Markdown:
        return types.MarkupContent(kind, found.markdown)
    plain = _MARKUP.sub(lambda marked: marked["code"] or marked["words"] or "", found.markdown)
    return types.MarkupContent(kind, plain) if kind else plain
