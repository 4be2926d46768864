"""Draws other data of the script in the place of what a plot shows."""

from __future__ import annotations

import ast
import re

from codemend_lsp.ranking.labels import Tag
from codemend_lsp.reshaping import choices, guides
from codemend_lsp.reshaping.callers import callers_of
from codemend_lsp.reshaping.captions import (
    as_label,
    axis_label,
    in_words,
    is_only_unit,
    label_nodes,
    legends,
    lowered,
    relabel,
    retitle,
    reword,
    swapping,
    without_unit,
)
from codemend_lsp.reshaping.choices import Choice
from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.formulas import Label
from codemend_lsp.reshaping.lineage import calls_in, spine
from codemend_lsp.reshaping.linking import fields, in_full
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.reductions import drop_filling, reductions, statistic_in
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.basics import UNKNOWN, Span
from codemend_lsp.syntax.tree import argument, called
from codemend_lsp.understanding.charts.likeness import of_words
from codemend_lsp.understanding.charts.linking import is_additive
from codemend_lsp.understanding.charts.spelling import name_words
from codemend_lsp.understanding.reshapes import Asked, Mention

_SHORTENED = 0.7  # the likeness of a word and its abbreviation
_STATISTICS = ("mean", "average", "median", "total", "sum", "maximum", "minimum")


def replace_data(edit: Editor, asked: Asked, way: str) -> str:
    plot, marks = edit.plot, edit.plot.marks
    if not marks:
        raise Unfit
    if title := _replace_family(edit, asked):
        return title
    asked = in_full(asked, (field.name for field in fields(plot, marks)))
    said = [each for each in asked.mentions if not each.axis or len(asked.mentions) == 1]
    names = [
        name for sort in choices.sorts(plot, marks) if sort.sort != "value" for name in sort.peers
    ]
    spelled = [
        m for m in asked.hinted(names) if not any(each.among([m.quotation]) for each in said)
    ]
    found = [(each, choices.chosen(edit, each, marks)) for each in said]
    if not any(choice and not choices.is_drawn(plot, marks, choice) for _, choice in found):
        found += [(each, choices.chosen(edit, each, marks)) for each in spelled]
    drawn = [plot.name_of(m, node) for m in marks for node in (m.along, *m.values) if node]
    for word in asked.hinted(drawn) if len(found) == 1 else ():  # "time" for `time_ms`
        if word.quotation not in found[0][0].quotation:
            found.append((word, choices.chosen(edit, word, marks)))
    old = [choice for _, choice in found if choice and choices.is_used(plot, marks, choice)]
    if all(choice in old for _, choice in found if choice):  # a key is to take another place
        old = [choice for choice in old if choices.is_drawn(plot, marks, choice)]
    new = [(mention, choice) for mention, choice in found if choice and choice not in old]
    new = list({choice: (mention, choice) for mention, choice in new}.values())
    for mention in (each for each, choice in found if not new and not choice):
        choices.choice_of(edit, mention, marks)
    if not new:
        raise AlreadySo if old else Unfit
    titles = []
    for mention, choice in new:
        named = next((each.name for each in old if each.name in choice.peers), "")
        titles.append(_replace(edit, mention, choice, named))
    return f"Plot {', '.join(titles)}"


def _replace_family(edit: Editor, asked: Asked) -> str:
    """Series such as `loss` and `val_loss` become `acc` and `val_acc` together. Else gives ""."""
    plot, marks = edit.plot, edit.plot.marks
    drawn = list(dict.fromkeys(plot.name_of(mark, mark.value) for mark in marks))
    shared = set.intersection(*(set(name.split("_")) for name in drawn))
    if len(drawn) < 2 or len(shared) != 1:
        return ""
    (old,) = shared
    for sort in choices.sorts(plot, marks):
        words = {word for peer in sort.peers for word in str(peer).split("_")} - {old}
        whole = [
            w for w in sorted(words) if all(_with_word(n, old, w) in sort.peers for n in drawn)
        ]
        found = [(said, new) for said in asked.named for new in said.among(whole)]
        if found and not any(said.likeness(name) > 0.95 for said, _ in found for name in drawn):
            _swap_family(edit, sort._replace(name=found[0][1]), drawn, old, found[0][0])
            return f"Plot {found[0][1]} instead of {old}"
    return ""


def _swap_family(edit: Editor, new: Choice, drawn: list[str], old: str, said: Mention) -> None:
    plot, marks = edit.plot, edit.plot.marks
    texts = {mark["label"] for mark in marks}
    for node, name in choices.places(plot, plot.lineage.upstream(plot.roots), new):
        if name in drawn and node not in texts:
            edit.replace(node, choices.spelled(plot, node, _with_word(name, old, new.name)))
    noun = new.name if " " in said.quotation else said.quotation
    rename = _renaming(old, noun)
    for label in texts:
        reword(edit, label, lambda text: rename(_with_word(text, old, new.name)))
    _rename_axis(edit, marks, old, in_words(noun), is_along=False)
    retitle(edit, marks, rename)


