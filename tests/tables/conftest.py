import pytest

from codemend_lsp.facts.tables import Sources
from codemend_lsp.script.reader import Reader
from codemend_lsp.tables.scope import tables_at


@pytest.fixture
def tables(tmp_path):
    """The tables at the end of some code, or at its `§`, beside the files given."""

    def find(code, files=None, cells=(), **sources):
        for name, contents in (files or {}).items():
            (tmp_path / name).write_bytes(contents.encode() if type(contents) is str else contents)
        code = code if cells else f"import pandas as pd\n{code}"
        script = Reader().read(code.replace("§", ""), cells)
        offset = code.index("§") if "§" in code else None
        return {t.name: t for t in tables_at(script, offset, Sources(tmp_path, **sources))}

    return find
