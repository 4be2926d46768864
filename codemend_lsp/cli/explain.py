"""`codemend explain`."""

from argparse import Namespace
from itertools import groupby

from codemend_lsp.assistant import reading
from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.files import SavedSource
from codemend_lsp.assistant.loading import Model
from codemend_lsp.cli.terminal import BOLD, say, say_json, say_table

_WIDEST_CALL = 88
_WIDEST_ARGUMENT = 32


def run(options: Namespace, model: Model) -> int:
    file = SavedSource(options.file)
    assistant = Assistant(model, root=file.folder)
    captions = [
        each._replace(text=each.text or reading.documentation(assistant, each.element).summary)
        for each in reading.captions(assistant, file)
    ]
    if options.json:
        say_json(
            [
                file.place_data(each.name.start) | {"element": each.element, "caption": each.text}
                for each in captions
            ]
        )
        return 0
    if not captions:
        say(f"{options.file} has no plotting calls.")
    for call, own in groupby(captions, key=lambda caption: caption.call):
        say(f"{file.place_name(call.start)}: {_short(file.text_in(call), _WIDEST_CALL)}", BOLD)
        rows = []
        for caption in own:
            shown = file.text_in(caption.name if caption.whole == call else caption.whole)
            rows.append((f"    {_short(shown, _WIDEST_ARGUMENT)}", caption.text or ""))
        say_table(rows)
    return 0


def _short(text: str, width: int) -> str:
    code = " ".join(text.split())
    return code if len(code) <= width else code[: width - 3] + "..."
