"""The several series or categories that one call draws, and what tells them apart."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from codemend_lsp.facts.figures import Block, Call, Figure
from codemend_lsp.facts.plotted import plotted, series_names, table_of
from codemend_lsp.facts.series import is_a, loops_of, role_of
from codemend_lsp.facts.tables import Table
from codemend_lsp.script.rounds import Cell, cells_of, looked_up, rounds_of
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import UNKNOWN

_FIELD = re.compile(r"\{(\w+)[^{}]*\}")
_NAMING = ("label", "title", "t")
_LAYERED = {"plt.stackplot": "labels", "plt.hist": "label", "plt.plot": "label"}
TICKS = ("plt.xticks", "plt.yticks", "plt.gca.set_xticklabels", "plt.gca.set_yticklabels")


@dataclass(frozen=True, slots=True)
class Members:
    """Passes of a loop or calls of a helper; bars or slices; levels of `hue`; a table's columns;
    the layers, lines or samples that one pyplot call has a list of labels for."""

    sort: Literal["pass", "category", "level", "column", "layer"]
    key: str  # for passes, the variable that holds the name; else an expression for all the names
    names: tuple[Any, ...] = ()  # in the order of drawing; empty where they are not known
    block: Block | None = None  # the loop or helper
    wording: str = "{}"  # how a name is shown: "Sensor {}"
    aliases: tuple[Any, ...] = ()  # for each name, the label that a dictionary gives it

    def shown(self, name: Any) -> Any:
        return dict(zip(self.names, self.aliases, strict=False)).get(name, name)

    def among(self, wanted: Sequence[Any]) -> tuple[Any, ...]:
        """Its names for those wanted, which may be spelt as they are shown."""
        own = dict(zip(self.aliases, self.names, strict=False))
        return tuple(own.get(name, name) for name in wanted if name in own or name in self.names)


@lru_cache(maxsize=64)
def members_of(
    script: Script, figure: Figure, call: Call, tables: tuple[Table, ...]
) -> tuple[Members, ...]:
    passes = [
        members
        for block in reversed(call.statement.blocks)
        if block.kind in ("for", "def")
        for members in _passes(script, figure, block, tables)
    ]
    return (*passes, *(_within(script, figure, call, tables) if role_of(call) == "draw" else ()))


@lru_cache(maxsize=32)
def _passes(
    script: Script, figure: Figure, block: Block, tables: tuple[Table, ...]
) -> list[Members]:
    """Those named by a label or title come first."""
    inside = (call for call in figure.calls if block in call.statement.blocks)
    shown = [a.value.text for call in inside for a in call.arguments if a.name in _NAMING]
    if block.kind == "def" and not figure.uses and not any(map(str.isidentifier, shown)):
        return []
    rounds, found = rounds_of(script, figure, block, tables), []
    for variable in dict.fromkeys([*rounds, *block.variables]):
        names = _names(rounds.get(variable, ()))
        wording = next(filter(None, (_wording(text, variable) for text in shown)), None)
        aliases = () if wording else _aliases(script, block, variable, names, shown)
        if wording or aliases or (names and all(isinstance(name, str) for name in names)):
            members = Members("pass", variable, names, block, wording or "{}", aliases)
            found.append((not (wording or aliases), members))
    return [members for _, members in sorted(found, key=lambda pair: pair[0])]


def _aliases(
    script: Script, block: Block, variable: str, names: Sequence[Any], shown: Sequence[str]
) -> tuple[Any, ...]:
    """For `label=NAMES[key]`."""
    key = re.escape(variable)
    lookup = re.compile(rf"(\w+|\{{.*\}})(?:\[{key}\]|\.get\({key}, ?{key}\))")
    found = next(filter(None, map(lookup.fullmatch, shown)), None)
    labels = looked_up(script, found[1], block.span.start) if found and names else {}
    aliases = tuple(labels.get(name, Cell(name)).literal for name in names)
    return aliases if labels and all(isinstance(alias, str) for alias in aliases) else ()


def _wording(source: str, variable: str) -> str | None:
    if source.startswith(("f'", 'f"')) and variable in _FIELD.findall(source):
        return _FIELD.sub(lambda field: "{}" if field[1] == variable else "", source[2:-1])
    return (
        "{}" if re.fullmatch(rf"(str\()?{re.escape(variable)}(\)|\.\w+\(.*\))?", source) else None
    )


def _within(
    script: Script, figure: Figure, call: Call, tables: Sequence[Table]
) -> Iterator[Members]:
    def members(sort: Any, key: str, order: str = "") -> Members:
        ordered = call.argument(order) if order else None
        cells = cells_of(script, ordered.value.text if ordered else key, call.span.start, tables)
        return Members(sort, key, _names(cells))

    labels = call.argument(_LAYERED[call.function]) if call.function in _LAYERED else None
    if labels and not isinstance(labels.value.literal, str) and not loops_of([call]):
        layers = members("layer", labels.value.text)
        yield from [layers] * (len(layers.names) > 1)
    hue, named = call.argument("hue"), _categories(figure, call)
    several = series_names(call)
    if several and hue and hue.value.text not in (named or ""):
        yield members("level", several, "hue_order")
    elif several and not hue and _draws_columns(call, tables):
        table = next((table for table in tables if table.name == table_of(call)), None)
        x = call.argument("x")
        if table and table.closed and not call.argument("y"):
            numbers = (c.name for c in table.columns if c.kind in ("number", "unknown"))
            yield Members(
                "column", several, tuple(n for n in numbers if not x or n != x.value.literal)
            )
        else:
            yield members("column", several)
    if named:
        yield members("category", named, "order")


def _draws_columns(call: Call, tables: Sequence[Table]) -> bool:
    y = call.argument("y")
    if call.kind in ("scatter", "pie", "hexbin") or (y and isinstance(y.value.literal, str)):
        return False
    table = table_of(call) or ""
    is_table = any(table == each.name for each in tables) or "[[" in table
    return bool(
        y
        or is_table
        or (call.kind != "bar" and call.kind != "barh")
        or re.search("pivot|unstack|crosstab", table)
    )


def _categories(figure: Figure, call: Call) -> str | None:
    is_strip = call.function in ("sns.stripplot", "sns.swarmplot")
    if not (is_strip or is_a(call, "bars", "pies", "boxes", "violins")):
        return None
    if own := call.argument("tick_label"):
        return own.value.text
    ticks = [c for c in figure.calls if c.function in TICKS and c.panel is call.panel]
    axis = "y" if call.function == "plt.barh" else "x"
    labels = [c.argument("labels") for c in ticks if f"{axis}tick" in c.function]
    if call.function.startswith("plt.") and (last := next(filter(None, labels[::-1]), None)):
        return last.value.text
    return plotted(call, "categories")


def _names(cells: Sequence[Cell]) -> tuple[Any, ...]:
    names = tuple(cell.literal for cell in cells)
    is_known = all(name is not UNKNOWN and isinstance(name, str | int | float) for name in names)
    return names if is_known else ()
