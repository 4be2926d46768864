"""Arguments that a plotting call has refused, for their place or their form."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Part, listed
from codemend_lsp.checks.errors.remedy import on
from codemend_lsp.checks.reading.things import Library
from codemend_lsp.checks.rules.options import entries
from codemend_lsp.checks.rules.values import meant
from codemend_lsp.checks.sites import Site

# What a last argument by position is meant for, where the function takes it only by name.
_BY_NAME = {"plt.savefig": "dpi", "plt.text": "fontsize", "plt.tight_layout": "pad"}
_FONT_WORDS = {"bold": "fontweight", "italic": "fontstyle", "oblique": "fontstyle"}
_OF_PLAIN_ARROWS = ("width", "headwidth", "headlength", "shrink")


@on(
    r"takes (?:from \d+ to )?\d+ (?:or \d+ )?positional arg|is not a mapping|object is not iterable"
)
def _surplus(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        given = call.node.args
        last = site.program.literal(given[-1]) if given else None
        if last is True and (call.function or call.method.startswith("invert_")):
            yield Edit("Leave it out").drop(call, given[-1])
        elif call.name in _BY_NAME and given and isinstance(given[-1], ast.Constant):
            name = _BY_NAME[call.name]
            yield Edit(f"Pass it as `{name}`").replace(given[-1], f"{name}=", given[-1])
        elif call.name == "plt.text" and len(given) > 3:
            pieces: list[Part] = ["' '.join(map(str, [", *listed(given[2:]), "]))"]
            yield Edit("Join them").replace(given[2], *pieces).drop(call, *given[3:])
        elif call.name == "plt.subplot" and len(given) == 2:
            own = [c for c in site.program.named("plt.subplot") if c.figure is call.figure]
            yield Edit("Say which panel").append(given[1], f", {own.index(call) + 1}")
        elif call.method == "update" and len(given) == 2:
            edit = Edit("Give a dictionary").replace(given[0], "{", given[0], ": ", given[1], "}")
            yield edit.drop(call, given[1])
        elif len(given) > 1 and call.method in ("add_axes", "inset_axes", "set_position", "axes"):
            edit = Edit("Put them in a list").replace(given[0], "[", *listed(given), "]")
            yield edit.drop(call, *given[1:])


@on(r"polyfit\(\) missing 1 required positional argument: 'deg'")
def _degree(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    """Only where the names that take the result tell how many coefficients there are."""
    target = site.statement.targets[0] if isinstance(site.statement, ast.Assign) else None
    for call in site.calls:
        if call.method == "polyfit" and isinstance(target, ast.Tuple):
            yield Edit("Give the degree").set(call, "deg", str(len(target.elts) - 1))


@on(r"'([^']*)' is not a valid value for (?:style|weight)|weight='(\w+)' is invalid")
def _weight_or_style(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    word = found[1] or found[2]
    for keyword in site.nodes(ast.keyword):
        if word in _FONT_WORDS and site.program.literal(keyword.value) == word:
            yield Edit(f"Use `{_FONT_WORDS[word]}`").rename(keyword, _FONT_WORDS[word])


@on(r"Unrecognized string '(\w+)' to axis|could not convert string to float: '(square)'")
def _axis_word(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    word = found[1] or found[2]
    for node in site.texts(word):
        for new in meant(word, ["off", "equal", "tight", "scaled"]):
            yield Edit(f"Use {new!r}").replace(node, repr(new))


@on(r"KeyError: '(\w+)'|'Spines' object does not contain")
def _spine(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Attribute):
        parent = site.program.source.parent(node)
        if node.attr == "spines" and isinstance(parent, ast.Attribute):
            yield Edit("Take all spines").append(node, "[:]")
        elif node.attr == "spines" and found[1]:
            for text in site.texts(found[1]):
                for side in meant(found[1], ["top", "bottom", "left", "right"]):
                    yield Edit(f"Use {side!r}").replace(text, repr(side))


@on(r"'str' object has no attribute 'copy'|FancyArrowPatch\.set\(\) got an unexpected keyword")
def _arrow(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if not (node := call.argument("arrowprops")):
            continue
        keys, maker = entries(site.program, node), site.program.call_of(site.program.origin(node))
        if isinstance(call.literal("arrowprops"), str):
            yield Edit("Give a dictionary").replace(node, "dict(arrowstyle=", node, ")")
        elif maker and (stray := [keys[name] for name in _OF_PLAIN_ARROWS if name in keys]):
            yield Edit("Leave out what a styled arrow does not take").drop(maker, *stray)


@on(r"'norm' must be an instance|Colormap object at \w+> is not a valid value for color")
def _class_for_object(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for keyword in site.nodes(ast.keyword):
        if isinstance(site.program.thing(keyword.value), Library):
            call = "()" if keyword.arg == "norm" else "(0.5)"
            yield Edit("Call it").append(keyword.value, call)


@on(r"'bool' object has no attribute 'size'|Invalid bbox: [\d.]+$|not a label|x must be a label")
def _wrong_form(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for keyword in site.nodes(ast.keyword):
        value = keyword.value
        if keyword.arg == "bbox_inches":
            yield Edit("Write 'tight'").replace(value, "'tight'")
        elif keyword.arg == "bbox_to_anchor":
            yield Edit("Give x and y").replace(value, "(", value, ", 1)")
        elif keyword.arg == "x" and isinstance(value, ast.List) and len(value.elts) == 1:
            yield Edit("Give the one name").replace(value, value.elts[0])


@on(r"KeyError: \('")
def _tuple_of_columns(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Tuple):
        yield Edit("Put them in a list").replace(node, "[", *listed(node.elts), "]")


@on(r"multiple values for keyword argument '(label|color)'")
def _one_for_each(site: Site, found: re.Match[str]) -> Iterator[Edit]:
    for keyword in site.nodes(ast.keyword):
        if keyword.arg == found[1]:
            yield Edit(f"Use `{found[1]}s`").rename(keyword, f"{found[1]}s")


@on(r"bad operand type for unary -: 'str'|ufunc '\w+' did not contain a loop")
def _format_by_position(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        last = call.node.args[-1] if call.name == "plt.errorbar" and call.node.args else None
        if last and isinstance(site.program.literal(last), str):
            yield Edit("Pass it as `fmt`").replace(last, "fmt=", last)


@on(r"ContourSet' object has no attribute 'collections'")
def _one_collection(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for node in site.nodes(ast.Attribute):
        if node.attr == "collections":
            yield Edit("Take the contours as one").replace(node, "[", node.value, "]")


@on(r"label must be scalar or have the same length")
def _label_in_pieces(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if isinstance(label := call.argument("label"), ast.Tuple):
            yield Edit("Join them").replace(label, "' '.join(map(str, ", label, "))")


@on(r"Value is a string, but `data` was not passed")
def _map_by_name(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        if call.method == "map":
            yield Edit("Use `map_dataframe`").rename(call.node.func, "map_dataframe")


@on(r"""can only concatenate list \(not "(?:float|int)"\)|for -: 'list' and '(?:float|int)'""")
def _names_with_offset(site: Site, _: re.Match[str]) -> Iterator[Edit]:
    for call in site.calls:
        place = (
            call.node.args[0] if call.name in ("plt.bar", "plt.barh") and call.node.args else None
        )
        if isinstance(place, ast.BinOp) and site.program.data(place.left).holds == "text":
            names, edit = place.left, Edit("Number the places")
            for other in site.program.named(call.name):
                first = next(iter(other.node.args), None)
                first = first.left if isinstance(first, ast.BinOp) else first
                if first and site.program.text(first) == site.program.text(names):
                    edit.replace(first, "np.arange(len(", first, "))")
                    last = other
            axis = "x" if call.name == "plt.bar" else "y"
            ticks: list[Part] = [
                call.receiver or "plt",
                f".{'' if call.pyplot else 'set_'}{axis}ticks",
            ]
            yield edit.after(last.statement, *ticks, "(np.arange(len(", names, ")), ", names, ")")
