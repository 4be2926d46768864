"""Draws other data of the script in the place of what a plot shows."""

from __future__ import annotations

import ast

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.reshaping import choices, guides
from codemend_lsp.reshaping.captions import (
    axis_label,
    in_words,
    label_nodes,
    lowered,
    relabel,
    retitle,
    reword,
    swapping,
    without_unit,
)
from codemend_lsp.reshaping.choices import Choice
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.linking import fields
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.reductions import reductions
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.understanding.reshapes import Asked, Mention

_STATISTICS = ("mean", "average", "median", "total", "maximum", "minimum")


def replace_data(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    said = [each for each in asked.mentions if not each.axis or len(asked.mentions) == 1]
    names = (
        name for sort in choices.sorts(plot, marks) if sort.sort != "value" for name in sort.peers
    )
    spelled = [
        m for m in asked.spelled(names) if not any(each.among([m.quotation]) for each in said)
    ]
    found = [(each, choices.chosen(edit, each, marks)) for each in said]
    if not any(choice and not choices.is_drawn(plot, marks, choice) for _, choice in found):
        found += [(each, choices.chosen(edit, each, marks)) for each in spelled]
    old = [choice for _, choice in found if choice and choices.is_drawn(plot, marks, choice)]
    new = [(mention, choice) for mention, choice in found if choice and choice not in old]
    for mention in (each for each, choice in found if not new and not choice):
        choices.choice_of(edit, mention, marks)
    if not new:
        raise AlreadySo if old else Unfit
    titles = []
    for mention, choice in new:
        named = next((each.name for each in old if each.name in choice.peers), "")
        titles.append(_replace(edit, mention, choice, named))
    return f"Plot {', '.join(titles)}"


def _replace(edit: Editor, mention: Mention, choice: Choice, old: str) -> str:
    """`old` is what the wish says is to go, if it does."""
    plot, mark = edit.plot, edit.plot.marks[0]
    along = plot.column(mark, mark.along).name or (
        plot.name_of(mark, mark.along) if mark.along else ""
    )
    kinds = [field.column.kind for field in fields(plot, plot.marks) if field.name == choice.name]
    is_key = mention.tag in (Tag.X, Tag.GROUP) and mark.form not in ("histogram", "bar")
    is_along = old == along if old else is_key or kinds[:1] in (["category"], ["date"])
    is_along = is_along and choice.is_quantity
    role = "x" if is_along else "y"
    if (
        mark.library == "df"
        and choice.sort == "column"
        and not (along if is_along else plot.name_of(mark, mark.value) in choice.peers or old)
    ):
        edit.keywords(mark.node, **{role: repr(choice.name)})
        return f"against {choice.name}" if is_along else choice.name
    nodes = plot.lineage.upstream(filter(None, (*mark.values, mark.frame)))
    others = [name for _, name in choices.places(plot, nodes, choice) if name != along]
    own = plot.name_of(mark, mark.value)
    old = old or (along if is_along else own if own in others else next(iter(others), ""))
    _swap(edit, choice, old, is_along)
    return f"{choice.name} instead of {old}"


def _swap(edit: Editor, choice: Choice, old: str, is_along: bool) -> None:
    plot, marks = edit.plot, edit.plot.marks
    root = plot.root(marks[0])
    # A table that has the new column already stays as it is made.
    stop = (
        root.node if root and choice.sort == "column" and root.table.column(choice.name) else None
    )
    nodes = plot.lineage.upstream(plot.roots, stop)
    texts = {
        n
        for m in marks
        for what in ("xlabel", "ylabel", "title")
        for n in label_nodes(plot, m, what)
    }
    texts |= {label for mark in marks if (label := mark["label"])}
    if choice.sort == "variable":
        nodes = [node for each in plot.roots for node in ast.walk(each)]
    found = [n for n, name in choices.places(plot, nodes, choice) if name == old and n not in texts]
    if not found:
        raise Unfit
    for node in found:
        edit.replace(node, choices.spelled(plot, node, choice.name))
    name = (choice.is_quantity and in_words(choice.name)) or choice.name
    words = swapping({old: name, in_words(old): name})
    own = [mark for mark in marks if any(map(edit.has_reached, mark.data))]
    for mark in own if not is_along else ():
        if isinstance(plot.value(mark["label"]), str):
            reword(edit, mark["label"], lambda text: words(text) if words(text) != text else name)
        if mark.errors and not edit.has_reached(mark.errors):
            raise Declined("The error bars belong to the present data, and would not fit.")
    is_listed = any(isinstance(plot.tree.parents[node], ast.List | ast.Tuple) for node in found)
    if choice.is_quantity and (is_along or (own == marks and not is_listed)):
        _rename_axis(edit, marks, old, name, is_along)
    retitle(edit, marks, words)


def _rename_axis(edit: Editor, marks: list[Mark], old: str, name: str, is_along: bool) -> None:
    plot, mark = edit.plot, marks[0]
    axis = mark.along_axis if is_along else mark.value_axis
    before = without_unit(axis_label(plot, mark, axis))
    first, _, rest = before.partition(" ")
    is_summary = first.lower() in _STATISTICS and first.lower() not in old.lower()
    is_summary = is_summary and bool(reductions(plot, mark) or mark.library == "sns")
    relabel(
        edit, marks, axis, lambda _: f"{first} {lowered(name)}" if is_summary else name, add=False
    )
    retitle(edit, marks, swapping({rest if is_summary else before: name, old: name}))
    if is_along:
        for each in marks:
            edit.keywords(each.node, order=None)
        if any(names and not edit.has_reached(names) for *_, names in plot.tick_names(mark)):
            raise Declined("The ticks are named in a list, which would no longer fit.")
    guides.follow(edit, marks, axis, None)


LABELS = {"replace-data": replace_data}
