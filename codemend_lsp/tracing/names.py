"""What a name was last bound to, looked up on demand, and the literals that follow from it."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from codemend_lsp.syntax.basics import UNKNOWN
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.limits import LONGEST_ALIAS_CHAIN, MOST_ITEMS
from codemend_lsp.syntax.outline import MODULE, Outline, Place

_BRANCHES = ("if", "elif", "else", "except", "case")


class Binding(NamedTuple):
    """`node` is the value assigned, the iterable, the whole of what is unpacked, or a parameter."""

    how: Literal["assigned", "unpacked", "updated", "loop", "parameter", "import", "def", "class"]
    place: Place
    node: Node | None = None
    path: str = ""  # of what is imported


def unpack(target: Node, value: Node) -> Iterator[tuple[str, Node, bool]]:
    """Each name in a target with its expression, and whether it gets the whole of that."""
    target, items = target.bare, value.bare.children
    if target.kind == "name":
        yield target.name, value, True
    elif target.kind in ("tuple", "list", "star"):
        matched = value.bare.kind in ("tuple", "list") and len(items) == len(target.children)
        for index, child in enumerate(target.children):
            for name, node, whole in unpack(child, items[index] if matched else value):
                yield name, node, whole and matched and child.kind != "star"


class Names:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._stores: dict[int, dict[str, list[int]]] = {}
        self._shared: dict[tuple[str, int], bool] = {}
        self._ever_bound: dict[str, bool] = {}
        self._literals: dict[tuple[Place, int, int], Any] = {}

    def stores(self, scope: int) -> dict[str, list[int]]:
        """For each name, the scope's lines that may bind it."""
        if scope not in self._stores:
            stores = self._stores[scope] = {}
            lines = self.outline.lines
            for line in self.outline.body(scope):
                for name in lines[line].stores:
                    stores.setdefault(name, []).append(line)
        return self._stores[scope]

    def latest(self, scopes: list[int], line: int, count: int) -> list[str]:
        """The names of these scopes that are bound last before a line, then first after it."""
        firsts = {name: at for scope in scopes[::-1] for name, at in self.stores(scope).items()}

        def distance(name: str) -> tuple[bool, int]:
            cut = bisect_right(firsts[name], line)
            return not cut, abs(line - firsts[name][max(cut - 1, 0)])

        return sorted(firsts, key=distance)[:count] if len(firsts) > count else list(firsts)

    def binding(self, name: str, place: Place) -> Binding | None:
        """The last one before the place. A function also sees what its surroundings bind later."""
        return self.binding_in(name, place, self.outline.scopes(place))

    def binding_in(self, name: str, place: Place, scopes: list[int]) -> Binding | None:
        for depth, scope in enumerate(scopes):
            head = self.outline.lines[scope].head if scope != MODULE else ""
            if depth and head == "class":
                continue
            lines = self.stores(scope).get(name, [])
            cut = bisect_right(lines, place.line)
            for index in range(cut - 1, -1, -1):
                for found in reversed(self._bindings(name, lines[index])):
                    if found.place < place:
                        return found
            if head == "def" and name in self.outline.lines[scope].words:
                for parameter in self.outline.clause(Place(scope)).targets:
                    if parameter.name == name:
                        return Binding("parameter", Place(scope), parameter)
            for line in lines[cut:] if depth else ():
                if later := self._bindings(name, line):
                    return later[0]
        return None

    def _bindings(self, name: str, number: int) -> list[Binding]:
        line = self.outline.lines[number]
        if line.name:
            return [Binding("def" if line.head == "def" else "class", Place(number))]
        found = []
        for part, clause in enumerate(line.clauses):
            place = Place(number, part)
            found += [Binding("import", place, path=p) for n, p, _ in clause.imports if n == name]
            for index, target in enumerate(clause.targets if clause.values else ()):
                value = clause.values[index if clause.kind == "with" else 0]
                for bound, node, whole in unpack(target, value):
                    if bound != name:
                        continue
                    if clause.kind in ("for", "update"):
                        found.append(
                            Binding("loop" if clause.kind == "for" else "updated", place, value)
                        )
                    else:
                        found.append(Binding("assigned" if whole else "unpacked", place, node))
        return found

    def assigned(self, node: Node, place: Place) -> tuple[Node, Place] | None:
        """For a bare name, the expression last assigned to it."""
        found = self.binding(node.bare.name, place) if node.bare.kind == "name" else None
        if not (found and found.node and found.how == "assigned"):
            return None
        unsure = self._depends_on_a_branch(node.bare.name, found.place, place)
        return None if unsure else (found.node, found.place)

    def _depends_on_a_branch(self, name: str, bound_at: Place, place: Place) -> bool:
        """Whether an `if` that the place is outside of decides between two values."""
        outline = self.outline
        branches = {n for n in outline.headers(bound_at) if outline.lines[n].head in _BRANCHES}
        is_outside = bool(branches and branches - set(outline.headers(place)))
        return is_outside and self.binding(name, bound_at) is not None

    def is_ever_bound(self, name: str) -> bool:
        """In any scope. A snippet uses names that it never binds."""
        if name not in self._ever_bound:
            lines = (self.outline.lines[number] for number in self.outline.occurrences(name))
            self._ever_bound[name] = any(line.may_bind(name) for line in lines)
        return self._ever_bound[name]

    def is_shared(self, name: str, bound_at: Place) -> bool:
        """Whether the name is read more than once in the scope that binds it."""
        outline = self.outline
        scope = outline.scopes(bound_at)[0]
        if (name, scope) not in self._shared:
            read = re.compile(rf"(?<![\w.]){name}\b(?!\s*=(?!=))")
            within = None if scope == MODULE else outline.compound_span(scope)
            reads = 0
            for number in outline.occurrences(name, within):
                line = outline.lines[number]
                reads += len(read.findall(line.code))
                reads += line.formatted_names.count(name)
                if number == bound_at.line and not re.search(rf"\b{name}\s*=", line.code):
                    reads -= 1  # one of several targets
                if reads > 1:
                    break
            self._shared[name, scope] = reads > 1
        return self._shared[name, scope]

    def literal(self, node: Node | None, place: Place, depth: int = 0) -> Any:
        """The expression's value, followed through plain variables."""
        if node is None or depth > LONGEST_ALIAS_CHAIN:
            return UNKNOWN
        node = node.bare
        if node.kind in ("constant", "string"):
            return node.literal
        key = (place, node.start, node.end)
        if key not in self._literals:
            self._literals[key] = self._compound_literal(node, place, depth)
        return self._literals[key]

    def _compound_literal(self, node: Node, place: Place, depth: int) -> Any:
        if node.kind == "name":
            origin = self.assigned(node, place)
            return self.literal(*origin, depth + 1) if origin else UNKNOWN
        if node.kind in ("list", "tuple", "pair") and not node.name:
            items = [self.literal(child, place, depth) for child in node.children]
            if any(item is UNKNOWN for item in items):
                return UNKNOWN
            return items if node.kind == "list" else tuple(items)
        if (entries := dictionary_entries(node)) is not None and not node.name:
            pairs = [
                (entry.name, self.literal(entry.children[0], place, depth))
                if entry.kind == "keyword"
                else self.literal(entry, place, depth)
                for entry in entries
            ]
            plain = (str, int, float)
            if all(
                p is not UNKNOWN and isinstance(p[0], plain) and p[1] is not UNKNOWN for p in pairs
            ):
                return dict(pairs)
        return UNKNOWN

    def loop_variables(self, header: int) -> dict[str, tuple[Any, ...]]:
        """A `for` loop's variables, each with the literals that it runs through."""
        clause = self.outline.clause(Place(header))
        if clause.kind != "for":
            return {}
        rows = self.items(clause.values[0], Place(header)) or []
        return dict(_columns(clause.targets[0], rows))

    def items(self, node: Node, place: Place, depth: int = 0) -> list[Any] | None:
        """What iterating yields, with UNKNOWN for the parts that are no literals."""
        node = node.bare
        if depth > LONGEST_ALIAS_CHAIN or node.name == "...":
            return None
        if origin := self.assigned(node, place):
            return self.items(*origin, depth + 1)
        if node.kind in ("list", "tuple"):
            if any(child.kind == "star" for child in node.children):
                return None
            return [self._partial(child, place) for child in node.children]
        if node.kind == "string" and node.literal is not UNKNOWN:
            return list(node.literal[:MOST_ITEMS])
        if (pairs := self._pairs(node, place)) is not None:
            return [key for key, _ in pairs]
        return self._called_items(node, place, depth + 1) if node.kind == "call" else None

    def _called_items(self, node: Node, place: Place, depth: int) -> list[Any] | None:
        callee, arguments = node.children[0], node.positional
        if callee.kind == "attribute" and callee.name in ("items", "keys", "values"):
            owner = callee.children[0]
            pairs = self._pairs(*(self.assigned(owner, place) or (owner, place)))
            if pairs is None or callee.name == "items":
                return pairs
            return [pair[callee.name == "values"] for pair in pairs]
        if callee.name == "range":
            bounds = [self.count(argument, place, depth) for argument in arguments]
            whole = [bound for bound in bounds if bound is not None]
            valid = 1 <= len(whole) == len(bounds) <= 3 and whole[2:] != [0]
            return list(range(*whole)[:MOST_ITEMS]) if valid else None
        if callee.name not in ("zip", "enumerate", "list", "tuple", "array", "reversed"):
            return None
        columns = [self.items(argument, place, depth) for argument in arguments]
        if callee.name == "zip":
            size = min((len(column) for column in columns if column is not None), default=None)
            if size is None:
                return None
            return [tuple(c[row] if c else UNKNOWN for c in columns) for row in range(size)]
        if not columns or columns[0] is None:
            return None
        if callee.name == "enumerate":
            first = node.keyword("start") or next(iter(arguments[1:]), None)
            return list(enumerate(columns[0], self.count(first, place, depth) or 0))
        return columns[0][::-1] if callee.name == "reversed" else columns[0]

    def count(self, node: Node | None, place: Place, depth: int = 0) -> int | None:
        """A whole number, also where it is the length of a display."""
        if node is None or depth > LONGEST_ALIAS_CHAIN:
            return None
        if origin := self.assigned(node, place):
            return self.count(*origin, depth + 1)
        if node.kind == "call" and node.children[0].name == "len" and node.positional:
            items = self.items(node.positional[0], place, depth + 1)
            return len(items) if items is not None and len(items) < MOST_ITEMS else None
        return node.bare.literal if type(node.bare.literal) is int else None

    def _pairs(self, node: Node, place: Place) -> list[Any] | None:
        entries = dictionary_entries(node.bare)
        if entries is None or any(entry.kind == "star" for entry in entries):
            return None
        return [
            (
                entry.name or self.literal(entry.children[0], place),
                self._partial(entry.children[-1], place),
            )
            for entry in entries
        ]

    def _partial(self, node: Node, place: Place) -> Any:
        whole = self.literal(node, place)
        if whole is UNKNOWN and node.bare.kind in ("tuple", "list"):
            return tuple(self.literal(child, place) for child in node.bare.children)
        return whole


def dictionary_entries(node: Node) -> tuple[Node, ...] | None:
    """The pairs, keywords and stars of `{...}` or `dict(...)`."""
    if node.kind == "dict":
        return node.children
    if node.kind == "call" and node.children[0].dotted == "dict" and not node.positional:
        return node.children[1:]
    return None


def _columns(target: Node, rows: list[Any]) -> Iterator[tuple[str, tuple[Any, ...]]]:
    target = target.bare
    if target.kind == "name":
        known = not any(
            row is UNKNOWN or (isinstance(row, tuple) and UNKNOWN in row) for row in rows
        )
        yield target.name, tuple(rows) if known else ()
    elif target.kind in ("tuple", "list", "star"):
        size = len(target.children)
        fits = all(isinstance(row, tuple | list) and len(row) == size for row in rows)
        for index, child in enumerate(target.children):
            yield from _columns(child, [row[index] for row in rows] if fits else [])
