"""Sorts the parts of one reading into measures, keys and steps, as the columns' types allow."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from codemend_lsp.facts.chart import Filter, Key, Measure
from codemend_lsp.facts.roles import (
    is_continuous,
    is_few,
    is_many,
    is_serial,
    is_step,
    is_time,
    yes_of,
)
from codemend_lsp.facts.tables import Table
from codemend_lsp.ranking.chart_labels import Role
from codemend_lsp.understanding.charts.amounts import convert, place_shares
from codemend_lsp.understanding.charts.conditions import leaves_nothing, merged
from codemend_lsp.understanding.charts.counting import column_counted, column_perhaps_counted
from codemend_lsp.understanding.charts.linking import (
    Link,
    columns_for,
    is_additive,
    is_stand_in,
    period_in,
)
from codemend_lsp.understanding.charts.mentions import AMOUNTS, KEYS, NUMBERS, OPERANDS, TESTS, Part
from codemend_lsp.understanding.charts.sketch import Sketch
from codemend_lsp.understanding.charts.spelling import name_words


def sketch_of(parts: Sequence[Part], answers: Mapping[str, str], table: Table) -> Sketch:
    sketch = Sketch(table, dict(answers))
    parts = _with_periods([part for part in parts if part.role != Role.PLAIN])
    if table.melted or any(p.link and p.link.column.name.isdigit() for p in parts):
        parts = _of_years(sketch, parts)
    _place_idle_tests(sketch, parts)
    for part in parts:
        if part.link:
            _place(sketch, part, part.link)
        else:
            _place_unlinked(sketch, part)
    for step in (_place_axes, _drop_repeats, _place_counted, _place_filters, _place_flags):
        step(sketch, parts)
    place_shares(sketch, parts)
    _count_things(sketch, parts)
    for part in parts:
        _qualify(sketch, part)
        column = part.link and part.link.column
        is_amount = column and is_continuous(column) and part.role != Role.COUNTED
        is_drawn = column and (part.role != Role.MEASURE or sketch.measures or sketch.keys[1:])
        if column and is_amount and is_drawn and is_stand_in(part.text, column):
            sketch.guess(column.name, part.text)
    return sketch


def _of_years(sketch: Sketch, parts: list[Part]) -> list[Part]:
    """The cells under the years have no name, so any word for an amount means them."""
    amounts = [part for part in parts if part.role in (Role.MEASURE, Role.Y) and not part.link]
    named = [p.link.column.name for p in parts if p.role in AMOUNTS and p.link]
    is_counted = any(p.role == Role.COUNTED and p.link for p in parts)
    if is_counted or not all(map(str.isdigit, named)) or not (named or sketch.table.melted):
        return parts
    if sketch.answers["aggregate"] == "count":  # each has a row for every year
        sketch.answers["aggregate"] = "sum"
    if not named:
        sketch.measures.append(Measure("value"))
        sketch.weight *= 0.85
    return [part for part in parts if part not in amounts[:1]]


def _place_idle_tests(sketch: Sketch, parts: list[Part]) -> None:
    """A column that is tested against nothing is there to be drawn."""
    tests = [part for part in parts if part.role in (*TESTS, Role.LATEST)]
    tested = {part.filter.column for part in tests if part.filter}
    for place, part in enumerate(parts) if all(test.filter for test in tests) else ():
        if part.role == Role.TESTED and part.link and part.link.column.name not in tested:
            role = Role.MEASURE if is_continuous(part.link.column) else Role.BY
            parts[place] = replace(part, role=role)
            sketch.weight *= 0.7


def _key(link: Link) -> Key:
    return Key(link.column.name, link.period, width=link.years)


def _is_number(link: Link) -> bool:
    return link.column.kind in ("number", "unknown")


def _with_periods(parts: list[Part]) -> list[Part]:
    """In "monthly sales by order date" and "yearly, over time", two mentions make one key."""
    times = [(p, p.link) for p in parts if p.role in KEYS and p.link and is_time(p.link.column)]
    times.sort(key=lambda pair: _is_only_time(*pair))
    for (first, named), (second, loose) in combinations(times, 2):
        is_same = second.role in (first.role, Role.BY) and not (named.period and loose.period)
        if is_same and _is_only_time(second, loose):
            period = named.period or (loose.period if named.column.kind == "date" else None)
            joined = replace(first, link=named._replace(period=period))
            return [joined if part is first else part for part in parts if part is not second]
        if named.column == loose.column and {named.period, loose.period} == {"year", "month"}:
            year, month = (first, second) if named.period == "year" else (second, first)
            if year.role in (Role.BY, Role.X) and month.role in (Role.BY, Role.X):
                return [part for part in parts if part is not year]
            cyclic = replace(month, link=named._replace(period="month of year"))
            return [cyclic if part is month else part for part in parts]
    return parts


def _is_only_time(part: Part, link: Link) -> bool:
    return link.score < 1 and period_in(name_words(part.text))[1] in ([], ("time",))


def _place_unlinked(sketch: Sketch, part: Part) -> None:
    if part.role == Role.OTHER:
        sketch.looks.append(part.text)
    elif part.role == Role.TOP and part.text.isdigit() and not sketch.answers["top"]:
        sketch.leave_out(part.text)
    elif part.role in NUMBERS and part.number and part.number > 0:
        sketch.numbers[part.role] = part.number
    elif part.role == Role.MEASURE and part.text.endswith("s") and not sketch.is_summary:
        sketch.leave_out(part.text)  # perhaps the rows themselves, as in "houses by city"
    elif (
        TESTS.get(part.role, "in")[0] in "<>"
        and not part.filter
        and columns_for(part.text, sketch.table)
    ):
        sketch.leave_out(part.text)  # "over budget" does not say what is
    elif part.role in (*AMOUNTS, *KEYS, *TESTS, Role.TESTED) and not part.filter:
        sketch.lack(part)
    elif part.role == Role.LATEST and not part.filter:
        sketch.leave_out(part.text)


def _place(sketch: Sketch, part: Part, link: Link) -> None:
    role, name, measures = part.role, link.column.name, sketch.measures
    is_name = is_serial(link.column) and "id" not in name_words(part.text)
    if (
        role in AMOUNTS
        and is_name
        and sketch.is_summary
        and sketch.answers["aggregate"] != "distinct"
    ):
        sketch.lack(part)  # "order value" is not the orders' numbers
    elif role == Role.DIVISOR and is_step(link.column):  # "loss per epoch" is no quotient
        sketch.keys.append(_key(link))
    elif role in OPERANDS and _is_number(link):
        if measures and not measures[-1].other:
            measures[-1] = replace(measures[-1], operator=OPERANDS[role], other=name)
        else:
            sketch.leave_out(part.text)
    elif role == Role.MEASURE and _is_number(link):
        measures.append(Measure(name))
    elif role == Role.SIZE and _is_number(link):
        sketch.size = name
    elif role == Role.COLOUR and not sketch.colour:
        sketch.colour = _key(link)
    elif role == Role.FACET and not sketch.facet:
        sketch.facet = _key(link)
    elif role in (*AMOUNTS, Role.BY, Role.COLOUR, Role.FACET):
        # "Customers by region" counts rows, although they have a column of names.
        is_rows = role == Role.MEASURE and is_many(link.column) and not sketch.answers["top"]
        sketch.keys += [] if is_rows else [_key(link)]
        sketch.weight *= 0.6 if role in AMOUNTS and link.score < 1 else 1


def _place_axes(sketch: Sketch, parts: Sequence[Part]) -> None:
    xs, ys = ([p.link for p in parts if p.role == role and p.link] for role in (Role.X, Role.Y))
    mark = sketch.answers["mark"]
    is_lying = (
        mark == "bar" and xs and ys and is_continuous(xs[0].column) > is_continuous(ys[0].column)
    )
    if ys and mark == "heatmap":
        sketch.colour = _key(ys.pop(0))
    elif is_lying or (ys and ys[0].column.kind == "category"):
        xs, ys, sketch.answers["sideways"] = ys, xs, "yes"
    sketch.measures += [Measure(link.column.name) for link in ys if _is_number(link)]
    keys = [_key(link) for link in (*xs, *(link for link in ys if not _is_number(link)))]
    sketch.x, sketch.keys = next(iter(keys), None), keys[1:] + sketch.keys


def _drop_repeats(sketch: Sketch, parts: Sequence[Part]) -> None:
    """A column may be named twice, and the second time say which channel it has."""
    linked = [(part, part.link) for part in parts if part.link]
    for (first, one), (second, other) in combinations(linked, 2):
        is_vague = min(one.score, other.score) < 1 and first.text != second.text
        is_pair = Role.MEASURE in (first.role, second.role) and {first.role, second.role} <= {
            *AMOUNTS,
            Role.BY,
        }
        if is_vague and is_pair and _key(one) == _key(other):
            sketch.weight *= 0.3  # other words likely mean another column
    if sketch.colour in (sketch.x, None if sketch.answers["mark"] == "point" else sketch.facet):
        sketch.colour = None
    if sketch.facet == sketch.x:
        sketch.facet = None
    sketch.measures = list(dict.fromkeys(sketch.measures))
    measured = [Key(measure.column) for measure in sketch.measures if not measure.other]
    has_groups = any(not sketch.is_continuous(key) for key in (*sketch.keys, sketch.x) if key)
    if sketch.colour in measured and sketch.colour and has_groups:
        sketch.leave_out(f"colour by {sketch.colour.column}")
        sketch.colour = None
    placed = (sketch.x, sketch.colour, sketch.facet, *measured)
    sketch.keys = [key for key in dict.fromkeys(sketch.keys) if key not in placed]


def _place_counted(sketch: Sketch, parts: Sequence[Part]) -> None:
    """What is counted is the rows, unless it is a column that makes groups or holds counts."""
    answers = sketch.answers
    for link in (part.link for part in parts if part.role == Role.COUNTED and part.link):
        column, has_keys = link.column, bool(sketch.keys or sketch.x)
        if sketch.uses(column.name):
            continue
        if answers["aggregate"] == "distinct" and has_keys:
            sketch.measures = [Measure(column.name)]
        elif is_continuous(column) and has_keys:
            sketch.measures = sketch.measures or [Measure(column.name)]
        elif answers["top"] and not has_keys:
            sketch.keys.append(_key(link))
        elif link.score == 1 and not is_many(column) and (is_few(column) or not has_keys):
            sketch.keys[:0] = [] if column.unique else [_key(link)]
    is_counted = any(part.role == Role.COUNTED for part in parts)
    if (
        answers["aggregate"] in (("distinct", "sum") if is_counted else ("distinct",))
        and not sketch.measures
    ):
        answers["aggregate"] = "count"
    if answers["aggregate"] == "count" and sketch.measures:
        column = sketch.column(sketch.measures[0])
        if (sketch.keys or sketch.x) and yes_of(column) is not None and is_counted:
            answers["aggregate"] = "sum"  # "how many customers churned"
        elif (sketch.keys or sketch.x) and is_continuous(column):
            is_plural = any(word.endswith("s") for word in name_words(column.name))
            answers["aggregate"] = "sum" if is_plural or is_additive(column) else "count"
            sketch.weight *= 0.7
            if is_counted and answers["aggregate"] == "count":  # as in "homes sold"
                sketch.measures = []
        else:
            sketch.keys[:0] = [Key(measure.column) for measure in sketch.measures]
            sketch.measures = []


def _count_things(sketch: Sketch, parts: Sequence[Part]) -> None:
    """A thing that has several rows counts once."""
    answers, keys = sketch.answers, [key for key in (*sketch.keys, sketch.x) if key]
    text = next((part.text for part in parts if part.role == Role.COUNTED), "")
    if not (text and keys) or sketch.measures or answers["aggregate"] not in ("", "count"):
        return
    named = column_counted(text, sketch.table)
    column = named or column_perhaps_counted(text, sketch.table)
    if column is None or sketch.uses(column.name):
        return
    is_sample = any(map(sketch.is_continuous, keys))
    counted = answers.get("counted") or ("things" if named and not is_sample else "rows")
    sketch.other_count = "" if is_sample else "rows" if counted == "things" else "things"
    if counted == "things":
        sketch.measures, answers["aggregate"] = [Measure(column.name)], "distinct"
    if not named or counted == "rows":
        sketch.guess(column.name if counted == "things" else "rows", text)


def _place_filters(sketch: Sketch, parts: Sequence[Part]) -> None:
    is_known = sketch.table.complete
    sketch.filters = merged(part.filter for part in parts if part.filter)
    tested = {kept.column for kept in sketch.filters}
    for part in parts:
        if part.filter and is_known and leaves_nothing(part.filter, sketch.column(part.filter)):
            sketch.lack(part)
        is_idle = part.role == Role.TESTED and part.link and part.link.column.name not in tested
        if is_idle and not sketch.missing:
            sketch.leave_out(part.text)
    tests = [part for part in parts if part.filter or part.role == Role.TESTED]
    if any(a.filter and _is_alternative(a.filter, b) for a, b in pairwise(tests)):
        sketch.passes_any = len(sketch.filters) == 2
        if not sketch.passes_any:
            sketch.leave_out("or")
    for kept in [kept for kept in sketch.filters if kept.test == "in" and kept.values[1:]]:
        if not sketch.uses(kept.column):  # values side by side are to be compared
            sketch.keys.append(Key(kept.column, kept.part))
        if is_known and not kept.part and set(kept.values) == set(sketch.column(kept).values):
            sketch.filters = tuple(each for each in sketch.filters if each is not kept)


def _is_alternative(kept: Filter, part: Part) -> bool:
    """And not one more value of its list. After "without a or b", both must hold."""
    other = part.filter
    if not (other and other.column == kept.column):
        return part.lead == "or" and kept.test != "not in"
    ends = {
        each.test[0]: each.values[0]
        for each in (kept, other)
        if not isinstance(each.values[0], str)
    }
    return ends.keys() == {"<", ">"} and float(ends["<"]) < float(ends[">"])  # no row passes both


def _place_flags(sketch: Sketch, parts: Sequence[Part]) -> None:
    """A yes-or-no column that would leave nothing to compare is there to make the groups."""
    has_key = sketch.keys or sketch.x or sketch.colour or sketch.facet or sketch.measures[1:]
    is_compared = sketch.is_summary or sketch.answers["mark"] in ("relation", "pie")
    if has_key or (sketch.measures and not is_compared):
        return
    flags = (kept for kept in sketch.filters if yes_of(sketch.column(kept)) is not None)
    if kept := next(flags, None):
        sketch.filters = tuple(each for each in sketch.filters if each is not kept)
        sketch.keys.append(Key(kept.column))


def _qualify(sketch: Sketch, part: Part) -> None:
    """The parts that say more about another."""
    if part.role == Role.UNIT:
        convert(sketch, part.text)
    elif part.role == Role.SORTED and part.link and sketch.uses(part.link.column.name):
        sketch.answers["order"] = "name"
    elif part.role == Role.SORTED and part.link:
        if all(measure.column != part.link.column.name for measure in sketch.measures):
            sketch.leave_out(part.text)
    elif part.role == Role.WINDOW:
        sketch.period = period_in(name_words(part.text))[0]
