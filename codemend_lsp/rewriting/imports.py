"""Rewrites our code in a script's own words: its aliases, its quotes, and names it does not use."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterable
from functools import lru_cache

from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.masking import python_tree

MODULES = {
    "plt": "matplotlib.pyplot",
    "np": "numpy",
    "pd": "pandas",
    "sns": "seaborn",
    "mpl": "matplotlib",
    "mticker": "matplotlib.ticker",
    "mdates": "matplotlib.dates",
    "mcolors": "matplotlib.colors",
    "mpatches": "matplotlib.patches",
    "mlines": "matplotlib.lines",
    "mcollections": "matplotlib.collections",
    "patheffects": "matplotlib.patheffects",
    **{name: name for name in ("calendar", "itertools", "string", "textwrap")},
}
STRING = (
    r"""(?P<prefix>\b[rRfFbB]{1,2})?(?P<quote>\"\"\"|'''|['"])"""
    r"(?P<body>(?:\\.|(?!(?P=quote))[^\\])*)(?P=quote)"
)
_TOKEN = re.compile(
    rf"#[^\n]*|{STRING}|(?<![\w.])(?P<name>[^\W\d]\w*)(?!\w|=[^=])(?P<dot>\.)?", re.S
)
is_import_lines = re.compile(r"(?:\s*import [\w. ]+$)+\s*", re.MULTILINE).fullmatch


def stored_names(nodes: Iterable[ast.AST]) -> frozenset[str]:
    names = (node for node in nodes if isinstance(node, ast.Name))
    return frozenset(name.id for name in names if isinstance(name.ctx, ast.Store)) - {"_"}


def names_mentioned(code: str) -> set[str]:
    """In any stretch of code, without attributes and keyword arguments."""
    return {token["name"] for token in _TOKEN.finditer(code) if token["name"]}


@lru_cache(maxsize=512)
def free_names(code: str) -> frozenset[str]:
    """Those that some statements need from the script around them."""
    try:
        nodes = list(ast.walk(python_tree(code)))
    except (SyntaxError, ValueError, RecursionError) as error:
        raise Unfit from error
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    own |= {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    return frozenset(name.id for name in names if not hasattr(builtins, name.id)) - own


class Dialect:
    """One edit's view of a script. It remembers the imports and names that the edit needs."""

    def __init__(self, script: Script, offset: int) -> None:
        self._script = script
        self._offset = offset
        self._renamed: dict[str, str] = {}
        self._imported: dict[str, str] = {}

    def reserve(self, names: Iterable[str]) -> None:
        for name in names:
            self.local(name)

    def local(self, name: str) -> str:
        """`name`, or something like it that the script does not use."""
        if name not in self._renamed:
            free, number = name, 1
            while self._script.binds(free) or free in self._renamed.values():
                number += 1
                free = f"{name}_{number}"
            self._renamed[name] = free
        return self._renamed[name]

    def brings(self, name: str) -> bool:
        """Whether the edit itself binds or imports the name."""
        return name in self._renamed.values() or name in self._imported.values()

    def translate(self, code: str) -> str:
        return _TOKEN.sub(lambda token: self._token(token, self._renamed), code)

    def value(self, source: str) -> str:
        """The same for a value, whose names are the script's own."""
        if source.isalnum():
            return source
        return _TOKEN.sub(lambda token: self._token(token, {}), source)

    def _token(self, token: re.Match[str], renamed: dict[str, str]) -> str:
        name = token["name"]
        if token["quote"]:
            return self._string(token, renamed)
        if name in MODULES and token["dot"]:
            alias = self._alias(name)
            return f"{alias}." if alias else ""
        return renamed[name] + (token["dot"] or "") if name in renamed else token[0]

    def _string(self, token: re.Match[str], renamed: dict[str, str]) -> str:
        prefix, quote, body = token["prefix"] or "", token["quote"], token["body"]
        if "f" in prefix.lower():
            body = re.sub(
                r"(?<=\{)[^{}:'\"]+",
                lambda field: _TOKEN.sub(lambda inner: self._token(inner, renamed), field[0]),
                body,
            )
        # A field may come to hold the script's own quotes.
        is_fixed = len(quote) > 1 or "'" in body or '"' in body
        quote = quote if is_fixed else self._script.layout.quote
        return prefix + quote + body + quote

    def _alias(self, conventional: str) -> str:
        module, script = MODULES[conventional], self._script
        if module in script.modules and script.module_ends.get(module, 0) <= self._offset:
            return script.modules[module]
        if conventional not in self._imported:
            # A name that is only ever used as `plt.…` is a snippet's, and wants its import too.
            # A pattern that starts with the name is sought far faster than one that looks behind.
            taken = re.search(rf"{conventional}(?<![\w.]{conventional})\b(?!\.)", script.text)
            same = script.modules.get(module) == conventional or re.search(
                rf"import {module} as {conventional}\b", script.text
            )
            clashes = (taken and not same) or script.binds_later(conventional, self._offset)
            self._imported[conventional] = self.local(conventional) if clashes else conventional
        return self._imported[conventional]

    def imports(self, code: str) -> list[Change]:
        """The import lines that `code`, already translated, lacks."""
        script, newline = self._script, self._script.layout.newline
        lines = [
            f"import {MODULES[conventional]}" + f" as {alias}" * (alias != MODULES[conventional])
            for conventional, alias in self._imported.items()
            if f"{alias}." in code
        ]
        if not lines:
            return []
        if script.import_end is not None and script.import_end <= self._offset:
            return [Change(script.import_end, script.import_end, newline + newline.join(lines))]
        start = script.body_start
        if start > self._offset and script.text[self._offset : start].strip():
            raise Unfit
        unended = start > 0 and script.text[start - 1] not in "\r\n\ufeff"
        return [Change(start, start, newline * unended + newline.join(lines) + newline * 2)]


def adopt(code: str, script: Script, offset: int) -> tuple[str, list[Change]]:
    """`code` in the script's words, and the imports that it needs to run at `offset`."""
    dialect = Dialect(script, offset)
    dialect.reserve(sorted(stored_names(ast.walk(python_tree(code)))))
    adopted = dialect.translate(code)
    return adopted, dialect.imports(adopted)
