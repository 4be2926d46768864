"""The script's variables and columns that a wish names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from codemend_lsp.facts.figures import Variable
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.wish import QUOTES, Wish, overlaps

_DATA_TAGS = (Tag.X, Tag.Y, Tag.GROUP)
_PLOTTABLE = ("vector", "matrix", "unknown")


@dataclass(frozen=True, slots=True)
class Datum:
    """A variable, or a column of a table."""

    name: str
    table: str | None = None
    tag: Tag = Tag.PLAIN
    span: Span | None = None
    lack: str = ""  # a sentence, where the table is known to have no such column

    @property
    def expression(self) -> str:
        return f"{self.table}[{self.name!r}]" if self.table else self.name


def named_variables(wish: Wish, variables: Sequence[Variable]) -> Iterator[tuple[Variable, Span]]:
    """Those that the wish spells exactly, outside the text it wants shown."""
    by_name = {variable.name: variable for variable in variables}
    shown = [span for span in wish.spans(Tag.TEXT) if wish.said(span) not in by_name]
    for word in re.finditer(r"\b[^\W\d]\w*\b(?![ -]?(?:axis|axes|tick|label|lim))", wish.text):
        if word[0] in by_name and not overlaps(Span(*word.span()), shown):
            yield by_name[word[0]], Span(*word.span())


def table_meant(wish: Wish, variables: Sequence[Variable]) -> Variable | None:
    tables = [variable for variable in variables if variable.kind == "table"]
    if named := next(named_variables(wish, tables), None):
        return named[0]
    said = set(name_parts(wish.text))
    return max(
        reversed(tables),
        key=lambda table: sum(set(name_parts(column)) <= said for column in table.columns),
        default=None,
    )


def named_data(wish: Wish, variables: Sequence[Variable], table: Variable | None) -> list[Datum]:
    """In the order of the wish, each with the role that the model gave it."""
    known = [Datum(column, table.name) for column in table.columns] if table else []
    known += [Datum(v.name) for v in reversed(variables) if v.kind in _PLOTTABLE]
    found: list[Datum] = []
    for tag, span in wish.parts:
        said = wish.said(span)
        if tag in _DATA_TAGS and not (table and said == table.name):
            for name in re.split(r",? and |, ?", said):
                if datum := _best(name, known, table, quoted=wish.text[span.start] in QUOTES):
                    found.append(Datum(datum.name, datum.table, tag, span))
    names = {datum.name for datum in known if datum.table}
    shown = [span for span in wish.spans(Tag.TEXT) if wish.text[slice(*span)] not in names]
    taken = [*wish.spans(*_DATA_TAGS), *shown] if found else []
    for datum in known:
        spelt = rf"(?<![\w-]){re.escape(datum.name)}(?![\w-]| ?(?:axis|axes|tick|label|lim))"
        hit = re.search(spelt, wish.text) if datum.name not in ("", "a") else None
        if hit and not overlaps(Span(*hit.span()), taken):
            found.append(Datum(datum.name, datum.table, Tag.PLAIN, Span(*hit.span())))
            taken.append(Span(*hit.span()))
    once = {(datum.name, datum.table, datum.tag == Tag.GROUP): datum for datum in reversed(found)}
    return sorted(once.values(), key=lambda datum: datum.span or (0, 0))


def _best(said: str, known: list[Datum], table: Variable | None, quoted: bool) -> Datum | None:
    if exact := next((datum for datum in known if datum.name == said), None):
        return exact
    parts = name_parts(said)
    likely = max(known, key=lambda datum: likeness(parts, datum.name), default=None)
    alike = likeness(parts, likely.name) if likely else 0
    if alike >= len(parts) or (alike and not quoted and "_" not in said):
        return likely
    # A table read from a file has columns that the script never shows.
    shows_all = table is not None and table.value.text.rstrip(") \n").endswith("}")
    return Datum(said, table.name) if table and not shows_all else None


def usual_data(
    variables: Sequence[Variable], table: Variable | None, in_table: bool = False
) -> list[Datum]:
    """What to plot when the wish does not say: `x` and `y`, else the latest data, x first."""
    vectors = [variable.name for variable in variables if variable.kind == "vector"]
    if {"x", "y"} <= {variable.name for variable in variables} and not in_table:
        return [Datum("x"), Datum("y")]
    if table and table.columns:
        return [Datum(column, table.name) for column in table.columns[:2]]
    return [] if in_table else [Datum(name) for name in dict.fromkeys(vectors)][-2:]


def holds_names(datum: Datum, variables: Sequence[Variable]) -> bool:
    """Whether the script shows that its values are strings."""
    made = next((v.value.text for v in variables if v.name == (datum.table or datum.name)), "")
    start = rf"""['"]{re.escape(datum.name)}['"]: *""" if datum.table else "^"
    return re.search(rf"""{start}[\[(]\s*['"]""", made) is not None
