"""Tries suggestions out, so that those that fail or do nothing can move down."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, TypeVar

from codemend_lsp.preview.planning import carry_cells
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.preview.results import TOO_SLOW, Rendering

Verdict = Literal["changed", "unchanged", "raises"]
Item = TypeVar("Item")

_DEMOTION: dict[Verdict | None, int] = {"changed": 0, None: 1, "unchanged": 1, "raises": 2}


def check(
    previewer: Previewer,
    original: str,
    candidates: Sequence[str],
    path: Path | None,
    cells: Sequence[int] = (),
) -> list[Verdict | None]:
    """A verdict for each edited copy of `original`, whose cells start at `cells`.

    None where it stops as it does without the edit. After `previewer.cancel()` the list holds
    only the verdicts reached by then.
    """
    before = previewer.render(original, path, cells=cells, supersede=False)
    verdicts: list[Verdict | None] = []
    endless = before.failure and before.failure.kind == TOO_SLOW
    for text in () if before.cancelled or endless else candidates:
        moved = carry_cells(cells, original, text)
        after = previewer.render(text, path, original=original, cells=moved, supersede=False)
        if after.cancelled:
            break
        verdicts.append(_judge(before, after))
    return verdicts


def reorder(items: Sequence[Item], verdicts: Sequence[Verdict | None]) -> list[Item]:
    """Stable. `verdicts` are for the first items; the others rank as if they changed the plot."""
    demotions = {index: _DEMOTION[verdict] for index, verdict in enumerate(verdicts)}
    if "changed" not in verdicts and len(set(verdicts)) == 1 and len(verdicts) > 1:
        return list(items)  # the script fails or draws nothing whatever the edit: no evidence
    return [items[i] for i in sorted(range(len(items)), key=lambda i: demotions.get(i, 0))]


def _judge(before: Rendering, after: Rendering) -> Verdict | None:
    if after.failure:
        return None if after.failure.is_like(before.failure) else "raises"
    return "unchanged" if after == before else "changed"
