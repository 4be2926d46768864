from training.corpus.store import MinedCall, MinedFigure
from training.evaluation.ranking import held_out_cases
from training.phrasebook.reading import intents


def test_held_out_phrases_become_cases_with_their_elements():
    calls = tuple(MinedCall(name, "", 0, (name,), "") for name in ("plt.plot", "plt.title"))
    figure = MinedFigure("a.py", 1, True, ("plt.plot", "plt.title"), calls)
    cases = held_out_cases(intents(), [figure])
    assert len(cases) > 1000
    assert any("plt.plot@linewidth" in case.answers for case in cases)
