"""One look for several texts, as in "title and legend in bold". The model reads it for each."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from codemend_lsp.catalog.cookbook import element_of
from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.ranking.parts import Part

_TEXT = (
    r"(?:the |both )?(?:(?:main |legend )?(?:title|heading)s?|legend(?: text)?"
    r"|(?:note|annotation)s?|(?:[xy][- ]?)?(?:axis )?tick labels"
    r"|(?:[xy][- ]?(?:axis )?|axis )(?:label|title)s?)"
)
_AND = r"(?:,? and|,| &) "
_LIST = re.compile(
    rf"(?P<lead>(?:please )?(?:(?:make|set|put|write|colou?r|bold|italici[sz]e) )?)"
    rf"(?P<texts>{_TEXT}(?:{_AND}{_TEXT})+)(?: (?:both|all))?"
    r"(?P<look>(?: (?!and |to$)[\w#.-]+){0,4})",
    re.IGNORECASE,
)
_LOOK = re.compile(r"@(?:font\w+|(?:label)?color|labelsize|labelfontfamily|prop\S*|\w+_fontsize)$")

Reading = Callable[[str], Sequence[Part]]


def for_each_text(
    parts: Sequence[Part], request: str, read: Reading, label: Callable[[Part], str]
) -> list[Part]:
    """The parts that such a list and its look cover give way to one for each text."""
    spans, end = [], 0
    for part in parts:
        start = request.find(part.text, end)
        spans.append((start, end := start + len(part.text)))
    for first, (start, _) in enumerate(spans):
        found = _LIST.match(request, start) if start >= 0 else None
        last = next((n for n, (_, end) in enumerate(spans) if found and end == found.end()), None)
        if found is None or last is None:
            continue
        texts = re.split(_AND, found["texts"])
        each = [read(f"{found['lead']}{text}{found['look']}") for text in texts]
        if all(len(own) == 1 and _is_a_look(own[0], label) for own in each):
            own = [replace(one, reference=Reference.NOTHING) for (one,) in each]
            return [*parts[:first], *own, *parts[last + 1 :]]
    return list(parts)


def _is_a_look(part: Part, label: Callable[[Part], str]) -> bool:
    is_wish = part.stances[Stance.DO] > 0.5 and all(tag != Tag.TEXT for tag, _ in part.words)
    return is_wish and _LOOK.search(element_of(label(part))) is not None
