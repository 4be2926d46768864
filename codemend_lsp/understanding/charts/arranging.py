"""Gives each column of a sketch its channel, and chooses the mark, by the columns' types."""

from __future__ import annotations

from typing import cast

from codemend_lsp.facts.chart import Key, Mark, Measure
from codemend_lsp.facts.roles import (
    MOST_BARS,
    MOST_GROUPS,
    is_continuous,
    is_few,
    is_many,
    is_step,
    is_time,
    is_year,
)
from codemend_lsp.ranking.chart_labels import IMPLIED_MARKS, Role
from codemend_lsp.understanding.charts.linking import is_additive, time_links
from codemend_lsp.understanding.charts.sketch import Sketch

_MOST_PANELS, _MOST_COLOURS = 24, 60
_ALIKE = 4  # times the size of another, up to which a column shares its axis
_MOST_COUNTED = 25  # whole numbers that get a bar each, since bins would leave false gaps


def arrange(sketch: Sketch) -> Mark | None:
    """Afterwards `x`, `colour` and `facet` are final. None where nothing is left to draw."""
    if not (sketch.measures or sketch.keys or sketch.x or sketch.colour or sketch.facet):
        _choose_columns(sketch)
    if not sketch.measures:
        _measure_among_keys(sketch)
    _by_single_rows(sketch)
    if sketch.measures and not sketch.x and sketch.answers["aggregate"] != "distinct":
        _keys_among_measures(sketch)
    if sketch.answers["mark"] == "spread" and sketch.measures and not sketch.answers["top"]:
        sketch.keys = [key for key in sketch.keys if not is_many(sketch.column(key))]
    if not sketch.x:
        sketch.x = _take_x(sketch)
    if not (sketch.x or sketch.measures):
        return None
    mark = _mark(sketch)
    # One bar, or a relation of one thing, shows that some word was missed.
    is_single = not (sketch.x or sketch.measures[1:])
    sketch.weight *= (
        0.4 if is_single and (sketch.is_summary or sketch.answers["mark"] == "relation") else 1
    )
    if mark == "histogram":
        mark = _as_histogram(sketch)
    _share_out_keys(sketch, mark)
    _drop_unreadable(sketch)
    lacks_rows = mark == "heatmap" and not sketch.colour
    return None if lacks_rows or (mark in ("box", "violin") and not sketch.measures) else mark


def _choose_columns(sketch: Sketch) -> None:
    """For "a bar chart" of a table that is too long to draw as it is."""
    mark, columns = sketch.answers["mark"], sketch.table.columns
    if sketch.missing or mark in ("", *IMPLIED_MARKS) or (sketch.table.rows or 0) <= MOST_BARS:
        return
    amounts = [Measure(column.name) for column in columns if is_continuous(column)]
    groups = [Key(column.name) for column in columns if is_few(column) and column.distinct > 1]
    wanted = {"heatmap": 2, "point": 0, "histogram": 0, "line": 0, "area": 0}.get(mark, 1)
    sketch.measures, sketch.keys = amounts[: 2 if mark == "point" else 1], groups[:wanted]
    sketch.weight *= 0.4


def _by_single_rows(sketch: Sketch) -> None:
    """Where each value of the only key is one row, nobody wants a panel each, or to count them."""
    keys = [key for key in (*sketch.keys, sketch.x, sketch.colour, sketch.facet) if key]
    if len(keys) != 1 or keys[0].period or sketch.answers["mark"] == "pie":
        return
    column = sketch.column(keys[0])
    if not (sketch.table.complete and column.unique):
        return
    if is_many(column) or not (column.kind == "category" or is_year(column)):
        return
    if sketch.facet:
        sketch.keys, sketch.facet, sketch.answers["panels"] = keys, None, ""
    numbers = (c for c in sketch.table.columns if c.kind == "number" and c is not column)
    amounts = [Measure(each.name) for each in numbers]
    is_open = not (sketch.measures or sketch.missing)
    if is_open and amounts and _share_an_axis(sketch, amounts):
        sketch.weight *= 0.8
        sketch.measures, sketch.answers["aggregate"] = amounts, ""


def _measure_among_keys(sketch: Sketch) -> None:
    """People write "a by b" and "b by a" alike, so the types say which is the amount."""
    if sketch.is_summary:
        keys = (key for key in (*sketch.keys, sketch.colour) if key)
        numbers = [key for key in keys if sketch.column(key).kind == "number"]
    else:
        needs_one = sketch.answers["mark"] in ("line", "trend", "box", "violin")
        has_others = sketch.keys[1:] or sketch.x or needs_one
        is_open = has_others and not sketch.answers["aggregate"]
        numbers = list(filter(sketch.is_continuous, sketch.keys))[:1] if is_open else []
    if numbers:
        _make_measure(sketch, max(numbers, key=lambda key: sketch.column(key).distinct))


