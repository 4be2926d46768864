"""Real servers over stdio: one for each editor profile, and one for hand-made messages."""

import itertools
import json
import subprocess
import sys

import pytest
import pytest_lsp
from lsprotocol import converters, types
from pygls.protocol import JsonRPCResponseMessage
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.syntax.lines import Lines

COMMAND = [sys.executable, "-m", "codemend_lsp", "server", "--stdio"]
HEAD = "import matplotlib.pyplot as plt\n"
_converter = converters.get_converter()
_numbers = itertools.count()


class Editor:
    """Keeps each document's text as an editor would. `|` in a text marks the cursor."""

    def __init__(self, client, encoding, folder):
        self.client, self.encoding, self.folder = client, encoding, folder
        self.texts = {}

    def open(self, code, uri=None, head=HEAD):
        self.uri = uri or (self.folder / f"plot{next(_numbers)}.py").as_uri()
        self.notify("textDocument/didOpen", textDocument=self._item(self.uri, head + code))

    def open_notebook(self, *cells):
        """A cell that starts with `>` is Markdown. The cell with the cursor is asked about."""
        self.notebook = (self.folder / f"book{next(_numbers)}.ipynb").as_uri()
        self.cells = [f"cell:{self.notebook}#{index}" for index in range(len(cells))]
        pairs = list(zip(self.cells, cells, strict=True))
        described = [{"kind": 1 if text[:1] == ">" else 2, "document": uri} for uri, text in pairs]
        self.notify(
            "notebookDocument/didOpen",
            notebookDocument={"uri": self.notebook, "notebookType": "jupyter-notebook"}
            | {"version": 1, "cells": described},
            cellTextDocuments=[self._item(uri, text) for uri, text in pairs],
        )

    def notify(self, method, **params):
        self.client.protocol.notify(method, _typed(method, params))

    async def request(self, method, **params):
        """Answers to standard requests pass through lsprotocol's types, which validates them."""
        result = await self.client.protocol.send_request_async(method, _typed(method, params))
        return _converter.unstructure(result)

    async def ask(self, method, **params):
        return await self.request(method, textDocument={"uri": self.uri}, **params)

    async def query(self, request, **params):
        return await self.ask("codemend/query", query=request, **params)

    async def actions(self, **context):
        at = {"start": self.cursor, "end": self.cursor}
        return await self.ask(
            "textDocument/codeAction", range=at, context={"diagnostics": [], **context}
        )

    def edited(self, edit, uri=None):
        """The text that a WorkspaceEdit, or a list of TextEdits, would leave, without HEAD."""
        uri = uri or self.uri
        if isinstance(edit, dict):
            groups = {g["textDocument"]["uri"]: g["edits"] for g in edit.get("documentChanges", [])}
            edit = (groups or edit["changes"]).get(uri, [])
        changes = [Change(*self._span(uri, each["range"]), each["newText"]) for each in edit]
        changes.sort(key=lambda change: change[:2])
        assert all(a.end <= b.start for a, b in itertools.pairwise(changes))
        return apply_changes(self.texts[uri], changes).removeprefix(HEAD)

    def covered(self, range_, uri=None):
        return self.texts[uri or self.uri][slice(*self._span(uri or self.uri, range_))]

    def _span(self, uri, range_):
        lines, ends = Lines(self.texts[uri]), (range_["start"], range_["end"])
        return [lines.offset(end["line"], end["character"], self.encoding) for end in ends]

    def _item(self, uri, marked):
        text = self.texts[uri] = marked.replace("|", "")
        if "|" in marked:
            line, character = Lines(text).position(marked.index("|"), self.encoding)
            self.uri, self.cursor = uri, {"line": line, "character": character}
        return {"uri": uri, "languageId": "python", "version": 1, "text": text}


def _typed(method, params):
    known = types.METHOD_TO_TYPES.get(method)
    return _converter.structure(params, known[2]) if known else params


@pytest_lsp.fixture(
    scope="session",
    params=["visual-studio-code", "neovim", "emacs"],
    config=ClientServerConfig(server_command=COMMAND),
)
async def _client(request, lsp_client: LanguageClient):
    # Answers to our own requests stay dictionaries.
    hook = lsp_client.protocol._converter.register_structure_hook
    hook(JsonRPCResponseMessage, lambda fields, kind: kind(**fields))
    capabilities = client_capabilities(request.param)
    result = await lsp_client.initialize_session(types.InitializeParams(capabilities))
    lsp_client.encoding = result.capabilities.position_encoding
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(_client, tmp_path):
    return Editor(_client, _client.encoding, tmp_path)


class Wire:
    """A server, and the bytes that go to and from it."""

    def __init__(self, *options, cwd=None, **initialize):
        self.process = subprocess.Popen(
            [*COMMAND, *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=cwd
        )
        self._answers = {}
        self.initialized = self.call("initialize", {"capabilities": {}, **initialize})

    def write(self, *messages):
        bodies = [m if isinstance(m, bytes) else json.dumps(m).encode() for m in messages]
        frames = [b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies]
        self.process.stdin.write(b"".join(frames))
        self.process.stdin.flush()

    def notify(self, method, params):
        self.write({"jsonrpc": "2.0", "method": method, "params": params})

    def send(self, method, params):
        number = next(_numbers)
        self.write({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        return number

    def answer(self, number):
        while number not in self._answers:
            length = int(self.process.stdout.readline().removeprefix(b"Content-Length: "))
            assert self.process.stdout.readline() == b"\r\n"
            message = json.loads(self.process.stdout.read(length))
            self._answers[message.get("method") or message["id"]] = message
        return self._answers.pop(number)

    def call(self, method, params):
        return self.answer(self.send(method, params))

    def has_answered(self, number):
        return number in self._answers

    def open(self, code, uri=None):
        uri = uri or f"untitled:Untitled-{next(_numbers)}"
        item = {"uri": uri, "languageId": "python", "version": 1, "text": HEAD + code}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return {"textDocument": {"uri": uri}}

    def close(self):
        self.process.communicate(timeout=30)


@pytest.fixture(scope="session")
def wire():
    started = Wire()
    yield started
    started.close()


def _starting():
    started = []

    def start(*options, **settings):
        started.append(Wire(*options, **settings))
        return started[-1]

    yield start
    for each in started:
        each.close()


start_server = pytest.fixture(_starting, name="start_server")
start_lasting_server = pytest.fixture(_starting, name="start_lasting_server", scope="module")
