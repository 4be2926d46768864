"""Arguments that are missing, in the wrong place, or packed the wrong way."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Fresh, Part, listed
from codemend_lsp.checks.reading.data import SEQUENCES
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Artist, Call, Figure, class_of
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.rules.values import is_colour
from codemend_lsp.checks.wording import axes_of, spelt

_TITLES = ("plt.title", "plt.xlabel", "plt.ylabel", "plt.suptitle")
_PAIR_FIRST = {"Circle": 3, "Rectangle": 4, "Ellipse": 4}  # how many loose numbers are too many


def _plain(program: Program, *names: str) -> Iterator[tuple[Call, list[ast.expr], list[str]]]:
    """Each call with its positional arguments and their forms."""
    for call in program.named(*names):
        if not call.starred and call.flat:
            yield call, call.node.args, [program.data(node).form for node in call.node.args]


def _packed(call: Call, nodes: list[ast.expr], keyword: str = "") -> Edit:
    edit = Edit("Put them in brackets").replace(
        nodes[0], f"{keyword}=" * bool(keyword), "(", *listed(nodes), ")"
    )
    return edit.drop(call, *nodes[1:])


@rule("raises", "mend-size")
def loose_numbers(program: Program) -> Iterator[Mistake]:
    """Numbers that belong in one pair or list are given one by one, as in `plt.figure(10, 6)`."""
    why = "These numbers are one argument, in brackets."
    for call, given, forms in _plain(program, "plt.figure"):
        if forms == ["number", "number"]:
            yield Mistake(
                call.node, "The size is `figsize=(width, height)`.", _packed(call, given, "figsize")
            )
        elif forms in (["tuple"], ["list"]):
            yield Mistake(
                given[0],
                "The size is `figsize=(width, height)`.",
                Edit("Name it").replace(given[0], "figsize=", given[0]),
            )
    for call, given, _ in _plain(program, "plt.axis"):
        if len(given) == 4:
            yield Mistake(call.node, why, _packed(call, given))
    for call, given, forms in _plain(program, "plt.annotate"):
        if (
            forms[:1] == ["text"]
            and len(given) == 3
            and "number" in forms[1:]
            and "tuple" not in forms
        ):
            yield Mistake(call.node, why, _packed(call, given[1:]))
    for call in program.calls:
        given = call.node.args
        if (
            call.name.startswith("matplotlib.")
            and _PAIR_FIRST.get(call.method) == len(given)
            and program.data(given[0]).form == "number"
        ):
            yield Mistake(call.node, why, _packed(call, given[:2]))
    for node in program.nodes(ast.Subscript):
        if class_of(program.thing(node.value)) == "Spines" and isinstance(node.slice, ast.Tuple):
            edit = Edit("Put them in a list").replace(
                node.slice, "[", *listed(node.slice.elts), "]"
            )
            yield Mistake(node.slice, "Several spines are named in a list.", edit)


@rule("raises")
def misplaced_argument(program: Program) -> Iterator[Mistake]:
    """An argument is in the place of another, as in `plt.pie(sizes, labels)`."""

    def name_it(node: ast.expr, keyword: str, instead: str) -> Mistake:
        edit = Edit(f"Pass it as `{keyword}`").replace(node, f"{keyword}=", node)
        return Mistake(node, f"In this place it is taken for {instead}.", edit)

    for call, given, _ in _plain(program, "plt.scatter", "plt.bar", "plt.barh", "plt.hist"):
        word = program.literal(given[-1]) if len(given) > 1 else None
        if (
            isinstance(word, str)
            and not call.has("data")
            and (len(given) == 3 or call.name == "plt.hist")
        ):
            instead = {"plt.scatter": "the size", "plt.hist": "the bins or their range"}.get(
                call.name, "the width"
            )
            if is_colour(word) and "color" not in call.named:
                yield name_it(given[-1], "color", instead)
            elif call.name == "plt.scatter" and len(word) == 1:
                yield name_it(given[-1], "marker", instead)
            elif call.name == "plt.scatter" and len(word) == 2 and is_colour(word[0]):
                edit = Edit("Use keywords").replace(
                    given[-1], f"color={word[0]!r}, marker={word[1]!r}"
                )
                yield Mistake(given[-1], "`scatter` takes no short format.", edit)
    for call, given, forms in _plain(program, "plt.show"):
        if forms == ["text"] and call.alone:
            edit = Edit("Save it first").before(call.statement, "plt.savefig(", given[0], ")")
            why = "`show` takes no file name; `savefig` does."
            yield Mistake(given[0], why, edit.drop(call, given[0]), certainty="choice")
    for call, given, _ in _plain(program, "plt.hist"):
        names, counts = (program.data(node) for node in [*given, None, None][:2])
        if (
            names.holds == "text"
            and counts.holds == "number"
            and names.length == counts.length
            and not call.node.keywords
        ):
            yield Mistake(
                call.node.func,
                "Values that are counted already are bars.",
                Edit("Use `bar`").rename(call.node.func, "bar"),
            )
    for call, given, _ in _plain(program, "plt.pie"):
        labels = call.argument("labels")
        if (
            labels
            and given
            and (call.data("x").holds, call.data("labels").holds) == ("text", "number")
        ):
            edit = Edit("Swap them").replace(given[0], labels).replace(labels, given[0])
            yield Mistake(given[0], "A pie takes its values first.", edit)
        elif len(given) == 2 and program.data(given[1]).holds == "text":
            yield name_it(given[1], "labels", "the offsets of the slices")
        elif len(given) == 2 and program.data(given[0]).holds == "text":
            edit = (
                Edit("Swap them").replace(given[0], given[1]).replace(given[1], "labels=", given[0])
            )
            yield Mistake(given[0], "A pie takes its values first.", edit)
    for call, given, forms in _plain(program, "plt.annotate"):
        if len(given) == 3 and forms[2] == "text" and forms[0] != "text":
            edit = Edit("Put the text first").replace(
                given[0], given[2], ", (", *listed(given[:2]), ")"
            )
            yield Mistake(
                given[0], "`annotate` takes its text, then its place.", edit.drop(call, *given[1:])
            )
    for call, given, forms in _plain(program, "plt.text"):
        if forms[:1] == ["text"] and len(given) == 3 and forms[2] == "number":
            edit = (
                Edit("Put the text last")
                .replace(given[0], *listed([*given[1:], given[0]]))
                .drop(call, *given[1:])
            )
            yield Mistake(given[0], "`text` takes x, y and then the text.", edit)
        elif forms[:1] == ["tuple"] and len(given) == 2:
            yield Mistake(
                given[0],
                "`text` takes x and y apart.",
                Edit("Unpack them").replace(given[0], "*", given[0]),
            )
    for call, given, forms in _plain(program, *_TITLES):
        if len(given) > 1 and forms[0] == "text" and forms[1] in ("number", "text"):
            pieces = [
                [node] if form == "text" else ["str(", node, ")"]
                for node, form in zip(given, forms, strict=True)
            ]
            gap = " + " if str(program.literal(given[0])).endswith(" ") else " + ' ' + "
            joined = [part for piece in pieces for part in (gap, *piece)][1:]
            edit = Edit("Join them").replace(given[0], *joined).drop(call, *given[1:])
            texts = [program.text(node) for node in given[1:]]
            if isinstance(given[0], ast.Constant) and not re.search(
                r"""['"{}\\]""", "".join([str(given[0].value), *texts])
            ):
                fields = " ".join(
                    [str(given[0].value).rstrip(), *(f"{{{text}}}" for text in texts)]
                )
                edit = Edit("Join them").replace(given[0], f"f'{fields}'").drop(call, *given[1:])
            template = str(program.literal(given[0]))
            if "{}" in template or re.search(r"%[\d.]*[dsf]", template):
                head = ".format(" if "{}" in template else " % ("
                edit = (
                    Edit("Fill it in")
                    .append(given[0], head, *listed(given[1:]), ")")
                    .drop(call, *given[1:])
                )
                forms = ["text", "text"]
            is_size = (
                forms[1] == "number" and isinstance(given[1], ast.Constant) and len(given) == 2
            )
            yield (
                name_it(given[1], "fontsize", "a dictionary of fonts")
                if is_size
                else Mistake(
                    given[1], f"{spelt(program, call)} takes one text, unlike `print`.", edit
                )
            )
    for call, given, forms in _plain(program, *CURVES):
        lengths = {program.data(node).length for node in given}
        if (
            len(given) == 3
            and all(form in SEQUENCES for form in forms)
            and len(lengths) == 1
            and call.panel
            and call.panel.made
        ):
            edit = Edit("Give it its x too").replace(given[2], given[0], ", ", given[2])
            yield Mistake(
                given[2],
                "A third array is drawn against 0, 1, 2..., not against x.",
                edit,
                effect="misdraws",
            )


