"""A request as ranked charts of the script's tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, pairwise
from typing import TypeVar

from codemend_lsp.facts.chart import Chart
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.chart_labels import IMPLIED_MARKS, Hint, Role
from codemend_lsp.ranking.chart_tagger import ChartTagger, Tagging
from codemend_lsp.ranking.tokens import MOST_TOKENS
from codemend_lsp.tables.years import by_year
from codemend_lsp.understanding.charts.accounting import account
from codemend_lsp.understanding.charts.composing import chart_of, next_best
from codemend_lsp.understanding.charts.linking import (
    columns_for,
    is_additive,
    with_likeliest_date,
    with_loose_hints,
)
from codemend_lsp.understanding.charts.mentions import KEYS, Part, mentions_in, parts_for
from codemend_lsp.understanding.charts.recasting import recast, with_part_and_whole
from codemend_lsp.understanding.charts.sketching import sketch_of
from codemend_lsp.understanding.charts.spelling import Unit, name_words, names_of, units_in

T = TypeVar("T")
_BEAM, _FAINT = 10, 0.02
_BEST = 0.95  # even a chart that is read right may not be the one that was hoped for
_YEARS = re.compile(r"(?:between \d+ and|\d+ (?:to|until|through)|since|after|before) \d{4}")
_MAY_DIVIDE = 0.005  # the least belief in a divisor that earns a second look
_SUMS_DIVIDE = 4  # times likelier, since what adds up seldom makes groups
_NEXT_BEST = 0.3  # the most that another choice is worth, beside the first


@dataclass(frozen=True, slots=True)
class Reading:
    chart: Chart | None  # None where nothing can be drawn
    table: Table
    score: float
    unread: tuple[str, ...] = ()
    looks: tuple[str, ...] = ()  # words that ask for what a chart does not say: "in red"
    missing: tuple[Part, ...] = ()  # columns and values that the table lacks
    seaborn: bool = False  # is asked for
    is_named: bool = False  # the request says which mark
    linked: int = 0  # how many columns and values it names
    belief: float = 0  # that the words mean this, whether or not it can be drawn
    guesses: tuple[str, ...] = ()  # at what some words mean


def readings(tagger: ChartTagger, request: str, tables: Sequence[Table]) -> list[Reading]:
    """Best first."""
    found = [
        replace(reading, score=reading.score * weight, belief=reading.belief * weight)
        for table, weight in _likely_tables(request, tables)
        for reading in _of_table(tagger, request, table)
    ]
    found.sort(key=lambda reading: (reading.chart is None, -reading.score))
    rivals = [reading for reading in found[1:] if reading.chart is None or reading.score >= _FAINT]
    # At most one is the chart that was meant.
    wanted = sum(reading.score for reading in rivals if reading.chart)
    room = min(1, (1 - found[0].score) / wanted) if wanted else 1
    return [*found[:1], *(replace(reading, score=reading.score * room) for reading in rivals)]


def _likely_tables(request: str, tables: Sequence[Table]) -> Iterator[tuple[Table, float]]:
    """The one with most of its words. A tie goes to one that is named, then to one as read."""
    said = f" {' '.join(name_words(request))} "

    def merit(table: Table) -> tuple[float, bool, bool, bool]:
        hints = [unit.hint for unit in units_in(request, names_of(table)) if unit.hint]
        is_named, is_kin = (
            f" {' '.join(name_words(n))} " in said for n in (table.name, table.parent)
        )
        is_kin = is_kin and not table.summary  # "visits" are also the rows of their merge
        spelt = sum(1 if hint & Hint.WHOLE else 0.6 for hint in hints)
        return spelt + 0.5 * (is_named or is_kin), is_named, not table.summary, not table.parent

    known = [_with_named_index(table) for table in reversed(tables) if table.columns or table.index]
    known = [_as_asked(table, said) for table in known]
    if len(known) == 1:
        yield known[0], 1
        return
    merits = sorted(
        ((merit(table), table) for table in known), key=lambda pair: pair[0], reverse=True
    )
    for (best, table), (second, rival) in islice(pairwise(merits), 1):
        yield table, 0.65 if best == second else 1
        if second[0] > best[0] - 1 and not rival.summary:
            yield rival, 0.6 if best == second else 0.4


def _as_asked(table: Table, said: str) -> Table:
    """Columns of years become rows, unless the request names one of them or another amount."""
    long = by_year(table)
    if long is None:
        return table
    units = units_in(_YEARS.sub("", said), names_of(table))
    return table if any(Hint.NUMBER in u.hint or u.text in long.melted for u in units) else long


def _with_named_index(table: Table) -> Table:
    """`reset_index` calls a single level without a name "index"."""
    is_single = len(table.index) == 1 and not table.column("index")
    levels = (replace(level, name=level.name or "index" * is_single) for level in table.index)
    return replace(table, index=tuple(level for level in levels if level.name))


def _of_table(tagger: ChartTagger, request: str, table: Table) -> Iterator[Reading]:
    units = units_in(request, names_of(table))
    hinted = with_loose_hints(units[:MOST_TOKENS], table, tagger.own_words)
    tagging = _tagged(tagger, hinted, table)
    untested = (u for u, p in zip(units, tagging.roles, strict=False) if p.argmax() != Role.TESTED)
    table = with_likeliest_date(table, [word for unit in untested for word in unit.text.split()])
    mentions = recast(request, mentions_in(request, units, tagging.roles, table), units, table)
    if tagging.answers["transform"]["share"] > 0.5:
        mentions = with_part_and_whole(mentions, units, table)
    reading = partial(
        _reading, table=table, units=units[: len(tagging.roles)], own=tagger.own_words
    )
    questions = list(tagging.answers)
    options: list[Sequence[tuple[object, float]]] = [
        list(chances.items()) for chances in tagging.answers.values()
    ]
    options += [parts_for(mention, mentions, table) for mention in mentions]
    cut = (request[units[len(tagging.roles)].span.start :],) if units[len(tagging.roles) :] else ()
    found: dict[object, Reading] = {}
    best: tuple[float, list[Part], dict[str, str]] | None = None
    for chosen, probability in _likeliest(options):
        answers = dict(zip(questions, map(str, chosen), strict=False))
        parts = [part for part in chosen if isinstance(part, Part)]
        one = reading(parts, answers, probability * _BEST * (0.4 if cut else 1))
        if one.chart and (best is None or one.score > best[0]):
            best = one.score, parts, answers
        same = found.setdefault((one.chart, one.unread), replace(one, score=0, belief=0))
        found[one.chart, one.unread] = replace(
            same, score=same.score + one.score, belief=same.belief + one.belief
        )
    if best:
        for other in _other_choices(*best, table, reading):
            found.setdefault((other.chart, other.unread), other)
    return (replace(one, unread=one.unread + cut) for one in found.values())


def _tagged(tagger: ChartTagger, units: Sequence[Unit], table: Table) -> Tagging:
    """A number with few values is hinted as groups, so it gets a second look as an amount."""
    words = [(unit.text, unit.hint) for unit in units]
    tagging = tagger.tag(words)
    keys = [place for place, roles in enumerate(tagging.roles) if roles.argmax() in KEYS]
    for place in (place for place in keys if keys[1:] and Hint.FEW_NUMBERS in words[place][1]):
        if tagging.roles[place, Role.DIVISOR] > _MAY_DIVIDE:
            text, hint = words[place]
            amount = text, hint & ~Hint.FEW_NUMBERS | Hint.NUMBER
            roles = tagger.tag([*words[:place], amount, *words[place + 1 :]]).roles.copy()
            if not any(is_additive(link.column) for link in columns_for(text, table)[:1]):
                return tagging._replace(roles=(tagging.roles + roles) / 2)
            roles[place, Role.DIVISOR] *= _SUMS_DIVIDE
            roles[place] /= roles[place].sum()
            return tagging._replace(roles=roles)
    return tagging


def _reading(
    parts: Sequence[Part],
    answers: Mapping[str, str],
    score: float,
    table: Table,
    units: Sequence[Unit],
    own: Set[str],
) -> Reading:
    sketch = sketch_of(parts, answers, table)
    if chart := chart_of(sketch):
        account(sketch, chart, parts, units, own)
    return Reading(
        chart,
        table,
        score * sketch.weight,
        tuple(sketch.unread),
        tuple(sketch.looks),
        tuple(sketch.missing),
        answers["library"] == "seaborn",
        answers["mark"] not in ("", *IMPLIED_MARKS),
        sum(bool(part.link or part.filter) for part in parts),
        score,
        tuple(sketch.guesses),
    )


def _other_choices(
    score: float,
    parts: list[Part],
    answers: dict[str, str],
    table: Table,
    reading: Callable[..., Reading],
) -> Iterator[Reading]:
    sketch = sketch_of(parts, answers, table)
    if chart := chart_of(sketch):
        for place, choice in enumerate(next_best(sketch, chart)):
            yield reading(parts, answers | choice, score * _NEXT_BEST / (1 + place / 2))


def _likeliest(options: Sequence[Sequence[tuple[T, float]]]) -> list[tuple[tuple[T, ...], float]]:
    """The few likeliest ways to take one of each."""
    beam: list[tuple[tuple[T, ...], float]] = [((), 1.0)]
    for choices in options:
        likely = [choice for choice in choices if choice[1] > _FAINT]
        # What is too faint to try would mostly give the same chart.
        spare = 1 + sum(chance for _, chance in choices if chance <= _FAINT) / 2
        grown = [((*taken, one), p * chance * spare) for taken, p in beam for one, chance in likely]
        beam = sorted(grown, key=lambda pair: -pair[1])[:_BEAM] or beam
    return beam
