"""What the user's matplotlib, pandas and numpy have removed or deprecated."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Mapping
from typing import Any

from codemend_lsp.catalog.versions import spelt as spelt_version
from codemend_lsp.checks.editing import Edit, Part, Raw, Where, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call, Figure, Panel, class_of
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.keywords import outdated_entry
from codemend_lsp.checks.surface import table

_LIBRARIES = {
    **dict.fromkeys(["sns", "seaborn"], "seaborn"),
    **dict.fromkeys(["df", "pandas", "DataFrame", "Series", "Dates"], "pandas"),
    "numpy": "numpy",
}


def outdated(
    program: Program,
    where: Where,
    what: str,
    library: str,
    entry: Mapping[str, Any],
    edit: Edit | None,
) -> Iterator[Mistake]:
    """Nothing where the user's version still takes it without a warning."""
    since, gone = (tuple(entry.get(key, ())) for key in ("since", "gone"))
    if gone and program.has(library, gone):
        why = f"{what} was removed in {library} {spelt_version(gone)}."
        yield Mistake(where, why, edit, effect="raises")
    elif since and program.has(library, since):
        why = f"{what} is deprecated since {library} {spelt_version(since)}."
        yield Mistake(where, why, edit, effect="deprecated")


def _library(name: str) -> str:
    return _LIBRARIES.get(name.partition(".")[0], "matplotlib")


@rule("deprecated")
def outdated_name(program: Program) -> Iterator[Mistake]:
    """A function or attribute that has been renamed or removed, such as `cm.get_cmap`."""
    entries = table("outdated")["members"]
    for node in program.nodes(ast.Attribute):
        owner = program.thing(node.value)
        name = f"{'Axes' if isinstance(owner, Panel) else class_of(owner)}.{node.attr}"
        if (entry := entries.get(name)) is None:
            continue
        parent, edit = program.source.parent(node), None
        call = program.call_of(parent)
        if entry.get("now"):
            edit = Edit(f"Use `{entry['now']}`").rename(node, entry["now"])
        elif "path" in entry and not entry["path"].endswith("."):
            edit = Edit(f"Use `{entry['path']}`").replace(node, entry["path"])
        elif "path" in entry and isinstance(parent, ast.Attribute):
            edit = Edit("Use the module itself").replace(parent, entry["path"] + parent.attr)
        elif call and call.alone:
            edit = Edit("Remove the call").remove(call.statement)
        yield from outdated(program, node, f"`{node.attr}`", _library(name), entry, edit)
    for line in program.nodes(ast.ImportFrom):
        if line.module == "matplotlib.cm" and [alias.name for alias in line.names] == ["get_cmap"]:
            edit = Edit("Import it from pyplot")
            edit.replace(line, Raw("from matplotlib.pyplot import "), line.names[0])
            entry = entries["matplotlib.cm.get_cmap"]
            yield from outdated(program, line, "`cm.get_cmap`", "matplotlib", entry, edit)


@rule("deprecated")
def outdated_keyword(program: Program) -> Iterator[Mistake]:
    """A keyword that has been renamed or removed, such as `normed=` or `basey=`."""
    for call in program.calls:
        for keyword in call.node.keywords:
            if (entry := outdated_entry(call, keyword.arg or "")) is None:
                continue
            if entry.get("number") and (
                program.data(keyword.value).form != "number" or call.kind in ("strip", "swarm")
            ):
                continue
            new = entry.get("now")
            if "whole" in entry:
                edit = Edit(f"Use `{entry['whole']}`").replace(keyword, entry["whole"])
            elif new and new not in (other.arg for other in call.node.keywords):
                edit = Edit(f"Use `{new}`").rename(keyword, new)
                if new == "density" and program.literal(keyword.value) == 1:
                    edit.replace(keyword.value, "True")
                if (twin := call.named.get(f"{(keyword.arg or '')[:-1]}y")) and twin is not keyword:
                    edit.drop(call, twin)
            else:
                edit = Edit("Remove it").drop(call, keyword)
            library = entry.get("library") or _library(call.name)
            yield from outdated(program, keyword, f"`{keyword.arg}=`", library, entry, edit)


