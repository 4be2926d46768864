"""Calculations on a series, each with its code and its effect on a label."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

from codemend_lsp.reshaping.captions import lowered, with_unit, without_unit
from codemend_lsp.understanding.numbers import spell
from codemend_lsp.understanding.units import Conversion


class Formula(NamedTuple):
    """In code, `{s}` is the data as a Series, `{a}` as an array or Series, and `{v}` as it is."""

    title: str
    name: str  # for a variable that holds the result
    pandas: str
    array: str = ""  # where it differs
    label: Callable[[str], str] = str
    each: Callable[[float], float] | None = None  # where every value is changed by itself
    factor: float | None = None  # where that is linear: what becomes of a difference
    keeps_scale: bool = False


def _prefixed(words: str, alone: str = "") -> Callable[[str], str]:
    return lambda old: f"{words} {lowered(old)}" if old else alone or words


def _suffixed(words: str, unit: bool = True) -> Callable[[str], str]:
    def label(old: str) -> str:
        old = old if unit else without_unit(old)
        return f"{old}, {words}" if old else words

    return label


RUNNING = {
    "sum": Formula("Plot the running total", "cumulative", "{s}.cumsum()", "np.cumsum({v})", _prefixed("Cumulative", "Running total")),
    "max": Formula("Plot the highest value so far", "highest", "{s}.cummax()", "np.maximum.accumulate({v})", _suffixed("highest so far"), keeps_scale=True),
    "min": Formula("Plot the lowest value so far", "lowest", "{s}.cummin()", "np.minimum.accumulate({v})", _suffixed("lowest so far"), keeps_scale=True),
    "mean": Formula("Plot the mean so far", "mean_so_far", "{s}.expanding().mean()", "", _suffixed("mean so far"), keeps_scale=True),
}  # fmt: skip
CHANGES = {
    "": Formula("Plot the change from each value to the next", "change", "{s}.diff()", "np.diff({v}, prepend=np.nan)", _prefixed("Change in", "Change")),
    "percent": Formula("Plot the change from each value to the next, in percent", "growth", "{s}.pct_change() * 100", "", lambda old: with_unit(_prefixed("Change in", "Change")(old), "%")),
}  # fmt: skip
NORMALISED = {
    "peak": Formula("Divide each series by its maximum", "normalised", "{a} / {a}.max()", "", _suffixed("relative to the maximum", False)),
    "range": Formula("Scale each series from 0 to 1", "scaled", "({a} - {a}.min()) / ({a}.max() - {a}.min())", "", _suffixed("scaled from 0 to 1", False)),
    "z-score": Formula("Plot z-scores", "z_scores", "({a} - {a}.mean()) / {a}.std()", "", lambda old: with_unit(old, "z-score") if old else "z-score"),
    "centre": Formula("Subtract each series' mean", "anomaly", "{a} - {a}.mean()", "", _suffixed("difference from the mean")),
}  # fmt: skip
FUNCTIONS = {
    "abs": Formula("Plot the absolute values", "magnitude", "{s}.abs()", "np.abs({v})", _prefixed("Absolute", "Absolute value"), abs),
    "sqrt": Formula("Plot the square root of the values", "root", "np.sqrt({v})", "", lambda old: f"√({old or 'value'})", math.sqrt),
    "square": Formula("Plot the square of the values", "squared", "{a} ** 2", "", lambda old: f"({old or 'value'})²", lambda x: x * x),
    **{
        name: Formula(f"Plot {word} of the values", f"{name}_values", f"np.{name}({{v}})", "", _prefixed(word, f"{word} value"), getattr(math, name))
        for name, word in (("log10", "log10"), ("log2", "log2"), ("log", "ln"))
    },
}  # fmt: skip
SHARE = Formula("Show each value as a percentage of the total", "share", "100 * {a} / {a}.sum()")
FRACTION = Formula("Show each value as a fraction of the total", "share", "{a} / {a}.sum()")


def share_label(is_percent: bool) -> Callable[[str], str]:
    def label(old: str) -> str:
        name = lowered(without_unit(old)).removeprefix("number of ").removeprefix("total ")
        is_bare = name in ("", "count", "counts", "frequency", "size")
        return f"Share of {'total' if is_bare else name}" + " (%)" * is_percent

    return label


def rolling(window: int | str, statistic: str, words: str) -> Formula:
    name = f"{words} rolling {'total' if statistic == 'sum' else statistic}"
    code = f"{{s}}.rolling({window!r}).{statistic}()"
    return Formula(
        f"Plot the {name}", "smoothed", code, "", _suffixed(name), keeps_scale=statistic != "sum"
    )


def indexed(way: str, pick: str = "", base: str = "first value") -> Formula:
    """`pick` is code for the base; without it, that is the first value."""
    code, title, label = {
        "one": ("{a} / BASE", f"Divide each series by its {base}", _suffixed(f"relative to {base}", False)),
        "percent": ("100 * ({a} / BASE - 1)", f"Plot the change from the {base}, in percent", lambda old: with_unit(_suffixed(f"change from {base}", False)(old), "%")),
        "zero": ("{a} - BASE", f"Subtract each series' {base}", _suffixed(f"change from {base}")),
    }.get(way, ("100 * {a} / BASE", f"Index each series to its {base} = 100", lambda old: with_unit(old or "Index", f"{base} = 100")))  # fmt: skip
    return Formula(
        title,
        "indexed",
        *(code.replace("BASE", pick or first) for first in ("{a}.iloc[0]", "{a}[0]")),
        label,
    )


def linear(
    factor: float, offset: float, title: str, name: str, label: Callable[[str], str]
) -> Formula:
    if math.isclose(factor, 180 / math.pi) or math.isclose(factor, math.pi / 180):
        code = f"np.{'degrees' if factor > 1 else 'radians'}({{v}})"
    elif math.isclose(factor, 1.8) and math.isclose(offset, 32):
        code = "{a} * 9 / 5 + 32"
    elif math.isclose(factor, 5 / 9) and math.isclose(offset, -160 / 9):
        code = "({a} - 32) * 5 / 9"
    else:
        times, over = spell(factor, 7), spell(1 / factor, 7)
        code = {"1": "{a}", "-1": "-{a}"}.get(times) or (
            f"{{a}} / {over}" if len(over) < len(times) else f"{{a}} * {times}"
        )
        code += f" {'+' if offset > 0 else '-'} {spell(abs(offset), 7)}" if offset else ""
    return Formula(title, name, code, "", label, lambda value: value * factor + offset, factor)


def converting(conversion: Conversion, old: str, label: Callable[[str], str]) -> Formula:
    factor, offset, symbol = conversion
    return linear(factor, offset, f"Convert from {old} to {symbol}", symbol.strip("°"), label)
