"""Fills a wording's slots with the words that people have for a table's columns and values."""

from __future__ import annotations

import re
from random import Random

from codemend_lsp.ranking.chart_labels import Role
from training.charts.tables import Field, Subject, fillers, subjects

# For each kind of slot, the sorts of column that fill it, and how readily.
_SORTS = {
    "number": {"sum": 3, "mean": 3, "few": 1},
    "continuous": {"sum": 1, "mean": 2},
    "sum": {"sum": 1},
    "few": {"few": 1},
    "category": {"category": 4, "few": 3, "year": 1},
    "name": {"name": 3, "category": 1},
    "date": {"date": 1},
    "time": {"date": 1, "year": 2},
    "key": {"category": 3, "few": 2, "year": 3, "date": 2},
    "any": {"category": 1, "few": 1, "mean": 1, "sum": 1},
}
_PLURALS = {"categories": "category", "names": "name", "numbers": "number", "periods": "period"}
_PLURALS["rows"] = "row"
_PARTS_OF_SPEECH = {"verb": "v", "adjective": "a"}
Pieces = list[tuple[str, Role]]


class Misfit(Exception):
    """The wording does not suit this table, or contradicts itself."""


class Slots:
    """For one request: no column fills two slots, unless the wording repeats it."""

    def __init__(self, subject: Subject, random: Random) -> None:
        self._subject, self._random = subject, random
        self._used: dict[Field, str] = {}  # each with the words for it
        self._latest: dict[str, Field] = {}  # by role, and under "value" for a value's column
        self._is_verbatim = random.random() < 0.3

    def fill(self, role: Role, filling: str) -> Pieces:
        random, kind = self._random, filling[1:]
        if filling[0] == "=":
            return [(kind, role)]
        if kind[0] == "^":
            return [(self._again(role, kind[1:]), role)]
        is_plural, kind = kind in _PLURALS, _PLURALS.get(kind, kind)
        if role in (Role.BY, Role.COLOUR, Role.FACET) and kind in ("category", "time"):
            kind = "period" if random.random() < (0.4 if kind == "time" else 0.04) else kind
        if kind not in _SORTS:
            words = self._words(role, kind)
            return [(_plural(words) if is_plural else words, role)]
        field = self._latest[role.name.lower()] = self._field(_SORTS[kind])
        words = self._used[field] = self._said(field)
        if field.sort in ("few", "sum") and words.endswith("s") and random.random() < 0.3:
            return [
                (random.choice(["number of ", "the number of ", "# of "]), Role.PLAIN),
                (words, role),
            ]
        if field.sort == "few" and random.random() < 0.06:
            return [(words.removesuffix("s"), role), (" count", Role.PLAIN)]
        if random.random() < 0.02:
            quote = random.choice("\"'`")
            return [(quote, Role.PLAIN), (field.name, role), (quote, Role.PLAIN)]
        return [(_plural(words) if is_plural or random.random() < 0.04 else words, role)]

    def _field(self, sorts: dict[str, int]) -> Field:
        free = [f for f in self._subject.fields if f.sort in sorts and f not in self._used]
        if not free:
            raise Misfit
        return self._random.choices(free, [sorts[field.sort] for field in free])[0]

    def _again(self, role: Role, source: str) -> str:
        """The column that filled an earlier slot, or one of its values."""
        field = self._latest.get(source)
        if field is None:
            raise Misfit
        if role in (Role.KEPT, Role.DROPPED):
            return self._value(field)
        return self._used.get(field) or self._said(field)

    def _words(self, role: Role, kind: str) -> str:
        random = self._random
        if kind == "row":
            return random.choice(
                random.choice([self._subject] * 5 + [random.choice(subjects())]).rows
            )
        if kind == "year" or (kind == "when" and random.random() < 0.7):
            return str(random.randrange(1960, 2030))
        if kind == "value":
            same = self._latest.get("value")
            return self._value(
                same if same and random.random() < 0.8 else self._field({"category": 1})
            )
        if kind in _PARTS_OF_SPEECH:
            fields = random.choice([self._subject, random.choice(subjects())]).fields
            if words := [word for f in fields for word in f.words(_PARTS_OF_SPEECH[kind])]:
                return random.choice(words)
            raise Misfit
        return random.choice(fillers()[kind])

    def _value(self, field: Field) -> str:
        random = self._random
        self._latest["value"] = field
        if not field.values:
            return random.choice(fillers()["small"])
        if random.random() < 0.12:  # one that the table lacks, or that its sample missed
            others = [f for f in random.choice(subjects()).fields if f.values]
            field = random.choice(others)
        value = random.choice(field.values)
        return value.lower() if random.random() < 0.5 else value

    def _said(self, field: Field) -> str:
        random = self._random
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", field.name).lower().split()
        chance = random.random()
        if self._is_verbatim and chance < 0.9:
            return field.name
        if chance < 0.58:
            return " ".join(words)
        if chance < 0.74:
            return " ".join(
                random.choice([words[-1:], words[-1:], words[:1], words[-2:], words[:2]])
            )
        if chance < 0.86:
            return random.choice(field.words() or [" ".join(words)])
        if chance < 0.88:
            return f"{words[-1]} of {' '.join(words[:-1])}" if words[1:] else words[0]
        if chance < 0.91:
            return (
                f"{random.choice([*fillers()['before'][1:10], *field.words()]).lower()} {words[-1]}"
            )
        if chance < 0.94:
            return self.mistyped(" ".join(words), random)
        if chance < 0.96:
            return "".join(word[0] for word in words) if words[1:] else words[0][:4]
        strangers = [f for f in random.choice(subjects()).fields if f.sort == field.sort]
        return random.choice(strangers or [field]).name.lower()

    @staticmethod
    def mistyped(text: str, random: Random) -> str:
        places = [found.start() for found in re.finditer(r"(?<=[a-z]{2})[a-z](?=[a-z]{2})", text)]
        if not places:
            return text
        at = random.choice(places)
        letter, following = text[at], text[at + 1]
        slip = random.choice(
            [following, following + letter, letter * 2 + following, "e" + following]
        )
        return text[:at] + slip + text[at + 2 :]


def _plural(words: str) -> str:
    if words.endswith("s"):
        return words
    return re.sub(r"(?<=[^aeiou])y$", "ie", words) + ("es" if words.endswith(("ch", "x")) else "s")
