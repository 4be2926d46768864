"""The arguments of a figure's calls, down into their dictionaries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.facts.figures import Argument, Call, Value
from codemend_lsp.facts.present import entries_of
from codemend_lsp.rewriting.arguments import New


class Setting(NamedTuple):
    call: Call
    path: tuple[str, ...]  # the parameter, and then any keys
    value: Value

    @property
    def name(self) -> str:
        """The last key; for `text.set_fontsize(9)`, what the method sets."""
        method = self.call.function.rpartition(".")[2]
        is_first = self.value is self.call.arguments[0].value and not self.call.arguments[0].keyword
        return method.removeprefix("set_") if is_first and "set_" in method else self.path[-1]

    def write(self, editor: Editor, code: str | None) -> None:
        new: New = code
        if not self.path[0] and code:
            editor.replace(self.value, code)
            return
        for key in self.path[:0:-1]:
            new = {key: new}
        editor.write(self.call, {self.path[0]: new})


def settings_of(calls: Iterable[Call]) -> Iterator[Setting]:
    for call in calls:
        yield from _within(call, (), call.arguments)


def _within(call: Call, path: tuple[str, ...], arguments: Iterable[Argument]) -> Iterator[Setting]:
    for argument in arguments:
        own = path if argument.stars else (*path, argument.name or argument.keyword or "")
        if own:
            yield Setting(call, own, argument.value)
        yield from _within(call, own, entries_of(argument.value) or ())
