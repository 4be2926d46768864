"""The script's variables and columns that a wish names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from codemend_lsp.facts.figures import Variable
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.syntax.basics import Span
from codemend_lsp.understanding.colours import rgb_of
from codemend_lsp.understanding.formulas import read_formulas
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.wish import QUOTES, Wish, overlaps

_DATA_TAGS = (Tag.X, Tag.Y, Tag.GROUP)
_PLOTTABLE = ("vector", "matrix", "unknown")
_AXIS = r"([xy])(?:[ -]axis|_vars?)?\b(?![ -]?(?:axis|tick|label|err|lim))"
_AXIS_AFTER = re.compile(
    rf"['\"`]?(?: column)? (?:\(|(?:on|as|for|along) (?:the )?){_AXIS}(?!,| and [yz])"
)
_AXIS_BEFORE = re.compile(rf"\b{_AXIS}(?: ?[=:] ?| is | being | to be )\[?['\"`]?$")
_FROM_MAP = re.compile(r"color_palette\(|\bcm\.\w+(?:\(|\.colors)")
_LISTED = re.compile(r"\{[^:]*:\s*(\[|\w+\.(random\.)?(array|arange|linspace|normal|rand))")
_SERIES = re.compile(
    r"^(\w+\.)?Series\(|\.(value_counts|groupby|resample)\((?!.*(values|tolist|to_numpy|index)(\(\))?$)"
)
_AGAINST = re.compile(r"\b(over|against|versus|vs\.?|function of) '?$")
_RGB = r"[\[(](?:\s*(?:[01]|[01]?\.\d*)\s*,){2,3}\s*(?:[01]|[01]?\.\d*)\s*[\])]"
_RGB_ROWS = re.compile(rf"(?:\w+\.array\()?\[(?:\s*{_RGB}\s*,?)+\s*\]\)?")


@dataclass(frozen=True, slots=True)
class Datum:
    """A variable, or a column of a table."""

    name: str
    table: str | None = None
    tag: Tag = Tag.PLAIN
    span: Span | None = None
    lack: str = ""  # a sentence, where the table is known to have no such column
    is_placed: bool = False  # the wish says in so many words which axis it goes on
    formula: str = ""  # its code, where the wish computes it
    reads: tuple[str, ...] = ()  # the variables in that

    @property
    def expression(self) -> str:
        return f"{self.table}[{self.name!r}]" if self.table else self.formula or self.name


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
    if table and not found and any(named_variables(wish, [table])):
        taken += wish.spans(Tag.SERIES)  # the whole table is drawn, and these get a look
    for datum in known:
        name = re.escape(datum.name).replace("_", "[_ ]")
        spelt = rf"(?<![\w-]){name}(?![\w-]| ?(?:axis|axes|tick|label|lim))"
        hit = re.search(spelt, wish.text) if datum.name not in ("", "a") else None
        if hit and not overlaps(Span(*hit.span()), taken):
            found.append(Datum(datum.name, datum.table, Tag.PLAIN, Span(*hit.span())))
            taken.append(Span(*hit.span()))
    found = _as_named([_placed(datum, wish) for datum in found], wish)
    once = {(datum.name, datum.table, datum.tag == Tag.GROUP): datum for datum in reversed(found)}
    return sorted(once.values(), key=lambda datum: datum.span or (0, 0))


def _placed(datum: Datum, wish: Wish) -> Datum:
    axis = axis_given(wish.plain, datum.span or Span(0, 0))
    return replace(datum, tag=Tag[axis], is_placed=True) if axis else datum


def axis_given(text: str, name: Span) -> str:
    """ "X" for "age (x)", "age on the x axis" and "x=age"; else "Y" or nothing."""
    said = _AXIS_AFTER.match(text, name.end) or _AXIS_BEFORE.search(text, 0, name.start)
    return said[1].upper() if said else ""


def is_against(datum: Datum, wish: Wish) -> bool:
    """Whether "over", "against" or the like stands just before it."""
    return datum.span is not None and bool(_AGAINST.search(wish.plain, 0, datum.span.start))


def _as_named(found: list[Datum], wish: Wish) -> list[Datum]:
    """People say "x vs y" and mean no more than the plot of the two."""
    if len(found) == 2 and re.search(r"\bx (vs\.?|versus|against) y\b", wish.plain):
        is_both = {(d.name, d.is_placed) for d in found} == {("x", False), ("y", False)}
        return [replace(d, tag=Tag[d.name.upper()]) for d in found] if is_both else found
    return found


def computed_data(wish: Wish, variables: Sequence[Variable]) -> list[Datum]:
    return [
        Datum(one.said, tag=Tag.Y, span=one.span, formula=one.source, reads=one.names)
        for one in read_formulas(wish, variables)
    ]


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
    vectors = [
        variable.name
        for variable in variables
        if variable.kind == "vector" and not holds_colours(variable)
    ]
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


def holds_colours(variable: Variable) -> bool:
    """Rows of three numbers may be anything, so for those the name must say it too."""
    value = variable.value.literal
    if isinstance(value, list | tuple) and value and all(isinstance(item, str) for item in value):
        return all(rgb_of(item) and not item[0].isdigit() for item in value)
    if not spellings("palettes").keys() & name_parts(variable.name):
        return False
    return bool(_RGB_ROWS.fullmatch(variable.value.text) or _FROM_MAP.search(variable.value.text))


def holds_pairs(variable: Variable) -> bool:
    value = variable.value.literal
    return (
        isinstance(value, list)
        and len(value) > 1
        and all(
            isinstance(pair, tuple if len(value) == 2 else tuple | list)
            and len(pair) == 2
            and isinstance(pair[1], int | float)
            for pair in value
        )
    )


def holds_lists(variable: Variable) -> bool:
    """Whether it is a dictionary with several values under each name."""
    return variable.kind == "mapping" and _LISTED.match(variable.value.text) is not None


def holds_series(variable: Variable) -> bool:
    """Whether it is a pandas Series, whose index names its values."""
    return variable.kind == "vector" and _SERIES.search(variable.value.text) is not None


def is_size(datum: Datum) -> bool:
    """Whether its name says that it holds marker sizes already."""
    return not datum.table and bool(spellings("sizes").keys() & name_parts(datum.name))
