"""One simple statement or block header as a small immutable tree. The only user of parso."""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator
from functools import cache
from typing import Any, Literal, NamedTuple

from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.syntax.limits import DEEPEST_EXPRESSION, LONGEST_STATEMENT
from codemend_lsp.syntax.masking import FILLER, Mask

_CONSTANTS = {"True": True, "False": False, "None": None}
_SEQUENCES = ("testlist_comp", "testlist_star_expr", "testlist", "exprlist", "subscriptlist")
_LEAVING = ("return", "raise", "break", "continue")
_ARGUMENT_SIGN = re.compile(r"[()\[\]{},]")
_KEYWORD = re.compile(r"\s*\w+\s*=(?!=)")


class Node(NamedTuple):
    """An expression. Offsets count from the start of its logical line.

    | kind | name | children |
    |---|---|---|
    | name, constant, string, missing | the name | |
    | attribute | the attribute | the object |
    | call | | the callee, then the arguments |
    | index | | the object, the subscript |
    | keyword, star | the keyword, or the stars | the value |
    | list, tuple, dict | "..." where cut short | items; a dict's are pairs and stars |
    | comprehension | | the element, the target, the iterable |
    | group, pair, slice, operation, other | the first operator | the operands |
    """

    kind: str
    start: int
    end: int
    name: str = ""
    children: tuple[Node, ...] = ()
    literal: Any = UNKNOWN

    @property
    def bare(self) -> Node:
        """Without redundant parentheses."""
        return self.children[0].bare if self.kind == "group" else self

    @property
    def dotted(self) -> str | None:
        """`a.b.c`, if that is all there is to it."""
        if self.kind == "attribute":
            base = self.children[0].dotted
            return base and f"{base}.{self.name}"
        return self.name if self.kind == "name" else None

    def keyword(self, name: str) -> Node | None:
        """The value of a call's keyword argument."""
        found = (c for c in self.children if c.kind == "keyword" and c.name == name)
        return next((child.children[0] for child in found), None)

    @property
    def positional(self) -> list[Node]:
        return [child for child in self.children[1:] if child.kind not in ("keyword", "star")]

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.walk()


class Clause(NamedTuple):
    """A simple statement or a header. `with` pairs its values with its targets, one to one."""

    kind: Literal["plain", "update", "leave", "import", "for", "with", "def"] = "plain"
    targets: tuple[Node, ...] = ()  # a `def` has its parameters, with annotations as children
    values: tuple[Node, ...] = ()
    imports: tuple[tuple[str, str, str], ...] = ()  # name, what it means, the path as imported


@cache
def _grammar() -> Any:
    import parso

    return parso.load_grammar(version="3.14")


def _tree(code: str) -> Any:
    from parso import ParserSyntaxError

    try:
        tree = _grammar().parse(code + "\n", error_recovery=False).children[0]
    except (ParserSyntaxError, NotImplementedError):
        return None
    return None if tree.type in ("endmarker", "newline") else tree


def parse(text: str, mask: Mask, span: Span, keyword: str = "") -> Clause:
    """The clause at `span` of a logical line; `keyword` is given for a block's header."""
    code, start = mask.code[span.start : span.end], span.start
    if len(code) > LONGEST_STATEMENT and len("".join(code.split())) > LONGEST_STATEMENT:
        return Clause()
    if mask.unclosed and not mask.code[span.end :].strip():
        code += mask.unclosed
    if keyword in ("if", "elif", "while", "match"):
        condition = code[len(keyword) :].lstrip()
        code, start, keyword = condition, start + len(code) - len(condition), ""
    elif keyword not in ("", "for", "with", "def"):
        return Clause()
    elif keyword == "with" and " as " in code and (group := re.fullmatch(r"with\s*\((.*)\)", code)):
        code = "with".ljust(group.start(1)) + group[1].rstrip(", ")
    tail = ":pass" if keyword else ""
    try:
        tree = _tree(code + tail) or _tree(_without_broken_arguments(code) + tail)
        clause = _Converter(text, mask, start).clause(tree) if tree else Clause()
    except RecursionError:
        return Clause()
    return Clause() if len(code) > DEEPEST_EXPRESSION and _is_too_deep(clause) else clause


def _is_too_deep(clause: Clause) -> bool:
    level = [*clause.targets, *clause.values]
    for _ in range(DEEPEST_EXPRESSION):
        if not (level := [child for node in level for child in node.children]):
            return False
    return True


