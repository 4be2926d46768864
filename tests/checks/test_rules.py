import warnings

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from codemend_lsp.catalog.versions import Versions
from codemend_lsp.checks.checking import Setting, all_rules, findings, read
from codemend_lsp.checks.mending import examine, mend, script_of
from codemend_lsp.documents.joined import Joined
from codemend_lsp.rewriting.change import apply_changes


def test_case(case):
    joined = Joined([case.before])
    found = examine(joined, Setting())
    if case.mark == "!":
        assert not found
        doubted = findings(read(script_of(joined), Setting()), Setting(), doubtful=True)
        (finding,) = (each for each in doubted if each.name == case.check)
        assert apply_changes(case.before, finding.repairs[0].changes) == case.after
    else:
        assert {finding.name for finding in found} == {case.check} - {"clean"}
        mended = mend(joined, Setting())
        assert mended.joined.text == case.after
        assert bool(mended.left) == (case.mark == "?")


def test_every_check_has_a_case(cases):
    assert set(all_rules()) == {case.check for case in cases} - {"clean"}


@pytest.mark.filterwarnings("ignore")
def test_the_first_repair_of_each_check_runs(cases, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mpl.use("agg")
    repaired = {case.check: case for case in reversed(cases) if case.before != case.after}
    for case in repaired.values():
        with mpl.rc_context(), warnings.catch_warnings(action="ignore"):
            exec(compile(case.after, case.place, "exec"), {})
        plt.close("all")


def test_a_repair_is_spelt_for_the_users_libraries():
    text = "import matplotlib.pyplot as plt\nplt.boxplot([[1, 2]], tick_label=['a'])\n"
    newest, oldest = (
        mend(Joined([text]), Setting(Versions(matplotlib=version))).joined.text
        for version in ((3, 10), (3, 8))
    )
    assert ("tick_labels=['a']" in newest, " labels=['a']" in oldest) == (True, True)
