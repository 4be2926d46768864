"""Keeps axis labels, titles and legends true when the data changes."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Mapping

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.syntax.tree import argument, called, literal

_UNIT = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\s*$")
_MEANINGLESS = re.compile(r"[xy]s?\d*|vals?|values?|data|df|arr|[a-z]")


def in_words(name: str) -> str:
    """A column or variable as a label; "" for one such as `y`."""
    words = "" if _MEANINGLESS.fullmatch(name) else name.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def lowered(label: str) -> str:
    """Fit to follow another word; "GDP" stays as it is."""
    return label if label[1:2].isupper() or label[1:2].isdigit() else label[:1].lower() + label[1:]


def without_unit(label: str) -> str:
    return _UNIT.sub("", label)


def with_unit(label: str, unit: str) -> str:
    return f"{without_unit(label)} ({unit})".strip()


def label_nodes(plot: Plot, mark: Mark, what: str) -> Iterator[ast.expr]:
    """The texts given for "xlabel", "ylabel" or "title" on a mark's panel."""
    setters = (f"plt.{what}", f"plt.gcf.sup{what}", f"plt.sup{what}")
    for call in plot.beside(mark):
        if call.function in setters:
            yield from plot.node(call).args[:1]
        elif call.function.endswith(".set_axis_labels") and what != "title":
            yield from plot.node(call).args["xy".index(what[0]) :][:1]
        elif call.function.endswith(".set") or call.function == "df.plot":
            yield from filter(None, [argument(plot.node(call), what)])


def text_of(plot: Plot, node: ast.expr) -> str | None:
    """An f-string comes with its fields."""
    if isinstance(node, ast.JoinedStr):
        return (
            found[2] if (found := re.fullmatch(r"""(\w+["'])(.*)["']""", plot.text(node))) else None
        )
    return value if isinstance(value := plot.value(node), str) else None


def axis_label(plot: Plot, mark: Mark, axis: str) -> str:
    return next(
        filter(None, (text_of(plot, n) for n in label_nodes(plot, mark, f"{axis}label"))), ""
    )


def reword(edit: Editor, node: ast.expr, change: Callable[[str], str]) -> None:
    old, source = text_of(edit.plot, node), edit.plot.text(node)
    if old is None or change(old) == old or edit.is_changed(node):
        return
    if isinstance(node, ast.JoinedStr):
        edit.replace(
            node, source[: -len(old) - 1] + change(old).replace(source[-1], "") + source[-1]
        )
    else:
        edit.replace(node, repr(change(old)))


def relabel(
    edit: Editor, marks: list[Mark], axis: str, change: Callable[[str], str], add: bool = True
) -> None:
    """Changes the label of each panel's axis. One that is missing is made from the data's name."""
    plot = edit.plot
    for own in plot.by_panel(marks):
        nodes = list(label_nodes(plot, own[0], f"{axis}label"))
        for node in nodes:
            if text_of(plot, node) is None and not edit.is_changed(node):
                field = plot.text(node)
                edit.replace(
                    node,
                    "f" + repr(change("\0")).replace("\\x00", "{" + field + "}")
                    if field.isidentifier()
                    else repr(change("")),
                )
            elif text_of(plot, node):
                reword(edit, node, change)
        if nodes or not add or own[0].form in ("pie", "image"):
            continue
        parts = [
            (m.values[0] if m.values else None) if axis == m.value_axis else m.along for m in own
        ]
        names = {plot.name_of(mark, part) for mark, part in zip(own, parts, strict=True)}
        text = change(
            in_words(names.pop()) if len(names) == 1 and not plot.is_wide(own[0]) else ""
        ).strip()
        if own[0].is_grid:
            edit.wrap(own[0].node, f"{{}}.set_{axis}labels({text!r})")
        elif text:
            edit.add_setting(
                own,
                f"{axis}label",
                repr(
                    text[0].upper() + text[1:]
                    if text[1:2].islower() and text[:3] != "log"
                    else text
                ),
            )


def retitle(edit: Editor, marks: list[Mark], change: Callable[[str], str]) -> None:
    for mark in marks:
        for node in label_nodes(edit.plot, mark, "title"):
            reword(edit, node, change)


def swapping(words: Mapping[str, str]) -> Callable[[str], str]:
    """Replaces whole words, and keeps a capital where the old word had one."""
    pattern = re.compile(
        "|".join(rf"(?<!\w){re.escape(w)}(?!\w)" for w in sorted(words, key=len, reverse=True) if w)
        or "$^",
        re.I,
    )
    known = {old.lower(): new for old, new in words.items()}

    def new_word(found: re.Match[str]) -> str:
        new = known.get(found[0].lower(), found[0])
        return new[:1].upper() + new[1:] if found[0][0].isupper() else lowered(new)

    return lambda text: pattern.sub(new_word, text)


def legends(plot: Plot, mark: Mark) -> list[ast.Call]:
    return [
        plot.node(c) for c in plot.beside(mark) if c.function in ("plt.legend", "plt.figlegend")
    ]


def show_legend(edit: Editor, marks: list[Mark], title: str = "") -> None:
    if not legends(edit.plot, marks[0]):
        edit.add_setting(marks, "legend", f"title={title!r}" if title else "")


def prefer_labels(edit: Editor, marks: list[Mark]) -> None:
    """Moves the names of `legend([...])` onto their series, which then keep them."""
    listed = edit.plot.legend_list(marks[0])
    if listed is not None and isinstance(literal(listed), list | tuple):
        edit.drop(listed)
        for mark in marks:
            if not edit.is_changed(mark.node) and called(mark.node):
                edit.keywords(mark.node, label=repr(edit.plot.series_name(mark)))
