"""Suggestions as numbered diffs."""

import sys
from collections.abc import Sequence

from codemend_lsp.assistant.rows import Row
from codemend_lsp.assistant.source import Source
from codemend_lsp.cli.terminal import BOLD, FAINT, YELLOW, say, say_diff

_VERDICTS = {
    "verified": "verified",
    "changed": "changes the plot",
    "worse": "harder to read",
    "unmet": "falls short",
    "unchanged": "no visible change",
    "raises": "raises",
}


def say_rows(source: Source, rows: Sequence[Row], first: int = 1) -> None:
    for number, row in enumerate(rows, first):
        notes = [row.element, f"{row.score:.0%}", row.check and _VERDICTS[row.check]]
        title = f"{number}. {'Guess: ' * row.is_guess}{row.title}"
        say(f"{title}  ({', '.join(filter(None, notes))})", FAINT if row.is_guess else BOLD)
        if row.note and row.check not in ("verified", "unchanged"):
            say(f"   {row.note}", YELLOW)
        if row.unread:
            say(f"   Not done: {row.left_out}", YELLOW)
        say_diff(source.diff(row.edits, context=1))
        say()
    sys.stdout.flush()  # drawing may take a while
