"""The right calls in the wrong order."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from itertools import takewhile

from codemend_lsp.checks.editing import Edit
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call, Figure, Library, Local
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import can_move_up, having, outermost, spelt

TEXTS = ("plt.title", "plt.xlabel", "plt.ylabel", "plt.suptitle")
_VISIBLE = (
    *TEXTS,
    "plt.legend",
    "plt.grid",
    "plt.xlim",
    "plt.ylim",
    "plt.xticks",
    "plt.yticks",
    "plt.tight_layout",
    "plt.colorbar",
    "plt.xscale",
    "plt.yscale",
    "plt.gca.set",
)
_THEMES = ("plt.style.use", "sns.set", "sns.set_theme", "sns.set_style", "sns.set_context")
_ENDS = {"plt.show": "shown", "plt.close": "closed", "plt.clf": "cleared"}


def _endings(figure: Figure) -> list[Call]:
    """The calls that ended the last figure with anything on it, and any that followed."""
    ending = figure.follows
    earlier = ending.figure if ending else None
    if not (ending and earlier):
        return []
    is_blank = earlier.implicit and earlier.whole and not earlier.drawn
    return [*before, ending] if is_blank and (before := _endings(earlier)) else [ending]


def _strays(figure: Figure) -> list[Call]:
    """What is called on a figure that pyplot made unasked, before any data is drawn on it."""
    if not (figure.implicit and figure.whole):
        return []
    return list(takewhile(lambda call: call.role not in ("draw", "create"), figure.calls))


def _end_later(endings: list[Call], last: Call, figure: Figure) -> Edit | None:
    first = endings[0]
    if not all(call.alone for call in endings) or first.unit is not last.unit:
        return None
    edit = Edit(f"Move `{first.method}` down")
    statements = [call.statement for call in endings]
    if having(figure.calls, first.name) and not figure.drawn:
        return Edit(f"Remove the early `{first.method}`").remove(*statements)
    return edit.move(statements, outermost(last, first), after=True)


@rule("misdraws", "save-before-show", "plt.savefig", "mend-empty-plot", "fill-empty-figure")
def save_after_show(program: Program) -> Iterator[Mistake]:
    """The figure is saved after it is shown, closed or cleared, so the file is blank."""
    for previous, figure in zip([None, *program.figures], program.figures, strict=False):
        saves = having(_strays(figure), "plt.savefig")
        if not saves or saves[-1].earlier(figure.drawn):
            continue
        if endings := _endings(figure):
            why = f"The figure is gone once {_ENDS[endings[0].name]}, so this saves a blank one."
            sure = not endings[0].loops or endings[0].loops == saves[0].loops
            edit = _end_later(endings, saves[-1], figure)
            if not sure and saves[0].alone:
                edit = Edit("Save before that").move([saves[0].statement], endings[0].statement)
            yield Mistake(saves[0].node, why, edit, certainty="evident" if sure else "choice")
        elif program.source.cells and previous and previous.drawn and not figure.displaces:
            last, moved = previous.calls[-1], [save.statement for save in saves]
            edit = Edit("Save it in the cell that draws it")
            edit.move(moved, outermost(last, saves[0]), after=last.name not in _ENDS)
            movable = can_move_up(program, moved, last.statement) and all(s.alone for s in saves)
            why = "A cell's figure is gone when the cell ends, so this saves a blank one."
            yield Mistake(saves[0].node, why, edit if movable else None)


@rule(
    "misdraws",
    "mend-no-effect",
    "mend-extra-figure",
    "mend-legend",
    "mend-empty-plot",
    "fill-empty-figure",
    "mend-wrong-panel",
)
def change_after_show(program: Program) -> Iterator[Mistake]:
    """The figure is changed, or drawn, after it is shown."""
    for figure in program.figures:
        strays, endings = _strays(figure), _endings(figure)
        late = [call for call in strays if call.draws or call.role in ("setting", "layout")]
        data = [call for call in figure.drawn if call.role == "draw"]
        if late and endings and not data and not having(strays, "plt.savefig"):
            why = f"The figure is gone once {_ENDS[endings[0].name]}, so this goes to a new one."
            yield Mistake(late[0].node, why, _end_later(endings, late[-1], figure))
        shows = [call for call in having(figure.calls, "plt.show") if call.method == "show"]
        if not (shows and figure.whole) or program.interactive or program.source.cells:
            continue
        show = shows[0]
        rest = [call for call in show.later(figure.calls) if show.surely_before(call)]
        late = [call for call in rest if call.draws or call.name in _VISIBLE]
        if (
            late
            and not having(rest, "plt.savefig")
            and show.alone
            and not isinstance(show.owner, Figure)
        ):
            again = having(late[-1].later(program.plotting), "plt.show")
            edit = Edit("Move `show` down").move([show.statement], outermost(late[-1], show), True)
            edit = Edit("Remove the early `show`").remove(show.statement) if again else edit
            yield Mistake(
                late[0].node, "The figure has been shown by now, so this is never seen.", edit
            )
    yield from _shown_too_soon(program)
    yield from _shown_in_loop(program)


def _shown_in_loop(program: Program) -> Iterator[Mistake]:
    """A figure that is made once is shown, and so ended, in the first pass of a loop."""
    for show in [] if program.interactive else program.named("plt.show"):
        figure, made = show.figure, show.figure.made if show.figure else None
        if (
            not (figure and made and figure.whole and show.loops and show.alone)
            or show.blocks[-1][0] is not show.loops[-1]
        ):
            continue
        inside = [call for call in figure.calls if call.loops == show.loops]
        panels = [c for c in having(inside, "plt.subplot") if c.panel and not c.panel.cell]
        once = made.role == "create" and len(made.loops) < len(show.loops)
        follows = any(other.follows is show and not other.drawn for other in program.figures)
        afresh = having(inside, "plt.savefig", "plt.cla") or (
            made in inside and not figure.implicit and made not in panels
        )
        if (
            (once or panels)
            and any(call.draws for call in inside)
            and not (afresh or follows)
            and isinstance(loop := show.loops[-1], ast.stmt)
        ):
            edit = Edit("Show it after the loop").move([show.statement], loop, after=True)
            yield Mistake(show.node, "This ends the figure in the first pass of the loop.", edit)


def _shown_too_soon(program: Program) -> Iterator[Mistake]:
    """The script's only `show` has nothing to show."""
    shows = program.named("plt.show")
    if len(shows) != 1 or not shows[0].alone or program.interactive or program.source.cells:
        return
    show, figure = shows[0], shows[0].figure
    later = [call for call in show.later(program.plotting) if show.surely_before(call)]
    before = show.earlier(program.plotting)
    if (
        (figure is None or figure.whole)
        and not any(call.draws for call in before)
        and any(c.draws for c in later)
    ):
        edit = Edit("Move `show` down").move([show.statement], outermost(later[-1], show), True)
        yield Mistake(show.node, "Nothing is drawn yet when the figure is shown.", edit)
    ended = (
        before[-1] if before and before[-1].name in ("plt.close", "plt.clf", "plt.cla") else None
    )
    only = program.figures[0] if len(program.figures) == 1 else None
    if ended and ended.alone and ended.beside(show) and only and only.drawn:
        edit = Edit(f"Move `{ended.method}` down").move([ended.statement], show.statement, True)
        yield Mistake(show.node, f"`{ended.method}` has left nothing to show.", edit)


