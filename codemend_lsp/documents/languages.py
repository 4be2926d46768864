"""Which files hold Python. Nothing is written into any other."""

import re
from pathlib import Path

from codemend_lsp.documents import quarto
from codemend_lsp.errors import NotPython

_SUFFIXES = (".py", ".pyw", ".ipy", ".ipynb")
_SHEBANG = re.compile(r"\ufeff?#![^\r\n]*\b(?:i?python|uv run)")
_IMPORT = re.compile(r"^(?:import|from) (?:matplotlib|pylab|seaborn|pandas|numpy)\b", re.MULTILINE)


def refuse_unless_python(path: Path, text: str) -> None:
    """By the file's name, else by its first line. One with no suffix, also by its imports."""
    suffix = path.suffix.lower()
    if suffix in _SUFFIXES or _SHEBANG.match(text) or quarto.chunks(path, text):
        return
    if suffix in quarto.SUFFIXES:
        raise NotPython(f"{path.name} has no {{python}} chunk. Add one, even an empty one.")
    if suffix or not (_IMPORT.search(text) or not text.strip()):
        raise NotPython(
            f"{path.name} is not a Python file. CodeMend edits scripts (.py), notebooks (.ipynb) "
            "and the Python chunks of .qmd and .Rmd documents."
        )
