"""Series that a wish describes and does not name: "the noisy line", "the measured points"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.plotted import plotted
from codemend_lsp.facts.present import present
from codemend_lsp.facts.series import is_a, role_of
from codemend_lsp.script.script import Script
from codemend_lsp.understanding.lexicon import spellings

# Signs of how a series was made, in the code of its data. The first that shows counts.
_MAKINGS = {
    "computed": re.compile(
        r"rolling\(|ewm\(|convolve|filt|smooth|spline|poly(?:fit|val|1d)|_fit\("
    ),
    "observed": re.compile(r"random|\b(?:rng|rs)\.|nois|\braw"),
}
_DEEPEST = 3  # assignments that are followed


def has_markers(figure: Figure, call: Call) -> bool:
    marker = present(figure, call, ["marker"])
    return is_a(call, "points") or bool(marker)


def has_line(figure: Figure, call: Call) -> bool:
    style = present(figure, call, ["linestyle"])
    is_hidden = style is not None and style.literal in ("", " ", "none", "None")
    return is_a(call, "lines") and not is_hidden


def of_sort(figure: Figure, calls: Sequence[Call], noun: str) -> list[Call]:
    """Those that show what the noun says: "points" are no line, whichever function draws them."""
    calls = [call for call in calls if role_of(call) == "draw"]
    if noun in spellings("dots"):
        dotted = [call for call in calls if has_markers(figure, call)]
        return [call for call in dotted if not has_line(figure, call)] or dotted
    is_line = spellings("marks").get(noun) == "lines"
    return [call for call in calls if has_line(figure, call) or not is_line]


def described(script: Script, figure: Figure, said: Sequence[str], noun: str) -> Call | None:
    """The one series that fits. Of two, one may be known only as the opposite of the other."""
    calls = of_sort(figure, figure.calls, noun)
    wanted = next(filter(None, map(spellings("makings").get, said)), None)
    if not wanted:
        return None
    made = {call: _making(script, figure, call) for call in calls}
    fitting = [call for call in calls if made[call] == wanted]
    fitting = fitting or [call for call in calls if made[call] is None]
    return fitting[0] if len(fitting) == 1 else None


def _making(script: Script, figure: Figure, call: Call) -> str | None:
    code = latest = plotted(call, "ys") or ""
    for _ in range(_DEEPEST):
        names = dict.fromkeys(re.findall(r"(?<![\w.'\"])[^\W\d]\w*", latest))
        variables = filter(None, (script.variable(name, call.span.start) for name in names))
        latest = " ".join(one.value.text[:200] for one in variables if one.kind != "table")
        code += f" {latest}"
    found = next((making for making, sign in _MAKINGS.items() if sign.search(code)), None)
    return found or (None if has_line(figure, call) else "observed")
