"""One sentence of documentation for each offered element, as training text."""

from __future__ import annotations

import re
from functools import cache

from codemend_lsp.catalog import docstrings
from codemend_lsp.catalog.documentation import passage
from codemend_lsp.catalog.library import catalog


def descriptions() -> dict[str, str]:
    """An element that the library does not describe gets the words of its name."""
    docstring = cache(docstrings.docstring)
    return {
        element: docstrings.first_sentence(passage(element, docstring)) or _name_words(element)
        for element in catalog().elements()
    }


def _name_words(element: str) -> str:
    return " ".join(re.split(r"[.@_]+", element.removeprefix("plt.")))
