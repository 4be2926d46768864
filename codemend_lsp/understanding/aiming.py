"""Works out a wish's target from the words that the model marked, and the script's names."""

from __future__ import annotations

import re

from codemend_lsp.facts.figures import Figure, Panel
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding import series
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.mentions import possible_names, qualifiers, rare_words
from codemend_lsp.understanding.panels import (
    drawing_as_said,
    ordinal_in,
    panels_by_name,
    panels_by_place,
    panels_of,
    stands_for,
)
from codemend_lsp.understanding.targets import Target
from codemend_lsp.understanding.wish import Wish

_EVERY = frozenset(["all", "both", "each", "every"])
_TWIN_SIDE = re.compile(
    r"\b(right|left|secondary|second|primary)(?:[ -]hand)? (?:y\b|side|tick|scale)"
)
_COMPARED = re.compile(r"\b(than|front of|top of|behind|above|below|like|match|leave)( the)? '?$")
_OTHERS = re.compile(
    r"(?!keep|leave)(\w+ )?the (others|rest|(other|remaining) (\w+ )?\w+s)\b(?!.*\b(stay|remain))"
)
_NTH_TEXT = re.compile(r"\bthe \w+ (title|legend)\b|^\w+ (title|legend)\b")
_EXCEPT = re.compile(r"\b(except|apart from|other than|all but)( for| on| in)?( the)? $")


def target_of(script: Script, figure: Figure | None, wish: Wish, cursor: int | None) -> Target:
    target = Target(wish, figure, panels_of(figure) if figure else ())
    unknown = wish.spans(Tag.SERIES, Tag.PANEL)
    if figure:
        unknown = _Aim(script, figure, target).take(cursor)
    # "A thicker red line" names no line if none is red: then red is what is wanted.
    if wanted := [span for span in unknown if span in wish.spans(Tag.SERIES)]:
        target.wish = target.wish.retagged(wanted, Tag.VALUE)
    return target


