"""Which series some words point at: calls, or members of what one call draws."""

from __future__ import annotations

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.present import present
from codemend_lsp.facts.series import colour_of, drawn, is_a, label_of, listed_labels
from codemend_lsp.facts.tables import Table
from codemend_lsp.script.members import Members, members_of
from codemend_lsp.script.rounds import rounds_of
from codemend_lsp.script.script import Script
from codemend_lsp.understanding.colours import looks_like, read_colours
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.names import best_named, coverage, likeness
from codemend_lsp.understanding.readers import stated
from codemend_lsp.understanding.thresholds import Threshold
from codemend_lsp.understanding.wish import Wish

_NOT_DATA = ("fmt", "color", "linestyle", "marker", "ax", "cmap", "kind")
_LINE_STYLES = {"solid": "-", "dashed": "--", "dotted": ":", "dashdot": "-."}
_TITLES = ("plt.title", "plt.suptitle")
_MOST_CALLS = 60  # whose members are looked into


class Link(NamedTuple):
    calls: tuple[Call, ...] = ()
    names: tuple[Any, ...] = ()
    sureness: float = 1.0


class Series:
    """What one figure offers to be named."""

    def __init__(self, script: Script, figure: Figure, tables: tuple[Table, ...]) -> None:
        self._script, self._figure, self._tables = script, figure, tables
        self.calls = drawn(figure)
        found = (members_of(script, figure, call, tables) for call in self.calls[:_MOST_CALLS])
        self.members: list[Members] = list(dict.fromkeys(one for each in found for one in each))

    def labels(self) -> list[str]:
        """To tell the user what there is."""
        own = [label.literal for call in self.calls if (label := label_of(self._figure, call))]
        firsts = {(each.sort, each.block): each for each in reversed(self.members)}
        names = [each.shown(name) for each in firsts.values() for name in each.names]
        return list(dict.fromkeys([*(x for x in own if isinstance(x, str)), *map(str, names)]))

    def by_name(self, said: Sequence[str], whole: bool = True) -> Link | None:
        """All that are most like the words: "loss" is both "Train loss" and "Test loss".

        Unless `whole`, most of the words may be about something else.
        """
        members = [(each, name) for each in self.members for name in each.names]
        scored: list[tuple[float, str, Call | None, Any]] = [
            (likeness(said, text) * weight, text, call, None)
            for call in self.calls
            for text, weight in _names(self._figure, call)
        ]
        for each, name in members:
            for spelt in dict.fromkeys([str(name), str(each.shown(name))]):
                if own := likeness(said, spelt):
                    worded = each.wording.replace("{}", spelt)
                    scored.append(
                        (max(likeness(said, worded), own), worded, None, each.shown(name))
                    )
        best = max((score for score, *_ in scored), default=0)
        found = [one for one in scored if one[0] == best > 0]
        share = max((coverage(said, text) for _, text, *_ in found), default=0)
        if not found or (whole and share < 0.5):
            return None
        words = ([part for part in name_parts(one[1]) if part.isalpha()] for one in found)
        if not whole and all(len(own) > 3 and coverage(own, " ".join(said)) < 0.3 for own in words):
            return None  # one word of a long name is chance
        share = share if whole else 1
        calls = tuple(dict.fromkeys(call for _, _, call, _ in found if call))
        names = tuple(dict.fromkeys(name for _, _, call, name in found if not call))
        return Link(calls, names, 1.0 if share > 0.85 else 0.8 if share > 0.5 else 0.6)

    def drawing(self, link: Link) -> tuple[Call, ...]:
        """The calls that draw what is linked, alone or among others."""
        calls = self.calls[:_MOST_CALLS] if link.names else []
        return (*link.calls, *(call for call in calls if self.holds(call, link.names)))

    def holds(self, call: Call, names: Sequence[Any]) -> bool:
        own = members_of(self._script, self._figure, call, self._tables)
        return any(each.among(names) for each in own)

    def are_crossed(self, names: Sequence[Any]) -> bool:
        """Whether some are series and others categories: few edits single out where those meet."""
        own = [(each.sort, set(each.among(names))) for each in self.members]
        series = {name for sort, found in own if sort in ("level", "column") for name in found}
        return bool(series) and any(found - series for sort, found in own if sort == "category")

    def counts(self) -> list[int]:
        """In how many series or categories each function draws, where that is known."""
        by_function = Counter(call.function for call in self.calls)
        return [*by_function.values(), *(len(each.names) for each in self.members)]

    def by_look(self, text: str) -> Link | None:
        """ "The red one", "the dashed line"."""
        wish, figure = Wish(text), self._figure
        if colour := next(read_colours(wish), None):
            name = ast.literal_eval(colour.source)
            whole = [call for call in self.calls if not self._passes(call)]
            calls = [call for call in whole if looks_like(colour_of(figure, call), name)]
            names = [own for own, ink in self._inks() if looks_like(ink, name)]
            return Link(tuple(calls), tuple(names)) if calls or names else None
        styles = stated("linestyle", wish)
        calls = [
            c for c in self.calls if styles and repr(_line_style(figure, c)) == styles[0].source
        ]
        return Link(tuple(calls)) if calls else None

    def level(self, said: Sequence[str], text: str) -> str | None:
        """The number that the script calls so, or at which it draws such a line, as source text."""
        start, rules = self.calls[0].span.start if self.calls else 0, {}
        for call in (call for call in self.calls if call.function == "plt.axhline"):
            if (y := call.argument("y")) and isinstance(y.value.literal, int | float):
                is_ready = self._script.variable(y.value.text, start)
                rules[call] = y.value.text if is_ready else repr(y.value.literal)
        link = self.by_name(said) or self.by_look(text) or Link(tuple(rules) * (said == ["line"]))
        if len(meant := [rules[call] for call in link.calls if call in rules]) == 1:
            return meant[0]
        numbers = (one.name for one in self._script.variables(start) if one.kind == "number")
        named = best_named(said, {name: [(name, 1.0)] for name in numbers})
        return named[0] if len(named) == 1 else None

    def by_amount(self, threshold: Threshold, said: Sequence[str]) -> Link | None:
        """Lines that are named by numbers: "above 300 K" are those whose labels say so."""
        lines = [c for c in self.calls if is_a(c, "lines")]
        each = self._passes(lines[0]) if len(lines) == 1 else None
        if not each or not all(isinstance(name, int | float) for name in each.names):
            return None
        has_unit = not set(said).isdisjoint(name_parts(each.wording))
        names = threshold.among(each.names) if has_unit else ()
        return Link(names=names, sureness=0.9) if 0 < len(names) < len(each.names) else None

    def by_text(self, said: Sequence[str]) -> Link | None:
        """The titles that hold the words."""
        titles = (call for call in self._figure.calls if call.function in _TITLES)
        texts = ((call, call.arguments[0].value.literal) for call in titles if call.arguments)
        calls = [
            call for call, text in texts if isinstance(text, str) and coverage(said, text) == 1
        ]
        return Link(tuple(calls)) if calls else None

    def by_spelling(self, said: Sequence[str], text: str) -> Link | None:
        """A name in the script or its data, where reading cannot tell which call draws it."""
        unknown = [each for each in self.members if not each.names]
        for each in unknown:
            before, _, after = (re.escape(x.strip()) for x in each.wording.partition("{}"))
            if (before or after) and (hit := re.fullmatch(rf"(?i){before} ?(\S+?) ?{after}", text)):
                is_number = re.fullmatch(r"(0|[1-9]\d*)(\.\d+)?", hit[1])
                return Link(
                    names=(ast.literal_eval(hit[1]) if is_number else hit[1],), sureness=0.8
                )
        arguments = {str(a.value.literal) for call in self._figure.calls for a in call.arguments}
        spelt: list[Any] = [text for text in self._script.strings if text not in arguments]
        for table in self._tables:
            spelt += [v for c in table.columns if c.kind == "category" for v in (c.name, *c.values)]
        whole = [name for name in spelt if coverage(name_parts(str(name)), " ".join(said)) > 0.85]
        whole = [name for name in whole if coverage(said, str(name)) >= 0.5]
        name = max(whole, key=lambda name: likeness(said, str(name)), default=None)
        return None if name is None else Link(names=(name,), sureness=0.9)

    def _passes(self, call: Call) -> Members | None:
        own = members_of(self._script, self._figure, call, self._tables)
        return next((each for each in own if each.sort == "pass" and each.names), None)

    def _inks(self) -> Iterator[tuple[Any, Any]]:
        """The name and colour of each pass of a loop, and of pandas' and seaborn's series."""
        for call in self.calls[:_MOST_CALLS]:
            ink = present(self._figure, call, ["color"]) or call.argument("palette")
            own = members_of(self._script, self._figure, call, self._tables)
            each = next((one for one in own if one.sort != "category"), None)
            listed = call.argument("colors") or call.argument("color")
            if own and not each and listed and isinstance(listed.value.literal, list | tuple):
                yield from zip(own[0].names, listed.value.literal, strict=False)  # slices, bars
            elif each and not ink:
                yield from ((name, f"C{turn % 10}") for turn, name in enumerate(each.names))
            elif each and each.block and (colour := call.argument("color")):
                rounds = rounds_of(self._script, self._figure, each.block, self._tables)
                inks = (cell.literal for cell in rounds.get(colour.value.text, ()))
                yield from zip(each.names, inks, strict=False)


def _names(figure: Figure, call: Call) -> Iterator[tuple[str, float]]:
    if listed := listed_labels(figure).get(call):
        yield listed.literal, 1.0
    if call.result:
        yield call.result, 0.8
    for argument in call.arguments:
        text = argument.value.literal
        if argument.name in ("label", "text", "s") and isinstance(text, str):
            yield text, 1.0
        elif argument.name == "label" and argument.value.text[:2] in ("f'", 'f"'):
            yield re.sub(r"\{[^{}]*\}", "", argument.value.text[2:-1]), 0.9
        elif isinstance(text, list | tuple):
            continue  # each of these is a member of the call
        elif argument.name not in _NOT_DATA and (not argument.keyword or argument.name == "y"):
            yield argument.value.text[:80], 0.7
    if call.function.startswith("df."):
        yield call.receiver[:80], 0.6


def _line_style(figure: Figure, call: Call) -> Any:
    style = present(figure, call, ["linestyle"])
    if style is None:
        return "-" if is_a(call, "lines") else None
    return _LINE_STYLES.get(str(style.literal), style.literal)
