"""Labels that ask for one thing under several names, and so share the model's belief."""

from __future__ import annotations

from collections.abc import Iterable, Set
from functools import cache

from codemend_lsp.catalog.library import catalog

_NAMESAKES = {
    "plt.gca.set_xticklabels": "plt.xticks@labels",
    "plt.gca.set_yticklabels": "plt.yticks@labels",
    "plt.stackplot@color": "plt.stackplot@colors",
    **{f"plt.subplots@{key}": f"plt.figure@{key}" for key in ("figsize", "dpi", "facecolor")},
}
_KINDRED = (
    "lines",
    "points",
    "bars",
    "histograms",
    "pies",
    "boxes",
    "violins",
    "images",
    "contours",
)
_OF_ERRORS = ("ecolor", "capsize")  # bars take these too
_MAY_BE_A_COPY = 0.1


def pooled(labels: Iterable[tuple[str, float]], called: Set[str]) -> dict[str, float]:
    """The beliefs by label, each under the name that suits a script with the functions `called`."""
    beliefs: dict[str, float] = {}
    for label, belief in labels:
        name = _NAMESAKES.get(label, label)
        if (boxed := name.replace(".set_bbox@", "@bbox@")) != name and catalog().knows(boxed):
            name = boxed
        if "@" in name and name.partition("@")[0] not in called:
            name = next((own for function, own in _kin(name) if function in called), name)
        beliefs[name] = beliefs.get(name, 0) + belief
    return _keeping_files(beliefs) if "plt.savefig" in called else beliefs


def _keeping_files(beliefs: dict[str, float]) -> dict[str, float]:
    """A further copy gives the format asked for too, and loses no file if one was to stay."""
    if beliefs.get("save-again", 0) > _MAY_BE_A_COPY:
        for label in [name for name in beliefs if name.startswith("save-as-")]:
            beliefs[label] /= 2
            beliefs["save-again"] += beliefs[label]
    return beliefs


@cache
def _kin(element: str) -> list[tuple[str, str]]:
    """The other functions that draw the same sort of mark, each with the same keyword."""
    function, _, keyword = element.partition("@")
    parameter = catalog().parameter(element)
    families = [name for name in _KINDRED if function in (catalog().family(name) or ())]
    members = (
        m for f in families + ["bars"] * (keyword in _OF_ERRORS) for m in catalog().family(f)
    )
    # `df.plot` comes last, since its kind is not known here.
    kindred = sorted(members, key=lambda member: ":" in member)
    named = (one.partition(":")[0] for one in kindred if ":" not in one or one.startswith("df."))
    pairs = ((member, f"{member}@{keyword}") for member in named)
    return [
        (member, own)
        for member, own in pairs
        if parameter and (other := catalog().parameter(own)) and other.type == parameter.type
    ]
