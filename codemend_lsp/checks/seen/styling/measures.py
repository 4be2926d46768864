"""Type sizes and line widths: each is changed in the argument or the rcParam that sets it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from codemend_lsp.checks.seen.editing import THEMES, Editor, defaults_in, literal
from codemend_lsp.checks.seen.source import Source
from codemend_lsp.checks.seen.styling.flows import literals_of
from codemend_lsp.checks.seen.styling.settings import Setting, settings_of
from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import is_a
from codemend_lsp.syntax.basics import UNKNOWN

Resizing = Callable[[object], str | None]  # the source of a size that must change
Defaults = dict[str, float | str]  # by rcParam: points, or a size relative to `font.size`

_RELATIVE = {
    **{"xx-small": 0.579, "x-small": 0.694, "small": 0.833, "smaller": 0.833, "medium": 1.0},
    **{"large": 1.2, "larger": 1.2, "x-large": 1.44, "xx-large": 1.728},
}
_TYPE: Defaults = {
    "font.size": 10,
    "axes.titlesize": "large",
    "axes.labelsize": "medium",
    "xtick.labelsize": "medium",
    "ytick.labelsize": "medium",
    "legend.fontsize": "medium",
    "legend.title_fontsize": "medium",
    "figure.titlesize": "large",
    "figure.labelsize": "large",
}
_BOX_PARTS = [f"boxplot.{part}props.linewidth" for part in ("box", "whisker", "cap", "median")]
_STROKES: Defaults = {
    "lines.linewidth": 1.5,
    "axes.linewidth": 0.8,
    "xtick.major.width": 0.8,
    "ytick.major.width": 0.8,
    "xtick.minor.width": 0.6,
    "ytick.minor.width": 0.6,
    "grid.linewidth": 0.8,
    "patch.linewidth": 1.0,
    **dict.fromkeys(_BOX_PARTS, 1.0),
}
_SEABORN: Defaults = {
    **dict.fromkeys(["font.size", "axes.titlesize", "axes.labelsize", "legend.title_fontsize"], 12),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 11),
    **dict.fromkeys(["axes.linewidth", "xtick.major.width", "ytick.major.width"], 1.25),
    **dict.fromkeys(["xtick.minor.width", "ytick.minor.width", "grid.linewidth"], 1),
    "lines.linewidth": 1.5,
}
_CONTEXTS = {"paper": 0.8, "notebook": 1, "talk": 1.5, "poster": 2}
_SIZES = ("fontsize", "labelsize", "title_fontsize")
_FONT_HOLDERS = ("prop", "fontdict", "annot_kws", "textprops", "title_fontproperties")
_WIDTHS = ("linewidth", "linewidths", "lw", "elinewidth", "capthick", "markeredgewidth")


class Rule(NamedTuple):
    """What becomes of a size: it is scaled, and then kept between two bounds."""

    low: float = 0
    high: float = math.inf
    factor: float = 1
    raised: float = 0  # what one below `low` becomes, if more than that

    def __call__(self, size: float) -> float:
        if self.factor != 1:
            return max(round(size * self.factor), min(size, self.low))
        return max(self.low, self.raised) if size < self.low - 0.005 else min(size, self.high)

    def around(self, code: str) -> str:
        """The same for a size that is known only when the script runs."""
        if self.low == self.high:
            return literal(self.low)
        code = code if self.factor == 1 else f"{self.factor:g} * ({code})"
        code = f"max({code}, {max(self.low, self.raised):g})" if self.low else code
        return f"min({code}, {self.high:g})" if self.high < math.inf else code


def defaults_of(source: Source) -> Defaults:
    """As far as reading shows them; a sight corrects what a style sheet changes."""
    found, end = {**_TYPE, **_STROKES}, source.figure.span.end
    own = list(defaults_in(source.script, end))
    for call in source.script.style_calls:
        if call.function in THEMES and call.span.start < end:
            found |= _theme(call)
        values = {key: entry.value.literal for key, setter, entry in own if setter is call}
        found |= {k: v for k, v in values.items() if k in found and _points(v, 10) is not None}
    base = float(found["font.size"])
    for key, drawn in source.sight.defaults.items() if source.sight else ():
        if abs((_points(found[key], base) or 0) - drawn) > 0.05:
            found[key] = drawn
            base = drawn if key == "font.size" else base
    return found


def _theme(call: Call) -> Defaults:
    given = {argument.name: argument.value.literal for argument in call.arguments}
    if call.function == "plt.style.use":
        return _sheet(str(call.arguments[0].value.literal)) if call.arguments else {}
    if call.function == "sns.set_style":
        return {}
    context, scale = _CONTEXTS.get(str(given.get("context")), 1), given.get("font_scale")
    scale = scale if isinstance(scale, int | float) else 1
    return {k: float(v) * context * (scale if k in _TYPE else 1) for k, v in _SEABORN.items()}


def _sheet(name: str) -> Defaults:
    """The type sizes of the style sheets that come with matplotlib."""
    larger: Defaults = {"axes.labelsize": "large", "axes.titlesize": "x-large"}
    if name in ("ggplot", "bmh", "fivethirtyeight"):
        return larger | ({"font.size": 14} if name == "fivethirtyeight" else {})
    context = name.removeprefix("seaborn-v0_8").lstrip("-")
    scale = {"": 1, "notebook": 1, "paper": 0.8, "talk": 1.3, "poster": 1.6}.get(context, 0)
    sizes = {"axes.titlesize": 12, "axes.labelsize": 11, "legend.fontsize": 10}
    sizes |= {"xtick.labelsize": 10, "ytick.labelsize": 10}
    return {key: size * scale for key, size in sizes.items() if scale}


def _points(size: object, base: float) -> float | None:
    if isinstance(size, str):
        return _RELATIVE[size] * base if size in _RELATIVE else None
    return float(size) if isinstance(size, int | float) else None


def is_type_size(setting: Setting) -> bool:
    holder = setting.path[-2:-1] and setting.path[-2] in _FONT_HOLDERS
    is_text = holder or setting.call.function == "plt.setp" or ".set_" in setting.call.function
    return setting.name in _SIZES or (setting.name == "size" and bool(is_text))


def set_type(editor: Editor, rule: Rule) -> None:
    source = editor.source
    old = defaults_of(source)
    is_scaled = rule.factor != 1 and _scale_theme(editor, old, rule)
    before = float(old["font.size"])
    keys = [key for key in _TYPE if key != "font.size" and _has_text(source, key)]
    follows = source.named("plt.text", "plt.annotate", "plt.bar_label", "plt.pie", "sns.heatmap")
    base = rule(before) if follows or any(isinstance(old[key], str) for key in keys) else before
    if base != before and not is_scaled:
        editor.default("font.size", literal(base))

    def change(size: object) -> str | None:
        """None where the size is, or becomes by itself, what it should."""
        was, will_be = _points(size, before), _points(size, base)
        if was is None or will_be is None or (rule.factor != 1 and isinstance(size, str)):
            return None
        wanted = rule(will_be)
        return None if abs(wanted - will_be) < 0.005 else literal(wanted)

    for key in () if is_scaled else keys:
        if new := change(old[key]):
            editor.default(key, new)
    _set_each(editor, filter(is_type_size, settings_of(source.calls)), rule, change)


def _scale_theme(editor: Editor, old: Defaults, rule: Rule) -> bool:
    """One keyword does it where seaborn's theme sets the sizes."""
    names = ("sns.set_theme", "sns.set", "sns.set_context")
    themes = [call for call in editor.source.script.style_calls if call.function in names]
    own = _theme(themes[-1]) if themes else {}
    if not own or any(own[key] != old[key] for key in own if key in _TYPE):
        return False
    given = themes[-1].argument("font_scale")
    scale = given.value.literal if given and isinstance(given.value.literal, int | float) else 1
    editor.set(themes[-1], font_scale=math.ceil(20 * scale * rule.factor) / 20)
    return True


