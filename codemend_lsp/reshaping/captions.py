"""Keeps axis labels, titles and legends true when the data changes."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator, Mapping

from codemend_lsp.reshaping.editor import Editor
from codemend_lsp.reshaping.lineage import calls_in
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.syntax.tree import argument, literal
from codemend_lsp.understanding.units import unit_said

_UNIT = re.compile(r"\s*[(\[][^()\[\]]*[)\]]\s*$")
_MONEY = r"(?:US ?)?[$€£¥]|USD|EUR|GBP|JPY|CHF|(?:US )?dollars|euros|pounds|yen"
_AMOUNT = re.compile(
    rf"(?:in )?(?:(?:{_MONEY}) )?(?:hundred|thousand|[mb]illion|trillion)s?(?: .*)?"
    rf"|(?:{_MONEY})(?: ?(?:k|m|mn|bn))?|%|per ?cent",
    re.I,
)
_MEANINGLESS = re.compile(r"[xy]s?\d*|vals?|values?|data|df|arr|[a-z]")


def in_words(name: str) -> str:
    """A column or variable as a label; "" for one such as `y`."""
    words = "" if _MEANINGLESS.fullmatch(name) else name.replace("_", " ").strip()
    return words[:1].upper() + words[1:]


def as_label(name: str) -> str:
    """ "Rain (mm)" for `rain_mm`."""
    stem, _, last = name.rpartition("_")
    unit = unit_said(last) if stem and len(last) < 5 and last not in tuple("abdmn") else None
    return with_unit(in_words(stem), unit.symbol) if unit and in_words(stem) else in_words(name)


def is_only_unit(label: str) -> bool:
    """As "Millions of euros" and "kg" are, which suit other data too."""
    is_symbol = " " not in label and unit_said(label) is not None
    return is_symbol or bool(label and not without_unit(label)) or bool(_AMOUNT.fullmatch(label))


def lowered(label: str) -> str:
    """Fit to follow another word; "GDP" stays as it is."""
    is_name = label[1:2].isdigit() or any(map(str.isupper, label.partition(" ")[0][1:]))
    is_name |= " " in label and all(map(str.istitle, label.split())) and "(" not in label
    return label if is_name else label[:1].lower() + label[1:]


def without_unit(label: str) -> str:
    return _UNIT.sub("", label)


def with_unit(label: str, unit: str) -> str:
    return f"{without_unit(label)} ({unit})".strip()


def label_nodes(plot: Plot, mark: Mark, what: str) -> Iterator[ast.expr]:
    """The texts given for "xlabel", "ylabel" or "title" on a mark's panel."""
    if what == "clabel":
        yield from _scale_labels(plot, mark)
        return
    setters = (f"plt.{what}", f"plt.gcf.sup{what}", f"plt.sup{what}")
    for call in plot.beside(mark):
        if call.function in setters:
            yield from plot.node(call).args[:1]
        elif call.function.endswith(".set_axis_labels") and what != "title":
            yield from plot.node(call).args["xy".index(what[0]) :][:1]
        elif call.function.endswith(".set") or call.function == "df.plot":
            yield from filter(None, [argument(plot.node(call), what)])


def _scale_labels(plot: Plot, mark: Mark) -> Iterator[ast.expr]:
    options = mark["cbar_kws"]
    if isinstance(options, ast.Dict):
        pairs = zip(options.keys, options.values, strict=True)
        yield from (value for key, value in pairs if literal(key) == "label")
    for call in plot.beside(mark):
        if call.function in ("plt.colorbar", "plt.colorbar.set_label"):
            place = 0 if call.function.endswith("label") else None
            yield from filter(None, [argument(plot.node(call), "label", place)])


def text_of(plot: Plot, node: ast.expr | None) -> str | None:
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


def reword(edit: Editor, node: ast.expr | None, change: Callable[[str], str]) -> None:
    if node is None:
        return
    old, source = text_of(edit.plot, node), edit.plot.text(node)
    binding = edit.plot.lineage.binding(node) if isinstance(node, ast.Name) else None
    if isinstance(binding, ast.FunctionDef) and old is not None:  # each call has its own text
        calls = calls_in(edit.plot.tree.parents, binding.name)
        old = None if calls[1:] else old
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
                edit.replace(node, _around(plot.text(node), change))
            elif text_of(plot, node):
                reword(edit, node, change)
        is_axis = own[0].form not in ("pie", "image")
        if add and not nodes and is_axis and edit.once(own[0].call.panel, axis):
            _add_label(edit, own, axis, change)


def _around(code: str, change: Callable[[str], str]) -> str:
    """For a label that is only known once the script runs."""
    if not re.fullmatch(r"[\w.\[\]()]+", code):
        return repr(change(""))
    return "f" + repr(change("\0")).replace("\\x00", f"{{{code}}}")


def _add_label(edit: Editor, marks: list[Mark], axis: str, change: Callable[[str], str]) -> None:
    plot, first = edit.plot, marks[0]
    names = {plot.name_of(m, m.value if axis == m.value_axis else m.along) for m in marks}
    is_one = len(names) == 1 and not plot.is_wide(first)
    text = change(as_label(names.pop()) if is_one else "").strip()
    if text[1:2].islower() and not text.startswith(("log", "ln ")):
        text = text[0].upper() + text[1:]
    if text and first.is_grid:
        edit.wrap(first.node, f"{{}}.set_{axis}labels({text!r})")
    elif text:
        edit.add_setting(marks, f"{axis}label", repr(text))


def retitle(edit: Editor, marks: list[Mark], change: Callable[[str], str]) -> None:
    for mark in marks:
        for node in label_nodes(edit.plot, mark, "title"):
            reword(edit, node, change)


def swapping(words: Mapping[str, str]) -> Callable[[str], str]:
    """Replaces whole words, and keeps a capital where the old word had one."""
    pattern = re.compile(
        "|".join(rf"(?<!\w){re.escape(w)}(?!\w)" for w in sorted(words, key=len, reverse=True) if w)
        or "(?!)",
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
