"""What one part of a request means. Later rooms see this, and none of its words."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from codemend_lsp.catalog.cookbook import element_of, function_of, is_new_plot, is_planned
from codemend_lsp.facts.figures import Call, Figure, Panel
from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.ranking.ranker import Ranking
from codemend_lsp.understanding.revisions import Revision
from codemend_lsp.understanding.thresholds import Threshold
from codemend_lsp.understanding.values import Values
from codemend_lsp.understanding.wish import Wish

WISHING = (Stance.DO, Stance.COMPLAIN)


@dataclass(frozen=True, slots=True)
class Pick:
    """Some of the series, categories or points that one call draws."""

    names: tuple[object, ...] = ()  # as the script or its data spells them
    ordinals: tuple[int, ...] = ()  # from 0; -1 is the last
    threshold: Threshold | None = None

    def __bool__(self) -> bool:
        return bool(self.names or self.ordinals or self.threshold)

    def __or__(self, other: Pick) -> Pick:
        return Pick(
            tuple(dict.fromkeys(self.names + other.names)),
            tuple(dict.fromkeys(self.ordinals + other.ordinals)),
            self.threshold or other.threshold,
        )


@dataclass(frozen=True, slots=True)
class Facets:
    """Some panels of a seaborn grid. With no names and no ordinals, it is not known which."""

    quotation: str
    names: tuple[object, ...] = ()
    ordinals: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Target:
    """The script's own objects that a wish is about, in one figure."""

    figure: Figure | None = None
    panels: tuple[Panel, ...] = ()
    named: bool = False  # the panels were asked for, or the cursor is in one
    calls: tuple[Call, ...] = ()
    pick: Pick = Pick()
    inverted: bool = False  # `calls` and `pick` are what is spared
    focus: Call | None = None  # under the cursor, or changed by the wish before
    guessed: bool = False  # the model marked no series, but the wish spells a name of one
    sureness: float = 1.0  # that the words mean these
    missing: tuple[str, ...] = ()  # series that the wish names and the figure lacks
    missing_panels: tuple[str, ...] = ()
    there: tuple[str, ...] = ()  # where one is missing, the series that it has
    within: bool = False  # `pick` is among the members of `calls` only, not in addition to them
    drawn_by: tuple[tuple[Call, ...], ...] = ()  # for each name, the calls that draw what has it
    facets: Facets | None = None
    like: Target | None = None  # whose look it is to take
    instead_of: Target | None = None  # which is to lose the look that this one gets

    @property
    def singles_out(self) -> bool:
        return bool(self.calls or self.pick)

    @property
    def item(self) -> object | None:
        """The one category or series named, of those that a call draws."""
        return self.pick.names[0] if len(self.pick.names) == 1 and not self.inverted else None


@dataclass(frozen=True, slots=True)
class Aside:
    """Some words of a part that surely ask for another thing than the part as a whole."""

    quotation: str
    element: str


@dataclass(frozen=True, eq=False)
class Intent:
    stance: Stance
    actions: Ranking
    manners: Mapping[str, float]  # what it does to the action's value, best first
    targets: tuple[Target, ...]  # one for each figure that may be meant, best first
    values: Values
    reference: Reference
    sureness: float  # of the stance
    wishing: float  # the chance that it is a wish
    clarity: float  # of where it starts and ends, and of its words' roles
    wish: Wish  # for this room alone
    told: str = ""  # the label that the story before it is surely about
    axis: str = ""  # which "the other axis" is, after a wish that names one
    revision: Revision | None = None  # of a text that the figure shows
    asides: Callable[[], tuple[Aside, ...]] = tuple  # sought only for a reading that is kept

    @property
    def target(self) -> Target:
        return self.targets[0]

    @property
    def is_wish(self) -> bool:
        return self.stance in WISHING

    @property
    def label(self) -> str:
        """Of its likeliest action."""
        return next(self.actions.labels())[0]

    @property
    def belief(self) -> float:
        return next(self.actions.labels())[1]

    @property
    def function(self) -> str:
        return function_of(element_of(self.label))

    @property
    def manner(self) -> str:
        return next(iter(self.manners))

    @property
    def quotation(self) -> str:
        """To show the user what was not done."""
        return self.wish.text

    @property
    def is_plain_plot(self) -> bool:
        """A new plot that a recipe writes. A chart of a table has a reader of its own."""
        return is_new_plot(element_of(self.label)) and not is_planned(self.label)

    @property
    def has_two_targets(self) -> bool:
        """Whether a value stands between two of them, so that each may have its own."""
        aims = self.wish.spans(Tag.SERIES, Tag.CONDITION, Tag.REST, Tag.PANEL)
        values = self.wish.spans(Tag.VALUE, Tag.TEXT)
        return len(aims) > 1 < len(values) and any(
            aims[0].end <= value.start < aims[-1].start for value in values
        )

    @property
    def names_series(self) -> bool:
        return bool(self.wish.spans(Tag.SERIES, Tag.SPARED_SERIES) or self.wish.looks)

    @property
    def length(self) -> int:
        """In words."""
        return len(self.wish.text.split())

    @property
    def is_bare(self) -> bool:
        """Only a thing's name, such as "legend"."""
        return self.length < 3 and not self.wish.parts

    def less_sure(self, factor: float) -> Intent:
        return replace(self, sureness=self.sureness * factor)

    def worded(self, wish: Wish) -> Intent:
        """With its values read from those words."""
        return replace(self, wish=wish, values=Values(wish))

    def narrowed(self, **changes: Any) -> Intent:
        """For its likeliest figure alone, with these fields of the target changed."""
        return replace(self, targets=(replace(self.target, **changes),))
