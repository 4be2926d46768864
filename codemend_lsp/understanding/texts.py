"""Text that a wish wants shown or saved. Whatever it holds, it becomes a string literal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import spellings
from codemend_lsp.understanding.mentions import possible_names
from codemend_lsp.understanding.wish import QUOTES, Stated, Wish, overlaps

_EXTENSIONS = "png|pdf|svg|jpe?g|eps|tiff?|webp"
_FILE = re.compile(rf"[\w~./\\:-]*\w\.(?:{_EXTENSIONS})\b", re.IGNORECASE)
_SAYS = (
    r"\b(?:(?:that|which|it|should|must|to) (?:says?|reads?)|saying|reading|labell?ed|titled"
    r"|captioned|with the (?:text|words?)):? "
)
_LIKE = re.compile(r"^(?:something )?like (?=[A-Z])")
_INTRODUCED = re.compile(_SAYS)
_CAPTIONED = re.compile(rf"{_SAYS}|(?<!such )(?<!same )\bas (?!well)")
_MAY_INTRODUCE = re.compile(rf"{_SAYS}|\b(?:called|named|like) (?!this|that|to |an? |the |it )")
_ABOUT = re.compile(r"(?:wh(?:at|ich|ere|en|o|y)|how|that|this|it|its|so|some\w*|an?|the|in|\d)\b")
_PLACED = re.compile(r",? (?:(?:at|near|next to) (?:\(|[xy] ?=|the |-?\d)|(?:in|on) the |please)")
_CAPITALISED = re.compile(r"(?<=[\w,:] )[A-Z][\w-]+(?: [A-Z\d][\w-]*)*")


def literal(text: str) -> str:
    """Maths stays readable as a raw string; a typed `\\n` outside maths breaks the line."""
    if "\\" in text and "$" in text and text.isprintable() and text[-1] != "\\":
        quote = next((quote for quote in "'\"" if quote not in text), None)
        if quote:
            return f"r{quote}{text}{quote}"
    return repr(text if "$" in text else text.replace("\\n", "\n"))


def _shown(wish: Wish, span: Span) -> str:
    quoted = wish.text[span.start] in QUOTES
    said = wish.said(span)
    return said if quoted else _LIKE.sub("", said).strip(" ,;:").removesuffix(".")


def read_texts(wish: Wish) -> Iterator[Stated]:
    for span in wish.spans(Tag.TEXT):
        if text := _shown(wish, span):
            is_letter = text.lower() in spellings("letters") and re.search(
                "greek|letter|symbol", wish.open
            )
            yield Stated(literal(f"$\\{text.lower()}$" if is_letter else text), span)


def read_introduced(wish: Wish, is_caption: bool) -> Iterator[Stated]:
    """The unmarked words after "that says", or for a caption also after "as"."""
    found = (_CAPTIONED if is_caption else _INTRODUCED).search(wish.without(Tag) + " ")
    start = found.end() if found else len(wish.text)
    if start < len(wish.text) and not (wish.spans(Tag.TEXT) or _ABOUT.match(wish.plain, start)):
        end = _PLACED.search(wish.plain, start)
        span = Span(start, end.start() if end else len(wish.text))
        yield Stated(literal(_shown(wish, span)), span)


def possible_texts(wish: Wish) -> list[Span]:
    """Unmarked words that may be a text to show: what follows a cue, and names."""
    if (cue := _MAY_INTRODUCE.search(wish.without(Tag))) and wish.text[cue.end() :].strip():
        return [Span(cue.end(), len(wish.text))]
    names = (Span(*found.span()) for found in _CAPITALISED.finditer(wish.text))
    free = wish.without(Tag)
    spans = [span for span in names if free[span.start] != " " and not wish.text.isupper()]
    return [span for span in spans if set(possible_names(wish.said(span).lower())) - wish.names]


def read_text_lists(wish: Wish) -> Iterator[Stated]:
    spans = wish.spans(Tag.TEXT)
    if not spans:
        return
    quotes = [Stated("", span) for _, span in wish.parts if wish.text[span.start] in QUOTES]
    free = (Span(*name.span()) for name in _CAPITALISED.finditer(wish.text, 0, spans[0].start))
    names = [Stated("", s) for s in free if not overlaps(s, (own for _, own in wish.parts))]
    marked = [Stated("", span) for span in spans]
    spans = [one.span for one in wish.with_neighbours(marked, [*names, *quotes])]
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
