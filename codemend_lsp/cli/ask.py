"""`codemend ask`."""

import sys
from argparse import Namespace
from typing import Any

from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.drawing import drawing_part
from codemend_lsp.assistant.files import SavedSource
from codemend_lsp.assistant.loading import Model
from codemend_lsp.assistant.rows import Row
from codemend_lsp.cli.terminal import BOLD, picture_path, say, say_diff, say_json
from codemend_lsp.errors import Refusal

NOTHING_FOUND = 1
_VERDICTS = {"changed": "changes the plot", "unchanged": "no visible change", "raises": "raises"}


def run(options: Namespace, model: Model) -> int:
    if options.compare and not options.preview:
        raise Refusal("--compare needs --preview OUT.png.")
    picture = options.preview and picture_path(options.preview)
    file = SavedSource(options.file)
    at = file.place(options.line, options.cell)
    assistant = Assistant(model, options.python)
    with assistant.drawing as drawing:
        answer = assistant.ask(file, options.request, at, options.limit, to_check=options.check)
        rows, part = answer.rows, drawing_part(file, at)
        if rows and options.check:
            rows = drawing.check(file, part, rows)
        rows = rows[: options.limit]
        if not options.json:
            _print(file, rows, answer.message)
        if rows and picture:
            picture.write_bytes(drawing.picture(file, part, rows[0].edits, options.compare))

    if rows and options.apply:
        if rows[0].check == "raises":
            raise Refusal("The script raises with the first suggestion, so nothing was written.")
        file.save(rows[0].edits)
    if options.json:
        say_json(
            {
                "suggestions": [_data(file, row) for row in rows],
                "message": answer.message,
                "applied": bool(rows and options.apply),
                "picture": str(picture) if rows and picture else None,
            }
        )
    else:
        if rows and picture:
            say(f"Drew {picture}.")
        if rows and options.apply:
            say(f"Applied the first suggestion to {options.file}.")
    return 0 if rows else NOTHING_FOUND


def _print(file: SavedSource, rows: list[Row], message: str | None) -> None:
    if message:
        say(message)
    for number, row in enumerate(rows, 1):
        notes = [row.element, f"{row.score:.0%}", row.check and _VERDICTS[row.check]]
        say(f"{number}. {row.title}  ({', '.join(filter(None, notes))})", BOLD)
        say_diff(file.diff(row.edits, context=1))
        say()
    sys.stdout.flush()  # drawing may take a while


def _data(file: SavedSource, row: Row) -> dict[str, Any]:
    return row.data() | {
        "check": row.check,
        "changes": [
            {"start": file.place_data(start), "end": file.place_data(end), "text": text}
            for (start, end), text in row.edits
        ],
        "diff": file.diff(row.edits),
    }
