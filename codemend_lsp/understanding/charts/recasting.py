"""Corrects the roles that the tagger gives, where the table shows that they cannot be right."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from codemend_lsp.facts.roles import is_continuous, yes_of
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.chart_labels import Hint, Role
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.charts.likeness import is_opposite, means_quotient
from codemend_lsp.understanding.charts.linking import DENIALS, columns_for, flag_for, period_in
from codemend_lsp.understanding.charts.mentions import (
    AMOUNTS,
    KEYS,
    NUMBERS,
    OPERANDS,
    TESTS,
    Mention,
    is_only_a_value,
)
from codemend_lsp.understanding.charts.spelling import Unit, hint_of, joined, name_words, names_of
from codemend_lsp.understanding.data import axis_given
from codemend_lsp.understanding.lexicon import spellings
from codemend_lsp.understanding.numbers import number_in
from codemend_lsp.understanding.row_tests import date_said, read_row_test
from codemend_lsp.understanding.units import conversion

_BOTH = re.compile(r"\bwith(?:out)?\W+(?:\w+\W+)?with(?:out)? (?:an? |the )?$", re.I)
_FAINT = 0.05  # the least belief in a bound, for a number that is taken for no test
_VERB = 0.7
_OF_A_RANGE = 0.8  # its ends may ask for the change, or for the columns between them
_OF_SHARES = (Role.PLAIN, Role.MEASURE, Role.COUNTED, Role.BY)
_NUMERIC = Hint.NUMBER | Hint.FEW_NUMBERS


def recast(
    request: str, mentions: Sequence[Mention], units: Sequence[Unit], table: Table
) -> list[Mention]:
    found: list[Mention] = []
    flags = [flag for each in mentions if each.hint and (flag := flag_for(each.text, table))]
    last_key = max((m.span for m in mentions if m.roles.argmax() == Role.BY), default=Span(0, 0))
    for mention in _with_numbered_names(mentions, units, table):
        last = found[-1] if found else None
        if last and last.span.holds(mention.span.start) and last.span != mention.span:
            continue
        mention = _with_its_unit(request, mention, units, table)
        if last and _is_multiple(last, mention):
            span = Span(last.span.start, mention.span.end)
            found[-1] = last._replace(text=request[slice(*span)], span=span)
            continue
        if last and mention.lead == "than" and not last.hint and last.text.endswith("er"):
            found[-1] = _moved(last, AMOUNTS, Role.TESTED)  # "heavier than 10"
        if last and _is_counted_in(last, mention):
            test = max(TESTS, key=lambda role: last.roles[role] + _FAINT * (role == Role.KEPT))
            found[-1] = _moved(last, (*NUMBERS, *AMOUNTS), test)
            mention = _moved(mention, Role, Role.TESTED)
        elif mention.hint & _NUMERIC and (axis := axis_given(request.lower(), mention.span)):
            mention = _moved(mention, (Role.MEASURE, Role.BY, Role.X, Role.Y), Role[axis])
        elif role := _comparison(request, last, mention, mention.span < last_key):
            mention = _moved(mention, Role, role)
        elif mention.hint & Hint.NUMBER and mention.text.isdigit():  # a column for each year
            mention = _moved(mention, [Role.KEPT], Role.MEASURE)
        elif last and last.hint & Hint.NUMBER and mention.roles.argmax() in (*OPERANDS, Role.UNIT):
            found[-1] = _moved(last, [Role.COUNTED], Role.MEASURE)
        elif not mention.hint and (denied := _denied_flag(mention, table)):
            mention = _moved(denied, Role, Role.KEPT)
        elif spellings("rows").get(mention.lead) == "last" and _is_a_period(mention, table):
            mention = _moved(mention, KEYS, Role.LATEST)
        elif last and last.roles.argmax() == Role.DROPPED and _goes_on(request, last, mention):
            mention = _moved(mention, [Role.KEPT], Role.DROPPED)
        elif is_only_a_value(mention, table):
            mention = _moved(mention, (*AMOUNTS, Role.BY), Role.KEPT)
        elif flags and mention.hint and (flag := flag_for(mention.text, table)):
            if flags.count(flag) > 1 or _BOTH.search(request[: mention.span.start]):
                mention = _moved(mention, (Role.PLAIN, *AMOUNTS, *TESTS, Role.TESTED), Role.BY)
            elif mention.lead in DENIALS:
                mention = _moved(mention, Role, Role.KEPT)
            elif mention.lead in ("with", "for") and mention.roles[Role.COLOUR] < 0.5:
                mention = _moved(mention, [Role.BY], Role.KEPT)
        elif flags and not mention.hint and means_quotient(mention.text):
            mention = _moved(mention, AMOUNTS, Role.UNIT)
        elif last and _may_be_a_verb(last, mention, request):
            plain = _moved(mention, [Role.BY], Role.PLAIN).roles
            mention = mention._replace(roles=_VERB * plain + (1 - _VERB) * mention.roles)
        found.append(mention)
    return sorted([*found, *_passed_over(found, units)], key=lambda mention: mention.span)


def _moved(mention: Mention, sources: Iterable[Role], role: Role) -> Mention:
    roles, places = mention.roles.copy(), [each for each in sources if each != role]
    roles[role] += roles[places].sum()
    roles[places] = 0
    return mention._replace(roles=roles)


def _is_multiple(number: Mention, after: Mention) -> bool:
    """As the "k" of "500k", or the "million" of "5 million"."""
    is_next = after.span.start - number.span.end < 1 + after.text[1:].isalpha()
    is_next = is_next and number.roles.argmax() in TESTS and number.text[-1:].isdigit()
    return is_next and number_in(number.text + after.text) not in (None, number_in(number.text))


def _denied_flag(mention: Mention, table: Table) -> Mention | None:
    """ "Uninsured" is "not Insured"."""
    said = name_words(mention.text)
    flags = (
        c for c in table.columns if is_opposite(said, name_words(c.name)) and yes_of(c) is not None
    )
    found = (mention._replace(text=c.name, hint=hint_of(c), lead="not") for c in flags)
    return next(found, None)


def _is_a_period(mention: Mention, table: Table) -> bool:
    """Unlike the "day" of a column Last Day."""
    period, rest = period_in(name_words(mention.text))
    is_one = not (rest or mention.text.endswith("s"))
    return bool(period and is_one) and mention.lead not in names_of(table).parts


def _goes_on(request: str, last: Mention, mention: Mention) -> bool:
    """Whether it is the next value of a list."""
    is_next = request[last.span.end : mention.span.start].strip(" ,") in ("", "and", "or")
    return is_next and Hint.VALUE in last.hint & mention.hint


def _with_its_unit(request: str, number: Mention, units: Sequence[Unit], table: Table) -> Mention:
    """ "2 hours", where a column counts minutes."""
    after = next((unit for unit in units if unit.span.start >= number.span.end), None)
    is_bound = TESTS.get(Role(int(number.roles.argmax())), "in") not in ("in", "not in")
    if not (after and is_bound and number.text[-1:].isdigit()) or after.hint & _NUMERIC:
        return number
    span = Span(number.span.start, after.span.end)
    is_measured = any(conversion(c.name, after.text) for c in table.columns if is_continuous(c))
    return number._replace(text=request[slice(*span)], span=span) if is_measured else number


def _comparison(
    request: str, last: Mention | None, mention: Mention, is_followed: bool
) -> Role | None:
    """In "cost above budget", an amount is a bound. In "cost over mileage", it runs along x."""
    is_amount = mention.hint & ~Hint.WHOLE == Hint.NUMBER and not mention.text.isdigit()
    is_amount = is_amount and mention.roles.argmax() in (Role.BY, *AMOUNTS, *TESTS)
    is_length = mention.roles.argmax() == Role.WINDOW  # "is over 2 hours"
    if not (last and (is_amount or (is_length and last.roles.argmax() == Role.TESTED))):
        return None
    between, role = name_words(request[last.span.end : mention.span.start]), last.roles.argmax()
    is_along = mention.lead == "over" and not (role == Role.COUNTED and is_followed)
    is_apart = between[1:] or mention.roles.argmax() in OPERANDS
    if role != Role.TESTED and "than" not in between[-2:] and (is_along or is_apart):
        return None
    said = between[-3:] if "than" in between[-2:] else [mention.lead] * bool(between)
    test = None if any(map(str.isdigit, said)) else read_row_test(" ".join([*said, "1"]))
    return next(
        (role for role in TESTS if test and test.is_bound and TESTS[role] == test.test), None
    )


def _with_numbered_names(
    mentions: Sequence[Mention], units: Sequence[Unit], table: Table
) -> Iterable[Mention]:
    """ "Scores in 2022 and 2023" are Score 2022 and Score 2023, and no rows of those years."""
    numbers, used = [unit for unit in units if unit.text.isdigit()], set[Span]()
    found: list[Mention] = []
    for mention in mentions if numbers else ():
        names = names_of(table).parts.get(joined(name_words(mention.text)), ())
        own = [[n for n in names if n.value is None and u.text in n.words] for u in numbers]
        pairs = [(u, n[0]) for u, n in zip(numbers, own, strict=True) if len(n) == 1 < len(names)]
        if mention.roles.argmax() in (Role.TOP, *TESTS) or not mention.hint or not pairs:
            found.append(mention)
            continue
        used |= {unit.span for unit, _ in pairs}
        is_range = any(m.span in used and m.roles.argmax() == Role.FROM for m in mentions)
        mention = mention._replace(roles=mention.roles * (_OF_A_RANGE if is_range else 1))
        found += [mention._replace(text=name.column.name) for _, name in pairs]
    return [mention for mention in found if mention.span not in used] if used else mentions


def with_part_and_whole(
    mentions: Sequence[Mention], units: Sequence[Unit], table: Table
) -> list[Mention]:
    """Of a share, both amounts are measures: the "US" of "US share of worldwide gross" too."""
    passed = (u for u in units if not any(m.span.holds(u.span.start) for m in mentions))
    plain = np.eye(len(Role))[Role.PLAIN]
    every = [*mentions, *(Mention(*unit, plain) for unit in passed if unit.hint == Hint.NUMBER)]
    amounts = [m for m in every if m.hint & Hint.NUMBER and m.roles.argmax() in _OF_SHARES]
    columns = {link.column.name for m in amounts for link in columns_for(m.text, table)[:1]}
    is_pair = len(amounts) == len(columns) == 2 and any(m.lead == "of" for m in amounts)
    if not is_pair or any(m.lead in ("by", "per") for m in amounts):
        return list(mentions)
    rest = [m for m in mentions if all(m is not each for each in amounts)]
    return sorted(
        [*rest, *(_moved(m, _OF_SHARES, Role.MEASURE) for m in amounts)], key=lambda m: m.span
    )


def _is_counted_in(number: Mention, after: Mention) -> bool:
    """In "3 bedroom" and "over 500 km", the word after a number says which column is tested."""
    if not (number.text[:1].isdigit() and after.hint & _NUMERIC):
        return False
    if after.span.start - number.span.end > 1 or period_in(name_words(after.text))[0]:
        return False
    first, second = number.roles.argmax(), after.roles.argmax()
    if first in TESTS:
        return second in (Role.WINDOW, Role.UNIT, Role.PLAIN, *TESTS) or (
            first not in (Role.KEPT, Role.DROPPED) and Hint.WHOLE not in after.hint
        )
    return first in (Role.WINDOW, Role.TOP) and second in (Role.WINDOW, Role.UNIT)


def _may_be_a_verb(last: Mention, mention: Mention, request: str) -> bool:
    """As a word of Release Date is in "how many did each studio release"."""
    is_last = not request[mention.span.end :].strip("?.! ")
    is_next = not request[last.span.end : mention.span.start].strip()
    is_period = period_in(name_words(mention.text))[0]
    return mention.hint == Hint.TIME and is_last and is_next and not is_period


def _passed_over(mentions: Sequence[Mention], units: Sequence[Unit]) -> Iterable[Mention]:
    """The "ratio" of "fuel cost ratio", and the "built" of "built after 2000"."""
    ends = {mention.span.end for mention in mentions if mention.roles[Role.PLAIN] < 0.5}
    tests = {mention.span.start for mention in mentions if mention.roles.argmax() in TESTS}
    for place, unit in enumerate(units):
        if any(mention.span.holds(unit.span.start) for mention in mentions):
            continue
        years = (each for each in units[place + 2 : place + 3] if date_said(each.text))
        if not unit.hint and unit.span.start - 1 in ends and means_quotient(unit.text):
            yield Mention(*unit, np.eye(len(Role))[Role.UNIT])
        elif unit.hint & ~Hint.WHOLE == Hint.TIME and any(
            year.span.start in tests for year in years
        ):
            yield Mention(*unit, np.eye(len(Role))[Role.TESTED])
