"""Requests for charts, drawn from the wordings' grammar over invented tables. See README.md."""

from __future__ import annotations

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import NamedTuple

from codemend_lsp.ranking.chart_labels import IMPLIED_MARKS, QUESTIONS, Role
from training.charts.slots import Misfit, Slots
from training.charts.tables import FOLDER, Subject, fillers, invented

_CHOICE = re.compile(r"\[([^][]*)\]")
_PART = re.compile(r"<([\w-]+)>|\{(\w+)([:=][^}]+)\}| ?@(\w+)=(\w+)")
_MOST_WORDS = 34


class Block(NamedTuple):
    weight: float
    settings: str
    bindings: dict[str, str]
    wordings: list[str]


@dataclass
class Example:
    subject: Subject
    pieces: list[tuple[str, Role]] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # to `QUESTIONS`

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.pieces)


def sample(random: Random) -> tuple[str, frozenset[str]]:
    """A request, and those of its words, in lower case, that are in a column's name or a value."""
    one = example(random, looks=False)
    names = " ".join(name for f in one.subject.fields for name in (f.name, *f.values)).lower()
    known = {*re.findall(r"\w+", names), *re.findall(r"[^\W_]+", names)}
    return one.text, frozenset(known.intersection(re.findall(r"\w+", one.text.lower())))


def example(random: Random, looks: bool = True) -> Example:
    """Without `looks`, it asks for nothing but the chart."""
    while True:
        one = Example(invented(random))
        with suppress(Misfit):
            _expand("<request>", {}, one, Slots(one.subject, random), random)
            has_look = any(role == Role.OTHER for _, role in one.pieces)
            if len(one.text.split()) <= _MOST_WORDS and (looks or not has_look):
                one.pieces = _typed(one.pieces, random)
                return one


@cache
def rules() -> dict[str, list[Block]]:
    found = defaultdict(list)
    for path in sorted(FOLDER.glob("wordings/*.txt")):
        for block in re.split(r"^== ", path.read_text("utf-8"), flags=re.MULTILINE)[1:]:
            header, *lines = filter(None, block.splitlines())
            name, *options = header.split()
            found[name].append(
                Block(
                    next((float(option[1:]) for option in options if option[0] == "*"), 1),
                    "".join(option for option in options if option[0] == "@"),
                    dict(option.split("=") for option in options if option[0].isupper()),
                    [wording for line in lines for wording in _alternatives(line)],
                )
            )
    return dict(found)


def own_words() -> list[str]:
    """Those of the wordings themselves, which say nothing of any table."""
    wordings = (text for blocks in rules().values() for block in blocks for text in block.wordings)
    filled = (
        text
        for kind, texts in fillers().items()
        if kind not in ("before", "after")
        for text in texts
    )
    return sorted(set(re.findall("[a-z]+", _PART.sub(" ", " ".join([*wordings, *filled])).lower())))


def _alternatives(line: str) -> list[str]:
    found: list[str] = []
    for part in line.split(" | "):
        is_open = found and found[-1].count("[") > found[-1].count("]")
        found.append(f"{found.pop()} | {part}" if is_open else part)
    return found


def _expand(text: str, bound: dict[str, str], one: Example, slots: Slots, random: Random) -> None:
    while "[" in text:
        text = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), text)
    done = 0
    for part in _PART.finditer(text):
        one.pieces.append((text[done : part.start()], Role.PLAIN))
        done = part.end()
        rule, role, filling, question, answer = part.groups()
        if rule:
            blocks = rules()[bound.get(rule, rule)]
            (block,) = random.choices(blocks, [block.weight for block in blocks])
            wording = random.choice(block.wordings) + block.settings
            _expand(wording, bound | block.bindings, one, slots, random)
        elif role:
            one.pieces += slots.fill(Role[role.upper()], filling)
        else:
            _answer(one.answers, question, answer.replace("_", " "))
    one.pieces.append((text[done:], Role.PLAIN))


def _answer(answers: dict[str, str], question: str, answer: str) -> None:
    if answer not in QUESTIONS[question]:
        raise ValueError(f"{answer} is no answer to {question}")
    earlier = answers.get(question, answer)
    if earlier in IMPLIED_MARKS or earlier == answer:
        answers[question] = answer
    elif answer not in IMPLIED_MARKS:
        raise Misfit


def _typed(pieces: list[tuple[str, Role]], random: Random) -> list[tuple[str, Role]]:
    """With single spaces, and now and then a slip or no small words."""
    is_terse, is_sloppy = random.random() < 0.08, random.random() < 0.08
    typed: list[tuple[str, Role]] = []
    for text, role in pieces:
        if role == Role.PLAIN and is_terse:
            text = re.sub(r"\b(the|a|is|me)\b|[,?]", "", text)
        if role == Role.PLAIN and is_sloppy and random.random() < 0.4:
            text = Slots.mistyped(text, random)
        if role == Role.PLAIN and is_terse:
            text = text.replace(". ", " ")
        text = re.sub(" +", " ", text)
        if text := text.lstrip() if not typed or typed[-1][0].endswith(" ") else text:
            typed.append((text, role))
    if random.random() < 0.4:
        typed[0] = (typed[0][0][0].upper() + typed[0][0][1:], typed[0][1])
    return typed
