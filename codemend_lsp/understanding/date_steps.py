"""The step of "a tick every 2 years" has a unit, which a date axis does not count in."""

from __future__ import annotations

import re
from dataclasses import replace

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.beliefs import pooled_in
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.numbers import numbers_in

_BY_UNIT = {"year": "yearly-ticks", "month": "monthly-ticks", "hour": "hourly-ticks"}
_PLAIN_STEP = "x-tick-step"
_STEP = re.compile(rf"\bevery (\w+) ({'|'.join(_BY_UNIT)})s?\b")


def with_date_step(intent: Intent) -> Intent:
    if intent.label != _PLAIN_STEP and intent.label not in _BY_UNIT.values():
        return intent
    wish, figure = intent.wish, intent.target.figure
    step, numbers = _STEP.search(wish.open), numbers_in(wish)
    if not (step and figure) or [one.span.start for one in numbers] != [step.start(1)]:
        return intent
    if intent.values.axis(figure) == "y":
        return intent
    if not wish.is_value(span := Span(*step.span(1))):
        wish = replace(wish, parts=(*wish.parts, (Tag.VALUE, span)), found={})
        intent = intent.worded(wish)
    return pooled_in(intent, [_PLAIN_STEP], _BY_UNIT[step[2]])
