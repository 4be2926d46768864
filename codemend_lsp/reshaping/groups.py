"""Tells a plot's rows apart by a further column, in colour or in size."""

from __future__ import annotations

import ast
from collections.abc import Collection, Mapping
from functools import partial
from typing import NamedTuple

from codemend_lsp.facts.tables import Column
from codemend_lsp.reshaping import stacking, widening
from codemend_lsp.reshaping.captions import in_words, relabel, show_legend
from codemend_lsp.reshaping.choices import Choice
from codemend_lsp.reshaping.drawn import as_array
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.lineage import calls_in, spine
from codemend_lsp.reshaping.linking import Field, fields, group_field, variable_named
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.reshaping.reductions import reductions
from codemend_lsp.reshaping.replacing import swap_key
from codemend_lsp.rewriting.unfit import AlreadySo, Declined, Unfit
from codemend_lsp.syntax.tree import argument, literal
from codemend_lsp.tables.conversion import as_text, converted, holds_text
from codemend_lsp.understanding.reshapes import Asked

MOST_GROUPS = 24
_MOST_SHADES = 10  # numbers with more values get a colour scale
_LARGEST_POINT = 400  # square points


class Turns(NamedTuple):
    """A loop over groups, and a mark's data within it."""

    key: str
    rows: str
    over: str
    parts: dict[ast.AST, str]

    @property
    def target(self) -> str:
        return f"{self.key}, {self.rows}" if self.rows else self.key


def _column_or_variable(edit: Editor, asked: Asked, mark: Mark) -> Field | str:
    """A variable is an array that runs parallel to the mark."""
    known = fields(edit.plot, [mark])
    variables = [name for each in asked.named if (name := variable_named(edit.plot, each, mark))]
    if variables and not any(each.among(field.name for field in known) for each in asked.named):
        return variables[-1]
    return group_field(edit, asked, known)


def check_few(field: Field) -> None:
    if field.column.distinct > MOST_GROUPS:
        raise Declined(f"{field.name} has {field.column.distinct} values, too many to tell apart.")


def is_root(plot: Plot, mark: Mark, field: Field) -> bool:
    """Whether the mark draws the rows of the column's own table."""
    root = plot.root(mark)
    return root is not None and plot.lineage.is_same(root.node, field.holder.node)


def _code(plot: Plot, mark: Mark, field: Field | str) -> str:
    """The column as one of the mark's arguments."""
    if isinstance(field, str):
        return field
    return repr(field.name) if mark.frame else field.code(plot.text(field.holder.node))


def split(edit: Editor, asked: Asked, way: str) -> str:
    plot = edit.plot
    marks = plot.marks_of("line", "point", "bar", "histogram", "box", "violin", "swarm", "area")
    mark, field = marks[0], _column_or_variable(edit, asked, marks[0])
    column = plot.column(mark, None) if isinstance(field, str) else field.column
    is_scale = mark.form == "point" and column.kind == "number" and column.distinct > _MOST_SHADES
    if isinstance(field, Field) and not is_scale:
        check_few(field)
    if mark.library == "sns":
        for each in marks:
            _by_hue(edit, each, field)
        edit.then = partial(stacking.stack, asked=asked, way="") if way == "stacked" else None
    elif isinstance(field, Field) and not is_scale and (old := _key_of_loop(plot, mark)):
        if old == field.name:
            raise AlreadySo
        edit.doubt(0.65)
        swap_key(edit, Choice("column", (old, field.name), field.name), old)
        return f"Colour by {field.name} instead of {old}"
    elif mark.form in ("box", "violin") and isinstance(field, Field) and mark.library == "plt":
        _samples_by_two_keys(edit, mark, field.name)
    elif plot.loop_of(mark) or plot.is_wide(mark):
        raise Declined("Colour tells the series apart already. Ask for a panel for each instead.")
    elif is_scale:
        _by_scale(edit, mark, _code(plot, mark, field), column.name)
    elif isinstance(field, Field) and not is_root(plot, mark, field):
        widening.widen(edit, mark, field, way)
    elif (
        isinstance(field, Field)
        and mark.form in ("bar", "area")
        and not plot.column(mark, mark.along).unique
    ):
        widening.pivot(edit, mark, field, way)
    else:
        _in_turn(edit, mark, field)
    return f"Split by {field if isinstance(field, str) else field.name}"


