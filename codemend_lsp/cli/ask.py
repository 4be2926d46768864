"""`codemend ask`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from codemend_lsp.assistant import Assistant, suggestion_data
from codemend_lsp.catalog.environment import environment_of
from codemend_lsp.cli.loading import Load
from codemend_lsp.cli.places import Places, cursor
from codemend_lsp.cli.terminal import BOLD, picture_path, say, say_diff, say_json
from codemend_lsp.documents.diffs import unified_diff
from codemend_lsp.documents.files import SourceFile
from codemend_lsp.errors import Refusal
from codemend_lsp.facts.tables import Sources
from codemend_lsp.features.trials import CHECKED, Trial
from codemend_lsp.preview.checking import Verdict
from codemend_lsp.preview.comparison import side_by_side
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.results import Suggestion
from codemend_lsp.suggesting.suggester import Query

NOTHING_FOUND = 1
_VERDICTS = {"changed": "changes the plot", "unchanged": "no visible change", "raises": "raises"}

Row = tuple[Suggestion, Verdict | None]


def run(options: Namespace, load: Load) -> int:
    if options.compare and not options.preview:
        raise Refusal("--compare needs --preview OUT.png.")
    picture = options.preview and picture_path(options.preview)
    file = SourceFile(options.file)
    script = Reader().read(file.joined.text, file.joined.cells)
    at = cursor(file, options.line, options.cell)
    environment = environment_of(file.path.parent, options.python)
    with Previewer(environment.python) as previewer:
        sources = Sources(file.path.absolute().parent)
        query = Query(script, options.request, at, environment.versions, sources=sources)
        answer = Assistant(load).ask(query, max(options.limit, CHECKED if options.check else 1))
        figure = script.figure_at(at)
        part, _ = file.joined.locate(figure.span.end if figure else len(script.text))

        def trial(tried: Sequence[Suggestion]) -> Trial:
            edits = [change for suggestion in tried for change in suggestion.changes]
            return Trial.of(previewer, file.joined, file.path.absolute(), part, edits)

        found = answer.suggestions
        rows: list[Row] = [(suggestion, None) for suggestion in found]
        if found and options.check:
            rows = [(found[i], verdict) for i, verdict in trial(found[:CHECKED]).check(found)]
        rows = rows[: options.limit]
        if not options.json:
            _print(file, rows, answer.message)
        if rows and picture:
            _draw(trial([rows[0][0]]), rows[0][0], file, picture, options.compare)

    if rows and options.apply:
        if rows[0][1] == "raises":
            raise Refusal("The script raises with the first suggestion, so nothing was written.")
        file.save(rows[0][0].changes)
    if options.json:
        data = {"suggestions": [_data(file, row) for row in rows], "message": answer.message}
        say_json(
            data
            | {
                "applied": bool(rows and options.apply),
                "picture": str(picture) if rows and picture else None,
            }
        )
    else:
        if rows and picture:
            say(f"Drew {picture}.")
        if rows and options.apply:
            say(f"Applied the first suggestion to {file.path}.")
    return 0 if rows else NOTHING_FOUND


def _print(file: SourceFile, rows: list[Row], message: str | None) -> None:
    if message:
        say(message)
    for number, (suggestion, verdict) in enumerate(rows, 1):
        notes = [suggestion.element, f"{suggestion.score:.0%}", verdict and _VERDICTS[verdict]]
        say(f"{number}. {suggestion.title}  ({', '.join(filter(None, notes))})", BOLD)
        say_diff(unified_diff(file.joined, suggestion.changes, file.cell_numbers, context=1))
        say()
    sys.stdout.flush()  # drawing may take a while


def _data(file: SourceFile, row: Row) -> dict[str, Any]:
    suggestion, verdict = row
    places = Places(file)
    return suggestion_data(suggestion) | {
        "check": verdict,
        "changes": [
            {"start": places.of(start), "end": places.of(end), "text": text}
            for start, end, text in suggestion.changes
        ],
        "diff": unified_diff(file.joined, suggestion.changes, file.cell_numbers),
    }


def _draw(
    trial: Trial, suggestion: Suggestion, file: SourceFile, path: Path, compare: bool
) -> None:
    """Of several figures, the first that the edit changes."""
    after = trial.draw(suggestion.changes)
    if failure := after.failure:
        where = ""
        if failure.line:
            index, line = trial.joined.edited(suggestion.changes).locate_line(failure.line)
            cell = f"cell {file.cell_numbers[index]}, " if file.joined.notebook else ""
            where = f" at {cell}line {line}"
        raise Refusal(f"The preview failed{where}: {failure.message}")
    if not after.pictures:
        raise Refusal("The script ran, but drew no figure.")
    if compare:
        png = side_by_side(trial.draw(), after)
    else:
        unchanged = trial.draw().pictures if len(after.pictures) > 1 else ()
        png = next(
            (each for each in after.pictures if each not in unchanged), after.pictures[-1]
        ).png
    path.write_bytes(png)
