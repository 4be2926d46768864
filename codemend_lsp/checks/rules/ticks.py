"""Ticks, their labels and formats, and the grid that follows them."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Part
from codemend_lsp.checks.reading.data import TEXTS
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Artist, Call, Library, Local, Panel
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import along, axes_of, having, on_same_axes, style_tick_labels

_IMAGES = ("plt.imshow", "plt.matshow")
_TICKERS = [
    f"plt.gca.{a}axis.set_{w}_{t}"
    for a in "xy"
    for w in ("major", "minor")
    for t in ("formatter", "locator")
]
_GRIDDED = ("ggplot", "bmh", "fivethirtyeight", "seaborn-v0_8")


def tickers(program: Program, kind: str) -> Iterator[tuple[Call, Call, str]]:
    """Each locator or formatter of that class: the call that sets it, its making, and its axis."""
    for call in program.named(*_TICKERS):
        made = program.thing(next(iter(call.node.args), None))
        if isinstance(made, Artist) and made.call and re.fullmatch(kind, made.kind):
            yield call, made.call, call.name[8]


def is_logarithmic(panel: Panel, axis: str) -> bool:
    return any(
        (call.name == f"plt.{axis}scale" and call.literal("value") == "log")
        or call.name in (f"plt.semilog{axis}", "plt.loglog")
        for call in panel.calls
    )


def _places(program: Program, panel: Panel, axis: str, labels: ast.expr) -> list[Part]:
    """Where the things that the labels name are drawn, if those places are numbers."""
    count, data = program.data(labels).length, [c for c in panel.drawn if c.role == "draw"]
    if not data or not all(call.name.startswith("plt.") for call in data):
        return []
    first, counted = data[0], ["range(len(", labels, "))"]
    if first.name in _IMAGES:
        return [] if first.has("extent") else counted  # type: ignore[return-value]
    name = along(first, axis)
    node, places = first.argument(name), first.data(name)
    if node is None:
        return counted if axis == "x" and name and first.data("y").length == count else []  # type: ignore[return-value]
    is_value = axis == ("x" if first.name == "plt.barh" else "y") or first.name == "plt.hist"
    fits = places.length == count if count and places.length else first.is_a("bars")
    if is_value or not fits or places.holds != "number":
        return []
    grouped = isinstance(node, ast.BinOp) and len(data) > 1
    return [node.left if grouped and isinstance(node, ast.BinOp) else node]


def _has_ticks(panel: Panel, axis: str) -> bool:
    names = (
        f"plt.{axis}ticks",
        f"plt.gca.{axis}axis.set_ticks",
        f"plt.gca.{axis}axis.set_major_locator",
    )
    calls = (
        panel.figure.calls
        if panel.twin_of
        or (
            len(panel.figure.panels) > 1
            and "share" in ast.dump(panel.figure.made.node if panel.figure.made else ast.Pass())
        )
        else panel.calls
    )
    return any(
        (call.name in names and bool(call.node.args or call.has("ticks")))
        or call.has(f"{axis}ticks", "tick_label")
        for call in calls
    )


@rule("misdraws", "mend-tick-labels")
def labels_without_ticks(program: Program) -> Iterator[Mistake]:
    """Tick labels are set without their ticks, so they land on whatever ticks there are."""
    for axis in "xy":
        for call in program.named(f"plt.gca.set_{axis}ticklabels"):
            labels, panel, axes = call.argument("labels"), call.panel, call.receiver
            if not (labels and panel and axes and panel.figure.whole) or _has_ticks(panel, axis):
                continue
            source = program.call_of(labels)
            if source and source.method == f"get_{axis}ticklabels":
                edit = Edit("Style the labels that there are").drop(call, labels)
                edit = style_tick_labels(Edit(edit.title), call, axes, axis)
                why = "Setting the labels again pins them, and matplotlib warns of it."
                yield Mistake(
                    call.node,
                    why,
                    edit if call.node.keywords else None,
                    certainty="doubtful",
                    effect="deprecated",
                )
            elif program.data(labels).length != 0 and not isinstance(labels, ast.BinOp):
                places = _places(program, panel, axis, labels)
                edit = Edit("Set the ticks too")
                edit.before(
                    call.statement,
                    axes,
                    f".set_{axis}ticks(",
                    *(places or [axes, f".get_{axis}ticks()"]),
                    ")",
                )
                why = f"Without `set_{axis}ticks`, the labels go to ticks that matplotlib chose."
                yield Mistake(call.node, why, edit, certainty="evident" if places else "doubtful")


@rule("raises", "mend-tick-labels")
def tick_count(program: Program) -> Iterator[Mistake]:
    """There are more or fewer tick labels than ticks."""
    for axis in "xy":
        for call in program.named(f"plt.{axis}ticks"):
            ticks, panel = call.argument("ticks"), call.panel
            if not (ticks and panel):
                continue
            following = having(call.later(panel.calls), f"plt.gca.set_{axis}ticklabels", call.name)
            owner = (
                following[0]
                if following
                and not call.has("labels")
                and following[0].name != call.name
                and following[0].beside(call)
                and not panel.many
                else call
            )
            labels = owner.argument("labels")
            count, given = program.data(ticks).length, program.data(labels).length
            if (
                not (labels and count and given)
                or count == given
                or call.has("minor")
                or owner.has("minor")
            ):
                continue
            edit: Edit | None = None
            steps = program.data(ticks).numbers
            if steps is not None and count > 1 and _is_every_nth(steps.tolist(), given):
                edit = Edit("Label those ticks only").append(labels, f"[::{int(steps[1])}]")
            elif places := _places(program, panel, axis, labels):
                edit = Edit("Put a tick at each label").replace(ticks, *places)
            elif steps is not None and steps.tolist() == list(range(count)):
                edit = Edit("Put a tick at each label").replace(ticks, "range(len(", labels, "))")
            yield Mistake(labels, f"There are {given} labels for {count} ticks.", edit)


def _is_every_nth(ticks: list[float], labels: int) -> bool:
    return ticks[1] > 1 and ticks == list(range(0, labels, int(ticks[1])))


@rule("misdraws", "mend-tick-labels")
def labels_as_ticks(program: Program) -> Iterator[Mistake]:
    """`xticks` is given names, or an angle, where it takes the places of the ticks."""
    for axis in "xy":
        for call in program.named(f"plt.{axis}ticks"):
            ticks, data = call.positional.get("ticks"), call.data("ticks")
            if not (ticks and call.panel) or call.has("labels"):
                continue
            if data.form == "number" and call.pyplot:
                edit = Edit("Make it the rotation").replace(ticks, "rotation=", ticks)
                yield Mistake(
                    ticks, "The first argument is the places of the ticks.", edit, effect="raises"
                )
            elif data.holds == "text" and (places := _places(program, call.panel, axis, ticks)):
                edit = Edit("Give the places first").prepend(call, *places)
                yield Mistake(
                    ticks,
                    "The first argument is the places of the ticks, not their names.",
                    edit,
                    effect="raises",
                )


@rule("raises", "mend-no-effect")
def wrong_ticker(program: Program) -> Iterator[Mistake]:
    """A locator or formatter is of the wrong sort, or its format is in the other one's style."""
    for call in program.named(*_TICKERS):
        node = next(iter(call.node.args), None)
        given, wanted = program.thing(node), call.method.rpartition("_")[2]
        other, text = "locator" if wanted == "formatter" else "formatter", program.literal(node)
        if node is None:
            continue
        if isinstance(given, Artist) and given.kind.lower().endswith(other):
            name = call.method.replace(wanted, other)
            yield Mistake(
                node,
                f"This is a {other}, not a {wanted}.",
                Edit(f"Use `{name}`").rename(call.node.func, name),
            )
        elif isinstance(given, Library) and given.path.endswith(("Locator", "Formatter")):
            yield Mistake(
                node,
                "This is the class; it takes one of its objects.",
                Edit("Call it").append(node, "()"),
            )
        elif wanted == "locator" and program.data(node).form == "number":
            edit = Edit("Use `MultipleLocator`").replace(
                node, "mticker.MultipleLocator(", node, ")"
            )
            yield Mistake(node, "This takes a locator, not a number.", edit)
        elif isinstance(text, str) and "{" not in text and re.search(r"%[\d.]*[a-zA-Z]", text):
            kind = (
                "mdates.DateFormatter"
                if re.search(r"%[YybBmHaA]", text)
                else "mticker.FormatStrFormatter"
            )
            edit = Edit(f"Use `{kind.partition('.')[2]}`").replace(node, f"{kind}(", node, ")")
            yield Mistake(node, "A plain format is written as '{x:.1f}'.", edit, effect="misdraws")
        else:
            yield from _formats(program, node, "str")
    for call in program.calls:
        if call.name.endswith("Formatter") and call.node.args:
            yield from _formats(program, call.node.args[0], call.method, call)


