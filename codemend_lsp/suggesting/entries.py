"""Rows that rename one series or category, or swap the colours of two."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import is_sideways
from codemend_lsp.facts.series import drawn, label_of, listed_labels
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import check_names, picked, select
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.change import Change, composed
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.suggesting.carrying import after
from codemend_lsp.suggesting.describing import code_of
from codemend_lsp.suggesting.matching import each_meant, look_of
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.intent import Intent, Pick, Target
from codemend_lsp.understanding.values import NOTHING, Stated

_READS_DATA = re.compile(r"\b(?:read_\w+|load\w*|genfromtxt|open|fetch_\w+)\(")


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    scene = action.scene
    if scene.figure is None or scene.target.inverted:
        return
    check_names(scene, drawn(scene.figure))
    is_swap = action.label == "swap-colours"
    with suppress(Unfit):
        title, changes = _swapped(query, intent, scene) if is_swap else _renamed(scene)
        code, sureness = code_of((), changes), scene.target.sureness
        yield Suggestion(element_of(action.label), "recipe", title, code, sureness, changes)


def _renamed(scene: Scene) -> tuple[str, tuple[Change, ...]]:
    meant, texts = each_meant(scene), scene.values.quoted("text")
    if texts and (namesakes := _namesakes(scene)):
        new = Dialect(scene.script, namesakes[0].start).value(texts[-1].source)
        return f"Rename the series to {new}", tuple(Change(*span, new) for span in namesakes)
    if len({one.pick.names or one.calls for one, _ in meant}) != 1 or not texts:
        raise Unfit
    (target, call), new = meant[0], texts[-1].source
    scene, title = replace(scene, target=target), f"Rename the series to {new}"
    if target.calls and scene.figure and (listed := listed_labels(scene.figure).get(call)):
        return title, (Change(*listed.span, Dialect(scene.script, call.span.start).value(new)),)
    if target.calls:
        action = Action(scene.bare, f"{call.function}@label", forced=texts[-1])
        return title, edit_for(action).changes
    title = f"Rename {target.item} to {new}"
    if changes := _respelt(scene, call, new):
        return title, changes
    members, _ = picked(scene, call) or (None, ())
    tick = f"rename-one-{'y' if is_sideways(call) else 'x'}-tick"
    label = tick if members and members.sort == "category" else "series-name"
    return title, edit_for(Action(scene, label)).changes


def _namesakes(scene: Scene) -> list[Span]:
    """The labels of several calls that are meant by one name, as a series in each panel is."""
    figure, target = scene.figure, scene.target
    if figure is None or target.pick or len(target.calls) < 2:
        return []
    labels = [label_of(figure, call) for call in select(scene, target.calls)]
    spelt = [one for one in labels if one and isinstance(literal_of(one.text), str)]
    is_one = len(spelt) == len(labels) and len({one.literal for one in spelt}) == 1
    return sorted({one.span for one in spelt}) if is_one else []


def _respelt(scene: Scene, call: Call, new: str) -> tuple[Change, ...]:
    """Where the script itself spells the name, and no data from outside can depend on it."""
    text, name = scene.script.text, scene.target.item
    members, _ = picked(scene, call) or (None, ())
    if not (members and isinstance(name, str)) or _READS_DATA.search(text):
        return ()
    if members.wording != "{}" or members.sort not in ("pass", "category", "layer"):
        return ()
    spelt = list(re.finditer(rf"""(?<!\w)(["']){re.escape(name)}\1""", text))
    is_sorted = re.search(r"sorted\(|groupby\(|sort_index\(|pivot", text)
    if is_sorted or re.search(rf"\.{re.escape(name)}\b", text) or new in map(repr, members.names):
        return ()
    source = Dialect(scene.script, call.span.start).value(new)
    return tuple(Change(*found.span(), source) for found in spelt)


def _swapped(query: Query, intent: Intent, scene: Scene) -> tuple[str, tuple[Change, ...]]:
    pair = each_meant(scene) if scene.target.singles_out else _only_two(scene)
    if len(pair) != 2:
        raise Unfit
    inks = [look_of(replace(scene, target=target), call, "color") for target, call in pair]
    changes: tuple[Change, ...] = ()
    for (target, call), ink in zip(pair, inks[::-1], strict=True):
        edited, aimed = query.after(changes), replace(intent, targets=(target,), values=NOTHING)
        (own, *_) = edited.scenes(after(aimed, changes, edited))
        label = f"{call.function}@color{'s' * (call.function in ('plt.pie', 'plt.stackplot'))}"
        edit = edit_for(Action(own, label, forced=Stated(ink, Span(0, 0))))
        changes = composed(query.script.text, changes, edit.changes)
    return "Swap the two colours", changes


def _only_two(scene: Scene) -> list[tuple[Target, Call]]:
    calls = drawn(scene.figure) if scene.figure else []
    names = next((each.names for each in scene.members(calls[0])), ()) if len(calls) == 1 else ()
    target = replace(scene.target, calls=() if names else tuple(calls), pick=Pick(names))
    return each_meant(replace(scene, target=target))
