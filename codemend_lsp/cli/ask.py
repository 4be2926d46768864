"""`codemend ask`."""

import sys
from argparse import Namespace
from typing import Any

from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.drawing import drawing_part
from codemend_lsp.assistant.files import SavedSource
from codemend_lsp.assistant.loading import Model
from codemend_lsp.assistant.looking import check
from codemend_lsp.assistant.rows import Row
from codemend_lsp.cli.listing import say_rows
from codemend_lsp.cli.terminal import picture_path, say, say_json
from codemend_lsp.errors import Refusal

NOTHING_DONE = 1


def run(options: Namespace, model: Model) -> int:
    if options.compare and not options.preview:
        raise Refusal("--compare needs --preview OUT.png.")
    if options.pick and not (options.apply or options.preview):
        raise Refusal("--pick needs --apply or --preview OUT.png.")
    if options.for_real and not options.preview:
        raise Refusal("--for-real needs --preview OUT.png.")
    picture = options.preview and picture_path(options.preview)
    file = SavedSource(options.file)
    at, number = file.place(options.line, options.cell), options.pick or 1
    limit = max(options.limit, number)
    assistant = Assistant(model, options.python)
    with assistant.drawing as drawing:
        answer = assistant.ask(file, options.request, at, limit, to_check=options.check)
        if answer.warning:
            print(answer.warning, file=sys.stderr)
        part = drawing_part(file, at)
        answer = check(drawing, file, at, part, answer) if options.check else answer
        rows = answer.rows[:limit]
        if not options.json:
            if answer.message:
                say(answer.message)
            say_rows(file, rows)
        if rows and number > len(rows):
            raise Refusal(f"There is no suggestion {number}; the last is {len(rows)}.")
        chosen = rows[number - 1] if rows else None
        if chosen and picture:
            png, notes = drawing.picture(
                file, part, chosen.edits, options.compare, options.for_real
            )
            picture.write_bytes(png)
            sys.stderr.writelines(f"codemend: {note}\n" for note in notes)

    name = f"suggestion {number}" if options.pick else "the first suggestion"
    doubt = chosen.doubt if chosen and options.apply and not options.pick else None
    held = doubt and f"Nothing was written: {name} {doubt}. Add --pick 1 to write it all the same."
    applied = bool(chosen and options.apply and not held)
    if chosen and applied:
        if chosen.check == "raises":
            raise Refusal(f"The script raises with {name}, so nothing was written.")
        file.save(chosen.edits)
    if options.json:
        say_json(
            {
                "suggestions": [_data(file, row) for row in rows],
                "message": held or answer.message,
                "applied": applied,
                "picture": str(picture) if chosen and picture else None,
            }
        )
    else:
        if chosen and picture:
            say(f"Drew {picture}.")
        if held or applied:
            say(held or f"Applied {name} to {options.file}.")
    return 0 if chosen and not held else NOTHING_DONE


def _data(file: SavedSource, row: Row) -> dict[str, Any]:
    return row.data() | {
        "check": row.check,
        "note": row.note,
        "changes": [
            {"start": file.place_data(start), "end": file.place_data(end), "text": text}
            for (start, end), text in row.edits
        ],
        "diff": file.diff(row.edits),
    }