class _Aim:
    def __init__(self, script: Script, figure: Figure, target: Target) -> None:
        self._script, self._figure, self._target, self._wish = script, figure, target, target.wish
        self._every = panels_of(figure)
        self._panels: list[Panel] = []

    def take(self, cursor: int | None) -> list[Span]:
        """Fills in the target, and gives the marked words that name nothing."""
        target, spans = self._target, self._wish.spans(Tag.SERIES, Tag.PANEL)
        compared = [span for span in spans[1:] if _COMPARED.search(self._wish.plain[: span.start])]
        spans = [span for span in spans if span not in compared]
        unknown = [span for span in spans if not self._marked(span)]
        if len(unknown) == len(spans):
            target.guessed = True
            self._unmarked()
            if not (target.turn or target.calls or target.item or self._panels):
                target.item = self._looped_item()
                target.is_lost = bool(unknown) and target.item is None
        panels = self._panels or self._panels_drawn_in()
        if cursor is not None and not (panels or target.ordinals):
            target.focus = self._script.call_at(cursor)
            if target.focus and _OTHERS.match(self._wish.plain):
                kin = (
                    call for call in self._figure.calls if call.function == target.focus.function
                )
                target.calls = [call for call in kin if call is not target.focus]
            elif target.focus and target.focus.panel:
                panels = list(stands_for(target.focus.panel, self._figure))
        if panels:
            target.panels, target.named = tuple(dict.fromkeys(panels)), True
        return unknown

    def _marked(self, span: Span) -> bool:
        figure, target, text = self._figure, self._target, self._wish.said(span)
        if _EVERY.intersection(name_parts(text)[:2]) and not panels_by_place(figure, text.lower()):
            self._panels += self._every
            return True
        panels, calls = len(self._panels), len(target.calls)
        is_panel = span in self._wish.spans(Tag.PANEL)
        found = [self._words(part, is_panel) for part in re.split(r",? and (?:the )?|, ", text)]
        if _EXCEPT.search(self._wish.plain[: span.start]):
            if spared := self._panels[panels:]:
                self._panels[panels:] = [panel for panel in self._every if panel not in spared]
            if named := target.calls[calls:]:
                target.calls[calls:] = [call for call in series.drawn(figure) if call not in named]
        return any(found)

    def _words(self, text: str, is_panel: bool) -> bool:
        figure, target = self._figure, self._target
        said = [word for word in name_parts(text) if word not in spellings("nouns")]
        if is_panel and (found := self._panels_called(said, text)):
            self._panels += found
        elif (turn := series.pass_by_name(figure, said, text)) is not None:
            target.turn = turn
        elif calls := series.series_by_name(figure, said) or series.series_by_look(figure, text):
            if is_panel:
                self._panels += [p for call in calls for p in stands_for(call.panel, figure)]
            else:
                target.calls += calls
        elif not is_panel and (ordinal := ordinal_in(name_parts(text))) is not None:
            target.ordinals.append(ordinal)
        elif not target.guessed and (found := self._panels_called(said, text)):
            self._panels += found
        elif not is_panel and (item := series.item_by_name(self._categories(), said)):
            target.item = item
        else:
            return False
        return True

    def _unmarked(self) -> None:
        """The script knows its own names better than the model does."""
        wish, has_twin = self._wish, any(panel.twin_of for panel in self._every)
        side = _TWIN_SIDE.search(wish.open) if has_twin else None
        if side and (found := panels_by_place(self._figure, f"{side[1]} axis")):
            self._panels += found
            return
        counted = _NTH_TEXT.search(wish.open) if len(self._every) > 1 and not has_twin else None
        if counted and ordinal_in(name_parts(counted[0])) is not None:
            self._panels += panels_by_place(self._figure, counted[0])
            return
        for tag, span in qualifiers(wish):
            said = wish.said(span)
            is_look = tag == Tag.SERIES and wish.is_value(span) and len(wish.spans(Tag.VALUE)) == 1
            is_side = said.endswith("axis") and not has_twin
            if not (is_look or is_side) and self._words(said, tag == Tag.PANEL):
                self._target.wish = wish.marked(span, tag)
                return
        self._target.turn = series.pass_by_label(self._figure, wish.text)
        if not self._target.turn:
            self._bare_names(has_twin)

    def _bare_names(self, has_twin: bool) -> None:
        figure, target, drawn = self._figure, self._target, series.drawn(self._figure)
        rare = (self._wish.said(span) for span in rare_words(self._wish))
        said = [part for word in rare for part in name_parts(word) if len(part) > 2]
        if not said or (len(drawn) < 2 and not series.loops_of(drawn)):
            return
        target.turn = series.pass_by_name(figure, said, "")
        if target.turn:
            return
        panels = panels_by_name(figure, said) if len(self._every) > 1 and not has_twin else []
        calls = series.series_by_name(figure, said)
        if 0 < len(calls) < len(drawn) and not (panels and len(calls) > 1):
            target.calls = calls
        elif len(panels) < len(self._every):
            self._panels += panels

    def _panels_called(self, said: list[str], text: str) -> list[Panel]:
        if len(self._every) < 2:
            return []
        named = panels_by_name(self._figure, said)
        placed = panels_by_place(self._figure, text.lower())
        if not (placed or named):
            calls = drawing_as_said(self._figure.calls, text.lower())
            named = list({p: 0 for call in calls for p in stands_for(call.panel, self._figure)})
        return placed or (named if len(named) < len(self._every) else [])

    def _categories(self) -> list[str]:
        arguments = {str(a.value.literal) for call in self._figure.calls for a in call.arguments}
        return [text for text in self._script.strings if text not in arguments]

    def _looped_item(self) -> str | None:
        """The one string of the script's that the wish spells, where a loop labels its series."""
        labels = set(filter(None, map(series.loop_label, series.drawn(self._figure))))
        text = self._wish.without([Tag.TEXT, Tag.X, Tag.Y, Tag.GROUP]) if labels else ""
        if not text or _EVERY.intersection(text.split()):
            return None
        spelt = [
            name
            for name in self._categories()
            if name.lower() in text and name not in labels and possible_names(name)
            if re.search(rf"\b{re.escape(name.lower())}\b", text)
        ]
        return spelt[0] if len(spelt) == 1 else None

    def _panels_drawn_in(self) -> list[Panel]:
        figure, turn = self._figure, self._target.turn
        if turn is None:
            return [p for call in self._target.calls for p in stands_for(call.panel, figure)]
        for call in figure.calls:
            if call.panel and turn.loop in call.panel.scope:
                return list(call.panel.members[turn.index :][:1]) if turn.index is not None else []
        return []
