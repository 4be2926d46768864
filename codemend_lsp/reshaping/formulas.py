"""Calculations on a series, each with its code and its effect on a label."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from codemend_lsp.reshaping.captions import is_only_unit, lowered, with_unit, without_unit
from codemend_lsp.reshaping.printed import PERCENT, Style
from codemend_lsp.understanding.numbers import spell

Label = Callable[[str], str]


class Formula(NamedTuple):
    """In code, `{s}` is the data as a Series, `{a}` as an array or Series, and `{v}` as it is."""

    title: str
    name: str  # for a variable that holds the result
    pandas: str
    label: Label = str
    array: str = ""  # where it differs
    each: Callable[[float], float] | None = None  # where every value is changed by itself
    factor: float | None = None  # where that is linear: what becomes of a difference
    # Where it is linear within one series: what becomes of an error `{e}`.
    spread: str = ""
    keeps_scale: bool = False
    style: Style = Style(",.4g")  # for notes that print the values

    @property
    def is_signed(self) -> bool:
        """Whether positive values may come out negative."""
        return any(sign in self.pandas for sign in ("-", "diff", "change", "log"))


def _prefixed(words: str, alone: str) -> Label:
    return lambda old: f"{words} {lowered(old)}" if old else alone


def _suffixed(words: str, keeps_unit: bool = True) -> Label:
    def label(old: str) -> str:
        old = old if keeps_unit else without_unit(old)
        return f"{old}, {words}" if old else words

    return label


def _in_percent(label: Label) -> Label:
    return lambda old: with_unit(label(without_unit(old)), "%")


def _so_far(word: str, pandas: str, array: str = "") -> Formula:
    title, label = f"Plot the {word} value so far", _suffixed(f"{word} so far")
    return Formula(title, f"{word}_so_far", pandas, label, array, keeps_scale=True)


_EXACT = Style(",.10g")
_CHANGE = _prefixed("Change in", "Change")
_STEPS = "Plot the change from each value to the next"
RUNNING = {
    "sum": Formula(
        "Plot the running total",
        "cumulative",
        "{s}.cumsum()",
        _prefixed("Cumulative", "Running total"),
        "np.cumsum({v})",
        style=_EXACT,
    ),
    "max": _so_far("highest", "{s}.cummax()", "np.maximum.accumulate({v})"),
    "min": _so_far("lowest", "{s}.cummin()", "np.minimum.accumulate({v})"),
    "drawdown": Formula(
        "Plot the fall from the highest value so far",
        "drawdown",
        "100 * ({s} / {s}.cummax() - 1)",
        lambda _: "Drawdown (%)",
        "100 * ({a} / np.maximum.accumulate({a}) - 1)",
    ),
    "mean": _so_far("mean", "{s}.expanding().mean()"),
}
CHANGE = Formula(
    _STEPS, "change", "{s}.diff()", _CHANGE, "np.diff({v}, prepend=np.nan)", style=_EXACT
)
GROWTH = Formula(
    f"{_STEPS}, in percent", "growth", "{s}.pct_change() * 100", _in_percent(_CHANGE), style=PERCENT
)
NORMALISED = {
    "peak": Formula(
        "Divide each series by its maximum",
        "normalised",
        "{a} / {a}.max()",
        _suffixed("relative to the maximum", False),
        spread="{e} / {a}.max()",
    ),
    "range": Formula(
        "Scale each series from 0 to 1",
        "scaled",
        "({a} - {a}.min()) / ({a}.max() - {a}.min())",
        _suffixed("scaled from 0 to 1", False),
        spread="{e} / ({a}.max() - {a}.min())",
    ),
    "z-score": Formula(
        "Plot z-scores",
        "z_scores",
        "({a} - {a}.mean()) / {a}.std()",
        lambda old: with_unit(old, "z-score") if old else "z-score",
        spread="{e} / {a}.std()",
    ),
    "centre": Formula(
        "Subtract each series' mean",
        "anomaly",
        "{a} - {a}.mean()",
        _suffixed("difference from the mean"),
        spread="{e}",
    ),
}


def _function(words: str, name: str, code: str, each: Callable[[float], float]) -> Formula:
    label = _prefixed(words, f"{words} value")
    return Formula(f"Plot the {words.lower()} the values", name, code, label, each=each)


FUNCTIONS = {
    "abs": _function("Magnitude of", "magnitude", "np.abs({v})", abs),
    "sqrt": _function("Square root of", "root", "np.sqrt({v})", math.sqrt),
    "square": _function("Square of", "squared", "{a} ** 2", lambda value: value * value),
    "log10": _function("log10 of", "log10", "np.log10({v})", math.log10),
    "log2": _function("log2 of", "log2", "np.log2({v})", math.log2),
    "log": _function("ln of", "ln", "np.log({v})", math.log),
    "exp": _function(
        "Exponential of", "exponential", "np.exp({v})", lambda v: math.exp(min(v, 700))
    ),
    "reciprocal": _function(
        "Reciprocal of", "reciprocal", "1 / {a}", lambda v: 1 / (v or math.inf)
    ),
}
FILLED = {
    way: Formula(title, "filled", f"{{s}}.{method}", keeps_scale=True, style=_EXACT)
    for way, title, method in (
        ("interpolate", "Interpolate the missing values", "interpolate()"),
        ("zero", "Count missing values as zero", "fillna(0)"),
        ("previous", "Carry the last value over each gap", "ffill()"),
    )
}


def clipped(bound: float, is_upper: bool) -> Formula:
    function, side, words = (
        ("minimum", "upper", "at most") if is_upper else ("maximum", "lower", "at least")
    )
    return Formula(
        f"Clip the values to {words} {bound}",
        "clipped",
        f"{{s}}.clip({side}={bound})",
        array=f"np.{function}({{v}}, {bound})",
        each=partial(min if is_upper else max, bound),
        keeps_scale=True,
        style=_EXACT,
    )


def share(is_percent: bool) -> Formula:
    def label(old: str) -> str:
        name = lowered(without_unit(old)).removeprefix("number of ").removeprefix("total ")
        is_bare = name in ("", "count", "counts", "frequency", "size") or is_only_unit(old)
        return f"Share of {'total' if is_bare else name}" + " (%)" * is_percent

    title = f"Show the values as {'percentages' if is_percent else 'fractions'} of the total"
    code = "100 * " * is_percent + "{a} / {a}.sum()"
    spread, style = code.replace("{a}", "{e}", 1), PERCENT if is_percent else Style(".2f", "")
    return Formula(title, "share", code, label, spread=spread, style=style)


def rolling(window: int, statistic: str, words: str, manner: str = "") -> Formula:
    """`manner` may be exponential or centred."""
    name = " ".join(filter(None, (words, manner, "rolling", statistic.replace("sum", "total"))))
    windows = {"exponential": f"ewm(span={window})", "centred": f"rolling({window}, center=True)"}
    code, is_level = (
        f"{{s}}.{windows.get(manner, f'rolling({window})')}.{statistic}()",
        statistic != "sum",
    )
    label: Label = str if is_level else _suffixed(name)  # a smoothed loss is still a loss
    return Formula(f"Plot the {name}", "smoothed", code, label, keeps_scale=is_level)


def slope(along: str) -> Formula:
    code = f"np.gradient({{v}}, {along})" if along else "np.gradient({v})"
    return Formula(
        "Plot the slope instead",
        "slope",
        code,
        lambda old: _prefixed("Slope of", "Slope")(without_unit(old)),
    )


def indexed(way: str, place: int | str = 0, base: str = "first value") -> Formula:
    """Relative to the value at a place (a number, or code for one), which is called `base`."""
    label: Label
    if way == "one":
        code, spread, title = "{a} / BASE", "{e} / BASE", f"Divide each series by {base}"
        label = _suffixed(f"relative to {base}", False)
    elif way == "zero":
        code, spread, title = "{a} - BASE", "{e}", f"Subtract {base} from each series"
        label = _suffixed(f"change from {base}")
    elif way == "percent":
        code, spread = "100 * ({a} / BASE - 1)", "100 * {e} / BASE"
        title = f"Plot the change from {base}, in percent"
        label = _in_percent(_suffixed(f"change from {base}"))
    else:
        code, spread = "100 * {a} / BASE", "100 * {e} / BASE"
        title = f"Index each series to {base} = 100"

        def label(old: str) -> str:
            return with_unit(old or "Index", f"{base} = 100")

    pandas, array = (code.replace("BASE", f"{{a}}{way}[{place}]") for way in (".iloc", ""))
    spread = spread.replace("BASE", f"np.asarray({{a}})[{place}]")
    return Formula(title, "indexed", pandas, label, array, spread=spread)


def linear(factor: float, offset: float, title: str, name: str, label: Label = str) -> Formula:
    if math.isclose(factor, 180 / math.pi) or math.isclose(factor, math.pi / 180):
        code = f"np.{'degrees' if factor > 1 else 'radians'}({{v}})"
    elif math.isclose(factor, 1.8) and math.isclose(offset, 32):
        code = "{a} * 9 / 5 + 32"
    elif math.isclose(factor, 5 / 9) and math.isclose(offset, -160 / 9):
        code = "({a} - 32) * 5 / 9"
    else:
        times, over = spell(factor, 7), spell(1 / factor, 7)
        code = f"{{a}} / {over}" if len(over) < len(times) else f"{{a}} * {times}"
        code = {"1": "{a}", "-1": "-{a}"}.get(times, code)
        code += f" {'+' if offset > 0 else '-'} {spell(abs(offset), 7)}" if offset else ""
    formula = Formula(
        title, name, code, label, each=lambda old: old * factor + offset, factor=factor
    )
    return formula._replace(style=_EXACT) if float(factor).is_integer() else formula
