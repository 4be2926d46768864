import pytest

from codemend_lsp.syntax.lines import Lines


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 7), ("utf-16", 3), ("utf-32", 2)])
def test_counts_columns_in_the_encoding(encoding, column):
    lines = Lines("a\n😀字x")
    assert lines.position(4, encoding) == (1, column)
    assert lines.offset(1, column, encoding) == 4


def test_only_lf_crlf_and_cr_end_a_line():
    lines = Lines("a\r\nb\rc\f\u2028d\ne")
    assert [lines.offset(line, 0) for line in range(4)] == [0, 3, 5, 10]
    assert lines.position(8) == (2, 3)
    assert lines.line_span(6) == (5, 9)


def test_clamps_to_the_line_and_the_text():
    lines = Lines("ab\r\n\ncd")
    assert [lines.offset(0, 9), lines.offset(1, 1), lines.offset(7, 0)] == [2, 4, 7]
    assert lines.position(99) == (2, 2)


def test_never_splits_a_line_end_or_a_character():
    assert Lines("ab\r\nc").position(3) == (0, 2)
    assert Lines("😀").offset(0, 1, "utf-16") == 0
