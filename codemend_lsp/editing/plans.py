"""From a label to an edit: its recipes' ways in turn, then what the catalogue implies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from codemend_lsp.catalog.cookbook import Way, function_of, is_element, recipes_for
from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.editing.change import Change
from codemend_lsp.editing.choosing import Chooser
from codemend_lsp.editing.conditions import bound_calls
from codemend_lsp.editing.draft import Draft
from codemend_lsp.editing.job import Job
from codemend_lsp.editing.template import parse
from codemend_lsp.editing.unfit import AlreadySo, Unfit
from codemend_lsp.editing.writer import Writer
from codemend_lsp.wishes.series import role_of


@dataclass(frozen=True, slots=True)
class Edit:
    way: Way
    changes: tuple[Change, ...]
    draft: Draft
    chooser: Chooser | None  # of its main value
    values: tuple[str, ...]


def edit_for(job: Job) -> Edit:
    """Raises `Unfit` where no way applies, and `AlreadySo` where the first that does is done."""
    for way, within in ways_for(job):
        try:
            return edit_by(job, way, within)
        except AlreadySo:
            raise
        except Unfit:
            continue
    is_there = job.label in job.scene.functions and job.manner == "on"
    raise AlreadySo if is_there else Unfit


def edit_by(job: Job, way: Way, within: str = "") -> Edit:
    calls = bound_calls(job, way, within)
    keyword = job.label.rpartition("@")[2]
    job.used.clear()
    job.extra.clear()
    job.needed.clear()
    writer = Writer(job, way, parse(way.do.replace("$keyword", keyword)), calls)
    draft = writer.write()
    filler = writer.filler
    return Edit(way, draft.finish(), draft, next(iter(filler.choosers), None), tuple(filler.values))


def needs_call(function: Function) -> bool:
    """Whether its keywords mean nothing until the script calls it."""
    return function.role in ("draw", "mark") or function.owner == "artist"


def ways_for(job: Job) -> Iterator[tuple[Way, str]]:
    """Each with the function that its bound calls must be of, if any."""
    label = job.label
    name, _, keyword = label.partition("@")
    own = [call for call in job.scene.calls if call.function == name] if is_element(label) else []
    kind = own[0].kind if own else ""
    function = catalog().function(name, kind) if is_element(label) else None
    is_bound = bool(keyword and function and needs_call(function))
    if is_bound and not own and not recipes_for(label):
        return
    removes = job.manner == "off" and function is not None and not keyword
    for recipe in recipes_for(label, kind):
        is_family = function_of(recipe.name) != name
        for way in recipe.ways:
            if "@" in recipe.name[:-1] and "@" in keyword and recipe.name.endswith("*"):
                continue
            if not removes or "off" in " ".join(way.when).replace("!off", ""):
                binds = way.on or ((name,) if is_family or (is_bound and "$" in way.do) else ())
                yield replace(way, on=binds), name if is_family else ""
    if function and not (recipes_for(label, kind) and not keyword and not removes):
        yield from ((way, "") for way in _implied(job, function, kind))


def _implied(job: Job, function: Function, kind: str) -> Iterator[Way]:
    name, _, path = job.label.partition("@")
    on = (name,)
    if path:
        parameter = catalog().parameter(job.label, kind)
        if (
            parameter and parameter.offered and name == "plt.rcParams.update"
        ):  # its keys are no keywords
            yield Way(f"plt.rcParams[{path!r}] = ${{value}}")
        elif parameter and parameter.offered and "." not in path:
            setting = _setting(function, path.split("@"))
            is_there = function_habit(name).adds and name in job.scene.functions
            if is_there or needs_call(function) or function.role not in ("setting", "layout"):
                yield Way(f"$call({setting})", on)
            elif callee := _callee(function):
                yield Way(f"{callee}({setting})")
        return
    first = function.parameters.get(function.positional[0]) if function.positional else None
    is_switch = first is not None and first.type == "switch"
    if job.manner == "off" and not is_switch:
        drawn = {call.function for call in job.scene.calls if role_of(call) == "draw"}
        target = job.scene.target
        # Nobody wants an empty picture: the model has misheard, unless they point at the call.
        if drawn != {name} or target.calls or target.ordinals or target.turn or target.named:
            yield Way("del $call", on)
    elif function.role in ("setting", "layout", "style") and (callee := _callee(function)):
        required = [p for p in function.parameters.values() if p.required]
        takes_value = (
            first and (first.required or is_switch) and first.type not in ("data", "other")
        )
        if len(required) <= bool(takes_value):
            source = (
                (name.removesuffix(f".{function.method}"),) if function.owner == "artist" else ()
            )
            if not source or _returns_one(source[0]):
                yield Way(f"{callee}({'${value}' if takes_value else ''})", source)


def _returns_one(function: str) -> bool:
    source = catalog().function(function)
    return source is not None and source.returns not in ("Line2D", "Rectangle", "Wedge", "Polygon")


def _setting(function: Function, path: list[str]) -> str:
    """`bbox=dict(pad=${value})`. A setter's element leaves out its one parameter."""
    if function.parameter(path[0]) is None and function.positional:
        path = [function.positional[0], *path]
    setting = f"{path[-1]}=${{value}}"
    for name in reversed(path[:-1]):
        setting = f"{name}=dict({setting})"
    return setting


def _callee(function: Function) -> str | None:
    if function.pyplot:
        return f"plt.{function.pyplot}"
    if function.owner == "library":
        return function.name
    method = (function.method or "").replace("spines.", "spines[:].")
    return {"axes": "$ax.", "figure": "$fig.", "artist": "$result."}[function.owner] + method
