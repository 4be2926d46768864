"""Takes calls out of a script."""

from __future__ import annotations

import re
from collections.abc import Sequence

from codemend_lsp.facts.figures import Call
from codemend_lsp.facts.series import loops_of, role_of
from codemend_lsp.planning.scene import Scene
from codemend_lsp.planning.selecting import condition, picked
from codemend_lsp.rewriting import statements
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.rewriting.draft import Draft
from codemend_lsp.rewriting.unfit import Unfit


def delete_calls(scene: Scene, draft: Draft, doomed: Sequence[Call]) -> None:
    """With the calls on what they return."""
    figure, script = scene.figure, scene.script
    sources = set(doomed)
    calls = [c for c in (figure.calls if figure else ()) if c.source in sources]
    calls = list(dict.fromkeys([*doomed, *calls]))
    if not all(call.whole for call in calls) or _results_are_read(draft, calls):
        raise Unfit
    if scene.target.pick and not all(
        condition(scene, call) or call in scene.target.calls for call in doomed
    ):
        is_drawn = any(role_of(call) == "draw" for call in doomed)
        if is_drawn and not (scene.target.pick.ordinals and not any(map(scene.members, doomed))):
            raise Unfit  # some of what a call draws is meant, not all of it
        if any(_labels_other_bars(scene, call) for call in doomed):
            raise Unfit
    removed = []
    for call in calls:
        statement = call.statement
        if kept := condition(scene, call, negated=True):
            test = draft.dialect.value(kept)
            if statement.inline or re.search(r"[\r\n;]", draft.source(statement.line)):
                raise Unfit
            indent = script.layout.newline + statement.indent + script.layout.indent
            draft.insert(statement.span.start, f"if {test}:{indent}")
            draft.written.append(f"if {test}: …")
        else:
            removed.append(statement)
    statements.remove(draft, removed)


def _labels_other_bars(scene: Scene, call: Call) -> bool:
    """Whether it writes values on bars that are not picked, as far as the script tells."""
    if call.function != "plt.bar_label" or not call.arguments:
        return False
    nth = re.search(r"\.containers\[(-?\d+)\]$", call.arguments[0].value.text)
    found = (picked(scene, bars) for bars in scene.calls if role_of(bars) == "draw")
    members, names = next(filter(None, found), (None, ()))
    if nth and members and members.sort in ("column", "level") and members.names:
        return any(
            (own in names) == scene.target.inverted for own in members.names[int(nth[1]) :][:1]
        )
    return bool(loops_of([call]))


def _results_are_read(draft: Draft, calls: Sequence[Call]) -> bool:
    """Whether code that stays uses a name that these calls are assigned to."""
    text = draft.script.text
    doomed = sorted({call.statement.span for call in calls})
    targets = " ".join(text[call.statement.span.start : call.span.start] for call in calls)
    names = set(re.findall(r"[^\W\d][\w.]*", targets)) - {"_"}
    names |= {name for span in doomed for name in re.findall(r"(\w+) ?:=", text[slice(*span)])}
    rest = apply_changes(text, [Change(*span, "") for span in doomed]) if names else ""
    read = rf"(?<![\w.])(?:{'|'.join(map(re.escape, names))})\b(?!=(?!=))"
    return bool(names and re.search(read, rest))
