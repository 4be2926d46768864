"""An argument that has another value for some members: `'red' if name == 'A' else 'gray'`."""

from __future__ import annotations

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codemend_lsp.planning.selecting import is_named
from codemend_lsp.rewriting.unfit import Unfit


@dataclass(frozen=True, slots=True)
class Cases:
    """The first of `named`, then of `tested`, that holds gives the value."""

    key: str
    default: str
    named: tuple[tuple[Any, str], ...] = ()
    tested: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def read(key: str, source: str) -> Cases:
        """Takes apart what `source` wrote, so that asking again changes it and does not nest."""
        text = f"({source}\n)"
        node = expression_of(text)
        named: list[tuple[Any, str]] = []
        tested: list[tuple[str, str]] = []

        def spelt(part: ast.expr) -> str:
            return ast.get_source_segment(text, part) or ""

        while isinstance(node, ast.IfExp):
            if not tested and (names := _names(key, node.test)):
                named += [(name, spelt(node.body)) for name in names]
            else:
                tested.append((ast.unparse(node.test), spelt(node.body)))
            node = node.orelse
        match node:
            case ast.Call(ast.Attribute(ast.Dict(keys, values), "get"), [own, *default]):
                if (
                    _is_key(own, key)
                    and not tested
                    and all(isinstance(k, ast.Constant) for k in keys)
                ):
                    named += [(k.value, spelt(v)) for k, v in zip(keys, values, strict=True)]  # type: ignore[union-attr]
                    return Cases(key, spelt(default[0]) if default else "None", tuple(named))
        return Cases(key, spelt(node), tuple(named), tuple(tested))

    def for_names(self, names: Sequence[Any], new: str, inverted: bool) -> Cases:
        own = dict(self.named)
        if not inverted:
            return Cases(
                self.key,
                self.default,
                tuple((own | dict.fromkeys(names, new)).items()),
                self.tested,
            )
        rest = Cases(self.key, self.default, (), self.tested).source
        return Cases(self.key, new, tuple((name, own.get(name, rest)) for name in names))

    def for_test(self, test: str, new: str, inverted: bool) -> Cases:
        own = dict(self.tested)
        if inverted:
            return Cases(self.key, new, (), ((test, own.get(test, self.source)),))
        earlier = [(is_named(self.key, names), value) for value, names in self._groups().items()]
        others = (pair for pair in [*earlier, *self.tested] if pair[0] != test)
        return Cases(self.key, self.default, (), ((test, new), *others))

    @property
    def source(self) -> str:
        groups = self._groups()
        if len(groups) > 1 and not self.tested:
            entries = ", ".join(f"{name!r}: {v}" for v, names in groups.items() for name in names)
            return f"{{{entries}}}.get({self.key}, {self.default})".replace(", None)", ")")
        chain = [
            *((is_named(self.key, names), value) for value, names in groups.items()),
            *self.tested,
        ]
        return "".join(f"{_operand(value)} if {test} else " for test, value in chain) + self.default

    def _groups(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for name, value in self.named:
            if self.tested or value.replace('"', "'") != self.default.replace('"', "'"):
                found.setdefault(
                    value.replace('"', "'")
                    if value.count('"') == 2 and "'" not in value
                    else value,
                    [],
                ).append(name)
        return found


def expression_of(source: str) -> ast.expr:
    try:
        return ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError) as error:  # half typed, or newer than this Python
        raise Unfit from error


def dictionary(entries: Mapping[Any, str]) -> str:
    return "{" + ", ".join(f"{key!r}: {value}" for key, value in entries.items()) + "}"


def comprehended(source: str, kind: type[ast.ListComp | ast.DictComp]) -> str:
    """The value in a comprehension that an earlier edit wrote; else empty."""
    text = f"({source}\n)"
    node = expression_of(text)
    if not isinstance(node, kind) or len(node.generators) > 1:
        return ""
    own = {n.id for n in ast.walk(node.generators[0].target) if isinstance(n, ast.Name)}
    value = node.elt if isinstance(node, ast.ListComp) else node.value
    return (
        own <= {"name", "value", "turn", "before"} and ast.get_source_segment(text, value)
    ) or ""


def _operand(source: str) -> str:
    return f"({source})" if " if " in source else source


def _is_key(node: ast.expr, key: str) -> bool:
    return ast.unparse(node) == key.replace('"', "'")


def _names(key: str, test: ast.expr) -> tuple[Any, ...]:
    match test:
        case ast.Compare(own, [ast.Eq()], [ast.Constant(value)]) if _is_key(own, key):
            return (value,)
        case ast.Compare(own, [ast.In()], [ast.Tuple(items)]) if _is_key(own, key):
            values = [item.value for item in items if isinstance(item, ast.Constant)]
            return tuple(values) if len(values) == len(items) else ()
    return ()
