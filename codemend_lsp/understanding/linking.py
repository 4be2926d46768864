"""Links the words that the model marked as a target to the objects of one figure."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise

from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.facts.series import is_a, panels_of, panels_with, role_of, stands_for
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.axes import axis_named
from codemend_lsp.understanding.crossings import Crossing, crossings
from codemend_lsp.understanding.descriptions import described
from codemend_lsp.understanding.facets import facets_meant
from codemend_lsp.understanding.intent import Pick, Target
from codemend_lsp.understanding.lexicon import find, name_parts, spellings, words
from codemend_lsp.understanding.marking import remarked
from codemend_lsp.understanding.mentions import counted_group, possible_names, rare_words
from codemend_lsp.understanding.pairing import LISTED
from codemend_lsp.understanding.panels import (
    ordinal_in,
    ordinals_in,
    panels_by_axis,
    panels_by_name,
    panels_by_place,
    panels_by_sort,
    panels_mentioned,
    panels_titled_in_loop,
)
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.references import AIMS
from codemend_lsp.understanding.series import Link, Series
from codemend_lsp.understanding.thresholds import Threshold, read_threshold
from codemend_lsp.understanding.wish import Wish, overlaps

Tables = Callable[[], tuple[Table, ...]]  # read only if a name is looked for

_LEVEL_NAMED = re.compile(r"(?: than)? (?:the )?(\w+(?: line\b)?)")
_TITLE = re.compile(r"\b(?:\w*title|head(?:ing|line|er)|caption)")
_DESCRIBED = 0.85
_UNSEEN = 0.28  # of a name that may be in data which cannot be read
_PARTLY = 0.7  # of a name that has only half of the words
_LOOKS = ("colour", "linestyle", "marker")


def link(script: Script, figure: Figure | None, wish: Wish, tables: Tables) -> tuple[Target, Wish]:
    """With the wish as it reads in this figure: "a thicker red line" asks for red if none is."""
    if figure is None:
        return Target(), wish
    wish = remarked(wish, script, figure, cache(lambda: Series(script, figure, tables()).labels()))
    linker = _Linker(script, figure, wish, tables)
    return linker.target(), replace(
        wish.retagged(linker.looks, Tag.VALUE), looks=True
    ) if linker.looks else wish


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
        self._naming_calls: list[Span] = []
        self.looks: list[Span] = []

    @cached_property
    def _series(self) -> Series:
        return Series(self._script, self._figure, self._tables())

    def target(self) -> Target:
        wish = self._wish
        for span in wish.spans(Tag.PANEL):
            self._panels += self._panels_in(span)
        spared, named = self._spared()
        is_mentioned = len(self._every) > 1 and not self._panels
        if is_mentioned:
            meant, left_out = panels_mentioned(self._figure, wish.open)
            meant = meant or panels_by_axis(self._figure, wish.open) or self._panels_it_is_for()
            self._panels, spared = meant * (len(set(meant)) < len(self._every)), spared + left_out
        if spared:
            meant = self._panels or self._panels_drawn_in(self._found) or list(self._every)
            self._panels = [panel for panel in meant if panel not in spared]
        crossed = [] if named else crossings(self._figure, wish, lambda: self._series)
        for span in wish.spans(Tag.SERIES):
            if not overlaps(span, (one.span for one in crossed)):
                self._take_series(span)
        if crossed:
            self._take_crossings(crossed)
        if named and self._found.singles_out:  # "A instead of B" also says something about B
            self._add(Link(sureness=0.6))
            named = []
        elif named:
            self._found = Target(self._figure, self._every)
        for span in named:
            self._take_series(span)
        self._take_threshold()
        is_open = not (self._found.singles_out or self._found.missing or self._take_counted())
        if is_open and (is_mentioned or not self._panels):
            self._take_unmarked()
        found = replace(self._found, inverted=bool(named) and self._found.singles_out)
        found = replace(found, within=bool(crossed) or self._is_within(found))
        if len(found.pick.names) > 1 and self._series.are_crossed(found.pick.names):
            found = replace(found, sureness=found.sureness * _UNSEEN)
        if self._every and self._every[0].many:
            found = replace(found, facets=facets_meant(self._figure, wish, self._tables))
        panels = self._panels or ([] if found.inverted else self._panels_drawn_in(found))
        return replace(found, panels=tuple(dict.fromkeys(panels)), named=True) if panels else found

    def _panels_it_is_for(self) -> list[Panel]:
        """In "log scale for errors", the name is a word of plotting too, and so is not marked."""
        _, link, name = self._wish.open.rpartition(" for ")
        said = [word for word in name_parts(name) if word not in spellings("nouns")]
        is_name = link and len(said) == 1 and not possible_names(said[0])
        return panels_by_name(self._figure, said) if is_name else []

    def _spared(self) -> tuple[list[Panel], list[Span]]:
        """The panels left out, and the words for series left out. The model may mix them up."""
        panels: list[Panel] = []
        series: list[Span] = []
        for span in self._wish.spans(Tag.SPARED_PANEL, Tag.SPARED_SERIES):
            pieces = list(self._pieces(span))
            called = [self._panels_called(said, text) for text, said in pieces]
            links = [self._series.by_name(said) for _, said in pieces]
            if span in self._wish.spans(Tag.SPARED_SERIES):
                is_counted = any(ordinal_in(said) is not None for _, said in pieces)
                has_rival = is_counted or any(links) or self._series.by_look(self._wish.said(span))
                is_panel = all(called) and not has_rival
                is_panel |= bool(self._wish.spans(Tag.PANEL)) and self._are_titles(pieces)
            else:
                is_panel = all(called) or not any(link and link.names for link in links)
            if not is_panel:
                series.append(span)
            elif all(called):
                panels += [panel for own in called for panel in own]
            else:
                panels += self._panels_in(span)
        return panels, series

    def _are_titles(self, pieces: Sequence[tuple[str, list[str]]]) -> bool:
        return all(self._titled_in_loop(said) for _, said in pieces)

    def _titled_in_loop(self, said: Sequence[str]) -> list[Panel]:
        return panels_titled_in_loop(self._script, self._figure, said, self._tables)

    def _take_crossings(self, crossed: Sequence[Crossing]) -> None:
        """A target holds every name of every call, and each pass can read only its own data."""
        calls = tuple(dict.fromkeys(one.call for one in crossed))
        names = tuple(dict.fromkeys(one.name for one in crossed))
        is_exact = len({one[:2] for one in crossed}) == len(calls) * len(names)
        # In "train and val loss" the name is shared, but in "val loss and train" it may not be.
        is_last = all(span.start < crossed[-1].span.end for span in self._wish.spans(Tag.SERIES))
        is_exact &= is_last and not self._found.pick and len(self._panels) <= len(names)
        self._add(Link(calls, names, 1.0 if is_exact else _UNSEEN))

    def _is_within(self, found: Target) -> bool:
        """ "The 2023 bar of Lima" is one bar, and "2023 and Lima" are several."""
        if not (found.calls and found.pick) or found.guessed:
            return False
        spans = self._wish.spans(*AIMS, Tag.CONDITION)
        sorts = [span in self._naming_calls for span in spans]
        for (first, is_call), (second, is_other) in pairwise(zip(spans, sorts, strict=True)):
            if is_call != is_other and LISTED.search(self._wish.text, first.end, second.start):
                return False
        held = (self._series.holds(call, found.pick.names) for call in found.calls)
        return bool(found.pick.threshold) or (not all(sorts) and all(held))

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
            if spellings("every").keys() & name_parts(text)[:2] and not placed:
                found += self._every
            elif own := self._panels_called(said, text, in_loops=False):
                found += own
            elif link := self._series.by_name(said) or self._series.by_look(text):
                self._add(link if link.names else Link())
                found += panels_with(link.calls, self._figure)
            elif own := self._titled_in_loop(said):
                found += own
            elif link := self._series.by_text(said):
                self._add(link)
            elif len(self._every) > 1 and not set(said) <= spellings("nouns").keys():
                self._found = replace(
                    self._found, missing_panels=(*self._found.missing_panels, text)
                )
        return found

    def _panels_called(self, said: Sequence[str], text: str, in_loops: bool = True) -> list[Panel]:
        if len(self._every) < 2:
            return []
        named = panels_by_name(self._figure, said)
        named = named or (self._titled_in_loop(said) if in_loops else [])
        placed = panels_by_place(self._figure, text.lower())
        if text and not (placed or named):
            following = self._wish.plain.partition(text.lower())[2].split(":")[:-1]
            named = panels_by_sort(self._figure, " ".join([text.lower(), *following[:1]]))
        return placed or (named if len(named) < len(self._every) else [])

    def _take_series(self, span: Span) -> None:
        for text, said in self._pieces(span):
            series, is_each = self._series, self._wish.plain.endswith("every ", 0, span.start)
            ordinals = ordinals_in("every " * is_each + text.lower(), max([0, *series.counts()]))
            if spellings("every").keys() & name_parts(text)[:1] and not ordinals:
                continue
            link = series.by_name(said) or series.by_look(text)
            if link and (panels := self._sort_apart_from(link, span)):
                self._panels += panels
                continue
            is_partial = link and link.sureness < 1 and len(self._every) > 1
            if is_partial and (placed := panels_by_place(self._figure, text.lower())):
                self._panels += placed  # "the left loss curve"
                link = series.by_name([w for w in said if w not in spellings("sides")]) or link
            if link and not (link.sureness < _PARTLY and read_threshold(text)):
                self._add(link)
                self._naming_calls += [span] * bool(link.calls)
            elif ordinals:
                self._pick(Pick(ordinals=ordinals))
            elif panels := self._panels_called(said, text):
                self._panels += panels
            elif link := self._in_data_or_title(said, text):
                self._add(link)
            elif call := described(self._script, self._figure, said, self._noun(text, span)):
                self._add(Link((call,), sureness=_DESCRIBED))
            elif threshold := read_threshold(text):
                self._pick(Pick(threshold=threshold))
            elif any(stated(kind, Wish(text)) for kind in _LOOKS):
                self.looks.append(span)
            else:
                self._take_unknown(text)

    def _sort_apart_from(self, link: Link, span: Span) -> list[Panel]:
        """ "The latency histogram" is not the scatter plot that has latency too."""
        noun = name_parts(self._wish.plain[span.end :])[:1] if self._every[1:] else []
        is_chart = link.calls and noun and noun[0] in spellings("charts")
        panels = panels_by_sort(self._figure, noun[0]) if is_chart else []
        is_apart = not any(call.panel in panels for call in link.calls)
        return panels if is_apart and len(panels) == 1 else []

    def _in_data_or_title(self, said: Sequence[str], text: str) -> Link | None:
        """A title that names one of the bars does not make the name mean the title."""
        titled, spelt = self._series.by_text(said), self._series.by_spelling(said, text)
        is_drawn = any(not each.names for each in self._series.members)
        is_about_data = is_drawn and not _TITLE.search(self._wish.open)
        return (spelt or titled) if is_about_data else (titled or spelt)

    def _noun(self, text: str, span: Span) -> str:
        """What the words call a series: their own last word, or the next."""
        said = [*name_parts(text)[-1:], *name_parts(self._wish.plain[span.end :])[:1]]
        return next((w for w in said if w in spellings("dots") or w in spellings("marks")), "")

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
        if threshold := read_threshold(text) or (spans and self._named_threshold(spans[0].start)):
            # Other words beside a condition say what is measured.
            calls = tuple(call for call in self._found.calls if role_of(call) == "draw")
            self._found = replace(self._found, calls=calls, missing=(), sureness=1.0)
            link = self._series.by_amount(threshold, name_parts(self._wish.text))
            self._add(link or Link())
            self._pick(Pick(threshold=None if link else self._on_its_axis(threshold)))
        elif ordinals := self._counted_off(text):
            self._pick(Pick(ordinals=ordinals))
        elif possible_names(text):
            self._found = replace(self._found, missing=(*self._found.missing, text))
        elif any(find(spellings("thresholds"), text.lower())):
            self._add(Link(sureness=_UNSEEN))

    def _counted_off(self, text: str) -> tuple[int, ...]:
        """ "The first three", of bars or slices, is no condition on their values."""
        tables = (words()["ordinals"], words()["numbers"], spellings("nouns"))
        said = name_parts(text)
        is_count = said and all(w.isdigit() or any(w in table for table in tables) for w in said)
        if not (is_count and any(each.sort == "category" for each in self._series.members)):
            return ()
        return ordinals_in(text.lower(), max(self._series.counts()))

    def _on_its_axis(self, threshold: Threshold) -> Threshold:
        """Points have two values, and the wish says which by the name of its data."""
        if not any(is_a(c, "points") for c in self._series.calls):
            return threshold
        said = Wish(self._wish.without([Tag.VALUE, Tag.TEXT]))
        return replace(threshold, axis=axis_named(self._figure, said) or threshold.axis)

    def _named_threshold(self, start: int) -> Threshold | None:
        """ "Above the quota", where that is a variable or a line."""
        text = self._wish.without([Tag.VALUE, Tag.TEXT])[start:].split("  ")[0]
        test, span = next(find(spellings("thresholds"), text), ("", Span(0, 0)))
        named = _LEVEL_NAMED.match(text, span.end) if test[:1] in ("<", ">") else None
        if named is None:
            return None
        spelt, said = next(self._pieces(Span(start + named.start(1), start + named.end())))
        level = self._series.level(said, spelt)
        return Threshold(test, level) if level else None

    def _take_counted(self) -> bool:
        """ "The two mutants" are never all of three series."""
        group = counted_group(self._wish)
        counts = self._series.counts() if group else []
        if not group or max(counts, default=0) <= group.size or {0, group.size} & {*counts}:
            return False
        link = self._series.by_name(name_parts(group.noun))
        if link and len(link.calls + link.names) == group.size:
            self._add(link)
        else:
            there = tuple(self._series.labels())
            self._found = replace(self._found, missing=(group.noun,), there=there)
        return True

    def _take_unmarked(self) -> None:
        """The script knows its own names better than the model does."""
        wish = self._wish
        data = wish.spans(Tag.X, Tag.Y, Tag.GROUP)
        spared = wish.spans(Tag.SPARED_PANEL, Tag.SPARED_SERIES)
        spans = [*rare_words(wish), *data * (len(data) == 1)]
        rare = (wish.said(span) for span in spans if not overlaps(span, spared))
        said = [part for word in rare for part in name_parts(word)]
        said = [part for part in said if len(part) > 2 or part in wish.names]
        stems = (stem for word in said for stem in (word[:3], word[:3].title(), word[:3].upper()))
        is_spelt = wish.names or any(stem in self._script.text for stem in stems)
        if not (said and is_spelt) or (len(self._series.calls) < 2 and not self._series.members):
            return
        link = self._series.by_name(said, whole=False)
        if link and self._has_example(link):
            return
        has_twin = any(panel.twin_of for panel in self._every)
        panels = panels_by_name(self._figure, said) if self._every[1:] and not has_twin else []
        is_panel = 0 < len(panels) < len(self._every) and link and link.calls[1:]
        if link and len(link.calls) < len(self._series.calls) and not is_panel:
            self._add(link)
            self._found = replace(self._found, guessed=True)
        elif len(panels) < len(self._every) and not self._panels:
            self._panels += panels

    def _has_example(self, link: Link) -> bool:
        """A text that spells one of several names shows a form, and their shared word is chance."""
        texts = [self._wish.said(span) for span in self._wish.spans(Tag.TEXT)]
        names = [name for name in link.names if isinstance(name, str)]
        return len(names) > 1 and any(name in text for name in names for text in texts)

    def _add(self, link: Link) -> None:
        calls, sureness = self._found.calls + link.calls, self._found.sureness * link.sureness
        drawn_by = (*self._found.drawn_by, *filter(None, [self._series.drawing(link)]))
        self._found = replace(self._found, calls=calls, sureness=sureness, drawn_by=drawn_by)
        self._pick(Pick(link.names))

    def _pick(self, pick: Pick) -> None:
        self._found = replace(self._found, pick=self._found.pick | pick)

    def _panels_drawn_in(self, found: Target) -> list[Panel]:
        figure = self._figure
        panels = [p for call in found.calls if call.panel for p in stands_for(call.panel, figure)]
        for each in self._series.members if found.pick.names else ():
            turns = sorted(map(each.names.index, each.among(found.pick.names)))
            looped = (c.panel for c in figure.calls if c.panel and each.block in c.panel.scope)
            members = next((panel.members for panel in looped), ())
            if turns and len(members) >= len(each.names):
                return panels + [members[turn] for turn in turns]
        return [] if found.pick else panels
