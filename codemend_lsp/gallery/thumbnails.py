"""Small pictures of the examples, drawn on demand and kept in the user's cache folder."""

import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from codemend_lsp.catalog.environment import Environment
from codemend_lsp.catalog.versions import Versions
from codemend_lsp.errors import Refusal
from codemend_lsp.gallery.examples import Example
from codemend_lsp.preview.previewer import Previewer

DPI = 50
MAX_CACHED = 300


def thumbnail(example: Example, previewer: Previewer) -> bytes:
    """A PNG. Refuses if the previewer's Python lacks a library that the example needs."""
    versions = Environment(previewer.interpreter).versions
    if missing := versions.absent(example.code):
        needed = " and ".join(missing)
        raise Refusal(f"This example needs {needed}, which {previewer.interpreter} lacks.")
    cached = _cached(example, versions)
    with suppress(OSError):
        return cached.read_bytes()
    # Away from the project, whose modules and matplotlibrc are not the example's business.
    nowhere = _cache_folder() / "absent" / "example.py"
    imports = example.code.partition("\n\n")[0]  # the only part worth a checkpoint
    rendering = previewer.render(example.code, nowhere, original=imports, dpi=DPI, supersede=False)
    if rendering.failure or rendering.cancelled:
        reason = rendering.failure.message if rendering.failure else "It was cancelled."
        raise Refusal(f"The example '{example.title}' was not drawn. {reason}")
    png = rendering.pictures[0].png
    with suppress(OSError):  # a cache that cannot be written costs only time
        _store(cached, png)
    return png


def _cached(example: Example, versions: Versions) -> Path:
    key = repr((example.code, versions, DPI))
    return _cache_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.png"


def _store(path: Path, png: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(png)
    Path(draft.name).replace(path)
    by_age = sorted(path.parent.iterdir(), key=lambda file: (file == path, file.stat().st_mtime))
    for old in by_age[:-MAX_CACHED]:
        old.unlink()


def _cache_folder() -> Path:
    usual = {"darwin": "Library/Caches", "win32": "AppData/Local"}.get(sys.platform, ".cache")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / usual, "codemend", "thumbnails")
