import gzip
import json
import os
from datetime import datetime

import pandas as pd
import pytest

from codemend_lsp.facts.tables import DateText
from codemend_lsp.preview.worker.frames import samples
from codemend_lsp.tables.conversion import converted
from codemend_lsp.tables.live import tables_of

HARVEST = "farm,picked,kg\nBrø,2024-03-01,1.5\nLee,2024-03-15,20\nLee,2024-04-02,\n"
FRAME = pd.DataFrame(
    {"farm": ["Brø", "Lee"], "picked": pd.to_datetime(["2024-03-01", "2024-03-15"]), "kg": [1.5, 2]}
)
KINDS = {"farm": "category", "picked": "date", "kg": "number"}


def kinds(table):
    return {column.name: column.kind for column in table.columns}


def test_knows_kinds_values_and_ranges(tables):
    table = tables("df = pd.read_csv('h.csv')", {"h.csv": HARVEST})["df"]
    farm, picked, kg = table.columns
    assert (table.rows, table.complete, table.closed) == (3, True, True)
    assert farm.values == ("Brø", "Lee") and not farm.unique
    assert (picked.text, picked.high, picked.ascending) == (DateText(), datetime(2024, 4, 2), True)
    assert (kg.low, kg.high, kg.missing, kg.whole) == (1.5, 20, True, False)


@pytest.mark.parametrize(
    ("options", "contents"),
    [
        ("", "\ufeff" + HARVEST.replace("\n", "\r\n")),
        ("", HARVEST.replace("\n", "\r")),
        ("sep=';', decimal=','", HARVEST.replace(",", ";").replace(".", ",")),
        ("sep=None", HARVEST.replace(",", "\t")),
        (r"sep=r'\s+'", HARVEST.replace(",", "   ")),
        ("skipinitialspace=True", HARVEST.replace(",", ", ")),
        ("skiprows=2", "Harvest\n\n" + HARVEST),
        ("header=1", "Harvest,,\n\n" + HARVEST),
        ("comment='#'", "# by hand\n" + HARVEST),
        ("encoding='cp1252'", HARVEST.encode("cp1252")),
        ("encoding='utf-16'", HARVEST.encode("utf-16")),
        ("names=['farm', 'picked', 'kg']", HARVEST.partition("\n")[2]),
        ("usecols=[0, 1, 2], na_values='?'", HARVEST.replace(",\n", ",?\n").replace("\n", ",x\n")),
    ],
)
def test_reads_a_file_as_the_scripts_own_call_does(tables, options, contents):
    table = tables(f"df = pd.read_csv('h.csv', {options})", {"h.csv": contents})["df"]
    assert kinds(table) == KINDS
    assert table.column("farm").values == ("Brø", "Lee")
    assert (table.column("kg").text, table.column("kg").low) == (None, 1.5)


@pytest.mark.parametrize(
    ("call", "contents", "cause"),
    [
        ("read_csv('h.csv')", HARVEST.replace(",", ";"), "sep=';'"),
        ("read_csv('h.csv')", "Harvest 2024\n" + HARVEST, "skiprows"),
        ("read_csv('h.csv')", HARVEST.encode("cp1252"), "encoding"),
        ("read_csv('h.csv')", "", "empty"),
        ("read_csv('gone.csv')", "", "not found"),
        ("read_csv('.')", "", "not a plain file"),
        ("read_csv('https://example.invalid/h.csv')", "", "no connection"),
        ("read_csv('h.csv', sep=choose())", HARVEST, "once the script runs"),
        ("read_pickle('h.csv')", HARVEST, "does not open"),
        ("read_excel('h.csv')", HARVEST, "could not be read"),
    ],
)
def test_says_why_a_table_is_unread_and_keeps_what_is_spelled(tables, call, contents, cause):
    table = tables(f"df = pd.{call}\nprint(df['yield'])", {"h.csv": contents})["df"]
    assert cause in table.problem
    assert kinds(table) == {"yield": "unknown"}


