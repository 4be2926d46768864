"""`plot(x, a, 'r', x, b, 'b')` as one call for each line, so that one of them can be changed."""

from __future__ import annotations

from codemend_lsp.facts.figures import Argument, Call, Figure
from codemend_lsp.rewriting.change import Change
from codemend_lsp.script.script import Script


def unpacked(script: Script, figure: Figure) -> list[Change]:
    changes = []
    for call in figure.calls:
        groups = _lines(call) if call.function == "plt.plot" and _stands_alone(script, call) else []
        if len(groups) > 1 and call.parens:
            callee = script.text[call.span.start : call.parens.start]
            shared = [argument for argument in call.arguments if argument.keyword]
            spelt = ([script.text[slice(*a.span)] for a in [*group, *shared]] for group in groups)
            between = script.layout.newline + call.statement.indent
            calls = (f"{callee}({', '.join(arguments)})" for arguments in spelt)
            changes.append(Change(*call.span, between.join(calls)))
    return changes


def _stands_alone(script: Script, call: Call) -> bool:
    is_plain = not any(argument.stars for argument in call.arguments)
    is_statement = call.statement.span == call.span and not call.statement.inline
    return is_plain and is_statement and "#" not in script.text[slice(*call.span)]


def _lines(call: Call) -> list[list[Argument]]:
    """Each is one or two pieces of data, and perhaps a format string."""
    groups: list[list[Argument]] = []
    is_full = True
    for argument in (argument for argument in call.arguments if not argument.keyword):
        is_format = isinstance(argument.value.literal, str)
        if not groups or (not is_format and (is_full or len(groups[-1]) == 2)):
            groups.append([])
        groups[-1].append(argument)
        is_full = is_format
    # A last piece on its own may be a format in a variable.
    return groups if groups and len(groups[-1]) > 1 else []
