"""Statements, blocks, values and arguments as facts, from an outline's syntax."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, cast

from codemend_lsp.catalog.entries import Function, Parameter
from codemend_lsp.script.facts import UNKNOWN, Argument, Block, Span, Statement, Value
from codemend_lsp.script.limits import LONGEST_ALIAS_CHAIN, MOST_ITEMS
from codemend_lsp.script.names import Names, dictionary_entries
from codemend_lsp.script.outline import Outline, Place
from codemend_lsp.script.syntax import Node


class Builder:
    def __init__(self, outline: Outline) -> None:
        self.outline, self.names = outline, Names(outline)
        self._blocks: dict[int, Block] = {}
        self._statements: dict[Place, Statement] = {}

    def block(self, header: int) -> Block:
        outline = self.outline
        header = outline.first_header(header)
        if header not in self._blocks:
            line = outline.lines[header]
            kind = {"case": "match", "elif": "if", "else": "if"}.get(line.head, line.head)
            variables = self.names.loop_variables(header) if kind == "for" else {}
            span = outline.compound_span(header)
            self._blocks[header] = Block(cast(Any, kind), span, line.indent, line.name, variables)
        return self._blocks[header]

    def statement(self, place: Place) -> Statement:
        if place not in self._statements:
            outline, line = self.outline, self.outline.lines[place.line]
            headers = outline.headers(place)
            inline = bool(place.part and line.opens_block)
            if outline.is_header(place):  # what follows a call in a header follows its block
                headers.append(place.line)
            is_only = bool(headers) and headers[-1] == place.line - 1
            is_only = is_only and outline.end(headers[-1]) == place.line + 1
            self._statements[place] = Statement(
                span=outline.span(place.line, line.parts[place.part]),
                line=outline.line_span(place.line),
                indent=line.indent,
                blocks=tuple(map(self.block, headers)),
                inline=inline,
                alone=len(line.parts) == 1 + inline and (inline or is_only),
                leaves=outline.clause(place).kind == "leave",
            )
        return self._statements[place]

    def value(
        self, node: Node, place: Place, keys: Mapping[str, Parameter] = {}, depth: int = 0
    ) -> Value:
        outline, bare = self.outline, node.bare
        is_short = bare.kind in ("list", "tuple") and len(bare.children) <= MOST_ITEMS
        items = bare.children if is_short and not bare.name and depth < 2 else ()
        entries = dictionary_entries(bare) if bare.name != "..." else None
        origin = self.names.assigned(bare, place) if depth < LONGEST_ALIAS_CHAIN else None
        return Value(
            span=outline.span(place.line, node),
            text=outline.source(place.line, node),
            literal=self.names.literal(node, place),
            items=tuple(self.value(item, place, depth=depth + 2) for item in items),
            entries=None if entries is None else self._named(entries, place, keys, depth + 1),
            origin=self.value(*origin, keys, depth + 1) if origin else None,
            shared=origin is not None and self.names.is_shared(bare.name, origin[1]),
        )

    def arguments(self, call: Node, place: Place, function: Function) -> tuple[Argument, ...]:
        nodes = call.children[1:]
        literals = [self.names.literal(node, place) for node in call.positional]
        names = iter(_positional_names(function, literals))
        found: list[Argument] = []
        for node in nodes:
            if node.kind in ("keyword", "star"):
                found += self._named([node], place, function.parameters, 0)
                names = iter(()) if node.name == "*" else names
            else:
                name = next(names, "")
                keys = function.parameters[name].keys if name in function.parameters else {}
                value = self.value(node, place, keys)
                found.append(Argument(name, None, value.span, value))
        return tuple(found)

    def _named(
        self, nodes: Sequence[Node], place: Place, known: Mapping[str, Parameter], depth: int
    ) -> tuple[Argument, ...]:
        found = []
        for node in nodes:
            span = self.outline.span(place.line, node)
            if node.kind == "star":
                value = self.value(node.children[0], place, known, depth)
                found.append(Argument("", None, span, value, len(node.name)))
                continue
            key = node.name if node.kind == "keyword" else node.children[0].literal
            keyword = key if isinstance(key, str) else "?"
            aliased = (p for p in known.values() if keyword in p.aliases)
            parameter = known.get(keyword) or next(aliased, None)
            value = self.value(node.children[-1], place, parameter.keys if parameter else {}, depth)
            found.append(Argument(parameter.name if parameter else keyword, keyword, span, value))
        return tuple(found)

    def parens(self, call: Node, place: Place) -> tuple[Span, bool]:
        """A call's brackets, and whether the closing one is written."""
        outline, line = self.outline, self.outline.lines[place.line]
        start = outline.starts[place.line]
        opening = start + line.mask.code.index("(", call.children[0].end)
        if call.end <= line.parts[-1].end:
            return Span(opening, start + call.end), True
        return Span(opening, start + line.parts[-1].end), False


def _positional_names(function: Function, literals: Sequence[Any]) -> Sequence[str]:
    """Matplotlib lets some leading arguments be left out."""
    names, count = function.positional, len(literals)
    if names == ("x", "y", "fmt"):
        is_lone = count == 1 or (count == 2 and isinstance(literals[1], str))
        is_series = count > 2 and literals[2] is UNKNOWN and count % 2 == 0
        return names[1:] if is_lone else names[:2] if is_series else names
    if names[:2] == ("X", "Y") and count < 3:
        return names[2:]
    return names[1:] if names[:2] == ("handles", "labels") and count == 1 else names