def _without_broken_arguments(code: str) -> str:
    """Each argument that does not parse becomes a name of fillers, so that its call survives."""
    pieces, depth, copied, in_call = [], 0, 0, False
    for found in _ARGUMENT_SIGN.finditer(code):
        sign = found.group()
        if depth == 1 and in_call and sign in ",)]}":
            pieces.append(_mended(code[copied : found.start()]))
            pieces.append("," if sign == "," else ")")
            copied = found.end()
            if sign == "," and not pieces[-2].strip():
                pieces[-1] = " "
        depth += (sign in "([{") - (sign in ")]}")
        if depth == 1 and sign in "([{":
            in_call = sign == "("
            pieces.append(code[copied : found.end()])
            copied = found.end()
    return "".join(pieces) + code[copied:].rstrip(".")


def _mended(argument: str) -> str:
    if not argument.strip() or _tree(f"f({argument})"):
        return argument
    keyword = _KEYWORD.match(argument)
    head = keyword.group() if keyword else ""
    value = argument[len(head) :]
    if not value.strip():  # `color=` becomes the name `colorǂ`
        return re.sub(r"\s*=", lambda equals: FILLER * len(equals.group()), argument)
    return head + re.sub(r"\S(?:.*\S)?", lambda body: FILLER * len(body.group()), value)


