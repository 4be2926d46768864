from hypothesis import given, settings
from hypothesis import strategies as st

from codemend_lsp.rewriting.change import Change, apply_changes, composed


def changes_of(data, text):
    cuts = sorted(data.draw(st.sets(st.integers(0, len(text)), max_size=6)))
    return [
        Change(
            start, data.draw(st.sampled_from([start, end])), data.draw(st.text("XY", max_size=3))
        )
        for start, end in zip(cuts[::2], cuts[1::2], strict=False)
    ]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data())
def test_two_edits_compose_into_one(data):
    text = "abcdefghijkl"
    first = changes_of(data, text)
    middle = apply_changes(text, first)
    second = changes_of(data, middle)
    assert apply_changes(text, composed(text, first, second)) == apply_changes(middle, second)
