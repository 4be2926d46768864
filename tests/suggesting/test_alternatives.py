"""The rows after the first: each must run, and should change the picture."""

from itertools import islice

import pytest

from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from tests.suggesting.asking import SUGGESTER
from training.sweep.trials import Trial

BARS = "import matplotlib.pyplot as plt\nplt.bar(['a', 'b'], [1, 2])\n"
BY_HUE = (
    "import pandas as pd\nimport seaborn as sns\n"
    "df = pd.DataFrame({'k': list('aabb'), 'g': list('xyxy'), 'v': [1, 2, 3, 4]})\n"
    "sns.boxplot(data=df, x='k', y='v', hue='g')\n"
)


def rows(code, request, limit):
    return list(islice(SUGGESTER.suggest(Query(Reader().read(code), request)), limit))


@pytest.mark.parametrize(
    ("code", "request_"),
    [(BARS, "wider bars"), (BARS, "save it at 600 dpi"), (BY_HUE, "use the Set2 palette")],
)
def test_the_first_rows_run_and_change_the_picture(code, request_):
    found = rows(code, request_, 5)
    trials = [Trial(row.code, code, apply_changes(code, row.changes)) for row in found]
    assert len(trials) == 5
    assert [trial.name for trial in trials if trial.fault() or not trial.is_visible()] == []


def test_a_long_list_is_full_ordered_and_without_calls_that_the_plot_cannot_take():
    found = rows(BARS, "log scale on the y axis", 50)
    assert len(found) == 50
    assert [row.score for row in found[10:]] == sorted((r.score for r in found[10:]), reverse=True)
    assert not [row.code for row in found if "colorbar(" in row.code or "view_init" in row.code]


def test_a_stated_number_stays_out_of_unlikely_rows():
    found = rows(BARS, "save it at 600 dpi", 50)
    unlikely = [row.code.replace("dpi=600", "") for row in found if row.score < 0.001]
    assert unlikely
    assert not [code for code in unlikely if "600" in code]


def test_the_other_value_of_a_switch_is_not_offered():
    code = "import matplotlib.pyplot as plt\nplt.hist([1, 2])\n"
    codes = [row.code for row in rows(code, "make it cumulative", 10)]
    assert codes[0] == "cumulative=True"
    assert "cumulative=False" not in codes


def test_a_second_plot_of_data_that_the_request_does_not_name_is_not_sure():
    code = "import matplotlib.pyplot as plt\na, b = [1, 2], [3, 4]\nplt.bar(a, b)\n"
    named, unnamed = (rows(code, f"add a scatter plot{of}", 1)[0] for of in (" of b against a", ""))
    assert "scatter(a, b)" in named.code
    assert "scatter(" in unnamed.code
    assert unnamed.score < 0.7 < named.score