def _formats(
    program: Program, node: ast.expr, kind: str, made: Call | None = None
) -> Iterator[Mistake]:
    text, function = program.literal(node), program.thing(node)
    if isinstance(function, Local) and kind in ("str", "FuncFormatter"):
        declared = function.node.args
        if len(declared.args) == 1 and not declared.vararg:
            edit = Edit("Take the position too").append(declared.args[0], ", _")
            only = (
                isinstance(function.node, ast.Lambda) or len(program.uses(function.node.name)) == 1
            )
            edit = (
                edit
                if only
                else Edit(edit.title).replace(node, "lambda value, _: ", node, "(value)")
            )
            yield Mistake(node, "A formatter's function is given the value and its position.", edit)
    elif isinstance(text, str) and isinstance(node, ast.Constant):
        if kind in ("str", "StrMethodFormatter") and re.search(r"(?<!\{)\{0?[:}]", text):
            better = re.sub(r"\{0?(?=[:}])", "{x", text)
            yield Mistake(
                node,
                "In a tick format the value is called `x`.",
                Edit("Name it").replace(node, repr(better)),
            )
        elif made and kind == "FormatStrFormatter" and re.search(r"\{x?:", text):
            yield Mistake(
                node,
                "This format is in `str.format`'s style.",
                Edit("Use `StrMethodFormatter`").replace(
                    made.node.func, "mticker.StrMethodFormatter"
                ),
            )


