"""How colours look: to most readers, to colour-blind readers, and printed in grey."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from operator import mul

from codemend_lsp.understanding.colours import rgb_of

Triple = tuple[float, float, float]

# On linear RGB, from Machado, Oliveira and Fernandes (2009), at full severity.
_DEUTAN = ((0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969))
_PROTAN = ((0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052))
_TO_XYZ = ((0.434, 0.376, 0.190), (0.2126, 0.7152, 0.0722), (0.018, 0.109, 0.873))  # white is 1

DEFAULT_CYCLE = (
    "#1f77b4 #ff7f0e #2ca02c #d62728 #9467bd #8c564b #e377c2 #7f7f7f #bcbd22 #17becf"
).split()
# From Okabe and Ito (2008).
COLOURBLIND_SAFE = "#0072B2 #E69F00 #009E73 #D55E00 #56B4E9 #CC79A7 #000000 #F0E442".split()
GREY_SAFE = "#00204D #E69F00 #0072B2 #A6D5F0 #CC5F8F #5B2A86".split()  # each of its own lightness


@lru_cache(maxsize=1024)
def _linear(colour: str) -> Triple:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in rgb_of(colour) or (0, 0, 0)
    )
    return red, green, blue


def _mixed(matrix: Sequence[Triple], parts: Triple) -> Triple:
    first, second, third = (min(1, max(0, sum(map(mul, row, parts)))) for row in matrix)
    return first, second, third


def _lab(linear: Triple) -> Triple:
    x, y, z = (
        part ** (1 / 3) if part > 0.008856 else 7.787 * part + 16 / 116
        for part in _mixed(_TO_XYZ, linear)
    )
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def difference(one: str, other: str) -> float:
    """CIE 1976: about 2 is just noticeable side by side, and thin lines need 10 or more."""
    return math.dist(_lab(_linear(one)), _lab(_linear(other)))


def colourblind_difference(one: str, other: str) -> float:
    """The lesser of those for the two red-green deficiencies."""
    return min(
        math.dist(_lab(_mixed(eye, _linear(one))), _lab(_mixed(eye, _linear(other))))
        for eye in (_DEUTAN, _PROTAN)
    )


def lightness(colour: str) -> float:
    """From 0 to 100: all that is left of a colour in grey."""
    return _lab(_linear(colour))[0]


def contrast(one: str, other: str) -> float:
    """WCAG's ratio, from 1 to 21."""
    dark, light = sorted(_mixed(_TO_XYZ, _linear(colour))[1] + 0.05 for colour in (one, other))
    return light / dark


def is_neutral(colour: str) -> bool:
    return math.hypot(*_lab(_linear(colour))[1:]) < 8


def blended(colour: str, ground: str, alpha: float = 1) -> str:
    pairs = zip(rgb_of(colour) or (0, 0, 0), rgb_of(ground) or (1, 1, 1), strict=True)
    return "#" + "".join(f"{round(255 * (a * alpha + b * (1 - alpha))):02x}" for a, b in pairs)
