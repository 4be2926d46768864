"""What expressions stand for while a script is traced. `fact_builder` turns these into facts."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from codemend_lsp.catalog.entries import Function
from codemend_lsp.syntax.expressions import Node
from codemend_lsp.syntax.outline import Place


@dataclass(eq=False)
class Frame:
    """One run of the module or of a function."""

    scope: int
    parent: Frame | None = None
    things: dict[str, Thing] = field(default_factory=dict)
    returned: Thing = None
    finished: bool = False


class Naming(NamedTuple):
    expression: str
    made: Place | None
    scope: tuple[int, ...]  # header lines
    frame: Frame


@dataclass(eq=False)
class Nameable:
    naming: Naming | None = field(default=None, kw_only=True)
    # What a function returns keeps its name in there until the caller works on it.
    callers_naming: Naming | None = field(default=None, kw_only=True)


@dataclass(eq=False)
class FigureDraft(Nameable):
    depth: int  # how many function calls deep it was made
    calls: list[CallDraft] = field(default_factory=list)
    panels: list[PanelDraft] = field(default_factory=list)
    uses: list[tuple[Place, Node, list[PanelDraft]]] = field(default_factory=list)
    places: dict[Place, bool] = field(default_factory=dict)  # false in a helper it is handed to
    grid: tuple[int, int] | None = None
    array: str | None = None
    current: PanelDraft | None = None


@dataclass(eq=False)
class PanelDraft(Nameable):
    figure: FigureDraft
    made: Place | None
    scope: tuple[int, ...] = ()
    cell: tuple[int, int] | None = None
    many: bool = False
    members: list[PanelDraft] = field(default_factory=list)
    twin_of: PanelDraft | None = None
    projection: str = ""
    is_inset: bool = False
    position: Any = None  # the arguments of `plt.subplot` that select it again


@dataclass(eq=False)
class CallDraft:
    function: Function
    kind: str
    node: Node  # a call; for `rcParams[key] = value`, a pair
    place: Place
    pyplot: bool
    figure: FigureDraft | None = None
    panel: PanelDraft | None = None
    source: CallDraft | None = None
    result: str | None = None


@dataclass(eq=False)
class Group(Nameable):
    """A tuple, list, array or dictionary. With `figure`, axes whose number is not known."""

    items: list[Thing] = field(default_factory=list)
    keys: list[Any] | None = None
    figure: FigureDraft | None = None
    dimensions: int = 1


@dataclass(frozen=True)
class Each:
    """An iterable such as `zip(...)`, as the item that it yields."""

    item: Thing


@dataclass(frozen=True)
class Library:
    path: str  # `matplotlib.pyplot.style.use`


@dataclass(frozen=True)
class Helper:
    header: int
    frame: Frame
    is_method: bool = False


@dataclass(frozen=True)
class Spec:
    """A GridSpec, or one of its cells."""

    shape: tuple[int, int] | None
    cell: tuple[int, int] | None = None
    call: CallDraft | None = None


@dataclass(frozen=True)
class Member:
    """An attribute path from a panel, a figure or what a call returned: `xaxis.set_ticks`."""

    owner: PanelDraft | FigureDraft | CallDraft | Group | Spec
    path: str


Thing = (
    FigureDraft | PanelDraft | CallDraft | Group | Each | Library | Helper | Spec | Member | None
)


def panels_in(thing: Thing) -> list[PanelDraft]:
    if isinstance(thing, Group):
        return [panel for item in thing.items for panel in panels_in(item)]
    return [thing] if isinstance(thing, PanelDraft) else []


def figure_of(thing: Thing) -> FigureDraft | None:
    if isinstance(thing, Group):
        return thing.figure or next(filter(None, map(figure_of, thing.items)), None)
    if isinstance(thing, PanelDraft | CallDraft):
        return thing.figure
    return thing if isinstance(thing, FigureDraft) else None


def stand_in(panels: list[PanelDraft], place: Place | None, scope: tuple[int, ...]) -> PanelDraft:
    """One panel that stands for these in turn."""
    panel = PanelDraft(panels[0].figure, place, scope, projection=panels[0].projection)
    add_members(panel, panels)
    return panel


def add_members(panel: PanelDraft, panels: list[PanelDraft]) -> None:
    leaves = (leaf for each in panels for leaf in each.members or [each])
    known = (leaf for leaf in leaves if not leaf.many and leaf is not panel)
    panel.members = list(dict.fromkeys([*panel.members, *known]))
    panel.many = panel.many or len(panel.members) > 1 or any(each.many for each in panels)