def _make_measure(sketch: Sketch, key: Key) -> None:
    sketch.measures.append(Measure(key.column))
    sketch.keys = [each for each in sketch.keys if each != key]
    sketch.colour = None if sketch.colour == key else sketch.colour


def _make_key(sketch: Sketch, measure: Measure) -> None:
    sketch.measures.remove(measure)
    sketch.keys.insert(0, Key(measure.column))


def _keys_among_measures(sketch: Sketch) -> None:
    mark, measures = sketch.answers["mark"], sketch.measures
    plain = [measure for measure in measures if not (measure.other or measure.holds)]
    discrete = [m for m in plain if is_few(sketch.column(m)) or is_time(sketch.column(m))]
    amounts = list(filter(sketch.is_continuous, sketch.keys))
    if mark in ("point", "relation") and len(plain) == 2 and discrete and not amounts:
        _make_key(sketch, discrete[0])
    elif discrete == measures and amounts and not sketch.answers["binned"] and mark != "point":
        _make_measure(sketch, amounts[0])
        _make_key(sketch, discrete[0])
    elif discrete == measures and not sketch.is_summary:
        is_tally = mark in ("spread", "histogram") or sketch.answers["layout"] == "stacked"
        is_alone = not sketch.keys and mark in ("", "bar", "pie", "heatmap")
        for measure in discrete if is_tally or is_alone else ():
            _make_key(sketch, measure)
    elif discrete and discrete != measures and mark != "histogram":
        if not sketch.keys or is_time(sketch.column(discrete[0])):
            _make_key(sketch, discrete[0])
    elif len(measures) > 1 and not amounts and measures[1] in plain:
        has_time = any(is_time(sketch.column(key)) for key in sketch.keys)
        is_pair = len(measures) == 2 and not (mark or sketch.is_summary or has_time)
        is_related = is_pair and not (sketch.keys and _share_an_axis(sketch, measures))
        if mark in ("point", "relation") or is_related:
            _make_key(sketch, measures[1])


def _share_an_axis(sketch: Sketch, measures: list[Measure]) -> bool:
    """Whether their bars could stand side by side: they add up, or are of one size."""
    columns = list(map(sketch.column, measures))
    highs = [abs(column.high) for column in columns if isinstance(column.high, int | float)]
    is_arranged = any(sketch.answers[step] for step in ("layout", "top", "order", "transform"))
    is_alike = not highs or max(highs) <= _ALIKE * min(highs)
    return is_arranged or is_alike or all(map(is_additive, columns))


def _take_x(sketch: Sketch) -> Key | None:
    answers, mark, keys = sketch.answers, sketch.answers["mark"], sketch.keys
    times = time_links(sketch.table)
    only_groups = all(sketch.column(key).kind == "category" for key in keys)
    spans = [f for f in sketch.filters if f.test == "between" and is_time(sketch.column(f))]
    if (
        sketch.is_course
        and times
        and only_groups
        and (not keys or mark != "line" or answers["top"] or spans or sketch.table.melted)
    ):
        sketch.weight *= 0.8 if times[1:] else 0.9
        return Key(times[0].column.name)
    if keys:
        sketch.weight *= 0.7 if mark == "line" and times and only_groups else 1
        best = min(keys, key=lambda key: _rank_as_x(sketch, key))
        is_sample = mark == "histogram" and sketch.measures and not answers["aggregate"]
        return None if is_sample and not sketch.is_continuous(best) else keys.pop(keys.index(best))
    if spans and sketch.measures and not (mark or answers["top"]):  # "rain from 2010 to 2020"
        return Key(spans[0].column)
    if mark in ("histogram", "line", "trend") or (mark == "spread" and sketch.measures):
        return None
    if colour := sketch.colour:
        sketch.colour = None
        return colour
    if (facet := sketch.facet) and (answers["aggregate"] or not sketch.measures):
        sketch.facet = None
        return facet
    is_listed = answers["top"] or (mark in ("bar", "pie") and not answers["aggregate"])
    return _row_names(sketch) if is_listed and sketch.measures else None


def _rank_as_x(sketch: Sketch, key: Key) -> int:
    mark, column = sketch.answers["mark"], sketch.column(key)
    if sketch.is_continuous(key):
        is_raw = mark in ("point", "relation") or not sketch.is_summary
        return 1 if sketch.is_course else 0 if is_raw else 2
    if is_time(column):
        return 0 if sketch.is_course else 2 if mark in ("bar", "heatmap", "pie") else 1
    return 1 if mark in ("point", "relation") and column.kind == "number" else 2


