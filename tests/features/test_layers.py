"""A row that is marked as having a layer has something in it."""

import pytest

from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.loading import Model
from codemend_lsp.assistant.source import Part, Source

SOURCE = Source([Part("import matplotlib.pyplot as plt\nplt.plot([1, 2])\n")])


@pytest.mark.parametrize(
    ("element", "lines"),
    [
        ("plt.grid@which", 'plt.minorticks_on()\nplt.grid(True, which="minor")'),
        ("plt.style.use", 'plt.style.use("bmh")'),
    ],
)
def test_lists_the_values_of_what_a_recipe_writes(element, lines):
    answer = Assistant(Model()).ask(SOURCE, "", limit=50, scope=[element], keep_scope=True)
    assert answer.scope == (element,)
    assert any(lines in SOURCE.texts_after(row.edits)[0] for row in answer.rows)
