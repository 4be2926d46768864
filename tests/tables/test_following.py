import io

import pandas as pd
import pytest

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.facts.tables import Sources
from codemend_lsp.features.completion import completions
from codemend_lsp.script.reader import Reader

TRIPS = (
    "Line,day,Stop Name,riders\nred,2023-05-01,Elm,4\nblue,2024-05-02,Oak,6\nred,2024-06-01,Oak,1\n"
)
FILES = {"trips.csv": TRIPS}
READ = "df = pd.read_csv('trips.csv')\n"


@pytest.mark.parametrize(
    "code",
    [
        "out = df.rename(columns={'riders': 'n'}).drop(columns='day')",
        "df.rename(columns=str.lower, inplace=True)\nout = df",
        "df.columns = df.columns.str.lower().str.replace(' ', '_')\nout = df",
        "df.columns = [c.upper() for c in df.columns]\nout = df",
        "out = df.loc[df.riders > 1, ['Line', 'riders']].copy()",
        "df['year'] = pd.to_datetime(df['day']).dt.year\ndel df['day']\nout = df",
        "out = df.assign(double=df['riders'] * 2).set_index('day')",
        "out = df.groupby('Line', as_index=False)['riders'].sum()",
        "out = df.groupby(['Line', 'Stop Name']).agg(total=('riders', 'sum')).reset_index()",
        "out = df.groupby('Line').size().reset_index(name='trips')",
        "out = df['Line'].value_counts().reset_index()",
        "out = df.pivot_table(index='day', columns='Line', values='riders')",
        "out = df.groupby(['Line', 'Stop Name']).riders.mean().unstack()",
        "out = pd.crosstab(df['Line'], df['Stop Name']).T",
        "out = df.melt(id_vars='Line', value_vars=['riders'], var_name='what')",
        "out = df.merge(pd.DataFrame({'Line': ['red'], 'riders': [9]}), on='Line')",
        "out = pd.DataFrame([('a', 1), ('b', 2)], columns=['key', 'n'])",
        "def tidy(rows):\n    return rows.dropna()[['day']]\nout = tidy(df)",
    ],
)
def test_columns_are_those_that_pandas_gives(tables, code):
    names = {"pd": pd, "df": pd.read_csv(io.StringIO(TRIPS))}
    exec(code, names)
    table = tables(READ + code, FILES)["out"]
    assert [column.name for column in table.columns] == list(names["out"].columns)
    assert table.closed


def test_follows_paths_and_parameters_into_functions(tables):
    code = (
        "from pathlib import Path\nDATA = Path(__file__).parent / 'trips.csv'\n"
        "def draw(rows):\n    §pass\n"
        "def main():\n    df = pd.read_csv(DATA)\n    draw(df[df['Line'] == 'red'])"
    )
    assert tables(code, FILES)["rows"].column("Line").values == ("red",)


def test_a_temporary_knows_the_table_it_sums_up(tables):
    top = tables(READ + "top = df.nlargest(2, 'riders')[::-1]", FILES)["top"]
    assert (top.parent, top.summary) == ("df", True)


def test_invents_no_column_after_a_step_it_cannot_follow(tables):
    assert tables(READ + "df = df.pipe(clean)", FILES)["df"].columns == ()


def test_magics_and_broken_statements_hide_no_table(tables):
    assert tables("%matplotlib inline\nx = = 1\n" + READ + "plt.plot(", FILES)["df"].closed


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ("sns.barplot(data=df, x='§", "'Stop Name'"),
        ("df.plot(y=§)", "'riders'"),
        ("plt.plot(df['ri§'])", "'riders'"),
        ("sns.barplot(data=df, x='Line', order=['§'])", "'blue'"),
        ("plt.plot(df[df['Line'] == '§'].riders)", "'blue'"),
    ],
)
def test_completion_offers_columns_and_values(tmp_path, typed, wanted):
    (tmp_path / "trips.csv").write_text(TRIPS)
    code = f"import pandas as pd, seaborn as sns, matplotlib.pyplot as plt\n{READ}{typed}"
    script = Reader().read(code.replace("§", ""))
    typing = script.typing_at(code.index("§"))
    found = completions(script, typing, lambda _: 0, Versions(), Sources(tmp_path))
    assert wanted in [each.text for each in found]
