"""Where the names in some code come from."""

from __future__ import annotations

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator

from codemend_lsp.syntax.scopes import COMPREHENSIONS, FUNCTIONS
from codemend_lsp.syntax.tree import Tree, argument, called, children, names_in

_LAYOUT = str.maketrans("'", '"', " \t\r\n")
_CHANGERS = ("append", "extend", "insert", "update", "sort")
_RANDOM = frozenset(
    {"random", "rng", "rand", "randn", "normal", "uniform", "sample", "choice", "rvs"}
)


class Lineage:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._names: dict[str, list[ast.Name]] = defaultdict(list)
        self._readers: dict[tuple[str, ast.AST | None], list[ast.Name]] = {}
        self._bindings: dict[ast.Name, ast.AST | None] = {}
        for node in tree.parents:
            if isinstance(node, ast.Name):
                self._names[node.id].append(node)

    def scope(self, node: ast.AST) -> ast.AST | None:
        return next((up for up in self._tree.ancestors(node) if isinstance(up, FUNCTIONS)), None)

    def loops(self, node: ast.AST) -> list[ast.For]:
        """Those whose body holds the node, within its function, innermost first."""
        found, inner = [], node
        for up in self._tree.ancestors(node):
            if isinstance(up, FUNCTIONS):
                break
            if isinstance(up, ast.For) and inner is not up.iter:
                found.append(up)
            inner = up
        return found

    def binding(self, name: ast.Name) -> ast.AST | None:
        """The statement, comprehension or function that last bound the name."""
        if name not in self._bindings:
            self._bindings[name] = self._binding(name)
        return self._bindings[name]

    def _binding(self, name: ast.Name) -> ast.AST | None:
        tree, start = self._tree, self._tree.span(name).start
        stores = [each for each in self._names[name.id] if isinstance(each.ctx, ast.Store)]
        around = list(tree.ancestors(name))
        owners = {store: self._owner(store) for store in stores}
        if inner := next(
            (o for o in owners.values() if isinstance(o, COMPREHENSIONS) and o in around), None
        ):
            return inner
        scope = self.scope(name)
        for level in (scope, None):
            earlier = [
                owner
                for store, owner in owners.items()
                if isinstance(owner, ast.stmt) and self.scope(store) is level
                if level is not scope or tree.span(getattr(owner, "iter", owner)).end <= start
            ]
            if earlier:
                return max(earlier, key=tree.span)
            if isinstance(level, FUNCTIONS) and name.id in (a.arg for a in level.args.args):
                return level
        return None

    def _owner(self, store: ast.Name) -> ast.AST:
        return next(
            up for up in self._tree.ancestors(store) if isinstance(up, (ast.stmt, *COMPREHENSIONS))
        )

    def assigned(self, node: ast.AST | None) -> ast.expr | None:
        """For a name, the expression that was last assigned to it."""
        binding = self.binding(node) if isinstance(node, ast.Name) else None
        if not (isinstance(binding, ast.Assign) and isinstance(node, ast.Name)):
            return None
        target, value = binding.targets[0], binding.value
        if isinstance(target, ast.Tuple):
            pairs = zip(target.elts, getattr(value, "elts", ()), strict=False)
            return next((v for t, v in pairs if getattr(t, "id", "") == node.id), None)
        return value

    def origin(self, node: ast.expr) -> ast.expr:
        """The expression itself, or what its name stands for."""
        assigned = self.assigned(node)
        return self.origin(assigned) if assigned and assigned.lineno <= node.lineno else node

    def item_of(self, node: ast.expr) -> ast.expr | None:
        """For a loop's variable, what it runs through: `b` for `y` in `for x, y in zip(a, b)`."""
        loop = self.binding(node) if isinstance(node, ast.Name) else None
        if isinstance(loop, ast.ListComp) and not loop.generators[1:]:
            target, over = loop.generators[0].target, loop.generators[0].iter
        elif isinstance(loop, ast.For):
            target, over = loop.target, loop.iter
        else:
            return None
        while isinstance(target, ast.Tuple) and isinstance(over, ast.Call):
            place = next(
                at for at, each in enumerate(target.elts) if names_in(node) & names_in(each)
            )
            if called(over) == "zip" and place < len(over.args):
                over = over.args[place]
            elif place == 1 and called(over) in ("enumerate", "ndenumerate", "items"):
                over = over.args[0] if over.args else owner_of(over) or over
            else:
                return None
            target = target.elts[place]
        return over

    def readers(self, name: ast.Name) -> list[ast.Name]:
        """Every use of the same value."""
        key = name.id, self.binding(name)
        if key not in self._readers:
            loads = filter(is_read, self._names[name.id])
            self._readers[key] = [each for each in loads if self.binding(each) is key[1]]
        return self._readers[key]

    def changers(self, name: ast.Name) -> Iterator[ast.stmt]:
        """The statements that change its value in place."""
        for reader in self.readers(name):
            statement, up = self._tree.statement(reader), self._tree.parents[reader]
            if isinstance(statement, ast.Assign) and reader in ast.walk(statement.targets[0]):
                if spine(statement.targets[0])[-1] is reader:
                    yield statement
            elif isinstance(statement, ast.Expr) and getattr(statement.value, "func", None) is up:
                keywords = [keyword.arg for keyword in statement.value.keywords]  # type: ignore[attr-defined]
                if called(statement.value) in _CHANGERS or "inplace" in keywords:
                    yield statement

    def upstream(self, roots: Iterable[ast.AST], stop: ast.AST | None = None) -> list[ast.AST]:
        """All nodes that the roots are computed from, nearest first, short of what makes `stop`."""
        found: dict[ast.AST, None] = {}
        queue = list(roots)
        for root in queue:
            nodes = [] if root in found else [root]
            for node in nodes:
                nodes += children(node)
                found[node] = None
                if isinstance(node, ast.Name) and is_read(node) and not self.is_same(node, stop):
                    queue += self._sources(node)
        return list(found)

    def _sources(self, name: ast.Name) -> list[ast.AST]:
        binding = self.binding(name)
        if isinstance(binding, ast.For):
            return [binding.iter]
        if isinstance(binding, ast.FunctionDef):
            place = [each.arg for each in binding.args.args if each.arg != "self"]
            calls = (n for n in self._tree.parents if isinstance(n, ast.Call))
            own = (call for call in calls if called(call) == binding.name and name.id in place)
            return [node for c in own if (node := argument(c, name.id, place.index(name.id)))]
        if not isinstance(binding, ast.Assign | ast.AugAssign | ast.AnnAssign) or not binding.value:
            return []
        changers = [each for each in self.changers(name) if each.lineno < name.lineno]
        iterables = [loop.iter for each in changers for loop in self.loops(each)]
        return [self.assigned(name) or binding.value, *changers, *iterables]

    def is_same(self, one: ast.AST | None, other: ast.AST | None) -> bool:
        """Whether two expressions are spelled alike, and their names hold the same values."""
        if not (one and other) or type(one) is not type(other):
            return False
        if one is other or self._spelling(one) != self._spelling(other):
            return one is other
        pairs = zip(ast.walk(one), ast.walk(other), strict=False)
        return all(self.binding(a) is self.binding(b) for a, b in pairs if isinstance(a, ast.Name))  # type: ignore[arg-type]

    def _spelling(self, node: ast.AST) -> str:
        if isinstance(node, ast.Name):
            return node.id
        return self._tree.source(node).translate(_LAYOUT) if hasattr(node, "lineno") else ""

    def feeds(self, source: ast.AST, node: ast.AST) -> bool:
        """Whether the node is computed from `source`, or is it."""
        return any(self.is_same(each, source) for each in self.upstream([node], stop=source))

    def uses_of(self, statement: ast.stmt) -> list[ast.Name]:
        """Where the names that it binds are read."""
        stored = (n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and not is_read(n))
        names = (name for each in dict.fromkeys(stored) for name in self._names[each])
        return [name for name in names if is_read(name) and self.binding(name) is statement]

    def above_loops(self, node: ast.AST) -> ast.stmt:
        """Its statement, or the outermost loop around it in which it stays the same."""
        loops = [loop for loop in self.loops(node) if not self.varies_in(node, loop)]
        return loops[-1] if loops else self._tree.statement(node)

    def varies_in(self, node: ast.AST, loop: ast.For) -> bool:
        """Whether its value may differ from one turn of the loop to the next."""
        bindings = (self.binding(each) for each in ast.walk(node) if isinstance(each, ast.Name))
        return any(
            each is loop or (each and loop in self._tree.ancestors(each)) for each in bindings
        )


