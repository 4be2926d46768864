from codemend_lsp.documents.diffs import unified_diff
from codemend_lsp.documents.joined import Joined
from codemend_lsp.rewriting.change import Change

CELLS = Joined(["a = 1", "", "b = 2\nc = 3"], notebook=True)


def test_an_insertion_at_the_end_of_a_cell_stays_in_that_cell():
    assert CELLS.edited([Change(5, 5, "\nx")]).parts == ("a = 1\nx", "", "b = 2\nc = 3")


def test_an_empty_cell_can_be_written_to():
    assert CELLS.edited([Change(6, 6, "x")]).parts == ("a = 1", "x", "b = 2\nc = 3")


def test_a_change_across_cells_keeps_the_cells():
    assert CELLS.edited([Change(4, 11, "9")]).parts == ("a = 9", "", "2\nc = 3")


def test_finds_the_cell_of_a_line():
    assert CELLS.locate_line(4) == (2, 2)


def test_a_diff_counts_lines_within_the_cell():
    diff = unified_diff(CELLS, [Change(17, 18, "4")], cell_numbers=[1, 2, 5])
    assert diff == "@@ -1,2 +1,2 @@ cell 5\n b = 2\n-c = 3\n+c = 4"


def test_distant_changes_are_separate_hunks():
    script = Joined(["a\r\nb\r\nc\r\nd\r\ne\r\nf\x0cg"])
    diff = unified_diff(script, [Change(0, 0, "new\r\n"), Change(18, 18, "\r\nh")], [1], context=1)
    assert diff == "@@ -1,1 +1,2 @@\n+new\n a\n@@ -6,1 +7,2 @@\n f\x0cg\n+h"
