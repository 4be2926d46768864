"""Drawing and settings that land on another panel than the one meant."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from itertools import pairwise

from codemend_lsp.checks.editing import Edit, Part, Raw, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call, Figure, Panel
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import figure_name, having, named_axes, spelt, to_axes

_SYMPTOMS = ("mend-wrong-panel", "mend-no-effect", "mend-empty-plot", "fill-empty-figure")
_WHOLE = (1, 1, 1)


def _follows_pyplot(call: Call) -> bool:
    """Whether it goes to the current axes, and could be told another."""
    if not (call.function and call.panel) or call.role not in ("draw", "mark", "setting"):
        return False
    is_ours = call.name.startswith("plt.")
    return call.pyplot and (
        not is_ours or bool(call.function.method and call.function.owner == "axes")
    )


def _axes_in_loop(program: Program, call: Call) -> ast.expr | None:
    """The expression for the panel that each pass of the call's loop is about."""
    for loop in reversed(call.loops):
        for node in ast.walk(loop) if isinstance(loop, ast.For) else ():
            panel = program.thing(node)
            is_pass = isinstance(panel, Panel) and panel.many and panel.figure.made
            if is_pass and isinstance(node, ast.Name | ast.Subscript) and panel is not call.panel:
                bound = isinstance(node, ast.Subscript) or node.lineno < call.node.lineno
                return node if bound else None
    return None


@rule("misdraws", *_SYMPTOMS, "mend-legend", "mend-extra-figure")
def current_axes(program: Program) -> Iterator[Mistake]:
    """A call goes to pyplot's current axes, the last that were made, and not to those at hand."""
    for call in program.plotting:
        opens = (
            call.name == "df.plot"
            and call.figure
            and call.figure.made is call
            and call.alone
            and not call.has("subplots")
        )
        if not (_follows_pyplot(call) or (opens and call.loops)) or not (
            call.panel and call.figure
        ):
            continue
        made = call.panel.made
        if not opens and (
            call.panel.many
            or not made
            or made.loops != call.loops[: len(made.loops)]
            or made.loops == call.loops != ()
        ):
            continue
        meant: Part | None = _axes_in_loop(program, call)
        if meant and (opens or (call.figure.whole and program.thing(meant).figure is call.figure)):  # type: ignore[union-attr,arg-type]
            why = f"{spelt(program, call)} ignores the loop's Axes."
        elif not opens and call.figure.whole and (meant := named_axes(_panel_meant(program, call))):
            why = f"{spelt(program, call)} acts on the Axes made last, not on `{meant.text}`."  # type: ignore[union-attr]
        else:
            continue
        yield Mistake(call.node.func, why, to_axes(Edit("Name the Axes"), call, meant))


def _panel_meant(program: Program, call: Call) -> Panel | None:
    panel, figure = call.panel, call.figure
    assert panel
    assert figure
    if call.role == "draw":
        return _next_in_turn(call, figure)
    last = next((c for c in reversed(call.earlier(program.plotting)) if c.role == "draw"), None)
    if not (last and last.panel and last.beside(call)) or last.panel.many or last.panel is panel:
        return None
    if last.pyplot or not panel.made or panel.made.order > last.order:
        return None
    return last.panel if not call.earlier(panel.drawn) and panel.drawn else None


def _next_in_turn(call: Call, figure: Figure) -> Panel | None:
    """With as many plots as panels, and all but the last empty, each takes its own."""
    data = [other for other in figure.drawn if other.role == "draw"]
    grid = figure.made and figure.made.name == "plt.subplots"
    if not grid or len(data) != len(figure.panels) or any(other.loops for other in data):
        return None
    own = figure.panels[data.index(call)]
    return own if own is not call.panel and not own.drawn and not own.many else None


