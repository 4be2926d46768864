"""The parameters of a function, with those that its `**kwargs` hands on."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from codemend_lsp.catalog.docstrings import RC_PARAMS, docstring, fields
from codemend_lsp.catalog.entries import Function, Parameter
from training.catalog import notes
from training.catalog.surface import (
    CLASSES,
    SURFACE,
    Entry,
    entries,
    first_match,
    matches,
    methods,
    property_aliases,
    resolve,
)
from training.catalog.value_types import infer

Parameters = dict[str, Parameter]


@cache
def entries_by_name() -> dict[str, Entry]:
    return {entry.name: entry for entry in entries()}


_ALSO_BY_KEYWORD = ("handles", "labels", "levels")  # of what functions take through `*args`


@cache
def describe(entry: Entry, kind: str = "") -> Function:
    scope = f"{entry.name}:{kind}" if kind else entry.name
    section = notes.section(scope)
    positional, own = _declared(entry.source)
    if "*" in section:
        positional = notes.words(section["*"])
        by_position = {
            name: replace(
                _documented(name, entry.source),
                keyword=name in _ALSO_BY_KEYWORD or entry.name == "df.plot",
            )
            for name in positional
        }
        own = by_position | own
    if positional and (known := _property_set_by(entry)):
        first = own[positional[0]]
        own[first.name] = replace(
            known, name=first.name, aliases=(), required=first.required, keyword=first.keyword
        )
    parameters = _noted(_gather(own, notes.words(section.get("**", "")), entry.source), scope)
    text = docstring(entry.source)
    return Function(
        entry.name,
        first_match(entry.name, SURFACE["roles"]) or "setting",
        entry.owner,
        entry.pyplot,
        entry.method,
        tuple(positional),
        parameters,
        first_match(entry.name, SURFACE["returns"]),
        offered=_offered(entry.name) and not text.startswith("[*Deprecated*]"),
        source=entry.source,
    )


def _offered(name: str) -> bool:
    return matches(name, SURFACE["shown"]) or not matches(name, SURFACE["hidden"])


def _property_set_by(entry: Entry) -> Parameter | None:
    """`set_color(c)` takes what `color=` takes."""
    setter = re.fullmatch(r"(?:.*\.)?set_(\w+)", entry.method or "")
    known = _properties(entry.holder).get(setter[1]) if setter else None
    single = len(_declared(entry.source)[0]) == 1
    return known if known and single and known.type != "other" and not entry.pyplot else None


def _documented(name: str, source: str, default: object = None) -> Parameter:
    if source == RC_PARAMS:
        default = notes.rc_default(name)
    return infer(name, fields(docstring(source)).get(name), default, source)


def _declared(source: str) -> tuple[list[str], Parameters]:
    """The names by position, and the parameters, that a signature spells out."""
    if source == RC_PARAMS or source.endswith(".set"):  # its signature is generated, and bare
        return [], {}
    positional, parameters = [], {}
    for name, p in inspect.signature(resolve(source)).parameters.items():
        if name == "self" or name.startswith("_") or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD):
            continue
        if p.kind != p.KEYWORD_ONLY:
            positional.append(name)
        required = p.default is p.empty
        parameters[name] = replace(
            _documented(name, source, None if required else p.default),
            required=required,
            keyword=p.kind != p.POSITIONAL_ONLY,
        )
    return positional, parameters


@cache
def _properties(holder: str) -> Parameters:
    """What an artist's `set` accepts."""
    sources = dict(methods(holder))
    found = {}
    for name, aliases in property_aliases(holder).items():
        source = sources.get(f"set_{name}", "")
        field = next(iter(fields(docstring(source)).values()), None) if source else None
        inferred = infer(name, field, None, source)
        found[name] = replace(
            inferred, aliases=tuple(aliases), offered=inferred.offered and bool(source)
        )
    return _noted(found, holder)


def _forwarded(target: str, source: str) -> Iterable[Parameter]:
    """The keywords behind one word of a `**` note, or of a dictionary's note."""
    if target in CLASSES:
        return _properties(target).values()
    name, _, kind = target.partition(":")
    if name in entries_by_name():
        parameters = describe(entries_by_name()[name], kind).parameters
    elif kind:
        own = _declared(target)[1]
        handed_on = notes.words(notes.section(target).get("**", ""))
        parameters = _noted(_gather(own, handed_on, target), target)
    else:
        return [_documented(target, source)]
    return [p for p in parameters.values() if p.keyword and not p.required]


def _gather(own: Parameters, targets: Iterable[str], source: str) -> Parameters:
    """Adds forwarded keywords. One that the function already has only lends it its aliases."""
    gathered = dict(own)
    for target in targets:
        for handed in _forwarded(target, source):
            spellings = (handed.name, *handed.aliases)
            name = next((s for s in spellings if s in gathered), None)
            taken = {s for p in gathered.values() for s in (p.name, *p.aliases)}
            free = tuple(s for s in spellings if s not in taken)
            if name:
                kept = gathered[name]
                default = kept.default or (handed.default if handed.type == kept.type else None)
                gathered[name] = replace(
                    kept,
                    aliases=kept.aliases + free,
                    default=default,
                    source=_describing(name, [kept.source], handed.source),
                )
            elif handed.name in free:
                gathered[handed.name] = replace(
                    handed,
                    aliases=free[1:],
                    source=_describing(handed.name, [source], handed.source),
                )
    return gathered


def _describing(name: str, sources: Iterable[str], otherwise: str) -> str:
    return next((s for s in sources if s and name in fields(docstring(s))), otherwise)


def _noted(parameters: Parameters, scope: str) -> Parameters:
    section = notes.section(scope)
    only = notes.words(section["only"]) if "only" in section else parameters
    noted = {}
    for name, parameter in parameters.items():
        if name in section:
            parameter = _apply(notes.parse(section[name]), parameter, f"{scope}@{name}")
        offered = parameter.offered and parameter.type != "other" and name in only
        source = _describing(name, notes.words(section.get("docs", "")), parameter.source)
        noted[name] = replace(parameter, offered=offered, source=source)
    aliases = {alias for p in noted.values() for alias in p.aliases}
    return {name: p for name, p in noted.items() if name not in aliases}


def _apply(note: notes.Note, parameter: Parameter, element: str) -> Parameter:
    value_type = note.type or parameter.type
    choices, keys = parameter.choices, parameter.keys
    if value_type != parameter.type:
        choices = tuple(map(notes.choice_text, notes.words(notes.LISTS.get(value_type, ""))))
        keys = {}
    if note.words and value_type == "dictionary":
        source = RC_PARAMS if parameter.name == "rc" else parameter.source
        keys = _noted(_gather({}, note.words, source), element)
    elif note.words:
        choices = tuple(map(notes.choice_text, note.words))
    return replace(
        parameter,
        type=value_type,
        choices=choices,
        keys=keys,
        aliases=tuple(dict.fromkeys(parameter.aliases + note.aliases)),
        default=note.default or parameter.default,
        offered=parameter.offered if note.offered is None else note.offered,
    )
