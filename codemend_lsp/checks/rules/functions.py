"""A function that is asked for what only a relative of it does."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.editing import Edit, listed
from codemend_lsp.checks.reading.data import SEQUENCES, Table
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import along, axes_of, having, spelt

KINDS = ("bar", "barh", "scatter", "hist", "pie", "line", "box", "area", "kde")
_IN_SEABORN = {"plt.scatter": ("scatterplot", "hue"), "plt.hist": ("histplot", "kde")}
_WITH_FACETS = {
    "sns.scatterplot": ("relplot", ""),
    "sns.lineplot": ("relplot", "line"),
    "sns.histplot": ("displot", ""),
    "sns.kdeplot": ("displot", "kde"),
    "sns.regplot": ("lmplot", ""),
    **{f"sns.{kind}plot": ("catplot", kind) for kind in ("bar", "box", "violin", "count", "strip")},
}


def relative_for(call: Call) -> tuple[ast.keyword, Edit] | None:
    """A keyword that the call does not take, and the change to the function that takes it."""
    named, callee = call.named, call.node.func

    def use(name: str) -> Edit:
        return Edit(f"Use `{name}`").rename(callee, name)

    if call.name in ("plt.plot", "plt.scatter") and (bars := named.get("yerr", named.get("xerr"))):
        edit = use("errorbar")
        if call.name == "plt.scatter":
            return None if call.has("s", "c") else (bars, edit.set(call, "fmt", "'o'"))
        style = call.positional.get("fmt")
        return bars, edit.replace(style, "fmt=", style) if style else edit
    if call.name == "plt.plot" and (kind := call.literal("kind")) in KINDS[:6]:
        return named["kind"], use("plot" if kind == "line" else kind).drop(call, named["kind"])
    if call.name == "plt.bar" and not call.has("width", "bottom"):
        for name, lying in (("horizontal", True), ("orientation", "horizontal"), ("vert", False)):
            if name in named and call.literal(name) == lying:
                return named[name], use("barh").drop(call, named[name])
    if found := _of_seaborn(call):
        return found
    facet = named.get("col") or named.get("row")
    facet = facet or (named.get("hue") if call.name == "sns.regplot" else None)
    is_own = call.figure and call.figure.made is call
    if facet and call.name in _WITH_FACETS and is_own and call.has("data") and call.alone:
        name, kind = _WITH_FACETS[call.name]
        return facet, use(name).set(call, "kind", repr(kind)) if kind else use(name)
    return None


def _of_seaborn(call: Call) -> tuple[ast.keyword, Edit] | None:
    """A call of matplotlib's with a keyword that only seaborn's like function has."""
    name, word = _IN_SEABORN.get(call.name, ("", ""))
    function, given = catalog().function(f"sns.{name}"), call.node.args
    if not (function and word in call.named and call.alone and call.flat):
        return None
    if len(given) > 1 + (name == "scatterplot") or not all(map(function.parameter, call.named)):
        return None
    edit = Edit(f"Use seaborn's `{name}`").replace(call.node.func, f"sns.{name}")
    for node, axis in zip(given, "xy", strict=False):
        edit.replace(node, f"{axis}=", node)
    return call.named[word], edit if call.pyplot else edit.set(call, "ax", axes_of(call))


def crosswise(call: Call) -> ast.keyword | None:
    """The `x` of a horizontal line, or the `y` of a vertical one."""
    own, other = {"plt.axhline": ("y", "x"), "plt.axvline": ("x", "y")}.get(call.name, ("", ""))
    return None if call.has(own) else call.named.get(other)


def _line_meant(call: Call, keyword: ast.keyword) -> list[Edit]:
    """Either name may be the slip, so only the data can tell."""
    given, place = keyword.arg or "", call.data(keyword.arg or "").numbers
    own, function = {"x": ("y", "axvline"), "y": ("x", "axhline")}[given]
    edits = {
        own: Edit(f"Use `{own}`").rename(keyword, own),
        given: Edit(f"Use `{function}`").rename(call.node.func, function),
    }
    drawn = [each for each in call.panel.drawn if each.role == "draw"] if call.panel else []

    def holds_it(axis: str) -> bool:
        values = (each.data(along(each, axis)).numbers for each in drawn)
        return any(v is None or place is None or v.min() <= place[0] <= v.max() for v in values)

    return [edits[axis] for axis in edits if holds_it(axis)] or list(edits.values())


@rule("raises")
def wrong_function(program: Program) -> Iterator[Mistake]:
    """The arguments are those of another function, as in `plt.plot(x, y, yerr=...)`."""
    for call in program.plotting:
        if found := relative_for(call):
            yield Mistake(found[0], f"{spelt(program, call)} takes no `{found[0].arg}`.", found[1])
        elif keyword := crosswise(call):
            why = f"{spelt(program, call)} takes no `{keyword.arg}`."
            yield Mistake(keyword, why, *_line_meant(call, keyword))
    for call in program.named("sns.countplot"):
        if {call.data("x").holds, call.data("y").holds} == {"text", "number"}:
            edit = Edit("Use `barplot`").rename(call.node.func, "barplot")
            yield Mistake(call.node.func, "`countplot` counts rows, and takes `x` or `y`.", edit)
    for call in program.named("plt.axes"):
        if call.pyplot and call.node.args and program.data(call.node.args[0]).form == "text":
            edit = Edit("Use `axis`").rename(call.node.func, "axis")
            yield Mistake(call.node.func, "`axes` adds an Axes; `axis` takes such a word.", edit)
    for call in program.named("plt.hlines", "plt.vlines"):
        ends = ("xmin", "xmax", "ymin", "ymax", "colors", "linestyles", "**")
        if len(call.node.args) == 1 and program.data(call.node.args[0]).single:
            name = f"ax{call.method[:-1]}"
            edit = Edit(f"Use `{name}`").rename(call.node.func, name)
            if not call.has(*ends[:4], "**"):
                for plural in (k for k in call.node.keywords if k.arg in ends):
                    edit.rename(plural, (plural.arg or "")[:-1])
                yield Mistake(call.node, f"`{call.method}` needs the ends of its lines.", edit)
    for call in program.named("plt.scatter"):
        is_deep = call.pyplot and call.panel and call.panel.projection == "3d"
        if is_deep and call.panel and call.panel.name and len(call.node.args) == 3:
            edit = Edit("Call it on the Axes").replace(call.node.func, call.panel.name, ".scatter")
            why = "`plt.scatter` takes its third argument for the size, not for z."
            yield Mistake(call.node.func, why, edit, effect="misdraws")
    for call in program.named("plt.twiny"):
        twin = call.result
        own = having(
            getattr(twin, "calls", ()), "plt.ylabel", "plt.xlabel", "plt.xlim", "plt.xticks"
        )
        if [each.name for each in own if each.panel is twin] == ["plt.ylabel"]:
            edit = Edit("Use `twinx`").rename(call.node.func, "twinx")
            why = "`twiny` adds a second x axis; a second y axis is `twinx`."
            yield Mistake(call.node.func, why, edit, effect="misdraws")


@rule("raises")
def series_one_by_one(program: Program) -> Iterator[Mistake]:
    """Several series are given as several arguments, as in `plt.boxplot(a, b)`."""
    for call in program.named("plt.boxplot", "plt.hist"):
        given = call.node.args
        series = [program.data(node) for node in given]
        if len(given) < 2 or not all(d.form in SEQUENCES and d.holds == "number" for d in series):
            continue
        edges = series[1].numbers
        falls = edges is not None and series[1].exact and list(edges) != sorted(edges)
        if call.name == "plt.boxplot" or "bins" in call.named or falls or series[1].random:
            edit = Edit("Put them in a list").replace(given[0], "[", *listed(given), "]")
            why = f"`{call.method}` takes its series as one list."
            yield Mistake(given[1], why, edit.drop(call, *given[1:]))


@rule("raises")
def data_without_table(program: Program) -> Iterator[Mistake]:
    """pyplot is given the names of columns but not their table, or pandas a kind by position."""
    for call in program.named("plt.plot", "plt.scatter", "plt.bar", "plt.barh", "plt.hist"):
        names = [program.literal(node) for node in call.node.args[: 2 - (call.method == "hist")]]
        is_named = names and all(isinstance(name, str) for name in names)
        for statement in program.nodes(ast.Assign) if is_named and not call.has("data") else ():
            target = statement.targets[0]
            table = program.thing(target)
            is_ready = statement.lineno < call.node.lineno and isinstance(target, ast.Name)
            if is_ready and isinstance(table, Table) and set(names) <= table.columns.keys():
                edit = Edit("Pass the table").set(call, "data", target)
                why = f"{names[0]!r} names a column, but there is no `data`."
                yield Mistake(call.node.func, why, edit, effect="misdraws")
    for call in program.named("df.plot"):
        given = call.node.args
        kind = program.literal(given[0]) if len(given) == 1 and call.method == "plot" else None
        if kind in KINDS and call.owner and not (call.table and kind in call.table.columns):
            edit = Edit("Pass it as `kind`").replace(given[0], "kind=", given[0])
            yield Mistake(given[0], "pandas takes the kind of plot as `kind=`.", edit)
    for call in program.named("plt.bar_label"):
        node = call.argument("container")
        if node and program.data(node).holds in ("number", "text") and not call.has("labels"):
            edit = Edit("Give it the bars").replace(node, axes_of(call), ".containers[-1], ", node)
            yield Mistake(node, "`bar_label` takes the bars first, then their labels.", edit)
