"""Keeps or drops what a wish names: series, turns of a loop, columns, categories or rows."""

from __future__ import annotations

import ast
from dataclasses import replace
from functools import partial
from typing import Any

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.reshaping import cells, filtering, masks, qualifiers, removing, whole_series
from codemend_lsp.reshaping.bundles import bundles
from codemend_lsp.reshaping.callers import callers_of
from codemend_lsp.reshaping.categories import of_each_panel
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.largest import keep_extreme
from codemend_lsp.reshaping.linking import (
    Field,
    field_named,
    fields,
    missing,
    names_on,
    pieces,
    unlinked,
    variable_named,
)
from codemend_lsp.reshaping.marks import BY_CATEGORY, Mark
from codemend_lsp.reshaping.turns import named_turns
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.understanding.charts.spelling import name_words
from codemend_lsp.understanding.reshapes import Asked, Mention
from codemend_lsp.understanding.row_tests import RowTest
from codemend_lsp.understanding.units import unit_said

_OF_COLUMNS = (Tag.GROUP, Tag.X, Tag.Y)
_IMPLIED = 0.8  # how sure a reading is that takes a plural for the bars


def select(edit: Editor, asked: Asked, way: str, keep: bool) -> str:
    """One step does the names, or one test. Any further tests follow on the edited script."""
    known = fields(edit.plot, edit.plot.marks)
    asked = qualifiers.without_named_ends(qualifiers.without_row_nouns(asked, known), known)
    choice = _Choice(edit, known, keep, asked)
    asked = _with_coded_values(_with_whole_names(asked, choice, known), choice, known)
    names, tests, subjects = _sorted_out(asked, choice, known)
    own = (
        name for name in names if not asked.counted or name.likeness(asked.counted.quotation) < 0.9
    )
    if keep and not any(map(choice.has, own)) and _counts_categories(edit, asked):
        edit.doubt(_IMPLIED)
        return keep_extreme(edit, replace(asked, tests=(), mentions=()), way, largest=True)
    about = next(iter(subjects) if len(subjects) == len(tests) else reversed(subjects), None)
    flag = qualifiers.flag_in(asked, [m for m in (*subjects, *names) if not choice.has(m)], known)
    if numbered := numbered_column(edit, asked):
        title, tests = _by_number(edit, asked, *numbered, keep), []
    elif valued := qualifiers.counted_column(asked, known):
        rest = replace(asked, mentions=tuple(filter(choice.has, asked.mentions)))
        title = _by_number(edit, rest, *valued, keep)
    elif flag and qualifiers.is_untested(flag, [] if asked.drops_by_denial else names, tests):
        others = [m for m in names if choice.has(m) and not field_named(m, [flag.field])]
        others += [m for m in subjects if tests and not field_named(m, [flag.field])]
        others += filter(None, (_subject(edit, asked, t, known) for t in tests if not others))
        title, tests = _by_flag(edit, flag, Asked(tuple(others), tuple(tests)), keep), []
    elif names or not tests:
        choice.narrow(field_named(about, known) if about else None)
        title = choice.make(names)
    elif (test := tests.pop(0)).test in ("top", "bottom") and not test.is_percent:
        counted = replace(asked, tests=(), numbers=(test.count,))
        return keep_extreme(edit, counted, way, test.test == "top", keep)
    else:
        about = about or _subject(edit, asked, test, known)
        about = about or qualifiers.hinted_date(asked, test, known)
        about = qualifiers.measure_of_rows(edit, about, known)
        if about and not known and _is_noun_for_bars(edit, about):
            edit.doubt(_IMPLIED)
            about = None
        title = "" if about else qualifiers.by_rows(edit, asked, test, known, keep)
        title = title or whole_series.by_test(edit, asked, test, about, keep)
        title = title or filtering.by_test(edit, test, about, keep)
    if tests:
        edit.then = partial(
            select,
            asked=replace(asked, mentions=(*choice.later, *subjects[-1:]), tests=tuple(tests)),
            way=way,
            keep=keep,
        )
    return f"{'Keep only' if keep else 'Leave out'} {title}"


