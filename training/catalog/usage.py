"""How often the corpus uses each element, and with which values."""

from __future__ import annotations

import ast
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from matplotlib.colors import is_color_like

from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import Catalog
from training.corpus.store import MinedFigure

VALUES_KEPT = 8
RESULT_MEMBER_USES = 3  # a member of a result becomes an element when this many figures use it
_NUMERIC = ("number", "count", "fraction", "angle", "fontsize")


def usage(api: Mapping[str, Any], figures: Iterable[MinedFigure]) -> dict[str, Any]:
    """The tables of api.json that come from the corpus. Each figure counts once for a thing."""
    library = Catalog(api)
    counts = Counter[str]()
    values: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for figure in figures:
        elements = {element for call in figure.calls for element in call.elements}
        # A positional argument is there twice, by position and by name.
        counts.update(e for e in elements if not e.rpartition("@")[2].isdecimal())
        for key, text in sorted(_values(library, figure)):
            values[key][text] += figure.weight
    used = {
        name
        for name, count in counts.items()
        if count >= RESULT_MEMBER_USES
        and (function := library.function(name))
        and function.owner == "artist"
    }
    return {
        "results": sorted(used.union(api["results"])),
        "counts": {
            element: counts[element] for element in sorted(counts) if library.knows(element)
        },
        "values": {key: kept for key in sorted(values) if (kept := _commonest(values[key]))},
    }


def _values(library: Catalog, figure: MinedFigure) -> set[tuple[str, str]]:
    """Each literal under its element, and under the setter that its keyword is handed to."""
    found = set()
    for call in figure.calls:
        for element, text in call.values.items():
            parameter = library.parameter(element, call.kind)
            if parameter and _reusable(text, parameter, library):
                found.add((element, text))
                if parameter.source.endswith(f".set_{parameter.name}"):
                    found.add((f"{parameter.source}@{parameter.name}", text))
    return found


def _reusable(text: str, parameter: Parameter, library: Catalog) -> bool:
    """Whether a literal suits other scripts: no data, no wording and no test's bad value."""
    try:
        value = ast.literal_eval(text)
    except ValueError:
        return False
    if text in parameter.choices:
        return True
    match parameter.type, value:
        case "switch", bool():
            return True
        case kind, int() | float() if kind in _NUMERIC and not isinstance(value, bool):
            limits = {"fraction": 0 <= value <= 1, "count": isinstance(value, int) and value > 0}
            return limits.get(kind, True)
        case (("pair" | "size" | "range"), [int() | float(), int() | float()]):
            return True
        case "colour", str():
            return is_color_like(value)
        case "colormap", str():
            return value in library.colormaps
    return parameter.type == "format" and isinstance(value, str)


def _commonest(weights: Mapping[str, float]) -> dict[str, int]:
    ranked = sorted(weights.items(), key=lambda item: (-item[1], item[0]))
    return {text: round(weight) for text, weight in ranked[:VALUES_KEPT] if weight >= 1}
