"""Groups a request's tagged words into mentions, and finds what each may stand for."""

from __future__ import annotations

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from itertools import zip_longest
from math import exp
from typing import NamedTuple, TypeVar

import numpy as np

from codemend_lsp.facts.chart import Filter, Operator, Test
from codemend_lsp.facts.roles import is_continuous, is_many, is_time, yes_of
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.chart_labels import Hint, Role
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.charts.conditions import (
    filters_for,
    holding,
    latest,
    leaves_nothing,
)
from codemend_lsp.understanding.charts.linking import (
    DENIALS,
    ENDS,
    SPELT,
    Link,
    chance,
    columns_for,
    flag_for,
    flag_words,
    is_subject,
    is_time_itself,
    period_in,
    says_the_rest,
)
from codemend_lsp.understanding.charts.spelling import (
    SMALL_WORDS,
    Unit,
    joined,
    name_words,
    names_of,
)
from codemend_lsp.understanding.numbers import number_in

T = TypeVar("T")
OPERANDS: dict[Role, Operator] = {
    Role.DIVISOR: "/",
    Role.SUBTRAHEND: "-",
    Role.ADDEND: "+",
    Role.FACTOR: "*",
}
AMOUNTS = (Role.MEASURE, Role.SIZE, *OPERANDS)
KEYS = (Role.BY, Role.X, Role.Y, Role.COLOUR, Role.FACET)
NUMBERS = (Role.TOP, Role.BINS, Role.WIDTH, Role.WINDOW)
TESTS: dict[Role, Test] = {
    Role.KEPT: "in", Role.DROPPED: "not in", Role.ABOVE: ">", Role.FROM: ">=", Role.BELOW: "<",
    Role.UPTO: "<=",
}  # fmt: skip
_GLUE = frozenset("of the is are was were".split())  # may stand inside a mention
_LINKS = frozenset("of on the".split())  # may stand between the parts of a name
_OF_ROWS = (Role.BY, Role.X, Role.Y, Role.COUNTED)  # the roles that the rows' own noun may have
_OF_FLAGS = (Role.PLAIN, Role.COUNTED, Role.KEPT, Role.DROPPED)
_AT_THE_OTHER_END = 0.02  # the fitness of any other column that has the value
_SHARPNESS = 22  # how much likelier a better link is: e to this, for each unit of score
_FAINT = 0.04  # the least probability of a role that is tried


class Mention(NamedTuple):
    text: str
    span: Span
    hint: Hint
    roles: np.ndarray  # the probability of each
    lead: str = ""  # the word before it, past any article


@dataclass(frozen=True, slots=True)
class Part:
    """One thing that a mention may stand for. With none of the last three, it found no place."""

    role: Role
    text: str
    link: Link | None = None
    filter: Filter | None = None
    number: float | None = None
    lead: str = ""  # as its mention has it


def mentions_in(
    request: str, units: Sequence[Unit], roles: np.ndarray, table: Table
) -> list[Mention]:
    """Neighbours with one role are one mention, unless they spell different names."""
    runs: list[list[int]] = []
    best = roles.argmax(1).tolist()
    for index, unit in enumerate(units[: len(roles)]):
        is_plain = roles[index, Role.PLAIN] > (0.97 if unit.hint else 0.8)
        if is_plain and not (_is_name(unit.hint) or (unit.hint and flag_for(unit.text, table))):
            continue
        run = runs[-1] if runs and best[runs[-1][-1]] == best[index] else []
        between = {each.text for each in units[run[-1] + 1 : index]} if run else set()
        may_split = best[index] in (*AMOUNTS, *KEYS, *TESTS)
        is_next = run and (not between or (may_split and between <= _GLUE))
        if run and best[index] == Role.COUNTED and _is_apart(units[run[-1]], unit):
            is_next = False
        if is_next and (not may_split or _agree([units[i] for i in run], unit, table, between)):
            run.append(index)
        else:
            runs.append([index])
    found: list[Mention] = []
    for run in runs:
        while best[run[0]] in AMOUNTS and run[1:] and units[run[-1]].text in SMALL_WORDS:
            run.pop()
        span = Span(units[run[0]].span.start, units[run[-1]].span.end)
        hint = units[run[0]].hint if len(run) == 1 else Hint(0)
        mention = Mention(request[slice(*span)], span, hint, roles[run].mean(0))
        if found and (longer := _with_unit(request, found[-1], mention, table)):
            found[-1] = longer
        elif _says_something(mention):
            found.append(mention)
    found = [each for each, after in zip_longest(found, found[1:]) if not _only_counts(each, after)]
    by_span = {mention.span: mention for mention in found}
    for mention in found:
        if mention.span in by_span and (longer := _completed(mention, found, units, table)):
            inside = [
                by_span.pop(span) for span in sorted(by_span) if longer.span.holds(span.start)
            ]
            said = (each.roles for each in inside if each.roles[Role.PLAIN] < 0.3)
            roles_said = next(said, mention.roles)
            by_span[longer.span] = longer._replace(roles=roles_said)
    return [by_span[span]._replace(lead=_lead(span, units)) for span in sorted(by_span)]


