"""Values that their parameter does not take."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import permutations

from codemend_lsp.catalog.entries import Parameter
from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.editing import Edit, Part
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import CURVES, Call, Library
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.surface import nearest, settings, table
from codemend_lsp.checks.wording import one_of, spelt

LINES = ("-", "--", "-.", ":", "solid", "dashed", "dashdot", "dotted", "none", "None", " ", "")
MARKERS = (*".,ov^<>12348spP*hH+xXDd|_", "none", "None", " ", "")
SEABORN_STYLES = ("darkgrid", "whitegrid", "dark", "white", "ticks")
# Parameters whose listed choices are all that they take, with any that the catalogue leaves out.
_CLOSED = {
    **dict.fromkeys(
        "loc horizontalalignment verticalalignment fontstyle histtype which".split(), ""
    ),
    **dict.fromkeys(
        "axis orientation direction extend label_type multiple element where".split(), ""
    ),
    **dict.fromkeys(
        "kind context align bbox_inches shading stat origin location aspect".split(), ""
    ),
    "fontweight": "book roman regular demibold demi extra bold ultrabold thin",
    "fontsize": "smaller larger",
    "value": "function functionlog",
    "projection": "",
    "arg": "",
}
_OPEN_ENDED = ("value", "projection")  # scripts and libraries register more
_NOT_COLOURS = ("none", "face", "auto", "inherit", "linecolor", "mfc", "mec", "edge", "gray", "w")
NUMBERS = ("number", "fontsize", "angle", "fraction", "count")
_FORMAT = re.compile(r"C\d+|--|-\.|.", re.S)


def arguments(program: Program) -> Iterator[tuple[Call, Parameter, ast.expr]]:
    for call in program.plotting:
        assert call.function
        given = {
            **(call.positional if call.flat else {}),
            **{n: k.value for n, k in call.named.items()},
        }
        for name, node in given.items():
            if parameter := call.function.parameters.get(name):
                yield call, parameter, node


def _texts(
    program: Program, node: ast.expr, listed: bool = False
) -> Iterator[tuple[ast.expr, str]]:
    """The string literals that an argument is, or lists."""
    source = program.origin(node)
    parts = source.values if isinstance(source, ast.Dict) else getattr(source, "elts", [])
    for part in parts if listed and parts and program.data(node).known else [source]:
        if isinstance(part, ast.Constant) and isinstance(part.value, str):
            yield part, part.value


def meant(word: str, options: Collection[str]) -> list[str]:
    synonyms = table("synonyms")["values"]
    plain = word.strip().lower()
    for name in (*synonyms.get(word, "").split(), plain, *synonyms.get(plain, "").split()):
        if name in options:
            return [name]
    stems = [re.sub(r"[ _-]?(?:plot|chart|graph)$", "", plain)]
    words = re.findall(r"top|bottom|upper|lower|left|right|cent(?:er|re)|middle", plain)
    if 0 < len(words) <= 2 and "".join(words) == re.sub(r"[\W_]", "", plain):
        words = [{"top": "upper", "bottom": "lower"}.get(w, w) for w in words]
        words = ["center" if w in ("middle", "centre") else w for w in words]
        stems += [*map(" ".join, permutations(words)), f"{words[0]} center"]
    return [stem for stem in stems if stem in options][:1] or nearest(word, options)


def _respell(node: ast.expr, why: str, options: Sequence[str]) -> Mistake:
    edits = (Edit(f"Use {option!r}").replace(node, repr(option)) for option in options[:3])
    return Mistake(node, why, *edits)


def _choices(call: Call, parameter: Parameter) -> Sequence[str]:
    if parameter.type == "linestyle":
        return LINES
    if parameter.type == "marker":
        return MARKERS
    closed = parameter.name in _CLOSED or (
        parameter.name == "style" and call.name != "plt.style.use"
    )
    if not closed or parameter.type not in ("choice", "position", "fontsize"):
        return ()
    if parameter.name == "kind":
        return (*catalog().kinds(call.name), *["density"] * (call.name == "df.plot")) or ()
    listed = [choice[1:-1] for choice in parameter.choices if choice[0] == "'"]
    return (*listed, *_CLOSED.get(parameter.name, "").split())


@rule("raises")
def unknown_value(program: Program) -> Iterator[Mistake]:
    """A word that is not among the parameter's choices, such as `loc="top right"`."""
    for call, parameter, argument in arguments(program):
        options = _choices(call, parameter)
        for node, word in _texts(program, argument) if options else ():
            number = parameter.type == "fontsize" and re.match(r"\d", word)
            if (
                word in options
                or word.startswith(("$", "outside ", "steps"))
                or word == "normal"
                or number
            ):
                continue
            any_case = (
                parameter.name in ("value", "arg", "which", "style") and call.name[:3] == "plt"
            )
            if any_case and word.lower() in options:
                continue
            if call.name == "df.plot" and parameter.name == "kind" and not call.owner:
                continue
            why = f"{spelt(program, call)} takes no {word!r} for `{parameter.name}`."
            if call.name == "plt.grid" and word in ("horizontal", "vertical"):
                # The lines of the y axis are the horizontal ones.
                yield _respell(node, why, "yx" if word == "horizontal" else "xy")
            elif parameter.name == "value" and (base := re.fullmatch(r"log(\d)", word)):
                edit = Edit("Give the base apart").replace(node, "'log'").set(call, "base", base[1])
                yield Mistake(node, why, edit)
            elif (found := meant(word, options)) or not options[0].isalpha():
                yield _mended_value(call, parameter, node, why, found, word)
            elif word in SEABORN_STYLES or word not in catalog().styles:
                if parameter.name not in _OPEN_ENDED:
                    why = f"{why[:-1]}, only {one_of(options[:12])}."
                    yield Mistake(node, why, certainty="doubtful")
            else:
                edit = Edit("Use matplotlib's style").replace(
                    call.node, "plt.style.use(", node, ")"
                )
                yield Mistake(node, f"{word!r} is a style of matplotlib's.", edit)