def _evaluate(source: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # "\alpha" is worth no warning here
            return ast.literal_eval(f"({source})")
    except (SyntaxError, ValueError):
        return UNKNOWN


def string_value(source: str) -> Any:
    """What a string literal, or several in a row, stands for."""
    inner = source[1:-1]
    if source[0] in "'\"" and source[0] not in inner and "\\" not in inner:
        return inner
    if source[0] in "fF" and "{" not in source and "}" not in source:
        return _evaluate(source[1:])
    return _evaluate(source)


class _Converter:
    def __init__(self, text: str, mask: Mask, shift: int) -> None:
        self.text = text
        self.mask = mask
        self.shift = shift

    def clause(self, tree: Any) -> Clause:
        while tree.type == "simple_stmt":
            tree = tree.children[0]
        while tree.type in ("async_stmt", "async_funcdef"):
            tree = tree.children[1]
        parts = getattr(tree, "children", [tree])
        match tree.type:
            case "expr_stmt":
                return self.assignment(parts)
            case "import_name" | "import_from":
                return Clause("import", imports=tuple(_imports(tree)))
            case "for_stmt":
                return Clause("for", (self.node(parts[1]),), (self.node(parts[3]),))
            case "with_stmt":
                items = [p.children if p.type == "with_item" else [p] for p in parts[1:-2:2]]
                targets = (self.node(i[2]) if i[1:] else Node("other", 0, 0) for i in items)
                return Clause("with", tuple(targets), tuple(self.node(i[0]) for i in items))
            case "funcdef":
                return Clause("def", tuple(map(self.parameter, tree.get_params())))
        if parts[0].type == "keyword" and parts[0].value in _LEAVING:
            return Clause("leave", values=tuple(map(self.node, parts[1:2])))
        return Clause(values=(self.node(tree),))

    def assignment(self, parts: list[Any]) -> Clause:
        if parts[1].type == "annassign":
            value = parts[1].children[3:]
            return (
                Clause("plain", (self.node(parts[0]),), (self.node(value[0]),))
                if value
                else Clause()
            )
        *targets, value = map(self.node, parts[::2])
        return Clause("plain" if parts[1].value == "=" else "update", tuple(targets), (value,))

    def parameter(self, tree: Any) -> Node:
        annotation = (self.node(tree.annotation),) if tree.annotation else ()
        kind = "star" if tree.star_count else "name"
        return Node(kind, *self.span(tree.name), tree.name.value, annotation)

    def span(self, tree: Any) -> tuple[int, int]:
        last = tree.get_last_leaf()
        return tree.get_first_leaf().column + self.shift, last.column + len(last.value) + self.shift

    def node(self, tree: Any) -> Node:
        start, end = self.span(tree)
        kind = tree.type
        if kind == "name":
            return self.name(tree.value, start, end)
        if kind == "number":
            number = int(tree.value) if tree.value.isdecimal() and end - start < 99 else None
            return Node("constant", start, end, literal=number or _evaluate(tree.value))
        if kind in ("string", "strings"):
            return Node("string", start, end, literal=string_value(self.text[start:end]))
        if kind == "keyword" and tree.value in _CONSTANTS:
            return Node("constant", start, end, literal=_CONSTANTS[tree.value])
        if kind == "lambdef" or not hasattr(tree, "children"):
            return Node("slice" if tree == ":" else "other", start, end)
        parts = tree.children
        if kind == "atom":
            return self.display(parts, start, end)
        if kind == "atom_expr":
            return self.chain([part for part in parts if part != "await"])
        if kind in _SEQUENCES:
            return self.sequence("tuple", parts, start, end)
        if kind in ("argument", "star_expr") and parts[0] in ("*", "**"):
            return Node("star", start, end, parts[0].value, (self.node(parts[1]),))
        if kind == "argument" and parts[1] == "=" and parts[0].type == "name":
            return Node("keyword", start, end, parts[0].value, (self.node(parts[2]),))
        if kind == "argument":
            return self.sequence("other", parts, start, end)
        if kind == "subscript":
            return Node("slice", start, end)
        signs = [part.value for part in parts if part.type in ("operator", "keyword")]
        operands = (
            p
            for p in parts
            if p.type != "operator" and (p.type != "keyword" or p.value in _CONSTANTS)
        )
        children = tuple(map(self.node, operands))
        if kind == "factor" and signs[0] in "+-" and type(children[0].literal) in (int, float):
            number = children[0].literal
            return Node("constant", start, end, literal=-number if signs[0] == "-" else number)
        arithmetic = kind in ("arith_expr", "term", "power", "factor")
        return Node(
            "operation" if arithmetic else "other", start, end, "".join(signs[:1]), children
        )

    def name(self, name: str, start: int, end: int) -> Node:
        if FILLER not in name:
            return Node("name", start, end, name)
        if keyword := name.strip(FILLER):
            return Node("keyword", start, end, keyword, (Node("missing", end, end),))
        return Node("other", start, end)

    def chain(self, parts: list[Any]) -> Node:
        node = self.node(parts[0])
        for trailer in parts[1:]:
            sign, inner = trailer.children[:2]
            end = self.span(trailer)[1]
            if sign == ".":
                node = Node("attribute", node.start, end, inner.value, (node,))
            elif sign == "[":
                node = Node("index", node.start, end, children=(node, self.node(inner)))
            else:
                listed = inner.children[::2] if inner.type == "arglist" else trailer.children[1:-1]
                node = Node("call", node.start, end, children=(node, *map(self.node, listed)))
        return node

    def display(self, parts: list[Any], start: int, end: int) -> Node:
        inner = parts[1:-1]
        if inner and inner[0].type in ("testlist_comp", "dictorsetmaker"):
            inner = inner[0].children
        elif inner and parts[0] == "(":
            return Node("group", start, end, children=(self.node(inner[0]),))
        if parts[0] != "{":
            return self.sequence("list" if parts[0] == "[" else "tuple", inner, start, end)
        if inner and (_is_loop(inner[-1]) or not (":" in inner or "**" in inner)):
            return Node("other", start, end, "{")
        entries = []
        for index, part in enumerate(inner):
            if part in (":", "**"):
                value = self.node(inner[index + 1])
                if part == ":":
                    key = self.node(inner[index - 1])
                    entries.append(Node("pair", key.start, value.end, children=(key, value)))
                else:
                    entries.append(Node("star", self.span(part)[0], value.end, "**", (value,)))
        return Node("dict", start, end, "..." * (start in self.mask.shortened), tuple(entries))

    def sequence(self, kind: str, parts: list[Any], start: int, end: int) -> Node:
        if parts and _is_loop(parts[-1]):
            loop = parts[-1].children[1] if parts[-1].type == "comp_for" else parts[-1]
            children = map(self.node, (parts[0], loop.children[1], loop.children[3]))
            return Node("comprehension", start, end, children=tuple(children))
        items = tuple(map(self.node, parts[::2]))
        return Node(kind, start, end, "..." * (start in self.mask.shortened), items)


def _is_loop(tree: Any) -> bool:
    return tree.type in ("sync_comp_for", "comp_for")


def _imports(tree: Any) -> Iterator[tuple[str, str, str]]:
    paths = [".".join(name.value for name in path) for path in tree.get_paths()]
    if tree.type == "import_from" and tree.level:
        paths = [f".{path}" for path in paths]
    if tree.is_star_import():
        yield "*", paths[0], paths[0]
        return
    for name, path in zip(tree.get_defined_names(), paths, strict=False):
        aliased = tree.type == "import_from" or name.get_previous_leaf() == "as"
        yield name.value, path if aliased else name.value, path
