"""Text that is not drawn as it is typed."""

from __future__ import annotations

import ast
import itertools
import re
from collections.abc import Iterator

from codemend_lsp.checks.editing import Edit, Raw
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.things import Call
from codemend_lsp.checks.rule import Mistake, rule
from codemend_lsp.checks.wording import along, having, shown

_SHOWN = ("label", "s", "t", "text", "title", "xlabel", "ylabel")
_SWALLOWED = re.compile(
    r"(?<!\\)\\(?:alpha|approx|angle|beta|bar|bf|frac|nu\b|nabla|neq|rho|rm|right\w*|tau|theta|times|text\w*|tilde|to\b|var\w+|vec)"
)
_GREEK = (
    r"\\(?:alpha|beta|gamma|[Dd]elta|epsilon|theta|lambda"
    r"|mu|pi|rho|[Ss]igma|tau|phi|[Oo]mega)(?![a-zA-Z])"
)
_FIELD = re.compile(
    r"(?<![{\\^_\w])\{([A-Za-z_]\w*)(?:[.\[][^{}:!]*| ?[-+*] ?\d+)?(?:[:!][^{}]*)?\}"
)
_FILE_FIELD = re.compile(_FIELD.pattern.replace(r"(?<![{\\^_\w])", ""))
_EATEN_BRACES = re.compile(r"(?<=[\^_])\{(?:-\d+|\d\d+)\}")
_LONG_SCRIPT = re.compile(r"(?<!\\)(\^|_)(-\d+|\d{2,}|(?:max|min|avg|out|eff|tot|obs)\b)")


def _shown(program: Program) -> Iterator[tuple[Call, ast.expr, str]]:
    """The string literals that are drawn, each with its source."""
    for call in program.plotting:
        nodes = [
            call.argument(name) for name in _SHOWN if (name, call.name) != ("s", "plt.scatter")
        ]
        nodes += getattr(call.argument("labels"), "elts", [])
        for node in map(program.origin, filter(None, nodes)):
            if isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str):
                source = program.text(node)
                if re.fullmatch(r"""[a-zA-Z]*(['"])(?:(?!\1).)*\1""", source):
                    yield call, node, source


def _is_raw(source: str) -> bool:
    return bool(re.match("[fF]?[rR]", source))


@rule("misdraws", "mend-garbled-text")
def garbled_maths(program: Program) -> Iterator[Mistake]:
    """Maths in a label lacks its `r` prefix, its dollar signs, or braces around an exponent."""
    uses_tex = "usetex" in program.source.text
    for _, node, source in _shown(program):
        pieces = re.split(r"(?<!\\)\$", source)
        if (
            not _is_raw(source)
            and (lost := _SWALLOWED.search(source))
            and ("$" in source or re.search(_GREEK, source))
        ):
            doubled = _SWALLOWED.sub(lambda found: "\\" + found[0], source)
            plain = not re.search(r"\\[\\n'\"](?!u\b|abla|eq)", source)
            edit = Edit("Keep the backslashes").replace(
                node, Raw("r" + source if plain else doubled)
            )
            yield Mistake(
                node, f"Python reads `{lost[0][:2]}` in `{lost[0]}` as one control character.", edit
            )
        elif (
            len(pieces) == 1 and not uses_tex and re.search(_GREEK, source) and "\\\\" not in source
        ):
            better = "r" * (not _is_raw(source)) + re.sub(
                _GREEK, lambda found: f"${found[0]}$", source
            )
            yield Mistake(
                node,
                "Maths is drawn only between dollar signs.",
                Edit("Add them").replace(node, Raw(better)),
            )
        elif isinstance(node, ast.JoinedStr) and "$" in source and _EATEN_BRACES.search(source):
            doubled = _EATEN_BRACES.sub(r"{\g<0>}", source)
            edit = Edit("Double the braces").replace(node, Raw(doubled))
            yield Mistake(node, "An f-string takes these braces for its own.", edit)
        elif (
            len(pieces) % 2
            and isinstance(node, ast.Constant)
            and any(map(_LONG_SCRIPT.search, pieces[1::2]))
        ):
            pieces[1::2] = [_LONG_SCRIPT.sub(r"\1{\2}", piece) for piece in pieces[1::2]]
            why = "Without braces, only one character is raised or lowered."
            yield Mistake(node, why, Edit("Add braces").replace(node, Raw("$".join(pieces))))


@rule("misdraws", "mend-garbled-text")
def dollars_as_maths(program: Program) -> Iterator[Mistake]:
    """Two dollar signs that stand for money turn the text between them into maths."""
    for call, node, source in _shown(program):
        pieces = re.split(r"(?<!\\)\$", source)
        if (
            len(pieces) < 3
            or not len(pieces) % 2
            or call.has("parse_math")
            or "parse_math" in program.source.text
        ):
            continue
        amounts = all(re.match(r"[\d{]", piece) for piece in pieces[1:]) and re.search(
            r"[ –-]$", pieces[1]
        )
        units = all(
            re.search(r"[( ]$", before) and re.match(r"[kKMB]?\)", piece)
            for before, piece in itertools.pairwise(pieces)
        )
        if (amounts or units) and "\\" not in pieces[1]:
            escaped = ("\\$" if _is_raw(source) else "\\\\$").join(pieces)
            yield Mistake(
                node,
                "The text between two dollar signs is drawn as maths.",
                Edit("Escape them").replace(node, Raw(escaped)),
            )


