"""Where a new statement goes: after what it depends on, and before the figure is shown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from codemend_lsp.facts.figures import Block, Call, Figure, Panel, Statement
from codemend_lsp.facts.series import role_of, stands_for
from codemend_lsp.rewriting.statements import Place, after, at_end_of, before
from codemend_lsp.script.script import Script


class Placer:
    def __init__(self, script: Script, figure: Figure) -> None:
        self._text, self._figure = script.text, figure
        self._home = self._home_blocks()
        functions = _functions(self._home)
        # Calls in helper functions run when the helper is called, which is a `Use`.
        self._calls = [c for c in figure.calls if _functions(c.statement.blocks) == functions]
        drawing = [
            call.statement
            for call in self._calls
            if role_of(call) in ("draw", "create") and not self._shows(call)
        ]
        drawing += [use.statement for use in figure.uses]
        drawn = max((statement.span.start for statement in drawing), default=-1)
        self.output = next(
            (c.statement for c in self._calls if self._shows(c) and c.span.start > drawn), None
        )

    def _shows(self, call: Call) -> bool:
        """A closing `plt.gca()` is how a marimo cell shows its figure."""
        is_bare = call.function in ("plt.gca", "plt.gcf") and call.whole and not call.result
        return role_of(call) == "output" or (is_bare and call is self._calls[-1])

    def _home_blocks(self) -> tuple[Block, ...]:
        """The blocks that the whole figure lives in."""
        figure = self._figure
        made = [call.statement for call in figure.calls if role_of(call) == "create"]
        made += [p.made for p in figure.panels if p.made and p.expression and not p.many]
        drawing = [call.statement for call in figure.calls if role_of(call) == "draw"]
        in_methods = any(map(_is_attribute, figure.panels)) and drawing
        if made and not in_methods:
            return min(made, key=lambda statement: len(statement.blocks)).blocks
        statements = [use.statement for use in figure.uses] or [c.statement for c in figure.calls]
        # What is spread over several functions or methods is finished in the last.
        statements = drawing if in_methods else statements
        inside = [s for s in statements if figure.span.holds(s.span.start)] or statements
        functions = _functions(max(inside, key=lambda statement: statement.span).blocks)
        statements += [call.statement for call in figure.calls] if in_methods else []
        blocks = _common(s.blocks for s in statements if _functions(s.blocks) == functions)
        if any(role_of(call) == "output" for call in figure.calls):
            return blocks
        named = {block for panel in figure.panels for block in panel.scope}
        while blocks and blocks[-1].kind in ("for", "while") and blocks[-1] not in named:
            blocks = blocks[:-1]
        return blocks

    @cached_property
    def _on_panels(self) -> dict[Panel, list[Call]]:
        found: dict[Panel, list[Call]] = {}
        for call in self._figure.calls:
            for panel in stands_for(call.panel, self._figure) if call.panel else ():
                found.setdefault(panel, []).append(call)
                if panel.twin_of and call.function == "df.plot":  # it resets the shared x ticks
                    found.setdefault(panel.twin_of, []).append(call)
        return found

    def _statements(self) -> list[Statement]:
        """The figure's own, without those of its helper functions."""
        every = [each.statement for each in self._figure.calls]
        every += [use.statement for use in self._figure.uses]
        return [s for s in every if _functions(s.blocks) == _functions(self._home)] or every

    def start(self) -> Place:
        first = min(self._statements(), key=lambda statement: statement.span.start)
        return before(self._text, first, len(_common([first.blocks, self._home])))

    def end(self, panel: Panel | None, skipping: Sequence[str] = ("layout", "output")) -> Place:
        """After the last call on the panel, or on the whole figure."""
        figure, scope = self._figure, self._home
        calls: Sequence[Call] = self._calls
        uses = list(figure.uses)
        if panel and panel.many and panel.expression:
            scope = max(panel.scope, panel.made.blocks if panel.made else (), key=len)
            calls = [call for call in figure.calls if call.panel is panel]
            # After its loop, the name stands for the last panel alone.
            calls = [c for c in calls if c.statement.blocks[: len(scope)] == scope] or calls
            uses = [
                use
                for use in uses
                if panel in use.panels and use.statement.blocks[: len(scope)] == scope
            ]
        elif panel and not panel.many:
            own = panel.made.blocks if panel.made else panel.scope
            if (panel.expression or (panel.made and len(figure.panels) > 1)) and (
                own and (not _is_attribute(panel) or _functions(own) == _functions(scope))
            ):
                scope = _inner(scope, own)
            calls = figure.calls if len(figure.panels) == 1 else self._on_panels.get(panel, ())
            uses = [u for u in uses if any(panel in stands_for(p, figure) for p in u.panels)]
        statements = [call.statement for call in calls if role_of(call) not in skipping]
        statements += [use.statement for use in uses]
        if _functions(scope) or not (panel and panel.many):
            statements = [s for s in statements if _functions(s.blocks) == _functions(scope)]
        if self.output and _functions(scope) == _functions(self._home):
            statements = [s for s in statements if s.span.start < self.output.span.start]
        if panel and panel.made and panel.expression:
            statements += [panel.made] * (_functions(panel.made.blocks) == _functions(scope))
        if not statements:
            return self.end(None, skipping) if panel else self.start()
        last = max(statements, key=lambda statement: statement.span.end)
        kept = [_common([last.blocks, scope])]
        kept += [_common([last.blocks, self.output.blocks])] if self.output else []
        return after(self._text, last, max(map(len, kept)))

    def layout(self) -> Place:
        """Also after statements that are no plotting calls, such as a loop that restyles texts."""
        end, output = self.end(None, skipping=("output",)), self.output
        if output is None or output.indent != end.indent or output.span.start < end.offset:
            return end
        is_adjacent = not self._text[end.offset : output.span.start].strip()
        return end if is_adjacent else before(self._text, output)

    def last(self) -> Place:
        """Just before the figure is shown, after any saving."""
        shown = [c for c in self._calls if role_of(c) == "output" and c.function != "plt.savefig"]
        if shown := [c for c in shown if self.output and c.span.start >= self.output.span.start]:
            return before(self._text, shown[0].statement, len(self._home))
        return self.beyond()

    def beyond(self) -> Place:
        """After everything that the figure does."""
        last = max(self._statements(), key=lambda statement: statement.span.end)
        return after(self._text, last, len(_common([last.blocks, self._home])))

    def is_home(self, statement: Statement) -> bool:
        blocks = statement.blocks
        return len(blocks) <= len(self._home) and _functions(blocks) == _functions(self._home)


