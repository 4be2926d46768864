from codemend_lsp.checks.seen.aims import Aims
from codemend_lsp.checks.seen.requirements import TypeSizes
from codemend_lsp.checks.seen.styling.measures import Rule
from codemend_lsp.features.checking import checked
from codemend_lsp.rewriting.change import Change
from codemend_lsp.suggesting.results import Suggestion

LINE = 'plt.plot([0, 1], label="Up")\nplt.savefig("a.png")'
COVERED = 'plt.plot([0, 1], label="Up")\nplt.legend(loc="upper right")'


def rows(figure, *replacements, aims=None):
    """Each is old text, new text and a score."""
    suggestions = [
        Suggestion("plt.plot", "parameter", new, new, score, (Change(at, at + len(old), new),))
        for old, new, score in replacements
        for at in [figure.text.index(old)]
    ]
    return checked(figure.script, figure.draw, suggestions, aims or Aims(), None)


def test_rows_that_raise_or_change_nothing_lose_their_score(plot):
    found = rows(
        plot(LINE),
        ("1],", "1], thickness=5,", 0.9),
        ("Up", "Down", 0.5),
        ("1],", "1], lw=5,", 0.2),
        ('png"', 'png", dpi=300', 0.1),
    )
    assert [(row.verdict, row.suggestion.score) for row in found] == [
        ("changed", 0.2),
        ("changed", 0.1),
        ("unchanged", 0.05),
        ("raises", 0),
    ]
    assert "thickness" in found[-1].note


def test_a_row_is_not_blamed_for_an_error_that_was_there(plot):
    (row,) = rows(plot(LINE + "\n1 / 0"), ("1],", "1], lw=5,", 0.9))
    assert (row.verdict, row.suggestion.score) == (None, 0.9)


def test_a_row_that_covers_data_says_so_and_is_not_undone(plot):
    (row,) = rows(plot(COVERED.replace("right", "left")), ("left", "right", 1))
    assert (row.verdict, row.note) == ("worse", "The legend lies over “Up”.")
    assert row.suggestion.score < 1


def test_the_measured_repair_leads_for_a_complaint_that_the_picture_bears_out(plot):
    figure = plot(COVERED)
    aims = Aims({("legend-on-data",): 0.6, (): 0.4}, only_complains=True)
    first, second = rows(figure, ("upper right", "center", 0.95), aims=aims)
    assert figure.added(first.suggestion.changes) == ['plt.legend(loc="upper left")']
    assert (first.verdict, second.verdict) == ("verified", "unmet")
    assert first.suggestion.score > 0.7 > second.suggestion.score


def test_a_complaint_about_something_else_keeps_its_own_answer(plot):
    aims = Aims({(): 0.98}, only_complains=True)
    first, second = rows(plot(COVERED), ("1],", "1], lw=3,", 0.9), aims=aims)
    assert (first.suggestion.title, second.suggestion.score < 0.3) == ("1], lw=3,", True)


def test_a_requirement_that_a_row_misses_is_met_by_measuring(plot):
    figure = plot('plt.plot([1])\nplt.title("T", size=20)\nplt.xlabel("x", size=15)')
    aims = Aims(requirements=(TypeSizes(Rule(0, 12)),))
    first, second = rows(figure, ("20", "12", 0.9), aims=aims)
    assert (first.verdict, second.note) == ("verified", "Not met: “x” is 15 pt.")
    assert max(text.size for text in figure.sight(first.suggestion.changes).texts) == 12


def test_margins_are_fitted_for_a_row_unless_it_is_about_them(plot):
    figure = plot('plt.figure(figsize=(6, 5))\nplt.plot([1])\nplt.xlabel("x")\nplt.ylim(0, 2)')
    first, second = rows(figure, ("6, 5", "3, 2", 0.9))
    assert (first.verdict, second.verdict) == ("changed", "worse")
    assert figure.added(first.suggestion.changes)[-1] == "plt.tight_layout()"
    (only,) = rows(figure, ("ylim(0, 2)", "subplots_adjust(bottom=0.02)", 0.9))
    assert only.verdict == "worse"


def test_a_row_that_changes_nothing_falls_below_any_that_does(plot):
    found = rows(plot(LINE), ("Up", "Down", 0.99), ("1],", "1], lw=5,", 0.01))
    assert [row.verdict for row in found] == ["changed", "unchanged"]


def test_a_row_that_leaves_the_error_loses_its_score_if_that_was_the_request(plot):
    (row,) = rows(plot(LINE + "\n1 / 0"), ("1],", "1], lw=5,", 0.9), aims=Aims(mends=True))
    assert (row.verdict, row.suggestion.score) == ("raises", 0)


def test_a_row_gains_by_removing_the_fault_that_the_background_tells_of(plot):
    aims = Aims({("legend-on-data",): 0.9, (): 0.1}, is_broad=False, measured=1)
    (row,) = rows(plot(COVERED), ("upper right", "upper left", 0.4), aims=aims)
    assert (row.verdict, row.suggestion.score > 0.7) == ("verified", True)
