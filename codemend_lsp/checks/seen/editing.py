"""Gathers the changes to one figure, and writes them as one edit in the script's own words."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Mapping

from codemend_lsp.catalog.library import catalog
from codemend_lsp.checks.seen.source import Source
from codemend_lsp.facts.figures import Argument, Call, Value
from codemend_lsp.facts.present import defaults_set
from codemend_lsp.facts.series import role_of
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.arguments import CallEditor, New
from codemend_lsp.rewriting.brackets import rewrite_items
from codemend_lsp.rewriting.change import Change
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.statements import Place
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span

THEMES = ("sns.set_theme", "sns.set", "sns.set_context", "sns.set_style", "plt.style.use")


def spell(**keywords: object) -> str:
    """Keyword arguments, without those that are None."""
    return ", ".join(f"{k}={literal(v)}" for k, v in keywords.items() if v is not None)


def literal(value: object) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))})"
    return f"{round(value, 3):g}" if isinstance(value, float) else repr(value)


def defaults_in(script: Script, before: int) -> Iterator[tuple[str, Call, Argument]]:
    """Each rcParam that the script sets, in text order, however it spells that."""
    return defaults_set(call for call in script.style_calls if call.span.start < before)


class Editor:
    """Code is given with the usual aliases, `{ax}` for a panel and `{fig}` for the figure."""

    def __init__(self, source: Source) -> None:
        self.source, self._script = source, source.script
        self.draft = Draft(source.script, Dialect(source.script, source.figure.span.start))
        self._updates: dict[Call, dict[str, New]] = {}
        self._replaced: dict[Span, str] = {}
        self._on_panels: dict[tuple[str, str], list[int]] = {}
        self._on_figure: list[str] = []
        self._layout: list[str] = []
        self._defaults: dict[str, str] = {}
        self._removed: list[Call] = []

    def set(self, call: Call, **values: object) -> None:
        """None removes an argument."""
        self.write(call, {k: None if v is None else literal(v) for k, v in values.items()})

    def write(self, call: Call, sources: Mapping[str, New]) -> None:
        """The same with source text."""
        updates = self._updates.setdefault(call, {})
        for name, new in sources.items():
            old, new = updates.get(name), self._translated(new)
            is_merged = isinstance(old, Mapping) and isinstance(new, Mapping)
            updates[name] = {**old, **new} if is_merged else new  # type: ignore[dict-item]

    def _translated(self, new: New) -> New:
        if isinstance(new, Mapping):
            return {key: self._translated(inner) for key, inner in new.items()}
        return new and self.draft.dialect.value(new)

    def replace(self, old: Span | Value, code: str) -> None:
        self._replaced[old.span if isinstance(old, Value) else old] = self.draft.dialect.value(code)

    def remove(self, call: Call) -> None:
        if not call.whole or call.result:
            raise Unfit
        self._removed.append(call)

    def on_panel(self, number: int, code: str, pyplot: str = "") -> None:
        """`pyplot` does the same to the current panel."""
        panels = self._on_panels.setdefault((code, pyplot), [])
        panels += [number] * (number not in panels)

    def on_figure(self, code: str) -> None:
        self._on_figure += [code] * (code not in self._on_figure)

    def lay_out(self, code: str) -> None:
        """After everything else."""
        self._layout.append(code)

    def before(self, call: Call, code: str, depth: int | None = None) -> None:
        """Above the call's statement, or above its blocks beyond the first `depth`."""
        place = statements.before(self._script.text, call.statement, depth)
        statements.insert(self.draft, place, self.draft.dialect.value(code))

    def at_start(self, code: str) -> None:
        statements.insert(self.draft, self.source.placer.start(), self.draft.dialect.value(code))

    def after(self, call: Call, code: str) -> None:
        """Once the call's panel is complete."""
        panel = call.panel.expression if call.panel else None
        self._insert(self.source.placer.end(call.panel), code, panel or "plt.gca()")

    def default(self, key: str, code: str) -> None:
        """Sets an rcParam: where the script does, unless a theme comes after that."""
        start = self.source.figure.span.end
        themes = [c for c in self._script.style_calls if c.function in THEMES]
        theme = max((call.span.start for call in themes if call.span.start < start), default=-1)
        own = [
            a for k, c, a in defaults_in(self._script, start) if k == key and c.span.start >= theme
        ]
        if own:
            self.replace(own[-1].value, code)
        else:
            self._defaults[key] = code

    def name(self, name: str) -> str:
        """For a new variable."""
        return self.draft.dialect.local(name)

    def changes(self) -> tuple[Change, ...]:
        """Raises `Unfit` where they cannot be written, and `AlreadySo` where there are none."""
        draft, source = self.draft, self.source
        kept = {call: new for call, new in self._updates.items() if call not in self._removed}
        for call, updates in kept.items():
            together = [other for other in kept if _shares(kept[other], updates)]
            CallEditor(draft, source.figure, call, together).set(updates)
        for span, code in self._replaced.items():
            if not any(change[:2] == span for change in draft.changes):
                draft.replace(span, code)
        statements.remove(draft, [call.statement for call in self._removed])
        self._write_defaults()
        for (code, pyplot), panels in self._on_panels.items():
            self._write_on_panels(code, pyplot, panels)
        for code in self._on_figure:
            self._insert(source.placer.end(None), code)
        for code in self._layout:
            self._insert(self.source.placer.layout(), code)
        return draft.finish()

    def _write_defaults(self) -> None:
        entries = [f"{key!r}: {code}" for key, code in self._defaults.items()]
        if not entries:
            return
        if table := self._table_of_defaults():
            line = self._script.layout.newline + table.statement.indent + self._script.layout.indent
            added = [self.draft.dialect.value(entry).replace("\n", line) for entry in entries]
            display = table.arguments[0].value
            rewrite_items(self.draft, display.span, display.entries or (), (), added)
            self.draft.written += added
            return
        if len(entries) == 1:
            code = "plt.rcParams[{!r}] = {}".format(*next(iter(self._defaults.items())))
        else:  # one to a line, where later edits add theirs
            lines = "".join(f"{entry},\n" for entry in entries)
            code = "plt.rcParams.update({\n" + textwrap.indent(lines, "    ") + "})"
        place = self.source.placer.start()
        drawn = self._first_drawing
        for call in self._script.style_calls:
            if call.function in THEMES and place.offset <= call.span.start < drawn:
                place = statements.after(self._script.text, call.statement)
        statements.insert(self.draft, place, self.draft.dialect.value(code))

    @property
    def _first_drawing(self) -> int:
        starts = (call.span.start for call in self.source.calls if role_of(call) != "style")
        return min(starts, default=self.source.figure.span.end)

    def _table_of_defaults(self) -> Call | None:
        """The script's own `rcParams.update({...})`, if it is in force for this figure."""
        drawn = self._first_drawing
        for call in reversed(self._script.style_calls):
            if call.span.start < drawn and call.function in THEMES:
                break
            is_table = call.function == "plt.rcParams.update" and call.parens and call.arguments
            is_plain = is_table and call.arguments[0].value.text.startswith("{")
            if is_plain and call.span.start < drawn and call.arguments[0].value.entries:
                return call
        return None

    def _write_on_panels(self, code: str, pyplot: str, numbers: list[int]) -> None:
        source, figure = self.source, self.source.figure
        assert source.sight
        main = source.main_panels
        if len(main) > 1 and set(main) <= set(numbers):
            numbers = [number for number in numbers if number not in main]
            loops = (call.panel for call in source.calls if call.panel and call.panel.expression)
            loop = next((p for p in loops if p.many and len(p.members) == len(main)), None)
            if loop:
                self._insert(source.placer.end(loop), code, loop.expression)
            else:
                every = "{fig}.axes" + f"[:{len(main)}]" * (len(main) < len(source.sight.panels))
                self._write_loop(figure.array or every, code)
        for number in numbers:
            panel, place = source.panel(number), source.sight.panels[number].place
            is_grid = any(catalog().in_family("figure_level", c.function) for c in source.calls)
            if panel and panel.expression:
                self._insert(source.placer.end(panel), code, panel.expression)
            elif panel and not is_grid and self._is_current(number):
                self._insert(source.placer.end(panel), pyplot or code, "plt.gca()")
            elif place is not None:
                self._insert(source.placer.end(None), code, f"{{fig}}.axes[{place}]")
            else:
                raise Unfit

    def _is_current(self, number: int) -> bool:
        """Whether pyplot's state points at the panel after the last call on it."""
        source = self.source
        own = [call for call in source.calls if call.panel is source.panel(number)]
        return len(source.main_panels) == 1 or bool(own and own[-1].receiver != "df")

    def _write_loop(self, panels: str, code: str) -> None:
        name = self.name("ax") if not self._script.binds("ax") else self.name("panel")
        header = f"for {name} in {panels}:"
        body = "".join(f"\n    {line}" for line in code.replace("{ax}", name).split("\n"))
        if self._on_figure and self._on_figure[0].startswith(header):
            self._on_figure[0] += body
        else:
            self._on_figure.insert(0, header + body)

    def _insert(self, place: Place, code: str, panel: str | None = None) -> None:
        figure = self.source.figure
        if code.count("{ax}") > 2 and panel and panel.endswith(("()", "]")) and "(" in panel:
            name = self.name("ax")
            code, panel = f"{name} = {panel}\n{code}", name
        code = code.replace("{ax}", panel or "").replace(
            "{fig}", figure.expression or self._owner()
        )
        code = re.sub(r"plt\.gcf\(\)(?=\.(tight_layout|savefig)\()", "plt", code)
        statements.insert(self.draft, place, self.draft.dialect.value(code))

    def _owner(self) -> str:
        """For a figure without a name."""
        named = [p.expression for p in self.source.figure.panels if p.expression and not p.many]
        has_pyplot = "matplotlib.pyplot" in self._script.modules
        return f"{named[0]}.figure" if named and not has_pyplot else "plt.gcf()"


def _shares(one: Mapping[str, New], other: Mapping[str, New]) -> bool:
    """Whether calls with these updates could take them in a variable that both read."""
    return list(one.values()) == list(other.values())
