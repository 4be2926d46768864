"""What one axis of a panel shows, as far as the script tells: its names, unit and extent."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.facts.plotted import is_sideways, plotted
from codemend_lsp.facts.series import calls_on, is_a, role_of
from codemend_lsp.script.members import members_of
from codemend_lsp.script.rounds import cells_of
from codemend_lsp.understanding.axes import Axis
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.setting import Setting

_SHOWS_FRACTIONS = re.compile(r"PercentFormatter\((?:xmax=)?1(?:\.0)?[,)]|:[.\d]*%\}")
SAYS_PERCENT = re.compile(r"(?i)%|percent|pct")
_LARGEST_FRACTION = 1.5
_NUMBER = r"\s*(-?\d+\.?\d*(?:e-?\d+)?)\s*"
_SPACED = re.compile(rf"(?:\w+\.)?(?:a?range|linspace)\({_NUMBER}(?:\)$|,{_NUMBER}[,)][^()]*\)?$)")
_COLUMN = re.compile(r"""(\w+)(?:\[["'](.+)["']\]|\.(\w+))""")
_UNIT = re.compile(r"[(\[]([^()\[\]]+)[)\]]")
_BY_CATEGORY = ("bars", "boxes", "violins")
_SHORTEST_STEM = 3
_MOST_CALLS = 12


class Quantity:
    def __init__(self, setting: Setting, figure: Figure, panel: Panel, axis: Axis) -> None:
        self.panel, self.axis, self._setting, self._figure = panel, axis, setting, figure
        self._calls = calls_on(panel, figure)
        self.drawing = [call for call in self._calls if role_of(call) == "draw"][:_MOST_CALLS]

    def other(self) -> Quantity:
        return Quantity(self._setting, self._figure, self.panel, "x" if self.axis == "y" else "y")

    @cached_property
    def data(self) -> dict[Call, str]:
        found = ((call, _along(call, self.axis)) for call in self.drawing)
        return {call: source for call, source in found if source}

    @cached_property
    def labels(self) -> list[str]:
        given = (call.argument(f"{self.axis}label") for call in self._calls)
        return [label.value.text.strip("'\"") for label in given if label]

    @cached_property
    def names(self) -> list[str]:
        """Its labels, and its data without the table that this is a column of."""
        columns = ((_COLUMN.fullmatch(source), source) for source in self.data.values())
        return [*self.labels, *(c[2] or c[3] if c else source[:60] for c, source in columns)]

    def is_called(self, word: str) -> bool:
        """ "Epochs" is "Epoch" and "frequency" is `freq`, but "monthly" is no month."""
        if word in spellings("nouns") or word.endswith("ly"):
            return False
        stem, parts = word.removesuffix("s"), (p for name in self.names for p in name_parts(name))
        return any(
            stem == part.removesuffix("s")
            or (len(part) >= _SHORTEST_STEM and word.startswith(part))
            for part in parts
        )

    def has_unit(self, spelling: str) -> bool:
        """As its label spells it, also where that is no unit of measurement."""
        return any(spelling in _UNIT.findall(label) for label in self.labels)

    @property
    def is_of_a_sample(self) -> bool:
        """Whether histograms or density curves spread along it."""
        return bool(self.data) and all(map(_is_distribution, self.drawing))

    @property
    def is_of_pairs(self) -> bool:
        return any(is_a(call, "lines", "points", "fits") for call in self.drawing)

    @property
    def is_of_names(self) -> bool:
        """Pandas and seaborn set their bars and boxes side by side, whatever these are called."""
        own = (call for call, source in self.data.items() if source == plotted(call, "categories"))
        counted = (call for call in own if not call.function.startswith("plt."))
        return any(is_a(call, *_BY_CATEGORY) for call in counted) or bool(self.categories)

    @cached_property
    def categories(self) -> dict[str, str]:
        """Where each name stands, as source text. Pandas and seaborn count their places."""
        script, tables = self._setting.script, self._setting.tables()
        for call, source in self.data.items():
            names: Sequence[Any] = [cell.literal for cell in self._cells(call)]
            if is_a(call, *_BY_CATEGORY) and source == plotted(call, "categories"):
                members = members_of(script, self._figure, call, tables)
                is_own = call.function.startswith("plt.")
                names = names if is_own else next((m.names for m in members[::-1]), ())
            if names and all(isinstance(name, str) for name in names):
                is_counted = not call.function.startswith("plt.")
                return {name: repr(at if is_counted else name) for at, name in enumerate(names)}
        return {}

    @cached_property
    def extent(self) -> tuple[float, float] | None:
        """Its least and greatest value, of those that can be read."""
        limits = (c for c in self._calls if c.function == f"plt.{self.axis}lim")
        amounts = [one.value.literal for call in limits for one in call.arguments]
        amounts += [amount for call in self.data for amount in self._amounts(call)]
        numbers = [amount for amount in amounts if isinstance(amount, int | float)]
        return (min(numbers), max(numbers)) if any(numbers) else None

    @property
    def has_fractions(self) -> bool | None:
        """Whether 5% is 0.05 on it. None where the script does not tell."""
        text, other = self._setting.script.text, "yaxis" if self.axis == "x" else "xaxis"
        codes = (text[slice(*call.span)] for call in self._calls)
        if any(_SHOWS_FRACTIONS.search(code) and other not in code for code in codes):
            return True
        if ends := self.extent or [*self._ends_of_columns()]:
            return max(map(abs, ends)) <= _LARGEST_FRACTION
        return False if any(map(SAYS_PERCENT.search, self.names)) else None

    def _ends_of_columns(self) -> Iterator[float]:
        """Of the tables whose columns pandas draws all at once, with their values on this axis."""
        for call in self.drawing:
            is_whole = call.kind in ("line", "bar", "barh") and not call.argument("y")
            if call.function == "df.plot" and is_whole and (self.axis == "x") == is_sideways(call):
                name = call.receiver.removesuffix(".plot")
                tables = (table for table in self._setting.tables() if table.name == name)
                ends = (end for t in tables for c in t.columns for end in (c.low, c.high))
                yield from (end for end in ends if isinstance(end, int | float))

    def _cells(self, call: Call) -> Sequence[Any]:
        setting = self._setting
        return cells_of(setting.script, self.data[call], call.span.start, setting.tables())

    def _amounts(self, call: Call) -> Iterator[object]:
        source = self.data[call]
        yield from (cell.literal for cell in self._cells(call))
        if named := _COLUMN.fullmatch(source):
            tables = (table for table in self._setting.tables() if table.name == named[1])
            for column in filter(None, (table.column(named[2] or named[3]) for table in tables)):
                yield from (column.low, column.high)
        elif source.isidentifier():
            variable = self._setting.script.variable(source, call.span.start)
            if spaced := variable and _SPACED.fullmatch(variable.value.text):
                yield from (float(end or 0) for end in spaced.groups())


def _is_distribution(call: Call) -> bool:
    is_density = call.function == "sns.kdeplot" and not (call.argument("x") and call.argument("y"))
    return is_a(call, "histograms") or is_density or call.kind == "kde"


def _along(call: Call, axis: Axis) -> str | None:
    is_across = (axis == "x") != is_sideways(call)
    if _is_distribution(call):
        return plotted(call, "values") if is_across else None
    if is_a(call, *_BY_CATEGORY):
        return plotted(call, "categories" if is_across else "values")
    return plotted(call, f"{axis}s")
