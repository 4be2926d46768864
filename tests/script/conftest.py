import pytest

from codemend_lsp.script.reader import Reader


@pytest.fixture
def read():
    return lambda code, cells=(): Reader().read(code, cells)


@pytest.fixture
def marked(read):
    """A script and the offset of the `|` that was taken out of it."""
    return lambda code: (read(code.replace("|", "", 1)), code.index("|"))


@pytest.fixture
def find(read):
    """The last call of a function."""
    return lambda code, function: [c for c in read(code).calls if c.function == function][-1]