@rule("misdraws", "y-fraction-percent", "x-fraction-percent", "mend-tick-labels")
def percent_scale(program: Program) -> Iterator[Mistake]:
    """`PercentFormatter` takes 100 for the whole where the data are fractions, or the reverse."""
    for call, made, axis in tickers(program, "PercentFormatter"):
        drawn = call.panel.drawn if call.panel else []
        values = [other.data(along(other, axis)).numbers for other in drawn]
        if not values or any(numbers is None for numbers in values):
            continue
        most = max(abs(numbers).max() for numbers in values if numbers is not None)
        whole = next(iter(made.node.args), made.argument("xmax"))
        if whole is None and 0.05 < most <= 1:
            edit = Edit("Take 1 for the whole").set(made, "xmax", "1")
            yield Mistake(
                made.node, f"The data are fractions, so {most:.2g} is written as {most:.2g}%.", edit
            )
        elif whole and program.literal(whole) == 1 and 10 < most <= 100:
            edit = Edit("Take 100 for the whole").replace(whole, "100")
            yield Mistake(
                made.node,
                f"The data are percentages, so {most:.0f} is written as {most:.0%}.",
                edit,
            )


@rule("raises")
def plain_numbers_unfit(program: Program) -> Iterator[Mistake]:
    """`ticklabel_format` is used on an axis of logarithms, dates or names."""
    for call in program.named("plt.ticklabel_format"):
        panel, chosen = call.panel, call.literal("axis") or "both"
        if not panel or panel.many or not call.alone:
            continue
        asked, before = [a for a in "xy" if chosen in (a, "both")], call.earlier(panel.calls)
        logs = [
            a
            for a in asked
            if is_logarithmic(panel, a)
            and having(before, f"plt.{a}scale", f"plt.semilog{a}", "plt.loglog")
        ]
        named = [
            a
            for a in asked
            if any(
                c.data(along(c, a)).holds in (*TEXTS, "date")
                or (a == "x" and c.name == "df.plot" and c.kind == "bar")
                for c in before
                if c.draws
            )
        ]
        why = "`ticklabel_format` works only on a plain axis of numbers."
        if logs:
            edit = Edit("Set a plain formatter")
            for axis in logs:
                edit.after(
                    call.statement, axes_of(call), f".{axis}axis.set_major_formatter('{{x:,.10g}}')"
                )
            yield Mistake(call.node, why, edit.remove(call.statement))
        elif len(named) == 1 and len(asked) == 2:
            yield Mistake(
                call.node,
                why,
                Edit("Name the other axis").set(call, "axis", "'y'" if named == ["x"] else "'x'"),
            )


