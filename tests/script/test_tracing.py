import pytest

HELPER = """\
def draw(panel, title):
    panel.set_title(title)
fig, (left, right) = plt.subplots(1, 2)
draw(left, "Linear")
draw(title="Cubic", panel=right)
"""


def names(panels):
    return [panel.expression for panel in panels]


def functions(script):
    return [[call.function for call in figure.calls] for figure in script.figures]


def test_a_helper_stands_for_its_callers_panels(read):
    (figure,) = read(HELPER).figures
    panel = figure.calls[0].panel
    assert (panel.expression, panel.many, panel.made) == ("panel", True, None)
    assert panel.members == figure.panels
    assert [use.strings for use in figure.uses] == [("Linear",), ("Cubic",)]


def test_the_cursor_in_a_helper_finds_the_callers_figure(read):
    assert read(HELPER).figure_at(HELPER.index("set_title")).expression == "fig"


def test_a_helpers_fallback_figure_is_not_made_when_it_is_given_axes(read):
    code = "def f(ax=None):\n    if ax is None:\n        _, ax = plt.subplots()\n    ax.plot(x)\n"
    (figure,) = read(code + "fig, a = plt.subplots()\nf(a)").figures
    assert names(figure.calls[0].panel.members) == ["a"]


def test_a_helper_that_uses_pyplot_draws_on_each_current_panel(find):
    code = "def f():\n    plt.plot(x)\nplt.subplot(121)\nf()\nplt.subplot(122)\nf()"
    assert [panel.cell for panel in find(code, "plt.plot").panel.members] == [(0, 0), (0, 1)]


def test_methods_share_the_axes_on_self(read):
    code = "class A:\n def f(self):\n  self.p.plot(x)\n def __init__(self):\n  self.p = plt.gca()"
    assert functions(read(code)) == [["plt.plot", "plt.gca"]]


def test_recursion_ends(read):
    code = "def f(ax):\n    ax.plot(x)\n    f(ax)\nf(plt.gca())"
    assert functions(read(code)) == [["plt.plot"]]


@pytest.mark.parametrize(
    ("code", "cells"),
    [
        ("_, a = plt.subplots(2, 2)\nfor p in a[:, 0]: p.plot(x)", [(0, 0), (1, 0)]),
        ("_, a = plt.subplots(2, 2)\nfor i in r: a[1, i].plot(x)", [(1, 0), (1, 1)]),
        ("_, a = plt.subplots(2, 2)\nfor row in a:\n row[1].plot(x)", [(0, 1), (1, 1)]),
        ("_, a = plt.subplots(3)\nfor p, n in zip(a, 'ab'): p.plot(x)", [(0, 0), (1, 0)]),
        ("_, (a, b) = plt.subplots(2)\nfor p in (b, a): p.plot(x)", [(1, 0), (0, 0)]),
        ("_, a = plt.subplots(2)\nfor i in r:\n p = a[i]\n p.plot(x)", [(0, 0), (1, 0)]),
        ("_, a = plt.subplots(2)\ni = 0\nfor n in r:\n a[i].plot(x)\n i += 1", [(0, 0), (1, 0)]),
        ("_, a = plt.subplot_mosaic('AB')\nfor k, p in a.items(): p.plot(x)", [(0, 0), (0, 1)]),
        ("f, a = plt.subplots(2)\nfor p in f.axes: p.plot(x)", [(0, 0), (1, 0)]),
    ],
)
def test_a_loop_variable_stands_for_panels_in_turn(find, code, cells):
    panel = find(code, "plt.plot").panel
    assert [member.cell for member in panel.members] == cells
    assert panel.many
    assert panel.scope[-1].kind == "for"