@rule("raises")
def missing_argument(program: Program) -> Iterator[Mistake]:
    """A call lacks an argument that it needs, as in `plt.bar(values)`."""
    for call, given, forms in _plain(program, "plt.bar", "plt.barh", "plt.scatter"):
        if (
            len(given) != 1
            or forms == ["dict"]
            or call.has(
                "height", "width" * (call.name == "plt.barh"), "y" * (call.name != "plt.barh")
            )
        ):
            continue
        data, edit = program.data(given[0]), Edit("Give the places too")
        if len(data.shape or ()) == 2:
            edit = Edit("Take x and y from its columns").replace(
                given[0], "*np.transpose(", given[0], ")"
            )
        else:
            head, tail = ("", ".index") if forms == ["series"] else ("range(len(", "))")
            edit.prepend(call, head, given[0], tail)
        yield Mistake(
            call.node,
            f"{spelt(program, call)} needs both the places and the values.",
            edit if data.holds != "text" else None,
        )
    for call, given, _ in _plain(program, "plt.bar_label"):
        if not (given or call.has("container")):
            edit = Edit("Give it the bars").prepend(call, axes_of(call), ".containers[-1]")
            yield Mistake(call.node, "`bar_label` needs the bars to label.", edit)
    for call, _, _ in _plain(program, "plt.annotate"):
        x, y = call.named.get("x"), call.named.get("y")
        if x and y and not call.has("xy"):
            edit = Edit("Use `xy`").replace(x, "xy=(", x.value, ", ", y.value, ")").drop(call, y)
            yield Mistake(x, "`annotate` takes its place as `xy`.", edit)
        elif not call.has("xy") and (place := call.named.get("xytext")):
            yield Mistake(place, "`annotate` needs `xy`.", Edit("Use `xy`").rename(place, "xy"))


