"""From a label to an edit: its recipes' ways in turn, then what the catalogue implies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from codemend_lsp.catalog.cookbook import Way, function_of, is_element, recipes_for
from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import function_habit, keyword_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import role_of
from codemend_lsp.planning.action import Action, Usage
from codemend_lsp.planning.choosing import Chooser
from codemend_lsp.planning.conditions import bound_calls
from codemend_lsp.planning.data_sorts import check_single
from codemend_lsp.planning.panel_sorts import check_panels
from codemend_lsp.planning.selecting import check_aim, check_names, select
from codemend_lsp.planning.template import parse
from codemend_lsp.planning.writer import Writer
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.porting import TooNew, finish_for
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit


class Edit(NamedTuple):
    way: Way
    changes: tuple[Change, ...]
    draft: Draft
    chooser: Chooser | None  # of its main value
    usage: Usage
    calls: Sequence[Call]  # that its way binds


def edit_for(action: Action) -> Edit:
    """Raises `Unfit` where no way applies, and `AlreadySo` where the first that does is done."""
    reason = Unfit()
    for way, within in ways_for(action):
        try:
            edit = edit_by(action, way, within)
            if not _switches_on(action, edit, within):
                return edit
        except TooNew as too_new:
            reason = too_new
        except (AlreadySo, Declined):
            raise
        except Unfit:
            continue
    is_there = action.label in action.scene.functions and action.manner == "on"
    raise AlreadySo if is_there else reason


def _switches_on(action: Action, edit: Edit, within: str) -> bool:
    """Whether a keyword that is to go would get the very value that switches it on.

    Where the model has learnt "off" for a label, its recipe is written for that: `corner=True`.
    """
    is_bare = action.manner == "off" and "@" in action.label and action.values.is_empty
    if not is_bare or action.label_knows("off") or not any(change.text for change in edit.changes):
        return False
    try:
        return edit_by(replace(action, manner="on"), edit.way, within).changes == edit.changes
    except Unfit:
        return False


def edit_by(action: Action, way: Way, within: str = "") -> Edit:
    if action.draws and "sample data" in way.title and action.scene.has_data:
        raise Unfit
    if way.aim == "others":
        action = replace(action, scene=action.scene.of_others())
    calls = bound_calls(action, way, within)
    if way.do == "pass":
        raise Declined(way.declines) if way.declines else AlreadySo
    check_panels(action, way)
    series = calls if action.role in ("draw", "mark") else []
    keyword = action.label.rpartition("@")[2]
    is_whole = keyword_habit(function_of(action.label), "", keyword).whole
    check_names(action.scene, [] if is_whole else series)
    if "$keyword" in way.element:
        way = way._replace(element=way.element.replace("$keyword", keyword))
        if not catalog().knows(way.element):
            raise Unfit
    template = parse(way.do.replace("$keyword", keyword))
    if series and any(slot.name == "ys" and not slot.part for slot in template.slots):
        check_single(action.scene, series)
    writer = Writer(action, way, template, calls)
    draft = writer.write()
    writer.usage.is_aimed |= way.aim == "all"
    if not writer.usage.is_aimed:
        check_aim(action.scene, series)
    return Edit(
        way,
        finish_for(draft, action.scene.versions),
        draft,
        next(iter(writer.filler.choosers), None),
        writer.usage,
        calls,
    )


def needs_call(function: Function) -> bool:
    """Whether its keywords mean nothing until the script calls it."""
    is_drawn = function.role in ("draw", "mark") or function.owner == "artist"
    return is_drawn or function_habit(function.name).needs_call


def ways_for(action: Action) -> Iterator[tuple[Way, str]]:
    """Each with the function that its bound calls must be of, if any."""
    name, _, keyword = action.label.partition("@")
    own = [call for call in action.scene.calls if call.function == name] if is_element(name) else []
    if len({call.kind for call in own}) > 1:  # each kind has keywords of its own
        own = select(action.scene, own) or own
    kind = own[0].kind if own else ""
    function = catalog().function(name, kind) if is_element(name) else None
    is_bound = bool(keyword and function and needs_call(function))
    if is_bound and not own and not recipes_for(action.label):
        return
    removes = action.manner == "off" and function is not None and not keyword
    recipes = [
        r for r in recipes_for(action.label, kind) if "@" not in keyword or r.name[-1] != "*"
    ]
    for recipe in recipes:
        is_family = function_of(recipe.name) != name
        for way in recipe.ways:
            if not removes or "off" in " ".join(way.when).replace("!off", ""):
                binds = way.on or ((name,) if is_family or (is_bound and "$" in way.do) else ())
                yield (
                    (way if way.on == binds else way._replace(on=binds)),
                    name if is_family else "",
                )
    if function and (keyword or removes or not recipes):
        implied = (
            _for_keyword(action, function, kind) if keyword else _for_function(action, function)
        )
        if implied and function.projection and not implied.on:
            implied = implied._replace(when=(function.projection,))
        yield from [(implied, "")] if implied else ()


def _for_keyword(action: Action, function: Function, kind: str) -> Way | None:
    name, _, path = action.label.partition("@")
    parameter = catalog().parameter(action.label, kind)
    if parameter is None or not parameter.offered:
        return None
    if name == "plt.rcParams.update":
        return Way(f"plt.rcParams[{path!r}] = ${{value}}")
    if name == "plt.subplots_adjust" and path.endswith("space"):
        return None  # its recipe says where there is such a gap
    if "." in path or (parameter.required and parameter.type == "data"):
        return None  # one number would replace the `height` of `bar`
    if name in action.scene.functions and keyword_habit(name, kind, path).reshapes:
        return None
    setting = _setting(function, path.split("@"))
    is_there = function_habit(name).adds and name in action.scene.functions
    if is_there or needs_call(function) or function.role not in ("setting", "layout"):
        return Way(f"$call({setting})", (name,))
    return Way(f"{_callee(function)}({setting})")


def _for_function(action: Action, function: Function) -> Way | None:
    first = function.parameters.get(function.positional[0]) if function.positional else None
    is_switch = first is not None and first.type == "switch"
    if action.manner == "off" and not is_switch:
        drawn = {call.function for call in action.scene.calls if role_of(call) == "draw"}
        target = action.scene.target
        is_pointed_at = target.singles_out or target.named
        # Nobody wants an empty picture: the model has misheard, unless they point at the call.
        return (
            Way("del $call", (action.label,)) if drawn != {action.label} or is_pointed_at else None
        )
    takes_value = first and (first.required or is_switch) and first.type not in ("data", "other")
    required = sum(parameter.required for parameter in function.parameters.values())
    if function.role not in ("setting", "layout", "style") or required > bool(takes_value):
        return None
    do = f"{_callee(function)}({'${value}' if takes_value else ''})"
    if function.owner != "artist":
        return Way(do)
    source = action.label.removesuffix(f".{function.method}")
    return Way(do, (source,)) if _returns_one(source) else None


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


def _callee(function: Function) -> str:
    if function.pyplot:
        return f"plt.{function.pyplot}"
    if function.owner == "library":
        return function.name
    method = (function.method or "").replace("spines.", "spines[:].")
    return {"axes": "$ax.", "figure": "$fig.", "artist": "$result."}[function.owner] + method
