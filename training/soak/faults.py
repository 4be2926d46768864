"""What an edit did wrong, judged by Python's own compiler and tokenizer, and by ruff."""

from __future__ import annotations

import ast
import io
import itertools
import json
import subprocess
import tokenize
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ruff.__main__ import find_ruff_bin

from codemend_lsp.rewriting.change import Change, apply_changes

_CHECK = "check --isolated --ignore-noqa --exit-zero --select F821,F823 --output-format json -"


class Fault(NamedTuple):
    kind: str
    detail: str


class Source:
    """A script that edits are compared with."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._plain = io.StringIO(text.removeprefix("\ufeff"), newline=None).read()

    @cached_property
    def tree(self) -> ast.Module | SyntaxError:
        """Only compiling finds a repeated keyword or a misplaced `return`."""
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(self._plain, "script", "exec", dont_inherit=True)
                return ast.parse(self._plain)
        except SyntaxError as error:
            return error

    @cached_property
    def comments(self) -> Counter[str]:
        tokens = tokenize.generate_tokens(io.StringIO(self._plain).readline)
        return Counter(token.string.rstrip() for token in tokens if token.type == tokenize.COMMENT)

    @cached_property
    def unbound(self) -> set[str]:
        """Not by the server's own guard, whose mistakes would then go unseen."""
        command = [find_ruff_bin(), *_CHECK.split()]
        report = subprocess.check_output(command, input=self._plain.encode())
        return {finding["message"] for finding in json.loads(report)}

    def fault_of(self, changes: Sequence[Change]) -> Fault | None:
        offsets = [0, *(offset for change in changes for offset in change[:2]), len(self.text)]
        if any(first > second for first, second in itertools.pairwise(offsets)):
            return Fault("overlapping changes", str(offsets))
        if isinstance(self.tree, SyntaxError):
            return None
        edited = Source(apply_changes(self.text, changes))
        if isinstance(edited.tree, SyntaxError):
            return Fault("does not compile", edited.tree.msg)
        if lost := self.comments - edited.comments:
            return Fault("lost comment", min(lost))
        if unbound := edited.unbound - self.unbound:
            return Fault("unbound name", min(unbound))
        return None
