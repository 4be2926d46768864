import pytest

FIGURE = "fig, ax = plt.subplots()\nax.set_title('{}')\nplt.show()\n"
MANY = "".join(FIGURE.format(number) for number in range(100))


def title(figure):
    return next(c.arguments[0].value.literal for c in figure.calls if c.function == "plt.title")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("|x = 1\nplt.title('a')\nplt.show()\nplt.title('b')", "a"),
        ("plt.title('a')\nplt.show()\nx = 1|\nplt.title('b')", "a"),
        ("plt.title('a')\nplt.show()\nplt.title('b'|)", "b"),
        ("plt.title('a')\ndef f():\n    # |\n    plt.title('b')", "b"),
        ("def f():\n    plt.title('a')\ndef g():\n    pass|\nplt.title('b')", "a"),
        ("plt.title('a')\n@cell|\ndef f():\n    plt.title('b')", "b"),
        ("# |\ndef f():\n    plt.title('a')", "a"),
    ],
)
def test_finds_the_figure_at_or_near_the_cursor(marked, code, expected):
    script, cursor = marked(code)
    assert title(script.figure_at(cursor)) == expected


def test_without_a_cursor_takes_the_last_figure_that_draws(read):
    assert title(read("plt.plot(x)\nplt.title('a')\nplt.figure()").figure_at(None)) == "a"
    assert read("print(1)").figure_at(None) is None
    assert read("").figure_at(0) is None


def test_a_long_script_gives_the_same_figures_piecemeal_as_whole(read):
    script = read(MANY)
    found = script.figure_at(MANY.index("'50'"))
    assert title(found) == "50"
    assert script.figures[50] is found
    assert list(script.last_figures()) == list(script.figures[::-1])


@pytest.mark.parametrize("cursor", ["first =", "first.grid"])
def test_a_figure_is_followed_across_a_long_script(read, cursor):
    code = f"_, first = plt.subplots()\n{MANY}first.grid()\n{MANY}"
    calls = read(code).figure_at(code.index(cursor)).calls
    assert [call.function for call in calls] == ["plt.subplots", "plt.grid"]


def test_style_calls_belong_to_no_figure(read):
    script = read("import seaborn as s\ns.set()\nplt.rcParams['font.size'] = 9\nplt.plot(x)")
    assert [call.function for call in script.style_calls] == ["sns.set", "plt.rcParams.update"]
    assert [call.function for call in script.figures[0].calls] == ["plt.plot"]
