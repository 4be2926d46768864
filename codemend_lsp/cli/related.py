"""`codemend related` and `codemend analogy`."""

from argparse import Namespace

from codemend_lsp.assistant import reading
from codemend_lsp.assistant.asking import Assistant
from codemend_lsp.assistant.loading import Model
from codemend_lsp.cli.terminal import say_json, say_table


def run(options: Namespace, model: Model) -> int:
    assistant = Assistant(model)
    if len(options.elements) == 1:
        found = reading.related(assistant, options.elements[0], options.limit)
    else:
        a, b, c = options.elements
        found = reading.analogy(assistant, a, b, c, options.limit)
    if options.json:
        say_json([{"element": name, "similarity": round(float(n), 4)} for name, n in found])
    else:
        say_table([(name, f"{similarity:.2f}") for name, similarity in found])
    return 0
