import textwrap
from functools import cache

import pytest

from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader

HEAD = "import matplotlib.pyplot as plt\n"


class Plot:
    """A script below an import of pyplot, and what it draws."""

    def __init__(self, code, previewer):
        self.text = HEAD + textwrap.dedent(code).strip("\n") + "\n"
        self.script = Reader().read(self.text)
        self._render = cache(lambda text: previewer.render(text, None, look=True))

    def draw(self, changes=()):
        return self._render(apply_changes(self.text, changes))

    def sight(self, changes=()):
        assert self.draw(changes).failure is None
        return self.draw(changes).pictures[0].sight

    def added(self, changes):
        """The lines that are new or changed."""
        lines = apply_changes(self.text, changes).splitlines()
        return [line.strip() for line in lines if line not in self.text.splitlines()]


@pytest.fixture(scope="session")
def plot():
    with Previewer() as previewer:
        yield lambda code: Plot(code, previewer)
