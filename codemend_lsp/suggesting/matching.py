"""A look that one series takes from another: "the same colour as B", "A instead of B"."""

from __future__ import annotations

import re
from dataclasses import replace

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import argument_for, present
from codemend_lsp.facts.series import colour_of, drawn
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import picked
from codemend_lsp.planning.sources import spelt_values
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.describing import code_of
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.understanding.intent import Pick, Target
from codemend_lsp.understanding.values import Stated


def each_meant(scene: Scene) -> list[tuple[Target, Call]]:
    """A target for each series or category that is named, with the call that draws it."""
    target = replace(scene.target, calls=(), pick=Pick(), within=False)
    found = [(replace(target, calls=(call,)), call) for call in scene.target.calls]
    for call in drawn(scene.figure) if scene.figure else ():
        if hit := picked(scene, call):
            members, names = hit
            known = [members.shown(name) for name in names if name in (members.names or names)]
            found += [(replace(target, pick=Pick((name,))), call) for name in known]
    return found


def look_of(scene: Scene, call: Call, keyword: str) -> str:
    """What that keyword is now for the one series meant, as source text."""
    found, given = picked(scene, call), argument_for(call, keyword)
    if keyword == "color":
        given = given or call.argument("palette") or call.argument("colors")
    now = present(scene.figure, call, [keyword])
    if found is None and keyword == "color":
        ink = colour_of(scene.figure, call) if scene.figure else UNKNOWN
        return given.value.text if given and ink is UNKNOWN else repr(ink)
    if found is None or (now and isinstance(now.literal, str | int | float)):
        return now.text if now else _default(call, keyword)
    members, (name,) = found
    if name not in members.names or call.argument("colormap"):
        raise Unfit
    turn = members.names.index(name)
    if cells := spelt_values(scene, call, keyword, members):
        return repr(cells[turn].literal)
    if given or (members.sort == "category" and call.function != "plt.pie"):
        raise Unfit
    return repr(f"C{turn % 10}") if keyword == "color" else _default(call, keyword)


def _default(call: Call, keyword: str) -> str:
    parameter = catalog().parameter(f"{call.function}@{keyword}", call.kind)
    if not (parameter and parameter.default) or any(one.stars for one in call.arguments):
        raise Unfit
    return parameter.default


def matched(action: Action) -> Action:
    """With the value that the other series has."""
    scene, keyword = action.scene, action.label.partition("@")[2]
    if scene.target.like is None or not scene.values.is_empty:
        return action
    others = each_meant(replace(scene, target=scene.target.like))
    if not (keyword and others):
        raise Unfit
    other, call = others[0]
    look = Stated(look_of(replace(scene, target=other), call, keyword), Span(0, 0))
    if keyword == "color" and other.calls and not present(scene.figure, call, [keyword]):
        # Its turn in the colour cycle may be another one afterwards.
        scene = replace(scene, target=replace(scene.target, calls=(*scene.target.calls, call)))
    return replace(action, scene=scene, manner="set", forced=look)


def moved_over(scene: Scene, element: str) -> Suggestion | None:
    """Where the script singles out the other series by its name."""
    old, new = scene.target.instead_of, scene.target.item
    if not (old and isinstance(old.item, str) and isinstance(new, str) and scene.values.is_empty):
        return None
    pattern = rf"""(?m)(?:[=!]= ?|^[ \t]*\w+ = )((["']){re.escape(old.item)}\2)"""
    spans = [found.span(1) for found in re.finditer(pattern, scene.script.text)]
    source = Dialect(scene.script, spans[0][0]).value(repr(new)) if spans else ""
    changes = tuple(Change(*span, source) for span in spans)
    title = f"Single out {new} in place of {old.item}"
    return Suggestion(element, "recipe", title, code_of((), changes), 1, changes) if spans else None
