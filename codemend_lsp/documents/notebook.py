"""The Python cells of an .ipynb file, replaced in place so that every other byte stays."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from codemend_lsp.errors import NotPython, Refusal
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.syntax.basics import Span

_DECODER = json.JSONDecoder()
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_ESCAPED_LETTER = re.compile(r"(?<!\\)(?:\\\\)*\\u(?!00[0-7])")
_OWN_LINE = re.compile(r'(\r?\n)([ \t]*)"source": ?\Z')
_KERNELS = {"ir": "R", "julia": "Julia"}  # by the start of their names


class Cell(NamedTuple):
    number: int  # among all the notebook's cells, from 1
    source: str


def python_cells(text: str) -> list[Cell]:
    try:
        notebook = json.loads(text)
        language = _language(notebook.get("metadata", {}))
        cells = [
            Cell(number, "".join(cell["source"]))
            for number, cell in enumerate(notebook["cells"], 1)
            if _is_python(cell)
        ]
        if not language.lower().startswith("python"):
            raise NotPython(f"This notebook is written in {language}; CodeMend reads Python.")
    except json.JSONDecodeError as error:
        raise Refusal(f"This notebook is not valid JSON: {error}.") from error
    except (AttributeError, KeyError, TypeError, RecursionError) as error:
        raise Refusal("This is not a notebook of format 4. Save it again in Jupyter.") from error
    if not cells:
        raise NotPython("This notebook has no Python cell. Add one, even an empty one.")
    return cells


def with_sources(text: str, cells: Sequence[Cell]) -> str:
    """The notebook's text with new sources for these cells, laid out as the old ones were."""
    spans = list(_values(text, _member(text, text.index("{"), "cells").start))
    # Jupyter writes "é" as it is. Only a tool that has escaped such letters gets more escapes.
    escapes = text.isascii() and bool(_ESCAPED_LETTER.search(text))
    changes = []
    for cell in cells:
        old = _member(text, spans[cell.number - 1].start, "source")
        changes.append(Change(*old, _like(text, old, cell.source, escapes)))
    return apply_changes(text, changes)


def _language(metadata: dict[str, Any]) -> str:
    kernel = metadata.get("kernelspec", {})
    stated = kernel.get("language") or metadata.get("language_info", {}).get("name")
    return stated or _KERNELS.get(kernel.get("name", "").partition("-")[0], "python")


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


def _like(text: str, old: Span, source: str, ascii_only: bool) -> str:
    if text[old.start] != "[":
        return json.dumps(source, ensure_ascii=ascii_only)
    if not source:
        return "[]"
    inside = text[old.start + 1 : old.end - 1]
    lead = inside[: len(inside) - len(inside.lstrip())]
    tail = inside[len(inside.rstrip()) :]
    key = _OWN_LINE.search(text, max(0, old.start - 80), old.start)
    if key and not inside.strip():  # an empty cell shows no layout, but its key is three deep
        tail = key[1] + key[2]
        lead = tail + key[2][: len(key[2]) // 3]
    lines = [json.dumps(line, ensure_ascii=ascii_only) for line in source.splitlines(True)]
    return "[" + lead + f",{lead or ' '}".join(lines) + tail + "]"
