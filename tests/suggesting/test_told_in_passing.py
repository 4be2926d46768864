"""What a request or its script has settled already is neither dropped nor done twice."""

import pytest

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER

LINES = """import matplotlib.pyplot as plt
north = [1, 2, 4]
south = [2, 3, 3]
plt.plot(north, label="North")
plt.plot(south, label="South")
plt.xlabel("depth")
plt.legend()
"""
UNLABELLED = LINES.replace(', label="North"', "").replace(', label="South"', "")
MATRIX = """import numpy as np
import matplotlib.pyplot as plt
kinds = ["oak", "elm"]
counts = np.array([[9, 2], [1, 7]])
fig, ax = plt.subplots()
ax.imshow(counts)
for i in range(2):
    for j in range(2):
        ax.text(j, i, counts[i, j])
"""


def first(request, code):
    row = next(SUGGESTER.suggest(Query(Reader().read(code), request)))
    return row, apply_changes(code, row.changes)


def test_a_new_guide_kept_out_of_the_legend_leaves_the_other_entries():
    row, edited = first("Draw a horizontal line at 3. It should not appear in the legend.", LINES)
    assert "axhline(3" in edited
    assert "_nolegend_" not in edited
    assert not row.unread


def test_an_empty_legend_gets_the_names_that_the_complaint_gives():
    request = "plt.legend() shows nothing, they are 'Leeds' and 'York'"
    _, edited = first(request, UNLABELLED)
    assert edited == LINES.replace("North", "Leeds").replace("South", "York")


def test_cells_that_have_values_do_not_get_them_twice():
    _, edited = first("Normalise each row, and print the cell values with three decimals", MATRIX)
    assert edited.count("ax.text(") == 1
    assert ":.3f}" in edited
    assert not list(SUGGESTER.suggest(Query(Reader().read(MATRIX), "write the cell values")))


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        ("The rows are seasons and the columns are sites. Label the axes Season and Site.", MATRIX),
        ("Nobody reads the y axis here. Hide its ticks and numbers.", LINES),
    ],
)
def test_an_axis_told_of_earlier_is_not_overruled_with_confidence(request_, code):
    row, edited = first(request_, code)
    is_wrong = 'xlabel("Season' in edited or "xticks([])" in edited
    assert not is_wrong or row.score < 0.7


def test_names_for_one_side_of_a_matrix_are_a_guess_where_no_side_is_said():
    row, edited = first("show the kinds as tick labels", MATRIX)
    assert "set_yticks" in edited or row.score < 0.7


def test_a_quoted_warning_names_no_series():
    row, edited = first('I get "No artists with labels found to put in legend"', UNLABELLED)
    assert 'label="north"' in edited
    assert row.score > 0.7