def open_place(script: Script, cursor: int | None) -> Place:
    """For a figure of its own: below the cursor's statement, outside loops and conditions."""
    last = script.last_statement(cursor)
    is_early = last is None or last.span.end < (script.import_end or 0)
    cell = script.cell_at(len(script.text) if cursor is None else cursor)
    if cell and (is_early or (last and cursor is not None and last.span.start < cell.start)):
        return at_end_of(script.text, cell)
    if last is None or is_early:
        if script.import_end is not None:
            return Place(script.import_end)
        start = (
            script.body_start
            if script.text[script.body_start :].strip() and last
            else len(script.text)
        )
        unended = start > 0 and script.text[start - 1] not in "\r\n\ufeff"
        return Place(start, side="below" if unended else "above")
    inside = [
        depth
        for depth, block in enumerate(last.blocks, 1)
        if block.kind == "def" and cursor is not None and block.span.holds(cursor)
    ]
    return after(script.text, last, max(inside, default=0))


def _functions(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if block.kind == "def"]


def _is_attribute(panel: Panel) -> bool:
    """`self.ax` holds in every method, not only in the one that makes it."""
    return (panel.expression or "").startswith("self.")


def _inner(home: tuple[Block, ...], own: tuple[Block, ...]) -> tuple[Block, ...]:
    """The blocks in which a panel's name holds, given the figure's and those that name it."""
    return max(home, own, key=len) if _functions(home) == _functions(own) else own


def _common(paths: Iterable[Sequence[Block]]) -> tuple[Block, ...]:
    shared = []
    for blocks in zip(*paths, strict=False):
        if any(block.span != blocks[0].span for block in blocks):
            break
        shared.append(blocks[0])
    return tuple(shared)
