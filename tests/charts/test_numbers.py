"""Random charts of random tables: the figure's numbers against a computation without pandas."""

import csv
import statistics
from collections import defaultdict
from datetime import date, timedelta
from itertools import accumulate
from random import Random

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pytest

from codemend_lsp.facts.chart import Chart, Filter, Key, Measure, Top
from codemend_lsp.facts.tables import Sources
from codemend_lsp.planning.charts.writing import code_for
from codemend_lsp.tables.files import read_file

matplotlib.use("agg")
IMPORTS = (
    "import calendar\nimport matplotlib.pyplot as plt\nimport numpy as np\n"
    "import pandas as pd\nimport seaborn as sns\n"
)
KIND, SITE, DAY, COST, MASS, ROOMS = (
    'it\'s "kind"',
    "Größe/site",
    "day",
    "cost ($)",
    "class",
    "rooms",
)
AGGREGATES = {
    "sum": sum, "mean": statistics.mean, "median": statistics.median, "min": min, "max": max,
    "distinct": lambda values: len(set(values)),
}  # fmt: skip


def random_rows(random):
    kinds, sites = ["a", "b c", "D", "é", "f"], ["north", "south", "east", "west", "up"]
    sites = sites[: random.choice([2, 3, 5])]
    return [
        {
            KIND: random.choice(kinds),
            SITE: random.choice(sites),
            DAY: date(2020, 1, 1) + timedelta(random.randrange(900)),
            COST: round(random.uniform(1, 3000), 2),
            MASS: None if random.random() < 0.05 else round(random.uniform(1, 50), 3),
            ROOMS: random.randint(1, 4),
        }
        for _ in range(random.randint(150, 250))
    ]