@rule("misdraws", "save-before-show", "mend-no-effect")
def change_after_save(program: Program) -> Iterator[Mistake]:
    """The figure is saved before it is finished."""
    for figure in program.figures:
        saves = having(figure.calls, "plt.savefig")
        if (
            not (saves and figure.whole and saves[-1].alone)
            or saves[-1].loops
            or (_endings(figure) and _strays(figure))
        ):
            continue
        save = saves[-1]
        if figure.displaces and figure.displaces.drawn and not save.earlier(figure.drawn):
            continue
        rest = takewhile(lambda call: call.role != "output", save.later(figure.calls))
        late = [c for c in rest if save.surely_before(c) and (c.draws or c.name in _VISIBLE)]
        if late and program.data(save.argument("fname")).form == "text":
            more = any(call.role == "draw" for call in late) and save.earlier(figure.drawn)
            group = [
                s.statement
                for s in saves
                if s.beside(save)
                and s.later(figure.calls)[:1]
                and s.alone
                and all(c.name == "plt.savefig" for c in save.earlier(s.later(figure.calls)))
            ]
            edit = Edit("Save it last").move(group, outermost(late[-1], save), after=True)
            why = f"The file lacks what {spelt(program, late[0])} adds afterwards."
            yield Mistake(save.node, why, edit, certainty="doubtful" if more else "evident")


