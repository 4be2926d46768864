"""Gathers an edit's new statements, and writes each group once at its place."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple

from codemend_lsp.facts.figures import Call, Panel
from codemend_lsp.facts.series import panels_of, role_of, stands_for
from codemend_lsp.planning.action import Action, Usage
from codemend_lsp.planning.bindings import ANY_PANEL, Bindings, tidied
from codemend_lsp.planning.conditions import is_per_group
from codemend_lsp.planning.merging import is_on
from codemend_lsp.planning.placement import open_place
from codemend_lsp.planning.selecting import condition, picked
from codemend_lsp.planning.template import HOLE
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.draft import LONGEST_CODE, Draft
from codemend_lsp.rewriting.statements import Place
from codemend_lsp.rewriting.unfit import Unfit
from codemend_lsp.syntax.basics import Span

_IMPORT = re.compile(r"^(?:from [\w.]+ )?import (?P<name>\w+)\n", re.MULTILINE)
_SHARED = re.compile(r"set_([xy])(?:lim|scale|tick)|([xy])axis\b")
_UNSHARED = re.compile(r"""share([xy])['"]? ?[=:] ?False""")


class Site(NamedTuple):
    at: str  # a way's `at`, `layout`, or `own` for a figure of its own
    panel: Panel | None = None
    call: Call | None = None


@dataclass
class Insertions:
    action: Action
    draft: Draft
    bindings: Bindings
    usage: Usage
    lines: dict[Site, list[str]] = field(default_factory=dict)

    def add(self, site: Site, code: str, once: bool) -> None:
        if len(code) > LONGEST_CODE:
            raise Unfit
        lines = self.lines.setdefault(site, [])
        if once and code in lines:
            lines.remove(code)
        lines.append(code)

    def write(self, values: Sequence[str], superseded: Sequence[Call]) -> None:
        """`values` may differ in an earlier copy of the same code, which is then updated."""
        blocks = [
            (site, self._after_data(site, self._before_legend(site, self._place(site), code)), code)
            for site, code in self._blocks()
        ]
        # Where several start at one offset, a loop's body must be finished first.
        blocks.sort(key=lambda block: (-len(block[1].indent), block[0].at in ("layout", "output")))
        for site, place, written in blocks:
            code = _IMPORT.sub(partial(self._import_if_new, place), written)
            if not self._updated(site, place, code, values):
                self.draft.check_names(code, place.offset, place.indent + " " * bool(place.cramped))
                statements.insert(self.draft, place, code)
                self.draft.anchors += [site.call.span] if site.call else []
                statements.remove(self.draft, (call.statement for call in superseded))

    def _import_if_new(self, place: Place, line: re.Match[str]) -> str:
        """A second import, inside a function, would hide the first from the lines above it."""
        script, name = self.draft.script, line["name"]
        if not script.binds(name) or script.is_out_of_reach(name, place.offset, place.indent):
            return line[0]
        if not re.search(rf"\bimport (\(|\w+,|\s)*{name}\b", script.text):
            raise Unfit  # the name is one of the script's own
        return ""

    def _blocks(self) -> Iterator[tuple[Site, str]]:
        alike: dict[tuple[str, str], list[Panel]] = {}
        for site, lines in self.lines.items():
            code = tidied("\n".join(lines))
            if site.panel and ANY_PANEL in code and not site.call:
                alike.setdefault((site.at, code), []).append(site.panel)
            else:
                yield from self._for_panel(site, self._for_passes(site, code))
        for (at, code), panels in alike.items():
            yield from self._for_panels(at, code, panels)

    def _for_passes(self, site: Site, code: str) -> str:
        """What is drawn beside a call in a loop is drawn only for the series that are meant."""
        scene, is_drawn = self.action.scene, self.action.role in ("draw", "mark")
        if not (site.at != "before" and site.call and is_drawn) or self.usage.is_aimed:
            return code
        found = picked(scene, site.call)
        test = condition(scene, site.call) if found and found[0].sort == "pass" else None
        return self._only_if(test, code) if test and not _IMPORT.search(code) else code

    def _only_if(self, test: str, code: str) -> str:
        self.usage.is_aimed = True
        return f"if {self.draft.dialect.value(test)}:\n{textwrap.indent(code, '    ')}"

    def _for_panels(self, at: str, code: str, panels: list[Panel]) -> Iterator[tuple[Site, str]]:
        scene, figure = self.action.scene, self.action.scene.figure
        is_by_pass = panels[0].many and panels[0].expression and scene.target.pick
        if figure and (len(panels) > 1 or is_by_pass):
            for call in figure.calls:
                many = (
                    call.panel if call.panel and call.panel.many and call.panel.expression else None
                )
                if many and set(panels) == set(stands_for(many, figure)):
                    if scene.target.pick and (test := condition(scene, call)):
                        code = self._only_if(test, code)
                    yield from self._for_panel(Site(at, many), code)
                    return
            if (
                figure.array
                and set(panels) == set(panels_of(figure))
                and not any(p.twin_of for p in panels)
            ):
                yield Site(at), self._loop(figure.array, code)
                return
        for panel in panels:
            yield from self._for_panel(Site(at, panel), code)

    def _for_panel(self, site: Site, code: str) -> Iterator[tuple[Site, str]]:
        panel, figure = site.panel, self.action.scene.figure
        if panel and figure and panel.many and not panel.expression and ANY_PANEL in code:
            if main := self.bindings.main_panel():
                yield site, code.replace(ANY_PANEL, main)
            else:
                yield site, self._on_grid(figure.array or f"{self.bindings.figure()}.axes", code)
        elif panel and panel.expression and ANY_PANEL in code and self._is_of_groups(panel):
            yield site, self._loop(panel.expression, code)
        elif panel and site.call and self.bindings.is_named_later(panel.expression, site.call):
            yield site, code.replace(ANY_PANEL, self.bindings.axes(None))
        else:
            name = self.bindings.named(panel) if panel and ANY_PANEL in code else ""
            yield site, code.replace(ANY_PANEL, name)

    def _on_grid(self, axes: str, code: str) -> str:
        """For the facets meant, else for all. Facets share their limits, scales and ticks."""
        facets, grid = self.action.scene.target.facets, axes.removesuffix(".axes.flat")
        if not facets or (facets.names and grid == axes) or not (facets.names or facets.ordinals):
            return self._loop(axes, code)
        spell = self.draft.dialect.value
        meant = [f"{grid}.axes_dict[{spell(repr(name))}]" for name in facets.names]
        meant += [f"{axes}[{ordinal}]" for ordinal in facets.ordinals]
        shared = {found[1] or found[2] for found in _SHARED.finditer(code)}
        unshared = set(_UNSHARED.findall(self.draft.script.text))
        self.usage.is_aimed, self.usage.is_in_facets = True, shared <= unshared
        if len(meant) > 1:
            return self._loop(f"({', '.join(meant)})", code)
        return code.replace(ANY_PANEL, meant[0])

    def _is_of_groups(self, panel: Panel) -> bool:
        calls = self.action.scene.calls
        return any(call.result == panel.expression and is_per_group(call) for call in calls)

    def _loop(self, axes: str, code: str) -> str:
        name = self.draft.dialect.local("panel" if self.draft.script.binds("ax") else "ax")
        return f"for {name} in {axes}:\n{textwrap.indent(code.replace(ANY_PANEL, name), '    ')}"

    def _place(self, site: Site) -> Place:
        scene, text = self.action.scene, self.draft.script.text
        placer = scene.placer
        if site.call:
            return (statements.before if site.at == "before" else statements.after)(
                text, site.call.statement
            )
        if placer is None:
            return open_place(scene.script, scene.cursor)
        if site.at == "start":
            return placer.start()
        if site.at == "own":
            return placer.beyond()
        if site.at == "output":
            return placer.last()
        return placer.layout() if site.at == "layout" else placer.end(site.panel)

    def _before_legend(self, site: Site, place: Place, code: str) -> Place:
        """A legend lists only what was drawn before it."""
        may_be_listed = "label=" in code or re.search(r"\.ax[hv]?(line|span)\(|setp\(ranked", code)
        if site.at != "end" or not may_be_listed or "legend(" in code:
            return place
        scene = self.action.scene
        for call in reversed(scene.calls):
            if call.span.end <= place.offset and is_on(scene, call, site.panel):
                if call.function == "plt.legend" and call.statement.indent == place.indent:
                    return statements.before(scene.script.text, call.statement)
                if role_of(call) in ("draw", "create"):
                    break
        return place

    def _after_data(self, site: Site, place: Place) -> Place:
        late = [v.statement for v in self.usage.variables if v.statement.span.end > place.offset]
        if not late:
            return place
        last = max(late, key=lambda statement: statement.span.end)
        placer = self.action.scene.placer
        shown = placer and placer.output and placer.output.span.start < last.span.start
        if site.call or site.at == "start" or (shown and not self.action.draws):
            raise Unfit
        functions = [depth for depth, block in enumerate(last.blocks, 1) if block.kind == "def"]
        return statements.after(self.draft.script.text, last, max(functions, default=0))

    def _updated(self, site: Site, place: Place, code: str, values: Sequence[str]) -> bool:
        script, figure = self.draft.script, self.action.scene.figure
        start = figure.span.start if figure and site.at != "start" else 0
        if figure and place.offset < start:  # in a helper above the figure
            start = figure.calls[0].span.start
        if site.panel and site.panel.made and not site.panel.expression:
            start = site.panel.made.span.start
        end = place.offset + 2 * len(code) + 200 * (site.call is None)
        fixed = re.findall(
            r"[A-Za-z.]+", reduce(lambda rest, v: rest.replace(v, " "), values, code)
        )
        if script.text.find(max(fixed, key=len, default=""), start, end) < 0:
            return False
        wild = "|".join(rf"(?<![\w.]){re.escape(value)}(?![\w.])" for value in values) or r"(?!)"
        pieces, fillings = re.split(wild, code), re.findall(wild, code)
        pattern = (
            r"(?<![\w.])"
            + r"([^\r\n]+?)".join(map(_loosely, pieces))
            + r"(?=[ \t]*(?:[;#\r\n]|\Z))"
        )
        found = re.compile(pattern).search(script.text, start, end)
        comment = found and script.comment_at(found.start())
        if found is None or (comment and comment.start < found.start()):
            return False
        copy, doomed = Span(*found.span()), (Span(*change[:2]) for change in self.draft.changes)
        if self._is_elsewhere(site, copy) or any(s.start <= copy.start < s.end for s in doomed):
            return False
        if any(
            old.count("(") != old.count(")") or "=" in old.split("'")[0].split('"')[0]
            for old in found.groups()
        ):
            return False
        for group, value in enumerate(fillings, 1):
            self.draft.replace(Span(*found.span(group)), value)
        self.draft.written.append(code)
        return True

    def _is_elsewhere(self, site: Site, code: Span) -> bool:
        """With pyplot, the same words serve the next figure or panel."""
        scene = self.action.scene
        if scene.figure is None or site.at in ("start", "own"):
            return False
        if code.start > scene.figure.span.end:
            return scene.script.figure_at(code.end) is not scene.figure
        calls = (call for call in scene.figure.calls if code.holds(call.span.start))
        return any(not is_on(scene, call, site.panel) for call in calls)


def _loosely(code: str) -> str:
    """Matches the code at any indent, and with the names that it had when it was first written."""
    pattern = re.sub(r"(\\\s)+", r"\\s+", re.escape(code))
    pattern = re.sub(r"\bpanel\b", "(?:ax|panel)", re.sub(r"_\d+\b", "", pattern))
    return re.sub(r"(?<=[a-z)])(?=\\[.\[)s]|,|$)", r"(?:_\\d+)?", pattern)


def with_any_values(statement: str) -> str:
    """Matches a template's statement, whatever fills its slots."""
    pieces = map(_loosely, HOLE.split(statement)[::2])
    return r"[^\r\n]+?".join(pieces).replace("'", "['\"]") + r"(?![^\r\n])"
