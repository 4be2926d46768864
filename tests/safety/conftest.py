import runpy
from pathlib import Path

import pytest

from codemend_lsp.features.adviser import Adviser
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query

_TESTS = Path(__file__).parents[1]
write = runpy.run_path(_TESTS / "planning" / "conftest.py")["write"]
_server = runpy.run_path(_TESTS / "server" / "conftest.py")


@pytest.fixture(scope="session")
def ranker():
    return Ranker()


@pytest.fixture(scope="session")
def ask(ranker):
    assistant = Adviser(lambda: ranker)
    return lambda code, request, cursor=None: (
        assistant.ask(Query(Reader().read(code), request, cursor)).suggestions
    )


@pytest.fixture(scope="session")
def mend(ask):
    return lambda code, request: apply_changes(code, ask(code, request)[0].changes)


@pytest.fixture(scope="session", params=["utf-8", "utf-16", "utf-32"])
def encoded_server(request):
    """A real server, and the position encoding that it has agreed to."""
    wire = _server["Wire"](capabilities={"general": {"positionEncodings": [request.param]}})
    assert wire.initialized["result"]["capabilities"]["positionEncoding"] == request.param
    yield wire, request.param
    wire.close()
