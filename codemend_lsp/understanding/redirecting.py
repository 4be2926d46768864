"""Moves belief to a label's sibling, where the figure or the wish before shows which is meant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Figure
from codemend_lsp.facts.plotted import plotted
from codemend_lsp.facts.series import drawn, is_a
from codemend_lsp.ranking.labels import Reference, Stance, Tag
from codemend_lsp.understanding.beliefs import moved
from codemend_lsp.understanding.intent import Intent
from codemend_lsp.understanding.lexicon import name_parts
from codemend_lsp.understanding.names import coverage
from codemend_lsp.understanding.panels import first_sort
from codemend_lsp.understanding.references import repeated

_WEIGHED = 6  # labels
_POSSIBLE, _EITHER, _DOUBTED = 0.02, 0.65, 0.45
_FIGURE_DPI = ("plt.figure@dpi", "plt.subplots@dpi")
_TITLING = ("plt.title", "@title", "@col", "@row")
_OF_SEVERAL = ("axis-labels", "title-and-labels")  # families of recipes


def redirected(intents: Sequence[Intent]) -> Iterator[Intent]:
    is_titled = any(one.label == "plt.suptitle" for one in intents)
    redirects = [
        _to_file,
        _to_z,
        _to_fill,
        _to_mean_line,
        _to_first_named,
        *[_to_panel_titles] * (not is_titled),
    ]
    for last, intent in zip([None, *intents], intents, strict=False):
        if intent.is_wish and (figure := intent.target.figure):
            for redirect in redirects:
                intent = redirect(intent, figure)
            if last and last.is_wish and intent.reference == Reference.LAST:
                intent = _going_on(intent, last)
        yield intent


def _likeliest(intent: Intent) -> list[str]:
    return [label for label, _ in islice(intent.actions.labels(), _WEIGHED)]


def _going_on(intent: Intent, last: Intent) -> Intent:
    """ "Call it Bloom" names the band just added, and "bigger" is for both labels just changed."""
    function = catalog().function(last.function)
    is_mark = function is not None and function.role == "mark" and "@" not in last.label
    if is_mark and intent.label == "plt.title" and "title" not in intent.wish.open:
        return moved(intent, {"plt.title": f"{last.function}@label"})
    family = next((name for name in _OF_SEVERAL if last.label.startswith(name)), None)
    if not family or not {"x", "y", "title"}.isdisjoint(name_parts(intent.wish.open)):
        return intent
    recipes = intent.actions.ranker.recipes_by_element
    pairs = ((label, one) for label in _likeliest(intent) for one in recipes.get(label, ()))
    return moved(intent, {old: new for old, new in pairs if "@" in old and family in new}, share=1)


def _to_file(intent: Intent, figure: Figure) -> Intent:
    """A copy saved "as well" leaves the first file, and a file's own dpi overrules the figure's."""
    is_again = intent.label.startswith("save-as-") and repeated(intent.wish)
    is_wanted = is_again or intent.label in _FIGURE_DPI
    saving = [call for call in figure.calls if call.function == "plt.savefig"] if is_wanted else []
    if is_again and saving:
        return moved(intent, {intent.label: "save-again"})
    has_own = any(call.argument("dpi") for call in saving)
    return moved(intent, dict.fromkeys(_FIGURE_DPI, "plt.savefig@dpi")) if has_own else intent


def _to_z(intent: Intent, figure: Figure) -> Intent:
    """The model knows the z axis by few phrases, and takes it for y."""
    if not any(panel.projection == "3d" for panel in figure.panels):
        return intent
    if {"x", "y", "z"}.intersection(name_parts(intent.wish.without([Tag.TEXT]))) != {"z"}:
        return intent
    flat = [label for label in _likeliest(intent) if label.startswith(("plt.x", "plt.y"))]
    intent = moved(intent, {label: f"plt.gca.set_z{label[5:]}" for label in flat})
    is_z = any(sign in intent.label for sign in ("_z", ".z", "z-"))
    return intent if is_z else intent.less_sure(_DOUBTED)


def _to_fill(intent: Intent, figure: Figure) -> Intent:
    """A colormap is for the filled contours, and not for the lines over them."""
    if intent.label != "plt.contour@cmap" or first_sort(intent.wish.open) == "lines":
        return intent
    is_filled = any(call.function == "plt.contourf" for call in figure.calls)
    return moved(intent, {intent.label: "plt.contourf@cmap"}) if is_filled else intent


def _to_panel_titles(intent: Intent, figure: Figure) -> Intent:
    """A title that is restyled is one that is there."""
    if not intent.label.startswith("plt.suptitle@") or intent.wish.spans(Tag.TEXT):
        return intent
    elements = {element for call in figure.calls for element in call.elements}
    has_own = not elements.isdisjoint(("plt.suptitle", "df.plot@subplots", "df.boxplot@by"))
    if has_own or not any(element.endswith(_TITLING) for element in elements):
        return intent
    return moved(intent, {intent.label: intent.label.replace("suptitle", "title")})


def _to_mean_line(intent: Intent, figure: Figure) -> Intent:
    """The average of what a plot shows is likelier a line on it than a chart beside it."""
    if intent.label != "chart" or intent.actions.of_label("mean-line") < _POSSIBLE:
        return intent
    said = [name_parts(intent.wish.said(span)) for span in intent.wish.spans(Tag.X, Tag.Y)]
    shown = [plotted(call, data) or "" for call in drawn(figure) for data in ("xs", "ys")]
    is_shown = any(coverage(words, data) >= 0.5 for words in said for data in shown)
    return moved(intent, {"chart": "mean-line"}, _EITHER) if is_shown else intent


def _to_first_named(intent: Intent, figure: Figure) -> Intent:
    """In "the line behind the bubbles", it is the line that moves."""
    if not intent.label.endswith("@zorder") or intent.target.singles_out or intent.reference:
        return intent
    is_plain = intent.stance == Stance.DO and "," not in intent.wish.text  # no story comes first
    family = first_sort(intent.wish.open) if is_plain else ""
    families = (family, "rules") if family == "lines" else (family,)
    own = {call.function for call in drawn(figure) if family and is_a(call, *families)}
    if len(own) != 1 or intent.function in own:
        return intent
    return moved(intent, {intent.label: f"{own.pop()}@zorder"})