def _mended_value(
    call: Call, parameter: Parameter, node: ast.expr, why: str, found: list[str], word: str
) -> Mistake:
    keyword = call.named.get(parameter.name)
    if keyword and not found and call.name in CURVES and "fmt" not in call.positional:
        tokens = _FORMAT.findall(word)
        lines, marks = ([t for t in tokens if t in kinds] for kinds in (LINES, MARKERS))
        if len(lines) <= 1 and len(marks) <= 1 and len(lines + marks) == len(tokens):
            pairs = zip(("linestyle", "marker"), (lines, marks), strict=True)
            code = ", ".join(f"{name}={kind[0]!r}" for name, kind in pairs if kind)
            return Mistake(node, why, Edit("Use the right keywords").replace(keyword, code))
    return _respell(node, why, found)


def is_colour(word: str) -> bool:
    patterns = r"#(?:[0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})|C\d+|[01]?\.\d+|[01]\.?"
    names = catalog().colours
    listed = word in names or (len(word) > 1 and word.lower() in names)
    return listed or word.lower() in _NOT_COLOURS or bool(re.fullmatch(patterns, word))


def _colours_meant(word: str) -> list[str]:
    names = [name for name in catalog().colours if not name.startswith("xkcd")]
    if re.fullmatch(r"[0-9a-fA-F]{6}", word):
        return [f"#{word}"]
    if (parts := re.fullmatch(r"rgb\((\d+), *(\d+), *(\d+)\)", word)) is not None:
        return ["#" + "".join(f"{min(255, int(part)):02x}" for part in parts.groups())]
    if word.lower() in ("transparent", "clear"):
        return ["none"]
    if len(word) == 1 and word.lower() in names:
        return [word.lower()]
    near = nearest(word, names)
    exact = [name for name in near if name == re.sub(r"[\W_]", "", word).lower()]
    survey = [name for name in (f"xkcd:{word.lower()}",) if name in catalog().colours]
    common = [name for name in near if f"tab:{name}" in names]
    return exact or survey or common[:1] or near


