"""The script as `__main__`, a step at a time, and the line that a fault belongs to."""

from __future__ import annotations
import __future__

import ast
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterable, Iterator
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple, Optional

_FUTURE_FLAGS = __future__.annotations.compiler_flag

Frame = tuple[CodeType, int]
Place = Optional[tuple[int, int]]  # a step and a line within it, since an edit may move the step


class Step(NamedTuple):
    source: str
    line: int
    ends_cell: bool


class Program:
    def __init__(self, file: str, notebook: bool) -> None:
        self.file = file
        self.steps: list[Step] = []
        module = sys.modules["__main__"] = ModuleType("__main__")
        if not notebook:
            module.__file__ = file
        self.namespace = vars(module)
        sys.argv = [file]
        self.index = 0  # of the step that is running
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if notebook else 0
        self._loop: Any = None
        # By identity: the code, its step, and that step's line when it was compiled.
        self._origins: dict[int, tuple[CodeType, int, int]] = {}

    def load(self, text: str, steps: list[Any]) -> None:
        self.steps = [Step(*step) for step in steps]
        if "\n# %%" in "\n" + text:  # editors run its cells in IPython
            self._flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        lines = [line + "\n" for line in text.split("\n")]
        linecache.cache[self.file] = (len(text), None, lines, self.file)

    def run(self) -> Any:
        """Returns the step's value if it is an expression."""
        index, step = self.index, self.steps[self.index]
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
        value = eval(code, self.namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            self._loop = self._loop or asyncio.new_event_loop()
            return self._loop.run_until_complete(value)
        return value

    def place(self, frames: Iterable[Frame]) -> Place:
        """Of the first frame that is the script's."""
        for code, line in frames:
            if line and id(code) in self._origins:
                _, index, first = self._origins[id(code)]
                return index, line - first
        return None

    def line(self, place: Place) -> int | None:
        return place and self.steps[place[0]].line + place[1]

    def frame(self, file: str, line: str, name: str) -> Frame:
        """For a frame that is known only as Python prints it."""
        named = [code for code, _, _ in self._origins.values() if code.co_name == name]
        above = [code for code in reversed(named) if code.co_firstlineno <= int(line)]
        if file == self.file and above:
            return max(above, key=lambda code: name != "<module>" and code.co_firstlineno), int(
                line
            )
        return compile("", file, "exec"), int(line)

    def step_frames(self) -> list[Frame]:
        """Where nothing more exact is known."""
        running = (each for each in self._origins.values() if each[1] == self.index)
        return [(code, first) for code, _, first in running][:1]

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


def stack(frame: FrameType | None = None) -> list[Frame]:
    """Innermost first."""
    return [(each.f_code, line) for each, line in traceback.walk_stack(frame or sys._getframe())]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)