def _key_of_loop(plot: Plot, mark: Mark) -> str:
    """The column whose groups a loop draws in one panel."""
    loop = None if mark.is_in_each_panel else plot.loop_of(mark)
    grouping = next(iter(calls_in([loop.iter] if loop else [], "groupby")), None)
    key = literal(argument(grouping, "by", 0)) if grouping else None
    return key if isinstance(key, str) else ""


def _samples_by_two_keys(edit: Editor, mark: Mark, name: str) -> None:
    """Where the boxes are a grouping's lists, and the ticks its index."""
    plot = edit.plot
    ticks = [(call, names) for call, _, names in plot.tick_names(mark) if names]
    if not (ticks and reductions(plot, mark)) or any(
        getattr(n, "attr", "") != "index" for _, n in ticks
    ):
        raise Unfit
    _add_key(edit, mark, name)
    for call, names in ticks:
        edit.replace(names, f"[', '.join(map(str, keys)) for keys in {plot.text(names)}]")
        edit.keywords(call, rotation=None if mark.sideways else "90")
    relabel(edit, [mark], mark.along_axis, lambda old: f"{old} and {name}", add=False)


def _by_hue(edit: Editor, mark: Mark, field: Field | str) -> None:
    plot, code = edit.plot, _code(edit.plot, mark, field)
    if isinstance(field, Field) and not is_root(plot, mark, field):
        _add_key(edit, mark, field.name)
    old = plot.column_name(mark, mark["hue"])
    if repr(old) == code:
        raise AlreadySo
    is_taken = mark["hue"] and old != plot.column_name(mark, mark.along)
    if is_taken and mark.kind in ("line", "scatter") and not mark["style"]:
        edit.keywords(mark.node, style=code)
        edit.rival = partial(_set_hue, mark=mark, code=code)
    else:
        edit.doubt(0.65 if is_taken else 1)
        _set_hue(edit, mark, code)
        if isinstance(field, Field) and plot.versions.before("seaborn", (0, 13)):
            _suit_old_seaborn(edit, mark, field.column)


def _suit_old_seaborn(edit: Editor, mark: Mark, hue: Column) -> None:
    """It splits violins only in two, and takes only text for the names of bars."""
    if literal(mark["split"]) is True and hue.distinct != 2:
        edit.keywords(mark.node, split=None)
    if mark.form == "bar" and mark.frame and not holds_text(hue):
        edit.wrap(mark.frame, as_text("{}", repr(hue.name)))


def _set_hue(edit: Editor, mark: Mark, code: str) -> str:
    is_dodged = mark.form == "swarm" and len(edit.plot.marks) > 1
    edit.keywords(mark.node, hue=code, color=None, hue_order=None, label=None)
    edit.keywords(
        mark.node, **({"dodge": "True", "legend": "False"} if is_dodged else {"legend": None})
    )
    edit.drop(None if isinstance(edit.plot.value(mark["palette"]), str) else mark["palette"])
    return f"Colour by {code} instead"


def _add_key(edit: Editor, mark: Mark, name: str) -> None:
    """Lets the script's own grouping go by the column too."""
    chain = (node for call in reductions(edit.plot, mark)[:1] for node in spine(call))
    key = next((argument(call, "by", 0) for call in calls_in(chain, "groupby")), None)
    if isinstance(key, ast.List):
        edit.append(key, repr(name))
    else:
        edit.replace(key, f"[{edit.plot.text(key)}, {name!r}]")


def _by_scale(edit: Editor, mark: Mark, code: str, name: str) -> None:
    edit.keywords(mark.node, color=None, c=code)
    if mark.library == "plt":
        points = mark.call.result or edit.fresh("points")
        if not mark.call.result:
            edit.draft.insert(mark.call.span.start, f"{points} = ")
        edit.after(mark.node, f"plt.colorbar({points}, label={in_words(name)!r})")


def turns(edit: Editor, mark: Mark, field: Field | str) -> Turns:
    plot = edit.plot
    if isinstance(field, str):
        key = edit.fresh("group", "name")
        chosen = f"[np.array({field}) == {key}]"
        return Turns(
            key, "", f"np.unique({field})", {n: as_array(edit, n) + chosen for n in mark.data}
        )
    table = field.holder.node
    key, rows = edit.fresh(field.name, "name", "key"), edit.fresh("rows", "group", "part")
    own = (node for node in ast.walk(mark.node) if plot.lineage.is_same(node, table))
    return Turns(key, rows, f"{plot.atom(table)}.groupby({field.name!r})", dict.fromkeys(own, rows))


