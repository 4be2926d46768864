"""What a run of the script shows to be wrong, with the repairs that a second run shows to help."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from codemend_lsp.checks.checking import Setting, findings, is_switched_off, read
from codemend_lsp.checks.errors import remedies
from codemend_lsp.checks.finding import Finding, Repair
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.sites import Site, learn, site_at
from codemend_lsp.preview.results import Failure, Rendering
from codemend_lsp.rewriting.change import Change, apply_changes, moved_offset
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span
from codemend_lsp.syntax.lines import Lines
from codemend_lsp.tables.live import tables_of

Draw = Callable[[Sequence[Change]], Rendering]
NAMES = {
    "run-error": "The script stops with an error, or cannot be run to its end.",
    "run-warning": "A plotting line gives a warning, or any line says that it is deprecated.",
}
_MOST_TRIES = 6  # runs for one message


def _with_tables(site: Site | None, drawn: Rendering) -> Site | None:
    held = (column.name for table in tables_of(drawn.tables) for column in table.columns)
    return site and replace(site, columns=tuple(dict.fromkeys((*site.columns, *held))))


def complaints(script: Script, setting: Setting, draw: Draw, drawn: Rendering) -> list[Finding]:
    """Those that reading has reported already are left out."""
    program = read(script, setting)
    known, found = findings(program, setting), []
    problems = [(drawn.problem, "run-error")] if drawn.problem else []
    for problem, name in [*problems, *((warning, "run-warning") for warning in drawn.warnings)]:
        site = _with_tables(site_at(program, problem.line), drawn) if problem.line else None
        span = _span(program, problem, site)
        is_old = "Deprecat" in problem.kind or "Future" in problem.kind
        plots = site and any(call.function for call in site.calls)
        if name == "run-warning" and not (problem.kind.endswith("Warning") and (is_old or plots)):
            continue
        if any(f.evident and _meet(f.span, span) for f in known) or name in setting.ignored:
            continue
        effect = "raises" if name == "run-error" else "deprecated" if is_old else "misdraws"
        plain = Finding(name, span, " ".join(problem.message.split())[:300], effect=effect)  # type: ignore[arg-type]
        tries = islice(_candidates(site, problem, plain, setting), _MOST_TRIES) if site else ()
        cure = next((c for c in tries if _helps(script, draw, drawn, problem, c.repairs[0])), None)
        explained = not cure and any(_meet(f.span, span) for f in known)
        if not (explained or is_switched_off(script.text, span, name)):
            found.append(cure or plain)
    return [finding for finding in dict.fromkeys(found) if finding not in known]


def _meet(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _span(program: Program, problem: Failure, site: Site | None) -> Span:
    if site and not hasattr(site.statement, "body"):
        return program.source.span(site.statement)
    start, end = program.source.lines(problem.line or 1, problem.line or 1)
    line = program.source.text[start:end]
    return (
        Span(end - len(line.lstrip()), start + len(line.rstrip()))
        if line.strip()
        else Span(start, start)
    )


def candidates(site: Site, message: str, plain: Finding, setting: Setting) -> Iterator[Finding]:
    """What may be the cause of a message at that statement, each with a repair."""
    program = site.program
    learn(site, message)
    reported = findings(program, setting)
    sure = [finding for finding in reported if finding.evident]
    doubted = findings(program, setting, doubtful=True)
    fitting = [f for f in (*sure, *doubted) if f.repairs and _meet(f.span, plain.span)]
    yield from (finding for finding in fitting if finding.evident)
    # That one of several readings runs does not make it the one that was meant.
    undecided = {repair.changes for f in reported if len(f.repairs) > 1 for repair in f.repairs}
    for edit in remedies(site, message):
        repair = edit.written(program.source, plain.span.start, program.versions)
        if repair and repair.changes not in undecided:
            yield replace(plain, repairs=(repair,), evident=True)
    yield from (finding for finding in fitting if not finding.evident)


def _candidates(
    site: Site, problem: Failure, plain: Finding, setting: Setting
) -> Iterator[Finding]:
    """A refusal or a time limit is no mistake of the script's."""
    return (
        candidates(site, problem.message, plain, setting)
        if problem.kind[:1].isupper()
        else iter(())
    )


def _helps(script: Script, draw: Draw, drawn: Rendering, problem: Failure, repair: Repair) -> bool:
    after = draw(repair.changes)
    if problem is not drawn.problem:
        count = sum(warning.message == problem.message for warning in after.warnings)
        gone = count < sum(warning.message == problem.message for warning in drawn.warnings)
        return gone and bool(after.problem) == bool(drawn.problem) and not after.cancelled
    if after.cancelled or not after.problem:
        return not after.cancelled
    end = moved_offset(Lines(script.text).offset(problem.line or 0, 0), repair.changes)
    following = Lines(apply_changes(script.text, repair.changes)).position(end)[0] + 1
    return (after.problem.line or 0) >= following
