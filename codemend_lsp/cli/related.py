"""`codemend related` and `codemend analogy`."""

from argparse import Namespace

from codemend_lsp.assistant import Assistant
from codemend_lsp.cli.loading import Load
from codemend_lsp.cli.terminal import say_json, say_table


def run(options: Namespace, load: Load) -> int:
    assistant = Assistant(load)
    if len(options.elements) == 1:
        found = assistant.related(options.elements[0], options.limit)
    else:
        a, b, c = options.elements
        found = assistant.analogy(a, b, c, options.limit)
    if options.json:
        say_json([{"element": name, "similarity": round(float(n), 4)} for name, n in found])
    else:
        say_table([(name, f"{similarity:.2f}") for name, similarity in found])
    return 0
