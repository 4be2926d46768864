import pytest

from codemend_lsp.errors import Refusal
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.limits import MOST_CHARACTERS

PLT = "import matplotlib.pyplot as plt\n"


def calls(code):
    """Each plotting call with the name of its panel."""
    found = Reader().read(code).calls
    return [(call.function, call.panel and call.panel.expression) for call in found]


def elements(code):
    script = Reader().read(PLT + code)
    return script.context(script.figure_at(None))


@pytest.mark.parametrize(
    "code",
    [
        "import matplotlib.pyplot as p\np.xlabel('a')",
        "from matplotlib import pyplot\npyplot.xlabel('a')",
        "import matplotlib.pyplot\nmatplotlib.pyplot.xlabel('a')",
        "from matplotlib.pyplot import xlabel as name\nname('a')",
        "from pylab import *\nxlabel('a')",
        "def f():\n    import pylab\n    pylab.xlabel('a')",
        "plt.gca().set_xlabel('a')",
    ],
)
def test_follows_any_way_of_importing(code):
    assert calls(code) == [("plt.xlabel", None)]


@pytest.mark.parametrize(
    ("code", "panel"),
    [
        ("fig, a = plt.subplots()\na.plot(x)", "a"),
        ("fig, a = plt.subplots()\nplt.plot(x)", "a"),
        ("fig, a = plt.subplots(2, 2)\na[1][0].plot(x)", "a[1, 0]"),
        ("fig, a = plt.subplots(2, 2)\na = a.ravel()\na[3].plot(x)", "a[3]"),
        ("fig, ((a, b), (c, d)) = plt.subplots(2, 2)\nc.plot(x)", "c"),
        ("fig, a = plt.subplots(n)\nfor i, p in enumerate(a):\n    p.plot(x)", "p"),
        ("fig, a = plt.subplots(3)\nfor i in range(3):\n    a[i].plot(x)", "a[i]"),
        ("fig, a = plt.subplot_mosaic('AB')\na['B'].plot(x)", "a['B']"),
        ("a = plt.gca()\nb = a.twinx()\nb.plot(x)", "b"),
        ("def draw(ax):\n    ax.plot(x)", "ax"),
        ("def draw(p):\n    p.plot(x)\nfig, a = plt.subplots()\ndraw(a)", "p"),
        ("def new():\n    f, a = plt.subplots()\n    return f, a\ng, b = new()\nb.plot(x)", "b"),
        ("class A:\n    def draw(self):\n        self.ax.plot(x)", "self.ax"),
    ],
)
def test_knows_which_panel_a_call_draws_on(code, panel):
    assert ("plt.plot", panel) in calls(PLT + code)


@pytest.mark.parametrize(
    ("code", "element"),
    [
        ("ax.plot(x, lw=2)", "plt.plot@linewidth"),
        ("ax.plot(x, lw=2)", "plt.plot@0"),
        ("plt.bar(x, y, 0.5)", "plt.bar@width"),
        ("kw = {'ls': ':'}\nplt.plot(x, **kw)", "plt.plot@linestyle"),
        ("plt.title(t, bbox=dict(pad=5))", "plt.title@bbox@pad"),
        ("t = plt.title(s); t.set_bbox(dict(pad=5))", "plt.title.set_bbox@pad"),
        ("plt.legend().get_frame().set_alpha(0)", "plt.legend.get_frame.set_alpha"),
        ("ax.set(xlabel='a')", "plt.xlabel"),
        ("ax.xaxis.set_major_locator(a)", "plt.gca.xaxis.set_major_locator"),
        ("ax.spines['top'].set_visible(False)", "plt.gca.spines.set_visible"),
        ("df.groupby('a').mean().plot.bar(stacked=True)", "df.plot@stacked"),
        ("df.plot(kind='bar')", "df.plot:bar"),
        ("import seaborn as s\ns.heatmap(a, annot=True)", "sns.heatmap@annot"),
        ("plt.rcParams['font.size'] = 9\nplt.plot(x)", "plt.rcParams.update@font.size"),
    ],
)
def test_names_elements_as_the_paper_does(code, element):
    assert element in elements(code)


@pytest.mark.parametrize(
    "code",
    [
        "model = Tree()\nmodel.plot()",
        "'a b'.title()",
        "button.grid(row=1)",
        "plt = Printer()\nplt.plot(x)",
        '"""plt.plot(x)"""\n# plt.plot(y)',
        "import plotly.express as px\nfig = px.line(a)\nfig.show()",
    ],
)
def test_look_alikes_are_not_plotting_calls(code):
    assert calls(code) == []


@pytest.mark.parametrize(
    "line",
    [
        "plt.plot(x, color=)",
        "plt.plot(x,",
        "plt.plot(x, label='abc",
        'plt.plot(x, label=rf"$\\{n}$")',
        'plt.plot(x, label=f"{a["k"]}")',
        "match a:\n    case 1: plt.plot(x)",
        "with (a as f, b as g):\n    plt.plot(x)",
        '!echo """\n%time y\nplt.plot(x)',
        "def broken(:\nplt.plot(x)",
        "\f\nplt.plot(x)  # \u2028",
    ],
)
def test_unfinished_and_unusual_code_loses_no_call(line):
    assert calls(f"\ufeff{PLT}{line}\nplt.show()\n") == [("plt.plot", None), ("plt.show", None)]


def test_show_and_the_end_of_a_cell_end_a_figure():
    assert len(Reader().read("plt.plot(x)\nplt.show()\nplt.bar(x, y)").figures) == 2
    assert len(Reader().read("plt.plot(x)\nplt.bar(x, y)", [0, 12]).figures) == 2


def test_an_edited_buffer_reads_as_a_fresh_one_does():
    reader, text = Reader(), PLT + "plt.plot(x)\nplt.title('a')\nplt.show()\n"
    for edited in (
        text,
        text.replace("(x)", "(x, '''"),
        text.replace("plt.plot", "\nplt.bar"),
        text,
    ):
        spans = [call.span for call in reader.read(edited).calls]
        assert spans == [call.span for call in Reader().read(edited).calls]


def test_lists_the_data_and_the_columns_that_a_script_shows():
    code = "n = 3\nx = np.arange(n) * 2\nt = pd.DataFrame({'a': x})\nt['b'] = 1"
    found = [(v.name, v.kind, v.columns) for v in Reader().read(code).variables(None)]
    assert found == [("n", "number", ()), ("x", "vector", ()), ("t", "table", ("a", "b"))]


def test_refuses_a_script_past_the_limit():
    with pytest.raises(Refusal, match="limit"):
        Reader().read("#" * (MOST_CHARACTERS + 1))
