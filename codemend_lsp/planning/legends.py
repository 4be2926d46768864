"""Which legends are there once the script has run. A change to another raises, or does not show."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.facts.series import role_of, stands_for

_LEGENDS = ("plt.legend", "plt.gca.get_legend")
_KEYED = ("hue", "style", "size", "label")


def with_lasting_legends(calls: Sequence[Call]) -> list[Call]:
    """Without the calls whose legend is taken away again."""
    ends = {call.panel: call.span.end for call in calls if _takes_away(call)}
    return [c for c in calls if c.function != "plt.legend" or c.span.end > ends.get(c.panel, 0)]


def panels_with_legend(figure: Figure, calls: Iterable[Call]) -> set[Panel]:
    found: set[Panel] = set()
    for call in calls:
        if _takes_away(call):
            found.difference_update(stands_for(call.panel, figure))
        elif _makes_one(call):
            found.update(stands_for(call.panel, figure))
    return found


def _takes_away(call: Call) -> bool:
    owner, _, method = call.function.rpartition(".")
    return owner in _LEGENDS and (
        method == "remove"
        or (method == "set_visible" and any(a.value.literal is False for a in call.arguments))
    )


def _makes_one(call: Call) -> bool:
    if role_of(call) != "draw" or call.function.startswith("plt."):
        return call.function == "plt.legend"
    if switch := call.argument("legend"):
        return switch.value.literal not in (False, None)
    return call.function.startswith("df.") or any(map(call.argument, _KEYED))
