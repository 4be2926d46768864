"""One figure too many, or one too few."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from codemend_lsp.checks.editing import Edit, Fresh, Part, Raw
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call, Figure, Panel
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import (
    can_move_up,
    figure_name,
    having,
    held_in,
    named_axes,
    outermost,
    spelt,
)

_AXES_LEVEL = {
    "sns.lmplot": "regplot",
    "sns.displot": "{}plot",
    "sns.catplot": "{}plot",
    "sns.relplot": "{}plot",
}
_CLEARING = ("plt.clf", "plt.cla", "plt.close", "plt.show")


def _own(figure: Figure) -> list[Call]:
    """Without the `show` that all open figures share."""
    return [call for call in figure.calls if call.name != "plt.show"]


def _is_spare(program: Program, call: Call) -> bool:
    """Whether the statement makes a figure, and nothing needs its result."""
    name = held_in(call)
    used = any(
        program.binder(use) is call.statement for use in program.uses(getattr(name, "id", ""))
    )
    return call.name == "plt.figure" and (call.alone or bool(name and not used))


def _resize(edit: Edit, made: Call, size: ast.expr) -> Edit:
    """Gives that size to the figure that a call makes."""
    if made.function and made.function.parameter("figsize"):
        return edit.set(made, "figsize", size)
    if made.pyplot:
        return edit.before(made.statement, "plt.figure(figsize=", size, ")")
    held = held_in(made) if made.is_a("figure_level") else None
    whole: list[Part] = [held, ".figure"] if held else ["plt.gcf()"]
    return edit.after(made.statement, *whole, ".set_size_inches(", size, ")")


@rule(
    "misdraws",
    "mend-extra-figure",
    "mend-size",
    "mend-no-effect",
    "mend-empty-plot",
    "fill-empty-figure",
    "plt.figure@figsize",
    "plt.subplots@figsize",
    "df.plot@figsize",
    "mend-wrong-panel",
)
def own_figure(program: Program) -> Iterator[Mistake]:
    """pandas, seaborn or `subplots` makes a figure of its own, and the one prepared stays empty."""
    taken: set[Panel] = set()
    for figure in program.figures:
        maker, prepared = figure.made, figure.displaces
        while (
            prepared
            and prepared.made
            and prepared.made.name.startswith(("df.", "sns."))
            and prepared.displaces
        ):
            prepared = (
                prepared.displaces
                if len(_own(prepared)) == 1 or prepared.displaces.panels[1:]
                else None
            )
        if not (maker and prepared and prepared.made and prepared.whole) or maker.has(
            "ax", "num", "fignum"
        ):
            continue
        if prepared.made.unit is not maker.unit or not prepared.made.surely_before(maker):
            continue
        free = [p for p in prepared.panels if not p.drawn and p not in taken and not p.twin_of]
        if (prepared.drawn and not (free and maker.draws)) or (maker.loops and prepared.panels[1:]):
            continue
        if maker.role == "create" and not (
            prepared.implicit or prepared.made.has("figsize") or prepared.made.alone
        ):
            continue
        why = f"{spelt(program, maker)} makes a figure of its own, so the one above stays empty."
        if maker.draws and free:
            taken.add(free[0])
        if edit := _use_prepared(program, prepared, maker, free):
            yield Mistake(maker.node.func, why, edit)
        elif maker.draws and not prepared.drawn:
            yield Mistake(maker.node.func, why)


def _use_prepared(
    program: Program, prepared: Figure, maker: Call, free: list[Panel]
) -> Edit | None:
    first = prepared.made
    assert first
    size = first.argument("figsize")
    if len(_own(prepared)) == 1 and _is_spare(program, first) and first.beside(maker):
        edit = Edit("Make one figure").remove(first.statement)
        if size and not maker.has("figsize", "height") and maker.name != "plt.matshow":
            _resize(edit, maker, size)
        others = [keyword for keyword in first.node.keywords if keyword.arg != "figsize"]
        if maker.name == "plt.matshow":
            return Edit("Draw on that figure").set(maker, "fignum", "0")
        if maker.role == "create":
            for keyword in others:
                if not maker.has(keyword.arg or "**"):
                    edit.set(maker, keyword.arg or "", keyword.value)
        if not others or maker.name != "df.plot":
            return edit
    if maker.name in ("df.plot", "df.boxplot") or (
        maker.name in _AXES_LEVEL and free and not prepared.implicit
    ):
        current = prepared.current if prepared.current in free else None
        panel = free[0] if free and free[0].name else current
        axes = named_axes(panel) or ("plt.gca()" if panel or not prepared.panels else None)
        if axes is None or maker.has("subplots"):
            return None
        edit = Edit("Draw on that figure").set(maker, "ax", axes)
        return edit if maker.name.startswith("df.") else _as_axes_level(program, edit, maker)
    early = [call.statement for call in _own(prepared)]
    if prepared.implicit and all(call.alone and call.beside(maker) for call in _own(prepared)):
        return Edit("Set these afterwards").move(early, maker.statement, after=True)
    return None


def _as_axes_level(program: Program, edit: Edit, call: Call) -> Edit | None:
    name = held_in(call)
    if (
        call.has("col", "row")
        or call.kind == "?"
        or (name and program.uses(getattr(name, "id", "")))
    ):
        return None
    if call.name == "sns.lmplot" and call.has("hue"):
        return None
    edit.rename(call.node.func, _AXES_LEVEL[call.name].format(call.kind))
    own = [call.named[name] for name in ("kind", "height", "aspect") if name in call.named]
    return Edit(edit.title).drop(call, *own).then(edit) if own else edit


@rule("misdraws", "mend-extra-figure", "mend-wrong-panel", "mend-empty-plot", "fill-empty-figure")
def figure_level_axes(program: Program) -> Iterator[Mistake]:
    """`ax=` is given to a seaborn function that always makes a figure of its own."""
    for call in program.plotting:
        if call.is_a("figure_level") and (axes := call.named.get("ax")):
            edit = Edit("Use the function that draws on an Axes")
            why = f"{spelt(program, call)} makes a figure of its own, and cannot draw on `ax`."
            yield Mistake(
                axes, why, _as_axes_level(program, edit, call) if call.name in _AXES_LEVEL else None
            )


@rule(
    "misdraws",
    "mend-size",
    "mend-extra-figure",
    "save-before-show",
    "mend-no-effect",
    "plt.figure@figsize",
    "mend-empty-plot",
    "fill-empty-figure",
)
def figure_too_late(program: Program) -> Iterator[Mistake]:
    """`plt.figure` comes after the drawing, so it opens a second, empty figure."""
    for figure in program.figures:
        call, drawn = figure.made, figure.displaces
        if not (call and drawn and drawn.made and drawn.drawn and figure.whole) or figure.drawn:
            continue
        displaced = any(other.displaces is figure for other in program.figures)
        if displaced or call.loops or call.has("num") or not _is_spare(program, call):
            continue
        size, first = call.argument("figsize"), drawn.made
        start = outermost(first, call)
        edit: Edit | None = Edit("Make one figure").remove(call.statement)
        if drawn.implicit and call.node.keywords:
            edit = Edit("Make the figure first").move([call.statement], start)
        elif size and edit:
            _resize(edit, first, size)
        fits = first.unit is call.unit and can_move_up(program, [call.statement], start)
        why = "This opens a new, empty figure; the drawing is on the one before."
        yield Mistake(call.node, why, edit if fits else None)


@rule("misdraws", "mend-extra-figure", "mend-legend", "merge-panels")
def split_figure(program: Program) -> Iterator[Mistake]:
    """Series that belong together each open a figure: in a loop, or by `df.plot` without `ax=`."""
    for figure in program.figures:
        maker, first = figure.made, figure.displaces
        if not (maker and figure.whole):
            continue
        inside = [call for call in figure.calls if call.loops == maker.loops]
        outside = [call for call in figure.calls if len(call.loops) < len(maker.loops)]
        labelled = any(call.has("label") for call in inside)
        cells = [
            c
            for c in having(inside, "plt.subplot")
            if c.panel and not c.panel.cell and len(c.node.args) == 3
        ]
        finished = (labelled and having(outside, "plt.legend")) or having(
            outside, "plt.title", "plt.xlabel"
        )
        one_each = (
            maker.name == "plt.figure"
            and len(cells) == 1
            and cells[0].literal("nrows")
            and cells[0].literal("ncols")
        )
        if maker.loops and (one_each or (finished and all(c.draws or c is maker for c in inside))):
            loop, why = (
                program.source.statement(maker.loops[-1]),
                "Each pass of the loop opens a new figure.",
            )
            if maker.role == "create" and can_move_up(program, [maker.statement], loop):
                yield Mistake(maker.node, why, Edit("Make it once").move([maker.statement], loop))
            elif maker.name == "df.plot":
                yield Mistake(
                    maker.node.func, why, Edit("Draw on one Axes").set(maker, "ax", "plt.gca()")
                )
        if not (first and first.made and first.whole and first.drawn and maker.name == "df.plot"):
            continue
        if len(first.panels) != 1 or first.panels[0].many or not first.drawn[0].beside(maker):
            continue
        if (
            maker.has("title", "figsize", "subplots")
            or maker.kind == "pie"
            or (held_in(maker) and first.panels[0].name == getattr(held_in(maker), "id", ""))
        ):
            continue
        bare = len(maker.earlier(first.calls)) == len(first.drawn) + (first.made.role == "create")
        continued = having(maker.later(first.calls), "plt.legend", "plt.title") and len(
            figure.drawn
        ) == len([c for c in figure.calls if c.role != "output"])
        one_key = having(figure.calls, "plt.legend", "plt.savefig") and not first.made.has("title")
        alike = (
            first.made.name == "df.plot"
            and first.made.literal("x") == maker.literal("x") is not None
        )
        one_key = one_key or (
            alike and having(figure.calls, "plt.title") and not first.made.has("title")
        )
        edit = Edit("Draw on the same Axes").set(
            maker, "ax", named_axes(first.panels[0]) or "plt.gca()"
        )
        why = f"Without `ax=`, {spelt(program, maker)} opens a second figure."
        yield Mistake(
            maker.node.func,
            why,
            edit,
            certainty="evident" if bare and (continued or one_key) else "doubtful",
        )


@rule("misdraws", "mend-piled-up")
def figure_not_cleared(program: Program) -> Iterator[Mistake]:
    """One figure is saved again and again, so each file also holds the earlier plots."""
    why = "The figure is never cleared, so this file also holds the plots of the earlier ones."
    for figure in program.figures:
        saves, made = having(figure.calls, "plt.savefig"), figure.made
        if not (saves and made and figure.whole) or len(figure.panels) != 1:
            continue
        save = saves[0]
        inside = [
            c for c in program.plotting if save.loops and c.loops[: len(save.loops)] == save.loops
        ]
        data = [call for call in inside if call.role == "draw" and call.figure is figure]
        if data and not having(inside, *_CLEARING) and (figure.implicit or made not in inside):
            first, edit = (
                next(c for c in inside if c.figure is figure),
                Edit("Start afresh each time"),
            )
            start = outermost(first, save)
            if figure.implicit and made in inside:
                edit.before(start, "plt.figure()").after(save.statement, "plt.close()")
            else:
                axes = named_axes(figure.panels[0])
                edit.before(start, *([axes, ".clear()"] if axes else ["plt.clf()"]))
            anew = having(inside, "plt.title") or made in inside
            if program.literal(save.argument("fname")) is None:
                yield Mistake(save.node, why, edit, certainty="evident" if anew else "doubtful")
        for earlier, later in itertools.pairwise(saves):
            between = later.earlier(earlier.later(figure.calls))
            if (
                (
                    between
                    and all(c.pyplot and c.beside(earlier) for c in between)
                    and not having(between, *_CLEARING)
                )
                and any(call.role == "draw" for call in between)
                and not earlier.loops
            ):
                retitled = having(between, "plt.title") and having(
                    earlier.earlier(figure.calls), "plt.title"
                )
                edit = Edit("Start a new figure").before(between[0].statement, "plt.figure()")
                yield Mistake(
                    later.node, why, edit, certainty="evident" if retitled else "doubtful"
                )


@rule("misdraws", "mend-piled-up", "save-before-show")
def file_overwritten(program: Program) -> Iterator[Mistake]:
    """Several figures are saved under one name, so only the last is kept."""
    saved: dict[str, Call] = {}
    for call in program.named("plt.savefig"):
        node, name = call.argument("fname"), call.literal("fname")
        if not (isinstance(node, ast.Constant) and isinstance(name, str) and call.figure):
            continue
        path, loop = PurePosixPath(name), call.loops[-1] if call.loops else None
        stem = name.removesuffix(path.suffix)
        inside = [
            other for other in call.figure.drawn if other.loops[: len(call.loops)] == call.loops
        ]
        if isinstance(loop, ast.For) and inside and re.fullmatch(r"[\w ./-]+", name):
            targets = [n for n in ast.walk(loop.target) if isinstance(n, ast.Name)]
            keys = [n for n in targets if program.data(n).single] or targets[:1]
            edit = Edit("Name each file").replace(node, f"f'{stem}_{{{keys[-1].id}}}{path.suffix}'")
            yield Mistake(
                node,
                "Each pass of the loop overwrites this file.",
                edit if keys[-1].id != "_" else None,
            )
        elif (first := saved.setdefault(name, call)).figure is not call.figure and first.beside(
            call
        ):
            edit = Edit("Give it another name").replace(node, repr(f"{stem}_2{path.suffix}"))
            yield Mistake(
                node,
                f"This overwrites the file of line {first.node.lineno}.",
                edit,
                certainty="choice",
            )


@rule("misdraws", "save-before-show")
def saves_other_figure(program: Program) -> Iterator[Mistake]:
    """`plt.savefig` saves the figure made last, not the one drawn on last."""
    for call in program.named("plt.savefig"):
        figure, before = call.figure, call.earlier(program.plotting)
        if not (call.pyplot and figure and figure.whole and (other := figure.displaces)):
            continue
        last = next((c for c in reversed(before) if c.figure and c.role != "output"), None)
        saves = having(figure.calls, "plt.savefig")
        stems = {str(save.literal("fname")).rpartition(".")[0] for save in saves}
        twice = (
            len(saves) == len(stems) == 2
            and saves[0] is call
            and call.later(figure.calls)[0] is saves[1]
        )
        elsewhere = last and last.figure is other and not call.earlier(figure.drawn)
        if (
            (twice or elsewhere)
            and other.drawn
            and not having(other.calls, "plt.savefig")
            and figure_name(other)
        ):
            edit = Edit("Save that figure").replace(
                call.node.func, Raw(figure_name(other)), ".savefig"
            )
            yield Mistake(
                call.node.func,
                f"This saves the figure made last, not `{figure_name(other)}`.",
                edit,
            )


@rule("misdraws", "mend-empty-plot", "fill-empty-figure")
def animation_not_kept(program: Program) -> Iterator[Mistake]:
    """An animation is given no name, so Python deletes it before it plays."""
    for call in program.named(
        "matplotlib.animation.FuncAnimation", "matplotlib.animation.ArtistAnimation"
    ):
        if call.alone:
            edit = Edit("Give it a name").replace(call.statement, Fresh("movie"), " = ", call.node)
            yield Mistake(call.node.func, "An animation stops when nothing refers to it.", edit)
