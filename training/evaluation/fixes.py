"""Fix@k: whether one of the first k suggestions, applied and run, passes a case's check."""

from __future__ import annotations

import argparse
import difflib
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import mean

from tqdm import tqdm

from codemend_lsp.documents.joined import Joined
from codemend_lsp.features.checking import checked
from codemend_lsp.features.trials import Trial
from codemend_lsp.preview.previewer import Previewer
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query, Suggester
from codemend_lsp.suggesting.tidying import aims_of
from training.evaluation.cases import Case, batches


def report_fixes(
    ranker: Ranker, names: Sequence[str] = (), checked: bool = True, misses: bool = False
) -> None:
    with Previewer() as previewer:
        for name, cases in batches().items():
            if name in (names or [name]):
                rows = [
                    _figures(Suggester(ranker), case, previewer if checked else None, misses)
                    for case in tqdm(cases, desc=name, leave=False, disable=None)
                ]
                figures = (f"{key} {mean(row[key] for row in rows):.3f}" for key in rows[0])
                print(f"Batch {name} ({len(rows)} cases):", *figures, sep="  ")


def _figures(
    suggester: Suggester, case: Case, previewer: Previewer | None, misses: bool
) -> dict[str, bool]:
    query = Query(Reader().read(case.code), case.request)
    found = list(islice(suggester.suggest(query), 3))
    edits = [apply_changes(case.code, suggestion.changes) for suggestion in found]
    verdicts = []
    for edited in edits:
        verdicts.append(case.verdict(edited))
        if verdicts[-1] == "right":
            break
    figures = {
        "Fix@1": verdicts[:1] == ["right"],
        "Fix@3": "right" in verdicts,
        "Broken@1": verdicts[:1] == ["broken"],
    }
    if previewer:
        look, aims = (
            Trial(previewer, Joined([case.code]), None).look,
            aims_of(suggester.intents(query)),
        )
        rows = checked(query.script, look, found, aims, None)
        first = [apply_changes(case.code, row.suggestion.changes) for row in rows[:1]]
        figures["checked Fix@1"] = any(case.verdict(edited) == "right" for edited in first)
    if misses and not figures["Fix@1"]:
        tqdm.write(f"{case.script}: {case.request!r}\n  wanted {_added(case.code, case.reference)}")
        for suggestion, edited, verdict in list(zip(found, edits, verdicts, strict=False))[:2]:
            tqdm.write(f"  {verdict} {suggestion.score:.2f} {_added(case.code, edited)}")
    return figures


def _added(before: str, after: str) -> str:
    lines = [line for line in difflib.ndiff(before.split("\n"), after.split("\n")) if line[2:]]
    changed = [line[2:] for line in lines if line[0] == "+"] or [x for x in lines if x[0] == "-"]
    return " / ".join(line.strip() for line in changed)[:200]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m training.evaluation.fixes")
    parser.add_argument("batches", nargs="*")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--checked", action="store_true", help="also with checked suggestions")
    parser.add_argument("--misses", action="store_true", help="list the cases not right at once")
    options = parser.parse_args()
    report_fixes(Ranker(options.model), options.batches, options.checked, options.misses)
