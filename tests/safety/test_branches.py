"""An edit holds whichever branch draws the figure."""

import pytest

HEAD = "import matplotlib.pyplot as plt\nx, y, z = load()\nfig, ax = plt.subplots()\n"
SCALES = HEAD + "if log:\n    ax.semilogy(x, y)\nelse:\n    ax.plot(x, y)\n"
SMOOTH = HEAD + "if smooth:\n    ax.plot(x, soft(y))\nelse:\n    ax.plot(x, y)\nax.plot(x, z)\n"


def test_the_line_is_styled_in_every_branch(mend):
    assert mend(SCALES, "make the line red") == SCALES.replace("(x, y)", '(x, y, color="red")')


def test_the_cases_of_a_match_are_branches(mend):
    code = HEAD + "match kind:\n  case 1:\n    ax.bar(x, y)\n  case _:\n    ax.plot(x, y)\n"
    assert mend(code, "make it red") == code.replace("(x, y)", '(x, y, color="red")')


def test_rival_calls_count_as_one_line(mend):
    assert mend(SMOOTH, "make the second line red") == SMOOTH.replace("z)", 'z, color="red")')
    assert mend(SMOOTH, "remove the second line") == SMOOTH.replace("ax.plot(x, z)\n", "")


def test_what_follows_the_branches_is_written_once(mend):
    labelled = SCALES.replace("(x, y)", '(x, y, label="y")')
    assert mend(SCALES, "add a legend") == labelled + "ax.legend()\n"


def test_every_branch_gets_the_title(mend):
    code = HEAD + 'ax.plot(x, y)\nif a:\n    ax.set_title("A")\nelse:\n    ax.set_title("B")\n'
    assert mend(code, 'title "C"') == code.replace('"A"', '"C"').replace('"B"', '"C"')


def test_a_total_holds_only_what_one_run_draws(mend):
    code = SCALES + "ax.plot(x, z)\n"
    edited = mend(code, "as percentages of the total")
    totals = [line for line in edited.splitlines() if line.startswith("    total = ")]
    assert len(totals) == 2
    assert all(line.count("+") == 1 for line in totals)


def test_an_edit_for_one_branch_says_so(ask):
    code = HEAD + "if a:\n    ax.imshow(z)\nelse:\n    ax.plot(x, y)\n"
    row = ask(code, "use the magma colormap")[0]
    assert row.title.endswith("for the branch `if a`")
    assert row.score < 0.7


@pytest.mark.parametrize("header", ["for k in range(2):", "while more():"])
def test_in_a_loop_both_branches_draw(mend, header):
    code = HEAD + header + "\n  if k:\n    ax.plot(x, y, label='up')\n"
    code += "  else:\n    ax.plot(x, z, label='model')\n"
    assert mend(code, "make model red") == code.replace("'model'", "'model', color='red'")


def test_a_statement_for_the_whole_figure_serves_every_branch(ask):
    code = HEAD + "if a:\n    ax.bar(x, y)\nelse:\n    ax.plot(x, y)\nax.set_xlim(0, 1)\n"
    row = ask(code, "add a grid")[0]
    assert (row.title, len(row.changes)) == ("Show a grid", 1)
    assert row.score > 0.9


def test_a_cursor_in_one_branch_points_at_its_rival_too(ask):
    row = ask(SMOOTH, "make this line red", SMOOTH.index("plot(x, y)"))[0]
    assert [SMOOTH[: change.start][-6:] for change in row.changes] == ["oft(y)", "t(x, y"]


@pytest.mark.parametrize("end", ["  # why", " "])
def test_a_branch_reaches_to_the_end_of_its_line(mend, end):
    edited = mend(SCALES.replace("(x, y)", "(x, y)" + end), "mark the mean")
    assert edited.count(f"(x, y){end}\n    ax.axhline(") == 2