@rule("misdraws", "mend-garbled-text", "mend-piled-up", "mend-legend")
def missing_f_prefix(program: Program) -> Iterator[Mistake]:
    """A label or file name has a variable in braces, but is no f-string."""
    files = [
        (call, node, program.text(node))
        for call in program.named("plt.savefig")
        if (node := call.argument("fname"))
    ]
    for call, node, source in (*_shown(program), *files):
        fields = (_FILE_FIELD if call.name == "plt.savefig" else _FIELD).findall(source)
        literal = (
            isinstance(node, ast.Constant)
            and source[0] in "'\""
            and "\\" not in source.replace("\\n", "")
        )
        if (
            literal
            and fields
            and source.count("{") == len(fields)
            and all(map(program.is_bound, fields))
        ) and any(node is argument for argument in ast.walk(call.node)):
            edit = Edit("Make it an f-string").replace(node, Raw(f"f{source}"))
            yield Mistake(
                node,
                f"Without an `f` in front, `{{{fields[0]}}}` is written as it stands.",
                edit,
            )


@rule("raises")
def text_plus_number(program: Program) -> Iterator[Mistake]:
    """A number is added to the text of a label."""
    for call in program.plotting:
        for node in (
            n
            for name in (*_SHOWN, "fname")
            if (given := call.argument(name))
            for n in ast.walk(given)
        ):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
                forms = {program.data(side).form: side for side in (node.left, node.right)}
                if forms.keys() == {"text", "number"}:
                    edit = Edit("Make it text").replace(
                        forms["number"], "str(", forms["number"], ")"
                    )
                    yield Mistake(
                        node, f"{shown(program, forms['number'])} is a number, not text.", edit
                    )


@rule("raises", "mend-garbled-text", "sns.heatmap@fmt")
def number_format(program: Program) -> Iterator[Mistake]:
    """The format of a pie's percentages or a heatmap's numbers does not fit them."""
    for call in program.named("plt.pie", "df.plot"):
        node, text = call.argument("autopct"), call.literal("autopct")
        if not node or text is None or text is False:
            continue
        if text is True:
            yield Mistake(
                node, "`autopct` takes a format.", Edit("Give one").replace(node, "'%1.1f%%'")
            )
        elif isinstance(text, str):
            better = re.sub(
                r"^\{:?([\d.]*f)\}|^([\d.]+f)", lambda found: f"%{found[1] or found[2]}", text
            )
            better = re.sub(r"(?<=[fd])( ?)%(?![%\d.])", r"\1%%", better)
            if better != text:
                yield Mistake(
                    node,
                    "This is a `%` format, in which a percent sign is `%%`.",
                    Edit(f"Write {better!r}").replace(node, repr(better)),
                )
    for call in program.named("sns.heatmap"):
        data, table = call.data("data"), call.table
        parts = list(table.columns.values()) if table and table.closed else [data]
        numbers = [part.numbers for part in parts]
        is_whole = all(
            part.known and "int" in str(getattr(part.value, "dtype", type(_first(part.value))))
            for part in parts
        )
        is_real = bool(table and table.correlations) or (
            all(n is not None for n in numbers) and not is_whole
        )
        if call.literal("annot") is not True or call.starred:
            continue
        if call.literal("fmt") == "d" and is_real and (node := call.argument("fmt")):
            rounded = all(n is not None and (n % 1 == 0).all() for n in numbers)
            better = "'.0f'" if rounded else "'.2f'"
            yield Mistake(
                node,
                "The format 'd' takes only integers.",
                Edit(f"Write {better}").replace(node, better),
            )
        elif (
            not call.has("fmt")
            and is_whole
            and any(n is not None and n.max() >= 100 for n in numbers)
        ):
            edit = Edit("Write them in full").set(call, "fmt", "'d'")
            yield Mistake(
                call.node, "Numbers from 100 up are written as 1.2e+02.", edit, effect="misdraws"
            )


def _first(value: object) -> object:
    return _first(value[0]) if isinstance(value, list | tuple) and value else value


@rule("misdraws", "mend-garbled-text")
def slash_for_backslash(program: Program) -> Iterator[Mistake]:
    """A label has `/n` where a line break is meant."""
    for _, node, source in _shown(program):
        if (
            not _is_raw(source)
            and (better := re.sub(r"(?<![\d$^}])/n(?=[A-Z( ])", r"\\n", source)) != source
            and "$" not in source
        ):
            yield Mistake(
                node, "A line break is `\\n`.", Edit("Write it so").replace(node, Raw(better))
            )


@rule("misdraws")
def labels_swapped(program: Program) -> Iterator[Mistake]:
    """The label of each axis names what is drawn along the other."""
    for panel in program.panels():
        labels = [having(panel.calls, f"plt.{axis}label") for axis in "xy"]
        if len(panel.drawn) != 1 or [len(calls) for calls in labels] != [1, 1]:
            continue
        call, texts = panel.drawn[0], [calls[0].node.args[:1] for calls in labels]
        nodes = [call.argument(along(call, axis)) for axis in "xy"]
        if not all([*nodes, *texts]):
            continue
        said = [_stems(str(program.literal(given[0]))) for given in texts]
        drawn = [_stems(program.text(node)) for node in nodes if node]
        if (
            said[0] & drawn[1]
            and said[1] & drawn[0]
            and not (said[0] & drawn[0] or said[1] & drawn[1])
        ):
            first, second = texts[0][0], texts[1][0]
            edits = [Edit("Swap the labels").replace(first, second).replace(second, first)]
            if nodes[0] and nodes[1] and not call.is_a("bars"):
                edits.insert(
                    0, Edit("Swap the data").replace(nodes[0], nodes[1]).replace(nodes[1], nodes[0])
                )
            yield Mistake(first, "This names what is drawn along the other axis.", *edits)


def _stems(text: str) -> set[str]:
    return {word[:4] for word in re.findall(r"[a-z]{4,}", text.lower())}
