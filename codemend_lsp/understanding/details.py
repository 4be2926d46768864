"""Terms of plotting in a request, which a longer wish may drown out, with their traces in code."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import rtoml

from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.ranking.parts import Part, quoted
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.asides import as_two
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.lexicon import find
from codemend_lsp.understanding.wish import blanked, lowered, overlaps

_NAMING = tuple(tag for tag in Tag if tag not in (Tag.PLAIN, Tag.VALUE))
_WORD = re.compile(r"\w+")
_BREAK = re.compile(r"[;:.!?](?!\S)|,(?= [^\d-])|\n|\((?=[^\W\d])|(?<=[^\W\d])\)|$")
_NEXT_CLAUSE = re.compile(r" (?:and|but|with|while) ")


class Detail(NamedTuple):
    clause: str  # the request's words around the term
    trace: str  # a pattern
    undone: str  # one for what takes it back

    def shows_in(self, code: str) -> bool:
        is_undone = self.undone and re.search(self.undone, code)
        return not is_undone and re.search(self.trace, code, re.IGNORECASE) is not None


@cache
def _tables() -> dict[str, Any]:
    return rtoml.loads(Path(__file__).with_name("details.toml").read_text(encoding="utf-8"))


@cache
def _terms() -> Mapping[str, Mapping[str, str]]:
    return {word: one for one in _tables()["details"] for word in one["words"].split("|")}


def details_of(request: str, intents: Sequence[Intent]) -> list[Detail]:
    """Those that the request asks for, and does not deny, quote or only tell of."""
    if not any(find(_terms(), request.lower())):
        return []
    asked, found = _asked(request, intents), dict[str, Detail]()
    for term, span in find(_terms(), asked):
        is_meant = "beside" not in term or bool(re.search(rf"\b(?:{term['beside']})\b", asked))
        start = max(
            (at.end() for at in _BREAK.finditer(asked[: span.start + 1]) if at[0]), default=0
        )
        before = set(_WORD.findall(asked, start, span.start))
        is_meant = is_meant and not asked.endswith("from ", 0, span.start)
        if is_meant and before.isdisjoint(_tables()["denying"]["words"].split("|")):
            trace = term["trace"]
            clause = request[slice(*span)] if "alone" in term else _clause(request, start, span)
            found.setdefault(trace, Detail(clause, trace, term.get("undone", "")))
    return list(found.values())


def _asked(request: str, intents: Sequence[Intent]) -> str:
    """In lower case and at the same offsets, with blanks for names, texts and other stances."""
    blanks = quoted(request)
    for intent in intents:
        if (start := request.find(intent.wish.text)) >= 0:
            whole = [Span(0, len(intent.wish.text))]
            spans = intent.wish.spans(*_NAMING) if intent.stance == Stance.DO else whole
            blanks += [Span(start + span.start, start + span.end) for span in spans]
    return blanked(lowered(request), blanks)


def _clause(request: str, start: int, term: Span) -> str:
    """From the last joining word before the term to the next after it."""
    text = blanked(request, quoted(request), "_")
    leading = _tables()["leading"]["words"].split("|")
    words = (word for word in _WORD.finditer(text, start) if word.start() <= term.start)
    start = max((word.start() for word in words if word[0].lower() in leading), default=start)
    ends = (pattern.search(text, term.end) for pattern in (_BREAK, _NEXT_CLAUSE))
    return request[start : min(end.start() for end in ends if end)].strip()


def set_apart(
    ranker: Ranker, parts: Iterable[Part], clauses: Sequence[str], names: frozenset[str]
) -> Iterator[Part]:
    """Each clause is read alone, after the part that held it; or with it, if it is most of it."""
    for part in parts:
        own = [clause for clause in clauses if clause in part.text]
        sides = part.rift.sides() if own and part.rift and part.rift.text == part.text else ()
        if any(side.text in own for side in sides):
            yield from as_two(part, sides)
            continue
        if any(part.text.startswith(clause) and 2 * len(clause) > len(part.text) for clause in own):
            alone = ranker.read(part.text, names)
            yield from (replace(one, reference=one.reference or part.reference) for one in alone)
            continue
        yield _without(part, own) if own else part
        for alone in (ranker.read(clause, names) for clause in own):
            yield from (replace(one, reference=Reference.LAST) for one in alone)


def _without(part: Part, clauses: Sequence[str]) -> Part:
    """It means what it meant, and loses the words and values of the clauses."""
    spans = [Span(start := part.text.index(clause), start + len(clause)) for clause in clauses]
    words = tuple(word for word in part.words if not overlaps(word[1], spans))
    text = blanked(part.text, spans).rstrip()
    return replace(part, text=text, words=words, seam=None, is_seamless=True)
