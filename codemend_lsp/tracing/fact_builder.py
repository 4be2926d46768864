"""Turns drafts into immutable facts, each once and only when it is asked for."""

from __future__ import annotations

from codemend_lsp.facts.figures import Block, Call, Figure, Panel, Statement, Use
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.outline import Place
from codemend_lsp.tracing.arguments import Arguments, elements
from codemend_lsp.tracing.drafts import CallDraft, FigureDraft, PanelDraft
from codemend_lsp.tracing.names import Names

_BLOCK_KINDS = {"elif": "if", "else": "if", "except": "try", "finally": "try", "case": "match"}


class FactBuilder:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.outline = names.outline
        self.arguments = Arguments(names)
        self._blocks: dict[int, Block] = {}
        self._statements: dict[Place, Statement] = {}
        self._panels: dict[PanelDraft, Panel] = {}
        self._calls: dict[CallDraft, Call] = {}
        self._figures: dict[tuple[Place, ...], Figure] = {}

    def block(self, header: int) -> Block:
        if header not in self._blocks:
            first = self.outline.first_header(header)
            if first not in self._blocks:
                line = self.outline.lines[first]
                self._blocks[first] = Block(
                    _BLOCK_KINDS.get(line.head, line.head),  # type: ignore[arg-type]
                    self.outline.compound_span(first),
                    line.indent,
                    line.name,
                    self.names.loop_variables(first) if line.head == "for" else {},
                )
            self._blocks[header] = self._blocks[first]
        return self._blocks[header]

    def statement(self, place: Place) -> Statement:
        """For a header, `line` covers its whole block, so that nothing is put between the two."""
        if place not in self._statements:
            outline, line = self.outline, self.outline.lines[place.line]
            headers, whole = outline.headers(place), outline.line_span(place.line)
            inline = line.opens_block and place.part > 0
            if outline.is_header(place):
                block = self.block(place.line).span
                whole = Span(block.start - len(line.indent), block.end)
            self._statements[place] = Statement(
                outline.span(place.line, line.parts[place.part]),
                whole,
                line.indent,
                # A `case` is a clause of its `match`: nothing may stand between two of them.
                tuple(self.block(n) for n in headers if outline.lines[n].head != "case"),
                inline,
                suite=outline.suite_span(headers[-1]) if headers else None,
                heads=outline.is_header(place),
                leaves=outline.clause(place).kind == "leave",
            )
        return self._statements[place]

    def panel(self, draft: PanelDraft) -> Panel:
        if draft not in self._panels:
            naming = draft.naming
            made, scope = (naming.made, naming.scope) if naming else (draft.made, draft.scope)
            self._panels[draft] = Panel(
                naming.expression if naming else None,
                self.statement(made) if made else None,
                tuple(map(self.block, scope)),
                draft.cell,
                draft.many,
                tuple(self.panel(member) for member in draft.members if not member.members),
                self.panel(draft.twin_of) if draft.twin_of else None,
                draft.projection,
                draft.is_inset,
            )
        return self._panels[draft]

    def call(self, draft: CallDraft) -> Call:
        if draft not in self._calls:
            outline, node, line = self.outline, draft.node, draft.place.line
            is_call = node.kind == "call"
            callee = node.children[0] if is_call else node.children[0].children[0]
            span, name = outline.span(line, node), outline.span(line, callee)
            arguments = self.arguments.of_call(draft.function, node, draft.place)
            clause = outline.clause(draft.place)
            self._calls[draft] = Call(
                function=draft.function.name,
                kind=draft.kind,
                receiver=outline.source(line, callee.children[0]) if callee.children else "",
                pyplot=draft.pyplot,
                span=span,
                callee=Span(name.end - len(callee.name), name.end),
                parens=Span(self._opening(line, callee), span.end) if is_call else None,
                closed=node.end <= outline.lines[line].parts[-1].end,
                arguments=arguments,
                statement=self.statement(draft.place),
                whole=not is_call
                or (
                    clause.kind == "plain"
                    and clause.values[0].bare is node
                    and not outline.is_header(draft.place)
                ),
                result=draft.result,
                panel=self.panel(draft.panel) if draft.panel else None,
                source=self.call(draft.source) if draft.source else None,
                elements=elements(draft.function, arguments),
            )
        return self._calls[draft]

    def _opening(self, line: int, callee: Node) -> int:
        return self.outline.starts[line] + self.outline.lines[line].mask.code.index("(", callee.end)

    def figure(self, draft: FigureDraft) -> Figure:
        """Traces that overlap see the same figure; it is known by its statements."""
        key = tuple(draft.places)
        if key not in self._figures:
            calls = {(call.place, call.node.end): call for call in reversed(draft.calls)}
            first, last = extent(draft)
            self._figures[key] = Figure(
                draft.naming.expression if draft.naming else None,
                Span(self.statement(first).span.start, self.statement(last).span.end),
                tuple(self.call(calls[where]) for where in sorted(calls)),
                tuple(map(self.panel, _in_reading_order(draft))),
                tuple(self._use(*use) for use in draft.uses),
                draft.grid,
                draft.array,
            )
        return self._figures[key]

    def _use(self, place: Place, node: Node, panels: list[PanelDraft]) -> Use:
        values = (c.children[0] if c.kind == "keyword" else c for c in node.children[1:])
        literals = (self.names.literal(value, place) for value in values)
        strings = tuple(literal for literal in literals if isinstance(literal, str))
        return Use(self.statement(place), tuple(map(self.panel, panels)), strings)


def extent(figure: FigureDraft) -> tuple[Place, Place]:
    """Its first and last statements, leaving out the helpers that it is handed to."""
    own = [place for place, is_own in figure.places.items() if is_own] or figure.places
    return min(own), max(own)


def _in_reading_order(figure: FigureDraft) -> list[PanelDraft]:
    if all(panel.cell for panel in figure.panels):
        return sorted(figure.panels, key=lambda panel: panel.cell or (0, 0))
    return figure.panels
