import time

LINE = "plt.plot([1, 2])\n"
ENDLESS = "while True: pass\n"


def insertion(document, text):
    at = {"line": 1, "character": 0}
    edits = [{"range": {"start": at, "end": at}, "newText": text}]
    return {"changes": {document["textDocument"]["uri"]: edits}}


def test_a_held_back_effect_happens_only_for_real(wire, tmp_path):
    code = "import os\ntry: os.system('echo >> made')\nexcept OSError: pass\n" + LINE
    document = wire.open(code, (tmp_path / "plot.py").as_uri())
    params = document | {"edit": insertion(document, "plt.grid()\n"), "compare": True}
    held = wire.call("codemend/preview", params)["result"]
    assert (held["error"]["line"], held["error"]["held"], len(held["images"])) == (3, True, 1)
    assert [each["line"] for each in held["heldBack"]] == [3]
    assert not (tmp_path / "made").exists()
    real = wire.send("codemend/preview", document | {"forReal": True, "compare": True})
    while not (tmp_path / "made").exists():
        time.sleep(0.01)
    later = wire.call("codemend/preview", document)["result"]
    assert "error" not in wire.answer(real)["result"]
    assert later["fromRealRun"] and "error" not in later
    assert (tmp_path / "made").read_text() == "\n"


def test_an_endless_row_drawn_ahead_gives_way(wire):
    document = wire.open(LINE)
    ahead = [insertion(document, ENDLESS), insertion(document, "plt.grid()\n")]
    first = wire.call("codemend/preview", document | {"ahead": ahead})["result"]
    second = wire.call("codemend/preview", document | {"edit": ahead[1]})["result"]
    assert "error" not in second and second["images"] != first["images"]


def test_closing_the_document_ends_its_preview(wire, tmp_path):
    document = wire.open(ENDLESS, (tmp_path / "plot.py").as_uri())
    running = wire.send("codemend/preview", document)
    wire.call("codemend/status", None)
    wire.notify("textDocument/didClose", document)
    assert wire.answer(running)["error"]["code"] == -32800
