"""Runs the checks over the mined corpus, and prints what they report, to be read."""

import argparse
import re
from collections import Counter

from tqdm import tqdm

from codemend_lsp.checks.checking import Setting, check
from codemend_lsp.errors import Refusal
from codemend_lsp.script.reader import Reader
from training.corpus import store

# Cut out of a page or a docstring, these lack their imports and run several examples together.
_FRAGMENT = re.compile(r"\.rst$|#\d+$")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.alarms", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CHECK", help="print only these")
    names = parser.parse_args().names
    counts: Counter[tuple[str, str]] = Counter()
    for example in tqdm(store.examples(), disable=None):
        kind = (
            "tests" if example.is_test else "fragments" if _FRAGMENT.search(example.id) else "files"
        )
        try:
            found = check(Reader().read(example.code), Setting())
        except Refusal:
            continue
        counts.update(
            {(kind, "read"): 1, (kind, "reported"): bool(found), (kind, "findings"): len(found)}
        )
        for finding in (each for each in found if not names or each.name in names):
            number = example.code.count("\n", 0, finding.span.start)
            line = example.code.split("\n")[number].strip()
            print(f"{example.id}:{number + 1}: {finding.name}: {finding.why}\n    {line}")
    for kind in ("files", "tests", "fragments"):
        read, reported, findings = (counts[kind, key] for key in ("read", "reported", "findings"))
        print(f"{kind}: {findings:,} findings in {reported:,} of {read:,}")


if __name__ == "__main__":
    main()