def _with_word(name: str, old: str, new: str) -> str:
    return "_".join(new if word == old else word for word in name.split("_"))


def _replace(edit: Editor, mention: Mention, choice: Choice, old: str) -> str:
    """`old` is what the wish says is to go, if it does."""
    plot, mark = edit.plot, edit.plot.marks[0]
    along = plot.column(mark, mark.along).name or (
        plot.name_of(mark, mark.along) if mark.along else ""
    )
    kinds = [field.column.kind for field in fields(plot, plot.marks) if field.name == choice.name]
    is_key = mention.tag in (Tag.X, Tag.GROUP) and mark.form not in ("histogram", "bar")
    if old and old != along and kinds[:1] == ["category"] and choice.sort == "column":
        swap_key(edit, choice, old)
        return f"{choice.name} instead of {old}"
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
    # A summary's own columns, such as "mean", are no choice beside those of its source.
    beside = [f.holder for f in fields(plot, plot.marks) if f.name == choice.name]
    if choice.sort == "column" and beside:
        numbers = {c.name for c in beside[0].columns if c.kind in ("number", "unknown")}
        keys = {n for node, n in choices.places(plot, nodes, choice) if choices.is_key(plot, node)}
        others = [name for name in others if name in numbers - keys]
    own = plot.name_of(mark, mark.value)
    is_combined = calls_in(nodes, "pipe") and len(set(others)) > 1
    edit.doubt(0.6 if is_combined and not (old or is_along) else 1)  # either may be meant
    old = old or (along if is_along else own if own in others else next(iter(others), ""))
    _swap(edit, choice, old, is_along)
    _doubt_sums(edit, choice, old)
    return f"{choice.name} instead of {old}"


def _doubt_sums(edit: Editor, choice: Choice, old: str) -> None:
    """Ratings in the place of sales would be added up as those were."""
    plot, mark = edit.plot, edit.plot.marks[0]
    amounts = {f.name: f.column for f in fields(plot, [mark]) if f.column.kind == "number"}
    if not (old in amounts and choice.name in amounts and is_additive(amounts[old])):
        return
    is_summed = any(statistic_in(plot, call, mark) == "sum" for call in reductions(plot, mark))
    if is_summed and not is_additive(amounts[choice.name]):
        edit.remarks.append("still as a sum")
        edit.doubt(0.65)


def _swap(edit: Editor, choice: Choice, old: str, is_along: bool) -> None:
    plot, marks = edit.plot, edit.plot.marks
    root = plot.root(marks[0])
    # A table that has the new column already stays as it is made.
    has_it = root and not root.series and choice.sort == "column" and root.table.column(choice.name)
    stop = root.node if root and has_it else None
    nodes = plot.lineage.upstream(plot.roots, stop)
    texts = {
        n
        for m in marks
        for what in ("xlabel", "ylabel", "title")
        for n in label_nodes(plot, m, what)
    }
    texts |= {label for mark in marks if (label := mark["label"])}
    if choice.sort == "variable":
        given = [caller.node for caller in callers_of(plot, marks[0])]
        nodes = [node for each in given or plot.roots for node in ast.walk(each)]
    found = [n for n, name in choices.places(plot, nodes, choice) if name == old and n not in texts]
    if not found:
        raise Unfit
    for node in found:
        edit.replace(node, choices.spelled(plot, node, choice.name))
    if is_along:
        _leave_values_of(edit, nodes, choice, old)
        if any(f.name == choice.name and f.column.kind != "date" for f in fields(plot, marks)):
            drop_filling(edit)
    name = (choice.is_quantity and as_label(choice.name)) or choice.name
    words = _renaming(old, without_unit(name)) if choice.is_quantity else swapping({old: name})
    own = [mark for mark in marks if any(map(edit.has_reached, mark.data))]
    for mark in own if not is_along else ():
        if isinstance(plot.value(mark["label"]), str):
            reword(edit, mark["label"], lambda text: words(text) if words(text) != text else name)
        if mark.errors and not edit.has_reached(mark.errors):
            raise Declined("The error bars belong to the present data, and would not fit.")
    lists = (
        up for node in found if isinstance(up := plot.tree.parents[node], ast.List | ast.Tuple)
    )
    is_listed = any(  # the pair in `loc[rows, "a"]` is no list
        isinstance(each, ast.List) or not isinstance(plot.tree.parents[each], ast.Subscript)
        for each in lists
    )
    if choice.is_quantity and (is_along or (own == marks and not is_listed)):
        _rename_axis(edit, marks, old, name, is_along)
    retitle(edit, marks, words)