@rule("raises", "mend-colours")
def unknown_colour(program: Program) -> Iterator[Mistake]:
    """A colour that matplotlib cannot read: a misspelt name, hex without `#`, or RGB up to 255."""
    for call, parameter, argument in arguments(program):
        if parameter.type not in ("colour", "colours") and parameter.name not in ("c", "palette"):
            continue
        is_list = isinstance(program.origin(argument), ast.List | ast.Tuple | ast.Dict)
        if (parameter.name == "palette" and not is_list) or (
            call.name == "plt.fill" and argument in call.node.args
        ):
            continue
        texts = list(_texts(program, argument, listed=True))
        for node, word in texts:
            table_of = call.table
            is_column = call.has("data") or call.name.startswith("df.")
            if is_colour(word) or (is_column and not call.name.startswith("sns.") and not is_list):
                continue
            why = f"{word!r} is not a colour."
            if (
                table_of
                and word in table_of.columns
                and "color" in call.named
                and not call.has("hue")
            ):
                yield Mistake(
                    node, why, Edit("Colour by that column").rename(call.named["color"], "hue")
                )
            elif found := _colours_meant(word):
                if parameter.name != "c" or not is_list or any(is_colour(w) for _, w in texts):
                    yield _respell(node, why, found)
            elif not is_list:
                yield Mistake(node, why, certainty="doubtful")
        source = program.origin(argument)
        inner = getattr(source, "elts", [])
        for node in (
            inner if inner and hasattr(inner[0], "elts") else [source] * (parameter.name != "c")
        ):
            value = program.literal(node)
            whole = isinstance(value, tuple | list) and all(
                type(v) is int and 0 <= v <= 255 for v in value
            )
            is_rgb = whole and len(value) == 3 and max(value) > 1 and hasattr(node, "elts")
            if (
                is_rgb
                and "husl" not in program.source.text
                and (isinstance(value, tuple) or call.name != "plt.scatter")
            ):
                code = repr("#" + "".join(f"{part:02x}" for part in value))
                why = "Red, green and blue run from 0 to 1, not to 255."
                yield Mistake(node, why, Edit("Write it in hex").replace(node, code))


@rule("raises", "mend-colours")
def unknown_colormap(program: Program) -> Iterator[Mistake]:
    """A colormap or palette that does not exist, such as `"blues"` for `"Blues"`."""
    names = [*catalog().colormaps, *catalog().palettes]
    names += [f"{name}_r" for name in catalog().palettes]
    uses = [(c, n) for c, parameter, n in arguments(program) if parameter.type == "colormap"]
    getters = (
        "plt.get_cmap",
        "matplotlib.pyplot.get_cmap",
        "matplotlib.cm.get_cmap",
        "sns.color_palette",
    )
    uses += [(call, call.node.args[0]) for call in program.named(*getters) if call.node.args]
    for _, argument in uses if "register" not in program.source.text else ():
        for node, word in _texts(program, argument):
            turned = re.sub(r"[_ -]?(?:reversed?|rev)$", "_r", word)
            same = [name for name in names if name.lower() == turned.lower()]
            is_made = re.search(r"[:.\d]|_d$", word)  # seaborn builds `ch:2`, `deep6`, `Blues_d`
            if word not in names and (found := same[:1] or (not is_made and meant(word, names))):
                yield _respell(node, f"There is no colormap {word!r}.", found)


@rule("raises", "mend-no-effect")
def unknown_style(program: Program) -> Iterator[Mistake]:
    """A style sheet that does not exist, such as `"seaborn"`, which is now `"seaborn-v0_8"`."""
    styles = catalog().styles
    for call in program.named("plt.style.use", "plt.style.context"):
        for node, word in _texts(program, call.node.args[0], listed=True) if call.node.args else ():
            if word in styles or re.search(r"[./\\]|^_", word.replace("v0.8", "")):
                continue
            rest = word.removeprefix("seaborn").strip("-_ ")
            renamed = f"seaborn-v0_8-{rest}".rstrip("-")
            if word.startswith("seaborn") and not program.has("matplotlib", (3, 6)):
                continue
            ours = renamed in styles and (word.startswith("seaborn") or word.endswith("grid"))
            starting = [style for style in styles if style.lower().startswith(f"{word.lower()}_")]
            if found := [renamed] if ours else nearest(word, styles) or starting:
                yield _respell(node, f"There is no style {word!r}.", found)


@rule("raises", "mend-size")
def unknown_setting(program: Program) -> Iterator[Mistake]:
    """A key that `rcParams` does not have."""
    params = Library("matplotlib.rcParams")
    keys = [
        n.slice
        for n in program.stores
        if isinstance(n, ast.Subscript) and program.thing(n.value) == params
    ]
    for call in program.named("plt.rcParams.update", "plt.rc_context", "sns.set", "sns.set_theme"):
        given = (
            call.argument("rc") if call.name.startswith("sns") else next(iter(call.node.args), None)
        )
        keys += filter(None, getattr(given and program.origin(given), "keys", ()))
    for key in keys:
        word = program.literal(key)
        if not isinstance(word, str) or word in settings() or not isinstance(key, ast.Constant):
            continue
        why, statement = f"`rcParams` has no {word!r}.", program.source.statement(key)
        if word == "axes.color_cycle" and isinstance(statement, ast.Assign):
            cycle: list[Part] = ["plt.cycler(color=", statement.value, ")"]
            edit = Edit("Use `axes.prop_cycle`").replace(key, "'axes.prop_cycle'")
            yield Mistake(key, why, edit.replace(statement.value, *cycle))
            continue
        last = word.rpartition(".")[2]
        likely = [f"figure.{word}", f"lines.{word}", word.replace("fontsize", "size")]
        likely += [word.replace("fontsize", "labelsize"), word.replace(".size", ".fontsize")]
        likely += ["font.size"] * (last == "fontsize" and "text" in word)
        likely += ["figure.figsize"] * (word == "figure.size")
        likely += [word.replace("axis.", "axes.")]
        if found := [name for name in likely if name in settings()][:1] or nearest(
            word, settings()
        ):
            yield _respell(key, why, found)


