"""Respells a finished edit for the user's libraries, so that planners write for the newest."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from codemend_lsp.catalog.availability import Lacking, is_before, lacking, older
from codemend_lsp.catalog.versions import Versions
from codemend_lsp.facts.figures import Argument, Call, Value
from codemend_lsp.facts.present import entries_of
from codemend_lsp.rewriting.arguments import CallEditor, New, spelt
from codemend_lsp.rewriting.change import Change, apply_changes, composed, moved_offset
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import AlreadySo, Declined
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span

# Before seaborn 0.13 these colour each category by themselves, and a `hue` only narrows them.
_COLOUR_BY_CATEGORY = re.compile(r"sns\.(catplot:)?(bar|box|boxen|violin|count)(plot)?:?")
_PERIOD_END = re.compile(r"""((?:resample\(|asfreq\(|freq=)["']\d*[MQY])E\b""")
_LYING = re.compile(r"""(orientation|location)["']?\s*[=:]\s*["'](horizontal|top|bottom)""")


class TooNew(Declined):
    """Unlike other refusals, it leaves a recipe's further ways open."""

    def __init__(self, release: str) -> None:
        needed = f"{release} or later" if " " in release else release
        super().__init__(f"That needs {needed} in the script's Python.")


class Ported(NamedTuple):
    changes: tuple[Change, ...]
    respelt: tuple[tuple[str, str], ...] = ()  # each piece of code with what replaced it

    def shown(self, code: str) -> str:
        """A summary of what the edit writes, in the older spelling."""
        for written, old in self.respelt:
            for new in (written, written.replace('"', "'")):
                code = (code if old else code.replace(f", {new}", "")).replace(new, old)
        return code


def ported(script: Script, changes: Sequence[Change], versions: Versions) -> Ported:
    """Raises `TooNew` where the libraries have no spelling for something that the edit writes."""
    absent = versions.absent(" ".join(change.text for change in changes))
    if absent and not versions.absent(script.text):  # else the script runs somewhere else
        raise TooNew(absent[-1])
    lacks = lacking(versions)
    respelt = dict(_phrases(script, changes, versions))
    for new, old in respelt.items():
        changes = [change._replace(text=change.text.replace(new, old)) for change in changes]
    if lacks and any(_is_suspect(script, change, lacks) for change in changes):
        porter = _Porter(script, changes, lacks, is_before(versions, "seaborn 0.13"))
        changes = composed(script.text, changes, porter.changes())
        respelt |= porter.respelt
        if not changes:
            raise AlreadySo
    return Ported(tuple(changes), tuple(respelt.items()))


def finish_for(draft: Draft, versions: Versions) -> tuple[Change, ...]:
    """`Draft.finish` for these libraries."""
    port = ported(draft.script, draft.finish(), versions)
    draft.written[:] = filter(None, map(port.shown, draft.written))
    return port.changes


def _phrases(
    script: Script, changes: Sequence[Change], versions: Versions
) -> Iterator[tuple[str, str]]:
    """Differences that are no function, keyword or value of the catalogue."""
    for change in changes:
        if versions.before("pandas", (2, 2)):
            yield from ((found[0], found[1]) for found in _PERIOD_END.finditer(change.text))
        if versions.before("matplotlib", (3, 10)) and ".long_axis" in change.text:
            figure = script.figure_at(change.start)
            calls = [script.text[slice(*call.span)] for call in figure.calls] if figure else []
            bars = (code for code in (*calls, change.text) if "colorbar" in code or "cbar" in code)
            yield ".long_axis", ".ax.xaxis" if any(map(_LYING.search, bars)) else ".ax.yaxis"


def _is_suspect(script: Script, change: Change, lacks: Lacking) -> bool:
    """Spares most edits a second reading of the script."""
    if not (callees := lacks.callees_for(change.text)):
        return False
    if call := script.call_at(change.start):
        around = script.text[slice(*call.span)]
    else:  # a new statement, or an entry of a dictionary that any call may read
        around = "" if "(" in change.text and "\n" in change.text else script.text
    return any(callee in around or callee in change.text for callee in callees)


class _Porter:
    """Reads the edited script, and mends the calls in which the edit wrote something lacking."""

    def __init__(
        self, script: Script, changes: Sequence[Change], lacks: Lacking, colours_itself: bool
    ) -> None:
        self._lacks, self._colours_itself = lacks, colours_itself
        starts = [moved_offset(change.start, changes) for change in changes]
        self._new = [Span(at, at + len(c.text)) for at, c in zip(starts, changes, strict=True)]
        cells = [moved_offset(start, changes) for start in script.cells]
        self._script = edited = script.reader.read(apply_changes(script.text, changes), cells)
        self._draft = Draft(edited, Dialect(edited, self._new[-1].start))
        self.respelt: dict[str, str] = {}

    def changes(self) -> tuple[Change, ...]:
        for call in self._calls():
            if self._is_new(call.callee) and (release := self._lacks.has(call.function)):
                self._replace_call(call, release)
            elif updates := self._updates(call):
                CallEditor(self._draft, None, call).set(updates)
        return self._draft.finish() if self._draft.changes else ()

    def _calls(self) -> Iterable[Call]:
        found = [*self._script.style_calls]
        for span in self._new:
            for offset in span:
                figure, call = self._script.figure_at(offset), self._script.call_at(offset)
                found += [*(figure.calls if figure else ()), *([call] if call else ())]
        return {call.span: call for call in found}.values()

    def _is_new(self, span: Span) -> bool:
        return any(new.start <= span.start < new.end for new in self._new)

    def _replace_call(self, call: Call, release: str) -> None:
        spelling = older()["functions"].get(self._draft.source(call.callee))
        if spelling is None:
            raise TooNew(release)
        span = Span(call.callee.start, call.span.end)
        self.respelt[self._draft.source(span)] = code = self._draft.dialect.value(spelling)
        self._draft.replace(span, code)

    def _updates(self, call: Call) -> dict[str, New]:
        updates: dict[str, New] = {}
        for argument in _spread(call.arguments):
            old: dict[str, New] = {}
            source, instead = self._draft.source(argument.span), ""
            release = self._release(call, call.function, argument)
            if argument.name == "hue" and self._repeats_an_axis(call):
                pass
            elif not release:
                continue
            elif source == "legend=False" and call.whole and not call.statement.inline:
                instead = self._remove_legend(call)
            else:
                old = self._spelling(call, argument, release)
            updates |= {argument.name: None} | old
            self.respelt[source] = instead or ", ".join(f"{k}={spelt(v)}" for k, v in old.items())
        return updates

    def _repeats_an_axis(self, call: Call) -> bool:
        """Whether the edit adds a `hue` only to colour each category."""
        hue = call.argument("hue")
        if not (self._colours_itself and hue and self._is_new(hue.span)):
            return False
        data, axes = call.argument("data"), [a.value.text for a in map(call.argument, "xy") if a]
        axes += [f"{data.value.text}[{axis}]" for axis in axes] if data else []
        is_same = _unquoted(hue.value.text) in map(_unquoted, axes)
        return is_same and bool(_COLOUR_BY_CATEGORY.fullmatch(f"{call.function}:{call.kind}"))

    def _remove_legend(self, call: Call) -> str:
        """In a statement of its own, if the call makes one."""
        if not call.argument("hue") or self._repeats_an_axis(call):
            return ""
        panel = call.argument("ax")
        named = call.result or (panel and panel.value.text)
        code = f"{named or self._draft.dialect.value('plt.gca()')}.get_legend().remove()"
        statement = call.statement
        self._draft.insert(
            statement.line.end, self._script.layout.newline + statement.indent + code
        )
        return code

    def _release(self, call: Call, parent: str, argument: Argument) -> str | None:
        """That which the new part of the argument needs, if the user lacks it."""
        element, value = f"{parent}@{argument.name}", argument.value.origin or argument.value
        if self._is_new(argument.span) and (release := self._lacks.has(element, call.kind)):
            return release
        if self._is_new(value.span) and isinstance(value.literal, str):
            return self._lacks.has_value(element, call.kind, repr(value.literal))
        inner = (self._release(call, element, entry) for entry in value.entries or ())
        return next(filter(None, inner), None)

    def _spelling(self, call: Call, argument: Argument, release: str) -> dict[str, New]:
        names = {call.function, f"{call.function}:{call.kind}"}
        tables = (own for on, own in older()["keywords"].items() if names & set(on.split()))
        table = {key: code for own in tables for key, code in own.items()}
        parts = {f"{argument.name}@{e.name}": e.value for e in entries_of(argument.value) or ()}
        old: dict[str, New] = {}
        for key, value in (parts or {argument.name: argument.value}).items():
            code = table.get(f"{key}={value.literal!r}", table.get(key))
            if code is None:
                raise TooNew(release)
            old |= self._arguments(ast.parse(f"dict({code})", mode="eval").body, value)
        return old

    def _arguments(self, node: ast.expr, value: Value) -> dict[str, New]:
        assert isinstance(node, ast.Call)
        arguments: dict[str, New] = {}
        for keyword in node.keywords:
            if ast.unparse(keyword.value).startswith("dict("):
                arguments[str(keyword.arg)] = self._arguments(keyword.value, value)
            else:
                code = self._draft.dialect.value(ast.unparse(keyword.value))
                arguments[str(keyword.arg)] = code.replace("VALUE", value.text)
        return arguments


def _spread(arguments: Iterable[Argument]) -> Iterator[Argument]:
    for argument in arguments:
        yield from (entries_of(argument.value) or ()) if argument.stars == 2 else [argument]


def _unquoted(code: str) -> str:
    return code.replace("'", '"')
