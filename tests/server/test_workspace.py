import re

from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types
from pygls.workspace import Workspace

from codemend_lsp.server.editor import Editor
from codemend_lsp.server.workspace import Documents

UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
TEXTS = st.lists(st.sampled_from([*"a é漢😀\n\r\f\u2028\x85\ufeff", "\r\n"]), max_size=12).map(
    "".join
)
URI = "untitled:a"


def opened(text, encoding):
    editor = Editor.of(types.ClientCapabilities())
    documents = Documents(Workspace(None, position_encoding=encoding), editor)
    documents.put_text_document(types.TextDocumentItem(URI, "python", 0, text))
    return documents


def position(text, offset, encoding):
    """As an editor works it out, with none of the server's code."""
    *earlier, last = re.split(r"\r\n|\r|\n", text[:offset])
    codec, size = UNITS[encoding]
    return types.Position(len(earlier), len(last.encode(codec)) // size)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, st.sampled_from(list(UNITS)), st.data())
def test_the_servers_text_equals_the_clients(text, encoding, data):
    documents = opened(text, encoding)
    for new in data.draw(st.lists(TEXTS, min_size=1, max_size=6)):
        stops = [i for i in range(len(text) + 1) if text[max(i - 1, 0) : i + 1] != "\r\n"] or [0]
        start, end = sorted(data.draw(st.sampled_from(stops)) for _ in range(2))
        ends = types.Range(position(text, start, encoding), position(text, end, encoding))
        documents.update_text_document(
            types.VersionedTextDocumentIdentifier(version=1, uri=URI),
            types.TextDocumentContentChangePartial(range=ends, text=new),
        )
        text = text[:start] + new + text[end:]
        assert documents.document(URI).source.parts[0].text == text
