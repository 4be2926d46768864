"""The `%%codemend` cell magic. It uses only what every IPython front end has."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, magics_class, no_var_expand

from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.kernel import (
    Kernel,
    ask_in_cell,
    cell_source,
    edited,
    kernel_assistant,
    tidy_cell,
)
from codemend_lsp.assistant.rows import Row
from codemend_lsp.cli.listing import say_rows
from codemend_lsp.cli.terminal import BOLD, FAINT, YELLOW, say, say_diff
from codemend_lsp.errors import Refusal

ROWS = 4
_NAME = "%%codemend"
_PICK = re.compile(r"^--pick[ =](\d{1,3})\b|(?<=\s)--pick[ =](\d{1,3})$")
_USAGE = f"Write {_NAME} REQUEST, {_NAME} --pick N, {_NAME} --undo, or {_NAME} alone."


@dataclass
class _Offer:
    """What was listed for a cell, and what the cell became."""

    original: str
    rows: list[Row]
    written: str | None = None


@magics_class
class CodeMendMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._shell = shell
        self._memory = cell_source("")
        self._offers: list[_Offer] = []
        self._ran: dict[
            tuple[int, str], str
        ] = {}  # in place of the history's entries that call the magic

    @cached_property
    def _assistant(self) -> Assistant:
        return kernel_assistant()

    @no_var_expand
    @cell_magic
    def codemend(self, line: str, cell: str) -> None:
        """Change this cell's plot as asked, then run it.

        %%codemend put the legend below   make the best edit, if it is sure
        %%codemend --pick 2               take another of the listed edits
        %%codemend --undo                 go back
        %%codemend                        mend the cell's mistakes and tidy its figure
        """
        line, cell = line.strip(), cell.rstrip().lstrip("\n")
        pick = _PICK.search(line)
        request, number = _PICK.sub("", line, 1).strip(), pick and int(pick[1] or pick[2])
        try:
            if line == "--undo":
                self._undo(cell)
            elif request.startswith("--"):
                raise Refusal(_USAGE)
            elif request:
                self._ask(cell, request, number)
            elif number is not None:
                self._take(self._listed_for(cell), number)
            else:
                self._tidy(cell)
        except Refusal as refusal:
            raise UsageError(str(refusal)) from None

    def _ask(self, cell: str, request: str, number: int | None) -> None:
        limit = max(ROWS, number or 0)
        rows, message, elsewhere = ask_in_cell(
            self._assistant, self._kernel(), cell, request, limit
        )
        if message:
            say(message)
        if elsewhere:
            say_diff(elsewhere)
        if not rows:
            return
        self._offers.append(offer := _Offer(cell, rows))
        if number is not None or not rows[0].doubt:
            self._take(offer, 1 if number is None else number)
            return
        say_rows(cell_source(cell), rows)
        say(f"Nothing was changed or run: the first suggestion {rows[0].doubt}.")
        say(f"To take one, make the cell's first line {_NAME} --pick N, and run it.")

    def _take(self, offer: _Offer, number: int) -> None:
        if not 1 <= number <= len(offer.rows):
            raise Refusal(f"There is no suggestion {number}; the last is {len(offer.rows)}.")
        source, row = cell_source(offer.original), offer.rows[number - 1]
        say_rows(source, [row], first=number)
        for other, each in enumerate(offer.rows, 1):
            if other != number:
                say(f"{other}. {each.label}", FAINT)
        another = f"--pick N takes another, and {_NAME} " * (len(offer.rows) > 1)
        say(f"On top of the cell, {_NAME} {another}--undo goes back.", FAINT)
        offer.written = edited(source, row.edits)
        self._become(offer.written)

    def _tidy(self, cell: str) -> None:
        if not cell:
            raise Refusal(_USAGE)
        found, source = tidy_cell(self._assistant, self._kernel(), cell), cell_source(cell)
        if found.missing:
            names = ", ".join(found.missing)
            say(f"Only the code was checked, not the figure: {names} cannot be copied.", YELLOW)
        for repair in found.repaired:
            say(repair, BOLD)
        if found.edits:
            say_diff(source.diff(found.edits, context=1))
            say(f"On top of the cell, {_NAME} --undo goes back.", FAINT)
            self._offers.append(_Offer(cell, [], edited(source, found.edits)))
        for problem in found.left:
            say(f"Not mended: {problem}", YELLOW)
        if not (found.edits or found.left):
            say("Nothing to mend.")
        self._become(edited(source, found.edits))

    def _undo(self, cell: str) -> None:
        offer = next((each for each in reversed(self._offers) if each.written == cell), None)
        if offer is None:
            raise Refusal("CodeMend did not write this cell, or it has been edited since.")
        offer.written = None
        self._become(offer.original)

    def _listed_for(self, cell: str) -> _Offer:
        for offer in reversed(self._offers):
            if cell in (offer.original, offer.written) and offer.rows:
                return offer
        raise Refusal(f"Nothing was listed for the cell as it is now. Add the request. {_USAGE}")

    def _become(self, code: str) -> None:
        """Replaces the cell, and runs it."""
        self._shell.set_next_input(code, replace=True)
        history = self._shell.history_manager.input_hist_raw
        self._ran[len(history) - 1, history[-1]] = code
        self._shell.run_cell(code, store_history=False)

    def _kernel(self) -> Kernel:
        history = [
            self._ran.get((number, text), "") if text.lstrip().startswith(_NAME) else text
            for number, text in enumerate(self._shell.history_manager.input_hist_raw)
        ]
        return Kernel([text for text in history if text], self._shell.user_ns, self._memory)


def register(shell: Any) -> None:
    shell.register_magics(CodeMendMagics)
    if _with_a_body not in shell.input_transformers_cleanup:
        shell.input_transformers_cleanup.append(_with_a_body)


def _with_a_body(lines: list[str]) -> list[str]:
    """IPython refuses a cell magic on an empty cell, but that is where a new plot goes."""
    is_bare = len(lines) == 1 and lines[0].split()[:1] == [_NAME]
    return [lines[0].rstrip("\n") + "\n", "\n"] if is_bare else lines