@pytest.mark.parametrize(
    ("code", "cell"),
    [
        ("plt.subplot(2, 2, 3)\nplt.plot(x)", (1, 0)),
        ("plt.subplot(211)\nplt.subplot(212)\nplt.subplot(211)\nplt.plot(x)", (0, 0)),
        ("plt.subplot2grid((3, 3), (1, 2))\nplt.plot(x)", (1, 2)),
        ("f = plt.figure()\ng = f.add_gridspec(2, 3)\nf.add_subplot(g[-1, 1:]).plot(x)", (1, 1)),
        ("from matplotlib.gridspec import GridSpec as G\nplt.subplot(G(2, 2)[1]).plot(x)", (0, 1)),
        ("_, a = plt.subplots(2)\nplt.sca(a[0])\nplt.plot(x)", (0, 0)),
        ("n = 3\n_, a = plt.subplots(ncols=n)\na[-1].plot(x)", (0, 2)),
    ],
)
def test_knows_the_cell_of_a_panel(find, code, cell):
    assert find(code, "plt.plot").panel.cell == cell


def test_naming_the_current_axes_keeps_the_panel(read):
    script = read("plt.plot(x)\nax = plt.gca()\nax.grid()")
    (panel,) = script.figures[0].panels
    assert script.text[slice(*panel.made.span)] == "ax = plt.gca()"
    assert {call.panel for call in script.calls} == {panel}


@pytest.mark.parametrize(
    ("code", "sizes"),
    [
        ("plt.plot(x)\nplt.savefig(f)\nplt.title(t)", [3]),
        ("plt.plot(x)\nplt.show()\nplt.close()\nplt.plot(y)", [3, 1]),
        ("_, a = plt.subplots()\nplt.show()\nplt.plot(y)\na.grid()", [3, 1]),
        ("plt.figure(1)\nplt.figure(2)\nplt.figure(1)\nplt.plot(x)", [3, 1]),
        ("plt.figure()\ndf.plot()", [1, 1]),
        ("plt.figure()\ndf['a'].plot()", [2]),
        ("plt.figure()\ndf.groupby('a')['b'].mean().plot.bar()", [2]),
        ("plt.figure()\nsns.histplot(df)", [2]),
        ("plt.figure()\nsns.relplot(df)\nplt.title(t)", [1, 2]),
        ("plt.plot(x)\n# %%\nplt.title(t)", [2]),
    ],
)
def test_where_one_figure_gives_way_to_the_next(read, code, sizes):
    assert [len(figure.calls) for figure in read(code).figures] == sizes


def test_named_axes_carry_on_into_the_next_cell(read):
    first = "_, a = plt.subplots()\n"
    script = read(first + "a.grid()\nplt.plot(x)", [0, len(first)])
    assert functions(script) == [["plt.subplots", "plt.grid"], ["plt.plot"]]


def test_a_seaborn_grid_is_reached_through_its_result(read):
    (figure,) = read("g = sns.relplot(df, col='a')\ng.set_titles(t)").figures
    made, titles = figure.calls
    assert (titles.function, titles.source) == ("sns.relplot.set_titles", made)
    assert (figure.expression, figure.array, made.panel.many) == ("g.figure", "g.axes.flat", True)
    assert names(read("g = sns.relplot(df)").figures[0].panels) == ["g.ax"]


@pytest.mark.parametrize(
    ("code", "marker"),
    [
        ("df.plot(subplots=True)", "trait:panels"),
        ("plt.gca().twinx().plot(x)", "trait:twin"),
        ("plt.subplots(subplot_kw={'projection': 'polar'})", "trait:polar"),
        ("plt.figure().add_subplot(projection='3d')", "trait:3d"),
        ("sns.catplot(df, kind='bar')", "sns.catplot:bar"),
    ],
)
def test_marks_the_context(read, code, marker):
    script = read(code)
    assert marker in script.context(script.figure_at(None))


def test_a_method_draws_on_the_axes_that_it_is_handed(read):
    code = """class Model:
    def draw(self, ax):
        ax.plot(self.y)
fig, ax = plt.subplots()
Model().draw(ax)
ax.legend()
"""
    assert {"plt.plot", "plt.legend"} <= {c.function for c in read(code).figure_at(None).calls}


def test_a_returned_figure_takes_the_call_chained_to_it(read):
    code = "def chart():\n    fig, ax = plt.subplots()\n    return fig\nchart().savefig('a.png')\n"
    assert functions(read(code)) == [["plt.subplots", "plt.savefig"]]