def numbered_column(edit: Editor, asked: Asked) -> tuple[Mention, RowTest] | None:
    """ "Trial 3" is the rows with that number in a column, unless a series is called so."""
    tests = filter(None, (*asked.tests, asked.unmarked_test))
    if any(test.test != "in" or test.dates for test in tests):
        return None
    for word, test in asked.numbered():
        known = fields(edit.plot, edit.plot.marks)
        choice = _Choice(edit, known, True, asked)
        names = [field.name for field in known if field.column.kind == "number"]
        is_series = choice.has_series(Mention(f"{word.quotation} {test.quotation}"))
        is_name = any(Mention(word.quotation + test.quotation).likeness(n) > 0.95 for n in names)
        if word.among(names) and not (is_series or is_name or choice.has_turns(test.numbers)):
            return word, test
    return None


def _by_number(edit: Editor, asked: Asked, word: Mention, test: RowTest, keep: bool) -> str:
    """Whatever else is named follows on the edited script."""
    words = {word.quotation, *test.quotation.replace(",", " ").split()}
    others = tuple(m for m in asked.named if words.isdisjoint(m.quotation.split()))
    if others := tuple(m for m in others if asked.spelled([m.quotation])):
        edit.then = partial(select, asked=Asked(others), way="", keep=keep)
    return filtering.by_test(edit, test, word, keep)


def _with_whole_names(asked: Asked, choice: _Choice, known: list[Field]) -> Asked:
    """Of a name that the wish spells, the model may mark only a word, or its words apart."""
    columns = [field.name for field in known if asked.tests]
    for whole in asked.spelled([*columns, *choice.names]):
        words = {*name_words(whole.quotation)}
        own = [m for m in asked.mentions if {*name_words(m.quotation)} < words]
        if own and not any(m.likeness(name) > 0.95 for m in own for name in choice.names):
            tag = Tag.GROUP if whole.quotation in columns else own[0].tag
            others = (mention for mention in asked.mentions if mention not in own)
            asked = replace(asked, mentions=(*others, replace(whole, tag=tag)))
    return asked


def _with_coded_values(asked: Asked, choice: _Choice, known: list[Field]) -> Asked:
    """A column of initials has "males" as M."""
    coded = [f for f in known if all(len(str(v)) == 1 for v in f.column.values or [""])]

    def decoded(mention: Mention) -> Mention:
        is_open = not (choice.has(mention) or mention.among(field.name for field in known))
        field = field_named(mention, coded) if coded and is_open else None
        codes = map(str, field.column.values if field else ())
        initial = mention.quotation[:1].lower()
        return next((Mention(code) for code in codes if code.lower() == initial), mention)

    return replace(asked, mentions=tuple(map(decoded, asked.mentions)))


def _counts_categories(edit: Editor, asked: Asked) -> bool:
    """Whether its number stands before a word for the bars or slices, as in "four shops"."""
    plot, noun = edit.plot, asked.counted
    if noun is None or unit_said(noun.quotation) or any(test.test != "in" for test in asked.tests):
        return False
    marks = [mark for mark in plot.marks if mark.form in BY_CATEGORY]
    if not marks or asked.unmarked_test or plot.column(marks[0], marks[0].along).kind == "number":
        return False
    return not noun.among(names_on(plot, marks[0], along=False))


def _subject(edit: Editor, asked: Asked, test: RowTest, known: list[Field]) -> Mention | None:
    """A column, variable or axis that stands just before a comparison, though it is not marked."""
    plot = edit.plot
    axes = [n for m in plot.marks[:1] for side in (True, False) for n in names_on(plot, m, side)]
    said = asked.around(test) if test.is_bound else []
    found = (
        mention
        for names in ([field.name for field in known], axes)
        for mention in said
        if mention.axis or any(mention.likeness(name) > 0.8 for name in names)
    )
    return next(found, None)


def _is_noun_for_bars(edit: Editor, about: Mention) -> bool:
    """As in "shops with under 50", where the script has nothing of that name."""
    plot, marks = edit.plot, edit.plot.marks
    if not any(mark.form in ("bar", "pie") for mark in marks):
        return False
    names = [
        name for mark in marks for side in (True, False) for name in names_on(plot, mark, side)
    ]
    return not (about.axis or about.among(names) or variable_named(plot, about, marks[0]))


