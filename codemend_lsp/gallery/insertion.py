"""Adds an example to a script, leaving the script's own names and figures as they were."""

import re

from codemend_lsp.facts.figures import Figure
from codemend_lsp.gallery.examples import Example
from codemend_lsp.rewriting.change import Change, joined_up
from codemend_lsp.rewriting.imports import adopt
from codemend_lsp.rewriting.statements import at_end_of
from codemend_lsp.script.script import Script

_OPENS_FIGURE = re.compile(
    r"plt\.(figure|subplots|subplot_mosaic|matshow)\(|sns\.(joint|pair|rel)plot\("
    r"|(\bdf|\))\.(plot|hist)\b"
)
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_NO_CODE = re.compile(r"(\s*#[^\r\n]*)*+\s*")


def insertion(example: Example, script: Script, cursor: int | None = None) -> tuple[Change, ...]:
    """At top level, after the statement or figure at the cursor. With no cursor, at the end."""
    text, layout = script.text, script.layout
    cursor = len(text) if cursor is None else cursor
    at, cell = _place(script, cursor), script.cell_at(cursor)
    if cell and not cell.body < at <= cell.filled:
        at = at_end_of(text, cell).offset
    code = example.body + "plt.show()"
    figure = script.figure_at(at)
    has_figures = figure and not (script.cells and script.is_in_another_cell(figure, at))
    if has_figures and not _OPENS_FIGURE.search(code):
        code = "plt.figure()\n" + code
    if has_figures and not _NO_CODE.fullmatch(text, at):
        code += "\nplt.close()"  # else, without a window, later code would draw on the example
    code, imports = adopt(code, script, at)
    code = code.replace("\n    ", "\n" + layout.indent).replace("\n", layout.newline)

    before = text[cell.body if cell else 0 : at] + "".join(
        change.text for change in imports if change.start == at
    )
    before = before.removeprefix("\ufeff")
    line_ends = len(re.findall(r"\r\n|\r|\n", before[len(before.rstrip()) :]))
    gap = max(2 - line_ends, 0 if before.endswith(("\r", "\n")) else 1) if before else 0
    if cell and not before and at > cell.start and text[at - 1] not in "\r\n":
        gap = 1  # below a cell magic
    after = layout.newline * (
        1 if at == (cell.end if cell else len(text)) or text[at] in "\r\n" else 2
    )
    return joined_up([*imports, Change(at, at, layout.newline * gap + code + after)])


def _place(script: Script, cursor: int) -> int:
    """The end of a line, where a top-level statement may follow; else the start of the body."""
    text = script.text
    cursor = min(max(cursor, script.import_end or 0, script.body_start), len(text))
    at = _end_of_top_level(script, cursor)
    while (figure := _next_figure(script, at)) and figure.span.start < at < figure.span.end:
        at = max(_end_of_top_level(script, figure.span.end), figure.span.end)
    line_end = _line_end(text, cursor)
    # A blank line or an empty cell below that statement is where the user wants it.
    return line_end if at < line_end and _NO_CODE.fullmatch(text, at, line_end) else at


def _next_figure(script: Script, offset: int) -> Figure | None:
    """That of the next statement."""
    blank = _NO_CODE.match(script.text, offset)
    return script.figure_at(blank.end() if blank else offset)


def _end_of_top_level(script: Script, offset: int) -> int:
    statement = script.last_statement(_line_end(script.text, offset))
    if statement is None:
        return script.body_start
    end = statement.blocks[0].span.end if statement.blocks else statement.line.end
    return _line_end(script.text, end)


def _line_end(text: str, offset: int) -> int:
    rest = _REST_OF_LINE.match(text, offset)
    return rest.end() if rest else offset
