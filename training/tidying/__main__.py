"""Tidies crowded figures, and says how many become legible. See docs/tidying.md."""

from __future__ import annotations

import argparse
import json
import statistics
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from random import Random

from codemend_lsp.checks.seen.mending import Goal, illegibility, mend, sight_of
from codemend_lsp.preview.comparison import side_by_side
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.preview.results import Rendering
from codemend_lsp.rewriting.change import Change, apply_changes
from codemend_lsp.script.reader import Reader
from training.tidying import cases
from training.tidying.cases import Case


def crowded(previewer: Previewer, kind: str, seed: int) -> Iterator[tuple[Case, Rendering]]:
    random = Random(seed)
    if kind == "everyday":
        found: Iterator[Case] = chain.from_iterable(cases.everyday(random) for _ in count())
    else:
        every = list(cases.gallery() if kind == "gallery" else cases.corpus())
        found = iter(random.sample(every, len(every)))
    for case in filter(None, map(cases.shrunk, found)):
        drawn = previewer.render(case.code, None, look=True)
        sight = sight_of(drawn, 0)
        if sight and len(drawn.pictures) == 1 and illegibility(sight):
            yield case, drawn


def tidy(previewer: Previewer, case: Case, drawn: Rendering, out: Path | None) -> tuple[bool, int]:
    """Whether it becomes legible, and after how many more drawings."""
    attempts: dict[tuple[Change, ...], Rendering] = {}

    def draw(changes: Sequence[Change]) -> Rendering:
        text = apply_changes(case.code, changes)
        attempts[tuple(changes)] = previewer.render(text, None, original=case.code, look=True)
        return attempts[tuple(changes)]

    mended = mend(Reader().read(case.code), draw, drawn, 0, Goal())
    left = [fault.why for fault in mended.left] if mended else ["Nothing helps."]
    print(case.id, len(attempts), *left, file=sys.stderr)
    if out:
        changes, name = mended.changes if mended else (), case.id.replace("/", "-")
        (out / f"{name}.png").write_bytes(side_by_side(drawn, attempts.get(changes, drawn)))
        row = {**case._asdict(), "tidy": True, "tidied": apply_changes(case.code, changes)}
        with (out / "cases.jsonl").open("a", encoding="utf-8") as file:
            print(json.dumps(row), file=file)
    return not left, len(attempts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["everyday", "gallery", "corpus"])
    parser.add_argument("--count", type=int, default=62, help="at most, of each kind")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder for the cases and their pictures")
    options = parser.parse_args()
    if options.out:
        options.out.mkdir(parents=True, exist_ok=True)
        (options.out / "cases.jsonl").unlink(missing_ok=True)
    with Previewer() as previewer:
        for kind in options.kinds:
            found = islice(crowded(previewer, kind, options.seed), options.count)
            legible, drawings = zip(
                *(tidy(previewer, *row, options.out) for row in found), strict=True
            )
            print(
                f"{kind}: {statistics.mean(legible):.2f} of {len(legible)} legible, after "
                f"{statistics.median(drawings):g} more drawings at the median"
            )


if __name__ == "__main__":
    main()
