from itertools import pairwise

import pytest

from codemend_lsp.features.comments import comment_request, without_comment
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.basics import Span


def granted(marked, inserted="", cells=()):
    """`|` marks where the suggestion inserts its text."""
    text = marked.replace("|", "")
    changes = [Change(marked.index("|"), marked.index("|"), inserted)] if inserted else []
    comment = Span(text.index("#? ask"), text.index("#? ask") + len("#? ask"))
    merged = without_comment(text, comment, changes, cells)
    assert all(a.end <= b.start for a, b in pairwise(merged))
    return apply_changes(text, merged)


@pytest.mark.parametrize(
    ("before", "inserted", "after"),
    [
        ("a\n  #? ask\nb\n", "", "a\nb\n"),
        ("a\r\n#? ask", "", "a"),
        ("#? ask", "", ""),
        ("a  #? ask\nb", "", "a\nb"),
        ("a  #? ask|\nb", "\nnew", "a\nnew\nb"),
        ("a|\n#? ask\nb", "\nnew", "a\nnew\nb"),
        ("a\n|#? ask\nb", "new\n", "a\nnew\nb"),
        ("a\n#? ask|\nb", "\nnew", "a\nnew\nb"),
        ("a\n#? ask\n|b", "new\n", "a\nnew\nb"),
    ],
)
def test_the_comment_goes_and_leaves_no_gap(before, inserted, after):
    assert granted(before, inserted) == after


def test_the_joint_between_cells_is_not_removed():
    assert granted("a\n#? ask\nb", cells=(0, 9)) == "a\nb"
    assert granted("a\n#? ask\nb", cells=(0, 2, 9)) == "a\n\nb"


def test_a_comment_inside_rewritten_code_goes_too():
    text = "f(a,  #? ask\n  b)"
    merged = without_comment(text, Span(6, 12), [Change(2, 16, "a,  #? ask\n  c")])
    assert apply_changes(text, merged) == "f(a,  \n  c)"


@pytest.mark.parametrize(
    "comment",
    [
        "#!/usr/bin/env python",
        "# %% Plot",
        "# noqa: E501",
        "# type: ignore",
        "# plt.grid()",
        "# ---",
    ],
)
def test_pragmas_and_code_set_aside_are_no_requests(comment):
    assert comment_request(Reader().read(comment), 2) is None


def test_a_hash_in_a_string_is_no_request():
    assert comment_request(Reader().read("x = '#? add a grid'"), 9) is None