def saved(rows, folder, random):
    """With dates, and perhaps costs, as text."""
    days, cost = random.choice(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y"]), random.choice(["{}", "${:,}"])
    with (folder / "t.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(r | {DAY: r[DAY].strftime(days), COST: cost.format(r[COST])} for r in rows)
    return read_file("read_csv", "t.csv", {}, Sources(folder))


FILTERS = {
    Filter(KIND, "in", ("a", "é", "D")): lambda row: row[KIND] in ("a", "é", "D"),
    Filter(KIND, "not in", ("b c",)): lambda row: row[KIND] != "b c",
    Filter(COST, ">", (400,)): lambda row: row[COST] > 400,
    Filter(ROOMS, "between", (2, 4)): lambda row: 2 <= row[ROOMS] <= 4,
    Filter(DAY, "in", (2020, 2021), "year"): lambda row: row[DAY].year < 2022,
    Filter(DAY, "<=", ("2021-11",)): lambda row: row[DAY] < date(2021, 12, 1),
    Filter(DAY, ">", ("2020Q1",)): lambda row: row[DAY] >= date(2020, 4, 1),
}
MEASURES = {
    Measure(COST): lambda row: row[COST],
    Measure(MASS): lambda row: row[MASS],
    Measure(COST, "/", MASS): lambda row: row[MASS] and row[COST] / row[MASS],
    Measure(COST, "+", ROOMS, 0.001, 2, "k"): lambda row: (row[COST] + row[ROOMS]) / 1000 + 2,
}
KEYS = {
    Key(KIND): lambda row: row[KIND],
    Key(SITE): lambda row: row[SITE],
    Key(ROOMS): lambda row: row[ROOMS],
    Key(COST, width=1000): lambda row: row[COST] // 1000,
    Key(DAY, "year"): lambda row: row[DAY].year,
    Key(DAY, "quarter"): lambda row: (row[DAY].year, (row[DAY].month - 1) // 3),
    Key(DAY, "weekday"): lambda row: row[DAY].weekday(),
    None: lambda row: None,
}


def random_chart(random):
    def sometimes(value, chance=0.3):
        return value if random.random() < chance else None

    mark = random.choice(
        ["bar", "bar", "bar", "line", "line", "pie", "heatmap", "point", "box", "histogram"]
    )
    x, colour, facet = random.sample([key for key in KEYS if key], 3)
    parts = {
        "colour": colour if mark == "heatmap" else sometimes(colour, 0.5 * (mark != "pie")),
        "facet": sometimes(facet),
        "filters": tuple(random.sample(list(FILTERS), random.choice([0, 0, 1, 2]))),
        "sideways": mark in ("bar", "box", "histogram") and random.random() < 0.3,
    }
    measures = (random.choice(list(MEASURES)),)
    if mark == "histogram":
        return Chart("df", mark, Key(MASS, width=sometimes(5)), **parts)
    if mark in ("point", "box"):
        return Chart("df", mark, Key(MASS) if mark == "point" else x, measures, **parts)
    aggregate = random.choice(["count", *AGGREGATES])
    if mark == "line":
        parts["transform"] = random.choice([None, "running total", "index", "share"])
    if mark == "bar":
        parts["transform"], parts["stacked"] = sometimes("share"), random.random() < 0.4
        parts["order"] = random.choice([None, "ascending", "descending"])
        if aggregate in ("sum", "mean") and not parts["transform"]:
            parts["top"] = sometimes(Top(2, random.random() < 0.3, random.random() < 0.5), 0.6)
    return Chart("df", mark, x, () if aggregate == "count" else measures, aggregate, **parts)


def grouped(chart, rows, *keys):
    measure = MEASURES[chart.measures[0]] if chart.measures else lambda row: 1
    if chart.is_ratio_of_sums:

        def measure(row):
            return row[MASS] and (row[COST], row[MASS])

    groups = defaultdict(list)
    for row in rows:
        if measure(row) is not None:
            groups[tuple(key(row) for key in keys)].append(measure(row))
    return groups


def summary(chart, rows):
    """By panel, colour and x."""
    aggregate, x = AGGREGATES.get(chart.aggregate, len), KEYS[chart.x]
    if chart.is_ratio_of_sums:

        def aggregate(pairs):
            return sum(cost for cost, _ in pairs) / sum(mass for _, mass in pairs)

    if top := chart.top:
        totals = {key: aggregate(values) for (key,), values in grouped(chart, rows, x).items()}
        kept = sorted(totals, key=totals.get, reverse=not top.smallest)[: top.count]
        rows = [row for row in rows if top.other or x(row) in kept]

        def x(row):
            return str(KEYS[chart.x](row)) if KEYS[chart.x](row) in kept else "Other"

    groups = grouped(chart, rows, KEYS[chart.facet], KEYS[chart.colour], x)
    return {key: aggregate(groups[key]) for key in sorted(groups)}


def transformed(chart, values):
    is_share = chart.transform == "share" or chart.mark == "pie"
    series = defaultdict(list)
    for (panel, colour, x), value in values.items():
        series[panel, x if is_share and chart.colour else colour].append(value)
    for run in series.values():
        if is_share:
            yield from (100 * value / sum(run) for value in run)
        elif chart.transform == "index":
            yield from (100 * value / run[0] for value in run)
        else:
            yield from accumulate(run) if chart.transform else run


def expected(chart, rows):
    rows = [row for row in rows if all(FILTERS[kept](row) for kept in chart.filters)]
    if chart.aggregate:
        return list(transformed(chart, summary(chart, rows)))
    if chart.mark == "box":
        keys = (KEYS[key] for key in (chart.facet, chart.colour, chart.x))
        return list(map(statistics.median, grouped(chart, rows, *keys).values()))
    rows = [row for row in rows if row[MASS] is not None]
    if chart.mark == "histogram":
        return list(map(len, grouped(chart, rows, KEYS[chart.facet]).values()))
    return [row[MASS] * MEASURES[chart.measures[0]](row) for row in rows]


def shown(chart, ax):
    lengths = [
        p.get_width() if chart.sideways else p.get_height()
        for c in ax.containers
        if isinstance(c, tuple)
        for p in c
    ]
    if chart.mark == "box":  # a median follows its whiskers and caps
        medians = [n for n in ax.lines if len(n.get_xydata()) == 2 and n.get_ls() == "-"][4::5]
        return [line.get_xydata()[0, int(not chart.sideways)] for line in medians]
    return {
        "bar": lambda: lengths,
        "histogram": lambda: [sum(lengths)],
        "line": lambda: [y for line in ax.lines for y in line.get_ydata()],
        "pie": lambda: [(wedge.theta2 - wedge.theta1) / 3.6 for wedge in ax.patches],
        "heatmap": lambda: [v for image in ax.images for v in image.get_array().compressed()],
        "point": lambda: [
            x * y for c in ax.collections for x, y in np.ma.filled(c.get_offsets(), np.nan)
        ],
    }[chart.mark]()


def present(values):
    values = np.ma.filled(np.ma.array(values, float), np.nan)
    return np.sort(values[np.isfinite(values) & (values != 0)])


@pytest.mark.parametrize("seed", range(40))
def test_the_figure_shows_what_the_chart_says(seed, tmp_path, monkeypatch):
    random = Random(seed)
    rows, chart = random_rows(random), random_chart(random)
    table = saved(rows, tmp_path, random)
    code = code_for(chart, table, seaborn=random.choice(["no", "no", "asked"])).text
    monkeypatch.chdir(tmp_path)
    plt.close("all")
    exec(f"{IMPORTS}df = pd.read_csv('t.csv')\n{code}", {})
    drawn = present([value for ax in plt.gcf().axes for value in shown(chart, ax)])
    wanted = present(expected(chart, rows))
    if chart.transform == "running total":  # it stays level where a series has no rows
        drawn, wanted = np.unique(drawn.round(5)), np.unique(wanted.round(5))
    assert len(wanted)
    np.testing.assert_allclose(drawn, wanted, rtol=1e-4, err_msg=code)


@pytest.mark.parametrize(
    ("filters", "heights"), [((), [3, 0, 0, 4]), ((Filter("day", "in", (1, 4), "month"),), [3, 4])]
)
def test_a_line_of_sums_drops_where_a_period_has_no_rows(filters, heights, tmp_path, monkeypatch):
    (tmp_path / "t.csv").write_text("day,fee\n2022-01-03,1\n2022-01-20,2\n2022-04-15,4\n")
    chart = Chart("df", "line", Key("day", "month"), (Measure("fee"),), "sum", filters=filters)
    code = code_for(chart, read_file("read_csv", "t.csv", {}, Sources(tmp_path)), seaborn="no").text
    monkeypatch.chdir(tmp_path)
    plt.close("all")
    exec(f"{IMPORTS}df = pd.read_csv('t.csv')\n{code}", {})
    drawn = list(plt.gca().lines[0].get_ydata())
    plt.close("all")
    assert drawn == heights
