"""Which of a plot's series, columns and variables a wish names."""

from __future__ import annotations

import ast
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from codemend_lsp.facts.tables import Column
from codemend_lsp.reshaping.bundles import bundle_of
from codemend_lsp.reshaping.callers import callers_of
from codemend_lsp.reshaping.captions import axis_label
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Holder, Plot
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.tables.held import Each
from codemend_lsp.understanding.charts.linking import columns_for
from codemend_lsp.understanding.charts.spelling import name_words
from codemend_lsp.understanding.reshapes import LINKED, Asked, Mention

_MOST_LISTED = 8


class Field(NamedTuple):
    """A column of a table that a plot is computed from."""

    holder: Holder
    column: Column

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def is_index(self) -> bool:
        return self.column in self.holder.table.index

    def code(self, table: str) -> str:
        if self.column is self.holder.series:
            return table
        if not self.is_index:
            return f"{table}[{self.column.name!r}]"
        return f"{table}.index" + f".get_level_values({self.column.name!r})" * (
            len(self.holder.table.index) > 1
        )


def unlinked(edit: Editor, words: str) -> None:
    edit.unread.append(words)
    edit.sureness *= 0.45


def missing(
    mention: Mention, what: str, names: Iterable[Any], known: Sequence[Field] = ()
) -> Declined:
    """With what there is, and why a table could not be read."""
    there = list(dict.fromkeys(str(name) for name in names if name != ""))
    listed = ", ".join(there[:_MOST_LISTED]) + ", …" * (len(there) > _MOST_LISTED)
    problem = next((each for field in known if (each := field.holder.table.problem)), "")
    sentences = (
        f'There is no {what} "{mention.quotation}".',
        listed and f"There is: {listed}.",
        problem,
    )
    return Declined(" ".join(filter(None, sentences)))


def pieces(mentions: Iterable[Mention], names: Iterable[Any]) -> list[Mention]:
    """ "A and B" is two names, unless the script has it as one."""
    names = list(names)
    return [
        part
        for m in mentions
        for part in ([m] if any(m.likeness(n) > 0.95 for n in names) else m.parts())
    ]


def in_full(asked: Asked, names: Iterable[Any]) -> Asked:
    """Where the model has marked "budget" alone, the wish may spell which of two it is."""
    wholes = asked.spelled(names)

    def completed(mention: Mention) -> Mention:
        words = {*name_words(mention.quotation)}
        own = [whole for whole in wholes if words <= {*name_words(whole.quotation)}]
        return replace(own[0], tag=mention.tag) if len(own) == 1 else mention

    distinct = {mention.quotation: mention for mention in map(completed, asked.mentions)}
    return replace(asked, mentions=tuple(distinct.values()))


def meant_marks(edit: Editor, asked: Asked, *forms: str) -> list[Mark]:
    """The series that the wish names; all, if it names none or only their quantity."""
    plot, marks = edit.plot, edit.plot.marks_of(*forms)
    names = {mark: plot.series_name(mark) for mark in marks if not plot.loop_of(mark)}
    inner = [name for mark in marks for name in series_within(plot, mark)]
    labels = [axis_label(plot, mark, mark.value_axis) for mark in marks]
    callers = {each.name: each for each in callers_of(plot, marks[0])}
    if own := [name for mention in pieces(asked.named, callers) for name in mention.among(callers)]:
        return [callers[name].alone(plot, marks[0]) for name in dict.fromkeys(own)]
    chosen: list[Mark] = []
    for mention in pieces(asked.named, names.values()):
        found = mention.among(names.values())
        chosen += [mark for mark, name in names.items() if name in found]
        if not found and len(inner) > 1 and mention.among(inner) and not mention.among(labels):
            raise Declined(
                f"{mention.quotation} is drawn with other series, and cannot change alone."
            )
    return list(dict.fromkeys(chosen)) or marks


def series_within(plot: Plot, mark: Mark) -> list[Any]:
    """The names of the series that one call draws: in turn, as columns, or by `hue`."""
    turns = plot.value(mark["label"])
    hues = plot.column(mark, mark["hue"]).values if mark["hue"] else ()
    called = (each.name for each in callers_of(plot, mark))
    looped, bundle = turns.values if isinstance(turns, Each) else (), bundle_of(plot, mark)
    return [*plot.drawn_columns(mark), *looped, *hues, *called, *(bundle.names if bundle else ())]


def no_column(mention: Mention, among: Sequence[Field]) -> Declined:
    return missing(mention, "column", [field.name for field in among], among)