@rule("misdraws", *_SYMPTOMS)
def panel_used_twice(program: Program) -> Iterator[Mistake]:
    """Two plots go to one panel while another stays empty."""
    for figure in program.figures:
        cells = [
            call for call in having(figure.calls, "plt.subplot") if call.panel and not call.loops
        ]
        for first, second in pairwise(cells):
            assert second.panel
            cell, used = second.panel.cell, {panel.cell for panel in figure.panels}
            if (
                cell
                and len(cell) == 3
                and first.beside(second)
                and first.panel
                and first.panel.cell == cell
            ):
                free = [
                    n
                    for n in range(1, min(99, cell[0] * cell[1]) + 1)
                    if (*cell[:2], n) not in used
                ]
                if (
                    free
                    and second.later(figure.drawn)
                    and second.node.args
                    and len(cells) <= cell[0] * cell[1]
                ):
                    code = (
                        str(free[0])
                        if len(second.node.args) == 3
                        else f"{cell[0]}{cell[1]}{free[0]}"
                    )
                    edit = Edit(f"Use panel {free[0]}").replace(second.node.args[-1], code)
                    yield Mistake(second.node, "This is the same panel as before.", edit)
        if figure.whole and figure.made and figure.made.name == "plt.subplots":
            yield from _retitled(figure)
        yield from _left_empty(figure)


def _left_empty(figure: Figure) -> Iterator[Mistake]:
    """Of two Axes and two plots, the first has both."""
    data = [call for call in figure.drawn if call.role == "draw"]
    if (
        not figure.whole
        or len(figure.panels) != 2
        or len(data) != 2
        or data[1].pyplot
        or data[1].loops
    ):
        return
    first, second = figure.panels
    bare = not second.drawn and not having(
        second.calls,
        "plt.axis",
        "plt.gca.set_axis_off",
        "plt.legend",
        "plt.ylim",
        "plt.xlim",
        "plt.yticks",
        "plt.xticks",
        "plt.gca.remove",
        "plt.gca.set_visible",
    )
    prepared = having(second.calls, "plt.title", "plt.ylabel") or (
        not second.twin_of and data[1].has("ax")
    )
    once = len(having(first.calls, "plt.title")) < 2
    if (
        bare
        and prepared
        and once
        and second.name
        and second.made
        and second.made.surely_before(data[1])
        and data[0].panel is first is data[1].panel
    ):
        edit = to_axes(Edit(f"Use `{second.name}`"), data[1], Raw(second.name))
        yield Mistake(
            data[1].node.func, f"Both plots are on one Axes, and `{second.name}` is empty.", edit
        )


def _retitled(figure: Figure) -> Iterator[Mistake]:
    untitled = [
        p for p in figure.panels if p.name and not p.twin_of and not having(p.calls, "plt.title")
    ]
    for panel in figure.panels:
        titles = [call for call in having(panel.calls, "plt.title") if not call.has("loc")]
        if (
            len(titles) != 2
            or len(untitled) != 1
            or not titles[0].beside(titles[1])
            or titles[0].loops
        ):
            continue
        if titles[0].pyplot and panel.drawn and not titles[0].earlier(panel.drawn):
            continue
        other, edit = untitled[0], Edit(f"Use `{untitled[0].name}`")
        if figure.panels.index(other) < figure.panels.index(panel):
            moved = [titles[0]] if other.drawn else []
        elif other.drawn:
            moved = [titles[1]]
        else:
            data = [call for call in panel.drawn if call.role == "draw"]
            start = titles[0].later(data)[:1] or data[1:2]
            moved = [call for call in panel.calls if start and call.order >= start[0].order]
        if moved and not having(figure.calls, "plt.savefig")[1:]:
            for call in moved:
                to_axes(edit, call, Raw(other.name))
            yield Mistake(
                moved[0].node.func, f"One panel has both titles, and `{other.name}` none.", edit
            )