def _lead(span: Span, units: Sequence[Unit]) -> str:
    before = (unit.text for unit in reversed(units) if unit.span.end <= span.start)
    return next((word for word in before if word not in ("a", "an", "the", "-")), "")


def _is_apart(first: Unit, second: Unit) -> bool:
    """In "R rated films", a value says which of the things are counted."""
    return any(unit.hint == Hint.WHOLE | Hint.VALUE for unit in (first, second))


def _completed(
    mention: Mention, others: Sequence[Mention], units: Sequence[Unit], table: Table
) -> Mention | None:
    """With a word beside it that says the rest of a name: "predicted cost" for Cost Forecast."""
    said = name_words(mention.text)
    names = [name for name in names_of(table).parts.get(joined(said), ()) if name.value is None]
    before = [unit for unit in reversed(units) if unit.span.end <= mention.span.start]
    after = [unit for unit in units if unit.span.start >= mention.span.end]
    for side in (before, after) if names else ():
        unit = next((each for each in side[:3] if each.text not in _LINKS), None)
        if unit is None or Hint.WHOLE in unit.hint or not unit.text.isalpha():
            continue
        own = next((each for each in others if each.span.holds(unit.span.start)), None)
        if own and (Hint.WHOLE in mention.hint or own.span != unit.span):
            continue
        fitting = [name for name in names if says_the_rest(unit.text, said, name.words)]
        if len(fitting) == 1 and not period_in([unit.text])[0] and unit.text != "decade":
            ends = (*unit.span, *mention.span)
            return mention._replace(text=fitting[0].column.name, span=Span(min(ends), max(ends)))
    return None


def _says_something(mention: Mention) -> bool:
    said = [word for word in name_words(mention.text) if word[:1].isalnum()]
    is_filler = mention.roles.argmax() in (Role.OTHER, *AMOUNTS) and SMALL_WORDS.issuperset(said)
    return bool(said) and not (is_filler and not mention.hint)


def _with_unit(request: str, first: Mention, second: Mention, table: Table) -> Mention | None:
    """ "Yield per hectare" is one name where the table has that, and no column of hectares."""
    if second.roles.argmax() != Role.DIVISOR:
        return None
    span = Span(first.span.start, second.span.end)
    alone, whole = (
        max((link.score for link in columns_for(text, table)), default=0)
        for text in (second.text, request[slice(*span)])
    )
    is_one = whole >= SPELT - 0.1 > alone
    return first._replace(text=request[slice(*span)], span=span) if is_one else None


def _only_counts(mention: Mention, after: Mention | None) -> bool:
    """As in "the three wards" and "one for each", where a number's word is no value."""
    if mention.hint or mention.roles.argmax() != Role.KEPT:
        return False
    is_word = mention.text.isalpha() and number_in(mention.text) is not None
    return bool(is_word and after and after.hint & (Hint.CATEGORY | Hint.VALUE))


def _is_name(hint: Hint) -> bool:
    return Hint.WHOLE in hint and not hint & (Hint.NAMES | Hint.VALUE)


