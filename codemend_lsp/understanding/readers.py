"""The values of a given type that a wish states."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache

from codemend_lsp.catalog.library import catalog
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding import numbers, texts
from codemend_lsp.understanding.colours import read_colours
from codemend_lsp.understanding.dates import read_date_formats
from codemend_lsp.understanding.increments import Reader, directed
from codemend_lsp.understanding.lexicon import find, spellings
from codemend_lsp.understanding.positions import read_positions
from codemend_lsp.understanding.wish import Stated, Wish

_HATCH = re.compile(r"""['"]([/\\|+xoO.*-]{1,8})['"]|(?<!\S)/{2,8}(?![^\s,])""")
_REVERSED = re.compile(r"\b(reversed|inverted|flipped) '?$")
_KEYWORD = re.compile(r"\b([a-z_]{2,}|s) ?= ?('[^']*'|\"[^\"]*\"|\([^()]*\)|\[[^\]]*\]|-?[\w.]*\w)")


def _spelt(table: str, names: Callable[[], Iterable[str]] = tuple) -> Reader:
    @cache
    def spelt() -> Mapping[str, str]:
        return {**spellings(table), **{name.lower(): repr(name) for name in names()}}

    return lambda wish: (Stated(value, span) for value, span in find(spelt(), wish.open))


def _read_colour_lists(wish: Wish) -> Iterator[Stated]:
    found = stated("colour", wish)
    if found:
        every = read_colours(wish.retagged(wish.spans(Tag.TEXT, Tag.SERIES), Tag.VALUE))
        found = wish.with_neighbours(found, list(every))
        span = Span(found[0].span.start, found[-1].span.end)
        source = f"[{', '.join(colour.source for colour in found)}]"
        yield Stated(source, span, {"several": source} if found[1:] else {})


def _read_formats(wish: Wish) -> Iterator[Stated]:
    yield from numbers.read_formats(wish)
    yield from _read_format_words(wish)


def _read_hatches(wish: Wish) -> Iterator[Stated]:
    for found in _HATCH.finditer(wish.text):
        yield Stated(repr(found[1] or found[0]), Span(*found.span()))
    yield from _read_hatch_words(wish)


def _read_colormaps(wish: Wish) -> Iterator[Stated]:
    for one in _read_colormap_words(wish):
        is_reversed = _REVERSED.search(wish.plain, 0, one.span.start) and "_r'" not in one.source
        yield one._replace(source=f"{one.source[:-1]}_r'") if is_reversed else one


def _read_fonts(wish: Wish) -> Iterator[Stated]:
    """The "times" after a number is no typeface."""
    ends = {number.span.end + 1 for number in numbers.numbers_in(wish)}
    for one in _read_font_words(wish):
        if not (one.span.start in ends and wish.plain[slice(*one.span)] == "times"):
            yield one


_read_font_words = _spelt("font")
_read_colormap_words = _spelt("colormap", lambda: catalog().colormaps)
_read_hatch_words = _spelt("hatch")
_read_format_words = _spelt("format")
_READERS: Mapping[str, Reader] = {
    **dict.fromkeys(("number", "count", "fraction", "fontsize"), directed(numbers.read_amounts)),
    "length": directed(numbers.read_lengths),
    "characters": numbers.read_characters,
    "angle": numbers.read_angles,
    "pair": numbers.read_pairs,
    "range": numbers.read_ranges,
    "size": numbers.read_sizes,
    "numbers": numbers.read_lists,
    "format": _read_formats,
    "dateformat": read_date_formats,
    "font": _read_fonts,
    "hatch": _read_hatches,
    "colour": read_colours,
    "colours": _read_colour_lists,
    "position": read_positions,
    "text": texts.read_texts,
    "texts": texts.read_text_lists,
    "file": texts.read_files,
    "colormap": _read_colormaps,
    "style": _spelt("style", lambda: catalog().styles),
    **{table: _spelt(table) for table in ("linestyle", "marker", "turning")},
}


def stated(value_type: str, wish: Wish) -> list[Stated]:
    """Those that the model marked as values if there are any, else any in the wish."""
    if value_type not in wish.found:
        reader = _READERS.get(value_type, lambda _: ())
        found = list(reader(wish)) or _mistaken_for_text(reader, wish)
        wish.found[value_type] = [one for one in found if wish.is_value(one.span)] or found
    return wish.found[value_type]


def _mistaken_for_text(reader: Reader, wish: Wish) -> list[Stated]:
    """Quotes make `'upper left'` look like text; it is a value if all of it reads as one."""
    spans = wish.spans(Tag.TEXT)
    return [
        one
        for one in (reader(wish.retagged(spans, Tag.VALUE)) if spans else ())
        if any(one.span.start - span.start in (0, 1) and span.end - one.span.end in (0, 1)
               for span in spans)
    ]  # fmt: skip


def stated_choices(choices: tuple[str, ...], wish: Wish) -> list[Stated]:
    if choices not in wish.found:
        spelt = {word: value for word, value in spellings("choice").items() if value in choices}
        spelt |= {c.strip("'\"").lower(): c for c in choices if c[0] in "'\"" and len(c) > 3}
        wish.found[choices] = [
            Stated(value, span)
            for value, span in find(spelt, wish.without([Tag.SERIES, Tag.PANEL]))
            if wish.is_value(span)
            or wish.open[span.start : span.end].strip() not in ("", *spellings("stop"))
            or wish.text[span.start - 1 : span.start] in ("'", '"')
        ]
    return wish.found[choices]


def stated_keywords(wish: Wish) -> Iterator[tuple[str, Stated]]:
    """`alpha=0.3` written out. Only literals count: a request is never code."""
    for found in _KEYWORD.finditer(wish.text):
        try:
            yield found[1], Stated(repr(ast.literal_eval(found[2])), Span(*found.span()))
        except (ValueError, SyntaxError):
            continue
