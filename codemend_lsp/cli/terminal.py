"""Printing. A file's text is shown as text, never obeyed by the terminal."""

import json
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from codemend_lsp.errors import Refusal

BOLD, FAINT, RED, GREEN, YELLOW, CYAN = "1", "2", "31", "32", "33", "36"
_DIFF_STYLES = {"-": RED, "+": GREEN, "@": CYAN}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(text: str = "", style: str = "") -> None:
    text = _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)
    if style and _shows_colour() and not os.environ.get("NO_COLOR"):
        text = f"\x1b[{style}m{text}\x1b[0m"
    print(text)


def _shows_colour() -> bool:
    """A notebook's output does, though it is no terminal."""
    return sys.stdout.isatty() or type(sys.stdout).__module__.startswith("ipykernel")


def say_diff(diff: str) -> None:
    for row in diff.split("\n"):
        say(f"   {row}", _DIFF_STYLES.get(row[:1], ""))


def say_table(rows: Sequence[tuple[str, str]]) -> None:
    width = max((len(left) for left, _ in rows), default=0)
    for left, right in rows:
        say(f"{left:{width}}  {right}".rstrip())


def say_json(data: Any) -> None:
    print(json.dumps(data, indent=2))


def picture_path(path: Path) -> Path:
    """A slip such as `--preview plot.py` must not overwrite a script with a picture."""
    if path.suffix.lower() != ".png":
        raise Refusal(f"The picture is a PNG, so {path} should end in .png.")
    return path