def _agree(run: Sequence[Unit], unit: Unit, table: Table, between: Set[str]) -> bool:
    names, hinted = names_of(table), [each for each in (*run, unit) if each.hint]
    if between and any(period_in(name_words(each.text))[0] for each in (*run, unit)):
        return False  # "month of birth date" is joined later, as a date and its period
    keys = (joined(name_words(each.text)) for each in hinted)
    spelt = [{*names.whole.get(key, ()), *names.parts.get(key, ())} for key in keys]
    # "Patient age" is one name also where "patient" is a word of another.
    is_qualified = Hint.WHOLE in unit.hint and not any(Hint.WHOLE in each.hint for each in run)
    return len(spelt) < 2 or bool(set.intersection(*spelt)) or (is_qualified and not between)


def parts_for(
    mention: Mention, others: Sequence[Mention], table: Table
) -> list[tuple[Part, float]]:
    """With their probabilities, best first."""
    roles = mention.roles.copy()
    if _is_name(mention.hint):
        roles[Role.BY] += 0.2 * roles[Role.PLAIN]  # a column's name is seldom there by chance
        roles[Role.PLAIN] *= 0.6
    elif not mention.hint and is_subject(mention.text, table):
        for role in (role for role in Role if role not in (Role.PLAIN, *_OF_ROWS)):
            roles[Role.PLAIN], roles[role] = roles[Role.PLAIN] + roles[role], 0
    elif roles.max() < 0.5 and not (columns_for(mention.text, table) or mention.hint):
        roles[Role.PLAIN], roles[list(KEYS)] = roles[Role.PLAIN] + roles[list(KEYS)].sum(), 0
    found = [
        (part, float(roles[role]) * share)
        for role in map(Role, np.flatnonzero(roles > _FAINT).tolist())
        for part, share in _as_role(role, mention, others, table)
    ]
    return sorted(found, key=lambda pair: -pair[1])


def _as_role(
    role: Role, mention: Mention, others: Sequence[Mention], table: Table
) -> list[tuple[Part, float]]:
    bare, text = Part(role, mention.text, lead=mention.lead), mention.text
    if role in _OF_FLAGS and mention.hint and (flagged := _flag_test(role, mention, others, table)):
        return [(replace(bare, role=Role.KEPT, filter=flagged), 1)]
    if role == Role.COUNTED and is_only_a_value(mention, table):
        return _as_role(Role.KEPT, mention, others, table)
    if role in NUMBERS:
        return [(replace(bare, number=number_in(text)), 1)]
    if role == Role.COUNTED and (flagged := _flagged(text, table)):
        return [(replace(bare, filter=flagged), 1)]
    if role == Role.COUNTED:
        return [(replace(bare, link=_counted(text, table) if mention.hint else None), 1)]
    scored: list[tuple[Part, float, float]] = []
    if role in TESTS or role == Role.LATEST:
        filters = _filters(role, mention, others, table) if role in TESTS else latest(text, table)
        scored = [
            (replace(bare, filter=kept), score, _fit_of_filter(kept, mention, table))
            for kept, score in filters
        ]
    elif role in (*AMOUNTS, *KEYS, Role.SORTED, Role.TESTED):
        links = columns_for(text, table)
        scored = [
            (replace(bare, link=link), link.score, _fit(role, link, mention)) for link in links
        ]
    found = _shares(scored)
    return [*found, (bare, 1 - sum(share for _, share in found))]


def is_only_a_value(mention: Mention, table: Table) -> bool:
    """Unlike "flats" in flats.csv, though some roof is Flat."""
    if mention.hint != Hint.WHOLE | Hint.VALUE or is_subject(mention.text, table):
        return False
    return all(
        name.value for name in names_of(table).parts.get(joined(name_words(mention.text)), ())
    )


def _flag_test(
    role: Role, mention: Mention, others: Sequence[Mention], table: Table
) -> Filter | None:
    """ "With a garage" keeps the rows that have a yes in Has Garage."""
    column = flag_for(mention.text, table)
    if column is None or (column.kind == "number" and role == Role.COUNTED):
        return None
    is_denied = role == Role.DROPPED or mention.lead in DENIALS
    values = {str(value).lower() for value in column.values}
    if not is_denied and any(other.text.lower() in values for other in others):
        return None
    value = next(v for v in column.values if (v == yes_of(column)) != is_denied)
    return Filter(column.name, "in", (value,)) if isinstance(value, str | int | float) else None


