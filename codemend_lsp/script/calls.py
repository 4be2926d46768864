"""A plotting call as a fact, with the paper's n-grams."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codemend_lsp.catalog.entries import Function
from codemend_lsp.script.building import Builder
from codemend_lsp.script.facts import Argument, Call, Span
from codemend_lsp.script.outline import Place
from codemend_lsp.script.syntax import Clause, Node
from codemend_lsp.script.things import Axes, Result, Sheet, Thing


def call_fact(
    builder: Builder, place: Place, node: Node, function: Function, kind: str, receiver: Thing
) -> Call:
    callee, outline = node.children[0], builder.outline
    clause = outline.clause(place)
    whole = (
        clause.kind == "plain" and clause.values[0].bare is node and not outline.is_header(place)
    )
    target = clause.targets[0].bare if whole and clause.targets else None
    while target and target.kind in ("tuple", "list") and len(target.children) == 1:
        target = target.children[0].bare
    arguments = builder.arguments(node, place, function)
    if function.name == "plt.rcParams.update" and arguments and arguments[0].value.entries:
        arguments = (replace(arguments[0], name="", stars=2),)
    parens, closed = builder.parens(node, place)
    name_end = outline.span(place.line, callee).end
    return Call(
        function=function.name,
        kind=kind,
        receiver=outline.source(place.line, callee.children[0])
        if callee.kind == "attribute"
        else "",
        pyplot=function.name.startswith("plt.") and not isinstance(receiver, Sheet | Axes | Result),
        span=outline.span(place.line, node),
        callee=Span(name_end - len(callee.name), name_end),
        parens=parens,
        closed=closed,
        arguments=arguments,
        statement=builder.statement(place),
        whole=whole,
        result=target.dotted if target else None,
        panel=None,
        source=receiver.call if isinstance(receiver, Result) else None,
        elements=elements_of(function, arguments),
    )


def rc_fact(builder: Builder, place: Place, key: str, clause: Clause) -> Call:
    """`plt.rcParams[key] = value` as a call."""
    statement = builder.statement(place)
    value, name = builder.value(clause.values[0], place), "plt.rcParams.update"
    span = builder.outline.span(place.line, clause.targets[0])
    return Call(
        function=name, kind="", receiver="", pyplot=True, span=statement.span, callee=span,
        parens=None, closed=True, arguments=(Argument(key, key, statement.span, value),),
        statement=statement, whole=True, result=None, panel=None, source=None,
        elements=(name, f"{name}@{key}"),
    )  # fmt: skip


def elements_of(function: Function, arguments: Sequence[Argument]) -> tuple[str, ...]:
    name = function.name
    found = [
        name,
        *(f"{name}@{at}" for at, a in enumerate(arguments) if not (a.keyword or a.stars)),
    ]
    is_setter = function.owner == "artist" and len(function.parameters) == 1
    for argument in _spread(arguments):
        element = f"{name}@{argument.name}"
        entries = (argument.value.origin or argument.value).entries
        parameter = function.parameters.get(argument.name)
        if name == "plt.rcParams.update" and entries is not None and not parameter:
            found += [f"{name}@{entry.name}" for entry in entries]
        elif argument.name:
            found.append(element)
            keyed = entries if entries and parameter and parameter.keys else ()
            found += [f"{name if is_setter else element}@{entry.name}" for entry in keyed]
        if name == "plt.gca.set" and argument.name:
            found.append(f"plt.{argument.name}")
    return tuple(dict.fromkeys(found))


def _spread(arguments: Sequence[Argument]) -> Iterator[Argument]:
    for argument in arguments:
        entries = (argument.value.origin or argument.value).entries or ()
        yield from entries if argument.stars == 2 else [argument]
