"""What a wish states beside its main point, as in "add a faint dashed grid, width 2"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from codemend_lsp.catalog.entries import Function, Parameter
from codemend_lsp.catalog.habits import function_habit, keyword_habit
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.present import present
from codemend_lsp.planning.choosing import AMOUNTS, Chooser
from codemend_lsp.planning.job import Job
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import find, words
from codemend_lsp.understanding.values import stated, stated_keywords
from codemend_lsp.understanding.wish import Stated, Wish, overlaps

_KEYWORDS = {
    "colour": ("color", "colors", "facecolor"),
    "edge": ("markeredgecolor", "edgecolor", "edgecolors"),
    "linestyle": ("linestyle", "linestyles"),
    "marker": ("marker",),
    "hatch": ("hatch",),
    "colormap": ("cmap",),
    "file": ("fname",),
}
_WORDS_BEFORE = re.compile(r"(?:(\w+) )?(\w+)(?: (?:of|to|at|is|be|to be))?[ =:]+$")
_NEGATED = re.compile(
    r"\b(not|no|non|never|without|instead of|too)\b[\w ]{0,12}$|n't\b[\w ]{0,12}$"
)


@cache
def _adjectives() -> Mapping[str, Mapping[str, Any]]:
    return {word: extra for extra in words()["extras"] for word in extra["words"].split("|")}


class Extras:
    def __init__(self, job: Job, function: Function, call: Call | None) -> None:
        self._job, self._wish, self._function, self._call = job, job.wish, function, call
        self._used = list(job.used)

    def found(self) -> Iterator[tuple[str, str]]:
        if not self._wish.text:
            return
        is_text_only = function_habit(self._function.name).method_needs
        if self._function.name == "plt.setp" or (
            is_text_only and not (self._call and self._call.pyplot)
        ):
            return
        for reader in (self._written_out, self._typed, self._named_numbers, self._adjectives):
            for parameter, value in reader():
                if not overlaps(value.span, self._used):
                    self._used.append(value.span)
                    self._job.extra.append(value.span)
                    yield parameter.name, value.source

    def _accepted(self, names: Sequence[str]) -> Parameter | None:
        return next(
            (p for name in names if (p := self._function.parameter(name)) and p.offered), None
        )

    def _written_out(self) -> Iterator[tuple[Parameter, Stated]]:
        for name, value in stated_keywords(self._wish) if "=" in self._wish.text else ():
            parameter = self._function.parameter(name)
            if (
                parameter
                and parameter.keyword
                and parameter.type not in ("data", "other", "column")
            ):
                self._used = [span for span in self._used if not overlaps(span, [value.span])]
                yield parameter, value

    def _typed(self) -> Iterator[tuple[Parameter, Stated]]:
        """One value of each type, unless the main wish took one of that type."""
        wish = self._wish
        for sort, names in _KEYWORDS.items() if wish.spans(Tag.VALUE) else ():
            value_type = "colour" if sort == "edge" else sort
            values = [
                v for v in stated(value_type, wish) if ("edge" in v.parts) == (sort == "edge")
            ]
            is_palette = sort == "colormap" and "palette" in wish.plain
            parameter = self._accepted(("palette", *names) if is_palette else names)
            is_taken = any(overlaps(value.span, self._used) for value in values)
            marked = [value for value in values if wish.is_value(value.span)]
            if sort == "colormap":
                is_taken |= any(overlaps(v.span, self._used) for v in stated("colour", wish))
            if sort == "hatch" and not re.search("hatch|pattern|stripe", wish.plain):
                continue
            if marked and parameter and parameter.type == value_type and not is_taken:
                yield parameter, marked[0]

    def _named_numbers(self) -> Iterator[tuple[Parameter, Stated]]:
        """ "font size 16", "an angle of 90", "300 dpi"."""
        text = self._wish.plain
        for value in stated("number", self._wish) if self._wish.spans(Tag.VALUE) else ():
            before = _WORDS_BEFORE.search(text[: value.span.start])
            after = re.match(r" ?(\w+)", text[value.span.end :])
            said = ["".join(before.groups("")), before[2]] if before else []
            said += [after[1]] if after else []
            names = [name for word in said for name in (word, *words()["keywords"].get(word, ()))]
            numeric = (p for name in names if (p := self._accepted([name])))
            parameter = next((p for p in numeric if p.type in (*AMOUNTS, "angle")), None)
            if parameter and not value.factor and not value.parts.get("unit"):
                alone = Wish(value.source, ((Tag.VALUE, Span(0, len(value.source))),))
                if new := next(self._chooser(parameter, "set", alone).wanted(), None):
                    yield parameter, new._replace(span=value.span)

    def _adjectives(self) -> Iterator[tuple[Parameter, Stated]]:
        wish = self._wish
        for extra, span in find(_adjectives(), wish.open):
            parameter = self._accepted(extra["keywords"])
            is_sure = extra.get("unmistakable") or (extra.get("qualifies") and not self._call)
            is_plain = is_sure and not _NEGATED.search(wish.plain[: span.start])
            is_wanted = wish.is_value(span) or (is_plain and self._job.manner != "off")
            if parameter and parameter.type != "text" and is_wanted:
                new = self._chooser(parameter, extra["manner"], Wish("")).first()
                yield from [(parameter, new._replace(span=span))] if new else ()

    def _chooser(self, parameter: Parameter, manner: str, wish: Wish) -> Chooser:
        """With only `wish` stated: the request's other numbers are not this parameter's."""
        scene, call = self._job.scene, self._call
        job = Job(scene.asking(wish), self._job.label)
        now = present(scene.figure, call, [parameter.name]) if call else None
        habit = keyword_habit(self._function.name, call.kind if call else "", parameter.name)
        return Chooser(job, parameter, habit, manner, now)
