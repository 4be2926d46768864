import matplotlib.pyplot as plt
import pytest

from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.rewriting.change import apply_changes
from training.sweep.samples import marked_wish
from training.sweep.trials import scene_of

IMPORT = "import matplotlib.pyplot as plt\n"


@pytest.fixture
def write():
    """Applies one label as if the model had chosen it. Pyplot is imported unless `code` imports."""

    def apply(code, label, wish="", manner="set"):
        head = "" if "import " in code else IMPORT
        action = Action(
            scene_of(head + code, marked_wish(wish)), label, manner, frozenset([manner])
        )
        return apply_changes(head + code, edit_for(action).changes).removeprefix(head)

    return apply


@pytest.fixture
def drawn(write):
    def axes(code, label, wish="", manner="set"):
        exec(write(code, label, wish, manner), {"plt": plt})
        return plt.gca()

    plt.switch_backend("agg")
    plt.close("all")  # other tests leave theirs open
    with plt.rc_context():
        yield axes
    plt.close("all")
