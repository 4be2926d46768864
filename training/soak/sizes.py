"""Scripts that are large in each way that a script can be."""

from collections.abc import Callable
from typing import NamedTuple

HEAD = "import matplotlib.pyplot as plt\n"
_FIGURE = "x{0} = range({0})\nfig, ax = plt.subplots()\nax.plot(x{0})\nplt.show()\n"


class Shape(NamedTuple):
    script: Callable[[int], str]
    small: int
    large: int


def _figures(lines: int) -> str:
    return HEAD + "".join(map(_FIGURE.format, range(lines // 4)))


def _variables(count: int) -> str:
    return HEAD + "".join(f"v{n} = [{n}, 2]\n" for n in range(count)) + "plt.plot(v1)\n"


def _literal(size: int) -> str:
    return HEAD + f"plt.plot([{'1.25, ' * (size // 6)}])\n"


def _panels(count: int) -> str:
    side = round(count**0.5)
    cells = "".join(f"axs[{n // side}, {n % side}].plot(y)\n" for n in range(count))
    return HEAD + f"fig, axs = plt.subplots({side}, {side})\n{cells}"


def _calls(count: int) -> str:
    return HEAD + "fig, ax = plt.subplots()\n" + "".join(f"ax.plot(y{n})\n" for n in range(count))


SHAPES = {
    "lines of figures": Shape(_figures, 2_000, 20_000),
    "variables": Shape(_variables, 2_000, 20_000),
    "bytes in one list": Shape(_literal, 100_000, 1_000_000),
    "panels in one grid": Shape(_panels, 36, 400),
    "calls in one figure": Shape(_calls, 200, 2_000),
}
