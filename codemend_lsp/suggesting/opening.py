"""Charts of a file that the request names and that the script has not read yet."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath

from codemend_lsp.facts.tables import Sources
from codemend_lsp.planning.placement import open_place
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.change import Change, composed
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.imports import Dialect
from codemend_lsp.rewriting.unfit import Declined
from codemend_lsp.suggesting.query import Query
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.scoring import LEAVING_OUT

_READERS = {
    "csv": "read_csv", "tsv": "read_table", "xlsx": "read_excel", "parquet": "read_parquet",
    "json": "read_json",
}  # fmt: skip
_SUFFIX = rf"\.(?:{'|'.join(_READERS)})"
_FILE = re.compile(
    rf"""(?:\b(?:from|in|of|using) )?(?:(["'`])([^"'`\n]+{_SUFFIX})\1|([\w./~-]+{_SUFFIX})\b)""",
    re.I,
)
_JOINT = re.compile(r",? and (?:then )?|, (?:then )?")
_WAYS: tuple[dict[str, str], ...] = ({}, {"sep": ";"}, {"sep": "\t"}, {"sep": "|"})
_ONLY_READING = 0.6
_MOST_AROUND = 2  # words beside the file's name, which can ask for little else


def of_named_file(
    query: Query, suggest: Callable[[Query], Iterator[Suggestion]]
) -> Iterator[Suggestion]:
    """Nothing, where no such file is named or the rest asks to change a plot that is there."""
    found = _FILE.search(query.request)
    name = found and (found[2] or found[3])
    if not (found and name) or PurePath(name).name in query.script.text:
        return
    is_blank = not query.script.figures
    reader = _READERS[name.rpartition(".")[2].lower()]
    try:
        options = _options(reader, name, query.sources)
    except Declined:
        if is_blank:
            raise
        return
    variable, line, changes = _reading(query, reader, name, options)
    rest = _without(found)
    edited = query.after(changes)
    cursor = changes[-1].start + sum(len(c.text) - (c.end - c.start) for c in changes)
    edited = replace(edited, request=rest, cursor=None if query.cursor is None else cursor)
    rows = suggest(edited) if rest else iter(())
    is_drawn = False
    using = re.compile(rf"\b{variable}\b")
    for row in takewhile(lambda row: any(using.search(c.text) for c in row.changes), rows):
        is_drawn = True
        yield replace(
            row,
            title=f"Read {name}; {row.title[0].lower()}{row.title[1:]}",
            changes=composed(query.script.text, changes, row.changes),
        )
    if is_blank and not is_drawn:
        columns = ", ".join(column.name for column in edited.tables[-1].columns[:12])
        title = f"Only read {name}, which has {columns}"
        unread = (rest,) * (len(rest.split()) > _MOST_AROUND)
        score = _ONLY_READING * (LEAVING_OUT if unread else 1)
        yield Suggestion("df.plot", "recipe", title, line, score, changes, unread=unread)


def _without(file: re.Match[str]) -> str:
    """The request but for the file, and the verb of a first clause such as "open a.csv and"."""
    before, after = file.string[: file.start()], file.string[file.end() :]
    joint = _JOINT.match(after) if len(before.split()) == 1 else None
    return " ".join((after[joint.end() :] if joint else before + after).split()).strip(",:;")


def _options(reader: str, name: str, sources: Sources) -> dict[str, str]:
    """With which the file can be read."""
    from codemend_lsp.tables.files import read_file  # few requests need it

    problems = []
    for options in _WAYS if reader == "read_csv" else _WAYS[:1]:
        problems.append(read_file(reader, name, options, sources).problem)
        if not problems[-1]:
            return options
        if "sep=" not in problems[0]:
            break
    raise Declined(problems[0])


def _reading(
    query: Query, reader: str, name: str, options: dict[str, str]
) -> tuple[str, str, tuple[Change, ...]]:
    """The new variable, its statement, and the edit that adds that."""
    place = open_place(query.script, query.cursor)
    draft = Draft(query.script, Dialect(query.script, place.offset))
    variable = draft.dialect.local("df")
    arguments = [repr(name), *(f"{key}={value!r}" for key, value in options.items())]
    line = draft.dialect.value(f"{variable} = pd.{reader}({', '.join(arguments)})")
    statements.insert(draft, place, line)
    return variable, line, draft.finish()
