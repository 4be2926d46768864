"""Reading numpydoc docstrings, and the child process that looks them up for the server."""

from __future__ import annotations

import inspect
import json
import pkgutil
import re
import sys
import textwrap
from functools import lru_cache
from typing import Any, NamedTuple

RC_PARAMS = "matplotlib:rcParams"

_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}$", re.MULTILINE)
_FIELD = re.compile(r"^(\S.*)\n?((?:(?:[ \t].*)?\n)*)", re.MULTILINE)
_FIELD_SECTIONS = {"parameters", "other parameters", "attributes"}
_ROLE = re.compile(r"(?::[\w:]+:)?(?<!`)`([^`]+)`(?!`)_{0,2}")


class Field(NamedTuple):
    type_line: str
    text: str


def docstring(source: str) -> str:
    """Imports the library. Empty where it is missing, or its version lacks the object."""
    try:
        target = pkgutil.resolve_name(source)
    except (ImportError, AttributeError):
        return ""
    if source == RC_PARAMS:
        return _rc_docstring()
    parts = [target]
    if inspect.isclass(target) and vars(target).get("__init__", target).__doc__ != target.__doc__:
        parts.append(target.__init__)
    return "\n\n".join(inspect.getdoc(part) or "" for part in parts)


def _rc_docstring() -> str:
    """The rcParams as a docstring's fields. Matplotlib describes them from version 3.11."""
    described: list[Any] = getattr(
        pkgutil.resolve_name("matplotlib.rcsetup"), "_params_list", list
    )()
    lines = (
        f"{entry.name} :\n{textwrap.indent(entry.description or '', '    ')}\n"
        for entry in described
    )
    return "Matplotlib's default settings.\n\nParameters\n----------\n" + "".join(lines)


@lru_cache(maxsize=512)
def fields(text: str) -> dict[str, Field]:
    """The documented parameters, by name."""
    _, *sections = _HEADING.split(text + "\n")
    found: dict[str, Field] = {}
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if heading.lower() in _FIELD_SECTIONS:
            for header, description in _FIELD.findall(body):
                names, _, type_line = header.partition(":")
                field = Field(type_line.strip(), textwrap.dedent(description).strip())
                for name in _names(names):
                    found.setdefault(name, field)
    return found


def _names(header: str) -> list[str]:
    """`x, y` names two parameters, and so does `{row,col}_order`."""
    if braces := re.fullmatch(r"(\w*)\{(.*)\}(\w*)\s*", header):
        return [braces[1] + name + braces[3] for name in _names(braces[2])]
    return [name.strip(" *\\") for name in header.split(",")]


def passage(text: str, parameter: str = "") -> str:
    """What a docstring says of one parameter, or else its opening paragraph, as Markdown."""
    if not parameter:
        opening = next(iter(_paragraphs(_HEADING.split(text)[0])), "")
        return _markdown(re.sub(r"^\[\*\w+\*\] ", "", opening))
    field = fields(text).get(parameter)
    return "\n\n".join(map(_markdown, _paragraphs(field.text))) if field else ""


def first_sentence(markdown: str) -> str:
    plain = " ".join(re.sub(r"[`*]", "", markdown.partition("\n\n")[0]).split())
    return re.split(r"(?<!e\.g\.)(?<!i\.e\.)(?<=\.) (?=[A-Z])", plain)[0]


def _paragraphs(text: str) -> list[str]:
    paragraphs = (paragraph.strip("\n") for paragraph in re.split(r"\n\s*\n", text))
    return [p for p in paragraphs if p.strip() and not p.lstrip().startswith(".. ")]


def _markdown(paragraph: str) -> str:
    if re.match(r"\s*={3,}", paragraph):  # a table, which only lines up in a fixed font
        return f"```text\n{textwrap.dedent(paragraph)}\n```"
    return re.sub(r"::$", ":", _ROLE.sub(_reference, paragraph).replace("``", "`"))


def _reference(match: re.Match[str]) -> str:
    label, bracket, _ = match[1].partition("<")
    if bracket and label.strip():
        return label.strip()
    return f"`{label.rpartition('.')[2] if label.startswith('~') else label.lstrip('.!')}`"


def _serve() -> None:
    """One source a line in, one JSON string a line out, until the parent closes the pipe."""
    replies, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        print(json.dumps(docstring(line.strip())), file=replies, flush=True)


if __name__ == "__main__":
    _serve()
