"""Generated scripts, in generated layouts, under labels and requests of every sort."""

import ast
import re
from contextlib import suppress
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from codemend_lsp.planning.action import Action
from codemend_lsp.planning.plans import edit_for
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.rewriting.unfit import Unfit
from training.soak.faults import Source
from training.soak.requests import Requests
from training.sweep.samples import marked_wish
from training.sweep.trials import scene_of

CALLS = [
    ("plot", "plot", ["x", "y"]),
    ("plot", "plot", ["x", "y", "'ro--'", "lw=1", "label='😀 # no comment'"]),
    ("plot", "plot", ["*y", "**style"]),
    ("plot", "plot", ["(x)", "[v for v in y]", "color=('red')"]),
    ("bar", "bar", ["x", "y", "label='b'", "alpha=0.5"]),
    ("scatter", "scatter", ["x", "y", "s=4"]),
    ("title", "set_title", ["'T'", "bbox=dict(pad=1)", "fontsize=9"]),
    ("title", "set_title", ["'''two\nlines'''"]),
    ("xlim", "set_xlim", ["(0, 1)"]),
    ("legend", "legend", []),
    ("legend", "legend", ["loc='best'", "frameon=False"]),
    ("grid", "grid", ["True"]),
]
# How a call's items open, are parted and close. `§` is an indent, and `№` a comment's number.
BRACKETS = [
    ("(", ", ", ")"),
    (" ( ", " , ", " )"),
    ("(\n§§", ",\n§§", ",\n)"),
    ("(  # №\n§§", ",  # № (it's\n§§", "  # №\n)"),
    ("(\n§§# №\n§§", "  # №\n§§, ", ",)"),
    ("(", ", \\\n§", ")"),
]
STATEMENTS = [
    "{}",
    "{}  # №",
    "{};",
    "made = {}",
    "other = №; {}",
    "{}; other = №  # №",
    "{}; {}",
    "if x: {}",
    "if x: {}; {}  # №\nelse: other = №",
    "if x:  # №\n§{}\n§# №\n§{}\nelse:\n§other = №",
    "if x:\n§other = №\nelif {}:\n§other = №",
    "for y in x: {}",
    "for y in x:\n§{}\n§other = №\n# №",
    "try:\n§{}\nfinally:\n§other = №",
    "print({})",
    "({})",
    "other = №\n\n# №\n{}",
]
FRAMES = [
    ("plt", "{}"),
    ("plt", "{}\nplt.show()"),
    ("ax", "fig, ax = plt.subplots()\n{}\nfig.savefig('a.png'); plt.show()"),
    ("axs[0]", "fig, axs = plt.subplots(2)\n{}\naxs[1].plot(x)"),
    ("ax", "fig, axs = plt.subplots(2)\nfor ax in axs:\n§{}\nother = №"),
    ("ax", "def draw(ax):\n§{}\n§return ax\nother = №"),
    ("ax", "def draw(ax):\n§{}\nfig, (a, b) = plt.subplots(2)\ndraw(a)\ndraw(b)"),
    ("self.ax", "class A:\n§def __init__(self):\n§§self.ax = plt.gca()\n§def draw(self):\n§§{}"),
]
HEADS = ["", "\ufeff", '"""Doc."""\n', "#!/bin/python\nfrom __future__ import annotations\n"]
EDITS = [
    ("plt.plot@linewidth", "{v:4}", "set"),
    ("plt.plot@color", "{v:green}", "set"),
    ("plt.plot@label", "", "off"),
    ("plt.plot@marker", "", "off"),
    ("plt.bar@alpha", "", "off"),
    ("plt.title", "{t:New}", "set"),
    ("plt.title@bbox@facecolor", "{v:green}", "set"),
    ("plt.title@fontsize", "", "off"),
    ("plt.xlim", "{v:2 to 4}", "set"),
    ("plt.legend@loc", "{v:upper left}", "set"),
    ("plt.legend", "", "on"),
    ("plt.grid", "", "on"),
    ("plt.bar_label", "", "on"),
    ("plt.tight_layout", "", "on"),
    ("plt.axhline", "{v:3}", "set"),
    ("plt.style.use", "{v:ggplot}", "set"),
    ("plt.savefig", "{v:b.pdf}", "set"),
    ("mean-line", "", "set"),
    *((f"plt.{name}", "", "off") for name in ("plot", "bar", "title", "legend", "xlim")),
]
REQUESTS = Requests()


def nested(outer, inner):
    """Fills the first `{}`, at its indent."""
    indent = re.search(r"(?m)^(§*).*\{\}", outer)[1]
    return outer.replace("{}", inner.replace("\n", f"\n{indent}"), 1)


@st.composite
def scripts(draw):
    def one(options):
        return draw(st.sampled_from(options))

    receiver, frame = one(FRAMES)
    body = "\n".join(draw(st.lists(st.sampled_from(STATEMENTS), min_size=1, max_size=3)))
    while "{}" in body:
        (function, method, items), (opening, comma, closing) = one(CALLS), one(BRACKETS)
        brackets = opening + comma.join(items) + closing if items else "()"
        body = nested(body, f"{receiver}.{function if receiver == 'plt' else method}{brackets}")
    code = "import matplotlib.pyplot as plt  # №\nx = [1, 2]\ny = [3, 4]\nstyle = {'lw': 2}\n"
    code = one(HEADS) + code + nested(frame, body) + one(["\n", "", "\n# №"])
    code = re.sub("№", lambda mark: str(mark.start()), code)
    return code.replace("§", one(["    ", "  ", "\t"])).replace("\n", one(["\n", "\r\n", "\r"]))


def bystanders(node, path=()):
    """Each `other = 1`, with the blocks around it."""
    if isinstance(node, ast.Assign) and ast.unparse(node).startswith("other"):
        yield ast.unparse(node), path
    for field, children in ast.iter_fields(node):
        for child in children if isinstance(children, list) else ():
            if isinstance(child, ast.stmt):
                yield from bystanders(child, (*path, type(node).__name__, field))


def check(code, changes):
    before, edited = Source(code), apply_changes(code, changes)
    assert isinstance(before.tree, ast.Module)
    assert before.fault_of(changes) is None, edited
    assert [*bystanders(Source(edited).tree)] == [*bystanders(before.tree)], edited
    assert len(set(re.findall(r"\r\n|\r|\n", edited))) == 1, edited
    untouched = r"\s*(other = \d+|import .*|from .*|def .*|else:|finally:|return ax)"
    remaining = iter(edited.splitlines())
    for line in code.splitlines():
        if re.fullmatch(untouched, line):
            assert line in remaining, edited


def changes_for(code, label, wish, manner):
    with suppress(Unfit):
        action = Action(scene_of(code, marked_wish(wish)), label, manner, frozenset([manner]))
        return edit_for(action).changes
    return ()


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(scripts())
def test_no_label_damages_a_script_and_asking_twice_does_not_pile_up(code):
    for edit in EDITS:
        if changes := changes_for(code, *edit):
            check(code, changes)
            once = apply_changes(code, changes)
            assert not changes_for(once, *edit), (edit, once)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(code=scripts(), seed=st.integers(), cursor=st.none() | st.integers(0, 400))
def test_no_request_damages_a_script(ask, code, seed, cursor):
    request = REQUESTS.one({"plt.plot", "plt.bar", "plt.title", "plt.legend"}, Random(seed))
    for suggestion in ask(code, request, cursor and min(cursor, len(code))):
        check(code, suggestion.changes)
