"""A name that the module or object does not have."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.editing import Edit, Fresh, Part, Raw, listed
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Artist, Call, Figure, Library, Panel, Thing, class_of
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.surface import members, nearest, table
from codemend_lsp.checks.wording import figure_name, named_axes, shown, style_tick_labels
from codemend_lsp.syntax.conventions import IS_ARRAY, IS_AXES

PYPLOT = "matplotlib.pyplot"
_AXES = ("Axes", "Axes3D", "PolarAxes")
_NOUNS = {PYPLOT: "pyplot", "PlotAccessor": "pandas' `plot`"} | dict.fromkeys(_AXES, "An Axes")
_USUAL = {"plt": PYPLOT, "sns": "seaborn"}
_PANDAS = ("DataFrame", "Series")
_OF_AN_AXIS = ("label", "lim", "ticks", "scale")
_OF_ARRAYS = ("flat", "flatten", "ravel")
_REDUCING = ("mean", "sum", "median", "value_counts", "unique", "cumsum")
_SILENT = (
    "Spines",
    "matplotlib",
    "BarContainer",
    "DataFrame",
)  # they make up names, or have a check of their own
_ARE_CALLED = {
    "title": "set_title",
    "style": "style.use",
    "xaxis": "set_xlabel",
    "yaxis": "set_ylabel",
}


def _owner_class(program: Program, node: ast.Attribute) -> str:
    source = node.value
    is_plot = isinstance(source, ast.Attribute) and source.attr == "plot"
    if is_plot and class_of(program.thing(getattr(source, "value", None))) in _PANDAS:
        return "PlotAccessor"
    return class_of(program.thing(source))


def lacking(program: Program) -> Iterator[tuple[ast.Attribute, Thing, str]]:
    """The attributes that their owners lack, with the owner and its class."""
    given = {node.attr for node in program.stores if isinstance(node, ast.Attribute)}
    for node in program.nodes(ast.Attribute):
        kind, owner, name = _owner_class(program, node), program.thing(node.value), node.attr
        if (
            name in members(kind)
            or not members(kind)
            or name[0] == "_"
            or name in given
            or (name.endswith("_3d") and kind not in _AXES)
        ):
            continue
        unsure = isinstance(owner, Panel) and owner.projection is None
        if unsure and any(name in members(other) for other in _AXES):
            continue
        if f"{'Axes' if kind in _AXES else kind}.{name}" not in table("outdated")["members"]:
            yield node, owner, kind


@rule("raises")
def unknown_member(program: Program) -> Iterator[Mistake]:
    """A method that this object does not have, such as `ax.xlabel` or `plt.set_xlim`."""
    for node, owner, kind in lacking(program):
        call = program.call_of(program.source.parent(node))
        call = call if call and call.node.func is node else None
        if kind in _PANDAS and call and members("PlotAccessor").get(node.attr):
            edit = Edit(f"Use `plot.{node.attr}`").rename(node, f"plot.{node.attr}")
            yield Mistake(node, f"pandas draws this with `plot.{node.attr}`.", edit)
            continue
        elsewhere = kind == "Axes" and any(node.attr in members(other) for other in _AXES)
        if (
            kind in _SILENT
            or elsewhere
            or _shadowing(program, node.value)
            or (kind in _AXES and node.attr in _OF_ARRAYS)
        ):
            continue
        if _is_misnamed(node, owner, kind):
            continue
        edits = _moved(program, node, owner, kind, call) or _respelt(node, kind)
        unsure = isinstance(owner, Panel) and owner.projection is None
        if (
            unsure
            and f"set_{node.attr}" not in members(kind)
            and node.attr not in members("Figure")
        ):
            continue  # other libraries' Axes have more
        noun = _NOUNS.get(kind, f"`{kind}`" if isinstance(owner, Library) else f"A `{kind}`")
        why = f"{noun} has no `{node.attr}`."
        yield Mistake(node, why, *edits, certainty="evident" if edits else "doubtful")


def _is_misnamed(node: ast.Attribute, owner: Thing, kind: str) -> bool:
    """Whether the mistake is in what the name was given, which another check reports."""
    held = node.value.value if isinstance(node.value, ast.Subscript) else node.value
    name = getattr(held, "id", "")
    if isinstance(owner, Figure):
        return bool(IS_AXES(name) or IS_ARRAY(name)) and bool(
            owner.made and owner.made.name == "plt.subplots"
        )
    return kind in ("Text", "PathCollection", "AxesImage") and node.attr in members("Axes")


def _respelt(node: ast.Attribute, kind: str) -> list[Edit]:
    names, name = members(kind), node.attr
    synonyms = table("synonyms")["members"].get(name, "").split()
    likely = [*synonyms, f"set_{name}", name.removeprefix("set_"), f"{name}plot"]
    found = [other for other in likely if other in names][:1] or nearest(name, names)
    found = found or nearest(f"set_{name}", names) or nearest(name.removeprefix("set_"), names)
    found = [other for other in found if names[other]] or found
    return [Edit(f"Use `{other}`").rename(node, other) for other in found[:3]]


def _moved(
    program: Program, node: ast.Attribute, owner: Thing, kind: str, call: Call | None
) -> list[Edit]:
    """The same function, on the object that has it."""
    name, axes, figure = node.attr, members("Axes3D"), members("Figure")
    setter = next((each for each in (f"set_{name}", name) if axes.get(each)), None)
    if (entry := catalog().member("axes", f"set_{name}")) and not entry.offered:
        setter = None  # `set_alpha` and `set_label` change nothing that an Axes shows

    def on(title: str, *parts: Part) -> list[Edit]:
        return [Edit(title).replace(node, *parts)]

    if name == "show" or (kind == "seaborn" and members(PYPLOT).get(name) and name not in axes):
        return on(f"Use pyplot's `{name}`", f"plt.{name}")
    if kind == PYPLOT:
        if name == "figsize" and call:
            return on("Set the figure's size", node.value, ".gcf().set_size_inches")
        if name.removeprefix("set_") in members(PYPLOT):
            return []
        if call and _is_seaborns(program, call):
            return on("Use seaborn", f"sns.{name}")
        if name in _OF_AN_AXIS:
            return [Edit(f"Use `{a}{name}`").rename(node, f"{a}{name}") for a in "xy"]
        if setter or name in axes:
            return on("Use the current Axes", node.value, f".gca().{setter or name}")
        return on("Use the current figure", node.value, f".gcf().{name}") if name in figure else []
    if kind == "seaborn" and f"{name}plot" not in members(kind):
        plain = name.removeprefix("set_")
        return on("Use pyplot", f"plt.{plain}") if members(PYPLOT).get(plain) else []
    if isinstance(owner, Panel):
        if name in _OF_AN_AXIS:
            return [Edit(f"Use the {a} axis").rename(node, f"set_{a}{name}") for a in "xy"]
        if name in ("xticks", "yticks") and call and not call.node.args and call.node.keywords:
            if not {"ticks", "labels"} & set(call.named):
                return [style_tick_labels(Edit("Style the tick labels"), call, node.value, name[0])]
        elif figure.get(name) and not setter:
            held = figure_name(owner.figure)
            whole: list[Part] = [Raw(held)] if held else [node.value, ".figure"]
            edit = Edit("Call it on the figure").replace(node, *whole, f".{name}")
            here = name == "colorbar" and call and "ax" not in call.named
            return [edit.set(call, "ax", node.value) if call and here else edit]
        elif members("XAxis").get(name) and not setter:
            return [Edit(f"Use the {a} axis").rename(node, f"{a}axis.{name}") for a in "xy"]
    if isinstance(owner, Figure):
        if name == "close" and call:
            return [
                Edit("Close it through pyplot").replace(call.node, "plt.close(", node.value, ")")
            ]
        several = len(owner.panels) > 1 or any(panel.many for panel in owner.panels)
        overall = f"sup{name.removeprefix('set_')}"
        if overall in figure and (several or overall == "suptitle"):
            return [Edit(f"Use `{overall}`").rename(node, overall)]
        if setter:
            held_axes = None if several else named_axes(owner.current)
            parts: list[Part] = [held_axes] if held_axes else [node.value, ".gca()"]
            return on("Call it on the Axes", *parts, f".{setter}")
    if isinstance(owner, Artist) and owner.call and kind.endswith("Grid"):
        return _of_grid(node, owner.call, kind, setter, call)
    return []


def _is_seaborns(program: Program, call: Call) -> bool:
    """Whether the script uses seaborn, whose function of that name takes these arguments."""
    function = catalog().function(f"sns.{call.method}")
    if not (function and "seaborn" in program.source.script.modules and len(call.node.args) < 2):
        return False
    return all(function.parameter(keyword.arg or "") for keyword in call.node.keywords)


def _of_grid(
    node: ast.Attribute, made: Call, kind: str, setter: str | None, call: Call | None
) -> list[Edit]:
    name, single = node.attr, kind == "FacetGrid" and not made.has("col", "row")
    edit = Edit("Call it on the part of the grid that has it")
    if name == "get_figure" and call:
        return [edit.replace(call.node, node.value, ".figure")]
    if setter == "set_title" and not single:
        return [edit.rename(node, "figure.suptitle")]
    if setter and (single or kind == "JointGrid"):
        return [edit.rename(node, f"{'ax' if single else 'ax_joint'}.{setter}")]
    if members("Figure").get(name) and not setter:
        return [edit.rename(node, f"figure.{name}")]
    if setter and setter.startswith("set_") and call and call.node.args and not call.node.keywords:
        given = call.node.args
        value = given if len(given) == 1 else ["(", *listed(given), ")"]
        return [edit.replace(call.node, node.value, f".set({setter[4:]}=", *value, ")")]
    return []


@rule("raises")
def wrong_projection(program: Program) -> Iterator[Mistake]:
    """A method of 3D or polar axes, on plain ones."""
    for node, owner, kind in lacking(program):
        for name, other in (("3d", "Axes3D"), ("polar", "PolarAxes")):
            if isinstance(owner, Panel) and kind == "Axes" and node.attr in members(other):
                why = f"`{node.attr}` needs axes that are made with `projection='{name}'`."
                yield Mistake(node, why, with_projection(owner, name))
                break


def with_projection(panel: Panel, name: str) -> Edit | None:
    made, edit = panel.made, Edit(f"Make the axes {name.replace('d', 'D')}")
    if not made or made.has("subplot_kw"):
        return None
    if made.name in ("plt.subplot", "plt.axes"):
        return edit.set(made, "projection", repr(name))
    if made.name == "plt.subplots":
        return edit.set(made, "subplot_kw", f"{{'projection': {name!r}}}")
    if made.name == "plt.gca":
        method = "axes" if made.pyplot else "add_subplot"
        return edit.rename(made.node.func, method).set(made, "projection", repr(name))
    return None


@rule("raises")
def not_a_function(program: Program) -> Iterator[Mistake]:
    """Something is called that is no function, such as `ax.title("...")`, or the reverse."""
    for call in program.calls:
        callee = call.node.func
        if not isinstance(callee, ast.Attribute) or call.function:
            continue
        kind, name = class_of(program.thing(callee.value)), callee.attr
        if kind not in (*_AXES, PYPLOT) or members(kind).get(name) is not False:
            continue
        why, given = f"{shown(program, callee)} is an object, not a function.", call.node.args
        if name in _ARE_CALLED and (name == "style") == (kind == PYPLOT):
            better = _ARE_CALLED[name]
            yield Mistake(callee, why, Edit(f"Use `{better}`").rename(callee, better))
        elif name in ("spines", "rcParams") and len(given) == 1:
            edit = Edit("Use square brackets").replace(call.node, callee, "[", given[0], "]")
            if program.data(given[0]).form == "dict":
                edit = Edit("Use `update`").append(callee, ".update")
            yield Mistake(callee, why, edit)
        elif name == "rcParams" and len(given) == 2 and call.alone:
            edit = Edit("Assign to it").replace(call.node, callee, "[", given[0], "] = ", given[1])
            yield Mistake(callee, why, edit)
        elif name == "figure" and (size := call.argument("figsize")):
            edit = Edit("Set the figure's size")
            yield Mistake(
                callee, why, edit.replace(call.node, callee, ".set_size_inches(", size, ")")
            )
    for call in program.calls:
        if (
            class_of(call.owner) in _PANDAS
            and call.method in ("values", "columns", "index", "shape")
            and not call.node.args
        ):
            why = f"`{call.method}` is no function, and takes no brackets."
            yield Mistake(call.node.func, why, Edit("Drop them").replace(call.node, call.node.func))
    for node in program.nodes(ast.Subscript):
        callee = node.value
        if (
            isinstance(callee, ast.Attribute)
            and callee.attr != "axis"
            and _is_function(program, callee)
        ):
            given = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            edit = Edit("Use round brackets").replace(node, callee, "(", *listed(given), ")")
            yield Mistake(node, f"{shown(program, callee)} is a function, and takes `(...)`.", edit)


def _is_function(program: Program, node: ast.Attribute) -> bool:
    return bool(members(class_of(program.thing(node.value))).get(node.attr))


@rule("misdraws", "mend-no-effect", "mend-legend", "mend-empty-plot", "fill-empty-figure")
def missing_brackets(program: Program) -> Iterator[Mistake]:
    """A function is named but not called, such as `plt.show`."""
    for statement in program.nodes(ast.Expr):
        node = statement.value
        if not isinstance(node, ast.Attribute) or node.attr.startswith("get_"):
            continue
        plots = node.attr in ("plot", "hist") and class_of(program.thing(node.value)) in _PANDAS
        if plots or _is_function(program, node) or _owner_class(program, node) == "PlotAccessor":
            why = f"Without brackets, {shown(program, node)} is not called."
            owner = {PYPLOT: "pyplot", "Figure": "figure"}.get(
                class_of(program.thing(node.value)), "axes"
            )
            function = None if plots else catalog().member(owner, node.attr)  # type: ignore[arg-type]
            needs = function and (
                function.role == "draw" or any(p.required for p in function.parameters.values())
            )
            yield Mistake(node, why, None if needs else Edit("Call it").append(node, "()"))
    for node in program.nodes(ast.Attribute):
        parent, form = program.source.parent(node), program.data(node.value).form
        gives = (form == "dict" and node.attr in ("keys", "values")) or (
            form in ("series", "groups") and node.attr in _REDUCING
        )
        drawn = program.call_of(parent)
        is_given = drawn and drawn.draws and node in drawn.node.args
        gives |= bool(is_given) and node.attr.startswith("get_")
        if gives and (isinstance(parent, ast.Assign | ast.Attribute) or (drawn and drawn.draws)):
            why = f"Without brackets, {shown(program, node)} is the function, not its result."
            yield Mistake(node, why, Edit("Call it").append(node, "()"), effect="raises")
        elif node.attr in ("gca", "gcf", "twinx", "twiny", "subplots", "figure", "get_legend"):
            parent = program.source.parent(node)
            used = isinstance(parent, ast.Attribute) and not parent.attr.startswith("_")
            if isinstance(parent, ast.Assign) and parent.value is node:
                used = _is_taken_apart(program, parent)
            if used and _is_function(program, node):
                why = f"Without brackets, {shown(program, node)} is the function, not its result."
                yield Mistake(node, why, Edit("Call it").append(node, "()"), effect="raises")


def _is_taken_apart(program: Program, statement: ast.Assign) -> bool:
    target = statement.targets[0]
    uses = (n for n in program.uses(getattr(target, "id", "")) if program.binder(n) is statement)
    parents = map(program.source.parent, uses)
    return isinstance(target, ast.Tuple) or any(isinstance(p, ast.Attribute) for p in parents)


@rule("misdraws", "mend-no-effect", "mend-size")
def assigned_function(program: Program) -> Iterator[Mistake]:
    """A value is assigned to a function, as in `plt.title = "..."`, which destroys the function."""
    for node in program.stores:
        statement = program.source.parent(node)
        if not (isinstance(node, ast.Attribute) and isinstance(statement, ast.Assign)):
            continue
        kind, name, value = class_of(program.thing(node.value)), node.attr, statement.value
        names, form = members(kind), program.data(value).form
        if (
            kind
            not in (
                PYPLOT,
                "Figure",
                "matplotlib.style",
                "Line2D",
                "Text",
                "XAxis",
                "YAxis",
                "Colorbar",
                "Spine",
                *_AXES,
            )
            or len(statement.targets) > 1
        ):
            continue
        callee: list[Part] | None = None
        if name == "figsize" and kind in (PYPLOT, "Figure"):
            callee = [node.value, ".gcf()" * (kind == PYPLOT), ".set_size_inches"]
        elif name == "rcParams" and form == "dict" and isinstance(value, ast.Dict):
            callee = [node, ".update"]
        elif names.get(name) or (kind, name) == (PYPLOT, "style"):
            callee = [node, ".use" * (name == "style")]
        elif names.get(f"set_{name}") and (name not in names or name == "title"):
            read = any(other.attr == name for other in program.nodes(ast.Attribute))
            callee = None if read and name != "title" else [node.value, f".set_{name}"]
        is_data = form not in ("", "none") or (
            isinstance(value, ast.Name | ast.Subscript)
            and program.thing(value) is None
            and name.endswith(("title", "label"))
        )
        if callee and is_data:
            spread = isinstance(value, ast.Tuple) and (name != "figsize" or kind == PYPLOT)
            given = listed(value.elts) if isinstance(value, ast.Tuple) and spread else [value]
            edit = Edit("Call it instead").replace(statement, *callee, "(", *given, ")")
            why = f"Assigning to {shown(program, node)} sets nothing in the plot; it takes a call."
            yield Mistake(node, why, edit)


def _shadowing(program: Program, node: ast.expr) -> ast.Assign | None:
    """The statement that has given a library's usual name to something else."""
    where = program.binder(node) if getattr(node, "id", "") in _USUAL else None
    imports = (alias for line in program.nodes(ast.Import) for alias in line.names)
    if isinstance(where, ast.Assign) and not isinstance(program.thing(node), Library):
        same = program.source.parent(where) is program.source.tree
        return where if same and any(a.asname == getattr(node, "id", "") for a in imports) else None
    return None


@rule("raises")
def shadowed_library(program: Program) -> Iterator[Mistake]:
    """`plt` is assigned a plot, and is then used as the library again."""
    for node in program.nodes(ast.Attribute):
        statement, name = _shadowing(program, node.value), getattr(node.value, "id", "")
        call = program.call_of(statement.value) if statement else None
        if statement and call and call.function and members(_USUAL[name]).get(node.attr):
            if node.attr in members(class_of(call.result)):
                continue
            target, edit = statement.targets[0], Edit("Leave the name to the library")
            if isinstance(target, ast.Tuple):
                for element in target.elts:
                    edit.replace(
                        element, Fresh("ax") if getattr(element, "id", "") == name else element
                    )
            else:
                edit.replace(statement, statement.value)
            yield Mistake(target, f"After this, `{name}` is no longer the library.", edit)
