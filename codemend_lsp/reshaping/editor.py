"""Gathers the changes of one reshaping, on the nodes of the script's tree."""

from __future__ import annotations

import ast
import keyword
import re
from collections.abc import Callable, Mapping

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Argument, Value
from codemend_lsp.reshaping.lineage import is_plain, spine
from codemend_lsp.reshaping.marks import Mark
from codemend_lsp.reshaping.plot import Plot
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.brackets import rewrite_items
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import Declined, Unfit
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import Lines

_GAP = re.compile(r"\r?\n[ \t]*(?=\.)")
_BUILT_IN = frozenset("sum min max id type list range len input filter map round np pd plt".split())


class Editor:
    """Code is given as `np.`, `pd.`, `plt.` and single quotes, and written in the script's way."""

    def __init__(self, plot: Plot) -> None:
        self.plot, self._tree = plot, plot.tree
        self.draft = Draft(plot.script, Dialect(plot.script, plot.figure.span.start))
        self.sureness = 1.0
        self.unread: list[str] = []
        self.remarks: list[str] = []  # for the row's title
        self.rival: Callable[[Editor], str] | None = None  # another reading, for the next row
        self.then: Callable[[Editor], str] | None = None  # a second step, on the edited script
        self._items: dict[ast.AST, tuple[list[ast.AST], list[str]]] = {}
        self._doomed: list[ast.stmt] = []
        self._rebindings: list[ast.stmt] = []
        self._names: dict[ast.AST, str] = {}
        self.written: dict[object, str] = {}  # the code that has replaced each node
        self.masks: dict[object, str] = {}  # the name of each
        self._taken: set[str] = set()
        self.done: set[object] = set()  # what several marks share, and so must change only once

    def once(self, *key: object) -> bool:
        is_new = key not in self.done
        self.done.add(key)
        return is_new

    def fresh(self, *wishes: str) -> str:
        """The first of these names that is free, as an identifier."""
        names = [re.sub(r"\W+", "_", wish.lower()).strip("_")[:30] for wish in wishes]
        names = [
            n for n in names if n.isidentifier() and not keyword.iskeyword(n) and n not in _BUILT_IN
        ] or ["values"]
        names += [f"{names[0]}_{number}" for number in range(2, 200)]
        name = next(n for n in names if n not in self._taken and not self.plot.script.binds(n))
        self._taken.add(name)
        return name

    def replace(self, node: ast.AST | Span | None, code: str) -> None:
        if node is None:
            raise Unfit
        span = node if isinstance(node, Span) else self._tree.span(node)
        self.draft.replace(span, self.draft.dialect.value(code))
        self.draft.anchors.append(span)
        self.done.add((node,))
        self.written[node] = code

    def overwrite(self, node: ast.AST, code: str) -> None:
        """Replaces a node together with whatever has been changed within it."""
        start, end = self._tree.span(node)
        self.draft.changes[:] = [c for c in self.draft.changes if c.start < start or c.end > end]
        self.replace(node, code)

    def is_changed(self, node: ast.AST) -> bool:
        return any((each,) in self.done for each in (node, *self._tree.ancestors(node)))

    def has_reached(self, node: ast.AST | None) -> bool:
        """Whether something that the node is computed from has changed."""
        return bool(node) and any(
            map(self.is_changed, self.plot.lineage.upstream(filter(None, [node])))
        )

    def doubt(self, sureness: float) -> None:
        self.sureness = min(self.sureness, sureness)

    def wrap(self, node: ast.expr, template: str) -> None:
        """Puts code around a node, which is `{}` in the template and may still be edited."""
        before, after = map(self.draft.dialect.value, template.split("{}"))
        is_enclosed = before.endswith(("(", "[", ", ")) and after.startswith((")", "]", ","))
        span, is_chained = self._tree.span(node), len(spine(node)) > 1 and not before
        if is_chained and (gap := _GAP.match(self._tree.text, span.end)) and after[:1] == ".":
            after = gap[0] + after  # a line of its own, like the method after it
        is_bare = is_enclosed or is_chained or after.startswith(",") or not after
        if not is_bare and self.plot.atom(node) != self.plot.text(node):
            before, after = before + "(", ")" + after
        self.draft.insert(span.start, before)
        self.draft.insert(span.end, after)
        self.draft.anchors.append(span)

    def rename(self, node: ast.AST, name: str) -> None:
        """A call's function, an attribute or a keyword."""
        if isinstance(node, ast.keyword):
            start = self._tree.span(node).start
            self.replace(Span(start, start + len(node.arg or "")), name)
            return
        owner = node.func if isinstance(node, ast.Call) else node
        end = self._tree.span(owner).end
        self.replace(
            Span(end - len(getattr(owner, "attr", None) or getattr(owner, "id", "")), end), name
        )

    def keywords(self, node: ast.Call, **new: str | None) -> None:
        """Sets them, or with None removes them."""
        for name, code in new.items():
            old = next((each for each in node.keywords if each.arg == name), None)
            if old and code is not None:
                self.replace(old.value, code)
            elif old:
                self.drop(old)
            elif code is not None:
                self.append(node, f"{name}={code}")

    def give(self, mark: Mark, name: str, code: str) -> None:
        """An argument that the call may give by position, or under another name."""
        if mark[name]:
            self.replace(mark[name], code)
        else:
            self.append(mark.node, f"{name}={code}")

    def drop(self, node: ast.AST | None) -> None:
        """An argument of a call, or an item of a list."""
        if node is not None:
            if isinstance(self._tree.parents[node], ast.keyword):
                node = self._tree.parents[node]
            self._items.setdefault(self._tree.parents[node], ([], []))[0].append(node)
            self.done.add((node,))

    def append(self, node: ast.Call | ast.List | ast.Tuple, code: str) -> None:
        self._items.setdefault(node, ([], []))[1].append(self.draft.dialect.value(code))

    def _indent(self, statement: ast.stmt) -> tuple[Span, str]:
        start = self._tree.span(statement).start
        line = Lines(self._tree.text).line_span(start)
        indent = self._tree.text[line.start : start].removeprefix("\ufeff")
        if indent.strip():
            raise Unfit
        return Span(start - len(indent), line.end), indent

    def before(self, node: ast.AST, code: str) -> None:
        line, indent = self._indent(self._tree.statement(node))
        place = statements.Place(line.start, indent, "above")
        statements.insert(self.draft, place, self.draft.dialect.value(code))

    def after(self, node: ast.AST, code: str) -> None:
        statement = self._tree.statement(node)
        end = Lines(self._tree.text).line_span(self._tree.span(statement).end).end
        place = statements.Place(end, self._indent(statement)[1])
        statements.insert(self.draft, place, self.draft.dialect.value(code))

    def replace_statement(self, statement: ast.stmt, code: str) -> None:
        layout, indent = self.plot.script.layout, self._indent(statement)[1]
        block = statements.indented(code, indent, layout.indent, layout.newline)
        self.replace(statement, block.lstrip())

    def remove(self, node: ast.AST, is_rebinding: bool = False) -> None:
        """A statement that `is_rebinding` a name leaves it bound as it was before."""
        statement = self._tree.statement(node)
        self._rebindings += [statement] * is_rebinding
        if not self.is_changed(statement) and self.once(statement):
            self._doomed.append(statement)

    def outermost(self, node: ast.AST, mark: Mark | None = None) -> ast.stmt:
        """Its statement, or the loops around that which do not go from panel to panel."""
        statement, panel = self._tree.statement(node), mark and mark.call.panel
        for loop in self.plot.lineage.loops(node):
            if (
                panel
                and panel.many
                and any(block.span.start == self._tree.span(loop).start for block in panel.scope)
            ):
                break
            statement = loop
        return statement

    def on_panel(self, mark: Mark, function: str, arguments: str = "") -> str:
        """A pyplot call, such as `ylabel`, in the style in which the mark's panel is addressed."""
        known = catalog().function(f"plt.{function}")
        panel = mark.call.panel.expression if mark.call.panel else None
        if known and ((mark.call.pyplot and mark.library == "plt") or not panel):
            return f"plt.{function}({arguments})"
        return f"{panel or 'plt.gca()'}.{known.method if known else function}({arguments})"

    def add_setting(self, marks: list[Mark], function: str, arguments: str = "") -> None:
        last = max(marks, key=lambda mark: mark.call.span)
        self.after(self.outermost(last.node, last), self.on_panel(last, function, arguments))

    def named(self, node: ast.expr | None, *wishes: str, above: ast.AST | None = None) -> str:
        """Text for the node's value that may be written again."""
        if node is None or is_plain(node):
            return self.plot.text(node)
        if node not in self._names:
            self._names[node] = self.fresh(*wishes)
            source = self.rewritten(node, {})
            if _is_chain(source):
                source = "\n    ".join(["(", *map(str.strip, source.splitlines())]) + "\n)"
            self.before(above or node, f"{self._names[node]} = {source}")
        return self._names[node]

    def name_given(self, node: ast.expr) -> str:
        """Its name if it has been given one, else its text."""
        return self._names.get(node) or self.plot.text(node)

    def atom(self, node: ast.expr) -> str:
        return self._names.get(node) or self.plot.atom(node)

    def rewritten(self, node: ast.AST, new: Mapping[ast.AST, str]) -> str:
        """A node's text with some of its parts replaced, as it would stand without an indent."""
        start = self._tree.span(node).start
        spans = sorted((self._tree.span(part), code) for part, code in new.items())
        text = apply_changes(
            self.plot.text(node),
            [Change(s.start - start, s.end - start, code) for s, code in spans],
        )
        indent = self._indent(self._tree.statement(node))[1]
        lines = [line.removeprefix(indent) for line in text.splitlines()]
        return "\n".join(
            line.replace(self.plot.script.layout.indent, "    ") if line[:1].isspace() else line
            for line in lines
        )

    def _check_still_bound(self) -> None:
        """No name that stays in use may lose the statement that binds it."""
        gone = [*self._doomed, *(node for node in self.written if isinstance(node, ast.stmt))]
        inner = (node for each in gone if each not in self._rebindings for node in ast.walk(each))
        binding = (node for node in inner if isinstance(node, ast.Assign | ast.For))
        code = "\n".join(change.text for change in self.draft.changes)
        for use in (use for statement in binding for use in self.plot.lineage.uses_of(statement)):
            is_bound_anew = rf"(?m)^\s*(?:for )?[\w, ()]*\b{use.id}\b[\w, ()]* (?:=|in) "
            if not self.is_changed(use) and not re.search(is_bound_anew, code):
                raise Declined(f"Line {use.lineno} uses {use.id}, which would be gone.")

    def finish(self) -> tuple[Change, ...]:
        self._check_still_bound()
        for named, name in self._names.items():
            if not self.is_changed(named):
                self.replace(named, name)
        for node, (removed, added) in self._items.items():
            if not self.is_changed(node):
                self._rewrite_items(node, removed, added)
        simple = []
        for statement in self._doomed:
            found = self.plot.script.last_statement(self._tree.span(statement).end)
            if found and found.span == self._tree.span(statement):
                simple.append(found)
            else:
                span = self._tree.span(statement)
                end = Lines(self._tree.text).line_span(span.end).end + len(
                    self.plot.script.layout.newline
                )
                self.draft.replace(
                    Span(self._indent(statement)[0].start, min(end, len(self._tree.text))), ""
                )
        statements.remove(self.draft, simple)
        return self.draft.finish()

    def _rewrite_items(self, node: ast.AST, removed: list[ast.AST], added: list[str]) -> None:
        span = self._tree.span(node)
        if isinstance(node, ast.Call):
            parts = sorted([*node.args, *node.keywords], key=self._tree.span)
            span = Span(self._tree.text.index("(", self._tree.span(node.func).end), span.end)
        else:
            parts = list(node.elts)  # type: ignore[attr-defined]
        items = {
            part: Argument("", getattr(part, "arg", None), at, Value(at, ""))
            for part in parts
            for at in [self._tree.span(part)]
        }
        rewrite_items(
            self.draft, span, list(items.values()), [items[each] for each in removed], added
        )
        if isinstance(node, ast.Tuple) and len(parts) - len(set(removed)) + len(added) == 1:
            self.draft.insert(span.end - 1, ",")
        self.draft.anchors.append(span)


def _is_chain(source: str) -> bool:
    """Whether it needs brackets to span several lines."""
    try:
        ast.parse(source)
    except SyntaxError:
        return True
    return False


def joined(function: str, *arguments: str | None) -> str:
    """A call, without the arguments that are empty."""
    return f"{function}({', '.join(filter(None, arguments))})"
