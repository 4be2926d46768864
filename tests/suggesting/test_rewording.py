import pytest

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER

CODE = """import matplotlib.pyplot as plt
fig, (left, right) = plt.subplots(1, 2)
left.plot([1, 2], label="Living room")
left.plot([2, 3], label="Gardn sensor")
left.annotate("Heating turns on", (0, 1))
left.set(xlabel="Time", ylabel="net wieght (kg)")
left.set_title("Average load in March")
left.legend(title="Place")
right.bar(["North", "Est"], [3, 4])
right.set_title(f"Sampel of {count} homes")
"""


def first(request, code=CODE):
    return next(SUGGESTER.suggest(Query(Reader().read(code), request)), None)


@pytest.mark.parametrize(
    ("wish", "old", "new"),
    [
        ("change wieght to weight", "wieght", "weight"),
        ("it should say weight, not wieght", "wieght", "weight"),
        ("replace March with April in the title", "March", "April"),
        ("change Gardn to Garden", "Gardn", "Garden"),
        ("change Est to East", "Est", "East"),
        ("change Sampel to Sample", "Sampel", "Sample"),
        ("rename Heating turns on to Boiler starts", "Heating turns on", "Boiler starts"),
        ("rename Place to Location", "Place", "Location"),
        ("rename Average load in March to Demand", "Average load in March", "Demand"),
        ("add (h) after the x label", "Time", "Time (h)"),
        ("the x label has no unit, add (h) after it", "Time", "Time (h)"),
        ("add the unit min to the x label", "Time", "Time (min)"),
        ("prefix the x label with Local", "Time", "Local Time"),
        ("add (indoor) after Living room in the legend", "room", "room (indoor)"),
        ("remove the word Average from the title", "Average load", "Load"),
        ('drop "in March" from the title', " in March", ""),
        ("remove the units from the y label", " (kg)", ""),
        ("change the unit in the y label to g", "(kg)", "(g)"),
    ],
)
def test_only_those_words_change(wish, old, new):
    row = first(wish)
    assert apply_changes(CODE, row.changes) == CODE.replace(old, new)
    assert not row.unread


@pytest.mark.parametrize(
    "wish", ["remove the word barley from the title", "replace barley with oats in the title"]
)
def test_a_text_that_lacks_the_words_stays(wish):
    assert first(wish) is None


@pytest.mark.parametrize("title", ["Time to failure", "Change Time to Distance"])
def test_a_new_text_may_quote_an_old_one(title):
    code = 'import matplotlib.pyplot as plt\nplt.plot([1])\nplt.xlabel("Time")\nplt.title("Old")\n'
    row = first(f"set the title to {title}", code)
    assert apply_changes(code, row.changes) == code.replace("Old", title)


def test_a_label_that_seaborn_writes_is_added_to():
    code = 'import seaborn as sns\nax = sns.boxplot(data=df, x="arm", y="score")\n'
    row = first("add (points) to the y label", code)
    assert apply_changes(code, row.changes) == code + 'ax.set_ylabel("score (points)")\n'


@pytest.mark.parametrize(
    ("old", "wish", "new"),
    [
        ('"Q1 sales vs Q1 costs"', "remove Q1 from the title", '"Sales vs costs"'),
        ('"Q1 sales Q1"', "remove Q1 from the title", '"Sales"'),
        ('"Sales (Q1)"', "remove Q1 from the title", '"Sales"'),
        ('"Cost of cost"', "replace cost with price in the title", '"Price of price"'),
        ('rf"$\\mu$ {n}"', "add a second line to the title: Draft", 'rf"$\\mu$ {n}" + "\\nDraft"'),
        ("n + 1", 'add "(draft)" to the end of the title', 'str(n + 1) + " (draft)"'),
    ],
)
def test_a_title_is_reworded(old, wish, new):
    code = "import matplotlib.pyplot as plt\nn = 3\nplt.plot([1])\nplt.title({})\n".format
    assert apply_changes(code(old), first(wish, code(old)).changes) == code(new)


@pytest.mark.parametrize("wish", ['add "" to the title', "add  in the title"])
def test_an_empty_addition_is_no_rewording(wish):
    row = first(wish)
    assert row is None or row.label != "reword-text"


def test_the_y_label_is_that_of_the_first_axis():
    code = CODE.split("left.plot")[0] + 'left.set_ylabel("A")\nleft.twinx().set_ylabel("B")\n'
    row = first("add (m) after the y label", code)
    assert apply_changes(code, row.changes) == code.replace('"A"', '"A (m)"')