@rule("deprecated", "mend-empty-plot", "fill-empty-figure", "mend-no-effect")
def outdated_matplotlib(program: Program) -> Iterator[Mistake]:
    """An old way of using matplotlib, such as `gca(projection=...)` or `plot_date`."""
    for call in program.calls:
        for where, what, entry, edit in _old_ways(program, call):
            yield from outdated(program, where, what, "matplotlib", entry, edit)
    for node in program.stores:
        statement = program.source.parent(node)
        lists = ("lines", "patches", "collections", "texts")
        is_list = isinstance(node, ast.Attribute) and node.attr in lists
        if (
            is_list
            and isinstance(program.thing(node.value), Panel)
            and isinstance(statement, ast.Assign)
        ) and program.literal(statement.value) == []:
            edit = Edit("Remove each").before(
                statement, "for artist in list(", node, "):\n    artist.remove()"
            )
            entry = {"gone": (3, 5)}
            yield from outdated(
                program, node, "Assigning to it", "matplotlib", entry, edit.remove(statement)
            )


_Way = tuple[Where, str, Mapping[str, Any], Edit | None]


def _old_ways(program: Program, call: Call) -> Iterator[_Way]:
    node, method, given, receiver = call.node, call.method, call.node.args, call.receiver
    last = call.name.rpartition(".")[2]
    if call.name == "plt.gca" and node.keywords:
        name = "add_subplot" if isinstance(call.owner, Figure) else "axes"
        edit = Edit(f"Use `{name}`").rename(node.func, name)
        yield node, "`gca` with keywords", {"since": (3, 4), "gone": (3, 6)}, edit
    elif last == "Axes3D" and len(given) == 1 and not node.keywords:
        if not any(other.method == "add_axes" for other in program.calls):
            edit = Edit("Use `add_subplot`").replace(
                node, given[0], ".add_subplot(projection='3d')"
            )
            yield node, "`Axes3D(fig)` adding itself to the figure", {"gone": (3, 7)}, edit
    elif method == "plot_date" and (isinstance(call.owner, Panel) or "pyplot" in call.name):
        edit = Edit("Use `plot`").rename(node.func, "plot")
        extra = [k for k in node.keywords if k.arg in ("xdate", "ydate", "tz", "fmt")]
        if extra:
            edit.drop(call, *extra)
        if len(given) == 2:
            edit.append(given[1], ", ", call.named["fmt"].value if "fmt" in call.named else "'o'")
        if (
            given
            and "date2num" in program.text(program.origin(given[0]))
            and call.alone
            and receiver
        ):
            axes: list[Part] = [receiver] if isinstance(call.owner, Panel) else ["plt.gca()"]
            edit.after(call.statement, *axes, ".xaxis_date()")
        yield node.func, "`plot_date`", {"since": (3, 9), "gone": (3, 11)}, edit
    elif call.name in ("plt.boxplot", "plt.violinplot") and (vert := call.named.get("vert")):
        if (upright := program.literal(vert.value)) is not None:
            code = f"orientation={'vertical' if upright else 'horizontal'!r}"
            yield vert, "`vert=`", {"since": (3, 11)}, Edit("Use `orientation`").replace(vert, code)
    elif call.name == "plt.savefig":
        moved = [k for k in node.keywords if k.arg in ("quality", "optimize", "progressive")]
        if moved and not call.has("pil_kwargs"):
            pairs = [[f"{keyword.arg!r}: ", keyword.value] for keyword in moved]
            edit = Edit("Use `pil_kwargs`").replace(moved[0], "pil_kwargs={", *listed(pairs), "}")
            yield (
                moved[0],
                f"`{moved[0].arg}=`",
                {"gone": (3, 6)},
                edit.drop(call, *moved[1:]) if moved[1:] else edit,
            )
    elif method == "set_color_cycle" and len(given) == 1:
        edit = Edit("Use `set_prop_cycle`").rename(node.func, "set_prop_cycle")
        yield (
            node.func,
            "`set_color_cycle`",
            {"gone": (3, 0)},
            edit.replace(given[0], "color=", given[0]),
        )
    elif last == "register_cmap" and call.name.startswith("matplotlib"):
        label, cmap = (
            call.argument(k) or next(iter(given[n:]), None) for n, k in enumerate(("name", "cmap"))
        )
        parts = listed([cmap, *([["name=", label]] if label else [])]) if cmap else []
        edit = Edit("Use `colormaps.register`").replace(
            node, "plt.colormaps.register(", *parts, ")"
        )
        yield (
            node.func,
            "`register_cmap`",
            {"since": (3, 7), "gone": (3, 9)},
            edit if cmap else None,
        )
    elif call.name == "matplotlib.mlab.normpdf" and len(given) == 3:
        x, mean, spread = given
        curve: list[Part] = [
            "np.exp(-0.5 * ((",
            x,
            " - ",
            mean,
            ") / ",
            spread,
            ") ** 2) / (",
            spread,
            " * np.sqrt(2 * np.pi))",
        ]
        bracket = not isinstance(program.source.parent(node), ast.Assign | ast.Call)
        edit = Edit("Write the formula").replace(node, "(" * bracket, *curve, ")" * bracket)
        yield node.func, "`mlab.normpdf`", {"gone": (3, 1)}, edit
    elif method == "join" and len(given) == 2 and (shared := program.call_of(receiver)):
        if axis := re.fullmatch(r"get_shared_([xy])_axes", shared.method):
            edit = Edit(f"Use `share{axis[1]}`").replace(
                node, given[1], f".share{axis[1]}(", given[0], ")"
            )
            yield node, "Joining shared axes", {"since": (3, 6), "gone": (3, 8)}, edit
    elif method in ("pop", "remove") and isinstance(receiver, ast.Attribute):
        if isinstance(program.thing(receiver.value), Panel) and receiver.attr in (
            "lines",
            "patches",
            "collections",
            "texts",
        ):
            artist: list[Part] = (
                [given[0]]
                if method == "remove" and given
                else [receiver, "[", given[0] if given else "-1", "]"]
            )
            edit = Edit("Let the artist remove itself").replace(node, *artist, ".remove()")
            yield node, f"Changing `{receiver.attr}`", {"since": (3, 5), "gone": (3, 7)}, edit
    elif (
        call.is_a("images")
        and call.has("norm")
        and call.has("vmin", "vmax")
        and call.name[:3] == "plt"
    ):
        norm = program.call_of(call.argument("norm"))
        limits = [call.named[name] for name in ("vmin", "vmax") if name in call.named]
        if norm and not norm.node.args:
            edit = Edit("Give the limits to the norm").drop(call, *limits)
            for limit in limits:
                edit.set(norm, limit.arg or "", limit.value)
            yield limits[0], "`vmin` or `vmax` beside a norm", {"gone": (3, 5)}, edit
    elif (
        call.name in ("plt.scatter", "plt.bar")
        and (edge := call.named.get("edgecolors") or call.named.get("edgecolor"))
        and program.literal(edge.value) == ""
    ):
        yield (
            edge,
            "An empty colour",
            {"gone": (3, 4)},
            Edit("Write 'none'").replace(edge.value, "'none'"),
        )


