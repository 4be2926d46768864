"""Keywords and values for the argument being typed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal, NamedTuple

from codemend_lsp.catalog.availability import Lacking, lacking
from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.versions import Versions
from codemend_lsp.facts.figures import Typing
from codemend_lsp.facts.tables import Sources
from codemend_lsp.features.columns import table_words

if TYPE_CHECKING:
    from codemend_lsp.script.script import Script

_QUOTES = ("'", '"')


class Completion(NamedTuple):
    text: str  # replaces the span being typed
    match: str  # what the typed prefix is compared with
    kind: Literal["keyword", "value"]
    element: str
    detail: str
    colour: str | None = None  # as hex


def completions(
    script: Script,
    typing: Typing,
    probability: Callable[[str], float],
    versions: Versions,
    sources: Sources,
) -> list[Completion]:
    """Best first. Values, which the model does not rank, go by their use with this function."""
    typed = script.text[typing.span.start : typing.span.end]
    quote = typed[0] if typed.startswith(_QUOTES) else script.layout.quote
    parent = "@".join((typing.function, *typing.path))
    own = [
        _completion(_requoted(repr(text), quote), typed, "value", parent, detail)
        for text, detail in table_words(script, typing, sources)
    ]
    if own:
        return own
    lacks = lacking(versions)
    if typing.parameter is not None:
        return list(_values(f"{parent}@{typing.parameter}", typing.kind, typed, quote, lacks))
    template = _keyword_template(script.text, typing, quote)
    if typed.startswith(_QUOTES) and not template.startswith(quote):
        return []  # a string that is a positional argument
    wanted = [
        (f"{parent}@{parameter.name}", parameter)
        for parameter in _parameters(parent, typing).values()
        if parameter.offered and parameter.keyword and parameter.name not in typing.given
        if not lacks.has(f"{parent}@{parameter.name}", typing.kind)
    ]
    wanted.sort(key=lambda item: (-probability(item[0]), -item[1].count, item[0]))
    return [
        _completion(template.format(parameter.name), typed, "keyword", element, _detail(parameter))
        for element, parameter in wanted
    ]


def _parameters(parent: str, typing: Typing) -> Mapping[str, Parameter]:
    if typing.path:
        parameter = catalog().parameter(parent, typing.kind)
        return parameter.keys if parameter else {}
    function = catalog().function(parent, typing.kind)
    return function.parameters if function else {}


def _keyword_template(text: str, typing: Typing, quote: str) -> str:
    braces = bool(typing.path) and _innermost_bracket(text, typing.span.start) == "{"
    name, sign = (f"{quote}{{}}{quote}", ": ") if braces else ("{}", "=")
    signed = text[typing.span.end : typing.span.end + 4].lstrip(" ").startswith(sign[0])
    return name if signed else name + sign


def _innermost_bracket(text: str, offset: int) -> str:
    depth = 0
    for index in range(offset - 1, -1, -1):
        depth += (text[index] in ")]}") - (text[index] in "([{")
        if depth < 0:
            return text[index]
    return ""


def _values(
    element: str, kind: str, typed: str, quote: str, lacks: Lacking
) -> Iterator[Completion]:
    parameter = catalog().parameter(element, kind)
    if parameter is None or parameter.type in ("data", "text", "texts", "column", "file"):
        return  # other people's titles and column names are no help
    counts: dict[str, int] = {}
    listed = (*parameter.choices, *_values_of_type(parameter))
    for code, count in (*parameter.values, *((code, 0) for code in listed)):
        counts.setdefault(_requoted(code, quote), count)
    default = _requoted(parameter.default or "", quote)
    for code, count in counts.items():
        if lacks and lacks.has_value(element, kind, _requoted(code, "'")):
            continue
        if code.startswith(_QUOTES) or not typed.startswith(_QUOTES):
            notes = ("default" if code == default else "", f"used {count}×" if count else "")
            colour = catalog().colours.get(code[1:-1]) if "colour" in parameter.type else None
            detail = ", ".join(filter(None, notes))
            yield _completion(code, typed, "value", element, detail)._replace(colour=colour)


def _values_of_type(parameter: Parameter) -> list[str]:
    if parameter.type == "switch":
        return ["True", "False"]
    if parameter.type == "colormap":
        return [repr(name) for name in catalog().colormaps]
    if "colour" in parameter.type:
        return [repr(name) for name in catalog().colours if not name.startswith("xkcd:")]
    return []


def _requoted(code: str, quote: str) -> str:
    plain = code.startswith(_QUOTES) and not any(mark in code[1:-1] for mark in _QUOTES)
    return quote + code[1:-1] + quote if plain else code


def _completion(
    text: str, typed: str, kind: Literal["keyword", "value"], element: str, detail: str
) -> Completion:
    match = text if typed.startswith(_QUOTES) else text.strip("'\"") or text
    return Completion(text, match, kind, element, detail)


def _detail(parameter: Parameter) -> str:
    described = [] if parameter.type == "other" else [str(parameter.type)]
    return ", ".join(described + ([f"default {parameter.default}"] if parameter.default else []))
