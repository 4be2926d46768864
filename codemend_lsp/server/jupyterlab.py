"""Completions inside a string, for JupyterLab, which ignores `textEdit`.

It puts `insertText` in place of the token at the cursor, less one copy of what followed the cursor
in that token. An unclosed string's token runs to the end of its line. On a cell's last line it is
no token at all, and `insertText` goes in at the cursor.
"""

import re

_AFTER = re.compile(r"([^\n]*)(\n*)(.?)")
_CELL_GAP = 3  # line ends between two cells of the one text that it sends; one follows the last


def insert_text(text: str, before: str, inside: str, after: str) -> str | None:
    """What leaves `text` in place of `before` and `inside`, the word's two sides of the cursor.

    `after` is the text beyond the word. None where nothing does.
    """
    word = before + inside
    if not before.startswith(("'", '"')):
        return text
    if len(word) > 1 and word.endswith(word[0]):
        return text + inside
    rest, gap, more = next(_AFTER.finditer(after)).groups()
    is_last_line = len(gap) % _CELL_GAP == (0 if more else 1)
    if not (is_last_line and inside + rest):
        return text + rest + inside + rest
    return text.removeprefix(before) if text.startswith(before) and not inside else None
