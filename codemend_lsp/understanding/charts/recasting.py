"""Corrects the roles that the tagger gives, where the table shows that they cannot be right."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np

from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.chart_labels import Hint, Role
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.charts.likeness import means_quotient
from codemend_lsp.understanding.charts.linking import DENIALS, flag_for, period_in
from codemend_lsp.understanding.charts.mentions import (
    AMOUNTS,
    NUMBERS,
    TESTS,
    Mention,
    is_only_a_value,
)
from codemend_lsp.understanding.charts.spelling import Unit, name_words
from codemend_lsp.understanding.data import axis_given
from codemend_lsp.understanding.numbers import number_in
from codemend_lsp.understanding.row_tests import date_said

_BOTH = re.compile(r"\bwith(?:out)?\W+(?:\w+\W+)?with(?:out)? (?:an? |the )?$", re.I)
_FAINT = 0.05  # the least belief in a bound, for a number that is taken for no test
_VERB = 0.7
_NUMERIC = Hint.NUMBER | Hint.FEW_NUMBERS


def recast(
    request: str, mentions: Sequence[Mention], units: Sequence[Unit], table: Table
) -> list[Mention]:
    found: list[Mention] = []
    flags = [flag for each in mentions if each.hint and (flag := flag_for(each.text, table))]
    for mention in mentions:
        last = found[-1] if found else None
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
    """As the "k" of "500k"."""
    is_glued = number.span.end == after.span.start and number.roles.argmax() in TESTS
    return is_glued and number_in(number.text + after.text) != number_in(number.text)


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
