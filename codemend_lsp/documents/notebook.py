"""The Python cells of an .ipynb file, replaced in place so that every other byte stays."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from codemend_lsp.errors import Refusal
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.syntax.basics import Span

_DECODER = json.JSONDecoder()
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


class Cell(NamedTuple):
    number: int  # among all the notebook's cells, from 1
    source: str


def python_cells(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text)
        metadata = notebook.get("metadata", {})
        language = metadata.get("kernelspec", {}).get("language") or "python"
        cells = [
            Cell(number, "".join(cell["source"]))
            for number, cell in enumerate(notebook["cells"], 1)
            if _is_python(cell)
        ]
        if not language.lower().startswith("python"):
            raise Refusal(f"This notebook is written in {language}; CodeMend reads Python.")
    except json.JSONDecodeError as error:
        raise Refusal(f"This notebook is not valid JSON: {error}.") from error
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise Refusal("This is not a notebook of format 4. Save it again in Jupyter.") from error
    if not cells:
        raise Refusal("This notebook has no Python cell. Add one, even an empty one.")
    return cells


def with_sources(text: str, cells: Sequence[Cell]) -> str:
    """The notebook's text with new sources for these cells, laid out as the old ones were."""
    spans = list(_values(text, _member(text, text.index("{"), "cells").start))
    changes = []
    for cell in cells:
        old = _member(text, spans[cell.number - 1].start, "source")
        changes.append(Change(*old, _like(text[old.start : old.end], cell.source, text.isascii())))
    return apply_changes(text, changes)


def _is_python(cell: dict[str, Any]) -> bool:
    language = cell.get("metadata", {}).get("vscode", {}).get("languageId", "python")
    return cell["cell_type"] == "code" and language == "python"


def _values(text: str, opening: int) -> Iterator[Span]:
    """The items of the array, or the keys and values of the object, that opens here."""
    end = opening + 1
    while (gap := _BETWEEN_VALUES.match(text, end)) and text[gap.end()] not in "]}":
        _, end = _DECODER.raw_decode(text, gap.end())
        yield Span(gap.end(), end)


def _member(text: str, opening: int, name: str) -> Span:
    values = _values(text, opening)
    pairs = zip(values, values, strict=True)
    return {json.loads(text[key.start : key.end]): value for key, value in pairs}[name]


def _like(old: str, source: str, ascii_only: bool) -> str:
    if not old.startswith("["):
        return json.dumps(source, ensure_ascii=ascii_only)
    inside = old[1:-1]
    lead = inside[: len(inside) - len(inside.lstrip())]
    tail = inside[len(inside.rstrip()) :]
    lines = [json.dumps(line, ensure_ascii=ascii_only) for line in source.splitlines(True)]
    return "[" + lead + f",{lead or ' '}".join(lines) + tail + "]"