def _by_flag(edit: Editor, flag: qualifiers.Flag, rest: Asked, keep: bool) -> str:
    """What is kept may be narrowed in turn. Dropping in turn would drop too much."""
    if keep and (rest.mentions or rest.tests):
        edit.then = partial(select, asked=rest, way="", keep=True)
    else:
        for words in (*(m.quotation for m in rest.mentions), *(t.quotation for t in rest.tests)):
            unlinked(edit, words)
    return qualifiers.by_flag(edit, flag, keep)


def _sorted_out(
    asked: Asked, choice: _Choice, known: list[Field]
) -> tuple[list[Mention], list[RowTest], list[Mention]]:
    """The names to choose, the tests, and the columns that they are about.

    The model's marks say which is which, unless the script has the words as something else.
    """
    names, subjects, tests = list[Mention](), list[Mention](), list[RowTest]()
    for test in asked.tests:
        said = Mention(test.quotation)
        if not test.is_bound and choice.has_series(said):
            names.append(said)
        else:
            tests.append(test)
    for mention in asked.named or asked.mentions:
        is_subject = mention.tag in _OF_COLUMNS and bool(tests) and not choice.has_category(mention)
        if not is_subject and choice.takes_as_name(mention):
            names.append(mention)
        elif not is_subject and mention.test:
            tests.append(mention.test)
        elif is_subject or field_named(mention, known) or any(t.test[0] in "<>" for t in tests):
            subjects.append(mention)
        else:
            names.append(mention)
    bare = None if tests else asked.unmarked_test
    is_range = bare and bare.test == "between" and bare.dates
    if bare and is_range and all(m.quotation.lower() in bare.quotation.lower() for m in names):
        return [], [bare], subjects
    if not (tests or any(map(choice.takes_as_name, names)) or choice.pointed):
        if bare:
            spelled = asked.spelled(field.name for field in known if not field.is_index)
            return [], [bare], subjects or (spelled if bare.test[0] in "<>" else [])
        names = (asked.spelled(choice.names) or names) if names else asked.hinted(choice.names)
    return asked.listed(names, choice.names), tests, subjects


