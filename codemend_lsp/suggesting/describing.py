"""An edit as a suggestion: its element, and what to call it."""

from __future__ import annotations

import re
from typing import Literal

from codemend_lsp.catalog.cookbook import element_of, function_of, is_element
from codemend_lsp.catalog.habits import function_habit
from codemend_lsp.catalog.library import catalog
from codemend_lsp.planning.job import Job
from codemend_lsp.planning.plans import Edit
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.suggesting.results import Suggestion

_LONGEST_CODE = 100
_NO_JOINT = re.compile(r"(?<=[:,(\[]);")


def described(ranker: Ranker, job: Job, edit: Edit, score: float) -> Suggestion:
    element = _sharpened(edit.way.element or element_of(job.label), edit)
    kind: Literal["function", "parameter", "recipe"] = "parameter" if "@" in element else "function"
    entry = catalog().parameter(element) if "@" in element else catalog().function(element)
    is_open = "@" not in element or function_habit(function_of(element)).movable
    return Suggestion(
        element=element,
        kind=kind if is_element(job.label) else "recipe",
        title=edit.way.title or _title(ranker, job.label, job.manner == "off"),
        code=one_line(*edit.draft.written),
        score=score,
        changes=edit.changes,
        anchors=tuple(dict.fromkeys(edit.draft.anchors)),
        current=edit.draft.current,
        unused=job.unused(),
        adjectives=job.adjectives() if is_open and not job.is_spare else (),
        count=entry.count if entry else 0,
    )


def _sharpened(element: str, edit: Edit) -> str:
    """ "Add a legend at the bottom", where there is one, only sets `loc`."""
    written = edit.draft.written
    keyword = re.match(r"(\w+)=", written[0]) if written and "@" not in element else None
    function = catalog().function(element) if keyword else None
    parameter = function.parameter(keyword[1]) if function and keyword else None
    if function and parameter and parameter.name not in function.positional:
        return f"{element}@{parameter.name}"
    return element


def one_line(*written: str) -> str:
    lines = (line.strip() for code in dict.fromkeys(written) for line in code.split("\n"))
    line = "; ".join(line for line in lines if line and not line.startswith(("import ", "from ")))
    line = _NO_JOINT.sub("", line)
    return line if len(line) <= _LONGEST_CODE else line[: _LONGEST_CODE - 1] + "…"


def _title(ranker: Ranker, label: str, removes: bool) -> str:
    if not removes and (captions := ranker.captions_of(label)):
        return captions[0]
    function, _, keyword = label.partition("@")
    name = function.replace(".gca.", ".").replace(".gcf.", ".").partition(".")[2]
    name, keyword = (text.replace("set_", "").replace("_", " ") for text in (name, keyword))
    subject = f"the {keyword.replace('@', ' ')} of {name}" if keyword else name.replace(".", " ")
    if removes:
        return f"Turn off {subject}" if keyword else f"Remove the {subject}"
    return f"Set {subject}"
