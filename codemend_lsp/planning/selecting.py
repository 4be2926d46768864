"""Which of the script's calls a target means, and which part of each."""

from __future__ import annotations

from collections.abc import Sequence

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import role_of, stands_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.script.members import Members

_NAMELIKE = 0.5  # a target's sureness falls below this if what is missing looks like a name
_MOST_LISTED = 12


def select(scene: Scene, candidates: Sequence[Call]) -> list[Call]:
    """Those that are meant, in whole or in part, of some calls that could take a change."""
    figure, target = scene.figure, scene.target
    if figure is None:
        return list(candidates)
    meant = set(target.panels)
    calls = [
        call for call in candidates if not meant or meant & set(stands_for(call.panel, figure))
    ]
    if not calls or role_of(calls[0]) not in ("draw", "mark"):
        return [call for call in calls if call in target.calls and not target.inverted] or calls
    if not target.singles_out:
        return [target.focus] if target.focus and target.focus in calls else calls
    whole = [call for call in calls if call in target.calls]
    if counts_calls(scene, calls):
        whole += [call for ordinal in target.pick.ordinals for call in calls[ordinal:][:1]]
    if target.inverted:
        return [call for call in calls if call not in whole]
    partly = [call for call in calls if target.pick.threshold or picked(scene, call)]
    if target.pick.ordinals and not whole:
        partly = partly or calls[:1]
    elif target.pick.names and not partly and not whole:
        partly = calls  # a recipe may find the name in the data
    return [call for call in calls if call in whole or call in partly] or (calls * target.guessed)


def counts_calls(scene: Scene, calls: Sequence[Call]) -> bool:
    """ "The second line" is a call where there are several, else a member of the one call."""
    return bool(scene.target.pick.ordinals) and len(calls) > 1


def picked(scene: Scene, call: Call) -> tuple[Members, tuple[object, ...]] | None:
    """The call's members that the target names or counts, if it does."""
    pick = scene.target.pick
    if call in scene.target.calls or not (pick.names or pick.ordinals):
        return None
    every = scene.members(call)
    for members in every:
        if own := tuple(name for name in pick.names if name in members.names):
            return members, own + _counted(members, pick.ordinals)
    kin = [c for c in scene.calls if c.function == call.function]
    if pick.ordinals and not counts_calls(scene, kin):
        ordered = sorted(every, key=lambda members: members.sort == "column")
        return next(
            ((m, _counted(m, pick.ordinals)) for m in ordered if _counted(m, pick.ordinals)), None
        )
    unknown = [members for members in every if not members.names]
    known = {name for other in scene.calls for each in scene.members(other) for name in each.names}
    if unknown and pick.names and known.isdisjoint(pick.names):
        return unknown[0], pick.names
    return None


def _counted(members: Members, ordinals: Sequence[int]) -> tuple[object, ...]:
    return tuple(name for ordinal in ordinals for name in members.names[ordinal:][:1])


def is_named(key: str, names: Sequence[object], negated: bool = False) -> str:
    if len(names) == 1:
        return f"{key} {'!=' if negated else '=='} {names[0]!r}"
    return f"{key} {'not in' if negated else 'in'} {tuple(names)!r}"


def condition(scene: Scene, call: Call, negated: bool = False) -> str | None:
    """What singles out the passes or panels meant, where a statement runs for several."""
    figure, target = scene.figure, scene.target
    if (found := picked(scene, call)) and found[0].sort == "pass":
        return is_named(found[0].key, found[1], negated != target.inverted)
    if figure and call.panel and call.panel.many and call.panel.expression:
        covered = stands_for(call.panel, figure)
        meant = [panel.expression for panel in covered if panel in target.panels]
        others = [panel.expression for panel in covered if panel not in target.panels]
        names, negated = (others, not negated) if len(others) < len(meant) else (meant, negated)
        if meant and others and call.panel.expression not in names:
            one, several = ("is not", "not in") if negated else ("is", "in")
            test = (
                f"{one} {names[0]}"
                if len(names) == 1
                else f"{several} ({', '.join(map(str, names))})"
            )
            return f"{call.panel.expression} {test}"
    return None


def check_names(scene: Scene, calls: Sequence[Call]) -> None:
    """A name that is not there is never taken to mean everything."""
    target, series = scene.target, [call for call in calls if role_of(call) in ("draw", "mark")]
    if target.missing_panels:
        raise Declined(f"No panel here fits “{target.missing_panels[0]}”.")
    if not (target.missing and series):
        return
    is_one = len(series) == 1 and not scene.members(series[0]) and not target.singles_out
    if not (is_one and (target.sureness > _NAMELIKE or not series[0].argument("label"))):
        there = f" It has {', '.join(target.there[:_MOST_LISTED])}." if target.there else ""
        raise Declined(f"The plot has no “{target.missing[0]}”.{there}")


def check_aim(scene: Scene, calls: Sequence[Call]) -> None:
    """For an edit that treats all of a call's members alike."""
    target = scene.target
    is_counted = counts_calls(scene, calls) or (
        target.pick.ordinals
        and len(target.calls or calls) == 1
        and not any(map(scene.members, calls))
    )
    is_met = target.guessed or (is_counted and not (target.pick.names or target.pick.threshold))
    partial = [
        c
        for c in calls
        if role_of(c) == "draw"
        and c not in target.calls
        and not (target.inverted and not scene.members(c))
    ]
    is_by_panel = target.named and not target.focus
    if target.pick and partial and not (is_met or is_by_panel):
        raise Unfit
