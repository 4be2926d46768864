"""Which of the script's calls a target means, and which part of each."""

from __future__ import annotations

from collections.abc import Sequence

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import colour_of, role_of, stands_for
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.script.members import Members
from codemend_lsp.understanding.colours import looks_like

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
    if target.within:
        return calls if target.inverted and not target.pick.threshold else whole
    if counts_calls(scene, calls):
        whole += [call for ordinal in target.pick.ordinals for call in calls[ordinal:][:1]]
    if target.inverted:
        return [call for call in calls if call not in whole]
    partly = [call for call in calls if target.pick.threshold or picked(scene, call)]
    if target.pick.ordinals and not whole:
        if counts_calls(scene, calls) and not partly:
            raise Declined(
                f"The script draws these in {len(calls)} calls, so name the one you mean."
            )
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
    if (call in scene.target.calls) != scene.target.within or not (pick.names or pick.ordinals):
        return None
    every = scene.members(call)
    for members in every:
        if own := members.among(pick.names):
            return members, own + _counted(members, pick.ordinals)
    kin = [c for c in scene.calls if c.function == call.function]
    if pick.ordinals and not counts_calls(scene, kin):
        ordered = sorted(every, key=lambda members: members.sort == "column")
        return next(
            ((m, _counted(m, pick.ordinals)) for m in ordered if _counted(m, pick.ordinals)), None
        )
    unknown = [members for members in every if not members.names]
    if not (unknown and pick.names):
        return None
    known = {name for other in scene.calls for each in scene.members(other) for name in each.names}
    return (unknown[0], pick.names) if known.isdisjoint(pick.names) else None


def _counted(members: Members, ordinals: Sequence[int]) -> tuple[object, ...]:
    return tuple(name for ordinal in ordinals for name in members.names[ordinal:][:1])


def is_named(key: str, names: Sequence[object], negated: bool = False) -> str:
    if len(names) == 1:
        return f"{key} {'!=' if negated else '=='} {names[0]!r}"
    return f"{key} {'not in' if negated else 'in'} {tuple(names)!r}"


def condition(scene: Scene, call: Call, negated: bool = False) -> str | None:
    """What singles out the passes or panels meant, where a statement runs for several."""
    tests, found = [panel_condition(scene, call, negated)], picked(scene, call)
    if found and found[0].sort == "pass":
        tests.append(is_named(found[0].key, found[1], negated != scene.target.inverted))
    return (" or " if negated else " and ").join(filter(None, tests)) or None


def panel_condition(scene: Scene, call: Call, negated: bool = False) -> str | None:
    panel, target = call.panel, scene.target
    if not (scene.figure and panel and panel.many and panel.expression):
        return None
    if (found := picked(scene, call)) and found[0].block in panel.scope:
        return None  # the pass is what tells the panel
    covered = stands_for(panel, scene.figure)
    meant = [one.expression for one in covered if one in target.panels]
    others = [one.expression for one in covered if one not in target.panels]
    names, negated = (others, not negated) if len(others) < len(meant) else (meant, negated)
    if not (meant and others) or panel.expression in names:
        return None
    if len(names) == 1:
        return f"{panel.expression} {'is not' if negated else 'is'} {names[0]}"
    return f"{panel.expression} {'not in' if negated else 'in'} ({', '.join(map(str, names))})"


def of_stated_colour(scene: Scene, calls: list[Call]) -> list[Call]:
    """In "darken the grey ones", a colour that is no new value says which are meant."""
    figure, values = scene.figure, scene.values
    if figure is None or scene.target.singles_out:
        return calls
    named = [literal_of(one.source) for one in values.of("colour") if not values.is_marked(one)]
    own = (c for name in named[:1] for c in calls if looks_like(colour_of(figure, c), name))
    return list(own) or calls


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
    target, pick = scene.target, scene.target.pick
    if not pick or target.guessed or (target.named and not target.focus):
        return
    others = [call for call in calls if role_of(call) == "draw" and call not in target.calls]
    is_about_calls = target.inverted or not (pick.names or pick.threshold)
    if others and not (is_about_calls and not any(map(scene.members, others))):
        raise Unfit
