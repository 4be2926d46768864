"""Groupings that seaborn 0.12 cannot draw, which only the table's values tell."""

from __future__ import annotations

import re
from collections.abc import Mapping

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.tables import Column
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.arguments import New, literal_of, spelt
from codemend_lsp.rewriting.porting import TooNew
from codemend_lsp.tables.conversion import as_text, holds_text

_COLUMN = re.compile(r"(?:(\w+)\[)?['\"]([^'\"]+)['\"]\]?")


def for_old_seaborn(
    scene: Scene, function: str, call: Call | None, new: Mapping[str, New]
) -> dict[str, New]:
    """The arguments that must change as well. Raises `TooNew` where none would help."""
    if not (function.startswith("sns.") and scene.versions.before("seaborn", (0, 13))):
        return {}
    now = {a.name: a.value.text for a in call.arguments} if call else {}
    given = now | {name: spelt(value) for name, value in new.items() if value is not None}
    if "hue" not in given or not new.keys() & {"hue", "split", "kind"}:
        return {}
    hue = _column(scene, given)
    if given.get("split") == "True" and hue and hue.distinct not in (0, 2):
        raise TooNew("seaborn 0.13")
    kind = literal_of(given.get("kind", "")) if function == "sns.catplot" else function[4:-4]
    if hue is None or kind not in ("bar", "count") or holds_text(hue):
        return {}
    if given["hue"] in (given.get("x"), given.get("y")):
        return {}  # such a `hue` is taken out again
    if given["hue"].endswith("]"):
        return {"hue": f"{given['hue']}.astype(str)"}
    return {"data": as_text(given["data"], given["hue"])}


def _column(scene: Scene, given: Mapping[str, str]) -> Column | None:
    said = _COLUMN.fullmatch(given["hue"])
    tables = (t for t in scene.tables() if said and t.name == (said[1] or given.get("data")))
    return next((table.column(said[2]) for table in tables if said), None)
