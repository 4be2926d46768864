"""The rows for a new chart of a table."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

from codemend_lsp.facts.chart import guessed_dates, stand_ins
from codemend_lsp.facts.series import drawn, is_a
from codemend_lsp.facts.tables import Table
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.charts.placing import insertion, is_blank
from codemend_lsp.planning.charts.wording import title_of
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.change import composed
from codemend_lsp.rewriting.porting import ported
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import LEAVING_OUT
from codemend_lsp.understanding.charts import routing
from codemend_lsp.understanding.charts.linking import lack_of_column, lack_of_value
from codemend_lsp.understanding.charts.mentions import TESTS, Part, is_stray
from codemend_lsp.understanding.charts.reading import Reading
from codemend_lsp.understanding.intent import Intent

Suggest = Callable[[Query], Iterator[Suggestion]]
_SURE, _LIKELY = 0.7, 0.4
_SURE_OF_LACK = 0.6  # below it, a chart that leaves the words unread is offered as a guess
_NAMING = 0.05  # what each column named adds to the belief in a chart


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    """For one wish among several."""
    found = routing.of_wish(intent, query.tables)
    for row, reading in _rows(query, action.scene, _checked(found, query)):
        yield _leaving_out(row, reading.looks)


def with_charts(
    others: Iterator[Suggestion], query: Query, intents: Sequence[Intent], suggest: Suggest
) -> Iterator[Suggestion]:
    """The charts of the whole request first, if it asks for one. `suggest` answers other wishes."""
    charts = _for_request(query, intents, suggest)
    if (first := next(charts, None)) is None:
        yield from others
        return
    rest = _beside(first, others)
    rival = list(islice(rest, 1)) if first.unread or first.score < _LIKELY else []
    # A recipe knows options that the grammar leaves unread.
    is_whole = any(not row.unread and row.score > max(first.score, _LIKELY) for row in rival)
    yield from chain(rival * is_whole, [first], charts, rival * (not is_whole), rest)


def _beside(chart: Suggestion, others: Iterator[Suggestion]) -> Iterator[Suggestion]:
    """The other rows, with the belief that a doubtful chart leaves them."""
    with suppress(Unfit):
        rest = (row for row in others if row.label != "chart") if chart.score < _SURE else ()
        yield from (replace(row, score=row.score * (1 - chart.score)) for row in rest)


def _for_request(query: Query, intents: Sequence[Intent], suggest: Suggest) -> Iterator[Suggestion]:
    scene = query.scenes(intents[0])[0]
    beliefs = (sum(routing.belief_in(one)[:2]) for one in intents if one.is_wish)
    if not is_blank(scene) and max(beliefs, default=0) < _LIKELY:
        return
    found, belief, further = routing.of_request(query.request, intents, query.tables)
    if found and not (found[0].seaborn or "seaborn" in query.script.modules):
        belief = routing.without_seaborn(belief, intents)
    chance = _chance_of_chart(found[0], belief, scene) if found else 0
    if chance < _LIKELY or not _checked(found, query):
        return
    if not (found[0].linked or (is_blank(scene) and found[0].is_named)):
        return
    for row, reading in _rows(query, scene, found):
        with suppress(Unfit):
            port = ported(query.script, row.changes, query.versions)
            row = replace(row, changes=port.changes, code=port.shown(row.code))
            row = _with_wishes(row, query, (*reading.looks, *further), suggest)
            yield replace(row, score=row.score * chance)


def _chance_of_chart(reading: Reading, belief: routing.Belief, scene: Scene) -> float:
    """That the grammar serves the request better than any recipe."""
    if reading.looks and reading.seaborn:  # its recipes know its options
        return belief.chart
    if not is_blank(scene):
        return belief.chart + belief.alike * _needs_own_axes(reading, scene)
    # With nothing to change, words that name columns can hardly ask for anything but a plot.
    likely = belief.chart + belief.alike + belief.reshaping + _NAMING * reading.linked
    return likely / (likely + belief.special + 2 * _NAMING * (1 - sum(belief)))


def _needs_own_axes(reading: Reading, scene: Scene) -> bool:
    """Rows that are drawn as they are, along the same x, can join the plot that is there."""
    chart, figure = reading.chart, scene.figure
    if chart is None or chart.x is None or figure is None:
        return False
    is_x_named = reading.linked > len(chart.measures)
    is_new_x = is_x_named and chart.x.column not in scene.script.text[slice(*figure.span)]
    grouping = (call for call in drawn(figure) if is_a(call, "bars", "boxes", "violins", "pies"))
    is_on_groups = is_x_named and any(grouping)
    return bool(chart.aggregate) or is_new_x or (is_on_groups and chart.mark == "point")


def _rows(
    query: Query, scene: Scene, found: Iterable[Reading]
) -> Iterator[tuple[Suggestion, Reading]]:
    for reading in found:
        if (chart := reading.chart) is None:
            continue
        with suppress(Unfit):
            code, changes = insertion(scene, chart, reading.table, reading.seaborn)
            title = title_of(chart) + f", from {chart.table}" * (len(query.tables) > 1)
            for number in set(stand_ins(chart, reading.table).values()):
                title += f", with {number} as missing"
            if first := guessed_dates(chart, reading.table):
                title += f", if the dates have the {first} first"
            title = ", ".join([title, *reading.guesses])
            drawing = (line for line in code.drawing if ".subplots(" not in line)
            shown = one_line(*code.steps, *drawing)
            yield (
                Suggestion(
                    code.element,
                    "recipe",
                    title,
                    shown,
                    reading.score,
                    changes,
                    label="chart",
                    unread=reading.unread,
                    data=(chart.table, chart.columns),
                ),
                reading,
            )


def _with_wishes(
    row: Suggestion, query: Query, wishes: Sequence[str], suggest: Suggest
) -> Suggestion:
    for wish in wishes:
        edited = query.after(row.changes)
        end = row.changes[-1].start + sum(len(c.text) - (c.end - c.start) for c in row.changes)
        is_smaller = len(wish) < len(query.request)
        answer = (
            next(suggest(replace(edited, request=wish, cursor=end)), None) if is_smaller else None
        )
        if answer is None or answer.score < _LIKELY:
            row = _leaving_out(row, [wish])
            continue
        title = (
            answer.title if answer.label == "chart" else answer.title[0].lower() + answer.title[1:]
        )
        row = replace(
            row,
            title=f"{row.title}; {title}",
            score=row.score * answer.score,
            changes=composed(query.script.text, row.changes, answer.changes),
            unread=row.unread + answer.unread,
        )
    return row


def _leaving_out(row: Suggestion, wishes: Sequence[str]) -> Suggestion:
    score = row.score * (2 * LEAVING_OUT if wishes else 1)
    return replace(row, score=score, unread=(*row.unread, *wishes))


def _checked(found: Sequence[Reading], query: Query) -> Sequence[Reading]:
    """Declines where the likeliest reading needs what neither the table nor the script has."""
    if not found:
        if problem := next((table.problem for table in query.tables if table.problem), ""):
            raise Declined(problem)
        return ()
    best = max(found, key=lambda reading: reading.belief)
    variables = {variable.name for variable in query.script.variables(query.cursor)}
    if any(part.text in variables for part in best.missing):
        return ()
    # A whole chart with one strange word beside it is offered as a guess.
    is_whole = best.chart and best.linked > 1 and all(is_stray(p, best.table) for p in best.missing)
    if best.missing and best.belief > _SURE_OF_LACK and not is_whole:
        raise Declined(_lacking(best.missing[0], best.table))
    return found


def _lacking(part: Part, table: Table) -> str:
    if part.filter:
        return f'No row of {table.name} has "{part.text}" in {part.filter.column}.'
    return (lack_of_value if part.role in TESTS else lack_of_column)(part.text, table)
