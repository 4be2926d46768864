import pytest

from codemend_lsp.checks.seen import granting, requirements
from codemend_lsp.checks.seen.aims import Aims
from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.source import Source
from codemend_lsp.checks.seen.styling.canvas import Length, Side
from codemend_lsp.checks.seen.styling.measures import Rule

LOOP = """
RUNS = [("A", 1, "tab:red"), ("B", 2, "tab:green"), ("C", 3, "tab:brown")]
for name, slope, colour in RUNS:
    plt.plot([0, slope], color=colour, label=name)
plt.legend()
"""
TABLE = "import pandas as pd\ndf = pd.DataFrame({'a': [1, 2], 'b': [3, 4], 'g': ['u', 'v']})\n"


def exactly(amount, unit):
    return Side(Length(amount, unit), Length(amount, unit))


def by_reading(figure, requirement):
    editor = Editor(Source(figure.script, figure.script.figures[0]))
    requirement.meet(editor)
    return editor.changes()


def met(figure, requirement):
    """The lines that reading alone writes. The drawn figure must bear them out."""
    changes = by_reading(figure, requirement)
    assert any(requirement.breaches(figure.sight()))
    assert list(requirement.breaches(figure.sight(changes))) == []
    return figure.added(changes)


def test_a_width_keeps_its_unit_and_the_proportions(plot):
    figure = plot(
        'plt.figure(figsize=(8, 6))\nplt.plot([1])\nplt.savefig("a.pdf", bbox_inches="tight")'
    )
    assert met(figure, requirements.Size(exactly(120, "mm"))) == [
        "plt.figure(figsize=(120 / 25.4, 3.54))",
        'plt.savefig("a.pdf")',
    ]


def test_a_width_leaves_the_height_that_was_required_before(plot):
    figure = plot("plt.figure(figsize=(8, 50 / 25.4))\nplt.plot([1])")
    assert met(figure, requirements.Size(exactly(9, "cm"))) == [
        "plt.figure(figsize=(9 / 2.54, 50 / 25.4))"
    ]


def test_pixels_count_at_the_resolution_of_the_file(plot):
    figure = plot('plt.plot([1])\nplt.savefig("a.png", dpi=200)')
    size = requirements.Size(exactly(1000, "px"), exactly(600, "px"))
    assert met(figure, size) == ["plt.figure(figsize=(1000 / 200, 600 / 200))"]


def test_only_the_sizes_below_a_floor_change_where_they_are_set(plot):
    code = """
        SIZES = {"title": 14, "axis": 7}
        plt.rcParams["xtick.labelsize"] = 6
        plt.plot([1], label="A")
        plt.title("T", fontsize=SIZES["title"])
        plt.xlabel("x", fontsize=SIZES["axis"])
        plt.legend(prop={"size": "x-small"})
    """
    assert met(plot(code), requirements.TypeSizes(Rule(9))) == [
        'SIZES = {"title": 14, "axis": 9}',
        'plt.rcParams["xtick.labelsize"] = 9',
        'plt.legend(prop={"size": 9})',
    ]


def test_a_ceiling_reaches_the_title_that_follows_the_base_size(plot):
    assert met(plot('plt.plot([1])\nplt.title("T")'), requirements.TypeSizes(Rule(0, 8))) == [
        *("plt.rcParams.update({", '"font.size": 8,', '"axes.titlesize": 8,', "})")
    ]


def test_line_widths_cover_the_frame_and_the_ticks(plot):
    added = met(plot("plt.plot([1, 2], lw=0.3)"), requirements.LineWidths(Rule(1)))
    assert added[-1] == "plt.plot([1, 2], lw=1)"


def test_colours_are_replaced_in_the_table_that_holds_them(plot):
    (runs,) = met(plot(LOOP), requirements.ColourblindSafe())
    assert runs.startswith("RUNS = ")
    assert "tab:" not in runs


@pytest.mark.parametrize("requirement", [requirements.SecondCue(), requirements.GreySafe()])
@pytest.mark.parametrize(
    "code",
    [
        LOOP,
        'plt.bar(0, 1, color="r", label="A")\nplt.bar(1, 1, color="g", label="B")\nplt.legend()',
        TABLE + "df.plot.bar(color=['red', 'green'])",
    ],
    ids=["loop", "bars", "table"],
)
def test_series_differ_without_colour(plot, code, requirement):
    assert met(plot(code), requirement)


def test_a_table_of_colours_that_is_worked_out_gets_new_ones(plot):
    figure = plot("""
        COLOURS = {name: plt.cm.tab10(n) for n, name in zip((2, 3), "ab")}
        for name in "ab":
            plt.plot([0, ord(name)], color=COLOURS[name], label=name)
        plt.legend()
    """)
    (added,) = met(figure, requirements.ColourblindSafe())
    assert added.startswith('COLOURS = COLOURS | dict(zip(COLOURS, ["#0072B2", ')


def test_a_name_keeps_its_colour_in_every_panel(plot):
    code = """
        fig, axs = plt.subplots(1, 2)
        for ax, names in zip(axs, ["ab", "bc"]):
            for name in names:
                ax.plot([0, ord(name)], label=name)
    """
    assert met(plot(code), requirements.OnePalette())


def test_one_palette_takes_the_columns_of_a_table_behind_its_accessor(plot):
    code = """
        import pandas as pd
        df = pd.DataFrame({"a": [1, 2], "b": [2, 1]})
        fig, (left, right) = plt.subplots(1, 2)
        df.plot.bar(ax=left)
        df[["b", "a"]].plot.bar(ax=right)
    """
    assert met(plot(code), requirements.OnePalette())


def test_a_vector_file_keeps_the_name_of_the_bitmap(plot):
    figure = plot('plt.plot([1])\nplt.savefig("rain.png")')
    assert met(figure, requirements.EditableVector("svg")) == [
        'plt.rcParams["svg.fonttype"] = "none"',
        'plt.savefig("rain.svg")',
    ]


def test_measuring_finishes_what_reading_cannot_know(plot):
    figure = plot('plt.style.use("seaborn-v0_8-paper")\nplt.plot([1])\nplt.xlabel("x")')
    aims = Aims(requirements=(requirements.TypeSizes(Rule(10)),))
    draft = granting.Draft(figure.script, figure.draw, 0, (), figure.draw())
    draft = granting.meeting(draft, aims, figure.sight())
    assert min(text.size for text in draft.sight.texts) == 10
    assert "findobj" not in draft.script.text