def _styling(program: Program) -> Iterator[tuple[ast.stmt, list[str]]]:
    """The statements that change the defaults, each with the keys that it sets."""
    for call in program.named(*_THEMES, "sns.set_palette", "plt.rcParams.update", "plt.rc"):
        first = program.literal(next(iter(call.node.args), None))
        keys = list(first) if isinstance(first, dict) else [f"{first}."] * (call.name == "plt.rc")
        keys = ["axes."] if call.name in (*_THEMES, "sns.set_palette") else keys
        keys = ["figure."] if "figure.figsize" in program.text(call.node) else keys
        if call.alone:
            yield call.statement, keys
    for node in program.stores:
        if isinstance(node, ast.Subscript) and program.thing(node.value) == Library(
            "matplotlib.rcParams"
        ):
            statement = program.source.statement(node)
            restores = (
                program.literal(getattr(statement, "value", None)) is None
                and program.text(node) in program.source.text[: program.source.span(node).start]
            )
            yield statement, [program.literal(node.slice)] * (not restores)


def _reads(figure: Figure, key: object) -> Call | None:
    """The call from which on the figure no longer heeds that default."""
    group = str(key).partition(".")[0]
    if group == "figure":
        return figure.made
    if re.match(
        r"axes\.(?:$|facecolor|edgecolor|grid|linewidth|prop_cycle|spines|labelsize)", str(key)
    ):
        return figure.panels[-1].made if figure.panels else None
    uses = group in ("lines", "patch") or key in (
        "font.size",
        "font.",
        "image.cmap",
        "axes.titlesize",
    )
    return figure.drawn[-1] if uses and figure.drawn else None


@rule("misdraws", "mend-no-effect", "mend-size")
def style_too_late(program: Program) -> Iterator[Mistake]:
    """A style or a default is set after the figure that should have it is made."""
    figure, parent = program.figures[-1] if program.figures else None, program.source.parent
    if not (figure and figure.made and figure.whole and figure.drawn) or program.source.cells:
        return
    start = figure.made.statement
    while isinstance(outer := parent(start), ast.For):
        start = outer
    ended = min((c.node.lineno for c in figure.calls if c.role == "output"), default=None)
    for statement, keys in _styling(program):
        readers = filter(None, (_reads(figure, key) for key in keys))
        missed = any(reader.node.lineno < statement.lineno for reader in readers)
        if (
            missed
            and parent(statement) is parent(start)
            and can_move_up(program, [statement], start)
        ):
            edit = Edit("Move it above the figure").move([statement], start)
            resets = ended is not None and ended < statement.lineno
            why = "The figure is made by now, and keeps the defaults that it was made with."
            yield Mistake(statement, why, edit, certainty="doubtful" if resets else "evident")


@rule("misdraws", "mend-no-effect")
def layout_too_early(program: Program) -> Iterator[Mistake]:
    """`tight_layout` is called before the labels that it should make room for."""
    for figure in program.figures:
        layouts = [call for call in figure.calls if call.role == "layout"]
        if len(layouts) != 1 or layouts[0].name != "plt.tight_layout" or not figure.whole:
            continue
        layout = layouts[0]
        rest = list(takewhile(lambda call: call.role != "output", layout.later(figure.calls)))
        texts = [
            call for call in rest if call.name in TEXTS[:3] or call.has("rotation", "labelrotation")
        ]
        crops = any(save.has("bbox_inches") for save in having(figure.calls, "plt.savefig"))
        if texts and layout.alone and not crops and all(map(layout.surely_before, rest)):
            early = not having(layout.earlier(figure.calls), *TEXTS) or any(
                c.name not in TEXTS for c in texts
            )
            edit = Edit("Move it down").move([layout.statement], outermost(rest[-1], layout), True)
            why = f"It leaves no room for what {spelt(program, texts[0])} adds afterwards."
            yield Mistake(layout.node, why, edit, certainty="evident" if early else "doubtful")


