"""Finding and repairing what is wrong with a plot, unasked. Any thread may make these calls."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from codemend_lsp.assistant.drawing import Drawing
from codemend_lsp.assistant.source import Edit, Part, Range, Source
from codemend_lsp.checks import mending
from codemend_lsp.checks.checking import Setting, all_rules, plots
from codemend_lsp.checks.finding import Finding
from codemend_lsp.checks.settings import ignored_in
from codemend_lsp.checks.surface import nearest
from codemend_lsp.documents.joined import Joined
from codemend_lsp.errors import Refusal
from codemend_lsp.features.trials import Trial


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]


class Problem(NamedTuple):
    name: str
    range: Range
    message: str
    effect: str  # raises, deprecated, misdraws or illegible
    fixes: tuple[Fix, ...]  # best first
    evident: bool  # the first fix is the only reading


class Mending(NamedTuple):
    edits: tuple[Edit, ...]
    repaired: list[Problem]  # in the source as it was, each with the title of its fix only
    after: Source
    left: list[Problem]  # in the source after the edits


def check_names() -> Mapping[str, str]:
    return mending.names()


def refuse_unknown(names: Iterable[str]) -> None:
    for name in names:
        if name != "all" and name not in all_rules() and name not in check_names():
            hint = "".join(f" Did you mean {near}?" for near in nearest(name, check_names())[:1])
            raise Refusal(f"There is no check {name!r}.{hint} `codemend check --list` names them.")


def problems(
    drawing: Drawing,
    source: Source,
    ignored: Collection[str] = (),
    run: bool = False,
    pause: Callable[[], None] = lambda: None,
) -> list[Problem]:
    """`run` is the user's consent. `pause` is called often, and may block or raise."""
    if not (setting := _setting(drawing, source, ignored, pause)):
        return []
    found = mending.examine(source.joined, setting, runner_for(drawing, source) if run else None)
    return [_problem(source, finding) for finding in found]


def mend(
    drawing: Drawing, source: Source, ignored: Collection[str] = (), run: bool = False
) -> Mending:
    """All the repairs that have one evident reading, as one edit."""
    if not (setting := _setting(drawing, source, ignored, lambda: None)):
        return Mending((), [], source, [])
    joined, repaired, left = mending.mend(
        source.joined, setting, runner_for(drawing, source) if run else None
    )
    edits = source.edits(mending.changes_between(source.joined, joined))
    after = Source(list(map(Part, source.texts_after(edits))), source.path, source.cell_numbers)
    done = [
        Problem(f.name, source.range(f.span), f.why, f.effect, (Fix(f.repairs[0].title, ()),), True)
        for f in repaired
    ]
    return Mending(edits, done, after, [_problem(after, finding) for finding in left])


def has_plots(source: Source) -> bool:
    return plots(source.joined.text)


def unparsed(source: Source) -> list[Range]:
    """The statements that Python cannot parse, and so no check has read."""
    if not has_plots(source):
        return []
    return [source.range(span) for span in sorted(mending.script_of(source.joined).tree.broken)]


def _setting(
    drawing: Drawing, source: Source, ignored: Collection[str], pause: Callable[[], None]
) -> Setting | None:
    """None where there is nothing to check."""
    if not has_plots(source):
        return None
    refuse_unknown(names := {*ignored, *ignored_in(source.folder)})
    versions = drawing.environment(source).versions
    return None if "all" in names else Setting(versions, source.sources, names, pause)


def runner_for(drawing: Drawing, source: Source) -> mending.Runner:
    previewer = drawing.previewer(source)

    @lru_cache(maxsize=2)
    def runner(joined: Joined) -> mending.Draw:
        draw = lru_cache(maxsize=8)(Trial(previewer, joined, source.path).look)
        return lambda changes: draw(tuple(changes))

    return runner


def _problem(source: Source, finding: Finding) -> Problem:
    fixes = []
    for repair in finding.repairs:
        try:
            fixes.append(Fix(repair.title, source.edits(repair.changes)))
        except Refusal:  # it would reach outside the document's code
            continue
    evident = finding.evident and len(fixes) == len(finding.repairs)
    where = source.range(finding.span)
    return Problem(finding.name, where, finding.why, finding.effect, tuple(fixes), evident)
