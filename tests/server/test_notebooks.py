import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")

IMPORT = "import matplotlib.pyplot as p"


async def test_earlier_cells_count_and_the_edit_lands_in_the_drawing_cell(editor):
    editor.open_notebook(IMPORT, "> '''Notes", "f, ax = p.subplots()\nax.plot([1])", "x = 1|")
    edit = (await editor.query("title it 'A'"))["suggestions"][0]["edit"]
    assert editor.edited(edit, editor.cells[2]).endswith('ax.plot([1])\nax.set_title("A")')
    assert editor.edited(edit) == "x = 1"


async def test_the_cell_asked_about_chooses_the_figure(editor):
    editor.open_notebook(IMPORT, "p.plot([1], lw=1)|", "p.plot([2], lw=1)")
    result = await editor.query("set the line width to 4")
    assert editor.edited(result["suggestions"][0]["edit"]) == "p.plot([1], lw=4)"
    assert result["highlights"][0]["uri"] == editor.cells[1]


async def test_cells_can_be_moved_deleted_and_changed(editor):
    editor.open_notebook("p.plot([1], lw=1)|", "p = None", IMPORT)
    plot, spoiler, imports = editor.cells
    order = [{"kind": 2, "document": uri} for uri in (imports, plot)]
    editor.texts[plot] = "p.plot([7], lw=1)"
    cells = {
        "structure": {
            "array": {"start": 0, "deleteCount": 3, "cells": order},
            "didClose": [{"uri": spoiler}, {"uri": imports}],
            "didOpen": [{"uri": imports, "languageId": "python", "version": 1, "text": IMPORT}],
        },
        "textContent": [
            {"document": {"uri": plot, "version": 2}, "changes": [{"text": editor.texts[plot]}]}
        ],
    }
    notebook = {"uri": editor.notebook, "version": 2}
    editor.notify("notebookDocument/didChange", notebookDocument=notebook, change={"cells": cells})
    editor.notify("textDocument/didClose", textDocument={"uri": spoiler})
    result = await editor.query("set the line width to 4")
    assert editor.edited(result["suggestions"][0]["edit"]) == "p.plot([7], lw=4)"
    assert result["version"] == 2


async def test_a_preview_stops_after_the_cell_and_skips_magics(editor):
    editor.open_notebook(f"%matplotlib inline\n{IMPORT}", "p.plot([1])|", "1 / 0")
    result = await editor.ask("codemend/preview", dpi=20)
    assert len(result["images"]) == 1 and "error" not in result


async def test_an_error_names_its_cell_and_line(editor):
    editor.open_notebook(IMPORT, "x = 1\n1 / 0", "p.plot([1])|")
    error = (await editor.ask("codemend/preview"))["error"]
    assert (error["uri"], error["line"]) == (editor.cells[1], 2)
    assert "ZeroDivisionError" in error["message"]


async def test_a_cell_has_only_its_own_colours(editor):
    editor.open_notebook(IMPORT, "p.plot([1], c='red')", "p.plot([1], c='blue')|")
    (swatch,) = await editor.ask("textDocument/documentColor")
    assert editor.covered(swatch["range"]) == "'blue'"


async def test_a_part_of_the_picture_leads_to_its_cell(editor):
    editor.open_notebook(IMPORT, 'p.plot([1, 2], label="a")', "|x = 1")
    parts = {part["name"]: part for part in (await editor.ask("codemend/parts"))["parts"]}
    line = parts["line “a”"]
    assert editor.covered(line["range"], line["uri"]) == 'p.plot([1, 2], label="a")'
    assert line["uri"] == editor.cells[1] and line["image"] == 0
    rows = (await editor.query("", pointed=line["target"]))["suggestions"]
    assert "color=" in editor.edited(rows[0]["edit"], editor.cells[1])
    stuck = await editor.query("", pointed=line["target"], moveBy={"x": 0, "y": 0.1})
    assert not stuck["suggestions"] and stuck["message"]

    picture = (await editor.ask("codemend/preview"))["images"][0]
    params = {"data": picture["data"], "outline": line["outline"]}
    assert (await editor.request("codemend/outline", **params))["data"] != picture["data"]
