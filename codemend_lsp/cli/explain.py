"""`codemend explain`."""

from argparse import Namespace
from itertools import groupby

from codemend_lsp.assistant import Assistant
from codemend_lsp.catalog.documentation import summary
from codemend_lsp.catalog.environment import environment_of
from codemend_lsp.cli.loading import Load
from codemend_lsp.cli.places import Places
from codemend_lsp.cli.terminal import BOLD, say, say_json, say_table
from codemend_lsp.documents.files import SourceFile
from codemend_lsp.script.reader import Reader
from codemend_lsp.syntax.basics import Span

_WIDEST_CALL = 88
_WIDEST_ARGUMENT = 32


def run(options: Namespace, load: Load) -> int:
    file = SourceFile(options.file)
    text, places = file.joined.text, Places(file)
    environment = environment_of(file.path.parent)
    captions = [
        caption._replace(text=caption.text or summary(caption.mention.element, environment))
        for caption in Assistant(load).captions(Reader().read(text, file.joined.cells))
    ]
    if options.json:
        say_json(
            [
                places.of(mention.span.start) | {"element": mention.element, "caption": words}
                for _, mention, words in captions
            ]
        )
        return 0
    if not captions:
        say(f"{file.path} has no plotting calls.")
    for call, own in groupby(captions, key=lambda caption: caption.call):
        say(f"{places.name(call.span.start)}: {_short(text, call.span, _WIDEST_CALL)}", BOLD)
        rows = []
        for _, mention, words in own:
            shown = mention.span if mention.whole == call.span else mention.whole
            rows.append((f"    {_short(text, shown, _WIDEST_ARGUMENT)}", words or ""))
        say_table(rows)
    return 0


def _short(text: str, span: Span, width: int) -> str:
    code = " ".join(text[span.start : span.end].split())
    return code if len(code) <= width else code[: width - 3] + "..."
