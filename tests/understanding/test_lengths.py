from types import SimpleNamespace

import pytest

from codemend_lsp.understanding.lengths import bound_in, lengths_in, vector_file_in
from codemend_lsp.understanding.wish import Wish


def saying(text):
    return SimpleNamespace(wish=Wish(text))


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        ("8,6 cm wide", [(8.6, "cm")]),
        ("1,200x630px", [(1200, "px"), (630, "px")]),
        ("between 5 and 7 points", [(5, "pt"), (7, "pt")]),
        ("2 columns, 7.2 inches, at 300 dpi", [(7.2, "in")]),
        ("A5 landscape", [(210, "mm"), (148, "mm")]),
        ("at least 8 in every panel", [(8, "")]),
    ],
)
def test_lengths(text, lengths):
    assert [measure[:2] for measure in lengths_in(saying(text))] == lengths


def test_a_length_may_say_which_side_it_is():
    found = lengths_in(saying("60 mm tall with a width of 9 cm"))
    assert [measure.side for measure in found] == ["height", "width"]


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("≥8", "more"),
        ("no smaller than 8", "more"),
        ("9 pt or less", "less"),
        ("min 5, max 9", None),
        ("8 pt", None),
    ],
)
def test_a_number_may_be_bounded(text, bound):
    assert bound_in(saying(text)) == bound


def test_a_format_alone_names_no_file():
    assert vector_file_in(saying("as SVG")) == ("svg", "")
    assert vector_file_in(saying("to out/Fig1.pdf")) == ("pdf", "out/Fig1.pdf")