@rule("misdraws", "mend-no-effect", "mend-wrong-panel")
def label_set_twice(program: Program) -> Iterator[Mistake]:
    """One axis is labelled twice, and the other not at all."""
    for panel in program.panels():
        if panel.many or not panel.figure.whole or having(panel.figure.calls, "plt.savefig")[1:]:
            continue
        for what in ("label", "lim"):
            for axis, other in ("xy", "yx"):
                calls = [
                    call for call in having(panel.calls, f"plt.{axis}{what}") if call.node.args
                ]
                if len(calls) != 2 or not calls[0].beside(calls[1]) or calls[0].loops:
                    continue
                if (
                    ast.dump(calls[0].node.args[0]) == ast.dump(calls[1].node.args[0])
                    and what == "label"
                ):
                    continue
                twins = [
                    p for p in panel.figure.panels if panel in (p.twin_of, p) or panel.twin_of is p
                ]
                bare = [p for p in twins if p.name and not having(p.calls, calls[0].name)]
                why = f"This replaces the {axis} {what.replace('lim', 'limits')} set just before."
                if bare and axis == "y":
                    wrong = calls[bare[0].twin_of is not None]
                    edit = to_axes(Edit(f"Use `{bare[0].name}`"), wrong, Raw(bare[0].name))
                    yield Mistake(calls[1].node.func, why, edit)
                elif (
                    not having(panel.calls, f"plt.{other}{what}")
                    and calls[0].later(panel.calls)[0] is calls[1]
                ):
                    wrong = calls[axis == "x"]
                    name = wrong.method.replace(f"{axis}{what}", f"{other}{what}")
                    yield Mistake(
                        calls[1].node.func, why, Edit(f"Use `{name}`").rename(wrong.node.func, name)
                    )


@rule("misdraws", "mend-no-effect", "mend-wrong-panel")
def hidden_twin_axis(program: Program) -> Iterator[Mistake]:
    """The x axis of a twin is hidden, so its label and the style of its ticks are never seen."""
    for call in program.named("plt.xlabel", "plt.xticks", "plt.tick_params"):
        twin = call.panel
        host = twin.twin_of if twin and twin.made and twin.made.name == "plt.twinx" else None
        turns = call.has("rotation", "labelrotation") and not call.has("ticks")
        is_about_x = call.name == "plt.xlabel" or (turns and call.literal("axis") in (None, "x"))
        if host and is_about_x and host.figure.whole and not host.many:
            same = [
                c
                for c in having(host.calls, call.name)
                if c.name == "plt.xlabel" or c.has("rotation", "labelrotation")
            ]
            if not same and not any(
                c.name.startswith(("df.", "sns.")) for c in host.drawn if call.name == "plt.xlabel"
            ):
                edit = (
                    to_axes(Edit("Set it on the first Axes"), call, Raw(host.name))
                    if host.name
                    else None
                )
                yield Mistake(call.node.func, "A twin's own x axis is hidden.", edit)


@rule("misdraws", "mend-wrong-panel", "mend-empty-plot", "fill-empty-figure", "mend-no-effect")
def axes_on_axes(program: Program) -> Iterator[Mistake]:
    """New axes are made on top of those that the figure has."""
    for figure in program.figures:
        if not figure.whole or len(figure.panels) < 2:
            continue
        under, over = figure.panels[:2]
        first, second = under.made, over.made
        if not (first and second and first.surely_before(second)) or second.name not in (
            "plt.subplot",
            "plt.axes",
        ):
            continue
        fills = over.cell == _WHOLE or (second.name == "plt.axes" and not second.node.args)
        why = "This adds new axes on top of the ones that the figure has."
        if (
            first.name == "plt.subplots"
            and under.cell == _WHOLE
            and not under.calls
            and (fills or over.cell)
        ):
            held = figure_name(figure)
            keywords = listed(
                [k for k in first.node.keywords if k.arg in ("figsize", "dpi", "layout")]
            )
            edit = Edit("Make the figure without axes")
            edit.replace(
                first.statement, Raw(f"{held} = " if held else ""), "plt.figure(", *keywords, ")"
            )
            yield Mistake(
                second.node,
                why,
                edit
                if first.method == "subplots" and not isinstance(first.owner, Figure)
                else None,
            )
        elif (
            fills
            and not second.node.keywords
            and not second.has("nrows")
            and under.drawn
            and not over.drawn
        ):
            yield Mistake(
                second.node, why, Edit("Take the current axes").rename(second.node.func, "gca")
            )
        elif first.name == "plt.title" and len(under.calls) == 1 and over.cell and not fills:
            edit = Edit("Title the whole figure").rename(first.node.func, "suptitle")
            yield Mistake(first.node, "This makes axes of its own, under the panels.", edit)
