PUBLISH = "textDocument/publishDiagnostics"


def test_a_mistake_is_published_fixed_and_withdrawn(start_server):
    server = start_server()
    document = server.open("plt.plot([1], colour='r')\n")
    (found,) = server.answer(PUBLISH)["params"]["diagnostics"]
    assert (found["code"], found["severity"]) == ("unknown-keyword", 1)
    asked = {
        **document,
        "range": found["range"],
        "context": {"diagnostics": [], "only": ["quickfix"]},
    }
    (action,) = server.call("textDocument/codeAction", asked)["result"]
    ((edit,),) = action["arguments"][0]["changes"].values()
    assert edit["newText"] == "color"
    change = {"range": edit["range"], "text": edit["newText"]}
    changed = {
        "textDocument": {**document["textDocument"], "version": 2},
        "contentChanges": [change],
    }
    server.notify("textDocument/didChange", changed)
    assert server.call("textDocument/codeAction", asked)["result"] == []
    assert server.answer(PUBLISH)["params"]["diagnostics"] == []


def test_a_query_is_answered_before_the_diagnostics_and_a_setting_withdraws_them(start_server):
    server = start_server()
    document = server.open("plt.plot([1])\nplt.show\n")
    assert server.call("codemend/query", {**document, "query": "red"})["result"]
    assert not server.has_answered(PUBLISH)
    assert server.answer(PUBLISH)["params"]["diagnostics"][0]["code"] == "missing-brackets"
    settings = {"codemend": {"ignore": ["missing-brackets"]}}
    server.notify("workspace/didChangeConfiguration", {"settings": settings})
    assert server.answer(PUBLISH)["params"]["diagnostics"] == []
