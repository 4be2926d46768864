"""Keywords that the function does not take."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.editing import Edit, Part, listed
from codemend_lsp.checks.reading.data import Data
from codemend_lsp.checks.reading.frames import literal
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Artist, Call, Thing
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.functions import crosswise, relative_for
from codemend_lsp.checks.rules.values import NUMBERS
from codemend_lsp.checks.surface import is_same_word, members, nearest, table
from codemend_lsp.checks.wording import axes_of, held_in, on_same_axes, spelt, style_tick_labels

# They take any keyword, or more than the catalogue lists.
_OPEN = (
    "plt.setp",
    "plt.rc",
    "plt.rcParams.update",
    "plt.axis",
    "sns.distplot",
    "pd.",
    "plt.getp",
    "plt.gca.set_prop_cycle",
)
# They hand these on to matplotlib, which takes them.
_PASSED_ON = {
    "plt.hist": ("width",),
    "df.hist": ("width",),
    "plt.fill": ("c",),
    "sns.scatterplot": ("c",),
    "sns.relplot": ("c",),
    "sns.stripplot": ("c", "cmap"),
    "sns.swarmplot": ("c", "cmap"),
}
_SETTINGS = ("title", "xlabel", "ylabel", "xlim", "ylim")
_EVERYWHERE = {
    "color",
    "label",
    "alpha",
    "linewidth",
    "linestyle",
    "fontsize",
    "marker",
    "cmap",
    "s",
}
_FONT = ("fontsize", "fontweight", "color", "rotation", "horizontalalignment", "ha", "fontname")
_LARGEST_DIAMETER = 15  # points; a larger marker size is an area already


def outdated_entry(call: Call, keyword: str) -> Mapping[str, Any] | None:
    entries = table("outdated")["keywords"]
    return entries.get(f"{call.name}@{keyword}") or entries.get(f"{call.name[:3]}.*@{keyword}")


def unknown_keywords(call: Call) -> list[ast.keyword]:
    function = call.function
    if not function or not function.parameters or call.name.startswith(_OPEN) or call.kind == "?":
        return []
    is_map = (
        call.name in ("sns.histplot", "sns.kdeplot", "sns.displot")
        and call.has("x")
        and call.has("y")
    )
    if (
        is_map
        or call.has("by")
        or (isinstance(call.owner, Artist) and call.owner.kind.endswith("Grid"))
    ):
        return []
    return [
        keyword
        for keyword in call.node.keywords
        if keyword.arg
        and not function.parameter(keyword.arg)
        and not outdated_entry(call, keyword.arg)
        and keyword.arg not in _PASSED_ON.get("plt.hist" if call.kind == "hist" else call.name, ())
    ]


@rule("raises", "mend-size")
def unknown_keyword(program: Program) -> Iterator[Mistake]:
    """A keyword that this function does not take, such as `colour=` or `plt.plot(title=...)`."""
    for call in program.plotting:
        unknown = [] if relative_for(call) or crosswise(call) else unknown_keywords(call)
        for keyword in unknown:
            why = f"{spelt(program, call)} takes no `{keyword.arg}`."
            edits = _renamed(program, call, keyword, _meant(call, keyword))
            edits = list(filter(None, [_rehoused(call, keyword, unknown)])) or edits
            if edits and (call.flat or _is_slip(call, keyword)):
                yield Mistake(keyword, why, *edits)
            else:
                yield Mistake(
                    keyword, why, Edit("Remove it").drop(call, keyword), certainty="remote"
                )


def _is_slip(call: Call, keyword: ast.keyword) -> bool:
    """Whether it is wrong on any sort of Axes."""
    word = keyword.arg or ""
    return word in (*_SETTINGS, "figsize") or (
        not word.endswith("s") and set(_meant(call, keyword)) <= _EVERYWHERE
    )


def _meant(call: Call, keyword: ast.keyword) -> list[str]:
    assert call.function
    word, given = keyword.arg or "", call.things.get(keyword.value)
    fitting = {
        name: parameter.name
        for parameter in call.function.parameters.values()
        for name in (parameter.name, *parameter.aliases)
        if _may_take(call, parameter, given)
    }
    synonyms = table("synonyms")
    own = synonyms["keywords_of"].get(call.name, {}).get(word, "")
    for name in f"{own} {synonyms['keywords'].get(word, '')}".split():
        if name in fitting:
            return [name]
    parameters = call.function.parameters
    usual = (n for n, own in fitting.items() if parameters[own].keyword and parameters[own].offered)
    return list({fitting[name]: name for name in misspelt(word, usual)}.values())


def misspelt(word: str, keywords: Iterable[str]) -> list[str]:
    """Another function's keyword is no slip of the pen: `showmedians` is not `showmeans`."""
    is_real = word in catalog().keywords or word in members("matplotlib.pyplot")
    return [name for name in nearest(word, keywords) if not is_real or is_same_word(word, name)]


