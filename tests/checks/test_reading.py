from pathlib import Path

import pytest

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.checks.checking import Setting
from codemend_lsp.checks.mending import examine, mend, names
from codemend_lsp.documents.joined import Joined
from codemend_lsp.errors import Refusal
from codemend_lsp.facts.tables import Sources
from codemend_lsp.gallery.examples import examples

HEAD = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd\n"


def found(code, **setting):
    return examine(Joined([HEAD + code]), Setting(**setting))


def mended(code, **setting):
    return mend(Joined([HEAD + code]), Setting(**setting)).joined.text.removeprefix(HEAD)


def test_the_gallery_has_no_finding():
    assert [(e.id, f.name) for e in examples() for f in examine(Joined([e.code]), Setting())] == []


def test_the_manual_lists_every_check():
    manual = (Path(__file__).parents[2] / "docs" / "checks.md").read_text("utf-8")
    ours = (name for name in names() if f"`{name}`" not in manual)
    tidying = (Path(__file__).parents[2] / "docs" / "tidying.md").read_text("utf-8")
    assert [name for name in ours if name not in tidying] == []


@pytest.mark.parametrize(
    ("version", "effects"), [((3, 8), []), ((3, 9), ["deprecated"]), ((3, 11), ["raises"])]
)
def test_what_is_outdated_depends_on_the_user_s_version(version, effects):
    old = found("plt.boxplot([[1]], labels=['a'])\n", versions=Versions(matplotlib=version))
    assert [finding.effect for finding in old] == effects


def test_columns_and_their_types_come_from_the_file(tmp_path):
    (tmp_path / "tides.csv").write_text('Day,Height\n1,"1,200"\n2,950\n3,"1,010"\n')
    code = "df = pd.read_csv('tides.csv')\nplt.plot(df['Day'], df['height'])\n"
    assert mended(code, sources=Sources(tmp_path)).splitlines()[1:] == [
        "df['Height'] = pd.to_numeric(df['Height'].str.replace(',', ''))",
        "plt.plot(df['Day'], df['Height'])",
    ]


def test_a_save_in_a_later_cell_moves_to_the_cell_that_draws():
    cells = ["%matplotlib inline\n" + HEAD, "plt.plot([1])\nplt.show()", "plt.savefig('a.png')"]
    after = mend(Joined(cells, notebook=True), Setting()).joined
    assert after.parts == (cells[0], "plt.plot([1])\nplt.savefig('a.png')\nplt.show()", "")


def test_a_repair_keeps_line_ends_comments_and_other_alphabets():
    code = "\ufeffimport matplotlib.pyplot as plt\r\nplt.plot([1], label='é😀', colour='r')\r\n"
    after = mend(Joined([code + "plt.show()  # é\r\nplt.savefig('a.png')\r\n"]), Setting())
    assert (
        after.joined.text
        == code.replace("colour", "color") + "plt.savefig('a.png')\r\nplt.show()  # é\r\n"
    )


def test_a_half_typed_line_raises_no_alarm_and_hides_no_other():
    code = "fig, ax = plt.subplots(\nax.legend()\nplt.xlable('t')\n"
    assert [finding.why for finding in found(code)] == ["pyplot has no `xlable`."]


def test_a_comment_on_its_own_line_switches_a_check_off_in_the_file():
    code = "# codemend: ignore[unknown-keyword]\nplt.plot([1], colour='r')\nplt.xlable('t')\n"
    assert [finding.name for finding in found(code)] == ["unknown-member"]


@pytest.mark.parametrize(
    "huge",
    [
        "np.zeros((10**6, 10**6))",
        "10**10**10",
        "[0] * 10**12",
        "list(range(10**12))",
        "np.arange(0, 1, 1e-12)",
        "np.ones(10**5).reshape(-1, 1) + np.ones(10**5)",
        "np.meshgrid(np.ones(10**5), np.ones(10**5))",
        "np.diff([1, 2], 10**12)",
        "np.random.permutation(10**12)",
        "np.random.choice(10**11, 5, replace=False)",
        "'%999999999999d' % 1",
    ],
)
def test_large_values_are_not_worked_out(huge):
    assert found(f"values = {huge}\nplt.plot(values, colour='r')\n")[-1].name == "unknown-keyword"


def test_reading_runs_nothing(tmp_path):
    mark = tmp_path / "mark"
    assert not found(f"open({str(mark)!r}, 'w')\nnp.save({str(mark)!r}, [1])\nplt.plot([1])\n")
    assert not list(tmp_path.iterdir())


def test_a_script_past_the_limit_is_refused():
    with pytest.raises(Refusal, match="limit for checks"):
        found("# " + "x" * 1_000_000)
