"""Arrays of axes: indexing them, looping over them and naming their cells."""

from __future__ import annotations

from typing import Any

from codemend_lsp.syntax.outline import Place
from codemend_lsp.tracing.drafts import (
    CallDraft,
    Each,
    FigureDraft,
    Group,
    Member,
    Naming,
    PanelDraft,
    Thing,
    panels_in,
    stand_in,
)


def size(things: list[Thing]) -> int:
    return sum(1 + size(thing.items) if isinstance(thing, Group) else 1 for thing in things)


def flattened(group: Group) -> Group:
    return Group(figure=group.figure) if group.figure else Group(list(panels_in(group)))


def transposed(group: Group) -> Group:
    rows = [row.items for row in group.items if isinstance(row, Group)]
    return Group([Group(list(column)) for column in zip(*rows, strict=False)]) if rows else group


def each(thing: Thing, place: Place, scope: tuple[int, ...]) -> Thing:
    """What a loop variable holds."""
    if isinstance(thing, Each):
        return thing.item
    if isinstance(thing, Member):
        return None
    if not isinstance(thing, Group):
        return thing if isinstance(thing, CallDraft) else None
    if thing.figure and thing.dimensions > 1:
        return Group(figure=thing.figure)
    if thing.figure:
        return unknown_panel(thing.figure, place, scope, many=True)
    return None if thing.keys else any_of(thing.items, place, scope)


def any_of(things: list[Thing], place: Place, scope: tuple[int, ...]) -> Thing:
    """One thing that stands for these in turn."""
    if panels := [thing for thing in things if isinstance(thing, PanelDraft)]:
        panel = stand_in(panels, place, scope)
        panel.many = True
        return panel
    if rows := [thing.items for thing in things if isinstance(thing, Group) and thing.items]:
        return Group([any_of(list(column), place, scope) for column in zip(*rows, strict=False)])
    return next(filter(None, things), None)


def unknown_panel(
    figure: FigureDraft, place: Place | None, scope: tuple[int, ...], many: bool
) -> PanelDraft:
    """A cell of a grid whose size the script does not state."""
    panel = PanelDraft(figure, place, scope, many=many)
    figure.panels.append(panel)
    return panel


def pick(group: Group, indices: list[Any], place: Place, scope: tuple[int, ...]) -> Thing:
    """`group[indices]`. An index is a literal, a slice, or None where it is not known."""
    index, *rest = indices
    if isinstance(index, slice):
        chosen = group.items[index]
    elif group.keys is not None and index in group.keys:
        chosen = [group.items[group.keys.index(index)]]
    elif type(index) is int and group.keys is None:
        chosen = group.items[index:][:1]
    else:
        index, chosen = None, group.items
    if rest:
        chosen = [pick(c, rest, place, scope) if isinstance(c, Group) else None for c in chosen]
    if isinstance(index, slice):
        return Group(chosen)
    return any_of(chosen, place, scope) if index is None else next(iter(chosen), None)


def cell_namings(group: Group, naming: Naming, quote: str) -> list[tuple[PanelDraft, Naming]]:
    """`axs[0, 1]` and the like, for a group named `axs`."""
    cells: list[tuple[Thing, str]] = []
    for index, item in enumerate(group.items):
        if group.keys is not None:
            cells.append((item, repr(group.keys[index]).replace("'", quote)))
        elif isinstance(item, Group):
            between = ", " if group.dimensions > 1 else "]["
            cells += [(cell, f"{index}{between}{n}") for n, cell in enumerate(item.items)]
        else:
            cells.append((item, str(index)))
    return [
        (cell, naming._replace(expression=f"{naming.expression}[{index}]"))
        for cell, index in cells
        if isinstance(cell, PanelDraft)
    ]