class _Choice:
    """All that a plot calls by a name, and the edit that shows some of it."""

    def __init__(self, edit: Editor, known: list[Field], keep: bool, asked: Asked) -> None:
        self._edit, self._plot, self._known, self._keep = edit, edit.plot, known, keep
        self._asked = asked
        plot, marks = edit.plot, edit.plot.marks
        self.pointed = plot.pointed
        self.later: tuple[Mention, ...] = ()  # values of another column, for the next step
        self._fields = [each for each in known if each.column.kind == "category"]
        self._turns = dict(named_turns(plot))
        self._bundles = bundles(plot)
        self._callers = callers_of(plot, marks[0]) if marks else []
        single = [mark for mark in marks if not plot.loop_of(mark) and mark.form != "band"]
        self._calls = {mark: plot.series_name(mark) for mark in single if len(marks) > 1}
        self._groups = [each for each in of_each_panel(edit) if each.first.library != "sns"]
        tables = [mark for mark in marks if plot.is_wide(mark) or not mark.values]
        self._series = [
            *(value for values in self._turns.values() for value in values),
            *(column for mark in tables for column in plot.drawn_columns(mark)),
            *(name for bundle in self._bundles for name in bundle.names),
            *(caller.name for caller in self._callers),
            *self._calls.values(),
        ]

    def takes_as_name(self, mention: Mention) -> bool:
        """ "v3" beside a series called v2 is one, though it is not there and holds a number."""
        if self.has(mention) or mention.ordinal is not None:
            return True
        is_column = any(mention.likeness(field.name) > 0.95 for field in self._known)
        return not is_column and any(map(mention.is_sibling_of, self.names))

    @property
    def _categories(self) -> list[Any]:
        drawn = (name for group in self._groups for name in group.names)
        return [*drawn, *(value for field in self._fields for value in field.column.values)]

    @property
    def names(self) -> list[Any]:
        every = (
            each for each in (*self._series, *self._categories) if type(each) in (str, int, float)
        )
        return [name for name in dict.fromkeys(every) if name != ""]

    def narrow(self, field: Field | None) -> None:
        """To the values of one column."""
        self._fields = [field] if field in self._fields and field else self._fields

    def has_series(self, mention: Mention) -> bool:
        """As "2023" and "First class" may be, though they read as tests."""
        names = [*self._series, *(n for n in self._categories if isinstance(n, str))]
        least = 0.7 if mention.test and mention.test.numbers else 0.9
        return all(any(part.likeness(n) > least for n in names) for part in mention.parts())

    def has_turns(self, numbers: tuple[float, ...]) -> bool:
        return any(all(n in values for n in numbers) for values in self._turns.values())

    def has_category(self, mention: Mention) -> bool:
        return any(mention.likeness(name) > 0.9 for name in self._categories if type(name) is str)

    def has(self, mention: Mention) -> bool:
        if mention.test and mention.test.dates:
            return self.has_series(mention)
        return any(part.among(self.names) for part in pieces([mention], self.names))

    def make(self, mentions: list[Mention]) -> str:
        chosen: list[Any] = []
        absent: list[Mention] = []
        for mention in pieces(mentions, self.names):
            place, own = mention.ordinal, self._series or self.names
            found = mention.among(self.names) or (own[place:][:1] if place is not None else [])
            chosen += found
            absent += [] if found else [mention]
        # "Red" is the line of that colour, and not the one whose name ends in it: "measured".
        is_alike = any(m.likeness(name) > 0.7 for m in mentions for name in chosen)
        is_other = any(n in chosen and m.call not in self.pointed for m, n in self._calls.items())
        if self.pointed and (not chosen or (is_other and len(mentions) == 1 and not is_alike)):
            return self._of_pointed()
        if not chosen and cells.is_heatmap(self._edit) and not self._known:
            raise Declined("Rows and columns can be dropped only where a DataFrame is drawn.")
        if not chosen:
            raise (
                missing(absent[0], "series or category", self.names, self._known)
                if absent
                else Unfit
            )
        for mention in absent:
            unlinked(self._edit, mention.quotation)
        self._apply(chosen := list(dict.fromkeys(chosen)))
        done = (str(name) for name in chosen if Mention(str(name)) not in self.later)
        return ", ".join(done) or "that series"

    def _of_pointed(self) -> str:
        marks = self._plot.marks
        if any(self._plot.lineage.loops(self._plot.node(call)) for call in self.pointed):
            raise Unfit
        if not self._keep and all(mark.call in self.pointed for mark in marks) and marks:
            raise Declined(removing.NOTHING_LEFT)
        if any(mark.call in self.pointed for mark in marks):
            removing.remove_marks(
                self._edit, [m for m in marks if (m.call in self.pointed) != self._keep]
            )
        elif self._keep:
            raise Unfit
        else:
            removing.remove_calls(self._edit, self.pointed)
        return "that series"

    def _apply(self, chosen: list[Any]) -> None:
        """Each mark is changed in the first way that reaches it."""
        edit, plot, keep = self._edit, self._plot, self._keep
        if cells.is_square(edit):
            cells.choose(edit, chosen, keep)
            return
        if any(caller.name in chosen for caller in self._callers):
            doomed = [caller for caller in self._callers if (caller.name in chosen) != keep]
            if doomed == self._callers:
                raise Declined(removing.NOTHING_LEFT)
            for caller in doomed:
                edit.remove(caller.node)
            return
        loops = self._of_loops(chosen)
        covered = {m for m in plot.marks if any(lp in loops for lp in plot.lineage.loops(m.node))}
        for bundle in (each for each in self._bundles if {*each.names} & {*chosen}):
            places = [at for at, name in enumerate(bundle.names) if (name in chosen) == keep]
            if not places:
                raise Declined(removing.NOTHING_LEFT)
            covered.add(bundle.mark)
            bundle.take(edit, places)
        covered |= self._of_calls(chosen)
        for mark in plot.marks:
            if mark not in covered and (
                hit := [c for c in plot.drawn_columns(mark) if c in chosen]
            ):
                covered.add(mark)
                removing.of_columns(edit, mark, hit, keep)
        field = qualifiers.holder_of(edit, self._asked, chosen, self._fields)
        rows = [value for value in chosen if field and value in field.column.values]
        for group in self._groups:
            hit = [name for name in group.names if name in chosen]
            if hit and covered.isdisjoint(group.marks) and not (group.holder and rows):
                covered |= set(group.marks)
                names, test = group.names_code(), removing.comparison(hit, keep)
                group.rearrange(f"[i for i, name in enumerate({names}) if name {test}]", True)
        if covered or loops:
            self._of_other_panels(covered, chosen)
            return
        if not (field and rows):
            raise Unfit
        if len(sides := cells.both_sides(edit, rows)) == 2:
            cells.choose_rows(edit, sides, rows, keep)
            return
        wishes = [str(rows[0])] if keep and len(rows) == 1 and str(rows[0])[2:] else []
        masking = partial(masks.among, values=rows, keep=keep)
        filtering.filter_everywhere(edit, field, masking, *wishes)
        filtering.follow_listed(edit, field.column, rows, keep)
        self.later = tuple(Mention(str(value)) for value in chosen if value not in rows)
        if self.later:
            edit.then = partial(select, asked=Asked(self.later), way="", keep=keep)

    def _of_other_panels(self, covered: set[Mark], chosen: list[Any]) -> None:
        """Those that have the same names as values of a column."""
        plot, reached = self._plot, [mark.call.panel for mark in covered]
        for mark in (m for m in plot.marks if reached and not plot.touches(m.call.panel, reached)):
            groups = (f for f in fields(plot, [mark]) if f.column.kind == "category")
            field = next((f for f in groups if {*chosen} & {*f.column.values}), None)
            if field and field.column.distinct > 1 and not self._edit.has_reached(mark.node):
                rows = [value for value in chosen if value in field.column.values]
                masking = partial(masks.among, values=rows, keep=self._keep)
                filtering.filter_table(self._edit, field, masking)
                filtering.follow_listed(self._edit, field.column, rows, self._keep)

    def _of_loops(self, chosen: list[Any]) -> set[ast.For]:
        loops: set[ast.For] = set()
        for (loop, variable), values in self._turns.items():
            hit = [value for value in values if value in chosen]
            if len(hit) == len(values):
                raise AlreadySo if self._keep else Declined(removing.NOTHING_LEFT)
            if hit and loop not in loops:
                loops.add(loop)
                removing.skip_turns(self._edit, loop, variable, hit, self._keep)
        return loops

    def _of_calls(self, chosen: list[Any]) -> set[Mark]:
        covered: set[Mark] = set()
        for own in self._plot.by_panel(self._calls):
            named = [mark for mark in own if self._calls[mark] in chosen]
            # Among labelled series, one without a label is a fit or a guide.
            series = [mark for mark in own if mark["label"]] or own
            if named and (len(own) > 1 or not self._keep):
                covered |= set(own)
                doomed = [mark for mark in series if mark not in named] if self._keep else named
                removing.remove_marks(self._edit, doomed)
        return covered


def keep_only(edit: Editor, asked: Asked, way: str) -> str:
    known = fields(edit.plot, edit.plot.marks)
    if qualifiers.denies_values(asked, known):
        return select(edit, replace(asked, drops_by_denial=True), way, keep=False)
    return select(edit, qualifiers.with_unmarked_values(asked, known), way, keep=True)


def rank(edit: Editor, asked: Asked, way: str, largest: bool) -> str:
    """With no count, "the high ones" may be a value of a column, which the model cannot see."""
    known = fields(edit.plot, edit.plot.marks)
    values = asked.spelled(v for field in known for v in field.column.values if isinstance(v, str))
    if values and not any(number > 1 for number in asked.numbers):
        return select(edit, Asked(tuple(values)), way, keep=True)
    if qualifiers.counted_column(asked, known):
        return select(edit, asked, way, keep=True)
    return keep_extreme(edit, asked, way, largest)


LABELS = {
    "keep-only": keep_only,
    "leave-out": partial(select, keep=False),
    "keep-largest": partial(rank, largest=True),
    "keep-smallest": partial(rank, largest=False),
}
