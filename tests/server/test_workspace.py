import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygls.exceptions import JsonRpcInvalidParams

from codemend_lsp.errors import Refusal
from codemend_lsp.server.params import Params
from codemend_lsp.server.workspace import Workspace

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
TEXTS = st.lists(st.sampled_from([*"a é漢😀\n\r\f\u2028\x85\ufeff", "\r\n"]), max_size=12).map(
    "".join
)
ASKED = Params({"textDocument": {"uri": "untitled:a"}})


def opened(text, encoding="utf-16"):
    workspace = Workspace(encoding, versioned_edits=True)
    workspace.open(Params({"textDocument": {"uri": "untitled:a", "version": 0, "text": text}}))
    return workspace


def position(text, offset, encoding):
    """As an editor works it out, with none of the server's code."""
    *earlier, last = re.split(r"\r\n|\r|\n", text[:offset])
    codec, size = UNITS[encoding]
    return {"line": len(earlier), "character": len(last.encode(codec)) // size}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, st.sampled_from(list(UNITS)), st.data())
def test_the_servers_text_equals_the_clients(text, encoding, data):
    workspace = opened(text, encoding)
    for _ in range(data.draw(st.integers(1, 3))):
        changes = []
        for new in data.draw(st.lists(TEXTS, max_size=3)):
            stops = [i for i in range(len(text) + 1) if text[max(i - 1, 0) : i + 1] != "\r\n"] or [
                0
            ]
            start, end = sorted(data.draw(st.sampled_from(stops)) for _ in range(2))
            ends = {"start": position(text, start, encoding), "end": position(text, end, encoding)}
            changes.append({"range": ends, "text": new})
            text = text[:start] + new + text[end:]
        workspace.change(Params(ASKED.plain() | {"contentChanges": changes}))
        assert workspace.document(ASKED).joined.text == text


def test_a_copy_that_missed_a_change_is_never_used():
    workspace = opened("a")
    with pytest.raises(JsonRpcInvalidParams):
        workspace.change(Params(ASKED.plain() | {"contentChanges": [{"text": 5}]}))
    with pytest.raises(Refusal, match="not open"):
        workspace.document(ASKED)
