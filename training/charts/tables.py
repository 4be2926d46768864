"""Invented tables, each drawn afresh from a subject in `tables/` with its own way of naming."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

import rtoml

from codemend_lsp.facts.tables import Column, Table

FOLDER = Path(__file__).parent
_KINDS = {"category": "category", "name": "category", "date": "date"}
_DISTINCT = {"few": 5, "year": 15}


@dataclass(frozen=True)
class Field:
    """A column, and the other words that people have for it."""

    sort: str  # sum, mean, few, year, category, name or date
    name: str
    synonyms: tuple[str, ...] = ()  # "v:" marks a verb and "a:" an adjective
    values: tuple[str, ...] = ()

    def words(self, prefix: str = "") -> list[str]:
        parts = (synonym.rpartition(":") for synonym in self.synonyms)
        return [word for mark, _, word in parts if mark == prefix]


@dataclass(frozen=True)
class Subject:
    rows: tuple[str, ...]  # nouns for one row
    fields: tuple[Field, ...]

    def table(self, typed: bool = True) -> Table:
        columns = (_column(field) if typed else Column(field.name) for field in self.fields)
        return Table("df", tuple(columns), rows=400, complete=typed, closed=typed)


def read_subjects(path: Path) -> Iterator[Subject]:
    for block in path.read_text("utf-8").split("== ")[1:]:
        rows, *lines = block.strip().splitlines()
        yield Subject(tuple(rows.split(", ")), tuple(f for line in lines for f in _fields(line)))


def _fields(line: str) -> Iterator[Field]:
    sort, _, entries = line.partition(": ")
    for entry in entries.split(" | "):
        names, _, values = entry.partition(": ")
        name, _, synonyms = names.partition(" = ")
        lists = (tuple(filter(None, text.split(", "))) for text in (synonyms, values))
        yield Field(sort, name, *lists)


@cache
def subjects() -> list[Subject]:
    return [one for path in sorted(FOLDER.glob("tables/*.txt")) for one in read_subjects(path)]


@cache
def fillers() -> dict[str, list[str]]:
    return rtoml.loads((FOLDER / "wordings" / "fillers.toml").read_text("utf-8"))


def invented(random: Random) -> Subject:
    """With a few columns of another subject's, and names that overlap."""
    subject = random.choice(subjects())
    fields = [*subject.fields, *random.sample(random.choice(subjects()).fields, 3)]
    if random.random() < 0.7 and all(field.sort != "date" for field in fields):
        fields.append(Field("date", random.choice(["Date", f"{subject.rows[0].title()} Date"])))
    if random.random() < 0.3:
        last = random.choice(["ID", "Number", "Name", "Code"])
        fields.append(Field("name", f"{random.choice(subject.rows).title()} {last}"))
    style = random.choice([str, str, str, str.lower, _snake, _snake, _camel])
    named = (replace(f, name=style(_qualified(f.name, subject, random))) for f in fields)
    return Subject(subject.rows, tuple({field.name: field for field in named}.values()))


def _qualified(name: str, subject: Subject, random: Random) -> str:
    chance = random.random()
    if chance < 0.08:
        return f"{random.choice(fillers()['before'])} {name}"
    if chance < 0.12:
        return f"{name} {random.choice(fillers()['after'])}"
    if chance < 0.16:
        return f"{random.choice(subject.rows).title()} {name}"
    return name.split()[-1] if chance < 0.3 else name


def _snake(name: str) -> str:
    return re.sub(r"\W+", "_", name.lower()).strip("_")


def _camel(name: str) -> str:
    return re.sub(r"\W+", "", name.title())


def _column(field: Field) -> Column:
    kind = _KINDS.get(field.sort, "number")
    low, high = (2005, 2024) if field.sort == "year" else (1, 8 if field.sort == "few" else 900)
    return Column(
        field.name,
        kind,  # type: ignore[arg-type]
        values=field.values,
        distinct=len(field.values) or _DISTINCT.get(field.sort, 300),
        low=low if kind == "number" else None,
        high=high if kind == "number" else None,
        whole=field.sort in _DISTINCT,
    )