@rule("raises", "mend-wrong-panel")
def subplot_number(program: Program) -> Iterator[Mistake]:
    """`subplot` counts its panels from 1, in whole numbers, up to rows times columns."""
    for call in program.named("plt.subplot", "plt.subplots"):
        given = call.node.args
        for node in given[:3] if not call.starred else ():
            source = program.origin(node)
            is_ceiling = "np.ceil" in program.text(source) and not program.text(source).startswith(
                "int"
            )
            if isinstance(program.data(node).value, float) or is_ceiling:
                edit = Edit("Make it whole").replace(
                    node, "int(", *([node] if is_ceiling else ["np.ceil(", node, ")"]), ")"
                )
                if (
                    isinstance(source, ast.BinOp)
                    and isinstance(source.op, ast.Div)
                    and program.data(node).value % 1 == 0
                ):
                    edit = Edit("Use `//`").replace(source, source.left, " // ", source.right)
                yield Mistake(node, "Rows, columns and places are whole numbers.", edit)
        if len(given) != 3 or call.starred:
            continue
        if call.name == "plt.subplots" and call.alone:
            yield Mistake(
                call.node.func,
                "`subplot`, without an s, picks one panel.",
                Edit("Use `subplot`").rename(
                    call.node.func, "add_subplot" if isinstance(call.owner, Figure) else "subplot"
                ),
            )
        elif call.name == "plt.subplot":
            yield from _place(program, call)


