import pytest

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS
from codemend_lsp.facts.tables import Sources
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reshaper import reshape
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.reshapes import asked_in
from codemend_lsp.understanding.wish import Wish

LOOP = """for route, part in df.groupby("route"):
    plt.plot(part["day"], part["riders"], label=route)"""
LISTS = """for name, run in {"a": [1, 9, 2], "b": [8, 3, 7]}.items():
    plt.plot(run, label=name)"""


@pytest.mark.parametrize(
    ("code", "request_", "lines"),
    [
        (LOOP, "keep-only the routes that {c:finish over 20}", [[10, 30, 80], [20, 15, 25]]),
        (LOOP, "leave-out routes whose mean is {c:under 25}", [[10, 30, 80]]),
        (LOOP, "keep-only values {c:over 12}", [[30, 80], [20, 15, 25]]),
        (LISTS, "keep-only curves that start {c:below 5}", [[1, 9, 2]]),
        (LISTS, "leave-out lines that peak {c:above 8}", [[8, 3, 7]]),
        (
            "sns.lineplot(df, x='day', y='riders', hue='route')",
            "keep-only routes that end {c:above 30}",
            [[10, 30, 80]],
        ),
        (
            "df.pivot(index='day', columns='route', values='riders').ffill().bfill().plot()",
            "keep-only routes that start {c:above 15}",
            [[20, 15, 15, 25, 25]],
        ),
    ],
)
def test_a_condition_on_whole_lines_keeps_all_their_points(after, code, request_, lines):
    assert after(code, request_).lines == lines


def test_separate_calls_are_declined(after):
    with pytest.raises(Declined, match="Name those"):
        after("plt.plot([1, 9])\nplt.plot([8, 3])", "keep-only lines that end {c:above 5}")


def test_an_unknown_condition_on_lines_is_not_sure():
    script = Reader().read("import matplotlib.pyplot as plt\n" + LISTS)
    plot = Plot(script, script.figure_at(None), (), Sources(), UNKNOWN_VERSIONS)
    wish = Wish("curves that remain over 2", ((Tag.CONDITION, Span(19, 25)),))
    found = next(reshape(plot, "keep-only", "on", asked_in(wish)))
    assert found.sureness < 0.7 and found.unread == ("curves that remain",)
