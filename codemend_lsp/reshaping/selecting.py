"""Keeps or drops what a wish names: series, turns of a loop, columns, categories or rows."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from codemend_lsp.facts.series import role_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.reshaping import filtering, masks, sorting
from codemend_lsp.reshaping.categories import Categories, is_row
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import draws_lots
from codemend_lsp.reshaping.linking import Field, field_named, fields, missing, pieces, unlinked
from codemend_lsp.reshaping.marks import BY_CATEGORY, Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.stacking import close_up
from codemend_lsp.reshaping.transforming import as_array
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, called, literal
from codemend_lsp.tables.evaluating import Each
from codemend_lsp.understanding.reshapes import Asked, Mention


def select(edit: Editor, asked: Asked, way: str, keep: bool) -> str:
    verb = "Keep only" if keep else "Leave out"
    known = fields(edit.plot, edit.plot.marks)
    mentions = asked.named or list(asked.mentions)
    tests = list(asked.tests)
    subjects = [m for m in mentions if m.tag in (Tag.GROUP, Tag.X, Tag.Y)]
    if not tests and not any(m.tag == Tag.SERIES for m in mentions):
        subjects = []
    names = [mention for mention in mentions if mention not in subjects]
    about = subjects[-1] if subjects else None
    choice = _Choice(
        edit, [f for f in known if not about or f == field_named(about, known)] or known, keep
    )
    if (
        tests
        and not about
        and len(names) == 1
        and not choice.links(names[0])
        and tests[0].test[0] in "<>b"
    ):
        about, names = names[0], []
    if (
        not names
        and tests
        and tests[0].test == "in"
        and not about
        and choice.links(Mention(tests[0].quotation), series_only=True)
    ):
        names = [Mention(tests.pop(0).quotation)]
    for mention in [m for m in names if not choice.links(m) and m.test and m.ordinal is None]:
        names.remove(mention)
        tests.append(mention.test)  # type: ignore[arg-type]
    if not names and not tests:
        names = asked.spelled(choice.names)
    if names or not tests:
        title, rest = choice.make(names), tests
    elif tests[0].test in ("top", "bottom"):
        counted = replace(asked, numbers=(tests[0].count,))
        return keep_extreme(edit, counted, way, tests[0].test == "top", keep)
    else:
        title, rest = (
            filtering.by_test(
                edit, tests[0], subjects[0] if len(subjects) == len(tests) > 1 else about, keep
            ),
            tests[1:],
        )
    if rest:
        edit.then = partial(
            select, asked=Asked(tuple(subjects[-1:]), tuple(rest)), way=way, keep=keep
        )
    return f"{verb} {title}"


def keep_extreme(edit: Editor, asked: Asked, way: str, largest: bool, keep: bool = True) -> str:
    """Of categories; or of the lines of one table, by their totals."""
    plot = edit.plot
    if any(mark.form in BY_CATEGORY for mark in plot.marks):
        return sorting.keep_extreme(edit, asked, way, largest, keep)
    mark, count = plot.marks_of("line", "area")[0], int(next(iter(asked.numbers), 0))
    pick, loop = f"{'nlargest' if largest else 'nsmallest'}({count})", plot.loop_of(mark)
    by = mark["hue"] or (loop and called(loop.iter) == "groupby" and loop.iter.args[0])  # type: ignore[attr-defined]
    name = plot.name_of(mark, mark.values[0]) if mark.values else ""
    field = next((f for f in fields(plot, [mark]) if by and f.column.name == plot.value(by)), None)
    if not (count and keep):
        raise Unfit
    if field and field.holder.table.column(name):
        edit.derive(
            field.holder.node,
            lambda t: (
                f"{t}[{field.code(t)}.isin({t}.groupby({field.column.name!r})[{name!r}].sum().{pick}.index)]"
            ),
            "top",
        )
    elif plot.is_wide(mark) and mark.frame and not (mark.along or mark.values):
        edit.derive(mark.frame, lambda t: f"{t}[{t}.sum(numeric_only=True).{pick}.index]", "top")
    else:
        raise Unfit
    return f"Keep only the {count} series with the {'largest' if largest else 'smallest'} totals"


class _Choice:
    """All that a plot calls by a name, and the edit that shows some of it."""

    def __init__(self, edit: Editor, known: list[Field], keep: bool) -> None:
        self._edit, self._plot, self._keep = edit, edit.plot, keep
        plot = edit.plot
        self._fields = [f for f in known if f.column.values and f.column.kind != "date"]
        self._turns = dict(_turns(plot))
        self._calls = {
            m: plot.series_name(m) for m in plot.marks if not plot.loop_of(m) and m.form != "band"
        }
        self._groups = [
            Categories(edit, own)
            for own in plot.by_panel(
                m for m in plot.marks if m.form in BY_CATEGORY and m.library != "sns"
            )
        ]
        self._series = [v for values in self._turns.values() for v in values]
        self._series += [
            c
            for mark in plot.marks
            if plot.is_wide(mark) or not mark.values
            for c in plot.drawn_columns(mark)
        ]
        self._series += self._calls.values() if len(plot.marks) > 1 else []
        self.names = [*self._series, *(n for group in self._groups for n in group.names)]
        self.names += [v for f in self._fields for v in f.column.values if isinstance(v, str)]
        self.names = [
            name
            for name in dict.fromkeys(self.names)
            if isinstance(name, str | int | float) and name != ""
        ]

    def links(self, mention: Mention, series_only: bool = False) -> bool:
        names = [n for n in self.names if n in self._series] if series_only else self.names
        if mention.test:
            return all(
                any(part.likeness(name) > 0.7 for name in names) for part in mention.parts()
            ) and not any(f.column.kind == "date" for f in self._fields)
        return any(part.among(names) for part in pieces([mention], names))

    def make(self, mentions: list[Mention]) -> str:
        edit, plot = self._edit, self._plot
        chosen: list[Any] = []
        absent: list[Mention] = []
        own = self._series or self.names
        for mention in pieces(mentions, self.names):
            place = mention.ordinal
            found = mention.among(self.names) or (own[place:][:1] if place is not None else [])
            chosen += found
            absent += [] if found else [mention]
        pointed = [mark for mark in self._calls if mark.call in plot.pointed]
        if not chosen and pointed:
            self._of_calls([m for m in self._calls if (m in pointed) != self._keep])
            return "that series"
        if (
            not chosen
            and not self._keep
            and plot.pointed
            and all(call.whole and not call.result for call in plot.pointed)
        ):
            for call in plot.pointed:
                edit.remove(plot.node(call))
            return "it"
        if not chosen:
            if absent:
                missing(
                    absent[0],
                    "series or category",
                    self.names,
                    [f.holder for f in fields(plot, plot.marks)],
                )
            raise Unfit
        for mention in absent:
            unlinked(edit, mention.quotation)
        chosen = list(dict.fromkeys(chosen))
        covered = self._apply(chosen)
        if not covered:
            raise Unfit
        return ", ".join(map(str, chosen))

    def _apply(self, chosen: list[Any]) -> bool:
        edit, plot, keep = self._edit, self._plot, self._keep
        covered: set[Mark] = set()
        loops = set()
        for (loop, variable), values in self._turns.items():
            if (hit := [v for v in values if v in chosen]) and loop not in loops:
                loops.add(loop)
                covered |= {m for m in plot.marks if loop in plot.lineage.loops(m.node)}
                if len(hit) == len(values):
                    raise AlreadySo if keep else Declined("That would leave nothing to draw.")
                _skip_turns(edit, loop, variable, hit, keep)
        for own in plot.by_panel(self._calls) if len(plot.marks) > 1 else ():
            if any(self._calls[mark] in chosen for mark in own) and (
                len(own) > 1 or not keep or plot.loop_of(plot.marks[0])
            ):
                covered |= set(own)
                labelled = any(mark["label"] for mark in own)
                self._of_calls(
                    [
                        m
                        for m in own
                        if (self._calls[m] in chosen) != keep
                        and (m["label"] or not labelled or not keep)
                    ]
                )
        for mark in plot.marks:
            if mark not in covered and (
                hit := [c for c in plot.drawn_columns(mark) if c in chosen]
            ):
                covered.add(mark)
                _of_columns(edit, mark, hit, keep)
        for group in self._groups:
            hit = [name for name in group.names if name in chosen]
            if (
                hit
                and covered.isdisjoint(group.marks)
                and (group.holder is None or not self._field(chosen))
            ):
                covered |= set(group.marks)
                test = (
                    f"{'==' if keep else '!='} {hit[0]!r}"
                    if len(hit) == 1
                    else f"{'in' if keep else 'not in'} {hit!r}"
                )
                group.rearrange(
                    f"[i for i, name in enumerate({group.names_code()}) if name {test}]", True
                )
        field = self._field(chosen)
        if field and not covered and not loops:
            hit = [value for value in chosen if value in field.column.values]
            filtering.filter_table(
                edit,
                field,
                lambda s: masks.among(s, hit, keep),
                *(hit if keep and len(hit) == 1 and isinstance(hit[0], str) else ()),
            )
            filtering.follow_listed(edit, field.column, hit, keep)
            if others := [value for value in chosen if value not in hit]:
                edit.then = partial(
                    select, asked=Asked(tuple(Mention(str(v)) for v in others)), way="", keep=keep
                )
        return bool(covered or loops or field)

    def _field(self, chosen: list[Any]) -> Field | None:
        best = max(
            self._fields, key=lambda f: sum(v in f.column.values for v in chosen), default=None
        )
        return best if best and any(value in best.column.values for value in chosen) else None

    def _of_calls(self, doomed: list[Mark]) -> None:
        if not doomed:
            raise AlreadySo
        remove_marks(self._edit, doomed)


def _turns(plot: Plot) -> Iterator[tuple[tuple[ast.For, str], list[Any]]]:
    """Each loop that draws, with the names that one of its variables runs through."""
    nodes: list[ast.AST] = [*(m.node for m in plot.marks if m.form != "image"), *plot.uses]
    for loop in dict.fromkeys(loop for node in nodes for loop in plot.lineage.loops(node)):
        names = plot.follower(loop.body[0]).names
        labels = {
            n.id
            for m in plot.marks
            if m["label"]
            for n in ast.walk(m["label"])
            if isinstance(n, ast.Name)
        }  # type: ignore[arg-type]
        variables = [node.id for node in ast.walk(loop.target) if isinstance(node, ast.Name)]
        styling = {
            n.id
            for m in plot.marks
            for k in m.node.keywords
            if k.arg != "label" and isinstance(n := k.value, ast.Name)
        }
        for variable in [v for v in variables if v in labels] or [
            v for v in variables if v not in styling
        ]:
            values = names[variable].values if isinstance(names.get(variable), Each) else ()
            if values and all(isinstance(value, str | int | float) for value in values):
                yield (loop, variable), list(values)


def _skip_turns(edit: Editor, loop: ast.For, variable: str, values: list[Any], keep: bool) -> None:
    """Skips only the drawing, so that the other turns get the same random numbers."""
    plot = edit.plot
    over = loop.iter.args[0] if called(loop.iter) == "enumerate" else loop.iter  # type: ignore[attr-defined]
    listed = plot.lineage.origin(over)
    inside = set(plot.lineage.upstream(plot.roots))
    is_ours = not isinstance(over, ast.Name) or all(r in inside for r in plot.lineage.readers(over))
    is_names = isinstance(items := literal(listed), list) and all(
        isinstance(each, str) for each in items
    )
    by_place = any(
        isinstance(n, ast.Subscript)
        and isinstance(plot.value(n.slice), Each)
        and plot.value(n.slice).values[:1] == (0,)
        for n in ast.walk(loop)
    )
    others = [
        r
        for r in (plot.lineage.readers(over) if isinstance(over, ast.Name) else ())
        if r is not over and called(plot.tree.parents[r]) != "len"
    ]
    if (
        is_names
        and is_ours
        and not others
        and not by_place
        and not any(map(draws_lots, plot.lineage.upstream([loop])))
        and not _calls_own_code(plot, loop)
    ):
        for item in listed.elts:  # type: ignore[attr-defined]
            if (item.value in values) != keep:
                edit.drop(item)
        return
    drawing = {plot.tree.call_at(c.span) for c in plot.figure.calls} | set(plot.uses)
    first = next(s for s in loop.body if any(node in drawing for node in ast.walk(s)))
    test = (
        f"{'!=' if keep else '=='} {values[0]!r}"
        if len(values) == 1
        else f"{'not in' if keep else 'in'} {tuple(values)!r}"
    )
    edit.before(first, f"if {variable} {test}:\n    continue")
    for mark in plot.marks:
        if loop in plot.lineage.loops(mark.node):
            edit.sureness *= 0.6 if mark.call.panel and mark.call.panel.many else 1
            names = plot.legend_list(mark)
            if names is not None and edit.once(names):
                edit.drop(names)
                edit.keywords(mark.node, label=variable)


def _calls_own_code(plot: Plot, loop: ast.For) -> bool:
    """Which may draw random numbers."""
    own = [n for n in plot.tree.module.body if isinstance(n, ast.FunctionDef) and draws_lots(n)]
    return any(called(node) == function.name for function in own for node in ast.walk(loop))


def _of_columns(edit: Editor, mark: Mark, names: list[str], keep: bool) -> None:
    plot, old = edit.plot, edit.plot.drawn_columns(mark)
    kept = [name for name in old if (name in names) == keep]
    assert mark.frame
    if not kept or kept == old:
        raise AlreadySo if kept else Declined("That would leave nothing to draw.")
    frame = plot.lineage.origin(mark.frame)
    picked = frame.slice if isinstance(frame, ast.Subscript) and frame is mark.frame else None
    listed = mark.values[0] if mark.values else picked
    if isinstance(listed, ast.List):
        for item in listed.elts:
            if plot.value(item) in old and plot.value(item) not in kept:
                edit.drop(item)
    elif mark.values:
        edit.replace(mark.values[0], repr(kept))
    elif keep and mark.along:
        edit.keywords(mark.node, y=repr(kept))
    else:
        edit.derive(
            mark.frame,
            lambda t: (
                f"{t}[{kept!r}]"
                if keep
                else f"{t}.drop(columns={(names if names[1:] else names[0])!r})"
            ),
            "shown",
        )
    parallel = [mark[name] for name in ("color", "style", "label", "palette")] + [
        plot.legend_list(mark)
    ]
    for node in filter(None, parallel):
        if isinstance(items := plot.value(node), list):
            edit.replace(
                node, repr([item for name, item in zip(old, items, strict=False) if name in kept])
            )
        elif is_row(plot, node):
            edit.replace(
                node, f"[{plot.atom(node)}[i] for i in {[old.index(name) for name in kept]}]"
            )


def remove_marks(edit: Editor, doomed: list[Mark]) -> None:
    """With their legend entries, their bands and notes, and their part in a stack."""
    plot = edit.plot
    peers = [m for m in plot.marks if m.call.panel is doomed[0].call.panel]
    stays = [mark for mark in plot.marks if mark not in doomed and mark.form != "band"]

    def own_data(marks: list[Mark]) -> set[str]:
        nodes = (
            n
            for m in marks
            for v in m.values
            for n in ast.walk(v)
            if isinstance(n, ast.Name | ast.Subscript)
        )
        return {ast.unparse(node) for node in nodes}

    lost = own_data(doomed) - own_data(stays) - {ast.unparse(m.along) for m in stays if m.along}
    gone = [mark.call for mark in doomed]
    for call in plot.calls:
        node = plot.tree.call_at(call.span) if role_of(call) in ("mark", "draw") else None
        is_free = node and call not in gone and not any(call is mark.call for mark in stays)
        results = {each.result for each in gone if each.result}
        if (
            node
            and is_free
            and any(
                isinstance(n, ast.Name | ast.Subscript) and ast.unparse(n) in lost | results
                for n in ast.walk(node)
            )
            and not plot.lineage.loops(node)
        ):
            gone.append(call)
    for call in gone:
        if not call.whole or (call.function.startswith(("df.", "sns.")) and call.result):
            raise Unfit
        edit.remove(plot.node(call))
    for call in gone:
        _forget_result(edit, plot.tree.statement(plot.node(call)))
    names = plot.legend_list(doomed[0])
    if names is not None and isinstance(texts := plot.value(names), list | tuple):
        kept = [text for mark, text in zip(peers, texts, strict=False) if mark.call not in gone]
        edit.replace(names, repr(kept))
    bars = [mark for mark in stays if mark.form == "bar" and mark in peers]
    for mark in bars:
        _close_stack(edit, mark, [node for each in doomed for node in each.values])
    if (
        bars
        and any(mark.form == "bar" for mark in doomed)
        and not any(m["bottom"] or m["left"] for m in peers)
    ):
        edit.then = close_up if any(isinstance(m.along, ast.BinOp) for m in peers) else None


def _forget_result(edit: Editor, statement: ast.stmt) -> None:
    """Takes a removed artist out of `legend([a, b], ["A", "B"])`."""
    plot = edit.plot
    stored = {
        n.id
        for t in getattr(statement, "targets", ())
        for n in ast.walk(t)
        if isinstance(n, ast.Name)
    }
    for node in plot.tree.parents if stored else ():
        if (
            isinstance(node, ast.Name)
            and node.id in stored
            and plot.lineage.binding(node) is statement
            and isinstance(node.ctx, ast.Load)
            and not edit.is_changed(node)
        ):
            listed = plot.tree.parents[node]
            if not isinstance(listed, ast.List | ast.Tuple):
                if not isinstance(plot.tree.statement(node), ast.Expr):
                    raise Declined(f"Line {node.lineno} uses {node.id}, which that series makes.")
                edit.remove(node)
                continue
            edit.drop(node)
            call = plot.tree.parents[listed]
            call = plot.tree.parents[call] if isinstance(call, ast.keyword) else call
            names = argument(call, "labels", 1) if isinstance(call, ast.Call) else None
            if isinstance(names, ast.List | ast.Tuple):
                edit.drop(names.elts[listed.elts.index(node)])


def _close_stack(edit: Editor, mark: Mark, lost: list[ast.expr]) -> None:
    base, plot = mark["bottom"] or mark["left"], edit.plot
    if base is None or not any(
        plot.lineage.is_same(n, each) for n in plot.lineage.upstream([base]) for each in lost
    ):
        return
    below = [
        m
        for m in plot.marks[: plot.marks.index(mark)]
        if m.form == "bar" and m.call.panel is mark.call.panel and m.values[0] not in lost
    ]
    if below:
        edit.replace(
            base,
            " + ".join(
                as_array(plot, m.values[0]) if len(below) > 1 else plot.text(m.values[0])
                for m in below
            ),
        )
    else:
        edit.drop(base)


LABELS = {
    "keep-only": partial(select, keep=True),
    "leave-out": partial(select, keep=False),
    "keep-largest": partial(keep_extreme, largest=True),
    "keep-smallest": partial(keep_extreme, largest=False),
}
