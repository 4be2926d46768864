"""Runs the checks that read a script. Nothing of the script runs."""

from __future__ import annotations

import ast
import importlib
import logging
import pkgutil
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from codemend_lsp.catalog.versions import UNKNOWN_VERSIONS, Versions
from codemend_lsp.checks import rules
from codemend_lsp.checks.finding import Finding
from codemend_lsp.checks.reading.program import Program
from codemend_lsp.checks.reading.source import Source
from codemend_lsp.checks.rule import RULES, Mistake, Rule
from codemend_lsp.facts.tables import Sources
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.basics import Span

log = logging.getLogger(__name__)

MOST_FINDINGS = 200  # in one script
_PLOTS = re.compile(
    r"matplotlib|pylab|seaborn|pyplot|\b(?:plt|sns)\.|\.(?:plot|plotting|hist|boxplot)\b"
)
_IGNORE = re.compile(r"#\s*codemend:\s*ignore\b(?:\[([^\]]*)\])?")
_EXPECTS_TROUBLE = re.compile(r"raises|warns|suppress|deprecated_call|assert_produces|mock", re.I)
_ASKS_FIRST = re.compile(r"version|hasattr|\bmpl_?\d|_(?:lt|ge|gt|le)_?\d", re.I)


@dataclass(frozen=True)
class Setting:
    """What a check depends on, besides the text."""

    versions: Versions = UNKNOWN_VERSIONS
    sources: Sources = field(default_factory=Sources)
    ignored: Collection[str] = ()
    pause: Callable[[], None] = lambda: None  # called often, so that other work can go first


@cache
def _modules() -> list[str]:
    return [f"{rules.__name__}.{module.name}" for module in pkgutil.iter_modules(rules.__path__)]


def all_rules(pause: Callable[[], None] = lambda: None) -> Mapping[str, Rule]:
    for name in _modules():
        pause()
        importlib.import_module(name)
    return RULES


def plots(text: str) -> bool:
    return bool(_PLOTS.search(text))


def read(script: Script, setting: Setting) -> Program:
    return Program(Source(script), setting.versions, setting.sources, setting.pause)


def check(script: Script, setting: Setting) -> list[Finding]:
    """In text order."""
    return findings(read(script, setting), setting) if plots(script.text) else []


def findings(program: Program, setting: Setting, doubtful: bool = False) -> list[Finding]:
    """`doubtful` asks for those alone that are otherwise left out."""
    found: dict[tuple[str, Span], Finding] = {}
    for rule in all_rules(setting.pause).values():
        setting.pause()
        if rule.name in setting.ignored:
            continue
        try:
            for mistake in rule.find(program):
                if mistake.doubtful == doubtful and len(found) < MOST_FINDINGS:
                    for finding in reported(program, rule, mistake):
                        found.setdefault((rule.name, finding.span), finding)
        except Exception:  # a fault in one check must not cost the findings of the others
            log.exception("The check %s failed.", rule.name)
    return sorted(found.values(), key=lambda finding: finding.span)


def reported(program: Program, rule: Rule, mistake: Mistake) -> Iterator[Finding]:
    """Nothing where the script expects the trouble, or switches the check off."""
    source, where, effect = program.source, mistake.where, mistake.effect or rule.effect
    span = where if isinstance(where, Span) else source.span(where)
    if is_switched_off(source.text, span, rule.name):
        return
    if effect != "misdraws" and not isinstance(where, Span) and _is_expected(source, where):
        return
    written = (edit.written(source, span.start, program.versions) for edit in mistake.edits)
    repairs = tuple(filter(None, written))
    evident = mistake.evident and bool(repairs)
    yield Finding(rule.name, span, mistake.why, repairs, evident, effect)


def is_switched_off(text: str, span: Span, name: str) -> bool:
    """By a comment on one of its lines, or on a line of its own for the whole file."""
    for comment in _IGNORE.finditer(text) if "codemend:" in text else ():
        before = text[text.rfind("\n", 0, comment.start()) + 1 : comment.start()]
        on_its_lines = (
            span.start <= comment.start() and "\n" not in text[span.end : comment.start()]
        )
        named = comment[1] is None or name in re.split(r"[\s,]+", comment[1])
        if named and (on_its_lines or not before.strip()):
            return True
    return False


def _is_expected(source: Source, node: ast.AST) -> bool:
    while parent := source.parent(node):
        if isinstance(parent, ast.Try | ast.TryStar) and parent.handlers and node in parent.body:
            plain = (len(h.body) == 1 and "print" in source.of(h) for h in parent.handlers)
            return not all(plain)
        if isinstance(parent, ast.ExceptHandler):
            return True
        if isinstance(parent, ast.With) and node in parent.body:
            if any(_EXPECTS_TROUBLE.search(source.of(i.context_expr)) for i in parent.items):
                return True
        elif isinstance(parent, ast.If | ast.IfExp) and _ASKS_FIRST.search(source.of(parent.test)):
            return True
        node = parent
    return False
