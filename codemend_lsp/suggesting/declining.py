"""Scripts whose plots CodeMend cannot edit, and why."""

from __future__ import annotations

from codemend_lsp.facts.series import drawn
from codemend_lsp.suggesting.query import Query

_OTHER_LIBRARIES = ("plotly", "bokeh", "altair", "plotnine", "holoviews", "hvplot", "pygal")


def other_library(query: Query) -> str | None:
    script = query.script
    used = [name for name in _OTHER_LIBRARIES if name in script.packages]
    if not used or any(drawn(figure) for figure in script.last_figures()):
        return None
    return f"This plot is drawn with {used[0]}. CodeMend edits matplotlib, pandas and seaborn."
