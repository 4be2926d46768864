"""Where an edit lands in each kind of document. `|` marks the cursor, and `§` parts two cells."""

from pathlib import Path

import pytest

from codemend_lsp.assistant import gallery
from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.loading import Model
from codemend_lsp.assistant.source import Part, Place, Range, Source
from codemend_lsp.errors import Refusal

HEAD = "import matplotlib.pyplot as plt\n"
TITLE, RED, HISTOGRAM = "title it 'A'", "make the bars red", "histogram of ages"
PERCENT = "format the y axis as percentages"
AGES = HEAD + "ages = [23, 31, 35]"


@pytest.fixture(scope="module")
def assistant():
    return Assistant(Model())


def opened(marked, name="plot.py"):
    cells = marked.replace("#|", "#¦").split("§")
    parts = [Part(cell.replace("|", "").replace("¦", "|")) for cell in cells]
    source = Source(parts, Path(name), range(1, len(cells) + 1) if cells[1:] else ())
    places = (
        Place(n, *parts[n].position(cell.index("|"))) for n, cell in enumerate(cells) if "|" in cell
    )
    return source, next(places, None)


@pytest.fixture
def mend(assistant):
    def mended(marked, request=None, name="plot.py"):
        """Without a request, the comment at the cursor is one."""
        source, at = opened(marked, name)
        rows = assistant.ask(source, request, at).rows if request else granted(source, at)
        return "§".join(source.texts_after(rows[0].edits))

    def granted(source, at):
        return assistant.grant(source, Range(at, at)).rows

    return mended


@pytest.mark.parametrize("top", ["# Sales|", "|", "y = [3]|", "%%time|", "%matplotlib inline|"])
@pytest.mark.parametrize("joint", ["§", "\n\n# %%\n"])
def test_above_a_cells_plot_that_plot_is_meant(mend, top, joint):
    cells = [
        HEAD + "plt.bar([1], [1])",
        f"{top}\n\nplt.bar([2], [2])\nplt.show()\nplt.bar([3], [3])",
    ]
    text = joint.join(cells)
    assert mend(text, RED) == text.replace("|", "").replace("[2])", '[2], color="red")')


@pytest.mark.parametrize("mark", ["# %%", "#%% Plot", "# In[2]:", "# COMMAND ----------"])
def test_a_marked_cell_is_a_figure_of_its_own(mend, mark):
    text = f"{mark}\n{HEAD}plt.plot([1])|\n\n{mark}\nplt.plot([2])\n"
    assert mend(text, TITLE) == text.replace("|", '\nplt.title("A")')


@pytest.mark.parametrize(
    "text",
    [
        "plt.plot([1])|\n# %%time\nplt.plot([2])\n",
        "plt.plot([1])|\ns = '''\n# %%\n'''\nplt.plot([2])\n",
        "if True:\n    plt.plot([1])|\n# %%\n    plt.plot([2])\n",
    ],
)
def test_what_only_looks_like_a_mark_parts_nothing(mend, text):
    mended = mend(HEAD + text, TITLE)
    assert mended.index("plt.title") > mended.index("[2]")


@pytest.mark.parametrize("earlier", [AGES, f"{AGES}\nplt.plot(ages)", f"{AGES}§!ls"])
@pytest.mark.parametrize("cell", ["", "!ls", "%%capture", "%%capture\n", "# Ages", "n = 1"])
def test_a_new_plot_goes_into_the_cursors_cell(mend, earlier, cell):
    *before, own, after = mend(f"{earlier}§{cell}|§x = 1", HISTOGRAM).split("§")
    assert ("§".join(before), after) == (earlier, "x = 1")
    assert own.removeprefix(cell.strip()).startswith("\n" * bool(cell) + "plt.hist(ages")


def test_an_empty_cell_is_offered_plot_types(assistant):
    source, at = opened(f"{AGES}\nplt.plot(ages)§|")
    rows = assistant.ask(source, "", at).rows
    assert "plt.hist" in [row.element for row in rows]
    assert rows[0].edits[-1].range.start.part == 1


