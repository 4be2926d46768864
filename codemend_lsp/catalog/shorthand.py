"""Format strings such as 'ro--', which hold a colour, a marker and a line style."""

from __future__ import annotations

import re

from codemend_lsp.catalog.library import catalog

PARTS = {
    "color": r"C\d|[bgrcmykw]",
    "linestyle": r"--|-\.|-|:",
    "marker": r"[.,ov^<>1-48spP*hH+xXDd|_]",
}
_PART = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in PARTS.items()))


def split_shorthand(shorthand: str) -> dict[str, str]:
    """Its parts by keyword, in the order written."""
    if shorthand in catalog().colours or shorthand.startswith("#"):
        return {"color": shorthand}
    return {str(part.lastgroup): part[0] for part in _PART.finditer(shorthand)}


def fits_shorthand(name: str, value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(PARTS[name], value) is not None
