"""Executable cases: a script, a request, and a check on the figure. See cases/README.md."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import rtoml

from training.evaluation.judging import drawn

FOLDER = Path(__file__).with_suffix("")
Verdict = Literal["right", "wrong", "broken"]


@dataclass(frozen=True)
class Case:
    script: str
    code: str
    request: str
    check: str
    reference: str  # the script as someone who knows the library would edit it

    def verdict(self, edited: str) -> Verdict:
        before, was_late = None, False
        # The request may be to mend a script that raises.
        with contextlib.suppress(Exception), drawn(self.code) as original:
            before, was_late = next(reversed(original.figures), None), original.is_late
        try:
            with drawn(edited) as after:
                figure = next(reversed(after.figures), None)
                axes = figure.axes if figure else []
                names: dict[str, Any] = {
                    "plt": plt,
                    "np": np,
                    "mpl": mpl,
                    "before": before,
                    "saved": after.saved,
                    "source": edited,
                }
                names |= {"fig": figure, "axes": axes, "ax": next(iter(axes), None)}
                is_right = _passes(self.check, names | {"names": after.names})
                return "right" if is_right and (was_late or not after.is_late) else "wrong"
        except Exception:
            return "broken"


def _passes(check: str, names: dict[str, Any]) -> bool:
    try:
        exec(check, names)
    except Exception:
        return False
    return True


def batches() -> dict[str, list[Case]]:
    """By the part of a file's name before its number."""
    found: dict[str, list[Case]] = {}
    prelude = ""
    for path in sorted(FOLDER.glob("*.toml")):
        tables = rtoml.loads(path.read_text("utf-8"))
        prelude = tables.pop("prelude", prelude)
        for name, table in tables.items():
            code = table["code"]
            for case in table["cases"]:
                old, new = case.get("old", ""), case["new"]
                reference = code.replace(old, new, 1) if old else f"{code}\n{new}"
                check = f"{prelude}\n{case['check']}"
                one = Case(name, code, case["request"], check, reference)
                found.setdefault(path.stem.rpartition("-")[0], []).append(one)
    return found


if __name__ == "__main__":
    import sys

    for batch, cases in batches().items():
        if batch not in (sys.argv[1:] or [batch]):
            continue
        for case in cases:
            verdicts = case.verdict(case.code), case.verdict(case.reference)
            if verdicts not in (("wrong", "right"), ("broken", "right")):
                print(f"{batch} {case.script} {case.request!r}: original, reference = {verdicts}")
        print(f"{batch}: {len(cases)} cases")
