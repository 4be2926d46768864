"""What matplotlib, numpy and pandas say of names and data."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from codemend_lsp.checks.editing import Edit, Part, Raw
from codemend_lsp.checks.errors.remedy import on, wrapped
from codemend_lsp.checks.reading.data import DATE, Table
from codemend_lsp.checks.reading.things import Grid
from codemend_lsp.checks.rules.keywords import misspelt, unknown_keywords
from codemend_lsp.checks.rules.shapes import mismatch, paired, reshaped
from codemend_lsp.checks.rules.tables import columns_meant
from codemend_lsp.checks.rules.values import meant
from codemend_lsp.checks.sites import Site
from codemend_lsp.checks.surface import members, nearest, nearest_own, table


@on(r"'(?:numpy\.)?ndarray' object has no attribute '(\w+)'")
def _array_of_axes(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Subscript):
        if isinstance(site.program.thing(node.value), Grid):
            yield Edit("Count through all panels").append(node.value, ".flat")
    for name in site.nodes(ast.Name):
        loop = site.program.binder(name)
        for source in ast.walk(loop.iter) if isinstance(loop, ast.For) else ():
            if isinstance(site.program.thing(source), Grid):
                yield Edit("Loop over all panels").append(source, ".flat")


@on(r"too many indices for array|'Axes\w*' object (?:is not (?:subscript|iter)able|has no attr)")
def _squeezed(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for name in site.nodes(ast.Name):
        grid = site.program.thing(name)
        if isinstance(grid, Grid):
            if not any(isinstance(node.slice, ast.Tuple) for node in site.nodes(ast.Subscript)):
                yield from wrapped("Make it an array", [name], "np.ravel(", ")")
            elif made := grid.figure.made:
                yield Edit("Keep both dimensions").set(made, "squeeze", "False")


@on(r"has no attribute '(\w+)'|name '(\w+)' is not defined")
def _misspelt_name(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    hinted = re.findall(r"Did you mean: '(\w+)'", found.string)
    if found[2]:
        assigned = (n.id for n in ast.walk(site.program.source.tree) if isinstance(n, ast.Name))
        near = nearest_own(found[2], filter(site.program.is_bound, assigned))
        for node in site.nodes(ast.Name):
            if node.id == found[2] and len(near) == 1:
                yield Edit(f"Use `{near[0]}`").rename(node, near[0])
        if node := next((n for n in site.nodes(ast.Name) if n.id == found[2]), None):  # type: ignore[assignment]
            keyword = site.program.source.parent(node)
            if isinstance(keyword, ast.keyword) and keyword.arg in (
                "color",
                "kind",
                "cmap",
                "marker",
            ):
                yield Edit("Put it in quotes").replace(node, repr(found[2]))
    for use in site.nodes(ast.Attribute):
        if use.attr == found[1]:
            for name in nearest(use.attr, [*hinted, *members("DataFrame")])[:1]:
                yield Edit(f"Use `{name}`").rename(use, name)
            for column in columns_meant(use.attr, list(site.columns))[:1]:
                yield Edit(f"Use {column!r}").replace(use, use.value, f"[{column!r}]")


@on(r"unexpected keyword argument '(\w+)'|has no property '(\w+)'|keyword (?:grid_)?(\w+) is not")
def _misspelt_keyword(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    word = found[1] or found[2] or found[3]
    old = (key.partition("@")[2] for key in table("outdated")["keywords"])
    renamed = [
        e.get("now")
        for e, key in zip(table("outdated")["keywords"].values(), old, strict=True)
        if key == word
    ]
    properties = [
        name[4:]
        for kind in ("Line2D", "Text", "Rectangle")
        for name in members(kind)
        if name[:4] == "set_"
    ]
    names = [*filter(None, renamed), *table("synonyms")["keywords"].get(word, "").split()]
    names = list(dict.fromkeys([*names, *misspelt(word, properties)]))
    # Where the catalogue lists a call's keywords, reading has offered all that fit.
    known = {keyword for call in site.calls for keyword in unknown_keywords(call)}
    for keyword in site.nodes(ast.keyword):
        for name in names if keyword.arg == word and keyword not in known else ():
            yield Edit(f"Use `{name}`").rename(keyword, name)
    for key in site.texts(word):
        for name in names:
            yield Edit(f"Use {name!r}").replace(key, repr(name))


@on(r"'([^']*)' is not a valid value for \w+[;.] ?(?:[Ss]upported values|Did you mean[^:]*:)(.*)")
def _misspelt_value(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    for node in site.texts(found[1]):
        for word in meant(found[1], re.findall(r"'([^']*)'", found[2]))[:1]:
            yield Edit(f"Use {word!r}").replace(node, repr(word))


@on(r"Format '(\w+)' is not supported \(supported formats: (.*)\)")
def _misspelt_suffix(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Constant):
        if isinstance(node.value, str) and node.value.endswith(found[1]):
            for suffix in nearest(found[1], found[2].split(", "))[:1]:
                yield Edit(f"Save as {suffix}").replace(
                    node, repr(node.value.removesuffix(found[1]) + suffix)
                )
            yield Edit("Save as PNG").replace(node, repr(f"{node.value}.png"))


@on(r"KeyError: ['\"]+(?:Column not found: )?([^'\"]*)|Could not interpret value `([^`]*)`")
def _misspelt_column(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    name = found[1] or found[2] or ""
    near = columns_meant(name, [column for column in site.columns if column != name])
    for node in site.texts(name)[:1] if len(near) == 1 else ():
        yield Edit(f"Use {near[0]!r}").replace(node, repr(near[0]))
    for call in site.calls:
        holder = call.argument("data") or call.table_node
        if holder and call.draws and site.texts(name):
            yield Edit("Make the index a column").append(holder, ".reset_index()")


@on(r"same first dimension, but have shapes \((\d+),\) and \((\d+),? ?(\d*)\)")
@on(r"arg 0 with shape \((\d+),\) and arg 1 with shape \((\d+),\)()")
def _lengths(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    counts, shape = (int(found[1]), int(found[2])), tuple(int(n) for n in found.groups()[1:] if n)
    for call in site.calls:
        if pair := paired(call):
            mistake = mismatch(site.program, call, pair, counts, "", shape)
            yield from mistake.edits if mistake.evident else ()


@on(r"Invalid shape \(([\d, ]*)\) for image data")
def _image(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    shape = tuple(map(int, re.findall(r"\d+", found[1])))
    for call in site.calls:
        mistake = shape and call.draws and call.node.args and reshaped(call.node.args[0], shape)
        yield from mistake.edits if mistake and mistake.evident else ()


@on(r"Length of [xy] \(\d+\) must match number of|Shapes of x .* and z|Dimensions of C")
def _turned_field(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    values = [call.node.args[2] for call in site.calls if call.draws and len(call.node.args) > 2]
    yield from wrapped("Turn it", values, "np.transpose(", ")")


@on(r"number of FixedLocator locations|number of labels")
def _tick_labels(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        labels, ticks = call.argument("labels"), call.argument("ticks")
        counted = ticks and re.match(r"(?:np\.a)?range\([^,]*\)$", site.program.text(ticks))
        if labels and ticks and counted:
            yield Edit("Put a tick at each label").replace(ticks, "range(len(", labels, "))")


@on(r"no numeric data to plot|Image data of dtype \S+ cannot be converted|ufunc 'isnan' not supp")
def _text_as_data(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        holder, column = call.table_node, call.argument("y")
        if holder and column and call.name == "df.plot":
            yield Edit("Convert to numbers").append(holder, ".astype({", column, ": float})")
        elif node := holder or (call.node.args[0] if call.draws and call.node.args else None):
            if call.name.startswith("plt."):
                yield from wrapped("Convert to numbers", [node], "np.array(", ", dtype=float)")
            yield Edit("Convert to numbers").append(node, ".astype(float)")
            if call.name == "df.plot" and call.kind in ("bar", "barh", "pie"):
                yield Edit("Count the values").append(node, ".value_counts()")


@on(
    r"could not convert string to float|agg function failed"
    r"|does not support operation 'me|Cannot perform reduction"
)
def _text_columns(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if call.method in ("corr", "cov", "mean", "median", "std"):
            yield Edit("Take the numbers only").set(call, "numeric_only", "True")


@on(r"only use \.dt accessor")
def _dates_accessor(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    columns = [node.value for node in site.nodes(ast.Attribute) if node.attr == "dt"]
    yield from wrapped("Convert to dates", columns, "pd.to_datetime(", ")")


@on(r"Only valid with DatetimeIndex")
def _dates_index(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        holder = call.receiver.value if isinstance(call.receiver, ast.Subscript) else call.receiver
        if call.method != "resample" or not holder:
            continue
        table = site.program.thing(holder)
        for name, column in table.columns.items() if isinstance(table, Table) else ():
            if column.holds in ("date", "date text"):
                dates: list[Part] = ["pd.to_datetime(", holder, f"[{name!r}])"]
                yield Edit("Index it by date").append(
                    holder, f".drop(columns={name!r}).set_index(", *dates, ")"
                )
        if (
            isinstance(holder, ast.Name)
            and isinstance(table, Table)
            and table.index
            and table.index.holds != "number"
        ):
            yield Edit("Convert the index").before(
                site.statement, holder, ".index = pd.to_datetime(", holder, ".index)"
            )


@on(r"doesn't match format|does not match format")
def _day_first(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if call.method == "to_datetime" and not call.has("format", "dayfirst"):
            yield Edit("Read the day first").set(call, "dayfirst", "True")


@on(r"Failed to convert value\(s\) to axis units|not supported between instances of|ufunc '\w+' ")
def _date_literals(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    dates = [
        n for n in site.nodes(ast.Constant) if isinstance(n.value, str) and DATE.fullmatch(n.value)
    ]
    edit = Edit("Convert to dates")
    for node in dates:
        edit.replace(
            node,
            "pd.Timestamp(" if "pandas" in site.program.source.text else "np.datetime64(",
            node,
            ")",
        )
    yield from [edit] * bool(dates)


@on(r"Index contains duplicate entries")
def _duplicates(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if call.method == "pivot":
            yield Edit("Take the mean of repeated entries").rename(call.node.func, "pivot_table")


@on(
    r"unsupported operand type.*'(?:list|range)'|concatenate list"
    r"|multiply sequence|instances of 'list'"
)
def _list_operand(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    sides = [side for node in site.nodes(ast.BinOp) for side in (node.left, node.right)]
    sides += [node.left for node in site.nodes(ast.Compare)]
    unknown = [side for side in sides if not site.program.data(side).single]
    yield from wrapped("Make it an array", unknown, "np.array(", ")")


@on(r"can only concatenate str")
def _number_in_text(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    sides = [n.right for n in site.nodes(ast.BinOp) if site.program.data(n.right).form != "text"]
    yield from wrapped("Make it text", sides, "str(", ")")


@on(
    r"only (?:length-1|size-1|0-dimensional) arrays can be"
    r"|must be real number, not|convert the series"
)
def _math_on_array(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if call.name.startswith("math."):
            yield Edit(f"Use `np.{call.method}`").replace(call.node.func, f"np.{call.method}")
    for node in site.nodes(ast.Call):
        if isinstance(node.func, ast.Name) and site.program.is_bound(node.func.id):
            yield from wrapped("Call it for each value", [node.func], "np.vectorize(", ")")


@on(r"cannot be interpreted as an integer|must be (?:a positive|an) integer|bins` must be")
def _whole_number(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.BinOp):
        if isinstance(node.op, ast.Div):
            yield from wrapped("Round it up", [node], "int(np.ceil(", "))")


@on(r"num must be an integer with 1 <= num <= \d+, not 0")
def _from_one(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if call.name == "plt.subplot" and len(call.node.args) == 3:
            yield Edit("Count from 1").append(call.node.args[2], " + 1")


@on(r"Unknown format code 'd'")
def _whole_format(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    return (Edit("Write '.0f'").replace(node, "'.0f'") for node in site.texts("d"))


@on(r"'([xy]err)' must not contain negative values")
def _negative_errors(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    errors = [node for call in site.calls if (node := call.argument(found[1]))]
    yield from wrapped("Take their sizes", errors, "np.abs(", ")")


@on(r"must be an instance of str or bytes, not a|dict_(?:values|keys)|does not support generators")
def _mixed_data(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        given = call.node.args[:2] if call.draws else []
        if "str or bytes" in found[0]:
            yield from wrapped("Make them all text", given[:1], "list(map(str, ", "))")
        elif views := [node for node in given if site.program.data(node).form in ("view", "")]:
            edit = Edit("Make it a list")
            for node in views:
                edit.replace(node, "list(", node, ")")
            yield edit


@on(r"FileNotFoundError")
def _missing_folder(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        name, node = call.literal("fname"), call.argument("fname")
        if call.name == "plt.savefig" and node:
            folder: list[Part] = (
                [repr(str(PurePosixPath(name).parent))]
                if isinstance(name, str)
                else ["os.path.dirname(", node, ")"]
            )
            edit = Edit("Make the folder").before(
                site.statement, "os.makedirs(", *folder, ", exist_ok=True)"
            )
            yield edit if site.program.is_bound("os") else edit.add_import("import os")


@on(r"Parse\w*Exception")
def _maths(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Constant):
        source = site.program.text(node)
        if isinstance(node.value, str) and "$" in source:
            slash = "\\" if source[0] in "rR" else "\\\\"
            pieces = source.split("$")
            pieces[1::2] = [re.sub(r"(?<!\\)(?=[%#])", slash * 2, piece) for piece in pieces[1::2]]
            yield Edit("Escape the sign").replace(node, Raw("$".join(pieces)))
            if "\\" not in source:
                yield Edit("Escape the dollars").replace(
                    node, Raw(source.replace("$", f"{slash}$"))
                )


@on(
    r"['`](\w+)['`] (?:parameter|argument|keyword)\b.{0,60}?"
    r"(?:renamed(?: to)?|[Uu]se|favor of) ['`](\w+)['`]"
)
def _renamed(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    for keyword in site.nodes(ast.keyword):
        if keyword.arg == found[1]:
            yield Edit(f"Use `{found[2]}`").rename(keyword, found[2])


@on(r"(\w+) (?:function|attribute|method) was deprecated.*Use `*([\w.]+)`* instead")
def _succeeded(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Attribute):
        if node.attr == found[1]:
            name = found[2].rpartition(".")[2]
            yield Edit(f"Use `{name}`").rename(node, name)


@on(r"is redundantly defined by the '(\w+)' keyword argument and the fmt")
def _said_twice(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    letters = {"color": "[bgrcmykw]", "linestyle": r"--|-\.|-|:", "marker": r"(?<!-)[^-:bgrcmykw]"}
    for call in site.calls:
        if (node := call.argument("fmt")) and isinstance(text := call.literal("fmt"), str):
            rest = re.sub(letters.get(found[1], "$"), "", text)
            edit = Edit("Say it once")
            yield (
                edit.replace(node, repr(rest))
                if rest
                else edit.drop(call, call.named.get("fmt", node))
            )
