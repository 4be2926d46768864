import pytest


@pytest.mark.parametrize(
    ("code", "parameter", "path", "word"),
    [
        ("plt.plot(x, |)", None, (), ""),
        ("plt.plot(x, lin|\nplt.show()", None, (), "lin"),
        ("plt.plot(x,\n    |", None, (), ""),
        ("plt.plot(x, ls=|", "linestyle", (), ""),
        ("plt.plot(x, color='r|e')", "color", (), "'re'"),
        ("plt.plot(x, color='re|\nplt.show()", "color", (), "'re"),
        ("plt.plot(x, y, 'r|')", "fmt", (), "'r'"),
        ("plt.title(t, bbox=dict(pa|))", None, ("bbox",), "pa"),
        ("plt.title(t, bbox={'pa|'})", None, ("bbox",), "'pa'"),
        ("plt.title(t, bbox={'facecolor': 'w|", "facecolor", ("bbox",), "'w"),
        ("plt.bar(x, y, color=['red', 'b|'])", "color", (), "'b'"),
        ("df.plot.bar(sta|", None, (), "sta"),
    ],
)
def test_tells_what_is_being_typed(marked, code, parameter, path, word):
    script, cursor = marked(code)
    typing = script.typing_at(cursor)
    assert (typing.parameter, typing.path) == (parameter, path)
    assert script.text[slice(*typing.span)] == word


def test_lists_the_parameters_already_given(marked):
    script, cursor = marked("plt.plot(x, y, lw=2, |, c='r')")
    assert script.typing_at(cursor).given == {"x", "y", "linewidth", "color"}


@pytest.mark.parametrize(
    "code", ["print(|)", "plt.plot(np.sin(|))", "plt.plot(x)|", "plt.plot(x,  # a|\n    y)"]
)
def test_nothing_is_typed_outside_a_plotting_call(marked, code):
    script, cursor = marked(code)
    assert script.typing_at(cursor) is None