def is_read(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Load)


def owner_of(node: ast.AST | None) -> ast.expr | None:
    """What a method is called on."""
    return getattr(getattr(node, "func", None), "value", None)


def calls_in(nodes: Iterable[ast.AST], *names: str) -> list[ast.Call]:
    return [node for node in nodes if isinstance(node, ast.Call) and called(node) in names]


def spine(node: ast.expr) -> list[ast.expr]:
    """`df.a.sum()`, `df.a.sum`, `df.a` and `df`."""
    inner = getattr(node, "func" if isinstance(node, ast.Call) else "value", None)
    is_chain = isinstance(node, ast.Call | ast.Attribute | ast.Subscript)
    return [node, *spine(inner)] if is_chain and inner else [node]


def is_plain(node: ast.AST) -> bool:
    """Whether it only looks something up, and so may be written twice."""
    allowed = (ast.Name, ast.Attribute, ast.Subscript, ast.Constant, ast.Slice, ast.expr_context)
    return not isinstance(node, ast.Tuple) and all(
        isinstance(each, (*allowed, ast.Tuple, ast.UnaryOp, ast.USub))
        or (called(each) in ("keys", "values", "list") and len(each.args) < 2)  # type: ignore[attr-defined]
        for each in ast.walk(node)
    )


def draws_lots(node: ast.AST) -> bool:
    return any(getattr(each, "attr", getattr(each, "id", "")) in _RANDOM for each in ast.walk(node))