@pytest.mark.parametrize("cell", ["", "!ls", "%%capture", "%%capture\n", "# Ages", "n = 1"])
def test_an_example_goes_into_the_cursors_cell(assistant, cell):
    source, at = opened(f"{AGES}\nplt.plot(ages)§{cell}|§x = 1")
    name = gallery.examples(assistant, "pie chart")[0].id
    before, own, after = source.texts_after(gallery.inserted(source, name, at))
    assert (before.endswith("plt.plot(ages)"), after) == (True, "x = 1")
    assert own.startswith(cell.strip() + "\n" * bool(cell)) and ".pie(" in own
    assert own[0] != "\n"


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("%%capture\nages = [1]§|", "%%capture\nimport matplotlib"),
        ("%%bash\nls§ages = [1]|", "%%bash\nls§import matplotlib"),
        (
            "# ---\n# %% [markdown]\n# Hi\n# %%\nages = [1]|\n",
            "# ---\n# %% [markdown]\n# Hi\n# %%\nimport",
        ),
        (f"ages = [1]§|§{HEAD}", "import matplotlib"),
    ],
)
def test_an_import_goes_into_the_first_python_cell(mend, text, start):
    assert mend(text, HISTOGRAM).startswith(start)


@pytest.mark.parametrize("mark", ["#?", "# ?"])
@pytest.mark.parametrize(
    "text",
    [
        "plt.bar([1], [1])\nplt.show()\n@ red bars|\nplt.bar([2], [2])\n",
        "plt.bar([1], [1])\nplt.show()\n\n@ red bars|\n# Next\ny = 2\nplt.bar([2], [2])\n",
        "plt.bar([1], [1])\n@ red bars|\nplt.bar([2], [2])\n",
        "plt.bar([2], [2])  @ red bars|\nplt.bar([1], [1])\n",
        "plt.bar([2], [2])\n@ red bars|\nplt.show()\nplt.bar([1], [1])\n",
        "plt.bar([2], [2])\nplt.show()\n@ red bars|\n\nplt.bar([1], [1])\n",
    ],
)
def test_a_comment_is_about_the_call_beside_or_below_it(mend, mark, text):
    expected = text.replace("  @ red bars|", "").replace("@ red bars|\n", "")
    assert mend(HEAD + text.replace("@", mark)) == HEAD + expected.replace(
        "[2])", '[2], color="red")'
    )


def test_a_cell_that_hid_its_last_value_still_does(mend):
    assert mend(f"{HEAD}§plt.plot([1]);|", TITLE).endswith('[1]);\nplt.title("A");')


QUARTO = """\
---
title: "Café"
---

Call plt.bar([0], [0]) so: it's easy.

```{r}
plot(1)
```

```{python}
#| label: first
ages = [23, 31]
```

```{python}
import matplotlib.pyplot as plt
plt.bar([1], [1])
```

````markdown
```{python}
plt.bar([9], [9])
```
````

```{python}
#| label: empty
```
The end.
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_quarto_document_is_edited_in_its_python_chunks(mend, newline):
    def mended(request, cursor=""):
        text = QUARTO.replace(cursor, f"{cursor}|") if cursor else QUARTO
        return mend(text.replace("\n", newline), request, "report.qmd").replace(newline, "\n")

    assert mended(TITLE) == QUARTO.replace("[1])\n", '[1])\nplt.title("A")\n')
    assert mended(PERCENT).startswith(QUARTO[: QUARTO.index("ages =")] + "import matplotlib.ticker")
    for cursor in ("label: empty", "The end."):
        assert "#| label: empty\nplt.hist(ages" in mended(HISTOGRAM, cursor)
        assert mended(HISTOGRAM, cursor).endswith(")\n```\nThe end.\n")


MARIMO = """\
import marimo

app = marimo.App()


@app.cell
def _():
    import matplotlib.pyplot as plt
    return (plt,)


@app.cell
def _(plt):
    plt.bar([1], [1])
    plt.gca()
    return


if __name__ == "__main__":
    app.run()
"""


@pytest.mark.parametrize("text", [MARIMO, MARIMO.replace("    plt.gca()\n", "")])
def test_a_marimo_cell_still_ends_with_its_figure(mend, text):
    assert mend(text, TITLE) == MARIMO.replace("[1])\n", '[1])\n    plt.title("A")\n')


def test_a_marimo_cell_gets_only_the_imports_that_no_cell_has(mend):
    header = "def _(plt):\n"
    assert mend(MARIMO, PERCENT).startswith(
        f"{MARIMO.partition(header)[0]}{header}    import matplotlib.ticker as mticker\n    plt.bar"
    )


def test_nothing_is_written_between_marimo_cells(assistant):
    with pytest.raises(Refusal, match="marimo"):
        gallery.inserted(opened(MARIMO)[0], gallery.examples(assistant, "")[0].id, None)


def test_an_edit_may_copy_an_f_string_of_a_newer_python(mend):
    data = 'df[f"{cols["y"]}_mean"]'
    assert mend(f"{HEAD}plt.plot(x, {data})\n", "draw a line at the mean").count(data) == 2