def _may_take(call: Call, parameter: Parameter, given: Thing) -> bool:
    """As far as the sort of the value tells."""
    value = literal(given)
    if parameter.name == "ax":
        return value is None
    if call.table and isinstance(value, str) and value in call.table.columns:
        return parameter.type not in ("colour", "colours", "linestyle", "marker")
    if isinstance(value, bool):
        return parameter.type not in (*NUMBERS, "text", "texts", "colour", "colours", "colormap")
    is_words = isinstance(given, Data) and given.holds == "text"
    return not (is_words and parameter.type in ("number", "count"))


def _renamed(program: Program, call: Call, keyword: ast.keyword, names: list[str]) -> list[Edit]:
    assert call.function
    edits = []
    for name in names:
        parameter = call.function.parameter(name)
        if parameter and not call.has(parameter.name):
            edits.append(edit := Edit(f"Use `{name}`").rename(keyword, name))
            size = program.literal(keyword.value)
            is_diameter = keyword.arg in ("markersize", "ms") and isinstance(size, int | float)
            is_area = keyword.arg == "s" and isinstance(size, int | float)
            if name == "s" and is_diameter and size <= _LARGEST_DIAMETER:
                edit.replace(keyword.value, f"{size**2:g}")
            elif name == "markersize" and is_area and size > _LARGEST_DIAMETER:
                edit.replace(keyword.value, f"{size**0.5:.2g}")
    return edits


