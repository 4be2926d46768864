"""Errors, warnings and complaints, answered with the repair of what is wrong in this script."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from codemend_lsp.catalog.cookbook import element_of, function_of
from codemend_lsp.checks.checking import Setting, all_rules, findings, read
from codemend_lsp.checks.errors import remedies
from codemend_lsp.checks.finding import Effect, Finding
from codemend_lsp.checks.mending import changes_between, joined_of, mend
from codemend_lsp.checks.sites import Site, learn, site_at
from codemend_lsp.facts.series import role_of
from codemend_lsp.planning.action import Action
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.script.script import Script
from codemend_lsp.suggesting.describing import one_line
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.symptoms import ANY, ERROR, WARNING, beliefs_of, mending_labels
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.tracebacks import quoted_error

MUST_RUN = "Reading the script shows no such mistake. Let it run, as --check does, to find more."
# How sure a repair is: of a mistake that explains the complaint; of one that only the complaint
# makes likely; of one among several readings; of a mistake that explains something else.
_SURE, _LIKELY, _OPEN, _OTHER = 0.97, 0.8, 0.5, 0.28
# How many times likelier a complaint is meant where the script has its cause. Few scripts do.
_EVIDENCE = {_SURE: 20, _LIKELY: 3}
_UNHEARD = 0.06  # the belief that a trouble which the model has misread is the script's mistake
_MOST_ROWS, _MOST_STATEMENTS = 4, 200


class _Cure(NamedTuple):
    sureness: float
    causes: Sequence[Finding]
    title: str
    changes: tuple[Change, ...]


def plan(query: Query, intent: Intent, action: Action) -> Iterator[Suggestion]:
    beliefs = beliefs_of([intent])
    own = beliefs.get(action.label, 1.0)
    cures = list(islice(_mistakes(query).cures(action.label), _MOST_ROWS))
    if not cures and action.label in (ANY, ERROR, WARNING):
        raise Declined(MUST_RUN)
    for cure in cures:
        score = _mistakes(query).score(cure, {action.label: own, **beliefs}, action.label)
        yield row_for(query.script, cure.causes, cure.title, cure.changes, score / own)


def best_for(query: Query, beliefs: Mapping[str, float], doubt: float) -> Suggestion | None:
    """The one repair that best explains a whole request.

    `doubt`, from 0 to 1, is how far the request may tell of a trouble that the model has misread.
    """
    mistakes = _mistakes(query)
    found = [*mistakes.sure, *mistakes.doubted]
    fitting = (
        n for n in beliefs if n in (ERROR, WARNING) or any(mistakes.explains(f, n) for f in found)
    )
    scored = [
        (mistakes.score(cure, beliefs, label), cure)
        for label in islice(fitting, _MOST_ROWS)
        for cure in islice(mistakes.cures(label), 1)
    ]
    if doubt:
        unheard = {ANY: _UNHEARD * doubt}
        scored += [(mistakes.score(cure, unheard, ANY), cure) for cure in mistakes.plain()]
    if not scored:
        return None
    score, cure = max(scored, key=lambda each: each[0])
    return row_for(query.script, cure.causes, cure.title, cure.changes, score)


def row_for(
    script: Script,
    causes: Sequence[Finding],
    title: str,
    changes: tuple[Change, ...],
    score: float,
) -> Suggestion:
    call = script.call_at(causes[0].span.start)
    before = set(script.text.splitlines())
    lines = apply_changes(script.text, changes).splitlines()
    code = one_line(*[line.strip() for line in lines if line not in before][:3] or [title])
    element, anchors = call.function if call else "plt.plot", tuple(f.span for f in causes)
    return Suggestion(element, "recipe", title, code, score, changes, anchors, label=ANY)


def title_for(repaired: Sequence[Finding]) -> str:
    first, more = repaired[0], len(repaired) - 1
    others = f", and {more} more repair{'s' * (more > 1)}" * bool(more)
    return f"{first.repairs[0].title}{others}. {first.why}"


class _Mistakes:
    """Those of one script, for all the labels that a request may have."""

    def __init__(self, query: Query) -> None:
        self._setting = Setting(query.versions, query.sources)
        self._joined = joined_of(query.script)
        self._program = read(query.script, self._setting)
        self._quoted = quoted_error(query.request, query.script.text)
        self.sure = findings(self._program, self._setting)
        self.doubted = findings(self._program, self._setting, doubtful=True)

    def cures(self, label: str) -> Iterator[_Cure]:
        """Best first."""
        is_message = label in (ERROR, WARNING)

        def fits(finding: Finding) -> bool:
            return self.explains(finding, label) or (is_message and self._is_named(finding))

        fitting = list(filter(fits, self.sure))
        if any(finding.evident for finding in fitting):
            # What stops the script is mended too, or no repair could be seen.
            yield from self._all(lambda each: fits(each) or each.effect == "raises", _SURE)
        yield from _each([finding for finding in fitting if not finding.evident])
        likely = [f for f in reversed(self.doubted) if fits(f) and label != ANY]
        if is_message:
            yield from _each(self._by_message)
            likely = [f for f in likely if self._is_named(f) or f.effect == "deprecated"]
        yield from _each(likely)
        if self.sure and not fitting:
            yield from self._all(lambda _: True, _OPEN if is_message else _OTHER)

    def score(self, cure: _Cure, beliefs: Mapping[str, float], label: str) -> float:
        shared = (p for n, p in beliefs.items() if any(self.explains(f, n) for f in cure.causes))
        belief = min(1, max(beliefs[label], sum(shared)))
        odds = belief * _EVIDENCE.get(cure.sureness, 1)
        return cure.sureness * odds / (odds + 1 - belief)

    def explains(self, finding: Finding, label: str) -> bool:
        """A sure mistake in a call also explains a complaint of that call as a whole."""
        rule = all_rules().get(finding.name)
        fitting = {ANY: finding.effect, ERROR: "raises", WARNING: "deprecated"}.get(label)
        if finding.effect == fitting or (rule and label in rule.explains):
            return True
        is_seen = finding.effect != "deprecated" and finding in self.sure
        call = self._program.source.script.call_at(finding.span.start + 1) if is_seen else None
        # A call that draws has many looks, which its mistake has nothing to do with.
        function = function_of(element_of(label))
        is_own = call and call.function == function and role_of(call) != "draw"
        if finding.name == "assigned-function":
            target = self._program.source.text[slice(*finding.span)].partition("=")[0].strip()
            is_own = target.endswith(function.rpartition(".")[2])
        return bool(is_own) and "@" not in element_of(label) and label not in mending_labels()

    def plain(self) -> Iterator[_Cure]:
        """Of all that stops the script or shows in its picture."""
        if self.sure:
            yield from self._all(lambda each: each.effect != "deprecated", _SURE)

    def _all(self, wanted: Callable[[Finding], bool], sureness: float) -> Iterator[_Cure]:
        joined, repaired, left = mend(self._joined, self._setting, wanted=wanted)
        if repaired:
            title = title_for(repaired)
            stop = next((finding for finding in left if finding.effect == "raises"), None)
            if stop and len(stop.repairs) == 1:
                joined, sureness = joined.edited(stop.repairs[0].changes), min(sureness, _LIKELY)
                title += f" {stop.repairs[0].title}. {stop.why}"
            elif stop:
                sureness, title = min(sureness, _OPEN), f"{title} It still raises: {stop.why}"
            yield _Cure(sureness, repaired, title, changes_between(self._joined, joined))

    def _is_named(self, finding: Finding) -> bool:
        source = self._program.source
        code = source.text[finding.span.start : finding.span.end]
        return source.line_of(finding.span.start) in self._quoted.lines or any(
            len(name) > 2 and (name in code or f"`{name}" in finding.why)
            for name in self._quoted.names
        )

    @cached_property
    def _by_message(self) -> list[Finding]:
        """What a quoted message leads to, at the lines that it shows or else anywhere."""
        program, quoted = self._program, self._quoted
        sites = list(filter(None, (site_at(program, line) for line in quoted.lines)))
        statements = (node for node in ast.walk(program.source.tree) if isinstance(node, ast.stmt))
        sites = sites or [Site(program, node) for node in islice(statements, _MOST_STATEMENTS)]
        for site in sites:
            learn(site, quoted.message)
        found = [f for f in findings(program, self._setting) if f not in self.sure]
        why = quoted.message.partition("\n")[0][:80]
        effect: Effect = "deprecated" if quoted.is_warning else "raises"
        for site in sites:
            span = program.source.span(site.statement)
            written = (
                edit.written(program.source, span.start, program.versions)
                for edit in remedies(site, quoted.message)
            )
            if repairs := tuple(filter(None, written)):
                found.append(Finding("run-error", span, why, repairs, effect=effect))
        return found


_mistakes = lru_cache(maxsize=2)(_Mistakes)


def _each(found: Sequence[Finding]) -> Iterator[_Cure]:
    repairs = [(finding, repair) for finding in found for repair in finding.repairs]
    for finding, repair in repairs:
        sureness = _LIKELY if len(repairs) == 1 else _OPEN
        yield _Cure(sureness, [finding], f"{repair.title}. {finding.why}", repair.changes)
