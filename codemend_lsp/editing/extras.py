"""What a wish states beside its main point, as in "add a faint dashed grid"."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache

from codemend_lsp.catalog.entries import Function
from codemend_lsp.catalog.habits import function_habit, keyword_habit
from codemend_lsp.editing.choosing import Chooser
from codemend_lsp.editing.job import Job
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.facts import Call
from codemend_lsp.wishes.lexicon import find, words
from codemend_lsp.wishes.present import present
from codemend_lsp.wishes.values import stated, stated_keywords
from codemend_lsp.wishes.wish import Wish, overlaps

_KEYWORDS = {
    "colour": ("color", "colors", "facecolor"),
    "linestyle": ("linestyle", "linestyles"),
    "marker": ("marker",),
}


@cache
def _adjectives() -> Mapping[str, Mapping[str, str]]:
    return {word: extra for extra in words()["extras"] for word in extra["words"].split("|")}


def extras(job: Job, function: Function, call: Call | None) -> Iterator[tuple[str, str]]:
    wish, used = job.wish, list(job.used)
    if "=" in wish.text:
        for name, value in stated_keywords(wish):
            parameter = function.parameter(name)
            if parameter and parameter.keyword and parameter.type not in ("data", "other"):
                used.append(value.span)
                yield parameter.name, value.source
    if not wish.spans(Tag.VALUE) or function.name == "plt.setp":
        return
    if function_habit(function.name).method_needs and not (call and call.pyplot):
        return
    for value_type, names in _KEYWORDS.items():
        values = stated(value_type, wish)
        is_taken = any(overlaps(value.span, job.used) for value in values)
        free = [v for v in values if wish.is_value(v.span) and not overlaps(v.span, used)]
        accepted = [p for name in names if (p := function.parameter(name)) and p.offered]
        if free and accepted and not is_taken and accepted[0].type == value_type:
            used.append(free[0].span)
            yield accepted[0].name, free[0].source
    named = [one for one in stated("colormap", wish) if wish.is_value(one.span)]
    is_coloured = any(overlaps(one.span, used) for one in stated("colour", wish))
    if (
        named
        and function.parameter("cmap")
        and not is_coloured
        and not overlaps(named[0].span, used)
    ):
        yield "cmap", named[0].source
    kind = call.kind if call else ""
    for extra, span in find(_adjectives(), wish.open):
        parameter = next(filter(None, map(function.parameter, extra["keywords"])), None)
        if (
            parameter
            and parameter.type != "text"
            and wish.is_value(span)
            and not overlaps(span, used)
        ):
            now = present(job.scene.figure, call, [parameter.name]) if call else None
            habit = keyword_habit(function.name, kind, parameter.name)
            if new := Chooser(_silent(job), parameter, habit, extra["manner"], now).first():
                yield parameter.name, new.source


def _silent(job: Job) -> Job:
    """The same job with nothing stated: the wish's numbers are not the adjective's."""
    scene = replace(job.scene, target=replace(job.scene.target, wish=Wish("")))
    return Job(scene, job.label)