def _rehoused(call: Call, keyword: ast.keyword, unknown: list[ast.keyword]) -> Edit | None:
    """The same setting, given to the function that takes it."""
    name, value, statement = keyword.arg or "", keyword.value, call.statement
    if getattr(statement, "value", None) is not call.node:
        return None
    edit = Edit(f"Set `{name}` where it belongs")
    if name == "figsize" and call.is_a("figure_level"):
        return _grid_size(edit.drop(call, keyword), call, value)
    if name == "figsize" and call.panel and call.role in ("draw", "create"):
        edit.drop(call, keyword)
        if call.figure and call.figure.made is call:
            return edit.before(statement, "plt.figure(figsize=", value, ")")
        whole: list[Part] = ["plt.gcf()"] if call.pyplot else [axes_of(call), ".figure"]
        return edit.after(statement, *whole, ".set_size_inches(", value, ")")
    if name in _SETTINGS and call.role in ("draw", "create") and call.name != "plt.figure":
        setter = on_same_axes(call, name, f"set_{name}")
        setter = ["plt.suptitle"] if name == "title" and call.has("col", "row") else setter
        return edit.drop(call, keyword).after(statement, *setter, "(", value, ")")
    if name in ("rotation", "rot") and call.name.startswith(("sns.", "plt.bar", "plt.boxplot")):
        setter = on_same_axes(call, "tick_params")
        return edit.drop(call, keyword).after(
            statement, *setter, "(axis='x', labelrotation=", value, ")"
        )
    constant = getattr(value, "value", None)
    is_on_axes = call.role == "draw" or call.name == "plt.gca.set"
    if name in ("grid", "legend") and is_on_axes and isinstance(constant, bool):
        edit.drop(call, keyword)
        return edit.after(statement, *on_same_axes(call, name), "()") if constant else edit
    if name == "kind" and call.name == f"sns.{constant}plot":
        return Edit("Remove it").drop(call, keyword)
    if call.name == "plt.stem" and name == "color" and not call.has("linefmt", "markerfmt"):
        return edit.replace(keyword, "linefmt=", value)
    if call.name == "plt.tick_params" and name in (
        "ha",
        "horizontalalignment",
        "fontweight",
        "weight",
    ):
        labels = f".get_{'y' if call.literal('axis') == 'y' else 'x'}ticklabels(), "
        return edit.drop(call, keyword).after(
            statement, "plt.setp(", axes_of(call), labels, keyword, ")"
        )
    if call.name == "plt.pie" and name in ("fontsize", "edgecolor", "linewidth", "alpha", "width"):
        options = "textprops" if name == "fontsize" else "wedgeprops"
        return (
            None
            if call.has(options)
            else edit.replace(keyword, f"{options}={{{name!r}: ", value, "}")
        )
    if (
        name in ("bold", "italic")
        and call.function
        and call.function.parameter("fontweight")
        and getattr(value, "value", 0) is True
    ):
        return edit.replace(keyword, f"{'fontweight' if name == 'bold' else 'fontstyle'}={name!r}")
    if (
        call.name == "plt.annotate"
        and name in ("arrow", "arrowstyle")
        and not call.has("arrowprops")
    ):
        style: Part = value if name == "arrowstyle" else "'->'"
        return edit.replace(keyword, "arrowprops=dict(arrowstyle=", style, ")")
    if call.name == "plt.violinplot" and name in ("labels", "tick_labels"):
        places: list[Part] = ["(range(1, len(", value, ") + 1), ", value, ")"]
        setter = on_same_axes(call, "xticks", "set_xticks")
        return edit.drop(call, keyword).after(statement, *setter, *places)
    if call.name == "plt.legend" and name in ("fontweight", "weight") and not call.has("prop"):
        return edit.replace(keyword, "prop={'weight': ", value, "}")
    if (
        call.name == "plt.subplots"
        and name in ("projection", "polar")
        and not call.has("subplot_kw")
    ):
        return edit.replace(keyword, f"subplot_kw={{{name!r}: ", value, "}")
    if call.name == "plt.subplots" and name in ("hspace", "wspace") and not call.has("gridspec_kw"):
        pairs = [
            [f"{other.arg!r}: ", other.value]
            for other in unknown
            if other.arg in ("hspace", "wspace")
        ]
        others = [
            other for other in unknown if other is not keyword and other.arg in ("hspace", "wspace")
        ]
        edit.replace(keyword, "gridspec_kw={", *listed(pairs), "}")
        return edit.drop(call, *others) if others else edit
    if call.name == "plt.boxplot" and name in ("color", "facecolor") and not call.has("boxprops"):
        edit.replace(keyword, "boxprops={'facecolor': ", value, "}")
        return edit.set(call, "patch_artist", "True")
    if call.name == "plt.gca.set" and name in _FONT and call.receiver:
        texts = [other for other in call.node.keywords if other.arg in _SETTINGS[:3]]
        for other in texts:
            edit.after(
                statement,
                call.receiver,
                f".set_{other.arg}(",
                other.value,
                ", ",
                *listed(unknown),
                ")",
            )
        if len(texts) + len(unknown) == len(call.node.keywords):
            return edit.remove(statement) if texts else None
        return edit.drop(call, *texts, *unknown) if texts else None
    return None


def _grid_size(edit: Edit, call: Call, size: ast.expr) -> Edit:
    held = held_in(call)
    whole: list[Part] = [held, ".figure"] if held else ["plt.gcf()"]
    return edit.after(call.statement, *whole, ".set_size_inches(", size, ")")


