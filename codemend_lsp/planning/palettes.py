"""seaborn's palettes, where matplotlib wants a colormap."""

from __future__ import annotations

from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.rewriting.imports import Dialect

# seaborn registers its other palettes with matplotlib.
_UNREGISTERED = ("deep", "muted", "pastel", "bright", "dark", "colorblind", "husl", "hls")


def as_colormap(source: str, dialect: Dialect) -> str:
    if (name := literal_of(source)) not in _UNREGISTERED:
        return source
    return dialect.value(f"mcolors.ListedColormap(sns.color_palette({name!r}))")
