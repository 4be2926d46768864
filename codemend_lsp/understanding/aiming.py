"""The figures that a wish may be about, each with the wish's target there."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from codemend_lsp.catalog.library import catalog
from codemend_lsp.facts.figures import Call, Figure
from codemend_lsp.facts.plotted import plotted
from codemend_lsp.facts.series import is_a, panels_of
from codemend_lsp.ranking.labels import Tag
from codemend_lsp.script.script import Script
from codemend_lsp.syntax.lines import Lines
from codemend_lsp.understanding.intent import Intent, Pick, Target
from codemend_lsp.understanding.lexicon import name_parts, spellings
from codemend_lsp.understanding.linking import at_cursor, focused, link
from codemend_lsp.understanding.names import likeness
from codemend_lsp.understanding.panels import drawing_as_said, ordinal_in
from codemend_lsp.understanding.references import Relation
from codemend_lsp.understanding.setting import Pointer, Setting
from codemend_lsp.understanding.wish import Wish

_MOST_FIGURES = 8  # without a cursor, only the last few of a long file are considered
_IN_PART, _ONE_OF_SEVERAL = 0.6, 0.45
_NEW_PARAGRAPH = re.compile(r"\n[ \t\r]*\n\s*\S")
_NTH_FIGURE = re.compile(r"(\w+) (?:figure|plot|chart|graph)\b")
_EVERY_FIGURE = re.compile(r"(\w+) (?:of )?(?:the |my )?(?:figure|plot|chart|graph)s?\b")


def targets_of(wish: Wish, setting: Setting) -> list[tuple[Target, Wish]]:
    """Best first, each with the wish as it reads in that figure."""
    script, cursor = setting.script, setting.cursor
    found = [link(script, figure, wish, setting.tables) for figure in _figures(wish, setting)]
    first, wish = found[0]
    if setting.pointed and not (first.singles_out or first.named or first.missing):
        return [(_pointed_at(first, setting.pointed, script), wish)]
    near = at_cursor(first, script, cursor)
    if near.focus and first.figure and len(panels_of(first.figure)) > 1:
        return [(near, wish), (first, wish)]  # what it changes may be in another panel
    found[0] = near, wish
    return sorted(found, key=lambda pair: _distance(*pair)) if len(found) > 1 else found


def in_each_figure(intents: Sequence[Intent], setting: Setting) -> list[Intent]:
    """What is said of one wish may hold for those beside it too, which are then in doubt."""
    each = [_in_each_figure(intent, setting) for intent in intents]
    if all(len(own) == 1 for own in each):
        return [own[0] for own in each]
    return [one if own[1:] else one.less_sure(_IN_PART) for own in each for one in own]


def _in_each_figure(intent: Intent, setting: Setting) -> list[Intent]:
    """ "Both plots" are figures, where the one at hand has a single panel."""
    figure, wish, script = intent.target.figure, intent.wish, setting.script
    if not (figure and intent.is_wish) or sum(1 + one.many for one in panels_of(figure)) > 1:
        return [intent]
    counted = _EVERY_FIGURE.search(wish.without([Tag.TEXT]))
    function = catalog().function(intent.function) if counted else None
    if not (counted and function) or counted[1] not in spellings("every"):
        return [intent]
    figures = [one for one in islice(script.last_figures(), _MOST_FIGURES + 1) if one.panels]
    if len(figures) < 2 or function.role == "style":
        return [intent]
    if len(figures) > _MOST_FIGURES or function.role == "output":  # each needs a file of its own
        return [intent.less_sure(_ONE_OF_SEVERAL)]
    if "@" in intent.label and function.role == "draw":
        families = {*catalog().families_of(function.name, "")} & {*spellings("marks").values()}
        figures = [one for one in figures if any(is_a(c, *families) for c in one.calls)] or figures
    targets = (link(script, one, wish, setting.tables)[0] for one in reversed(figures))
    return [replace(intent, targets=(replace(one, named=True),)) for one in targets]


def compared_targets(
    wish: Wish, relation: Relation, other: Wish, setting: Setting
) -> tuple[Target, ...]:
    """The series that a wish compares its own with is not to be changed."""
    own, _ = targets_of(wish, setting)[0]
    model, _ = link(setting.script, own.figure, other, setting.tables)
    if relation == "instead":  # the other may have to lose a look, which few edits see to
        return (replace(own, instead_of=model, sureness=own.sureness * _IN_PART),)
    return (replace(own, like=model) if relation == "like" else own,)


def _pointed_at(target: Target, pointer: Pointer, script: Script) -> Target:
    counted = () if pointer.index is None else (pointer.index,)
    target = focused(target, None if pointer.beside else script.call_at(pointer.offset))
    if pointer.panel is not None and target.figure:
        panels = panels_of(target.figure)[pointer.panel :][:1]
        target = replace(target, panels=panels or target.panels, named=True)
    pick = Pick(ordinals=counted) if pointer.name is None else Pick((pointer.name,))
    return replace(target, pick=pick)


def _figures(wish: Wish, setting: Setting) -> list[Figure | None]:
    """The figure at the cursor; without one, that which the wish counts, else the last first."""
    script = setting.script
    usual = script.figure_at(setting.cursor)
    if usual and not usual.panels:  # as `plt.figure()` before a seaborn grid, which makes its own
        following = (figure for figure in script.figures if figure.span.start > usual.span.start)
        usual = next(following, usual)
    if usual and setting.cursor is not None and setting.cursor > usual.span.end:
        usual = _prepared_at(script, usual, setting.cursor)
    if setting.cursor is not None or usual is None:
        return [usual]
    last = islice(script.last_figures(), _MOST_FIGURES)
    others = [figure for figure in last if figure is not usual and figure.panels]
    counted = _NTH_FIGURE.search(wish.plain) if others and len(usual.panels) == 1 else None
    ordinal = ordinal_in(name_parts(counted[1])) if counted else None
    return [*script.figures[ordinal:][:1]] or [usual] if ordinal is not None else [usual, *others]


def _prepared_at(script: Script, before: Figure, cursor: int) -> Figure:
    """A comment or data between two figures, after a blank line, belongs to the second."""
    between = script.text[before.span.end : Lines(script.text).line_span(cursor).end]
    if not _NEW_PARAGRAPH.search(between):
        return before
    following = next((figure for figure in script.figures if figure.span.start >= cursor), before)
    is_near = script.cell_at(following.span.start) == script.cell_at(cursor)
    return following if is_near else before


def _distance(target: Target, wish: Wish) -> tuple[bool, bool, float, bool, bool]:
    """First the figures in which the wish names something, then those of the sort it mentions."""
    calls = target.figure.calls if target.figure else ()
    is_named = target.singles_out or target.named
    is_of_another_sort = not drawing_as_said(calls, wish.open)
    labels = (label.value.literal for call in target.calls if (label := call.argument("label")))
    is_spelt = any(isinstance(label, str) and label.lower() in wish.plain for label in labels)
    doubt = -target.sureness * is_named
    return not is_named, _is_only_x(target, wish), doubt, is_of_another_sort, not is_spelt


def _is_only_x(target: Target, wish: Wish) -> bool:
    """A curve is called after its label or its values, rather than what it is drawn against."""
    said = [word for span in wish.spans(Tag.SERIES) for word in name_parts(wish.said(span))]

    def is_against(call: Call) -> bool:
        label = call.argument("label")
        own = f"{plotted(call, 'ys') or ''} {label.value.text if label else ''}"
        return likeness(said, plotted(call, "xs") or "") > likeness(said, own)

    return bool(said and target.calls) and all(map(is_against, target.calls))


def linked_again(intent: Intent, setting: Setting) -> Intent:
    """For a script that earlier wishes have changed. The request is not read again."""
    return replace(intent, targets=tuple(target for target, _ in targets_of(intent.wish, setting)))
