"""Each form, applied to a clean script and to its edit, gives a script and the edit it must get."""

import itertools
import re
from types import SimpleNamespace

import pytest

from codemend_lsp.cli import arguments

CLEAN = """\
import matplotlib.pyplot as plt

def draw(x, y):
    fig, axs = plt.subplots(1, 2)
    axs[0].plot(x, y, label="a")
    axs[1].scatter(x, y)
    fig.suptitle("Rain")
    plt.show()
"""
GRID = "    for ax in axs.flat:\n        ax.grid(True)\n"
EDITS = {
    "keyword": ("set the line width to 4", CLEAN.replace('"a")', '"a", linewidth=4)')),
    "statement": (
        'set the x label of the left panel to "Day"',
        CLEAN.replace("    axs[1]", '    axs[0].set_xlabel("Day")\n    axs[1]'),
    ),
    "loop": ("add a grid", CLEAN.replace("    plt.show", GRID + "    plt.show")),
    "import": (
        "put a y tick every 5 units on the left panel",
        CLEAN.replace("plt\n", "plt\nimport matplotlib.ticker as mticker\n").replace(
            "    axs[1]",
            "    axs[0].yaxis.set_major_locator(mticker.MultipleLocator(5))\n    axs[1]",
        ),
    ),
    "deletion": ("remove the suptitle", CLEAN.replace('    fig.suptitle("Rain")\n', "")),
}


def swap(old, new):
    return lambda code: code.replace(old, new)


def above_the_figure(lines):
    return swap("    fig, axs", f"{lines}\n    fig, axs")


def inside(*headers):
    def nest(code):
        head, body = code.split("y):\n")
        opening = "".join(f"{'    ' * depth}{line}\n" for depth, line in enumerate(headers, 1))
        return f"{head}y):\n{opening}" + re.sub(r"(?m)^(?=.)", "    " * len(headers), body)

    return nest


FORMS = {
    "clean": str,
    "CRLF": swap("\n", "\r\n"),
    "CR": swap("\n", "\r"),
    "mixed line ends": swap("y):\n", "y):\r\n"),
    "BOM": "\ufeff{}".format,
    "coding line": "#!/usr/bin/env python\n# coding: latin-1\n# café\n{}".format,
    "tabs": swap("    ", "\t"),
    "two spaces": swap("    ", "  "),
    "single quotes": swap('"', "'"),
    "no final newline": str.rstrip,
    "semicolons": swap("2)\n    axs[0]", "2); axs[0]"),
    "one-line if": swap("    axs[1]", "    if x: axs[1]"),
    "one-line for": swap("    axs[1]", "    for y in x: axs[1]"),
    "comment in a call": swap("plot(x, y,", "plot(x, y,  # it's (half\n                "),
    "emoji and CJK": swap('"a"', '"😀 降水量 é"'),
    "form feed": swap("\ndef", "\n\f\ndef"),
    "U+2028": above_the_figure("    # one\u2028two\x85three"),
    "match": inside("match x:", "case [1, *_]:"),
    "parenthesised with": inside("with (open(x) as f, open(y) as g):"),
    "new f-string": swap('"a"', 'f"{x["k"]:>{y}}"'),
    "raw f-string": swap('"a"', r'rf"$\{{{x}\}}$"'),
    "cells": "# %%\n{}\n# %% [markdown]\n# Done\n".format,
    "magics": '%matplotlib inline\n!echo """ (\n{}%time draw(1, 2)\n'.format,
    "error before": above_the_figure("    total = sum(x,"),
    "error after": "{}\ndef broken(:\n    return 'x\n".format,
}
cases = pytest.mark.parametrize(("form", "edit"), list(itertools.product(FORMS, EDITS)))


@cases
def test_through_the_command_line(form, edit, ranker, monkeypatch, tmp_path):
    monkeypatch.setattr(arguments, "Model", lambda _: SimpleNamespace(ranker=lambda: ranker))
    codec, path = "latin-1" if form == "coding line" else "utf-8", tmp_path / "plot.py"
    request, expected = EDITS[edit]
    path.write_bytes(FORMS[form](CLEAN).encode(codec))
    assert arguments.run(["ask", str(path), request, "--apply", "--limit", "1"]) == 0
    assert path.read_bytes().decode(codec) == FORMS[form](expected)


def offset_of(position, text, encoding):
    """As an editor works it out, with none of the server's code."""
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text)
    codec, size = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}[
        encoding
    ]
    head = lines[position["line"]].encode(codec)[: position["character"] * size].decode(codec)
    return len("".join(lines[: position["line"]]) + head)


@pytest.mark.parametrize("form", FORMS)
def test_through_the_server(form, encoded_server):
    wire, encoding = encoded_server
    document = {"uri": f"untitled:{form}", "languageId": "python", "version": 1}
    wire.notify("textDocument/didOpen", {"textDocument": document | {"text": FORMS[form](CLEAN)}})
    for request, expected in EDITS.values():
        answer = wire.call(
            "codemend/query", {"textDocument": document, "query": request, "limit": 1}
        )
        (edits,) = answer["result"]["suggestions"][0]["edit"]["changes"].values()
        text = FORMS[form](CLEAN)
        for edit in reversed(edits):
            start, end = (offset_of(edit["range"][at], text, encoding) for at in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        assert text == FORMS[form](expected)
