"""Scripts whose plots CodeMend cannot edit, and why."""

from __future__ import annotations

import re

from codemend_lsp.facts.series import drawn
from codemend_lsp.suggesting.query import Query

_OTHER_LIBRARIES = ("plotly", "bokeh", "altair", "plotnine", "holoviews", "hvplot", "pygal")


def other_library(query: Query) -> str | None:
    script = query.script
    used = [name for name in _OTHER_LIBRARIES if name in script.packages]
    if not used or any(drawn(figure) for figure in script.last_figures()):
        return None
    return f"This plot is drawn with {used[0]}. CodeMend edits matplotlib, pandas and seaborn."


def other_file(query: Query) -> str | None:
    """Where nothing is drawn here, but the script hands its Axes to code that it imports."""
    script, folder = query.script, query.sources.folder
    figure = script.figure_at(query.cursor)
    if figure and drawn(figure):
        return None
    own = [name for name in script.packages if folder and (folder / f"{name}.py").is_file()]
    used = script.text[slice(*figure.uses[0].statement.span)] if figure and figure.uses else ""
    if own:
        return f"The drawing is done in {own[0]}.py. Open that file to change what is drawn."
    if helper := re.search(r"([\w.]+)\(", used):
        return f"The drawing is done by {helper[1]}, in another file."
    return None