def fields(plot: Plot, marks: Iterable[Mark]) -> list[Field]:
    """Nearest first. A loop's share of a table comes after the whole."""
    marks = list(marks)
    holders = plot.holders(marks)
    holders.sort(
        key=lambda h: (
            isinstance(h.node, ast.Name) and isinstance(plot.lineage.binding(h.node), ast.For)
        )
    )
    listed = _listed_values(plot, marks)
    return [
        Field(holder, listed.get(column.name, column) if column.kind == "unknown" else column)
        for holder in holders
        for column in holder.columns
    ]


def _listed_values(plot: Plot, marks: Iterable[Mark]) -> dict[str, Column]:
    """A palette or an order tells the values of a column that cannot be read."""
    found = {}
    for mark in (each for each in marks if each.library == "sns"):
        for key, role in (
            ("palette", mark["hue"]),
            ("hue_order", mark["hue"]),
            ("order", mark.along),
        ):
            name, values = plot.column_name(mark, role), plot.value(mark[key])
            is_listed = isinstance(values, dict if key == "palette" else list)
            if name and is_listed and all(isinstance(value, str) for value in values):
                found[name] = Column(name, "category", None, tuple(values), len(values))
    return found


def field_named(
    mention: Mention, among: Sequence[Field], edit: Editor | None = None
) -> Field | None:
    """By its spelling, or failing that by its meaning or one of its values."""
    if names := mention.among(field.column.name for field in among if field.column.name):
        if edit and len(names) > 1:
            edit.sureness *= 0.6
        return next(field for field in among if field.column.name == names[0])
    holders = {id(field.holder): field.holder for field in among if field.holder.table.columns}
    for holder in holders.values() if not mention.axis else ():
        for link in columns_for(mention.quotation, holder.table)[:1]:
            found = [f for f in among if f.holder is holder and f.column.name == link.column.name]
            if found and link.score >= LINKED:
                if edit:
                    edit.sureness *= min(1, link.score + 0.15)
                return found[0]
    return None


def group_field(edit: Editor, asked: Asked, among: Sequence[Field]) -> Field:
    """The column that a wish splits, sizes or groups by, which is none of those drawn."""
    plot = edit.plot
    drawn = {plot.name_of(m, node) for m in plot.marks for node in (m.along, *m.values) if node}
    others = [field for field in among if field.name not in drawn]
    if not (asked.named and others and _names_any(asked, others)):
        others = [] if any(field_named(m, among) for m in asked.named) else others
    among = others or among
    mentions = asked.named or asked.hinted(field.name for field in among)
    for mention in reversed(mentions):
        if found := field_named(mention, among, edit):
            return found
    # "greenhouse vs field" names a column by its values.
    said = [part for mention in mentions for part in mention.parts()] + asked.spelled(
        v for f in among for v in f.column.values if isinstance(v, str)
    )
    for field in among:
        if field.column.kind == "category" and any(
            mention.among(field.column.values) for mention in said
        ):
            return field
    if mentions and among:
        raise no_column(mentions[-1], among)
    raise Unfit


def _names_any(asked: Asked, among: Sequence[Field]) -> bool:
    values = [value for field in among for value in field.column.values if isinstance(value, str)]
    return bool(asked.spelled(values)) or any(field_named(m, among) for m in asked.named)


def variable_named(plot: Plot, mention: Mention, mark: Mark) -> str | None:
    """One that holds a row of data when the mark is drawn."""
    variables = plot.script.variables(mark.call.span.start)
    names = (
        v.name
        for v in variables
        if v.kind in ("vector", "unknown") and v.statement.span.end <= mark.call.span.start
    )
    return next(iter(mention.among(names)), None)


def names_on(plot: Plot, mark: Mark, along: bool) -> list[str]:
    """What tells the quantity of a mark's positions, or of its values, the surest first."""
    if along:
        own = plot.name_of(mark, mark.along) if mark.along else plot.column(mark, None).name
        return [*filter(None, (axis_label(plot, mark, mark.along_axis), own))]
    label, own = axis_label(plot, mark, mark.value_axis), plot.name_of(mark, mark.value)
    return [*filter(None, (label, own, *plot.drawn_columns(mark), plot.series_name(mark)))]


def names_axis(plot: Plot, asked: Asked, mark: Mark, along: bool) -> bool:
    axis, names = mark.along_axis if along else mark.value_axis, names_on(plot, mark, along)
    return any(mention.axis == axis or mention.among(names) for mention in asked.named)
