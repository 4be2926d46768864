"""Whether the texts and number formats that an edit writes are those that the wish gives."""

from __future__ import annotations

from codemend_lsp.catalog.cookbook import element_of, function_of
from codemend_lsp.facts.series import role_of
from codemend_lsp.facts.wordings import wordings
from codemend_lsp.planning.action import Action
from codemend_lsp.planning.conditions import calls_named
from codemend_lsp.planning.plans import Edit
from codemend_lsp.planning.scene import Scene
from codemend_lsp.rewriting.arguments import literal_of
from codemend_lsp.script.members import TICKS
from codemend_lsp.syntax.basics import Span

_GUESS = 0.5
_NAMING_SERIES = ("plt.legend", "plt.legend@labels")


def text_fidelity(action: Action, edit: Edit) -> tuple[float, tuple[str, ...]]:
    """How far they can be trusted, and the words that a stand-in may be in the place of."""
    if edit.usage.has_stand_in:
        unread = action.values.possible_texts([*edit.usage.main, *edit.usage.extra])
        overwrites = any(
            _is_a_text(action.scene.script.text[c.start : c.end]) for c in edit.changes
        )
        return _GUESS if unread or overwrites else 1, unread
    is_format = edit.chooser is not None and edit.chooser.parameter.type == "format"
    if is_format or action.label in ("plt.bar_label", "plt.bar_label@fmt"):
        return _of_format(action, edit)
    return _GUESS if _miscounts(action) or _levels_texts(action, edit) else 1, ()


def _of_format(action: Action, edit: Edit) -> tuple[float, tuple[str, ...]]:
    """A trait that found no place is unread. Percentages of unseen data may be fractions."""
    notation = action.values.noted.notation
    is_met = notation.is_percent and "%%" in " ".join(edit.draft.written)
    if notation.is_plain or is_met:
        return 1, ()
    is_unseen = notation.is_percent and notation.of_one is None and "bar_label" in action.label
    return _GUESS if is_unseen else 1, action.values.unnoted(edit.usage.main)


def _is_a_text(source: str) -> bool:
    return source.lstrip("rf")[:1] in ("'", '"') and len(source) > 2


def _levels_texts(action: Action, edit: Edit) -> bool:
    """Whether one text takes the place of several different ones, which the wish does not ask."""
    figure = action.scene.figure
    new = {
        Span(c.start, c.end): c.text for c in edit.changes if c.end > c.start and _is_a_text(c.text)
    }
    if not (new and figure) or action.values.is_for_all:
        return False
    old: dict[str, set[str]] = {}
    for one in wordings(figure, action.scene.script.text):
        text = new.get(one.value.span) if one.value else None
        is_shown = text and isinstance(literal_of(text), str) and text[1] != "_"  # "_nolegend_"
        if one.value and text and is_shown:
            if one.call.panel and one.call.panel.many and not isinstance(one.value.literal, str):
                return True  # it is computed anew for each panel
            old.setdefault(text, set()).add(one.text or one.value.text)
    return any(len(texts) > 1 for texts in old.values())


def _miscounts(action: Action) -> bool:
    """Whether a list of names is not as long as the ticks or series that it is for."""
    is_for_ticks = function_of(element_of(action.label)) in TICKS
    if not (is_for_ticks or action.label in _NAMING_SERIES) or action.scene.target.singles_out:
        return False
    names = [literal_of(one.source) for one in action.values.of("texts")]
    if not names or (is_for_ticks and action.values.marked("numbers")):
        return False
    counts = _counts(action.scene, is_for_ticks)
    return bool(counts) and len(names[0]) not in counts


def _counts(scene: Scene, of_ticks: bool) -> set[int]:
    """How many there may be; nothing where that is not known."""
    calls = [call for call in scene.calls if role_of(call) == "draw"]
    members = [each for call in calls for each in scene.members(call)]
    if of_ticks:
        is_placed = not scene.functions.isdisjoint(TICKS)
        return {len(m.names) for m in members if m.sort == "category" and m.names and not is_placed}
    if len(scene.target.panels) > 1 or not all(m.names for m in members):
        return set()
    members = [m for m in members if m.sort != "category"] or members
    marks = len(calls_named(scene.calls, ["rules", "spans"]))
    totals = {len(m.names) + len(calls) - 1 for m in members} | {len(m.names) for m in members}
    totals |= {len(calls)} if totals or len(calls) > 1 else set()  # one call may draw a matrix
    return {total + more for total in totals for more in range(marks + 1)}
