"""Asks varied requests of every file of the mined corpus, and checks each edit offered."""

import argparse
import difflib
import statistics
import time
import traceback
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random

import psutil
from tqdm import tqdm

from codemend_lsp.errors import Refusal
from codemend_lsp.features.adviser import Adviser
from codemend_lsp.ranking.ranker import Ranker
from codemend_lsp.rewriting.change import apply_changes
from codemend_lsp.script.reader import Reader
from codemend_lsp.suggesting.suggester import Query
from training.corpus.store import Example, examples
from training.soak.faults import Fault, Source
from training.soak.requests import Requests

LEAST_REQUESTS = 10_000
KINDS = ("crash", "overlapping changes", "does not compile", "lost comment", "unbound name")


class Soak:
    """One reader and one model serve every request, as in a server that is left running."""

    def __init__(self, limit: int) -> None:
        self._assistant, self._reader, self._requests = Adviser(Ranker), Reader(), Requests()
        self._limit = limit
        self.counts: Counter[str] = Counter()
        self.seconds: list[float] = []

    def ask(self, example: Example, random: Random) -> Iterator[str]:
        """Yields a report on each fault."""
        cursor = random.choice([None, random.randint(0, len(example.code))])
        request = ""
        try:
            started = time.process_time()
            script = self._reader.read(example.code)
            request = self._requests.one(script.context(script.figure_at(cursor)), random)
            found = self._assistant.ask(Query(script, request, cursor), self._limit).suggestions
            self.seconds.append(time.process_time() - started)
        except Refusal:
            self.counts["refused"] += 1
            return
        except Exception:
            fault = Fault("crash", traceback.format_exc(-3))
            yield self._report(fault, example, request, cursor)
            return
        self.counts.update(answered=bool(found), edits=len(found))
        source = Source(example.code)
        for suggestion in found:
            if wrong := source.fault_of(suggestion.changes):
                edited = apply_changes(example.code, suggestion.changes)
                lines = difflib.unified_diff(example.code.split("\n"), edited.split("\n"), n=1)
                heading = self._report(wrong, example, request, cursor)
                yield "\n".join([heading, suggestion.title, *map(str.rstrip, [*lines][2:])])

    def _report(self, fault: Fault, example: Example, request: str, cursor: int | None) -> str:
        self.counts[fault.kind] += 1
        return f"== {fault.kind}: {example.id} at {cursor}, {request!a}\n{fault.detail}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m training.soak", description=__doc__)
    parser.add_argument("--requests", type=int, help="by default one a file, and at least 10,000")
    parser.add_argument("--limit", type=int, default=3, help="suggestions checked for each")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    files = examples()
    Random(options.seed).shuffle(files)
    total = options.requests or max(len(files), LEAST_REQUESTS)
    soak, memory = Soak(options.limit), []
    turns = tqdm(islice(cycle(files), total), total=total, unit=" requests", disable=None)
    for number, example in enumerate(turns, 1):
        for report in soak.ask(example, Random(f"{options.seed} {number}")):
            tqdm.write(report.encode(errors="backslashreplace").decode())
        if number % max(1, total // 10) == 0:
            memory.append(psutil.Process().memory_info().rss >> 20)

    counts, seconds = soak.counts, soak.seconds
    print(f"{total:,} requests on {min(total, len(files)):,} files: ", end="")
    print(", ".join(f"{counts[name]:,} {name}" for name in ("answered", "refused", "edits")))
    print(", ".join(f"{kind}: {counts[kind]}" for kind in KINDS))
    print(f"CPU time: median {statistics.median(seconds):.3f} s, longest {max(seconds):.2f} s")
    print("Memory in MB after each tenth:", *memory)
    return any(counts[kind] for kind in KINDS)


raise SystemExit(main())