@rule("misdraws", "mend-no-effect")
def setting_undone(program: Program) -> Iterator[Mistake]:
    """A later call undoes a setting: pandas its labels, a scale its ticks, limits an inversion."""
    for call in program.plotting:
        if call.role != "setting" or not (call.panel and call.alone) or call.panel.many:
            continue
        rest = list(takewhile(lambda c: c.role != "output", call.later(call.panel.calls)))
        undoers = [c for c in rest if c.panel is call.panel and c.beside(call) and _undoes(c, call)]
        if undoers and not having(undoers[-1].later(rest), call.name):
            edit = Edit("Move it down").move([call.statement], undoers[-1].statement, after=True)
            yield Mistake(call.node, f"{spelt(program, undoers[-1])} undoes this afterwards.", edit)


def _undoes(later: Call, setting: Call) -> bool:
    if later.name == "plt.cla":
        return (
            setting.name in TEXTS[:3]
            and bool(later.panel)
            and not later.earlier(later.figure.drawn if later.figure else [])
        )
    for axis in "xy":
        if later.name == f"plt.{axis}scale" and later.literal("value") != "linear":
            if setting.name.startswith(f"plt.gca.{axis}axis.set_major_"):
                return True
            if setting.name == f"plt.{axis}ticks" and setting.has("ticks"):
                return True
        if setting.name == f"plt.gca.invert_{axis}axis" and later.name == f"plt.{axis}lim":
            bounds = [later.things.get(node) for node in later.node.args]
            numbers = [
                n
                for bound in bounds
                for n in getattr(getattr(bound, "numbers", None), "tolist", list)()
            ]
            images = any(call.is_a("images") for call in (later.panel.drawn if later.panel else ()))
            return len(numbers) == 2 and numbers[0] < numbers[1] and not images
    if later.name == "sns.heatmap":
        return setting.name in TEXTS[1:3]
    if later.name != "df.plot" or later.kind not in ("line", "bar", "area", "scatter"):
        return False
    turned = setting.name == "plt.xticks" and setting.has("rotation") and later.kind == "bar"
    index = getattr(later.owner, "index", None)
    renamed = setting.name == "plt.xlabel" and (later.has("x") or bool(index and index.column))
    return (turned and not later.has("rot")) or (renamed and not later.has("xlabel"))


@rule("misdraws", "save-before-show", "mend-piled-up")
def save_out_of_place(program: Program) -> Iterator[Mistake]:
    """A figure is saved after the function that shows it, or after the loop that names it."""
    for save in program.named("plt.savefig"):
        suite = getattr(program.source.parent(save.statement), "body", [])
        if not (save.alone and save.pyplot and save.statement in suite[1:]):
            continue
        before = suite[suite.index(save.statement) - 1]
        called = program.call_of(getattr(before, "value", None))
        helper = program.thing(called.node.func) if called else None
        if isinstance(helper, Local) and not isinstance(helper.node, ast.Lambda):
            last = helper.node.body[-1]
            show = program.call_of(getattr(last, "value", None))
            if show and show.name == "plt.show" and not (program.interactive or show.node.keywords):
                edit = Edit("Show it after saving").move([last], save.statement, after=True)
                why = f"`{helper.node.name}` has shown the figure, so this saves a blank one."
                yield Mistake(
                    save.node, why, edit if len(program.uses(helper.node.name)) == 1 else None
                )
        made = save.figure.made if save.figure else None
        if isinstance(before, ast.For) and made and made.role == "create" and before in made.loops:
            names = (node for node in ast.walk(save.node) if isinstance(node, ast.Name))
            if any(program.binder(name) is before for name in names):
                edit = Edit("Save in the loop").move([save.statement], before.body[-1], after=True)
                yield Mistake(
                    save.node, "This is after the loop, so it saves only the last figure.", edit
                )