def _row_names(sketch: Sketch) -> Key | None:
    columns = (*sketch.table.index, *sketch.table.columns)
    names = [c for c in columns if c.kind == "category" and (c.unique or is_many(c))]
    is_readable = names and (sketch.answers["top"] or not is_many(names[0]))
    return Key(names[0].name) if is_readable else None


def _mark(sketch: Sketch) -> Mark:
    said, x, is_top = sketch.answers["mark"], sketch.x, sketch.answers["top"]
    is_sample = (
        not sketch.measures if x and sketch.is_continuous(x) else not (x or sketch.is_summary)
    )
    if said in ("histogram", "bar"):
        is_listed = said == "bar" and not x and 0 < (sketch.table.rows or 0) <= MOST_BARS
        return "histogram" if is_sample and not (is_listed or is_top) else "bar"
    if said and said not in IMPLIED_MARKS:
        return "histogram" if said == "point" and x and is_sample else cast(Mark, said)
    if is_top and not (x and is_time(sketch.column(x))):
        return "bar"
    if not x:
        return "line" if sketch.is_course else "histogram" if is_sample else "bar"
    if is_sample:
        return "histogram"
    if is_step(sketch.column(x)) and not (sketch.answers["binned"] or sketch.numbers):
        return "line"
    return _along_numbers(sketch, x) if sketch.is_continuous(x) else _along_groups(sketch, x)


def _along_numbers(sketch: Sketch, x: Key) -> Mark:
    column = sketch.column(x)
    if sketch.answers["binned"] or {Role.WIDTH, Role.BINS} & sketch.numbers.keys():
        return "bar"
    if sketch.is_summary and column.distinct <= MOST_BARS:
        return "line"
    if sketch.is_summary and not (sketch.keys or sketch.colour or sketch.facet):
        return "bar"
    is_sequence = column.ascending and column.unique and sketch.answers["mark"] != "relation"
    return "line" if sketch.is_course or is_sequence else "point"


def _along_groups(sketch: Sketch, x: Key) -> Mark:
    answers, column = sketch.answers, sketch.column(x)
    is_raw = sketch.measures and not sketch.is_summary
    if sketch.is_course:
        return "line"
    if is_time(column):
        is_ranked = answers["order"] not in ("", "name") or answers["layout"]
        return "bar" if is_ranked or x.width or x.period == "weekday" else "line"
    if is_raw and answers["mark"] == "spread":
        return "box"
    is_level = column.kind == "number" and not column.whole
    return "point" if is_raw and is_level and not answers["order"] else "bar"


def _as_histogram(sketch: Sketch) -> Mark:
    first = sketch.measures[0] if sketch.measures else None
    if first and not sketch.x and sketch.measures == [Measure(first.column)]:
        sketch.x, sketch.measures = Key(first.column), []
    column = sketch.x and sketch.column(sketch.x)
    is_countable = column and column.whole and column.distinct <= _MOST_COUNTED
    is_dense = column and column.filled >= 5 * column.distinct
    return "bar" if is_countable and is_dense and not sketch.numbers else "histogram"


def _share_out_keys(sketch: Sketch, mark: Mark) -> None:
    """To colour, then to panels."""
    has_no_colours = len(sketch.measures) > 1 or mark == "pie"
    for key in sketch.keys:
        is_for_panels = sketch.answers["panels"] and key is sketch.keys[-1] and not sketch.facet
        if is_many(sketch.column(key)) and (sketch.column(key).unique or not sketch.answers["top"]):
            if mark not in ("point", "histogram"):  # which show each row anyway
                sketch.leave_out(key.column)
        elif mark == "point" and sketch.colour and sketch.is_continuous(key) and not sketch.size:
            sketch.size = key.column
        elif not (sketch.colour or has_no_colours or is_for_panels):
            sketch.colour = key
        elif not sketch.facet:
            sketch.facet = key
        else:
            sketch.leave_out(key.column)
    if sketch.colour and has_no_colours:
        if sketch.facet:
            sketch.leave_out(sketch.colour.column)
        sketch.colour, sketch.facet = None, sketch.facet or sketch.colour
    x, colour = sketch.x, sketch.colour
    is_free = mark == "bar" and colour in sketch.keys and not sketch.answers["top"]
    if x and colour and is_free and sketch.groups(x) < MOST_GROUPS < sketch.groups(colour):
        sketch.x, sketch.colour = colour, x


def _drop_unreadable(sketch: Sketch) -> None:
    def readable(key: Key | None, most: int) -> Key | None:
        if key is None or sketch.answers["top"] or sketch.groups(key) <= most:
            return key
        sketch.leave_out(key.column)
        return None

    sketch.colour = readable(sketch.colour, _MOST_COLOURS)
    sketch.facet = readable(sketch.facet, _MOST_PANELS)
