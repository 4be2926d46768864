"""What a figure draws, and on which panels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Block, Call, Figure, Panel, Value
from codemend_lsp.facts.present import present


def role_of(call: Call) -> str:
    function = catalog().function(call.function, call.kind)
    return function.role if function else "query"


def is_a(call: Call, *families: str) -> bool:
    """Whether it draws any of these sorts of plot."""
    return any(catalog().in_family(family, call.function, call.kind) for family in families)


def drawn(figure: Figure) -> list[Call]:
    return [call for call in figure.calls if role_of(call) in ("draw", "mark")]


def loops_of(calls: Sequence[Call]) -> list[Block]:
    blocks = (block for call in calls for block in call.statement.blocks)
    return list(dict.fromkeys(block for block in blocks if block.kind == "for"))


def colour_of(figure: Figure, call: Call) -> Any:
    """Its own colour, or the one that its turn in the colour cycle gives it."""
    if own := present(figure, call, ["color"]):
        return own.literal
    return f"C{_turns(figure).get(call, 0) % 10}" if role_of(call) == "draw" else "C0"


@lru_cache(maxsize=1)
def _turns(figure: Figure) -> dict[Call, int]:
    turns, taken = {}, Counter[object]()
    for call in figure.calls:
        turns[call] = taken[call.function, call.panel]
        taken[call.function, call.panel] += not present(figure, call, ["color"])
    return turns


def label_of(figure: Figure, call: Call) -> Value | None:
    own = call.argument("label")
    return listed_labels(figure).get(call) or (own.value if own else None)


@lru_cache(maxsize=1)
def listed_labels(figure: Figure) -> dict[Call, Value]:
    """The texts that `legend([...])` hands out by position, where each call draws one series."""
    found: dict[Call, Value] = {}
    for legend in (call for call in figure.calls if call.function == "plt.legend"):
        texts = listed_texts(legend)
        before = (c for c in drawn(figure) if texts and c.span.start < legend.span.start)
        calls = [call for call in before if call.panel is legend.panel]
        is_plain = len({call.function for call in calls}) == 1 and not loops_of(calls)
        if is_plain and len(calls) == len(texts) and calls[0].function.startswith("plt."):
            found |= zip(calls, texts, strict=True)
    return found


def listed_texts(legend: Call) -> tuple[Value, ...]:
    given = [one for one in legend.arguments if one.keyword in (None, "labels", "handles")]
    texts = (given[0].value.origin or given[0].value).items if len(given) == 1 else ()
    return texts if all(isinstance(text.literal, str) for text in texts) else ()


def panels_of(figure: Figure) -> tuple[Panel, ...]:
    """Each Axes once. A name for several stays only where its members are not known."""
    listed = dict.fromkeys(leaf for panel in figure.panels for leaf in panel.members or (panel,))
    return tuple(panel for panel in listed if not panel.many) or tuple(listed)


def stands_for(panel: Panel | None, figure: Figure) -> tuple[Panel, ...]:
    if panel is None or (panel.many and not panel.members):
        return panels_of(figure)
    return panel.members or (panel,)


def panels_with(calls: Iterable[Call], figure: Figure) -> list[Panel]:
    """Each once, in the order of the calls."""
    return list(dict.fromkeys(panel for call in calls for panel in stands_for(call.panel, figure)))


def calls_on(panel: Panel, figure: Figure) -> list[Call]:
    return [call for call in figure.calls if call.panel and panel in stands_for(call.panel, figure)]
