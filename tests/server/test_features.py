import pytest

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def completions(editor, code, **params):
    editor.open(code)
    result = await editor.ask("textDocument/completion", position=editor.cursor, **params)
    return {item["label"]: item for item in result["items"]} if result else {}


@pytest.mark.parametrize(
    ("code", "label", "completed"),
    [
        ("plt.bar(x, y, ha|", "hatch=", "plt.bar(x, y, hatch="),
        ("f, axs = plt.subplots(2)\naxs[1].plot(x, |)", "linewidth=", "plot(x, linewidth=)"),
        ("plt.legend(loc=|", '"upper left"', 'plt.legend(loc="upper left"'),
        ("plt.legend(title='😀', loc='up|')", "'upper left'", "'😀', loc='upper left')"),
    ],
)
async def test_completes_hidden_keywords_and_their_values(editor, code, label, completed):
    item = (await completions(editor, code))[label]
    assert editor.edited([item["textEdit"]]).endswith(completed)
    assert item["insertText"] == label


@pytest.mark.parametrize("code", ["print(x, |)", "plt.|", "plt.plot(x)  # thicker|", "x = |"])
async def test_completion_is_silent_elsewhere(editor, code):
    assert await completions(editor, code) == {}


async def test_a_space_opens_no_keyword_list(editor):
    context = {"triggerKind": 2, "triggerCharacter": " "}
    assert await completions(editor, "plt.plot(x, |)\n#? more", context=context) == {}


async def test_a_completion_is_documented_on_request(editor):
    item = (await completions(editor, "plt.bar(x, y, |)"))["hatch="]
    resolved = await editor.request("completionItem/resolve", **item)
    assert "hatching pattern" in str(resolved["documentation"])


async def test_a_request_line_completes_to_its_edit(editor):
    items = await completions(editor, "plt.plot(x, lw=1)\n#? set the line width to 4|\nplt.show()")
    first = min(items.values(), key=lambda item: item["sortText"])
    edits = [first["textEdit"], *first["additionalTextEdits"]]
    assert editor.edited(edits) == "plt.plot(x, lw=4)\nplt.show()"
    assert editor.covered(first["textEdit"]["range"]) == first["filterText"]


async def test_hover_captions_and_documents_a_keyword(editor):
    editor.open("plt.hist(x, lo|g=True)")
    hover = await editor.ask("textDocument/hover", position=editor.cursor)
    caption, documentation, *_ = hover["contents"]["value"].split("\n\n")
    assert caption.startswith("**") and caption.endswith("`plt.hist@log`")
    assert "log scale" in documentation
    assert editor.covered(hover["range"]) == "log"


@pytest.mark.parametrize("code", ["pri|nt(x)", "plt.hist(val|ues)"])
async def test_hover_leaves_other_code_to_other_servers(editor, code):
    editor.open(code)
    assert await editor.ask("textDocument/hover", position=editor.cursor) is None


@pytest.mark.parametrize(
    ("code", "mended"),
    [
        ("plt.plot(x, lw=1)\n#? set the line| width to 4\n", "plt.plot(x, lw=4)\n"),
        ("plt.plot(x, lw=1)  #? set the line width to 4|\n", "plt.plot(x, lw=4)\n"),
        ("# line |width 4\nplt.plot(x, lw=1)\n", "# line width 4\nplt.plot(x, lw=4)\n"),
        ("plt.plot(x)\n#? title it 'A'|", 'plt.plot(x)\nplt.title("A")'),
    ],
)
async def test_a_comment_is_a_request(editor, code, mended):
    editor.open(code)
    assert editor.edited((await editor.actions())[0]["edit"]).rstrip() == mended.rstrip()


async def test_a_plotting_line_offers_next_steps(editor):
    editor.open("plt.plot(x, label='a')|\n")
    steps = [editor.edited(action["edit"]) for action in await editor.actions()]
    assert 0 < len(steps) <= 3
    assert any("plt.legend(" in text for text in steps)
    assert not await editor.actions(only=["source.organizeImports"])


@pytest.mark.parametrize(
    "code",
    [
        "# Load the| measurements from disk\nx = load()\nplt.plot(x)\n",
        "# Plot the| data\nplt.plot(x)\n",
        "plt.plot(x)\n# Set the| title\nplt.title('a')\n",
        "x = lo|ad()\nplt.plot(x)\n",
        "# make the| line thicker\nprint(1)\n",
    ],
)
async def test_ordinary_comments_and_code_have_no_actions(editor, code):
    editor.open(code)
    assert not await editor.actions()


async def test_a_colour_has_a_swatch_and_can_be_picked(editor):
    editor.open("plt.plot(x, label='😀', color='red')")
    (swatch,) = await editor.ask("textDocument/documentColor")
    assert swatch["color"] == {"red": 1, "green": 0, "blue": 0, "alpha": 1}
    blue = {"red": 0, "green": 0, "blue": 1, "alpha": 1}
    picked = await editor.ask("textDocument/colorPresentation", color=blue, range=swatch["range"])
    assert editor.edited([picked[0]["textEdit"]]) == "plt.plot(x, label='😀', color='blue')"
