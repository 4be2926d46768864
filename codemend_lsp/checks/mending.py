"""Writes every repair that has one evident reading, until none is left."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate, pairwise, takewhile
from typing import NamedTuple

from codemend_lsp.checks import running
from codemend_lsp.checks.checking import Setting, all_rules, check, is_switched_off, plots
from codemend_lsp.checks.finding import Finding
from codemend_lsp.checks.running import Draw
from codemend_lsp.documents.joined import Joined
from codemend_lsp.rewriting.change import Change, moved_offset
from codemend_lsp.script.reader import Reader
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span

Runner = Callable[[Joined], Draw]  # to have one is the user's consent
_MOST_ROUNDS = 60
_URGENCY = ("raises", "deprecated", "misdraws", "illegible")


class Mended(NamedTuple):
    joined: Joined
    repaired: list[Finding]  # their spans are in the first text, and their repairs in none
    left: list[Finding]


def names() -> Mapping[str, str]:
    """Of every check, with what it finds."""
    from codemend_lsp.checks.seen.looking import NAMES

    return {name: rule.summary for name, rule in all_rules().items()} | running.NAMES | NAMES


@lru_cache(maxsize=2)
def script_of(joined: Joined) -> Script:
    """With a reader of its own, so that it is not that of the thread which answers requests."""
    return Reader().read(joined.text, joined.cells)


def joined_of(script: Script) -> Joined:
    bounds = [*(script.cells or [0]), len(script.text) + 1]
    return Joined([script.text[a : b - 1] for a, b in pairwise(bounds)], bool(script.cells))


def examine(joined: Joined, setting: Setting, runner: Runner | None = None) -> list[Finding]:
    if not plots(joined.text):
        return []
    script = script_of(joined)
    found = check(script, setting) + (
        _by_running(script, setting, runner(joined)) if runner else []
    )
    return sorted(found, key=lambda finding: finding.span)


def _by_running(script: Script, setting: Setting, draw: Draw) -> list[Finding]:
    from codemend_lsp.checks.seen.looking import faults

    drawn = draw(())
    found = running.complaints(script, setting, draw, drawn)
    if drawn.problem or any(finding.evident for finding in found):
        return found
    seen = faults(script, draw, setting.ignored, drawn)
    return found + [f for f in seen if not is_switched_off(script.text, f.span, f.name)]


def mend(
    first: Joined,
    setting: Setting,
    runner: Runner | None = None,
    wanted: Callable[[Finding], bool] = lambda _: True,
) -> Mended:
    """A repair is refused if it breaks the syntax or, where the script may run, the run."""
    joined, repaired, seen = first, [], {first.text}
    refused: set[tuple[str, str]] = set()

    def ready(found: Iterable[Finding]) -> list[Finding]:
        return [f for f in found if f.evident and wanted(f) and (f.name, f.why) not in refused]

    for _ in range(_MOST_ROUNDS):
        found = examine(joined, setting)
        if runner and not ready(found):
            found = examine(joined, setting, runner)
        if not (batch := _batch(ready(found))):
            break
        changes = sorted({c for finding in batch for c in finding.repairs[0].changes})
        edited = joined.edited(changes)
        if edited.text in seen or _breaks(joined, edited, changes, runner):
            refused.update((finding.name, finding.why) for finding in batch)
            continue
        back = changes_between(joined, first)
        for finding in batch:
            start = moved_offset(finding.span.start, back)
            repaired.append(replace(finding, span=Span(start, start)))
        joined = edited
        seen.add(joined.text)
    else:
        found = examine(joined, setting, runner)
    left = [replace(f, evident=False) if (f.name, f.why) in refused else f for f in found]
    return Mended(joined, sorted(repaired, key=lambda finding: finding.span), left)


def _batch(found: Sequence[Finding]) -> list[Finding]:
    """Repairs that can be made at once. One mistake may hide or cause another of another kind."""
    first = min(found, key=lambda finding: _URGENCY.index(finding.effect), default=None)
    batch: list[Finding] = []
    taken: set[Change] = set()
    for finding in found if first else ():
        assert first
        changes = finding.repairs[0].changes
        apart = all(a.end < b.start or b.end < a.start for a in changes for b in taken)
        if (finding.name == first.name and apart) or (
            changes == first.repairs[0].changes and taken >= set(changes)
        ):
            batch.append(finding)
            taken.update(changes)
    return batch


def _breaks(old: Joined, new: Joined, changes: Sequence[Change], runner: Runner | None) -> bool:
    if len(script_of(new).tree.broken) > len(script_of(old).tree.broken):
        return True
    return bool(runner and runner(old)(changes).failure and not runner(old)(()).failure)


def changes_between(old: Joined, new: Joined) -> tuple[Change, ...]:
    """The lines that differ, each stretch cut down to the characters that do."""
    changes = []
    for origin, before, after in zip(old.starts, old.parts, new.parts, strict=True):
        rows, others = before.splitlines(keepends=True), after.splitlines(keepends=True)
        starts = list(accumulate(map(len, rows), initial=origin))
        for tag, first, last, low, high in SequenceMatcher(None, rows, others).get_opcodes():
            if tag != "equal":
                was, now = "".join(rows[first:last]), "".join(others[low:high])
                head = len(was[: _shared(was, now)].rstrip("\r"))
                tail = _shared(was[head:][::-1], now[head:][::-1])
                changes.append(
                    Change(starts[first] + head, starts[last] - tail, now[head : len(now) - tail])
                )
    return tuple(changes)


def _shared(one: str, other: str) -> int:
    """How many characters both start with."""
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))
