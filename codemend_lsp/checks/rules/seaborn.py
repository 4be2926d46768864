"""Seaborn's old ways, and its arguments that need each other."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Part, listed
from codemend_lsp.checks.reading.data import Table
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.outdated import outdated
from codemend_lsp.checks.wording import spelt

_TWO_VARIABLES = """scatterplot lineplot barplot boxplot violinplot stripplot swarmplot pointplot
boxenplot regplot residplot lmplot jointplot relplot catplot countplot kdeplot histplot""".split()
_BY_CATEGORY = "barplot boxplot violinplot stripplot swarmplot boxenplot countplot catplot".split()


def _calls(program: Program, names: list[str]) -> list[Call]:
    return [call for call in program.named(*(f"sns.{name}" for name in names)) if not call.starred]


@rule("raises")
def seaborn_positional(program: Program) -> Iterator[Mistake]:
    """`x` and `y` are given by position, which seaborn no longer takes."""
    for call in _calls(program, _TWO_VARIABLES):
        given = call.node.args
        is_column = bool(given) and isinstance(program.literal(given[0]), str)
        counts = call.name == "sns.countplot" and given and program.data(given[0]).form == "series"
        if not (len(given) > 1 or (given and "data" in call.named) or is_column or counts):
            continue
        names = [name for name in ("x", "y", "hue") if name not in call.named]
        edit = Edit("Name them")
        for argument in given:
            is_table = isinstance(program.thing(argument), Table)
            name = "data" if is_table or not names else names.pop(0)
            edit.replace(argument, f"{name}=", argument)
        if program.has("seaborn", (0, 12)):
            why = f"{spelt(program, call)} takes only `data` by position since seaborn 0.12."
            runs = counts and len(given) == 1 and "data" not in call.named
            yield Mistake(given[0], why, edit, effect="misdraws" if runs else None)


@rule("raises")
def column_without_table(program: Program) -> Iterator[Mistake]:
    """Columns are named, but the table that holds them is not given."""
    for call in program.plotting:
        named = [call.literal(name) for name in ("x", "y") if isinstance(call.literal(name), str)]
        if not (named and call.name.startswith("sns.") and call.draws):
            continue
        if call.has("data", "df", "dataframe") or call.node.args or call.starred:
            continue
        holders = {
            target.id: table
            for statement in program.nodes(ast.Assign)
            if isinstance(target := statement.targets[0], ast.Name)
            and isinstance(table := program.thing(target), Table)
            and statement.lineno < call.node.lineno
        }
        fitting = [n for n, table in holders.items() if set(named) <= table.columns.keys()]
        names = fitting or [name for name, table in holders.items() if not table.closed]
        edits = (Edit(f"Pass `{name}`").prepend(call, f"data={name}") for name in names[-3:])
        yield Mistake(
            call.node.func, f"{named[0]!r} names a column, but there is no `data`.", *edits
        )


@rule("deprecated", "mend-no-effect")
def palette_without_hue(program: Program) -> Iterator[Mistake]:
    """A palette is given without `hue`, which is deprecated or ignored."""
    for call in _calls(program, [*_BY_CATEGORY, "scatterplot", "lineplot", "histplot", "kdeplot"]):
        palette = call.named.get("palette")
        if not palette or call.has("hue") or not call.has("x", "y") or len(call.node.args) > 1:
            continue
        if program.data(palette.value).form == "none":
            continue
        if call.name[4:] not in _BY_CATEGORY:
            why = "Without `hue`, the palette is ignored."
            yield Mistake(
                palette,
                why,
                Edit("Remove it").drop(call, palette),
                certainty="choice",
                effect="misdraws",
            )
            continue
        sideways = call.literal("orient") in ("h", "y") or not call.has("x")
        sideways |= call.data("y").holds == "text" and call.data("x").holds != "text"
        sideways |= call.data("x").holds == "number" and not call.data("y").holds and call.has("y")
        categories = call.argument("y" if sideways else "x")
        assert categories
        edit: Edit | None = Edit("Colour by the categories")
        if edit and (
            (call.has("x") and call.has("y"))
            or call.name == "sns.countplot"
            or call.kind == "count"
        ):
            edit.set(call, "hue", categories)
            if order := call.argument("order"):
                edit.set(call, "hue_order", order)
            edit.set(call, "legend", "False")
        else:
            edit = None
        yield from outdated(
            program, palette, "`palette` without `hue`", "seaborn", {"since": (0, 13)}, edit
        )


@rule("deprecated")
def outdated_seaborn(program: Program) -> Iterator[Mistake]:
    """An old way of using seaborn, such as `distplot`, `factorplot` or `ci=`."""
    for call in program.named("sns.distplot", "seaborn.distplot"):
        edit = _for_distplot(program, call)
        yield from outdated(
            program, call.node.func, "`distplot`", "seaborn", {"since": (0, 11)}, edit
        )
    for call in program.named("seaborn.tsplot", "seaborn.corrplot"):
        edit = None
        if len(call.node.args) == 1 and not call.node.keywords and call.method == "corrplot":
            edit = Edit("Use `heatmap`").replace(
                call.node, "sns.heatmap(", call.node.args[0], ".corr(), annot=True)"
            )
        elif data := next(iter(call.node.args), call.argument("data")):
            edit = _for_tsplot(call, data)
        yield from outdated(
            program, call.node.func, f"`{call.method}`", "seaborn", {"gone": (0, 10)}, edit
        )
    for call in program.named("seaborn.factorplot"):
        edit = Edit("Use `catplot`").rename(call.node.func, "catplot")
        edit = edit if call.has("kind") else edit.set(call, "kind", "'point'")
        if size := call.named.get("size"):
            edit.rename(size, "height")
        yield from outdated(
            program, call.node.func, "`factorplot`", "seaborn", {"gone": (0, 12)}, edit
        )
    for call in _calls(
        program, ["barplot", "pointplot", "lineplot", "catplot", "relplot", "kdeplot"]
    ):
        for name, since in (
            ("ci", 12),
            ("errwidth", 13),
            ("errcolor", 13),
            ("join", 13),
            ("scale", 13),
            ("data2", 11),
            ("vertical", 11),
        ):
            if (keyword := call.named.get(name)) and (
                name != "scale" or call.name == "sns.pointplot"
            ):
                edit = _for_keyword(program, call, keyword)
                yield from outdated(
                    program, keyword, f"`{name}=`", "seaborn", {"since": (0, since)}, edit
                )


def _for_tsplot(call: Call, data: ast.expr) -> Edit:
    edit = Edit("Use `lineplot`")
    if not call.has("value"):
        rows: list[Part] = [
            "pd.DataFrame(",
            data,
            *listed(["", ["columns=", call.argument("time")]] * call.has("time")),
            ")",
        ]
        kept = [call.named[name] for name in ("color", "ax") if name in call.named]
        return edit.replace(
            call.node,
            "sns.lineplot(",
            *listed([[*rows, ".melt()"], "x='variable', y='value'", *kept]),
            ")",
        )
    edit.rename(call.node.func, "lineplot")
    for old, new in (("time", "x"), ("value", "y"), ("condition", "hue")):
        if old in call.named:
            edit.rename(call.named[old], new)
    return edit.drop(call, call.named["unit"]) if "unit" in call.named else edit


def _for_keyword(program: Program, call: Call, keyword: ast.keyword) -> Edit | None:
    value, edit = keyword.value, Edit("Write it the new way")
    if keyword.arg == "ci":
        if program.data(value).form not in ("number", "text", "none") or call.has("errorbar"):
            return None
        level: list[Part] = (
            ["('ci', ", value, ")"] if program.data(value).form == "number" else [value]
        )
        return edit.replace(
            keyword, "errorbar=", *(["None"] if program.literal(value) is False else level)
        )
    if keyword.arg == "scale":
        return edit.replace(keyword, "linewidth=2.7 * ", value)
    if keyword.arg == "data2":
        first = next(iter(call.node.args), None)
        return edit.rename(keyword, "y").replace(first, "x=", first) if first else None
    if keyword.arg == "join":
        joins = program.literal(value) is not False
        return edit.drop(call, keyword) if joins else edit.replace(keyword, "linestyle='none'")
    if keyword.arg == "vertical":
        first = next(iter(call.node.args), None)
        turned = first and program.literal(value) is True
        return edit.drop(call, keyword).replace(first, "y=", first) if first and turned else None
    keys = {"errwidth": "linewidth", "errcolor": "color"}
    both = [other for other in call.node.keywords if other.arg in keys]
    pairs = [[f"{keys[other.arg or '']!r}: ", other.value] for other in both]
    edit.replace(both[0], "err_kws={", *listed(pairs), "}")
    return None if call.has("err_kws") else edit.drop(call, *both[1:]) if both[1:] else edit


def _for_distplot(program: Program, call: Call) -> Edit | None:
    """The same picture: a histogram of densities, with a curve unless that is switched off."""
    given = {keyword.arg: keyword for keyword in call.node.keywords}
    switches = {
        name: program.literal(given[name].value)
        for name in ("hist", "kde", "rug", "norm_hist")
        if name in given
    }
    data = next(iter(call.node.args), call.argument("a") or call.argument("x"))
    passed = [given[name] for name in ("color", "label", "ax") if name in given]
    rest = (
        given.keys()
        - switches.keys()
        - {"a", "x", "bins", "color", "label", "ax", "hist_kws", "kde_kws"}
    )
    if rest or not data or None in switches.values() or len(call.node.args) > 2:
        return None
    bars, curve = switches.get("hist", True), switches.get("kde", True)
    options: list[Part | list[Part]] = [data]
    if bars:
        bins = next(iter(call.node.args[1:]), given["bins"].value if "bins" in given else None)
        options += [["bins=", bins]] if bins else []
        options += ["kde=True"] * curve + ["stat='density'"] * bool(
            curve or switches.get("norm_hist")
        )
    if styles := given.get("hist_kws" if bars else "kde_kws"):
        options.append(["**", styles.value])
    if bars and curve and "kde_kws" in given:
        options.append(["line_kws=", given["kde_kws"].value])
    name = "histplot" if bars else "kdeplot"
    edit = Edit(f"Use `{name}`").replace(
        call.node, f"sns.{name}(", *listed([*options, *passed]), ")"
    )
    if switches.get("rug"):
        edit.after(
            call.statement,
            "sns.rugplot(",
            *listed([data, *(k for k in passed if k.arg != "label")]),
            ")",
        )
    return edit
