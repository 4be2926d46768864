"""The size of a figure, and the file that it is saved to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from codemend_lsp.checks.seen.editing import Editor, defaults_in
from codemend_lsp.checks.seen.source import MAKERS, Source
from codemend_lsp.facts.series import is_a
from codemend_lsp.rewriting.unfit import Unfit

VECTOR_FORMATS = ("pdf", "svg", "eps", "ps")
PER_INCH = {"in": 1, "mm": 25.4, "cm": 2.54, "pt": 72.27, "pc": 6}  # and "px", by the resolution
_DEFAULT_INCHES = (6.4, 4.8)
_LEAST_HEIGHT = 2.2  # inches; a figure that is made narrower keeps this much for each row or two


class Length(NamedTuple):
    amount: float
    unit: str

    def inches(self, dpi: float) -> float:
        return self.amount / PER_INCH.get(self.unit, dpi)

    def code(self, dpi: float) -> str:
        """So that the number that was asked for stays in sight."""
        divisor = PER_INCH.get(self.unit, dpi)
        return f"{self.amount:g}" + f" / {divisor:g}" * (divisor != 1)


class Side(NamedTuple):
    least: Length | None = None
    most: Length | None = None

    def wanted(self, inches: float, dpi: float) -> Length | None:
        """None if the side may stay as it is."""
        slack = 0.6 / max(dpi, 100)
        if self.least and inches < self.least.inches(dpi) - slack:
            return self.least
        return self.most if self.most and inches > self.most.inches(dpi) + slack else None

    @property
    def is_exact(self) -> bool:
        return self.least is not None and self.least == self.most


def _default(source: Source, key: str) -> object:
    own = (a for k, _, a in defaults_in(source.script, source.figure.span.end) if k == key)
    return [None, *(argument.value.literal for argument in own)][-1]


def resolution(source: Source) -> float:
    """Of the saved file, or else of the figure."""
    if source.sight:
        return source.sight.files[0].dpi if source.sight.files else source.sight.dpi
    stated = [
        *(call.argument("dpi") for call in source.named("plt.savefig")),
        *(call.argument("dpi") for call in source.named(*MAKERS)),
    ]
    values = [argument.value.literal for argument in stated if argument]
    values += [_default(source, "savefig.dpi"), _default(source, "figure.dpi")]
    return next((float(value) for value in values if isinstance(value, int | float)), 100)


def _spelt(source: Source) -> Sequence[str]:
    """The source of the width and of the height."""
    sizes: list[Sequence[str]] = [("", "")]
    for call in source.calls:
        if size := call.argument("figsize"):
            sizes.append([item.text for item in (size.value.origin or size.value).items])
        elif call.function == "plt.gcf.set_size_inches":
            sizes.append([argument.value.text for argument in call.arguments])
    return next(size for size in reversed(sizes) if len(size) == 2)


def _inches(source: Source) -> Sequence[float]:
    if source.sight:
        return source.sight.inches
    own, default = list(map(_number, _spelt(source))), _default(source, "figure.figsize")
    return own if all(own) else default if isinstance(default, tuple | list) else _DEFAULT_INCHES


def _number(code: str) -> float:
    """Of `3.5` or `85 / 25.4`; 0 for anything else."""
    try:
        first, *divisors = map(float, code.split("/"))
        return first / math.prod(divisors)
    except (ValueError, ZeroDivisionError):
        return 0


def resize(editor: Editor, width: Side, height: Side) -> None:
    """A height that is free keeps the figure's proportions; a width that is free stays."""
    source = editor.source
    dpi, old = resolution(source), _inches(source)
    new = [side.wanted(inches, dpi) for side, inches in zip((width, height), old, strict=True)]
    if width.is_exact or height.is_exact:  # cropping would change the size of the file
        for call in source.named("plt.savefig"):
            editor.set(call, bbox_inches=None, pad_inches=None)
        if _default(source, "savefig.bbox") == "tight":
            editor.default("savefig.bbox", "None")
    stated = new[0] or new[1]
    if stated is None:
        return
    scale = stated.inches(dpi) / old[0] if new[0] else 1
    rows = source.figure.grid[0] if source.figure.grid else 1
    free = (old[0], max(old[1] * scale, min(old[1], _LEAST_HEIGHT * math.sqrt(rows))))
    sides = []
    for own, side, inches, spelt in zip(new, (width, height), free, _spelt(source), strict=True):
        length = side.least if side.is_exact else own or side.wanted(inches, dpi)
        is_required = " / " in spelt  # by an earlier request
        stays = is_required or (spelt and not _number(spelt))  # a name or a formula is the user's
        sides.append(length.code(dpi) if length else spelt if stays else f"{round(inches, 2):g}")
    _write_size(editor, ", ".join(sides))


def _write_size(editor: Editor, size: str) -> None:
    source = editor.source
    stated = [call for call in source.calls if call.argument("figsize")]
    tables = [
        call for call in source.calls if call.function[:3] == "df." and not call.argument("ax")
    ]
    if setters := source.named("plt.gcf.set_size_inches"):
        call = setters[-1]
        assert call.parens
        editor.replace(call.parens, f"({size})")
    elif any(is_a(c, "figure_level") or c.function == "plt.matshow" for c in source.calls):
        editor.on_figure(f"{{fig}}.set_size_inches({size})")
    elif makers := stated[-1:] or source.named(*MAKERS) or tables:
        editor.write(makers[0], {"figsize": f"({size})"})
    else:
        editor.at_start(f"plt.figure(figsize=({size}))")


def save_editable(editor: Editor, format_: str, name: str) -> None:
    """Without a format, the script's own if that is a vector format, else PDF."""
    source = editor.source
    saves = [
        (call, given.value)
        for call in source.named("plt.savefig")
        if (given := call.argument("fname"))
    ]
    suffixes = [path.text.rstrip("'\")").rpartition(".")[2].lower() for _, path in saves]
    own = next((suffix for suffix in suffixes if suffix in VECTOR_FORMATS), "pdf")
    format_ = format_ or PurePosixPath(name).suffix[1:] or own
    key, value = {"svg": ("svg", "'none'"), "pdf": ("pdf", "42")}.get(format_, ("ps", "42"))
    editor.default(f"{key}.fonttype", value)
    if not saves:
        editor.lay_out(f"{{fig}}.savefig({name or 'figure.' + format_!r})")
    elif name or format_ not in suffixes:
        call, path = saves[0]
        spelt = (path.origin or path).text
        stem, dot, suffix = spelt.rpartition(".")
        if not name and not (dot and suffix.rstrip("'\")").isalpha() and suffix[-1] in "'\")"):
            raise Unfit
        ending = suffix[len(suffix.rstrip("'\")")) :]
        editor.write(call, {"fname": repr(name) if name else f"{stem}.{format_}{ending}"})
        editor.set(call, format=format_ if call.argument("format") else None)
