"""Which calls of the script stand behind the things in a picture."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from codemend_lsp.facts import figures as facts
from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.series import role_of, stands_for
from codemend_lsp.planning.placement import Placer
from codemend_lsp.preview.sight import Legend, Mark, Panel, Sight, Text
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import Lines

MAKERS = ("plt.subplots", "plt.figure", "plt.subplot_mosaic")


def line_span(script: Script, line: int) -> Span:
    lines = Lines(script.text)
    return lines.line_span(lines.offset(line - 1, 0, "utf-32"))


def figure_of(script: Script, sight: Sight) -> Figure | None:
    things: list[Mark | Panel | Sight] = [*sight.marks[:20], *sight.panels[:1], sight]
    for line in dict.fromkeys(line for thing in things for line in thing.lines):
        span = line_span(script, line)
        figure = script.figure_at(span.end)
        if figure and any(_meets(call.span, span) for call in figure.calls):
            return figure
    return script.figure_at(line_span(script, sight.lines[-1]).end if sight.lines else None)


def _meets(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end


def unspaced(text: str) -> str:
    return "".join(text.split())


class Source:
    """A figure of the script, and what it drew before any edit, if it may run."""

    def __init__(self, script: Script, figure: Figure, sight: Sight | None = None) -> None:
        self.script, self.figure, self.sight = script, figure, sight
        self._at: dict[int, list[Call]] = {}

    @cached_property
    def placer(self) -> Placer:
        return Placer(self.script, self.figure)

    @cached_property
    def calls(self) -> list[Call]:
        """Without those that come too late to show."""
        output = self.placer.output
        return [
            call
            for call in self.figure.calls
            if not (output and call.statement.blocks == output.blocks)
            or call.span.start <= output.span.end
            or role_of(call) == "output"
        ]

    def named(self, *functions: str) -> list[Call]:
        return [call for call in self.calls if call.function in functions]

    def calls_at(self, lines: Sequence[int]) -> list[Call]:
        """Those on the first of the lines."""
        if lines and lines[0] not in self._at:
            span = line_span(self.script, lines[0])
            self._at[lines[0]] = [call for call in self.calls if _meets(call.span, span)]
        return self._at[lines[0]] if lines else []

    def maker(self, thing: Text | Legend | Mark) -> Call | None:
        """The thing may be from a later sight, whose lines an edit has moved."""
        first = self.original(thing)
        found = [c for c in self.calls_at(first.lines if first else ()) if role_of(c) != "query"]
        own = f"plt.{getattr(thing, 'role', '')}"  # a line may hold several statements
        return next((call for call in found if call.function == own), found[0] if found else None)

    def original(self, thing: Text | Legend | Mark) -> Text | Legend | Mark | None:
        assert self.sight
        if isinstance(thing, Text):
            return self._texts.get((thing.panel, thing.role, unspaced(thing.text)))
        if isinstance(thing, Legend):
            labels = [label for label, _ in thing.entries]
            own = [key for key in self.sight.legends if key.panel == thing.panel]
            same = (key for key in own if [label for label, _ in key.entries] == labels)
            return next(same, own[0] if own else None)
        same_data = (m for m in self.sight.marks if (m.panel, m.ys) == (thing.panel, thing.ys))
        return next((mark for mark in same_data if mark.label == thing.label), None)

    @cached_property
    def _texts(self) -> dict[tuple[int | None, str, str], Text]:
        texts = self.sight.texts if self.sight else ()
        return {(text.panel, text.role, unspaced(text.text)): text for text in texts}

    def panel(self, number: int) -> facts.Panel | None:
        """The script's own panel for a drawn one, if it has one that stands for no other."""
        assert self.sight
        drawn, own = self.sight.panels[number], [p for p in self.figure.panels if not p.many]
        if drawn.kind == "colorbar":
            return None
        marks = (mark for mark in self.sight.marks if mark.panel == number)
        used = [call.panel for mark in marks for call in self.calls_at(mark.lines) if call.panel]
        if drawn.kind in ("twin", "inset") or any(p.kind == "twin" for p in self.sight.panels):
            kin = (p for p in used if not p.many and bool(p.twin_of) == (drawn.kind == "twin"))
            return next((panel for panel in kin if panel.expression), None)
        if len(self.main_panels) == 1:
            return own[0] if len(own) == 1 else next((p for p in used if not p.many), None)
        cell = tuple(drawn.cell or ())
        if found := [p for p in own if (p.cell, self.figure.grid) == (cell[:2], cell[2:])]:
            return found[0]
        return next((p for p in used if p in own and len(own) > 1), None)

    @cached_property
    def main_panels(self) -> list[int]:
        panels = enumerate(self.sight.panels if self.sight else ())
        return [number for number, panel in panels if panel.kind in ("plain", "polar", "3d")]

    def calls_on(self, number: int, *functions: str) -> list[Call]:
        """Those that act on a drawn panel, perhaps among others."""
        panel = self.panel(number)
        is_main = number in self.main_panels
        return [
            call
            for call in self.named(*functions)
            if call.panel
            and (panel in stands_for(call.panel, self.figure) if panel else is_main)
            and (panel or call.panel.many)
        ]
