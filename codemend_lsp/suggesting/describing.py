"""An edit as a suggestion: its element, and what to call it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from codemend_lsp.catalog.cookbook import element_of, is_element
from codemend_lsp.catalog.library import catalog
from codemend_lsp.catalog.titles import row_title
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.fidelity import fidelity, has_loose_words
from codemend_lsp.planning.plans import Edit
from codemend_lsp.planning.text_fidelity import text_fidelity
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import Change
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import Evidence, chance

_IN_PART = 0.65  # keeps an edit that leaves a value out from being shown as the answer
_OF_GUESSED_DATA = 0.5
_LONGEST_CODE = 100
_NO_JOINT = re.compile(r"(?<=[:,(\[]);")


def described(ranker: Ranker, action: Action, edit: Edit, evidence: Evidence) -> Suggestion:
    element = _sharpened(edit.way.element or element_of(action.label), edit)
    kind: Literal["function", "parameter", "recipe"] = "parameter" if "@" in element else "function"
    entry = catalog().parameter(element) if "@" in element else catalog().function(element)
    sureness, unread = fidelity(action, edit)
    trust, unwritten = text_fidelity(action, edit)
    trust *= _OF_GUESSED_DATA if _guesses_data(action, edit) else 1
    sureness, unread = sureness * trust, tuple(dict.fromkeys(unread + unwritten))
    unread = () if evidence.is_complaint else unread  # its numbers tell how things are now
    evidence = evidence._replace(
        is_recipe=not is_element(action.label),
        is_new_plot=action.draws,
        leaves_out=bool(unread),
        has_loose_words=has_loose_words(action, edit),
        states_value=not action.values.is_empty,
        makes_up_text=edit.usage.has_stand_in,
    )
    title = edit.way.title or row_title(
        action.label, action.manner, ranker.captions_of(action.label)
    )
    return Suggestion(
        element=element,
        kind=kind if is_element(action.label) else "recipe",
        title=title + _aim_in_words(action, edit),
        code=one_line(*edit.draft.written),
        score=chance(evidence) * sureness * (_IN_PART if unread else 1),
        evidence=(evidence,),
        changes=edit.changes,
        anchors=tuple(dict.fromkeys(edit.draft.anchors)),
        current=edit.draft.current,
        label=action.label,
        unread=unread,
        count=entry.count if entry else 0,
    )


def _guesses_data(action: Action, edit: Edit) -> bool:
    """A second plot in a figure, of variables that the wish does not name."""
    if not action.draws or edit.calls or action.scene.is_empty:
        return False
    return bool(edit.usage.variables) and not (action.scene.data or action.scene.names_table)


def _aim_in_words(action: Action, edit: Edit) -> str:
    """Names the series, so that a wrong reading shows in the row."""
    target = action.scene.target
    labels = (label.value.literal for call in target.calls if (label := call.argument("label")))
    names = [*(label for label in labels if isinstance(label, str)), *map(str, target.pick.names)]
    if not (names and edit.calls) or edit.way.aim:
        return ""
    return f" ({'all but ' * target.inverted}{', '.join(dict.fromkeys(names))})"


def _sharpened(element: str, edit: Edit) -> str:
    """ "Add a legend at the bottom", where there is one, only sets `loc`."""
    written = edit.draft.written
    keyword = re.match(r"(\w+)=", written[0]) if written and "@" not in element else None
    function = catalog().function(element) if keyword else None
    parameter = function.parameter(keyword[1]) if function and keyword else None
    if function and parameter and parameter.name not in function.positional:
        return f"{element}@{parameter.name}"
    return element


def code_of(written: Sequence[str], changes: Sequence[Change]) -> str:
    """Where nothing notes what was written, the new text stands for it."""
    return one_line(*(written or [change.text.strip(", ") for change in changes]))


def one_line(*written: str) -> str:
    lines = (line.strip() for code in dict.fromkeys(written) for line in code.split("\n"))
    line = "; ".join(line for line in lines if line and not line.startswith(("import ", "from ")))
    line = _NO_JOINT.sub("", line)
    return line if len(line) <= _LONGEST_CODE else line[: _LONGEST_CODE - 1] + "…"