@rule("misdraws", "mend-no-effect", "plt.grid")
def grid_not_shown(program: Program) -> Iterator[Mistake]:
    """A bare `grid()` switches a grid off again, or a minor grid has no minor ticks."""
    ticked = re.search(
        r"minorticks_on|minor_locator|minor=|minor\.visible|log|style",
        program.source.text.replace("linestyle", ""),
    )
    for call in program.named("plt.grid"):
        panel = call.panel
        if not (panel and panel.figure.whole and call.alone):
            continue
        grids = [
            c
            for c in having(call.earlier(panel.calls), "plt.grid")
            if c.panel is panel and c.beside(call)
        ]
        if (
            len(grids) == 1
            and not (call.node.args or call.node.keywords)
            and grids[0].literal("visible") is not False
            and not grids[0].has("axis", "which")
        ):
            yield Mistake(
                call.node,
                "A second, bare `grid()` switches the grid off.",
                Edit("Remove it").remove(call.statement),
            )
        elif not (grids or call.node.args or call.node.keywords) and _has_gridded_style(program):
            why = "The style has a grid already, so a bare `grid()` switches it off."
            yield Mistake(call.node, why, Edit("Keep it on").prepend(call, "True"))
        which = call.literal("which")
        if (
            which in ("minor", "both")
            and not ticked
            and call.literal("visible") is not False
            and all(c.name.startswith("plt.") for c in panel.drawn)
        ):
            edit = Edit("Switch minor ticks on").before(
                call.statement, *on_same_axes(call, "minorticks_on"), "()"
            )
            yield Mistake(
                call.node,
                "A minor grid is drawn at minor ticks, and there are none.",
                edit,
                certainty="evident" if which == "minor" else "doubtful",
            )


def _has_gridded_style(program: Program) -> bool:
    """Whether the script's one style call switches the grid on."""
    styles = [call for call in program.plotting if call.role == "style"]
    if len(styles) != 1 or styles[0].blocks or "axes.grid" in program.source.text:
        return False
    name = styles[0].literal("style")
    if styles[0].name in ("sns.set", "sns.set_theme") and not styles[0].has("style"):
        return True
    return isinstance(name, str) and (name.endswith("grid") or name in _GRIDDED)


@rule("misdraws", "mend-tick-labels", "mend-garbled-text", "plt.minorticks_on", "separate-texts")
def minor_labels_remain(program: Program) -> Iterator[Mistake]:
    """On a short logarithmic axis the minor ticks keep their labels, between those that are set."""
    for axis in "xy":
        for call in program.named(f"plt.{axis}ticks"):
            ticks = call.data("ticks").numbers
            short = ticks is None or 0 < ticks.max() <= 12 * ticks.min()
            if (
                call.panel
                and call.has("ticks")
                and is_logarithmic(call.panel, axis)
                and short
                and "minor" not in program.source.text.lower()
            ):
                edit = Edit("Drop the minor labels")
                edit.after(call.statement, axes_of(call), f".{axis}axis.set_minor_formatter('')")
                yield Mistake(
                    call.node,
                    "The minor ticks have labels too, between these.",
                    edit,
                    certainty="doubtful",
                )


@rule("misdraws", "mend-tick-labels")
def ticks_beside_boxes(program: Program) -> Iterator[Mistake]:
    """Boxes and violins stand at 1, 2, 3, but their names are put at 0, 1, 2."""
    for call in program.named("plt.xticks"):
        drawn, ticks = call.panel.drawn if call.panel else [], call.data("ticks").numbers
        boxes = having(drawn, "plt.boxplot", "plt.violinplot")
        plain = len(drawn) == len(boxes) == 1 and not boxes[0].has(
            "positions", "vert", "orientation", "**"
        )
        if (
            plain
            and ticks is not None
            and (node := call.argument("ticks"))
            and ticks.tolist() == list(range(boxes[0].data("x").length or len(ticks)))
        ):
            edit = Edit("Count from 1").replace(node, f"range(1, {len(ticks) + 1})")
            yield Mistake(node, "The first box stands at 1, not at 0.", edit)
