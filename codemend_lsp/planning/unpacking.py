"""A script spelt out series by series, so that one of them can be changed."""

from __future__ import annotations

from codemend_lsp.facts.figures import Argument, Call, Figure
from codemend_lsp.facts.series import listed_labels, listed_texts
from codemend_lsp.rewriting.arguments import CallEditor
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.script.script import Script


def unpacked(script: Script, figure: Figure) -> list[Change]:
    """`plot(x, a, 'r', x, b, 'b')` as one call for each line."""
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


def labelled(script: Script, figure: Figure) -> list[Change]:
    """`legend([...])` as a label on each call, so that its entries can be moved or left out."""
    labels = listed_labels(figure)
    if not labels or any(call.argument("label") for call in labels):
        return []
    draft = Draft(script, Dialect(script, figure.span.start))
    for call, label in labels.items():
        CallEditor(draft, figure, call, [call]).set({"label": label.text})
    for legend in (call for call in figure.calls if call.function == "plt.legend"):
        if set(listed_texts(legend)) & set(labels.values()):
            given = next(one for one in legend.arguments if one.keyword in (None, "labels"))
            CallEditor(draft, figure, legend, [legend]).set({given.name: None})
    return list(draft.finish())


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
