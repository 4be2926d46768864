"""A plot's series as code to calculate with, and the drawing of one result in their place."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple

from codemend_lsp.reshaping.bundles import bundle_of
from codemend_lsp.reshaping.callers import callers_of
from codemend_lsp.reshaping.drawn import as_array, statistic_of
from codemend_lsp.reshaping.editor import Editor, joined
from codemend_lsp.reshaping.groups import written_anew
from codemend_lsp.reshaping.handles import forget, forget_gathered, rename_entry
from codemend_lsp.reshaping.lineage import owner_of
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.parallel import inlined
from codemend_lsp.reshaping.removing import remove_calls
from codemend_lsp.reshaping.stacking import centre_ticks, centres
from codemend_lsp.reshaping.turns import names_by_turn
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.tree import called


class Operand(NamedTuple):
    name: str
    code: str  # fit for arithmetic
    mark: Mark


class Operands:
    """Where one call or a loop draws the series, they are gathered in a `table` first."""

    def __init__(self, edit: Editor, marks: list[Mark]) -> None:
        self._edit, self._plot, self._marks, self._first = edit, edit.plot, marks, marks[0]
        plot, first = edit.plot, marks[0]
        self._loop = None if first.is_in_each_panel else plot.loop_of(first)
        along = centres(plot, first.along) if first.along and first.form == "bar" else first.along
        self._along = along
        self._is_ragged = bool(self._loop and along and plot.lineage.varies_in(along, self._loop))
        self._callers = callers_of(plot, first)
        self.table = self._source = self._key = ""
        self.all = {each.name: each for each in self._found()}

    def _found(self) -> list[Operand]:
        edit, plot, first = self._edit, self._plot, self._first
        if bundle := bundle_of(plot, first):
            return [
                Operand(str(n), bundle.code(edit, at), first) for at, n in enumerate(bundle.names)
            ]
        if self._callers:
            return [
                Operand(c.name, as_array(edit, c.alone(plot, first).value), first)
                for c in self._callers
            ]
        if first.frame:
            return self._of_table()
        if self._loop:
            return self._of_turns(self._loop)
        names = [plot.series_name(m) or f"series {at}" for at, m in enumerate(self._marks, 1)]
        pairs = zip(names, self._marks, strict=True)
        return [Operand(name, as_array(edit, mark.value), mark) for name, mark in pairs]

    def _of_table(self) -> list[Operand]:
        edit, plot, mark = self._edit, self._plot, self._first
        if mark["hue"]:
            roles = {"index": mark.along, "columns": mark["hue"], "values": mark.value}
            keywords = [f"{name}={plot.text(node)}" for name, node in roles.items()]
            keywords += [f"aggfunc={statistic_of(plot, mark)!r}"] if mark["estimator"] else []
            self._source = joined(f"{plot.atom(mark.frame)}.pivot_table", *keywords)
            self.table, names = edit.fresh("wide"), plot.column(mark, mark["hue"]).values
        elif plot.is_wide(mark):
            code = plot.atom(mark.frame)
            self._source = code + (f".set_index({plot.text(mark.along)})" if mark.along else "")
            self.table = self._source if self._source.isidentifier() else edit.fresh("table")
            names = tuple(plot.drawn_columns(mark))
        else:
            return []
        return [Operand(str(name), f"{self.table}[{name!r}]", mark) for name in names]

    def _of_turns(self, loop: ast.For) -> list[Operand]:
        edit, plot, mark, node = self._edit, self._plot, self._first, self._first.values[0]
        key, names = names_by_turn(plot, loop)
        uses = [
            n for n in ast.walk(node) if isinstance(n, ast.Name) and plot.lineage.varies_in(n, loop)
        ]
        is_item = (
            called(loop.iter) == "items" and plot.text(loop.target) == f"{key}, {plot.text(node)}"
        )
        is_looked_up = not self._is_ragged and (is_item or all(use.id == key for use in uses))
        if not is_looked_up:
            self.table, self._key = edit.fresh("curves", "series"), key

        def code(name: object) -> str:
            if not is_looked_up:
                return f"{self.table}[{name!r}]"
            own = edit.rewritten(node, dict.fromkeys(uses, repr(name)))
            own = f"{plot.text(owner_of(loop.iter))}[{name!r}]" if is_item else own
            if not plot.held_as(node):
                return f"np.array({own})"
            return f"({own})" if isinstance(node, ast.BinOp) else own

        return [Operand(str(name), code(name), mark) for name in names]

    def _of_one_turn(self, text: Callable[[ast.expr], str]) -> str:
        values = text(self._first.values[0])
        if self._is_ragged and self._along:
            return f"pd.Series(list({values}), index={text(self._along)})"
        return values if self._plot.held_as(self._first.value) else f"np.array({values})"

    def as_base(self, base: Operand) -> str:
        """Code for one of them while the others are drawn, at their positions."""
        edit, plot, loop = self._edit, self._plot, self._loop
        if not (loop and self._key):
            return base.code
        if base.name == next(iter(self.all)) and not self._is_ragged:  # it is computed first
            name, key = edit.fresh("baseline"), names_by_turn(plot, loop)[1][0]
            edit.named(self._first.value, "values")
            values = self._of_one_turn(edit.name_given)
            edit.before(self._first.node, f"if {self._key} == {key!r}:\n    {name} = {values}")
            return name
        turn = self._of_one_turn(lambda node: inlined(plot, loop, node))
        over = f"for {plot.text(loop.target)} in {plot.text(loop.iter)}"
        edit.before(loop, f"{self.table} = {{{self._key}: {turn} {over}}}")
        return base.code + f".reindex({plot.text(self._along)}).to_numpy()" * self._is_ragged

    def draw(self, used: list[Operand], code: str, name: str) -> None:
        """One series in the place of all."""
        edit, plot, first, loop = self._edit, self._plot, used[0].mark, self._loop
        if any(mark.errors or mark.form == "band" for mark in plot.marks):
            raise Declined("The errors belong to the single series, and would not fit.")
        if self._callers:
            edit.replace(self._callers[-1].values, code)
            edit.replace(self._callers[-1].label, repr(name))
            for caller in self._callers[:-1]:
                edit.remove(caller.node)
            return
        if first.frame:
            self._draw_table(code, name)
            return
        if bundle := bundle_of(plot, first):
            bundle.take(edit, [0], {0: (name, code)})
            return
        places = [centres(plot, each.mark.along) for each in used if each.mark.along]
        if not all(plot.lineage.is_same(places[0], place) for place in places):
            raise Declined("These series are not drawn at the same positions.")
        lines, parts = list[str](), dict[ast.AST, str]({first.values[0]: code})
        if self._is_ragged and first.along:
            result = edit.fresh("combined")
            lines, parts = [f"{result} = {code}"], {first.values[0]: result}
            parts[first.along] = f"{result}.index"
        elif first.along and first.form == "bar":
            parts[first.along] = plot.text(places[0])
            centre_ticks(edit, first)
        varying = [
            k.arg or "" for k in first.node.keywords if loop and plot.lineage.varies_in(k, loop)
        ]
        without = ("label", "color", "c", "bottom", "left", *varying)
        lines.append(written_anew(edit, first, parts, without, f"label={name!r}"))
        if loop:
            self._after_loop(loop, "\n".join(lines))
        else:
            last = self._marks[-1].node
            edit.replace(last, lines[-1])
            rename_entry(edit, plot.tree.statement(last), name)
            remove_calls(edit, [mark.call for mark in self._marks[:-1]])
        edit.drop(plot.legend_list(first))

    def _after_loop(self, loop: ast.For, code: str) -> None:
        """A loop that computes the series stays, so that it draws the same random numbers."""
        edit, plot, statement = self._edit, self._plot, self._plot.tree.statement(self._first.node)
        inside = {call.span for call in plot.calls if plot.tree.span(loop).holds(call.span.start)}
        if len(inside) > 1:
            raise Unfit
        forget_gathered(edit, statement)
        if not self._key:
            edit.replace_statement(loop, code)
            return
        forget(edit, [statement])
        edit.before(loop, f"{self.table} = {{}}")
        edit.replace(statement, f"{self.table}[{self._key}] = {self._of_one_turn(plot.text)}")
        edit.after(loop, code)

    def _draw_table(self, code: str, name: str) -> None:
        edit, plot, mark = self._edit, self._plot, self._first
        if self.table != self._source:
            edit.before(mark.node, f"{self.table} = {self._source}")
        if mark.library == "df":
            edit.replace(mark.frame, f"({code})")
            edit.keywords(mark.node, **dict.fromkeys(("x", "y", "color", "style", "stacked")))
            edit.keywords(mark.node, label=repr(name), legend="True")
        else:
            result = edit.fresh("combined")
            edit.before(mark.node, f"{result} = ({code}).reset_index(name={plot.text(mark.value)})")
            edit.replace(mark.frame, result)
            edit.keywords(mark.node, **dict.fromkeys(("hue", "hue_order", "palette", "style")))
            for call in plot.beside(mark):
                if call.function in ("plt.legend", "sns.move_legend"):
                    edit.remove(plot.node(call))

    def summed(self, used: list[Operand], statistic: str) -> str:
        """Code for their sum, mean or median at each place."""
        is_all, names = len(used) == len(self.all), [each.name for each in used]
        if self._source:
            is_whole = is_all and (self._first["hue"] or not self._first.value)
            columns = "" if is_whole else repr([names])
            return f"{self.table}{columns}.{statistic}(axis=1, numeric_only=True)"
        if self._key and is_all and self._is_ragged:
            return f"pd.DataFrame({self.table}).{statistic}(axis=1)"
        if self._key and is_all:
            return f"np.{statistic}(list({self.table}.values()), axis=0)"
        if statistic == "sum":
            return " + ".join(each.code for each in used)
        return f"np.{statistic}([{', '.join(each.code for each in used)}], axis=0)"