def _renaming(old: str, new: str) -> Label:
    """Also where a text spells out what the column's name shortens, as "dept" does."""
    swap, first = swapping({old: new, in_words(old): new}), name_words(old)[0]
    own = "|".join(map(re.escape, name_words(old)))  # "by plan" for Plan Name

    def label(text: str) -> str:
        longer = [w for w in name_words(text) if len(w) > len(first) > 2 and w[0] == first[0]]
        alike = [word for word in longer if of_words(word, first) > _SHORTENED]
        alike = alike or re.findall(rf"(?i)(?<=\bby )(?:{own})\b(?! \w)", text)
        return swap(text) if swap(text) != text else swapping(dict.fromkeys(alike, new))(text)

    return label


def swap_key(edit: Editor, choice: Choice, old: str) -> None:
    """The column that tells the series apart, or a pivot's columns."""
    plot, marks = edit.plot, edit.plot.marks
    nodes = plot.lineage.upstream(plot.roots)
    keys = [n for n, name in choices.places(plot, nodes, choice) if name == old]
    if not (keys := [node for node in keys if choices.is_key(plot, node)]):
        raise Unfit
    for node in keys:
        edit.replace(node, choices.spelled(plot, node, choice.name))
    _leave_values_of(edit, nodes, choice, old)
    name = in_words(choice.name)
    for mark in marks:
        is_listed = not isinstance(plot.value(mark["palette"]), str)
        edit.keywords(mark.node, hue_order=None, **({"palette": None} if is_listed else {}))
        for title in (argument(legend, "title") for legend in legends(plot, mark)):
            reword(edit, title, lambda _: name)
        if mark.form == "image":
            relabel(edit, [mark], "x", lambda _: name, add=False)
    retitle(edit, marks, _renaming(old, name))


def _leave_values_of(edit: Editor, nodes: list[ast.AST], choice: Choice, old: str) -> None:
    """Lists of the old key's values go. Where the new key is in use, the two change places."""
    plot = edit.plot
    for key, name in choices.places(plot, nodes, choice):
        if name == choice.name and choices.is_key(plot, key):
            edit.replace(key, choices.spelled(plot, key, old))
    values = {v for f in fields(plot, plot.marks) if f.name == old for v in f.column.values}
    for node in nodes:
        if isinstance(node, ast.Call) and called(node) == "reindex":
            picks = [*node.args, *(keyword.value for keyword in node.keywords)]
        else:
            picks = [node.slice] if isinstance(node, ast.Subscript) else []
        for picked in (each for each in map(plot.value, picks) if each is not UNKNOWN):
            is_list = isinstance(picked, list)
            if values.isdisjoint(
                v for v in (picked if is_list else [picked]) if isinstance(v, str)
            ):
                continue
            if not is_list:
                raise Declined(f"The script picks {picked!r}, which {choice.name} does not have.")
            chain = spine(node)  # type: ignore[arg-type]
            table = chain[2] if isinstance(chain[1], ast.Attribute) else chain[1]
            edit.replace(Span(plot.tree.span(table).end, plot.tree.span(node).end), "")


def _rename_axis(edit: Editor, marks: list[Mark], old: str, name: str, is_along: bool) -> None:
    plot, mark = edit.plot, marks[0]
    axis = ("y" if mark.form == "image" else mark.along_axis) if is_along else mark.value_axis
    before = without_unit(axis_label(plot, mark, axis))
    first, _, rest = before.partition(" ")
    if rest.startswith("of "):  # "Sum of rain"
        first, rest = f"{first} of", rest.removeprefix("of ")
    is_summary = (
        first.lower().removesuffix(" of") in _STATISTICS and first.lower() not in old.lower()
    )
    is_summary = is_summary and bool(reductions(plot, mark) or mark.library == "sns")

    def label(text: str) -> str:
        if is_only_unit(text) and without_unit(name) == name:
            return text
        return f"{first} {lowered(name)}" if is_summary else name

    relabel(edit, marks, axis, label, add=False)
    said = "" if is_only_unit(before) else rest if is_summary else before
    retitle(edit, marks, swapping(dict.fromkeys((said, old), without_unit(name))))
    if is_along:
        for each in (each for each in marks if not edit.has_reached(each["order"])):
            edit.keywords(each.node, order=None)
        if any(names and not edit.has_reached(names) for *_, names in plot.tick_names(mark)):
            raise Declined("The ticks are named in a list, which would no longer fit.")
    guides.follow(edit, marks, axis, None)
