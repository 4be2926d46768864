"""A recipe's `do`, parsed once into steps. docs/recipes.md describes the language."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple, TypeAlias

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.library import catalog
from codemend_lsp.rewriting.imports import MODULES, stored_names

PANEL_BINDINGS = ("ax", "base", "twin")
CALL_BINDINGS = ("call", "result", "xs", "ys", "categories", "values")
BINDINGS = (*PANEL_BINDINGS, *CALL_BINDINGS, "fig", "axes", "table")
HOLE = re.compile(r"_s(\d+)_")

_PYPLOT_CALL = re.compile(r"plt\.(\w+)\(")
_DEFAULT = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
_SLOT = re.compile(
    r"\$\{(?P<name>[a-z]+)(?P<nth>\d)?(?:\.(?P<part>\w+))?(?:~(?P<base>[^=}]+))?"
    rf"(?:(?P<mark>[?!])|=(?P<default>{_DEFAULT}))?\}}"
    rf"|\$call\.(?P<argument>\w+)|\$(?P<binding>{'|'.join(BINDINGS)})\b"
)

# Source text with a hole such as `_s0_` for each slot, or the keys of a dictionary.
Expression: TypeAlias = "str | Mapping[str, Expression]"


class Slot(NamedTuple):
    name: str
    nth: int = 0
    part: str = ""
    base: str | None = None
    default: str | None = None
    mark: str = ""
    keyword: str = ""  # the keyword or setter that it is the value of
    quoted: bool = False  # it stands inside a string


class Step(NamedTuple):
    action: Literal["code", "invoke", "set", "delete", "rename", "replace"]
    text: str = ""  # the statement, the replacement, or the new name
    argument: str = ""  # that is deleted or renamed
    arguments: tuple[tuple[str, Expression], ...] = ()  # with "" for a positional one's keyword
    receiver: str = ""  # the start of an invoked chain: `plt`, `sns`, or a binding's name
    path: str = ""  # the rest of it, as written
    function: Function | None = None
    bindings: frozenset[str] = frozenset()
    has_locals: bool = False
    on_panel: bool = False  # it needs an Axes


@dataclass(frozen=True, slots=True, eq=False)
class Template:
    steps: tuple[Step, ...]
    slots: tuple[Slot, ...]
    locals: tuple[str, ...]


@cache
def parse(do: str) -> Template:
    slots: list[Slot] = []
    source = _with_holes(do.strip("\n"), slots)
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    _annotate(nodes, slots)
    parser = _Parser(source, slots, stored_names(nodes))
    steps = (parser.step(node) for node in tree.body if not _is_known_import(node))
    return Template(tuple(steps), tuple(slots), tuple(sorted(parser.locals)))


def _is_known_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) and node.names[0].name in MODULES


def _with_holes(text: str, slots: list[Slot]) -> str:
    def hole(found: re.Match[str]) -> str:
        default = found["default"] and _with_holes(found["default"], slots)
        slots.append(
            Slot(
                name=found["name"] or found["binding"] or "call",
                nth=int(found["nth"] or 1) - 1,
                part=found["part"] or found["argument"] or "",
                base=found["base"],
                default=default,
                mark=found["mark"] or "",
            )
        )
        return f"_s{len(slots) - 1}_"

    return _SLOT.sub(hole, text)


def _annotate(nodes: list[ast.AST], slots: list[Slot]) -> None:
    def name(node: ast.AST, keyword: str) -> None:
        if isinstance(node, ast.Name) and (hole := HOLE.fullmatch(node.id)):
            slots[int(hole[1])] = slots[int(hole[1])]._replace(keyword=keyword)

    for node in nodes:
        if isinstance(node, ast.keyword):
            name(node.value, node.arg or "")
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
            if node.func.attr.startswith("set_"):
                name(node.args[0], node.func.attr.removeprefix("set_"))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            for index in map(int, HOLE.findall(node.value)):
                slots[index] = slots[index]._replace(quoted=True)


class _Parser:
    def __init__(self, source: str, slots: list[Slot], stored: frozenset[str]) -> None:
        self._lines, self._slots = source.encode().split(b"\n"), slots
        self.locals = {name for name in stored if not HOLE.fullmatch(name)}

    def step(self, node: ast.stmt) -> Step:
        text = self._text(node)
        nodes = list(ast.walk(node)) if self.locals else []
        names = {inner.id for inner in nodes if isinstance(inner, ast.Name)}
        own = {n.id for c in nodes if isinstance(c, ast.comprehension)
               for n in ast.walk(c.target) if isinstance(n, ast.Name)}  # fmt: skip
        bindings = self._bindings(text)
        called = (catalog().member("pyplot", name) for name in _PYPLOT_CALL.findall(text))
        step = Step(
            "code",
            text,
            bindings=bindings,
            has_locals=bool(names - own & self.locals),
            on_panel="ax" in bindings or any(f and f.owner == "axes" for f in called),
        )
        match node:
            case ast.Delete([target]) if (slot := self._slot(target)) and slot.name == "call":
                return step._replace(action="delete", argument=slot.part)
            case ast.Assign([target], value) if (
                slot := self._slot(target)
            ) and slot.name == "call":
                return step._replace(action="replace", text=self._text(value))
            case ast.Assign(
                [ast.Subscript(ast.Attribute(_, "rcParams"), ast.Constant(key))], value
            ):
                arguments = ((str(key), self._text(value)),)
                function = catalog().function("plt.rcParams.update")
                return step._replace(action="invoke", arguments=arguments, function=function)
            case ast.Expr(ast.Call(ast.Name("rename"), [target, ast.Constant(name)])):
                slot = self._slot(target)
                return step._replace(
                    action="rename", argument=slot.part if slot else "", text=str(name)
                )
            case ast.Expr(ast.Call() as call):
                return self._call(step, call)
        return step

    def _call(self, step: Step, call: ast.Call) -> Step:
        arguments = [("", self._expression(argument)) for argument in call.args]
        arguments += [
            (
                keyword.arg or "",
                self._expression(keyword.value) if keyword.arg else self._text(keyword),
            )
            for keyword in call.keywords
        ]
        if (slot := self._slot(call.func)) and slot.name == "call":
            return step._replace(action="set", arguments=tuple(arguments))
        root, _, path = self._text(call.func).partition(".")
        hole = HOLE.fullmatch(root)
        receiver = self._slots[int(hole[1])].name if hole else root
        member = re.sub(r"\[.*?\]|\(\)", "", path)
        function = None
        if receiver in PANEL_BINDINGS:
            function = catalog().member("axes", member)
        elif receiver in ("plt", "fig"):
            function = catalog().member("pyplot" if receiver == "plt" else "figure", member)
        elif receiver == "sns":
            function = catalog().function(f"sns.{member}")
        elif receiver in ("table", "series") and re.fullmatch(r"plot(\.\w+)?", path):
            function = catalog().function("df.plot", path.partition(".")[2] or "line")
        if function is None and receiver != "result":
            return step
        return step._replace(
            action="invoke",
            arguments=tuple(arguments),
            receiver=receiver,
            path=path,
            function=function,
        )

    def _expression(self, node: ast.expr) -> Expression:
        match node:
            case ast.Call(ast.Name("dict"), [], keywords) if keywords and all(
                k.arg for k in keywords
            ):
                return {str(keyword.arg): self._expression(keyword.value) for keyword in keywords}
            case ast.Dict(keys, values) if keys:
                names = [key.value if isinstance(key, ast.Constant) else None for key in keys]
                if all(isinstance(name, str) and name.isidentifier() for name in names):
                    return {str(n): self._expression(v) for n, v in zip(names, values, strict=True)}
        return self._text(node)

    def _bindings(self, text: str) -> frozenset[str]:
        slots = [self._slots[int(index)] for index in HOLE.findall(text)]
        own = frozenset(slot.name for slot in slots if slot.name in BINDINGS)
        return own.union(*(self._bindings(slot.default) for slot in slots if slot.default))

    def _slot(self, node: ast.expr) -> Slot | None:
        hole = HOLE.fullmatch(node.id) if isinstance(node, ast.Name) else None
        return self._slots[int(hole[1])] if hole else None

    def _text(self, node: ast.stmt | ast.expr | ast.keyword) -> str:
        lines = self._lines[node.lineno - 1 : node.end_lineno]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines)[node.col_offset :].decode()
