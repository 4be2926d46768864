import pytest

from codemend_lsp.catalog.versions import OLDEST, Versions
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.porting import TooNew, ported
from codemend_lsp.rewriting.unfit import AlreadySo
from codemend_lsp.script.reader import Reader

IMPORTS = "import matplotlib.pyplot as plt\nimport seaborn as sns\n"
NEWEST = Versions((3, 11), (3, 1), (0, 13))


def port(marked, versions=OLDEST):
    """The edit writes what stands between the two bars."""
    before, written, after = (IMPORTS + marked).split("|")
    edit = [Change(len(before), len(before), written)]
    changes = ported(Reader().read(before + after), edit, versions).changes
    return apply_changes(before + after, changes).removeprefix(IMPORTS)


@pytest.mark.parametrize(
    ("marked", "older"),
    [
        ("plt.boxplot(d|, orientation='horizontal'|)", "plt.boxplot(d, vert=False)"),
        ("x = 1|\nplt.boxplot(d, tick_labels=names)|", "x = 1\nplt.boxplot(d, labels=names)"),
        ("sns.violinplot(x=a|, density_norm=how|)", "sns.violinplot(x=a, scale=how)"),
        (
            "sns.barplot(x=a|, err_kws={'color': 'red', 'linewidth': 1}|)",
            "sns.barplot(x=a, errcolor='red', errwidth=1)",
        ),
        (
            "sns.boxplot(x='a', boxprops=dict(alpha=0.5)|, fill=False|)",
            "sns.boxplot(x='a', boxprops=dict(alpha=0.5, facecolor='none'))",
        ),
        (
            "sns.boxplot(t, x='a'|, hue='a', palette='Set2', legend=False|)",
            "sns.boxplot(t, x='a', palette='Set2')",
        ),
        (
            "b = plt.colorbar(i)|\nb.long_axis.labelpad = 9|",
            "b = plt.colorbar(i)\nb.ax.yaxis.labelpad = 9",
        ),
        (
            "b = plt.colorbar(i, location='top')|\nb.long_axis.labelpad = 9|",
            "b = plt.colorbar(i, location='top')\nb.ax.xaxis.labelpad = 9",
        ),
        (
            "sns.boxplot(t, x='a'|, hue=t['a'], palette='Set2', legend=False|)",
            "sns.boxplot(t, x='a', palette='Set2')",
        ),
        (
            "sns.barplot(t, x='a', hue='b', ax=left|, legend=False|)  # both",
            "sns.barplot(t, x='a', hue='b', ax=left)  # both\nleft.get_legend().remove()",
        ),
        ("t = s|.resample('3ME').sum()|", "t = s.resample('3M').sum()"),
    ],
)
def test_the_older_spelling_is_written_only_for_older_libraries(marked, older):
    assert port(marked) == older
    assert port(marked, NEWEST) == port(marked, Versions()) == marked.replace("|", "")


def test_an_older_spelling_brings_its_import():
    code = port("fig, ax = plt.subplots()|\nax.xaxis.minorticks_on()|")
    assert "import matplotlib.ticker as mticker" in code
    assert code.endswith("ax.xaxis.set_minor_locator(mticker.AutoMinorLocator())")


@pytest.mark.parametrize(
    "marked",
    [
        "fig, axs = plt.subplots(2)|\nfig.align_titles()|",
        "plt.streamplot(x, y, u, v|, num_arrows=2|)",
        "sns.catplot(t, x='a', kind='violin'|, gap=0.2|)",
        "sns.countplot(x=a|, stat='percent'|)",
        "plt.imshow(z|, cmap='berlin'|)",
        "SHADES = |'berlin'|\nplt.imshow(z, cmap=SHADES)",
        "|plt.style.use('petroff10')\n|plt.plot(x)",
        "options = dict(alpha=1|, hatchcolor='red'|)\nplt.bar(x, y, **options)",
        "t = plt.title('a')|\nt.set_language('sr')|",
    ],
)
def test_what_has_no_older_spelling_is_not_offered(marked):
    assert port(marked, NEWEST) == marked.replace("|", "")
    with pytest.raises(TooNew, match=r"needs (matplotlib 3|seaborn 0)\.\d+ or later"):
        port(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "plt.plot(x|, linewidth=2|)\nplt.legend()",
        "plt.plot(x)|\nplt.minorticks_on()|",
        "plt.plot(x|, label='berlin'|)",
        "plt.bar(x, y, hatchcolor='red'|, linewidth=2|)",
        "sns.boxplot(t, x='a'|, hue='b'|)",
    ],
)
def test_the_rest_is_left_as_it_is(marked):
    assert port(marked) == marked.replace("|", "")


def test_each_library_is_judged_by_its_own_version():
    assert "fill" in port("sns.violinplot(x=a|, fill=False|)", OLDEST._replace(seaborn=(0, 13)))
    assert "side" in port("plt.violinplot(d|, side='low'|)", OLDEST._replace(matplotlib=(3, 9)))


def test_an_edit_that_older_libraries_do_by_themselves():
    with pytest.raises(AlreadySo):
        port("sns.barplot(t, x='a', y='b'|, hue='a', legend=False|)")


def test_an_edit_imports_no_library_that_is_not_installed():
    edit, bare = [Change(0, 0, "import seaborn as sns\n")], Versions((3, 11))
    with pytest.raises(TooNew, match="needs seaborn in"):
        ported(Reader().read("x = 1\n"), edit, bare)
    assert ported(Reader().read("import pandas as pd\n"), edit, bare).changes == tuple(edit)
