"""Changes that a polar, three-dimensional or pie panel would raise on, or not show."""

from __future__ import annotations

from codemend_lsp.catalog.cookbook import Way, element_of, function_of
from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.facts.figures import Figure, Panel
from codemend_lsp.facts.series import calls_on, role_of
from codemend_lsp.planning.action import Action
from codemend_lsp.rewriting.unfit import Declined

_CAUSES = {
    "polar": "matplotlib cannot do that on a polar plot.",
    "3d": "That is placed by x and y alone, so it has no place in a 3D plot.",
    "pie": "A pie has no axes to show that on.",
}


def check_panels(action: Action, way: Way) -> None:
    """A way that is written for the sort of panel knows better, and a removal needs no place."""
    scene, function = action.scene, function_of(way.element or element_of(action.label))
    barred = function_habit(function).not_on
    if not (barred and scene.figure) or action.manner == "off" or function in scene.functions:
        return
    sorts = {_sort(panel, scene.figure) for panel in scene.target.panels}
    is_for_it = not sorts.isdisjoint(way.when) or {"plt.pie", "pies"} & {*way.on, *way.when}
    if sorts and sorts <= set(barred) and not is_for_it:
        raise Declined(_CAUSES[min(sorts)])


def _sort(panel: Panel, figure: Figure) -> str:
    drawn = [call for call in calls_on(panel, figure) if role_of(call) == "draw"]
    is_pie = drawn and all(c.function == "plt.pie" and not c.argument("frame") for c in drawn)
    return "pie" if is_pie else panel.projection or ""
