"""Statements after a call that set again what one of its keywords sets."""

from __future__ import annotations

from collections.abc import Hashable
from functools import lru_cache

from codemend_lsp.catalog.habits import function_habit, keyword_habit
from codemend_lsp.facts.figures import Argument, Call, Figure

_BOX_PARTS = {
    "boxprops": "boxes",
    "whiskerprops": "whiskers",
    "capprops": "caps",
    "medianprops": "medians",
    "flierprops": "fliers",
    "meanprops": "means",
}


def later_setting(figure: Figure | None, call: Call, name: str) -> Argument | None:
    """The value in `line.set_color(…)`, `line.set(color=…)`, `setp` or `ax.title.set_color(…)`."""
    artist = function_habit(call.function).artist
    of_part = keyword_habit(call.function, call.kind, name).setter
    of_part = of_part or (artist and f"{artist}.set_{name}")
    if figure is None or not (call.result or of_part):
        return None
    setters, own = _setters(figure), f"{call.function}.set"
    bare = setters.get((f"{own}_{name}", call), []) + setters.get((of_part, call.panel), [])
    named = setters.get((own, call), []) + setters.get(call.result, [])
    found = [one.arguments[0] for one in bare]
    return _last([*found, *(one.argument(name) for one in named)], call)


def later_setting_of_part(
    figure: Figure | None, call: Call, name: str, key: str
) -> Argument | None:
    """The value in `setp(result['caps'], color=…)`, which overrides that key of `capprops`."""
    if figure is None or call.function != "plt.boxplot" or name not in _BOX_PARTS:
        return None
    named = _setters(figure).get(f"{call.result}['{_BOX_PARTS[name]}']", [])
    keys = (key, "color") if key == "facecolor" else (key,)
    return _last([one.argument(each) for one in named for each in keys], call)


def _last(found: list[Argument | None], call: Call) -> Argument | None:
    later = (one for one in found if one and one.span.start > call.span.end)
    return max(later, key=lambda one: one.span.start, default=None)


@lru_cache(maxsize=2)  # one edit may ask once for each call of the figure
def _setters(figure: Figure) -> dict[Hashable, list[Call]]:
    """By what `setp` is given; others by their function, with their source and with their panel."""
    found: dict[Hashable, list[Call]] = {}
    for call in figure.calls:
        if call.function == "plt.setp" and call.arguments:
            found.setdefault(call.arguments[0].value.text.replace('"', "'"), []).append(call)
        elif ".set" in call.function and call.arguments:
            for owner in dict.fromkeys([call.source or call.panel, call.panel]):
                found.setdefault((call.function, owner), []).append(call)
    return found
