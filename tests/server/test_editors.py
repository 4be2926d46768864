"""Editors differ in what they can do."""

import subprocess
import sys

import pytest

LINE = "plt.plot([1, 2], lw=1)\n"
ACTIONS = {
    "codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}},
    "disabledSupport": True,
}


def at(line, character):
    return {"position": {"line": line, "character": character}}


def actions(server, document, line=2):
    cursor = at(line, 3)["position"]
    where = {"range": {"start": cursor, "end": cursor}, "context": {"diagnostics": []}}
    return server.call("textDocument/codeAction", document | where)["result"]


@pytest.fixture(scope="module")
def able(start_lasting_server):
    """It also declares something that lsprotocol does not know."""
    abilities = {"codeAction": ACTIONS, "hover": {"contentFormat": ["plaintext"]}}
    newer = {"documentSymbol": {"symbolKind": {"valueSet": [999]}}}
    return start_lasting_server(capabilities={"textDocument": abilities | newer})


def test_a_plain_hover_holds_no_markdown(able):
    hover = able.call("textDocument/hover", able.open("plt.hist(x, log=True)") | at(1, 13))
    contents = hover["result"]["contents"]
    assert contents["kind"] == "plaintext" and "log scale" in contents["value"]
    assert not set(contents["value"]) & set("`*")


def test_an_editor_without_action_literals_gets_commands(wire):
    command = actions(wire, wire.open(LINE + "#? set the line width to 4"))[0]
    assert "edit" not in command
    running = wire.send("workspace/executeCommand", command)
    asked = wire.answer("workspace/applyEdit")
    assert next(iter(asked["params"]["edit"]["changes"].values()))[0]["newText"] == "4"
    wire.write({"jsonrpc": "2.0", "id": asked["id"], "result": {"applied": True}})
    assert wire.answer(running)["result"] is None


def test_only_a_sure_action_is_preferred_and_guesses_say_so(able):
    first, *others = actions(able, able.open(LINE + "#? set the line width to 4"))
    assert first["isPreferred"] and not first["title"].startswith("Guess")
    assert all(each["title"].startswith("Guess: ") and "isPreferred" not in each for each in others)


def test_a_completion_is_never_a_guess(able):
    found = able.call("textDocument/completion", able.open(LINE + "# ? thicker line") | at(2, 16))
    assert 0 < len(found["result"]["items"]) <= 3
    assert not any(item["label"].startswith("Guess") for item in found["result"]["items"])


def test_a_request_that_nothing_fits_is_told_why(able):
    (action,) = actions(able, able.open(LINE + "#? what is the capital of France"))
    assert action["disabled"]["reason"] and "edit" not in action


@pytest.mark.parametrize("code", [LINE + "#? title it 'A'", "x = [1]\n#? histogram of x"])
def test_no_two_edits_of_a_completion_start_together(able, code):
    (item, *_) = able.call("textDocument/completion", able.open(code) | at(2, 99))["result"][
        "items"
    ]
    starts = [str(e["range"]["start"]) for e in (item["textEdit"], *item["additionalTextEdits"])]
    assert len(set(starts)) == len(starts)


@pytest.mark.parametrize(
    ("after", "inserted"),
    [
        ('")\n', '"upper left""'),
        (")\nplt.show()\n", '"upper left"))'),
        (")\n", 'er left"'),
        (")\n\n\nnext_cell = 1\n", 'er left"'),
    ],
)
def test_jupyterlab_is_given_what_it_will_cut_off(wire, after, inserted):
    document = wire.open(f'plt.legend(loc="upp{after}')
    items = wire.call("textDocument/completion", document | at(1, 19))["result"]["items"]
    assert {item["label"]: item["insertText"] for item in items}['"upper left"'] == inserted


def test_a_document_in_another_language_is_refused(wire):
    item = {"uri": "file:///plot.R", "languageId": "r", "version": 1, "text": "plot(x)"}
    wire.notify("textDocument/didOpen", {"textDocument": item})
    answer = wire.call("codemend/query", {"textDocument": {"uri": item["uri"]}, "query": "grid"})
    assert "plot.R is not a Python file" in answer["error"]["message"]


def test_the_editors_process_may_be_named_on_the_command_line(start_server):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        server = start_server(f"--clientProcessId={editor.pid}")
        editor.communicate(b"\n")
    assert server.process.wait(timeout=30) == 1