def _flagged(text: str, table: Table) -> Filter | None:
    """ "Cancelled trips" are those with a yes in the column Cancelled."""
    said = name_words(text)
    for column in table.columns if said[1:] else ():
        own, yes = flag_words(column), yes_of(column)
        if own and set(own) < set(said) and isinstance(yes, str | int):
            return Filter(column.name, "not in" if {"non", "not"} & set(said) else "in", (yes,))
    return None


def _counted(text: str, table: Table) -> Link | None:
    """ "Orders" are rows beside "Order Value", but "papers" are those of "Papers Published"."""
    said = set(name_words(text))
    links = [
        link
        for link in columns_for(text, table)
        if link.score == 1
        or (link.score >= SPELT and link.column.kind == "category")
        or (
            link.score >= SPELT
            and len(said) > 1
            and joined(name_words(text)) in names_of(table).parts
        )
        or (text.endswith("s") and said <= set(name_words(link.column.name)))
    ]
    return max(links, key=lambda link: (link.score, link.column.distinct), default=None)


def _shares(scored: Sequence[tuple[T, float, float]]) -> list[tuple[T, float]]:
    """Rivals, each with a score and a fitness, share the chance that any is meant."""
    weights = [fit * exp(_SHARPNESS * score) for _, score, fit in scored]
    total = sum(weights)
    shares = [
        (one, chance(score) * weight / total)
        for (one, score, _), weight in zip(scored, weights, strict=True)
    ]
    return sorted((pair for pair in shares if pair[1] > 0.01), key=lambda pair: -pair[1])[:4]


def _fit_of_filter(kept: Filter, mention: Mention, table: Table) -> float:
    column = table.column(kept.column)
    if column and leaves_nothing(kept, column):
        return 0.01
    ends = ENDS.get(mention.lead, ()) if column and column.kind == "category" else ()
    is_its_end = any(word in ends for word in name_words(kept.column))
    return _AT_THE_OTHER_END if ends and not is_its_end else 1


def _fit(role: Role, link: Link, mention: Mention) -> float:
    column, text = link.column, mention.text
    if is_time_itself(text) and mention.lead == "over" and not is_time(column):
        return 0.01
    if role in AMOUNTS:
        return 1 if column.kind in ("number", "unknown") and not link.period else 0.01
    if role in KEYS and is_continuous(column):
        return 0.05 if role in (Role.COLOUR, Role.FACET) else 0.2 if text.endswith("s") else 0.4
    return 0.5 if role in KEYS and is_many(column) else 1


def _filters(
    role: Role, mention: Mention, others: Sequence[Mention], table: Table
) -> list[tuple[Filter, float]]:
    """Of the column named nearest; without one, of whichever has the value, or of the measure."""
    test, text = TESTS[role], mention.text

    def distance(other: Mention) -> int:
        after = other.span.start - mention.span.end
        return (
            after if 0 <= after < 3 else abs(other.span.end - mention.span.start) + 99 * (after > 0)
        )

    def of_column(roles: Sequence[Role]) -> list[tuple[Filter, float]]:
        named = sorted((other for other in others if other.roles.argmax() in roles), key=distance)
        links = columns_for(named[0].text, table)[:3] if named else []
        return [
            (kept, min(score, link.score))
            for link in links
            for kept, score in filters_for(test, text, table, link.column)
        ]

    is_number = test not in ("in", "not in") and not (mention.hint & Hint.NUMBER)
    return (
        of_column([Role.TESTED])
        or filters_for(test, text, table)
        or (of_column([Role.MEASURE]) or holding(test, text, table) if is_number else [])
    )


def is_stray(part: Part, table: Table) -> bool:
    """Whether words that found no place may only describe the rows: they are like no value."""
    if part.role not in (Role.KEPT, Role.TESTED) or part.filter or not part.text.islower():
        return part.role in KEYS
    links = columns_for(part.text, table)
    return not any(link.column.kind == "category" and not is_many(link.column) for link in links)
