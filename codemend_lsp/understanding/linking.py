"""Links the words that the model marked as a target to the objects of one figure."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.facts.series import panels_of, role_of, stands_for
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.intent import Pick, Target
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.mentions import possible_names, rare_words
from codemend_lsp.understanding.pairing import LISTED
from codemend_lsp.understanding.panels import (
    drawing_as_said,
    ordinal_in,
    panels_by_name,
    panels_by_place,
)
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.series import Link, Series
from codemend_lsp.understanding.thresholds import read_threshold
from codemend_lsp.understanding.wish import Wish, overlaps

Tables = Callable[[], tuple[Table, ...]]  # read only if a name is looked for

_EVERY = frozenset(["all", "both", "each", "every", "everything"])
_LEVEL = re.compile(r" [-$€£]?\d[\d,.]*[%k]?")
_UNSEEN = 0.28  # of a name that may be in data which cannot be read
_LOOKS = ("colour", "linestyle", "marker")


def link(script: Script, figure: Figure | None, wish: Wish, tables: Tables) -> tuple[Target, Wish]:
    """With the wish as it reads in this figure: "a thicker red line" asks for red if none is."""
    if figure is None:
        return Target(), wish
    if wish.spans(Tag.SERIES, Tag.SPARED_SERIES):
        wish = _widened(wish, Series(script, figure, tables()).labels())
    linker = _Linker(script, figure, wish, tables)
    return linker.target(), replace(
        wish.retagged(linker.looks, Tag.VALUE), looks=True
    ) if linker.looks else wish


def _widened(wish: Wish, labels: Sequence[str]) -> Wish:
    """The model may mark only a part of a name such as "bubble sort" or "313 K"."""
    for label in (label.lower() for label in labels if " " in label):
        span = Span(start := wish.plain.find(label), start + len(label))
        touched = [part for part in wish.parts if start >= 0 and overlaps(part[1], [span])]
        named = [(tag, own) for tag, own in touched if tag in (Tag.SERIES, Tag.SPARED_SERIES)]
        if named and all(span.holds(own.start) and span.holds(own.end) for _, own in named):
            after = [
                (tag, Span(span.end + 1, own.end)) for tag, own in touched if own.end > span.end + 1
            ]
            parts = [
                *(part for part in wish.parts if part not in touched),
                (named[0][0], span),
                *after,
            ]
            wish = Wish(wish.text, tuple(sorted(parts, key=lambda part: part[1])), wish.names)
    return wish


def at_cursor(target: Target, script: Script, cursor: int | None) -> Target:
    """The call under the cursor, and its panel, where the wish names nothing."""
    if cursor is None or target.figure is None or target.named or target.singles_out:
        return target
    return focused(target, script.call_at(cursor))


def focused(target: Target, call: Call | None) -> Target:
    if call is None or call.panel is None or target.figure is None or target.named:
        return replace(target, focus=call)
    return replace(target, focus=call, panels=stands_for(call.panel, target.figure), named=True)


class _Linker:
    def __init__(self, script: Script, figure: Figure, wish: Wish, tables: Tables) -> None:
        self._script, self._figure, self._wish, self._tables = script, figure, wish, tables
        self._every = panels_of(figure)
        self._found = Target(figure, self._every)
        self._panels: list[Panel] = []
        self.looks: list[Span] = []

    @cached_property
    def _series(self) -> Series:
        return Series(self._script, self._figure, self._tables())

    def target(self) -> Target:
        wish = self._wish
        for span in wish.spans(Tag.PANEL):
            self._panels += self._panels_in(span)
        spared = [panel for span in wish.spans(Tag.SPARED_PANEL) for panel in self._panels_in(span)]
        if spared:
            self._panels = [panel for panel in self._panels or self._every if panel not in spared]
        for span in wish.spans(Tag.SERIES):
            self._take_series(span)
        named = wish.spans(Tag.SPARED_SERIES)
        if named and self._found.singles_out:  # "A instead of B" also says something about B
            self._add(Link(sureness=0.6))
            named = []
        elif named:
            self._found = Target(self._figure, self._every)
        for span in named:
            self._take_series(span)
        self._take_threshold()
        if not (self._found.singles_out or self._panels or self._found.missing):
            self._take_unmarked()
        found = replace(self._found, inverted=bool(named) and self._found.singles_out)
        panels = self._panels or ([] if found.inverted else self._panels_drawn_in(found))
        return replace(found, panels=tuple(dict.fromkeys(panels)), named=True) if panels else found

    def _pieces(self, span: Span) -> Iterator[tuple[str, list[str]]]:
        """The items of a list, unless all of it is one name, as "Research and development" is."""
        whole = self._wish.said(span)
        for text in (
            [whole]
            if f"{whole}'" in self._script.text or f'{whole}"' in self._script.text
            else LISTED.split(whole)
        ):
            parts = name_parts(text)
            yield text, [word for word in parts if word not in spellings("nouns")] or parts[-1:]

    def _panels_in(self, span: Span) -> list[Panel]:
        found: list[Panel] = []
        for text, said in self._pieces(span):
            placed = panels_by_place(self._figure, text.lower())
            if _EVERY.intersection(name_parts(text)[:2]) and not placed:
                found += self._every
            elif own := self._panels_called(said, text):
                found += own
            elif link := self._series.by_name(said) or self._series.by_look(text):
                self._add(link if link.names else Link())
                found += [p for call in link.calls for p in stands_for(call.panel, self._figure)]
            elif link := self._series.by_text(said):
                self._add(link)
            elif len(self._every) > 1 and not set(said) <= spellings("nouns").keys():
                self._found = replace(
                    self._found, missing_panels=(*self._found.missing_panels, text)
                )
        return found

    def _panels_called(self, said: Sequence[str], text: str) -> list[Panel]:
        if len(self._every) < 2:
            return []
        named = panels_by_name(self._figure, said)
        placed = panels_by_place(self._figure, text.lower())
        if not (placed or named):
            calls = drawing_as_said(self._figure.calls, text.lower())
            named = list({p: 0 for call in calls for p in stands_for(call.panel, self._figure)})
        return placed or (named if len(named) < len(self._every) else [])

    def _take_series(self, span: Span) -> None:
        for text, said in self._pieces(span):
            series, ordinal = self._series, ordinal_in(name_parts(text))
            if _EVERY.intersection(name_parts(text)[:1]):
                continue
            if link := series.by_name(said) or series.by_look(text):
                self._add(link)
            elif ordinal is not None:
                self._pick(Pick(ordinals=(ordinal,)))
            elif panels := self._panels_called(said, text):
                self._panels += panels
            elif link := series.by_text(said) or series.by_spelling(said, text):
                self._add(link)
            elif threshold := read_threshold(text):
                self._pick(Pick(threshold=threshold))
            elif any(stated(kind, Wish(text)) for kind in _LOOKS):
                self.looks.append(span)
            else:
                self._take_unknown(text)

    def _take_unknown(self, text: str) -> None:
        series = self._series
        drawing = [call for call in series.calls if role_of(call) == "draw"]
        tables = self._tables()
        is_all_seen = tables and all(table.complete for table in tables if not table.parent)
        is_unseen = any(not each.names for each in series.members) and not is_all_seen
        if is_unseen and not text.islower():
            self._add(Link(names=(text,), sureness=_UNSEEN))
        elif len(drawing) == 1 and not series.labels() and not series.members:
            self._add(Link(sureness=0.9))  # the one series, in words that the script does not have
        else:
            self._add(Link(sureness=0.8 if text.islower() else 0.3))
            missing, there = (*self._found.missing, text), tuple(series.labels())
            self._found = replace(self._found, missing=missing, there=there)

    def _take_threshold(self) -> None:
        spans = self._wish.spans(Tag.CONDITION)
        text = self._wish.text[spans[0].start : spans[-1].end] if spans else ""
        text += "+" * (bool(spans) and self._wish.text.startswith("+", spans[-1].end))
        level = _LEVEL.match(self._wish.text, spans[-1].end) if spans else None
        if threshold := read_threshold(text) or (level and read_threshold(text + level[0])):
            # Other words beside a condition say what is measured.
            calls = tuple(call for call in self._found.calls if role_of(call) == "draw")
            self._found = replace(self._found, calls=calls, missing=(), sureness=1.0)
            self._pick(Pick(threshold=threshold))
        elif possible_names(text):
            self._found = replace(self._found, missing=(*self._found.missing, text))

    def _take_unmarked(self) -> None:
        """The script knows its own names better than the model does."""
        wish = self._wish
        data = wish.spans(Tag.X, Tag.Y, Tag.GROUP)
        rare = (wish.said(span) for span in [*rare_words(wish), *data * (len(data) == 1)])
        said = [part for word in rare for part in name_parts(word) if len(part) > 2]
        stems = (stem for word in said for stem in (word[:3], word[:3].title(), word[:3].upper()))
        is_spelt = wish.names or any(stem in self._script.text for stem in stems)
        if not (said and is_spelt) or (len(self._series.calls) < 2 and not self._series.members):
            return
        link = self._series.by_name(said, whole=False)
        has_twin = any(panel.twin_of for panel in self._every)
        panels = panels_by_name(self._figure, said) if self._every[1:] and not has_twin else []
        if link and len(link.calls) < len(self._series.calls) and not (panels and link.calls[1:]):
            self._add(link)
            self._found = replace(self._found, guessed=True)
        elif len(panels) < len(self._every):
            self._panels += panels

    def _add(self, link: Link) -> None:
        calls, sureness = self._found.calls + link.calls, self._found.sureness * link.sureness
        self._found = replace(self._found, calls=calls, sureness=sureness)
        self._pick(Pick(link.names))

    def _pick(self, pick: Pick) -> None:
        self._found = replace(self._found, pick=self._found.pick | pick)

    def _panels_drawn_in(self, found: Target) -> list[Panel]:
        figure = self._figure
        panels = [p for call in found.calls if call.panel for p in stands_for(call.panel, figure)]
        for each in self._series.members if found.pick.names else ():
            turns = [turn for turn, name in enumerate(each.names) if name in found.pick.names]
            looped = (c.panel for c in figure.calls if c.panel and each.block in c.panel.scope)
            members = next((panel.members for panel in looped), ())
            if turns and len(members) >= len(each.names):
                return panels + [members[turn] for turn in turns]
        return [] if found.pick else panels
