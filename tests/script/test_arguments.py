import pytest


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("plt.plot(y)", ["y"]),
        ("plt.plot(y, 'ro')", ["y", "fmt"]),
        ("f = 'ro'\nplt.plot(y, f)", ["y", "fmt"]),
        ("plt.plot(x, y, 'ro', lw=2)", ["x", "y", "fmt", "linewidth"]),
        ("plt.plot('a', 'b', data=df)", ["x", "y", "data"]),
        ("plt.plot(*xy, 'ro')", ["", ""]),
        ("plt.contourf(z, 20)", ["Z", "levels"]),
        ("plt.legend(['a'])", ["labels"]),
    ],
)
def test_names_each_argument(read, code, names):
    assert [argument.name for argument in read(code).calls[0].arguments] == names


def test_follows_a_value_through_its_variable(find):
    value = find("w, h = 2, 3\nplt.plot(x, lw=w)", "plt.plot").argument("linewidth").value
    assert (value.text, value.literal, value.origin.text, value.shared) == ("w", 2, "2", False)


@pytest.mark.parametrize("other", ["print(w)", "print(f'{w}')", "print(f'{2 * w}')"])
def test_knows_when_other_code_reads_the_variable(find, other):
    assert find(f"w = 2\nplt.plot(x, lw=w)\n{other}", "plt.plot").argument("linewidth").value.shared


def test_a_variable_that_may_hold_either_of_two_values_has_no_origin(find):
    code = "w = 1\nif bold:\n    w = 3\nplt.plot(x, lw=w)"
    assert find(code, "plt.plot").argument("linewidth").value.origin is None


def test_a_half_typed_keyword_has_an_empty_value(find):
    assert find("plt.plot(x, color=)", "plt.plot").argument("color").value.span == (18, 18)


def test_an_unclosed_call_ends_at_its_last_argument(read):
    call = read("plt.plot(x, y\nplt.show()").calls[0]
    assert (call.closed, call.parens) == (False, (8, 13))


def test_a_huge_list_is_a_vector_without_items(read):
    script = read("y = [" + "1.5, " * 50_000 + "]\nplt.xticks(y)")
    assert script.calls[0].arguments[0].value.origin.items == ()
    assert [variable.kind for variable in script.variables(None)] == ["vector"]


@pytest.mark.parametrize(
    ("header", "variables"),
    [
        ("for c in ['r', 'g']:", {"c": ("r", "g")}),
        ("for i, (d, c) in enumerate(zip(ds, 'rg')):", {"i": (0, 1), "d": (), "c": ("r", "g")}),
        ("s = {'a': x, 'b': y}\nfor k, v in s.items():", {"k": ("a", "b"), "v": ()}),
    ],
)
def test_knows_what_a_loop_runs_through(find, header, variables):
    assert find(f"{header}\n    plt.plot(x)", "plt.plot").statement.blocks[0].variables == variables
