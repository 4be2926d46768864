"""`${pick}`: a test that holds for the bars, boxes or series which a wish singles out."""

from __future__ import annotations

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.plotted import is_sideways
from codemend_lsp.planning.artists import passes
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import is_named, picked


def pick_test(scene: Scene, call: Call, sort: str, axes: str) -> str | None:
    """In the template's names: `name` for a series, else `turn`, and `value` among `values`."""
    pick, inverted = scene.target.pick, scene.target.inverted
    found = picked(scene, call)
    if sort:
        is_meant = found and found[0].sort == sort
        return is_named("name", list(map(str, found[1])), inverted) if found and is_meant else None
    if pick.threshold:
        test = passes(pick.threshold, "value", "values")
        return f"not {test}" if inverted else test
    if found and found[0].sort == "category" and pick.names:
        if not call.function.startswith("sns."):
            return is_named(f"list({found[0].key})[turn]", found[1], inverted)
        tick = f"{axes}.get_{'xy'[is_sideways(call)]}ticklabels()[turn].get_text()"
        return is_named(tick, list(map(str, found[1])), inverted)
    if pick.ordinals and not pick.names:
        turns = [str(n) if n >= 0 else f"len(values) - {-n}" for n in pick.ordinals]
        return f"turn {'not in' if inverted else 'in'} [{', '.join(turns)}]"
    return None
