"""Lists every public name of the plotting modules and objects, for the checks."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
import warnings
from typing import Any

import matplotlib as mpl
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

_MODULES = """
matplotlib matplotlib.pyplot matplotlib.ticker matplotlib.dates matplotlib.patches matplotlib.colors
matplotlib.lines matplotlib.gridspec matplotlib.animation matplotlib.collections matplotlib.cm
matplotlib.style seaborn pandas.plotting
""".split()


def members() -> dict[str, Any]:
    """A callable's name ends in `(`."""
    modules = {name: importlib.import_module(name) for name in _MODULES}
    owners = {name: _names(owner) for name, owner in (modules | _objects()).items()}
    inner = (found.name for found in pkgutil.iter_modules(mpl.__path__))
    owners["matplotlib"] = sorted({*owners["matplotlib"], *(n for n in inner if n[0] != "_")})
    homes = {
        name: module.__name__
        for module in reversed(modules.values())
        for name, value in vars(module).items()
        if inspect.isclass(value) and value.__module__ == module.__name__ and name[0] != "_"
    }
    return {
        "members": {owner: " ".join(names) for owner, names in owners.items()},
        "homes": dict(sorted(homes.items())),
        "settings": sorted(mpl.rcParamsDefault),
    }


def _names(owner: object) -> list[str]:
    with warnings.catch_warnings(action="ignore"):
        public = (name for name in dir(owner) if not name.startswith("_"))
        return [name + "(" * _is_function(owner, name) for name in public]


def _is_function(owner: object, name: str) -> bool:
    return inspect.isroutine(inspect.getattr_static(owner, name, None))


def _objects() -> dict[str, object]:
    mpl.use("agg")
    figure = Figure()
    axes = figure.add_subplot()
    table = pd.DataFrame({"a": [1.0, 2.0], "b": [2.0, 1.0]})
    image, bars = axes.imshow([[1]]), axes.bar([1], [1])
    return {
        "Figure": figure,
        "Axes": axes,
        "PolarAxes": figure.add_subplot(projection="polar"),
        "Axes3D": figure.add_subplot(projection="3d"),
        "XAxis": axes.xaxis,
        "YAxis": axes.yaxis,
        "Spine": axes.spines["top"],
        "Spines": axes.spines,
        "Text": axes.title,
        "Line2D": axes.plot([1], label="a")[0],
        "Legend": axes.legend(),
        "AxesImage": image,
        "Colorbar": figure.colorbar(image),
        "BarContainer": bars,
        "Rectangle": bars[0],
        "PathCollection": axes.scatter([1], [1]),
        "FacetGrid": sns.FacetGrid(table),
        "PairGrid": sns.PairGrid(table),
        "JointGrid": sns.JointGrid(table, x="a", y="b"),
        "PlotAccessor": table.plot,
        "DataFrame": pd.DataFrame(),
    }
