"""Exact requirements: how each is met in the source, and verified on the drawn figure."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, Protocol

from codemend_lsp.checks.seen import vision
from codemend_lsp.checks.seen.editing import Editor
from codemend_lsp.checks.seen.faults import DATA_KINDS, form, ground_of, named, rivals
from codemend_lsp.checks.seen.styling import canvas, colours, cues, measures
from codemend_lsp.checks.seen.styling.canvas import Side
from codemend_lsp.checks.seen.styling.measures import Rule
from codemend_lsp.preview.sight import Look, Sight


class Requirement(Protocol):
    @property
    def title(self) -> str: ...

    def meet(self, editor: Editor) -> None:
        """Also by reading alone; the editor's source may have a sight, which knows more."""

    def breaches(self, sight: Sight) -> Iterator[str]:
        """Each is a clause that says what is drawn instead."""


def _bounds(rule: Rule) -> str:
    if rule.low == rule.high:
        return f"{rule.low:g} pt"
    if rule.low and rule.high < 1e9:
        return f"between {rule.low:g} and {rule.high:g} pt"
    return f"at least {rule.low:g} pt" if rule.low else f"at most {rule.high:g} pt"


class Size(NamedTuple):
    width: Side = Side()
    height: Side = Side()

    @property
    def title(self) -> str:
        def said(side: Side, word: str) -> str:
            if side.least and side.most and not side.is_exact:
                return f"{side.least.amount:g} to {side.most.amount:g} {side.most.unit} {word}"
            length = side.least or side.most
            bound = "" if side.is_exact else "at least " if side.least else "at most "
            return f"{bound}{length.amount:g} {length.unit} {word}" if length else ""

        sides = filter(None, (said(self.width, "wide"), said(self.height, "tall")))
        return f"Make the figure {' and '.join(sides)}"

    def meet(self, editor: Editor) -> None:
        canvas.resize(editor, self.width, self.height)

    def breaches(self, sight: Sight) -> Iterator[str]:
        dpi = sight.files[0].dpi if sight.files else sight.dpi
        is_cropped = sight.cropped and bool(sight.files)
        drawn = (sight.box.width / 72, sight.box.height / 72) if is_cropped else sight.inches
        for side, inches, word in zip(self, drawn, ("wide", "tall"), strict=True):
            if length := side.wanted(inches, dpi):
                amount = inches * length.amount / length.inches(dpi)
                yield f"the picture is {amount:.4g} {length.unit} {word}"


class TypeSizes(NamedTuple):
    rule: Rule
    font: str = ""  # as source text, where the rule names one too

    @property
    def title(self) -> str:
        return f"Make all text {_bounds(self.rule)}" + f", in {self.font[1:-1]}" * bool(self.font)

    def meet(self, editor: Editor) -> None:
        measures.set_type(editor, self.rule)
        if self.font:
            editor.default("font.family", self.font)

    def breaches(self, sight: Sight) -> Iterator[str]:
        wrong = (text for text in sight.texts if abs(self.rule(text.size) - text.size) > 0.01)
        return (f"{named(text)} is {text.size:.3g} pt" for text in wrong)


class EvenType(NamedTuple):
    title: str = "Use the same type sizes in every panel"

    def meet(self, editor: Editor) -> None:
        measures.even_type(editor)

    def breaches(self, sight: Sight) -> Iterator[str]:
        for role in ("title", "xlabel", "ylabel", "xtick", "ytick", "legend entry"):
            own = (t for t in sight.texts if t.role == role and t.panel is not None)
            plain = [text for text in own if sight.panels[text.panel or 0].kind == "plain"]
            if other := next((text for text in plain if text.size != plain[0].size), None):
                yield f"{named(plain[0])} and {named(other)} differ in size"


class LineWidths(NamedTuple):
    rule: Rule

    @property
    def title(self) -> str:
        return f"Make every line {_bounds(self.rule)}"

    def meet(self, editor: Editor) -> None:
        measures.set_strokes(editor, self.rule)

    def breaches(self, sight: Sight) -> Iterator[str]:
        widths = [
            (named(mark), mark.stroke)
            for mark in sight.marks
            if mark.kind != "points" and sight.panels[mark.panel].kind != "colorbar"
        ]
        for panel in sight.panels:
            widths += [(f"the {part}", w) for part, own in panel.strokes.items() for w in own]
        wrong = ((name, w) for name, w in widths if w and abs(self.rule(w) - w) > 0.01)
        return (f"the line width of {name} is {width:.3g} pt" for name, width in wrong)