def _place(program: Program, call: Call) -> Iterator[Mistake]:
    rows, columns, place = (program.literal(node) for node in call.node.args)
    node, data = call.node.args[2], program.data(call.node.args[2])
    steps = data.among.numbers if data.among and isinstance(node, ast.Name) else None
    if (steps is not None and steps.min() == 0) or data.spelling == 0:
        yield Mistake(node, "Panels are counted from 1.", Edit("Count from 1").append(node, " + 1"))
    elif place == 0:
        edit = Edit("Count from 1")
        for other in program.named("plt.subplot"):
            if (
                other.figure is call.figure
                and len(other.node.args) == 3
                and type(number := program.literal(other.node.args[2])) is int
            ):
                edit.replace(other.node.args[2], str(number + 1))
        yield Mistake(node, "Panels are counted from 1.", edit)
    elif (
        type(rows) is int
        and type(columns) is int
        and isinstance(data.value, int)
        and data.value > rows * columns > 0
    ):
        if place is None and call.blocks and not isinstance(call.blocks[-1][0], ast.For):
            return
        edit = Edit("Make the grid larger")
        side, size = (1, data.value) if rows == 1 else (0, -(-data.value // columns))
        for other in program.named("plt.subplot"):
            if other.figure is call.figure and len(other.node.args) == 3:
                edit.replace(other.node.args[side], str(size))
        yield Mistake(node, f"A grid of {rows} by {columns} has no panel {data.value}.", edit)


@rule("raises")
def fraction_as_count(program: Program) -> Iterator[Mistake]:
    """A count, such as that of the bins, is not a whole number."""
    counts = [
        call.argument("bins")
        for call in program.named("plt.hist", "sns.histplot", "df.hist", "df.plot")
    ]
    counts += [
        call.node.args[2] for call in program.named("numpy.linspace") if len(call.node.args) > 2
    ]
    for call in program.named("plt.hist"):
        step, values = call.literal("bins"), call.argument("x")
        if (node := call.argument("bins")) and values and isinstance(step, float) and 0 < step < 1:
            ends: list[Part] = ["np.min(", values, "), np.max(", values, ") + ", node]
            edit = Edit("Make bins this wide").replace(node, "np.arange(", *ends, ", ", node, ")")
            yield Mistake(node, "`bins` is their number or their edges, not their width.", edit)
    for node in filter(None, counts):
        if isinstance(count := program.data(node).value, float) and count >= 1:
            yield Mistake(
                node,
                "This is a count, so it must be a whole number.",
                Edit("Make it whole").replace(node, "int(", node, ")"),
            )


@rule("raises")
def many_for_one(program: Program) -> Iterator[Mistake]:
    """A list is given to a function that draws one line, text or group of labels at a time."""
    for call in program.named("plt.axvline", "plt.axhline"):
        node = call.argument("x" if call.name == "plt.axvline" else "y")
        data = program.data(node)
        if node and call.alone and data.form in SEQUENCES and (data.length or 0) > 1:
            yield Mistake(
                node,
                f"`{call.method}` draws one line.",
                _for_each(program, call, [node], ["place"]),
            )
    for call, given, forms in _plain(program, "plt.text"):
        if call.alone and len(given) == 3 and all(form in SEQUENCES for form in forms):
            yield Mistake(
                call.node,
                "`text` writes one text.",
                _for_each(program, call, given, ["across", "up", "text"]),
            )
    for call, given, _ in _plain(program, "plt.annotate"):
        nodes = [given[0], *getattr(given[1], "elts", ())] if len(given) > 1 else []
        are_many = all(program.data(node).form in SEQUENCES for node in nodes)
        if call.alone and len(nodes) == 3 and are_many:
            edit = _for_each(program, call, nodes, ["text", "across", "up"])
            yield Mistake(call.node, "`annotate` writes one text.", edit)
    for call in program.named("plt.bar_label"):
        node = call.argument("container")
        group = program.data(node).item
        if (
            node
            and call.alone
            and isinstance(group, Artist)
            and group.kind in ("Container", "Patch")
        ):
            edit = _for_each(program, call, [node], ["bars"], [axes_of(call), ".containers"])
            yield Mistake(node, "`bar_label` takes one group of bars.", edit)
        elif node and call.alone and class_of(program.thing(node)) == "Axes":
            yield Mistake(
                node,
                "`bar_label` takes one group of bars.",
                _for_each(program, call, [node], ["bars"], [node, ".containers"]),
            )
    for call in program.named(*CURVES):
        colours, values = call.data("color"), call.data("y")
        if (node := call.argument("color")) and colours.holds == "text" and not colours.single:
            edit = Edit("Set the colours in turn").drop(call, call.named["color"])
            edit.before(call.statement, axes_of(call), ".set_prop_cycle(color=", node, ")")
            several = len(values.shape or ()) == 2 or len(call.node.args) > 3
            yield Mistake(node, "A line has one colour.", edit if several else None)


def _for_each(
    program: Program,
    call: Call,
    nodes: list[ast.expr],
    names: list[str],
    source: list[Part] | None = None,
) -> Edit:
    fresh = dict(zip(nodes, map(Fresh, names), strict=True))
    given: list[Part | list[Part]] = [
        ["(", *listed([fresh[part] for part in node.elts]), ")"]
        if isinstance(node, ast.Tuple) and node.elts and node.elts[0] in fresh
        else fresh.get(node, node)
        for node in call.node.args
    ]
    given += [[f"{k.arg}=", fresh[k.value]] if k.value in fresh else k for k in call.node.keywords]
    source = source or (["zip(", *listed(nodes), ")"] if len(nodes) > 1 else [nodes[0]])
    loop: list[Part] = ["for ", *listed(list(fresh.values())), " in ", *source, ":\n    "]
    return (
        Edit("Do it for each")
        .before(call.statement, *loop, call.node.func, "(", *listed(given), ")")
        .remove(call.statement)
    )
