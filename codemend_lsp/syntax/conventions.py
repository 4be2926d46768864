"""Habits of plotting code, for names whose origin the script does not show."""

from __future__ import annotations

import re

MODULES = {"plt": "matplotlib.pyplot", "sns": "seaborn", "pd": "pandas", "mpl": "matplotlib"}
AXES = r"(?:\w*_)?(?:ax|axis)(?:\d*|_\w+)|ax[a-z]\d?(?<!axs)"
ARRAY = r"(?:\w*_)?(?:axs|axes|axarr)\d*"
FIGURE = r"(?:\w*_)?(?:fig|figure)\d*"
# Nothing but an Axes has these.
AXES_METHODS = (
    r"(?:set_[xy](?:label|lim|ticks|ticklabels|scale)|ax[hv](?:line|span)|twin[xy]|tick_params"
    r"|fill_between|imshow|pcolormesh|contourf|semilog[xy]|errorbar)"
)
OTHER_PLOTTERS = ("plotly", "bokeh", "altair", "plotext", "pyqtgraph", "holoviews", "pygmt")

IS_AXES, IS_ARRAY, IS_FIGURE = (re.compile(name).fullmatch for name in (AXES, ARRAY, FIGURE))
is_usual = re.compile(f"{AXES}|{ARRAY}|{FIGURE}").fullmatch
MAY_PLOT = re.compile(rf"\.(?:plot|hist|boxplot|plotting|{AXES_METHODS})\b").search
OPENS_FIGURE = re.compile(
    r"(?:\bfigure|(?<!fig\.)\bsubplots|\bsubplot_mosaic|\b(?:rel|cat|dis|lm|pair|joint)plot"
    r"|\b(?:Facet|Pair|Joint)Grid)\("
).search
ENDS_FIGURE = re.compile(r"\b(?:show|close)\(").search
MAY_STYLE = re.compile(
    r"\b(?:rc\w*|xkcd|style\.|use\(|switch_backend|reset_\w|set\("
    r"|set_(?:theme|style|context|palette|color_codes))"
).search
