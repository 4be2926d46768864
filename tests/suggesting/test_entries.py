import pytest
from matplotlib.colors import to_hex

from codemend_lsp.planning.action import Action
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.entries import plan
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER
from training.evaluation.judging import drawn

HEAD = "import matplotlib.pyplot as plt\nimport pandas as pd\nimport seaborn as sns\n"
SERIES = {
    "calls": """plt.plot([1, 2], label="Oak", color="red")
plt.plot([2, 3], label="Ash")
plt.plot([3, 5], label="Elm")
plt.legend()
""",
    "loop": """inks = {"Oak": "red", "Ash": "blue", "Elm": "green"}
for turn, tree in enumerate(["Oak", "Ash", "Elm"]):
    plt.plot([turn, 4], label=tree, color=inks[tree])
plt.legend()
""",
    "helper": """def draw(values, tree, ink):
    plt.plot(values, label=tree, color=ink)
draw([1, 2], "Oak", "red")
draw([2, 3], "Ash", "blue")
draw([3, 5], "Elm", "green")
plt.legend()
""",
    "columns": """table = pd.DataFrame({"Oak": [1, 2], "Ash": [2, 3], "Elm": [3, 5]})
table.plot()
""",
}
CATEGORIES = {
    "bars": 'plt.bar(["Oak", "Ash", "Elm"], [2, 9, 4], color=["red", "blue", "green"])\n',
    "pie": 'plt.pie([2, 9, 4], labels=["Oak", "Ash", "Elm"])\n',
}


def edited(code, request, label):
    query = Query(Reader().read(HEAD + code), request)
    intent = SUGGESTER.main_intent(query)
    (row,) = plan(query, intent, Action(query.scenes(intent)[0], label))
    return apply_changes(HEAD + code, row.changes)


def names_and_colours(code):
    with drawn(code) as drawing:
        ax = drawing.figures[-1].axes[0]
        texts = ax.get_legend().get_texts() if ax.lines else ax.texts or ax.get_xticklabels()
        colours = [line.get_color() for line in ax.lines] or [p.get_fc() for p in ax.patches]
        return [text.get_text() for text in texts], list(map(to_hex, colours))


@pytest.mark.parametrize("code", (SERIES | CATEGORIES).values(), ids=SERIES | CATEGORIES)
def test_only_the_one_named_is_renamed(code):
    names, colours = names_and_colours(edited(code, 'rename Ash to "Rowan"', "rename-series"))
    assert names == ["Oak", "Rowan", "Elm"]
    assert colours == names_and_colours(HEAD + code)[1]


def test_a_name_that_selects_rows_of_a_file_is_changed_only_where_it_is_shown():
    code = """rows = pd.read_csv("trees.csv")
for tree in ["Oak", "Ash"]:
    plt.plot(rows[rows.tree == tree].height, label=tree)
plt.legend()
"""
    new = edited(code, 'rename Ash to "Rowan"', "rename-series")
    assert '["Oak", "Ash"]' in new and "Rowan" in new


@pytest.mark.parametrize("code", (SERIES | CATEGORIES).values(), ids=SERIES | CATEGORIES)
def test_two_colours_change_places(code):
    names, (oak, ash, elm) = names_and_colours(HEAD + code)
    new = edited(code, "swap the colours of Oak and Elm", "swap-colours")
    assert names_and_colours(new) == (names, [elm, ash, oak])
