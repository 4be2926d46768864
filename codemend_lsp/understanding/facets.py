"""Which facets of a seaborn grid a wish is for. The script has no name for any one of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.plotted import table_of
from codemend_lsp.facts.series import is_a
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.understanding.intent import Facets
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.names import coverage
from codemend_lsp.understanding.panels import ordinals_in
from codemend_lsp.understanding.positions import sides_in
from codemend_lsp.understanding.wish import Wish

_ENDS = {"col": {"left": 0, "right": -1}, "row": {"upper": 0, "lower": -1}}
_SPARING = (Tag.SPARED_PANEL, Tag.SPARED_SERIES)


def facets_meant(
    figure: Figure, wish: Wish, tables: Callable[[], Sequence[Table]]
) -> Facets | None:
    grids = (call for call in figure.calls if is_a(call, "facets"))
    spans = wish.spans(Tag.PANEL, Tag.SERIES, *_SPARING)
    grid = next(grids, None) if spans else None
    sides = [side for side in _ENDS if grid and grid.argument(side)]
    if not (grid and sides):
        return None
    values = [value for side in sides for value in _values(grid, side, tables())]
    said, names, ordinals = [], list[object](), list[int]()
    is_plain = len(sides) == 1
    for span in spans:
        text = wish.said(span)
        own = [value for value in values if coverage(name_parts(str(value)), text) == 1]
        is_panel = span in wish.spans(Tag.PANEL, Tag.SPARED_PANEL) or "facet" in text
        counted, placed = ordinals_in(text.lower(), 0), sides_in(text.lower())
        if own and (is_panel or not _is_hue(grid, sides)):
            names += own
        elif is_panel and (counted or placed or not text[1:].islower()):
            ends = {} if grid.argument("col_wrap") else _ENDS[sides[0]]
            is_plain &= bool(counted or placed) and placed.keys() <= ends.keys()
            is_plain &= {"row", "column"}.isdisjoint(name_parts(text))
            ordinals += counted or [ends[side] for side in placed if side in ends]
        else:
            continue
        said.append(text)
        is_plain &= span not in wish.spans(*_SPARING)
    if not said:
        return None
    return Facets(said[0], tuple(names), tuple(ordinals)) if is_plain else Facets(said[0])


def _values(grid: Call, side: str, tables: Sequence[Table]) -> Sequence[object]:
    key = grid.argument(side)
    table = next((table for table in tables if table.name == table_of(grid)), None)
    column = table.column(str(key.value.literal)) if table and key else None
    return column.values if column else ()


def _is_hue(grid: Call, sides: Sequence[str]) -> bool:
    """Then a name is that of a series too."""
    hue, keys = grid.argument("hue"), filter(None, map(grid.argument, sides))
    return hue is not None and any(key.value.text == hue.value.text for key in keys)