@rule("raises")
def number_as_text(program: Program) -> Iterator[Mistake]:
    """A number is given as text, as in `rotation="45"`, or on another scale, as in `alpha=50`."""
    for call, parameter, argument in arguments(program):
        for node, word in _texts(program, argument) if parameter.type in NUMBERS else ():
            found = re.fullmatch(r"(-?\d+(?:\.\d+)?) ?(pt|px|%|°|deg)?", word)
            strict = parameter.type in ("angle", "fraction") or parameter.name in (
                "bins",
                "dpi",
                "s",
                "capsize",
            )
            if found and (strict or found[2]) and not call.has("data"):
                number = f"{float(found[1]) / 100:g}" if found[2] == "%" else found[1]
                why = f"`{parameter.name}` takes a number, not text."
                yield Mistake(node, why, Edit(f"Write {number}").replace(node, number))
            elif size := table("synonyms")["sizes"].get(parameter.name, {}).get(word):
                why = f"`{parameter.name}` takes a number, not a word."
                yield Mistake(node, why, Edit(f"Write {size}").replace(node, str(size)))
        value = program.literal(argument)
        if parameter.name == "alpha" and type(value) in (int, float) and 1 < value <= 255:
            most = value if value <= 2 else 10 if value < 10 else 100 if value <= 100 else 255
            share = f"{value / most:.2g}"
            edit = Edit(f"Write {share}").replace(argument, share)
            yield Mistake(argument, "`alpha` runs from 0 to 1.", edit)


@rule("raises")
def bad_format(program: Program) -> Iterator[Mistake]:
    """The short format of a line holds words, as in `"red--"`, or is a label or a second format."""
    for call in program.named(*CURVES):
        node, given = call.positional.get("fmt"), call.node.args
        word = program.literal(node)
        if not (node and isinstance(word, str) and call.flat) or call.has("data") or call.starred:
            continue
        if call.data("y").form == "text":  # both name columns
            continue
        more = given[given.index(node) + 1 :]
        words = [program.literal(other) for other in more]
        if not all(isinstance(other, str) for other in words):
            continue
        if not words and (word.isspace() or is_colour(word) or _is_format(word)):
            continue
        options = _spelt_out(" ".join([word, *words]), call)
        if not options and not words and re.search(r"\w{3}", word) and not call.has("label"):
            options = [f"label={word!r}"]
        edit = Edit("Use keywords").replace(node, ", ".join(options)) if options else None
        if edit and more:
            edit.drop(call, *more)
        yield Mistake(node, f"{' '.join([word, *words])!r} is not a format such as 'ro--'.", edit)


def _is_format(word: str) -> bool:
    tokens = _FORMAT.findall(word)
    kinds = [
        "line" if t in LINES[:4] else "mark" if t in MARKERS[:-4] else is_colour(t) for t in tokens
    ]
    return False not in kinds and len(set(kinds)) == len(kinds)


def _spelt_out(text: str, call: Call) -> list[str]:
    found: dict[str, str] = {}
    for piece in re.findall(r"#\w{6}|[A-Za-z:]{3,}|--|-\.|\S", text):
        if piece in MARKERS and len(piece) == 1:
            name, value = "marker", piece
        elif piece in LINES or is_colour(piece):
            name, value = "linestyle" if piece in LINES else "color", piece
        elif guess := meant(piece, [*LINES[:4], *MARKERS[:-4]]) or _colours_meant(piece):
            value = guess[0]
            name = "linestyle" if value in LINES else "marker" if value in MARKERS else "color"
        else:
            return []
        if name in found or call.has(name):
            return []
        found[name] = value
    if "marker" in found and "linestyle" not in found and not call.has("linestyle"):
        found["linestyle"] = "none"
    return [f"{name}={value!r}" for name, value in found.items()]
