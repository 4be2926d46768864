"""Takes calls out of a script."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence

from codemend_lsp.editing import statements
from codemend_lsp.editing.draft import Draft
from codemend_lsp.editing.job import Scene
from codemend_lsp.editing.unfit import Unfit
from codemend_lsp.script.facts import Call


def delete_calls(scene: Scene, draft: Draft, doomed: Sequence[Call]) -> None:
    """With the calls on what they return."""
    figure, script = scene.figure, scene.script
    calls = [c for c in (figure.calls if figure else ()) if c.source in doomed]
    calls = list(dict.fromkeys([*doomed, *calls]))
    for call in calls:
        reads = (
            len(re.findall(rf"(?<![\w.]){re.escape(call.result)}\b(?!=)", script.text))
            if call.result
            else 0
        )
        if not call.whole or reads > 1 + sum(other.source is call for other in calls):
            raise Unfit
        statement = call.statement
        if condition := scene.target.condition(call):
            test = draft.dialect.value(_negated(condition))
            if statement.inline or "\n" in draft.source(statement.line):
                raise Unfit
            indent = script.layout.newline + statement.indent + script.layout.indent
            draft.insert(statement.span.start, f"if {test}:{indent}")
            draft.written.append(f"if {test}: …")
        else:
            statements.remove(draft, statement, _empties_suite(script.text, call, calls))


def _negated(condition: str) -> str:
    for test, opposite in ((" == ", " != "), (" is ", " is not "), (" in ", " not in ")):
        if test in condition:
            return condition.replace(test, opposite, 1)
    return f"not ({condition})"


def _empties_suite(text: str, call: Call, deleted: Sequence[Call]) -> bool:
    """Whether this is the last of some statements that are all that their block holds."""
    statement = call.statement
    if statement.alone or not statement.blocks:
        return statement.alone and bool(statement.blocks)
    block = statement.blocks[-1]
    inside = [other.statement for other in deleted if other.statement.blocks == statement.blocks]
    rest = text[block.span.start : inside[0].span.start].rstrip()
    gaps = "".join(text[a.span.end : b.span.start] for a, b in itertools.pairwise(inside))
    is_all = (
        rest.endswith(":")
        and not gaps.strip(" \t\r\n;")
        and inside[-1].span.end >= block.span.end - 1
    )
    return is_all and statement is inside[-1]
