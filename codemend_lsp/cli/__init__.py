"""The `codemend` command."""

import os
import sys


def main(arguments: list[str] | None = None) -> int:
    # `python -m` and PYTHONPATH=. put the user's project on the path, where a file named like a
    # standard module would be run. So nothing more is imported until it is off.
    here = os.path.realpath(os.curdir)
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]

    from codemend_lsp.cli.arguments import run

    return run(arguments)
