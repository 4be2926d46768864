"""All that was read of one script, as the checks ask for it."""

from __future__ import annotations

import ast
import logging
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.checks.reading.data import Data
from codemend_lsp.checks.reading.files import Files
from codemend_lsp.checks.reading.frames import literal
from codemend_lsp.checks.reading.source import Source
from codemend_lsp.checks.reading.things import NOTHING, Call, Panel, Thing
from codemend_lsp.checks.reading.walking import Walker
from codemend_lsp.errors import Refusal
from codemend_lsp.facts.tables import Sources

log = logging.getLogger(__name__)
Node = TypeVar("Node", bound=ast.AST)


class Program:
    def __init__(
        self, source: Source, versions: Versions, sources: Sources, pause: Callable[[], None]
    ) -> None:
        self.source, self.versions, self.folder = source, versions, sources.folder
        self.text = source.of
        self._walker = walker = Walker(source, Files(source, sources), pause)
        try:
            walker.walk()
        except RecursionError as error:
            raise Refusal("It is nested too deeply to be checked.") from error
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            log.exception("Reading the script failed.")
            raise Refusal(f"A fault in CodeMend kept it from being checked: {error!r}.") from error
        self.calls, self.figures = walker.calls, walker.canvas.figures
        self.undefined, self.interactive = walker.undefined, walker.canvas.interactive
        self.is_bound, self.opened = walker.is_bound, walker.opened
        self.plotting = [call for call in self.calls if call.function]
        self._named: dict[str, list[Call]] = {}
        for call in self.calls:
            self._named.setdefault(call.name, []).append(call)

    def named(self, *names: str) -> list[Call]:
        found = [call for name in names for call in self._named.get(name, ())]
        return sorted(found, key=lambda call: call.order)

    def nodes(self, kind: type[Node]) -> Sequence[Node]:
        return self._walker.nodes.get(kind, ())

    @property
    def stores(self) -> Sequence[ast.Attribute | ast.Subscript]:
        """The attributes and items that are assigned to."""
        return self._walker.nodes.get(ast.Store, ())

    def thing(self, node: ast.AST | None) -> Thing:
        return self._walker.things.get(node) if node else None

    def assume(self, node: ast.AST, thing: Thing) -> None:
        """Takes in what a run has shown an expression to be."""
        self._walker.things[node] = thing

    def data(self, node: ast.AST | None) -> Data:
        thing = self.thing(node)
        return thing if isinstance(thing, Data) else NOTHING

    def literal(self, node: ast.AST | None) -> Any:
        return literal(self.thing(node))

    @cached_property
    def _by_node(self) -> dict[ast.AST | None, Call]:
        return {call.node: call for call in self.calls}

    def call_of(self, node: ast.AST | None) -> Call | None:
        return self._by_node.get(node)

    def binder(self, node: ast.AST | None) -> ast.AST | None:
        """The statement that last gave a name its value."""
        binding = self._walker.bindings.get(node) if node else None
        return binding.where if binding else None

    def origin(self, node: ast.expr) -> ast.expr:
        """The expression that a name was assigned; any other expression itself."""
        where = self.binder(node)
        plain = isinstance(where, ast.Assign) and isinstance(where.targets[0], ast.Name)
        same = plain and getattr(node, "id", "") == where.targets[0].id  # type: ignore[union-attr]
        return self.origin(where.value) if same else node  # type: ignore[union-attr]

    def uses(self, name: str) -> list[ast.Name]:
        """Where the name is read."""
        return [node for node in self.nodes(ast.Name) if node.id == name]

    def panels(self) -> Iterator[Panel]:
        """Those that something is drawn on."""
        return iter(
            dict.fromkeys(call.panel for call in self.plotting if call.panel and call.draws)
        )

    def has(self, library: str, version: tuple[int, int]) -> bool:
        """Whether the user's library is that new. An unknown version counts as the latest."""
        return not self.versions.before(library, version)