@rule("raises")
def repeated_keyword(program: Program) -> Iterator[Mistake]:
    """One property is given twice, as `lw=` and `linewidth=`."""
    for call in program.plotting:
        assert call.function
        seen: dict[str, ast.keyword] = {}
        for keyword in call.node.keywords if call.name.startswith("plt.") else ():
            parameter = call.function.parameter(keyword.arg or "")
            name = parameter.name if parameter else keyword.arg
            name = "c" if (call.name, name) == ("plt.scatter", "color") else name
            if (
                name
                and name in seen
                and (call.name != "plt.scatter" or name == "c")
                and (call.role != "setting" or seen[name].arg == keyword.arg)
            ):
                first = seen[name]
                doomed = first if name == "c" and keyword.arg == "c" else keyword
                doomed = doomed if name == "c" else first
                why = f"`{first.arg}` and `{keyword.arg}` set the same thing."
                yield Mistake(keyword, why, Edit(f"Remove `{doomed.arg}`").drop(call, doomed))
            seen[name or ""] = keyword


@rule("raises")
def data_by_keyword(program: Program) -> Iterator[Mistake]:
    """`plot` takes its data and its format by position only."""
    for call in program.named("plt.plot", "plt.semilogx", "plt.semilogy", "plt.loglog"):
        given = [keyword for keyword in call.node.keywords if keyword.arg in ("x", "y", "fmt")]
        if given and call.name in CURVES:
            values = [call.named[name].value for name in ("x", "y", "fmt") if name in call.named]
            rest = [keyword for keyword in call.node.keywords if keyword not in given]
            edit = Edit("Pass them by position")
            edit.replace(
                call.node, call.node.func, "(", *listed([*call.node.args, *values, *rest]), ")"
            )
            yield Mistake(
                given[0], f"{spelt(program, call)} takes `{given[0].arg}` by position.", edit
            )
    for call in program.named("plt.barh"):
        for name, right in (("width", "height"), ("bottom", "left")):
            if name in call.named and len(call.node.args) == 2 and not call.has(right):
                edit = Edit(f"Use `{right}`").rename(call.named[name], right)
                yield Mistake(call.named[name], f"For a horizontal bar, that is `{right}`.", edit)
        if (
            call.has("height")
            and not call.has("width")
            and not call.starred
            and "height" in call.named
        ):
            edit = Edit("Use `width`").rename(call.named["height"], "width")
            yield Mistake(
                call.named["height"], "The length of a horizontal bar is its `width`.", edit
            )


@rule("raises", "mend-no-effect")
def ticks_without_places(program: Program) -> Iterator[Mistake]:
    """`set_xticks` or `set_xticklabels` is given a style, or names, but not what it applies to."""
    for axis in "xy":
        for call in program.named(f"plt.{axis}ticks", f"plt.gca.set_{axis}ticklabels"):
            styles = [k for k in call.node.keywords if k.arg not in ("ticks", "labels", "minor")]
            receiver, is_ticks = call.receiver, call.name.endswith("ticks")
            if call.starred or not receiver or call.has("crs"):
                continue
            if call.pyplot:
                if (labels := call.argument("labels")) and not call.has("ticks"):
                    edit = Edit("Give the places").prepend(call, "range(len(", labels, "))")
                    yield Mistake(call.node, "Tick labels need the places of their ticks.", edit)
            elif styles and not call.has("ticks", "labels"):
                edit = style_tick_labels(Edit("Style the tick labels"), call, receiver, axis)
                yield Mistake(call.node, f"`{call.method}` needs the ticks themselves.", edit)
            elif styles and is_ticks and not call.has("labels") and call.alone:
                edit = Edit("Style the labels apart").drop(call, *styles)
                labels_of = f".get_{axis}ticklabels(), "
                edit.after(call.statement, "plt.setp(", receiver, labels_of, *listed(styles), ")")
                yield Mistake(styles[0], f"`{call.method}` takes a style only with labels.", edit)
