import io
import re
from contextlib import chdir, redirect_stdout
from types import SimpleNamespace

import matplotlib
import pytest

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS
from codemend_lsp.facts.tables import Sources
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reshaper import reshape
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.reshapes import asked_in
from codemend_lsp.understanding.wish import Wish

IMPORTS = """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
"""
FERRY = """day,route,boat,riders,fare,delay_min
2023-11-06,Fjord,Alma,10,4.0,3
2023-11-06,Isle,Alma,20,6.0,6
2023-12-04,Fjord,Bris,30,5.0,0
2023-12-04,Isle,Bris,15,7.0,12
2023-12-23,Cape,Alma,5,9.0,30
2024-01-08,Fjord,Alma,80,3.0,9
2024-01-08,Isle,Bris,25,8.0,60
2024-01-20,Cape,Bris,15,10.0,15
"""
TAGS = {
    "s": Tag.SERIES,
    "e": Tag.SPARED_SERIES,
    "c": Tag.CONDITION,
    "v": Tag.VALUE,
    "t": Tag.TEXT,
    "x": Tag.X,
    "y": Tag.Y,
    "g": Tag.GROUP,
}


def wish(marked):
    """ "only {s:Fjord}", tagged as the model would."""
    text, parts = "", []
    for plain, tag, words in re.findall(r"([^{]*)(?:\{(\w):([^}]*)\})?", marked):
        text += plain + words
        parts += [(TAGS[tag], Span(len(text) - len(words), len(text)))] if tag else []
    return Wish(text, tuple(parts))


def edited(code, folder, request, versions=UNKNOWN_VERSIONS):
    """`request` is a label, perhaps `/manner`, and the marked words."""
    action, _, words = request.partition(" ")
    label, _, manner = action.partition("/")
    script = Reader().read(code)
    plot = Plot(script, script.figure_at(None), (), Sources(folder), versions)
    found = next(reshape(plot, label, manner.replace("_", " ") or "on", asked_in(wish(words))))
    return apply_changes(code, found.changes)


def drawn(code, folder):
    matplotlib.use("agg")
    import matplotlib.pyplot as plt

    with chdir(folder), redirect_stdout(io.StringIO()):
        exec(code, {"__name__": "__main__"})
    figure = plt.gcf()
    plt.close("all")
    return [seen(ax) for ax in figure.axes]


def seen(ax):
    """What a panel shows, as plain data."""

    def tick(axis, at):
        places = list(axis.get_ticklocs())
        texts = axis.get_major_formatter().format_ticks(places)
        return texts[min(range(len(places)), key=lambda i: abs(places[i] - at))]

    def numbers(values):
        return [None if v != v else round(float(v), 2) for v in values]

    bars = []
    for series in ax.containers:
        flat = getattr(series, "orientation", None) == "horizontal"
        for bar in series if hasattr(series, "orientation") else ():
            at = bar.get_center()[int(flat)]
            size = bar.get_width() if flat else bar.get_height()
            order = -at if flat and not ax.yaxis_inverted() else at
            bars.append((order, tick(ax.yaxis if flat else ax.xaxis, at), *numbers([size]), bar))
    bars.sort(key=lambda bar: round(bar[0], 6))
    lines = [
        line
        for line in ax.lines
        if len(line.get_xydata()) and line.get_xydata()[0, 0] != line.get_xydata()[-1, 0]
    ]
    legend = ax.get_legend()
    return SimpleNamespace(
        ax=ax,
        bars=[bar[1:3] for bar in bars],
        patches=[bar[3] for bar in bars],
        lines=[numbers(line.get_xydata()[:, 1]) for line in lines],
        xs=[numbers(line.get_xydata()[:, 0]) for line in lines],
        points=[
            [tuple(numbers(p)) for p in c.get_offsets()]
            for c in ax.collections
            if type(c).__name__ == "PathCollection"
        ],
        slices={
            w.get_label(): round((w.theta2 - w.theta1) / 3.6)
            for w in ax.patches
            if hasattr(w, "theta1")
        },
        legend=[text.get_text() for text in legend.get_texts()] if legend else [],
        labels=(ax.get_xlabel(), ax.get_ylabel()),
        title=ax.get_title(),
    )


@pytest.fixture
def after(tmp_path):
    """The first panel of some code after requests, with `.code` and all `.panels`."""
    (tmp_path / "ferry.csv").write_text(FERRY)

    def apply(code, *requests, versions=UNKNOWN_VERSIONS):
        table = "df = pd.read_csv('ferry.csv', parse_dates=['day'])\n" * ("df" in code)
        code = IMPORTS + table + code + "\n"
        for request in requests:
            code = edited(code, tmp_path, request, versions)
        panels = drawn(code, tmp_path)
        return SimpleNamespace(**vars(panels[0]), code=code, panels=panels)

    return apply
