"""Moves what an edit touches behind the loading that it does not, where no script could tell.

Only the steps before the first change can be reused, so the later that comes, the better.
"""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

_REFLECTION = re.compile(r"\b(globals|locals|vars|eval|exec|dir)\(|sys\.modules|import __main__")
_NEEDS_A_FUNCTION = (ast.Return, ast.Yield, ast.YieldFrom, ast.Global, ast.Nonlocal)


@dataclass(frozen=True, slots=True)
class Step:
    """The lines of one top-level statement."""

    source: str
    line: int
    imports: bool = False
    defines: str = ""  # a function whose definition runs no code
    ends_cell: bool = False

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.source))


def plain_function(node: ast.stmt) -> str:
    """The name that it defines, if it could as well be defined later."""
    if not isinstance(node, ast.FunctionDef) or node.decorator_list:
        return ""
    defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
    return node.name if all(isinstance(value, ast.Constant) for value in defaults) else ""


def unfold_main(body: list[ast.stmt], lines: list[str]) -> list[ast.stmt]:
    """Replaces a closing `main()` by that function's statements, if they mean the same there."""
    match body[-1:]:
        case [ast.Expr(ast.Call(ast.Name(name), [], []))]:
            main = next((node for node in body if plain_function(node) == name), None)
        case _:
            return body
    text = "".join(lines)
    if not isinstance(main, ast.FunctionDef) or ast.unparse(main.args) or _REFLECTION.search(text):
        return body
    first, call = main.body[0], body[-1]
    if (
        lines[first.lineno - 1][: first.col_offset].strip()
        or lines[call.lineno - 1][: call.col_offset].strip()
        or any(isinstance(node, _NEEDS_A_FUNCTION) for node in ast.walk(main))
        or sum(isinstance(n, ast.Name) and n.id == name for s in body for n in ast.walk(s)) > 1
        or not _has_own_names(text, name)
    ):
        return body
    return [*(node for node in body[:-1] if node is not main), *main.body]


def _has_own_names(text: str, function: str) -> bool:
    """Whether no other code would see that function's variables, were they global."""
    try:
        module = symtable.symtable(text, "script", "exec")
    except SyntaxError:
        return False
    scopes = module.lookup(function).get_namespaces()
    local = {symbol.get_name() for symbol in scopes[0].get_symbols() if symbol.is_local()}
    return len(scopes) == 1 and local.isdisjoint([*module.get_identifiers(), *_globals(module)])


def _globals(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from _globals(inner)


def postpone_functions(steps: list[Step]) -> list[Step]:
    """A function is defined just before the first step that could reach it."""
    if any(_REFLECTION.search(step.source) or "import *" in step.source for step in steps):
        return steps
    ordered: list[Step] = []
    waiting: dict[str, Step] = {}
    mentioned: set[str] = set()
    for step in steps:
        if step.defines and step.defines not in mentioned and step.defines not in waiting:
            waiting[step.defines] = step
            continue
        needed = [step]
        for each in needed:  # grows by the functions that those in it name
            mentioned |= each.words
            needed += [waiting.pop(name) for name in sorted(each.words & waiting.keys())]
        ordered += [*needed[1:], step]
    return [*ordered, *waiting.values()]


def postpone_new_imports(steps: list[Step], before: list[Step]) -> list[Step]:
    """An import that an edit adds at the top waits for the change that needs it."""
    same: list[Step] = []
    added: list[Step] = []
    words: set[str] = set()
    for step in steps:
        old = before[len(same)] if len(same) < len(before) else None
        if old and (old.source, old.ends_cell) == (step.source, step.ends_cell):
            if words & step.words and not step.imports:
                break
            same.append(step)
        elif step.imports and not re.search(r"\*|__future__", step.source):
            added.append(step)
            words |= step.words - {"import", "from", "as"}
        else:
            break
    if len(same) + len(added) == len(steps):  # the import is the whole edit, wanted for its effect
        return steps
    return [*same, *added, *steps[len(same) + len(added) :]]
