"""The words around a name that say which rows of a table are meant."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from codemend_lsp.facts.roles import is_few, is_many, is_serial, yes_of
from codemend_lsp.reshaping import filtering, masks
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.linking import Field, field_named
from codemend_lsp.understanding.charts.likeness import is_opposite
from codemend_lsp.understanding.charts.linking import (
    ENDS,
    flag_words,
    is_subject,
    with_likeliest_date,
)
from codemend_lsp.understanding.charts.spelling import SMALL_WORDS, name_words, stem
from codemend_lsp.understanding.reshapes import Asked, Mention
from codemend_lsp.understanding.row_tests import RowTest

_EITHER = 0.6  # how sure a choice among columns is that no word makes


class Flag(NamedTuple):
    """A column of yes and no, and which of them is meant."""

    field: Field
    is_denied: bool
    mention: Mention


def without_row_nouns(asked: Asked, known: Sequence[Field]) -> Asked:
    """In "only trips over 5", of trips.csv, "trips" names no column."""

    def is_idle(mention: Mention) -> bool:
        is_article = mention.quotation in SMALL_WORDS and bool(asked.tests)
        is_noun = any(is_subject(mention.quotation, field.holder.table) for field in known)
        is_noun |= any(getattr(f.holder.node, "id", "") == mention.quotation for f in known)
        names = (name for field in known for name in (field.name, *field.column.values))
        return (is_article or is_noun) and not any(mention.likeness(n) > 0.95 for n in names)

    kept = tuple(mention for mention in asked.mentions if not (known and is_idle(mention)))
    return replace(asked, mentions=kept)


def without_named_ends(asked: Asked, known: Sequence[Field]) -> Asked:
    """The "last" of "last logged in during 2024" is of Last Login, and counts no rows."""
    words = {word for f in known if f.column.kind == "date" for word in name_words(f.name)}
    is_dated = any(test.dates for test in asked.tests)
    kept = (t for t in asked.tests if t.numbers or t.span or t.test not in words or not is_dated)
    return replace(asked, tests=tuple(kept))


def denies_values(asked: Asked, known: Sequence[Field]) -> bool:
    """ "Only those that are not closed" drops the closed ones."""
    values = _values_spelt(asked, known) if asked.undenied and not asked.tests else []
    return bool(values) and all(asked.denies(value.quotation) for value in values)


def with_unmarked_values(asked: Asked, known: Sequence[Field]) -> Asked:
    """Of "only critical tickets of Ana", the model may mark Ana alone."""
    marked = [*asked.mentions, *(Mention(test.quotation) for test in asked.tests)]
    heard = {stem(word) for each in marked for word in name_words(each.quotation)}
    groups = (field for field in known if not is_many(field.column))
    owners = [f for f in groups if any(m.among(f.column.values) for m in asked.mentions)]
    others = [f for f in known if all(f.name != each.name for each in owners)] if marked else []
    values = [
        value
        for value in _values_spelt(asked, others)
        if heard.isdisjoint(map(stem, name_words(value.quotation)))
        if not (asked.denies(value.quotation) or value.test or value.is_statistic)
        if not any(value.likeness(field.name) > 0.95 for field in known)
    ]
    return replace(asked, mentions=(*asked.mentions, *values))


def _values_spelt(asked: Asked, known: Sequence[Field]) -> list[Mention]:
    groups = (f.column for f in known if not is_many(f.column) and yes_of(f.column) is None)
    values = {value for column in groups for value in column.values if isinstance(value, str)}
    return asked.spelled(value for value in values if value.lower() not in SMALL_WORDS)


def flag_in(asked: Asked, mentions: Sequence[Mention], known: Sequence[Field]) -> Flag | None:
    """Of those mentions, or else spelt anywhere in the wish."""
    flags = [field for field in known if yes_of(field.column) is not None]
    found = [(field, mention) for mention in mentions if (field := field_named(mention, flags))]
    own = {field: " ".join(flag_words(field.column)) for field in flags}
    found += [(field, mention) for field in flags for mention in asked.spelled([own[field]])]
    for field, mention in found:
        is_denied = mention.is_negated and not asked.drops_by_denial
        is_denied = is_denied or is_opposite(name_words(mention.quotation), name_words(field.name))
        return Flag(field, is_denied or asked.denies(own[field]), mention)
    return None


def is_untested(flag: Flag, names: list[Mention], tests: list[RowTest]) -> bool:
    """Whether the wish states no value for it, as "garage is no" does."""
    is_stated = any(mention.among(flag.field.column.values) for mention in names)
    is_compared = any(test.test in ("in", "not in") and not test.dates for test in tests)
    return not (is_compared or (is_stated and not flag.is_denied))


def by_flag(edit: Editor, flag: Flag, keep: bool) -> str:
    masking = partial(masks.among, values=[yes_of(flag.field.column)], keep=keep != flag.is_denied)
    filtering.filter_table(edit, flag.field, masking)
    return f"rows that are {'not ' * flag.is_denied}{flag.field.name}"


def by_rows(edit: Editor, asked: Asked, test: RowTest, known: Sequence[Field], keep: bool) -> str:
    """ "Homes above 800k" tests each home, and not the means that are drawn.

    Gives the edit's title, or "" where the test is not of that sort.
    """
    words = (mention.quotation for mention in asked.before(test) if test.is_level)
    if not any(is_subject(word, field.holder.table) for word in words for field in known):
        return ""
    if not any(field.holder.table.summary for field in known):
        return ""
    summed = {edit.plot.name_of(mark, mark.value) for mark in edit.plot.marks}
    rows = (f for f in known if not f.holder.table.summary and f.column.kind == "number")
    field = next((each for each in rows if each.name in summed), None)
    if field is None or summed != {field.name} or test.unit:
        edit.doubt(_EITHER)
        return ""
    filtering.filter_everywhere(edit, field, partial(masks.mask, test, keep=keep))
    return masks.described(test, field.name)


def holder_of(
    edit: Editor, asked: Asked, values: Sequence[Any], among: list[Field]
) -> Field | None:
    """The column with most of the values. Of two, "to Lyon" is not about the one of origins."""
    counts = {field: len({*values} & {*field.column.values}) for field in among}
    best = [field for field in among if counts[field] == max(counts.values())]
    best = [
        field for field in best if {*values} & {*field.column.values} & {*best[0].column.values}
    ] or best
    if len({field.name for field in best}) > 1 and counts[best[0]]:
        leads = [lead for lead in ENDS if asked.spelled(f"{lead} {value}" for value in values)]
        own = [f for f in best if any({*name_words(f.name)} & {*ENDS[lead]} for lead in leads)]
        drawn = {edit.plot.column(mark, mark.along).name for mark in edit.plot.marks}
        drawn |= {edit.plot.column_name(mark, mark["hue"]) or "" for mark in edit.plot.marks}
        edit.doubt(1 if own or best[0].name in drawn else _EITHER)
        return (own or best)[0]
    return next(iter(best), None)


def hinted_date(asked: Asked, test: RowTest, known: Sequence[Field]) -> Mention | None:
    """Sale Date for "sold in 2022", where that is not the table's first date."""
    words = [mention.quotation for mention in asked.before(test)]
    for table in {id(f.holder): f.holder.table for f in known if test.dates}.values():
        if (likeliest := with_likeliest_date(table, words)) is not table:
            return Mention(next(c.name for c in likeliest.columns if c.kind == "date"))
    return None


def counted_column(asked: Asked, known: Sequence[Field]) -> tuple[Mention, RowTest] | None:
    """ "3 bedroom" is a value of a column of few numbers."""
    few = [f for f in known if f.column.kind == "number" and is_few(f.column)]
    for field in few if len(asked.numbers) == 1 and not asked.tests else ():
        said = f"{asked.numbers[0]:g}"
        phrases = (f"{said} {word}" for word in name_words(field.name) if word not in SMALL_WORDS)
        if asked.numbers[0] in field.column.values and not asked.counted and asked.spelled(phrases):
            return Mention(field.name), RowTest("in", asked.numbers, quotation=said)
    return None


def measure_of_rows(edit: Editor, about: Mention | None, known: list[Field]) -> Mention | None:
    """ "Invoices over 500" is about their amounts, though `invoice_id` has the word."""
    field = field_named(about, known) if about else None
    if not (about and field and is_serial(field.column)) or about.likeness(field.name) > 0.95:
        return about
    mark = edit.plot.marks[0]
    return Mention(edit.plot.name_of(mark, mark.value) or about.quotation)
