"""A call's arguments under their canonical names, and the elements that they make."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from codemend_lsp.catalog.entries import Function, Parameter, find_parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Argument, Value
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.limits import MOST_ITEMS
from codemend_lsp.syntax.outline import Place
from codemend_lsp.tracing.names import Names, dictionary_entries

_DEEPEST_VALUE = 4  # levels of items, entries and origins
_NO_KEYS: Mapping[str, Parameter] = {}


def positional_names(function: Function, texts: Sequence[bool]) -> list[str]:
    """The parameter at each position. `texts` tells which arguments are strings."""
    names, count = list(function.positional), len(texts)
    if names == ["x", "y", "fmt"]:  # `plot([x], y, [fmt])`
        data = next((index for index, text in enumerate(texts) if text and index), count)
        names = ["y", "fmt"] if data == 1 else names if data == 2 or count < 3 else ["x", "y"]
    elif names[:2] == ["X", "Y"] and count <= 2 < len(names):
        names = names[2:]  # `contour([X, Y], Z)`
    elif names == ["handles", "labels"] and count == 1:
        names = ["labels"]
    return [*names, *[""] * count][:count]


class Arguments:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.outline = names.outline

    def of_call(self, function: Function, node: Node, place: Place) -> tuple[Argument, ...]:
        if node.kind == "pair":
            target, value = node.children
            key = self.names.literal(target.children[1], place)
            name = key if isinstance(key, str) else ""
            span = self.outline.span(place.line, node)
            return (Argument(name, name, span, self.value(value, place)),)
        plain = []
        for child in node.children[1:]:
            if child.name == "*" and child.kind == "star":
                break
            if child.kind not in ("keyword", "star"):
                plain.append(child)
        texts = [
            index > 0
            and "fmt" in function.positional
            and (child.kind == "string" or isinstance(self.names.literal(child, place), str))
            for index, child in enumerate(plain)
        ]
        if node.keyword("data"):  # strings name columns
            texts[:2] = [False] * len(texts[:2])
        names = dict(zip((c.start for c in plain), positional_names(function, texts), strict=True))
        return tuple(
            self._argument(child, names.get(child.start, ""), function.parameters, place, 0)
            for child in node.children[1:]
        )

    def _argument(
        self, node: Node, name: str, known: Mapping[str, Parameter], place: Place, depth: int
    ) -> Argument:
        span = self.outline.span(place.line, node)
        if node.kind == "star":
            value = self.value(node.children[0], place, known, depth)
            return Argument("", None, span, value, len(node.name))
        keyword, written = None, node
        if node.kind in ("keyword", "pair"):
            key = node.name or self.names.literal(node.children[0], place)
            name = keyword = key if isinstance(key, str) else ""
            written = node.children[-1]
        parameter = find_parameter(known, name) if name else None
        keys = parameter.keys if parameter else _NO_KEYS if name else known
        if parameter and parameter.type == "data" and written.kind == "name":
            # No edit looks into plotted data, and the line that makes it may be long.
            named = self.outline.span(place.line, written)
            value = Value(named, written.name)
        else:
            value = self.value(written, place, keys, depth)
        return Argument(parameter.name if parameter else name, keyword, span, value)

    def value(
        self, node: Node, place: Place, keys: Mapping[str, Parameter] = _NO_KEYS, depth: int = 0
    ) -> Value:
        span, bare = self.outline.span(place.line, node), node.bare
        text, literal = self.outline.text[span.start : span.end], self.names.literal(node, place)
        if bare.kind in ("constant", "string") or depth >= _DEEPEST_VALUE:
            return Value(span, text, literal)
        depth += 1
        if assigned := self.names.assigned(bare, place):
            origin = self.value(*assigned, keys, depth)
            return Value(
                span,
                text,
                literal,
                origin=origin,
                shared=self.names.is_shared(bare.name, assigned[1]),
            )
        if (entries := dictionary_entries(bare)) is not None:
            found = tuple(self._argument(entry, "", keys, place, depth) for entry in entries)
            return Value(span, text, literal, entries=found)
        short = (
            bare.kind in ("list", "tuple") and not bare.name and len(bare.children) <= MOST_ITEMS
        )
        items = tuple(self.value(child, place, depth=depth) for child in bare.children if short)
        return Value(span, text, literal, items)


def elements(function: Function, arguments: tuple[Argument, ...]) -> tuple[str, ...]:
    name = function.name
    found = [name]
    # A setter's only dictionary has no name of its own: `set_bbox@pad`.
    setter = len(function.parameters) == 1 and (function.method or "").startswith("set_")
    for index, argument in enumerate(arguments):
        if argument.keyword is None and not argument.stars:
            found.append(f"{name}@{index}")
        if (setter or not argument.name) and _entries(argument):
            found += _named(name, _entries(argument))
        else:
            found += _named(name, (argument,))
    if name in ("plt.gca.set", "plt.gcf.set"):
        for element in found[1:]:
            member = f"set_{element.split('@')[1]}"
            twin = catalog().member("axes" if name == "plt.gca.set" else "figure", member)
            found += [twin.name] if twin else []
    return tuple(dict.fromkeys(found))


def _entries(argument: Argument) -> tuple[Argument, ...]:
    return (argument.value.origin or argument.value).entries or ()


def _named(parent: str, arguments: tuple[Argument, ...]) -> Iterator[str]:
    for argument in arguments:
        if argument.stars:
            yield from _named(parent, _entries(argument))
        elif argument.name:
            yield f"{parent}@{argument.name}"
            yield from _named(f"{parent}@{argument.name}", _entries(argument))
