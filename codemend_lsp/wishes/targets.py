"""What a wish is about: the panels and series that it names, or else those at the cursor."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.facts import Call, Figure, Panel, Span
from codemend_lsp.script.script import Script
from codemend_lsp.wishes import series
from codemend_lsp.wishes.lexicon import name_parts, spellings
from codemend_lsp.wishes.mentions import qualifiers, rare_words
from codemend_lsp.wishes.panels import (
    ordinal_in,
    panels_by_name,
    panels_by_place,
    panels_of,
    stands_for,
)
from codemend_lsp.wishes.series import Pass
from codemend_lsp.wishes.wish import Wish

_EVERY = frozenset(["all", "both", "each", "every"])
_TWIN_SIDE = re.compile(
    r"\b(right|left|secondary|second|primary)(?:[ -]hand)? (?:y\b|side|tick|scale)"
)
_EXCEPT = re.compile(r"\b(except|apart from|other than|all but)( for| on| in)?( the)? $")


@dataclass(eq=False)
class Target:
    wish: Wish
    figure: Figure | None
    panels: tuple[Panel, ...] = ()
    named: bool = False  # the panels were asked for, or the cursor is in one
    calls: list[Call] = field(default_factory=list)  # the series named
    guessed: bool = False  # the model marked no series or panel
    ordinals: list[int] = field(default_factory=list)  # "the second line"
    turn: Pass | None = None
    item: str | None = None
    focus: Call | None = None  # under the cursor

    def select(self, candidates: Sequence[Call]) -> list[Call]:
        """Those that are meant, of some calls that could take a change."""
        if self.figure is None:
            return list(candidates)
        figure, meant = self.figure, set(self.panels)
        calls = [
            call for call in candidates if not meant or meant & set(stands_for(call.panel, figure))
        ]
        if not calls or series.role_of(calls[0]) not in ("draw", "mark"):
            return calls
        if self.calls:
            return [call for call in calls if call in self.calls] or (calls if self.guessed else [])
        if self.turn:
            return [call for call in calls if self.turn.loop in call.statement.blocks]
        if self.ordinals and len(calls) > 1:
            return [call for ordinal in self.ordinals for call in calls[ordinal:][:1]]
        return [self.focus] if self.focus and self.focus in calls else calls

    def condition(self, call: Call) -> str | None:
        """What singles out the part meant, where one call draws several."""
        turn = self.turn
        if not turn and self.ordinals and not self.calls:
            turn = series.pass_by_order(call, self.ordinals[0])
        if turn and turn.loop in call.statement.blocks:
            return turn.condition
        if self.figure and call.panel and call.panel.many and call.panel.expression:
            covered = stands_for(call.panel, self.figure)
            names = [panel.expression for panel in covered if panel in self.panels]
            if 0 < len(names) < len(covered) and call.panel.expression not in names:
                test = f"is {names[0]}" if len(names) == 1 else f"in ({', '.join(map(str, names))})"
                return f"{call.panel.expression} {test}"
        return None


def target_of(script: Script, figure: Figure | None, wish: Wish, cursor: int | None) -> Target:
    target = Target(wish, figure, panels_of(figure) if figure else ())
    spans = wish.spans(Tag.SERIES, Tag.PANEL)
    panels: list[Panel] = []
    unknown = [
        span for span in spans if not (figure and _resolve(script, figure, target, span, panels))
    ]
    if figure and len(unknown) == len(spans):
        _resolve_unmarked(script, figure, target, panels)
    if figure and (target.calls or target.turn) and not panels:
        panels = _panels_drawn_in(figure, target)
    if figure and cursor is not None and not (panels or target.ordinals):
        target.focus = script.call_at(cursor)
        if target.focus and target.focus.panel:
            panels = list(stands_for(target.focus.panel, figure))
    if panels:
        target.panels, target.named = tuple(dict.fromkeys(panels)), True
    # "A thicker red line" names no line if none is red: then red is what is wanted.
    if wanted := [span for span in unknown if span in wish.spans(Tag.SERIES)]:
        target.wish = target.wish.retagged(wanted, Tag.VALUE)
    return target


def _resolve(
    script: Script, figure: Figure, target: Target, span: Span, panels: list[Panel]
) -> bool:
    wish = target.wish
    is_panel = span in wish.spans(Tag.PANEL)
    text = wish.said(span)
    if _EVERY.intersection(name_parts(text)[:2]) and not panels_by_place(figure, text.lower()):
        panels += panels_of(figure)
        return True
    found: list[Panel] = []
    calls = len(target.calls)
    resolved = [
        _resolve_part(script, figure, target, part, is_panel, found)
        for part in re.split(r",? and (?:the )?|, ", text)
    ]
    if _EXCEPT.search(wish.plain[: span.start]):
        found = [panel for panel in panels_of(figure) if found and panel not in found]
        if named := target.calls[calls:]:
            target.calls[calls:] = [call for call in series.drawn(figure) if call not in named]
    panels += found
    return any(resolved)


def _resolve_part(
    script: Script, figure: Figure, target: Target, text: str, is_panel: bool, panels: list[Panel]
) -> bool:
    said = [word for word in name_parts(text) if word not in spellings("nouns")]
    several = len(panels_of(figure)) > 1
    if is_panel and several and (found := _panels(figure, said, text)):
        panels += found
    elif (turn := series.pass_by_name(figure, said, text)) is not None:
        target.turn = turn
    elif calls := series.series_by_name(figure, said) or series.series_by_look(figure, text):
        if is_panel:
            panels += [panel for call in calls for panel in stands_for(call.panel, figure)]
        else:
            target.calls += calls
    elif not is_panel and (ordinal := ordinal_in(name_parts(text))) is not None:
        target.ordinals.append(ordinal)
    elif several and not target.guessed and (found := _panels(figure, said, text)):
        panels += found
    elif not is_panel and (item := series.item_by_name(_categories(script, figure), said)):
        target.item = item
    else:
        return False
    return True


def _panels(figure: Figure, said: list[str], text: str) -> list[Panel]:
    named = panels_by_name(figure, said)
    if len(named) == len(panels_of(figure)):
        named = []
    return panels_by_place(figure, text.lower()) or named


def _categories(script: Script, figure: Figure) -> list[str]:
    arguments = {str(a.value.literal) for call in figure.calls for a in call.arguments}
    return [text for text in script.strings if text not in arguments]


def _panels_drawn_in(figure: Figure, target: Target) -> list[Panel]:
    if not target.turn:
        return [panel for call in target.calls for panel in stands_for(call.panel, figure)]
    loop, index = target.turn.loop, target.turn.index
    for call in figure.calls:
        if call.panel and loop in call.panel.scope:
            return list(call.panel.members[index:][:1]) if index is not None else []
    return []


def _resolve_unmarked(script: Script, figure: Figure, target: Target, panels: list[Panel]) -> None:
    """The script knows its own names better than the model does."""
    wish, target.guessed = target.wish, True
    has_twin = any(panel.twin_of for panel in figure.panels)
    side = _TWIN_SIDE.search(wish.open) if has_twin else None
    if side and (found := panels_by_place(figure, f"{side[1]} axis")):
        panels += found
        return
    for tag, span in qualifiers(wish):
        said = wish.said(span)
        is_look = tag == Tag.SERIES and wish.is_value(span) and len(wish.spans(Tag.VALUE)) == 1
        if is_look or (said.endswith("axis") and not has_twin):
            continue
        if _resolve_part(script, figure, target, said, tag == Tag.PANEL, panels):
            target.wish = wish.marked(span, tag)
            return
    target.turn = series.pass_by_label(figure, wish.text)
    drawn, every = series.drawn(figure), panels_of(figure)
    rare = [wish.said(span) for span in rare_words(wish)]
    names = [part for word in rare for part in name_parts(word) if len(part) > 2]
    if target.turn or not names or (len(drawn) < 2 and not series.loops_of(drawn)):
        return
    target.turn = series.pass_by_name(figure, names, "")
    named = panels_by_name(figure, names) if len(every) > 1 and not has_twin else []
    calls = series.series_by_name(figure, names)
    if not target.turn and 0 < len(calls) < len(drawn) and not (named and len(calls) > 1):
        target.calls = calls
    elif not target.turn and len(named) < len(every):
        panels += named
