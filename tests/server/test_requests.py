import base64

import pytest
from pygls.exceptions import JsonRpcException

pytestmark = pytest.mark.asyncio(loop_scope="session")

LINE = "plt.plot([1, 2], lw=1)\n"
GRID = "plt.plot([1, 2])\nplt.grid(True)\n"


async def best(editor, request, **params):
    return (await editor.query(request, **params))["suggestions"][0]


async def test_a_request_gives_an_edit_and_lights_its_argument(editor):
    editor.open("plt.title('😀 漢'); plt.plot([1, 2], lw=1)\n")
    result = await editor.query("set the line width to 4")
    first = result["suggestions"][0]
    assert editor.edited(first["edit"]) == "plt.title('😀 漢'); plt.plot([1, 2], lw=4)\n"
    assert (first["element"], first["current"]) == ("plt.plot@linewidth", "1")
    assert first["hasLayer"]
    assert editor.covered(result["highlights"][0]["range"]) == "lw=1"


async def test_a_missing_parameter_lights_the_call_that_would_take_it(editor):
    editor.open("plt.scatter([1], [2])\nplt.title('a')\n")
    lit = (await editor.query("make the points transparent"))["highlights"]
    assert editor.covered(lit[0]["range"]) == "plt.scatter([1], [2])"
    assert [each["score"] for each in lit] == sorted((each["score"] for each in lit), reverse=True)


async def test_the_limit_is_honoured(editor):
    editor.open(LINE)
    assert len((await editor.query("change the colour", limit=50))["suggestions"]) == 50


async def test_an_unrelated_request_gets_a_message(editor):
    editor.open(LINE)
    result = await editor.query("what is the capital of France")
    assert result["suggestions"] == result["highlights"] == []
    assert "Say what should change" in result["message"]


@pytest.mark.parametrize("check", [False, True])
async def test_a_request_that_is_met_already_says_so(editor, check):
    editor.open("plt.plot([1, 2], lw=4)\n")
    result = await editor.query("set the line width to 4", check=check)
    assert (result["suggestions"], result["message"]) == ([], "The script does that already.")


async def test_an_empty_file_is_offered_plot_types(editor):
    editor.open("", head="")
    found = (await editor.query(""))["suggestions"]
    assert {"plt.plot", "plt.scatter"} <= {each["element"] for each in found}


async def test_layers_go_from_a_function_to_its_values(editor):
    editor.open(GRID)
    parameters = (await editor.query("", scope=["plt.grid"], limit=50))["suggestions"]
    assert "plt.grid@linestyle" in [each["element"] for each in parameters]
    values = (await editor.query("", scope=["plt.grid", "plt.grid@linestyle"]))["suggestions"]
    assert {(each["kind"], each["hasLayer"]) for each in values} == {("value", False)}
    assert any("':'" in editor.edited(each["edit"]).replace('"', "'") for each in values)


async def test_a_dictionary_opens_on_its_keys(editor):
    editor.open("plt.title('a', bbox=dict(pad=5))\n")
    keys = (await editor.query("", scope=["plt.title@bbox"], limit=50))["suggestions"]
    assert "plt.title@bbox@facecolor" in [each["element"] for each in keys]


async def test_a_new_request_closes_layers_from_the_inside_out(editor):
    editor.open(GRID)
    scope = ["plt.grid", "plt.grid@linestyle"]

    async def left_open(request, **params):
        return (await editor.query(request, scope=scope, **params))["scope"]

    assert await left_open("dotted grid lines") == scope
    assert await left_open("make the grid lines red") == ["plt.grid"]
    assert await left_open("add a title") == []
    assert await left_open("add a title", keepScope=True) == scope


async def test_documentation_comes_on_request(editor):
    found = await editor.request("codemend/documentation", element="plt.legend@loc")
    assert "location" in found["summary"]
    assert found["documentation"] in found["markdown"]


async def test_an_edit_can_be_shown_as_a_diff(editor):
    editor.open(LINE)
    edit = (await best(editor, "set the line width to 4"))["edit"]
    diff = (await editor.ask("codemend/diff", edit=edit, context=0))["diff"]
    assert diff == "@@ -2,1 +2,1 @@\n-plt.plot([1, 2], lw=1)\n+plt.plot([1, 2], lw=4)"


async def test_a_stale_edit_is_refused(editor):
    editor.open(LINE)
    edit = {"documentChanges": [{"textDocument": {"uri": editor.uri, "version": 0}, "edits": []}]}
    with pytest.raises(JsonRpcException, match="older version"):
        await editor.ask("codemend/preview", edit=edit)


async def test_a_preview_shows_before_and_after(editor):
    editor.open(LINE)
    edit = (await best(editor, "set the line width to 9"))["edit"]
    box = {"width": 40, "height": 40}
    result = await editor.ask("codemend/preview", edit=edit, compare=True, pixels=box, dpi=40)
    (after,), (before,) = result["images"], result["before"]
    assert base64.b64decode(after["data"]).startswith(b"\x89PNG")
    assert after["data"] != before["data"]
    assert (after["pixels"]["width"], after["pixels"]["height"]) == (40, 30)
    assert len(base64.b64decode(after["pixels"]["rgb"])) == 40 * 30 * 3


async def test_only_a_check_runs_the_script(editor):
    editor.open("plt.plot([1, 2], label='a')\n")
    assert "check" not in await best(editor, "add a legend")
    assert (await best(editor, "add a legend", check=True))["check"] == "changed"


async def test_the_gallery_finds_draws_and_inserts(editor):
    example = (await editor.request("codemend/gallery", query="scatter plot"))["examples"][0]
    assert example["element"] == "plt.scatter"
    picture = await editor.request("codemend/gallery/thumbnail", id=example["id"])
    assert base64.b64decode(picture["data"]).startswith(b"\x89PNG")
    editor.open("mine = 1\n")
    text = editor.edited((await editor.ask("codemend/gallery/insert", id=example["id"]))["edit"])
    assert "mine = 1\n" in text and ".scatter(" in text


async def test_status_names_the_interpreter_and_its_matplotlib(editor):
    status = await editor.request("codemend/status")
    assert "python" in status["interpreter"] and status["matplotlib"].startswith("3.")
    assert status["problems"] == []
