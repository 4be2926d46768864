"""The commands and their options. A command's module is imported only when it runs."""

import argparse
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from codemend_lsp.assistant.loading import Model, import_numpy, tune_process
from codemend_lsp.errors import Refusal

REFUSED = 2
_INTERRUPTED = 130


def run(arguments: list[str] | None) -> int:
    options = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        tune_process()
        model = Model(options.model) if "model" in options else None
        if model is None:
            import_numpy()
        return import_module(f"codemend_lsp.cli.{options.module}").run(options, model)
    except BrokenPipeError:  # as after `| head`; the last flush must not fail too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Refusal as refusal:
        print(f"codemend: {refusal}", file=sys.stderr)
    except OSError as error:
        print(f"codemend: {error.filename or 'error'}: {error.strerror}", file=sys.stderr)
    except KeyboardInterrupt:
        return _INTERRUPTED
    return REFUSED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="codemend", description="Plain-English requests become edits of Python plots."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, summary: str, module: str | None = None) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.set_defaults(module=module or name)
        if name != "check":
            text = "use another trained model"
            added.add_argument("--model", type=Path, metavar="DIR", help=text)
        if name != "server":
            added.add_argument("--json", action="store_true", help="print data instead of text")
        return added

    def limit(added: argparse.ArgumentParser, default: int | None) -> None:
        text = f"show at most N (default {default or 'all'})"
        added.add_argument("--limit", type=_positive, default=default, metavar="N", help=text)

    def place(added: argparse.ArgumentParser) -> None:
        added.add_argument("--line", type=_positive, metavar="N", help="the line that is meant")
        added.add_argument("--cell", type=_positive, metavar="N", help="the notebook cell meant")

    ask = command("ask", "suggest edits for a request")
    ask.add_argument("file", type=Path, metavar="FILE", help="a script or an .ipynb notebook")
    ask.add_argument("request", metavar="REQUEST", help='such as "make the line thicker"')
    ask.add_argument(
        "--apply", action="store_true", help="write the first suggestion, if it is sure"
    )
    ask.add_argument(
        "--pick", type=_positive, metavar="N", help="apply or draw suggestion N, even a guess"
    )
    ask.add_argument(
        "--preview", type=Path, metavar="OUT.png", help="run FILE and draw the first suggestion"
    )
    ask.add_argument("--compare", action="store_true", help="draw before and after side by side")
    ask.add_argument(
        "--for-real",
        action="store_true",
        help="let the preview write files, send data and start programs, as FILE does by hand",
    )
    ask.add_argument(
        "--check", action="store_true", help="run the first few; move down those that do not work"
    )
    ask.add_argument("--python", metavar="EXE", help="the interpreter that runs FILE")
    place(ask)
    limit(ask, 3)

    check = command("check", "find and repair mistakes in plots")
    check.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="scripts, notebooks or folders"
    )
    check.add_argument("--run", action="store_true", help="run them, and look at the figures too")
    check.add_argument(
        "--for-real", action="store_true", help="as --run, but first once with all their effects"
    )
    check.add_argument("--fix", action="store_true", help="write the repairs that leave no doubt")
    check.add_argument(
        "--ignore", action="append", default=[], metavar="NAMES", help="switch these checks off"
    )
    check.add_argument("--list", action="store_true", help="name all the checks")
    check.add_argument("--python", metavar="EXE", help="the interpreter that the files run on")

    explain = command("explain", "caption each plotting line")
    explain.add_argument("file", type=Path, metavar="FILE", help="a script or an .ipynb notebook")

    gallery = command("gallery", "find, show, draw and insert example plots")
    gallery.add_argument(
        "request", nargs="?", default="", metavar="REQUEST", help="words, or an example's name"
    )
    gallery.add_argument("--show", action="store_true", help="print the first example's code")
    gallery.add_argument("--draw", type=Path, metavar="OUT.png", help="draw the first example")
    gallery.add_argument("--insert", type=Path, metavar="FILE", help="add the first to FILE")
    place(gallery)
    limit(gallery, None)

    related = command("related", "list the elements that are used like this one")
    related.add_argument("elements", nargs=1, metavar="ELEMENT", help="such as plt.xlim")
    limit(related, 10)

    analogy = command("analogy", "A is to B as C is to what?", module="related")
    analogy.add_argument("elements", nargs=3, metavar="ELEMENT", help="A, B and C")
    limit(analogy, 5)

    server = command("server", "speak the Language Server Protocol on standard input and output")
    server.add_argument("--stdio", action="store_true", help="the default, and the only transport")
    server.add_argument(
        "--clientProcessId", type=_positive, dest="editor", metavar="PID", help="end when it ends"
    )
    return parser


def _positive(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