def _series(sight: Sight) -> list[list[tuple[str, Look]]]:
    """Those that a reader must tell apart: of each legend, or else of each panel."""
    keyed = [legend.entries for legend in sight.legends]
    marks = [mark for mark in sight.marks if mark.kind in DATA_KINDS and mark.label]
    panels = ([(m.label, m.look) for m in marks if m.panel == n] for n in range(len(sight.panels)))
    return keyed or list(filter(None, panels))


class OnePalette(NamedTuple):
    title: str = "Give each series one colour in every panel"

    def meet(self, editor: Editor) -> None:
        colours.one_palette(editor)

    def breaches(self, sight: Sight) -> Iterator[str]:
        entries = [entry for legend in sight.legends for entry in legend.entries]
        entries += [(mark.label, mark.look) for mark in sight.marks if mark.label]
        for (label, look), (other_label, other) in combinations(entries, 2):
            if label == other_label and vision.difference(look.colour, other.colour) > 15:
                yield f"“{label}” has two colours"


class ColourblindSafe(NamedTuple):
    title: str = "Use colours that colour-blind readers can tell apart"

    def meet(self, editor: Editor) -> None:
        good = [*colours.EVEN_COLORMAPS, *colours.SAFE_DIVERGING]
        colours.use_palette(editor, vision.COLOURBLIND_SAFE, good)

    def breaches(self, sight: Sight) -> Iterator[str]:
        for legend in sight.legends:
            for (label, look), (other_label, other) in rivals(legend):
                if vision.colourblind_difference(look.colour, other.colour) < 10:
                    yield f"“{label}” and “{other_label}” look alike to colour-blind readers"


class SecondCue(NamedTuple):
    title: str = "Tell the series apart by form as well as by colour"

    def meet(self, editor: Editor) -> None:
        cues.add_cues(editor)

    def breaches(self, sight: Sight) -> Iterator[str]:
        for entries in _series(sight):
            for (label, look), (other_label, other) in combinations(entries, 2):
                if label != other_label and form(look) == form(other):
                    yield f"only colour tells “{label}” from “{other_label}”"


class GreySafe(NamedTuple):
    title: str = "Keep the series apart in grey"

    def meet(self, editor: Editor) -> None:
        colours.use_palette(editor, vision.GREY_SAFE, colours.EVEN_COLORMAPS)
        cues.add_cues(editor)

    def breaches(self, sight: Sight) -> Iterator[str]:
        for entries in _series(sight):
            for (label, look), (other_label, other) in combinations(entries, 2):
                apart = abs(vision.lightness(look.colour) - vision.lightness(other.colour))
                if label != other_label and form(look) == form(other) and apart < 12:
                    yield f"“{label}” and “{other_label}” are the same grey"


class Contrast(NamedTuple):
    least: float = 3
    title: str = "Make pale colours stand out from the background"

    def meet(self, editor: Editor) -> None:
        colours.raise_contrast(editor, self.least)

    def breaches(self, sight: Sight) -> Iterator[str]:
        for mark in sight.marks:
            paints = [paint for paint in (mark.look.colour, mark.look.edge) if paint]
            ratio = max((vision.contrast(p, ground_of(mark, sight)) for p in paints), default=21)
            if mark.kind in ("line", "points") and not mark.colormap and ratio < 2:
                yield f"{named(mark)} has a contrast of {ratio:.1f}"


class EditableVector(NamedTuple):
    format: str = ""
    name: str = ""
    title: str = "Save a vector file with editable text"

    def meet(self, editor: Editor) -> None:
        canvas.save_editable(editor, self.format, self.name)

    def breaches(self, sight: Sight) -> Iterator[str]:
        if not any(file.live_text and self.format in ("", file.format) for file in sight.files):
            yield "no vector file with editable text is saved"
