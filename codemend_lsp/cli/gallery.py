"""`codemend gallery`."""

from argparse import Namespace
from pathlib import Path

from codemend_lsp.assistant import gallery
from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.files import SavedSource
from codemend_lsp.assistant.loading import Model
from codemend_lsp.cli.ask import NOTHING_DONE
from codemend_lsp.cli.terminal import picture_path, say, say_json, say_table

_BEST_FEW = 10


def run(options: Namespace, model: Model) -> int:
    request = options.request
    limit = options.limit or (_BEST_FEW if request else None)
    assistant = Assistant(
        model, root=(options.insert.parent if options.insert else Path()).absolute()
    )
    found = gallery.examples(assistant, request)
    if not found:
        say_json([]) if options.json else say(gallery.NO_EXAMPLE)
        return NOTHING_DONE
    found.sort(key=lambda example: example.id != request)
    first, done = found[0], []
    if options.draw:
        with assistant.drawing:
            picture_path(options.draw).write_bytes(gallery.thumbnail(assistant, first.id))
        done.append(f"Drew {first.id} to {options.draw}.")
    if options.insert:
        file = SavedSource(options.insert)
        file.save(gallery.inserted(file, first.id, file.place(options.line, options.cell)))
        done.append(f"Added {first.id} to {options.insert}.")
    if options.json:
        say_json([example._asdict() for example in found[:limit]])
    elif options.show or done:
        say("\n".join([first.code.rstrip()] * options.show + done))
    else:
        say_table([(each.id, _described(each)) for each in found[:limit]])
    return 0


def _described(example: gallery.Example) -> str:
    needs = f"; needs {' and '.join(example.needs)}" if example.needs else ""
    return f"{example.title} ({example.element}{needs})"
