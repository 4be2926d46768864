"""`codemend gallery`."""

from argparse import Namespace
from pathlib import Path

from codemend_lsp.assistant import Assistant, example_data
from codemend_lsp.catalog.environment import environment_of
from codemend_lsp.cli.loading import Load
from codemend_lsp.cli.places import cursor
from codemend_lsp.cli.terminal import picture_path, say, say_json, say_table
from codemend_lsp.documents.files import SourceFile
from codemend_lsp.gallery.insertion import insertion
from codemend_lsp.gallery.thumbnails import thumbnail
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.script.reader import Reader

_BEST_FEW = 10


def run(options: Namespace, load: Load) -> int:
    request = options.request
    limit = options.limit or (_BEST_FEW if request else None)
    found = Assistant(load).examples(request)
    found.sort(key=lambda example: example.id != request)
    first, done = found[0], []
    if options.draw:
        folder = Path(options.insert).parent if options.insert else Path()
        with Previewer(environment_of(folder).for_looking.python) as previewer:
            picture_path(options.draw).write_bytes(thumbnail(first, previewer))
        done.append(f"Drew {first.id} to {options.draw}.")
    if options.insert:
        file = SourceFile(options.insert)
        script = Reader().read(file.joined.text, file.joined.cells)
        file.save(insertion(first, script, cursor(file, options.line, options.cell)))
        done.append(f"Added {first.id} to {file.path}.")
    if options.json:
        say_json([example_data(example) for example in found[:limit]])
    elif options.show or done:
        say("\n".join([first.code.rstrip()] * options.show + done))
    else:
        say_table([(each.id, f"{each.title} ({each.function})") for each in found[:limit]])
    return 0
