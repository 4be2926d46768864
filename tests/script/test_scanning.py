from hypothesis import given, settings
from hypothesis import strategies as st

from codemend_lsp.script.reader import Reader

PIECES = st.sampled_from(
    [
        "plt.plot(x, lw=2)", "fig, ax = plt.subplots(2)", "ax[0].bar(", "plt.show()", "x = ", "ax",
        "def f(ax):", "for a in ax:", "else:", "class A:", "f(ax)", "import pylab", "df.plot",
        "\n", "\n", "\n    ", "\r\n", "\r", "\t", "\f", " ", "\\", ";", ",", ":", "=", ".", "#",
        "(", ")", "[", "]", "{", "}", "'", '"', '"""', 'f"{', "%%bash", "# %%", "!", "😀",
    ]
)  # fmt: skip
CODE = st.lists(PIECES, max_size=25).map("".join)


def facts(script):
    offsets = range(0, len(script.text) + 1, 7)
    return (
        [(call.span, call.elements, call.statement.line) for call in script.calls],
        [(script.comment_at(at), script.typing_at(at)) for at in offsets],
        [variable.name for variable in script.variables(None)],
        (script.modules, script.import_end, script.body_start, script.strings),
    )


@settings(derandomize=True, deadline=None, max_examples=150)
@given(CODE, CODE, CODE, CODE)
def test_any_edited_text_reads_as_a_fresh_one_does(before, old, new, after):
    reader = Reader()
    reader.read(before + old + after)
    edited = before + new + after
    assert facts(reader.read(edited)) == facts(Reader().read(edited))