def _has_text(source: Source, key: str) -> bool:
    if key == "figure.titlesize":
        return bool(source.named("plt.suptitle")) or _shows(source, "suptitle")
    if key == "figure.labelsize":
        return bool(source.named("plt.gcf.supxlabel", "plt.gcf.supylabel"))
    if key.startswith("legend"):
        keyed = ("legend" in call.function or call.function[:3] != "plt" for call in source.calls)
        return bool(source.sight.legends) if source.sight else any(keyed)
    return True


def _shows(source: Source, role: str) -> bool:
    return any(text.role == role for text in (source.sight.texts if source.sight else ()))


def _set_each(editor: Editor, settings: Iterable[Setting], rule: Rule, change: Resizing) -> None:
    for setting in settings:
        value = setting.value
        if value.literal is not UNKNOWN and not value.items:
            if new := change(value.literal):
                setting.write(editor, new)
        elif literals := literals_of(editor.source.script, value):
            for span, size in literals:
                if new := change(size):
                    editor.replace(span, new)
        elif not value.text.startswith(("max(", "min(", "[")):
            setting.write(editor, rule.around(value.text))


def override_type(editor: Editor, rule: Rule) -> None:
    """The last resort, for sizes that another module sets."""
    text = editor.name("text")
    size = rule.around(f"{text}.get_fontsize()")
    editor.on_figure(f"for {text} in {{fig}}.findobj(plt.Text):\n    {text}.set_fontsize({size})")


