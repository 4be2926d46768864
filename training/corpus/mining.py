"""Turning examples into figures, with the server's own reader."""

from __future__ import annotations

import ast
import random
import re
from collections.abc import Iterator, Sequence

from codemend_lsp.facts.figures import Argument, Call
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.basics import UNKNOWN
from training.corpus.store import Example, MinedCall, MinedFigure

TEST_WEIGHT = 0.3
HELD_OUT_SHARE = 0.1
LONGEST_LITERAL = 32

_COMMENT = re.compile(r"\s*#+\s*(.*?)\s*")
_NOT_A_REMARK = re.compile(r"noqa|doctest:|type:|pragma|pylint|sphinx_gallery|^[^a-zA-Z]*$")


class Miner:
    """Remembers what it has seen, so that copied code counts once."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, ...]] = set()

    def figures(self, example: Example) -> list[MinedFigure]:
        script = Reader().read(example.code)
        file = example.id.partition("#")[0]
        found: list[MinedFigure] = []
        for figure in script.figures:
            calls = (*script.style_calls, *figure.calls) if not found else figure.calls
            texts = tuple("".join(example.code[slice(*c.span)].split()) for c in figure.calls)
            if not texts or texts in self._seen:
                continue
            self._seen.add(texts)
            found.append(
                MinedFigure(
                    example.id,
                    TEST_WEIGHT if example.is_test else 1.0,
                    random.Random(file).random() < HELD_OUT_SHARE,
                    tuple(sorted(script.context(figure))),
                    tuple(_mined(call, example.code) for call in dict.fromkeys(calls)),
                )
            )
        return found


def _mined(call: Call, code: str) -> MinedCall:
    return MinedCall(
        call.function,
        call.kind,
        code.count("\n", 0, call.span.start),
        call.elements,
        _comment(call, code),
        dict(_literals(call.function, call.arguments)),
    )


def _literals(parent: str, arguments: Sequence[Argument]) -> Iterator[tuple[str, str]]:
    for argument in arguments:
        if argument.name:
            element, value = f"{parent}@{argument.name}", argument.value
            entries = (value.origin or value).entries
            if entries is not None:
                yield from _literals(element, entries)
            elif value.literal is not UNKNOWN and len(repr(value.literal)) <= LONGEST_LITERAL:
                yield element, repr(value.literal)


def _comment(call: Call, code: str) -> str:
    line = call.statement.line
    beside = _COMMENT.fullmatch(code[call.statement.span.end :].partition("\n")[0])
    remarks = [beside[1]] if beside else []
    end = line.start - 1
    while not beside and end > 0:
        start = code.rfind("\n", 0, end) + 1
        if not (above := _COMMENT.fullmatch(code[start:end])):
            break
        remarks.insert(0, above[1])
        end = start - 1
    return " ".join(r for r in remarks if not _NOT_A_REMARK.search(r) and not _is_code(r))


def _is_code(remark: str) -> bool:
    try:
        return any(isinstance(n, ast.Call | ast.Assign) for n in ast.walk(ast.parse(remark)))
    except SyntaxError:
        return False
