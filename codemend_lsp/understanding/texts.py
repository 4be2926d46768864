"""Text that a wish wants shown or saved. Whatever it holds, it becomes a string literal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import spellings
from codemend_lsp.understanding.wish import QUOTES, Stated, Wish

_EXTENSIONS = "png|pdf|svg|jpe?g|eps|tiff?|webp"
_FILE = re.compile(rf"[\w~./\\:-]*\w\.(?:{_EXTENSIONS})\b", re.IGNORECASE)


def literal(text: str) -> str:
    """Maths stays readable as a raw string; a typed `\\n` outside maths breaks the line."""
    if "\\" in text and "$" in text and text.isprintable() and text[-1] != "\\":
        quote = next((quote for quote in "'\"" if quote not in text), None)
        if quote:
            return f"r{quote}{text}{quote}"
    return repr(text if "$" in text else text.replace("\\n", "\n"))


def _shown(wish: Wish, span: Span) -> str:
    quoted = wish.text[span.start] in QUOTES
    return wish.said(span) if quoted else wish.said(span).strip(" ,;:").removesuffix(".")


def read_texts(wish: Wish) -> Iterator[Stated]:
    for span in wish.spans(Tag.TEXT):
        if text := _shown(wish, span):
            is_letter = text.lower() in spellings("letters") and re.search(
                "greek|letter|symbol", wish.open
            )
            yield Stated(literal(f"$\\{text.lower()}$" if is_letter else text), span)


def read_text_lists(wish: Wish) -> Iterator[Stated]:
    spans = wish.spans(Tag.TEXT)
    if not spans:
        return
    quotes = [Stated("", span) for _, span in wish.parts if wish.text[span.start] in QUOTES]
    spans = [one.span for one in wish.with_neighbours([Stated("", span) for span in spans], quotes)]
    items = []
    for span in spans:
        said = _shown(wish, span)
        if wish.text[span.start] in QUOTES and (len(spans) > 1 or "," not in said):
            items.append(said)
        else:
            parts = re.split(r",? and |[,;/]| & ", said.strip("[]()"))
            items += [part.strip(QUOTES + " ") for part in parts if part.strip(QUOTES + " ")]
    if len(items) == 1 and wish.text[spans[0].start] not in QUOTES and items[0].istitle():
        items = items[0].split()
    if len(items) > 1:
        yield Stated(f"[{', '.join(map(literal, items))}]", Span(spans[0].start, spans[-1].end))


def read_files(wish: Wish) -> Iterator[Stated]:
    """A whole name, or only an extension, which then goes with the present name."""
    for _, span in wish.parts:
        said = wish.said(span)
        is_one = len(_FILE.findall(said)) == 1 and said.endswith(_FILE.findall(said)[0])
        if (wish.text[span.start] in QUOTES and _FILE.search(said)) or is_one:
            yield Stated(repr(wish.said(span)), span)
    for found in _FILE.finditer(wish.text):
        yield Stated(repr(found[0]), Span(*found.span()))
    for found in re.finditer(rf"\b({_EXTENSIONS})\b", wish.plain):
        yield Stated(repr(f"figure.{found[1]}"), Span(*found.span()), {"extension": found[1]})
