"""The last look at an edit: it must not read a name where nothing has bound it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from keyword import kwlist

from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.imports import names_mentioned
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.script.script import Script
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.syntax.scopes import bound_on_one_branch, unbound_names

_BINDING = re.compile(r"^[ \t]*(?:(?:for|import|from|def|with) |[\w ,*()\[\]]*\w\)?,? = )", re.M)
_ASSIGNED = re.compile(
    r"^[\w ,*()\t]+(?= = )|(?<=\bfor )[\w ,()]+?(?= in )|^(?:import|from) .*", re.M
)
_INDENT = re.compile(r"[ \t]*")
_LONGEST = 30_000  # characters; following every name of a longer script would hold up the answer
_LIKELY = 0.4  # the rows after one so likely are no answer in its place


def sound(script: Script, rows: Iterable[Suggestion]) -> Iterator[Suggestion]:
    """Without the edits that would raise a NameError. Declines if the likely one would."""
    for place, row in enumerate(rows):
        if not (name := lost_name(script, row.changes)):
            yield row
        elif not place and row.score > _LIKELY:
            raise Declined(f"That change needs {name} at a line where the script does not have it.")


def lost_name(script: Script, changes: Sequence[Change]) -> str | None:
    """A name that the edit leaves unbound, but none that may come from a kernel or unseen code."""
    ordered = sorted(changes, key=lambda change: change.start)
    if len(script.text) > _LONGEST or not _may_lose_a_name(script, ordered):
        return None
    edited = script.reader.read(apply_changes(script.text, changes))
    old, new = script.tree.module, edited.tree.module
    lost = unbound_names(new) - unbound_names(old)
    lost |= {name for name in bound_on_one_branch(new) if not script.binds(name)}
    names = (each.partition(" ")[0] for each in sorted(lost))
    return next((n for n in names if script.is_ever_bound(n) or edited.is_ever_bound(n)), None)


def _may_lose_a_name(script: Script, changes: Sequence[Change]) -> bool:
    """Most edits pass here, and so need no syntax tree."""
    text, bound = script.text, set[str]()
    indents = [_indent_of(text, change) for change in changes]
    later = [_new_names(change.text) for change in changes]
    for change, indent in zip(changes, indents, strict=True):
        line = text.rfind("\n", 0, change.start) + 1
        if any(found.end() > change.start for found in _BINDING.finditer(text, line, change.end)):
            return True
        own = later.pop(0)
        for name in names_mentioned(change.text).difference(own, kwlist):
            if script.is_ever_bound(name):
                if script.is_out_of_reach(name, change.start, indent):
                    return True
            elif name in bound:  # by an earlier change, which may be in another block
                if len(set(indents)) > 1:
                    return True
            elif any(name in new for new in later):
                return True
        bound |= own
    return False


def _indent_of(text: str, change: Change) -> str:
    line, first = text.rfind("\n", 0, change.start) + 1, change.text.lstrip("\r\n")
    is_new_line = first != change.text or line == change.start
    return ((_INDENT.match(first) if is_new_line else _INDENT.match(text, line)) or [""])[0]


def _new_names(code: str) -> set[str]:
    return {name for found in _ASSIGNED.findall(code) for name in re.findall(r"\w+", found)}
