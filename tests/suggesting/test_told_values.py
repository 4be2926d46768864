import pytest

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER, Asking

ONE = """import matplotlib.pyplot as plt
days, depth, snow = [1, 2], [3, 4], [5, 6]
fig, ax = plt.subplots()
ax.plot(days, depth, color="red")
ax.set_xlabel("time")
ax.set_title("Depth")
"""
TWO = """import matplotlib.pyplot as plt
fig, (left, right) = plt.subplots(1, 2)
for sample in samples:
    left.hist(sample)
right.plot([1, 2])
right.set_ylabel("Load")
"""


def first(request, code):
    return next(SUGGESTER.suggest(Query(Reader().read(code), request)))


def edited(request, code):
    return apply_changes(code, first(request, code).changes)


def test_that_colour_is_the_one_told_of():
    request = "Our slides are #202020. Give the figure background this colour."
    assert 'facecolor="#202020"' in edited(request, ONE)


def test_a_colour_that_is_to_change_is_not_the_new_one():
    assert '"red"' not in edited(
        "The line is red at the moment. I hate that colour, change it.", ONE
    )


def test_a_label_restated_with_its_unit_is_not_doubled():
    assert 'set_xlabel("Time (h)")' in edited("the x label needs units: Time (h)", ONE)


def test_that_axis_is_in_the_panel_of_the_wish_before():
    code = edited("make the histograms green and label that y axis Cases", TWO)
    assert 'left.set_ylabel("Cases")' in code
    assert 'right.set_ylabel("Load")' in code


def test_a_width_in_units_of_the_data_is_no_size_of_the_figure():
    code = edited("Use the same bins for both histograms, 5 ms wide from 0 to 300.", TWO)
    assert "bins=np.arange(0, 300 + 5 / 2, 5)" in code
    assert "tight_layout" not in code


@pytest.mark.parametrize(
    ("wish", "code"),
    [
        ("titles: Sizes, Growth", TWO),
        ('Title it "A dry year", with the old title as a subtitle', ONE),
        ("Add snow as grey bars on a second y axis on the right", ONE),
    ],
)
def test_an_edit_that_drops_what_was_told_is_not_sure(wish, code):
    assert first(wish, code).score < 0.7


@pytest.mark.parametrize(
    ("request_", "size"),
    [
        ("make the figure twice as wide as it is tall", "(8, 4)"),
        ("make the figure twice as tall as it is wide", "(6, 12)"),
        ("make the figure twice as wide", "(12, 4)"),
    ],
)
def test_one_side_may_be_measured_by_the_other(request_, size):
    code = ONE.replace("subplots()", "subplots(figsize=(6, 4))")
    assert f"figsize={size}" in Asking().changed(code, request_)