def written_anew(
    edit: Editor, mark: Mark, parts: Mapping[ast.AST, str], without: Collection[str], *added: str
) -> str:
    """The mark's call, with some of its parts replaced and other keywords."""
    keywords = [each for each in mark.node.keywords if each.arg not in without]
    function, *arguments = (
        edit.rewritten(node, {part: code for part, code in parts.items() if part in ast.walk(node)})
        for node in (mark.node.func, *mark.node.args, *keywords)
    )
    return joined(function, *arguments, *added)


def _in_turn(edit: Editor, mark: Mark, field: Field | str) -> None:
    plot, loop = edit.plot, turns(edit, mark, field)
    is_kept = mark.call.result and mark.library == "plt"
    if mark.form not in ("line", "point", "histogram", "bar") or not mark.call.whole or is_kept:
        raise Unfit
    target, over, lines = loop.target, loop.over, []
    added, without = [f"label={loop.key}"], ["color", "c", "cmap", "label", "figsize"]
    if mark.form == "histogram":
        if len(mark.node.args) > 1:
            raise Unfit
        sample = plot.column_code(mark, mark.value or mark.frame)
        sample = sample.removesuffix(".dropna()") + ".dropna()" if loop.rows else sample
        bins, edges = edit.fresh("bins", "edges"), "np.histogram_bin_edges"
        lines.append(f"{bins} = {joined(edges, sample, plot.keyword(mark, 'bins'))}")
        added, without = [*added, f"bins={bins}", "alpha=0.5"], [*without, "bins", "alpha"]
    if mark.library == "df" and mark.form in ("point", "bar"):  # pandas would draw them all blue
        number = edit.fresh("i", "place")
        target, over = f"{number}, ({target})", f"enumerate({over})"
        added.append(f"color=f'C{{{number}}}'")
    if mark.library == "df" and not mark["ax"]:
        panel = mark.call.result or edit.fresh("ax")
        lines.append(
            f"{edit.fresh('fig')}, {panel} = plt.subplots({plot.keyword(mark, 'figsize')})"
        )
        added.append(f"ax={panel}")
    lines += [
        f"for {target} in {over}:",
        f"    {written_anew(edit, mark, loop.parts, without, *added)}",
    ]
    edit.replace_statement(plot.tree.statement(mark.node), "\n".join(lines))
    show_legend(edit, [mark], in_words(field if isinstance(field, str) else field.name))


def size_by(edit: Editor, asked: Asked, way: str) -> str:
    plot, name = edit.plot, ""
    for mark in plot.marks_of("point"):
        has_choice = asked.named or plot.root(mark)
        field = (
            _column_or_variable(edit, asked, mark) if has_choice else edit.named(mark.value, "y")
        )
        name = field if isinstance(field, str) else field.name
        edit.doubt(1 if has_choice else 0.55)
        if mark.library != "sns":
            edit.give(mark, "s", _areas(plot, mark, field))
        elif mark.kind == "scatter":
            sizes = f"(20, {_LARGEST_POINT})"
            edit.keywords(mark.node, s=None, size=_code(plot, mark, field), sizes=sizes)
        else:
            raise Unfit
    return f"Size each point by {name}"


def _areas(plot: Plot, mark: Mark, field: Field | str) -> str:
    """In a loop over groups, the largest is still that of the whole table."""
    own = whole = str(field)
    if isinstance(field, Field):
        root, low = plot.root(mark), field.column.low
        if (
            root is None
            or field.column.kind == "category"
            or (root.table.closed and not root.table.column(field.name))
        ):
            raise Unfit
        tables = (root.node, field.holder.node)
        own, whole = (converted(field.code(plot.atom(table)), field.column) for table in tables)
        if isinstance(low, int | float) and low >= 0:
            return f"{_LARGEST_POINT} * {own} / {whole}.max()"
    return f"{_LARGEST_POINT} * np.abs({own}) / np.nanmax(np.abs({whole}))"


LABELS = {"split-by-group": split, "size-by-value": size_by}