@rule("deprecated")
def outdated_pandas(program: Program) -> Iterator[Mistake]:
    """An old way of using pandas, such as `freq="M"`, `df.append` or `pivot` by position."""
    for call in program.calls:
        for where, what, entry, edit in _old_pandas(program, call):
            yield from outdated(program, where, what, "pandas", entry, edit)
    for node in program.nodes(ast.Attribute):
        parent = program.source.parent(node)
        if node.attr == "ix" and class_of(program.thing(node.value)) == "DataFrame":
            texts = any(isinstance(getattr(n, "value", 0), str) for n in ast.walk(parent or node))
            name = "loc" if texts else "iloc"
            edit = Edit(f"Use `{name}`").rename(node, name)
            yield from outdated(program, node, "`ix`", "pandas", {"gone": (1, 0)}, edit)


def _old_pandas(program: Program, call: Call) -> Iterator[_Way]:
    node, method, given, receiver = call.node, call.method, call.node.args, call.receiver
    ours = class_of(call.owner) in ("DataFrame", "Series")
    frequency = None
    if call.name in ("pandas.date_range", "pandas.Grouper"):
        frequency = call.argument("freq")
    elif method in ("resample", "asfreq") and (ours or "pandas" in program.source.text):
        periods = "period" in program.source.text.lower().replace("periods", "")
        frequency = None if periods else next(iter(given), call.argument("rule"))
    if isinstance(frequency, ast.Constant) and isinstance(frequency.value, str):
        found = re.fullmatch(r"(\d*)([A-Z]+)(-\w+)?", frequency.value)
        if found and (new := table("outdated")["frequencies"].get(found[2])):
            spelling = repr(found[1] + new + (found[3] or ""))
            edit = Edit(f"Write {spelling}").replace(frequency, spelling)
            yield frequency, f"The frequency {found[2]!r}", {"since": (2, 2), "gone": (3, 0)}, edit
    if method == "pivot" and given and (ours or len(given) == 3) and not call.starred:
        edit = Edit("Name the arguments")
        for name, argument in zip(("index", "columns", "values"), given, strict=False):
            edit.replace(argument, f"{name}=", argument)
        if not call.name.startswith("pandas."):
            yield node.func, "`pivot` by position", {"gone": (2, 0)}, edit
    elif ours and receiver and method == "append" and given:
        row = program.data(given[0]).form == "dict"
        other: list[Part] = ["pd.DataFrame([", given[0], "])"] if row else [given[0]]
        options = listed([["[", receiver, ", ", *other, "]"], *node.keywords])
        edit = Edit("Use `concat`").replace(node, "pd.concat(", *options, ")")
        yield node.func, "`append`", {"gone": (2, 0)}, edit
    elif (
        ours and method == "fillna" and (how := call.literal("method")) in ("ffill", "bfill", "pad")
    ):
        edit = Edit("Call it directly").rename(node.func, how.replace("pad", "ffill"))
        keyword = call.named["method"]
        yield (
            keyword,
            "`fillna(method=)`",
            {"since": (2, 1), "gone": (3, 0)},
            edit.drop(call, keyword),
        )
    elif (
        rolling := re.fullmatch(r"pandas\.rolling_(mean|sum|std|median|min|max)", call.name)
    ) and given:
        window = listed([*given[1:], *node.keywords])
        edit = Edit("Use `rolling`").replace(
            node, given[0], ".rolling(", *window, f").{rolling[1]}()"
        )
        yield node.func, f"`{method}`", {"gone": (0, 23)}, edit
    elif call.name == "pandas.value_counts" and len(given) == 1:
        edit = Edit("Call it on a Series").replace(
            node, "pd.Series(", given[0], ").value_counts(", *listed(node.keywords), ")"
        )
        yield node.func, "`pd.value_counts`", {"since": (2, 1), "gone": (3, 0)}, edit
    elif ours and method == "drop" and len(given) == 2:
        edit = Edit("Name the axis").replace(given[1], "axis=", given[1])
        yield given[1], "The axis by position", {"gone": (2, 0)}, edit
    elif ours and method == "resample" and isinstance(how := call.literal("how"), str):
        edit = Edit(f"Call `{how}`").drop(call, call.named["how"]).append(node, Raw(f".{how}()"))
        yield call.named["how"], "`how=`", {"gone": (1, 0)}, edit if how.isidentifier() else None
