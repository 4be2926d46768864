"""`codemend server`."""

import gc
import logging
import os
from argparse import Namespace
from io import BufferedReader
from typing import BinaryIO

from codemend_lsp.assistant.loading import Model


def run(options: Namespace, model: Model) -> int:
    source, output = _private_streams()
    logging.basicConfig(format="%(levelname)s %(message)s")

    from codemend_lsp.server.server import Server

    server = Server(model, options.editor)
    gc.freeze()  # no later collection need look at the modules again
    server.serve(source, output)


def _private_streams() -> tuple[BufferedReader, BinaryIO]:
    """After this, a stray print goes to the log, and a child process reads no protocol."""
    source, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    os.dup2(2, 1)
    return source, output