@pytest.mark.parametrize(
    ("cells", "lowest"),
    [
        (["$1,200.50", "$30"], 30),
        (["1.200,5", "7,25"], 7.25),
        (["12 %", "-3 %"], -3),
        (["4", "5", "-", "6"], 4),
        (["13/02/2021", "01/03/2021"], datetime(2021, 2, 13)),
        (["2/13/21 9:30", "3/1/21 10:00"], datetime(2021, 2, 13, 9, 30)),
        (["05.01.2020", "06.01.2020"], datetime(2020, 1, 5)),
        (["Mar 5, 2020", "Jan 6, 2020"], datetime(2020, 1, 6)),
        (["2021-02-13", "unknown", "2021-03-01", "2021-04-01"], datetime(2021, 2, 13)),
        (["01/11/2020", "01/12/2020", "01/01/2021"], datetime(2020, 11, 1)),
        (["2020-03", "2020-11"], datetime(2020, 3, 1)),
    ],
)
def test_numbers_and_dates_held_as_text_can_be_converted(tables, tmp_path, cells, lowest):
    contents = pd.DataFrame({"id": range(len(cells)), "v": cells}).to_csv(index=False)
    column = tables("df = pd.read_csv('t.csv')", {"t.csv": contents})["df"].column("v")
    frame = pd.read_csv(tmp_path / "t.csv")
    assert eval(converted("df['v']", column), {"pd": pd, "df": frame}).min() == column.low == lowest


def test_a_date_that_may_be_day_or_month_first_is_marked(tables):
    files = {"t.csv": "a,b\n01/02/2020,1\n01/03/2020,2\n"}
    assert tables("df = pd.read_csv('t.csv')", files)["df"].column("a").text.ambiguous


def test_a_large_file_is_sampled_from_end_to_end(tables):
    rows = "".join(f"{'abc'[n // 40_000]},{n}\n" for n in range(120_000))
    table = tables("df = pd.read_csv('big.csv')", {"big.csv": "part,n\n" + rows})["df"]
    assert (table.complete, table.column("part").values) == (False, ("a", "b", "c"))
    assert table.column("n").high == 119_999 and table.column("n").distinct < 50_000


def test_a_changed_file_is_read_again(tables, tmp_path):
    code = "df = pd.read_csv('t.csv')"
    assert list(kinds(tables(code, {"t.csv": "a,b\n1,2\n"})["df"])) == ["a", "b"]
    (tmp_path / "t.csv").write_text("c,d\n1,2\n")
    os.utime(tmp_path / "t.csv", (1, 1))
    assert list(kinds(tables(code)["df"])) == ["c", "d"]


def test_other_formats(tables, tmp_path):
    from arro3.core import Array, DataType, Table
    from arro3.io import write_parquet

    FRAME.to_excel(tmp_path / "h.xlsx", sheet_name="Spring", startrow=1, index=False)
    FRAME.to_json(tmp_path / "h.json", date_format="iso")
    FRAME.to_json(tmp_path / "h.jsonl", orient="records", lines=True, date_format="iso")
    stamps = Array([1, 2], DataType.int64()).cast(DataType.timestamp("ms"))
    farms, weights = Array(["a", "b"], DataType.string()), Array([1.5, 2], DataType.float64())
    write_parquet(Table.from_arrays([farms, stamps, weights], names=list(KINDS)), tmp_path / "h.pq")
    found = tables(
        "a = pd.read_excel('h.xlsx', 'Spring', skiprows=1)\nb = pd.read_json('h.json')\n"
        "c = pd.read_json('h.jsonl', lines=True)\nd = pd.read_parquet('h.pq')\n"
        "e = pd.read_table('h.tsv.gz')\nf = sns.load_dataset('h', data_home=DATA)".replace(
            "DATA", repr(str(tmp_path))
        ),
        {"h.tsv.gz": gzip.compress(HARVEST.replace(",", "\t").encode()), "h.csv": HARVEST},
    )
    assert [kinds(found[name]) for name in "abcdef"] == [KINDS] * 6


def test_a_notebooks_saved_output_shows_a_table_that_cannot_be_read(tables, tmp_path):
    first, second = "df = pd.read_sql(query, db)", "df.head()"
    output = {"output_type": "execute_result", "data": {"text/html": FRAME._repr_html_()}}
    saved = json.dumps({"cells": [{"source": second, "outputs": [output]}]})
    cells, path = (0, len(first) + 1), tmp_path / "n.ipynb"
    assert (
        kinds(tables(f"{first}\n{second}", {"n.ipynb": saved}, cells, notebook=path)["df"]) == KINDS
    )


def test_live_tables_stand_in_for_what_reading_cannot_tell(tables):
    live = tables_of(json.loads(json.dumps(samples({"df": FRAME, "n": 3}))))
    found = tables("df = fetch()\nlight = df[['farm', 'picked']]", live=live)
    assert kinds(found["df"]) == KINDS
    assert found["light"].column("picked").text is None


def test_text_in_the_script_is_read_as_its_file_would_be(tables):
    text = HARVEST.replace(",", ";")
    table = tables(f"import io\ntext = {text!r}\ndf = pd.read_csv(io.StringIO(text), sep=';')", {})[
        "df"
    ]
    assert (kinds(table), table.rows) == (KINDS, 3)
