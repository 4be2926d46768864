import pytest

from codemend_lsp.checks.seen.faults import LEGIBILITY, faults_in
from codemend_lsp.checks.seen.looking import faults
from codemend_lsp.checks.seen.mending import Goal, mend

SMALL = "fig, ax = plt.subplots(figsize=(4, 3))\n"
DAYS = '["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"]'
CROSSING = 'ax.plot([0, 1], [0, 1], label="Up")\nax.legend(loc="upper right")\n'


def repaired(figure, name):
    """The lines that the repair writes. It must leave nothing to report."""
    finding = next(found for found in faults(figure.script, figure.draw) if found.name == name)
    changes = finding.repairs[0].changes
    assert finding.evident == (name in LEGIBILITY)
    assert [fault.why for fault in faults_in(figure.sight(changes)) if fault.certain] == []
    return figure.added(changes)


@pytest.mark.parametrize(
    "code",
    [
        'plt.bar(["a", "b"], [1, 2], label="A")\nplt.title("T")\nplt.legend()',
        "plt.plot(range(100))\nplt.xlim(20, 30)",
        'plt.imshow([[0, 9]], cmap="Greys")\nplt.text(1, 0, "9", color="white")',
        'for name in "abcd":\n    plt.plot([0, ord(name)], label=name)\nplt.legend()',
        SMALL
        + 'ax.barh(["A very long name indeed"], [1])\nfig.savefig("a.png", bbox_inches="tight")',
    ],
    ids=["bars", "close-up", "white on dark", "default colours", "cropped"],
)
def test_a_sound_figure_has_no_fault(plot, code):
    figure = plot(code)
    assert faults(figure.script, figure.draw) == []


def test_a_layout_is_all_that_a_cut_label_gets(plot):
    figure = plot(SMALL + 'ax.barh(["A rather long name"], [1])')
    assert repaired(figure, "text-cut-off") == ["fig.tight_layout()"]


def test_names_are_turned_in_the_call_that_sets_them(plot):
    figure = plot(
        SMALL + f"ax.bar(range(6), 1)\nax.set_xticks(range(6), {DAYS})\nfig.tight_layout()"
    )
    assert repaired(figure, "text-overlaps") == [
        f'ax.set_xticks(range(6), {DAYS}, rotation=45, ha="right")'
    ]


def test_a_long_title_is_broken_evenly(plot):
    title = "Rain fell on more days this spring than in any before"
    figure = plot(SMALL + f'ax.plot([1, 2])\nax.set_title("{title}")')
    assert repaired(figure, "text-cut-off")[0] == (
        r'ax.set_title("Rain fell on more days this\nspring than in any before")'
    )


def test_a_legend_goes_to_a_free_corner(plot):
    assert repaired(plot(SMALL + CROSSING), "legend-on-data") == ['ax.legend(loc="upper left")']


def test_what_is_spared_stays_where_it_is(plot):
    figure = plot(SMALL + CROSSING)
    assert mend(figure.script, figure.draw, figure.draw(), 0, Goal(spared={"legend"})) is None


def test_small_type_is_raised_in_its_variable(plot):
    figure = plot('SIZE = 4\nplt.plot([1, 2])\nplt.xlabel("x", fontsize=SIZE)')
    assert repaired(figure, "type-too-small") == ["SIZE = 8"]


def test_names_beside_points_are_moved_apart(plot):
    code = """
        plt.scatter([0, 0.01, 1], [0, 0.01, 1])
        for name, at in [("Ames", 0), ("Bath", 0.01), ("Cork", 1)]:
            plt.text(at, at, name)
    """
    assert "xytext=offsets.get(name, (0, 0))" in repaired(plot(code), "text-overlaps")[-1]


def test_a_pie_is_turned_until_its_thin_slices_have_room(plot):
    code = 'plt.pie([2, 2, 96], labels=["Apricots", "Cherries", "Apples"], startangle=72)'
    (call, *_) = repaired(plot(code), "text-overlaps")
    assert "startangle=72" not in call
    assert "labeldistance" not in call


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("data-squashed", 'plt.bar(list("abcd"), [2, 3, 4, 9000])', 'plt.yscale("log")'),
        (
            "data-outside-limits",
            'plt.plot([5, 6], label="A")\nplt.ylim(0, 1)',
            "plt.ylim(0, None)",
        ),
        (
            "series-hidden",
            'plt.plot([1, 2], label="A")\nplt.plot([1, 2], label="B")',
            'plt.plot([1, 2], label="B", linestyle="--")',
        ),
        (
            "colours-alike",
            'plt.plot([1, 2], "r", label="A")\nplt.plot([0, 1], c="red", label="B")\nplt.legend()',
            "plt.plot([1, 2], ",
        ),
        (
            "colour-blind-unsafe",
            'plt.plot([1, 2], "r", label="A")\nplt.plot([0, 1], "g", label="B")\nplt.legend()',
            'plt.plot([1, 2], label="A", color="#',
        ),
        ("too-faint", 'plt.plot([1, 2], color="ivory", label="A")', "plt.plot([1, 2], color="),
    ],
)
def test_faults_of_the_data_have_repairs_that_are_not_evident(plot, name, code, line):
    assert repaired(plot(code), name)[0].startswith(line)


def test_a_plot_of_nothing_is_reported_at_its_call(plot):
    figure = plot("rows = []\nplt.plot(rows)")
    (finding,) = faults(figure.script, figure.draw)
    assert (finding.name, figure.text[slice(*finding.span)]) == ("empty-figure", "plt.plot(rows)")


def test_a_caption_below_the_figure_is_moved_inside(plot):
    figure = plot(SMALL + 'ax.plot([1, 2])\nfig.text(0.5, -0.05, "Own count", ha="center")')
    assert repaired(figure, "text-cut-off")[0].startswith('fig.text(0.5, 0.01, "Own count"')


def test_names_at_the_ends_of_lines_stay_beside_them(plot):
    code = 'for end, name in [(1, "Alder"), (1.02, "Birch"), (3, "Cedar")]:\n'
    figure = plot(SMALL + code + "    ax.plot([0, 9], [0, end])\n    ax.text(9.2, end, name)")
    finding = next(f for f in faults(figure.script, figure.draw) if f.name == "text-overlaps")
    notes = [t for t in figure.sight(finding.repairs[0].changes).texts if t.role == "note"]
    assert all(note.box.left >= note.anchor[0] for note in notes)
    assert notes[0].box.bottom < notes[1].box.bottom < notes[2].box.bottom


def test_the_minor_labels_of_a_short_log_axis_are_turned_too(plot):
    figure = plot(SMALL + "ax.semilogx([1, 8], [1, 2])")
    assert 'which="both"' in repaired(figure, "text-overlaps")[0].replace("'", '"')
