from codemend_lsp.catalog.versions import Versions
from codemend_lsp.facts.tables import Sources
from codemend_lsp.features.completion import completions
from codemend_lsp.script.reader import Reader


def offered(marked, version=None):
    marked = f"import matplotlib.pyplot as plt\n{marked}"
    script = Reader().read(marked.replace("|", ""))
    typing = script.typing_at(marked.index("|"))
    return [
        each.text for each in completions(script, typing, lambda _: 0, Versions(version), Sources())
    ]


def test_leaves_out_keywords_already_given_under_any_name():
    assert "linewidth=" in offered("plt.plot(x, |)")
    assert "linewidth=" not in offered("plt.plot(x, lw=2, |)")


def test_leaves_out_keywords_that_the_users_matplotlib_lacks():
    assert "side=" in offered("plt.violinplot(d, |)", version=(3, 9))
    assert "side=" not in offered("plt.violinplot(d, |)", version=(3, 8))


def test_leaves_out_values_that_the_users_matplotlib_lacks():
    assert '"berlin"' in offered("plt.imshow(z, cmap=|)", version=(3, 10))
    assert '"berlin"' not in offered("plt.imshow(z, cmap=|)", version=(3, 9))


def test_keys_are_spelled_for_their_kind_of_dictionary():
    assert "facecolor=" in offered("plt.title(t, bbox=dict(|))")
    assert "'facecolor': " in offered("plt.title('a', bbox={'pad': (1), |})")


def test_values_follow_the_quote_being_typed():
    assert '"upper left"' in offered("plt.title('a')\nplt.legend(loc=\"up|")
    assert "'upper left'" in offered("plt.title('a')\nplt.legend(loc=|")


def test_offers_nothing_inside_a_text():
    assert offered("plt.plot(x, label='|')") == []
