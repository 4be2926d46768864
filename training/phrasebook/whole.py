"""Whole requests, labelled part by part. README.md beside this file has the format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from training.phrasebook.reading import FOLDER, Intent, intent_of

_HEADER = re.compile(r"<<(.+?) :: (.+?)>> ?")
_JOIN = re.compile(r"\s*\{j:([^{}]*)\}\s*$")
_BACKGROUND = re.compile(r"\{b:[^{}]*\}\s*")


@dataclass(frozen=True)
class WholeRequest:
    within: tuple[str, ...]  # the script draws with any one of these
    parts: tuple[tuple[Intent, str], ...]  # each has one phrase, and the words that join the next


def whole_requests() -> list[WholeRequest]:
    return [
        _request(line, f"{path.name}:{number}")
        for path in sorted((FOLDER / "requests").glob("*.txt"))
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
        if line.strip() and not line.startswith("#")
    ]


def _request(line: str, place: str) -> WholeRequest:
    opening, *fields = _HEADER.split(line)
    within = _BACKGROUND.sub("", opening).split()
    if not fields or within[:1] not in ([], ["in"]):
        raise ValueError(f"{place}: expected [in FAMILY] [{{b:...}}] <<LABELS :: MANNER>> words")
    fields[2] = "".join(_BACKGROUND.findall(opening)) + fields[2]
    return WholeRequest(tuple(within[1:]), tuple(_parts(fields, place)))


def _parts(fields: list[str], place: str) -> Iterator[tuple[Intent, str]]:
    for names, manner, text in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        join = _JOIN.search(text)
        words = join[1].replace("\\n", "\n") if join else ""
        before = " " if words and words[0] not in ",.;:!?)\n" else ""
        spaced = before + words + ("" if words.endswith(("\n", "(")) else " ")
        yield intent_of(f"{names} :: -", [f"{manner}: {_JOIN.sub('', text)}"], place), spaced
