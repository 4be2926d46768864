"""Puts a new chart into a script: on an Axes left empty, else in a figure of its own."""

from __future__ import annotations

import re
from typing import NamedTuple

from codemend_lsp.facts.chart import Chart
from codemend_lsp.facts.figures import Figure, Panel
from codemend_lsp.facts.series import panels_of, role_of, stands_for
from codemend_lsp.facts.tables import Table
from codemend_lsp.planning.charts.writing import Code, Seaborn, code_for
from codemend_lsp.planning.placement import open_place
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.statements import Place


class Site(NamedTuple):
    place: Place
    ax: str | None = None  # None for a figure of its own
    shows: bool = False  # it needs its own `plt.show()`


def figure_here(scene: Scene) -> Figure | None:
    figure = scene.figure
    return (
        None if figure is None or scene.script.is_in_another_cell(figure, scene.cursor) else figure
    )


def is_blank(scene: Scene) -> bool:
    """Whether nothing is drawn where a new plot would go."""
    figure = figure_here(scene)
    return figure is None or not (
        figure.uses or any(role_of(call) == "draw" for call in figure.calls)
    )


def insertion(
    scene: Scene, chart: Chart, table: Table, asks_seaborn: bool
) -> tuple[Code, tuple[Change, ...]]:
    script, site = scene.script, _site(scene, chart, table)
    draft = Draft(script, Dialect(script, site.place.offset))
    seaborn: Seaborn = (
        "asked" if asks_seaborn else "imported" if "seaborn" in script.modules else "no"
    )
    is_current = site.ax == "plt.gca()"
    ax = draft.dialect.local("ax") if is_current else site.ax

    def local(name: str) -> str:
        """Each figure may be `fig, ax` in turn."""
        is_over = name in ("fig", "ax", "axs") and not re.search(rf"\b{name}\b", rest)
        return (
            name if is_over and not site.ax and name != chart.table else draft.dialect.local(name)
        )

    rest = script.text[site.place.offset :]
    code = code_for(chart, table, local, ax, seaborn, scene.versions)
    lines = [
        *code.steps,
        *[f"{ax} = {site.ax}"] * is_current,
        *code.drawing,
        *["plt.show()"] * site.shows,
    ]
    text = draft.dialect.value("\n".join(lines))
    draft.check_names(chart.table, site.place.offset, site.place.indent)
    is_spaced = site.place.side == "below" and not site.ax and site.place.offset > 0
    statements.insert(draft, site.place, "\n" * is_spaced + text)
    steps, drawing = (list(map(draft.dialect.value, part)) for part in (code.steps, code.drawing))
    return Code(steps, drawing, code.element), draft.finish()


def _site(scene: Scene, chart: Chart, table: Table) -> Site:
    script, figure, placer = scene.script, figure_here(scene), scene.placer
    ready = table.statement.span.end if table.statement else 0
    shows = script.cell_at(len(script.text) if scene.cursor is None else scene.cursor) is None
    if figure and placer:
        panel = _empty_panel(scene, figure)
        is_made = any(role_of(call) == "create" for call in figure.calls)
        if is_blank(scene) and not is_made and not (panel and panel.expression):
            is_bare = all(role_of(call) in ("output", "layout") for call in figure.calls)
            site = Site(placer.start(), None if is_bare or chart.facet else "plt.gca()")
        elif not chart.facet and ((panel and panel.expression) or is_blank(scene)):
            site = Site(placer.end(panel), (panel and panel.expression) or "plt.gca()")
        elif scene.cursor is not None and not figure.span.holds(scene.cursor):
            site = Site(open_place(script, scene.cursor), None, shows)
        else:
            site = Site(placer.beyond(), None, shows)
        if site.place.offset >= ready:
            return site
    place = open_place(script, scene.cursor)
    if table.statement and place.offset < ready:
        place = open_place(script, ready)
    return Site(place, None, shows)


def _empty_panel(scene: Scene, figure: Figure) -> Panel | None:
    drawing = (call.panel for call in figure.calls if role_of(call) == "draw" and call.panel)
    used = (*drawing, *(panel for use in figure.uses for panel in use.panels))
    taken = {each for panel in used for each in stands_for(panel, figure)}
    meant = scene.target.panels if scene.target.named else panels_of(figure)
    return next(
        (p for p in meant if p not in taken and not (p.many or p.projection or p.twin_of)), None
    )