def even_type(editor: Editor) -> None:
    """Each kind of text takes the size that most of its kind have."""
    kinds: dict[str, list[Call]] = {}
    for call in editor.source.calls:
        kind = call.function.replace("ylabel", "xlabel")
        if kind in ("plt.title", "plt.xlabel", "plt.legend", "plt.tick_params"):
            kinds.setdefault(kind, []).append(call)
    panels = len(editor.source.figure.panels)
    for kind, calls in kinds.items():
        sizes = list(filter(is_type_size, settings_of(calls)))
        is_complete = len(sizes) >= (panels if kind == "plt.tick_params" else len(calls))
        usual = Counter(setting.value.text for setting in sizes).most_common(1)
        for setting in (
            sizes if len(calls) > 1 or not calls[0].panel or not calls[0].panel.many else ()
        ):
            setting.write(editor, usual[0][0] if is_complete else None)


def _is_stroke(setting: Setting) -> bool:
    is_tick = setting.call.function == "plt.tick_params"
    return setting.name in _WIDTHS or (is_tick and setting.name in ("width", "grid_linewidth"))


def set_strokes(editor: Editor, rule: Rule) -> None:
    source = editor.source
    old = defaults_of(source)

    def change(width: object) -> str | None:
        is_drawn = isinstance(width, int | float) and width > 0
        return literal(rule(width)) if is_drawn and rule(width) != width else None  # type: ignore[arg-type]

    for key in _STROKES:
        if _has_stroke(source, key) and (new := change(old[key])):
            editor.default(key, new)
    _set_each(editor, filter(_is_stroke, settings_of(source.calls)), rule, change)


def _has_stroke(source: Source, key: str) -> bool:
    elements = " ".join(element for call in source.calls for element in call.elements)
    if key in _BOX_PARTS:
        return any(is_a(call, "boxes") for call in source.calls)
    drawn = [panel.strokes for panel in source.sight.panels] if source.sight else []
    if "minor" in key:
        is_likely = any(word in elements for word in ("minor", "scale", "log"))
        return is_likely or any(strokes["minor ticks"] for strokes in drawn)
    if key == "grid.linewidth":
        is_themed = any(call.function in THEMES for call in source.script.style_calls)
        return "grid" in elements or is_themed or any(strokes["grid"] for strokes in drawn)
    return True


def override_strokes(editor: Editor, rule: Rule) -> None:
    line = editor.name("line")
    width = rule.around(f"{line}.get_linewidth()")
    editor.on_figure(
        f"for {line} in {{fig}}.findobj(plt.Line2D):\n    {line}.set_linewidth({width})"
    )
