"""`codemend server`."""

import gc
import logging
import os
from argparse import Namespace
from typing import BinaryIO

from codemend_lsp.cli.loading import Load
from codemend_lsp.server.preload import import_protocol_library


def run(options: Namespace, load: Load) -> int:
    source, output = _private_streams()
    logging.basicConfig(format="%(levelname)s %(message)s")

    import_protocol_library()  # first: it needs nothing that the model's thread is importing

    from codemend_lsp.assistant import Assistant
    from codemend_lsp.ranking.artefacts import shipped_folder
    from codemend_lsp.server.stdio import Server

    gc.freeze()  # no later collection need look at the modules again
    Server(Assistant(load), options.model or shipped_folder()).serve(source, output)


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """After this, a stray print goes to the log, and a child process reads no protocol."""
    source, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return source, output
