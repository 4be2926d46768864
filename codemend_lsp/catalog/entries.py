"""What a library offers: functions, their parameters and the values these take."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

ValueType = Literal[
    "switch", "choice", "number", "count", "fraction", "angle", "fontsize", "pair", "range",
    "size", "numbers", "colour", "colours", "colormap", "linestyle", "marker", "hatch", "font",
    "position", "format", "text", "texts", "file", "column", "dictionary", "data", "other",
]  # fmt: skip

Role = Literal[
    "create",  # makes a figure or panel: figure, subplots, add_subplot, twinx, inset_axes
    "draw",  # draws data: plot, bar, imshow, df.plot, sns.histplot
    "mark",  # adds one more annotation each time: axhline, text, annotate, bar_label, add_patch
    "setting",  # a second call replaces the first: title, legend, grid, xlim, colorbar, set_*
    "layout",  # tight_layout, subplots_adjust, align_labels
    "style",  # must run before the figure is made: style.use, rc, rcParams.update, sns.set_theme
    "output",  # show, savefig, close, clf
    "query",  # changes nothing: gca, gcf, get_*
]


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: ValueType
    aliases: tuple[str, ...] = ()  # other spellings that this function accepts: `lw`
    choices: tuple[str, ...] = ()  # as source text: `'upper left'`
    default: str | None = None  # as source text, in effect: rcParams are looked up
    values: tuple[tuple[str, int], ...] = ()  # mined literals with counts, commonest first
    count: int = 0  # uses in the corpus
    keys: Mapping[str, Parameter] = field(default_factory=dict)  # of a dictionary value
    keyword: bool = True  # False where it can only be passed by position
    required: bool = False
    offered: bool = True  # False for plumbing (`gid`, `picker`) and whatever is deprecated
    source: str = ""  # whose docstring describes it: `matplotlib.text:Text.set_color`


@dataclass(frozen=True)
class Function:
    name: str  # its element: `plt.xlabel`, `plt.gca.xaxis.set_major_locator`, `df.plot`
    role: Role
    owner: Literal["axes", "figure", "library", "artist"]
    pyplot: str | None  # its name in pyplot (`xlabel`, `style.use`), if it has one
    method: str | None  # its path from an Axes, Figure or artist: `set_xlabel`, `xaxis.tick_top`
    positional: tuple[str, ...]  # parameter names by position
    parameters: Mapping[str, Parameter]  # by canonical name, with what `**kwargs` accepts
    returns: str | None = None  # the class of the result, or of its items
    count: int = 0
    offered: bool = True
    source: str = ""  # whose docstring describes it: `matplotlib.pyplot:xlabel`

    @property
    def projection(self) -> str:
        """The sort of Axes that alone has it, if any."""
        return "3d" if ".mplot3d." in self.source else "polar" if ".polar:" in self.source else ""

    def parameter(self, name: str) -> Parameter | None:
        """By canonical name or alias."""
        return self.parameters.get(name) or self._by_alias.get(name)

    @cached_property
    def _by_alias(self) -> Mapping[str, Parameter]:
        return {alias: p for p in reversed(list(self.parameters.values())) for alias in p.aliases}


def find_parameter(parameters: Mapping[str, Parameter], name: str) -> Parameter | None:
    """By canonical name or alias."""
    return parameters.get(name) or next((p for p in parameters.values() if name in p.aliases), None)
