import pytest

from codemend_lsp.rewriting.unfit import Declined

NAMED = """(wind,) = plt.plot([1, 2], [4, 1], label="wind")
(sun,) = plt.plot([1, 2], [2, 3], label="sun")
(coal,) = plt.plot([1, 2], [9, 8], label="coal")
"""
LISTED = NAMED + 'plt.legend([wind, sun, coal], ["wind", "sun", "coal"])'
GATHERED = """power = {"wind": [4, 1], "sun": [2, 3]}
lines = []
for name, values in power.items():
    (line,) = plt.plot([1, 2], values, label=name)
    lines.append(line)
"""


def test_a_difference_keeps_the_place_of_a_listed_artist(after):
    plot = after(LISTED, "difference-of-series {s:coal} minus {s:wind}")
    assert (plot.lines[-1], plot.legend[-1]) == ([5, 7], "coal \N{MINUS SIGN} wind")
    assert len(plot.legend) == len(plot.lines)


def test_merged_series_take_their_new_name_into_a_listed_legend(after):
    plot = after(LISTED, "merge-the-rest {s:wind} and {s:sun} into {t:green}")
    assert (plot.lines, plot.legend) == ([[6, 4], [9, 8]], ["green", "coal"])


def test_a_dropped_series_leaves_a_sum_of_artists(after):
    code = """one = plt.plot([1, 2], label="wind")
other = plt.plot([3, 4], label="sun")
lines = one + other
plt.legend(lines, [line.get_label() for line in lines])"""
    assert after(code, "leave-out {s:sun}").legend == ["wind"]


def test_a_legend_of_gathered_artists_goes_by_labels_once_they_are_summed(after):
    plot = after(GATHERED + "plt.legend(handles=lines)", "sum-up-series")
    assert plot.lines == [[6, 4]] and len(plot.legend) == 1


def test_artists_that_other_code_needs_are_not_taken_away(after):
    with pytest.raises(Declined, match="uses lines"):
        after(GATHERED + "lines[1].set_color('red')", "sum-up-series")
    with pytest.raises(Declined, match="uses sun"):
        after(NAMED + "colour = sun.get_color()", "leave-out {s:sun}")
