"""The script as `__main__`, a step at a time, and the line that a fault belongs to."""

from __future__ import annotations
import __future__

import ast
import linecache
import os
import sys
from collections.abc import Iterable, Iterator
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple

_FUTURE_FLAGS = __future__.annotations.compiler_flag
_LONGEST_PATH = 1024


class Step(NamedTuple):
    source: str
    line: int
    ends_cell: bool


class Program:
    def __init__(self, file: str) -> None:
        self.file = file
        self.steps: list[Step] = []
        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = file
        self.namespace = vars(module)
        sys.argv = [file]
        self._flags = 0
        # By identity: the code, its step, and that step's line when it was compiled.
        self._origins: dict[int, tuple[CodeType, int, int]] = {}

    def load(self, text: str, steps: list[Any]) -> None:
        self.steps = [Step(*step) for step in steps]
        lines = [line + "\n" for line in text.split("\n")]
        linecache.cache[self.file] = (len(text), None, lines, self.file)

    def run(self, index: int) -> Any:
        """Returns the step's value if it is an expression."""
        step = self.steps[index]
        body = self._parse(step)
        tree: Any = ast.Module(body, [])
        if len(body) == 1 and isinstance(body[0], ast.Expr):
            tree = ast.Expression(body[0].value)
            if index == 0 and isinstance(tree.body, ast.Constant):
                self.namespace["__doc__"] = tree.body.value
        mode = "eval" if isinstance(tree, ast.Expression) else "exec"
        code = compile(tree, self.file, mode, self._flags, dont_inherit=True)
        self._flags |= code.co_flags & _FUTURE_FLAGS
        self._origins.update({id(inner): (inner, index, step.line) for inner in _nested(code)})
        return eval(code, self.namespace)

    def line_in(self, frames: Iterable[tuple[FrameType, int]]) -> int | None:
        """Of the first frame that is the script's. An edit may have moved it since a checkpoint."""
        for frame, line in frames:
            if line and id(frame.f_code) in self._origins:
                _, index, first = self._origins[id(frame.f_code)]
                return line - first + self.steps[index].line
        return None

    def possible_paths(self) -> list[str]:
        constants = [value for code, _, _ in self._origins.values() for value in code.co_consts]
        values = [*constants, *self.namespace.values()]
        names = (str(value) for value in values if isinstance(value, (str, os.PathLike)))
        return [name for name in names if len(name) < _LONGEST_PATH]

    def _parse(self, step: Step) -> list[ast.stmt]:
        indented = step.source[:1] in (" ", "\t")  # it was under `if __name__ == "__main__":`
        shift = step.line - 1 - indented
        try:
            tree = ast.parse("if 1:\n" * indented + step.source, self.file)
        except SyntaxError as error:
            error.lineno = (error.lineno or 1) + shift
            raise
        body = ast.increment_lineno(tree, shift).body
        return vars(body[0])["body"] + body[1:] if indented else body


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
